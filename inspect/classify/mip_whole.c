/* Whether a mip as a whole could have been filtered from its parent. */
#include "inspect/classify/mip_review.h"

enum { MOST_WINDOWS = FTEX_WINDOWS_ALONG * FTEX_WINDOWS_ALONG + FTEX_SPOTS_KEPT };

/* In codes: half of what normalising packed vectors moves a mip by, and twice any codec's bias. */
enum { SHIFT_LIMIT = 12 };

/* An unrelated picture is about as far from the hull as the two pictures vary: its squared error is
 * near the sum of their variances. This part of that sum is allowed, on top of the codec's error.
 */
static const double allowed_variance = 0.25;

enum { LOW_ALPHA = 128 };

/* In codes. Bilinear filtering shows a quarter of this at an outline, which is about visible. */
enum { FRINGE = 32 };

static unsigned count_bits(unsigned bits)
{
    return (unsigned)__builtin_popcount(bits);
}

/* A few texels do not average the codec's error away, and a background rings past its rim. */
static double noise_floor(const ftex_mip_review *review, double texels)
{
    enum { RINGING = 4, IN_ONE_TEXEL = 8 };
    return (review->noise->smooth_error + (review->has_background ? RINGING : 0)) *
           (1 + IN_ONE_TEXEL / sqrt(texels));
}

typedef struct channel_sums {
    double box, box_squares, actual, actual_squares, products, excess, excess_squares;
} channel_sums;

typedef struct whole_sums {
    double count, texels; /* they differ when blocks are counted */
    double range_squares;
    double low_alpha_count, low_alpha_excess_squares;
    double rim_count, fringe_count; /* clear texels beside an outline, and the wrong among them */
    channel_sums channel[FTEX_CHANNELS];
} whole_sums;

/* Keeping alpha coverage scales each mip's alpha; saturation hides part of the scale. */
static void allow_alpha_scale(const ftex_mip_review *review, ftex_hull_texel *texel)
{
    const ftex_fit_tally *fit = &review->survey->levels[review->level].fit[FTEX_ALPHA];
    double ratio = (4 * (double)fit->sum + 1) / ((double)fit->parent_sum + 1);
    const double least_scale = 0.25, most_scale = 8; /* as far as the tools search */
    float scale = (float)fmin(fmax(ratio * ratio, least_scale), most_scale);
    texel->low[FTEX_ALPHA] *= FTEX_MIN(scale, 1);
    texel->high[FTEX_ALPHA] *= FTEX_MAX(scale, 1);
}

static void add_texel(const ftex_mip_review *review, ftex_hull_texel texel, unsigned stands_for,
                      whole_sums *sums)
{
    if (!review->survey->layout)
        allow_alpha_scale(review, &texel);
    bool low_alpha = texel.actual[FTEX_ALPHA] < LOW_ALPHA && !(review->colors >> FTEX_ALPHA);
    sums->count++;
    sums->texels += stands_for;
    sums->low_alpha_count += low_alpha;
    double worst = 0;
    sums->range_squares += texel.parent_range * texel.parent_range;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        channel_sums *channel = &sums->channel[c];
        double box = texel.box[c], actual = texel.actual[c], beyond = ftex_hull_excess(&texel, c);
        channel->box += box;
        channel->box_squares += box * box;
        channel->actual += actual;
        channel->actual_squares += actual * actual;
        channel->products += box * actual;
        channel->excess += beyond;
        channel->excess_squares += beyond * beyond;
        if (low_alpha && review->colors >> c & 1) {
            sums->low_alpha_excess_squares += beyond * beyond;
            worst = fmax(worst, fabs(beyond));
        }
    }
    if (review->spares_clear && texel.actual[FTEX_ALPHA] <= FTEX_CLEAR_CODE) {
        sums->rim_count++;
        sums->fringe_count += worst > FRINGE;
    }
}

/* Any encoder nearly keeps a block's mean, however it mangles the texels. False if not all are
 * judged. */
