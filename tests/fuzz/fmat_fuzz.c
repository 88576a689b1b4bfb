#include "project/forge/fmat.h"
#include "tests/fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ftex_fmat fmat = {0};
    fuzz_parser(ftex_parse_fmat, &fmat, bytes, size);
    ftex_fmat_release(&fmat);
    return 0;
}
