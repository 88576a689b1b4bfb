/* Plain loops, which the compiler vectorises across the values of a texel or along a row. No sum is
 * reordered, so every instruction set gives the same floats. */
#include "inspect/measure/filter_hull.h"

#include <string.h>

#include "inspect/texture/normal.h"
#include "inspect/texture/reader.h"
#include "support/base/simd.h"

/* A side shrinks by 2, or by up to 3 when a tiny one is odd; Lanczos reaches three texels out. */
enum { REACH = 3, MOST_TAPS = 2 * REACH * 3 + 2, PATCH_SIDE = 2 * FTEX_WINDOW_SIDE + MOST_TAPS };

typedef enum filter { BOX, BOX_DROPPING_LAST, TENT, LANCZOS } filter;

/* A texel in each space that it may have been filtered in. */
enum { PLAIN = 0, LINEAR = 4, Z = 7, VALUES = 8 };
typedef float floats __attribute__((vector_size(VALUES * sizeof(float)), aligned(sizeof(float))));
typedef struct value {
    floats of;
} value;

/* The parent texels along one axis that a window can reach: `count` from `first`, wrapping. */
typedef struct span {
    uint32_t parent_side, side; /* of the two mips */
    uint32_t start, length;     /* the window's */
    uint32_t first, count;
} span;

typedef struct taps {
    int first; /* coordinate */
    unsigned count;
    uint8_t place[MOST_TAPS];
    float weight[MOST_TAPS];
} taps;

enum { WINDOW_TEXELS = FTEX_WINDOW_SIDE * FTEX_WINDOW_SIDE };

/* What some filters have given each texel of the window, row after row. */
typedef struct bounds {
    value low[WINDOW_TEXELS], high[WINDOW_TEXELS];
} bounds;

typedef struct workspace {
    const ftex_survey *survey;
    span columns, rows;
    const ftex_layout_info *layout; /* RGB unless it is known to be another */
    bool marks_corners;
    bool renormalise, is_translucent, has_black_or_white;
    taps across[FTEX_WINDOW_SIDE], down[FTEX_WINDOW_SIDE];

    /* Row after row. The second has colours times alpha, if that matters. */
    uint8_t codes[FTEX_CHANNELS][PATCH_SIDE * PATCH_SIDE];
    value patch[PATCH_SIDE * PATCH_SIDE], weighted[PATCH_SIDE * PATCH_SIDE];
    value filtered[WINDOW_TEXELS];

    bounds seen;                                                                 /* in each space */
    float low[FTEX_CHANNELS][WINDOW_TEXELS], high[FTEX_CHANNELS][WINDOW_TEXELS]; /* in codes */
} workspace;

FTEX_INLINE float clamp(float number, float most)
{
    return FTEX_MIN(FTEX_MAX(number, 0), most);
}

/* The inverse of convert_patch's cubic, within a code of it and of what true linear light gives. */
FTEX_INLINE float code_of(float light)
{
    return 255 * (1.164F * sqrtf(clamp(light, 1)) - 0.166F * clamp(light, 1));
}

FTEX_INLINE size_t patch_texels(const workspace *work)
{
    return (size_t)work->columns.count * work->rows.count;
}

FTEX_INLINE size_t window_texels(const workspace *work)
{
    return (size_t)work->columns.length * work->rows.length;
}

static double scale_of(const span *axis)
{
    return (double)axis->parent_side / axis->side;
}

static span span_for(uint32_t parent_side, uint32_t side, uint32_t start, uint32_t length)
{
    span axis = {parent_side, side, start, length, 0, parent_side};
    int first = (int)floor((start - (double)REACH) * scale_of(&axis));
    int end = (int)ceil((start + length + (double)REACH) * scale_of(&axis));
    if (end - first < (int)parent_side) {
        axis.first = (uint32_t)(first + (int)parent_side) % parent_side;
        axis.count = (uint32_t)(end - first);
    }
    return axis;
}

static bool reaches_an_edge(const span *axis)
{
    return axis->first + axis->count >= axis->parent_side;
}

