#include "inspect/compare/mistakes.h"

#include <math.h>
#include <string.h>

#include "inspect/image/resample.h"

/* A mistake is tried on these tiles around the worst texel before it is tried on the whole. */
enum { SMALL_TILE = FTEX_BAND_ROWS, LARGE_TILE = 512 };

/* A mistake must divide the squared error by this much. Where the error could be noise, one of the
 * many that are tried may halve it by chance. Weakening a map brings it nearer to any other, and
 * flattening it most of all. */
enum { LEAST_GAIN = 2, DOUBTFUL_GAIN = 3, FLATTENING_GAIN = 10 };

/* Where the error could be mere rounding, it must leave next to nothing. */
enum { EXACT_GAIN = 50 };

/* A mistake made before encoding stretches the golden's noise too, and curves come in variants. */
#define MISTAKE_MARGIN 8.0

enum { X = 1 << FTEX_RED, Y = 1 << FTEX_GREEN, Z = 1 << FTEX_BLUE, ALPHA = 1 << FTEX_ALPHA };

typedef enum curve { STRAIGHT, CONSTANT, TO_LIGHT, TO_SRGB, POWER, CHUNK_POWER, SCALE } curve;
typedef enum audience { ANY, NORMALS, COLORS } audience;

typedef struct mistake {
    ftex_cause cause;
    audience made_on;
    const char *words; /* NULL if the cause's will do */
    unsigned inverted, curved;
    curve curve;
    double amount;        /* of a power or a scale */
    uint8_t exchanged[2]; /* two channels, unless they are equal */
    bool upside_down, mirrored;
} mistake;

#define GAMMA(...)                                                                                 \
    {                                                                                              \
        FTEX_CAUSE_GAMMA, ANY, .curved = X | Y | Z, .curve = __VA_ARGS__                           \
    }
#define STRENGTH(scale)                                                                            \
    {                                                                                              \
        FTEX_CAUSE_STRENGTH, NORMALS, .curved = X | Y, .curve = SCALE, .amount = (scale)           \
    }

/* Of two that fit equally well, the earlier wins. */
static const mistake mistakes[] = {
    {FTEX_CAUSE_Y_LOST, NORMALS, .curved = Y, .curve = CONSTANT},
    {FTEX_CAUSE_X_LOST, NORMALS, .curved = X, .curve = CONSTANT},
    {FTEX_CAUSE_Y_FROM_ALPHA, NORMALS, .exchanged = {FTEX_GREEN, FTEX_ALPHA}},
    {FTEX_CAUSE_GREEN_FLIPPED, ANY, .inverted = Y},
    {FTEX_CAUSE_X_FLIPPED, NORMALS, .inverted = X},
    {FTEX_CAUSE_XY_SWAPPED, NORMALS, .exchanged = {FTEX_RED, FTEX_GREEN}},
    {FTEX_CAUSE_INVERTED, NORMALS, "X and Y are both inverted", .inverted = X | Y},
    {FTEX_CAUSE_INVERTED, COLORS, "it is the negative", .inverted = X | Y | Z},
    {FTEX_CAUSE_INVERTED, COLORS, "red is inverted", .inverted = X},
    {FTEX_CAUSE_INVERTED, COLORS, "blue is inverted", .inverted = Z},
    {FTEX_CAUSE_INVERTED, COLORS, "alpha is inverted", .inverted = ALPHA},
    {FTEX_CAUSE_CHANNELS_SWAPPED, ANY, "red and blue have changed places",
     .exchanged = {FTEX_RED, FTEX_BLUE}},
    {FTEX_CAUSE_CHANNELS_SWAPPED, COLORS, "red and green have changed places",
     .exchanged = {FTEX_RED, FTEX_GREEN}},
    {FTEX_CAUSE_CHANNELS_SWAPPED, COLORS, "green and blue have changed places",
     .exchanged = {FTEX_GREEN, FTEX_BLUE}},
    {FTEX_CAUSE_UPSIDE_DOWN, ANY, .upside_down = true},
    {FTEX_CAUSE_UPSIDE_DOWN, NORMALS, .inverted = Y, .upside_down = true},
    {FTEX_CAUSE_MIRRORED, ANY, .mirrored = true},
    {FTEX_CAUSE_MIRRORED, NORMALS, .inverted = X, .mirrored = true},
    GAMMA(CHUNK_POWER, .words = "the PNG's gAMA chunk was applied to the texels"),
    GAMMA(TO_LIGHT),
    GAMMA(TO_SRGB),
    GAMMA(POWER, .amount = 2.2),
    GAMMA(POWER, .amount = 1 / 2.2),
    /* One of these removes two thirds of the squared error of any change of a tenth or more. */
    STRENGTH(0),
    STRENGTH(0.5),
    STRENGTH(0.7),
    STRENGTH(0.86),
    STRENGTH(1.16),
    STRENGTH(1.4),
    STRENGTH(2),
};

