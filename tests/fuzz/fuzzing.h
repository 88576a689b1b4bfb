/* What the libFuzzer targets share. Each NAME_fuzz.c defines the entry point; run.py runs them. */
#ifndef FTEX_TESTS_FUZZ_FUZZING_H
#define FTEX_TESTS_FUZZ_FUZZING_H

#include "support/os/json_reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* A tool's main, in the targets that include it. */
int tool_main(int argc, char **argv);

/* A copy of the exact size, so that ASan sees any overrun. */
ftex_input fuzz_input(const uint8_t *bytes, size_t size);

/* Parses the bytes as a texture file of that name. Aborts unless each sound surface can be read. */
int fuzz_container(const char *name, const uint8_t *bytes, size_t size);

/* Aborts if the parser refuses the bytes and does not say why. */
void fuzz_parser(ftex_parser *parse, void *result, const uint8_t *bytes, size_t size);

/* Takes the bytes as a bundle of files, each after a line "==> a/NAME" or "==> b/NAME". Writes them
 * below the working folder, runs `main` with these space-separated arguments, and removes them. */
int fuzz_tool(int (*main)(int, char **), const char *arguments, const uint8_t *bytes, size_t size);

#endif
