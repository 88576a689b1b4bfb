#include "inspect/measure/mip_audit.h"

#include <math.h>

#include "inspect/measure/filter_hull.h"

/* Windows along each side of a mip that is looked at again. */
enum { WINDOWS_ALONG = 4, MOST_WINDOWS = WINDOWS_ALONG * WINDOWS_ALONG + FTEX_SPOTS_KEPT };

/* In codes. Correct filters stay under about 10 from the hull at an edge and 20 at a spot; a black
 * line or block in a normal map is 128 from it. */
enum { EDGE_LIMIT = 24, SPOT_LIMIT = 40, SHIFT_LIMIT = 12, LOW_ALPHA = 128 };

typedef struct audit {
    const ftex_survey *survey;
    uint32_t level;
    unsigned colors;  /* a bit for each channel that is judged, alpha aside unless it is X or Y */
    double noise;     /* the error that the codec leaves in a smooth picture */
    double roughness; /* and what it adds for each code of a block's range */
    double edge_pull; /* see pull_of_edges */
    double aliasing;  /* see aliasing_from_above */
    ftex_hull hull;
    ftex_error *error;
} audit;

static unsigned count_bits(unsigned bits)
{
    return (unsigned)__builtin_popcount(bits);
}

static double variance(double sum, double squares, double count)
{
    return fmax(squares / count - (sum / count) * (sum / count), 0);
}

static double texels_in_level(const audit *check)
{
    const ftex_surface *mip = &check->survey->mips[check->level];
    return (double)mip->width * mip->height;
}

/* A few texels do not average the codec's error away. */
static double noise_floor(const audit *check, double texels)
{
    double few = 1 / sqrt(texels);
    return check->noise * (1 + 8 * few) + (check->survey->has_background ? 32 * few : 0);
}

static double mean_of(const ftex_fit_tally *fit, bool of_parent)
{
    return (of_parent ? (double)fit->parent_sum / 4 : (double)fit->sum) / (double)fit->count;
}

static double variance_of(const ftex_fit_tally *fit)
{
    return variance((double)fit->sum, (double)fit->squares, (double)fit->count);
}

/* A mip may have been filtered straight from mip 0, and then shows things that its parent does not.
 * A wide filter that clamps gives mip 0's outermost line a tenth of the weight of a border texel,
 * more in sRGB space. The survey knows the outermost two lines, so this takes half the difference.
 */
static double pull_of_edges(const ftex_survey *survey, uint32_t level)
{
    double pull = 0;
    for (ftex_edge edge = 0; edge < FTEX_EDGES && level > 1; edge++)
        for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
            const ftex_fit_tally *top = &survey->levels[1].edges[edge][c];
            const ftex_fit_tally *near = &survey->levels[level - 1].edges[edge][c];
            near = near->count ? near : &survey->levels[level - 1].fit[c];
            const ftex_fit_tally *whole = &survey->levels[1].fit[c];
            if (top->count && near->count)
                pull = fmax(pull, fabs(mean_of(top, true) - mean_of(near, false)) / 2);
            else if (whole->count) /* so narrow that it is all edge */
                pull = fmax(pull, sqrt(variance_of(whole)));
        }
    return pull;
}

/* And at a ratio that is no whole number, a box filter lets some of mip 0's detail through;
 * in the last few texels, any filter does. */
static double aliasing_from_above(const audit *check)
{
    const ftex_surface *top = check->survey->mips, *mip = top + check->level;
    bool whole_ratio = top->width % mip->width == 0 && top->height % mip->height == 0;
    double most = 0;
    for (unsigned c = 0; c < FTEX_CHANNELS && check->level > 1; c++) {
        const ftex_fit_tally *fit = &check->survey->levels[1].fit[c];
        if (fit->count)
            most =
                fmax(most, variance_of(fit) + (double)fit->error_squares / 16 / (double)fit->count);
    }
    return ((whole_ratio ? 0 : 0.2) + 0.3 / sqrt(texels_in_level(check))) * sqrt(most);
}

/* Signed: how far the texel lies beyond every correct filter. */
static double excess(const ftex_hull_texel *texel, unsigned channel)
{
    float actual = texel->actual[channel];
    return actual - FTEX_MIN(FTEX_MAX(actual, texel->low[channel]), texel->high[channel]);
}

