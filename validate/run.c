#include "validate/run.h"

#include "support/parallel.h"
#include "support/process.h"
#include "support/search.h"
#include "validate/print/print.h"

typedef struct run {
    const ftex_settings *settings;
    ftex_search search;
    ftex_entry *entries;
    ftex_summary summary;
} run;

static void examine(void *context, size_t index)
{
    run *state = context;
    ftex_entry *entry = &state->entries[index];
    entry->path = ftex_copy(state->search.files[index].path);
    ftex_error error;
    ftex_texture *texture = ftex_texture_open(entry->path, &error);
    if (texture && ftex_check_texture(entry->path, texture, &state->settings->expected,
                                      &entry->verdict, &entry->findings, &error))
        ftex_entry_describe(entry, texture);
    else
        entry->trouble = ftex_sprintf("%s", error.message);
    ftex_texture_close(texture);
}

static void publish(void *context, size_t index)
{
    run *state = context;
    const ftex_settings *settings = state->settings;
    ftex_entry *entry = &state->entries[index];
    if (entry->trouble)
        ftex_complain("%s: %s", entry->path, entry->trouble);
    for (size_t i = 0; i < settings->destinations.count; i++) {
        const ftex_destination *to = &settings->destinations.items[i];
        ftex_text text = {0};
        if (to->format == FTEX_REPORT_JSON) {
            text.data = ftex_entry_json(entry);
            ftex_print_json_element(to->stream, text.data, state->summary.files);
        } else if (to->format == FTEX_REPORT_TEXT) {
            ftex_add_entry_text(&text, entry, !to->path && settings->arguments.color,
                                settings->arguments.quiet);
            fputs(text.data ? text.data : "", to->stream);
        }
        free(text.data);
    }
    ftex_record_entry(&settings->destinations, entry, settings->fail_on);
    ftex_summary_add(&state->summary, entry);
    ftex_entry_free(entry);
}

int ftex_lint(ftex_settings *settings)
{
    run state = {.settings = settings};
    ftex_destinations *destinations = &settings->destinations;
    for (size_t i = 0; i < settings->arguments.paths.count; i++)
        ftex_search_add(&state.search, settings->arguments.paths.items[i], ftex_is_texture_name,
                        &settings->arguments.excludes);
    for (size_t i = 0; i < state.search.problems.count; i++)
        ftex_complain("%s", state.search.problems.items[i]);
    ftex_summary *summary = &state.summary;
    summary->unreadable = state.search.problems.count;
    summary->skipped = state.search.skipped;

    ftex_destinations_open(destinations, settings->format, "ftex-lint");
    for (size_t i = 0; i < destinations->count; i++)
        if (destinations->items[i].format == FTEX_REPORT_JSON)
            ftex_print_json_begin(destinations->items[i].stream);
    state.entries = ftex_alloc_zeroed(state.search.count, sizeof *state.entries);
    ftex_parallel_in_order(state.search.count, examine, publish, &state);

    int status = FTEX_EXIT_PASSED;
    if (summary->findings[FTEX_ERROR] || summary->findings[settings->fail_on]) {
        status = FTEX_EXIT_FINDINGS;
    } else if (summary->textures == summary->not_checked) {
        ftex_complain("no texture could be checked");
        status = FTEX_EXIT_TROUBLE;
    }
    if (summary->unreadable)
        status = FTEX_EXIT_TROUBLE;
    char *text = ftex_summary_text(summary);
    for (size_t i = 0; i < destinations->count; i++)
        if (destinations->items[i].format == FTEX_REPORT_JSON)
            ftex_print_json_end(destinations->items[i].stream, summary);
        else if (destinations->items[i].format == FTEX_REPORT_TEXT && !settings->arguments.quiet)
            fputs(text, destinations->items[i].stream);
    status = ftex_destinations_close(destinations, text, status);
    free(text);
    free(state.entries);
    ftex_summary_free(summary);
    ftex_search_free(&state.search);
    return status;
}
