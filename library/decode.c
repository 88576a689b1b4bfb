/* Decoding into the caller's memory, a strip at a time. */
#include <inttypes.h>

#include "inspect/classify/identity.h"
#include "inspect/texture/normal.h"
#include "inspect/texture/reader.h"
#include "library/internal.h"

/* A strip's blocks and planes stay in the processor's cache. */
enum { TEXELS_PER_STRIP = 1 << 16, RGBA_BYTES = 4, NORMAL_BYTES = 3 * sizeof(float) };

typedef struct decoding {
    const ftex_texture *texture;
    const ftex_surface *surface;
    ftex_rect rect;
    uint8_t *out;
    size_t stride;
    const ftex_layout_info *normals; /* NULL for RGBA */
} decoding;

/* Replaces a stride of 0. */
static ftex_Status check_buffer(const void *out, size_t size, size_t *stride, uint64_t row,
                                uint32_t rows, ftex_Error *error)
{
    if (*stride && *stride < row)
        return ftex_api_fail(error, ftex_InvalidArgument,
                             "the stride is %zu bytes, but a row has %" PRIu64, *stride, row);
    *stride = *stride ? *stride : (size_t)row;
    if (!out || size < row || (size - row) / *stride < rows - 1)
        return ftex_api_fail(error, ftex_InvalidArgument,
                             "%zu bytes are too few for %" PRIu32 " rows of %" PRIu64,
                             out ? size : 0, rows, row);
    return ftex_api_succeed(error);
}

/* Empty if the region does not lie inside the surface. */
static ftex_rect rect_of(const ftex_Region *region, const ftex_surface *surface)
{
    if (region->x >= surface->width || region->y >= surface->height)
        return (ftex_rect){0};
    const uint32_t across = surface->width - region->x, down = surface->height - region->y;
    if (region->width > across || region->height > down)
        return (ftex_rect){0};
    return (ftex_rect){region->x, region->y, region->width ? region->width : across,
                       region->height ? region->height : down};
}

static void write_rgba_row(const ftex_planes *texels, uint32_t y, uint8_t *out)
{
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        const uint8_t *row = ftex_planes_row(texels, c, y);
        for (size_t x = 0; x < texels->width; x++)
            out[RGBA_BYTES * x + c] = row[x];
    }
}

/* Outside the unit disc Z is 0, and the vector is too long. */
static void write_normal_row(const ftex_planes *texels, const ftex_layout_info *layout, uint32_t y,
                             float *out)
{
    const uint8_t *xs = ftex_planes_row(texels, layout->x, y),
                  *ys = ftex_planes_row(texels, layout->y, y);
    for (size_t i = 0; i < texels->width; i++, out += 3) {
        const int squared = ftex_radius_squared(xs[i], ys[i]);
        const float scale = 1 / sqrtf((float)FTEX_MAX(squared, FTEX_UNIT_SQUARED));
        out[0] = (float)ftex_component(xs[i]) * scale;
        out[1] = (float)ftex_component(ys[i]) * scale;
        out[2] = ftex_rebuild_z(xs[i], ys[i]) * scale;
    }
}

/* Whether the decoder can write RGBA for a strip by itself, which is much the fastest. */
static bool is_direct(const decoding *job, ftex_rect strip)
{
    const ftex_format *format = job->texture->format;
    return !job->normals && !job->texture->traits.swizzle[0] &&
           strip.x % ftex_block_width(format) == 0 && strip.y % ftex_block_height(format) == 0;
}

static bool decode_strip(const decoding *job, ftex_reader *reader, ftex_rect strip,
                         ftex_error *error)
{
    uint8_t *out = job->out + (strip.y - job->rect.y) * job->stride;
    if (is_direct(job, strip)) {
        ftex_blocks blocks;
        if (!ftex_read_blocks(reader, job->texture, job->surface, strip, &blocks, error))
            return false;
        ftex_decode_rgba(&blocks, out, job->stride);
        return true;
    }
    ftex_planes texels;
    if (!ftex_read_texels(reader, job->texture, job->surface, strip, &texels, error))
        return false;
    for (uint32_t y = 0; y < strip.height; y++, out += job->stride)
        if (job->normals)
            write_normal_row(&texels, job->normals, y, (void *)out);
        else
            write_rgba_row(&texels, y, out);
    return true;
}

static ftex_Status decode_strips(const decoding *job, ftex_Error *error)
{
    const ftex_rect rect = job->rect;
    const uint32_t block = ftex_block_height(job->texture->format), bottom = rect.y + rect.height;
    const bool needs_no_room = job->surface->input->memory && is_direct(job, rect);
    const uint32_t rows =
        needs_no_room ? rect.height : (uint32_t)ftex_round_up(TEXELS_PER_STRIP / rect.width, block);
    ftex_reader reader = {0};
    ftex_error cause;
    bool read = true;
    for (uint32_t y = rect.y, end; read && y < bottom; y = end) {
        end = FTEX_MIN(y / block * block + rows, bottom);
        read = decode_strip(job, &reader, (ftex_rect){rect.x, y, rect.width, end - y}, &cause);
    }
    ftex_reader_free(&reader);
    return ftex_api_result(read, &cause, error);
}

