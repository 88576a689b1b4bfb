/* All that is measured and concluded of one mip chain. Rules read this, never texels. */
#ifndef FTEX_INSPECT_CLASSIFY_ANALYSIS_H
#define FTEX_INSPECT_CLASSIFY_ANALYSIS_H

#include "inspect/classify/coverage.h"
#include "inspect/classify/drift.h"
#include "inspect/classify/identity.h"
#include "inspect/classify/mip_fault.h"
#include "inspect/classify/vectors.h"

typedef struct ftex_analysis {
    uint32_t top_level;          /* the largest sound mip */
    ftex_misreading other_codec; /* if there is one, all that follows is zero */
    ftex_survey survey;
    ftex_vectors vectors; /* zero unless the survey has a layout */
    ftex_mip_faults mip_faults;
    ftex_drift drift;
    ftex_fading fading;
} ftex_analysis;

/* The appearance is of the chain, and has a sound mip. `alpha_cutoff` is that of an alpha test,
 * from 0 to 1, or 0 if there is none. */
bool ftex_analyse_chain(const ftex_appearance *appearance, const ftex_identity *identity,
                        double alpha_cutoff, ftex_analysis *analysis, ftex_error *error);

/* Only the convention that an analysis would find: none if it is no normal map, or undecided. */
bool ftex_measure_convention(const ftex_texture *texture, const ftex_identity *identity,
                             uint32_t chain, ftex_convention *convention, ftex_error *error);

#endif
