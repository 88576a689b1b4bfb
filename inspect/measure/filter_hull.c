#include "inspect/measure/filter_hull.h"

#include <string.h>

#include "inspect/texture/normal.h"
#include "inspect/texture/reader.h"

/* A side shrinks by 2, or by up to 3 when a tiny one is odd; Lanczos reaches three texels out. */
enum { REACH = 3, MOST_TAPS = 2 * REACH * 3 + 2, PATCH_SIDE = 2 * FTEX_WINDOW_SIDE + MOST_TAPS };

typedef enum filter { BOX, BOX_DROPPING_LAST, TENT, LANCZOS, FILTERS } filter;

/* A parent texel in each space that it may have been filtered in. */
enum { PLAIN = 0, LINEAR = 4, Z = 7, WEIGHTED = 8, VALUES = 12 };
typedef struct value {
    float of[VALUES];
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

typedef struct workspace {
    const ftex_survey *survey;
    span columns, rows;
    const ftex_layout_info *layout; /* RGB unless it is known to be another */
    bool renormalise;
    taps across[FTEX_WINDOW_SIDE], down[FTEX_WINDOW_SIDE];
    value patch[PATCH_SIDE][PATCH_SIDE];
    value halfway[PATCH_SIDE][FTEX_WINDOW_SIDE];
} workspace;

/* The sRGB curve as a cubic, and its inverse: within a code of each other, and of what filtering in
 * true linear light gives. */
static float light_of(float code)
{
    float part = code / 255;
    return part * part * (0.7F + 0.3F * part);
}

static float code_of(float light)
{
    return 255 * (1.164F * sqrtf(light) - 0.166F * light);
}

static float clamp(float number, float most)
{
    return number < 0 ? 0 : number > most ? most : number;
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

static value value_at(const ftex_layout_info *layout, const ftex_planes *texels, size_t at)
{
    value texel = {{0}};
    float alpha = texels->channel[FTEX_ALPHA][at];
    for (unsigned c = 0; c < FTEX_ALPHA; c++) {
        uint8_t code = texels->channel[c][at];
        texel.of[PLAIN + c] = code;
        texel.of[LINEAR + c] = light_of(code);
        texel.of[WEIGHTED + c] = (float)code * alpha;
    }
    texel.of[PLAIN + FTEX_ALPHA] = alpha;
    texel.of[Z] =
        ftex_rebuild_z(texels->channel[layout->x][at], texels->channel[layout->y][at]) / 2;
    return texel;
}

static bool load_patch(workspace *work, const ftex_surface *parent, ftex_reader *reader,
                       ftex_error *error)
{
    const ftex_survey *survey = work->survey;

    ftex_rect part = {0};
    for (uint32_t top = 0; top < work->rows.count; top += part.height)
        for (uint32_t left = 0; left < work->columns.count; left += part.width) {
            part.x = (work->columns.first + left) % parent->width;
            part.y = (work->rows.first + top) % parent->height;
            part.width = FTEX_MIN(work->columns.count - left, parent->width - part.x);
            part.height = FTEX_MIN(work->rows.count - top, parent->height - part.y);
            ftex_planes texels;
            if (!ftex_read_texels(reader, survey->texture, parent, part, &texels, error))
                return false;
            for (uint32_t y = 0; y < part.height; y++)
                for (uint32_t x = 0; x < part.width; x++)
                    work->patch[top + y][left + x] =
                        value_at(work->layout, &texels, y * texels.stride + x);
        }
    return true;
}

static bool is_black_or_white(const value *texel)
{
    float sum = texel->of[FTEX_RED] + texel->of[FTEX_GREEN] + texel->of[FTEX_BLUE];
    return FTEX_MIN(sum, 3 * 255 - sum) < 3 * FTEX_CORNER_MARGIN;
}

/* A normal map that nothing has identified may have been renormalised all the same. */
static bool holds_unit_vectors(const workspace *work)
{
    enum { Z_SLACK = 12 }; /* codes: what BC1 and an earlier filter leave */
    uint32_t unit = 0, used = 0;
    for (uint32_t y = 0; y < work->rows.count; y++)
        for (uint32_t x = 0; x < work->columns.count; x++) {
            const value *texel = &work->patch[y][x];
            unit += fabsf(texel->of[FTEX_BLUE] - 127.5F - texel->of[Z]) < Z_SLACK;
            used += !is_black_or_white(texel);
        }
    return 3 * unit >= 2 * used;
}

static inline value apply(const taps *along, const value *line, size_t step)
{
    value sum = {{0}};
    for (unsigned i = 0; i < along->count; i++) {
        const value *texel = &line[along->place[i] * step];
#pragma GCC unroll 12
        for (unsigned v = 0; v < VALUES; v++)
            sum.of[v] += along->weight[i] * texel->of[v];
    }
    return sum;
}

static void admit(ftex_hull_texel *texel, unsigned channel, float code)
{
    code = clamp(code, 255);
    texel->low[channel] = FTEX_MIN(texel->low[channel], code);
    texel->high[channel] = FTEX_MAX(texel->high[channel], code);
}

static void admit_normalised(const ftex_layout_info *layout, const value *filtered, float z,
                             ftex_hull_texel *texel)
{
    float x = filtered->of[layout->x] - 127.5F, y = filtered->of[layout->y] - 127.5F;
    float stretch = 127.5F / sqrtf(x * x + y * y + z * z + 1);
    admit(texel, layout->x, 127.5F + x * stretch);
    admit(texel, layout->y, 127.5F + y * stretch);
    if (layout->z >= 0)
        admit(texel, (unsigned)layout->z, 127.5F + z * stretch);
}

static void admit_all_spaces(const workspace *work, const value *filtered, ftex_hull_texel *texel)
{
    enum { CLEAR = 8 }; /* an alpha under which weighting leaves any colour at all */
    float alpha = filtered->of[PLAIN + FTEX_ALPHA];
    admit(texel, FTEX_ALPHA, alpha);
    for (unsigned c = 0; c < FTEX_ALPHA; c++) {
        admit(texel, c, filtered->of[PLAIN + c]);
        admit(texel, c, code_of(clamp(filtered->of[LINEAR + c], 1)));
        /* What is fully transparent may be filled with a neighbour's colour, against dark fringes.
         */
        admit(texel, c, alpha > CLEAR ? filtered->of[WEIGHTED + c] / alpha : 255);
    }
    /* An atlas's background, where the window shows too little of the islands to tell. */
    if (!work->renormalise && !is_black_or_white(filtered))
        return;
    admit_normalised(work->layout, filtered, filtered->of[Z], texel);
    /* A stored Z is nearer to what the encoder had than a rebuilt one, if it is Z at all. */
    if (work->layout->z >= 0)
        admit_normalised(work->layout, filtered, filtered->of[work->layout->z] - 127.5F, texel);
}

static void admit_filter(workspace *work, filter kind, bool wrap, ftex_hull *hull)
{
    plan_taps(&work->columns, kind, wrap, work->across);
    plan_taps(&work->rows, kind, wrap, work->down);
    bool done[PATCH_SIDE] = {false};
    for (uint32_t y = 0; y < work->rows.length; y++) {
        const taps *down = &work->down[y];
        for (unsigned i = 0; i < down->count; i++) {
            unsigned row = down->place[i];
            for (uint32_t x = 0; x < work->columns.length && !done[row]; x++)
                work->halfway[row][x] = apply(&work->across[x], work->patch[row], 1);
            done[row] = true;
        }
        for (uint32_t x = 0; x < work->columns.length; x++) {
            value filtered = apply(down, &work->halfway[0][0] + x, FTEX_WINDOW_SIDE);
            admit_all_spaces(work, &filtered, &hull->texels[y][x]);
            if (kind == BOX)
                memcpy(hull->texels[y][x].box, filtered.of + PLAIN, sizeof hull->texels[y][x].box);
        }
    }
}

/* Background, or a texel of a lower mip that it has bled into: far from flat on both axes. */
static bool leans_to_a_corner(const ftex_layout_info *layout, const value *texel)
{
    enum { BLED = 28 }; /* a quarter of background, less the relief */
    return fabsf(texel->of[layout->x] - 127.5F) > BLED &&
           fabsf(texel->of[layout->y] - 127.5F) > BLED;
}

static void describe_footprint(const workspace *work, const taps *across, const taps *down,
                               ftex_hull_texel *texel)
{
    const ftex_survey *survey = work->survey;

    float least[FTEX_CHANNELS] = {255, 255, 255, 255}, most[FTEX_CHANNELS] = {0};
    for (unsigned j = 0; j < down->count; j++)
        for (unsigned i = 0; i < across->count; i++) {
            const value *parent = &work->patch[down->place[j]][across->place[i]];
            for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
                least[c] = FTEX_MIN(least[c], parent->of[c]);
                most[c] = FTEX_MAX(most[c], parent->of[c]);
            }
            texel->near_corner |= leans_to_a_corner(work->layout, parent);
        }
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        if (survey->channels >> c & 1)
            texel->parent_range = (uint8_t)FTEX_MAX(texel->parent_range, most[c] - least[c]);
}

static void start_hull(workspace *work, const ftex_planes *actual, ftex_hull *hull)
{
    plan_taps(&work->columns, TENT, true, work->across);
    plan_taps(&work->rows, TENT, true, work->down);
    for (uint32_t y = 0; y < work->rows.length; y++)
        for (uint32_t x = 0; x < work->columns.length; x++) {
            ftex_hull_texel *texel = &hull->texels[y][x];
            *texel = (ftex_hull_texel){.low = {255, 255, 255, 255}};
            for (unsigned c = 0; c < FTEX_CHANNELS; c++)
                texel->actual[c] = ftex_planes_row(actual, c, y)[x];
            describe_footprint(work, &work->across[x], &work->down[y], texel);
        }
}

bool ftex_filter_hull(const ftex_survey *survey, uint32_t level, ftex_rect window, ftex_hull *hull,
                      ftex_error *error)
{
    const ftex_surface *mip = &survey->mips[level], *parent = mip - 1;
    workspace *work = ftex_try_alloc(sizeof *work, error);
    if (!work)
        return false;
    work->survey = survey;
    work->layout = survey->layout ? survey->layout : ftex_layout_of(FTEX_LAYOUT_RGB);
    work->columns = span_for(parent->width, mip->width, window.x, window.width);
    work->rows = span_for(parent->height, mip->height, window.y, window.height);

    ftex_reader reader = {0};
    ftex_planes actual;
    bool read = load_patch(work, parent, &reader, error) &&
                ftex_read_texels(&reader, survey->texture, mip, window, &actual, error);
    if (read) {
        hull->window = window;
        work->renormalise = survey->layout || holds_unit_vectors(work);
        start_hull(work, &actual, hull);
        bool at_edge = reaches_an_edge(&work->columns) || reaches_an_edge(&work->rows);
        for (filter kind = BOX; kind < FILTERS; kind++) {
            if (kind != BOX_DROPPING_LAST || parent->width % 2 || parent->height % 2)
                admit_filter(work, kind, false, hull);
            if (kind >= TENT && at_edge)
                admit_filter(work, kind, true, hull);
        }
    }
    ftex_reader_free(&reader);
    free(work);
    return read;
}
