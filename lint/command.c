#include "lint/command.h"

#include "lint/fix_pass.h"
#include "lint/job.h"
#include "lint/print.h"
#include "lint/vram.h"
#include "support/base/cpu.h"
#include "support/base/json.h"
#include "support/cli/batch.h"
#include "support/cli/process.h"
#include "support/cli/report_folder.h"

typedef struct lint_run {
    ftex_lint_options *options;
    ftex_linter linter;
    ftex_fix_pass fixing;  /* empty without --fix */
    const ftex_job **jobs; /* of this shard */
    size_t job_count;
    bool wants_json, output_failed;
    ftex_lint_page *page; /* NULL without --report */
    ftex_report_folder report_folder;
    ftex_summary summary;
    ftex_run_totals totals;
    /* Text groups its findings, so they wait for the end of the run. */
    ftex_file_report **held;
    ftex_listed_finding *findings;
    size_t held_count, finding_count;
} lint_run;

static void render(const lint_run *run, ftex_file_report *reports)
{
    for (ftex_file_report *report = reports; report && run->wants_json; report = report->next)
        if (ftex_is_shown(report))
            report->json = ftex_json_take_line(ftex_file_report_json(report));
    const ftex_destinations *destinations = &run->options->destinations;
    if (reports && ftex_destinations_want_records(destinations))
        reports->entries = ftex_render_record(destinations, reports, run->options->fail_on);
}

/* A report from --fix's pass has no pictures: that pass keeps every report until its end. */
static void illustrate_late(const lint_run *run, const ftex_job *job, ftex_file_report *reports)
{
    bool lacks_pictures = false;
    for (const ftex_file_report *report = reports; report; report = report->next)
        lacks_pictures |=
            report->texture && report->verdict.findings.count > report->illustrations.count;
    ftex_file_report *again = lacks_pictures ? ftex_lint_job(&run->linter, job) : NULL;
    for (ftex_file_report *from = again; from && reports;
         from = from->next, reports = reports->next) {
        const ftex_illustrations old = reports->illustrations;
        reports->illustrations = from->illustrations;
        from->illustrations = old;
    }
    ftex_file_report_free(again);
}

static void *lint_one(void *context, size_t index)
{
    const lint_run *run = context;
    ftex_file_report *reports = ftex_fix_pass_report(&run->fixing, &run->linter, run->jobs[index]);
    if (run->page && run->options->fix)
        illustrate_late(run, run->jobs[index], reports);
    if (reports && ftex_has_nothing_to_say(reports)) {
        ftex_file_report_free(reports);
        return NULL;
    }
    render(run, reports);
    return reports;
}

static void publish_report(lint_run *run, ftex_file_report *report)
{
    const ftex_destinations *destinations = &run->options->destinations;
    if (report->trouble)
        ftex_complain("%s: %s", report->path, report->trouble);
    if (report->unwritten && !run->output_failed)
        ftex_complain("%s", report->unwritten);
    if (report->fix.unfixed)
        ftex_complain("%s: could not be mended: %s", report->path, report->fix.unfixed);
    run->output_failed |= report->unwritten || report->fix.unfixed;
    if (report->json) {
        const char *separator = run->summary.files ? ",\n" : "\n";
        ftex_destinations_print(destinations, FTEX_REPORT_JSON, separator, separator);
        ftex_destinations_print(destinations, FTEX_REPORT_JSON, report->json, report->json);
    }
    if (run->page && ftex_is_shown(report)) {
        cJSON *entry = ftex_file_report_json(report);
        ftex_lint_page_add_repairs(run->page, entry, &report->fix.repairs,
                                   &report->fix.illustrations);
        ftex_lint_page_add(run->page, entry, &report->illustrations);
    }
    ftex_summary_add(&run->summary, report);
    ftex_count_vram(&run->totals, report->path, report->weight.vram);
    ftex_count_green(&run->totals, report->path, &report->verdict);
    if (report->baseline_path)
        ftex_baseline_record(&run->linter.baseline, report->baseline_path, report->image,
                             &report->verdict.resolution.waived);
    for (size_t i = 0; i < report->verdict.findings.count; i++)
        FTEX_PUSH(run->findings, run->finding_count,
                  (ftex_listed_finding){report, &report->verdict.findings.items[i]});
}

static void publish(void *context, size_t index, void *result)
{
    (void)index;
    lint_run *run = context;
    ftex_file_report *reports = result;
    bool has_words = false;
    ftex_destinations_take(&run->options->destinations, reports->entries);
    for (ftex_file_report *report = reports; report; report = report->next) {
        publish_report(run, report);
        has_words |= report->verdict.findings.count || ftex_fixed_count(report);
    }
    if (has_words)
        FTEX_PUSH(run->held, run->held_count, reports);
    else
        ftex_file_report_free(reports);
}

static void begin_reports(lint_run *run)
{
    ftex_destinations *destinations = &run->options->destinations;
    const ftex_search *search = &run->linter.plan.search;
    const char *start = "{\"schema\":1,\"files\":[";
    if (run->options->report_folder) {
        run->report_folder = ftex_report_folder_open(
            run->options->report_folder, FTEX_LINT_PAGE_SUBFOLDER, ftex_is_lint_page_file);
        run->page = ftex_lint_page_new(&search->problems);
    }
    ftex_destinations_open(destinations, run->options->format, FTEX_LINT_NAME);
    run->wants_json = ftex_destinations_want(destinations, FTEX_REPORT_JSON);
    ftex_destinations_print(destinations, FTEX_REPORT_JSON, start, start);
    run->summary.unreadable = ftex_complain_of_each(&search->problems);
    run->summary.skipped = search->skipped;
}

