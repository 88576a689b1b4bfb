/* A bundle's data has the layers "is" and "beside", either of which may be missing. "beside_is"
 * says what the second shows. Where the mend is a mere turn of the same texels, there is no second
 * layer, and "turn" tells the script how to make it, whatever the format. */
#include "validate/page/illustration.h"

#include "inspect/preview/embed.h"
#include "inspect/texture/rect_json.h"
#include "validate/repair/repair.h"

static const uint32_t longest_sides[FTEX_ILLUSTRATION_SIZES] = {1024, 512, 256, 192, 128, 64};

typedef struct scene {
    ftex_preview is, beside; /* each is missing if it has no texture */
    const char *beside_is, *turn;
    bool has_wrong_tag;
    ftex_convention convention; /* by which the game lights it */
    uint32_t level;
    ftex_rect region;     /* upright; may be empty */
    ftex_texture *mended; /* owned */
} scene;

static void choose_mip(scene *shown, const ftex_texture *texture, const ftex_identity *identity,
                       const ftex_finding *finding)
{
    const uint32_t wanted = finding->mip == FTEX_NO_MIP ? 0 : (uint32_t)finding->mip;
    for (uint32_t i = 0; i < texture->mip_count && !shown->is.texture; i++) {
        const uint32_t level = (wanted + i) % texture->mip_count;
        const ftex_preview preview = ftex_preview_of(texture, identity, finding->chain, level);
        if (!preview.readable_rows)
            continue;
        shown->is = preview;
        shown->level = level;
        if (level == wanted)
            shown->region =
                ftex_preview_upright(&preview, ftex_preview_clip(&preview, finding->region));
    }
}

/* Goes by what the rule asks for, since the advice may have become to mend the master instead. */
static const char *turn_for(const ftex_texture *texture, const ftex_finding *finding)
{
    const ftex_format *wanted = finding->remedy.format;
    if (finding->rule->remedy == FTEX_REMEDY_INVERT_GREEN)
        return "invert-green";
    if (finding->rule->remedy == FTEX_REMEDY_SWAP_XY)
        return finding->remedy.inverts_green ? "swap-and-invert" : "swap";
    const bool is_same_but_tag =
        wanted && wanted == ftex_format_retagged(texture->format, !texture->format->srgb,
                                                 texture->format->is_signed);
    return is_same_but_tag ? "retag" : NULL;
}

/* Not one that shows another picture, or is a height map. A damaged texture cannot tell. */
static bool has_its_source(const ftex_texture *texture, const ftex_source *source,
                           const ftex_verdict *verdict)
{
    return ftex_source_is(verdict, FTEX_SOURCE_MATCHES) ||
           ftex_source_is(verdict, FTEX_SOURCE_DIFFERS) ||
           (ftex_source_is_given(source) && source->is_known && ftex_texture_is_damaged(texture));
}

/* What a new encode would give, its source shows better, and for any format. */
static void choose_beside(scene *shown, const ftex_texture *texture, const ftex_context *context,
                          const ftex_verdict *verdict, const ftex_finding *finding)
{
    const ftex_identity *identity = &verdict->identity;
    const ftex_remedy *remedy = &finding->remedy;
    const bool shows_source = remedy->kind == FTEX_REMEDY_ENCODE &&
                              has_its_source(texture, &context->source.image, verdict);
    const bool looks_the_same =
        remedy->kind == FTEX_REMEDY_REWRAP && !ftex_texture_is_damaged(texture);
    ftex_error why;
    if (remedy->kind != FTEX_REMEDY_ENCODE && !looks_the_same &&
        ftex_can_repair(texture, remedy, &why))
        shown->mended = ftex_repaired(texture, remedy, NULL, &why);

    const ftex_texture *made =
        shows_source ? ftex_source_pixels(&context->source, &why) : shown->mended;
    const ftex_role_claim role = {.role = identity->role, .from = FTEX_FROM_OPTION};
    ftex_identity its;
    if (made && made->mip_count && !made->undecodable &&
        ftex_identify(made, context->name, role, &its, &why)) {
        shown->beside = ftex_preview_of(made, &its, shows_source ? 0 : finding->chain,
                                        FTEX_MIN(shown->level, made->mip_count - 1));
        shown->beside_is = shows_source ? "source" : "mended";
    } else if (finding->in_texels && shown->level > 0) {
        shown->beside = ftex_preview_of(texture, identity, finding->chain, shown->level - 1);
        shown->beside_is = "parent";
    }
    if (!shown->beside.readable_rows)
        shown->beside.texture = NULL;
}

