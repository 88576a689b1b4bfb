#include "golden/tolerance.h"

#include <math.h>

const char *ftex_preset_name(ftex_preset preset)
{
    return preset == FTEX_ENCODE ? "encode" : "exact";
}

/* Adds nothing if there is no limit. */
static void add(ftex_limit_checks *checks, const char *name, const char *label, const char *unit,
                ftex_gauge gauge)
{
    if (!isnan(gauge.limit))
        checks->items[checks->count++] =
            (ftex_limit_check){name, label, unit, gauge.value, gauge.limit, false};
}

ftex_limit_checks ftex_apply_tolerance(const ftex_tolerance *tolerance,
                                       const ftex_comparison *comparison,
                                       const ftex_difference *difference,
                                       const ftex_explanation *explanation)
{
    ftex_limit_checks checks = {0};
    if (comparison->normals) {
        add(&checks, "mean_deg", "mean angle", "°",
            (ftex_gauge){difference->mean_degrees, tolerance->max_mean});
        add(&checks, "p99_deg", "p99 angle", "°",
            (ftex_gauge){difference->p99_degrees, tolerance->max_p99});
        add(&checks, "max_deg", "largest angle", "°",
            (ftex_gauge){difference->max_degrees, tolerance->max_angle});
    } else {
        add(&checks, "psnr_db", "PSNR", " dB",
            (ftex_gauge){ftex_psnr(difference, 0, comparison->channels), tolerance->min_psnr});
        checks.items[0].at_least = true;
    }
    const bool explicit = checks.count > 0;
    if (tolerance->preset == FTEX_EXACT && !explicit)
        add(&checks, "changed_texels", "changed texels", "",
            (ftex_gauge){difference->changed_texels, 0});
    if (tolerance->preset == FTEX_EXACT ||
        !isnan(comparison->normals ? tolerance->max_mean : tolerance->min_psnr))
        return checks;

    /* A limit on the worst texels takes the place of the one on the worst block, and no more. */
    const ftex_noise *noise = &explanation->noise;
    add(&checks, "block_error", "block error", "", noise->error);
    add(&checks, "shift", "shift", "", noise->shift);
    if (!explicit)
        add(&checks, "worst_block", "worst block", "", noise->excess);
    if (!explanation->is_noise && ftex_is_within_limits(noise))
        add(&checks, "mistakes", "mistakes that fit", "", (ftex_gauge){1, 0});
    return checks;
}
