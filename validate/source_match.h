/* Whether a texture was made from an image. Compression noise is never a mismatch, and neither is
 * a change of size. docs/sources.md gives the smallest edit that shows. */
#ifndef FTEX_VALIDATE_SOURCE_MATCH_H
#define FTEX_VALIDATE_SOURCE_MATCH_H

#include "inspect/compare/cause.h"
#include "inspect/image/source_image.h"

/* The image that a texture may have been made from, and what is known of the way between them. */
typedef struct ftex_source {
    ftex_source_image *picture;
    bool is_known;          /* something says that it is the source; else it only shares a name */
    bool may_be_height_map; /* the encoder can make a normal map from one */
    bool is_via_jpeg;       /* the encoder was given a JPEG copy of it, with noise and no alpha */
    bool is_only_input;     /* no alpha was packed in from elsewhere: without one, it is opaque */
    const ftex_codec_info *earlier_codec; /* the texture was transcoded from it; may be NULL */
    /* If a use tests or blends by alpha, the texture must not have lost it. The cut-off is from 0
     * to 1, and 0 for blending. */
    bool alpha_is_read;
    double alpha_cutoff;
} ftex_source;

static inline bool ftex_source_is_given(const ftex_source *source)
{
    return source->picture;
}

typedef enum ftex_source_verdict {
    FTEX_SOURCE_MATCHES,
    FTEX_SOURCE_DIFFERS,
    FTEX_SOURCE_OTHER_ART,    /* it is not known to be the source, and shows another picture */
    FTEX_SOURCE_UNREADABLE,   /* the image is damaged, too large or of another kind */
    FTEX_SOURCE_INCOMPARABLE, /* a cube or array, an unsound mip 0, a small image or a height map */
} ftex_source_verdict;

/* How far mip 0 is from the image. */
typedef struct ftex_loss {
    double scale;    /* compared at, of the image's: 1 unless it was resized; 0 if not measured */
    bool has_angles; /* it is a normal map */
    double mean_degrees, p99_degrees; /* if so */
    double psnr;                      /* if not, in dB; infinite if nothing was lost */
} ftex_loss;

typedef struct ftex_source_match {
    ftex_source_verdict verdict;
    /* Unless it matches, the reason in words, with what was measured. It names neither file:
     * "green (Y) is inverted; normals differ by 12.4 degrees on average and 61.0 at most". */
    ftex_error why;
    uint32_t width, height;     /* of the image; 0 if its header cannot be read */
    bool has_alpha;             /* by its header */
    bool has_gamma_chunk;       /* which nvcompress would apply */
    bool decoder_warned;        /* of damage in the image; known if it was compared */
    bool was_shrunk_with_holes; /* set if it differs: it is larger, and not opaque */
    bool is_lfs_pointer;        /* which is why it is unreadable */
    bool is_bottom_up;          /* a namesake, compared with its rows in reverse order */
    bool is_premultiplied;      /* compared with its colour multiplied by its alpha */
    ftex_loss loss;             /* set if it matches or differs */
    /* The rest is set if it differs. */
    ftex_cause cause; /* up to FTEX_CAUSE_LOCAL_EDIT; none means stale: another picture */
    ftex_rect
        region; /* of mip 0, upright: the holes, or the edits, or else the strongest of them */
    bool is_scattered;     /* the edits are far apart */
    bool took_gamma_chunk; /* the cause is a gamma, and it is the chunk's */
    bool may_be_blunders;  /* it has no cause, and a hasty encoder could have left all of it */
    uint32_t checksum;     /* if there is no cause or it is scattered, of the image's bytes */
} ftex_source_match;

/* Compares mip 0. Fails only if a file cannot be read, or there is no memory for the image. */
bool ftex_compare_with_source(const ftex_texture *texture, const ftex_identity *identity,
                              const ftex_source *source, ftex_source_match *match,
                              ftex_error *error);

#endif