static bool is_judged(const audit *check, const ftex_hull_texel *texel)
{
    /* BC1 has no colour where it is transparent. */
    return !texel->near_background &&
           (check->survey->texture->format->codec != FTEX_BC1 ||
            FTEX_MIN(texel->actual[FTEX_ALPHA], texel->low[FTEX_ALPHA]) > 250);
}

/* The start of window `index` of `count` along a side, on a block boundary. */
static uint32_t window_start(uint32_t side, uint32_t index, uint32_t count)
{
    return side <= count * FTEX_WINDOW_SIDE
               ? index * FTEX_WINDOW_SIDE
               : ((2 * index + 1) * side / (2 * count) - FTEX_WINDOW_SIDE / 2) / 4 * 4;
}

static uint32_t windows_along(uint32_t side)
{
    return (uint32_t)FTEX_MIN(ftex_divide_up(side, FTEX_WINDOW_SIDE), WINDOWS_ALONG);
}

static bool look_at(audit *check, uint32_t x, uint32_t y, uint32_t width, uint32_t height)
{
    const ftex_surface *mip = &check->survey->mips[check->level];
    ftex_rect window = {x, y, FTEX_MIN(width, mip->width - x), FTEX_MIN(height, mip->height - y)};
    return ftex_filter_hull(check->survey, check->level, window, &check->hull, check->error);
}

typedef struct channel_sums {
    double box, box_squares, actual, actual_squares, products, excess, excess_squares;
} channel_sums;

typedef struct whole_sums {
    double count, texels; /* they differ when blocks are counted */
    double range_squares;
    double low_alpha_count, low_alpha_excess_squares;
    channel_sums channel[FTEX_CHANNELS];
} whole_sums;

/* Keeping alpha coverage scales each mip's alpha; saturation hides part of the scale. */
static void allow_alpha_scale(const audit *check, ftex_hull_texel *texel)
{
    const ftex_fit_tally *fit = &check->survey->levels[check->level].fit[FTEX_ALPHA];
    double ratio = (4 * (double)fit->sum + 1) / ((double)fit->parent_sum + 1);
    float scale = (float)fmin(fmax(ratio * ratio, 0.25), 8);
    texel->low[FTEX_ALPHA] *= FTEX_MIN(scale, 1);
    texel->high[FTEX_ALPHA] *= FTEX_MAX(scale, 1);
}

static void add_texel(const audit *check, ftex_hull_texel texel, unsigned stands_for,
                      whole_sums *sums)
{
    if (!check->survey->layout)
        allow_alpha_scale(check, &texel);
    bool low_alpha = texel.actual[FTEX_ALPHA] < LOW_ALPHA && !(check->colors >> FTEX_ALPHA);
    sums->count++;
    sums->texels += stands_for;
    sums->low_alpha_count += low_alpha;
    sums->range_squares += texel.parent_range * texel.parent_range;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        channel_sums *channel = &sums->channel[c];
        double box = texel.box[c], actual = texel.actual[c], beyond = excess(&texel, c);
        channel->box += box;
        channel->box_squares += box * box;
        channel->actual += actual;
        channel->actual_squares += actual * actual;
        channel->products += box * actual;
        channel->excess += beyond;
        channel->excess_squares += beyond * beyond;
        if (low_alpha && check->colors >> c & 1)
            sums->low_alpha_excess_squares += beyond * beyond;
    }
}

/* Any encoder nearly keeps a block's mean, however it mangles the texels. False if not all are
 * judged. */
static bool average_block(const audit *check, uint32_t left, uint32_t top, ftex_hull_texel *mean)
{
    *mean = (ftex_hull_texel){0};
    unsigned actual[FTEX_CHANNELS] = {0};
    for (uint32_t i = 0; i < 16; i++) {
        const ftex_hull_texel *texel = &check->hull.texels[top + i / 4][left + i % 4];
        if (!is_judged(check, texel))
            return false;
        mean->parent_range = FTEX_MAX(mean->parent_range, texel->parent_range / 4);
        for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
            mean->low[c] += texel->low[c] / 16;
            mean->high[c] += texel->high[c] / 16;
            mean->box[c] += texel->box[c] / 16;
            actual[c] += texel->actual[c];
            mean->actual[c] = (uint8_t)((actual[c] + 8) / 16);
        }
    }
    return true;
}

