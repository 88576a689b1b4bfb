#include "tests/fuzz/fuzzing.h"

#define main tool_main
#include "dump/main.c" /* NOLINT(bugprone-suspicious-include) */

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    return fuzz_tool(tool_main,
                     size % 2 ? "a --sheet --out out/ --html out/ --max-size 64 --block 0,0"
                              : "a --format json --upload vulkan --export out/a.ktx2",
                     bytes, size);
}
