#include "validate/repair/repair.h"

#include "inspect/container/export.h"
#include "inspect/container/png_invert.h"
#include "inspect/container/rewrite.h"
#include "inspect/container/unused.h"
#include "inspect/image/load.h"
#include "inspect/image/resample.h"
#include "validate/repair/edit.h"
#include "validate/repair/encode.h"

/* A texture that is missing is one of the engine's own. */
static const ftex_container *container_of(const ftex_texture *texture)
{
    return texture ? ftex_container_of(texture) : ftex_container_for_name(".ftex");
}

static bool can_be_made_anew(const ftex_texture *texture)
{
    return !texture || ftex_container_of(texture)->states_only_shape;
}

/* A file's lost end is no obstacle to a repair that writes those blocks. */
static const ftex_defect *find_damage(const ftex_texture *texture, bool may_be_truncated)
{
    for (size_t i = 0; i < texture->defect_count; i++) {
        ftex_defect_kind kind = texture->defects[i].kind;
        if (ftex_defect_is_damage(kind) &&
            !(kind == FTEX_DEFECT_TRUNCATED && may_be_truncated && texture->surfaces))
            return &texture->defects[i];
    }
    return NULL;
}

/* What the texture is to be, without surfaces: as the remedy says, or else as it is, or else as
 * its source is, which may be NULL. */
static ftex_texture shape_after(const ftex_texture *texture, const ftex_remedy *remedy,
                                const ftex_texture *source)
{
    ftex_texture shape = {.format = ftex_default_normal_format(),
                          .layer_count = 1,
                          .face_count = 1,
                          .traits.states_color_space = true};
    const bool encodes = remedy->kind == FTEX_REMEDY_ENCODE;
    const ftex_texture *sized = texture && texture->surfaces ? texture : source;
    if (sized) {
        shape.width = sized->width;
        shape.height = sized->height;
    }
    if (encodes && remedy->width && remedy->height) {
        shape.width = remedy->width;
        shape.height = remedy->height;
    }
    const uint32_t full = ftex_full_mip_count(shape.width, shape.height);
    shape.mip_count = full;
    if (texture && texture->surfaces) {
        shape.layer_count = texture->layer_count;
        shape.face_count = texture->face_count;
        if (texture->mip_count < ftex_full_mip_count(texture->width, texture->height))
            shape.mip_count = texture->mip_count;
    }
    if (remedy->mip_count && (encodes || remedy->kind == FTEX_REMEDY_REBUILD_MIPS))
        shape.mip_count = remedy->mip_count;
    shape.mip_count = FTEX_MIN(shape.mip_count, full);
    const bool writes_normals = encodes || remedy->kind == FTEX_REMEDY_UNSWIZZLE;
    ftex_error ignored;
    if (texture && (!writes_normals || ftex_can_encode_as(texture->format, &ignored)))
        shape.format = texture->format;
    return shape;
}

static bool has_shape(const ftex_texture *texture, const ftex_texture *shape)
{
    return texture && texture->format == shape->format && texture->width == shape->width &&
           texture->height == shape->height && texture->mip_count == shape->mip_count;
}

static bool can_encode_in_place(const ftex_texture *texture, ftex_error *why)
{
    return ftex_can_encode_as(texture->format, why) &&
           ftex_stores_xy_in_red_and_green(texture, why);
}

/* A .ftex says nothing but its shape, so it can be made anew. Any other file keeps its header. */
static bool can_take_blocks(const ftex_texture *texture, const ftex_remedy *remedy, ftex_error *why)
{
    const ftex_texture shape = shape_after(texture, remedy, NULL);
    if (remedy->format && remedy->format != shape.format)
        return FTEX_FAIL(why, "%s cannot be written here", remedy->format->name);
    if (FTEX_MAX(shape.width, shape.height) > FTEX_MAX_SIDE)
        return FTEX_FAIL(why, "a side may be %d texels at most", FTEX_MAX_SIDE);
    if (!can_be_made_anew(texture))
        return can_encode_in_place(texture, why) && ftex_can_replace_blocks(texture, why) &&
               (has_shape(texture, &shape) ||
                FTEX_FAIL(why, "only a .ftex can be given another size or mip count"));
    return !texture || has_shape(texture, &shape) || ftex_texture_damage(texture) ||
           !ftex_unused_bytes(texture, UINT64_MAX).has_data ||
           FTEX_FAIL(why, "the bytes beside its mips would be lost");
}

