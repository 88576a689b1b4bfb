#include "inspect/preview/view.h"

#include <limits.h>
#include <string.h>

#include "inspect/compare/comparison.h"
#include "inspect/preview/paint.h"
#include "inspect/texture/normal.h"
#include "inspect/texture/reader.h"

enum { STRIP_TEXELS = 32 << 10 };

uint32_t ftex_mode_color(const ftex_format *format, unsigned mode)
{
    /* The Okabe-Ito palette, which the colour-blind can tell apart too; then darker and paler. */
    static const uint32_t colors[FTEX_MOST_MODES] = {
        0xCC79A7, 0xE69F00, 0xF0E442, 0x009E73, 0x56B4E9, 0xD55E00, 0x0072B2,
        0xDDDDDD, 0x555555, 0x70385A, 0x7A5400, 0x807A1C, 0x004F3A, 0x0B2F5C,
        0x6B2200, 0xF3CFE3, 0xFFDDA0, 0x96E6CC, 0xBFE3F8};
    return mode < ftex_mode_count(format) ? colors[mode] : 0xFF00FF;
}

const char *ftex_view_name(ftex_view view)
{
    static const char *const names[] = {"normal", "raw", "rgba", "lit", "x",       "y",    "z",
                                        "r",      "g",   "b",    "a",   "invalid", "modes"};
    return names[view];
}

uint32_t ftex_readable_rows(const ftex_texture *texture, const ftex_surface *surface)
{
    if (surface->sound)
        return surface->height;
    if (!texture->format || texture->supercompression ||
        !ftex_find_defect(texture, FTEX_DEFECT_TRUNCATED) || surface->start >= texture->file.size)
        return 0;
    uint64_t block_rows =
        (texture->file.size - surface->start) / ftex_row_pitch(texture->format, surface->width);
    return (uint32_t)FTEX_MIN(block_rows * ftex_block_height(texture->format), surface->height);
}

ftex_preview ftex_preview_of(const ftex_texture *texture, const ftex_identity *identity,
                             uint32_t chain, uint32_t level)
{
    const ftex_traits *traits = &texture->traits;
    bool rearranged = traits->swizzle[0] || traits->bottom_up || traits->right_to_left;
    ftex_preview preview = {.texture = texture,
                            .surface = &ftex_chain(texture, chain)[level],
                            .layout = identity->layout,
                            .is_normal_map = identity->role == FTEX_ROLE_NORMAL,
                            .light = FTEX_DEFAULT_LIGHT};
    preview.readable_rows = ftex_readable_rows(texture, preview.surface);
    preview.view = preview.is_normal_map ? FTEX_VIEW_NORMAL
                   : rearranged          ? FTEX_VIEW_RGBA
                                         : FTEX_VIEW_RAW;
    ftex_preview_crop(&preview, (ftex_rect){0, 0, preview.surface->width, preview.surface->height});
    return preview;
}

void ftex_preview_crop(ftex_preview *preview, ftex_rect region)
{
    preview->region = region;
    preview->width = region.width;
    preview->height = region.height;
}

void ftex_preview_scale(ftex_preview *preview, uint32_t longest)
{
    const ftex_rect region = preview->region;
    uint32_t side = FTEX_MAX(region.width, region.height);
    preview->width = FTEX_MAX((region.width * longest + side / 2) / side, 1);
    preview->height = FTEX_MAX((region.height * longest + side / 2) / side, 1);
}

void ftex_preview_limit(ftex_preview *preview, uint32_t longest)
{
    if (preview->width > longest || preview->height > longest)
        ftex_preview_scale(preview, longest);
}

ftex_rect ftex_preview_clip(const ftex_preview *preview, ftex_rect rect)
{
    const ftex_surface *surface = preview->surface;
    if (!rect.height || rect.x >= surface->width || rect.y >= surface->height)
        return (ftex_rect){0};
    return (ftex_rect){rect.x, rect.y, FTEX_MIN(rect.width, surface->width - rect.x),
                       FTEX_MIN(rect.height, surface->height - rect.y)};
}

ftex_rect ftex_preview_upright(const ftex_preview *preview, ftex_rect rect)
{
    const ftex_traits *traits = &preview->texture->traits;
    return ftex_flip_rect(rect, preview->surface->width, preview->surface->height,
                          traits->right_to_left, traits->bottom_up);
}

