/* Building strings, and keeping other people's text inert. Returned strings are the caller's. */
#ifndef FTEX_SUPPORT_TEXT_H
#define FTEX_SUPPORT_TEXT_H

#include <stdarg.h>

#include "support/base/base.h"

/* Starts zeroed. `data` is NULL until something is added, then NUL-terminated. */
typedef struct ftex_text {
    char *data;
    size_t length, capacity;
} ftex_text;

void ftex_text_add_bytes(ftex_text *text, const void *bytes, size_t length);
void ftex_text_add(ftex_text *text, const char *string);
FTEX_PRINTF(2, 3) void ftex_text_printf(ftex_text *text, const char *format, ...);

/* Puts a backslash before each character of `special`. */
void ftex_text_add_escaped(ftex_text *text, const char *string, const char *special);

/* Adds valid, printable UTF-8: control characters, text-direction marks and bytes that are not
 * UTF-8 become \xNN. Whatever came from a file or its name goes through this before output. */
void ftex_text_add_printable(ftex_text *text, const char *string);

/* Adds a printable path that starts a line, where "::" would be a command to a CI log. */
void ftex_text_add_leading_path(ftex_text *text, const char *path);

/* Adds one word for a POSIX shell, quoted if need be. A path that starts with '-' gains "./". */
void ftex_text_add_shell_path(ftex_text *text, const char *path);

/* In the pattern, each @ stands for the next word as a quoted path, and each # for the next as it
 * is. */
char *ftex_shell_command(const char *pattern, const char *const *words);
#define FTEX_COMMAND(pattern, ...) ftex_shell_command(pattern, (const char *const[]){__VA_ARGS__})

/* Hands over the string, never NULL, and leaves `text` empty. */
char *ftex_text_take(ftex_text *text);

char *ftex_copy(const char *string);
char *ftex_copy_part(const char *string, size_t length);
char *ftex_printable(const char *string);
void ftex_copy_printable(char *to, size_t size, const char *string); /* cuts between characters */
char *ftex_printable_lines(const char *lines); /* keeps line ends, and ends the last line */
FTEX_PRINTF(1, 2) char *ftex_sprintf(const char *format, ...);
FTEX_PRINTF(1, 0) char *ftex_vsprintf(const char *format, va_list arguments);

/* A number as text, to be used within one expression: printf("%s", ftex_grouped(n).text). */
typedef struct ftex_number {
    char text[32];
} ftex_number;

ftex_number ftex_grouped(uint64_t value);   /* 4,194,304 */
ftex_number ftex_byte_size(uint64_t bytes); /* 5.3 MiB */

/* "s" unless the count is 1. */
const char *ftex_plural(uint64_t count);

/* A key under which names that Windows or macOS would take for the same are equal. */
char *ftex_fold_case(const char *string, size_t length);

/* The position of `value` among choices written as "a|b|c", or -1. */
int ftex_find_choice(const char *choices, const char *value);

/* "unknown KIND 'WORD'; did you mean 'NEAREST'?", for choices written as "a|b|c". */
char *ftex_unknown_word(const char *kind, const char *word, const char *choices);

/* The same on every machine and in every release, since shards and fingerprints rest on it. */
uint64_t ftex_hash(const char *string);

/* An owned list of strings. Starts zeroed. */
typedef struct ftex_strings {
    char **items;
    size_t count;
} ftex_strings;

void ftex_strings_adopt(ftex_strings *strings, char *string);
void ftex_strings_free(ftex_strings *strings);

#endif
