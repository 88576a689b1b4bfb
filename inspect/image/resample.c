#include "inspect/image/resample.h"

#include <math.h>
#include <string.h>

#include "inspect/image/image.h"
#include "inspect/texture/planes.h"
#include "support/os/parallel.h"

enum { ROWS_PER_TASK = 32, LIGHT_STEPS = 4095 };

typedef float texel __attribute__((vector_size(16), aligned(4)));

/* Along one axis, result i is the weighted sum of `count` texels from first[i]. */
typedef struct taps {
    uint32_t count, *first;
    float *weights;
} taps;

typedef struct job {
    const ftex_texture *source;
    const ftex_resampling *how;
    taps across, down;
    float value_of[256];
    uint8_t code_of_light[LIGHT_STEPS + 1];
    uint8_t *result;
} job;

double ftex_srgb_to_light(double value)
{
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

double ftex_light_to_srgb(double value)
{
    return value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

/* `distance` is between centres and `step` is a result's width, both in the source's texels. */
static double weigh(ftex_filter filter, double distance, double step)
{
    if (filter == FTEX_FILTER_AREA)
        return fmax(0, fmin(distance + 0.5, step / 2) - fmax(distance - 0.5, -step / 2));
    double x = M_PI * fabs(distance) / fmax(step, 1);
    return x < 1e-9 ? 1 : x < 3 * M_PI ? 3 * sin(x) * sin(x / 3) / (x * x) : 0;
}

static taps plan_taps(ftex_filter filter, uint32_t available, double covered, uint32_t results)
{
    double step = covered / results;
    double reach = filter == FTEX_FILTER_AREA ? (step + 1) / 2 : 3 * fmax(step, 1);
    taps plan = {.count = (uint32_t)fmin(ceil(2 * reach), available)};
    plan.first = ftex_alloc(results * sizeof *plan.first);
    plan.weights = ftex_alloc((size_t)results * plan.count * sizeof *plan.weights);
    for (uint32_t i = 0; i < results; i++) {
        double centre = (i + 0.5) * step - 0.5, total = 0;
        float *weights = plan.weights + (size_t)i * plan.count;
        plan.first[i] = (uint32_t)fmin(fmax(floor(centre - reach) + 1, 0), available - plan.count);
        for (uint32_t k = 0; k < plan.count; k++)
            total += weights[k] = (float)weigh(filter, plan.first[i] + k - centre, step);
        for (uint32_t k = 0; k < plan.count; k++)
            weights[k] /= (float)total;
    }
    return plan;
}

static void shrink_row(const job *work, uint32_t y, texel *values, texel *shrunk)
{
    const uint32_t width = work->source->width, count = work->across.count;
    const uint8_t *codes = work->source->file.memory + (size_t)4 * width * y;
    const float *value_of = work->value_of;
    for (uint32_t x = 0; x < width; x++, codes += 4)
        values[x] = (texel){value_of[codes[0]], value_of[codes[1]], value_of[codes[2]], codes[3]};
    for (uint32_t x = 0; x < work->how->width; x++) {
        const float *weights = work->across.weights + (size_t)x * count;
        const texel *from = values + work->across.first[x];
        texel sum = {0};
        for (uint32_t k = 0; k < count; k++)
            sum += from[k] * weights[k];
        shrunk[x] = sum;
    }
}

static int nearest(float value, int most)
{
    int rounded = (int)(value + 0.5F);
    return FTEX_MIN(FTEX_MAX(rounded, 0), most);
}

static void store(const job *work, texel value, uint8_t *codes)
{
    if (work->how->blend == FTEX_BLEND_VECTORS) {
        texel vector = value - 127.5F, squares = vector * vector;
        float scale = 127.5F / sqrtf(squares[0] + squares[1] + squares[2] + 1e-6F);
        value = vector * (texel){scale, scale, scale, 1} + 127.5F;
    }
    for (unsigned c = 0; c < FTEX_CHANNELS; c++)
        codes[c] = work->how->blend == FTEX_BLEND_LIGHT && c != FTEX_ALPHA
                       ? work->code_of_light[nearest(value[c], LIGHT_STEPS)]
                       : (uint8_t)nearest(value[c], 255);
}

/* Each of the source's rows is shrunk once, and added to the results that it reaches. */
static void resample_rows(void *context, size_t index)
{
    const job *work = context;
    const taps *down = &work->down;
    const size_t width = work->how->width, top = index * ROWS_PER_TASK;
    const size_t rows = FTEX_MIN(work->how->height - top, ROWS_PER_TASK);
    texel *sums = ftex_alloc_zeroed((rows + 1) * width + work->source->width, sizeof *sums);
    texel *shrunk = sums + rows * width, *values = shrunk + width;
    for (uint32_t y = down->first[top]; y < down->first[top + rows - 1] + down->count; y++) {
        shrink_row(work, y, values, shrunk);
        for (size_t row = 0; row < rows; row++) {
            uint32_t tap = y - down->first[top + row];
            if (tap >= down->count)
                continue;
            float weight = down->weights[(top + row) * down->count + tap];
            for (size_t x = 0; x < width; x++)
                sums[row * width + x] += shrunk[x] * weight;
        }
    }
    for (size_t i = 0; i < rows * width; i++)
        store(work, sums[i], work->result + 4 * (top * width + i));
    free(sums);
}

ftex_texture *ftex_resample(const ftex_texture *source, const ftex_resampling *how)
{
    job work = {
        .source = source,
        .how = how,
        .across = plan_taps(how->filter, source->width, how->source_width, how->width),
        .down = plan_taps(how->filter, source->height, how->source_height, how->height),
        .result = ftex_alloc((size_t)4 * how->width * how->height),
    };
    bool light = how->blend == FTEX_BLEND_LIGHT;
    for (int code = 0; code < 256; code++)
        work.value_of[code] = light ? LIGHT_STEPS * ftex_srgb_to_light(code / 255.0) : code;
    for (int step = 0; light && step <= LIGHT_STEPS; step++)
        work.code_of_light[step] = lround(255 * ftex_light_to_srgb((double)step / LIGHT_STEPS));
    ftex_parallel_for(ftex_divide_up(how->height, ROWS_PER_TASK), resample_rows, &work);
    free(work.across.first);
    free(work.across.weights);
    free(work.down.first);
    free(work.down.weights);
    return ftex_texture_of_texels(work.result, how->width, how->height,
                                  source->format->channels > FTEX_ALPHA);
}