static bool flips_rows(const ftex_preview *preview)
{
    return preview->texture->traits.bottom_up && preview->view != FTEX_VIEW_RAW;
}

static bool flips_columns(const ftex_preview *preview)
{
    return preview->texture->traits.right_to_left && preview->view != FTEX_VIEW_RAW;
}

typedef struct span {
    uint32_t start, count;
} span;

/* Maps a span of a line of `from` steps onto one of `to` steps. The result is never empty. */
static span rescale(span part, uint32_t from, uint32_t to)
{
    uint32_t start = part.start * to / from, end = (part.start + part.count) * to / from;
    return (span){start, FTEX_MAX(end - start, 1)};
}

ftex_rect ftex_preview_locate(const ftex_preview *preview, ftex_rect part)
{
    const ftex_rect region = preview->region;
    span x = rescale((span){part.x - region.x, part.width}, region.width, preview->width);
    span y = rescale((span){part.y - region.y, part.height}, region.height, preview->height);
    return (ftex_rect){flips_columns(preview) ? preview->width - x.start - x.count : x.start,
                       flips_rows(preview) ? preview->height - y.start - y.count : y.start, x.count,
                       y.count};
}

static unsigned channels_of(const ftex_preview *preview)
{
    const ftex_texture *texture = preview->texture;
    if (preview->view >= FTEX_VIEW_LIT && preview->view <= FTEX_VIEW_A)
        return 1;
    if (preview->view != FTEX_VIEW_RAW && preview->view != FTEX_VIEW_RGBA)
        return 3;
    unsigned live =
        preview->view == FTEX_VIEW_RAW ? texture->format->channels : ftex_live_channels(texture);
    return live == 1 ? 1 : live == FTEX_CHANNELS && !preview->opaque ? 4 : 3;
}

/* One thread's state while it draws a band. */
typedef struct band_state {
    const ftex_preview *preview;
    const ftex_painter *painter;
    unsigned channels;
    float light[3];
    ftex_reader reader;
    ftex_blocks blocks;
    ftex_planes texels;  /* of those blocks */
    ftex_rect strip;     /* where they lie in the surface */
    uint32_t end;        /* the band needs no row of the surface from here on */
    ftex_planes painted; /* row 0 is a painted row, row 1 a resized one */
    uint32_t *totals;    /* by channel, then column of the region */
    span *columns;       /* of the region, under each of the picture's; NULL unless it is resized */
} band_state;

static bool load_strip(band_state *work, uint32_t y, ftex_error *error)
{
    const ftex_preview *preview = work->preview;
    ftex_texture texture = *preview->texture;
    if (preview->view == FTEX_VIEW_RAW)
        texture.traits.swizzle[0] = '\0';
    const uint32_t across = ftex_block_width(texture.format),
                   down = ftex_block_height(texture.format);
    const uint32_t left = preview->region.x / across * across, top = y / down * down;
    const uint32_t width = preview->region.x + preview->region.width - left;
    const uint32_t rows = (uint32_t)ftex_round_up(STRIP_TEXELS / width, down);
    work->strip = (ftex_rect){left, top, width, FTEX_MIN(rows, work->end - top)};
    if (!ftex_read_blocks(&work->reader, &texture, preview->surface, work->strip, &work->blocks,
                          error))
        return false;
    if (preview->view != FTEX_VIEW_MODES)
        work->texels = ftex_sample_blocks(&work->reader, &texture, &work->blocks);
    return true;
}

/* Colours the blocks, on a row of the strip, whose mode is `least` or more. */
static void paint_modes(const band_state *work, uint32_t row, unsigned least)
{
    const ftex_format *format = work->blocks.format;
    const uint32_t across = ftex_block_width(format);
    for (uint32_t x = 0; x < work->strip.width; x += across) {
        unsigned mode = ftex_block_mode(format, ftex_block_at(&work->blocks, x, row));
        for (unsigned c = 0; mode >= least && c < 3; c++)
            memset(work->painted.channel[c] + x,
                   (uint8_t)(ftex_mode_color(format, mode) >> (16 - 8 * c)), across);
    }
}

