#include "project/gltf/meshes.h"

#include "project/gltf/bitangents.h"
#include "project/gltf/extensions.h"

#define NOT_MEASURED SIZE_MAX

/* A normal slot, on a primitive. */
typedef struct pairing {
    const ftex_gltf_slot *slot;
    uint32_t mesh;
    size_t measure; /* or NOT_MEASURED, if the loader makes the tangents */
} pairing;

typedef struct survey {
    const ftex_gltf *gltf;
    const ftex_gltf_slots *slots;
    size_t *first_slot; /* of each material, and then the end */
    pairing *pairings;
    ftex_bitangents *measures;
    size_t pairing_count, measure_count;
} survey;

/* A primitive's own measures start at `first`. */
static size_t measure_for(survey *all, size_t first, const cJSON *primitive, uint32_t texcoord)
{
    /* Loaders ignore tangents that have no normals. */
    const cJSON *attributes = ftex_json_get(primitive, "attributes");
    if (!ftex_json_get(attributes, "TANGENT") || !ftex_json_get(attributes, "NORMAL"))
        return NOT_MEASURED;
    for (size_t i = first; i < all->measure_count; i++)
        if (all->measures[i].texcoord == texcoord)
            return i;
    FTEX_PUSH(all->measures, all->measure_count,
              (ftex_bitangents){.primitive = primitive, .texcoord = texcoord});
    return all->measure_count - 1;
}

/* `holder` names the material: the primitive, or one of its variants. */
static void pair_material(survey *all, uint32_t mesh, const cJSON *primitive, const cJSON *holder,
                          size_t first_measure)
{
    const uint32_t material = ftex_gltf_index(&all->gltf->materials, holder, "material");
    if (material == FTEX_GLTF_NONE)
        return;
    for (size_t i = all->first_slot[material]; i < all->first_slot[material + 1]; i++) {
        const ftex_gltf_slot *slot = &all->slots->items[i];
        if (slot->use.role != FTEX_ROLE_NORMAL || !ftex_gltf_texcoords(primitive, slot->texcoord))
            continue;
        const size_t measure = measure_for(all, first_measure, primitive, slot->texcoord);
        FTEX_PUSH(all->pairings, all->pairing_count, (pairing){slot, mesh, measure});
    }
}

static void pair_primitive(survey *all, uint32_t mesh, const cJSON *primitive)
{
    if (!ftex_gltf_has_triangles(primitive))
        return;
    const size_t first_measure = all->measure_count;
    pair_material(all, mesh, primitive, primitive, first_measure);
    FTEX_GLTF_EACH(variant, ftex_gltf_extension(primitive, "KHR_materials_variants"), "mappings")
    {
        pair_material(all, mesh, primitive, variant, first_measure);
    }
}

static void pair_all(survey *all)
{
    const size_t material_count = all->gltf->materials.count;
    all->first_slot = ftex_alloc_zeroed(material_count + 1, sizeof *all->first_slot);
    for (size_t material = 0, i = 0; material <= material_count; material++) {
        while (i < all->slots->count && all->slots->items[i].material < material)
            i++;
        all->first_slot[material] = i;
    }
    for (uint32_t mesh = 0; mesh < all->gltf->meshes.count; mesh++)
        FTEX_GLTF_EACH(primitive, all->gltf->meshes.items[mesh], "primitives")
        {
            pair_primitive(all, mesh, primitive);
        }
}

/* Takes over the words, which may be NULL. */
static void add_kind(ftex_gltf_meshes *meshes, const ftex_gltf_slot *slot, ftex_tangents kind,
                     char *words)
{
    ftex_image_meshes *image = &meshes->images[slot->image];
    image->has[kind] = true;
    if (image->words[kind])
        free(words);
    else
        image->words[kind] = words;
}

static void add_mixed(ftex_gltf_meshes *meshes, const ftex_gltf_slot *slot,
                      const ftex_bitangents *measure, const char *mesh)
{
    meshes->is_mixed_custom = slot->is_custom && (meshes->is_mixed_custom || !meshes->mixed_mesh);
    if (FTEX_MIN(measure->shares.up, measure->shares.down) >
        FTEX_MIN(meshes->mixed_up, meshes->mixed_down)) {
        free(meshes->mixed_mesh);
        meshes->mixed_mesh = ftex_copy(mesh);
        meshes->mixed_up = measure->shares.up;
        meshes->mixed_down = measure->shares.down;
    }
    add_kind(meshes, slot, FTEX_TANGENTS_UNKNOWN, NULL);
}

static bool is_mixed(const ftex_bitangents *measure)
{
    return !measure->refusal && ftex_way_of(measure->shares) == FTEX_BOTH_WAYS;
}

