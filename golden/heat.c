#include "golden/heat.h"

#include <stdio.h>
#include <string.h>

#include "inspect/compare/kernels.h"
#include "inspect/image/png_writer.h"
#include "inspect/preview/board.h"
#include "support/base/json.h"

enum { LONGEST = 2048, SHORTEST = 256, STRIP_TEXELS = 1 << 15 };
enum { STEPS = 10, SWATCH = 24, LEGEND_WIDTH = 256, LEGEND_HEIGHT = 44 };

/* Each step doubles, and is lighter than the last, so the scale also reads in grey. */
static const uint32_t colors[STEPS] = {0x000000, 0x1F1A5E, 0x4B1C86, 0x7B2382, 0xAB3070,
                                       0xD64B4E, 0xF27229, 0xFBA40F, 0xF7D83F, 0xFFFFD9};
static const uint16_t least_angle[STEPS] = {0, 1, 50, 100, 200, 400, 800, 1600, 3200, 6400};
static const uint16_t least_codes[STEPS] = {0, 1, 2, 3, 4, 8, 16, 32, 64, 128};

typedef struct heat_map {
    const ftex_comparison *comparison;
    ftex_rect region;
    uint32_t shrink, grow; /* one of them is 1 */
    uint32_t width, height;
    ftex_picture legend;
    uint8_t step_of[6400 + 1]; /* by error, up to where the last step starts */
} heat_map;

static void label_step(char *label, size_t size, bool angles, unsigned step)
{
    if (angles && step == 1)
        snprintf(label, size, ">0");
    else
        snprintf(label, size, "%g",
                 angles ? (double)least_angle[step] / FTEX_STEPS_PER_DEGREE : least_codes[step]);
}

cJSON *ftex_heat_scale_json(bool angles)
{
    cJSON *scale = cJSON_CreateArray();
    for (unsigned step = 0; step < STEPS; step++) {
        cJSON *item = ftex_json_add_element(scale);
        char text[16];
        label_step(text, sizeof text, angles, step);
        cJSON_AddStringToObject(item, "from", text);
        snprintf(text, sizeof text, "#%06x", (unsigned)colors[step]);
        cJSON_AddStringToObject(item, "color", text);
    }
    return scale;
}

static ftex_picture draw_legend(uint32_t width, bool angles)
{
    const uint32_t zoom = FTEX_MAX(width / (2 * LEGEND_WIDTH), 1), margin = 8 * zoom;
    ftex_picture legend = {width, LEGEND_HEIGHT * zoom, 3, NULL};
    legend.pixels = ftex_alloc((size_t)3 * legend.width * legend.height);
    ftex_picture_fill(&legend, 0, 0, legend.width, legend.height, 0x30343F);
    ftex_picture_write_text(&legend, margin, 4 * zoom, width, zoom,
                            angles ? "Angle between the normals, in degrees"
                                   : "Largest error of a channel, in codes");
    for (unsigned step = 0; step < STEPS; step++) {
        char label[16];
        label_step(label, sizeof label, angles, step);
        uint32_t left = margin + step * SWATCH * zoom;
        ftex_picture_fill(&legend, left, 17 * zoom, SWATCH * zoom, 10 * zoom, colors[step]);
        ftex_picture_write_text(&legend, left, 30 * zoom, SWATCH * zoom, zoom, label);
    }
    return legend;
}

/* Raises `worst`, which has a cell for each `shrink` texels, to the errors of an upright strip. */
static bool gather_strip(const heat_map *map, ftex_reader *readers, ftex_rect strip,
                         uint32_t first_row, uint16_t *worst, ftex_error *error)
{
    const ftex_comparison *comparison = map->comparison;
    const ftex_traits *traits = &comparison->side[FTEX_GOLDEN].texture->traits;
    const size_t columns = map->width / map->grow;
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
        uint16_t *cell =
            worst + ((strip.y - map->region.y + y) / map->shrink - first_row) * columns;
        for (uint32_t x = 0, filled = 0; x < strip.width; x++) {
            *cell = FTEX_MAX(*cell, errors[traits->right_to_left ? strip.width - 1 - x : x]);
            if (++filled == map->shrink) {
                filled = 0;
                cell++;
            }
        }
    }
    return true;
}

