/* Explaining the difference between two surfaces: as noise, as one mistake, or as edits. */
#ifndef FTEX_INSPECT_COMPARE_CAUSE_H
#define FTEX_INSPECT_COMPARE_CAUSE_H

#include "inspect/compare/noise.h"

typedef enum ftex_cause {
    FTEX_CAUSE_NONE,
    FTEX_CAUSE_Y_FROM_ALPHA,
    FTEX_CAUSE_Y_LOST,
    FTEX_CAUSE_X_LOST,
    FTEX_CAUSE_GREEN_FLIPPED,
    FTEX_CAUSE_X_FLIPPED,
    FTEX_CAUSE_XY_SWAPPED,
    FTEX_CAUSE_INVERTED,         /* another channel, or several */
    FTEX_CAUSE_CHANNELS_SWAPPED, /* in a picture that is no normal map */
    FTEX_CAUSE_UPSIDE_DOWN,
    FTEX_CAUSE_MIRRORED,
    FTEX_CAUSE_GAMMA,
    FTEX_CAUSE_STRENGTH,
    FTEX_CAUSE_ALPHA_LOST, /* it is opaque, and its image is not */
    FTEX_CAUSE_HOLES,      /* BC1 texels are transparent where the image is opaque */
    FTEX_CAUSE_LOCAL_EDIT,
    /* These concern a whole texture, and are for the caller to find. */
    FTEX_CAUSE_COLOR_SPACE,
    FTEX_CAUSE_RESIZED,
    FTEX_CAUSE_MIPS_ONLY,
    FTEX_CAUSE_REENCODED,
} ftex_cause;

const char *ftex_cause_name(ftex_cause cause);  /* "green-flipped"; NULL for none */
const char *ftex_cause_words(ftex_cause cause); /* "Y is inverted"; NULL for none */

enum { FTEX_LISTED_EDITS = 8 };

typedef struct ftex_explanation {
    ftex_noise noise;
    bool is_noise;
    /* The rest is set unless it is noise. */
    ftex_cause cause;  /* up to FTEX_CAUSE_LOCAL_EDIT */
    const char *words; /* static; says which mistake it is, more exactly than the cause can */
    ftex_rect region;  /* holds every edit */
    bool is_scattered; /* they are far apart, so that is not a small part of the surface */
    uint32_t edit_count;
    ftex_rect edits[FTEX_LISTED_EDITS]; /* the strongest, in that order */
    bool is_flattened;   /* the cause is a strength of 0, which would fit any other picture too */
    bool is_gamma_chunk; /* the cause is the gamma that the comparison's `gamma_power` gives */
} ftex_explanation;

/* A difference is noise if it is within the limits and no flip or swap explains it far better:
 * on a very smooth map, those too are small. `margin` is ftex_gauge_noise's. */
bool ftex_explain_difference(const ftex_comparison *comparison, const ftex_difference *difference,
                             const ftex_excess_table *excess, double margin,
                             ftex_explanation *explanation, ftex_error *error);

/* Its two steps, for a caller that tries many comparisons and keeps one. The first finds no edits
 * that are scattered, and lists none. */
bool ftex_find_cause(const ftex_comparison *comparison, const ftex_difference *difference,
                     const ftex_excess_table *excess, double margin, ftex_explanation *explanation,
                     ftex_error *error);
bool ftex_place_edits(const ftex_comparison *comparison, const ftex_difference *difference,
                      const ftex_excess_table *excess, double margin, ftex_explanation *explanation,
                      ftex_error *error);

/* Whether a box is a small part of the surface. */
bool ftex_is_local(const ftex_comparison *comparison, ftex_rect box);

#endif
