#include "validate/finding.h"

#include "support/base/text.h"

FTEX_PRINTF(2, 0)
static ftex_finding *add(ftex_findings *findings, const char *format, va_list arguments)
{
    const ftex_rule *rule = findings->rule;
    FTEX_PUSH(findings->items, findings->count,
              (ftex_finding){.rule = rule,
                             .severity = rule->severity,
                             .message = ftex_vsprintf(format, arguments),
                             .remedy.kind = rule->remedy,
                             .mip = FTEX_NO_MIP});
    return &findings->items[findings->count - 1];
}

ftex_finding *ftex_add_finding(ftex_findings *findings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ftex_finding *finding = add(findings, format, arguments);
    va_end(arguments);
    return finding;
}

ftex_finding *ftex_add_finding_of(ftex_findings *findings, const ftex_rule *rule,
                                  const char *format, ...)
{
    findings->rule = rule;
    va_list arguments;
    va_start(arguments, format);
    ftex_finding *finding = add(findings, format, arguments);
    va_end(arguments);
    return finding;
}

void ftex_fix_by_hand(ftex_finding *finding, ftex_remedy_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *fix = ftex_vsprintf(format, arguments);
    va_end(arguments);
    free(finding->advice.fix);
    finding->advice.fix = fix;
    finding->remedy = (ftex_remedy){.kind = kind, .needs_a_person = true};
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

char *ftex_whole_advice(const ftex_advice *advice)
{
    ftex_text text = {0};
    ftex_text_add(&text, advice->fix);
    if (advice->lasting_cure)
        ftex_text_printf(&text, ". For a cure that lasts, %s", advice->lasting_cure);
    if (advice->obstacle)
        ftex_text_printf(&text, ". %s", advice->obstacle);
    return text.data;
}

#define STRINGS_OF(finding)                                                                        \
    {                                                                                              \
        &(finding).message, &(finding).cause, &(finding).detail, &(finding).advice.fix,            \
            &(finding).advice.lasting_cure, &(finding).advice.command, &(finding).advice.obstacle  \
    }

ftex_finding ftex_finding_copy(const ftex_finding *finding)
{
    ftex_finding copy = *finding;
    char **const strings[] = STRINGS_OF(copy);
    for (size_t i = 0; i < FTEX_COUNT(strings); i++)
        *strings[i] = *strings[i] ? ftex_copy(*strings[i]) : NULL;
    return copy;
}

void ftex_finding_free(ftex_finding *finding)
{
    char **const strings[] = STRINGS_OF(*finding);
    for (size_t i = 0; i < FTEX_COUNT(strings); i++)
        free(*strings[i]);
}

void ftex_sweep_findings(ftex_findings *findings)
{
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].severity == FTEX_OFF)
            ftex_finding_free(&findings->items[i]);
        else
            findings->items[kept++] = findings->items[i];
    findings->count = kept;
}

void ftex_findings_free(ftex_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        ftex_finding_free(&findings->items[i]);
    free(findings->items);
    *findings = (ftex_findings){0};
}
