#include "inspect/measure/misfits.h"

#include "inspect/texture/reader.h"

enum { SIDE = FTEX_MISFIT_SIDE, ROWS_AT_ONCE = 16, REACH = 2 };

/* The 2x2 texels of a cell that miss most. */
typedef struct cell {
    uint8_t error;   /* their mean, in codes; 0 once the cell belongs to a place */
    uint8_t quarter; /* which they are, by rows */
} cell;

typedef struct grid {
    const ftex_surface *mip;
    uint32_t columns, rows;
    cell *cells;
} grid;

static void measure_channel(const ftex_planes *parent, const ftex_planes *child, unsigned channel,
                            uint32_t top, const grid *map)
{
    for (uint32_t y = 0; y + 1 < child->height; y += 2)
        for (uint32_t x = 0; x + 1 < child->width; x += 2) {
            unsigned sum = 0;
            for (uint32_t i = 0; i < 4; i++) {
                const uint8_t *above =
                    ftex_planes_row(parent, channel, 2 * (y + i / 2)) + 2 * (x + i % 2);
                const int box =
                    above[0] + above[1] + above[parent->stride] + above[parent->stride + 1];
                sum +=
                    (unsigned)abs(box - 4 * ftex_planes_row(child, channel, y + i / 2)[x + i % 2]);
            }
            cell *it = &map->cells[(size_t)(top + y) / SIDE * map->columns + x / SIDE];
            if (sum / 16 > it->error)
                *it = (cell){(uint8_t)(sum / 16), (uint8_t)(y % SIDE + x % SIDE / 2)};
        }
}

static bool measure_cells(const ftex_survey *survey, const grid *map, ftex_error *error)
{
    const ftex_surface *mip = map->mip;
    const unsigned channels =
        survey->layout ? survey->channels : survey->channels & ~(1U << FTEX_ALPHA);
    ftex_reader above = {0}, below = {0};
    bool read = true;
    for (uint32_t top = 0; read && top + 1 < mip->height && mip->width > 1; top += ROWS_AT_ONCE) {
        const uint32_t rows = FTEX_MIN(mip->height - top, ROWS_AT_ONCE);
        ftex_planes parent, child;
        read =
            ftex_read_texels(&above, survey->texture, mip - 1,
                             (ftex_rect){0, 2 * top, 2 * mip->width, 2 * rows}, &parent, error) &&
            ftex_read_texels(&below, survey->texture, mip, (ftex_rect){0, top, mip->width, rows},
                             &child, error);
        for (unsigned c = 0; read && c < FTEX_CHANNELS; c++)
            if (channels >> c & 1)
                measure_channel(&parent, &child, c, top, map);
    }
    ftex_reader_free(&above);
    ftex_reader_free(&below);
    return read;
}

/* Returns the sum of the squared errors, and gives their median. */
static double summarise(const grid *map, unsigned *median)
{
    const size_t count = (size_t)map->columns * map->rows;
    size_t histogram[256] = {0};
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        histogram[map->cells[i].error]++;
        squares += map->cells[i].error * map->cells[i].error;
    }
    *median = 0;
    for (size_t seen = histogram[0]; 2 * seen < count; seen += histogram[*median])
        ++*median;
    return squares;
}

typedef struct position {
    uint16_t column, row;
} position;

static void add_cell(const grid *map, position at, ftex_misfit *place)
{
    cell *it = &map->cells[at.row * map->columns + at.column];
    const uint32_t x = at.column * SIDE, y = at.row * SIDE;
    ftex_rect_include(&place->box, (ftex_rect){x, y, FTEX_MIN(map->mip->width - x, SIDE),
                                               FTEX_MIN(map->mip->height - y, SIDE)});
    if (it->error > place->worst.error)
        place->worst = (ftex_spot){it->error, x + it->quarter % 2 * 2, y + it->quarter / 2 * 2};
    place->share += it->error * it->error;
    it->error = 0;
}

/* Takes a cell, and all that it leads to. `queue` has room for every cell. */
static ftex_misfit take_place(const grid *map, position first, unsigned least, position *queue)
{
    ftex_misfit place = {0};
    size_t count = 0;
    add_cell(map, queue[count++] = first, &place);
    for (size_t i = 0; i < count; i++) {
        const uint32_t column = queue[i].column, row = queue[i].row;
        for (uint32_t y = row - FTEX_MIN(row, REACH); y <= row + REACH && y < map->rows; y++)
            for (uint32_t x = column - FTEX_MIN(column, REACH);
                 x <= column + REACH && x < map->columns; x++)
                if (map->cells[y * map->columns + x].error > least)
                    add_cell(map, queue[count++] = (position){(uint16_t)x, (uint16_t)y}, &place);
    }
    return place;
}

static void keep_if_among_worst(ftex_misfits *misfits, ftex_misfit place)
{
    size_t at = misfits->count;
    misfits->count = FTEX_MIN(at + 1, FTEX_MOST_MISFITS);
    for (; at > 0 && place.worst.error > misfits->items[at - 1].worst.error; at--)
        if (at < FTEX_MOST_MISFITS)
            misfits->items[at] = misfits->items[at - 1];
    if (at < FTEX_MOST_MISFITS)
        misfits->items[at] = place;
}

bool ftex_find_misfits(const ftex_survey *survey, uint32_t level, unsigned least,
                       ftex_misfits *misfits, ftex_error *error)
{
    enum { FAR_MORE = 4 }; /* than the median, which a sharp filter raises everywhere */
    const ftex_surface *mip = &survey->mips[level];
    grid map = {mip, (uint32_t)ftex_divide_up(mip->width, SIDE),
                (uint32_t)ftex_divide_up(mip->height, SIDE), NULL};
    const uint32_t count = map.columns * map.rows;
    map.cells = ftex_try_alloc_zeroed(count, sizeof *map.cells, error);
    position *queue = map.cells ? ftex_try_alloc(count * sizeof *queue, error) : NULL;
    const bool read = queue && measure_cells(survey, &map, error);
    misfits->count = 0;
    if (read) {
        unsigned median;
        const double squares = summarise(&map, &median);
        least = FTEX_MAX(least, FAR_MORE * median);
        for (position at = {0}; at.row < map.rows; at.row++)
            for (at.column = 0; at.column < map.columns; at.column++) {
                if (map.cells[at.row * map.columns + at.column].error <= least)
                    continue;
                ftex_misfit place = take_place(&map, at, least, queue);
                place.share /= squares;
                keep_if_among_worst(misfits, place);
            }
    }
    free(map.cells);
    free(queue);
    return read;
}
