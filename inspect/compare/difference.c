#include "inspect/compare/difference.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "inspect/compare/kernels.h"
#include "support/os/parallel.h"

enum {
    BAND_TEXELS = 1 << 15, /* read at once, and small enough to stay in cache */
    BANDS_PER_TASK = 4,
    RUN_TEXELS = 64, /* the width of the runs of blocks that are compared as bytes */
    ANGLE_STEPS = 180 * FTEX_STEPS_PER_DEGREE + 1,
};

typedef struct job {
    const ftex_comparison *comparison;
    ftex_rect part;
    uint32_t band_height;
    atomic_uint floor;    /* the 99th percentile is no lower, so angles up to it need no counting */
    pthread_mutex_t lock; /* guards the rest */
    ftex_difference *difference;
    ftex_excess_table *excess;
    uint32_t *angle_counts; /* up to the worst */
    uint64_t angle_sum;
} job;

/* Each thread keeps one, since fresh pages would cost more than a small texture does. */
typedef struct workspace {
    ftex_reader readers[FTEX_SIDES];
    ftex_difference difference;
    ftex_excess_table excess;
    uint32_t angle_counts[ANGLE_STEPS]; /* all 0 between tasks */
    uint64_t angle_sum;
    uint16_t errors[FTEX_MAX_SIDE + FTEX_ROW_PADDING];
} workspace;

static _Thread_local workspace *own_workspace;

/* Among equal errors, the first in reading order wins. */
static bool is_worse(const ftex_difference *so_far, uint32_t error, uint32_t x, uint32_t y)
{
    if (error != so_far->worst)
        return error > so_far->worst;
    return y != so_far->worst_y ? y < so_far->worst_y : x < so_far->worst_x;
}

static void add_planes(const job *work, workspace *space, const ftex_planes *planes,
                       ftex_rect place)
{
    const ftex_texel_kernel_table *kernels = ftex_texel_kernels();
    const ftex_comparison *comparison = work->comparison;
    ftex_difference *difference = &space->difference;
    uint64_t changed_before = difference->changed_texels;
    kernels->texels(comparison, planes, place, difference);
    if (difference->changed_texels == changed_before)
        return;
    ftex_block_kernels()->blocks(comparison, planes, place, &difference->blocks,
                                 work->excess ? &space->excess : NULL);
    for (uint32_t y = 0; y < place.height; y++) {
        unsigned largest = kernels->errors(comparison, planes, y, space->errors);
        if (comparison->angles)
            space->angle_sum +=
                kernels->count_angles(space->errors, place.width, work->floor, space->angle_counts);
        if (!is_worse(difference, largest, place.x, place.y + y))
            continue;
        uint32_t x = 0;
        while (space->errors[x] != largest)
            x++;
        difference->worst = largest;
        difference->worst_x = place.x + x;
        difference->worst_y = place.y + y;
    }
}

static bool bytes_differ(const ftex_blocks *blocks, ftex_rect rect)
{
    ftex_blocks golden = ftex_blocks_crop(&blocks[0], rect);
    ftex_blocks new = ftex_blocks_crop(&blocks[1], rect);
    size_t size = ftex_row_pitch(golden.format, rect.width);
    for (size_t row = 0; row < ftex_blocks_down(golden.format, rect.height); row++)
        if (memcmp(golden.data + row * golden.pitch, new.data + row *new.pitch, size) != 0)
            return true;
    return false;
}

static void add_blocks(const job *work, workspace *space, const ftex_blocks *blocks, ftex_rect band,
                       ftex_rect rect)
{
    ftex_planes planes[FTEX_SIDES];
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        ftex_blocks crop = ftex_blocks_crop(&blocks[s], rect);
        planes[s] = ftex_sample_side(&space->readers[s], work->comparison, s, &crop);
    }
    add_planes(work, space, planes,
               (ftex_rect){band.x + rect.x, band.y + rect.y, rect.width, rect.height});
}