static bool average_block(const ftex_mip_review *review, uint32_t left, uint32_t top,
                          ftex_hull_texel *mean)
{
    enum { RANGE_IN_MEAN = 5 }; /* a block's mean is this much steadier than its texels */
    *mean = (ftex_hull_texel){0};
    unsigned actual[FTEX_CHANNELS] = {0};
    for (uint32_t i = 0; i < 16; i++) {
        const ftex_hull_texel *texel = &review->hull.texels[top + i / 4][left + i % 4];
        if (!ftex_review_judges(review, texel))
            return false;
        mean->parent_range = FTEX_MAX(mean->parent_range, texel->parent_range / RANGE_IN_MEAN);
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

static bool sum_window(ftex_mip_review *review, uint32_t left, uint32_t top,
                       whole_sums sums[SCALES])
{
    if (!ftex_review_window(review, left, top, FTEX_WINDOW_SIDE, FTEX_WINDOW_SIDE))
        return false;
    ftex_rect window = review->hull.window;
    for (uint32_t y = 0; y < window.height; y++)
        for (uint32_t x = 0; x < window.width; x++) {
            ftex_hull_texel mean;
            if (ftex_review_judges(review, &review->hull.texels[y][x]))
                add_texel(review, review->hull.texels[y][x], 1, &sums[TEXELS]);
            if (x % 4 == 3 && y % 4 == 3 && average_block(review, x - 3, y - 3, &mean))
                add_texel(review, mean, 16, &sums[BLOCKS]);
        }
    return true;
}

/* Whether a box filter leaves enough unexplained for judge_channels to have a case. */
static bool box_misses(const ftex_mip_review *review, unsigned channels)
{
    double errors = 0, spread = 0, shift = 0;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        const ftex_fit_tally *fit = &review->survey->levels[review->level].fit[c];
        if (!(channels >> c & 1))
            continue;
        double count = (double)fit->count;
        errors += (double)fit->error_squares / 16 / count;
        spread += ftex_fit_variance(fit);
        shift = fmax(shift, fabs(ftex_fit_mean(fit, false) - ftex_fit_mean(fit, true)));
    }
    double floor = noise_floor(review, ftex_review_texels(review));
    return errors > 2 * allowed_variance * spread + count_bits(channels) * floor * floor ||
           shift > SHIFT_LIMIT + floor;
}

/* Correlations that a few texels do not give by chance. */
static const double opposite = -0.7, alike = 0.3;

/* Of the channels together. */
typedef struct likeness {
    double box_mean; /* of the brightest */
    double box_variance, variance;
    double correlation;       /* with the box filter */
    double worst_correlation; /* of any one that has some contrast */
} likeness;

static likeness likeness_of(const whole_sums *sums, unsigned channels)
{
    enum { SOME_CONTRAST = 4 };
    likeness like = {.worst_correlation = 1};
    double count = sums->count, covariances = 0;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        const channel_sums *channel = &sums->channel[c];
        if (!(channels >> c & 1))
            continue;
        double box = ftex_variance(channel->box, channel->box_squares, count);
        double actual = ftex_variance(channel->actual, channel->actual_squares, count);
        double covariance = (channel->products - channel->box * channel->actual / count) / count;
        if (sqrt(box * actual) > SOME_CONTRAST)
            like.worst_correlation = fmin(like.worst_correlation, covariance / sqrt(box * actual));
        like.box_mean = fmax(like.box_mean, channel->box / count);
        like.box_variance += box;
        like.variance += actual;
        covariances += covariance;
    }
    like.correlation = covariances / (sqrt(like.box_variance * like.variance) + 1);
    return like;
}

