/* The checked description that every container parses into. Later code reads its traits, never
 * the container's kind, and need not check bounds again: a sound surface lies inside its input. */
#ifndef FTEX_INSPECT_TEXTURE_H
#define FTEX_INSPECT_TEXTURE_H

#include "inspect/texture/format.h"
#include "inspect/texture/role.h"
#include "support/os/input.h"

enum {
    FTEX_MAX_SIDE = 16384, /* Direct3D's limit, and most GPUs' */
    FTEX_MAX_MIPS = 15,
    FTEX_MAX_LAYERS = 2048,
};

/* Each is reported by the lint rule of the same name. texture.c says which are errors. */
typedef enum ftex_defect_kind {
    FTEX_DEFECT_WRONG_FILE_TYPE,
    FTEX_DEFECT_LFS_POINTER,
    FTEX_DEFECT_TRUNCATED,
    FTEX_DEFECT_BAD_HEADER,
    FTEX_DEFECT_MIP_OFFSET,
    FTEX_DEFECT_MIP_OVERLAP,
    FTEX_DEFECT_MIP_SIZE,
    FTEX_DEFECT_MIP_DIMENSIONS,
    FTEX_DEFECT_BLOCK_ALIGNMENT,
    FTEX_DEFECT_TOO_LARGE,
    FTEX_DEFECT_MIP_LAYOUT,
    FTEX_DEFECT_RESERVED_FIELD,
    FTEX_DEFECT_MIP_CHAIN_INCOMPLETE,
    FTEX_DEFECT_HEADER_QUIRK,
    FTEX_DEFECT_KINDS,
} ftex_defect_kind;

enum { FTEX_NO_MIP = -1 };

typedef struct ftex_defect {
    ftex_defect_kind kind;
    int mip;
    uint64_t offset;          /* of the field at fault */
    uint64_t found, expected; /* equal if no other value of the field would mend it */
    char *message;            /* says all of the above in words */
    const char *cause;        /* static; NULL unless the bytes show how it happened */
} ftex_defect;

typedef struct ftex_surface {
    uint32_t width, height;  /* what the level must be, whatever the file claims */
    uint64_t offset, size;   /* as the file states them */
    bool sound;              /* its blocks can be read */
    const ftex_input *input; /* holds the blocks, row after row, from `start` */
    uint64_t start;
} ftex_surface;

typedef struct ftex_traits {
    ftex_role role;     /* implied by the format or a flag */
    ftex_layout layout; /* how a reader will take the normals, if that is fixed */
    bool states_color_space;
    bool bottom_up, right_to_left;
    bool premultiplied;
    bool may_hold_y_first; /* ATI's own 3Dc files do, and the header does not say that X is */
    bool is_image;         /* a PNG, JPEG or the like: what a texture is made from */
    bool is_lossy_image;   /* a JPEG or a lossy WebP, with noise of its own */
    uint8_t jpeg_quality;  /* 1 to 100 on libjpeg's scale, by its tables; 0 for any other file */
    bool decoder_warned;   /* an image that decoded, though its decoder found damage */
    char swizzle[5];       /* the source of R, G, B and A, each one of "rgba01"; empty for none */
} ftex_traits;

/* What the header of a file from basisu proves about the flags that made it. */
typedef struct ftex_basis_facts {
    bool uastc, etc1s; /* both false for any other file, and then so is the rest */
    bool lacks_alpha;  /* channel id RGB or RRR: no -separate_rg_to_color_alpha */
    bool srgb;         /* the sRGB transfer function: no -normal_map */
} ftex_basis_facts;

enum { FTEX_TRANSFER_UNSPECIFIED, FTEX_TRANSFER_LINEAR, FTEX_TRANSFER_SRGB };
enum { FTEX_PRIMARIES_UNSPECIFIED, FTEX_PRIMARIES_BT709 };
enum { FTEX_SCHEME_NONE, FTEX_SCHEME_BASIS_LZ, FTEX_SCHEME_ZSTANDARD, FTEX_SCHEME_ZLIB };
enum { FTEX_UASTC_RGB, FTEX_UASTC_RGBA = 3, FTEX_UASTC_RRR, FTEX_UASTC_RRRG, FTEX_UASTC_RG };
enum { FTEX_ETC1S_RGB, FTEX_ETC1S_RRR = 3, FTEX_ETC1S_GGG, FTEX_ETC1S_AAA = 15 };

/* A KTX2 header's own numbers, of which the commonest are named above. */
typedef struct ftex_ktx2_facts {
    uint32_t scheme;
    uint8_t transfer, primaries;
    uint8_t channel_ids[2]; /* of the descriptor's first two samples; 0 where there is none */
} ftex_ktx2_facts;

/* How texels take up bytes, which is known even of formats that we do not decode. */
typedef struct ftex_footprint {
    uint32_t width, height, depth; /* of a block, in texels */
    uint32_t bytes;                /* 0 if unknown */
    bool any_size;                 /* no API wants mip 0 to be whole blocks */
} ftex_footprint;

typedef struct ftex_byte_range {
    uint64_t offset, size;
} ftex_byte_range;

