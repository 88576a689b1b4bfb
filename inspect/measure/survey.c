#include "inspect/measure/survey.h"

#include <pthread.h>

#include "inspect/texture/reader.h"
#include "support/os/parallel.h"

/* A band of 64 rows is four rows four mips down, so a run spans five mips. The last of
 * one run is decoded again as the first of the next. */
enum { RUN_STEPS = 4 };

/* Rows of one run of mips. */
typedef struct band {
    uint32_t first, last; /* levels */
    uint32_t top;         /* in the first */
} band;

/* Passed from band to band, so that its pages and cache lines stay warm. The first adds to the
 * survey's own levels, and each other thread's are merged into those at the end. */
typedef struct workspace {
    ftex_reader readers[FTEX_MAX_MIPS];
    ftex_buffer tiles[2];
    ftex_level_survey *levels;
    struct workspace *next;
} workspace;

typedef struct pass {
    ftex_survey *survey;
    band *bands;
    size_t count;
    pthread_mutex_t lock; /* for this list */
    workspace *idle;
} pass;

/* A block that several tiles share is counted by the one that has its corner. */
static void locate_invalid_blocks(const ftex_blocks *blocks, ftex_rect place,
                                  const ftex_surface *mip, ftex_invalid_blocks *invalid)
{
    const ftex_format *format = blocks->format;
    const uint32_t width = ftex_block_width(format), height = ftex_block_height(format);
    for (uint32_t y = ftex_round_up(place.y, height); y < place.y + place.height; y += height)
        for (uint32_t x = ftex_round_up(place.x, width); x < place.x + place.width; x += width)
            if (ftex_block_is_invalid(format, ftex_block_at(blocks, x - place.x, y - place.y))) {
                invalid->count++;
                ftex_rect_include(&invalid->box, (ftex_rect){x, y, FTEX_MIN(mip->width - x, width),
                                                             FTEX_MIN(mip->height - y, height)});
            }
}

static bool is_worse(ftex_spot a, ftex_spot b)
{
    return a.error != b.error ? a.error > b.error : a.y != b.y ? a.y > b.y : a.x > b.x;
}

static void keep_if_among_worst(ftex_spot spots[FTEX_SPOTS_KEPT], ftex_spot spot)
{
    size_t place = FTEX_SPOTS_KEPT;
    for (; place > 0 && is_worse(spot, spots[place - 1]); place--)
        if (place < FTEX_SPOTS_KEPT)
            spots[place] = spots[place - 1];
    if (place < FTEX_SPOTS_KEPT)
        spots[place] = spot;
}

ftex_rect ftex_edge_rect(ftex_edge edge, uint32_t width, uint32_t height)
{
    if (edge == FTEX_LEFT || edge == FTEX_RIGHT)
        return (ftex_rect){edge == FTEX_LEFT ? 0 : width - 1, 0, 1, height};
    return (ftex_rect){0, edge == FTEX_TOP ? 0 : height - 1, width, 1};
}

/* What the kernel would find in an alpha that is 255 in both mips, as it is in most textures. */
static void fit_solid_alpha(const ftex_planes *child, ftex_fit_tally *fit,
                            ftex_edge_tally *const edges[FTEX_EDGES])
{
    uint64_t count = (uint64_t)child->width * child->height;
    ftex_add_sums(fit, &(ftex_fit_tally){count, count * 4 * 255, count * 255, count * 255 * 255, 0},
                  sizeof *fit);
    for (ftex_edge edge = 0; edge < FTEX_EDGES; edge++) {
        count = edge == FTEX_LEFT || edge == FTEX_RIGHT ? child->height : child->width;
        if (edges[edge])
            ftex_add_sums(edges[edge], &(ftex_edge_tally){count, count * 4 * 255, count * 255, 0},
                          sizeof *edges[edge]);
    }
}

static void fit_tile(const ftex_survey *survey, const ftex_surface *mip, const ftex_planes *parent,
                     const ftex_planes *child, ftex_rect place, bool is_solid,
                     ftex_level_survey *level)
{
    /* In a mip under three texels across, the edge is no smaller a part than the whole. */
    bool columns = mip->width > 2, rows = mip->height > 2;
    const bool touches[FTEX_EDGES] = {columns && place.x + place.width == mip->width,
                                      rows && place.y + place.height == mip->height,
                                      columns && place.x == 0, rows && place.y == 0};
    ftex_spot worst = {0};
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        if (!(survey->channels >> c & 1))
            continue;
        ftex_edge_tally *edges[FTEX_EDGES];
        for (ftex_edge edge = 0; edge < FTEX_EDGES; edge++)
            edges[edge] = touches[edge] ? &level->edges[edge][c] : NULL;
        if (c == FTEX_ALPHA && is_solid) {
            fit_solid_alpha(child, &level->fit[c], edges);
            continue;
        }
        for (uint32_t y = 0; y < parent->height && parent->width == 1; y++)
            ftex_planes_row(parent, c, y)[1] = ftex_planes_row(parent, c, y)[0];
        ftex_spot spot = ftex_tally()->fit(parent, child, c, &level->fit[c], edges);
        worst = is_worse(spot, worst) ? spot : worst;
    }
    keep_if_among_worst(level->spots,
                        (ftex_spot){worst.error, place.x + worst.x, place.y + worst.y});
}

