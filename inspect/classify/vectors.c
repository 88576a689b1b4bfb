#include "inspect/classify/vectors.h"

/* In codes. Real maps centre within 7 of flat; past this, unrelated X and Y are no mere tilt. */
enum { OFF_CENTRE = 16 };

/* 11 degrees. One shipped map in a hundred lies further off, and it lights as if it sloped. */
enum { PLAIN_LEAN = 25 };

/* In fewer texels, a tilted patch of a real map can pass for anything. */
enum { TEXELS_TO_JUDGE = 48 * 48 };

/* A spread, in codes, that is shapes of their own and no codec's noise. */
enum { SHAPES = 12 };

/* An agreement that neither chance nor a photograph gives, over however few cells. */
static const double fair_agreement = 0.3;

/* What the questions below are asked of. */
typedef struct map {
    const ftex_survey *survey;
    const ftex_vector_tally *top; /* of the largest sound mip */
    const ftex_reading *reading;
    const ftex_cloud *cloud;
    const ftex_relief *relief;
    bool has_background;
} map;

static double offset_of(const map *it, unsigned axis)
{
    return fabs(it->cloud->offset[axis]);
}

static bool may_be_surface(const map *it)
{
    return ftex_is_surface(it->relief) || fabs(it->relief->slopes.twist.agreement) > fair_agreement;
}

/* A placeholder is tiny, but it has one value, and that should be flat. */
static bool shows_its_centre(const map *it)
{
    return it->top->count >= TEXELS_TO_JUDGE || (!ftex_varies(it->cloud) && !it->cloud->left_out);
}

/* What is left of an axis's spread in the mip of about 4x4 texels; 0 if there is none. */
static double broad_spread(const map *it, unsigned axis)
{
    uint32_t level = ftex_last_level_with(it->survey, 4);
    return level ? sqrt(ftex_vector_variance(&it->survey->levels[level].vectors, axis)) : 0;
}

/* A map of a few broad facets lies off flat by chance, and shingles do by their shape. */
static double chance_offset(const map *it, unsigned axis)
{
    enum { FACET_PARTS = 2, SHINGLE_PARTS = 3 }; /* of the spread */
    return fmax(broad_spread(it, axis) / FACET_PARTS, it->cloud->spread[axis] / SHINGLE_PARTS);
}

/* Unit vectors that do not gather around +Z: a model's point every way, and a terrain's along Y. */
static bool is_object_space(const map *it)
{
    const double most_one_way = 0.8; /* a bake has stray texels below the surface */
    enum { LEVEL_Z = 48 };           /* within 22 degrees of the surface */
    const ftex_cloud *cloud = it->cloud;
    bool is_model = ftex_is_unit(cloud) && fmax(cloud->upward, 1 - cloud->upward) < most_one_way &&
                    fmin(cloud->spread[FTEX_X], cloud->spread[FTEX_Y]) > 2 * SHAPES;
    return is_model || (it->top->count >= TEXELS_TO_JUDGE && cloud->unit > FTEX_NEARLY_ALL &&
                        fabs(cloud->z_median - 127.5) < LEVEL_Z && ftex_varies(cloud) &&
                        !ftex_moves_together(cloud));
}

static bool is_times_alpha(const ftex_lengths *lengths)
{
    /* The soft edge of a cut-out is less, and smaller than what is cut away. An alpha near 224 fits
     * sound vectors a little too. */
    const double least_translucent = 0.15, least_fit = 0.85;
    return lengths->translucent > fmax(least_translucent, lengths->clear) &&
           lengths->unit_under_alpha > least_fit;
}

/* An encoder that normalises leaves a stuck axis at 45 degrees from flat, or a little past that,
 * but never short of it as half of a tilted surface is. */
static bool is_stuck_and_normalised(const map *it, unsigned axis)
{
    enum { HALF_WAY_UP = 90, SHORT_OF_IT = 84, LITTLE_PAST = 16 };
    const ftex_layout_info *layout = it->survey->layout;
    double short_of_it = ftex_share_within(it->reading, axis == FTEX_X ? layout->x : layout->y,
                                           128 - SHORT_OF_IT, 127 + SHORT_OF_IT);
    return fabs(offset_of(it, axis) - HALF_WAY_UP) < LITTLE_PAST &&
           short_of_it < 1 - FTEX_NEARLY_ALL && (layout->z < 0 || ftex_is_unit(it->cloud));
}

/* A constant is right for an axis along which the surface is straight: then it is near flat, or
 * the other axis changes one way only. */
static bool is_constant(const map *it, unsigned axis)
{
    const ftex_cloud *cloud = it->cloud;
    unsigned other = 1 - axis;
    if (cloud->count == 0 || fmax(cloud->low[other], cloud->high[other]) > FTEX_HALF)
        return false;
    if (fmax(cloud->low[axis], cloud->high[axis]) >= FTEX_NEARLY_ALL)
        return true;
    bool is_still = it->top->most[axis] - it->top->least[axis] <= 2;
    return offset_of(it, axis) > OFF_CENTRE && offset_of(it, other) <= FTEX_CENTRED &&
           ((is_still && it->relief->two_way[other]) || is_stuck_and_normalised(it, axis));
}

