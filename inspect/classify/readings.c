#include "inspect/classify/readings.h"

#include "inspect/classify/scoring.h"

/* All 0 or all 255, but for the rim of a background. */
static bool is_blank(const ftex_channel_summary *channel)
{
    return channel->extreme > FTEX_NEARLY_ALL && channel->spread < 2 * FTEX_APART;
}

/* For a mistake in one axis. */
static unsigned spoiled_axis(const ftex_candidate *it)
{
    return it->states[FTEX_X] == FTEX_INTACT;
}

static bool always(const ftex_candidate *it)
{
    (void)it;
    return true;
}

/* An encoder that normalises leaves a stuck axis a little past 45 degrees, and following the other.
 * One that is stuck near flat is what ribs have. */
static bool is_stuck(const ftex_candidate *it)
{
    enum { NORMALISED = 95 };
    const ftex_channel_summary *axis = it->axes[spoiled_axis(it)],
                               *other = it->axes[1 - spoiled_axis(it)];
    const double offset = fabs(axis->median - 127.5);
    const bool is_normalised = 2 * fabs(offset - NORMALISED) < FTEX_APART &&
                               2 * axis->spread < other->spread + FTEX_GREY_SLACK;
    return is_blank(axis) || is_normalised || (!ftex_varies(axis) && offset > FTEX_APART);
}

static bool has_strayed_alone(const ftex_candidate *it)
{
    const unsigned axis = spoiled_axis(it);
    return ftex_varies(it->axes[axis]) && fabs(it->axes[1 - axis]->median - 127.5) < FTEX_APART;
}

static bool have_strayed_together(const ftex_candidate *it)
{
    return fabs(it->axes[FTEX_X]->median - it->axes[FTEX_Y]->median) < FTEX_APART;
}

/* Two palettes leave copies of a rough axis this alike. The rims of a background move X and Y
 * together too. */
static bool are_alike(const ftex_candidate *it)
{
    return it->correlation > FTEX_WELL_OVER_MOST &&
           it->appearance->foreground.background < 1 - FTEX_NEARLY_ALL;
}

/* Unit vectors that do not gather around +Z: a model's point every way, and a terrain's or a hull's
 * mostly along Y. */
static bool point_elsewhere(const ftex_candidate *it)
{
    const ftex_channel_summary *x = it->axes[FTEX_X], *y = it->axes[FTEX_Y];
    const ftex_channel_summary *z = &it->appearance->foreground.channels[FTEX_BLUE];
    const bool is_model = fmax(it->cloud.upward, 1 - it->cloud.upward) < FTEX_WELL_OVER_MOST &&
                          fmin(fmin(x->spread, y->spread), 255 - z->median) > FTEX_APART;
    const bool is_terrain = 255 - y->median < 2 * FTEX_APART &&
                            fmin(x->spread, z->spread) > fmax(x->spread / 2, 1) &&
                            fabs(z->median - 127.5) < FTEX_APART;
    return it->cloud.unit > FTEX_MOST && (is_model || is_terrain);
}

/* The soft edge of a cut-out is less, and smaller than what is cut away. An alpha near 224 fits
 * sound vectors a little too. */
static bool are_unit_under_alpha(const ftex_candidate *it)
{
    if (it->appearance->foreground.channels[FTEX_ALPHA].extreme > FTEX_WELL_OVER_MOST)
        return false;
    const ftex_lengths lengths = ftex_reading_statistics()->lengths(&it->appearance->reading);
    return lengths.translucent > fmax(1 - FTEX_WELL_OVER_MOST, lengths.clear) &&
           lengths.unit_under_alpha > FTEX_WELL_OVER_MOST;
}

/* A mistake has to make up for its rarity. A curve on one axis looks much like a tilt, and Y is the
 * axis that encoders take from alpha. Where both axes are lost, there is nothing to score, and the
 * trace alone is the proof. */