/* Decodes only the runs whose bytes differ. Whole rows of them are decoded together. */
static void add_unequal_runs(const job *work, workspace *space, const ftex_blocks *blocks,
                             ftex_rect band)
{
    ftex_rect whole_rows = {0};
    for (uint32_t y = 0; y < band.height; y += 4) {
        const uint32_t height = FTEX_MIN(band.height - y, 4);
        ftex_rect unequal = {0};
        bool any = bytes_differ(blocks, (ftex_rect){0, y, band.width, height});
        for (uint32_t x = 0; any && x < band.width; x += RUN_TEXELS) {
            ftex_rect run = {x, y, FTEX_MIN(band.width - x, RUN_TEXELS), height};
            if (bytes_differ(blocks, run)) {
                ftex_rect_include(&unequal, run);
            } else if (unequal.width) {
                add_blocks(work, space, blocks, band, unequal);
                unequal.width = 0;
            }
        }
        if (unequal.width == band.width) {
            ftex_rect_include(&whole_rows, unequal);
            continue;
        }
        if (unequal.width)
            add_blocks(work, space, blocks, band, unequal);
        if (whole_rows.width)
            add_blocks(work, space, blocks, band, whole_rows);
        whole_rows.width = 0;
    }
    if (whole_rows.width)
        add_blocks(work, space, blocks, band, whole_rows);
}

static bool add_band(const job *work, workspace *space, ftex_rect band, ftex_error *error)
{
    const ftex_comparison *comparison = work->comparison;
    if (ftex_sides_read_alike(comparison)) {
        ftex_blocks blocks[FTEX_SIDES];
        for (unsigned s = 0; s < FTEX_SIDES; s++)
            if (!ftex_read_blocks(&space->readers[s], comparison->side[s].texture,
                                  comparison->side[s].surface, band, &blocks[s], error))
                return false;
        add_unequal_runs(work, space, blocks, band);
        return true;
    }
    ftex_planes planes[FTEX_SIDES];
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        if (!ftex_read_side(&space->readers[s], comparison, s, band, &planes[s], error))
            return false;
    add_planes(work, space, planes, band);
    return true;
}

static void merge_tally(ftex_block_tally *total, const ftex_block_tally *part)
{
    total->changed += part->changed;
    total->error += part->error;
    total->doubled_contrast += part->doubled_contrast;
    total->excess += part->excess;
    total->max_excess = FTEX_MAX(total->max_excess, part->max_excess);
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        total->shift[c] += part->shift[c];
}

static void merge_angles(job *work, workspace *space)
{
    size_t held = work->angle_counts ? work->difference->worst + 1 : 0;
    size_t steps = space->difference.worst + 1;
    if (!work->angle_counts || steps > held) {
        work->angle_counts = ftex_realloc(work->angle_counts, steps * sizeof(uint32_t));
        memset(work->angle_counts + held, 0, (steps - held) * sizeof(uint32_t));
    }
    for (size_t step = 0; step < steps; step++)
        work->angle_counts[step] += space->angle_counts[step];
    memset(space->angle_counts, 0, steps * sizeof(uint32_t));
    work->angle_sum += space->angle_sum;
    space->angle_sum = 0;
    /* Raises the floor to the step that over a hundredth of all texels have reached so far. */
    uint64_t reached = 0;
    for (size_t step = FTEX_MAX(steps, held) - 1; step > work->floor; step--) {
        reached += work->angle_counts[step];
        if (reached > work->difference->texels / 100)
            work->floor = (unsigned)step;
    }
}

static void merge(job *work, workspace *space)
{
    ftex_difference *total = work->difference;
    const ftex_difference *part = &space->difference;
    if (work->comparison->angles)
        merge_angles(work, space);
    total->changed_texels += part->changed_texels;
    ftex_rect_include(&total->changed_box, part->changed_box);
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        total->squared_error[c] += part->squared_error[c];
        total->max_error[c] = FTEX_MAX(total->max_error[c], part->max_error[c]);
    }
    if (is_worse(total, part->worst, part->worst_x, part->worst_y)) {
        total->worst = part->worst;
        total->worst_x = part->worst_x;
        total->worst_y = part->worst_y;
    }
    merge_tally(&total->blocks, &part->blocks);
    for (size_t i = 0; work->excess && i < FTEX_EXCESS_BINS; i++)
        ftex_rect_include(&work->excess->boxes[i], space->excess.boxes[i]);
    memset(&space->excess, 0, sizeof space->excess);
}

