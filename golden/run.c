#include "golden/run.h"

#include "golden/describe.h"
#include "golden/report.h"
#include "golden/update.h"
#include "support/base/json.h"
#include "support/base/path.h"
#include "support/cli/process.h"
#include "support/cli/progress.h"
#include "support/os/parallel.h"

/* What is left of a pair, once its files are closed, while it waits for its turn to be printed. */
typedef struct outcome {
    ftex_status status;
    ftex_cause cause;
    char *text, *colored_text, *json, *evidence, *trouble;
    cJSON *listing; /* for the HTML report */
} outcome;

typedef struct run {
    const ftex_diff_settings *settings;
    ftex_pairing pairing;
    ftex_roles roles;
    bool wants[FTEX_REPORT_MARKDOWN + 1], wants_records, prune;
    outcome **outcomes;
    uint8_t *actions; /* ftex_action, by pair */
    cJSON *listings;
    ftex_progress progress;
    size_t counts[FTEX_STATUSES], done[FTEX_PRUNE + 1], troubles;
} run;

static void describe(const run *state, const ftex_pair *pair, outcome *result)
{
    const ftex_diff_settings *settings = state->settings;
    bool table = settings->verbose || (!state->pairing.golden_folder && !settings->arguments.quiet);
    bool shown = pair->status >= (table                       ? FTEX_SAME
                                  : settings->arguments.quiet ? FTEX_CHANGED
                                                              : FTEX_WITHIN);
    if (state->wants[FTEX_REPORT_TEXT] && shown) {
        result->text = ftex_pair_text(pair, table, false);
        result->colored_text = settings->arguments.color ? ftex_pair_text(pair, table, true) : NULL;
    }
    if (state->wants[FTEX_REPORT_JSON])
        result->json = ftex_json_take_line(ftex_pair_json(pair));
    if (state->wants_records && pair->status != FTEX_SAME)
        result->evidence = ftex_pair_evidence(pair);
    if (pair->is_trouble)
        result->trouble = ftex_copy(pair->problem);
}

static void compare(void *context, size_t index)
{
    run *state = context;
    const ftex_diff_settings *settings = state->settings;
    ftex_pair pair;
    ftex_compare_pair(&pair, state->pairing.pairs[index], &settings->tolerance, &state->roles,
                      state->wants[FTEX_REPORT_JSON]);
    outcome *result = state->outcomes[index] = ftex_alloc(sizeof *result);
    *result = (outcome){.status = pair.status, .cause = pair.cause};
    describe(state, &pair, result);
    if (settings->update)
        state->actions[index] = (uint8_t)ftex_action_for(&pair, state->prune);
    if (settings->report_folder && pair.status != FTEX_SAME) {
        const char *name =
            state->pairing.golden_folder ? pair.paths.name : ftex_path_name(pair.paths.name);
        ftex_error error;
        result->listing = ftex_report_pair(settings->report_folder, name, &pair, &error);
        if (!result->listing && !result->trouble)
            result->trouble =
                ftex_sprintf("cannot write to %s: %s", settings->report_folder, error.message);
    }
    ftex_pair_free(&pair);
}

/* CI systems attach a remark to a file, so it goes by a path that exists. */
static void record(const run *state, size_t index, const outcome *result)
{
    const ftex_pair_paths *paths = &state->pairing.pairs[index];
    char *cause = result->cause ? ftex_sprintf("%s: %s", ftex_cause_name(result->cause),
                                               ftex_cause_words(result->cause))
                                : NULL;
    bool fails = result->status >= FTEX_CHANGED && state->actions[index] == FTEX_KEEP;
    ftex_remark remark = {.topic = ftex_status_topic(result->status),
                          .level = fails ? FTEX_LEVEL_ERROR : FTEX_LEVEL_NOTE,
                          .fails = fails,
                          .message = result->evidence,
                          .cause = cause};
    ftex_record entry = {.path = paths->path[paths->path[FTEX_NEW] ? FTEX_NEW : FTEX_GOLDEN],
                         .remarks = &remark,
                         .remark_count = result->status != FTEX_SAME && !result->trouble,
                         .trouble = result->trouble};
    ftex_destinations_record(&state->settings->destinations, &entry);
    free(cause);
}