/* The part of a mip, `steps` below a run's first, under a rectangle of that first. */
static ftex_rect rect_below(ftex_rect rect, uint32_t steps, const ftex_surface *mip)
{
    uint32_t x = FTEX_MIN(rect.x >> steps, mip->width), y = FTEX_MIN(rect.y >> steps, mip->height);
    return (ftex_rect){x, y, FTEX_MIN(ftex_mip_side(rect.width, steps), mip->width - x),
                       FTEX_MIN(ftex_mip_side(rect.height, steps), mip->height - y)};
}

/* Large shapes show only in the lower mips, which an image does not have. */
static void tally_missing_mips(const ftex_survey *survey, ftex_planes last,
                               ftex_level_survey *levels)
{
    for (uint32_t level = survey->texture->mip_count;
         level < FTEX_SLOPE_LEVELS && FTEX_MIN(last.width, last.height) >= 2; level++)
        ftex_tally()->slopes_of_half(&last, survey->layout->x, survey->layout->y,
                                     &levels[level].vectors.slopes);
}

static bool survey_tile(const ftex_survey *survey, band run, const ftex_blocks *rows, uint32_t left,
                        workspace *space, ftex_error *error)
{
    const ftex_texture *texture = survey->texture;
    ftex_level_survey *levels = space->levels;
    ftex_planes parent = {0};
    bool is_solid = survey->channels >> FTEX_ALPHA & 1; /* in each mip so far */
    for (uint32_t level = run.first; level <= run.last; level++) {
        const ftex_surface *mip = &survey->mips[level];
        ftex_rect whole = {left, run.top, FTEX_TILE_WIDTH, FTEX_TILE_HEIGHT};
        ftex_rect place = rect_below(whole, level - run.first, mip);
        if (!rows[level].format || !place.width || !place.height) {
            parent.width = 0;
            continue;
        }
        ftex_blocks blocks =
            ftex_blocks_crop(&rows[level], (ftex_rect){place.x, 0, place.width, place.height});
        ftex_planes tile;
        if (!ftex_planes_try_reserve(&space->tiles[(level - run.first) % 2], place.width,
                                     place.height, &tile, error))
            return false;
        size_t invalid = ftex_decode_live_channels(texture, &blocks, &tile);
        is_solid = is_solid && ftex_tally()->is_opaque(&tile);
        if (parent.width)
            fit_tile(survey, mip, &parent, &tile, place, is_solid, &levels[level]);
        parent = tile;

        if (level == run.first && level > 0)
            continue; /* the run above has tallied it */
        if (invalid)
            locate_invalid_blocks(&blocks, place, mip, &levels[level].invalid);
        if (survey->layout)
            ftex_tally()->vectors(&tile, survey->layout->x, survey->layout->y,
                                  &levels[level].vectors);
    }
    if (survey->layout && run.first == 0)
        tally_missing_mips(survey, parent, levels);
    return true;
}

static void merge_level(ftex_level_survey *total, const ftex_level_survey *part)
{
    ftex_add_sums(total->fit, part->fit, sizeof part->fit);
    ftex_add_sums(total->edges, part->edges, sizeof part->edges);
    ftex_add_sums(&total->vectors, &part->vectors, offsetof(ftex_vector_tally, least));
    for (unsigned axis = 0; axis < 2; axis++) {
        total->vectors.least[axis] =
            FTEX_MIN(total->vectors.least[axis], part->vectors.least[axis]);
        total->vectors.most[axis] = FTEX_MAX(total->vectors.most[axis], part->vectors.most[axis]);
    }
    for (size_t i = 0; i < FTEX_SPOTS_KEPT; i++)
        keep_if_among_worst(total->spots, part->spots[i]);
    total->invalid.count += part->invalid.count;
    ftex_rect_include(&total->invalid.box, part->invalid.box);
}

static void clear_levels(ftex_level_survey levels[FTEX_MAX_MIPS])
{
    for (size_t level = 0; level < FTEX_MAX_MIPS; level++)
        levels[level] = (ftex_level_survey){.vectors.least = {255, 255}};
}