static uint8_t place_of(const span *axis, int coordinate, bool wrap)
{
    int side = (int)axis->parent_side;
    int place =
        (wrap ? coordinate : FTEX_MIN(FTEX_MAX(coordinate, 0), side - 1)) - (int)axis->first;
    while (place < 0)
        place += side;
    while (place >= side)
        place -= side;
    return (uint8_t)place;
}

/* sin(pi x) / (pi x) within a thousandth, and the same on every C library. */
static double sinc(double x)
{
    double whole = floor(x), part = (x - whole) * (1 - x + whole);
    double sine = 16 * part / (5 - 4 * part) * ((int)whole % 2 ? -1 : 1);
    return x < 1e-6 ? 1 : sine / (3.141592653589793 * x);
}

static taps weights_for(const span *axis, filter kind, uint32_t index)
{
    double scale = kind == BOX_DROPPING_LAST ? FTEX_MIN(axis->parent_side, 2) : scale_of(axis);
    double centre = (axis->start + index + 0.5) * scale, total = 0;
    double reach = (kind == LANCZOS ? REACH : kind == TENT ? 1 : 0.5) * scale;
    taps result = {.first = (int)floor(centre - reach)};
    for (int at = result.first; at < centre + reach; at++) {
        double distance = fabs(at + 0.5 - centre) / scale;
        double weight = kind == LANCZOS
                            ? (distance < REACH) * sinc(distance) * sinc(distance / REACH)
                        : kind == TENT ? fmax(1 - distance, 0)
                                       : fmin(at + 1, centre + reach) - fmax(at, centre - reach);

        result.weight[result.count++] = (float)weight;
        total += weight;
    }
    for (unsigned i = 0; i < result.count; i++)
        result.weight[i] /= (float)total;
    return result;
}

/* The taps of each of the window's texels along an axis. At exactly half, they differ only in
 * place. */
static void plan_taps(const span *axis, filter kind, bool wrap, taps all[FTEX_WINDOW_SIDE])
{
    for (uint32_t index = 0; index < axis->length; index++) {
        taps *one = &all[index];
        if (index > 0 && axis->parent_side == 2 * axis->side) {
            *one = one[-1];
            one->first += 2;
        } else {
            *one = weights_for(axis, kind, index);
        }
        for (unsigned i = 0; i < one->count; i++)
            one->place[i] = place_of(axis, one->first + (int)i, wrap);
    }
}

static void plan_filter(workspace *work, filter kind, bool wrap)
{
    plan_taps(&work->columns, kind, wrap, work->across);
    if (memcmp(&work->rows, &work->columns, sizeof work->rows) == 0)
        memcpy(work->down, work->across, work->rows.length * sizeof *work->down);
    else
        plan_taps(&work->rows, kind, wrap, work->down);
}

static bool read_patch(workspace *work, const ftex_surface *parent, ftex_reader *reader,
                       ftex_error *error)
{
    ftex_rect part = {0};
    for (uint32_t top = 0; top < work->rows.count; top += part.height)
        for (uint32_t left = 0; left < work->columns.count; left += part.width) {
            part.x = (work->columns.first + left) % parent->width;
            part.y = (work->rows.first + top) % parent->height;
            part.width = FTEX_MIN(work->columns.count - left, parent->width - part.x);
            part.height = FTEX_MIN(work->rows.count - top, parent->height - part.y);
            ftex_planes texels;
            if (!ftex_read_texels(reader, work->survey->texture, parent, part, &texels, error))
                return false;
            for (unsigned c = 0; c < FTEX_CHANNELS; c++)
                for (uint32_t y = 0; y < part.height; y++)
                    memcpy(&work->codes[c][(top + y) * work->columns.count + left],
                           ftex_planes_row(&texels, c, y), part.width);
        }
    return true;
}

FTEX_INLINE bool is_black_or_white(float red, float green, float blue)
{
    float sum = red + green + blue;
    return FTEX_MIN(sum, 3 * 255 - sum) < 3 * FTEX_CORNER_MARGIN;
}

