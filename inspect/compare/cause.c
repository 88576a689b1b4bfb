#include "inspect/compare/cause.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "inspect/image/resample.h"

enum { PROBE_SIDE = 32, WIDER_SIDE = 512 };
enum { X = 1, Y = 2, XY = X | Y };

/* A mistake made before encoding stretches the golden's noise too, and curves come in variants. */
#define MARGIN 8.0

typedef enum curve {
    STRAIGHT,
    CONSTANT,
    TO_LIGHT,
    TO_SRGB,
    TO_POWER,
    FROM_POWER,
    FLATTENED,
    HALVED,
    WEAK,
    WEAKENED,
    STRENGTHENED,
    STRONG,
    DOUBLED,
    CURVES
} curve;

typedef struct mistake {
    ftex_cause cause;
    bool normals_only;
    unsigned inverted, curved; /* a curve on X and Y takes blue along */
    curve curve;
    uint8_t exchanged[2]; /* two channels, unless they are equal */
    bool upside_down;
} mistake;

/* Of two that fit equally well, the earlier wins. */
static const mistake mistakes[] = {
    {FTEX_CAUSE_Y_LOST, true, .curved = Y, .curve = CONSTANT},
    {FTEX_CAUSE_X_LOST, true, .curved = X, .curve = CONSTANT},
    {FTEX_CAUSE_Y_FROM_ALPHA, true, .exchanged = {1, FTEX_ALPHA}},
    {FTEX_CAUSE_GREEN_FLIPPED, false, .inverted = Y},
    {FTEX_CAUSE_X_FLIPPED, true, .inverted = X},
    {FTEX_CAUSE_XY_SWAPPED, true, .exchanged = {0, 1}},
    {FTEX_CAUSE_UPSIDE_DOWN, false, .upside_down = true},
    {FTEX_CAUSE_UPSIDE_DOWN, true, .inverted = Y, .upside_down = true},
    {FTEX_CAUSE_GAMMA, false, .curved = XY, .curve = TO_LIGHT},
    {FTEX_CAUSE_GAMMA, false, .curved = XY, .curve = TO_SRGB},
    {FTEX_CAUSE_GAMMA, false, .curved = XY, .curve = TO_POWER},
    {FTEX_CAUSE_GAMMA, false, .curved = XY, .curve = FROM_POWER},
    {FTEX_CAUSE_STRENGTH, true, .curved = XY, .curve = FLATTENED},
    {FTEX_CAUSE_STRENGTH, true, .curved = XY, .curve = HALVED},
    {FTEX_CAUSE_STRENGTH, true, .curved = XY, .curve = WEAK},
    {FTEX_CAUSE_STRENGTH, true, .curved = XY, .curve = WEAKENED},
    {FTEX_CAUSE_STRENGTH, true, .curved = XY, .curve = STRENGTHENED},
    {FTEX_CAUSE_STRENGTH, true, .curved = XY, .curve = STRONG},
    {FTEX_CAUSE_STRENGTH, true, .curved = XY, .curve = DOUBLED},

};

static const struct {
    const char *name, *words;
} causes[] = {
    [FTEX_CAUSE_Y_FROM_ALPHA] = {"y-lost", "Y was taken from alpha"},
    [FTEX_CAUSE_Y_LOST] = {"y-lost", "Y has become a constant"},
    [FTEX_CAUSE_X_LOST] = {"x-lost", "X has become a constant"},
    [FTEX_CAUSE_GREEN_FLIPPED] = {"green-flipped", "green (Y) is inverted"},
    [FTEX_CAUSE_X_FLIPPED] = {"x-flipped", "red (X) is inverted"},
    [FTEX_CAUSE_XY_SWAPPED] = {"xy-swapped", "X and Y have changed places"},
    [FTEX_CAUSE_UPSIDE_DOWN] = {"upside-down", "the rows are in reverse order"},
    [FTEX_CAUSE_GAMMA] = {"gamma", "a gamma curve was applied to the texels"},
    [FTEX_CAUSE_STRENGTH] = {"strength", "the slopes are steeper or flatter throughout"},
    [FTEX_CAUSE_HOLES] = {"holes", "opaque texels have become transparent"},
    [FTEX_CAUSE_LOCAL_EDIT] = {"local-edit", "a part was edited"},
    [FTEX_CAUSE_COLOR_SPACE] = {"color-space",
                                "the same texels are tagged as another colour space"},
    [FTEX_CAUSE_RESIZED] = {"resized", "the size has changed"},
    [FTEX_CAUSE_MIPS_ONLY] = {"mips-only", "mip 0 holds the same picture, but smaller mips differ"},
    [FTEX_CAUSE_REENCODED] = {"reencoded", "the same picture was encoded again"},
};