typedef struct cause_search {
    ftex_comparison plain;
    double margin;
    bool could_be_noise, could_be_rounding;
    uint8_t worst_texel[2]; /* X and Y on the new side, for a channel that became a constant */
} cause_search;

static void draw_curve(const cause_search *search, const mistake *made, uint8_t codes[256])
{
    if (made->curve == CONSTANT) {
        memset(codes, search->worst_texel[made->curved == Y], 256);
        return;
    }
    const double amount = made->curve == CHUNK_POWER ? search->plain.gamma_power : made->amount;
    for (int code = 0; code < 256; code++) {
        double value = code / 255.0;
        value = made->curve == TO_LIGHT  ? ftex_srgb_to_light(value)
                : made->curve == TO_SRGB ? ftex_light_to_srgb(value)
                : made->curve == SCALE   ? 0.5 + (value - 0.5) * amount
                                         : pow(value, amount);
        codes[code] = (uint8_t)(255 * FTEX_MIN(FTEX_MAX(value, 0), 1) + 0.5);
    }
}

/* Sets `left` to the squared error that remains, or to UINT64_MAX if that is more than noise. */
static bool try_mistake(const cause_search *search, const mistake *made, ftex_rect part,
                        uint64_t *left, ftex_error *error)
{
    uint8_t codes[256];
    if (made->curved)
        draw_curve(search, made, codes);
    ftex_comparison trial = search->plain;
    ftex_side *side = &trial.side[FTEX_GOLDEN];
    uint8_t held = side->channel[made->exchanged[0]];
    side->channel[made->exchanged[0]] = side->channel[made->exchanged[1]];
    side->channel[made->exchanged[1]] = held;
    side->flip_y ^= made->upside_down;
    side->flip_x ^= made->mirrored;
    side->inverted ^= made->inverted;
    side->curved = made->curved;
    side->curve = codes;
    if (made->inverted & ALPHA) /* which would hide all of an opaque picture */
        trial.spare_hidden = trial.drop_hidden = false;

    ftex_difference difference;
    if (!ftex_measure_part(&trial, part, &difference, NULL, error))
        return false;
    ftex_noise noise = ftex_gauge_noise(&trial, &difference, search->margin);
    *left = ftex_is_within_limits(&noise) ? ftex_judged_error(&trial, &difference) : UINT64_MAX;
    return true;
}

static bool begin_search(cause_search *search, const ftex_comparison *comparison, ftex_rect worst,
                         ftex_error *error)
{
    search->plain = *comparison;
    search->plain.angles = false;
    if (comparison->normals)
        search->plain.channels = search->plain.judged = 2;
    ftex_reader reader = {0};
    ftex_planes texel;
    bool read = ftex_read_side(&reader, comparison, FTEX_NEW, worst, &texel, error);
    for (unsigned c = 0; read && c < FTEX_MIN(comparison->channels, 2); c++)
        search->worst_texel[c] = *texel.channel[c];
    ftex_reader_free(&reader);
    return read;
}

/* Where the golden's rows under a tile land after the mistake: a stream has kept only those. */
static ftex_rect tile_after(const ftex_comparison *comparison, const mistake *made, ftex_rect tile)
{
    tile = ftex_flip_rect(tile, comparison->width, comparison->height, false, made->upside_down);
    uint32_t to_next_block = (uint32_t)ftex_round_up(tile.y, comparison->block_height) - tile.y;
    if (to_next_block < tile.height)
        return (ftex_rect){tile.x, tile.y + to_next_block, tile.width, tile.height - to_next_block};
    return ftex_tile_at(comparison, tile.x, tile.y, SMALL_TILE);
}

