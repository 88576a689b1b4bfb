#include "inspect/preview/paint.h"

#include <string.h>

#include "inspect/texture/normal.h"
#include "support/base/simd.h"

static void rebuild_z(const uint8_t *restrict x, const uint8_t *restrict y, uint8_t *restrict z,
                      size_t count)
{
    for (size_t i = 0; i < count; i++)
        z[i] = ftex_rebuild_z_code(x[i], y[i]);
}

static void shade(const uint8_t *restrict x, const uint8_t *restrict y, const float light[3],
                  uint8_t *restrict grey, size_t count)
{
    const float from_x = light[0], from_y = light[1], from_z = light[2];
    for (size_t i = 0; i < count; i++) {
        float facing = (float)ftex_component(x[i]) * from_x + (float)ftex_component(y[i]) * from_y +
                       ftex_rebuild_z(x[i], y[i]) * from_z;
        int length_squared = FTEX_MAX(ftex_radius_squared(x[i], y[i]), FTEX_UNIT_SQUARED);
        int level = (int)(facing * 255 / sqrtf((float)length_squared) + 0.5F);
        grey[i] = (uint8_t)FTEX_MAX(level, 0);
    }
}

static void mark_outside(const uint8_t *restrict x, const uint8_t *restrict y, int limit,
                         uint8_t *restrict red, uint8_t *restrict green, uint8_t *restrict blue,
                         size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bool outside = ftex_radius_squared(x[i], y[i]) > limit;
        uint8_t dim = (uint8_t)((x[i] + y[i]) / 4);
        red[i] = outside ? 255 : dim;
        green[i] = blue[i] = outside ? 0 : dim;
    }
}

static void gather(const uint8_t *restrict row, bool keep_largest, uint32_t *restrict totals,
                   size_t count)
{
    for (size_t i = 0; i < count; i++)
        totals[i] = keep_largest ? FTEX_MAX(totals[i], row[i]) : totals[i] + row[i];
}

FTEX_INLINE void interleave_some(const uint8_t *const rows[FTEX_CHANNELS], unsigned channels,
                                 uint8_t *restrict pixels, size_t count)
{
    const uint8_t *red = rows[0], *green = rows[1], *blue = rows[2], *alpha = rows[channels - 1];
    for (size_t i = 0; i < count; i++) {
        pixels[i * channels] = red[i];
        pixels[i * channels + 1] = green[i];
        pixels[i * channels + 2] = blue[i];
        if (channels == 4)
            pixels[i * channels + 3] = alpha[i];
    }
}

static void interleave(const uint8_t *const rows[FTEX_CHANNELS], unsigned channels, uint8_t *pixels,
                       size_t count)
{
    if (channels == 1)
        memcpy(pixels, rows[0], count);
    else if (channels == 3)
        interleave_some(rows, 3, pixels, count);
    else
        interleave_some(rows, 4, pixels, count);
}

const ftex_painter FTEX_PER_ISA(ftex_painter_build) = {rebuild_z, shade, mark_outside, gather,
                                                       interleave};