static ftex_mip_fault_kind name_fault(const whole_sums *sums, unsigned channels)
{
    /* Parts of the error that name it. */
    const double nearly_all = 0.9, most = 0.8;
    double brightest = 0, errors = 0, shifts = 0, count = sums->count;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        const channel_sums *channel = &sums->channel[c];
        if (!(channels >> c & 1))
            continue;
        brightest = fmax(brightest, channel->actual / count);
        errors += channel->excess_squares;
        shifts += channel->excess * channel->excess / count;
    }
    if (brightest < FTEX_BLACK_CODE)
        return FTEX_MIP_BLACK;
    if (sums->low_alpha_count < nearly_all * count &&
        sums->low_alpha_excess_squares > nearly_all * errors)
        return FTEX_MIP_UNDER_LOW_ALPHA;
    if (count < FTEX_FEW_TEXELS)
        return FTEX_MIP_UNRELATED;
    likeness like = likeness_of(sums, channels);
    /* A regular pattern that is point-sampled may come out inverted, but stronger. */
    bool is_stronger = like.variance > 2 * like.box_variance;
    if (like.worst_correlation < opposite && !is_stronger)
        return FTEX_MIP_INVERTED;
    if (shifts > most * errors)
        return FTEX_MIP_SHIFTED;
    if (like.correlation > alike && like.variance < like.box_variance)
        return FTEX_MIP_BLURRED;
    return is_stronger ? FTEX_MIP_ALIASED : FTEX_MIP_UNRELATED;
}

/* Artists paint and tint the mips of terrain, but not those of a normal map. A small mip that was
 * point-sampled can be any one colour, and a large one can miss a few stars on black. */
static bool is_damage(const ftex_mip_review *review, ftex_mip_fault_kind kind, likeness like,
                      bool is_far_off)
{
    enum { LARGE = 256 };
    if (kind == FTEX_MIP_BLACK || kind == FTEX_MIP_INVERTED)
        return ftex_review_texels(review) >= FTEX_FEW_TEXELS &&
               (kind == FTEX_MIP_INVERTED || like.box_mean > FTEX_LIT_CODE);
    if (kind == FTEX_MIP_ALIASED || ftex_review_texels(review) < LARGE)
        return false;
    if (!review->survey->layout)
        return is_far_off && kind != FTEX_MIP_UNDER_LOW_ALPHA;
    return kind == FTEX_MIP_SHIFTED || kind == FTEX_MIP_UNDER_LOW_ALPHA || like.correlation < alike;
}

static ftex_mip_fault judge_channels(const ftex_mip_review *review, const whole_sums *sums,
                                     unsigned channels)
{
    double errors = 0, spread = 0, shift = 0, count = sums->count;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        const channel_sums *channel = &sums->channel[c];
        if (!(channels >> c & 1))
            continue;
        errors += channel->excess_squares / count;
        spread += ftex_variance(channel->box, channel->box_squares, count) +
                  ftex_variance(channel->actual, channel->actual_squares, count);
        shift = fmax(shift, fabs(channel->excess) / count);
    }
    double floor = noise_floor(review, sums->texels), used = count_bits(channels);
    const ftex_surface *mip = &review->survey->mips[review->level];
    double at_border = fmin(2.0 / FTEX_MIN(mip->width, mip->height), 1);
    double inherited = review->noise->inheritance * sqrt(sums->range_squares / count) +
                       review->aliasing + review->edge_pull * sqrt(at_border);
    double limit = sqrt((allowed_variance + 2 / count) * spread / used + floor * floor +
                        inherited * inherited);
    double shift_limit = SHIFT_LIMIT + floor + inherited + sqrt(spread / used / count);
    ftex_mip_fault fault = {.level = review->level, .error = sqrt(errors / used), .limit = limit};
    if (fault.error <= limit && shift > shift_limit)
        fault = (ftex_mip_fault){.level = review->level, .error = shift, .limit = shift_limit};
    const double gross = 2; /* hand-made mips of shipped terrain reach 1.5 */
    if (fault.error > fault.limit) {
        fault.kind = name_fault(sums, channels);
        fault.is_damage =
            is_damage(review, fault.kind, likeness_of(sums, channels), shift > gross * shift_limit);
    }
    return fault;
}

