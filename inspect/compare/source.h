/* Whether a texture was made from an image. Compression noise is never a mismatch, and neither is
 * a change of size. docs/sources.md gives the smallest edit that shows. */
#ifndef FTEX_INSPECT_COMPARE_SOURCE_H
#define FTEX_INSPECT_COMPARE_SOURCE_H

#include "inspect/compare/cause.h"

/* The image that a texture may have been made from. */
typedef struct ftex_source {
    const ftex_input *image; /* the bytes of its file */
    bool is_known;           /* something says that it is the source; else it only shares a name */
    bool may_be_height_map;  /* the encoder can make a normal map from one */
} ftex_source;

typedef enum ftex_source_verdict {
    FTEX_SOURCE_MATCHES,
    FTEX_SOURCE_DIFFERS,
    FTEX_SOURCE_UNREADABLE,   /* the image is missing, damaged, too large or of another kind */
    FTEX_SOURCE_INCOMPARABLE, /* several layers, an unsound mip 0, a small image or a height map */
} ftex_source_verdict;

typedef struct ftex_source_match {
    ftex_source_verdict verdict;
    /* Unless it matches, the reason in words, with what was measured. It names neither file:
     * "green (Y) is inverted; normals differ by 12.4 degrees on average and 61.0 at most". */
    ftex_error why;
    /* The rest is set if it differs. */
    ftex_cause cause; /* up to FTEX_CAUSE_LOCAL_EDIT; none means stale: another picture */
    ftex_rect region; /* of mip 0, upright; empty unless the cause is a local edit */
} ftex_source_match;

/* Compares mip 0. Fails only if the texture's own file cannot be read. */
bool ftex_compare_with_source(const ftex_texture *texture, const ftex_identity *identity,
                              const ftex_source *source, ftex_source_match *match,
                              ftex_error *error);

#endif
