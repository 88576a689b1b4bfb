/* Everything that is measured of one mip chain. Rules read this, never texels. */
#ifndef FTEX_INSPECT_MEASURE_MEASUREMENTS_H
#define FTEX_INSPECT_MEASURE_MEASUREMENTS_H

#include "inspect/classify/identity.h"
#include "inspect/measure/content.h"
#include "inspect/measure/mip_audit.h"
#include "inspect/measure/slopes.h"

typedef struct ftex_measurements {
    ftex_misreading other_codec; /* if there is one, nothing else is measured */
    ftex_survey survey;
    ftex_mip_fault mip_fault;

    /* For normal maps: those with a layout in the survey. */
    uint32_t top_level; /* the largest sound mip */
    ftex_cloud cloud;
    ftex_slopes slopes;
    ftex_misreading other_sign;
    double spread[FTEX_ALPHA]; /* of R, G and B in the sample, unless it is surveyed as vectors */
    bool may_hold_vectors;     /* whatever its role */
} ftex_measurements;

/* `content` was probed from the same chain, and found a sound mip. */
bool ftex_measure_chain(const ftex_content *content, uint32_t chain, const ftex_identity *identity,
                        ftex_measurements *measured, ftex_error *error);

#endif
