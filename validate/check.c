#include "validate/check.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "validate/recipe.h"
#include "validate/rules/subject.h"

static char *fix_for(const ftex_rule_subject *subject, const ftex_defect *defect)
{
    if (defect->kind == FTEX_DEFECT_LFS_POINTER)
        return ftex_copy(FTEX_LFS_COMMAND);
    if (defect->kind == FTEX_DEFECT_HEADER_QUIRK && subject->texture->format)
        return ftex_rewrap_command(subject->path, NULL);

    if (defect->kind != FTEX_DEFECT_BLOCK_ALIGNMENT && defect->kind != FTEX_DEFECT_TOO_LARGE)
        return ftex_remake_command(subject, subject->identity.role);
    uint32_t width = subject->texture->width, height = subject->texture->height;
    for (; FTEX_MAX(width, height) > FTEX_MAX_SIDE; height /= 2)
        width /= 2;
    char *resize = ftex_sprintf("-resize '%ux%u!'", (unsigned)ftex_round_up(FTEX_MAX(width, 1), 4),
                                (unsigned)ftex_round_up(FTEX_MAX(height, 1), 4));
    char *remake = ftex_edit_and_remake(subject, resize);
    free(resize);
    return remake;
}

/* What a defect does to the game. Owned. */
static char *consequence_of(const ftex_rule_subject *subject, const ftex_defect *defect)
{
    const ftex_texture *texture = subject->texture;
    if (defect->kind == FTEX_DEFECT_BLOCK_ALIGNMENT)
        return ftex_copy("it will be black or crash on Direct3D 12 and WebGPU");
    if (defect->kind == FTEX_DEFECT_MIP_OVERLAP ||
        (defect->kind == FTEX_DEFECT_MIP_OFFSET && defect->mip == FTEX_NO_MIP))
        return ftex_copy("the wrong blocks will be shown");
    if (defect->kind == FTEX_DEFECT_TOO_LARGE || !ftex_path_ends_with(subject->path, ".ftex"))
        return ftex_copy("it will not load");
    return texture->mip_count ? ftex_fallback_text(texture->width, texture->height)
                              : ftex_fallback_text(0, 0);
}

static void report_defects(const ftex_rule_subject *subject, ftex_findings *findings)
{
    for (size_t i = 0; i < subject->texture->defect_count; i++) {
        const ftex_defect *defect = &subject->texture->defects[i];
        char *consequence =
            ftex_defect_is_error(defect->kind) ? consequence_of(subject, defect) : NULL;
        ftex_finding *finding =
            ftex_add_finding(findings, ftex_defect_name(defect->kind), "%s%s%s", defect->message,
                             consequence ? ", so " : "", consequence ? consequence : "");
        free(consequence);
        if (defect->cause)
            finding->cause = ftex_copy(defect->cause);
        else if (defect->kind == FTEX_DEFECT_TRUNCATED)
            finding->cause = ftex_copy("a copy, download or write was cut short");
        finding->fix = fix_for(subject, defect);
        finding->mip = defect->mip;
        finding->in_bytes = true;
        finding->offset = defect->offset;
        finding->found = defect->found;
        finding->expected = defect->expected;
    }
}

/* Each rule speaks once for a texture, at the first chain that breaks it. */
static void apply_rules(ftex_rule_subject *subject, ftex_findings *findings)
{
    for (size_t group = 0; group < ftex_rule_group_count; group++)
        for (size_t i = 0; i < ftex_rule_groups[group]->count; i++) {
            const ftex_rule *rule = &ftex_rule_groups[group]->rules[i];
            if (!rule->check || (subject->root_cause && !rule->is_independent))
                continue;
            size_t before = findings->count;
            bool has_spoken = ftex_has_finding(findings, rule->id);
            rule->check(subject, findings);
            if (rule->is_root_cause && findings->count > before &&
                findings->items[before].severity == FTEX_ERROR)
                subject->root_cause = rule;
            while (has_spoken && findings->count > before)
                ftex_remove_finding(findings, before);
        }
}

static bool check_chain(ftex_rule_subject subject, const ftex_content *content,
                        bool compare_with_image, ftex_verdict *verdict, ftex_findings *findings,
                        ftex_error *error)
{
    if (content->reading.count == 0)
        return true;
    ftex_measurements measured;
    if (!ftex_measure_chain(content, subject.chain, &subject.identity, &measured, error))
        return false;
    subject.measured = &measured;
    ftex_source_match source;
    if (compare_with_image && subject.chain == 0 && !measured.other_codec.format) {
        ftex_input input;
        ftex_source image = {&input, true, !subject.texture->traits.made_by_pipeline};
        source.verdict = FTEX_SOURCE_UNREADABLE;
        bool read =
            !ftex_input_open(&input, subject.image, &source.why) ||
            ftex_compare_with_source(subject.texture, &subject.identity, &image, &source, error);
        ftex_input_close(&input);
        if (!read)
            return false;
        subject.source = &source;
    }
    apply_rules(&subject, findings);
    if (!verdict->convention)
        verdict->convention = measured.slopes.convention;
    return true;
}

bool ftex_check_texture(const char *path, const ftex_texture *texture,
                        const ftex_expectations *expected, ftex_verdict *verdict,
                        ftex_findings *findings, ftex_error *error)
{
    *verdict = (ftex_verdict){.checked = !texture->undecodable};
    ftex_rule_subject subject = {.path = path,
                                 .image = expected->image,
                                 .role_file = expected->role_file,
                                 .texture = texture,
                                 .wanted = expected->has_convention ? expected->convention
                                                                    : texture->traits.convention};
    bool read = true;
    for (; read && subject.chain < FTEX_MAX(ftex_chain_count(texture), 1); subject.chain++) {
        ftex_content content;
        read = ftex_probe_content(texture, subject.chain, &content, error);
        if (read && subject.chain == 0) {
            read = ftex_identify_content(&content, path, expected->role, &verdict->identity, error);
            subject.identity = verdict->identity;
            report_defects(&subject, findings);
        }
        read = read && check_chain(subject, &content, expected->compare_with_image, verdict,
                                   findings, error);
        ftex_content_free(&content);
    }
    if (texture->undecodable)
        ftex_add_finding(
            findings, "not-checked",
            "this holds %s, which is not decoded here, so only its container was checked",
            texture->undecodable);
    return read;
}
