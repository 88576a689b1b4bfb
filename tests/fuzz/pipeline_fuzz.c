#include "project/forge/pipeline.h"
#include "tests/fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ftex_pipeline pipeline = {0};
    fuzz_parser(ftex_parse_pipeline, &pipeline, bytes, size);
    ftex_pipeline_release(&pipeline);
    return 0;
}
