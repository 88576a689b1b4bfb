#include "support/base/glob.h"

#include <string.h>

#include "support/base/memory.h"
#include "support/base/path.h"

/* Moves every position that the pattern has reached past its next token, whose length it returns.
 * Keeping all positions at once bounds the time; backtracking would not. */
static size_t advance(const char *token, const char *path, size_t length, bool *reached)
{
    if (token[0] != '*') {
        for (size_t i = length; i > 0; i--)
            reached[i] =
                reached[i - 1] && (token[0] == '?' ? path[i - 1] != '/' : path[i - 1] == token[0]);
        reached[0] = false;
        for (size_t i = 1; token[0] == '?' && i < length; i++)
            reached[i + 1] |= reached[i] && (path[i] & 0xC0) == 0x80; /* the rest of a character */
        return 1;
    }
    bool crosses = token[1] == '*', whole_folders = crosses && token[2] == '/', running = false;
    for (size_t i = 1; i <= length; i++) {
        running = (running || reached[i - 1]) && (crosses || path[i - 1] != '/');
        reached[i] |= running && (!whole_folders || path[i - 1] == '/');
    }
    return 1 + crosses + whole_folders;
}

bool ftex_glob_matches(const char *pattern, const char *path)
{
    const char *end = pattern + strlen(pattern);
    while (end > pattern && end[-1] == '/')
        end--;
    bool anchored = memchr(pattern, '/', (size_t)(end - pattern));
    pattern = ftex_path_without_dot(pattern);
    path = ftex_path_without_dot(path);
    pattern += pattern[0] == '/' && path[0] != '/';

    size_t length = strlen(path);
    bool *reached = ftex_alloc(length + 1);
    for (size_t i = 0; i <= length; i++)
        reached[i] = i == 0 || (!anchored && path[i - 1] == '/');
    while (pattern < end)
        pattern += advance(pattern, path, length, reached);
    bool matches = reached[length];
    for (size_t i = 1; i < length; i++)
        matches |= reached[i] && path[i] == '/';
    free(reached);
    return matches;
}
