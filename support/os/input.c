#include "support/os/input.h"

#include <string.h>

#include "support/os/os.h"

/* Up to this, one read that stays in the cache beats one for each mip and sample. */
enum { READ_WHOLE_UP_TO = 1 << 20 };

static ftex_opener *open_elsewhere;

void ftex_input_set_fallback(ftex_opener *open)
{
    open_elsewhere = open;
}

static bool open_file(ftex_input *input, const char *path, uint64_t whole_up_to, ftex_error *error)
{
    *input = (ftex_input){0};
    int descriptor;
    uint64_t size;
    if (!ftex_os_open(path, &descriptor, &size, error))
        return open_elsewhere && open_elsewhere(input, path, error);
    if (size > whole_up_to) {
        *input = (ftex_input){.size = size, .has_descriptor = true, .descriptor = descriptor};
        return true;
    }
    *input = ftex_input_adopt(ftex_try_alloc(size, error), size);
    bool read = input->owned && ftex_os_read_at(descriptor, 0, input->owned, size, error);
    ftex_os_close(descriptor);
    if (!read)
        ftex_input_close(input);
    return read;
}

bool ftex_input_open(ftex_input *input, const char *path, ftex_error *error)
{
    return open_file(input, path, READ_WHOLE_UP_TO, error);
}

bool ftex_input_open_unread(ftex_input *input, const char *path, ftex_error *error)
{
    return open_file(input, path, 0, error);
}

ftex_input ftex_input_adopt(uint8_t *memory, size_t size)
{
    return (ftex_input){.size = size, .memory = memory, .owned = memory};
}

ftex_input ftex_input_borrow(const void *memory, size_t size)
{
    return (ftex_input){.size = size, .memory = memory ? memory : ""};
}

ftex_input ftex_input_alias(const ftex_input *input)
{
    ftex_input alias = *input;
    alias.owned = NULL;
    alias.has_descriptor = false;
    return alias;
}

void ftex_input_close(ftex_input *input)
{
    if (input->has_descriptor)
        ftex_os_close(input->descriptor);
    free(input->owned);
    *input = (ftex_input){0};
}

static bool check_range(const ftex_input *input, uint64_t offset, uint64_t size, ftex_error *error)
{
    return (offset <= input->size && size <= input->size - offset) ||
           FTEX_FAIL(error, "the file ends too early");
}

bool ftex_input_narrow(ftex_input *input, uint64_t offset, uint64_t size, ftex_error *error)
{
    if (!check_range(input, offset, size, error))
        return false;
    if (input->memory)
        input->memory += offset;
    else
        input->start += offset;
    input->size = size;
    return true;
}

bool ftex_is_lfs_pointer(const ftex_input *input)
{
    static const char *const starts[] = {"version https://git-lfs.", "version https://hawser."};
    char head[32] = {0};
    ftex_error ignored;
    size_t size = (size_t)FTEX_MIN(input->size, sizeof head - 1);
    if (!size || !ftex_input_read(input, 0, head, size, &ignored))
        return false;
    const char *text = head + (strncmp(head, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    for (size_t i = 0; i < FTEX_COUNT(starts); i++)
        if (strncmp(text, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

bool ftex_file_mentions(const char *path, const char *words)
{
    char head[1024 + 1] = {0};
    ftex_input input;
    ftex_error ignored;
    if (ftex_input_open_unread(&input, path, &ignored))
        ftex_input_read(&input, 0, head, (size_t)FTEX_MIN(input.size, sizeof head - 1), &ignored);
    ftex_input_close(&input);
    return strstr(head, words);
}

bool ftex_input_read(const ftex_input *input, uint64_t offset, void *bytes, size_t size,
                     ftex_error *error)
{
    if (!check_range(input, offset, size, error))
        return false;
    if (!input->memory)
        return ftex_os_read_at(input->descriptor, input->start + offset, bytes, size, error);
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
    uint8_t *bytes = ftex_buffer_try_reserve(buffer, size, error);
    return bytes && ftex_input_read(input, offset, bytes, size, error) ? bytes : NULL;
}

bool ftex_inputs_are_equal(const ftex_input *a, const ftex_input *b)
{
    enum { PIECE = 1 << 17 };
    ftex_buffer buffers[2] = {0};
    ftex_error error;
    bool same = a->size == b->size;
    for (uint64_t at = 0; same && at < a->size; at += PIECE) {
        size_t size = (size_t)FTEX_MIN(a->size - at, PIECE);
        const uint8_t *first = ftex_input_view(a, at, size, &buffers[0], &error);
        const uint8_t *second = ftex_input_view(b, at, size, &buffers[1], &error);
        same = first && second && memcmp(first, second, size) == 0;
    }
    free(buffers[0].data);
    free(buffers[1].data);
    return same;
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
