/* Any bytes as blocks of any format. The first byte picks the format, and the second the width. */
#include <string.h>

#include "inspect/codec/astc_tables.h"
#include "inspect/codec/edit.h"
#include "tests/fuzz/fuzzing.h"

static void insist(bool holds)
{
    if (!holds)
        abort();
}

static void check_rgba(const ftex_blocks *blocks, const uint8_t *want)
{
    const size_t stride = (size_t)4 * blocks->width;
    uint8_t *got = ftex_alloc(stride * blocks->height);
    ftex_decode_rgba(blocks, got, stride);
    insist(memcmp(want, got, stride * blocks->height) == 0);
    free(got);
}

/* From a corner that is inside a block, as a rule. */
static void check_planes(const ftex_blocks *blocks, const uint8_t *want)
{
    const uint32_t left = blocks->width / 3, top = blocks->height / 3;
    const ftex_blocks part = ftex_blocks_crop(
        blocks, (ftex_rect){left, top, blocks->width - left, blocks->height - top});
    ftex_buffer buffer = {0};
    const ftex_planes planes = ftex_planes_reserve(&buffer, part.width, part.height);
    ftex_decode_planes(&part, &planes);
    for (unsigned c = 0; c < blocks->format->channels; c++)
        for (uint32_t y = 0; y < part.height; y++)
            for (uint32_t x = 0; x < part.width; x++)
                insist(ftex_planes_row(&planes, c, y)[x] ==
                       want[4 * ((size_t)(top + y) * blocks->width + left + x) + c]);
    free(buffer.data);
}

static void check_hdr_search(const ftex_format *format, const uint8_t *data, size_t size)
{
    for (const uint8_t *block = data; block < data + size; block += FTEX_ASTC_BYTES)
        insist(ftex_astc_any_hdr(format, block, 1) ==
               (ftex_astc_unpack(format, block).profile == FTEX_ASTC_HDR));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < 2)
        return 0;
    const ftex_format *format = &ftex_formats[bytes[0] % ftex_format_count];
    const uint32_t width = bytes[1] + 1U;
    const size_t pitch = ftex_row_pitch(format, width), rows = (size - 2) / pitch;
    if (rows == 0)
        return 0;
    uint8_t *data = memcpy(ftex_alloc(rows * pitch), bytes + 2, rows * pitch);
    const ftex_blocks blocks =
        ftex_whole_blocks(format, data, width, (uint32_t)rows * ftex_block_height(format));
    uint8_t *want = ftex_alloc((size_t)4 * width * blocks.height);
    ftex_reference_decoder.rgba(&blocks, want, (size_t)4 * width);
    check_rgba(&blocks, want);
    check_planes(&blocks, want);
    if (ftex_is_astc(format))
        check_hdr_search(format, data, rows * pitch);

    const unsigned channel = width % FTEX_CHANNELS;
    if (ftex_invert_blocks(format, channel, data, rows * pitch, &(ftex_inversion_loss){0})) {
        insist(ftex_invert_blocks(format, channel, data, rows * pitch, NULL));
        check_rgba(&blocks, want);
    }
    free(want);
    free(data);
    return 0;
}
