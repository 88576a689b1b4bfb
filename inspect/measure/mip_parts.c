/* Whether one edge or one spot of a mip could have been filtered from its parent. */
#include "inspect/measure/mip_review.h"

/* In codes, on top of the codec's error. The hull already spans the correct filters, so this is all
 * margin; a black line or block in a normal map lies 64 to 128 outside it. */
enum { EDGE_LIMIT = 24, SPOT_LIMIT = 40 };

/* The codec's error grows with the range of the block that holds a texel, and of its parent. */
static double local_allowance(const ftex_mip_review *check, uint32_t x, uint32_t y)
{
    const ftex_hull *hull = &check->hull;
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
    return check->roughness * FTEX_MAX(range, hull->texels[y][x].parent_range / 2);
}

typedef struct local_sums {
    double count, allowance, brightness, excess[FTEX_CHANNELS];
} local_sums;

/* Adds the texels of the current window that lie in `part`, which is in the mip's coordinates. */
static void add_part(const ftex_mip_review *check, ftex_rect part, local_sums *sums)
{
    const ftex_hull *hull = &check->hull;
    for (uint32_t y = 0; y < hull->window.height; y++)
        for (uint32_t x = 0; x < hull->window.width; x++) {
            const ftex_hull_texel *texel = &hull->texels[y][x];
            if (hull->window.x + x - part.x >= part.width ||
                hull->window.y + y - part.y >= part.height || !ftex_review_judges(check, texel))
                continue;
            sums->count++;
            sums->allowance += local_allowance(check, x, y);
            for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
                sums->excess[c] += check->colors >> c & 1 ? fabs(ftex_hull_excess(texel, c)) : 0;
                sums->brightness += check->colors >> c & 1 ? texel->actual[c] : 0;
            }
        }
}

static ftex_mip_fault judge_part(const ftex_mip_review *check, const local_sums *sums,
                                 ftex_rect part, ftex_mip_fault_kind kind, double limit)
{
    ftex_mip_fault fault = {.level = check->level, .region = part};
    if (sums->count < 2)
        return fault;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        fault.error = fmax(fault.error, sums->excess[c] / sums->count);
    /* No codec turns a whole line black by mistake. */
    bool black_line = kind == FTEX_MIP_EDGE && sums->brightness < 4 * sums->count;
    fault.limit = limit + (black_line ? 0 : sums->allowance / sums->count + check->edge_pull);
    fault.kind = fault.error > fault.limit ? kind : FTEX_MIP_SOUND;
    return fault;
}

bool ftex_review_edge(ftex_mip_review *check, ftex_edge edge, ftex_mip_fault *fault)
{
    bool misses = false;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        const ftex_fit_tally *fit = &check->survey->levels[check->level].edges[edge][c];
        misses |= check->colors >> c & 1 &&
                  fit->error_squares > 16 * EDGE_LIMIT * EDGE_LIMIT * fit->count;
    }
    if (!misses)
        return true;
    const ftex_surface *mip = &check->survey->mips[check->level];
    ftex_rect line = ftex_edge_rect(edge, mip->width, mip->height);
    bool is_column = edge == FTEX_LEFT || edge == FTEX_RIGHT;
    uint32_t length = is_column ? line.height : line.width, windows = ftex_windows_along(length);
    local_sums sums = {0};
    for (uint32_t i = 0; i < windows; i++) {
        uint32_t start = ftex_window_start(length, i, windows);
        if (!(is_column ? ftex_review_window(check, line.x / 4 * 4, start, 4, FTEX_WINDOW_SIDE)
                        : ftex_review_window(check, start, line.y / 4 * 4, FTEX_WINDOW_SIDE, 4)))
            return false;
        add_part(check, line, &sums);
    }
    *fault = judge_part(check, &sums, line, FTEX_MIP_EDGE, EDGE_LIMIT);
    fault->edge = edge;
    return true;
}

bool ftex_review_spot(ftex_mip_review *check, ftex_spot spot, ftex_mip_fault *fault)
{
    /* A hasty BC1 encoder can miss a whole block by as much. */
    double limit = SPOT_LIMIT + ftex_noise_of(check->survey->texture->format)->blunder;
    if (spot.error <= limit)
        return true;
    if (!ftex_review_window(check, spot.x / 4 * 4, spot.y / 4 * 4, 4, 4))
        return false;
    local_sums sums = {0};
    add_part(check, (ftex_rect){spot.x, spot.y, 2, 2}, &sums);
    *fault = judge_part(check, &sums, check->hull.window, FTEX_MIP_SPOT, limit);
    return true;
}