static const struct {
    ftex_vector_kind kind;
    ftex_axis_state states[2];
    double rarity;
    bool (*has_trace)(const ftex_candidate *it);
} mistakes[] = {
    {FTEX_VECTORS_SOUND, {FTEX_INTACT, FTEX_INTACT}, 0, always},
    {FTEX_VECTORS_GAMMA, {FTEX_CURVED, FTEX_CURVED}, 4.5, have_strayed_together},
    {FTEX_VECTORS_GAMMA, {FTEX_CURVED, FTEX_INTACT}, 6, has_strayed_alone},
    {FTEX_VECTORS_GAMMA, {FTEX_INTACT, FTEX_CURVED}, 6.5, has_strayed_alone},
    {FTEX_VECTORS_Y_CONSTANT, {FTEX_INTACT, FTEX_LOST}, 4.5, is_stuck},
    {FTEX_VECTORS_X_CONSTANT, {FTEX_LOST, FTEX_INTACT}, 4.5, is_stuck},
    {FTEX_VECTORS_Y_FOREIGN, {FTEX_INTACT, FTEX_LOST}, 4.5, has_strayed_alone},
    {FTEX_VECTORS_X_TWICE, {FTEX_INTACT, FTEX_INTACT}, 4, are_alike},
    {FTEX_VECTORS_OBJECT_SPACE, {FTEX_LOST, FTEX_LOST}, 0, point_elsewhere},
    {FTEX_VECTORS_TIMES_ALPHA, {FTEX_LOST, FTEX_LOST}, 0, are_unit_under_alpha},
};

enum { SCORED_MISTAKES = FTEX_COUNT(mistakes) - 2 };

/* Of two with the same axes, the one with Z comes first. */
static const struct {
    ftex_layout layout;
    unsigned channels; /* that it needs */
    double rarity;
} layouts[] = {
    {FTEX_LAYOUT_RGB, 3, 0},    {FTEX_LAYOUT_RG, 2, 0},   {FTEX_LAYOUT_RXGB, 4, FTEX_WEAK},
    {FTEX_LAYOUT_DXT5NM, 4, 1}, {FTEX_LAYOUT_XXXY, 4, 1}, {FTEX_LAYOUT_BGR, 3, FTEX_STRONG},
};

/* The score that a reading has to beat. A placeholder scores 12, and a map with detail 14. */
static const double picture_scores[] = {[FTEX_USED_AS_NORMALS] = -7,
                                        [FTEX_CALLED_NORMALS] = -0.5,
                                        [FTEX_CALLED_NOTHING] = 6.5,
                                        [FTEX_CALLED_COLOR] = 12};

typedef struct contest {
    const ftex_appearance *appearance;
    bool expects_normals;
    double picture;
    ftex_relief reliefs[FTEX_LAYOUTS];
    size_t count;
    ftex_candidate candidates[FTEX_COUNT(layouts) * FTEX_COUNT(mistakes)];
} contest;

static void open_contest(contest *all, const ftex_appearance *appearance, bool expects_normals,
                         double picture, ftex_relief relief)
{
    all->appearance = appearance;
    all->expects_normals = expects_normals;
    all->picture = picture;
    all->count = 0;
    for (ftex_layout layout = 0; layout < FTEX_LAYOUTS; layout++)
        all->reliefs[layout] = relief;
}

/* Adds a layout's readings, but for those that even a perfect cloud and relief would not save. */
static void enter_layout(contest *all, ftex_layout layout, double head_start)
{
    const ftex_layout_info *info = ftex_layout_of(layout);
    const ftex_channel_summary *channels = all->appearance->foreground.channels;
    if (all->appearance->foreground.is_grey && (info->z >= 0 || layout == FTEX_LAYOUT_RG))
        return;
    ftex_candidate it = {all->appearance, layout, .axes = {&channels[info->x], &channels[info->y]}};
    const size_t rows =
        layout == FTEX_LAYOUT_RGB && all->expects_normals ? FTEX_COUNT(mistakes) : SCORED_MISTAKES;
    bool has_cloud = false;
    double uncurved = -INFINITY;
    for (size_t row = 0; row < rows; row++) {
        const bool is_scored = row < SCORED_MISTAKES;
        it.kind = mistakes[row].kind;
        it.states = mistakes[row].states;
        it.score = is_scored ? head_start - mistakes[row].rarity + ftex_score_centring(&it)
                             : 4 * FTEX_DECISIVE;
        /* A curve leaves the relief as it is. */
        const double to_beat = fmax(all->picture - ftex_best_relief(&it),
                                    it.kind == FTEX_VECTORS_GAMMA ? uncurved : -INFINITY);
        if (it.score + FTEX_BEST_CLOUD < to_beat)
            continue;
        if (!has_cloud)
            ftex_take_cloud(&it);
        has_cloud = true;
        if (mistakes[row].has_trace(&it)) {
            it.score += is_scored ? ftex_score_cloud(&it) : 0;
            all->candidates[all->count++] = it;
            uncurved = row ? uncurved : it.score;
        }
    }
}

