#include "validate/print/print.h"

void ftex_record_entry(const ftex_destinations *destinations, const ftex_entry *entry,
                       ftex_severity fail_on)
{
    size_t count = entry->findings.count;
    ftex_remark *remarks = ftex_alloc_zeroed(count, sizeof *remarks);
    for (size_t i = 0; i < count; i++) {
        const ftex_finding *finding = &entry->findings.items[i];
        const ftex_rule *rule = finding->rule;
        remarks[i] = (ftex_remark){.topic = {rule->id, rule->what, rule->why, rule->fix},
                                   .level = (ftex_level)(finding->severity - FTEX_NOTE),
                                   .fails = finding->severity >= fail_on,
                                   .message = finding->message,
                                   .cause = finding->cause,
                                   .fix = ftex_finding_fix(finding),
                                   .picture = ftex_entry_preview(entry, i),
                                   .line = entry->line};
    }
    ftex_record record = {entry->path, remarks, count, entry->trouble,
                          entry->is_texture && !entry->verdict.checked};
    ftex_destinations_record(destinations, &record);
    free(remarks);
}