static void paint_row(const heat_map *map, const uint16_t *worst, uint8_t *pixels)
{
    for (uint32_t cell = 0, grow = map->grow, cells = map->width / grow; cell < cells; cell++) {
        uint32_t color = colors[map->step_of[FTEX_MIN(worst[cell], sizeof map->step_of - 1)]];
        for (uint32_t i = 0; i < grow; i++, pixels += 3)
            memcpy(pixels,
                   (uint8_t[]){(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color}, 3);
    }
    memset(pixels, 0x30, (size_t)3 * (map->legend.width - map->width));
}

static bool draw(const void *subject, uint32_t top, uint32_t count, uint8_t *pixels,
                 ftex_error *error)
{
    const heat_map *map = subject;
    const ftex_rect region = map->region;
    const size_t pitch = (size_t)3 * map->legend.width, columns = map->width / map->grow;
    const uint32_t end = FTEX_MIN(top + count, map->height);
    for (uint32_t y = FTEX_MAX(top, map->height); y < top + count; y++)
        memcpy(pixels + (y - top) * pitch, ftex_pixel(&map->legend, 0, y - map->height), pitch);
    if (top >= end)
        return true;
    const uint32_t first_row = top / map->grow, end_row = (end - 1) / map->grow + 1;
    const uint32_t last = FTEX_MIN(end_row * map->shrink, region.height);
    const uint32_t strip_height = (uint32_t)ftex_round_up(STRIP_TEXELS / region.width, 4);
    uint16_t *worst = ftex_alloc_zeroed((end_row - first_row) * columns, sizeof *worst);
    ftex_reader readers[FTEX_SIDES] = {0};
    bool read = true;
    for (uint32_t y = first_row * map->shrink; read && y < last; y += strip_height) {
        ftex_rect strip = {region.x, region.y + y, region.width, FTEX_MIN(last - y, strip_height)};
        read = gather_strip(map, readers, strip, first_row, worst, error);
    }
    for (uint32_t y = top; y < end; y++)
        paint_row(map, worst + (y / map->grow - first_row) * columns, pixels + (y - top) * pitch);
    ftex_reader_free(&readers[FTEX_GOLDEN]);
    ftex_reader_free(&readers[FTEX_NEW]);
    free(worst);
    return read;
}

bool ftex_write_heat_map(const char *path, const ftex_comparison *comparison, ftex_rect region,
                         ftex_rect *map, ftex_error *error)
{
    const uint32_t longest = FTEX_MAX(region.width, region.height);
    heat_map heat = {.comparison = comparison,
                     .region = region,
                     .shrink = (uint32_t)ftex_divide_up(longest, LONGEST),
                     .grow = FTEX_MAX(SHORTEST / longest, 1)};
    heat.width = (uint32_t)ftex_divide_up(region.width, heat.shrink) * heat.grow;
    heat.height = (uint32_t)ftex_divide_up(region.height, heat.shrink) * heat.grow;
    heat.legend = draw_legend(FTEX_MAX(heat.width, LEGEND_WIDTH), comparison->angles);
    for (int step = 1; step < STEPS; step++) {
        size_t least = (comparison->angles ? least_angle : least_codes)[step];
        memset(heat.step_of + least, step, sizeof heat.step_of - least);
    }
    *map = (ftex_rect){0, 0, heat.width, heat.height};
    ftex_drawing drawing = {heat.legend.width, heat.height + heat.legend.height, 3, draw, &heat};
    bool written = ftex_png_write(path, drawing, error);
    free(heat.legend.pixels);
    return written;
}
