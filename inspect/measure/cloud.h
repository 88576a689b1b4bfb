/* The cloud of points that two channels of a sample make when read as X and Y. */
#ifndef FTEX_INSPECT_MEASURE_CLOUD_H
#define FTEX_INSPECT_MEASURE_CLOUD_H

#include "inspect/measure/sample.h"
#include "inspect/measure/tally.h"

/* Baked maps centre within 7 codes of flat, and a sample adds a few. Maps that were derived from a
 * photograph may lean by 30. */
enum { FTEX_CENTRED = 12, FTEX_LEANING = 36 };

/* Everything but `background` leaves the unused background out. Values are in codes. */
typedef struct ftex_cloud {
    size_t count;
    double background; /* a share of the sample */
    double mean[2], median[2], spread[2];
    double offset[2]; /* from flat: the lesser of the mean's and the median's; negative is below */
    double correlation;
    double at_median[2];    /* the shares within 2 codes of it */
    double low[2], high[2]; /* the shares at each extreme */
    double outside;         /* the share outside the unit disc */

    /* With a channel for Z. */
    double z_median;
    double upward;    /* the share with Z above the surface */
    double unit;      /* the share of about unit length */
    double too_long;  /* the share over 1.1 */
    double z_at_most; /* the share with Z at 255 */
    double tilted;    /* the share in which Z as 0..1 differs clearly from Z as -1..1 */
    double z_from_0;  /* the share of those that fit 0..1 */
} ftex_cloud;

ftex_cloud ftex_cloud_of(const ftex_reading *reading, const ftex_layout_info *layout);

bool ftex_cloud_is_centred(const ftex_cloud *cloud);

/* Whether X and Y both keep to their medians far more than noise of the same spread would. */
bool ftex_cloud_is_peaked(const ftex_cloud *cloud);

/* The larger of the two offsets, without its sign. */
double ftex_cloud_lean(const ftex_cloud *cloud);

/* Centred, and inside the unit disc. */
bool ftex_cloud_could_be_normals(const ftex_cloud *cloud);

/* Where a gamma curve has moved flat to: about 55, about 188, or 0 if it has not. */
int ftex_cloud_gamma_centre(const ftex_cloud *cloud);

#endif