static bool can_encode(const ftex_texture *texture, const ftex_remedy *remedy, ftex_error *why)
{
    if (texture && ftex_chain_count(texture) > 1)
        return FTEX_FAIL(why, "one image cannot fill an array or a cube map");
    if (texture && (texture->traits.bottom_up || texture->traits.right_to_left))
        return FTEX_FAIL(why, "its texels are not stored from the top left");
    return can_take_blocks(texture, remedy, why);
}

static bool can_rebuild_mips(const ftex_texture *texture, const ftex_remedy *remedy,
                             ftex_error *why)
{
    for (uint32_t chain = 0; chain < ftex_chain_count(texture); chain++)
        if (!ftex_chain(texture, chain)->sound)
            return FTEX_FAIL(why, "mip 0 is damaged");
    return can_encode_in_place(texture, why) && can_take_blocks(texture, remedy, why);
}

bool ftex_retag_drops_sign(const ftex_texture *texture, const ftex_remedy *remedy)
{
    const ftex_format *format = texture ? texture->format : NULL;
    return remedy->kind == FTEX_REMEDY_RETAG && format && ftex_codec_of(format)->drop_sign &&
           remedy->format == ftex_format_retagged(format, false, true) && can_be_made_anew(texture);
}

static bool can_retag(const ftex_texture *texture, const ftex_remedy *remedy, ftex_error *why)
{
    if (!remedy->format)
        return FTEX_FAIL(why, "nothing says which format it should be");
    return ftex_retag_drops_sign(texture, remedy) || ftex_can_retag(texture, remedy->format, why);
}

static bool can_invert_image(const ftex_texture *image, const ftex_remedy *remedy, ftex_error *why)
{
    if (!image->format || image->defect_count)
        return FTEX_FAIL(why, "the image is damaged");
    if (ftex_layout_of(remedy->layout)->y != FTEX_GREEN)
        return FTEX_FAIL(why, "the image does not have Y in green");
    return ftex_png_can_invert_green(&image->encoded, why);
}

bool ftex_repair_drops_data(const ftex_texture *texture, const ftex_remedy *remedy)
{
    return remedy->kind == FTEX_REMEDY_REWRAP && ftex_rewrap_drops_data(texture, remedy->defect);
}

bool ftex_can_repair(const ftex_texture *texture, const ftex_remedy *remedy, ftex_error *why)
{
    const bool encodes = remedy->kind == FTEX_REMEDY_ENCODE;
    if (texture && texture->traits.is_image && remedy->kind == FTEX_REMEDY_INVERT_GREEN)
        return can_invert_image(texture, remedy, why);
    /* Whatever else it is, such as an image under another name, may be somebody's only copy. */
    if (texture && !ftex_container_of(texture))
        return FTEX_FAIL(why, "the file is no texture, and is not written over");
    if (texture && texture->uncounted.value && remedy->kind != FTEX_REMEDY_REWRAP)
        return FTEX_FAIL(why, "its header has to count all of its mips and layers first");
    if (encodes && can_be_made_anew(texture))
        return can_encode(texture, remedy, why);
    if (!texture)
        return FTEX_FAIL(why, "the file is missing");
    const ftex_defect *damage =
        find_damage(texture, encodes || remedy->kind == FTEX_REMEDY_REBUILD_MIPS);
    if (damage)
        return FTEX_FAIL(why, "the file is damaged: %s", damage->message);
    if (!texture->surfaces || (!texture->format && remedy->kind != FTEX_REMEDY_REWRAP))
        return FTEX_FAIL(why, "its blocks cannot be read");

    switch (remedy->kind) {
    case FTEX_REMEDY_REWRAP:
        return ftex_can_rewrap(texture, remedy->defect, why);
    case FTEX_REMEDY_RETAG:
        return can_retag(texture, remedy, why);
    case FTEX_REMEDY_INVERT_GREEN:
    case FTEX_REMEDY_SWAP_XY:
        return ftex_can_edit_blocks(texture, remedy, why) && ftex_can_replace_blocks(texture, why);
    case FTEX_REMEDY_UNSWIZZLE:
        return can_be_made_anew(texture) && remedy->layout
                   ? can_take_blocks(texture, remedy, why)
                   : FTEX_FAIL(why, "only a .ftex of a known layout is given another format");
    case FTEX_REMEDY_REBUILD_MIPS:
        return can_rebuild_mips(texture, remedy, why);
    case FTEX_REMEDY_ENCODE:
        return can_encode(texture, remedy, why);
    default:
        return FTEX_FAIL(why, "this is not mended in the texture");
    }
}

