#include "support/cli/standard_input.h"

#include <errno.h>
#include <string.h>

#include "support/os/os.h"

/* More than this goes to a scratch file, so that a pipe takes little more memory than a path. */
enum { MOST_IN_MEMORY = 32 << 20 };

/* So that an endless stream does not fill the disk. A 16384x16384 BC7 cube map has 2 GiB. */
#define MOST_GIBIBYTES 4

static bool read_piece(uint8_t *bytes, size_t *size, ftex_error *error)
{
    *size = fread(bytes, 1, MOST_IN_MEMORY, stdin);
    return !ferror(stdin) || FTEX_FAIL(error, "%s", strerror(errno));
}

/* `piece` holds the first `size` bytes. */
static bool spool(ftex_input *input, uint8_t *piece, size_t size, ftex_error *error)
{
    input->has_descriptor = ftex_os_open_scratch(&input->descriptor, error);
    if (!input->has_descriptor)
        return false;
    while (size) {
        if (input->size + size > (uint64_t)MOST_GIBIBYTES << 30)
            return FTEX_FAIL(error, "standard input has more than %d GiB; name the file instead",
                             MOST_GIBIBYTES);
        if (!ftex_os_write_at(input->descriptor, input->size, piece, size, error))
            return false;
        input->size += size;
        if (!read_piece(piece, &size, error))
            return false;
    }
    return true;
}

bool ftex_open_operand(ftex_input *input, const char *path, ftex_error *error)
{
    if (!ftex_is_standard_input(path))
        return ftex_input_open(input, path, error);
    *input = (ftex_input){0};
    if (ftex_os_is_terminal(stdin))
        return FTEX_FAIL(error, "standard input is a terminal; pipe a texture into it");
    size_t size;
    uint8_t *piece = ftex_try_alloc(MOST_IN_MEMORY, error);
    bool read = piece && read_piece(piece, &size, error);
    if (read && size < MOST_IN_MEMORY) {
        *input = ftex_input_adopt(piece, size);
        return true;
    }
    read = read && spool(input, piece, size, error);
    free(piece);
    if (!read)
        ftex_input_close(input);
    return read;
}
