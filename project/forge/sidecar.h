/* IMAGE_STEM.meta.json, through which the engine finds an image's compressed texture. */
#ifndef FTEX_PROJECT_FORGE_SIDECAR_H
#define FTEX_PROJECT_FORGE_SIDECAR_H

#include "support/os/json_reader.h"

/* The strings are owned, and may be NULL. Paths are relative to the sidecar's folder. */
typedef struct ftex_sidecar {
    char *compressed_file; /* NULL if it names no texture */
    const char *refusal;   /* static; why the engine refuses that path, or NULL */
    char *source, *output;
    uint32_t width, height;                   /* 0 unless both are stated */
    uint32_t original_width, original_height; /* of the master; the same */
    uint32_t max_size;                        /* that it was shrunk to fit; 0 if not stated */
    bool states_normal_map, normal_map;
    bool is_astc;           /* which cannot become a .ftex */
    bool is_etc1s;          /* whose noise the .ftex inherits */
    bool wants_compression; /* its settings ask for it */
    bool wants_no_mips;

    /* Once it is followed. Each may be NULL. */
    struct ftex_asset *texture; /* the .ftex that it leads to */
    struct ftex_asset *encoded; /* the .ktx2 that it names */
    struct ftex_asset *image;   /* its output or else its source */
    bool declares_image;        /* it names that image, and was not copied from another's */
    bool is_inexact;            /* it gets to the .ftex only with other letter case or slashes */
} ftex_sidecar;

/* Fills in a zeroed ftex_sidecar. Release it whatever the result. */
ftex_parser ftex_parse_sidecar;
void ftex_sidecar_release(void *parsed);

#endif
