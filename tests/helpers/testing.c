#include "tests/helpers/testing.h"

#include <string.h>

#include "support/base/cpu.h"

uint32_t next_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 32);
}

uint8_t *random_bytes(uint64_t *seed, size_t size)
{
    uint8_t *bytes = ftex_alloc(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)next_random(seed);
    return bytes;
}

uint8_t *read_whole_file(const char *path, size_t *size)
{
    ftex_input input;
    ftex_error error;
    if (!ftex_input_open(&input, path, &error))
        fail_msg("%s: %s", path, error.message);
    *size = input.size;
    uint8_t *bytes = ftex_alloc(*size);
    assert_true(ftex_input_read(&input, 0, bytes, *size, &error));
    ftex_input_close(&input);
    return bytes;
}

ftex_texture *parse_bytes(const uint8_t *bytes, size_t size, const char *name)
{
    uint8_t *copy = memcpy(ftex_alloc(size), bytes, size);
    ftex_error error;
    ftex_texture *texture = ftex_texture_parse(ftex_input_adopt(copy, size), name, &error);
    assert_non_null(texture);
    return texture;
}

bool use_next_isa(size_t *isa)
{
    ftex_error error;
    const char *name = ftex_isa_name((*isa)++);
    return name && ftex_use_isa(name, &error);
}
