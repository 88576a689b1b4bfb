#include "support/base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "support/base/memory.h"

/* Returns where `length` more bytes and a NUL can be written. */
static char *reserve(ftex_text *text, size_t length)
{
    if (!text->data || text->capacity <= text->length + length) {
        text->capacity = 2 * text->capacity + length + 1;
        text->data = ftex_realloc(text->data, text->capacity);
    }
    return text->data + text->length;
}

void ftex_text_add_bytes(ftex_text *text, const void *bytes, size_t length)
{
    memcpy(reserve(text, length), bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void ftex_text_add(ftex_text *text, const char *string)
{
    ftex_text_add_bytes(text, string, strlen(string));
}

FTEX_PRINTF(2, 0) static void add_formatted(ftex_text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *end = reserve(text, 128);
    size_t room = text->capacity - text->length;
    size_t length = (size_t)vsnprintf(end, room, format, arguments);
    if (length >= room)
        vsnprintf(reserve(text, length), length + 1, format, again);
    text->length += length;
    va_end(again);
}

void ftex_text_printf(ftex_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(text, format, arguments);
    va_end(arguments);
}

void ftex_text_add_escaped(ftex_text *text, const char *string, const char *special)
{
    for (; *string; string++)
        ftex_text_printf(text, "%s%c", strchr(special, *string) ? "\\" : "", *string);
}

/* Returns the length in bytes of the printable character at `string`, or 0. */
static size_t printable_length(const char *string)
{
    if (*string >= ' ' && *string <= '~')
        return string[0] != '#' || string[1] != '#' || string[2] != '['; /* a command to CI logs */
    utf8proc_int32_t code = 0;
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)string, strnlen(string, 4), &code);
    if (length <= 0)
        return 0;
    utf8proc_category_t category = utf8proc_category(code);
    bool hidden = category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
                  category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP ||
                  category == UTF8PROC_CATEGORY_CN;
    return hidden ? 0 : (size_t)length;
}

static size_t printable_span(const char *string)
{
    size_t span = 0;
    for (size_t length; (length = printable_length(string + span)) > 0;)
        span += length;
    return span;
}

void ftex_text_add_printable(ftex_text *text, const char *string)
{
    for (;;) {
        size_t span = printable_span(string);
        ftex_text_add_bytes(text, string, span);
        if (!string[span])
            return;
        ftex_text_printf(text, "\\x%02x", (uint8_t)string[span]);
        string += span + 1;
    }
}

/* A POSIX shell has no escapes for control characters, but printf has. $() would drop a final line
 * feed, which only a folder's name can have. */
static void add_through_printf(ftex_text *text, const char *path)
{
    ftex_text_add(text, "\"$(printf '");
    for (size_t length; *path; path += FTEX_MAX(length, 1)) {
        length = strchr("'\\%", *path) ? 0 : printable_length(path);
        if (length)
            ftex_text_add_bytes(text, path, length);
        else
            ftex_text_printf(text, "\\%03o", (uint8_t)*path);
    }
    ftex_text_add(text, path[-1] == '\n' ? "/')\"" : "')\"");
}

static bool is_printable(const char *string)
{
    for (size_t length; *string && (length = printable_length(string));)
        string += length;
    return !*string;
}

void ftex_text_add_shell_path(ftex_text *text, const char *path)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./";
    char *word = ftex_sprintf("%s%s", path[0] == '-' ? "./" : "", path);
    if (word[0] && !word[strspn(word, plain)]) {
        ftex_text_add(text, word);
    } else if (is_printable(word)) {
        ftex_text_add(text, "'");
        for (const char *at = word; *at; at++)
            ftex_text_add_bytes(text, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
        ftex_text_add(text, "'");
    } else {
        add_through_printf(text, word);
    }
    free(word);
}

char *ftex_shell_command(const char *pattern, const char *const *words)
{
    ftex_text command = {0};
    for (size_t length; pattern[length = strcspn(pattern, "@#")]; pattern += length + 1) {
        ftex_text_add_bytes(&command, pattern, length);
        if (pattern[length] == '@')
            ftex_text_add_shell_path(&command, *words++);
        else
            ftex_text_add(&command, *words++);
    }
    ftex_text_add(&command, pattern);
    return command.data;
}

char *ftex_text_take(ftex_text *text)
{
    ftex_text_add(text, "");
    char *string = text->data;
    *text = (ftex_text){0};
    return string;
}

char *ftex_copy(const char *string)
{
    return ftex_copy_part(string, strlen(string));
}

char *ftex_copy_part(const char *string, size_t length)
{
    ftex_text text = {0};
    ftex_text_add_bytes(&text, string, length);
    return text.data;
}

