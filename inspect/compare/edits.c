/* The surface is measured a cell at a time, and cells whose changes lie close are joined. */
#include "inspect/compare/edits.h"

#include "support/os/parallel.h"

enum {
    REACH = 12, /* changes that are no further apart are one edit */
    SPARSE = 8, /* a new encode changes far more than one texel in so many */
    /* Two versions of one encoder differ in few blocks, but all over the picture. */
    MOST_FAINT_EDITS = 64,
};

typedef struct cell {
    ftex_edit edit; /* its box is empty if there is none */
    bool is_taken;
} cell;

typedef struct grid {
    ftex_comparison comparison;
    ftex_rect changed_box;
    const ftex_noise *noise; /* NULL if every change is an edit */
    uint32_t cell_width, cell_height, columns, rows;
    cell *cells;              /* in the stored order */
    ftex_difference *insides; /* one for each row */
} grid;

bool ftex_changes_are_sparse(const ftex_difference *difference)
{
    return difference->changed_texels <= difference->texels / SPARSE;
}

static bool are_near(ftex_rect a, ftex_rect b, uint32_t reach)
{
    return a.width && b.width && a.x < b.x + b.width + reach && b.x < a.x + a.width + reach &&
           a.y < b.y + b.height + reach && b.y < a.y + a.height + reach;
}

/* Takes all of a part for one edit. */
static bool measure_edit(const grid *map, ftex_rect part, ftex_edit *edit,
                         ftex_difference *difference, ftex_error *error)
{
    *edit = (ftex_edit){0};
    if (!are_near(ftex_upright(&map->comparison, part), map->changed_box, 0))
        return true;
    ftex_excess_table excess;
    if (!ftex_measure_part(&map->comparison, part, difference, &excess, error))
        return false;
    *edit = (ftex_edit){.box = map->noise ? ftex_box_past_noise(&excess, map->noise)
                                          : difference->changed_box,
                        .worst = {difference->worst_x, difference->worst_y, 1, 1},
                        .strength = difference->blocks.max_excess + difference->worst};
    return true;
}

/* Rows are numbered so that a stream is read from its top down. */
static bool measure_row(void *context, size_t index, ftex_error *error)
{
    const grid *map = context;
    const ftex_comparison *comparison = &map->comparison;
    const size_t row = comparison->side[FTEX_GOLDEN].flip_y ? map->rows - 1 - index : index;
    const uint32_t y = (uint32_t)row * map->cell_height;
    const ftex_rect band = {0, y, comparison->width,
                            FTEX_MIN(map->cell_height, comparison->height - y)};
    ftex_edit in_band;
    ftex_difference inside;
    if (!measure_edit(map, band, &in_band, &inside, error))
        return false;
    for (uint32_t column = 0; column < map->columns; column++) {
        const uint32_t x = column * map->cell_width;
        const ftex_rect part = {x, y, FTEX_MIN(map->cell_width, band.width - x), band.height};
        ftex_edit *edit = &map->cells[row * map->columns + column].edit;
        if (are_near(ftex_upright(comparison, part), in_band.box, 0) &&
            !measure_edit(map, part, edit, &inside, error))
            return false;
        if (edit->box.width == 0)
            continue;
        if (map->noise && !ftex_measure_part(comparison, ftex_upright(comparison, edit->box),
                                             &inside, NULL, error))
            return false;
        inside.texels = (uint64_t)edit->box.width * edit->box.height;
        ftex_add_tallies(&map->insides[row], &inside);
        map->insides[row].texels += inside.texels;
    }
    return true;
}

static void join(ftex_edit *whole, const ftex_edit *part)
{
    const ftex_rect box = part->box;
    if (!whole->box.width || part->strength > whole->strength) {
        const ftex_rect middle = {box.x + box.width / 2, box.y + box.height / 2, 1, 1};
        whole->worst = are_near(part->worst, box, 0) ? part->worst : middle;
        whole->strength = part->strength;
    }
    ftex_rect_include(&whole->box, box);
}

