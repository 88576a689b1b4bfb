#include "inspect/classify/coverage.h"

#include "inspect/measure/whole_mip.h"

/* A smaller mip is a few pixels on screen, where no cut-out keeps its shape. */
enum { VISIBLE_SIDE = 16 };

bool ftex_find_fading(const ftex_survey *survey, double cutoff, ftex_fading *fading,
                      ftex_error *error)
{
    *fading = (ftex_fading){0};
    uint32_t last = ftex_survey_is_opaque(survey) ? 0 : ftex_last_level_with(survey, VISIBLE_SIDE);
    if (last > 0 &&
        !ftex_measure_coverage(survey->texture, survey->mips, cutoff, &fading->top, error))
        return false;
    for (uint32_t level = 1; level <= last && !fading->level; level++) {
        const ftex_surface *mip = &survey->mips[level];
        if (!ftex_measure_coverage(survey->texture, mip, cutoff, &fading->low, error))
            return false;
        /* Ordinary foliage keeps three quarters, and four texels can go by rounding. */
        if (2 * fading->low < fading->top && fading->top * mip->width * mip->height > 4)
            fading->level = level;
    }
    return true;
}
