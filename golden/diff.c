#include "golden/diff.h"

#include "golden/describe.h"
#include "golden/open_pair.h"
#include "golden/pairing.h"
#include "golden/report.h"
#include "golden/update.h"
#include "support/base/glob.h"
#include "support/base/json.h"
#include "support/base/path.h"
#include "support/cli/batch.h"
#include "support/cli/overwrite.h"
#include "support/cli/process.h"
#include "support/cli/report_folder.h"

/* What is left of a pair, once its files are closed, while it waits for its turn to be printed. */
typedef struct pair_output {
    ftex_status status;
    char *text, *colored_text, *json, *trouble;
    ftex_report_entry **entries; /* for the CI formats */
    cJSON *listing;              /* for the HTML report */
} pair_output;

typedef struct diff_run {
    const ftex_diff_settings *settings;
    ftex_destinations *destinations;
    ftex_pair_list list;
    ftex_pair_context context;
    ftex_decision *decisions; /* by pair */
    ftex_report_folder report_folder;
    char *report_json; /* the value of the --output that --report implies */
    cJSON *listings;
    ftex_totals totals;
} diff_run;

static void describe(const diff_run *run, const ftex_pair *pair, pair_output *output)
{
    const ftex_diff_settings *settings = run->settings;
    const bool quiet = settings->arguments.quiet;
    bool table = settings->verbose || (run->list.count == 1 && !run->list.golden_folder && !quiet);
    bool shown = pair->status >= (table ? FTEX_SAME : quiet ? FTEX_CHANGED : FTEX_WITHIN);
    if (shown && ftex_destinations_want(run->destinations, FTEX_REPORT_TEXT)) {
        output->text = ftex_pair_text(pair, table, false);
        output->colored_text = settings->arguments.color ? ftex_pair_text(pair, table, true) : NULL;
    }
    if (ftex_destinations_want(run->destinations, FTEX_REPORT_JSON))
        output->json = ftex_json_take_line(ftex_pair_json(pair));
    if (pair->is_trouble)
        output->trouble = ftex_copy(pair->problem);
}

static void draw(const diff_run *run, const ftex_pair *pair, pair_output *output)
{
    const char *folder = run->settings->report_folder, *name = pair->paths.name;
    ftex_error error;
    output->listing = ftex_report_pair(
        folder, run->list.golden_folder ? name : ftex_path_name(name), pair, &error);
    if (!output->listing && !output->trouble)
        output->trouble = ftex_sprintf("cannot write to %s: %s", folder, error.message);
}

/* CI systems attach a remark to a file, so it goes by a path that exists. */
static ftex_report_entry **render_record(const diff_run *run, const ftex_pair *pair,
                                         ftex_action action, const char *trouble)
{
    const bool has_remark = pair->status != FTEX_SAME && !trouble;
    char *evidence = has_remark ? ftex_pair_evidence(pair) : NULL;
    char *message = has_remark && (pair->paths.model[FTEX_GOLDEN] || pair->paths.model[FTEX_NEW])
                        ? ftex_sprintf("%s: %s", ftex_path_name(pair->paths.name), evidence)
                        : NULL;
    char *reason = ftex_pair_reason(pair);
    char *cause = reason ? ftex_sprintf("%s (%s)", reason, ftex_cause_name(pair->cause)) : NULL;
    const bool fails = pair->status >= FTEX_CHANGED && action < FTEX_ACCEPT;
    const ftex_remark remark = {.topic = ftex_status_topic(pair->status),
                                .level = fails ? FTEX_LEVEL_ERROR : FTEX_LEVEL_NOTE,
                                .fails = fails,
                                .message = message ? message : evidence,
                                .cause = cause};
    const char *const *paths = pair->paths.path;
    const ftex_record record = {.path = paths[paths[FTEX_NEW] ? FTEX_NEW : FTEX_GOLDEN],
                                .remarks = &remark,
                                .remark_count = has_remark,
                                .trouble = trouble};
    ftex_report_entry **entries = ftex_destinations_render(run->destinations, &record);
    free(cause);
    free(reason);
    free(message);
    free(evidence);
    return entries;
}

static void *work_on_pair(void *context, size_t index)
{
    diff_run *run = context;
    const ftex_diff_settings *settings = run->settings;
    ftex_open_pair open;
    ftex_pair_open(&open, run->list.pairs[index], &run->context);
    const ftex_pair *pair = &open.pair;
    pair_output *output = ftex_alloc(sizeof *output);
    *output = (pair_output){.status = pair->status};
    describe(run, pair, output);
    if (settings->update)
        run->decisions[index] = ftex_decide(pair, settings->prune, settings->force);
    if (settings->report_folder && pair->status != FTEX_SAME)
        draw(run, pair, output);
    if (ftex_destinations_want_records(run->destinations))
        output->entries = render_record(run, pair, run->decisions[index].action, output->trouble);
    ftex_pair_close(&open, &run->context);
    return output;
}

static void print_json(const diff_run *run, const char *json)
{
    ftex_destinations_print(run->destinations, FTEX_REPORT_JSON, json, json);
}

static void publish_pair(void *context, size_t index, void *result)
{
    diff_run *run = context;
    pair_output *output = result;
    if (output->trouble)
        ftex_complain("%s: %s", run->list.pairs[index].name, output->trouble);
    print_json(run, index ? ",\n" : "\n");
    print_json(run, output->json);
    ftex_destinations_print(run->destinations, FTEX_REPORT_TEXT, output->text,
                            output->colored_text ? output->colored_text : output->text);
    ftex_destinations_take(run->destinations, output->entries);
    if (output->listing)
        cJSON_AddItemToArray(run->listings, output->listing);
    run->totals.by_status[output->status]++;
    run->totals.troubles += output->trouble != NULL;
    free(output->text);
    free(output->colored_text);
    free(output->json);
    free(output->trouble);
    free(output);
}

