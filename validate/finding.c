#include "validate/finding.h"

#include "support/base/text.h"

ftex_finding *ftex_add_finding(ftex_findings *findings, const char *format, ...)
{
    const ftex_rule *rule = findings->rule;
    ftex_finding finding = {
        .rule = rule, .severity = rule->severity, .remedy.kind = rule->remedy, .mip = FTEX_NO_MIP};
    va_list arguments;
    va_start(arguments, format);
    finding.message = ftex_vsprintf(format, arguments);
    va_end(arguments);
    FTEX_PUSH(findings->items, findings->count, finding);
    return &findings->items[findings->count - 1];
}

void ftex_fix_by_hand(ftex_finding *finding, ftex_remedy_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *fix = ftex_vsprintf(format, arguments);
    va_end(arguments);
    free(finding->fix);
    free(finding->remedy.command);
    finding->fix = fix;
    finding->remedy = (ftex_remedy){.kind = kind, .by = FTEX_BY_HAND};
}

void ftex_prefix_message(ftex_finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *prefix = ftex_vsprintf(format, arguments), *message = finding->message;
    va_end(arguments);
    finding->message = ftex_sprintf("%s%s", prefix, message);
    free(prefix);
    free(message);
}

static void free_finding(ftex_finding *finding)
{
    free(finding->message);
    free(finding->cause);
    free(finding->fix);
    free(finding->detail);
    free(finding->remedy.command);
}

void ftex_sweep_findings(ftex_findings *findings)
{
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].severity == FTEX_OFF)
            free_finding(&findings->items[i]);
        else
            findings->items[kept++] = findings->items[i];
    findings->count = kept;
}

void ftex_findings_free(ftex_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        free_finding(&findings->items[i]);
    free(findings->items);
    *findings = (ftex_findings){0};
}
