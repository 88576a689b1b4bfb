#include "inspect/container/png_invert.h"
#include "tests/fuzz/fuzzing.h"

/* What can be inverted once can be inverted again. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ftex_input png = fuzz_input(bytes, size), once = {0}, twice = {0};
    ftex_error error;
    if (ftex_png_invert_green(&png, &once, &error) && !ftex_png_invert_green(&once, &twice, &error))
        abort();
    ftex_input_close(&png);
    ftex_input_close(&once);
    ftex_input_close(&twice);
    return 0;
}
