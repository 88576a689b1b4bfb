/* What a sample of a mip chain looks like. */
#ifndef FTEX_INSPECT_CLASSIFY_APPEARANCE_H
#define FTEX_INSPECT_CLASSIFY_APPEARANCE_H

#include "inspect/classify/foreground.h"

typedef struct ftex_appearance {
    uint32_t chain;
    ftex_sample sample;
    ftex_reading reading;     /* as the file is tagged; empty if no mip is sound */
    unsigned channels;        /* that can vary; 0 if it is empty */
    unsigned usable_channels; /* the same, but 0 if all is background */
    double texels;            /* of the mip that was sampled */
    ftex_foreground foreground;
    ftex_cloud rgb; /* of that, with red, green and any blue as X, Y and Z */
} ftex_appearance;

/* Call ftex_appearance_free whether this succeeds or not. */
bool ftex_take_appearance(const ftex_texture *texture, uint32_t chain, ftex_appearance *appearance,
                          ftex_error *error);
void ftex_appearance_free(ftex_appearance *appearance);

/* Decodes the same sample as a format with blocks of the same size. `other` borrows the sample, and
 * is not whole until it is measured, with so many channels. */
bool ftex_read_again(const ftex_appearance *appearance, const ftex_format *format,
                     ftex_appearance *other, ftex_error *error);
void ftex_measure_appearance(ftex_appearance *appearance, unsigned channels);

/* An icon's alpha: some of it clear, and little in between. */
bool ftex_is_cut_out(const ftex_appearance *appearance);

/* Whether it is a picture, as opposed to one grey mask or, if `packed`, a mask in each channel. */
bool ftex_looks_like_picture(const ftex_appearance *appearance, bool packed);

/* Whether blue varies, and is not the Z of a normal map, which is never below the surface. */
bool ftex_has_data_in_blue(const ftex_appearance *appearance);

/* Whether a fair part of it is unit vectors, so that its mips may have been renormalised. */
bool ftex_may_hold_vectors(const ftex_appearance *appearance);

#endif