static bool survey_rows(const ftex_survey *survey, band run, workspace *space, ftex_error *error)
{
    ftex_blocks rows[FTEX_MAX_MIPS] = {0};
    for (uint32_t level = run.first; level <= run.last; level++) {
        const ftex_surface *mip = &survey->mips[level];
        ftex_rect whole = {0, run.top, FTEX_MAX_SIDE, FTEX_TILE_HEIGHT};
        ftex_rect rect = rect_below(whole, level - run.first, mip);
        if (mip->sound && rect.height &&
            !ftex_read_blocks(&space->readers[level - run.first], survey->texture, mip, rect,
                              &rows[level], error))
            return false;
    }
    for (uint32_t left = 0; left < survey->mips[run.first].width; left += FTEX_TILE_WIDTH)
        if (!survey_tile(survey, run, rows, left, space, error))
            return false;
    return true;
}

static bool survey_band(void *context, size_t index, ftex_error *error)
{
    pass *work = context;
    pthread_mutex_lock(&work->lock);
    workspace *space = work->idle;
    work->idle = space ? space->next : NULL;
    pthread_mutex_unlock(&work->lock);
    if (!space) {
        space = ftex_alloc_zeroed(1, sizeof *space);
        space->levels = ftex_alloc(sizeof work->survey->levels);
        clear_levels(space->levels);
    }
    bool read = survey_rows(work->survey, work->bands[index], space, error);
    pthread_mutex_lock(&work->lock);
    space->next = work->idle;
    work->idle = space;
    pthread_mutex_unlock(&work->lock);
    return read;
}

static void finish_workspaces(ftex_survey *survey, workspace *space)
{
    for (workspace *next; space; space = next) {
        next = space->next;
        for (size_t i = 0; i < FTEX_COUNT(space->readers); i++)
            ftex_reader_free(&space->readers[i]);
        free(space->tiles[0].data);
        free(space->tiles[1].data);
        if (space->levels == survey->levels)
            continue;
        for (uint32_t level = 0; level < FTEX_MAX_MIPS; level++)
            merge_level(&survey->levels[level], &space->levels[level]);
        free(space->levels);
        free(space);
    }
}

static void plan_bands(pass *work)
{
    uint32_t smallest = work->survey->texture->mip_count - 1, first = 0;
    do {
        const ftex_surface *mip = &work->survey->mips[first];
        bool one_tile = mip->width <= FTEX_TILE_WIDTH && mip->height <= FTEX_TILE_HEIGHT;
        uint32_t last = one_tile ? smallest : FTEX_MIN(first + RUN_STEPS, smallest);
        for (uint32_t top = 0; top < mip->height; top += FTEX_TILE_HEIGHT)
            FTEX_PUSH(work->bands, work->count, (band){first, last, top});
        first = last;
    } while (first < smallest);
}

bool ftex_survey_chain(const ftex_texture *texture, uint32_t chain, const ftex_layout_info *layout,
                       ftex_survey *survey, ftex_error *error)
{
    survey->texture = texture;
    survey->mips = ftex_chain(texture, chain);
    survey->layout = layout;
    survey->channels =
        layout ? 1U << layout->x | 1U << layout->y : (1U << ftex_live_channels(texture)) - 1;
    clear_levels(survey->levels);

    workspace first = {.levels = survey->levels};
    pass work = {.survey = survey, .lock = PTHREAD_MUTEX_INITIALIZER, .idle = &first};
    plan_bands(&work);
    bool read = ftex_parallel_try_if(texture->width * texture->height >= FTEX_TEXELS_WORTH_SHARING,
                                     work.count, survey_band, &work, error);
    pthread_mutex_destroy(&work.lock);
    free(work.bands);
    finish_workspaces(survey, work.idle);
    return read;
}

bool ftex_survey_is_opaque(const ftex_survey *survey)
{
    enum { OPAQUE = 254 }; /* as BC7 may decode it */
    const ftex_fit_tally *top = &survey->levels[1].fit[FTEX_ALPHA];
    return ftex_live_channels(survey->texture) < FTEX_CHANNELS ||
           (top->count && top->parent_sum >= top->count * 4 * OPAQUE);
}

uint32_t ftex_last_level_with(const ftex_survey *survey, uint32_t side)
{
    uint32_t level = 0;
    while (level + 1 < survey->texture->mip_count && survey->mips[level].sound &&
           survey->mips[level + 1].sound &&
           FTEX_MIN(survey->mips[level + 1].width, survey->mips[level + 1].height) >= side)
        level++;
    return level;
}

double ftex_vector_mean(const ftex_vector_tally *tally, unsigned axis)
{
    return (double)tally->sum[axis] / (double)tally->count;
}

double ftex_vector_variance(const ftex_vector_tally *tally, unsigned axis)
{
    double offset = ftex_vector_mean(tally, axis) - 127.5;
    return fmax((double)tally->squares[axis] / 4 / (double)tally->count - offset * offset, 0);
}
