#include "validate/repair/encode.h"

#include <string.h>

#include "inspect/texture/reader.h"
#include "support/os/parallel.h"
#include "validate/repair/kernels.h"

/* A band is encoded and shrunk while it is in cache, so that mip 0 is never held decoded. */
enum { BAND_ROWS = 32, ROW_PADDING = 64 };

typedef struct level_job {
    const ftex_normals *normals; /* where the first level's texels come from; else NULL */
    ftex_planes texels;          /* of the first level, only the sides */
    ftex_planes next;            /* zeroed for the last level */
    uint8_t *blocks;
    const ftex_format *format;
} level_job;

/* Two planes, with the padding that planes.h asks for. Free the red one. */
static bool allocate_mip(const ftex_planes *parent, ftex_planes *mip, ftex_error *error)
{
    uint32_t width = ftex_mip_side(parent->width, 1), height = ftex_mip_side(parent->height, 1);
    size_t stride = (size_t)ftex_round_up(width, ROW_PADDING) | ROW_PADDING;
    size_t plane = stride * (size_t)ftex_round_up(height, 4);
    uint8_t *memory = ftex_try_alloc(2 * plane, error);
    if (memory)
        *mip = (ftex_planes){{memory, memory + plane}, stride, width, height};
    return memory;
}

static bool read_band(const level_job *job, ftex_rect rect, ftex_reader *reader, ftex_planes *band,
                      ftex_error *error)
{
    ftex_planes all = job->texels;
    size_t x = FTEX_RED, y = FTEX_GREEN;
    if (job->normals) {
        if (!ftex_read_texels(reader, job->normals->texture, job->normals->surface, rect, &all,
                              error))
            return false;
        x = ftex_layout_of(job->normals->layout)->x;
        y = ftex_layout_of(job->normals->layout)->y;
        rect.y = 0;
    }
    *band = (ftex_planes){{ftex_planes_row(&all, x, rect.y), ftex_planes_row(&all, y, rect.y)},
                          all.stride,
                          rect.width,
                          rect.height};
    return true;
}

/* Repeats the last column and row, which asks nothing more of a partial block's endpoints. The
 * kernel takes its branches by all the blocks of a vector, so the columns reach to the end of one.
 */
static void fill_out_blocks(const ftex_planes *band)
{
    size_t width = (size_t)ftex_round_up(band->width, ROW_PADDING);
    for (unsigned c = FTEX_RED; c <= FTEX_GREEN; c++) {
        for (uint32_t y = 0; width > band->width && y < band->height; y++) {
            uint8_t *end = ftex_planes_row(band, c, y) + band->width;
            memset(end, end[-1], width - band->width);
        }
        for (uint32_t y = band->height; y % 4; y++)
            memcpy(ftex_planes_row(band, c, y), ftex_planes_row(band, c, y - 1), width);
    }
}

static bool shrink_band(const level_job *job, const ftex_planes *band, uint32_t top,
                        ftex_error *error)
{
    const uint32_t side = job->texels.height;
    const uint32_t end = FTEX_MIN((top + BAND_ROWS) / 2, job->next.height);
    float *scratch = ftex_try_alloc(4 * sizeof *scratch * band->width, error);
    if (!scratch)
        return false;
    for (uint32_t row = top / 2; row < end; row++) {
        ftex_planes under = *band;
        under.channel[FTEX_RED] = ftex_planes_row(band, FTEX_RED, 2 * row - top);
        under.channel[FTEX_GREEN] = ftex_planes_row(band, FTEX_GREEN, 2 * row - top);
        under.height = ftex_shrink_taps(side);
        float shares[3];
        for (unsigned tap = 0; tap < under.height; tap++)
            shares[tap] = ftex_shrink_share(side, under.height, row, tap);
        ftex_encoder_build()->shrink(&under, shares, scratch,
                                     ftex_planes_row(&job->next, FTEX_RED, row),
                                     ftex_planes_row(&job->next, FTEX_GREEN, row));
    }
    free(scratch);
    return true;
}

static bool encode_band(void *context, size_t index, ftex_error *error)
{
    const level_job *job = context;
    const uint32_t width = job->texels.width, height = job->texels.height;
    const uint32_t top = (uint32_t)index * BAND_ROWS;
    /* Under an odd height, the next mip's rows reach one row further. */
    ftex_rect rect = {0, top, width, FTEX_MIN(height - top, BAND_ROWS + height % 2)};
    ftex_reader reader = {0};
    ftex_planes band;
    bool done = read_band(job, rect, &reader, &band, error) &&
                (job->next.width == 0 || shrink_band(job, &band, top, error));
    if (done && job->blocks) {
        band.height = FTEX_MIN(band.height, BAND_ROWS);
        fill_out_blocks(&band);
        ftex_encoder_build()->encode(&band, job->format->is_signed,
                                     job->blocks + ftex_surface_bytes(job->format, width, top));
    }
    ftex_reader_free(&reader);
    return done;
}

const ftex_format *ftex_default_normal_format(void)
{
    return ftex_format_named("bc5_unorm");
}

bool ftex_can_encode_as(const ftex_format *format, ftex_error *why)
{
    return (format && format->codec == FTEX_BC5) || FTEX_FAIL(why, "only BC5 can be encoded");
}

bool ftex_encode_normals(const ftex_normals *normals, const ftex_format *format,
                         uint8_t *const *levels, uint32_t count, ftex_error *error)
{
    level_job job = {
        .normals = normals,
        .texels = {.width = normals->surface->width, .height = normals->surface->height},
        .format = format};
    bool encoded = true;
    for (uint32_t level = 0; encoded && level < count; level++) {
        bool shared = (uint64_t)job.texels.width * job.texels.height >= FTEX_TEXELS_WORTH_SHARING;
        job.blocks = levels[level];
        encoded = (level + 1 == count || allocate_mip(&job.texels, &job.next, error)) &&
                  ftex_parallel_try_if(shared, ftex_divide_up(job.texels.height, BAND_ROWS),
                                       encode_band, &job, error);
        free(job.texels.channel[FTEX_RED]);
        job = (level_job){.texels = job.next, .format = format};
    }
    free(job.texels.channel[FTEX_RED]);
    return encoded;
}