static void find_pairs(diff_run *run)
{
    const ftex_diff_settings *settings = run->settings;
    const ftex_strings *paths = &settings->arguments.paths;
    ftex_pair_list *list = &run->list;
    ftex_totals *totals = &run->totals;
    if (settings->for_git)
        ftex_pair_from_git(list, paths);
    else
        ftex_pair_up(list, paths->items[0], paths->items[1], &settings->arguments.excludes,
                     settings->update);
    totals->pairs = list->count;
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        totals->troubles += ftex_complain_of_each(&list->searches[s].problems);
        totals->skipped += list->searches[s].skipped;
    }
    if (settings->update)
        ftex_refuse_unsafe_update(list, paths);
    if (totals->troubles)
        return;
    if (!list->count) {
        ftex_complain("no texture found in %s or %s", paths->items[0], paths->items[1]);
        totals->troubles++;
    } else if (settings->prune && list->golden_folder && !list->new_has_textures) {
        ftex_complain("%s holds no texture", paths->items[1]);
        totals->troubles++;
    }
}

static void guard_outputs(const diff_run *run)
{
    ftex_overwrite_guard guard = {.is_named_like_input = ftex_is_named_like_input};
    for (unsigned s = 0; s < FTEX_SIDES; s++) /* a named file may have any name */
        ftex_guard_protect(&guard, run->settings->arguments.paths.items[s]);
    for (size_t i = 0; i < run->destinations->count; i++)
        ftex_guard_claim(&guard, run->destinations->items[i].path);
    ftex_guard_free(&guard);
}

/* The names that reports, those of 0.1.0 included, give to the files of a pair. */
static bool is_report_file(const char *name)
{
    static const char *const patterns[] = {"pair.js",          "pictures*.js", "texels.js",
                                           "mip?.png",         "mip??.png",    "mip*-*.png",
                                           "surface*-mip*.png"};
    for (size_t i = 0; i < FTEX_COUNT(patterns); i++)
        if (ftex_glob_matches(patterns[i], name))
            return true;
    return false;
}

static void begin_reports(diff_run *run)
{
    const char *folder = run->settings->report_folder;
    if (folder) {
        run->report_folder = ftex_report_folder_open(folder, "pairs", is_report_file);
        run->report_json = ftex_sprintf("json=%s/report.json", folder);
        ftex_destinations_add(run->destinations, run->report_json);
        run->listings = cJSON_CreateArray();
    }
    guard_outputs(run);
    ftex_destinations_open(run->destinations, run->settings->format, "ftex-diff");
    print_json(run, "{\"schema\":1,\"pairs\":[");
}

static void write_index(diff_run *run)
{
    const char *folder = run->settings->report_folder;
    ftex_error error;
    bool written = ftex_report_index(folder, run->listings, ftex_totals_json(&run->totals), &error);
    if (!written) {
        ftex_complain("cannot write to %s: %s", folder, error.message);
        run->totals.troubles++;
    }
    ftex_report_folder_close(&run->report_folder, written);
}

static void end_json(const diff_run *run)
{
    const ftex_totals *totals = &run->totals;
    char *summary = ftex_json_take_line(ftex_totals_json(totals));
    char *end =
        ftex_sprintf("\n],\"summary\":%s,\"skipped\":%zu,\"accepted\":%zu,\"pruned\":%zu}\n",
                     summary, totals->skipped, totals->accepted, totals->pruned);
    print_json(run, end);
    free(end);
    free(summary);
}

static int end_reports(diff_run *run)
{
    const ftex_diff_settings *settings = run->settings;
    if (settings->report_folder)
        write_index(run);
    end_json(run);
    char *summary = ftex_totals_text(&run->totals, settings->update, settings->prune);
    if (!settings->arguments.quiet && !settings->for_git)
        ftex_destinations_print(run->destinations, FTEX_REPORT_TEXT, summary, summary);
    /* Git gives up on a driver that reports a difference. */
    bool fails = ftex_totals_failures(&run->totals) && !settings->for_git;
    int status = run->totals.troubles ? FTEX_EXIT_TROUBLE
                 : fails              ? FTEX_EXIT_FINDINGS
                                      : FTEX_EXIT_PASSED;
    status = ftex_destinations_close(run->destinations, summary, status);
    free(summary);
    free(run->report_json);
    return status;
}

int ftex_diff(ftex_diff_settings *settings)
{
    diff_run run = {
        .settings = settings,
        .destinations = &settings->destinations,
        .context = {.tolerance = settings->tolerance,
                    .roles = {.stated = settings->role, .lock = PTHREAD_MUTEX_INITIALIZER},
                    .budget = FTEX_BUDGET_INIT}};
    const bool quiet = settings->arguments.quiet;
    find_pairs(&run);
    begin_reports(&run);
    run.context.measure_copies = ftex_destinations_want(run.destinations, FTEX_REPORT_JSON);
    run.decisions = ftex_alloc_zeroed(run.list.count, sizeof *run.decisions);
    ftex_run_batch(run.list.count, work_on_pair, publish_pair, &run, quiet);
    if (settings->update)
        ftex_update_goldens(&run.list, run.decisions, quiet, &run.totals);
    int status = end_reports(&run);
    free(run.decisions);
    ftex_pair_list_free(&run.list);
    ftex_roles_free(&run.context.roles);
    return status;
}
