/* What is compared with what: two surfaces of one size, and how each is read. */
#ifndef FTEX_INSPECT_COMPARE_COMPARISON_H
#define FTEX_INSPECT_COMPARE_COMPARISON_H

#include "inspect/classify/identity.h"
#include "inspect/image/stream.h"
#include "inspect/texture/reader.h"

/* A texture or an image that takes part. */
typedef struct ftex_comparand {
    const ftex_texture *texture;
    ftex_layout layout; /* if normals are compared */
    bool is_image;
    uint8_t last_channel; /* as in ftex_identity: it is compared even if one side lacks it */
} ftex_comparand;

typedef struct ftex_side {
    const ftex_texture *texture;
    const ftex_surface *surface;
    ftex_noise_model noise;         /* of its codec, and of any earlier one */
    ftex_stream *stream;            /* if set, on the golden side only, the texels come from it */
    uint8_t channel[FTEX_CHANNELS]; /* the sampled channel behind each compared one */
    unsigned encoded;               /* the first so many of them share an encoder's error */
    bool flip_x, flip_y;
    /* For trying out a cause. Bit n stands for compared channel n. */
    unsigned inverted, curved;
    const uint8_t *curve; /* 256 codes */
    bool as_grey;         /* red, green and blue all read as the brightness */
} ftex_side;

enum { FTEX_GOLDEN, FTEX_NEW, FTEX_SIDES };

typedef struct ftex_comparison {
    ftex_side side[FTEX_SIDES];
    uint32_t width, height;
    uint32_t block_width, block_height; /* over which noise is gauged: the codecs', or 4x4 */
    bool normals;       /* the first two channels are X and Y, whatever the layouts */
    bool angles;        /* are to be measured */
    unsigned channels;  /* how many are compared */
    unsigned judged;    /* how many of those an encoder must keep */
    bool spare_hidden;  /* an encoder need not keep the colour of transparent texels */
    bool drop_hidden;   /* and that colour does not count as changed either */
    bool cutout;        /* the new side has one bit of alpha, cut from the golden's at some level */
    bool resampled;     /* the sides went through different filters */
    double gamma_power; /* the golden image's, as in ftex_image */
} ftex_comparison;

/* Independent errors add up to less than their sum. */
static inline double ftex_sum_of_errors(double a, double b)
{
    return FTEX_MAX(a, b) + FTEX_MIN(a, b) / 2;
}

/* Sets up the comparison of the first surfaces of two decodable textures. */
ftex_comparison ftex_comparison_of(const ftex_comparand sides[FTEX_SIDES], ftex_role role);

/* Turns to other sound surfaces. If their sizes differ, the part that both have is compared. */
void ftex_comparison_aim(ftex_comparison *comparison, const ftex_surface *golden,
                         const ftex_surface *new);

/* "x", "y", "r" and so on. */
const char *ftex_compared_channel_name(const ftex_comparison *comparison, unsigned channel);

/* Whether equal bytes mean equal texels. */
bool ftex_sides_read_alike(const ftex_comparison *comparison);

/* Mirrors a rectangle, within a surface of this size, along either axis. */
ftex_rect ftex_flip_rect(ftex_rect rect, uint32_t width, uint32_t height, bool x, bool y);

/* Rectangles are in the golden side's stored order. This maps one to or from the upright
 * picture, whose origin is its top left corner. */
ftex_rect ftex_upright(const ftex_comparison *comparison, ftex_rect rect);

static inline uint32_t ftex_block_rows(const ftex_comparison *comparison)
{
    return (uint32_t)ftex_divide_up(comparison->height, comparison->block_height);
}

static inline bool ftex_has_large_blocks(const ftex_comparison *comparison)
{
    return comparison->block_width * comparison->block_height > 4 * 4;
}

static inline uint64_t ftex_count_blocks(const ftex_comparison *comparison, uint64_t texels)
{
    return ftex_divide_up(texels, (uint64_t)comparison->block_width * comparison->block_height);
}

/* The rows of blocks, in the order in which a stream has them. */
ftex_rect ftex_block_row(const ftex_comparison *comparison, uint32_t index);

/* The tile that holds a texel, if the surface is cut into squares of whole blocks, each of up to
 * `side` texels a side. */
ftex_rect ftex_tile_at(const ftex_comparison *comparison, uint32_t x, uint32_t y, uint32_t side);

/* Reads a rectangle of one side. The planes are in the order of the compared channels. */
bool ftex_read_side(ftex_reader *reader, const ftex_comparison *comparison, unsigned which,
                    ftex_rect rect, ftex_planes *texels, ftex_error *error);

/* The same from blocks already read, neither flipped nor altered. */
bool ftex_sample_side(ftex_reader *reader, const ftex_comparison *comparison, unsigned which,
                      const ftex_blocks *blocks, ftex_planes *texels, ftex_error *error);

#endif