enum { TEXELS, BLOCKS, SCALES };

static bool sum_window(audit *check, uint32_t left, uint32_t top, whole_sums sums[SCALES])
{
    if (!look_at(check, left, top, FTEX_WINDOW_SIDE, FTEX_WINDOW_SIDE))
        return false;
    ftex_rect window = check->hull.window;
    for (uint32_t y = 0; y < window.height; y++)
        for (uint32_t x = 0; x < window.width; x++) {
            ftex_hull_texel mean;
            if (is_judged(check, &check->hull.texels[y][x]))
                add_texel(check, check->hull.texels[y][x], 1, &sums[TEXELS]);
            if (x % 4 == 3 && y % 4 == 3 && average_block(check, x - 3, y - 3, &mean))
                add_texel(check, mean, 16, &sums[BLOCKS]);
        }
    return true;
}

/* Whether a box filter leaves enough unexplained for judge_channels to have a case. */
static bool box_misses(const audit *check, unsigned channels)
{
    double errors = 0, spread = 0, shift = 0;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        const ftex_fit_tally *fit = &check->survey->levels[check->level].fit[c];
        if (!(channels >> c & 1))
            continue;
        double count = (double)fit->count;
        errors += (double)fit->error_squares / 16 / count;
        spread += variance_of(fit);
        shift = fmax(shift, fabs(mean_of(fit, false) - mean_of(fit, true)));
    }
    double floor = noise_floor(check, texels_in_level(check));
    return errors > 0.5 * spread + count_bits(channels) * floor * floor ||
           shift > SHIFT_LIMIT + floor;
}

static ftex_mip_fault_kind name_fault(const whole_sums *sums, unsigned channels)
{
    double brightest = 0, errors = 0, shifts = 0, worst_correlation = 1, count = sums->count;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        const channel_sums *channel = &sums->channel[c];
        if (!(channels >> c & 1))
            continue;
        double spreads = sqrt(variance(channel->box, channel->box_squares, count) *
                              variance(channel->actual, channel->actual_squares, count));
        double covariance = (channel->products - channel->box * channel->actual / count) / count;
        if (spreads > 4 && count >= 16)
            worst_correlation = fmin(worst_correlation, covariance / spreads);
        brightest = fmax(brightest, channel->actual / count);
        errors += channel->excess_squares;
        shifts += channel->excess * channel->excess / count;
    }
    if (brightest < 3)
        return FTEX_MIP_BLACK;
    if (sums->low_alpha_count < 0.95 * count && sums->low_alpha_excess_squares > 0.9 * errors)
        return FTEX_MIP_UNDER_LOW_ALPHA;
    if (worst_correlation < -0.7)
        return FTEX_MIP_INVERTED;
    return shifts > 0.8 * errors && count >= 16 ? FTEX_MIP_SHIFTED : FTEX_MIP_UNRELATED;
}

/* An unrelated picture is about as far from the hull as the two pictures vary: 0.6 to 1 times the
 * sum of their variances. Correct mips stay under 0.1 times. */
static ftex_mip_fault judge_channels(const audit *check, const whole_sums *sums, unsigned channels)
{
    double errors = 0, spread = 0, shift = 0, count = sums->count;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        const channel_sums *channel = &sums->channel[c];
        if (!(channels >> c & 1))
            continue;
        errors += channel->excess_squares / count;
        spread += variance(channel->box, channel->box_squares, count) +
                  variance(channel->actual, channel->actual_squares, count);
        shift = fmax(shift, fabs(channel->excess) / count);
    }
    double floor = noise_floor(check, sums->texels), used = count_bits(channels);
    const ftex_surface *mip = &check->survey->mips[check->level];
    double at_border = fmin(2.0 / FTEX_MIN(mip->width, mip->height), 1);
    double inherited = 0.6 * check->roughness * sqrt(sums->range_squares / count) +
                       check->aliasing + check->edge_pull * sqrt(at_border);
    double limit = sqrt((0.25 + 2 / count) * spread / used + floor * floor + inherited * inherited);
    double shift_limit = SHIFT_LIMIT + floor + inherited + sqrt(spread / used / count);
    ftex_mip_fault fault = {.level = check->level, .error = sqrt(errors / used), .limit = limit};
    if (fault.error <= limit && shift > shift_limit)
        fault = (ftex_mip_fault){.level = check->level, .error = shift, .limit = shift_limit};
    if (fault.error > fault.limit)
        fault.kind = name_fault(sums, channels);
    return fault;
}

