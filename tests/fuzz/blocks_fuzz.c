/* Any bytes as blocks of any format: the vector decoder must equal the reference. The first byte
 * picks the format, and the second the width. */
#include <string.h>

#include "inspect/codec/decode.h"
#include "tests/fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < 2)
        return 0;
    const ftex_format *format = &ftex_formats[bytes[0] % ftex_format_count];
    uint32_t width = bytes[1] + 1U;
    size_t pitch = ftex_row_pitch(format, width), rows = (size - 2) / pitch;
    if (rows == 0)
        return 0;
    ftex_input data = fuzz_input(bytes + 2, rows * pitch);
    ftex_blocks blocks =
        ftex_whole_blocks(format, data.memory, width, (uint32_t)rows * ftex_block_height(format));
    size_t stride = (size_t)4 * width, image = stride * blocks.height;
    uint8_t *want = ftex_alloc(image), *got = ftex_alloc(image);
    ftex_reference_decoder.rgba(&blocks, want, stride);
    ftex_decode_rgba(&blocks, got, stride);
    if (memcmp(want, got, image) != 0)
        abort();
    free(want);
    free(got);
    ftex_input_close(&data);
    return 0;
}