/* Finds the job's surface and rectangle, checks its buffer, and does it. */
static ftex_Status decode(decoding job, const ftex_Region *wanted, size_t size, ftex_Error *error)
{
    const ftex_texture *texture = job.texture;
    const ftex_Region region = wanted ? *wanted : (ftex_Region){0};
    if (!texture->format || !texture->mip_count)
        return ftex_api_refuse(texture, error);
    if (region.mip >= texture->mip_count || region.layer >= texture->layer_count ||
        region.face >= texture->face_count)
        return ftex_api_fail(error, ftex_InvalidArgument,
                             "there is no mip %" PRIu32 " of layer %" PRIu32 ", face %" PRIu32,
                             region.mip, region.layer, region.face);
    job.surface =
        ftex_chain(texture, region.layer * texture->face_count + region.face) + region.mip;
    if (!job.surface->sound)
        return ftex_api_refuse(texture, error);
    job.rect = rect_of(&region, job.surface);
    if (!job.rect.width)
        return ftex_api_fail(error, ftex_InvalidArgument,
                             "the region is not inside the mip, which is %" PRIu32 "x%" PRIu32,
                             job.surface->width, job.surface->height);
    const uint64_t row = (uint64_t)job.rect.width * (job.normals ? NORMAL_BYTES : RGBA_BYTES);
    ftex_Status status = check_buffer(job.out, size, &job.stride, row, job.rect.height, error);
    return status ? status : decode_strips(&job, error);
}

ftex_Status ftex_decodeRgba8(const ftex_Texture *texture, const ftex_Region *region, void *out,
                             size_t size, size_t stride, ftex_Error *error)
{
    return decode((decoding){.texture = texture->texture, .out = out, .stride = stride}, region,
                  size, error);
}

/* Finding the layout may read a whole chain, so it is remembered. */
static const ftex_layout_info *find_layout(const ftex_Texture *texture, ftex_error *error)
{
    if (*texture->layout == FTEX_LAYOUT_UNKNOWN) {
        const ftex_role_claim normal = {.role = FTEX_ROLE_NORMAL, .from = FTEX_FROM_OPTION};
        ftex_identity identity;
        if (!ftex_identify(texture->texture, texture->name, normal, &identity, error))
            return NULL;
        *texture->layout = identity.layout ? identity.layout : FTEX_LAYOUT_RG;
    }
    return ftex_layout_of((ftex_layout)*texture->layout);
}

ftex_Status ftex_decodeNormals(const ftex_Texture *texture, const ftex_Region *region, float *out,
                               size_t size, size_t stride, ftex_Error *error)
{
    if (stride % sizeof(float))
        return ftex_api_fail(error, ftex_InvalidArgument, "the stride is no multiple of 4");
    ftex_error cause;
    const decoding job = {.texture = texture->texture,
                          .out = (uint8_t *)out,
                          .stride = stride,
                          .normals = find_layout(texture, &cause)};
    return job.normals ? decode(job, region, size, error) : ftex_api_result(false, &cause, error);
}

ftex_Status ftex_decodeBlocks(const char *format, const void *blocks, size_t blocksSize,
                              uint32_t width, uint32_t height, void *out, size_t size,
                              size_t stride, ftex_Error *error)
{
    const ftex_format *known = format ? ftex_format_named(format) : NULL;
    /* In a file, ETC1S is a stream that needs its codebooks: its blocks are of our own making. */
    if (!known || known->codec == FTEX_ETC1S || known->codec == FTEX_ETC1S_ALPHA)
        return ftex_api_fail(error, ftex_Unsupported, "'%s' is no format of bare blocks",
                             format ? format : "");
    if (!width || !height || FTEX_MAX(width, height) > FTEX_MAX_SIDE)
        return ftex_api_fail(error, ftex_InvalidArgument, "each side must be 1 to %d",
                             FTEX_MAX_SIDE);
    const uint64_t needed = ftex_surface_bytes(known, width, height);
    if (!blocks || blocksSize < needed)
        return ftex_api_fail(error, ftex_InvalidArgument, "expected %" PRIu64 " bytes of blocks",
                             needed);
    ftex_Status status =
        check_buffer(out, size, &stride, (uint64_t)RGBA_BYTES * width, height, error);
    if (status == ftex_Ok)
        ftex_decode_rgba(&(ftex_blocks){known, blocks, ftex_row_pitch(known, width), .width = width,
                                        .height = height},
                         out, stride);
    return status;
}
