#include "lint/print.h"

ftex_report_entry **ftex_render_record(const ftex_destinations *destinations,
                                       const ftex_file_report *reports, ftex_severity fail_on)
{
    ftex_record record = {.path = reports->path};
    ftex_remark *remarks = NULL;
    ftex_strings fixes = {0};
    bool is_shown = false;
    for (const ftex_file_report *report = reports; report; report = report->next) {
        is_shown |= ftex_is_shown(report);
        record.trouble = record.trouble ? record.trouble : report->trouble;
        record.skipped |= report->texture && !report->verdict.checked;
        for (size_t i = 0; i < report->verdict.findings.count; i++) {
            const ftex_finding *finding = &report->verdict.findings.items[i];
            const ftex_rule *rule = finding->rule;
            ftex_strings_adopt(&fixes, ftex_fix_with_option(finding));
            FTEX_PUSH(remarks, record.remark_count,
                      (ftex_remark){.topic = {rule->id, rule->what, rule->why, rule->fix},
                                    .level = (ftex_level)(finding->severity - FTEX_NOTE),
                                    .fails = finding->severity >= fail_on,
                                    .message = finding->message,
                                    .cause = finding->cause,
                                    .fix = fixes.items[fixes.count - 1],
                                    .command = finding->advice.command,
                                    .picture = ftex_preview_path(report, i),
                                    .line = finding->line});
        }
    }
    record.remarks = remarks;
    ftex_report_entry **entries = is_shown ? ftex_destinations_render(destinations, &record) : NULL;
    ftex_strings_free(&fixes);
    free(remarks);
    return entries;
}
