/* What a sample of a mip chain looks like. */
#ifndef FTEX_INSPECT_CLASSIFY_APPEARANCE_H
#define FTEX_INSPECT_CLASSIFY_APPEARANCE_H

#include "inspect/classify/islands.h"

typedef struct ftex_appearance {
    uint32_t chain;
    ftex_sample sample;
    ftex_reading reading; /* as the file is tagged; empty if no mip is sound */
    unsigned channels;    /* that can vary; 0 if it is empty */
    ftex_cloud rgb;       /* red, green and blue as X, Y and Z */
} ftex_appearance;

/* Call ftex_appearance_free whether this succeeds or not. */
bool ftex_take_appearance(const ftex_texture *texture, uint32_t chain, ftex_appearance *appearance,
                          ftex_error *error);
void ftex_appearance_free(ftex_appearance *appearance);

/* Whether it is a picture, as opposed to one grey mask or, if `packed`, a mask in each channel. */
bool ftex_looks_like_picture(const ftex_appearance *appearance, bool packed);

/* Whether blue varies, and is not the Z of a normal map, which is never below the surface. */
bool ftex_has_data_in_blue(const ftex_appearance *appearance);

/* Whether a fair part of it is unit vectors, so that its mips may have been renormalised. */
bool ftex_may_hold_vectors(const ftex_appearance *appearance);

#endif
