#include "project/rules.h"

#include "support/base/text.h"
#include "validate/rules/evidence.h"

enum { MATERIAL_INVALID, MISSING_TEXTURE, UNRESOLVED_SLOT, PATH_CASE };

static const ftex_rule rules[] = {
    [MATERIAL_INVALID] =
        {.id = "material-invalid",
         .severity = FTEX_ERROR,
         .what = "A material, model or file of import settings cannot be read.",
         .why = "Its textures are checked without the roles that it gives.",
         .looks = "The model is missing, or has no materials.",
         .detection = "It does not parse, is past a limit, or refers to an entry that it lacks. A "
                      ".fmat must have version 1 and at most 256 materials; over 64 is a warning.",
         .blind = "Faults in parts that do not lead to textures.",
         .fix = "Mend the file, or export it again.",
         .remedy = FTEX_REMEDY_EDIT_PROJECT},
    [MISSING_TEXTURE] =
        {.id = "missing-texture",
         .severity = FTEX_ERROR,
         .what = "A project file names a texture that does not exist.",
         .why = "The engine draws without it, or loads its uncompressed image instead.",
         .looks = "The texture is missing, or looks right but takes four times the video memory.",
         .detection = "Each path is followed as the engine follows it. If no path in a .fmat leads "
                      "anywhere, that is unresolved-slot instead.",
         .fix = "Make or restore the texture, or correct the path.",
         .remedy = FTEX_REMEDY_ENCODE},
    [UNRESOLVED_SLOT] =
        {.id = "unresolved-slot",
         .severity = FTEX_NOTE,
         .what = "A material's paths lead to no file.",
         .why = "If the textures are elsewhere, they are checked without their roles.",
         .detection = "Each path is followed. It is only a note, because the program may look in "
                      "another folder.",
         .fix = "Correct the paths, or give the textures their roles in .ftex-lint.json.",
         .remedy = FTEX_REMEDY_EDIT_PROJECT},
    [PATH_CASE] = {.id = "path-case",
                   .severity = FTEX_ERROR,
                   .what = "A path works only with other letter case, slashes or escapes.",
                   .why = "The path may work on Windows, but not on Linux.",
                   .looks = "The texture is missing on some systems.",
                   .detection = "The path is compared with the files' real names, accents "
                                "included. A .fmat does not decode %20.",
                   .fix = "Spell the path as the file is named, with forward slashes.",
                   .remedy = FTEX_REMEDY_EDIT_PROJECT},
};

const ftex_rule_group ftex_link_rules = {"link", rules, FTEX_COUNT(rules)};
const ftex_rule *const ftex_material_invalid = &rules[MATERIAL_INVALID];
const ftex_rule *const ftex_missing_texture = &rules[MISSING_TEXTURE];
const ftex_rule *const ftex_unresolved_slot = &rules[UNRESOLVED_SLOT];
const ftex_rule *const ftex_path_case = &rules[PATH_CASE];

/* Of the links with one path, one that needs its file speaks for them all. */
ftex_links ftex_distinct_links(const ftex_asset *file)
{
    ftex_links distinct = {0};
    ftex_table seen = {0};
    for (int fallbacks = 0; fallbacks < 2; fallbacks++)
        for (size_t i = 0; i < file->links.count; i++) {
            ftex_link *link = file->links.items[i];
            if (link->path && !link->is_no_texture && link->is_fallback == fallbacks &&
                !ftex_table_put(&seen, link->path, link))
                FTEX_PUSH(distinct.items, distinct.count, link);
        }
    ftex_table_free(&seen);
    return distinct;
}

static const char *key_of(const ftex_link *link)
{
    return link->use.slot ? link->use.slot : "the path";
}

void ftex_note_links(const ftex_rule *rule, const ftex_links *links, const char *where,
                     ftex_findings *findings)
{
    if (links->count == 1)
        ftex_add_finding_of(findings, rule, "%s \"%.200s\" leads to %s", key_of(*links->items),
                            links->items[0]->path, where);
    else if (links->count)
        ftex_add_finding_of(findings, rule, "%zu paths lead to %s, the first being %s \"%.200s\"",
                            links->count, where, key_of(*links->items), links->items[0]->path);
}

