/* libftex: checks, decodes, compares and repairs textures, as ftex-lint, ftex-dump and ftex-diff
 * do. It reads .ftex, DDS, KTX 1 and 2 and .astc, and PNG, JPEG, WebP, TIFF, TGA and BMP as
 * textures of one mip. MIT licence.
 *
 * Input     Any bytes are safe to give it.
 * Pointers  One may be NULL only where its description says so.
 * Options   A zeroed structure, or NULL, asks for the defaults. Nothing in one is kept.
 * Failure   A function that can fail returns a status and, unless `error` is NULL, explains it
 *           there. It then gives nothing to free, but `out` may be partly written.
 * Threads   There is nothing to initialise. Any function may run on any number of threads at once,
 *           even on one texture, until that is closed.
 * Process   It never prints, exits, installs a signal handler or starts a thread.
 * Memory    Whatever grows with a file or a picture fails as ftex_OutOfMemory, and leaks nothing.
 *           If malloc refuses a small thing, such as a message (under 16 KiB), it calls abort(). */
#ifndef FTEX_H
#define FTEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FTEX_VERSION_MAJOR 0
#define FTEX_VERSION_MINOR 3
#define FTEX_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif

/* Of the library that was loaded: "0.3.0". */
const char *ftex_getVersion(void);

typedef enum ftex_Status {
    ftex_Ok,
    ftex_InvalidArgument, /* such as a region outside the mip, or too small a buffer */
    ftex_OutOfMemory,
    ftex_Unreadable,  /* the system could not read the file */
    ftex_Damaged,     /* the texels that were asked for are not there; ftex_checkTexture says why */
    ftex_Unsupported, /* a valid texture in a format that is not decoded, such as BC6H */
} ftex_Status;

typedef struct ftex_Error {
    ftex_Status status;
    char message[256]; /* UTF-8: the cause, without the file's name */
} ftex_Error;

/*
 * Opening
 */

typedef struct ftex_Texture ftex_Texture;

/* Opens a whole file's bytes, which are borrowed: they must stay as they are until the texture is
 * closed. `name` may be NULL. Its words hint at the role, as in "wall_normal.dds", and its
 * extension says what to expect; a TGA is known by nothing else.
 *
 * A damaged file opens, and so does one that is no texture at all, so that it can be checked. */
ftex_Status ftex_openBytes(ftex_Texture **texture, const void *bytes, size_t size, const char *name,
                           ftex_Error *error);

/* The same for a UTF-8 path. A large file stays open, and is read as needed. */
ftex_Status ftex_openPath(ftex_Texture **texture, const char *path, ftex_Error *error);

/* Copies `height` rows of RGBA8 pixels, top row first, as an image. `stride` is the bytes from one
 * row to the next, or 0 for 4 * width. Each side is 1 to 16384. `name` may be NULL. */
ftex_Status ftex_openPixels(ftex_Texture **texture, const void *rgba, uint32_t width,
                            uint32_t height, size_t stride, const char *name, ftex_Error *error);

/* Accepts NULL. */
void ftex_closeTexture(ftex_Texture *texture);

/* The strings last until the texture is closed. */
typedef struct ftex_Description {
    const char *container;   /* "ftex", "dds", "ktx", "png"...; NULL if it is none of them */
    const char *format;      /* "bc5_unorm"; NULL if it is not decoded, or the header is broken */
    const char *unsupported; /* what a valid file holds that is not decoded: "BC6H"; or NULL */
    uint32_t width, height;
    uint32_t mipCount, layerCount, faceCount; /* 0 without a format; a cube has 6 faces */
    uint32_t channelCount;                    /* the first so many of R, G, B and A hold data */
    uint64_t vramBytes;
    bool isSrgb, isSigned;
    bool isBottomUp; /* the first row that is stored, and decoded, is the picture's last */
    bool isDamaged;
} ftex_Description;

void ftex_describeTexture(const ftex_Texture *texture, ftex_Description *description);

/* A side of a mip, from that of mip 0. */
uint32_t ftex_mipSide(uint32_t side, uint32_t mip);

/*
 * Decoding
 *
 * Each function writes `height` rows to `out`, which has `size` bytes, and nothing between them.
 * `stride` is the bytes from one row to the next, or 0 for rows that touch. So `size` must be at
 * least (height - 1) * stride plus one row.
 */