/* A texture in memory whose blocks are yet to be written. */
static ftex_texture *allocate_blocks(const ftex_texture *shape, ftex_error *error)
{
    ftex_texture *blocks = ftex_alloc(sizeof *blocks);
    *blocks = *shape;
    bool has_surfaces = ftex_try_make_surfaces(blocks, shape->mip_count, shape->layer_count,
                                               shape->face_count, error);
    size_t size = 0;
    for (uint32_t i = 0; has_surfaces && i < ftex_surface_count(blocks); i++) {
        ftex_surface *surface = &blocks->surfaces[i];
        surface->start = size;
        surface->size = ftex_surface_bytes(shape->format, surface->width, surface->height);
        size += (size_t)surface->size;
    }
    uint8_t *memory = has_surfaces ? ftex_try_alloc(size, error) : NULL;
    if (memory) {
        blocks->file = ftex_input_adopt(memory, size);
        return blocks;
    }
    ftex_texture_close(blocks);
    return NULL;
}

static uint8_t *room_for(const ftex_texture *blocks, const ftex_surface *surface)
{
    return (uint8_t *)blocks->file.owned + surface->start;
}

static bool copy_surface(const ftex_surface *from, const ftex_texture *blocks,
                         const ftex_surface *to, ftex_error *error)
{
    return ftex_input_read(from->input, from->start, room_for(blocks, to), (size_t)to->size, error);
}

static bool edit_blocks(const ftex_texture *texture, const ftex_remedy *remedy,
                        ftex_texture *blocks, ftex_repair_result *result, ftex_error *error)
{
    for (uint32_t i = 0; i < ftex_surface_count(texture); i++)
        if (!copy_surface(&texture->surfaces[i], blocks, &blocks->surfaces[i], error))
            return false;
    result->is_refused = !ftex_edit_blocks(texture, remedy, blocks->file.owned,
                                           (size_t)blocks->file.size, &result->loss, error);
    return !result->is_refused;
}

/* Fills a chain from mip `first` down; `normals` is its mip 0. */
static bool encode_chain(const ftex_normals *normals, ftex_texture *blocks, uint32_t chain,
                         uint32_t first, ftex_error *error)
{
    uint8_t *levels[FTEX_MAX_MIPS] = {0};
    for (uint32_t level = first; level < blocks->mip_count; level++)
        levels[level] = room_for(blocks, &ftex_chain(blocks, chain)[level]);
    return ftex_encode_normals(normals, blocks->format, levels, blocks->mip_count, error);
}

static bool rebuild_mips(const ftex_texture *texture, ftex_texture *blocks, ftex_error *error)
{
    for (uint32_t chain = 0; chain < ftex_chain_count(texture); chain++) {
        const ftex_normals top = {texture, ftex_chain(texture, chain), FTEX_LAYOUT_RG};
        if (!copy_surface(top.surface, blocks, ftex_chain(blocks, chain), error) ||
            !encode_chain(&top, blocks, chain, 1, error))
            return false;
    }
    return true;
}