static bool alpha_is_judged(const ftex_mip_review *review)
{
    const ftex_level_survey *levels = review->survey->levels;
    return (review->survey->channels & ~review->colors) && !review->noise->punch_through &&
           (ftex_survey_is_opaque(review->survey) ||
            levels[review->level].fit[FTEX_ALPHA].count >= FTEX_STEADY_ALPHA_TEXELS);
}

/* The mip's windows: first around its worst spots, since a mostly flat picture may have all its
 * detail there, then spread evenly. */
static size_t plan_windows(const ftex_mip_review *review, ftex_spot corners[MOST_WINDOWS])
{
    const ftex_surface *mip = &review->survey->mips[review->level];
    const ftex_spot *spots = review->survey->levels[review->level].spots;
    uint32_t across = ftex_windows_along(mip->width), down = ftex_windows_along(mip->height);
    size_t count = 0;
    for (size_t i = 0; i < FTEX_SPOTS_KEPT && spots[i].error && across * down > 1; i++)
        corners[count++] = (ftex_spot){.x = spots[i].x - spots[i].x % FTEX_WINDOW_SIDE,
                                       .y = spots[i].y - spots[i].y % FTEX_WINDOW_SIDE};
    size_t at_spots = count;
    for (uint32_t i = 0; i < across * down; i++) {
        ftex_spot corner = {.x = ftex_window_start(mip->width, i % across, across),
                            .y = ftex_window_start(mip->height, i / across, down)};
        bool planned = false;
        for (size_t j = 0; j < at_spots; j++)
            planned |= corners[j].x == corner.x && corners[j].y == corner.y;
        if (!planned)
            corners[count++] = corner;
    }
    return count;
}

static ftex_mip_fault judge_whole(const ftex_mip_review *review, const whole_sums sums[SCALES],
                                  bool alpha_too)
{
    ftex_mip_fault worst = {.limit = 1};
    if (sums[TEXELS].count == 0)
        return worst;
    worst = judge_channels(review, &sums[TEXELS], review->colors);
    if (!worst.kind && sums[BLOCKS].count >= FTEX_FEW_TEXELS) {
        ftex_mip_fault coarse = judge_channels(review, &sums[BLOCKS], review->colors);
        worst = coarse.error * worst.limit > worst.error * coarse.limit ? coarse : worst;
    }
    if (!worst.kind && alpha_too) {
        ftex_mip_fault alpha = judge_channels(review, &sums[TEXELS], 1U << FTEX_ALPHA);
        alpha.limit += SHIFT_LIMIT;
        alpha.kind = alpha.error > alpha.limit ? FTEX_MIP_ALPHA : FTEX_MIP_SOUND;
        alpha.is_damage = false; /* it may be faded on purpose */
        worst = alpha.error * worst.limit > worst.error * alpha.limit ? alpha : worst;
    }
    return worst;
}

bool ftex_review_whole(ftex_mip_review *review, ftex_mip_fault *fault)
{
    bool alpha_misses = alpha_is_judged(review) && box_misses(review, 1U << FTEX_ALPHA);
    if (!alpha_misses && !box_misses(review, review->colors))
        return true;
    ftex_spot corners[MOST_WINDOWS];
    whole_sums sums[SCALES] = {{0}};
    for (size_t i = 0, count = plan_windows(review, corners); i < count; i++) {
        if (!sum_window(review, corners[i].x, corners[i].y, sums))
            return false;
        *fault = judge_whole(review, sums, alpha_misses);
        /* Where a box missed most, another filter fits with room to spare: the filter was all. */
        const double room_to_spare = 0.4;
        if (!review->spares_clear &&
            sums[TEXELS].count >= FTEX_WINDOW_SIDE * FTEX_WINDOW_SIDE / 2.0 &&
            fault->error < room_to_spare * fault->limit)
            break;
    }
    /* A codec's blocks spoil a part of the rim, and a fringe nearly all of it. */
    if (!fault->kind &&
        sums[TEXELS].fringe_count > fmax(sums[TEXELS].rim_count / 2, FTEX_FEW_TEXELS))
        fault->kind = FTEX_MIP_UNDER_LOW_ALPHA;
    return true;
}