/* The bytes of a container's file that are in use, for inspect/container/ to rewrite it. */
typedef struct ftex_file_map {
    uint64_t header_size;                 /* all that comes before the blocks */
    ftex_byte_range parts[FTEX_MAX_MIPS]; /* one for each level, or one for all of them */
    uint32_t part_count, alignment;
    bool smallest_first, is_big_endian;
} ftex_file_map;

typedef struct ftex_count {
    bool of_layers; /* else of mips */
    uint32_t value;
} ftex_count;

typedef struct ftex_texture {
    const char *container;     /* "ftex"; NULL if the file is no texture at all */
    const ftex_format *format; /* NULL if the header is broken or we cannot decode it */
    const char *undecodable;   /* names what a valid file holds that we cannot decode; lasts as
                                  long as the texture */
    uint32_t width, height;
    uint32_t depth;                              /* 0 unless it is a volume */
    bool is_array;                               /* the header says so, even of one layer */
    uint32_t mip_count, layer_count, face_count; /* all 0 if there are no surfaces */
    ftex_surface *surfaces;                      /* by layer, then face, then level */
    ftex_traits traits;
    ftex_basis_facts basis;
    ftex_ktx2_facts ktx2;         /* zeros for another container */
    const char *supercompression; /* static; "Zstandard", or NULL for none */
    ftex_defect *defects;
    size_t defect_count;
    ftex_footprint block; /* of a container's file that has surfaces */
    ftex_file_map map;
    ftex_count uncounted;         /* what the header should say, if it counts too few; else 0 */
    bool has_data_past_uncounted; /* even that count leaves bytes that are not zeros */
    ftex_input file;
    ftex_input inflated; /* levels that the file does not store as plain rows of blocks */
    ftex_input encoded;  /* an image's own bytes, where `file` holds its decoded texels */
    bool header_only;    /* they were left alone, and their surfaces are unsound */
    char undecodable_name[80];
    uint64_t undecodable_vram; /* 0 if unknown */
    bool undecodable_is_srgb;
} ftex_texture;

/* Fails only if the file cannot be read: a damaged or foreign one opens, with defects. */
ftex_texture *ftex_texture_open(const char *path, ftex_error *error);

/* The same for an input, which it takes over. `path` only says which container to expect. */
ftex_texture *ftex_texture_parse(ftex_input input, const char *path, ftex_error *error);

/* The cheap ftex_texture_open, for a header's facts and the VRAM: nothing is inflated, so damage
 * inside supercompressed levels goes unseen. */
ftex_texture *ftex_texture_open_header(const char *path, ftex_error *error);

void ftex_texture_close(ftex_texture *texture); /* accepts NULL */

/* The bytes that it was read from. */
static inline ftex_input *ftex_texture_bytes(ftex_texture *texture)
{
    return texture->encoded.size ? &texture->encoded : &texture->file;
}

/* Whether the extension is a container's, in any letter case. */
bool ftex_is_texture_name(const char *name);

static inline bool ftex_is_basis(const ftex_texture *texture)
{
    return texture->basis.uastc || texture->basis.etc1s;
}

/* What the header says, also of texels that we cannot decode. */
static inline bool ftex_is_tagged_srgb(const ftex_texture *texture)
{
    return texture->format ? texture->format->srgb
                           : texture->undecodable && texture->undecodable_is_srgb;
}

/* A chain is the mips of one face of one layer: number layer * face_count + face. */
static inline uint32_t ftex_chain_count(const ftex_texture *texture)
{
    return texture->layer_count * texture->face_count;
}

static inline uint32_t ftex_surface_count(const ftex_texture *texture)
{
    return texture->mip_count * ftex_chain_count(texture);
}

static inline const ftex_surface *ftex_chain(const ftex_texture *texture, uint32_t chain)
{
    return texture->surfaces + (size_t)chain * texture->mip_count;
}

const char *ftex_defect_name(ftex_defect_kind kind); /* "mip-offset" */

/* The other kinds are warnings: the file loads. */
bool ftex_defect_is_error(ftex_defect_kind kind);

/* An error other than odd sides, which are no obstacle to reading or changing the blocks. */
bool ftex_defect_is_damage(ftex_defect_kind kind);

/* The first of a kind, and the first that is damage; NULL if there is none. */
const ftex_defect *ftex_find_defect(const ftex_texture *texture, ftex_defect_kind kind);
const ftex_defect *ftex_texture_damage(const ftex_texture *texture);

/* Whether any defect is an error. */
bool ftex_texture_is_damaged(const ftex_texture *texture);

/* Bytes on the GPU as stored (0 if unknown), and as RGBA8 with a full mip chain. UASTC counts as
 * BC7, and ETC1S as BC1 or, with alpha, BC3. */
uint64_t ftex_texture_vram(const ftex_texture *texture);
uint64_t ftex_texture_rgba8_vram(const ftex_texture *texture);
uint64_t ftex_rgba8_vram(uint32_t width, uint32_t height); /* of one chain */

/* As KTXorientation spells it: "rd" for a top-left origin. */
const char *ftex_orientation_name(const ftex_traits *traits);

/* "+x" to "-z". */
const char *ftex_face_name(uint32_t face);

#endif
