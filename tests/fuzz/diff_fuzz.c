#include "tests/fuzz/fuzzing.h"

#define main tool_main
#include "golden/main.c" /* NOLINT(bugprone-suspicious-include) */

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    return fuzz_tool(tool_main,
                     size % 2 ? "a b --report out" : "a b --tolerance encode --format json", bytes,
                     size);
}
