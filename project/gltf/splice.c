#include "project/gltf/splice.h"

#include <string.h>

enum { PIECE = 256 << 10 };

void ftex_splices_add(ftex_splices *splices, ftex_splice splice)
{
    splice.order = splices->count;
    FTEX_PUSH(splices->items, splices->count, splice);
}

void ftex_splices_add_text(ftex_splices *splices, uint64_t offset, uint64_t removed, char *text)
{
    ftex_splices_add(splices,
                     (ftex_splice){.offset = offset,
                                   .removed = removed,
                                   .bytes = ftex_input_adopt((uint8_t *)text, strlen(text))});
}

void ftex_splices_free(ftex_splices *splices)
{
    for (size_t i = 0; i < splices->count; i++)
        ftex_input_close(&splices->items[i].bytes);
    free(splices->items);
    *splices = (ftex_splices){0};
}

int64_t ftex_splice_growth(const ftex_splice *splice)
{
    return (int64_t)(splice->zeros_before + splice->bytes.size + splice->zeros_after) -
           (int64_t)splice->removed;
}

int64_t ftex_splices_growth(const ftex_splices *splices)
{
    int64_t growth = 0;
    for (size_t i = 0; i < splices->count; i++)
        growth += ftex_splice_growth(&splices->items[i]);
    return growth;
}

typedef struct copier {
    ftex_splice_sink *sink;
    void *context;
    ftex_buffer buffer;
    ftex_error *error;
} copier;

/* With no input, copies zeros. */
static bool copy(copier *to, const ftex_input *input, uint64_t start, uint64_t end)
{
    for (uint64_t at = start; at < end; at += PIECE) {
        const size_t size = (size_t)FTEX_MIN(end - at, PIECE);
        const uint8_t *bytes = input ? ftex_input_view(input, at, size, &to->buffer, to->error)
                                     : memset(ftex_buffer_reserve(&to->buffer, size), 0, size);
        if (!bytes || !to->sink(to->context, bytes, size, to->error))
            return false;
    }
    return true;
}

static int by_offset(const void *a, const void *b)
{
    const ftex_splice *first = a, *second = b;
    if (first->offset != second->offset)
        return first->offset < second->offset ? -1 : 1;
    if (!first->removed != !second->removed)
        return first->removed ? 1 : -1;
    return (first->order > second->order) - (first->order < second->order);
}

bool ftex_splices_apply(ftex_splices *splices, const ftex_input *original, ftex_splice_sink *sink,
                        void *context, ftex_error *error)
{
    if (splices->count)
        qsort(splices->items, splices->count, sizeof *splices->items, by_offset);
    copier to = {.sink = sink, .context = context, .error = error};
    uint64_t at = 0;
    bool copied = true;
    for (size_t i = 0; copied && i < splices->count; i++) {
        const ftex_splice *splice = &splices->items[i];
        copied = (at <= splice->offset || FTEX_FAIL(error, "two of its parts overlap")) &&
                 copy(&to, original, at, splice->offset) &&
                 copy(&to, NULL, 0, splice->zeros_before) &&
                 copy(&to, &splice->bytes, 0, splice->bytes.size) &&
                 copy(&to, NULL, 0, splice->zeros_after);
        at = splice->offset + splice->removed;
    }
    copied = copied && copy(&to, original, at, original->size);
    free(to.buffer.data);
    return copied;
}