/* Of equals, the first wins. */
static ftex_best_reading winner_of(const contest *all)
{
    ftex_best_reading best = {FTEX_VECTORS_PICTURE, .score = all->picture,
                              .cloud = all->appearance->rgb};
    double as_they_are = -INFINITY;
    for (const ftex_candidate *it = all->candidates; it < all->candidates + all->count; it++) {
        const double score = it->score + ftex_score_relief(it, &all->reliefs[it->layout]);
        if (it->kind == FTEX_VECTORS_SOUND)
            as_they_are = fmax(as_they_are, score);
        if (score > best.score)
            best = (ftex_best_reading){
                it->kind,
                it->layout,
                {it->states[FTEX_X] == FTEX_CURVED, it->states[FTEX_Y] == FTEX_CURVED},
                score,
                .chance = {ftex_chance_offset(it, FTEX_X), ftex_chance_offset(it, FTEX_Y)},
                .cloud = it->cloud};
    }
    best.is_certain = best.score > as_they_are + FTEX_SLIGHT;
    return best;
}

ftex_best_reading ftex_read_axes(const ftex_appearance *appearance, const ftex_layout_info *axes,
                                 const ftex_relief *relief)
{
    contest all;
    open_contest(&all, appearance, true, picture_scores[FTEX_USED_AS_NORMALS], *relief);
    for (size_t row = 0; row < FTEX_COUNT(layouts); row++)
        if (ftex_have_same_axes(ftex_layout_of(layouts[row].layout), axes) &&
            layouts[row].channels <= appearance->usable_channels)
            enter_layout(
                &all, layouts[row].layout,
                -FTEX_FAIR *
                    fmin(ftex_count_other_data(appearance, layouts[row].layout, FTEX_ALPHA), 1));
    return winner_of(&all);
}

unsigned ftex_count_other_data(const ftex_appearance *appearance, ftex_layout layout,
                               unsigned channels)
{
    const ftex_layout_info *used = ftex_layout_of(layout);
    const unsigned spare =
        ~(1U << used->x | 1U << used->y | 1U << (used->z < 0 ? used->y : used->z));
    /* A layout with an axis in alpha may repeat the other. Elsewhere, grey is a picture's. */
    const unsigned repeated = FTEX_MIN(used->x, used->y),
                   slack = FTEX_GREY_SLACK * ftex_has_axis_in_alpha(layout);
    unsigned count = 0;
    for (unsigned c = 0; c < FTEX_MIN(appearance->channels, channels); c++)
        count += spare >> c & 1 && !is_blank(&appearance->foreground.channels[c]) &&
                 (!slack || ftex_reading_statistics()->alike(&appearance->reading, c, repeated,
                                                             (uint8_t)slack) < FTEX_NEARLY_ALL);
    return count;
}

/* A blue icon or sign has little else than its colour to tell it from a flat normal map. */
static double score_of_picture(const ftex_appearance *appearance, ftex_expectation expected)
{
    const ftex_texture *texture = appearance->sample.texture;
    const ftex_foreground *foreground = &appearance->foreground;
    if (expected == FTEX_USED_AS_NORMALS)
        return picture_scores[expected];
    if (appearance->channels == 2) /* there is little else to use it for */
        return picture_scores[FTEX_CALLED_NORMALS] + (expected != FTEX_CALLED_NORMALS);
    const double score = picture_scores[expected] +
                         FTEX_STRONG * (texture->format->srgb + ftex_is_cut_out(appearance));
    if (expected == FTEX_CALLED_NORMALS) /* as the icons of buttons are: 4 at 16x16 */
        return score + fmin(64 * ftex_chance(appearance->texels), FTEX_STRONG) *
                           ftex_varies(&foreground->channels[FTEX_GREEN]);
    return score + FTEX_FAIR * ftex_is_atlas(foreground) +
           FTEX_WEAK * !texture->traits.states_color_space;
}