/* A square around the middle of the region, within the mip. */
static ftex_rect close_up(const scene *shown, uint32_t side)
{
    const ftex_rect region = shown->region, mip = shown->is.region;
    const uint32_t width = FTEX_MIN(side, mip.width), height = FTEX_MIN(side, mip.height);
    const uint32_t x = region.x + region.width / 2, y = region.y + region.height / 2;
    return (ftex_rect){FTEX_MIN(x - FTEX_MIN(x, width / 2), mip.width - width),
                       FTEX_MIN(y - FTEX_MIN(y, height / 2), mip.height - height), width, height};
}

/* The second layer is never finer than the first, so that the two differ only by the fault. */
static bool add_layers(const scene *shown, uint32_t longest, ftex_picture_store *store, cJSON *data,
                       ftex_error *error)
{
    ftex_preview is = shown->is, beside = shown->beside;
    const ftex_rect detail = close_up(shown, longest / 2);
    const size_t details = shown->region.width > 0;
    if (is.texture) {
        ftex_preview_limit(&is, longest);
        longest = FTEX_MAX(is.width, is.height);
        if (!ftex_embed_texels(store, data, "is", is, &detail, details, error))
            return false;
    }
    if (!beside.texture)
        return true;
    const bool is_alike = beside.width == is.region.width && beside.height == is.region.height;
    ftex_preview_limit(&beside, longest);
    ftex_json_add_text(data, "beside_is", shown->beside_is);
    return ftex_embed_texels(store, data, "beside", beside, &detail, is_alike ? details : 0, error);
}

static void text_sink(void *text, const uint8_t *bytes, size_t size)
{
    ftex_text_add_bytes(text, bytes, size);
}

static bool write_bundle(const scene *shown, unsigned size, ftex_illustration *illustration,
                         ftex_error *error)
{
    ftex_picture_store store = ftex_bundle_start(text_sink, &illustration->bundles[size]);
    cJSON *data = cJSON_CreateObject();
    ftex_json_add_count(data, "level", shown->level);
    ftex_json_add_rect(data, "region", shown->region, true);
    ftex_json_add_text(data, "turn", shown->turn);
    cJSON_AddBoolToObject(data, "has_wrong_tag", shown->has_wrong_tag);
    cJSON_AddBoolToObject(data, "has_vectors",
                          shown->is.is_normal_map || shown->beside.is_normal_map);
    cJSON_AddBoolToObject(data, "is_green_down", shown->convention == FTEX_DIRECTX);
    bool written = add_layers(shown, longest_sides[size], &store, data, error);
    illustration->stamps[size] = ftex_bundle_end(&store, data);
    return written;
}

bool ftex_illustrate(const ftex_texture *texture, const ftex_context *context,
                     const ftex_verdict *verdict, const ftex_finding *finding, unsigned first,
                     ftex_illustration *illustration, ftex_error *error)
{
    *illustration = (ftex_illustration){0};
    scene shown = {.convention = verdict->demands.green.convention
                                     ? verdict->demands.green.convention
                                     : verdict->convention};
    choose_mip(&shown, texture, &verdict->identity, finding);
    if (shown.is.texture) {
        shown.turn = turn_for(texture, finding);
        shown.has_wrong_tag =
            finding->remedy.format && finding->remedy.format->srgb != texture->format->srgb;
    }
    if (!shown.turn)
        choose_beside(&shown, texture, context, verdict, finding);
    const ftex_preview *sized = shown.is.texture ? &shown.is : &shown.beside;
    bool written = true;
    for (unsigned size = first; written && sized->texture && size < FTEX_ILLUSTRATION_SIZES;
         size++) {
        ftex_text *bundle = &illustration->bundles[size];
        if (size > first && FTEX_MAX(sized->width, sized->height) <= longest_sides[size]) {
            ftex_text_add(bundle, bundle[-1].data);
            illustration->stamps[size] = illustration->stamps[size - 1];
        } else {
            written = write_bundle(&shown, size, illustration, error);
        }
    }
    ftex_texture_close(shown.mended);
    return written;
}

void ftex_illustration_drop(ftex_illustration *illustration, unsigned end)
{
    for (unsigned size = 0; size < end; size++) {
        free(illustration->bundles[size].data);
        illustration->bundles[size] = (ftex_text){0};
    }
}