/* Any rectangle of one mip, in texels as they are stored. Zeroed, it is all of mip 0. */
typedef struct ftex_Region {
    uint32_t mip, layer, face; /* the faces are +x, -x, +y, -y, +z, -z */
    uint32_t x, y;
    uint32_t width, height; /* 0 reaches the edge */
} ftex_Region;

/* Four bytes a texel, as a sampler would see them: a KTX2 swizzle is applied, and a channel that
 * the format lacks is 0, or 255 for alpha. Signed values have -1 at 0, 0 at 128 and +1 at 255.
 * There is no colour conversion. */
ftex_Status ftex_decodeRgba8(const ftex_Texture *texture, const ftex_Region *region, void *out,
                             size_t size, size_t stride, ftex_Error *error);

/* Three floats a texel: a unit vector, with Z rebuilt from X and Y. Those come from wherever this
 * normal map keeps them, such as alpha and green in DXT5nm. `stride` is a multiple of 4. */
ftex_Status ftex_decodeNormals(const ftex_Texture *texture, const ftex_Region *region, float *out,
                               size_t size, size_t stride, ftex_Error *error);

/* ftex_decodeRgba8 for bare blocks, row after row, in a format such as "bc1_unorm", "bc5_snorm",
 * "bc7_srgb" or "uastc_unorm". The sides need not be multiples of 4. It allocates nothing. */
ftex_Status ftex_decodeBlocks(const char *format, const void *blocks, size_t blocksSize,
                              uint32_t width, uint32_t height, void *out, size_t size,
                              size_t stride, ftex_Error *error);

/*
 * Checking
 */

typedef enum ftex_Role {
    ftex_RoleUnknown, /* as an option: go by the format, the name and the content */
    ftex_RoleNormal,
    ftex_RoleColor,
    ftex_RoleData,
} ftex_Role;

/* Where a normal map's green points. */
typedef enum ftex_Convention {
    ftex_ConventionUnknown, /* as an option: what the target wants */
    ftex_ConventionOpenGL,  /* up */
    ftex_ConventionDirectX, /* down */
    ftex_ConventionAny,     /* as an option: either will do */
} ftex_Convention;

/* Who will load the texture, and so what is an error. */
typedef enum ftex_Target {
    ftex_TargetDefault, /* forge for a .ftex, else generic */
    ftex_TargetGeneric,
    ftex_TargetGltf,
    ftex_TargetForge,
} ftex_Target;

typedef enum ftex_Severity {
    ftex_SeverityOff,
    ftex_SeverityNote,
    ftex_SeverityWarning,
    ftex_SeverityError,
} ftex_Severity;

typedef struct ftex_RuleSetting {
    const char *rule; /* "normal-y-constant" */
    ftex_Severity severity;
} ftex_RuleSetting;

typedef struct ftex_CheckOptions {
    ftex_Role role;
    ftex_Convention convention;
    ftex_Target target;
    const ftex_Texture *source; /* the image that it was made from, opened in any way; or NULL */
    double maxMeanDegrees;      /* limits on the loss against that source; 0 for none */
    double minPsnr;
    const ftex_RuleSetting *settings; /* later ones win */
    size_t settingCount;
} ftex_CheckOptions;

/* What ftex_repairTexture may do. */
typedef enum ftex_RepairLevel {
    ftex_RepairNone,
    /* Rewrap, retag, or encode a BC5 normal map from a source that is declared, or that the texture
     * proves: it shows the same picture, but for a lost or misplaced channel. */
    ftex_RepairSafe,
    /* Also encode from any other source, drop bytes that are not zeros, and change texels on their
     * own evidence, as by inverting green in BC1 to BC7 blocks, in an uncompressed texture or in a
     * PNG. */
    ftex_RepairUnsafe,
} ftex_RepairLevel;

/* The strings are printable UTF-8. */
typedef struct ftex_Finding {
    const char *rule;
    ftex_Severity severity;
    const char *message; /* what is wrong, with the evidence */
    const char *cause;   /* how it came about; may be NULL */
    const char *fix;
    ftex_RepairLevel repair; /* the least that would try to mend it; none if neither would */
    bool hasRegion;          /* it concerns one mip, or a part of one */
    ftex_Region region;
} ftex_Finding;

