/* A bundle's data is a list of mips to show. One that was compared has both sides, and if it
 * changed, a heat map and its worst texel; any other has the side or sides that there are. */
#include "golden/report_pictures.h"

#include <inttypes.h>
#include <string.h>

#include "golden/heat.h"
#include "golden/report_harm.h"
#include "inspect/preview/embed.h"
#include "inspect/texture/rect_json.h"
#include "support/base/path.h"
#include "support/os/output.h"

enum {
    LONGEST_COMPARED = 1024, /* a larger mip is shrunk, and gets exact tiles where it was edited */
    LONGEST_ALONE = 2048,
    TILE = 256,
    TILES_ACROSS = FTEX_MAX_SIDE / TILE,
    SURROUNDINGS = 48,           /* texels around an edit that are exact too */
    LARGEST_EXACT_EDIT = 1 << 20 /* texels; of a larger one, only the worst place is */
};

typedef struct chain_bundle {
    const ftex_pair *pair;
    const ftex_pair_edits *edits;
    const char *folder;
    uint32_t chain;
    const ftex_mip_result *compared; /* this chain's */
    size_t compared_count;
    ftex_picture_store pictures;
    cJSON *mips;
} chain_bundle;

typedef struct tiles {
    ftex_rect *items;
    size_t count;
    bool taken[TILES_ACROSS][TILES_ACROSS];
} tiles;

static void add_tiles_around(tiles *exact, ftex_rect box, uint32_t width, uint32_t height)
{
    const uint32_t left = box.x - FTEX_MIN(box.x, SURROUNDINGS),
                   top = box.y - FTEX_MIN(box.y, SURROUNDINGS);
    const uint32_t right = FTEX_MIN(box.x + box.width + SURROUNDINGS, width);
    const uint32_t bottom = FTEX_MIN(box.y + box.height + SURROUNDINGS, height);
    for (uint32_t y = top / TILE * TILE; y < bottom; y += TILE)
        for (uint32_t x = left / TILE * TILE; x < right; x += TILE) {
            if (exact->taken[y / TILE][x / TILE])
                continue;
            exact->taken[y / TILE][x / TILE] = true;
            FTEX_PUSH(exact->items, exact->count,
                      (ftex_rect){x, y, FTEX_MIN(TILE, width - x), FTEX_MIN(TILE, height - y)});
        }
}

/* Names a changed mip's worst texel, and finds the tiles that show it and the edits. */
static void add_places(const chain_bundle *bundle, cJSON *json, const ftex_mip_result *mip,
                       const ftex_sampled_mip *sampled, tiles *exact)
{
    const uint32_t width = sampled->comparison.width, height = sampled->comparison.height;
    const ftex_rect worst = {sampled->difference.worst_x, sampled->difference.worst_y, 1, 1};
    ftex_json_add_rect(json, "worst", worst, true);
    add_tiles_around(exact, worst, width, height);
    for (size_t i = 0; i < bundle->edits->count; i++) {
        const ftex_edit *edit = &bundle->edits->items[i].place;
        const bool is_large = edit->box.width * edit->box.height > LARGEST_EXACT_EDIT;
        if (bundle->edits->items[i].mip == mip)
            add_tiles_around(exact, is_large ? edit->worst : edit->box, width, height);
    }
}

static char *heat_map_path(const chain_bundle *bundle, const ftex_mip_result *mip)
{
    ftex_text name = {0};
    if (ftex_chain_count(bundle->pair->side[FTEX_GOLDEN].texture) > 1)
        ftex_text_printf(&name, "surface%" PRIu32 "-", mip->chain);
    ftex_text_printf(&name, "mip%" PRIu32 ".png", mip->level[FTEX_GOLDEN]);
    char *path = ftex_path_join(bundle->folder, name.data);
    free(name.data);
    return path;
}

static bool add_heat(chain_bundle *bundle, cJSON *json, const ftex_mip_result *mip,
                     const ftex_comparison *comparison, const tiles *exact, ftex_error *error)
{
    const ftex_rect whole = {0, 0, comparison->width, comparison->height};
    cJSON *layer = ftex_embed_layer(json, "heat", whole);
    ftex_json_add_text(layer, "unit", comparison->angles ? "degrees" : "codes");
    ftex_picture levels;
    if (!ftex_measure_heat(comparison, whole, &levels, error))
        return false;
    const bool is_shrunk = levels.width < whole.width || levels.height < whole.height;
    char *path = heat_map_path(bundle, mip);
    bool added =
        ftex_write_heat_map(path, &levels, comparison->angles, error) &&
        ftex_embed_part(&bundle->pictures, layer, whole, ftex_picture_drawing(&levels), error);
    free(path);
    free(levels.pixels);
    for (size_t i = 0; added && is_shrunk && i < exact->count; i++) {
        if (!ftex_measure_heat(comparison, exact->items[i], &levels, error))
            return false;
        added = ftex_embed_part(&bundle->pictures, layer, exact->items[i],
                                ftex_picture_drawing(&levels), error);
        free(levels.pixels);
    }
    return added;
}

/* `exact` is NULL for a mip that was not compared. */
static bool add_side(chain_bundle *bundle, cJSON *json, unsigned side, const ftex_texture *texture,
                     uint32_t level, const tiles *exact, ftex_error *error)
{
    const char *key = side == FTEX_NEW ? "new" : "golden";
    ftex_preview preview =
        ftex_preview_of(texture, &bundle->pair->side[side].identity, bundle->chain, level);
    ftex_preview_limit(&preview, exact ? LONGEST_COMPARED : LONGEST_ALONE);
    if (!ftex_embed_texels(&bundle->pictures, json, key, preview, exact ? exact->items : NULL,
                           exact ? exact->count : 0, error))
        return false;
    cJSON *layer = cJSON_GetObjectItem(json, key);
    ftex_json_add_count(layer, "level", level);
    cJSON_AddBoolToObject(layer, "resampled", texture != bundle->pair->side[side].texture);
    return true;
}