/* Coverage can send the last few alphas anywhere, unless they were opaque throughout. */
static bool alpha_is_judged(const audit *check)
{
    const ftex_level_survey *levels = check->survey->levels;
    const ftex_fit_tally *top = &levels[1].fit[FTEX_ALPHA];
    bool opaque = top->count && top->parent_sum >= top->count * 4 * 254;
    return (check->survey->channels & ~check->colors) &&
           check->survey->texture->format->codec != FTEX_BC1 &&
           (opaque || levels[check->level].fit[FTEX_ALPHA].count >= 256);
}

/* The mip's windows: first around its worst spots, since a mostly flat picture may have all its
 * detail there, then spread evenly. */
static size_t plan_windows(const audit *check, ftex_spot corners[MOST_WINDOWS])
{
    const ftex_surface *mip = &check->survey->mips[check->level];
    const ftex_spot *spots = check->survey->levels[check->level].spots;
    uint32_t across = windows_along(mip->width), down = windows_along(mip->height);
    size_t count = 0;
    for (size_t i = 0; i < FTEX_SPOTS_KEPT && spots[i].error && across * down > 1; i++)
        corners[count++] = (ftex_spot){.x = spots[i].x - spots[i].x % FTEX_WINDOW_SIDE,
                                       .y = spots[i].y - spots[i].y % FTEX_WINDOW_SIDE};
    size_t at_spots = count;
    for (uint32_t i = 0; i < across * down; i++) {
        ftex_spot corner = {.x = window_start(mip->width, i % across, across),
                            .y = window_start(mip->height, i / across, down)};
        bool planned = false;
        for (size_t j = 0; j < at_spots; j++)
            planned |= corners[j].x == corner.x && corners[j].y == corner.y;
        if (!planned)
            corners[count++] = corner;
    }
    return count;
}

static ftex_mip_fault judge_whole(const audit *check, const whole_sums sums[SCALES], bool alpha_too)
{
    ftex_mip_fault worst = {.limit = 1};
    if (sums[TEXELS].count == 0)
        return worst;
    worst = judge_channels(check, &sums[TEXELS], check->colors);
    if (!worst.kind && sums[BLOCKS].count >= 16) {
        ftex_mip_fault coarse = judge_channels(check, &sums[BLOCKS], check->colors);
        worst = coarse.error * worst.limit > worst.error * coarse.limit ? coarse : worst;
    }
    if (!worst.kind && alpha_too) {
        ftex_mip_fault alpha = judge_channels(check, &sums[TEXELS], 1U << FTEX_ALPHA);
        alpha.limit += SHIFT_LIMIT;
        alpha.kind = alpha.error > alpha.limit ? FTEX_MIP_ALPHA : FTEX_MIP_SOUND;
        worst = alpha.error * worst.limit > worst.error * alpha.limit ? alpha : worst;
    }
    return worst;
}

static bool audit_whole(audit *check, ftex_mip_fault *fault)
{
    bool alpha_misses = alpha_is_judged(check) && box_misses(check, 1U << FTEX_ALPHA);
    if (!alpha_misses && !box_misses(check, check->colors))
        return true;
    ftex_spot corners[MOST_WINDOWS];
    whole_sums sums[SCALES] = {{0}};
    for (size_t i = 0, count = plan_windows(check, corners); i < count; i++) {
        if (!sum_window(check, corners[i].x, corners[i].y, sums))
            return false;
        *fault = judge_whole(check, sums, alpha_misses);
        /* Where a box missed most, another filter fits with room to spare: the filter was all. */
        if (sums[TEXELS].count >= 128 && fault->error < 0.4 * fault->limit)
            break;
    }
    return true;
}

