#include "inspect/compare/screen.h"

#include <math.h>

#include "inspect/compare/kernels.h"
#include "inspect/image/resample.h"
#include "inspect/measure/tally.h"
#include "support/os/parallel.h"

enum { CELL = FTEX_MAX_REDUCTION, CELL_TEXELS = CELL * CELL };
enum { LEAST_TEXELS = 512 * 512, ROWS_PER_TASK = 16, COLORS = 3 };
enum { CELL_FLOOR = 4 }; /* codes: the rounding of the JPEG's colours and of the encoder's */

/* Sums over cells, of values in 64ths of a code. */
typedef struct moments {
    int64_t value, value_squared, error, error_squared, product, range;
} moments;

typedef struct band {
    moments channel[COLORS];
    bool has_outlier;
} band;

typedef struct job {
    ftex_comparison comparison;
    const ftex_texture *cells; /* the image, one texel to a cell */
    unsigned channels;
    band *bands;
} job;

bool ftex_can_screen(const ftex_texture *texture, const ftex_image *image)
{
    return image->reducible && texture->width % CELL == 0 && texture->height % CELL == 0 &&
           image->width >= texture->width && image->height >= texture->height &&
           (uint64_t)texture->width * texture->height >= LEAST_TEXELS;
}

/* The largest step from a cell of the image to one beside it. */
static int step_around(const ftex_texture *cells, const uint8_t *code, uint32_t x, uint32_t y)
{
    const ptrdiff_t pitch = (ptrdiff_t)4 * cells->width;
    int left = abs(code[x > 0 ? -4 : 0] - *code), up = abs(code[y > 0 ? -pitch : 0] - *code);
    int right = abs(code[x + 1 < cells->width ? 4 : 0] - *code);
    int down = abs(code[y + 1 < cells->height ? pitch : 0] - *code);
    return FTEX_MAX(FTEX_MAX(left, right), FTEX_MAX(up, down));
}

static void add_row(const job *work, const ftex_planes *planes, uint32_t y, band *sums)
{
    enum { MOST_CELLS = FTEX_MAX_SIDE / CELL + FTEX_ROW_PADDING };
    uint64_t totals[COLORS][MOST_CELLS], ranges[COLORS][MOST_CELLS];
    const ftex_texture *cells = work->cells;
    const uint8_t *codes = cells->file.memory + (size_t)4 * cells->width * y;
    for (unsigned c = 0; c < work->channels; c++)
        ftex_block_kernels()->cells(planes, c, totals[c], ranges[c]);
    for (unsigned c = 0; c < work->channels; c++) {
        moments sum = sums->channel[c];
        for (uint32_t x = 0; x < cells->width; x++) {
            int64_t value = CELL_TEXELS * codes[4 * x + c], error = (int64_t)totals[c][x] - value;
            sum = (moments){sum.value + value,           sum.value_squared + value * value,
                            sum.error + error,           sum.error_squared + error * error,
                            sum.product + value * error, sum.range + (int64_t)ranges[c][x]};
            if (llabs(error) <= CELL_TEXELS * CELL_FLOOR)
                continue;
            uint64_t contrast = 0;
            for (unsigned other = 0; other < work->channels; other++)
                contrast = FTEX_MAX(contrast, ranges[other][x]);
            /* A filter carries a little across the cell's border, and so does JPEG's chroma. */
            double step = step_around(cells, codes + 4 * x + c, x, y);
            double limit =
                CELL_FLOOR + contrast / 8.0 + step / (work->comparison.resampled ? 4 : 8);
            sums->has_outlier |= llabs(error) > CELL_TEXELS * limit;
        }
        sums->channel[c] = sum;
    }
}