static void finish_page(lint_run *run)
{
    const char *folder = run->options->report_folder;
    ftex_error error;
    bool written =
        ftex_lint_page_finish(run->page, folder, ftex_summary_json(&run->summary), &error);
    ftex_report_folder_close(&run->report_folder, written);
    if (!written)
        ftex_complain("cannot write to %s: %s", folder, error.message);
    run->output_failed |= !written;
}

static int end_reports(lint_run *run, int status)
{
    ftex_lint_options *options = run->options;
    char *table = ftex_summary_table(&run->summary, options->rankings);
    char *verdict = ftex_summary_verdict(&run->summary);
    for (size_t i = 0; i < options->destinations.count; i++) {
        const ftex_destination *to = &options->destinations.items[i];
        bool quiet = !to->path && options->arguments.quiet;
        if (to->format == FTEX_REPORT_JSON) {
            fputs("\n],\"summary\":", to->stream);
            ftex_json_emit(ftex_summary_json(&run->summary), to->stream);
            fputs("}\n", to->stream);
        } else if (to->format == FTEX_REPORT_SHELL) {
            ftex_print_script(to->stream, run->findings, run->finding_count);
        } else if (to->format == FTEX_REPORT_TEXT) {
            for (size_t held = 0; held < run->held_count; held++)
                ftex_print_fixed(to->stream, run->held[held],
                                 !to->path && options->arguments.color);
            ftex_print_text(to->stream, run->findings, run->finding_count,
                            !to->path && options->arguments.color, quiet);
            if (!quiet)
                fprintf(to->stream, "%s%s", table, verdict);
        }
    }
    char *summary = ftex_sprintf("%s%s", verdict, table); /* a page starts with its verdict */
    status = ftex_destinations_close(&options->destinations, summary, status);
    free(summary);
    free(verdict);
    free(table);
    return status;
}

/* Finding nothing fails a run in case its path is wrong, which it then is not. */
static bool has_read_an_engines_project(const ftex_plan *plan)
{
    for (size_t i = 0; i < plan->job_count; i++)
        if (plan->jobs[i].asset->folder->engine)
            return true;
    return false;
}

static int exit_status(const lint_run *run)
{
    const ftex_lint_options *options = run->options;
    const ftex_summary *summary = &run->summary;
    if (summary->unreadable || run->output_failed)
        return FTEX_EXIT_TROUBLE;
    if (summary->findings[FTEX_ERROR] || summary->findings[options->fail_on])
        return FTEX_EXIT_FINDINGS;
    if (summary->textures > summary->not_checked || summary->baselined || options->allow_empty ||
        has_read_an_engines_project(&run->linter.plan) ||
        (options->shard_count > 1 && ftex_has_checkable_texture(&run->linter.plan)))
        return FTEX_EXIT_PASSED;
    ftex_complain("%s", summary->textures ? "no texture is in a format that can be checked"
                                          : "no texture found that is compressed or is a normal "
                                            "map; --allow-empty lets that pass");
    return FTEX_EXIT_TROUBLE;
}

/* A run that missed files must not replace a baseline that knew them. */
static int write_baseline(lint_run *run, int status)
{
    const char *path = run->options->new_baseline;
    ftex_error error = {"the run was incomplete"};
    if (status != FTEX_EXIT_TROUBLE && ftex_baseline_write(&run->linter.baseline, path, &error))
        return status;
    ftex_complain("%s was not written: %s", path, error.message);
    return FTEX_EXIT_TROUBLE;
}

static void free_run(lint_run *run)
{
    for (size_t i = 0; i < run->held_count; i++)
        ftex_file_report_free(run->held[i]);
    free(run->held);
    free(run->findings);
    free(run->jobs);
    ftex_run_totals_free(&run->totals);
    ftex_summary_free(&run->summary);
    ftex_fix_pass_free(&run->fixing);
    ftex_linter_free(&run->linter);
}

int ftex_lint_command(ftex_lint_options *options)
{
    lint_run run = {.options = options};
    ftex_linter_start(&run.linter, options);
    begin_reports(&run); /* a report that cannot be written stops the run before any repair */
    run.linter.page = run.page;
    if (options->fix)
        ftex_fix_pass_run(&run.fixing, &run.linter);
    run.linter.page = run.page; /* that may have started the linter again */
    const ftex_plan *plan = &run.linter.plan;
    run.summary.assumed_project = plan->assumed_project;
    for (size_t i = 0; i < plan->job_count; i++)
        if (plan->jobs[i].in_shard)
            FTEX_PUSH(run.jobs, run.job_count, &plan->jobs[i]);

    ftex_run_batch(run.job_count, lint_one, publish, &run, options->arguments.quiet);
    ftex_file_report *whole = ftex_lint_totals(&run.linter, &run.totals);
    render(&run, whole);
    publish(&run, 0, whole);
    if (run.page)
        finish_page(&run);
    int status = exit_status(&run);
    if (options->new_baseline)
        status = write_baseline(&run, status);
    status = end_reports(&run, status);
    /* The process ends now. Freeing first would take a tenth of a large run on many cores. */
    if (FTEX_IS_SANITIZED)
        free_run(&run);
    return status;
}
