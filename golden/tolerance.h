/* The limits that a mip's difference is held to. */
#ifndef FTEX_GOLDEN_TOLERANCE_H
#define FTEX_GOLDEN_TOLERANCE_H

#include "inspect/compare/cause.h"

#define FTEX_PRESET_CHOICES "exact|encode"
typedef enum ftex_preset { FTEX_EXACT, FTEX_ENCODE, FTEX_PRESET_UNSET } ftex_preset;

/* A limit that the user has not given is NAN. */
typedef struct ftex_tolerance {
    ftex_preset preset;
    double max_mean, max_p99, max_angle, min_psnr;
} ftex_tolerance;

typedef struct ftex_limit_check {
    const char *name; /* the JSON's: "mean_deg" */
    const char *label, *unit;
    double value, limit;
    bool at_least; /* the limit is a floor */
} ftex_limit_check;

typedef struct ftex_limit_checks {
    ftex_limit_check items[6];
    size_t count;
} ftex_limit_checks;

/* The checks that apply, with their values. The preset is set. */
ftex_limit_checks ftex_apply_tolerance(const ftex_tolerance *tolerance,
                                       const ftex_comparison *comparison,
                                       const ftex_difference *difference,
                                       const ftex_explanation *explanation);

static inline bool ftex_limit_holds(const ftex_limit_check *check)
{
    return check->at_least ? check->value >= check->limit : check->value <= check->limit;
}

const char *ftex_preset_name(ftex_preset preset);

#endif
