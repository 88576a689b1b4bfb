/* Telling compression noise from a real change.
 *
 * An encoder's error in a block grows with the block's contrast and leaves its mean nearly alone.
 * So the limits follow the contrast of the blocks that changed, and no fixed angle is needed. */
#ifndef FTEX_INSPECT_COMPARE_NOISE_H
#define FTEX_INSPECT_COMPARE_NOISE_H

#include "inspect/compare/difference.h"

enum { FTEX_MOST_STRAY_HOLES = 16 }; /* holes that would fill one block are a blunder */
enum { FTEX_STRAY_ALPHA = 32 };      /* BC7 leaves an opaque alpha at 251 or more */

typedef struct ftex_gauge {
    double value, limit;
} ftex_gauge;

/* All in codes. docs/ftex-diff.md defines them. */
typedef struct ftex_noise {
    ftex_gauge error;  /* the mean error of the blocks that changed */
    ftex_gauge shift;  /* how far their mean moved */
    ftex_gauge excess; /* the worst block's error, beyond what its contrast explains */
    bool outline_has_moved;
} ftex_noise;

/* `margin` widens the limits, by about so many codes for one block and less for a mean. */
ftex_noise ftex_gauge_noise(const ftex_comparison *comparison, const ftex_difference *difference,
                            double margin);

static inline bool ftex_is_within_limits(const ftex_noise *noise)
{
    return noise->error.value <= noise->error.limit && noise->shift.value <= noise->shift.limit &&
           noise->excess.value <= noise->excess.limit && !noise->outline_has_moved;
}

/* Whether a cut-out has more holes than an encoder or a filter leaves by accident. */
bool ftex_has_holes(const ftex_comparison *comparison, const ftex_difference *difference);

/* Whether it has about as many fills too. An encoder that drops alpha only fills, and one that
 * spends it on black only opens holes. */
bool ftex_outline_has_moved(const ftex_comparison *comparison, const ftex_difference *difference);

/* Whether a texture is far from opaque somewhere, though alpha is not judged since its image has
 * none. It may have been packed in from another image. */
bool ftex_has_alpha_of_its_own(const ftex_comparison *comparison,
                               const ftex_difference *difference);

/* Whether the texels, all or on average, are no further off than the formats' precision could put
 * a flat colour. */
bool ftex_is_rounding(const ftex_comparison *comparison, const ftex_difference *difference);

/* Whether a part has a block that no noise in the rest of the surface could excuse. */
bool ftex_has_hopeless_block(const ftex_comparison *comparison, const ftex_difference *part,
                             double margin);

/* The blocks whose excess is over the limit: a box that holds them, and how many blocks are in
 * the runs that hold them. */
ftex_rect ftex_box_past_noise(const ftex_excess_table *table, const ftex_noise *noise);
uint64_t ftex_count_past_noise(const ftex_excess_table *table, const ftex_noise *noise);

#endif
