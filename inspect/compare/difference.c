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

/* What a task works in. Tasks hand them on, so there are only as many as run at once. */
typedef struct workspace {
    struct workspace *next_idle;
    ftex_reader readers[FTEX_SIDES];
    ftex_difference difference;
    ftex_excess_table excess;
    uint32_t *angle_counts; /* ANGLE_STEPS of them, if angles are measured; 0 over the floor between
                               tasks */
    uint64_t angle_sum;
    uint16_t errors[]; /* of one row */
} workspace;

typedef struct measuring {
    const ftex_comparison *comparison;
    ftex_rect part;
    uint32_t band_height;
    size_t band_count, bands_per_task;
    atomic_uint floor;    /* the 99th percentile is no lower, so angles up to it need no counting */
    pthread_mutex_t lock; /* guards the rest */
    workspace *idle;
    ftex_difference *difference;
    ftex_excess_table *excess;
    uint32_t *angle_counts; /* ANGLE_STEPS of them, of which those up to the worst are set */
    size_t steps_set;
    uint64_t angle_sum;
} measuring;

/* Among equal errors, the first in reading order wins. */
static bool is_worse(const ftex_difference *so_far, uint32_t error, uint32_t x, uint32_t y)
{
    if (error != so_far->worst)
        return error > so_far->worst;
    return y != so_far->worst_y ? y < so_far->worst_y : x < so_far->worst_x;
}

static void add_planes(const measuring *work, workspace *space, const ftex_planes *planes,
                       ftex_rect place)
{
    const ftex_texel_kernel_table *kernels = ftex_texel_kernels();
    const ftex_comparison *comparison = work->comparison;
    ftex_difference *difference = &space->difference;
    if (comparison->cutout)
        kernels->cutout(comparison, planes, place, &difference->cutout);
    if (comparison->drop_hidden)
        kernels->drop_hidden(planes);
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
    size_t size = (size_t)ftex_block_columns_of(&golden) * golden.format->block_bytes;
    for (size_t row = 0; row < ftex_block_rows_of(&golden); row++)
        if (memcmp(golden.data + row * golden.pitch, new.data + row *new.pitch, size) != 0)
            return true;
    return false;
}

/* `rect`, which may be empty, lies within the band whose blocks these are. */
static bool add_blocks(const measuring *work, workspace *space, const ftex_blocks *blocks,
                       ftex_rect band, ftex_rect rect, ftex_error *error)
{
    if (rect.width == 0)
        return true;
    ftex_planes planes[FTEX_SIDES];
    for (unsigned s = 0; s < FTEX_SIDES; s++) {
        ftex_blocks crop = ftex_blocks_crop(&blocks[s], rect);
        if (!ftex_sample_side(&space->readers[s], work->comparison, s, &crop, &planes[s], error))
            return false;
    }
    add_planes(work, space, planes,
               (ftex_rect){band.x + rect.x, band.y + rect.y, rect.width, rect.height});
    return true;
}

/* Decodes only the runs whose bytes differ. Whole rows of them are decoded together. */
static bool add_unequal_runs(const measuring *work, workspace *space, const ftex_blocks *blocks,
                             ftex_rect band, ftex_error *error)
{
    ftex_rect whole_rows = {0};
    const ftex_rect run_size = ftex_tile_at(work->comparison, 0, 0, RUN_TEXELS);
    const uint32_t block_height = work->comparison->block_height;
    for (uint32_t y = 0; y < band.height; y += block_height) {
        const uint32_t height = FTEX_MIN(band.height - y, block_height);
        ftex_rect unequal = {0};
        bool any = bytes_differ(blocks, (ftex_rect){0, y, band.width, height});
        for (uint32_t x = 0; any && x < band.width; x += run_size.width) {
            ftex_rect run = {x, y, FTEX_MIN(band.width - x, run_size.width), height};
            if (bytes_differ(blocks, run))
                ftex_rect_include(&unequal, run);
            else if (add_blocks(work, space, blocks, band, unequal, error))
                unequal.width = 0;
            else
                return false;
        }
        if (unequal.width == band.width) {
            ftex_rect_include(&whole_rows, unequal);
            continue;
        }
        if (!add_blocks(work, space, blocks, band, unequal, error) ||
            !add_blocks(work, space, blocks, band, whole_rows, error))
            return false;
        whole_rows.width = 0;
    }
    return add_blocks(work, space, blocks, band, whole_rows, error);
}

