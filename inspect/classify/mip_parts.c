/* Whether one edge or one spot of a mip could have been filtered from its parent. */
#include "inspect/classify/mip_review.h"
#include "inspect/measure/misfits.h"

/* In codes, on top of the codec's error. The hull already spans the correct filters, so this is all
 * margin; a black line or block in a normal map lies 64 to 128 outside it. */
enum { EDGE_LIMIT = 24, SPOT_LIMIT = 40 };

/* The codec's error grows with the range of the block that holds a texel, and of its parent. */
static double local_allowance(const ftex_mip_review *review, uint32_t x, uint32_t y)
{
    const ftex_hull *hull = &review->hull;
    int range = 0;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        int least = 255, most = 0;
        for (uint32_t j = y / 4 * 4; j < FTEX_MIN(y / 4 * 4 + 4, hull->window.height); j++)
            for (uint32_t i = x / 4 * 4; i < FTEX_MIN(x / 4 * 4 + 4, hull->window.width); i++) {
                least = FTEX_MIN(least, hull->texels[j][i].actual[c]);
                most = FTEX_MAX(most, hull->texels[j][i].actual[c]);
            }
        range = FTEX_MAX(range, most - least);
    }
    return review->noise->roughness * FTEX_MAX(range, hull->texels[y][x].parent_range / 2);
}

typedef struct local_sums {
    double count, allowance, parent_range, brightness, excess[FTEX_CHANNELS];
} local_sums;

/* Adds the texels of the current window that lie in `part`, which is in the mip's coordinates. */
static void add_part(const ftex_mip_review *review, ftex_rect part, local_sums *sums)
{
    const ftex_hull *hull = &review->hull;
    for (uint32_t y = 0; y < hull->window.height; y++)
        for (uint32_t x = 0; x < hull->window.width; x++) {
            const ftex_hull_texel *texel = &hull->texels[y][x];
            if (hull->window.x + x - part.x >= part.width ||
                hull->window.y + y - part.y >= part.height || !ftex_review_judges(review, texel))
                continue;
            sums->count++;
            sums->parent_range += texel->parent_range;
            sums->allowance += local_allowance(review, x, y);
            for (unsigned i = 0; i < review->colors.count; i++) {
                sums->excess[i] += fabs(ftex_hull_excess(texel, review->colors.items[i]));
                sums->brightness += texel->actual[review->colors.items[i]];
            }
        }
}

static ftex_mip_fault judge_part(const ftex_mip_review *review, const local_sums *sums,
                                 ftex_rect part, ftex_mip_fault_kind kind, double limit)
{
    ftex_mip_fault fault = {.level = review->level, .region = part};
    if (sums->count < 2)
        return fault;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        fault.error = fmax(fault.error, sums->excess[c] / sums->count);
    /* No codec turns a whole line black by mistake. */
    bool black_line =
        kind == FTEX_MIP_EDGE && sums->brightness <= (FTEX_BLACK_CODE + 1) * sums->count;
    fault.limit = limit + (black_line ? 0 : sums->allowance / sums->count + review->edge_pull);
    fault.kind = fault.error > fault.limit ? kind : FTEX_MIP_SOUND;
    uint32_t line = part.width == 1 ? part.x : part.y;
    /* Point sampling can keep a black frame or a lone star, but only padding ends a partial block.
     */
    fault.is_damage = fault.kind && black_line && line > 0 && (line + 1) % 4 != 0 &&
                      sums->parent_range < fault.error * sums->count;
    return fault;
}

bool ftex_review_edge(ftex_mip_review *review, ftex_edge edge, ftex_mip_fault *fault)
{
    bool misses = false;
    for (unsigned i = 0; i < review->colors.count; i++) {
        const ftex_edge_tally *fit =
            &review->survey->levels[review->level].edges[edge][review->colors.items[i]];
        misses |= fit->errors > 4 * EDGE_LIMIT * fit->count;
    }
    if (!misses)
        return true;
    const ftex_surface *mip = &review->survey->mips[review->level];
    ftex_rect line = ftex_edge_rect(edge, mip->width, mip->height);
    bool is_column = edge == FTEX_LEFT || edge == FTEX_RIGHT;
    uint32_t length = is_column ? line.height : line.width, windows = ftex_windows_along(length);
    local_sums sums = {0};
    for (uint32_t i = 0; i < windows; i++) {
        uint32_t start = ftex_window_start(length, i, windows);
        if (!(is_column ? ftex_review_window(review, line.x / 4 * 4, start, 4, FTEX_WINDOW_SIDE)
                        : ftex_review_window(review, start, line.y / 4 * 4, FTEX_WINDOW_SIDE, 4)))
            return false;
        add_part(review, line, &sums);
    }
    *fault = judge_part(review, &sums, line, FTEX_MIP_EDGE, EDGE_LIMIT);
    return true;
}

