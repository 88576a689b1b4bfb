/* The first image of a TIFF, through libtiff. The library's own conversion to RGBA would multiply
 * colour by alpha, so it only unpacks the samples, and they become codes here. */
#include <math.h>
#include <string.h>
#include <tiffio.h>

#include "inspect/image/reader.h"
#include "inspect/texture/planes.h"

/* A piece is what the library unpacks at once: a tile, one plane's strip, or else a single row. A
 * band is the rows that the pieces side by side cover. */
typedef struct tiff_decoding {
    ftex_decoding base;
    TIFF *tiff;
    uint16_t bits, samples, sample_format, photometric;
    bool is_planar;
    unsigned colors; /* how many of the samples, 1 or 3; alpha is the next */
    uint16_t *palette[3];
    uint32_t piece_width, piece_height;
    uint64_t piece_pitch;
    uint8_t *piece, *band;
    char complaint[160]; /* the library's latest */
} tiff_decoding;

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
    ftex_decoding *decoding = handle;
    if (decoding->position >= decoding->image->input->size)
        return 0; /* the library decides whether it can do without them */
    return (tmsize_t)ftex_decoding_fetch(decoding, bytes, (size_t)size);
}

static toff_t size_of_file(thandle_t handle)
{
    return ((const ftex_decoding *)handle)->image->input->size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    ftex_decoding *decoding = handle;
    const toff_t from = whence == SEEK_CUR   ? decoding->position
                        : whence == SEEK_END ? size_of_file(handle)
                                             : 0;
    return decoding->position = from + offset;
}

static int leave_open(thandle_t handle)
{
    (void)handle;
    return 0;
}

/* The library also reports tags that it then does without, so only a failed call is a failure.
 * Once there are pieces, any complaint is about the texels. */
FTEX_PRINTF(4, 0)
static int hear_complaint(TIFF *tiff, void *handle, const char *module, const char *format,
                          va_list arguments)
{
    (void)tiff;
    (void)module;
    tiff_decoding *state = handle;
    vsnprintf(state->complaint, sizeof state->complaint, format, arguments);
    state->base.image->decoder_warned |= state->piece != NULL;
    return 1;
}

static bool fail(tiff_decoding *state)
{
    if (state->base.position >= state->base.image->input->size && !state->piece)
        return ftex_decoding_blame(&state->base, FTEX_DEFECT_TRUNCATED,
                                   "the file ends before the TIFF's directory does");
    return ftex_decoding_blame(&state->base, FTEX_DEFECT_BAD_HEADER, "a damaged TIFF: %s",
                               state->complaint);
}

static bool open_tiff(tiff_decoding *state)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return ftex_decoding_lacks_memory(&state->base);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, FTEX_MAX_IMAGE_BYTES);
    TIFFOpenOptionsSetErrorHandlerExtR(options, hear_complaint, state);
    TIFFOpenOptionsSetWarningHandlerExtR(options, hear_complaint, state);
    /* To read, with no mapping. Nothing is written, so the reading function stands in for that. */
    state->tiff = TIFFClientOpenExt("it", "rm", state, read_bytes, read_bytes, seek, leave_open,
                                    size_of_file, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return state->tiff || fail(state);
}

static bool has_known_samples(const tiff_decoding *state)
{
    enum { MOST_SAMPLES = 64 }; /* each is unpacked, wanted or not; Photoshop allows 56 */
    const unsigned bits = state->bits;
    if (state->samples > MOST_SAMPLES)
        return false;
    if (state->sample_format == SAMPLEFORMAT_IEEEFP)
        return (bits == 16 || bits == 32) && !state->palette[0];
    return state->sample_format == SAMPLEFORMAT_UINT && (bits & (bits - 1)) == 0 && bits > 0 &&
           bits <= (state->palette[0] ? 8 : 32);
}

static bool describe_colors(tiff_decoding *state)
{
    TIFF *tiff = state->tiff;
    uint16_t compression;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    if (!TIFFIsCODECConfigured(compression) || compression == COMPRESSION_OJPEG)
        return ftex_decoding_refuse(&state->base, "a TIFF with a rare compression");
    state->base.image->is_lossy = compression == COMPRESSION_JPEG;
    if (!TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &state->photometric))
        state->photometric = state->samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
    if (state->photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG &&
        !state->is_planar) {
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        state->photometric = PHOTOMETRIC_RGB;
    }
    state->colors = state->photometric == PHOTOMETRIC_RGB ? 3 : 1;
    if (state->photometric > PHOTOMETRIC_PALETTE || state->samples < state->colors)
        return ftex_decoding_refuse(&state->base, "a TIFF that is not RGB or grey");
    if (state->photometric == PHOTOMETRIC_PALETTE &&
        !TIFFGetField(tiff, TIFFTAG_COLORMAP, &state->palette[0], &state->palette[1],
                      &state->palette[2]))
        return fail(state);
    return has_known_samples(state) ||
           ftex_decoding_refuse(&state->base, "a TIFF with a rare kind of sample");
}