/* Grey fits both layouts with an axis in alpha, and one is the other swapped. */
static ftex_layout usual_layout(const ftex_texture *texture)
{
    if (ftex_has_axis_in_alpha(texture->traits.layout))
        return texture->traits.layout;
    const bool is_bc3_or_plain =
        texture->format->codec == FTEX_BC3 || !ftex_is_compressed(texture->format);
    return is_bc3_or_plain ? FTEX_LAYOUT_DXT5NM : FTEX_LAYOUT_XXXY;
}

/* Gives a relief to all layouts with the same axes, and returns a bit for each. In grey, the other
 * layout with an axis in alpha is a surface where this one is swapped. */
static unsigned share_relief(contest *all, ftex_layout layout, bool is_grey, ftex_relief relief)
{
    ftex_relief mirrored = relief;
    mirrored.kind = relief.kind == FTEX_RELIEF_SWAPPED ? FTEX_RELIEF_SURFACE : relief.kind;
    unsigned given = 0;
    for (ftex_layout other = FTEX_LAYOUT_RG; other < FTEX_LAYOUTS; other++) {
        const bool is_same = ftex_have_same_axes(ftex_layout_of(other), ftex_layout_of(layout));
        if (is_same || (is_grey && ftex_has_axis_in_alpha(other))) {
            all->reliefs[other] = is_same ? relief : mirrored;
            given |= 1U << other;
        }
    }
    return given;
}

/* Until it is surveyed, a layout is given the best relief there is. So the first to win without
 * that favour is the best of all. */
bool ftex_find_best_reading(const ftex_appearance *appearance, ftex_expectation expected,
                            ftex_best_reading *best, ftex_error *error)
{
    *best = (ftex_best_reading){.kind = FTEX_VECTORS_PICTURE};
    if (appearance->usable_channels < 2)
        return true;
    contest all;
    open_contest(&all, appearance, ftex_expects_normals(expected),
                 score_of_picture(appearance, expected),
                 (ftex_relief){FTEX_RELIEF_SURFACE, .has_detail = true});
    const bool is_alpha_a_mask = 2 * ftex_share_at_extremes(&appearance->reading, FTEX_ALPHA) > 1;
    for (size_t row = 0; row < FTEX_COUNT(layouts); row++) {
        const ftex_layout layout = layouts[row].layout;
        if (layouts[row].channels <=
            FTEX_MIN(appearance->usable_channels, FTEX_CHANNELS - (unsigned)is_alpha_a_mask))
            enter_layout(&all, layout,
                         FTEX_SLIGHT * (layout == usual_layout(appearance->sample.texture)) -
                             layouts[row].rarity -
                             2 * FTEX_WEAK * ftex_count_other_data(appearance, layout, FTEX_ALPHA));
    }
    unsigned known = 1U << FTEX_LAYOUT_UNKNOWN;
    for (*best = winner_of(&all); !(known >> best->layout & 1); *best = winner_of(&all)) {
        const ftex_layout layout = best->layout;
        const bool uses_alpha = ftex_has_axis_in_alpha(layout);
        /* No survey is needed if it would win without a surface. */
        ftex_relief relief = {.kind = uses_alpha ? FTEX_RELIEF_UNRELATED : FTEX_RELIEF_UNDECIDED};
        const unsigned sharers = share_relief(&all, layout, false, relief);
        const ftex_best_reading unaided = winner_of(&all);
        if (unaided.layout == layout && unaided.kind == best->kind) {
            known |= sharers;
            continue;
        }
        if (!ftex_find_relief(appearance->sample.texture, appearance->chain, ftex_layout_of(layout),
                              all.expects_normals, &relief, error))
            return false;
        known |= share_relief(&all, layout,
                              uses_alpha && ftex_share_grey(&appearance->reading, FTEX_GREY_SLACK) >
                                                FTEX_NEARLY_ALL,
                              relief);
    }
    return true;
}