static void convert_patch(workspace *work)
{
    enum { Z_SLACK = 12 }; /* codes: what BC1 and an earlier filter leave */
    enum { OPAQUE = 254 }; /* as BC7 may decode it */
    const uint8_t *reds = work->codes[FTEX_RED], *greens = work->codes[FTEX_GREEN];
    const uint8_t *blues = work->codes[FTEX_BLUE], *alphas = work->codes[FTEX_ALPHA];
    const uint8_t *xs = work->codes[work->layout->x], *ys = work->codes[work->layout->y];
    const size_t count = patch_texels(work);
    float zs[PATCH_SIDE * PATCH_SIDE];
    for (size_t i = 0; i < count; i++)
        zs[i] = ftex_rebuild_z(xs[i], ys[i]) / 2;
    uint32_t unit = 0, used = 0, translucent = 0;
    for (size_t i = 0; i < count; i++) {
        unit += fabsf((float)blues[i] - 127.5F - zs[i]) < Z_SLACK;
        used += !is_black_or_white(reds[i], greens[i], blues[i]);
        translucent += alphas[i] < OPAQUE;
    }
    for (size_t i = 0; i < count; i++) {
        float red = reds[i], green = greens[i], blue = blues[i];
        floats codes = {red, green, blue, alphas[i], red, green, blue, zs[i]};
        /* The sRGB curve as a cubic, for the colours' second copies. */
        const floats plain = {1, 1, 1, 1, 0, 0, 0, 1}, curved = {0, 0, 0, 0, 1, 1, 1, 0};
        floats part = codes * (1.0F / 255);
        work->patch[i].of = plain * codes + curved * (part * part * (0.7F + 0.3F * part));
    }
    /* A normal map that nothing has identified may have been renormalised all the same. */
    work->renormalise = work->survey->layout || 3 * unit >= 2 * used;
    work->has_black_or_white = used < count;
    work->is_translucent = translucent > 0;
    for (size_t i = 0; i < count && translucent; i++)
        work->weighted[i].of = work->patch[i].of * (float)alphas[i];
}

/* For `count` neighbouring lines, whose texels are `step` apart. */
FTEX_INLINE void weigh_taps(const taps *along, const value *lines, size_t step, size_t count,
                            value *restrict out)
{
    floats sums[4] = {{0}};
    for (unsigned i = 0; i < along->count; i++)
        for (size_t line = 0; line < count; line++)
            sums[line] += along->weight[i] * lines[along->place[i] * step + line].of;
    for (size_t line = 0; line < count; line++)
        out[line].of = sums[line];
}

/* Down, into a row as wide as the patch; then across. */
static void apply_filter(const workspace *work, const value *patch, value *restrict out)
{
    const size_t width = work->columns.count;
    value row[PATCH_SIDE];
    for (uint32_t y = 0; y < work->rows.length; y++) {
        const taps *down = &work->down[y];
        size_t x = 0;
        for (; x + 4 <= width; x += 4)
            weigh_taps(down, patch + x, width, 4, row + x);
        for (; x < width; x++)
            weigh_taps(down, patch + x, width, 1, row + x);
        for (x = 0; x < work->columns.length; x++)
            weigh_taps(&work->across[x], row, 1, 1, out++);
    }
}

FTEX_INLINE void admit(workspace *work, unsigned channel, const float *restrict codes)
{
    for (size_t i = 0, count = window_texels(work); i < count; i++) {
        work->low[channel][i] = FTEX_MIN(work->low[channel][i], codes[i]);
        work->high[channel][i] = FTEX_MAX(work->high[channel][i], codes[i]);
    }
}