static void publish(void *context, size_t index)
{
    run *state = context;
    const ftex_destinations *destinations = &state->settings->destinations;
    outcome *result = state->outcomes[index];
    if (result->text || result->json || result->evidence || result->trouble)
        ftex_progress_hide(&state->progress);
    if (result->trouble)
        ftex_complain("%s: %s", state->pairing.pairs[index].name, result->trouble);
    for (const ftex_destination *to = destinations->items;
         to < destinations->items + destinations->count; to++)
        if (to->format == FTEX_REPORT_JSON)
            fprintf(to->stream, "%s\n%s", index ? "," : "", result->json);
        else if (to->format == FTEX_REPORT_TEXT && result->text)
            fputs(result->colored_text && !to->path ? result->colored_text : result->text,
                  to->stream);
    if (state->wants_records)
        record(state, index, result);
    if (result->listing)
        cJSON_AddItemToArray(state->listings, result->listing);
    state->counts[result->status]++;
    state->troubles += result->trouble != NULL;
    ftex_progress_step(&state->progress);
    free(result->text);
    free(result->colored_text);
    free(result->json);
    free(result->evidence);
    free(result->trouble);
    free(result);
}

/* Prunes first: where letter case is ignored, a renamed texture is both removed and added. */
static void update(run *state)
{
    for (ftex_action action = FTEX_PRUNE; action != FTEX_KEEP; action--)
        for (size_t i = 0; i < state->pairing.count; i++) {
            ftex_error error;
            if (state->actions[i] != action)
                continue;
            if (ftex_apply_action(&state->pairing, i, action, &error)) {
                state->done[action]++;
                continue;
            }
            ftex_complain("%s: cannot update the golden: %s", state->pairing.pairs[i].name,
                          error.message);
            state->troubles++;
        }
}

static size_t skipped(const run *state)
{
    return state->pairing.searches[FTEX_GOLDEN].skipped + state->pairing.searches[FTEX_NEW].skipped;
}

static size_t failures(const run *state)
{
    size_t passed = state->counts[FTEX_SAME] + state->counts[FTEX_WITHIN];
    return state->pairing.count - passed - state->done[FTEX_ACCEPT] - state->done[FTEX_PRUNE];
}

static char *summary_text(const run *state)
{
    const size_t count = state->pairing.count;
    const char *verdict = state->troubles   ? "Could not finish"
                          : failures(state) ? "Failed"
                                            : "Passed";
    ftex_text text = {0};
    ftex_text_printf(&text, "%s: %s pair%s", verdict, ftex_grouped(count).text, ftex_plural(count));
    for (ftex_status status = 0; status < FTEX_STATUSES; status++)
        if (state->counts[status])
            ftex_text_printf(&text, ", %s %s", ftex_grouped(state->counts[status]).text,
                             ftex_status_name(status));
    ftex_text_add(&text, ".\n");
    if (skipped(state))
        ftex_text_printf(&text, "Skipped %s hidden, generated or excluded path%s.\n",
                         ftex_grouped(skipped(state)).text, ftex_plural(skipped(state)));
    if (state->settings->update)
        ftex_text_printf(
            &text, "Goldens: %s accepted, %s pruned%s.\n",
            ftex_grouped(state->done[FTEX_ACCEPT]).text, ftex_grouped(state->done[FTEX_PRUNE]).text,
            state->counts[FTEX_REMOVED] && !state->settings->prune ? "; --prune deletes the removed"
                                                                   : "");
    return ftex_text_take(&text);
}

static cJSON *summary_json(const run *state)
{
    cJSON *json = cJSON_CreateObject();
    for (ftex_status status = 0; status < FTEX_STATUSES; status++)
        ftex_json_add_count(json, ftex_status_name(status), state->counts[status]);
    return json;
}