static bool screen_band(void *context, size_t index, ftex_error *error)
{
    const job *work = context;
    ftex_reader reader = {0};
    bool read = true;
    uint32_t end = FTEX_MIN((index + 1) * ROWS_PER_TASK, work->cells->height);
    for (uint32_t y = index * ROWS_PER_TASK; read && y < end; y++) {
        ftex_rect row = {0, CELL * y, work->comparison.width, CELL};
        ftex_planes planes;
        read = ftex_read_side(&reader, &work->comparison, FTEX_NEW, row, &planes, error);
        if (read)
            add_row(work, &planes, y, &work->bands[index]);
    }
    ftex_reader_free(&reader);
    return read;
}

typedef enum finding { DISAGREES, TOO_FINE, FLAT, AGREES } finding;

/* Agreement means something only where the cells vary: a map of fine grain alone looks the same at
 * this scale when it is flipped. */
static finding judge_channel(const job *work, size_t band_count, unsigned c)
{
    const double count = (double)work->cells->width * work->cells->height;
    double value = 0, value_squared = 0, error = 0, error_squared = 0, product = 0, range = 0;
    for (size_t i = 0; i < band_count; i++) {
        const moments *sum = &work->bands[i].channel[c];
        value += sum->value / count / CELL_TEXELS;
        value_squared += sum->value_squared / count / (CELL_TEXELS * CELL_TEXELS);
        error += sum->error / count / CELL_TEXELS;
        error_squared += sum->error_squared / count / (CELL_TEXELS * CELL_TEXELS);
        product += sum->product / count / (CELL_TEXELS * CELL_TEXELS);
        range += sum->range / count;
    }
    double scatter = sqrt(ftex_variance(error, error_squared, 1));
    /* An error that follows the value is a change of strength. Rounding does that to faint detail.
     */
    double variance = ftex_variance(value, value_squared, 1);
    bool scaled =
        work->comparison.normals && fabs(product - value * error) > 0.05 * variance + 0.25;
    if (scaled || fabs(error) > 1.5 || scatter > 1 + range / 16)
        return DISAGREES;
    return scatter <= sqrt(variance) / 2 ? AGREES : range <= 2 ? FLAT : TOO_FINE;
}

bool ftex_screen(const ftex_comparand *subject, ftex_role role, const ftex_image *image,
                 const ftex_texture *eighth, bool *clear, ftex_error *error)
{
    const ftex_texture *texture = subject->texture;
    ftex_texture *shrunk = NULL;
    if (image->width != texture->width || image->height != texture->height)
        shrunk = ftex_resample(
            eighth, &(ftex_resampling){texture->width / CELL, texture->height / CELL,
                                       (double)image->width / CELL, (double)image->height / CELL,
                                       FTEX_FILTER_AREA, FTEX_BLEND_CODES});
    job work = {.cells = shrunk ? shrunk : eighth};
    ftex_comparand subjects[] = {
        {.texture = work.cells, .layout = FTEX_LAYOUT_RG, .is_image = true}, *subject};
    work.comparison = ftex_comparison_of(subjects, role);
    ftex_comparison_aim(&work.comparison, texture->surfaces, texture->surfaces);
    work.comparison.resampled = shrunk;
    work.channels = FTEX_MIN(work.comparison.judged, COLORS);

    size_t band_count = ftex_divide_up(work.cells->height, ROWS_PER_TASK);
    work.bands = ftex_alloc_zeroed(band_count, sizeof *work.bands);
    bool read = ftex_parallel_try(band_count, screen_band, &work, error);
    *clear = read;
    for (size_t i = 0; i < band_count; i++)
        *clear &= !work.bands[i].has_outlier;
    finding least = AGREES, most = DISAGREES;
    for (unsigned c = 0; c < work.channels; c++) {
        finding found = judge_channel(&work, band_count, c);
        least = FTEX_MIN(least, found);
        most = FTEX_MAX(most, found);
    }
    /* One channel can vouch for a picture, but X and Y go wrong on their own. */
    *clear &= least >= (most == AGREES && !work.comparison.normals ? TOO_FINE : FLAT);
    free(work.bands);
    ftex_texture_close(shrunk);
    return read;
}