/* Points `rows` at the view's channels for a row of the strip. */
static void paint_row(const band_state *work, uint32_t row, const uint8_t *rows[FTEX_CHANNELS])
{
    const ftex_preview *preview = work->preview;
    uint8_t *const *painted = work->painted.channel;
    const size_t count = work->strip.width;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        rows[c] = painted[c];
    if (preview->view == FTEX_VIEW_MODES) {
        paint_modes(work, row, 0);
        return;
    }
    const ftex_layout_info *layout = ftex_layout_of(preview->layout);
    const uint8_t *x = ftex_planes_row(&work->texels, layout->x, row);
    const uint8_t *y = ftex_planes_row(&work->texels, layout->y, row);
    switch (preview->view) {
    case FTEX_VIEW_NORMAL:
        rows[0] = x;
        rows[1] = y;
        work->painter->rebuild_z(x, y, painted[2], count);
        break;
    case FTEX_VIEW_RAW:
    case FTEX_VIEW_RGBA:
        for (unsigned c = 0; c < FTEX_CHANNELS; c++)
            rows[c] = ftex_planes_row(&work->texels, c, row);
        break;
    case FTEX_VIEW_LIT:
        work->painter->shade(x, y, work->light, painted[0], count);
        break;
    case FTEX_VIEW_X:
    case FTEX_VIEW_Y:
        rows[0] = preview->view == FTEX_VIEW_X ? x : y;
        break;
    case FTEX_VIEW_Z:
        work->painter->rebuild_z(x, y, painted[0], count);
        break;
    case FTEX_VIEW_INVALID:
        work->painter->mark_outside(x, y, preview->is_normal_map ? FTEX_OUTSIDE_DISC : INT_MAX,
                                    painted[0], painted[1], painted[2], count);
        if (ftex_mode_count(work->blocks.format))
            paint_modes(work, row, ftex_mode_count(work->blocks.format));
        break;
    default:
        rows[0] = ftex_planes_row(&work->texels, preview->view - FTEX_VIEW_R, row);
    }
}

/* The same for a row of the region. Rows are asked for in order. */
static bool view_row(band_state *work, uint32_t row, const uint8_t *rows[FTEX_CHANNELS],
                     ftex_error *error)
{
    const ftex_rect region = work->preview->region;
    uint32_t y = region.y + row;
    if (y >= work->strip.y + work->strip.height && !load_strip(work, y, error))
        return false;
    paint_row(work, y - work->strip.y, rows);
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        rows[c] += region.x - work->strip.x;
    return true;
}

/* Narrows or widens the totals of `depth` rows to the picture's width. */
static void resize_across(const band_state *work, const uint32_t *totals, uint32_t depth,
                          bool keep_largest, uint8_t *out)
{
    const span *columns = work->columns;
    for (uint32_t x = 0, width = work->preview->width; x < width; x++) {
        const uint32_t *from = totals + columns[x].start, count = columns[x].count;
        int64_t total = from[0];
        for (uint32_t i = 1; i < count; i++)
            total = keep_largest ? FTEX_MAX(total, from[i]) : total + from[i];
        out[x] =
            (uint8_t)(keep_largest
                          ? total
                          : (int)(((float)total + 0.5F * count * depth) / (float)(count * depth)));
    }
}

/* Points `rows` at one row of the picture, made from some rows of the region. */
static bool resized_row(band_state *work, span source, const uint8_t *rows[FTEX_CHANNELS],
                        ftex_error *error)
{
    const size_t width = work->preview->region.width;
    /* An average would let a lone bad texel vanish. */
    bool keep_largest = work->preview->view == FTEX_VIEW_INVALID;
    memset(work->totals, 0, work->channels * width * sizeof *work->totals);
    for (uint32_t row = source.start; row < source.start + source.count; row++) {
        if (!view_row(work, row, rows, error))
            return false;
        for (unsigned c = 0; c < work->channels; c++)
            work->painter->gather(rows[c], keep_largest, work->totals + c * width, width);
    }
    for (unsigned c = 0; c < work->channels; c++) {
        uint8_t *out = ftex_planes_row(&work->painted, c, 1);
        resize_across(work, work->totals + c * width, source.count, keep_largest, out);
        rows[c] = out;
    }
    return true;
}

