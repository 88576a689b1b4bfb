#include "inspect/image/image.h"
#include "tests/fuzz/fuzzing.h"

enum { MOST_TEXELS = 1 << 20 }; /* larger ones only slow the search */

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ftex_input input = fuzz_input(bytes, size);
    ftex_image image;
    ftex_error error;
    if (ftex_image_read(&image, &input, &error)) {
        unsigned reduction = image.reducible ? 1U << size % 4 : 1;
        if (image.width * image.height <= MOST_TEXELS)
            ftex_texture_close(ftex_image_decode(&image, reduction, &error));
        ftex_image_free(&image);
    }
    ftex_input_close(&input);
    return 0;
}