static bool is_shading(const map *it)
{
    /* Around flat, the rims of an atlas and a bake's diagonal seams move X and Y together too. */
    const double one_picture_twice = 0.96;
    const ftex_cloud *cloud = it->cloud;
    bool is_detailed = it->relief->two_way[FTEX_X] && it->relief->two_way[FTEX_Y];
    bool has_shapes = fmin(cloud->spread[FTEX_X], cloud->spread[FTEX_Y]) > SHAPES;
    if (!ftex_moves_together(cloud) || may_be_surface(it))
        return false;
    if (ftex_is_centred(cloud))
        return cloud->correlation > one_picture_twice && is_detailed && has_shapes &&
               !it->has_background && !ftex_holds_z(cloud);
    return is_detailed || has_shapes;
}

static bool holds_no_directions(const map *it)
{
    /* Wrapped or clipped vectors have up to half outside, and so have an atlas's few rims. */
    const double most_outside = 0.6, mostly_background = 0.9;
    return it->top->corners == it->top->count ||
           (it->cloud->outside > most_outside && it->cloud->left_out < mostly_background &&
            fmin(offset_of(it, FTEX_X), offset_of(it, FTEX_Y)) > OFF_CENTRE);
}

/* With X sound, it is rather Y that is foreign. */
static bool is_adrift(const map *it)
{
    double offset = fmin(offset_of(it, FTEX_X), offset_of(it, FTEX_Y));
    bool is_detailed = it->relief->two_way[FTEX_X] || it->relief->two_way[FTEX_Y];
    bool is_patchy = fmax(it->cloud->spread[FTEX_X], it->cloud->spread[FTEX_Y]) > SHAPES;
    if (is_detailed && it->relief->unrelated)
        return offset > OFF_CENTRE + chance_offset(it, FTEX_X) ||
               offset_of(it, FTEX_X) > FTEX_LEANING;
    return is_patchy && offset > FTEX_LEANING && !may_be_surface(it);
}

/* Slopes average away in the small mips, and there Y can change along a row only as much as X
 * changes down a column. An alpha channel's broad shapes do neither. */
static bool y_keeps_shapes(const map *it)
{
    enum { SMALL_SIDE = 16, LEAST_LEVEL = 3, FAR_MORE = 4 };
    const ftex_level_survey *levels = it->survey->levels;
    uint32_t level = ftex_last_level_with(it->survey, SMALL_SIDE);
    ftex_slopes small = ftex_slopes_of(it->survey, level, 2);
    double x_change = fmax(fmax(small.across[FTEX_X], small.down[FTEX_X]), 1);
    return level >= LEAST_LEVEL &&
           2 * ftex_vector_variance(&levels[level].vectors, FTEX_Y) >
               ftex_vector_variance(&levels[0].vectors, FTEX_Y) &&
           fmin(small.across[FTEX_Y], small.down[FTEX_Y]) > FAR_MORE * x_change;
}

static bool is_y_foreign(const map *it)
{
    const ftex_cloud *cloud = it->cloud;
    if (offset_of(it, FTEX_X) > FTEX_CENTRED || may_be_surface(it))
        return false;
    /* A cut-out's alpha is mostly at the extremes, where no Y stays while X is sound, unless it is
     * steep level ribs. */
    bool is_cut_out = cloud->high[FTEX_Y] + cloud->low[FTEX_Y] > FTEX_HALF &&
                      cloud->high[FTEX_X] + cloud->low[FTEX_X] < 1 - FTEX_NEARLY_ALL &&
                      (cloud->high[FTEX_Y] > FTEX_HALF || it->relief->two_way[FTEX_Y]);
    /* A whole map that is a little off flat is so on both axes; a small one may be by chance. */
    enum { WHOLE_MAP = 128 * 128, LITTLE = 10 };
    double reach = it->top->count < WHOLE_MAP
                       ? OFF_CENTRE + chance_offset(it, FTEX_X)
                       : LITTLE + fmax(offset_of(it, FTEX_X), broad_spread(it, FTEX_X) / 2);
    bool is_off_centre = offset_of(it, FTEX_Y) > reach && it->relief->two_way[FTEX_Y];
    return is_cut_out || (it->relief->unrelated && (is_off_centre || y_keeps_shapes(it)));
}

static bool is_leaning(const map *it)
{
    double x = offset_of(it, FTEX_X), y = offset_of(it, FTEX_Y), lean = hypot(x, y);
    double chance = hypot(x * chance_offset(it, FTEX_X), y * chance_offset(it, FTEX_Y));
    return lean - chance / fmax(lean, 1) > PLAIN_LEAN;
}