typedef struct ftex_Report {
    const ftex_Finding *findings;
    size_t findingCount;
    size_t errorCount;          /* ftex-lint fails unless this is 0 */
    bool isChecked;             /* false if the format is not decoded: only the header was */
    ftex_Role role;             /* that it was checked as */
    ftex_Convention convention; /* as measured; unknown unless the texels decide it */
    /* The loss against the source, in mip 0. What was not measured is NaN. */
    double meanDegrees, p99Degrees; /* of a normal map */
    double psnr;                    /* of anything else, in dB; infinite if nothing was lost */
} ftex_Report;

/* Applies every rule about a single texture. Findings are no failure: the status is then ftex_Ok.
 * The report owns its strings, and may outlive the texture. */
ftex_Status ftex_checkTexture(const ftex_Texture *texture, const ftex_CheckOptions *options,
                              ftex_Report **report, ftex_Error *error);

/* Accepts NULL. */
void ftex_freeReport(ftex_Report *report);

/* The strings are static. */
typedef struct ftex_Rule {
    const char *id;
    ftex_Severity severity; /* the most that it gives by default */
    const char *what, *why;
} ftex_Rule;

/* Describes the rules, from index 0. Returns false after the last. */
bool ftex_describeRule(size_t index, ftex_Rule *rule);

/*
 * Repairing
 */

typedef struct ftex_Buffer {
    void *bytes;
    size_t size;
} ftex_Buffer;

/* Says that this image is certainly what a texture is to show, whenever it is given as the source.
 * A safe repair may then encode it over a texture that shows something else. No repair encodes from
 * a source that is smaller than the texture, is damaged, or has a fault of its own. Call this
 * before other threads use the image. */
void ftex_declareSource(ftex_Texture *image);

/* Mends the errors and warnings that ftex_checkTexture would report and `level` allows, and gives
 * the bytes of a new file in the same container. A repair is kept only if its finding goes and no
 * other comes. If there is none, the status is ftex_Ok and the buffer is empty. Other findings may
 * remain: check the result to see them. */
ftex_Status ftex_repairTexture(const ftex_Texture *texture, const ftex_CheckOptions *options,
                               ftex_RepairLevel level, ftex_Buffer *file, ftex_Error *error);

/* Frees the bytes, if any, and empties the buffer. */
void ftex_freeBuffer(ftex_Buffer *buffer);

/*
 * Comparing
 */

typedef enum ftex_Tolerance {
    ftex_ToleranceDefault, /* encode if either is an image, else exact */
    ftex_ToleranceExact,   /* no texel may change */
    ftex_ToleranceEncode,  /* a re-encode of the same picture passes */
} ftex_Tolerance;

typedef struct ftex_CompareOptions {
    ftex_Role role;
    ftex_Tolerance tolerance;
    /* Limits for each mip, in place of the tolerance's; 0 for none. The first three are for normal
     * maps, and the last for the rest. */
    double maxMeanDegrees, maxP99Degrees, maxDegrees, minPsnr;
} ftex_CompareOptions;

typedef enum ftex_Outcome {
    ftex_OutcomeSame,   /* the same texels, whatever the bytes or the container */
    ftex_OutcomeWithin, /* different, within the tolerance */
    ftex_OutcomeChanged,
} ftex_Outcome;

typedef struct ftex_Comparison {
    ftex_Outcome outcome;
    const char *cause; /* static: "green-flipped", "local-edit"...; NULL if none is known */
    char summary[512]; /* what changed, and by how much, on one line */
    /* The rest is of the first mip that fails, or else the first that changed. */
    ftex_Region changed; /* around the changed texels of `golden`, with the picture upright */
    uint64_t changedTexels;
    double meanDegrees, p99Degrees, maxDegrees; /* 0 unless they are normal maps */
    double psnr;                                /* in dB; infinite if no texel changed */
} ftex_Comparison;

/* Compares the headers, and each mip that has a counterpart of its size. A larger image is shrunk
 * first. Fails if either is damaged, or is unsupported and not a copy of the other. */
ftex_Status ftex_compareTextures(const ftex_Texture *golden, const ftex_Texture *other,
                                 const ftex_CompareOptions *options, ftex_Comparison *comparison,
                                 ftex_Error *error);

#ifdef __cplusplus
}
#endif

#endif
