#include "validate/repair/repair.h"

#include <string.h>

#include "inspect/container/export.h"
#include "inspect/image/resample.h"
#include "validate/repair/blocks.h"
#include "validate/repair/encode.h"
#include "validate/repair/rewrite.h"

static bool is_ftex(const ftex_texture *texture)
{
    return !texture || strcmp(texture->container, "ftex") == 0;
}

/* Odd sides are no obstacle to any repair. Nor is a file's lost end to one that makes it anew. */
static const ftex_defect *find_damage(const ftex_texture *texture, bool may_be_truncated)
{
    for (size_t i = 0; i < texture->defect_count; i++) {
        ftex_defect_kind kind = texture->defects[i].kind;
        if (ftex_defect_is_error(kind) && kind != FTEX_DEFECT_BLOCK_ALIGNMENT &&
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
    ftex_texture shape = {.format = ftex_format_named("bc5_unorm"),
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
    if (texture && texture->format && texture->format->codec == FTEX_BC5)
        shape.format = texture->format;
    return shape;
}

static bool has_shape(const ftex_texture *texture, const ftex_texture *shape)
{
    return texture && texture->format == shape->format && texture->width == shape->width &&
           texture->height == shape->height && texture->mip_count == shape->mip_count;
}

static bool is_plain_bc5(const ftex_texture *texture, ftex_error *why)
{
    const char *swizzle = texture->traits.swizzle;
    if (!texture->format || texture->format->codec != FTEX_BC5)
        return FTEX_FAIL(why, "only BC5 blocks can be written");
    return !swizzle[0] || strncmp(swizzle, "rg", 2) == 0 ||
           FTEX_FAIL(why, "its swizzle %s moves X or Y", swizzle);
}

/* A .ftex says nothing but its shape, so it can be made anew. Any other file keeps its header. */
static bool can_take_blocks(const ftex_texture *texture, const ftex_remedy *remedy, ftex_error *why)
{
    const ftex_texture shape = shape_after(texture, remedy, NULL);
    if (remedy->format && remedy->format != shape.format)
        return FTEX_FAIL(why, "%s cannot be written here", remedy->format->name);
    if (FTEX_MAX(shape.width, shape.height) > FTEX_MAX_SIDE)
        return FTEX_FAIL(why, "a side may be %d texels at most", FTEX_MAX_SIDE);
    return is_ftex(texture) ||
           (is_plain_bc5(texture, why) &&
            (has_shape(texture, &shape) ||
             FTEX_FAIL(why, "only a .ftex can be given another size or mip count")));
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
    return is_plain_bc5(texture, why) && can_take_blocks(texture, remedy, why);
}

bool ftex_retag_drops_sign(const ftex_texture *texture, const ftex_remedy *remedy)
{
    return remedy->kind == FTEX_REMEDY_RETAG && texture && texture->format && is_ftex(texture) &&
           texture->format->codec == FTEX_BC5 && remedy->format == ftex_format_named("bc5_snorm");
}

static bool can_retag(const ftex_texture *texture, const ftex_remedy *remedy, ftex_error *why)
{
    if (!remedy->format)
        return FTEX_FAIL(why, "nothing says which format it should be");
    return ftex_retag_drops_sign(texture, remedy) || ftex_can_retag(texture, remedy->format, why);
}

static bool can_rewrap(const ftex_remedy *remedy, ftex_error *why)
{
    return remedy->defect == FTEX_DEFECT_MIP_LAYOUT ||
           remedy->defect == FTEX_DEFECT_RESERVED_FIELD ||
           remedy->defect == FTEX_DEFECT_HEADER_QUIRK ||
           FTEX_FAIL(why, "a new header does not mend %s", ftex_defect_name(remedy->defect));
}

bool ftex_can_repair(const ftex_texture *texture, const ftex_remedy *remedy, ftex_error *why)
{
    const bool encodes = remedy->kind == FTEX_REMEDY_ENCODE;
    /* Whatever else it is, such as an image under another name, may be somebody's only copy. */
    if (texture && (!texture->container || texture->traits.is_image))
        return FTEX_FAIL(why, "the file is no texture, and is not written over");
    if (encodes && is_ftex(texture))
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
        return can_rewrap(remedy, why);
    case FTEX_REMEDY_RETAG:
        return can_retag(texture, remedy, why);
    case FTEX_REMEDY_INVERT_GREEN:
    case FTEX_REMEDY_SWAP_XY:
        return is_plain_bc5(texture, why);
    case FTEX_REMEDY_UNSWIZZLE:
        return is_ftex(texture) && remedy->layout
                   ? can_take_blocks(texture, remedy, why)
                   : FTEX_FAIL(why, "only a .ftex of a known layout is turned into BC5");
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
                        ftex_texture *blocks, ftex_error *error)
{
    for (uint32_t i = 0; i < ftex_surface_count(texture); i++)
        if (!copy_surface(&texture->surfaces[i], blocks, &blocks->surfaces[i], error))
            return false;
    const size_t size = (size_t)blocks->file.size;
    if (remedy->kind == FTEX_REMEDY_RETAG)
        ftex_bc5_drop_sign(blocks->file.owned, size);
    if (remedy->kind == FTEX_REMEDY_SWAP_XY)
        ftex_bc5_swap_channels(blocks->file.owned, size);
    if (remedy->kind == FTEX_REMEDY_INVERT_GREEN || remedy->inverts_green)
        ftex_bc5_invert_green(blocks->file.owned, size, texture->format->is_signed);
    return true;
}

/* Fills a chain from mip `first` down; `normals` is its mip 0. */
static bool encode_chain(const ftex_normals *normals, ftex_texture *blocks, uint32_t chain,
                         uint32_t first, ftex_error *error)
{
    uint8_t *levels[FTEX_MAX_MIPS] = {0};
    for (uint32_t level = first; level < blocks->mip_count; level++)
        levels[level] = room_for(blocks, &ftex_chain(blocks, chain)[level]);
    return ftex_encode_bc5(normals, blocks->format->is_signed, levels, blocks->mip_count, error);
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

/* The mips are made again too: the old ones have errors of their own, which BC5 would keep. */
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

static bool write_blocks(const ftex_texture *texture, const ftex_remedy *remedy,
                         const ftex_texture *source, ftex_input *file, ftex_error *error)
{
    const ftex_texture shape = shape_after(texture, remedy, source);
    ftex_texture *blocks = allocate_blocks(&shape, error);
    if (!blocks)
        return false;
    bool made = remedy->kind == FTEX_REMEDY_ENCODE         ? encode_source(source, blocks, error)
                : remedy->kind == FTEX_REMEDY_REBUILD_MIPS ? rebuild_mips(texture, blocks, error)
                : remedy->kind == FTEX_REMEDY_UNSWIZZLE
                    ? unswizzle(texture, remedy->layout, blocks, error)
                    : edit_blocks(texture, remedy, blocks, error);
    if (is_ftex(texture) && (!has_shape(texture, &shape) || find_damage(texture, false)))
        made = made && ftex_export_to_memory(blocks, ".ftex", file, error);
    else
        made = made && ftex_rewrite(texture, &(ftex_changes){.blocks = blocks}, file, error);
    ftex_texture_close(blocks);
    return made;
}

bool ftex_repair(const ftex_texture *texture, const ftex_remedy *remedy, const ftex_texture *source,
                 ftex_input *file, ftex_error *error)
{
    if (!ftex_can_repair(texture, remedy, error))
        return false;
    switch (remedy->kind) {
    case FTEX_REMEDY_REWRAP:
        return remedy->defect == FTEX_DEFECT_MIP_LAYOUT
                   ? ftex_rewrite(texture, &(ftex_changes){.packs = true}, file, error)
                   : ftex_mend_fields(texture, remedy->defect, file, error);
    case FTEX_REMEDY_RETAG:
        if (ftex_retag_drops_sign(texture, remedy))
            return write_blocks(texture, remedy, NULL, file, error);
        return ftex_rewrite(texture, &(ftex_changes){.format = remedy->format}, file, error);
    case FTEX_REMEDY_ENCODE:
        if (!source || !source->format || ftex_is_compressed(source->format))
            return FTEX_FAIL(error, "there is no source image to encode");
        return write_blocks(texture, remedy, source, file, error);
    default:
        return write_blocks(texture, remedy, NULL, file, error);
    }
}

ftex_texture *ftex_repaired(const ftex_texture *texture, const ftex_remedy *remedy,
                            const ftex_texture *source, ftex_error *error)
{
    ftex_input file;
    return ftex_repair(texture, remedy, source, &file, error) ? ftex_texture_parse(file, "", error)
                                                              : NULL;
}
