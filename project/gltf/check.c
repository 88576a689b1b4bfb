/* What can be wrong with a model itself, apart from the content of its images. */
#include "inspect/image/image.h"
#include "project/catalog.h"
#include "project/gltf/buffers.h"
#include "project/gltf/bytes.h"
#include "project/gltf/extensions.h"
#include "project/gltf/parsed.h"
#include "project/rules.h"
#include "support/base/path.h"

#define CANNOT_LOAD "the model cannot be loaded"

typedef struct model_check {
    const ftex_model *model;
    const ftex_gltf *gltf;
    ftex_findings *findings;
    bool has_broken_buffer;
} model_check;

/* Images with one kind of fault get one finding between them. */
typedef struct image_count {
    uint32_t first;
    size_t count;
} image_count;

static void count_image(image_count *images, uint32_t index, bool counts)
{
    images->first = images->count || !counts ? images->first : index;
    images->count += counts;
}

/* "image 2 (wall), like 3 others," Owned. */
static char *name_images(const model_check *it, image_count images)
{
    char *label = ftex_gltf_label("image", &it->gltf->images, images.first);
    if (images.count == 1)
        return label;
    char *words = ftex_sprintf("%s, like %zu other%s,", label, images.count - 1,
                               ftex_plural(images.count - 1));
    free(label);
    return words;
}

static ftex_finding *report_images(const model_check *it, const ftex_rule *rule, image_count images,
                                   const char *detail, const char *words)
{
    char *names = name_images(it, images);
    ftex_finding *finding = ftex_add_finding_of(it->findings, rule, "%s %s", names, words);
    finding->detail = ftex_copy(detail);
    finding->amount = (double)images.count;
    free(names);
    return finding;
}

static void report_cut_buffer(const model_check *it, const char *name,
                              const ftex_buffer_state *state)
{
    ftex_finding *finding =
        ftex_add_finding_of(it->findings, ftex_rule_of(FTEX_RULE_TRUNCATED),
                            "%s holds %s bytes of the %s that are needed, so " CANNOT_LOAD, name,
                            ftex_grouped(state->size).text, ftex_grouped(state->needed).text);
    finding->detail = ftex_copy(name);
    ftex_fix_by_hand(finding, FTEX_REMEDY_RESTORE, "restore it, or export the model again");
}

static void report_lost_images(const model_check *it, const char *name, const ftex_refusal *refusal,
                               size_t count)
{
    const bool is_remote = refusal->kind == FTEX_REFUSED_PAST_LIMIT;
    ftex_finding *finding = ftex_add_finding_of(
        it->findings, is_remote ? ftex_rule_of(FTEX_RULE_NOT_CHECKED) : ftex_material_invalid,
        "%zu image%s in a buffer that cannot be read (%s), so %s", count,
        count == 1 ? " lies" : "s lie", refusal->error.message,
        is_remote ? "nothing in it was checked" : CANNOT_LOAD);
    finding->detail = ftex_copy(name);
    if (refusal->kind == FTEX_REFUSED_UNREADABLE)
        ftex_fix_by_hand(finding, FTEX_REMEDY_RESTORE, "restore the file, or correct its URI");
}

/* A buffer of meshes alone may be shipped apart from the model, so its absence is only a note. */
static void note_absent_buffer(const model_check *it, const char *name, const ftex_refusal *refusal)
{
    ftex_finding *finding =
        ftex_add_finding_of(it->findings, ftex_rule_of(FTEX_RULE_NOT_CHECKED),
                            "a buffer cannot be read (%s), so the meshes in it were not checked",
                            refusal->error.message);
    finding->detail = ftex_copy(name);
    ftex_fix_by_hand(finding, FTEX_REMEDY_NONE, "restore the file, unless it is shipped apart");
}

static void check_buffer(model_check *it, uint32_t index, const ftex_buffer_state *state,
                         size_t lost_images)
{
    const cJSON *json = it->gltf->buffers.items[index];
    char *name = ftex_gltf_relative_path(json);
    name = name ? name : ftex_gltf_label("buffer", &it->gltf->buffers, index);
    const size_t before = it->findings->count;
    if (state->refusal.kind == FTEX_REFUSED_LFS_POINTER)
        ftex_report_refusal(&state->refusal, CANNOT_LOAD, it->findings);
    else if (state->refusal.kind && lost_images)
        report_lost_images(it, name, &state->refusal, lost_images);
    else if (!state->refusal.kind && state->needed > state->size)
        report_cut_buffer(it, name, state);
    if (it->findings->count > before)
        it->has_broken_buffer = true;
    else if (state->refusal.kind)
        note_absent_buffer(it, name, &state->refusal);
    free(name);
}

