/* A texture against what its sidecar, its materials and its intermediate file say of it. */
#include <string.h>

#include "inspect/image/image.h"
#include "support/base/path.h"
#include "validate/project.h"
#include "validate/recipe.h"

typedef struct subject {
    const ftex_asset *asset;
    const ftex_texture *texture;
    const ftex_asset *sidecar; /* or NULL */
    const char *image;         /* or NULL */
    ftex_entry *entry;
} subject;

static void give_encode_fix(const subject *it, ftex_finding *finding)
{
    finding->fix =
        ftex_encode_command(it->image, it->entry->path, it->entry->verdict.identity.role);
}

/* Empty if there is no image, or it cannot be read. */
static ftex_rect extent_of_image(const char *path)
{
    ftex_input input = {0};
    ftex_image image;
    ftex_error ignored;
    bool read = path && ftex_input_open(&input, path, &ignored) &&
                ftex_image_read(&image, &input, &ignored);
    ftex_input_close(&input);
    if (!read)
        return (ftex_rect){0};
    ftex_image_free(&image);
    return (ftex_rect){0, 0, image.width, image.height};
}

/* Encoding again helps only if the image has the size that the sidecar states. */
static void report_size(const subject *it, ftex_rect image)
{
    const ftex_sidecar *sidecar = &ftex_facts_of(it->sidecar)->sidecar;
    ftex_finding *finding =
        ftex_add_finding(&it->entry->findings, "sidecar-mismatch", "it is %ux%u, but %s says %ux%u",
                         (unsigned)it->texture->width, (unsigned)it->texture->height,
                         it->sidecar->name, (unsigned)sidecar->width, (unsigned)sidecar->height);
    if (!image.width || (image.width == sidecar->width && image.height == sidecar->height)) {
        finding->cause = ftex_copy("the image was processed again and the .ftex was not remade, or "
                                   "the sidecar belongs to another texture");
        give_encode_fix(it, finding);
        return;
    }
    finding->cause = ftex_sprintf("%s is %ux%u, so the sidecar is out of date, or the image was "
                                  "not shrunk as the pipeline shrinks it",
                                  it->image, (unsigned)image.width, (unsigned)image.height);
    finding->fix = ftex_sprintf("run the asset pipeline on %s again, and then forge_texture_tool; "
                                "or set output_width and output_height in %s to %u and %u",
                                it->image, it->sidecar->name, (unsigned)it->texture->width,
                                (unsigned)it->texture->height);
}

/* Slopes that fit a surface are no colour or mask that happens to look like them. */
static bool is_misplaced_normal_map(const subject *it)
{
    const ftex_verdict *verdict = &it->entry->verdict;
    ftex_layout plain = verdict->identity.plain_layout;
    return verdict->identity.role_from == FTEX_FROM_MATERIAL &&
           verdict->identity.role != FTEX_ROLE_NORMAL &&
           (plain == FTEX_LAYOUT_RG || plain == FTEX_LAYOUT_RGB) &&
           (verdict->convention || ftex_facts_of(it->sidecar)->sidecar.normal_map);
}

/* The texture is sound, so no fix may encode it again. */
static void report_misplaced(const subject *it, const char *use)
{
    ftex_findings *findings = &it->entry->findings;
    bool bc5_as_color = it->entry->verdict.identity.role == FTEX_ROLE_COLOR &&
                        it->texture->format->codec == FTEX_BC5;
    ftex_drop_findings(findings, "linear-color");
    ftex_drop_findings(findings, "srgb-linear-data");
    ftex_drop_findings(findings, "missing-channel");
    ftex_add_finding(findings, bc5_as_color ? "linear-color" : "role-conflict",
                     "it is used as %s, but it holds a normal map", use)
        ->fix = ftex_copy("make the slot name the right image");
}

static void check_roles(const subject *it)
{
    ftex_text uses = {0};
    unsigned count = 0;
    for (ftex_role role = FTEX_ROLE_NORMAL; role <= FTEX_ROLE_DATA; role++) {
        const ftex_link *use = ftex_use_as(it->asset, role);
        if (!use)
            continue;
        char *material = ftex_asset_path_from(it->asset->folder->absolute, use->material);
        ftex_text_printf(&uses, "%s%s (%s in %s)", count++ ? " and as " : "", ftex_role_name(role),
                         use->slot->name, material);
        free(material);
    }
    if (count > 1)
        ftex_add_finding(&it->entry->findings, "role-conflict",
                         "it is used as %s, and no one format suits both", uses.data);
    if (count == 1 && is_misplaced_normal_map(it))
        report_misplaced(it, uses.data);
    if (it->entry->verdict.identity.role_from == FTEX_FROM_MATERIAL &&
        ftex_has_finding(&it->entry->findings, "not-a-normal-map"))
        ftex_drop_findings(&it->entry->findings, "srgb-linear-data");
    free(uses.data);
}

static void check_loadable(const subject *it)
{
    for (ftex_role role = FTEX_ROLE_UNKNOWN; it->texture->undecodable && role <= FTEX_ROLE_DATA;
         role++) {
        const ftex_link *use = ftex_use_as(it->asset, role);
        if (!use || use->slot->target == FTEX_SLOT_BASIS)
            continue;
        ftex_drop_findings(&it->entry->findings, "not-checked");
        ftex_add_finding(&it->entry->findings, "unsupported-format",
                         "it holds %s, which the engine cannot load for %s in %s",
                         it->texture->undecodable, use->slot->name, use->material->name);
        return;
    }
}

