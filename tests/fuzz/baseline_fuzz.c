#include "lint/baseline.h"
#include "tests/fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ftex_baseline baseline = {0};
    fuzz_parser(ftex_parse_baseline, &baseline, bytes, size);
    ftex_baseline_free(&baseline);
    return 0;
}
