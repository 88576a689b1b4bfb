/* How Unity imports an image: NAME.meta, and the project's colour space. */
#ifndef FTEX_PROJECT_UNITY_META_H
#define FTEX_PROJECT_UNITY_META_H

#include "project/settings.h"
#include "project/unity/yaml.h"

typedef enum ftex_unity_texture_type {
    FTEX_UNITY_NOT_IMPORTED, /* as a texture: it is copied as it is, or a script imports it */
    FTEX_UNITY_DEFAULT,
    FTEX_UNITY_NORMAL_MAP,
    FTEX_UNITY_HEIGHT_MAP, /* from which the import makes a normal map */
    FTEX_UNITY_PICTURE,    /* a sprite, a cursor, a cookie or a lightmap */
    FTEX_UNITY_SINGLE_CHANNEL,
    FTEX_UNITY_COMPRESSED, /* a DDS or KTX, which is taken as it is */
} ftex_unity_texture_type;

typedef struct ftex_unity_meta {
    ftex_unity_guid guid;
    ftex_unity_texture_type type;
    /* The line that would stop it from being decoded as sRGB, or NULL if it is not. */
    const char *linear_line;
    bool has_no_mips;
    char channels[5];       /* as in ftex_import */
    ftex_switch flip_green; /* which counts only for a normal map */
} ftex_unity_meta;

/* The ftex_parser of an image's .meta. */
bool ftex_unity_parse_meta(const ftex_input *input, void *result, ftex_refusal *refusal);

/* The `set_green` of an ftex_import. */
bool ftex_unity_set_green(const ftex_input *settings, bool inverts, ftex_text *edited,
                          ftex_error *error);

typedef enum ftex_unity_color_space {
    FTEX_UNITY_UNKNOWN_SPACE,
    FTEX_UNITY_GAMMA, /* nothing is decoded as sRGB */
    FTEX_UNITY_LINEAR,
} ftex_unity_color_space;

/* The ftex_parser of ProjectSettings.asset. */
bool ftex_unity_parse_color_space(const ftex_input *input, void *result, ftex_refusal *refusal);

#endif
