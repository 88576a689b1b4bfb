#include "lint/config.h"
#include "tests/fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ftex_config config = {0};
    fuzz_parser(ftex_parse_config, &config, bytes, size);
    if (!ftex_config_excludes(&config, "art/wall_normal.ftex"))
        free(ftex_config_settings(&config, "art/wall_normal.ftex").rules);
    ftex_config_free(&config);
    return 0;
}
