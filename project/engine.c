#include "project/engine.h"

#include <string.h>

#include "project/names.h"
#include "support/base/path.h"

static char *without_last_extension(const char *name)
{
    return ftex_copy_part(name, (size_t)(ftex_path_extension(name) - name));
}

bool ftex_is_for_a_texture(const char *settings_name)
{
    /* Only the extension is asked about, or a.meta.meta.meta would be asked about again and again.
     */
    char *name = without_last_extension(settings_name);
    const ftex_asset_kind kind = ftex_asset_kind_of(ftex_path_extension(name));
    free(name);
    return kind == FTEX_ASSET_IMAGE || kind == FTEX_ASSET_TEXTURE;
}

ftex_asset *ftex_subject_of(const ftex_asset *settings)
{
    char *name = without_last_extension(settings->name);
    ftex_asset *subject = ftex_folder_file(settings->folder, name);
    free(name);
    return subject;
}

const void *ftex_parsed(const ftex_asset *file)
{
    return file && !file->refusal ? file->parsed : NULL;
}

const void *ftex_parsed_by(const ftex_asset *file, ftex_parser *parse)
{
    return file && file->type && file->type->parse == parse ? ftex_parsed(file) : NULL;
}

void ftex_index_by_id(ftex_table *index, const char *id, ftex_asset *asset)
{
    ftex_asset *other = ftex_table_put(index, id, asset);
    if (other && ftex_compare_speakers(other, asset) < 0)
        ftex_table_put(index, id, other);
}

void ftex_link_hint(ftex_tree *tree, ftex_asset *holder, ftex_asset *texture,
                    const ftex_target *target)
{
    ftex_add_link(tree, (ftex_link){.holder = holder, .file = texture, .use.target = target});
    if (texture->interest != FTEX_LINT_NEVER)
        texture->interest = FTEX_LINT_ALWAYS;
}

void ftex_claim_texture(ftex_description *description, const ftex_target *target,
                        const ftex_project_hooks *hooks)
{
    description->context.target = target;
    description->context.hooks = hooks;
    for (size_t i = 0; i < description->use_count; i++)
        description->uses[i].target = target;
}

static void suspect_import(const ftex_import *import, ftex_findings *findings)
{
    for (size_t i = 0; i < findings->count && (import->channels[0] || import->premultiplies); i++) {
        ftex_finding *finding = &findings->items[i];
        if (!finding->in_texels)
            continue;
        free(finding->cause);
        finding->cause =
            ftex_sprintf("perhaps that %s %s", import->file,
                         import->channels[0] ? "changes its channels" : "multiplies it by alpha");
        if (finding->remedy.kind != FTEX_REMEDY_INVERT_GREEN)
            ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                             "correct that import setting, or else the image");
    }
}

static bool has_as_normal_map(const ftex_asset *holder, const ftex_asset *image)
{
    for (size_t i = 0; i < holder->links.count; i++)
        if (holder->links.items[i]->file == image &&
            holder->links.items[i]->use.role == FTEX_ROLE_NORMAL)
            return true;
    return false;
}

/* Whether all that uses it as anything but a normal map is a colour slot of the engine's own, in a
 * file that has it in no normal slot. */
static bool has_only_strays(const ftex_asset *image, const ftex_target *engine)
{
    for (size_t i = 0; i < image->linked_by.count; i++) {
        const ftex_link *link = image->linked_by.items[i];
        if (link->use.role == FTEX_ROLE_DATA ||
            (link->use.role == FTEX_ROLE_COLOR &&
             (link->use.target != engine || has_as_normal_map(link->holder, image))))
            return false;
    }
    return true;
}

/* Both editors make such a material when an image is dropped on an object. Nobody can overlook a
 * violet object, so most often nothing shows it any more. */
static void doubt_stray_material(const ftex_evidence *evidence, ftex_findings *findings)
{
    const ftex_context *context = evidence->context;
    const ftex_asset *image = ((const ftex_description *)context->facts)->asset;
    for (size_t i = 0; i < findings->count; i++) {
        ftex_finding *finding = &findings->items[i];
        if (finding->rule->number != FTEX_RULE_ROLE_CONFLICT || !finding->detail ||
            strcmp(finding->detail, "several") != 0 || !has_only_strays(image, context->target))
            continue;
        ftex_doubt(finding, FTEX_LIKELY);
        ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                         "correct the colour slot, or delete its material if nothing uses it");
    }
}

void ftex_qualify_findings(const ftex_evidence *evidence, ftex_findings *findings)
{
    suspect_import(&evidence->context->import, findings);
    doubt_stray_material(evidence, findings);
}

void ftex_report_no_mips(const ftex_evidence *evidence, const char *cure, const char *line,
                         ftex_findings *findings)
{
    const char *settings = evidence->context->import.file;
    ftex_finding *finding = ftex_add_finding_of(
        findings, ftex_rule_of(FTEX_RULE_MIP_CHAIN_INCOMPLETE),
        "%s imports it without mips, so its bumps will shimmer at a distance", settings);
    ftex_doubt(finding, FTEX_POSSIBLE);
    ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT, "%s (%s in %s)", cure, line, settings);
}

void ftex_report_binary(const char *kind, const char *cure, ftex_findings *findings)
{
    ftex_fix_by_hand(ftex_add_finding_of(findings, ftex_rule_of(FTEX_RULE_NOT_CHECKED),
                                         "this %s is binary, so its slots were not read", kind),
                     FTEX_REMEDY_NONE, "%s", cure);
}
