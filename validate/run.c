#include "validate/run.h"

#include "support/cli/process.h"
#include "support/cli/progress.h"
#include "support/os/parallel.h"
#include "validate/examine.h"
#include "validate/print/print.h"

typedef struct outcome {
    ftex_entry entry;
    char *json; /* made by the thread that examined it, since publishing is serial */
} outcome;

typedef struct run {
    ftex_settings *settings;
    ftex_examiner examiner;
    const ftex_job **jobs; /* of this shard */
    outcome **outcomes;    /* NULL where there is nothing to say */
    size_t count;
    bool wants_json, output_failed;
    ftex_summary summary;
    ftex_progress progress;
} run;

static void examine(void *context, size_t index)
{
    run *state = context;
    outcome result = {0};
    const ftex_entry *entry = &result.entry;
    ftex_examine(&state->examiner, state->jobs[index], &result.entry);
    if (!ftex_entry_is_shown(entry) && !entry->baselined && !entry->mended) {
        ftex_entry_free(&result.entry);
        return;
    }
    if (state->wants_json && !state->settings->new_baseline)
        result.json = ftex_entry_json(entry);
    state->outcomes[index] = ftex_alloc(sizeof result);
    *state->outcomes[index] = result;
}

static void show(run *state, outcome *result)
{
    const ftex_settings *settings = state->settings;
    const ftex_entry *entry = &result->entry;
    bool is_clean = !entry->findings.count && !entry->trouble;
    if (!is_clean || settings->format == FTEX_REPORT_JSON)
        ftex_progress_hide(&state->progress);
    if (entry->trouble)
        ftex_complain("%s: %s", entry->path, entry->trouble);
    if (entry->unwritten && !state->output_failed)
        ftex_complain("%s", entry->unwritten);
    state->output_failed |= entry->unwritten != NULL;
    if (state->wants_json && !result->json)
        result->json = ftex_entry_json(entry);

    for (size_t i = 0; i < settings->destinations.count; i++) {
        const ftex_destination *to = &settings->destinations.items[i];
        if (to->format == FTEX_REPORT_JSON)
            ftex_print_json_element(to->stream, result->json, state->summary.files);
        else if (to->format == FTEX_REPORT_TEXT)
            ftex_print_entry(to->stream, entry, !to->path && settings->arguments.color,
                             !to->path && settings->arguments.quiet);
    }
    ftex_record_entry(&settings->destinations, entry, settings->fail_on);
}

static void publish(void *context, size_t index)
{
    run *state = context;
    outcome *result = state->outcomes[index];
    if (result) {
        ftex_examiner *examiner = &state->examiner;
        if (state->settings->new_baseline) {
            char *path = ftex_asset_path_from(examiner->baseline_folder, state->jobs[index]->asset);
            ftex_baseline_absorb(&examiner->baseline, path, &result->entry);
            free(path);
        }
        if (ftex_entry_is_shown(&result->entry))
            show(state, result);
        ftex_summary_add(&state->summary, &result->entry);
        ftex_entry_free(&result->entry);
        free(result->json);
        free(result);
    }
    ftex_progress_step(&state->progress);
}

static void begin_reports(run *state)
{
    ftex_destinations *destinations = &state->settings->destinations;
    ftex_destinations_open(destinations, state->settings->format, FTEX_LINT_NAME);
    for (size_t i = 0; i < destinations->count; i++)
        if (destinations->items[i].format == FTEX_REPORT_JSON) {
            ftex_print_json_begin(destinations->items[i].stream);
            state->wants_json = true;
        }
    const ftex_search *search = &state->examiner.plan.search;
    for (size_t i = 0; i < search->problems.count; i++)
        ftex_complain("%s", search->problems.items[i]);
    state->summary.unreadable = search->problems.count;
    state->summary.skipped = search->skipped;
}

static int end_reports(run *state, int status)
{
    ftex_settings *settings = state->settings;
    char *text = ftex_summary_text(&state->summary);
    for (size_t i = 0; i < settings->destinations.count; i++) {
        const ftex_destination *to = &settings->destinations.items[i];
        if (to->format == FTEX_REPORT_JSON)
            ftex_print_json_end(to->stream, &state->summary);
        else if (to->format == FTEX_REPORT_TEXT && (to->path || !settings->arguments.quiet))
            fputs(text, to->stream);
    }
    status = ftex_destinations_close(&settings->destinations, text, status);
    free(text);
    return status;
}

static int judge(const run *state)
{
    const ftex_settings *settings = state->settings;
    const ftex_summary *summary = &state->summary;
    if (summary->unreadable || state->output_failed)
        return FTEX_EXIT_TROUBLE;
    if (summary->findings[FTEX_ERROR] || summary->findings[settings->fail_on])
        return FTEX_EXIT_FINDINGS;
    if (summary->textures > summary->not_checked || summary->baselined || settings->allow_empty ||
        (settings->shard_count > 1 && ftex_has_checkable_texture(&state->examiner.plan)))
        return FTEX_EXIT_PASSED;
    ftex_complain("%s", summary->textures ? "no texture is in a format that can be checked"
                                          : "no texture found");
    return FTEX_EXIT_TROUBLE;
}

/* A run that missed files must not replace a baseline that knew them. */
static int write_baseline(run *state, int status)
{
    const char *path = state->settings->new_baseline;
    ftex_error error = {"the run was incomplete"};
    if (status != FTEX_EXIT_TROUBLE && ftex_baseline_write(&state->examiner.baseline, path, &error))
        return status;
    ftex_complain("%s was not written: %s", path, error.message);
    return FTEX_EXIT_TROUBLE;
}

int ftex_lint(ftex_settings *settings)
{
    run state = {.settings = settings};
    ftex_examiner_start(&state.examiner, settings);
    const ftex_plan *plan = &state.examiner.plan;
    for (size_t i = 0; i < plan->job_count; i++)
        if (plan->jobs[i].in_shard)
            FTEX_PUSH(state.jobs, state.count, &plan->jobs[i]);
    state.outcomes = ftex_alloc_zeroed(state.count, sizeof(outcome *));

    begin_reports(&state);
    state.progress = ftex_progress_start(state.count, settings->arguments.quiet);
    ftex_parallel_in_order(state.count, examine, publish, &state);
    ftex_progress_hide(&state.progress);
    int status = judge(&state);
    if (settings->new_baseline)
        status = write_baseline(&state, status);
    status = end_reports(&state, status);

    free(state.outcomes);
    free(state.jobs);
    ftex_summary_free(&state.summary);
    ftex_examiner_free(&state.examiner);
    return status;
}
