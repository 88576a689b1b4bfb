#include "inspect/container/draft.h"

#include <string.h>

uint8_t *ftex_draft_extend(ftex_draft *draft, uint64_t size, ftex_error *error)
{
    const size_t start = (size_t)draft->size;
    if (size > SIZE_MAX / 2 - start) {
        ftex_error_set_out_of_memory(error, 0);
        return NULL;
    }
    if (!draft->bytes || start + size > draft->capacity) {
        const size_t capacity = FTEX_MAX(start + (size_t)size + 1, start + start / 2);
        uint8_t *bytes = ftex_try_realloc(draft->bytes, capacity, error);
        if (!bytes)
            return NULL;
        draft->bytes = bytes;
        draft->capacity = capacity;
    }
    draft->size += size;
    return draft->bytes + start;
}

bool ftex_draft_add(ftex_draft *draft, const void *bytes, size_t size, ftex_error *error)
{
    if (draft->stream) {
        fwrite(bytes, 1, size, draft->stream);
        draft->size += size;
        return true;
    }
    uint8_t *room = ftex_draft_extend(draft, size, error);
    return room && memcpy(room, bytes, size);
}

bool ftex_draft_copy(ftex_draft *draft, const ftex_input *input, uint64_t offset, uint64_t size,
                     ftex_error *error)
{
    if (!draft->stream) {
        uint8_t *room = ftex_draft_extend(draft, size, error);
        return room && ftex_input_read(input, offset, room, (size_t)size, error);
    }
    ftex_buffer buffer = {0};
    const bool copied = ftex_input_copy(input, offset, size, draft->stream, &buffer, error);
    free(buffer.data);
    draft->size += size;
    return copied;
}

bool ftex_draft_pad(ftex_draft *draft, uint64_t size, ftex_error *error)
{
    static const uint8_t zeros[1024];
    while (draft->size < size)
        if (!ftex_draft_add(draft, zeros, (size_t)FTEX_MIN(size - draft->size, sizeof zeros),
                            error))
            return false;
    return true;
}

bool ftex_draft_splice(ftex_draft *draft, size_t at, size_t removed, size_t added,
                       ftex_error *error)
{
    const size_t rest = (size_t)draft->size - at - removed;
    if (!ftex_draft_extend(draft, added, error))
        return false;
    memmove(draft->bytes + at + added, draft->bytes + at + removed, rest);
    memset(draft->bytes + at, 0, added);
    draft->size -= removed;
    return true;
}

bool ftex_draft_finish(ftex_draft *draft, bool complete, ftex_input *file)
{
    if (complete)
        *file = ftex_input_adopt(draft->bytes, (size_t)draft->size);
    else
        free(draft->bytes);
    *draft = (ftex_draft){0};
    return complete;
}