/* Photoshop stores an alpha channel as a sample of no stated meaning. */
static void describe_alpha(const tiff_decoding *state)
{
    ftex_image *image = state->base.image;
    uint16_t count = 0, *meanings = NULL;
    TIFFGetField(state->tiff, TIFFTAG_EXTRASAMPLES, &count, &meanings);
    const uint16_t meaning = count > 0 ? meanings[0] : EXTRASAMPLE_UNSPECIFIED;
    image->has_alpha = state->samples > state->colors;
    image->alpha_may_be_padding = image->has_alpha && meaning == EXTRASAMPLE_UNSPECIFIED;
    image->is_premultiplied = image->has_alpha && meaning == EXTRASAMPLE_ASSOCALPHA;
}

static bool describe_pieces(tiff_decoding *state)
{
    TIFF *tiff = state->tiff;
    ftex_image *image = state->base.image;
    const bool is_tiled = TIFFIsTiled(tiff);
    state->piece_width = image->width;
    state->piece_height = 1;
    if (is_tiled) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &state->piece_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &state->piece_height);
    } else if (state->is_planar) {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &state->piece_height);
    }
    state->piece_height = FTEX_MIN(state->piece_height, image->height);
    state->piece_pitch = is_tiled ? TIFFTileRowSize64(tiff) : TIFFScanlineSize64(tiff);
    if (state->piece_pitch == 0 || state->piece_height == 0)
        return fail(state);
    uint64_t largest = 0; /* the library holds a strip or tile as it is stored */
    const uint32_t count = is_tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t size = FTEX_MIN(TIFFGetStrileByteCount(tiff, i), UINT32_MAX);
        const uint64_t offset = FTEX_MIN(TIFFGetStrileOffset(tiff, i), UINT32_MAX);
        largest = FTEX_MAX(largest, size);
        image->least_size = FTEX_MAX(image->least_size, offset + size);
    }
    image->has_exact_size = true;
    image->decoder_bytes = largest + (FTEX_MIN(state->piece_pitch, UINT32_MAX) +
                                      (uint64_t)FTEX_CHANNELS * image->width) *
                                         state->piece_height;
    return true;
}

static bool start(ftex_decoding *decoding)
{
    tiff_decoding *state = (tiff_decoding *)decoding;
    if (!open_tiff(state))
        return false;
    TIFF *tiff = state->tiff;
    ftex_image *image = decoding->image;
    uint16_t arrangement;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &image->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &image->height);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &state->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &state->samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &state->sample_format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &arrangement);
    state->is_planar = arrangement == PLANARCONFIG_SEPARATE && state->samples > 1;
    if (FTEX_MAX(image->width, image->height) > FTEX_MAX_SIDE)
        return true; /* the caller refuses it */
    if (!describe_colors(state))
        return false;
    describe_alpha(state);
    return describe_pieces(state);
}

/* Infinity and NaN come out as large numbers. */
static float value_of_half(uint16_t half)
{
    const int exponent = half >> 10 & 31, fraction = half & 1023;
    const float size = ldexpf(exponent ? 1024 + fraction : 2 * fraction, exponent - 25);
    return half >> 15 ? -size : size;
}

static uint8_t code_of_value(float value)
{
    return value > 0 ? (uint8_t)lrintf(255 * fminf(value, 1)) : 0;
}

/* Takes every `stride`th sample of a row from `first`, to every `step`th byte. Whole numbers keep
 * their top eight bits, as in a PNG. The library has put them in this machine's byte order. */
