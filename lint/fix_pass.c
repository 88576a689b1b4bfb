#include "lint/fix_pass.h"

#include "lint/job.h"
#include "support/cli/batch.h"
#include "validate/remedies/table.h"

typedef struct ftex_first_look {
    char *path;
    ftex_file_report *report; /* NULL once it is taken */
} first_look;

typedef struct pass_run {
    ftex_fix_pass *pass;
    const ftex_linter *linter;
} pass_run;

static void *mend_one(void *context, size_t index)
{
    const ftex_linter *linter = ((const pass_run *)context)->linter;
    const ftex_job *job = &linter->plan.jobs[index];
    return job->in_shard ? ftex_lint_job(linter, job) : NULL;
}

static void keep(void *context, size_t index, void *result)
{
    ftex_fix_pass *pass = ((pass_run *)context)->pass;
    ftex_file_report *report = result;
    pass->looks[index] = (first_look){ftex_copy(report->path), report};
    ftex_table_put(&pass->by_path, pass->looks[index].path, &pass->looks[index]);
    ftex_lint_page *page = ((pass_run *)context)->linter->page;
    for (; report; report = report->next) {
        pass->has_changed_files |= report->fix.is_outdated;
        if (page)
            ftex_lint_page_keep(page, &report->fix.illustrations);
    }
}

void ftex_fix_pass_run(ftex_fix_pass *pass, ftex_linter *linter)
{
    const ftex_lint_options *options = linter->plan.options;
    pass->count = linter->plan.job_count;
    pass->looks = ftex_alloc_zeroed(pass->count, sizeof *pass->looks);
    linter->mends = true;
    ftex_run_batch(pass->count, mend_one, keep, &(pass_run){pass, linter},
                   options->arguments.quiet);
    linter->mends = false;
    if (pass->has_changed_files) {
        ftex_linter_free(linter);
        ftex_linter_start(linter, options);
    }
}

/* A texture's findings rest on its own bytes and on files that --fix never writes. Project files
 * look at textures. A link's bytes are another file's. */
static bool still_holds(const ftex_fix_pass *pass, const ftex_job *job,
                        const ftex_file_report *report)
{
    return !pass->has_changed_files ||
           (report->texture && !report->fix.is_outdated && !job->asset->is_link);
}

/* A finding that --fix tried in vain no longer offers it, and says why. */
static void explain_obstacles(ftex_file_report *report)
{
    for (size_t i = 0; i < report->fix.repairs.count; i++) {
        const ftex_outcome *outcome = &report->fix.repairs.outcomes[i];
        for (size_t j = 0; outcome->obstacle && j < report->verdict.findings.count; j++) {
            ftex_finding *finding = &report->verdict.findings.items[j];
            if (finding->rule != outcome->finding.rule || !ftex_is_mendable(finding, true))
                continue;
            if (outcome->is_refused) {
                free(finding->advice.command);
                finding->advice.command = NULL;
            }
            ftex_withdraw_fix(finding, "could not", outcome->obstacle);
            if (report->fix.has_failed && !report->fix.unfixed)
                report->fix.unfixed = outcome->obstacle;
        }
    }
}

/* Both lists are in the order of their images. */
static void move_records(ftex_file_report *from, ftex_file_report *to)
{
    for (; from; from = from->next) {
        while (to && to->image < from->image)
            to = to->next;
        if (to && to->image == from->image) {
            to->fix = from->fix;
            from->fix = (ftex_fix_record){0};
        }
    }
}

ftex_file_report *ftex_fix_pass_report(const ftex_fix_pass *pass, const ftex_linter *linter,
                                       const ftex_job *job)
{
    first_look *look = ftex_table_get(&pass->by_path, job->path);
    if (!look || !look->report)
        return ftex_lint_job(linter, job);
    ftex_file_report *first = look->report, *report = first;
    look->report = NULL;
    if (!still_holds(pass, job, first)) {
        report = ftex_lint_job(linter, job);
        move_records(first, report);
        ftex_file_report_free(first);
    }
    for (ftex_file_report *each = report; each; each = each->next)
        explain_obstacles(each);
    return report;
}

void ftex_fix_pass_free(ftex_fix_pass *pass)
{
    for (size_t i = 0; i < pass->count; i++) {
        free(pass->looks[i].path);
        ftex_file_report_free(pass->looks[i].report);
    }
    free(pass->looks);
    ftex_table_free(&pass->by_path);
}