/* With Z from this value of each texel, less `z_offset`. */
static void admit_normalised(workspace *work, unsigned z_value, float z_offset)
{
    const ftex_layout_info *layout = work->layout;
    const int channels[3] = {layout->x, layout->y, layout->z};
    const size_t count = window_texels(work);
    float axes[3][WINDOW_TEXELS];
    uint8_t applies[WINDOW_TEXELS];
    for (size_t i = 0; i < count; i++) {
        const float *texel = (const float *)&work->filtered[i];
        axes[0][i] = texel[layout->x] - 127.5F;
        axes[1][i] = texel[layout->y] - 127.5F;
        /* An atlas's background, where the window shows too little of the islands to tell. */
        applies[i] = work->renormalise ||
                     is_black_or_white(texel[FTEX_RED], texel[FTEX_GREEN], texel[FTEX_BLUE]);
        axes[2][i] = texel[applies[i] ? z_value : FTEX_BLUE] - (applies[i] ? z_offset : 127.5F);
    }
    for (unsigned axis = 0; axis < 3 && channels[axis] >= 0; axis++) {
        float codes[WINDOW_TEXELS];
        for (size_t i = 0; i < count; i++) {
            float x = axes[0][i], y = axes[1][i], z = axes[2][i];
            float code = 127.5F + axes[axis][i] * 127.5F / sqrtf(x * x + y * y + z * z + 1);
            codes[i] = applies[i] ? code : 127.5F + axes[axis][i];
        }
        admit(work, (unsigned)channels[axis], codes);
    }
}

static void admit_weighted(workspace *work)
{
    enum { CLEAR = 8 }; /* an alpha under which weighting leaves any colour at all */
    value sums[WINDOW_TEXELS];
    apply_filter(work, work->weighted, sums);
    for (unsigned c = 0; c < FTEX_ALPHA; c++) {
        float codes[WINDOW_TEXELS];
        for (size_t i = 0, count = window_texels(work); i < count; i++) {
            float alpha = work->filtered[i].of[PLAIN + FTEX_ALPHA];
            /* What is clear may be filled with a neighbour's colour, against dark fringes. */
            codes[i] = alpha > CLEAR ? sums[i].of[PLAIN + c] / alpha : 255;
        }
        admit(work, c, codes);
    }
}

FTEX_INLINE void widen(value *restrict low, value *restrict high, const value *restrict by)
{
    float *lows = (float *)low, *highs = (float *)high;
    const float *others = (const float *)by;
#pragma GCC unroll 1
    for (size_t v = 0; v < VALUES; v++) {
        lows[v] = FTEX_MIN(lows[v], others[v]);
        highs[v] = FTEX_MAX(highs[v], others[v]);
    }
}

static void admit_filter(workspace *work, filter kind, bool wrap)
{
    plan_filter(work, kind, wrap);
    apply_filter(work, work->patch, work->filtered);
    for (size_t i = 0, count = window_texels(work); i < count; i++) {
        if (kind == BOX)
            work->seen.low[i] = work->seen.high[i] = work->filtered[i];
        widen(&work->seen.low[i], &work->seen.high[i], &work->filtered[i]);
    }
    if (work->is_translucent)
        admit_weighted(work);
    if (!work->renormalise && !work->has_black_or_white)
        return;
    admit_normalised(work, Z, 0);
    /* A stored Z is nearer to what the encoder had than a rebuilt one, if it is Z at all. */
    if (work->layout->z >= 0)
        admit_normalised(work, PLAIN + (unsigned)work->layout->z, 127.5F);
}

/* Background, or a texel of a lower mip that it has bled into: far from flat on both axes. */
FTEX_INLINE bool leans_to_a_corner(const ftex_layout_info *layout, const value *texel)
{
    enum { BLED = 28 }; /* a quarter of background, less the relief */
    return (fabsf(texel->of[layout->x] - 127.5F) > BLED) &
           (fabsf(texel->of[layout->y] - 127.5F) > BLED);
}

static void describe_footprint(const workspace *work, const taps *across, const taps *down,
                               ftex_hull_texel *texel)
{
    const size_t width = work->columns.count;
    value least = work->patch[down->place[0] * width + across->place[0]], most = least;
    for (unsigned j = 0; j < down->count; j++)
        for (unsigned i = 0; i < across->count; i++) {
            const value *parent = &work->patch[down->place[j] * width + across->place[i]];
            widen(&least, &most, parent);
            if (work->marks_corners)
                texel->near_corner |= leans_to_a_corner(work->layout, parent);
        }
    float range = 0;
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        if (work->survey->channels >> c & 1)
            range = FTEX_MAX(range, most.of[c] - least.of[c]);
    texel->parent_range = (uint8_t)range;
}

