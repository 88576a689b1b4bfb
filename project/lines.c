#include "project/lines.h"

#include <string.h>

#include "support/base/text.h"

/* Moves what is left to the front of the buffer, and reads more behind it. */
static bool refill(ftex_lines *lines)
{
    const size_t left = lines->end - lines->start;
    const size_t size =
        (size_t)FTEX_MIN(lines->capacity - left, lines->input->size - lines->bytes_read);
    memmove(lines->buffer, lines->buffer + lines->start, left);
    if (!ftex_input_read(lines->input, lines->bytes_read, lines->buffer + left, size,
                         &lines->refusal->error)) {
        lines->refusal->kind = FTEX_REFUSED_UNREADABLE;
        return false;
    }
    lines->start = 0;
    lines->end = left + size;
    lines->bytes_read += size;
    return !memchr(lines->buffer + left, '\0', size) ||
           FTEX_REFUSE(lines->refusal, FTEX_REFUSED_INVALID, "it is not UTF-8 text");
}

ftex_lines ftex_lines_open(const ftex_input *input, uint64_t largest, ftex_refusal *refusal)
{
    ftex_lines lines = {.input = input, .refusal = refusal};
    lines.capacity = (size_t)FTEX_MIN(input->size, FTEX_LONGEST_LINE);
    lines.buffer = ftex_alloc(lines.capacity + 1);
    if (input->size > largest)
        (void)FTEX_REFUSE(refusal, FTEX_REFUSED_PAST_LIMIT, "it is larger than the limit of %s",
                          ftex_byte_size(largest).text);
    else if (ftex_is_lfs_pointer(input))
        (void)FTEX_REFUSE(refusal, FTEX_REFUSED_LFS_POINTER, "it is a Git LFS pointer");
    else if (input->size && refill(&lines) && lines.end >= 3 &&
             memcmp(lines.buffer, "\xEF\xBB\xBF", 3) == 0)
        lines.start = 3;
    return lines;
}

static char *find_line_end(const ftex_lines *lines)
{
    return memchr(lines->buffer + lines->start, '\n', lines->end - lines->start);
}

bool ftex_next_line(ftex_lines *lines)
{
    if (lines->refusal->kind)
        return false;
    char *end = find_line_end(lines);
    if (!end && lines->bytes_read < lines->input->size) {
        if (!refill(lines))
            return false;
        end = find_line_end(lines);
    }
    if (lines->start == lines->end)
        return false;

    const size_t left = lines->end - lines->start;
    lines->is_rest = lines->is_cut;
    lines->is_cut = !end && lines->bytes_read < lines->input->size;
    lines->number += !lines->is_rest;
    lines->offset = lines->bytes_read - left;
    lines->text = lines->buffer + lines->start;
    lines->length = end ? (size_t)(end - lines->text) : left;
    lines->start += lines->length + (end != NULL);
    while (lines->length && lines->text[lines->length - 1] == '\r')
        lines->length--;
    lines->text[lines->length] = '\0';
    return lines->text[0] != '<' || lines->is_rest || strncmp(lines->text, "<<<<<<< ", 8) != 0 ||
           ftex_refuse_line(lines, "a merge conflict is not resolved");
}

bool ftex_refuse_line(ftex_lines *lines, const char *format, ...)
{
    if (lines->refusal->kind)
        return false;
    va_list arguments;
    va_start(arguments, format);
    char *cause = ftex_vsprintf(format, arguments);
    va_end(arguments);
    lines->refusal->line = FTEX_MAX(lines->number, 1);
    (void)FTEX_REFUSE(lines->refusal, FTEX_REFUSED_INVALID, "line %u: %s",
                      (unsigned)lines->refusal->line, cause);
    free(cause);
    return false;
}

bool ftex_lines_close(ftex_lines *lines)
{
    free(lines->buffer);
    lines->buffer = lines->text = NULL;
    return !lines->refusal->kind;
}

bool ftex_is_one_of(const char *word, const char *words)
{
    const size_t length = strlen(word);
    for (const char *at = words; length && *at && (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}
