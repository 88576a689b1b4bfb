/* What a texture is for, and how a normal map holds its vectors. */
#ifndef FTEX_INSPECT_ROLE_H
#define FTEX_INSPECT_ROLE_H

#include "support/base/base.h"

typedef enum ftex_role {
    FTEX_ROLE_UNKNOWN,
    FTEX_ROLE_NORMAL,
    FTEX_ROLE_COLOR,
    FTEX_ROLE_DATA,
} ftex_role;

/* Who said so, weakest first. */
typedef enum ftex_role_source {
    FTEX_FROM_NOWHERE,
    FTEX_FROM_CONTENT,
    FTEX_FROM_NAME,
    FTEX_FROM_FORMAT,
    FTEX_FROM_SETTINGS, /* a file of them beside the image, which reports call a "sidecar" */
    FTEX_FROM_MATERIAL,
    FTEX_FROM_CONFIG,
    FTEX_FROM_OPTION,
} ftex_role_source;

typedef struct ftex_role_claim {
    ftex_role role;
    ftex_role_source from;
    uint8_t last_channel; /* the last of R, G and B that a data slot reads */
} ftex_role_claim;

/* What a user may state, and the claim that the choice at a position makes. */
#define FTEX_ROLE_CHOICES "normal|color|data"
static inline ftex_role_claim ftex_chosen_role(int position, ftex_role_source from)
{
    return (ftex_role_claim){.role = (ftex_role)(FTEX_ROLE_NORMAL + position), .from = from};
}

/* Where +Y points: up in OpenGL and glTF, down in DirectX. */
#define FTEX_CONVENTION_CHOICES "any|opengl|directx"
typedef enum ftex_convention {
    FTEX_CONVENTION_NONE, /* wanted: either will do; measured: undecided */
    FTEX_OPENGL,
    FTEX_DIRECTX,
} ftex_convention;

typedef enum ftex_layout {
    FTEX_LAYOUT_UNKNOWN,
    FTEX_LAYOUT_RG,     /* X, Y; anything in blue */
    FTEX_LAYOUT_RGB,    /* X, Y, Z */
    FTEX_LAYOUT_DXT5NM, /* X in alpha, Y in green */
    FTEX_LAYOUT_RXGB,   /* the same, and Z in blue */
    FTEX_LAYOUT_XXXY,   /* X in red, and perhaps in green and blue; Y in alpha */
    FTEX_LAYOUT_BGR,    /* Z, Y, X */
    FTEX_LAYOUTS,
} ftex_layout;

typedef struct ftex_layout_info {
    const char *name;
    uint8_t x, y; /* channels */
    int8_t z;     /* a channel, or -1 */
} ftex_layout_info;

/* An unknown layout reads as RG. */
const ftex_layout_info *ftex_layout_of(ftex_layout layout);

static inline bool ftex_has_axis_in_alpha(ftex_layout layout)
{
    return layout == FTEX_LAYOUT_DXT5NM || layout == FTEX_LAYOUT_RXGB || layout == FTEX_LAYOUT_XXXY;
}

/* Whether two layouts have X in one channel, and Y too. */
static inline bool ftex_have_same_axes(const ftex_layout_info *a, const ftex_layout_info *b)
{
    return a->x == b->x && a->y == b->y;
}

const char *ftex_role_name(ftex_role role);
const char *ftex_role_source_name(ftex_role_source source);   /* NULL for nowhere */
const char *ftex_convention_name(ftex_convention convention); /* "undecided" for none */

typedef struct ftex_name_hint {
    ftex_role role;
    uint8_t last_channel; /* of red, green and blue, that such a texture fills */
    bool is_everyday;     /* it means data only if each channel holds a mask of its own */
    bool is_tentative;    /* it may as well mean a height map */
    bool is_abbreviated;  /* a letter or two, which may stand for anything */
} ftex_name_hint;

/* What the words of a file's name suggest; the last word that speaks wins. */
ftex_name_hint ftex_hint_of_name(const char *path);

#endif