/* The mips are made again too: the old ones have errors of their own, which would be kept. */
static bool unswizzle(const ftex_texture *texture, ftex_layout layout, ftex_texture *blocks,
                      ftex_error *error)
{
    return encode_chain(&(ftex_normals){texture, texture->surfaces, layout}, blocks, 0, 0, error);
}

/* The pipeline resizes with Lanczos, and takes the codes as they are. */
static bool encode_source(const ftex_texture *source, ftex_texture *blocks, ftex_error *error)
{
    ftex_texture *resized = NULL;
    if (source->width != blocks->width || source->height != blocks->height) {
        const ftex_resampling how = {.width = blocks->width,
                                     .height = blocks->height,
                                     .source_width = source->width,
                                     .source_height = source->height,
                                     .blend = FTEX_BLEND_CODES};
        source = resized = ftex_try_resample(source, &how, error);
        if (!resized)
            return false;
    }
    const ftex_normals top = {source, source->surfaces, FTEX_LAYOUT_RG};
    bool encoded = encode_chain(&top, blocks, 0, 0, error);
    ftex_texture_close(resized);
    return encoded;
}

static bool fill_blocks(const ftex_texture *texture, const ftex_remedy *remedy,
                        const ftex_texture *source, ftex_texture *blocks,
                        ftex_repair_result *result, ftex_error *error)
{
    switch (remedy->kind) {
    case FTEX_REMEDY_ENCODE:
        return encode_source(source, blocks, error);
    case FTEX_REMEDY_REBUILD_MIPS:
        return rebuild_mips(texture, blocks, error);
    case FTEX_REMEDY_UNSWIZZLE:
        return unswizzle(texture, remedy->layout, blocks, error);
    default:
        return edit_blocks(texture, remedy, blocks, result, error);
    }
}

static bool write_file(const ftex_texture *texture, const ftex_remedy *remedy,
                       const ftex_texture *source, ftex_input *file, ftex_repair_result *result,
                       ftex_error *error)
{
    if (texture && texture->traits.is_image)
        return ftex_png_invert_green(&texture->encoded, file, error);
    if (remedy->kind == FTEX_REMEDY_REWRAP)
        return ftex_rewrap(texture, remedy->defect, file, error);
    if (remedy->kind == FTEX_REMEDY_RETAG && !ftex_retag_drops_sign(texture, remedy))
        return ftex_retag(texture, remedy->format, file, error);
    if (remedy->kind == FTEX_REMEDY_ENCODE &&
        (!source || !source->format || ftex_is_compressed(source->format)))
        return FTEX_FAIL(error, "there is no source image to encode");

    const ftex_texture shape = shape_after(texture, remedy, source);
    ftex_texture *blocks = allocate_blocks(&shape, error);
    const bool is_new =
        can_be_made_anew(texture) && (!has_shape(texture, &shape) || ftex_texture_damage(texture));
    const bool made = blocks && fill_blocks(texture, remedy, source, blocks, result, error) &&
                      (is_new ? ftex_export_to_memory(blocks, container_of(texture), file, error)
                              : ftex_replace_blocks(texture, blocks, file, error));
    ftex_texture_close(blocks);
    return made;
}

ftex_repair_result ftex_apply_remedy(const ftex_texture *texture, const ftex_remedy *remedy,
                                     const ftex_texture *source, ftex_error *error)
{
    ftex_repair_result result = {.is_refused = !ftex_can_repair(texture, remedy, error)};
    ftex_input file;
    if (!result.is_refused && write_file(texture, remedy, source, &file, &result, error))
        result.texture = ftex_load(file, "", error);
    return result;
}

ftex_texture *ftex_repaired(const ftex_texture *texture, const ftex_remedy *remedy,
                            const ftex_texture *source, ftex_error *error)
{
    return ftex_apply_remedy(texture, remedy, source, error).texture;
}
