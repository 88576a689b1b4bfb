#include "dump/statistics.h"

#include <math.h>

#include "inspect/measure/tally.h"
#include "inspect/texture/reader.h"
#include "support/os/parallel.h"

/* A thread takes a slab of rows, and decodes it a strip at a time. */
enum { SLAB_TEXELS = 512 << 10, STRIP_TEXELS = 32 << 10 };

/* Neighbours often have the same code, so they count into different tables. */
enum { TABLES = 4 };
typedef uint32_t split_histogram[TABLES][256];

typedef struct gathering {
    const ftex_texture *texture;
    const ftex_surface *surface;
    const ftex_identity *identity;
    bool histograms;
    uint32_t slab_rows;
    ftex_statistics *slabs;
} gathering;

static void clear(ftex_statistics *statistics)
{
    *statistics = (ftex_statistics){0};
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        statistics->channel[c] = FTEX_EMPTY_CODE_TALLY;
}

static void count_codes(const uint8_t *row, size_t count, split_histogram tables)
{
    size_t i = 0;
    for (; i + TABLES <= count; i += TABLES) {
        uint32_t codes = ftex_load_le32(row + i);
        tables[0][codes & 255]++;
        tables[1][codes >> 8 & 255]++;
        tables[2][codes >> 16 & 255]++;
        tables[3][codes >> 24]++;
    }
    for (; i < count; i++)
        tables[0][row[i]]++;
}

static void count_modes(const ftex_blocks *blocks, uint64_t *modes)
{
    const ftex_codec_info *codec = ftex_codec_of(blocks->format);
    size_t size = ftex_surface_bytes(blocks->format, blocks->width, blocks->height);
    for (size_t at = 0; codec->mode_count && at < size; at += blocks->format->block_bytes)
        modes[ftex_block_mode(blocks->format, blocks->data + at)]++;
}

static void add_strip(const gathering *work, const ftex_planes *texels, ftex_statistics *slab,
                      split_histogram tables[FTEX_CHANNELS])
{
    const ftex_tallier *tallier = ftex_tallier_build();
    const ftex_layout_info *layout = ftex_layout_of(work->identity->layout);
    const unsigned live = ftex_live_channels(work->texture);
    for (uint32_t y = 0; y < texels->height; y++) {
        for (unsigned c = 0; c < live; c++) {
            const uint8_t *row = ftex_planes_row(texels, c, y);
            ftex_code_tally *tally = &slab->channel[c];
            tallier->codes(row, texels->width, tally);
            if (work->histograms && tally->least == tally->most)
                tables[c][0][tally->least] += texels->width;
            else if (work->histograms)
                count_codes(row, texels->width, tables[c]);
        }
        if (work->identity->role == FTEX_ROLE_NORMAL)
            tallier->vectors(ftex_planes_row(texels, layout->x, y),
                             ftex_planes_row(texels, layout->y, y), texels->width, &slab->vectors);
    }
}

static bool gather_slab(void *context, size_t index, ftex_error *error)
{
    const gathering *work = context;
    const uint32_t width = work->surface->width;
    const uint32_t strip_rows =
        (uint32_t)ftex_round_up(STRIP_TEXELS / width, ftex_block_height(work->texture->format));
    uint32_t y = (uint32_t)index * work->slab_rows;
    uint32_t end = FTEX_MIN(y + work->slab_rows, work->surface->height);
    ftex_statistics *slab = &work->slabs[index];
    clear(slab);
    split_histogram tables[FTEX_CHANNELS] = {0};
    ftex_reader reader = {0};
    for (; y < end; y += strip_rows) {
        ftex_rect strip = {0, y, width, FTEX_MIN(strip_rows, end - y)};
        ftex_blocks blocks;
        if (!ftex_read_blocks(&reader, work->texture, work->surface, strip, &blocks, error))
            break;
        ftex_planes texels = ftex_sample_blocks(&reader, work->texture, &blocks);
        count_modes(&blocks, slab->modes);
        add_strip(work, &texels, slab, tables);
    }
    ftex_reader_free(&reader);
    for (unsigned c = 0; work->histograms && c < FTEX_CHANNELS; c++)
        for (unsigned table = 0; table < TABLES; table++)
            for (unsigned code = 0; code < 256; code++)
                slab->histogram[c][code] += tables[c][table][code];
    return y >= end;
}

static void merge(ftex_statistics *into, const ftex_statistics *from)
{
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        const ftex_code_tally a = into->channel[c], b = from->channel[c];
        into->channel[c] = (ftex_code_tally){FTEX_MIN(a.least, b.least), FTEX_MAX(a.most, b.most),
                                             a.sum + b.sum, a.squares + b.squares};
        for (unsigned code = 0; code < 256; code++)
            into->histogram[c][code] += from->histogram[c][code];
    }
    into->vectors.tilt += from->vectors.tilt;
    into->vectors.outside += from->vectors.outside;
    for (unsigned mode = 0; mode <= FTEX_MOST_MODES; mode++)
        into->modes[mode] += from->modes[mode];
}

bool ftex_gather_statistics(const ftex_texture *texture, const ftex_surface *surface,
                            const ftex_identity *identity, bool histograms,
                            ftex_statistics *statistics, ftex_error *error)
{
    uint32_t slab_rows =
        (uint32_t)ftex_round_up(SLAB_TEXELS / surface->width, ftex_block_height(texture->format));
    size_t count = ftex_divide_up(surface->height, slab_rows);
    gathering work = {texture,    surface,   identity,
                      histograms, slab_rows, ftex_alloc(count * sizeof *work.slabs)};
    bool read = ftex_parallel_try(count, gather_slab, &work, error);
    clear(statistics);
    statistics->texels = (uint64_t)surface->width * surface->height;
    for (size_t i = 0; read && i < count; i++)
        merge(statistics, &work.slabs[i]);
    free(work.slabs);
    return read;
}

double ftex_channel_mean(const ftex_statistics *statistics, unsigned channel)
{
    return (double)statistics->channel[channel].sum / (double)statistics->texels;
}

double ftex_channel_spread(const ftex_statistics *statistics, unsigned channel)
{
    const ftex_code_tally *tally = &statistics->channel[channel];
    return sqrt(
        ftex_variance((double)tally->sum, (double)tally->squares, (double)statistics->texels));
}

double ftex_mean_tilt(const ftex_statistics *statistics)
{
    return (double)statistics->vectors.tilt / FTEX_TILT_STEPS_PER_DEGREE /
           (double)statistics->texels;
}

double ftex_share_outside(const ftex_statistics *statistics)
{
    return (double)statistics->vectors.outside / (double)statistics->texels;
}