ftex_finding *ftex_report_misspelling(const char *key, const char *written, const char *actual,
                                      const char *how, const char *effect, ftex_findings *findings)
{
    ftex_finding *finding = ftex_add_finding_of(
        findings, ftex_path_case, "%s \"%s\" leads to %s only %s %s", key, written, actual,
        how ? how : "with other letter case or slashes, so on Linux", effect);
    finding->detail = ftex_copy(written);
    return finding;
}

static void report_misspelled(const ftex_link *link, ftex_findings *findings)
{
    char *actual = ftex_asset_path_from(link->from->absolute, link->file);
    ftex_finding *finding = ftex_report_misspelling(key_of(link), link->path, actual,
                                                    link->inexact_by, "it is not found", findings);
    finding->line = link->line;
    ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "set %s to \"%s\"", key_of(link), actual);
    free(actual);
}

static void report_missing(const ftex_link *link, ftex_findings *findings)
{
    ftex_finding *finding = ftex_add_finding_of(
        findings, ftex_missing_texture, "%s \"%.200s\" leads to no file%s, so it will not load",
        key_of(link), link->path, link->may_be_elsewhere ? ", though other slots here do" : "");
    finding->cause = ftex_copy("likely its files were deleted, renamed or never committed");
    finding->detail = ftex_copy(link->path);
    finding->line = link->line;
    ftex_fix_by_hand(finding, FTEX_REMEDY_RESTORE, "restore them, or correct the slot");
}

void ftex_check_links(const ftex_asset *file, ftex_findings *findings)
{
    ftex_links links = ftex_distinct_links(file), lost = {0};
    bool is_right_folder = false;
    for (size_t i = 0; i < links.count; i++)
        is_right_folder |= links.items[i]->file || links.items[i]->via;
    for (size_t i = 0; i < links.count; i++) {
        ftex_link *link = links.items[i];
        if (link->is_inexact && link->file && !link->via)
            report_misspelled(link, findings);
        else if (link->file || link->via || link->texture)
            continue;
        else if (link->is_fallback || (link->may_be_elsewhere && !is_right_folder))
            FTEX_PUSH(lost.items, lost.count, link);
        else
            report_missing(link, findings);
    }
    ftex_note_links(ftex_unresolved_slot, &lost, "no file", findings);
    free(lost.items);
    free(links.items);
}

void ftex_report_refusal(const ftex_refusal *refusal, const char *effect, ftex_findings *findings)
{
    const bool is_pointer = refusal->kind == FTEX_REFUSED_LFS_POINTER;
    const bool is_ours = refusal->kind == FTEX_REFUSED_PAST_LIMIT;
    ftex_finding *finding = ftex_add_finding_of(
        findings, is_pointer ? ftex_rule_of(FTEX_RULE_LFS_POINTER) : ftex_material_invalid,
        "%s; %s", refusal->error.message, is_ours ? "its textures cannot be checked" : effect);
    finding->line = refusal->line;
    if (is_ours)
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                         "bring it within the limit, or exclude it and give its textures their "
                         "roles in .ftex-lint.json");
}

static void check_refused_archive(const ftex_evidence *evidence, ftex_findings *findings)
{
    bool is_cut_short;
    const ftex_refusal *refusal = ftex_archive_refusal(evidence->context->name, &is_cut_short);
    if (!refusal) {
        ftex_fix_by_hand(
            ftex_add_finding_of(findings, ftex_rule_of(FTEX_RULE_NOT_CHECKED),
                                "its files were not checked, since it lies in another archive"),
            FTEX_REMEDY_NONE, "lint it before it is packed");
        return;
    }
    const bool is_pointer = refusal->kind == FTEX_REFUSED_LFS_POINTER;
    ftex_finding *finding =
        ftex_add_finding_of(findings,
                            ftex_rule_of(is_pointer     ? FTEX_RULE_LFS_POINTER
                                         : is_cut_short ? FTEX_RULE_TRUNCATED
                                                        : FTEX_RULE_BAD_HEADER),
                            "%s, so nothing in it can be loaded", refusal->error.message);
    if (!is_pointer)
        ftex_fix_by_hand(finding, FTEX_REMEDY_RESTORE, "make the archive again, or copy it again");
}

const ftex_project_hooks ftex_refused_archive_hooks = {.check = check_refused_archive};