static void check_buffers(model_check *it)
{
    ftex_buffer_state *states = ftex_gltf_buffer_states(it->gltf);
    size_t *lost_images = ftex_alloc_zeroed(it->gltf->buffers.count, sizeof *lost_images);
    for (uint32_t i = 0; i < it->model->image_count; i++) {
        const uint32_t buffer = ftex_gltf_buffer_that_lost(it->gltf, states, i);
        if (buffer != FTEX_GLTF_NONE && it->model->images[i].slot_count)
            lost_images[buffer]++;
    }
    for (uint32_t i = 0; i < it->gltf->buffers.count; i++)
        check_buffer(it, i, &states[i], lost_images[i]);
    free(lost_images);
    free(states);
}

/* Whether a slot that no unknown extension has a say in names it by this route, or any. */
static bool is_named_by(const ftex_model_image *image, ftex_gltf_route route)
{
    for (size_t i = 0; i < image->slot_count; i++)
        if (!image->slots[i].is_custom &&
            (route == FTEX_GLTF_ROUTES || image->slots[i].route == route))
            return true;
    return false;
}

static void report_nowhere(const model_check *it, image_count images)
{
    ftex_input bytes;
    ftex_refusal refusal = {0};
    if (ftex_gltf_open_image(it->gltf, images.first, &bytes, &refusal))
        ftex_input_close(&bytes);
    char *words = ftex_sprintf("cannot be loaded: %s", refusal.error.message);
    ftex_fix_by_hand(report_images(it, ftex_material_invalid, images, "uri", words),
                     FTEX_REMEDY_EDIT_PROJECT, "give it a path from the model's folder");
    free(words);
}

static void check_places(const model_check *it)
{
    image_count nowhere = {0}, remote = {0};
    for (uint32_t i = 0; i < it->model->image_count; i++) {
        const ftex_model_image *image = &it->model->images[i];
        const bool is_remote = ftex_gltf_place_of(it->gltf->images.items[i]) == FTEX_GLTF_ON_SERVER;
        const bool is_absent = !image->path && !image->is_embedded;
        const bool is_fault = is_absent && !is_remote && is_named_by(image, FTEX_GLTF_ROUTES);
        count_image(&nowhere, i, is_fault);
        count_image(&remote, i, is_absent && !is_fault && image->slot_count);
    }
    if (nowhere.count)
        report_nowhere(it, nowhere);
    if (remote.count)
        report_images(it, ftex_rule_of(FTEX_RULE_NOT_CHECKED), remote, "uri",
                      "is not among the project's files, so it was not checked");
}

static bool holds_plain_image(const model_check *it, uint32_t index)
{
    ftex_input bytes;
    ftex_refusal refusal = {0};
    if (!ftex_gltf_open_image(it->gltf, index, &bytes, &refusal))
        return false;
    const bool holds = ftex_holds_image(&bytes);
    ftex_input_close(&bytes);
    return holds;
}

/* Whoever lints the images takes no notice of a plain fallback, but as its twin's source. */
static void check_fallback(const model_check *it, uint32_t index)
{
    const ftex_model_image *image = &it->model->images[index];
    ftex_input bytes;
    ftex_refusal refusal = {0};
    if (!image->slot_count || ftex_model_image_is_preferred(image) ||
        !ftex_model_image_is_plain(image) ||
        (image->is_embedded && ftex_model_image_is_normal_map(image)) ||
        !ftex_gltf_open_image(it->gltf, index, &bytes, &refusal))
        return;
    ftex_image header;
    if (!ftex_image_check(&header, &bytes, image->path, NULL, &refusal.error) &&
        header.is_at_fault && !header.undecodable) {
        char *label = ftex_gltf_label("image", &it->gltf->images, index);
        ftex_finding *finding =
            ftex_add_finding_of(it->findings, ftex_rule_named(ftex_defect_name(header.defect)),
                                "the fallback %s will not load: %s", label, refusal.error.message);
        finding->detail = label;
        if (header.defect != FTEX_DEFECT_LFS_POINTER)
            ftex_fix_by_hand(finding, FTEX_REMEDY_RESTORE, "restore %s, or export the model again",
                             image->path ? image->path : "it");
    }
    ftex_input_close(&bytes);
}