static bool add_band(const measuring *work, workspace *space, ftex_rect band, ftex_error *error)
{
    const ftex_comparison *comparison = work->comparison;
    if (ftex_sides_read_alike(comparison)) {
        ftex_blocks blocks[FTEX_SIDES];
        for (unsigned s = 0; s < FTEX_SIDES; s++)
            if (!ftex_read_blocks(&space->readers[s], comparison->side[s].texture,
                                  comparison->side[s].surface, band, &blocks[s], error))
                return false;
        return add_unequal_runs(work, space, blocks, band, error);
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

static void merge_cutout(ftex_cutout_tally *total, const ftex_cutout_tally *part)
{
    total->transparent += part->transparent;
    total->holes += part->holes;
    total->fills += part->fills;
    ftex_rect_include(&total->holes_box, part->holes_box);
}

void ftex_add_tallies(ftex_difference *total, const ftex_difference *part)
{
    merge_tally(&total->blocks, &part->blocks);
    merge_cutout(&total->cutout, &part->cutout);
}

static void merge_angles(measuring *work, workspace *space)
{
    const size_t steps = space->difference.worst + 1;
    if (steps > work->steps_set) {
        memset(work->angle_counts + work->steps_set, 0,
               (steps - work->steps_set) * sizeof(uint32_t));
        work->steps_set = steps;
    }
    for (size_t step = work->floor + 1; step < steps; step++) {
        work->angle_counts[step] += space->angle_counts[step];
        space->angle_counts[step] = 0;
    }
    work->angle_sum += space->angle_sum;
    space->angle_sum = 0;
    /* Raises the floor to the step that over a hundredth of all texels have reached so far. */
    uint64_t reached = 0;
    const uint64_t hundredth = work->difference->texels / 100;
    size_t step = work->steps_set - 1;
    for (const size_t floor = work->floor; step > floor; step--)
        if ((reached += work->angle_counts[step]) > hundredth)
            break;
    work->floor = (unsigned)step;
}

static void merge(measuring *work, workspace *space)
{
    ftex_difference *total = work->difference;
    const ftex_difference *part = &space->difference;
    ftex_add_tallies(total, part);
    if (part->changed_texels == 0)
        return;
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
    for (size_t i = 0; work->excess && i < FTEX_EXCESS_BINS; i++) {
        ftex_rect_include(&work->excess->boxes[i], space->excess.boxes[i]);
        work->excess->counts[i] += space->excess.counts[i];
    }
    memset(&space->excess, 0, sizeof space->excess);
}

static void free_workspace(workspace *space)
{
    for (unsigned s = 0; s < FTEX_SIDES; s++)
        ftex_reader_free(&space->readers[s]);
    free(space->angle_counts);
    free(space);
}

static workspace *take_workspace(measuring *work, ftex_error *error)
{
    pthread_mutex_lock(&work->lock);
    workspace *space = work->idle;
    if (space)
        work->idle = space->next_idle;
    pthread_mutex_unlock(&work->lock);
    if (space)
        return space;
    space = ftex_try_alloc_zeroed(
        1, sizeof *space + (work->part.width + FTEX_ROW_PADDING) * sizeof *space->errors, error);
    if (!space || !work->comparison->angles ||
        (space->angle_counts = ftex_try_alloc_zeroed(ANGLE_STEPS, sizeof(uint32_t), error)))
        return space;
    free_workspace(space);
    return NULL;
}

/* They are numbered so that a stream is read from its top down. */
static ftex_rect band_at(const measuring *work, size_t index)
{
    const ftex_side *golden = &work->comparison->side[FTEX_GOLDEN];
    const ftex_rect part = work->part;
    if (golden->stream && golden->flip_y)
        index = work->band_count - 1 - index;
    uint32_t y = (uint32_t)index * work->band_height;
    return (ftex_rect){part.x, part.y + y, part.width,
                       FTEX_MIN(part.height - y, work->band_height)};
}

/* The search for a cause starts around the worst texel, and should not have to decode it again. */
static bool keep_band_if_worst(const measuring *work, const workspace *space, ftex_rect band,
                               ftex_error *error)
{
    const ftex_comparison *comparison = work->comparison;
    const ftex_side *golden = &comparison->side[FTEX_GOLDEN];
    const ftex_difference *part = &space->difference;
    if (!golden->stream || !work->excess ||
        !is_worse(work->difference, part->worst, part->worst_x, part->worst_y))
        return true;
    band = ftex_flip_rect(band, comparison->width, comparison->height, false, golden->flip_y);
    return ftex_stream_keep(golden->stream, band.y, band.height, error);
}

static bool measure_bands(void *context, size_t index, ftex_error *error)
{
    measuring *work = context;
    workspace *space = take_workspace(work, error);
    if (!space)
        return false;
    space->difference = (ftex_difference){0};
    const size_t end = FTEX_MIN((index + 1) * work->bands_per_task, work->band_count);
    bool read = true;
    for (size_t i = index * work->bands_per_task; read && i < end; i++) {
        ftex_rect band = band_at(work, i);
        read = add_band(work, space, band, error) && keep_band_if_worst(work, space, band, error);
    }
    pthread_mutex_lock(&work->lock);
    merge(work, space);
    space->next_idle = work->idle;
    work->idle = space;
    pthread_mutex_unlock(&work->lock);
    return read;
}

static void summarize_angles(const measuring *work)
{
    ftex_difference *difference = work->difference;
    difference->mean_degrees = (double)work->angle_sum / difference->texels / FTEX_STEPS_PER_DEGREE;
    difference->p99_degrees = (double)work->floor / FTEX_STEPS_PER_DEGREE;
    difference->max_degrees = (double)difference->worst / FTEX_STEPS_PER_DEGREE;
}

static void turn_upright(const measuring *work)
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
    const bool streamed = comparison->side[FTEX_GOLDEN].stream;
    measuring work = {.comparison = comparison,
                      .part = part,
                      .band_height = streamed
                                         ? ftex_tile_at(comparison, 0, 0, FTEX_BAND_ROWS).height
                                         : (uint32_t)ftex_round_up(BAND_TEXELS / part.width,
                                                                   comparison->block_height),
                      .bands_per_task = streamed ? 1 : BANDS_PER_TASK,
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .difference = difference,
                      .excess = excess};
    work.band_count = ftex_divide_up(part.height, work.band_height);
    *difference = (ftex_difference){.texels = (uint64_t)part.width * part.height};
    if (excess)
        memset(excess, 0, sizeof *excess);
    if (comparison->angles &&
        !(work.angle_counts = ftex_try_alloc(ANGLE_STEPS * sizeof(uint32_t), error)))
        return false;
    bool read =
        ftex_parallel_try_if(!streamed, ftex_divide_up(work.band_count, work.bands_per_task),
                             measure_bands, &work, error);
    if (comparison->angles)
        summarize_angles(&work);
    if (difference->changed_texels)
        turn_upright(&work);
    for (workspace *space; (space = work.idle); free_workspace(space))
        work.idle = space->next_idle;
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

uint64_t ftex_judged_error(const ftex_comparison *comparison, const ftex_difference *difference)
{
    uint64_t sum = 0;
    for (unsigned c = 0; c < comparison->judged; c++)
        sum += difference->squared_error[c];
    return sum;
}

double ftex_psnr(const ftex_difference *difference, unsigned first, unsigned count)
{
    uint64_t squares = 0;
    for (unsigned c = first; c < first + count; c++)
        squares += difference->squared_error[c];
    return squares ? 10 * log10(255.0 * 255 * count * difference->texels / squares) : INFINITY;
}