static void take_samples(const tiff_decoding *state, const void *row, size_t first, size_t stride,
                         uint8_t *codes, size_t step, size_t count)
{
    const unsigned bits = state->bits;
    const bool is_float = state->sample_format == SAMPLEFORMAT_IEEEFP;
    const uint8_t *bytes = row, *end = codes + count * step;
    const uint16_t *halves = row;
    size_t i = first;
    if (bits == 8)
        for (; codes < end; codes += step, i += stride)
            *codes = bytes[i];
    else if (bits == 16)
        for (; codes < end; codes += step, i += stride)
            *codes = is_float ? code_of_value(value_of_half(halves[i])) : halves[i] >> 8;
    else if (bits == 32)
        for (; codes < end; codes += step, i += stride)
            *codes = is_float ? code_of_value(((const float *)row)[i])
                              : ((const uint32_t *)row)[i] >> 24;
    else
        for (const unsigned most = (1U << bits) - 1; codes < end; codes += step, i += stride)
            *codes = (bytes[i * bits / 8] >> (8 - bits - i * bits % 8) & most) * 255 / most;
}

static bool read_piece(tiff_decoding *state, uint32_t x, uint32_t y, uint16_t plane, uint32_t rows)
{
    TIFF *tiff = state->tiff;
    const tmsize_t size = (tmsize_t)(state->piece_pitch * rows);
    if (TIFFIsTiled(tiff))
        return TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, plane), state->piece,
                                   size) == size;
    if (state->is_planar)
        return TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane), state->piece, size) ==
               size;
    return TIFFReadScanline(tiff, state->piece, y, 0) == 1;
}

/* Makes a colour of each texel's first code. */
static void spread_colors(const tiff_decoding *state, size_t count)
{
    const size_t step = state->base.image->format->block_bytes;
    const unsigned inversion = state->photometric == PHOTOMETRIC_MINISWHITE ? 255 : 0;
    for (uint8_t *texel = state->band; count > 0; count--, texel += step) {
        const unsigned code = *texel;
        for (unsigned c = 0; c < 3; c++)
            texel[c] = state->palette[c] ? state->palette[c][code >> (8 - state->bits)] >> 8
                                         : code ^ inversion;
    }
}

static bool read_band(tiff_decoding *state, uint32_t top)
{
    const ftex_image *image = state->base.image;
    const size_t step = image->format->block_bytes, pitch = step * image->width;
    const uint32_t rows = FTEX_MIN(state->piece_height, image->height - top);
    for (uint32_t x = 0, width; x < image->width; x += width) {
        width = FTEX_MIN(state->piece_width, image->width - x);
        for (unsigned sample = 0; sample < state->colors + image->has_alpha; sample++) {
            if ((sample == 0 || state->is_planar) && !read_piece(state, x, top, sample, rows))
                return fail(state);
            uint8_t *codes =
                state->band + x * step + (sample < state->colors ? sample : FTEX_ALPHA);
            for (size_t y = 0; y < rows; y++)
                take_samples(state, state->piece + y * state->piece_pitch,
                             state->is_planar ? 0 : sample, state->is_planar ? 1 : state->samples,
                             codes + y * pitch, step, width);
        }
    }
    if (state->colors == 1)
        spread_colors(state, (size_t)rows * image->width);
    return true;
}

static bool read_rows(ftex_decoding *decoding, uint8_t *rows, uint32_t count)
{
    tiff_decoding *state = (tiff_decoding *)decoding;
    const size_t pitch = ftex_row_pitch(decoding->image->format, decoding->image->width);
    if (!state->piece) {
        state->piece = calloc(state->piece_height, (size_t)state->piece_pitch);
        state->band = calloc(state->piece_height, pitch);
    }
    if (!state->piece || !state->band)
        return ftex_decoding_lacks_memory(decoding);
    for (uint32_t y = decoding->next_row; count > 0; count--, y++, rows += pitch) {
        if (y % state->piece_height == 0 && !read_band(state, y))
            return false;
        memcpy(rows, state->band + y % state->piece_height * pitch, pitch);
    }
    return true;
}

static void finish(ftex_decoding *decoding)
{
    tiff_decoding *state = (tiff_decoding *)decoding;
    if (state->tiff)
        TIFFClose(state->tiff);
    free(state->piece);
    free(state->band);
}

/* In either byte order, and as BigTIFF. */
static bool knows_head(const uint8_t head[FTEX_IMAGE_HEAD_SIZE])
{
    return !memcmp(head, "II*\0", 4) || !memcmp(head, "MM\0*", 4) || !memcmp(head, "II+\0", 4) ||
           !memcmp(head, "MM\0+", 4);
}

const ftex_image_reader ftex_tiff_reader = {.kind = "tiff",
                                            .knows_head = knows_head,
                                            .state_size = sizeof(tiff_decoding),
                                            .start = start,
                                            .read_rows = read_rows,
                                            .finish = finish};