/* Joins a cell's edit with all that it leads to. `queue` has room for every cell. */
static ftex_edit take_edit(const grid *map, uint32_t first, uint32_t *queue)
{
    ftex_edit whole = {0};
    size_t count = 0;
    queue[count++] = first;
    map->cells[first].is_taken = true;
    for (size_t i = 0; i < count; i++) {
        const uint32_t column = queue[i] % map->columns, row = queue[i] / map->columns;
        const ftex_edit *part = &map->cells[queue[i]].edit;
        join(&whole, part);
        for (uint32_t y = row - (row > 0); y <= row + 1 && y < map->rows; y++)
            for (uint32_t x = column - (column > 0); x <= column + 1 && x < map->columns; x++) {
                cell *other = &map->cells[y * map->columns + x];
                if (other->is_taken || !are_near(part->box, other->edit.box, REACH + 1))
                    continue;
                other->is_taken = true;
                queue[count++] = y * map->columns + x;
            }
    }
    return whole;
}

static int strongest_first(const void *left, const void *right)
{
    const ftex_edit *a = left, *b = right;
    if (a->strength != b->strength)
        return a->strength > b->strength ? -1 : 1;
    if (a->worst.y != b->worst.y)
        return a->worst.y < b->worst.y ? -1 : 1;
    return (a->worst.x > b->worst.x) - (a->worst.x < b->worst.x);
}

static bool collect_edits(const grid *map, ftex_edits *edits, ftex_error *error)
{
    const uint32_t count = map->columns * map->rows;
    size_t edited = 0;
    for (uint32_t i = 0; i < count; i++)
        edited += map->cells[i].edit.box.width > 0;
    if (edited == 0)
        return true;
    uint32_t *queue = ftex_try_alloc(edited * sizeof *queue, error);
    edits->items = queue ? ftex_try_alloc(edited * sizeof *edits->items, error) : NULL;
    for (uint32_t i = 0; edits->items && i < count; i++)
        if (!map->cells[i].is_taken && map->cells[i].edit.box.width)
            edits->items[edits->count++] = take_edit(map, i, queue);
    free(queue);
    if (!edits->items)
        return false;
    qsort(edits->items, edits->count, sizeof *edits->items, strongest_first);
    for (size_t row = 0; row < map->rows; row++) {
        ftex_add_tallies(&edits->inside, &map->insides[row]);
        edits->inside.texels += map->insides[row].texels;
    }
    return true;
}

static bool find_edits_past(const ftex_comparison *comparison, const ftex_difference *difference,
                            const ftex_noise *noise, ftex_edits *edits, ftex_error *error)
{
    const ftex_rect size = ftex_tile_at(comparison, 0, 0, FTEX_BAND_ROWS);
    grid map = {.comparison = *comparison,
                .changed_box = difference->changed_box,
                .noise = noise,
                .cell_width = size.width,
                .cell_height = size.height,
                .columns = (uint32_t)ftex_divide_up(comparison->width, size.width),
                .rows = (uint32_t)ftex_divide_up(comparison->height, size.height)};
    map.comparison.angles = false;
    map.cells = ftex_try_alloc_zeroed((size_t)map.columns * map.rows, sizeof *map.cells, error);
    map.insides = ftex_try_alloc_zeroed(map.rows, sizeof *map.insides, error);
    const bool is_shared =
        !comparison->side[FTEX_GOLDEN].stream && difference->texels >= FTEX_TEXELS_WORTH_SHARING;
    *edits = (ftex_edits){0};
    const bool found = map.cells && map.insides &&
                       ftex_parallel_try_if(is_shared, map.rows, measure_row, &map, error) &&
                       collect_edits(&map, edits, error);
    free(map.cells);
    free(map.insides);
    return found;
}

/* Whether an edit leaves the other blocks as they were. Not between two codecs, and not in ETC1S,
 * whose blocks share a codebook. */
static bool keeps_the_rest(const ftex_comparison *comparison)
{
    return ftex_sides_read_alike(comparison) && !comparison->side[FTEX_NEW].noise.one_hue;
}

bool ftex_find_edits(const ftex_comparison *comparison, const ftex_difference *difference,
                     const ftex_noise *noise, ftex_edits *edits, ftex_error *error)
{
    const bool is_past_noise = noise->excess.value > noise->excess.limit;
    if (ftex_changes_are_sparse(difference) && (!is_past_noise || keeps_the_rest(comparison))) {
        if (!find_edits_past(comparison, difference, NULL, edits, error))
            return false;
        if (edits->count <= MOST_FAINT_EDITS)
            return true;
        free(edits->items);
    }
    *edits = (ftex_edits){0};
    return !is_past_noise || find_edits_past(comparison, difference, noise, edits, error);
}