const char *ftex_cause_name(ftex_cause cause)
{
    return causes[cause].name;
}

const char *ftex_cause_words(ftex_cause cause)
{
    return causes[cause].words;
}

static uint8_t curves[CURVES][256];

static void draw_curves(void)
{
    for (int code = 0; code < 256; code++) {
        double value = code / 255.0;
        curves[TO_LIGHT][code] = (uint8_t)lround(255 * ftex_srgb_to_light(value));
        curves[TO_SRGB][code] = (uint8_t)lround(255 * ftex_light_to_srgb(value));
        curves[TO_POWER][code] = (uint8_t)lround(255 * pow(value, 2.2));
        curves[FROM_POWER][code] = (uint8_t)lround(255 * pow(value, 1 / 2.2));
        /* One of these removes two thirds of the squared error of any change of a tenth or more. */
        static const double strengths[CURVES - FLATTENED] = {0, 0.5, 0.7, 0.86, 1.16, 1.4, 2};
        for (curve kind = FLATTENED; kind < CURVES; kind++)
            curves[kind][code] = (uint8_t)lround(
                fmin(fmax(127.5 + (code - 127.5) * strengths[kind - FLATTENED], 0), 255));
    }
}

typedef struct inquiry {
    ftex_comparison plain;
    uint8_t constants[2][256]; /* flat curves, at the new side's X and Y in its worst texel */
} inquiry;

static ftex_comparison with_mistake(const inquiry *asked, const mistake *made)
{
    ftex_comparison trial = asked->plain;
    ftex_side *side = &trial.side[FTEX_GOLDEN];
    uint8_t held = side->channel[made->exchanged[0]];
    side->channel[made->exchanged[0]] = side->channel[made->exchanged[1]];
    side->channel[made->exchanged[1]] = held;
    side->flip_y = made->upside_down;
    side->inverted = made->inverted;
    side->curved = made->curved == XY ? XY | 1U << FTEX_BLUE : made->curved;
    side->curve =
        made->curve == CONSTANT ? asked->constants[made->curved == Y] : curves[made->curve];
    return trial;
}

static uint64_t squared_error(const ftex_comparison *comparison, const ftex_difference *difference)
{
    uint64_t sum = 0;
    for (unsigned c = 0; c < comparison->judged; c++)
        sum += difference->squared_error[c];
    return sum;
}

/* Sets `left` to the squared error that remains, or to UINT64_MAX if that is more than noise. */
static bool try_mistake(const inquiry *asked, const mistake *made, ftex_rect part, uint64_t *left,
                        ftex_error *error)
{
    ftex_comparison trial = with_mistake(asked, made);
    ftex_difference difference;
    if (!ftex_measure_part(&trial, part, &difference, NULL, error))
        return false;
    ftex_noise noise = ftex_gauge_noise(&trial, &difference, MARGIN);
    /* Where a curve is steep, it makes one block's noise look like an edit. */
    if (made->cause == FTEX_CAUSE_GAMMA)
        noise.excess.limit *= 2;
    *left = ftex_is_within_limits(&noise) ? squared_error(&trial, &difference) : UINT64_MAX;
    return true;
}

static bool begin_inquiry(inquiry *asked, const ftex_comparison *comparison, ftex_rect worst,
                          ftex_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, draw_curves);
    asked->plain = *comparison;
    asked->plain.angles = false;
    if (comparison->normals)
        asked->plain.channels = asked->plain.judged = 2;
    ftex_reader reader = {0};
    ftex_planes texel;
    bool read = ftex_read_side(&reader, comparison, FTEX_NEW, worst, &texel, error);
    for (unsigned c = 0; read && c < 2; c++)
        memset(asked->constants[c], *texel.channel[c], sizeof asked->constants[c]);
    ftex_reader_free(&reader);
    return read;
}

static ftex_rect tile_around(const ftex_comparison *comparison, ftex_rect texel, uint32_t side)
{
    uint32_t x = texel.x - texel.x % side, y = texel.y - texel.y % side;
    return (ftex_rect){x, y, FTEX_MIN(comparison->width - x, side),
                       FTEX_MIN(comparison->height - y, side)};
}

static bool applies_to(const ftex_comparison *comparison, const mistake *made, bool faint)
{
    if (made->normals_only && !comparison->normals)
        return false;
    if (made->cause == FTEX_CAUSE_STRENGTH) /* which depends on the filter too */
        return !comparison->resampled;
    /* An encoder may well flatten a faint channel, but it never flips one. */
    return !(faint && made->curved);
}

/* Each mistake is first tried around the worst texel, where a wrong guess fails at little cost.
 * Those that fit there are tried on more and then all of the surface, best first. */