static void add_unread(ftex_gltf_meshes *meshes, const ftex_gltf_slot *slot,
                       const ftex_refusal *refusal, const char *mesh, bool is_understood)
{
    const bool is_fault = refusal->kind == FTEX_REFUSED_INVALID && is_understood;
    if (is_fault && !meshes->bad_accessor)
        meshes->bad_accessor = ftex_sprintf("in %s, %s", mesh, refusal->error.message);
    add_kind(meshes, slot, FTEX_TANGENTS_UNKNOWN,
             is_fault ? NULL
                      : ftex_sprintf("the tangents of %s cannot be read (%s)", mesh,
                                     refusal->error.message));
}

static void add_pairing(ftex_gltf_meshes *meshes, const survey *all, const pairing *pair,
                        bool is_understood)
{
    static const ftex_bitangents made_by_loader = {.shares.up = 1};
    const ftex_bitangents *measure =
        pair->measure == NOT_MEASURED ? &made_by_loader : &all->measures[pair->measure];
    const ftex_gltf_slot *slot = pair->slot;
    const ftex_way way = ftex_way_of(measure->shares);
    char *mesh = ftex_gltf_label("mesh", &all->gltf->meshes, pair->mesh);
    if (measure->refusal)
        add_unread(meshes, slot, measure->refusal, mesh, is_understood);
    else if (is_mixed(measure) && slot->is_dropped)
        add_kind(meshes, slot, FTEX_TANGENTS_UNKNOWN, NULL);
    else if (is_mixed(measure))
        add_mixed(meshes, slot, measure, mesh);
    else if (slot->is_mirrored)
        add_kind(meshes, slot, FTEX_TANGENTS_UNKNOWN,
                 ftex_sprintf("KHR_texture_transform mirrors it on %s, which loaders treat "
                              "differently",
                              mesh));
    else if (way == FTEX_SIDEWAYS)
        add_kind(meshes, slot, FTEX_TANGENTS_UNKNOWN,
                 ftex_sprintf("the tangents of %s do not follow its texture coordinates", mesh));
    else if (way)
        add_kind(meshes, slot, way == FTEX_WAY_UP ? FTEX_TANGENTS_USUAL : FTEX_TANGENTS_REVERSED,
                 ftex_copy(mesh));
    free(mesh);
}

/* A map that is on no mesh is taken as the specification has it, unless the model's other meshes
 * show that its exporter does not. */
static void add_unpaired(ftex_gltf_meshes *meshes, const ftex_gltf_slots *slots)
{
    bool is_unusual = false;
    for (size_t i = 0; i < meshes->image_count; i++)
        is_unusual |= meshes->images[i].has[FTEX_TANGENTS_REVERSED] ||
                      meshes->images[i].has[FTEX_TANGENTS_UNKNOWN];
    for (size_t i = 0; i < slots->count; i++) {
        const ftex_gltf_slot *slot = &slots->items[i];
        const bool *has = meshes->images[slot->image].has;
        if (slot->use.role != FTEX_ROLE_NORMAL || has[FTEX_TANGENTS_USUAL] ||
            has[FTEX_TANGENTS_REVERSED] || has[FTEX_TANGENTS_UNKNOWN])
            continue;
        if (is_unusual || slot->is_mirrored)
            add_kind(meshes, slot, FTEX_TANGENTS_UNKNOWN, ftex_copy("no mesh shows it"));
        else
            add_kind(meshes, slot, FTEX_TANGENTS_USUAL, NULL);
    }
}

ftex_gltf_meshes ftex_gltf_read_meshes(const ftex_gltf *gltf, const ftex_gltf_slots *slots)
{
    ftex_gltf_meshes meshes = {0};
    for (size_t i = 0; i < slots->count; i++)
        meshes.image_count = FTEX_MAX(meshes.image_count, (size_t)slots->items[i].image + 1);
    meshes.images = ftex_alloc_zeroed(meshes.image_count, sizeof *meshes.images);

    survey all = {.gltf = gltf, .slots = slots};
    pair_all(&all);
    ftex_measure_bitangents(gltf, all.measures, all.measure_count);
    /* A required extension may give an accessor its bytes, or a type of its own. */
    const bool is_understood = !ftex_gltf_lists_unknown_extension(gltf->json, "extensionsRequired");
    for (size_t i = 0; i < all.pairing_count; i++)
        add_pairing(&meshes, &all, &all.pairings[i], is_understood);
    add_unpaired(&meshes, slots);

    for (size_t i = 0; i < all.measure_count; i++) {
        meshes.mixed_count += is_mixed(&all.measures[i]);
        free(all.measures[i].refusal);
    }
    free(all.measures);
    free(all.pairings);
    free(all.first_slot);
    return meshes;
}

void ftex_gltf_meshes_free(ftex_gltf_meshes *meshes)
{
    for (size_t i = 0; i < meshes->image_count; i++)
        for (size_t kind = 0; kind < FTEX_TANGENT_KINDS; kind++)
            free(meshes->images[i].words[kind]);
    free(meshes->images);
    free(meshes->mixed_mesh);
    free(meshes->bad_accessor);
}