static bool applies_to(const cause_search *search, const mistake *made)
{
    const ftex_comparison *comparison = &search->plain;
    if (made->made_on == (comparison->normals ? COLORS : NORMALS))
        return false;
    if (made->curve == CHUNK_POWER && comparison->gamma_power == 0)
        return false;
    if (made->cause == FTEX_CAUSE_STRENGTH) /* a soft filter or a large block weakens grain too */
        return !((comparison->resampled || ftex_has_large_blocks(comparison)) &&
                 search->could_be_noise);
    /* An encoder may well flatten a faint channel, but it never flips one. */
    return !(search->could_be_noise && made->curved);
}

static unsigned gain_needed(const cause_search *search, const mistake *made)
{
    if (search->could_be_rounding)
        return EXACT_GAIN;
    if (made->cause == FTEX_CAUSE_STRENGTH)
        return made->amount == 0 ? FLATTENING_GAIN : DOUBTFUL_GAIN;
    return search->could_be_noise ? DOUBTFUL_GAIN : LEAST_GAIN;
}

/* Each mistake is first tried around the worst texel, where a wrong guess fails at little cost.
 * Those that fit there are tried on more and then all of the surface, best first. */
bool ftex_try_mistakes(const ftex_comparison *comparison, const ftex_difference *difference,
                       double margin, ftex_explanation *explanation, ftex_error *error)
{
    const ftex_rect whole = {0, 0, comparison->width, comparison->height};
    ftex_rect worst = {difference->worst_x, difference->worst_y, 1, 1};
    worst = ftex_upright(comparison, worst);
    const ftex_rect small = ftex_tile_at(comparison, worst.x, worst.y, SMALL_TILE);
    const ftex_rect large = ftex_tile_at(comparison, worst.x, worst.y, LARGE_TILE);

    cause_search search = {.margin = fmax(margin, MISTAKE_MARGIN),
                           .could_be_noise = ftex_is_within_limits(&explanation->noise)};
    search.could_be_rounding = search.could_be_noise && ftex_is_rounding(comparison, difference);
    ftex_difference nearby;
    if (!begin_search(&search, comparison, worst, error) ||
        !ftex_measure_part(&search.plain, small, &nearby, NULL, error))
        return false;
    uint64_t left[FTEX_COUNT(mistakes)];
    for (size_t i = 0; i < FTEX_COUNT(mistakes); i++) {
        const mistake *made = &mistakes[i];
        left[i] = UINT64_MAX;
        if (applies_to(&search, made) &&
            !try_mistake(&search, made, tile_after(comparison, made, small), &left[i], error))
            return false;
        if (left[i] > ftex_judged_error(&search.plain, &nearby) / gain_needed(&search, made))
            left[i] = UINT64_MAX;
        else if (made->curve == CHUNK_POWER) /* it goes first: a like curve may win by chance */
            left[i] = 0;
    }
    for (;;) {
        size_t best = 0;
        for (size_t i = 1; i < FTEX_COUNT(mistakes); i++)
            best = left[i] < left[best] ? i : best;
        if (left[best] == UINT64_MAX)
            return true;
        const mistake *made = &mistakes[best];
        bool is_large = whole.width > LARGE_TILE || whole.height > LARGE_TILE;
        if (is_large && !try_mistake(&search, made, large, &left[best], error))
            return false;
        if (left[best] != UINT64_MAX && !try_mistake(&search, made, whole, &left[best], error))
            return false;
        if (left[best] <
            ftex_judged_error(&search.plain, difference) / gain_needed(&search, made)) {
            explanation->cause = made->cause;
            explanation->is_flattened = made->cause == FTEX_CAUSE_STRENGTH && made->amount == 0;
            explanation->is_gamma_chunk = made->curve == CHUNK_POWER;
            explanation->words = made->words ? made->words : ftex_cause_words(made->cause);
            return true;
        }
        left[best] = UINT64_MAX;
    }
}
