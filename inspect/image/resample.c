#include "inspect/image/resample.h"

#include <math.h>
#include <string.h>

#include "inspect/image/image.h"
#include "inspect/texture/planes.h"

enum { LOBES = 3 };          /* of the Lanczos filter, as in Pillow and ImageMagick */
enum { LIGHT_STEPS = 4095 }; /* enough to tell the darkest sRGB codes apart */

typedef float texel __attribute__((vector_size(16), aligned(4)));

/* Along one axis, result i is the weighted sum of `count` texels from first[i]. */
typedef struct taps {
    uint32_t count, *first;
    float *weights;
} taps;

/* Each of the source's rows is resized across once, and added to the results that it reaches. */
struct ftex_resampler {
    ftex_resampling how;
    ftex_row_source *source;
    void *context;
    uint32_t source_width;
    unsigned texel_bytes;
    taps across, down;
    uint32_t next_source_row, next_row;
    uint32_t open_rows;              /* the most results that one row of the source reaches */
    texel *values, *narrowed, *sums; /* a row before and after, and a ring of open rows */
    float value_of[256];
    uint8_t code_of_light[LIGHT_STEPS + 1];
};

double ftex_srgb_to_light(double value)
{
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

double ftex_light_to_srgb(double value)
{
    return value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

static bool is_in_light(ftex_blend blend)
{
    return blend == FTEX_BLEND_LIGHT || blend == FTEX_BLEND_PREMULTIPLIED_LIGHT;
}

/* `distance` is between centres and `step` is a result's width, both in the source's texels. */
static double weigh(double distance, double step)
{
    double x = M_PI * fabs(distance) / fmax(step, 1);
    return x < 1e-9 ? 1 : x < LOBES * M_PI ? LOBES * sin(x) * sin(x / LOBES) / (x * x) : 0;
}

static bool plan_taps(taps *plan, uint32_t available, double covered, uint32_t results,
                      ftex_error *error)
{
    double step = covered / results;
    double reach = step == 1 ? 1 : LOBES * fmax(step, 1);
    plan->count = (uint32_t)fmin(ceil(2 * reach), available);
    plan->first = ftex_try_alloc(results * sizeof *plan->first, error);
    plan->weights = ftex_try_alloc((size_t)results * plan->count * sizeof *plan->weights, error);
    if (!plan->first || !plan->weights)
        return false;
    for (uint32_t i = 0; i < results; i++) {
        double centre = (i + 0.5) * step - 0.5, total = 0;
        float *weights = plan->weights + (size_t)i * plan->count;
        plan->first[i] =
            (uint32_t)fmin(fmax(floor(centre - reach) + 1, 0), available - plan->count);
        for (uint32_t k = 0; k < plan->count; k++)
            total += weights[k] = (float)weigh(plan->first[i] + k - centre, step);
        for (uint32_t k = 0; k < plan->count; k++)
            weights[k] /= (float)total;
    }
    return true;
}

static bool allocate_rows(ftex_resampler *resampler, ftex_error *error)
{
    const taps *down = &resampler->down;
    for (uint32_t first = 0, end = 0; first < resampler->how.height; first++) {
        while (end < resampler->how.height && down->first[end] < down->first[first] + down->count)
            end++;
        resampler->open_rows = FTEX_MAX(resampler->open_rows, end - first);
    }
    const size_t width = resampler->how.width;
    resampler->values = ftex_try_alloc_zeroed(
        resampler->source_width + (1 + resampler->open_rows) * width, sizeof(texel), error);
    if (!resampler->values)
        return false;
    resampler->narrowed = resampler->values + resampler->source_width;
    resampler->sums = resampler->narrowed + width;
    return true;
}

ftex_resampler *ftex_resampler_make(const ftex_texture *shape, const ftex_resampling *how,
                                    ftex_row_source *source, void *context, ftex_error *error)
{
    ftex_resampler *resampler = ftex_alloc(sizeof *resampler);
    *resampler = (ftex_resampler){.how = *how,
                                  .source = source,
                                  .context = context,
                                  .source_width = shape->width,
                                  .texel_bytes = shape->format->block_bytes};
    const bool light = is_in_light(how->blend);
    for (int code = 0; code < 256; code++)
        resampler->value_of[code] = light ? LIGHT_STEPS * ftex_srgb_to_light(code / 255.0) : code;
    for (int step = 0; light && step <= LIGHT_STEPS; step++)
        resampler->code_of_light[step] =
            lround(255 * ftex_light_to_srgb((double)step / LIGHT_STEPS));
    if (plan_taps(&resampler->across, shape->width, how->source_width, how->width, error) &&
        plan_taps(&resampler->down, shape->height, how->source_height, how->height, error) &&
        allocate_rows(resampler, error))
        return resampler;
    ftex_resampler_free(resampler);
    return NULL;
}

void ftex_resampler_free(ftex_resampler *resampler)
{
    if (!resampler)
        return;
    free(resampler->across.first);
    free(resampler->across.weights);
    free(resampler->down.first);
    free(resampler->down.weights);
    free(resampler->values);
    free(resampler);
}

static bool weighs_by_alpha(const ftex_resampler *resampler)
{
    ftex_blend blend = resampler->how.blend;
    return resampler->texel_bytes == FTEX_CHANNELS &&
           (blend == FTEX_BLEND_BY_ALPHA || ftex_blend_premultiplies(blend));
}

/* It is never 0, so that colour survives where all is transparent. */
static texel alpha_weight(texel value)
{
    const float least = 1.0F / 64, weight = (FTEX_MAX(value[FTEX_ALPHA], 0) + least) / 255;
    return (texel){weight, weight, weight, 1};
}

static void resize_across(const ftex_resampler *resampler, const uint8_t *codes)
{
    const uint32_t count = resampler->across.count, step = resampler->texel_bytes;
    const float *value_of = resampler->value_of;
    for (uint32_t x = 0; x < resampler->source_width; x++, codes += step)
        resampler->values[x] =
            (texel){value_of[codes[0]], value_of[codes[1]], value_of[codes[2]], codes[step - 1]};
    for (uint32_t x = 0; weighs_by_alpha(resampler) && x < resampler->source_width; x++)
        resampler->values[x] *= alpha_weight(resampler->values[x]);
    for (uint32_t x = 0; x < resampler->how.width; x++) {
        const float *weights = resampler->across.weights + (size_t)x * count;
        const texel *from = resampler->values + resampler->across.first[x];
        texel sum = {0};
        for (uint32_t k = 0; k < count; k++)
            sum += from[k] * weights[k];
        resampler->narrowed[x] = sum;
    }
}

static texel *sums_of_row(const ftex_resampler *resampler, uint32_t row)
{
    return resampler->sums + (size_t)(row % resampler->open_rows) * resampler->how.width;
}

static bool add_source_row(ftex_resampler *resampler, ftex_error *error)
{
    const taps *down = &resampler->down;
    const uint32_t y = resampler->next_source_row++;
    const uint8_t *codes = resampler->source(resampler->context, y, error);
    if (!codes)
        return false;
    resize_across(resampler, codes);
    for (uint32_t row = resampler->next_row; row < resampler->how.height && down->first[row] <= y;
         row++) {
        const float weight = down->weights[(size_t)row * down->count + y - down->first[row]];
        texel *sums = sums_of_row(resampler, row);
        for (uint32_t x = 0; x < resampler->how.width; x++)
            sums[x] += resampler->narrowed[x] * weight;
    }
    return true;
}

static int nearest(float value, int most)
{
    int rounded = (int)(value + 0.5F);
    return FTEX_MIN(FTEX_MAX(rounded, 0), most);
}

static void store(const ftex_resampler *resampler, texel value, uint8_t *codes)
{
    if (resampler->how.blend == FTEX_BLEND_BY_ALPHA && weighs_by_alpha(resampler))
        value /= alpha_weight(value);
    if (resampler->how.blend == FTEX_BLEND_VECTORS) {
        texel vector = value - 127.5F, squares = vector * vector;
        float scale = 127.5F / sqrtf(squares[0] + squares[1] + squares[2] + 1e-6F);
        value = vector * (texel){scale, scale, scale, 1} + 127.5F;
    }
    for (unsigned c = 0; c < resampler->texel_bytes; c++)
        codes[c] = is_in_light(resampler->how.blend) && c != FTEX_ALPHA
                       ? resampler->code_of_light[nearest(value[c], LIGHT_STEPS)]
                       : (uint8_t)nearest(value[c], 255);
}

void ftex_resampler_start_at(ftex_resampler *resampler, uint32_t y)
{
    resampler->next_row = y;
    resampler->next_source_row = resampler->down.first[y];
}

bool ftex_resampler_read(ftex_resampler *resampler, uint8_t *rows, uint32_t count,
                         ftex_error *error)
{
    const taps *down = &resampler->down;
    for (; count > 0; count--, resampler->next_row++) {
        while (resampler->next_source_row < down->first[resampler->next_row] + down->count)
            if (!add_source_row(resampler, error))
                return false;
        texel *sums = sums_of_row(resampler, resampler->next_row);
        for (uint32_t x = 0; x < resampler->how.width; x++, rows += resampler->texel_bytes)
            store(resampler, sums[x], rows);
        memset(sums, 0, resampler->how.width * sizeof *sums);
    }
    return true;
}

static const uint8_t *row_in_memory(void *context, uint32_t y, ftex_error *error)
{
    (void)error;
    const ftex_texture *image = *(const ftex_texture **)context;
    return image->file.memory + y * ftex_row_pitch(image->format, image->width);
}

ftex_texture *ftex_try_resample(const ftex_texture *image, const ftex_resampling *how,
                                ftex_error *error)
{
    uint8_t *texels =
        ftex_try_alloc(ftex_surface_bytes(image->format, how->width, how->height), error);
    ftex_resampler *resampler =
        texels ? ftex_resampler_make(image, how, row_in_memory, &image, error) : NULL;
    bool made = resampler && ftex_resampler_read(resampler, texels, how->height, error);
    ftex_resampler_free(resampler);
    if (made)
        return ftex_texture_of_texels(texels, image->format, how->width, how->height);
    free(texels);
    return NULL;
}