char *ftex_printable(const char *string)
{
    ftex_text text = {0};
    ftex_text_add_printable(&text, string);
    return text.data;
}

void ftex_copy_printable(char *to, size_t size, const char *string)
{
    char *printable = ftex_printable(string);
    size_t length = strnlen(printable, size - 1);
    while ((printable[length] & 0xC0) == 0x80)
        length--;
    memcpy(to, printable, length);
    to[length] = '\0';
    free(printable);
}

char *ftex_printable_lines(const char *lines)
{
    ftex_text text = {0};
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        char *line = ftex_copy_part(lines, length);
        ftex_text_add_printable(&text, line);
        ftex_text_add(&text, "\n");
        free(line);
        lines += length + (lines[length] == '\n');
    }
    return ftex_text_take(&text);
}

char *ftex_vsprintf(const char *format, va_list arguments)
{
    ftex_text text = {0};
    add_formatted(&text, format, arguments);
    return text.data;
}

char *ftex_sprintf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = ftex_vsprintf(format, arguments);
    va_end(arguments);
    return string;
}

ftex_number ftex_grouped(uint64_t value)
{
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, value);
    ftex_number number = {{0}};
    char *out = number.text;
    for (int i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return number;
}

ftex_number ftex_byte_size(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < FTEX_COUNT(units); unit++)
        size /= 1024;
    ftex_number number;
    snprintf(number.text, sizeof number.text, "%.*f %s", unit > 0, size, units[unit]);
    return number;
}

const char *ftex_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

void ftex_text_add_leading_path(ftex_text *text, const char *path)
{
    ftex_text_add(text, path[strspn(path, " ")] == ':' ? "./" : "");
    ftex_text_add_printable(text, path);
}

char *ftex_fold_case(const char *string, size_t length)
{
    char *lowered = ftex_copy_part(string, length);
    bool is_ascii = true;
    for (char *at = lowered; *at; at++) {
        is_ascii &= !(*at & 0x80);
        *at = (char)tolower((uint8_t)*at);
    }
    uint8_t *folded;
    if (is_ascii || utf8proc_map((uint8_t *)lowered, (utf8proc_ssize_t)length, &folded,
                                 UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE) < 0)
        return lowered;
    free(lowered);
    return (char *)folded;
}

/* Edits that turn `word` into `choice`. Letters that it leaves out count half, so that a part of a
 * name finds the name. */
static size_t edit_cost(const char *word, const char *choice, size_t length)
{
    size_t *costs = ftex_alloc((length + 1) * sizeof *costs);
    for (size_t i = 0; i <= length; i++)
        costs[i] = i;
    for (; *word; word++) {
        size_t diagonal = costs[0];
        costs[0] += 2;
        for (size_t i = 1; i <= length; i++) {
            size_t changed = diagonal + (tolower((uint8_t)*word) == choice[i - 1] ? 0 : 3);
            diagonal = costs[i];
            costs[i] = FTEX_MIN(changed, FTEX_MIN(costs[i] + 2, costs[i - 1] + 1));
        }
    }
    size_t cost = costs[length];
    free(costs);
    return cost;
}

int ftex_find_choice(const char *choices, const char *value)
{
    for (int position = 0; *choices; position++) {
        size_t length = strcspn(choices, "|");
        if (strlen(value) == length && strncmp(choices, value, length) == 0)
            return position;
        choices += length + (choices[length] == '|');
    }
    return -1;
}

char *ftex_unknown_word(const char *kind, const char *word, const char *choices)
{
    char *shown = ftex_copy_part(word, strnlen(word, 80));
    const char *nearest = choices;
    for (size_t least = SIZE_MAX; *choices;) {
        size_t length = strcspn(choices, "|"), cost = edit_cost(shown, choices, length);
        if (cost < least) {
            least = cost;
            nearest = choices;
        }
        choices += length + (choices[length] == '|');
    }
    char *message = ftex_sprintf("unknown %s '%s'; did you mean '%.*s'?", kind, shown,
                                 (int)strcspn(nearest, "|"), nearest);
    free(shown);
    return message;
}

/* FNV-1a, with the high half folded in, since its low bits alone mix poorly. */
uint64_t ftex_hash(const char *string)
{
    uint64_t hash = 0xCBF29CE484222325;
    for (; *string; string++)
        hash = (hash ^ (uint8_t)*string) * 0x100000001B3;
    return hash ^ hash >> 32;
}

void ftex_strings_adopt(ftex_strings *strings, char *string)
{
    FTEX_PUSH(strings->items, strings->count, string);
}

void ftex_strings_free(ftex_strings *strings)
{
    for (size_t i = 0; i < strings->count; i++)
        free(strings->items[i]);
    free(strings->items);
    *strings = (ftex_strings){0};
}