static void end_json(const run *state, FILE *stream)
{
    fputs("\n],\"summary\":", stream);
    ftex_json_emit(summary_json(state), stream);
    fprintf(stream, ",\"skipped\":%llu,\"accepted\":%llu,\"pruned\":%llu}\n",
            (unsigned long long)skipped(state), (unsigned long long)state->done[FTEX_ACCEPT],
            (unsigned long long)state->done[FTEX_PRUNE]);
}

static void find_pairs(run *state)
{
    const ftex_diff_settings *settings = state->settings;
    const ftex_strings *paths = &settings->arguments.paths;
    if (settings->for_git)
        ftex_pair_from_git(&state->pairing, paths);
    else
        ftex_pair_up(&state->pairing, paths->items[0], paths->items[1],
                     &settings->arguments.excludes, settings->update);
    for (const ftex_search *search = state->pairing.searches;
         search < state->pairing.searches + FTEX_SIDES; search++)
        for (size_t i = 0; i < search->problems.count; i++, state->troubles++)
            ftex_complain("%s", search->problems.items[i]);
    if (!state->troubles && !state->pairing.count) {
        ftex_complain("no texture found in %s or %s", paths->items[0], paths->items[1]);
        state->troubles++;
    }
    if (settings->update)
        ftex_refuse_unsafe_update(&state->pairing);
    state->prune = settings->prune && ftex_can_prune(&state->pairing);
    if (settings->prune && !state->prune && state->pairing.golden_folder) {
        ftex_complain("nothing is pruned, since %s holds no texture or could not be read in full",
                      paths->items[1]);
        state->troubles++;
    }
}

static int finish(run *state, ftex_destinations *destinations)
{
    const ftex_diff_settings *settings = state->settings;
    ftex_error error;
    if (settings->report_folder &&
        !ftex_report_index(settings->report_folder, state->listings, summary_json(state), &error)) {
        ftex_complain("cannot write to %s: %s", settings->report_folder, error.message);
        state->troubles++;
    }
    char *summary = summary_text(state);
    for (const ftex_destination *to = destinations->items;
         to < destinations->items + destinations->count; to++)
        if (to->format == FTEX_REPORT_JSON)
            end_json(state, to->stream);
        else if (to->format == FTEX_REPORT_TEXT && !settings->arguments.quiet && !settings->for_git)
            fputs(summary, to->stream);
    /* Git gives up on a driver that reports a difference. */
    int status = state->troubles                         ? FTEX_EXIT_TROUBLE
                 : failures(state) && !settings->for_git ? FTEX_EXIT_FINDINGS
                                                         : FTEX_EXIT_PASSED;
    status = ftex_destinations_close(destinations, summary, status);
    free(summary);
    return status;
}

int ftex_diff(ftex_diff_settings *settings)
{
    run state = {.settings = settings,
                 .roles = {.stated = settings->role, .lock = PTHREAD_MUTEX_INITIALIZER}};
    ftex_destinations *destinations = &settings->destinations;
    find_pairs(&state);
    char *report_json = NULL;
    if (settings->report_folder) {
        report_json = ftex_sprintf("json=%s/report.json", settings->report_folder);
        ftex_destinations_add(destinations, report_json);
        state.listings = cJSON_CreateArray();
    }
    ftex_destinations_open(destinations, settings->format, "ftex-diff");
    for (const ftex_destination *to = destinations->items;
         to < destinations->items + destinations->count; to++) {
        state.wants[to->format] = true;
        state.wants_records |= to->report != NULL;
        if (to->format == FTEX_REPORT_JSON)
            fputs("{\"schema\":1,\"pairs\":[", to->stream);
    }
    const size_t count = state.pairing.count;
    state.outcomes = ftex_alloc_zeroed(count, sizeof(outcome *));
    state.actions = ftex_alloc_zeroed(count, sizeof *state.actions);
    state.progress = ftex_progress_start(count, settings->arguments.quiet);
    ftex_parallel_in_order(count, compare, publish, &state);
    ftex_progress_hide(&state.progress);
    update(&state);
    int status = finish(&state, destinations);
    free(report_json);
    free(state.outcomes);
    free(state.actions);
    ftex_pairing_free(&state.pairing);
    ftex_roles_free(&state.roles);
    return status;
}