static bool measure_bands(void *context, size_t index, ftex_error *error)
{
    job *work = context;
    if (!own_workspace)
        own_workspace = ftex_alloc_zeroed(1, sizeof *own_workspace);
    workspace *space = own_workspace;
    space->difference = (ftex_difference){0};
    const ftex_rect part = work->part;
    uint32_t y = (uint32_t)index * BANDS_PER_TASK * work->band_height;
    bool read = true;
    for (int i = 0; read && i < BANDS_PER_TASK && y < part.height; i++, y += work->band_height) {
        uint32_t height = FTEX_MIN(part.height - y, work->band_height);
        read = add_band(work, space, (ftex_rect){part.x, part.y + y, part.width, height}, error);
    }
    if (space->difference.changed_texels) {
        pthread_mutex_lock(&work->lock);
        merge(work, space);
        pthread_mutex_unlock(&work->lock);
    }
    return read;
}

static void summarize_angles(const job *work)
{
    ftex_difference *difference = work->difference;
    difference->mean_degrees = (double)work->angle_sum / difference->texels / FTEX_STEPS_PER_DEGREE;
    difference->p99_degrees = (double)work->floor / FTEX_STEPS_PER_DEGREE;
    difference->max_degrees = (double)difference->worst / FTEX_STEPS_PER_DEGREE;
}

static void turn_upright(const job *work)
{
    ftex_difference *difference = work->difference;
    ftex_rect worst = {difference->worst_x, difference->worst_y, 1, 1};
    worst = ftex_upright(work->comparison, worst);
    difference->worst_x = worst.x;
    difference->worst_y = worst.y;
    difference->changed_box = ftex_upright(work->comparison, difference->changed_box);
    for (size_t i = 0; work->excess && i < FTEX_EXCESS_BINS; i++)
        work->excess->boxes[i] = ftex_upright(work->comparison, work->excess->boxes[i]);
}

bool ftex_measure_part(const ftex_comparison *comparison, ftex_rect part,
                       ftex_difference *difference, ftex_excess_table *excess, ftex_error *error)
{
    job work = {.comparison = comparison,
                .part = part,
                .band_height = (uint32_t)ftex_round_up(BAND_TEXELS / part.width, 4),
                .lock = PTHREAD_MUTEX_INITIALIZER,
                .difference = difference,
                .excess = excess};
    *difference = (ftex_difference){.texels = (uint64_t)part.width * part.height};
    if (excess)
        memset(excess, 0, sizeof *excess);
    size_t tasks = ftex_divide_up(part.height, (uint64_t)BANDS_PER_TASK * work.band_height);
    bool read = ftex_parallel_try(tasks, measure_bands, &work, error);
    if (work.angle_counts)
        summarize_angles(&work);
    if (difference->changed_texels)
        turn_upright(&work);
    free(work.angle_counts);
    pthread_mutex_destroy(&work.lock);
    return read;
}

bool ftex_measure_difference(const ftex_comparison *comparison, ftex_difference *difference,
                             ftex_excess_table *excess, ftex_error *error)
{
    ftex_rect whole = {0, 0, comparison->width, comparison->height};
    return ftex_measure_part(comparison, whole, difference, excess, error);
}

double ftex_psnr(const ftex_difference *difference, unsigned first, unsigned count)
{
    uint64_t squares = 0;
    for (unsigned c = first; c < first + count; c++)
        squares += difference->squared_error[c];
    return squares ? 10 * log10(255.0 * 255 * count * difference->texels / squares) : INFINITY;
}
