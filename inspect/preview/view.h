/* The ways to look at one mip. No view applies a colour transform. */
#ifndef FTEX_INSPECT_PREVIEW_VIEW_H
#define FTEX_INSPECT_PREVIEW_VIEW_H

#include "inspect/classify/identity.h"
#include "inspect/codec/decode.h"
#include "inspect/image/picture.h"

/* All but `raw` follow the texture's swizzle and show it upright. */
#define FTEX_VIEW_CHOICES "normal|raw|rgba|lit|x|y|z|r|g|b|a|invalid|modes"
typedef enum ftex_view {
    FTEX_VIEW_NORMAL, /* X, Y and the rebuilt Z */
    FTEX_VIEW_RAW,    /* the decoded bytes, in the order they are stored */
    FTEX_VIEW_RGBA,   /* what a sampler returns */
    FTEX_VIEW_LIT,
    FTEX_VIEW_X,
    FTEX_VIEW_Y,
    FTEX_VIEW_Z,
    FTEX_VIEW_R,
    FTEX_VIEW_G,
    FTEX_VIEW_B,
    FTEX_VIEW_A,
    FTEX_VIEW_INVALID, /* red outside the unit disc, magenta in blocks of no mode */
    FTEX_VIEW_MODES,   /* for codecs whose blocks have modes */
} ftex_view;

const char *ftex_view_name(ftex_view view);

/* In degrees. Azimuth 0 is from the right and 90 from the top; elevation 90 is head-on. */
typedef struct ftex_light {
    double azimuth, elevation;
} ftex_light;

/* From high on the picture, since that is where the eye assumes light to come from. */
#define FTEX_DEFAULT_LIGHT ((ftex_light){110, 40})

/* To light a map whose green points down is to mirror the light. */
static inline ftex_light ftex_light_for(ftex_light light, ftex_convention green)
{
    return (ftex_light){green == FTEX_DIRECTX ? -light.azimuth : light.azimuth, light.elevation};
}

static inline unsigned ftex_mode_count(const ftex_format *format)
{
    return ftex_codec_of(format)->mode_count;
}

/* As 0xRRGGBB. `mode` is as ftex_block_mode gives it; an invalid block is magenta. */
uint32_t ftex_mode_color(const ftex_format *format, unsigned mode);

/* How many rows of a surface can be read, from the first stored: all of a sound one, and of one
 * that the end of the file cuts off, those that survive. */
uint32_t ftex_readable_rows(const ftex_texture *texture, const ftex_surface *surface);

/* A file may be cut inside one face of a level, or after it, and still hold all of another. */
static inline bool ftex_is_whole(const ftex_texture *texture, const ftex_surface *surface)
{
    return ftex_readable_rows(texture, surface) == surface->height;
}

/* What to draw. Start from ftex_preview_of and change any field. */
typedef struct ftex_preview {
    const ftex_texture *texture;
    const ftex_surface *surface;
    uint32_t readable_rows; /* the others are drawn as red stripes */
    ftex_layout layout;
    bool is_normal_map;
    ftex_view view;
    ftex_light light;
    bool opaque;            /* leave out alpha */
    ftex_rect region;       /* inside the surface, counted as it is stored */
    uint32_t width, height; /* of the picture: it shrinks by averaging and grows by repeating */
} ftex_preview;

/* All of a mip at its own size, in the view that suits the texture. */
ftex_preview ftex_preview_of(const ftex_texture *texture, const ftex_identity *identity,
                             uint32_t chain, uint32_t level);

/* Shows only a region, at its own size. */
void ftex_preview_crop(ftex_preview *preview, ftex_rect region);

/* Sizes the picture, larger or smaller, to the region's shape with this longest side. */
void ftex_preview_scale(ftex_preview *preview, uint32_t longest);

/* Shrinks the picture if a side is longer than this. */
void ftex_preview_limit(ftex_preview *preview, uint32_t longest);

static inline bool ftex_preview_is_resized(const ftex_preview *preview)
{
    return preview->width != preview->region.width || preview->height != preview->region.height;
}

/* The part of a rectangle that lies in the surface, which a block may overhang; it may be empty. */
ftex_rect ftex_preview_clip(const ftex_preview *preview, ftex_rect rect);

/* Turns a rectangle of the surface from the stored order to the upright picture, or back. */
ftex_rect ftex_preview_upright(const ftex_preview *preview, ftex_rect rect);

/* The pixels of the picture that show a part of the region: at least one. */
ftex_rect ftex_preview_locate(const ftex_preview *preview, ftex_rect part);

/* Borrows the preview. Drawing fails only if the file cannot be read. */
ftex_drawing ftex_preview_drawing(const ftex_preview *preview);

#endif
