/* The mip is measured a cell at a time, and cells whose changes touch are joined. */
#include "golden/report_edits.h"

#include "support/os/parallel.h"

enum {
    CELL = 64, /* small enough to be seen whole at texel size */
    REACH = 4, /* changes no more than a block apart are one edit */
    /* Up to one texel in so many may change before the changes count as a new encode, in which
     * only blocks past its noise are edits. A new encode changes most texels. */
    SPARSE = 8,
    /* Two versions of one encoder differ in few blocks, but all over the picture. */
    MOST_FAINT_CELLS = 64,
};

typedef struct cell {
    ftex_pair_edit edit; /* its box holds the blocks past noise */
    ftex_rect changed;
} cell;

typedef struct position {
    uint32_t column, row;
} position;

typedef struct grid {
    ftex_comparison comparison;
    const ftex_mip_result *mip;
    uint32_t columns, rows;
    cell *cells; /* in the stored order */
} grid;

static cell *cell_at(const grid *map, position at)
{
    return &map->cells[(size_t)at.row * map->columns + at.column];
}

static bool are_near(ftex_rect a, ftex_rect b, uint32_t reach)
{
    return a.width && b.width && a.x < b.x + b.width + reach && b.x < a.x + a.width + reach &&
           a.y < b.y + b.height + reach && b.y < a.y + a.height + reach;
}

static bool measure_row(void *context, size_t row, ftex_error *error)
{
    const grid *map = context;
    const ftex_comparison *comparison = &map->comparison;
    for (uint32_t column = 0; column < map->columns; column++) {
        const uint32_t x = column * CELL, y = (uint32_t)row * CELL;
        const ftex_rect part = {x, y, FTEX_MIN(CELL, comparison->width - x),
                                FTEX_MIN(CELL, comparison->height - y)};
        if (!are_near(ftex_upright(comparison, part), map->mip->difference.changed_box, 0))
            continue;
        ftex_difference difference;
        ftex_excess_table excess;
        if (!ftex_measure_part(comparison, part, &difference, &excess, error))
            return false;
        map->cells[row * map->columns + column] =
            (cell){.edit = {.box = ftex_box_past_noise(&excess, &map->mip->judgement.noise),
                            .worst = {difference.worst_x, difference.worst_y, 1, 1},
                            .strength = difference.blocks.max_excess + difference.worst},
                   .changed = difference.changed_box};
    }
    return true;
}

/* Where there is no noise, every change is an edit, however faint. */
static void admit_faint_changes(const grid *map)
{
    const ftex_difference *whole = &map->mip->difference;
    const size_t count = (size_t)map->columns * map->rows;
    size_t faint = 0;
    for (size_t i = 0; i < count; i++)
        faint += map->cells[i].changed.width && !map->cells[i].edit.box.width;
    if (whole->changed_texels > whole->texels / SPARSE || faint > MOST_FAINT_CELLS)
        return;
    for (size_t i = 0; i < count; i++)
        map->cells[i].edit.box = map->cells[i].changed;
}

static void join(ftex_pair_edit *whole, const ftex_pair_edit *part)
{
    const ftex_rect box = part->box;
    if (!whole->box.width || part->strength > whole->strength) {
        const ftex_rect middle = {box.x + box.width / 2, box.y + box.height / 2, 1, 1};
        whole->worst = are_near(part->worst, box, 0) ? part->worst : middle;
        whole->strength = part->strength;
    }
    ftex_rect_include(&whole->box, box);
}

/* Joins a cell's edit with all that it leads to, and marks their cells as taken by emptying
 * `changed`. `queue` has room for every cell. */
static ftex_pair_edit take_edit(const grid *map, position first, position *queue)
{
    ftex_pair_edit whole = {.mip = map->mip};
    size_t count = 0;
    queue[count++] = first;
    cell_at(map, first)->changed.width = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t column = queue[i].column, row = queue[i].row;
        const ftex_pair_edit *part = &cell_at(map, queue[i])->edit;
        join(&whole, part);
        for (uint32_t y = row - (row > 0); y <= row + 1 && y < map->rows; y++)
            for (uint32_t x = column - (column > 0); x <= column + 1 && x < map->columns; x++) {
                cell *other = cell_at(map, (position){x, y});
                if (!other->changed.width || !are_near(part->box, other->edit.box, REACH + 1))
                    continue;
                other->changed.width = 0;
                queue[count++] = (position){x, y};
            }
    }
    return whole;
}

static int strongest_first(const void *left, const void *right)
{
    const ftex_pair_edit *a = left, *b = right;
    if (a->strength != b->strength)
        return a->strength > b->strength ? -1 : 1;
    if (a->mip != b->mip)
        return a->mip < b->mip ? -1 : 1;
    if (a->worst.y != b->worst.y)
        return a->worst.y < b->worst.y ? -1 : 1;
    return (a->worst.x > b->worst.x) - (a->worst.x < b->worst.x);
}

static void collect_edits(const grid *map, ftex_pair_edits *edits)
{
    position *queue = ftex_alloc(sizeof *queue * map->columns * map->rows);
    for (position at = {0}; at.row < map->rows; at.row++)
        for (at.column = 0; at.column < map->columns; at.column++)
            if (cell_at(map, at)->changed.width && cell_at(map, at)->edit.box.width)
                FTEX_PUSH(edits->items, edits->count, take_edit(map, at, queue));
    free(queue);
}

static bool add_edits_of(const ftex_pair *pair, const ftex_mip_result *mip, ftex_pair_edits *edits,
                         ftex_error *error)
{
    grid map = {.comparison = ftex_mip_comparison(pair, mip), .mip = mip};
    map.comparison.angles = false;
    map.columns = (uint32_t)ftex_divide_up(map.comparison.width, CELL);
    map.rows = (uint32_t)ftex_divide_up(map.comparison.height, CELL);
    map.cells = ftex_alloc_zeroed((size_t)map.columns * map.rows, sizeof *map.cells);
    bool measured = ftex_parallel_try_if(mip->difference.texels >= FTEX_TEXELS_WORTH_SHARING,
                                         map.rows, measure_row, &map, error);
    if (measured) {
        admit_faint_changes(&map);
        collect_edits(&map, edits);
    }
    free(map.cells);
    return measured;
}

bool ftex_find_pair_edits(const ftex_pair *pair, ftex_pair_edits *edits, ftex_error *error)
{
    *edits = (ftex_pair_edits){0};
    if (pair->cause == FTEX_CAUSE_RESIZED)
        return true;
    const ftex_mip_result *settled = NULL; /* a mip that explains the rest of its chain */
    for (size_t i = 0; i < pair->mip_count; i++) {
        const ftex_mip_result *mip = &pair->mips[i];
        const ftex_cause cause = mip->judgement.cause;
        const bool is_first = i == 0 || mip[-1].chain != mip->chain;
        const bool is_echo =
            !is_first && mip[-1].difference.changed_texels && mip->judgement.is_noise;
        if ((settled && settled->chain == mip->chain) || is_echo || !mip->difference.changed_texels)
            continue;
        const bool is_one_mistake = cause && cause != FTEX_CAUSE_LOCAL_EDIT;
        const size_t before = edits->count;
        if (!is_one_mistake && !add_edits_of(pair, mip, edits, error))
            return false;
        if (is_one_mistake || edits->count > before)
            settled = mip;
    }
    if (edits->count > 1)
        qsort(edits->items, edits->count, sizeof *edits->items, strongest_first);
    return true;
}
