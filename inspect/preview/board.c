#include "inspect/preview/board.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <stb_easy_font.h>

#include "inspect/image/png_writer.h"

enum { PAPER = 0x1B1E24, INK = 0xE8EAEE, MARK = 0xFFE000, MARK_EDGE = 0x000000 };
enum { SMALLEST_CELL = 8, SMALL_CELL = 256, LARGE_CELL = 512, LINE_HEIGHT = 12, GAP = 8 };

typedef struct panel {
    ftex_preview preview;
    char label[64];
    ftex_rect mark;
} panel;

typedef struct grid {
    uint32_t columns, rows, cell_width, cell_height;
    uint32_t zoom; /* of the text and the gaps */
} grid;

void ftex_picture_fill(const ftex_picture *picture, int64_t left, int64_t top, int64_t width,
                       int64_t height, uint32_t color)
{
    const uint8_t rgb[3] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color};
    int64_t right = FTEX_MIN(left + width, picture->width);
    int64_t bottom = FTEX_MIN(top + height, picture->height);
    for (int64_t y = FTEX_MAX(top, 0); y < bottom; y++)
        for (int64_t x = FTEX_MAX(left, 0); x < right; x++)
            memcpy(ftex_pixel(picture, (uint32_t)x, (uint32_t)y), rgb, sizeof rgb);
}

/* A band of `thickness` pixels, `distance` outside a rectangle. */
static void outline(const ftex_picture *picture, ftex_rect rect, int64_t distance,
                    int64_t thickness, uint32_t color)
{
    int64_t reach = distance + thickness, left = rect.x - reach, top = rect.y - reach;
    int64_t width = rect.width + 2 * reach, height = rect.height + 2 * reach;
    ftex_picture_fill(picture, left, top, width, thickness, color);
    ftex_picture_fill(picture, left, top + height - thickness, width, thickness, color);
    ftex_picture_fill(picture, left, top, thickness, height, color);
    ftex_picture_fill(picture, left + width - thickness, top, thickness, height, color);
}

void ftex_picture_write_text(const ftex_picture *picture, uint32_t x, uint32_t y, uint32_t room,
                             uint32_t zoom, const char *text)
{
    for (uint32_t end = x + room; *text; text++) {
        if ((*text & 0xC0) == 0x80)
            continue;
        char letter[2] = {*text >= ' ' && *text <= '~' ? *text : '?'};
        uint32_t advance = (uint32_t)stb_easy_font_width(letter) * zoom;
        if (x + advance > end)
            return;
        float quads[32][4][4]; /* by corner: x, y, z and colour */
        int count = stb_easy_font_print(0, 0, letter, NULL, quads, sizeof quads);
        for (int i = 0; i < count; i++) {
            const float *from = quads[i][0], *to = quads[i][2];
            ftex_picture_fill(picture, x + (int64_t)from[0] * zoom, y + (int64_t)from[1] * zoom,
                              (int64_t)(to[0] - from[0]) * zoom, (int64_t)(to[1] - from[1]) * zoom,
                              INK);
        }
        x += advance;
    }
}

static bool paste(const ftex_picture *picture, uint32_t left, uint32_t top,
                  const ftex_preview *preview, ftex_error *error)
{
    ftex_picture part;
    if (!ftex_picture_draw(&part, ftex_preview_drawing(preview), error))
        return false;
    for (uint32_t y = 0; y < part.height; y++) {
        const uint8_t *from = ftex_pixel(&part, 0, y);
        uint8_t *to = ftex_pixel(picture, left, top + y);
        if (part.channels == 3)
            memcpy(to, from, (size_t)3 * part.width);
        for (uint32_t x = 0; part.channels == 1 && x < part.width; x++)
            memset(to + 3 * x, from[x], 3);
    }
    free(part.pixels);
    return true;
}

static bool draw_panel(const ftex_picture *picture, uint32_t left, uint32_t top, const panel *item,
                       ftex_error *error)
{
    ftex_preview preview = item->preview;
    preview.opaque = true;
    /* A frame that is neither black nor white shows up an edge that is. */
    outline(picture, (ftex_rect){left, top, preview.width, preview.height}, 0, 1, 0x6B7280);
    if (!paste(picture, left, top, &preview, error))
        return false;
    if (item->mark.width) {
        ftex_rect place = ftex_preview_locate(&preview, item->mark);
        place.x += left;
        place.y += top;
        outline(picture, place, 0, 4, MARK_EDGE);
        outline(picture, place, 1, 2, MARK);
    }
    return true;
}

static uint32_t grid_width(const grid *layout)
{
    return layout->columns * (layout->cell_width + GAP * layout->zoom) + GAP * layout->zoom;
}

/* Where a row's label starts; the title takes the line above the first. */
static uint32_t row_top(const grid *layout, uint32_t row)
{
    uint32_t heading = (LINE_HEIGHT + GAP) * layout->zoom;
    return heading + GAP * layout->zoom + row * (layout->cell_height + heading);
}

static bool draw_board(ftex_picture *picture, const char *title, const panel *panels,
                       uint32_t count, const grid *layout, ftex_error *error)
{
    const uint32_t zoom = layout->zoom, gap = GAP * zoom;
    *picture = (ftex_picture){grid_width(layout), row_top(layout, layout->rows), 3, NULL};
    picture->pixels = ftex_alloc((size_t)picture->width * picture->height * 3);
    ftex_picture_fill(picture, 0, 0, picture->width, 1, PAPER);
    for (uint32_t y = 1; y < picture->height; y++)
        memcpy(ftex_pixel(picture, 0, y), picture->pixels, (size_t)picture->width * 3);
    ftex_picture_write_text(picture, gap, gap, picture->width - 2 * gap, zoom, title);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t left = gap + i % layout->columns * (layout->cell_width + gap);
        uint32_t top = row_top(layout, i / layout->columns);
        ftex_picture_write_text(picture, left, top, layout->cell_width, zoom, panels[i].label);
        if (!draw_panel(picture, left, top + LINE_HEIGHT * zoom, &panels[i], error)) {
            free(picture->pixels);
            return false;
        }
    }
    return true;
}

