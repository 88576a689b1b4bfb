#include "project/gltf/material.h"
#include "tests/fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ftex_material material = {0};
    fuzz_parser(ftex_parse_fmat, &material, bytes, size);
    ftex_material_free(&material);
    return 0;
}