/* The box filter has just been applied. */
static void start_hull(workspace *work, const ftex_planes *actual, ftex_hull *hull)
{
    plan_filter(work, TENT, true);
    const value *box = work->filtered;
    for (uint32_t y = 0; y < work->rows.length; y++)
        for (uint32_t x = 0; x < work->columns.length; x++, box++) {
            ftex_hull_texel *texel = &hull->texels[y][x];
            texel->near_corner = false;
            memcpy(texel->box, box, sizeof texel->box);
            for (unsigned c = 0; c < FTEX_CHANNELS; c++)
                texel->actual[c] = ftex_planes_row(actual, c, y)[x];
            describe_footprint(work, &work->across[x], &work->down[y], texel);
        }
}

/* Light keeps its order as codes, so only its bounds are converted. */
static void finish_hull(workspace *work, ftex_hull *hull)
{
    const size_t count = window_texels(work);
    for (unsigned side = 0; side < 2; side++) {
        const value *bound = side ? work->seen.high : work->seen.low;
        float codes[VALUES][WINDOW_TEXELS];
        for (size_t i = 0; i < count; i++)
#pragma GCC unroll 7
            for (unsigned v = 0; v < Z; v++)
                codes[v][i] = v < LINEAR ? bound[i].of[v] : code_of(bound[i].of[v]);
        for (unsigned v = 0; v < Z; v++)
            admit(work, v % LINEAR, codes[v]);
    }
    for (uint32_t y = 0, i = 0; y < work->rows.length; y++)
        for (uint32_t x = 0; x < work->columns.length; x++, i++)
            for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
                hull->texels[y][x].low[c] = clamp(work->low[c][i], 255);
                hull->texels[y][x].high[c] = clamp(work->high[c][i], 255);
            }
}

static void make_hull(workspace *work, const ftex_surface *parent, const ftex_planes *actual,
                      ftex_hull *hull)
{
    convert_patch(work);
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        for (size_t i = 0, count = window_texels(work); i < count; i++) {
            work->low[c][i] = 255;
            work->high[c][i] = 0;
        }
    admit_filter(work, BOX, false);
    start_hull(work, actual, hull);
    if (parent->width % 2 || parent->height % 2)
        admit_filter(work, BOX_DROPPING_LAST, false);
    for (filter kind = TENT; kind <= LANCZOS; kind++) {
        admit_filter(work, kind, false);
        if (reaches_an_edge(&work->columns) || reaches_an_edge(&work->rows))
            admit_filter(work, kind, true);
    }
    finish_hull(work, hull);
}

static bool measure_hull(const ftex_survey *survey, uint32_t level, bool marks_corners,
                         ftex_hull *hull, ftex_error *error)
{
    const ftex_surface *mip = &survey->mips[level], *parent = mip - 1;
    const ftex_rect window = hull->window;
    workspace *work = ftex_try_alloc(sizeof *work, error);
    if (!work)
        return false;
    work->survey = survey;
    work->marks_corners = marks_corners;
    work->layout = survey->layout ? survey->layout : ftex_layout_of(FTEX_LAYOUT_RGB);
    work->columns = span_for(parent->width, mip->width, window.x, window.width);
    work->rows = span_for(parent->height, mip->height, window.y, window.height);

    ftex_reader reader = {0};
    ftex_planes actual;
    bool read = read_patch(work, parent, &reader, error) &&
                ftex_read_texels(&reader, survey->texture, mip, window, &actual, error);
    if (read)
        make_hull(work, parent, &actual, hull);
    ftex_reader_free(&reader);
    free(work);
    return read;
}

const ftex_hull_kernels FTEX_PER_ISA(ftex_filter_hull) = {measure_hull};
