#include "project/forge/sidecar.h"
#include "tests/fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ftex_sidecar sidecar = {0};
    fuzz_parser(ftex_parse_sidecar, &sidecar, bytes, size);
    ftex_sidecar_release(&sidecar);
    return 0;
}
