/* cmocka, and what the unit tests share. Tests run from the repository's root. */
#ifndef FTEX_TESTS_HELPERS_TESTING_H
#define FTEX_TESTS_HELPERS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "inspect/texture/texture.h"

/* The next number of a repeatable sequence; any seed will do. */
uint32_t next_random(uint64_t *seed);

/* These allocate the exact size, so that ASan sees any overrun. The caller frees. */
uint8_t *random_bytes(uint64_t *seed, size_t size);
uint8_t *read_whole_file(const char *path, size_t *size);

/* Parses a copy of the bytes as if they were a file of that name. */
ftex_texture *parse_bytes(const uint8_t *bytes, size_t size, const char *name);

/* Selects the next instruction set that this processor has, and is false after the last:
 * for (size_t isa = 0; use_next_isa(&isa);) */
bool use_next_isa(size_t *isa);

#endif