static bool find_mistake(const ftex_comparison *comparison, const ftex_difference *difference,
                         bool faint, ftex_cause *cause, ftex_error *error)
{
    const ftex_rect whole = {0, 0, comparison->width, comparison->height};
    ftex_rect worst = {difference->worst_x, difference->worst_y, 1, 1};
    worst = ftex_upright(comparison, worst);
    const ftex_rect probe = tile_around(comparison, worst, PROBE_SIDE);
    const ftex_rect wider = tile_around(comparison, worst, WIDER_SIDE);

    inquiry asked;
    ftex_difference nearby;
    if (!begin_inquiry(&asked, comparison, worst, error) ||
        !ftex_measure_part(&asked.plain, probe, &nearby, NULL, error))
        return false;
    const unsigned gain = faint ? 3 : 2; /* by which a mistake must divide the squared error */
    uint64_t left[FTEX_COUNT(mistakes)];
    for (size_t i = 0; i < FTEX_COUNT(mistakes); i++) {
        const mistake *made = &mistakes[i];

        left[i] = UINT64_MAX;
        if (applies_to(comparison, made, faint) &&
            !try_mistake(&asked, made, probe, &left[i], error))
            return false;
        if (left[i] > squared_error(&asked.plain, &nearby) / gain)
            left[i] = UINT64_MAX;
    }
    for (;;) {
        size_t best = 0;
        for (size_t i = 1; i < FTEX_COUNT(mistakes); i++)
            best = left[i] < left[best] ? i : best;
        if (left[best] == UINT64_MAX)
            return true;
        bool is_large = whole.width > WIDER_SIDE || whole.height > WIDER_SIDE;
        if (is_large && !try_mistake(&asked, &mistakes[best], wider, &left[best], error))
            return false;
        if (left[best] != UINT64_MAX &&
            !try_mistake(&asked, &mistakes[best], whole, &left[best], error))
            return false;
        if (left[best] < squared_error(&asked.plain, difference) / gain) {
            *cause = mistakes[best].cause;
            return true;
        }
        left[best] = UINT64_MAX;
    }
}

bool ftex_is_local(const ftex_comparison *comparison, ftex_rect box)
{
    uint64_t area = (uint64_t)box.width * box.height;
    return area > 0 && 4 * area <= (uint64_t)comparison->width * comparison->height;
}

/* Under a re-encode, an edit is a small region of bad blocks with nothing but noise around it. */
static bool find_edit(const ftex_comparison *comparison, const ftex_difference *difference,
                      const ftex_excess_table *excess, double margin, ftex_judgement *judgement,
                      ftex_error *error)
{
    const ftex_rect region = ftex_box_past_noise(excess, &judgement->noise);
    if (!ftex_is_local(comparison, region))
        return true;
    ftex_difference inside, outside = *difference;
    if (!ftex_measure_part(comparison, ftex_upright(comparison, region), &inside, NULL, error))
        return false;
    outside.blocks.changed -= inside.blocks.changed;
    outside.blocks.error -= inside.blocks.error;
    outside.blocks.doubled_contrast -= inside.blocks.doubled_contrast;
    outside.blocks.max_excess = 0;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        outside.blocks.shift[c] -= inside.blocks.shift[c];
    ftex_noise around = ftex_gauge_noise(comparison, &outside, margin);
    /* A change of the whole may pass the limits in one part only, but is not much smaller around
     * it. */
    bool stands_out =
        ftex_gauge_noise(comparison, &inside, margin).error.value > 2 * around.error.value;
    if (ftex_is_within_limits(&around) && stands_out) {
        judgement->cause = FTEX_CAUSE_LOCAL_EDIT;
        judgement->region = region;
    }
    return true;
}

bool ftex_judge(const ftex_comparison *comparison, const ftex_difference *difference,
                const ftex_excess_table *excess, double margin, ftex_judgement *judgement,
                ftex_error *error)
{
    *judgement = (ftex_judgement){.noise = ftex_gauge_noise(comparison, difference, margin)};
    bool faint = ftex_is_within_limits(&judgement->noise);
    bool suspect = !faint || (comparison->normals && !ftex_is_rounding(comparison, difference));
    if (suspect && !find_mistake(comparison, difference, faint, &judgement->cause, error))
        return false;
    judgement->is_noise = faint && !judgement->cause;
    if (faint || judgement->cause)
        return true;
    if (!ftex_is_local(comparison, difference->changed_box))
        return find_edit(comparison, difference, excess, margin, judgement, error);
    judgement->cause = FTEX_CAUSE_LOCAL_EDIT;
    judgement->region = difference->changed_box;
    return true;
}
