#include "support/input.h"

#include <string.h>

#include "support/os.h"

enum { READ_WHOLE_UP_TO = 128 << 10 };

bool ftex_input_open(ftex_input *input, const char *path, ftex_error *error)
{
    *input = (ftex_input){0};
    int descriptor;
    uint64_t size;
    if (!ftex_os_open(path, &descriptor, &size, error))
        return false;
    if (size > READ_WHOLE_UP_TO) {
        *input = (ftex_input){.size = size, .has_descriptor = true, .descriptor = descriptor};
        return true;
    }
    *input = ftex_input_adopt(ftex_alloc(size), size);
    bool read = ftex_os_read_at(descriptor, 0, input->memory, size, error);
    ftex_os_close(descriptor);
    if (!read)
        ftex_input_close(input);
    return read;
}

ftex_input ftex_input_adopt(uint8_t *memory, size_t size)
{
    return (ftex_input){.size = size, .memory = memory};
}

void ftex_input_close(ftex_input *input)
{
    if (input->has_descriptor)
        ftex_os_close(input->descriptor);
    free(input->memory);
    *input = (ftex_input){0};
}

static bool check_range(const ftex_input *input, uint64_t offset, size_t size, ftex_error *error)
{
    return (offset <= input->size && size <= input->size - offset) ||
           FTEX_FAIL(error, "the file ends too early");
}

bool ftex_input_read(const ftex_input *input, uint64_t offset, void *bytes, size_t size,
                     ftex_error *error)
{
    if (!check_range(input, offset, size, error))
        return false;
    if (!input->memory)
        return ftex_os_read_at(input->descriptor, offset, bytes, size, error);
    memcpy(bytes, input->memory + offset, size);
    return true;
}

const uint8_t *ftex_input_view(const ftex_input *input, uint64_t offset, size_t size,
                               ftex_buffer *buffer, ftex_error *error)
{
    if (!check_range(input, offset, size, error))
        return NULL;
    if (input->memory)
        return input->memory + offset;
    uint8_t *bytes = ftex_buffer_reserve(buffer, size);
    return ftex_os_read_at(input->descriptor, offset, bytes, size, error) ? bytes : NULL;
}

bool ftex_input_copy(const ftex_input *input, uint64_t offset, uint64_t size, FILE *stream,
                     ftex_buffer *buffer, ftex_error *error)
{
    enum { CHUNK = 256 << 10 };
    for (uint64_t done = 0; done < size && !ferror(stream); done += CHUNK) {
        size_t count = (size_t)FTEX_MIN(size - done, CHUNK);
        const uint8_t *bytes = ftex_input_view(input, offset + done, count, buffer, error);
        if (!bytes)
            return false;
        fwrite(bytes, 1, count, stream);
    }
    return true;
}
