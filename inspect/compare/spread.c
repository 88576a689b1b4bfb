#include "inspect/compare/spread.h"

#include <math.h>

enum { COLORS = 3 };

/* Of a symmetric matrix, by the trigonometric solution of its characteristic cubic. */
static double largest_eigenvalue(double m[COLORS][COLORS])
{
    const double mean = (m[0][0] + m[1][1] + m[2][2]) / 3;
    const double a = m[0][0] - mean, b = m[1][1] - mean, c = m[2][2] - mean;
    const double d = m[0][1], e = m[1][2], f = m[0][2];
    const double radius = sqrt((a * a + b * b + c * c + 2 * (d * d + e * e + f * f)) / 6);
    if (radius == 0)
        return mean;
    const double determinant = a * b * c + 2 * d * e * f - a * e * e - b * f * f - c * d * d;
    const double cosine = determinant / (2 * radius * radius * radius);
    return mean + 2 * radius * cos(acos(fmin(fmax(cosine, -1), 1)) / 3);
}

static void add_block(const ftex_planes *block, unsigned channels, ftex_spread *spread)
{
    int sums[COLORS] = {0}, products[COLORS][COLORS] = {{0}};
    for (uint32_t y = 0; y < block->height; y++)
        for (uint32_t x = 0; x < block->width; x++)
            for (unsigned i = 0; i < channels; i++) {
                int code = ftex_planes_row(block, i, y)[x];
                sums[i] += code;
                for (unsigned j = i; j < channels; j++)
                    products[i][j] += code * ftex_planes_row(block, j, y)[x];
            }
    double scatter[COLORS][COLORS] = {{0}}, total = 0, along_grey = 0;
    for (unsigned i = 0; i < channels; i++) {
        for (unsigned j = i; j < channels; j++) {
            scatter[i][j] =
                products[i][j] - (double)sums[i] * sums[j] / (block->width * block->height);
            along_grey += scatter[i][j] * (i == j ? 1 : 2) / channels;
        }
        total += scatter[i][i];
    }
    spread->from_grey += total - along_grey;
    spread->from_line += total - largest_eigenvalue(scatter);
}

bool ftex_measure_spread(const ftex_comparison *comparison, ftex_spread *spread, ftex_error *error)
{
    *spread = (ftex_spread){0};
    ftex_reader reader = {0};
    bool read = true;
    for (uint32_t row = 0; read && row < ftex_block_rows(comparison); row++) {
        const ftex_rect band = ftex_block_row(comparison, row);
        ftex_planes planes;
        read = ftex_read_side(&reader, comparison, FTEX_GOLDEN, band, &planes, error);
        for (uint32_t x = 0; read && x < band.width; x += comparison->block_width) {
            ftex_planes block = ftex_planes_crop(
                &planes,
                (ftex_rect){x, 0, FTEX_MIN(band.width - x, comparison->block_width), band.height});
            add_block(&block, FTEX_MIN(comparison->judged, COLORS), spread);
        }
    }
    ftex_reader_free(&reader);
    return read;
}

bool ftex_find_if_flat_is_nearer(const ftex_comparison *comparison, double least, bool *is_nearer,
                                 ftex_error *error)
{
    uint64_t sums[FTEX_CHANNELS] = {0}, squares = 0, count = 0;
    ftex_reader reader = {0};
    bool read = true;
    *is_nearer = least > 0;
    for (uint32_t row = 0; read && *is_nearer && row < ftex_block_rows(comparison); row++) {
        const ftex_rect band = ftex_block_row(comparison, row);
        ftex_planes planes;
        read = ftex_read_side(&reader, comparison, FTEX_GOLDEN, band, &planes, error);
        count += (uint64_t)band.width * band.height;
        double explained = 0;
        for (unsigned c = 0; read && c < comparison->judged; c++) {
            for (uint32_t y = 0; y < band.height; y++)
                for (uint32_t x = 0; x < band.width; x++) {
                    const uint64_t code = ftex_planes_row(&planes, c, y)[x];
                    sums[c] += code;
                    squares += code * code;
                }
            explained += (double)sums[c] * (double)sums[c] / (double)count;
        }
        *is_nearer = (double)squares - explained < least; /* more rows can only add to it */
    }
    ftex_reader_free(&reader);
    return read;
}