/* Says what shows that a normal map missed a flag, or gives NULL. The .ktx2 outranks the sidecar,
 * which is not rewritten when basisu is run again by hand. */
static char *missed_flag(const subject *it, bool *explains_drift)
{
    const ftex_asset *sibling = ftex_asset_sibling(it->asset, ".ktx2");
    ftex_texture *encoded = ftex_asset_open(sibling);
    const ftex_sidecar *sidecar = &ftex_facts_of(it->sidecar)->sidecar;
    char *proof = NULL;
    if (encoded && encoded->basis.uastc && encoded->width == it->texture->width &&
        encoded->height == it->texture->height) {
        *explains_drift = encoded->basis.srgb;
        if (encoded->basis.srgb)
            proof = ftex_sprintf("%s is tagged sRGB, so it was encoded without -normal_map and its "
                                 "mips were filtered as colour",
                                 sibling->name);
        else if (encoded->basis.lacks_alpha && it->texture->format->codec == FTEX_BC5)
            proof = ftex_sprintf("%s has no alpha, so it was encoded without "
                                 "-separate_rg_to_color_alpha and will lose Y when next transcoded",
                                 sibling->name);
    } else if (sidecar->states_normal_map && !sidecar->normal_map) {
        *explains_drift = true;
        proof = ftex_sprintf("%s says \"normal_map\": false, so it was encoded without -normal_map "
                             "and its mips were filtered as colour",
                             it->sidecar->name);
    }
    ftex_texture_close(encoded);
    return proof;
}

static bool has_any_finding(const ftex_findings *findings, const char *const *rules, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ftex_has_finding(findings, rules[i]))
            return true;
    return false;
}

static void check_encoder_flags(const subject *it)
{
    /* These say the same more precisely, and their fix is the same. */
    static const char *const sharper[] = {"normal-y-constant", "normal-y-foreign",
                                          "not-a-normal-map",  "linear-color",
                                          "missing-channel",   "role-conflict"};
    ftex_findings *findings = &it->entry->findings;
    if (has_any_finding(findings, sharper, FTEX_COUNT(sharper)))
        return;
    ftex_role role = it->entry->verdict.identity.role;
    bool explains_drift = false;
    char *proof = NULL;
    if (role == FTEX_ROLE_NORMAL)
        proof = missed_flag(it, &explains_drift);
    else if (role && ftex_facts_of(it->sidecar)->sidecar.normal_map)
        proof = ftex_sprintf("%s says \"normal_map\": true, so this %s texture was encoded with a "
                             "normal map's flags, which drop its blue",
                             it->sidecar->name, ftex_role_name(role));
    if (!proof)
        return;
    if (explains_drift)
        ftex_drop_findings(findings, "mip-drift");
    ftex_finding *finding = ftex_add_finding(findings, "encoder-flags", "%s", proof);
    finding->cause = ftex_copy("the pipeline picks the flags by file name: only _normal, _normals, "
                               "_nrm, _norm and normal_map mean a normal map");
    give_encode_fix(it, finding);
    free(proof);
}

bool ftex_check_in_project(const ftex_asset *asset, const ftex_texture *texture,
                           ftex_expectations expected, bool use_sources, ftex_entry *entry,
                           ftex_error *error)
{
    const ftex_asset *speaker;
    ftex_role_claim claim = ftex_project_role(asset, texture->format, &speaker);
    char *role_file = speaker ? ftex_asset_path(speaker) : NULL;
    expected.role_file = role_file;
    if (!expected.role.role) {
        expected.role = claim;
        entry->role_file = speaker ? ftex_copy(role_file) : NULL;
    } else if (expected.role.role == claim.role) {
        expected.role.last_channel = claim.last_channel;
    }
    bool ambiguous;
    const ftex_asset *source = ftex_source_image(asset, &ambiguous);
    char *image = source ? ftex_asset_path(source) : NULL;
    bool is_engines = texture->traits.made_by_pipeline;
    subject it = {asset, texture, is_engines ? ftex_facts_of(asset)->described_by : NULL, image,
                  entry};
    bool wrong_size = ftex_sidecar_size_differs(it.sidecar, texture);
    expected.image = image;
    ftex_rect extent = extent_of_image(wrong_size ? image : NULL);
    /* A wrong size says already that the texture is stale, unless only the sidecar is. */
    expected.compare_with_image =
        image && use_sources &&
        (!wrong_size || (extent.width == texture->width && extent.height == texture->height));

    bool read = ftex_check_texture(entry->path, texture, &expected, &entry->verdict,
                                   &entry->findings, error);
    if (read) {
        if (wrong_size)
            report_size(&it, extent);
        check_roles(&it);
        check_loadable(&it);
        if (ftex_facts_of(asset)->passed_by)
            ftex_report_missed(ftex_facts_of(asset)->passed_by, texture, &entry->findings);
        if (is_engines && texture->format)
            check_encoder_flags(&it);
        if (ambiguous && use_sources && texture->format)
            ftex_add_finding(&entry->findings, "not-checked",
                             "several images share its name, so it was compared with none")
                ->fix = ftex_copy("remove the images that it was not made from");
    }
    free(image);
    free(role_file);
    return read;
}
