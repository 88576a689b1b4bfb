#include "inspect/project/pipeline.h"
#include "tests/fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ftex_mapping mapping = {0};
    fuzz_parser(ftex_parse_pipeline, &mapping, bytes, size);
    ftex_mapping_free(&mapping);
    return 0;
}