/* The codec's error grows with the range of the block that holds a texel, and of its parent. */
static double local_allowance(const audit *check, uint32_t x, uint32_t y)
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
static void add_part(const audit *check, ftex_rect part, local_sums *sums)
{
    const ftex_hull *hull = &check->hull;
    for (uint32_t y = 0; y < hull->window.height; y++)
        for (uint32_t x = 0; x < hull->window.width; x++) {
            const ftex_hull_texel *texel = &hull->texels[y][x];
            if (hull->window.x + x - part.x >= part.width ||
                hull->window.y + y - part.y >= part.height || !is_judged(check, texel))
                continue;
            sums->count++;
            sums->allowance += local_allowance(check, x, y);
            for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
                sums->excess[c] += check->colors >> c & 1 ? fabs(excess(texel, c)) : 0;
                sums->brightness += check->colors >> c & 1 ? texel->actual[c] : 0;
            }
        }
}

static ftex_mip_fault judge_part(const audit *check, const local_sums *sums, ftex_rect part,
                                 ftex_mip_fault_kind kind, double limit)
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

static bool audit_edge(audit *check, ftex_edge edge, ftex_mip_fault *fault)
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
    uint32_t length = is_column ? line.height : line.width, windows = windows_along(length);
    local_sums sums = {0};
    for (uint32_t i = 0; i < windows; i++) {
        uint32_t start = window_start(length, i, windows);
        if (!(is_column ? look_at(check, line.x / 4 * 4, start, 4, FTEX_WINDOW_SIDE)
                        : look_at(check, start, line.y / 4 * 4, FTEX_WINDOW_SIDE, 4)))
            return false;
        add_part(check, line, &sums);
    }
    *fault = judge_part(check, &sums, line, FTEX_MIP_EDGE, EDGE_LIMIT);
    fault->edge = edge;
    return true;
}

static bool audit_spot(audit *check, ftex_spot spot, ftex_mip_fault *fault)
{
    if (spot.error <= SPOT_LIMIT)
        return true;
    if (!look_at(check, spot.x / 4 * 4, spot.y / 4 * 4, 4, 4))
        return false;
    local_sums sums = {0};
    add_part(check, (ftex_rect){spot.x, spot.y, 2, 2}, &sums);
    *fault = judge_part(check, &sums, check->hull.window, FTEX_MIP_SPOT, SPOT_LIMIT);
    return true;
}

static bool audit_level(audit *check, ftex_mip_fault *fault)
{
    const ftex_level_survey *level = &check->survey->levels[check->level];
    check->edge_pull = pull_of_edges(check->survey, check->level);
    check->aliasing = aliasing_from_above(check);
    bool read = audit_whole(check, fault);
    /* A black edge also spoils the whole of a small mip, but is the better description. */
    for (ftex_edge edge = 0; read && edge < FTEX_EDGES; edge++) {
        ftex_mip_fault at_edge = {0};
        if (!fault->kind || fault->kind == FTEX_MIP_UNRELATED)
            read = audit_edge(check, edge, &at_edge);
        if (at_edge.kind && (!fault->kind || at_edge.error > 1.5 * fault->error))
            *fault = at_edge;
    }
    for (size_t i = 0; read && !fault->kind && i < FTEX_SPOTS_KEPT; i++)
        read = audit_spot(check, level->spots[i], fault);
    return read;
}

bool ftex_audit_mips(const ftex_survey *survey, ftex_mip_fault *fault, ftex_error *error)
{
    audit check;
    check.survey = survey;
    check.error = error;
    check.colors = survey->layout ? survey->channels : survey->channels & ~(1U << FTEX_ALPHA);
    /* BC4 and BC5 code each channel alone. The others fit one line through all of them, and BC1
     * to BC3 round its ends to 5 bits. */
    ftex_codec codec = survey->texture->format->codec;
    check.noise = codec <= FTEX_BC3 ? 5 : codec == FTEX_BC7 ? 2 : 1;
    check.roughness = codec <= FTEX_BC3 || codec == FTEX_BC7 ? 0.5 : 0.15;

    *fault = (ftex_mip_fault){0};
    for (uint32_t level = 1; level < survey->texture->mip_count && !fault->kind; level++) {
        check.level = level;
        if (survey->mips[level].sound && survey->mips[level - 1].sound &&
            !audit_level(&check, fault))
            return false;
    }
    return true;
}
