#include "dump/tally.h"

#include "inspect/texture/normal.h"
#include "support/base/simd.h"

static void tally_codes(const uint8_t *row, size_t count, ftex_code_tally *tally)
{
    uint8_t least = tally->least, most = tally->most;
    uint32_t sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        least = FTEX_MIN(least, row[i]);
        most = FTEX_MAX(most, row[i]);
        sum += row[i];
        squares += (uint16_t)(row[i] * row[i]);
    }
    *tally = (ftex_code_tally){least, most, tally->sum + sum, tally->squares + squares};
}

/* Abramowitz and Stegun's 4.4.45, good to 0.004 degrees. Unlike acosf, it vectorises and gives
 * the same result on every system. */
FTEX_INLINE float arc_cosine(float z)
{
    return sqrtf(1 - z) * (1.5707288F + z * (-0.2121144F + z * (0.0742610F - z * 0.0187293F)));
}

static void tally_vectors(const uint8_t *x, const uint8_t *y, size_t count, ftex_tilt_tally *tally)
{
    const float steps_per_radian = (float)(FTEX_DEGREES_PER_RADIAN * FTEX_TILT_STEPS_PER_DEGREE);
    int32_t tilt = 0, outside = 0;
    for (size_t i = 0; i < count; i++) {
        float z = ftex_rebuild_z(x[i], y[i]) * (1.0F / 255);
        tilt += (int32_t)(arc_cosine(z) * steps_per_radian + 0.5F);
        outside += ftex_radius_squared(x[i], y[i]) > FTEX_OUTSIDE_DISC;
    }
    tally->tilt += (uint64_t)tilt;
    tally->outside += (uint64_t)outside;
}

const ftex_tallier FTEX_PER_ISA(ftex_tallier_build) = {tally_codes, tally_vectors};