static bool add_compared(chain_bundle *bundle, const ftex_mip_result *mip, ftex_error *error)
{
    cJSON *json = ftex_json_add_element(bundle->mips);
    ftex_json_add_count(json, "result", (size_t)(mip - bundle->pair->mips));
    ftex_sampled_mip sampled;
    if (!ftex_sample_mip(bundle->pair, mip, &sampled, error))
        return false;
    ftex_comparison *comparison = &sampled.comparison;
    /* Angles would show nothing of a change to a normal map's blue or alpha. */
    if (comparison->angles && sampled.difference.changed_texels && !sampled.difference.worst) {
        comparison->angles = false;
        if (!ftex_measure_difference(comparison, &sampled.difference, NULL, error))
            return false;
    }
    tiles exact = {0};
    bool added = true;
    if (sampled.difference.changed_texels) {
        add_places(bundle, json, mip, &sampled, &exact);
        added = add_heat(bundle, json, mip, comparison, &exact, error);
    }
    for (unsigned s = 0; added && s < FTEX_SIDES; s++)
        added =
            add_side(bundle, json, s, comparison->side[s].texture, mip->level[s], &exact, error);
    free(exact.items);
    return added;
}

static const ftex_texture *texture_with(const ftex_pair *pair, unsigned side, uint32_t chain)
{
    const ftex_texture *texture = pair->side[side].texture;
    return pair->side[side].condition == FTEX_USABLE && chain < ftex_chain_count(texture) ? texture
                                                                                          : NULL;
}

static bool is_uncompared(const chain_bundle *bundle, unsigned side, uint32_t level)
{
    const ftex_texture *texture = texture_with(bundle->pair, side, bundle->chain);
    if (!texture || level >= texture->mip_count)
        return false;
    for (size_t i = 0; i < bundle->compared_count; i++)
        if (bundle->compared[i].level[side] == level &&
            bundle->pair->comparison.side[side].texture == texture)
            return false;
    return true;
}

static bool add_uncompared(chain_bundle *bundle, uint32_t level, ftex_error *error)
{
    cJSON *json = NULL;
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        if (!is_uncompared(bundle, s, level))
            continue;
        json = json ? json : ftex_json_add_element(bundle->mips);
        if (!add_side(bundle, json, s, bundle->pair->side[s].texture, level, NULL, error))
            return false;
    }
    return true;
}

static bool write_bundle(chain_bundle *bundle, const char *name, cJSON *listed, ftex_error *error)
{
    char *path = ftex_path_join(bundle->folder, name);
    ftex_output output;
    bool opened = ftex_output_open(&output, path, error), added = opened;
    free(path);
    if (!opened)
        return false;
    bundle->pictures = ftex_bundle_start(ftex_stream_sink, output.stream);
    bundle->mips = cJSON_CreateArray();
    for (size_t i = 0; added && i < bundle->compared_count; i++)
        added = add_compared(bundle, &bundle->compared[i], error);
    for (uint32_t level = 0; added && level < FTEX_MAX_MIPS; level++)
        added = add_uncompared(bundle, level, error);
    ftex_json_add_bundle(listed, "file", name, ftex_bundle_end(&bundle->pictures, bundle->mips));
    return ftex_output_finish(&output, added, error);
}

/* The first chain stands for a change of the header. */
static bool has_changed(const chain_bundle *bundle)
{
    bool changed =
        ftex_color_space_changed(bundle->pair) || (!bundle->chain && bundle->pair->change_count);
    for (size_t i = 0; i < bundle->compared_count; i++)
        changed |= bundle->compared[i].difference.changed_texels > 0;
    for (uint32_t level = 0; level < FTEX_MAX_MIPS; level++)
        changed |=
            is_uncompared(bundle, FTEX_GOLDEN, level) || is_uncompared(bundle, FTEX_NEW, level);
    return changed;
}

static cJSON *list_chain(cJSON *chains, const ftex_texture *texture, uint32_t chain)
{
    cJSON *json = ftex_json_add_element(chains);
    ftex_json_add_count(json, "number", chain);
    if (texture->layer_count > 1)
        ftex_json_add_count(json, "layer", chain / texture->face_count);
    if (texture->face_count > 1)
        ftex_json_add_text(json, "face", ftex_face_name(chain % texture->face_count));
    return json;
}

static uint32_t chain_count(const ftex_pair *pair, unsigned side)
{
    return texture_with(pair, side, 0) ? ftex_chain_count(pair->side[side].texture) : 0;
}

bool ftex_write_pair_pictures(const char *folder, const ftex_pair *pair,
                              const ftex_pair_edits *edits, cJSON *chains, ftex_error *error)
{
    const unsigned fuller = chain_count(pair, FTEX_NEW) > chain_count(pair, FTEX_GOLDEN);
    chain_bundle bundle = {.pair = pair, .edits = edits, .folder = folder};
    bool written = true;
    for (size_t next = 0; written && bundle.chain < chain_count(pair, fuller); bundle.chain++) {
        bundle.compared = next < pair->mip_count ? &pair->mips[next] : NULL;
        for (bundle.compared_count = 0;
             next < pair->mip_count && pair->mips[next].chain == bundle.chain; next++)
            bundle.compared_count++;
        if (!has_changed(&bundle))
            continue;
        char *name = ftex_sprintf("pictures%" PRIu32 ".js", bundle.chain);
        cJSON *listed = list_chain(chains, pair->side[fuller].texture, bundle.chain);
        written = write_bundle(&bundle, name, listed, error);
        free(name);
    }
    return written;
}