static double dot(const double a[FTEX_ALPHA], const double b[FTEX_ALPHA])
{
    return a[FTEX_RED] * b[FTEX_RED] + a[FTEX_GREEN] * b[FTEX_GREEN] + a[FTEX_BLUE] * b[FTEX_BLUE];
}

/* Among the colours that the window should have, the one furthest from the line through `start`
 * along the unit vector `along`, which may be zero. Returns that distance, and the way to it. */
static double furthest_color(const ftex_hull *hull, const double start[FTEX_ALPHA],
                             const double along[FTEX_ALPHA], double way[FTEX_ALPHA])
{
    double most = 0;
    for (uint32_t i = 0; i < hull->window.width * hull->window.height; i++) {
        double step[FTEX_ALPHA];
        for (unsigned c = 0; c < FTEX_ALPHA; c++)
            step[c] =
                hull->texels[i / hull->window.width][i % hull->window.width].box[c] - start[c];
        double squared = dot(step, step) - dot(step, along) * dot(step, along);
        for (unsigned c = 0; c < FTEX_ALPHA && squared > most; c++)
            way[c] = step[c];
        most = fmax(most, squared);
    }
    return sqrt(most);
}

/* A codec with one line through each block has to give up a third hue. */
static bool needs_three_hues(const ftex_hull *hull)
{
    double end[FTEX_ALPHA], along[FTEX_ALPHA] = {0}, way[FTEX_ALPHA] = {0};
    for (unsigned c = 0; c < FTEX_ALPHA; c++)
        end[c] = hull->texels[0][0].box[c];
    furthest_color(hull, end, along, way);
    for (unsigned c = 0; c < FTEX_ALPHA; c++)
        end[c] += way[c];
    double length = furthest_color(hull, end, along, way);
    for (unsigned c = 0; c < FTEX_ALPHA; c++)
        along[c] = way[c] / fmax(length, 1);
    return furthest_color(hull, end, along, way) > SPOT_LIMIT;
}

bool ftex_review_spot(ftex_mip_review *review, ftex_spot spot, ftex_mip_fault *fault)
{
    /* A hasty BC1 encoder can miss a whole block by as much. */
    double limit = SPOT_LIMIT + review->noise->blunder;
    if (spot.error <= limit)
        return true;
    if (!ftex_review_window(review, spot.x / 4 * 4, spot.y / 4 * 4, 4, 4))
        return false;
    if (review->noise->fits_one_line && needs_three_hues(&review->hull))
        return true;
    local_sums sums = {0};
    add_part(review, (ftex_rect){spot.x, spot.y, 2, 2}, &sums);
    *fault = judge_part(review, &sums, review->hull.window, FTEX_MIP_SPOT, limit);
    return true;
}

bool ftex_find_wrong_places(ftex_mip_review *review, ftex_mip_fault fault, ftex_mip_faults *faults)
{
    static const bool may_be_local[FTEX_MIP_FAULT_KINDS] = {
        [FTEX_MIP_SHIFTED] = true,   [FTEX_MIP_BLURRED] = true, [FTEX_MIP_ALIASED] = true,
        [FTEX_MIP_UNRELATED] = true, [FTEX_MIP_EDGE] = true,    [FTEX_MIP_SPOT] = true};
    ftex_misfits misfits;
    if (!may_be_local[fault.kind])
        return true;
    if (!ftex_find_misfits(review->survey, review->level, SPOT_LIMIT / 2, &misfits, review->error))
        return false;

    ftex_mip_fault *places = faults->items + faults->count;
    size_t count = 0;
    double area = 0, explained = 0;
    uint32_t thickest = 0;
    for (size_t i = 0; i < misfits.count; i++) {
        const ftex_misfit *misfit = &misfits.items[i];
        ftex_mip_fault place = {0};
        if (!ftex_review_spot(review, misfit->worst, &place))
            return false;
        if (!place.kind)
            continue;
        place.region = misfit->box;
        place.is_damage = fault.is_damage;
        area += (double)misfit->box.width * misfit->box.height;
        explained += misfit->share;
        thickest = FTEX_MAX(thickest, FTEX_MIN(misfit->box.width, misfit->box.height));
        if (count < FTEX_MOST_PLACES)
            places[count] = place;
        count++;
    }
    const bool is_local = 2 * area <= ftex_review_texels(review) && explained > FTEX_MOST &&
                          (fault.kind != FTEX_MIP_EDGE || thickest > FTEX_MISFIT_SIDE);
    for (size_t i = 0;
         (is_local || fault.kind == FTEX_MIP_SPOT) && i < FTEX_MIN(count, FTEX_MOST_PLACES); i++)
        faults->items[faults->count++].places = (uint32_t)count;
    return true;
}
