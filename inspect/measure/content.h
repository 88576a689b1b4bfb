/* What a sample shows of the kind of picture that a texture holds. */
#ifndef FTEX_INSPECT_MEASURE_CONTENT_H
#define FTEX_INSPECT_MEASURE_CONTENT_H

#include "inspect/measure/cloud.h"

typedef struct ftex_content {
    ftex_sample sample;
    ftex_reading reading;     /* as the file is tagged */
    ftex_cloud rgb;           /* red, green and blue as X, Y and Z */
    ftex_layout plain_layout; /* the layout in which it is plainly a normal map, if any */
} ftex_content;

/* Call ftex_content_free whether this succeeds or not. */
bool ftex_probe_content(const ftex_texture *texture, uint32_t chain, ftex_content *content,
                        ftex_error *error);
void ftex_content_free(ftex_content *content);

/* Whether it could be a normal map, sound or spoiled in one of the usual ways. */
bool ftex_content_resembles_normals(const ftex_content *content);

/* Whether it is a picture, as opposed to one grey mask or, if `packed`, a mask in each channel. */
bool ftex_content_resembles_picture(const ftex_content *content, bool packed);

/* Whether blue varies, and is not the Z of a normal map, which is never below the surface. */
bool ftex_content_has_data_in_blue(const ftex_content *content);

/* Whether a fair part of it is unit vectors, so that its mips may have been renormalised. */
bool ftex_content_may_hold_vectors(const ftex_content *content);

void ftex_content_spreads(const ftex_content *content, double spread[FTEX_ALPHA]);

/* Another format in which the same bytes make plainly more sense. */
typedef struct ftex_misreading {
    const ftex_format *format; /* NULL if there is none; the texture's own for wrapped bytes */
    double seam, true_seam;    /* as tagged, and as that format */
    bool is_normal_map;
} ftex_misreading;

/* BC5 for BC7, and the reverse. */
ftex_misreading ftex_find_other_codec(const ftex_content *content);

/* Signed bytes for unsigned, and the reverse, in a normal map with this cloud. */
ftex_misreading ftex_find_other_sign(const ftex_content *content, const ftex_layout_info *layout,
                                     const ftex_cloud *cloud);

#endif
