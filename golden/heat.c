#include "golden/heat.h"

#include <string.h>

#include "inspect/compare/kernels.h"
#include "inspect/image/png_writer.h"
#include "inspect/preview/board.h"
#include "inspect/preview/heat_scale.h"

enum { LONGEST = 2048, SHORTEST = 256, STRIP_TEXELS = 1 << 15 };
enum { SWATCH = 24, LEGEND_WIDTH = 256, LEGEND_HEIGHT = 44, LEGEND_PAPER = 0x30343F };

static const ftex_heat_step *steps_of(bool angles)
{
    return angles ? ftex_angle_steps : ftex_code_steps;
}

typedef struct measuring {
    const ftex_comparison *comparison;
    ftex_rect region;
    uint32_t shrink, columns;
    uint8_t level_of[FTEX_HOTTEST_ERROR + 1];
} measuring;

/* Raises `levels`, which starts at row `top` of the map, to the errors of an upright strip. */
static bool gather_strip(const measuring *work, ftex_reader *readers, ftex_rect strip, uint32_t top,
                         uint8_t *levels, ftex_error *error)
{
    const ftex_comparison *comparison = work->comparison;
    const ftex_traits *traits = &comparison->side[FTEX_GOLDEN].texture->traits;
    ftex_planes planes[FTEX_SIDES];
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        if (!ftex_read_side(&readers[s], comparison, s, ftex_upright(comparison, strip), &planes[s],
                            error))
            return false;
    uint16_t errors[FTEX_MAX_SIDE + FTEX_ROW_PADDING];
    for (uint32_t y = 0; y < strip.height; y++) {
        if (!ftex_texel_kernels()->errors(comparison, planes,
                                          traits->bottom_up ? strip.height - 1 - y : y, errors))
            continue;
        const size_t row = (strip.y - work->region.y + y) / work->shrink - top;
        uint8_t *cell = levels + row * work->columns;
        for (uint32_t x = 0, filled = 0; x < strip.width; x++) {
            unsigned off = errors[traits->right_to_left ? strip.width - 1 - x : x];
            *cell = FTEX_MAX(*cell, work->level_of[FTEX_MIN(off, FTEX_HOTTEST_ERROR)]);
            if (++filled == work->shrink) {
                filled = 0;
                cell++;
            }
        }
    }
    return true;
}

static bool measure_rows(const void *subject, uint32_t top, uint32_t count, uint8_t *levels,
                         ftex_error *error)
{
    const measuring *work = subject;
    const ftex_rect region = work->region;
    const uint32_t end = FTEX_MIN((top + count) * work->shrink, region.height);
    const uint32_t strip_height = (uint32_t)ftex_round_up(
        STRIP_TEXELS / region.width,
        ftex_block_height(work->comparison->side[FTEX_GOLDEN].texture->format));
    memset(levels, 0, (size_t)count * work->columns);
    ftex_reader readers[FTEX_SIDES] = {0};
    bool read = true;
    for (uint32_t y = top * work->shrink; read && y < end; y += strip_height) {
        ftex_rect strip = {region.x, region.y + y, region.width, FTEX_MIN(end - y, strip_height)};
        read = gather_strip(work, readers, strip, top, levels, error);
    }
    ftex_reader_free(&readers[FTEX_GOLDEN]);
    ftex_reader_free(&readers[FTEX_NEW]);
    return read;
}

bool ftex_measure_heat(const ftex_comparison *comparison, ftex_rect region, ftex_picture *levels,
                       ftex_error *error)
{
    const uint32_t shrink =
        (uint32_t)ftex_divide_up(FTEX_MAX(region.width, region.height), LONGEST);
    measuring work = {comparison, region, shrink,
                      .columns = (uint32_t)ftex_divide_up(region.width, shrink)};
    for (int level = 1; level < FTEX_HEAT_LEVELS; level++) {
        size_t least = steps_of(comparison->angles)[level].least;
        memset(work.level_of + least, level, sizeof work.level_of - least);
    }
    const uint32_t rows = (uint32_t)ftex_divide_up(region.height, shrink);
    return ftex_picture_draw(levels, (ftex_drawing){work.columns, rows, 1, measure_rows, &work},
                             error);
}

static ftex_picture draw_legend(uint32_t width, bool angles)
{
    const uint32_t zoom = FTEX_MAX(width / (2 * LEGEND_WIDTH), 1), margin = 8 * zoom;
    ftex_picture legend = {width, LEGEND_HEIGHT * zoom, 3, NULL};
    legend.pixels = ftex_alloc((size_t)3 * legend.width * legend.height);
    ftex_picture_fill(&legend, 0, 0, legend.width, legend.height, LEGEND_PAPER);
    ftex_picture_write_text(&legend, margin, 4 * zoom, width, zoom,
                            angles ? "Angle between the normals, in degrees"
                                   : "Largest error of a channel, in codes");
    for (unsigned level = 0; level < FTEX_HEAT_LEVELS; level++) {
        uint32_t left = margin + level * SWATCH * zoom;
        ftex_picture_fill(&legend, left, 17 * zoom, SWATCH * zoom, 10 * zoom,
                          ftex_heat_colors[level]);
        ftex_picture_write_text(&legend, left, 30 * zoom, SWATCH * zoom, zoom,
                                steps_of(angles)[level].label);
    }
    return legend;
}

typedef struct colored_map {
    const ftex_picture *levels;
    uint32_t grow;
    ftex_picture legend;
} colored_map;

static void color_row(const colored_map *map, uint32_t y, uint8_t *pixels)
{
    const uint8_t *levels = ftex_pixel(map->levels, 0, y / map->grow);
    const uint32_t columns = map->levels->width, grow = map->grow;
    for (uint32_t x = 0; x < columns; x++) {
        const uint32_t color = ftex_heat_colors[levels[x]];
        for (uint32_t i = 0; i < grow; i++, pixels += 3)
            memcpy(pixels,
                   (uint8_t[]){(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color}, 3);
    }
    memcpy(pixels, map->legend.pixels, (size_t)3 * (map->legend.width - columns * grow));
}

static bool color_rows(const void *subject, uint32_t top, uint32_t count, uint8_t *pixels,
                       ftex_error *error)
{
    (void)error;
    const colored_map *map = subject;
    const size_t pitch = (size_t)3 * map->legend.width;
    const uint32_t height = map->levels->height * map->grow;
    for (uint32_t y = top; y < top + count; y++, pixels += pitch)
        if (y < height)
            color_row(map, y, pixels);
        else
            memcpy(pixels, ftex_pixel(&map->legend, 0, y - height), pitch);
    return true;
}

bool ftex_write_heat_map(const char *path, const ftex_picture *levels, bool angles,
                         ftex_error *error)
{
    const uint32_t grow = FTEX_MAX(SHORTEST / FTEX_MAX(levels->width, levels->height), 1);
    const colored_map map = {levels, grow,
                             draw_legend(FTEX_MAX(levels->width * grow, LEGEND_WIDTH), angles)};
    const ftex_drawing drawing = {map.legend.width, levels->height * grow + map.legend.height, 3,
                                  color_rows, &map};
    bool written = ftex_png_write(path, drawing, error);
    free(map.legend.pixels);
    return written;
}
