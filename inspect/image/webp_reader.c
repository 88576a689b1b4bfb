/* WebP, lossy and lossless, through libwebp, which decodes a file whole. */
#include <string.h>
#include <webp/decode.h>

#include "inspect/image/reader.h"

/* The head is long enough to pass a colour profile, and so to show how the texels are coded. */
enum { RIFF_SIZE_AT = 4, RIFF_HEAD_SIZE = 8, HEAD_SIZE = 1 << 14 };
enum { LOSSY = 1, LOSSLESS }; /* formats of WebPBitstreamFeatures, where 0 is unknown */

static bool fail(ftex_decoding *decoding, VP8StatusCode status)
{
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        return ftex_decoding_lacks_memory(decoding);
    if (status == VP8_STATUS_NOT_ENOUGH_DATA)
        return ftex_decoding_blame(decoding, FTEX_DEFECT_TRUNCATED,
                                   "the WebP's data ends before the image does");
    return ftex_decoding_blame(decoding, FTEX_DEFECT_BAD_HEADER, "a damaged WebP");
}

static bool start(ftex_decoding *decoding)
{
    uint8_t head[HEAD_SIZE];
    const size_t size = ftex_decoding_fetch(decoding, head, sizeof head);
    WebPBitstreamFeatures features;
    const VP8StatusCode status = WebPGetFeatures(head, size, &features);
    if (status != VP8_STATUS_OK)
        return fail(decoding, status);
    ftex_image *image = decoding->image;
    image->width = (uint32_t)features.width;
    image->height = (uint32_t)features.height;
    image->has_alpha = features.has_alpha;
    image->is_lossy = features.format != LOSSLESS;
    image->is_decoded_whole = image->has_exact_size = true;
    image->least_size = (uint64_t)RIFF_HEAD_SIZE + ftex_load_le32(head + RIFF_SIZE_AT);
    /* The lossless coder works in four bytes a texel, and alpha may go through it too. */
    const uint64_t per_texel = features.format == LOSSY ? 5 * image->has_alpha : 4;
    image->decoder_bytes = image->input->size + per_texel * image->width * image->height;
    return !features.has_animation || ftex_decoding_refuse(decoding, "an animated WebP");
}

static bool decode(ftex_decoding *decoding, const uint8_t *file)
{
    const ftex_image *image = decoding->image;
    const size_t pitch = ftex_row_pitch(image->format, image->width);
    WebPDecoderConfig config;
    WebPInitDecoderConfig(&config);
    config.output.colorspace = image->has_alpha ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = true;
    config.output.u.RGBA = (WebPRGBABuffer){decoding->all_rows, (int)pitch, pitch * image->height};
    const VP8StatusCode status = WebPDecode(file, (size_t)image->input->size, &config);
    if (status != VP8_STATUS_OK)
        return fail(decoding, status);
    return ((uint32_t)config.output.width == image->width &&
            (uint32_t)config.output.height == image->height) ||
           ftex_decoding_blame(decoding, FTEX_DEFECT_BAD_HEADER,
                               "the image changed while it was being read");
}

static bool read_whole(ftex_decoding *decoding)
{
    const ftex_input *input = decoding->image->input;
    ftex_buffer buffer = {0};
    const uint8_t *file = ftex_input_view(input, 0, (size_t)input->size, &buffer, decoding->error);
    const bool read = file && ftex_decoding_make_rows(decoding) && decode(decoding, file);
    free(buffer.data);
    return read;
}

static bool knows_head(const uint8_t head[FTEX_IMAGE_HEAD_SIZE])
{
    return memcmp(head, "RIFF", 4) == 0 && memcmp(head + RIFF_HEAD_SIZE, "WEBP", 4) == 0;
}

const ftex_image_reader ftex_webp_reader = {.kind = "webp",
                                            .knows_head = knows_head,
                                            .state_size = sizeof(ftex_decoding),
                                            .start = start,
                                            .read_whole = read_whole};