static ftex_vector_kind kind_of(const map *it, const ftex_vectors *vectors)
{
    if (vectors->other_sign.format)
        return FTEX_VECTORS_WRONG_SIGN;
    if (is_object_space(it))
        return FTEX_VECTORS_OBJECT_SPACE;
    if (is_times_alpha(&vectors->lengths))
        return FTEX_VECTORS_TIMES_ALPHA;
    if (is_constant(it, FTEX_Y))
        return FTEX_VECTORS_Y_CONSTANT;
    if (is_constant(it, FTEX_X))
        return FTEX_VECTORS_X_CONSTANT;
    if (holds_no_directions(it))
        return FTEX_VECTORS_NO_DIRECTIONS;
    if (it->survey->layout->z >= 0 && it->cloud->count == 0 && it->top->count >= TEXELS_TO_JUDGE)
        return FTEX_VECTORS_GREY;
    if (!shows_its_centre(it))
        return FTEX_VECTORS_SOUND;
    /* Unit vectors with their Z are a normal map, however they lean. */
    bool is_vectors = ftex_holds_z(it->cloud) && it->cloud->unit > FTEX_NEARLY_ALL;
    if (!is_vectors && is_shading(it))
        return FTEX_VECTORS_SHADING;
    if (ftex_gamma_centre(it->cloud))
        return FTEX_VECTORS_GAMMA;
    if (!is_vectors && is_adrift(it))
        return FTEX_VECTORS_ADRIFT;
    if (!is_vectors && is_y_foreign(it))
        return FTEX_VECTORS_Y_FOREIGN;
    return is_leaning(it) ? FTEX_VECTORS_LEANING : FTEX_VECTORS_SOUND;
}

/* Good maps have under 0.5% outside the disc; the rim of a background adds to that. Only the sample
 * knows a fill colour, and only the survey every texel. */
static double share_too_long(const ftex_vector_tally *top, const ftex_cloud *cloud)
{
    const double most = 0.05, most_with_rims = 0.25;
    enum { FEW = 32 };
    double corners = (double)top->corners, outside = (double)top->outside - corners;
    bool has_rims = cloud->left_out > 2 * cloud->outside;
    double share = has_rims ? cloud->outside : outside / fmax((double)top->count - corners, 1);
    return outside >= FEW && share > (has_rims ? most_with_rims : most) ? share : 0;
}

static ftex_z_formula z_formula_of(const ftex_reading *reading, const ftex_lengths *lengths,
                                   const ftex_cloud *cloud)
{
    const double least_tilted = 0.01; /* 20 texels of the sample */
    const double most = 0.7;          /* the formulas cross, and a codec blurs them */
    if (ftex_varies(cloud) && lengths->fits[FTEX_Z_FROM_PACKED] > most)
        return FTEX_Z_FROM_PACKED;
    /* Both of the others leave flat at the top, which a merely shortened Z does not. */
    if (ftex_share_within(reading, FTEX_BLUE, 255 - FTEX_GREY_SLACK, 255) < least_tilted)
        return FTEX_Z_UNIT;
    for (ftex_z_formula formula = FTEX_Z_FROM_ZERO; formula <= FTEX_Z_ON_CUBE; formula++)
        if (lengths->tilted > least_tilted && lengths->fits[formula] > most)
            return formula;
    return FTEX_Z_UNIT;
}

/* A stray black block or two is damage. */
static bool has_background(const ftex_vector_tally *top, const ftex_cloud *cloud)
{
    /* A background is one texel in so many of a small map, and of a large one. */
    enum { TWO_BLOCKS = 32, SMALL_PARTS = 64, LARGE_PARTS = 1000 };
    return top->corners >
               FTEX_MIN(top->count / SMALL_PARTS, FTEX_MAX(top->count / LARGE_PARTS, TWO_BLOCKS)) ||
           ftex_is_atlas(cloud);
}

bool ftex_classify_vectors(const ftex_appearance *appearance, const ftex_survey *survey,
                           ftex_layout stored, ftex_vectors *vectors, ftex_error *error)
{
    const ftex_layout_info *read = survey->layout, *actual = ftex_layout_of(stored);
    const ftex_vector_tally *top = &survey->levels[appearance->sample.level].vectors;
    bool is_rgb = read->x == FTEX_RED && read->y == FTEX_GREEN;
    *vectors = (ftex_vectors){.cloud = is_rgb ? appearance->rgb
                                              : ftex_find_islands(&appearance->reading, read),
                              .relief = ftex_classify_relief(survey)};
    vectors->too_long = share_too_long(top, &vectors->cloud);
    vectors->has_background = has_background(top, &vectors->cloud);
    if (is_rgb && read->z >= 0) {
        vectors->lengths = ftex_reading_statistics()->lengths(&appearance->reading);
        vectors->z_formula = z_formula_of(&appearance->reading, &vectors->lengths, &vectors->cloud);
        vectors->lacks_z = vectors->cloud.count > 0 && vectors->cloud.upward < FTEX_HALF;
    }
    if (stored && (actual->x != read->x || actual->y != read->y)) {
        vectors->kind = FTEX_VECTORS_ELSEWHERE;
        return true;
    }
    if (!ftex_find_other_sign(appearance, read, &vectors->cloud, &vectors->other_sign, error))
        return false;
    const map it = {survey,
                    top,
                    &appearance->reading,
                    &vectors->cloud,
                    &vectors->relief,
                    vectors->has_background};
    vectors->kind = kind_of(&it, vectors);
    return true;
}
