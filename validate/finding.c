#include "validate/finding.h"

#include <assert.h>
#include <string.h>

#include "support/base/text.h"

ftex_finding *ftex_add_finding(ftex_findings *findings, const char *rule_id, const char *format,
                               ...)
{
    const ftex_rule *rule = ftex_rule_named(rule_id);
    assert(rule);
    ftex_finding finding = {.rule = rule, .severity = rule->severity, .mip = FTEX_NO_MIP};
    va_list arguments;
    va_start(arguments, format);
    finding.message = ftex_vsprintf(format, arguments);
    va_end(arguments);
    FTEX_PUSH(findings->items, findings->count, finding);
    return &findings->items[findings->count - 1];
}

bool ftex_has_finding(const ftex_findings *findings, const char *rule_id)
{
    for (size_t i = 0; i < findings->count; i++)
        if (strcmp(findings->items[i].rule->id, rule_id) == 0)
            return true;
    return false;
}

void ftex_replace_fix(ftex_finding *finding, char *fix)
{
    free(finding->fix);
    finding->fix = fix;
}

void ftex_finding_free(ftex_finding *finding)
{
    free(finding->message);
    free(finding->cause);
    free(finding->fix);
}

void ftex_remove_finding(ftex_findings *findings, size_t index)
{
    ftex_finding *gone = &findings->items[index];
    ftex_finding_free(gone);
    memmove(gone, gone + 1, (--findings->count - index) * sizeof *gone);
}

void ftex_drop_findings(ftex_findings *findings, const char *rule_id)
{
    for (size_t i = findings->count; i-- > 0;)
        if (strcmp(findings->items[i].rule->id, rule_id) == 0)
            ftex_remove_finding(findings, i);
}

void ftex_findings_free(ftex_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        ftex_finding_free(&findings->items[i]);
    free(findings->items);
    *findings = (ftex_findings){0};
}

char *ftex_fallback_text(uint32_t width, uint32_t height)
{
    if (!width || !height)
        return ftex_copy("the engine falls back to the uncompressed image, at four times the VRAM");
    const ftex_format *blocks = ftex_format_named("bc7_unorm");
    uint64_t compressed = 0;
    for (uint32_t level = 0; level < ftex_full_mip_count(width, height); level++)
        compressed +=
            ftex_surface_bytes(blocks, ftex_mip_side(width, level), ftex_mip_side(height, level));
    return ftex_sprintf("the engine falls back to the uncompressed image: %s of VRAM instead of %s",
                        ftex_byte_size(ftex_rgba8_vram(width, height)).text,
                        ftex_byte_size(compressed).text);
}
