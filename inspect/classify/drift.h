/* Whether the mean moves from mip to mip, and why. */
#ifndef FTEX_INSPECT_CLASSIFY_DRIFT_H
#define FTEX_INSPECT_CLASSIFY_DRIFT_H

#include "inspect/classify/appearance.h"
#include "inspect/measure/survey.h"

/* In codes: 1.3 degrees of tilt, which shows as a change of shade with distance. */
enum { FTEX_VISIBLE_DRIFT = 3 };

typedef enum ftex_drift_kind {
    FTEX_DRIFT_NONE,
    FTEX_DRIFT_SRGB,       /* vectors were filtered as colour */
    FTEX_DRIFT_TRUNCATION, /* each level was rounded down */
    FTEX_DRIFT_OTHER,
} ftex_drift_kind;

typedef struct ftex_drift {
    ftex_drift_kind kind;
    uint32_t level;
    unsigned channel;
    double codes;    /* from mip 0 to that level */
    double expected; /* what filtering as sRGB predicts; for another kind, what is allowed */
} ftex_drift;

/* The survey has a layout if the texture holds vectors. */
ftex_drift ftex_classify_drift(const ftex_survey *survey, const ftex_appearance *appearance,
                               ftex_role role);

#endif