static void mirror(uint8_t *row, uint32_t width, unsigned channels)
{
    for (uint8_t *right = row + (size_t)(width - 1) * channels; row < right;
         row += channels, right -= channels)
        for (unsigned c = 0; c < channels; c++) {
            uint8_t left = row[c];
            row[c] = right[c];
            right[c] = left;
        }
}

/* Row `y` of the stripes that stand for texels which the file has lost. */
static void draw_stripes(uint8_t *row, uint32_t y, uint32_t width, unsigned channels)
{
    static const uint8_t red[FTEX_CHANNELS] = {0x7A, 0x2E, 0x2E, 0xFF};
    static const uint8_t dark[FTEX_CHANNELS] = {0x1B, 0x1E, 0x24, 0xFF};
    for (uint32_t x = 0; x < width; x++)
        memcpy(row + (size_t)x * channels, (x + y) % 24 < 6 ? red : dark, channels);
}

/* `band` is counted as the rows are stored. */
static bool draw_band(band_state *work, span band, uint8_t *pixels, ftex_error *error)
{
    const ftex_preview *preview = work->preview;
    const ftex_rect region = preview->region;
    span last = rescale((span){band.start + band.count - 1, 1}, preview->height, region.height);
    work->end = FTEX_MIN(region.y + last.start + last.count, preview->readable_rows);
    const uint8_t *rows[FTEX_CHANNELS];
    for (uint32_t i = 0, previous = 0; i < band.count; i++) {
        span source = rescale((span){band.start + i, 1}, preview->height, region.height);
        size_t place = flips_rows(preview) ? band.count - 1 - i : i;
        uint8_t *out = pixels + place * preview->width * work->channels;
        if (region.y + source.start + source.count > preview->readable_rows) {
            draw_stripes(out, band.start + i, preview->width, work->channels);
            continue;
        }
        bool repeated = i > 0 && source.start == previous;
        if (!repeated && !(work->columns ? resized_row(work, source, rows, error)
                                         : view_row(work, source.start, rows, error)))
            return false;
        previous = source.start;
        work->painter->interleave(rows, work->channels, out, preview->width);
        if (flips_columns(preview))
            mirror(out, preview->width, work->channels);
    }
    return true;
}

static void prepare_to_resize(band_state *work)
{
    const ftex_preview *preview = work->preview;
    work->totals = ftex_alloc(sizeof *work->totals * work->channels * preview->region.width);
    work->columns = ftex_alloc_zeroed(preview->width, sizeof *work->columns);
    for (uint32_t x = 0; x < preview->width; x++)
        work->columns[x] = rescale((span){x, 1}, preview->width, preview->region.width);
}

static bool draw(const void *subject, uint32_t top, uint32_t count, uint8_t *pixels,
                 ftex_error *error)
{
    const ftex_preview *preview = subject;
    double azimuth = preview->light.azimuth / FTEX_DEGREES_PER_RADIAN;
    double elevation = preview->light.elevation / FTEX_DEGREES_PER_RADIAN;
    ftex_buffer painted = {0};
    const uint32_t overhang = 2 * ftex_block_width(preview->texture->format);
    uint32_t widest = FTEX_MAX(preview->region.width + overhang, preview->width);
    band_state work = {.preview = preview,
                       .painter = ftex_painter_build(),
                       .channels = channels_of(preview),
                       .light = {(float)(cos(azimuth) * cos(elevation)),
                                 (float)(sin(azimuth) * cos(elevation)), (float)sin(elevation)},
                       .painted = ftex_planes_reserve(&painted, widest, 2)};
    if (ftex_preview_is_resized(preview))
        prepare_to_resize(&work);
    span band = {flips_rows(preview) ? preview->height - top - count : top, count};
    bool drawn = draw_band(&work, band, pixels, error);
    ftex_reader_free(&work.reader);
    free(work.totals);
    free(work.columns);
    free(painted.data);
    return drawn;
}

ftex_drawing ftex_preview_drawing(const ftex_preview *preview)
{
    return (ftex_drawing){preview->width, preview->height, channels_of(preview), draw, preview};
}