static void check_routes(const model_check *it)
{
    const ftex_rule *rule = ftex_rule_of(FTEX_RULE_UNSUPPORTED_FORMAT);
    image_count plain_as_basis = {0}, ktx2_as_plain = {0};
    for (uint32_t i = 0; i < it->model->image_count; i++) {
        const ftex_model_image *image = &it->model->images[i];
        count_image(&plain_as_basis, i,
                    !image->container[0] && is_named_by(image, FTEX_BY_BASIS) &&
                        holds_plain_image(it, i));
        count_image(&ktx2_as_plain, i,
                    ftex_path_ends_with(image->container, ".ktx2") &&
                        is_named_by(image, FTEX_BY_SOURCE));
    }
    if (plain_as_basis.count)
        ftex_fix_by_hand(
            report_images(it, rule, plain_as_basis, "image as KTX2",
                          "is no KTX2, but KHR_texture_basisu names it, so it will not load"),
            FTEX_REMEDY_EDIT_PROJECT, "name it in the texture's own \"source\"");
    if (!ktx2_as_plain.count)
        return;
    ftex_finding *finding = report_images(
        it, rule, ktx2_as_plain, "KTX2 as image",
        "is a KTX2 in a texture's own \"source\", where standard loaders take only PNG and JPEG");
    ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                     "name it through KHR_texture_basisu, unless your loader takes it there");
    /* Some engines do, and their models have no use for the extension. */
    if (!ftex_gltf_lists_extension(it->gltf->json, "KHR_texture_basisu"))
        ftex_doubt(finding, FTEX_LIKELY);
}

static const ftex_rule tangent_mismatch = {
    .id = "tangent-mismatch",
    .severity = FTEX_ERROR,
    .what = "A mesh's tangents want green up in some places and down in others.",
    .why = "No normal map can suit both parts. Usually the sign in the tangents' W was lost.",
    .looks = "Bumps look like dents on part of the mesh, often a mirrored half.",
    .detection = "At least a tenth of a glTF primitive's area points each way.",
    .blind = "Meshes that are compressed with Draco, or whose buffer is absent.",
    .fix = "Export the mesh again with its tangents' signs, or without tangents.",
    .remedy = FTEX_REMEDY_EDIT_PROJECT,
};

const ftex_rule_group ftex_model_rules = {"model", &tangent_mismatch, 1};

static void check_meshes(const model_check *it, const ftex_gltf_meshes *meshes)
{
    if (meshes->bad_accessor && !it->has_broken_buffer)
        ftex_add_finding_of(it->findings, ftex_material_invalid, "%s; " CANNOT_LOAD,
                            meshes->bad_accessor)
            ->detail = ftex_copy("accessor");
    if (!meshes->mixed_mesh)
        return;
    const size_t others = meshes->mixed_count - 1;
    char *more =
        others ? ftex_sprintf("; so do those of %zu other primitive%s", others, ftex_plural(others))
               : ftex_copy("");
    ftex_finding *finding = ftex_add_finding_of(
        it->findings, &tangent_mismatch,
        "the bitangents of %s point up the image on %.0f%% of its area and down on %.0f%%, so "
        "with any normal map some bumps will light as dents%s",
        meshes->mixed_mesh, 100 * meshes->mixed_up, 100 * meshes->mixed_down, more);
    finding->cause = ftex_copy("likely its UVs are mirrored and the tangents' W has lost its sign, "
                               "or the tangents were made for other UVs");
    finding->amount = (double)meshes->mixed_count;
    ftex_fix_by_hand(finding, FTEX_REMEDY_EDIT_PROJECT,
                     "export the mesh again with new tangents, or with none");
    if (meshes->is_mixed_custom)
        ftex_doubt(finding, FTEX_LIKELY);
    free(more);
}

void ftex_check_model(const ftex_asset *file, ftex_description *description,
                      ftex_findings *findings)
{
    (void)description;
    const ftex_parsed_model *parsed = file->parsed;
    ftex_gltf gltf = {0};
    ftex_refusal refusal = {0};
    if (parsed->is_version_1) {
        ftex_add_finding_of(findings, ftex_rule_of(FTEX_RULE_NOT_CHECKED),
                            "%s, so its images were not checked", file->refusal->error.message);
        return;
    }
    if (file->refusal || !ftex_reopen_model(file, &gltf, &refusal)) {
        ftex_report_refusal(file->refusal ? file->refusal : &refusal, CANNOT_LOAD, findings);
        ftex_gltf_free(&gltf);
        return;
    }
    model_check it = {&parsed->model, &gltf, findings, false};
    if (parsed->model.slots.bad_index)
        ftex_add_finding_of(findings, ftex_material_invalid, "%s, so " CANNOT_LOAD,
                            parsed->model.slots.bad_index)
            ->detail = ftex_copy("index");
    ftex_check_links(file, findings);
    check_buffers(&it);
    check_places(&it);
    check_routes(&it);
    for (uint32_t i = 0; i < parsed->model.image_count && !it.has_broken_buffer; i++)
        check_fallback(&it, i);
    check_meshes(&it, ftex_meshes_of_model(file, &gltf));
    ftex_put_model_down(file, &gltf);
}
