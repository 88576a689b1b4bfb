/* Whether a mip as a whole could have been filtered from its parent. */
#include "inspect/classify/mip_review.h"

enum { MOST_WINDOWS = FTEX_WINDOWS_ALONG * FTEX_WINDOWS_ALONG + FTEX_SPOTS_KEPT };

/* In codes: half of what normalising packed vectors moves a mip by, and twice any codec's bias. */
enum { SHIFT_LIMIT = 12 };

/* An unrelated picture is about as far from the hull as the two pictures vary: its squared error is
 * near the sum of their variances. This part of that sum is allowed, on top of the codec's error.
 */
static const double allowed_variance = 0.25;

/* A few texels do not average the codec's error away, and a background rings past its rim. */
static double noise_floor(const ftex_mip_review *review, double texels)
{
    enum { RINGING = 4, IN_ONE_TEXEL = 8 };
    return (review->noise->smooth_error + RINGING * review->has_background) *
           (1 + IN_ONE_TEXEL * ftex_chance(texels));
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
    sums->count++;
    sums->texels += stands_for;
    sums->range_squares += texel.parent_range * texel.parent_range;
    if (!review->survey->layout)
        allow_alpha_scale(review, &texel);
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
    }
    const bool is_an_axis = review->survey->layout && review->survey->channels >> FTEX_ALPHA;
    if (is_an_axis || texel.actual[FTEX_ALPHA] >= 128)
        return;

    /* Bilinear filtering shows a quarter of this at an outline, which is about visible. */
    enum { FRINGE = 32 };
    double worst = 0;
    for (unsigned i = 0; i < review->colors.count; i++) {
        const double beyond = ftex_hull_excess(&texel, review->colors.items[i]);
        sums->low_alpha_excess_squares += beyond * beyond;
        worst = fmax(worst, fabs(beyond));
    }
    sums->low_alpha_count++;
    if (review->spares_clear && texel.actual[FTEX_ALPHA] <= FTEX_FAINT_CODES) {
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
static bool box_misses(const ftex_mip_review *review, ftex_channel_list channels)
{
    double errors = 0, spread = 0, shift = 0;
    for (unsigned i = 0; i < channels.count; i++) {
        const ftex_fit_tally *fit = &review->survey->levels[review->level].fit[channels.items[i]];
        errors += ftex_fit_squared_error(fit);
        spread += ftex_fit_variance(fit);
        shift = fmax(shift, fabs(ftex_fit_mean(fit, false) - ftex_fit_mean(fit, true)));
    }
    double floor = noise_floor(review, ftex_review_texels(review));
    return errors > 2 * allowed_variance * spread + channels.count * floor * floor ||
           shift > SHIFT_LIMIT + floor;
}

/* Of some channels together, against the box filter and the hull. */
typedef struct likeness {
    double box_mean, mean; /* of the brightest */
    double box_variance, variance;
    double correlation;       /* with the box filter */
    double worst_correlation; /* of any one */
    double errors;            /* the mean squared distance from the hull */
    double shifts, shift; /* the part of that which is the same throughout, and its largest root */
} likeness;

static likeness likeness_of(const whole_sums *sums, ftex_channel_list channels)
{
    likeness like = {.worst_correlation = 1};
    double count = sums->count, covariances = 0;
    for (unsigned i = 0; i < channels.count; i++) {
        const channel_sums *channel = &sums->channel[channels.items[i]];
        double box = ftex_variance(channel->box, channel->box_squares, count);
        double actual = ftex_variance(channel->actual, channel->actual_squares, count);
        double covariance = (channel->products - channel->box * channel->actual / count) / count;
        like.worst_correlation =
            fmin(like.worst_correlation, covariance / (sqrt(box * actual) + 1));
        like.box_mean = fmax(like.box_mean, channel->box / count);
        like.mean = fmax(like.mean, channel->actual / count);
        like.box_variance += box;
        like.variance += actual;
        covariances += covariance;
        like.errors += channel->excess_squares / count;
        like.shifts += channel->excess * channel->excess / (count * count);
        like.shift = fmax(like.shift, fabs(channel->excess) / count);
    }
    like.correlation = covariances / (sqrt(like.box_variance * like.variance) + 1);
    return like;
}

static bool is_same_picture(likeness like)
{
    return like.correlation > 1 - FTEX_MOST;
}

static ftex_mip_fault_kind name_fault(const whole_sums *sums, likeness like)
{
    const double nearly_all = 0.9;
    /* A regular pattern that is point-sampled may come out inverted, but stronger. */
    const bool is_stronger = like.variance > 2 * like.box_variance;
    if (like.mean < FTEX_BLACK_CODE)
        return FTEX_MIP_BLACK;
    if (sums->low_alpha_count < nearly_all * sums->count &&
        sums->low_alpha_excess_squares > nearly_all * like.errors * sums->count)
        return FTEX_MIP_UNDER_LOW_ALPHA;
    if (!ftex_may_show_a_shape(sums->count))
        return FTEX_MIP_UNRELATED;
    if (like.shifts > nearly_all * nearly_all * like.errors)
        return FTEX_MIP_SHIFTED;
    if (is_stronger)
        return FTEX_MIP_ALIASED;
    if (like.worst_correlation < -FTEX_MOST)
        return FTEX_MIP_INVERTED;
    return is_same_picture(like) && like.variance < like.box_variance ? FTEX_MIP_BLURRED
                                                                      : FTEX_MIP_UNRELATED;
}

/* Artists paint and tint the mips of terrain, but not those of a normal map. A small mip that was
 * point-sampled can be any one colour, and a large one can miss a few stars on black. */
static bool is_damage(const ftex_mip_review *review, ftex_mip_fault_kind kind, likeness like,
                      bool is_far_off)
{
    const double texels = ftex_review_texels(review);
    const bool of_normals = review->survey->layout, is_steady = ftex_has_a_steady_mean(texels);
    switch (kind) {
    case FTEX_MIP_BLACK:
        return ftex_may_show_a_shape(texels) && like.box_mean > FTEX_LIT_CODE;
    case FTEX_MIP_INVERTED:
        return true;
    case FTEX_MIP_ALIASED:
        return false;
    case FTEX_MIP_UNDER_LOW_ALPHA:
        return is_steady && of_normals;
    default:
        return is_steady &&
               (of_normals ? kind == FTEX_MIP_SHIFTED || !is_same_picture(like) : is_far_off);
    }
}

static ftex_mip_fault judge_channels(const ftex_mip_review *review, const whole_sums *sums,
                                     ftex_channel_list channels)
{
    const likeness like = likeness_of(sums, channels);
    const double count = sums->count, spread = (like.box_variance + like.variance) / channels.count;
    const double floor = noise_floor(review, sums->texels);
    const ftex_surface *mip = &review->survey->mips[review->level];
    double at_border = fmin(2.0 / FTEX_MIN(mip->width, mip->height), 1);
    double inherited = review->noise->inheritance * sqrt(sums->range_squares / count) +
                       review->aliasing + review->edge_pull * sqrt(at_border);
    double limit =
        sqrt((allowed_variance + 2 / count) * spread + floor * floor + inherited * inherited);
    double shift_limit = SHIFT_LIMIT + floor + inherited + sqrt(spread) * ftex_chance(count);
    ftex_mip_fault fault = {
        .level = review->level, .error = sqrt(like.errors / channels.count), .limit = limit};
    if (fault.error <= limit && like.shift > shift_limit)
        fault = (ftex_mip_fault){.level = review->level, .error = like.shift, .limit = shift_limit};
    if (fault.error > fault.limit) {
        /* Hand-made mips of shipped terrain are shifted by up to 1.5 times the limit. */
        fault.kind = name_fault(sums, like);
        fault.is_damage = is_damage(review, fault.kind, like, like.shift > 2 * shift_limit);
    }
    return fault;
}

static const ftex_channel_list only_alpha = {1, {FTEX_ALPHA}};

static bool alpha_misses(const ftex_mip_review *review)
{
    const ftex_survey *survey = review->survey;
    const double texels = (double)survey->levels[review->level].fit[FTEX_ALPHA].count;
    return texels > 0 && !survey->layout && !review->noise->punch_through &&
           (ftex_survey_is_opaque(survey) || ftex_has_a_steady_mean(texels)) &&
           box_misses(review, only_alpha);
}

/* The mip's windows: first around its worst spots, since a mostly flat picture may have all its
 * detail there, then spread evenly. */
static size_t plan_windows(const ftex_mip_review *review, ftex_spot corners[MOST_WINDOWS])
{
    const ftex_surface *mip = &review->survey->mips[review->level];
    const ftex_spot *spots = review->survey->levels[review->level].spots;
    const uint32_t across = ftex_windows_along(mip->width), down = ftex_windows_along(mip->height);
    size_t count = 0;
    for (size_t i = 0; i < FTEX_SPOTS_KEPT + across * down; i++) {
        const uint32_t at = (uint32_t)i - FTEX_SPOTS_KEPT;
        const ftex_spot corner =
            i < FTEX_SPOTS_KEPT
                ? (ftex_spot){spots[i].error, spots[i].x - spots[i].x % FTEX_WINDOW_SIDE,
                              spots[i].y - spots[i].y % FTEX_WINDOW_SIDE}
                : (ftex_spot){1, ftex_window_start(mip->width, at % across, across),
                              ftex_window_start(mip->height, at / across, down)};
        bool is_new = corner.error;
        for (size_t j = 0; j < count; j++)
            is_new &= corners[j].x != corner.x || corners[j].y != corner.y;
        corners[count] = corner;
        count += is_new;
    }
    return count;
}

/* The first that is a fault, or else the one that is nearer to being one. */
static ftex_mip_fault first_or_worse(ftex_mip_fault a, ftex_mip_fault b)
{
    return !a.kind && b.error * a.limit > a.error * b.limit ? b : a;
}

static ftex_mip_fault judge_whole(const ftex_mip_review *review, const whole_sums sums[SCALES],
                                  bool alpha_too)
{
    if (sums[TEXELS].count == 0)
        return (ftex_mip_fault){.limit = 1};
    ftex_mip_fault worst = judge_channels(review, &sums[TEXELS], review->colors);
    if (ftex_may_show_a_shape(sums[BLOCKS].count))
        worst = first_or_worse(worst, judge_channels(review, &sums[BLOCKS], review->colors));
    if (alpha_too) {
        ftex_mip_fault alpha = judge_channels(review, &sums[TEXELS], only_alpha);
        alpha.limit += SHIFT_LIMIT;
        alpha.kind = alpha.error > alpha.limit ? FTEX_MIP_ALPHA : FTEX_MIP_SOUND;
        alpha.is_damage = false; /* it may be faded on purpose */
        worst = first_or_worse(worst, alpha);
    }
    return worst;
}

bool ftex_review_whole(ftex_mip_review *review, ftex_mip_fault *fault)
{
    const bool alpha_too = alpha_misses(review);
    if (!alpha_too && !box_misses(review, review->colors))
        return true;
    ftex_spot corners[MOST_WINDOWS];
    whole_sums sums[SCALES] = {{0}};
    for (size_t i = 0, count = plan_windows(review, corners); i < count; i++) {
        if (!sum_window(review, corners[i].x, corners[i].y, sums))
            return false;
        *fault = judge_whole(review, sums, alpha_too);
        /* Where a box missed most, another filter fits with room to spare: the filter was all. */
        const double room_to_spare = 0.4;
        if (!review->spares_clear && ftex_has_a_steady_mean(2 * sums[TEXELS].count) &&
            fault->error < room_to_spare * fault->limit)
            break;
    }
    /* A codec's blocks spoil a part of the rim, and a fringe nearly all of it. */
    if (!fault->kind && 2 * sums[TEXELS].fringe_count > sums[TEXELS].rim_count &&
        ftex_may_show_a_shape(sums[TEXELS].fringe_count))
        fault->kind = FTEX_MIP_UNDER_LOW_ALPHA;
    return true;
}