static panel panel_of(ftex_preview preview, uint32_t level, const char *remark, ftex_rect mark)
{
    panel item = {.preview = preview, .mark = mark};
    snprintf(item.label, sizeof item.label, "mip %" PRIu32 "  %" PRIu32 "x%" PRIu32 "  %s", level,
             preview.surface->width, preview.surface->height, remark);
    return item;
}

/* Small textures get a whole multiple of their size, so that their texels come out even. */
static uint32_t cell_for(ftex_rect region)
{
    uint32_t side = FTEX_MAX(region.width, region.height);
    return FTEX_MIN((uint32_t)ftex_round_up(SMALL_CELL, side), LARGE_CELL);
}

/* Sizes `first` to the cell, and lays out cells of its shape, wide enough for their labels. */
static grid sheet_grid(ftex_preview *first, uint32_t count, uint32_t cell)
{
    ftex_preview_scale(first, cell);
    grid layout = {.columns = 1,
                   .cell_width = FTEX_MAX(first->width, FTEX_MIN(cell, SMALL_CELL)),
                   .cell_height = first->height,
                   .zoom = cell < SMALL_CELL ? 1 : 2};
    while (layout.columns * layout.columns < count)
        layout.columns++;
    layout.rows = (uint32_t)ftex_divide_up(count, layout.columns);
    return layout;
}

bool ftex_draw_sheet(ftex_picture *picture, const char *title, const ftex_preview *mips,
                     uint32_t count, uint32_t longest, ftex_error *error)
{
    ftex_preview first = mips[0];
    uint32_t cell = cell_for(first.region);
    grid layout = sheet_grid(&first, count, cell);
    while (grid_width(&layout) > longest || row_top(&layout, layout.rows) > longest) {
        if (--cell < SMALLEST_CELL)
            return FTEX_FAIL(error,
                             "a sheet of %" PRIu32 " mips does not fit in %" PRIu32 " pixels",
                             count, longest);
        layout = sheet_grid(&first, count, cell);
    }
    panel panels[FTEX_MAX_MIPS];
    for (uint32_t level = 0; level < count; level++) {
        const char *remark =
            ftex_is_whole(mips[level].texture, mips[level].surface) ? "" : "damaged";
        panels[level] = panel_of(mips[level], level, remark, (ftex_rect){0});
        panels[level].preview.width = first.width;
        panels[level].preview.height = first.height;
    }
    return draw_board(picture, title, panels, count, &layout, error);
}

/* A square around the region, with as much again on each side. */
static ftex_rect surroundings(ftex_rect region, const ftex_surface *surface)
{
    uint32_t side = 32;
    while (side < 3 * FTEX_MAX(region.width, region.height))
        side *= 2;
    uint32_t width = FTEX_MIN(side, surface->width), height = FTEX_MIN(side, surface->height);
    uint32_t x = region.x - FTEX_MIN(region.x, (width - region.width) / 2);
    uint32_t y = region.y - FTEX_MIN(region.y, (height - region.height) / 2);
    return (ftex_rect){FTEX_MIN(x, surface->width - width), FTEX_MIN(y, surface->height - height),
                       width, height};
}

bool ftex_write_marked_png(const char *path, const char *title, ftex_preview whole, uint32_t level,
                           ftex_rect region, ftex_error *error)
{
    region = ftex_preview_clip(&whole, region);
    panel panels[4];
    uint32_t count = 0;
    if (level > 0 && whole.surface[-1].sound) {
        ftex_preview parent = whole;
        parent.readable_rows = (--parent.surface)->height;
        ftex_preview_crop(&parent,
                          (ftex_rect){0, 0, parent.surface->width, parent.surface->height});
        panels[count++] = panel_of(parent, level - 1, "for comparison", (ftex_rect){0});
    }
    panels[count++] = panel_of(whole, level, ftex_view_name(whole.view), region);
    if (whole.is_normal_map) {
        panels[count++] = panel_of(whole, level, ftex_view_name(FTEX_VIEW_LIT), region);
        panels[count - 1].preview.view = FTEX_VIEW_LIT;
    }
    ftex_rect around = surroundings(region, whole.surface);
    if (region.width && (around.width < whole.width || around.height < whole.height)) {
        panels[count++] = panel_of(whole, level, "close-up", region);
        ftex_preview_crop(&panels[count - 1].preview, around);
    }

    grid layout = {.columns = count == 4 ? 2 : count, .rows = count == 4 ? 2 : 1, .zoom = 2};
    layout.cell_width = LARGE_CELL;
    for (uint32_t i = 0; i < count; i++) {
        ftex_preview_scale(&panels[i].preview, layout.cell_width);
        layout.cell_height = FTEX_MAX(layout.cell_height, panels[i].preview.height);
    }
    ftex_picture picture;
    if (!draw_board(&picture, title, panels, count, &layout, error))
        return false;
    bool written = ftex_png_write(path, ftex_picture_drawing(&picture), error);
    free(picture.pixels);
    return written;
}
