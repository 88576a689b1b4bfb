#include "tests/fuzz/fuzzing.h"

#define main tool_main
#include "lint/main.c" /* NOLINT(bugprone-suspicious-include) */

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    /* Pictures are slow, so few inputs get them. */
    static const char *const lines[8] = {
        "a b --previews out",  "a b --format json",   "a b --format sarif",    "a b --format junit",
        "a b --format github", "a b --format gitlab", "a b --format markdown", "a b --role normal"};
    return fuzz_tool(tool_main, lines[size % 8], bytes, size);
}
