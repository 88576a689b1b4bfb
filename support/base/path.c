#include "support/base/path.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "support/base/memory.h"
#include "support/base/text.h"

const char *ftex_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *ftex_path_extension(const char *path)
{
    const char *dot = strrchr(ftex_path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

size_t ftex_path_folder_length(const char *path)
{
    size_t length = (size_t)(ftex_path_name(path) - path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return length;
}

char *ftex_path_folder(const char *path)
{
    return ftex_copy_part(path, ftex_path_folder_length(path));
}

char *ftex_path_join(const char *folder, const char *name)
{
    size_t length = strlen(folder), size = strlen(name) + 1;
    char *path = memcpy(ftex_alloc(length + 1 + size), folder, length + 1);
    if (length && path[length - 1] != '/')
        path[length++] = '/';
    memcpy(path + length, name, size);
    return path;
}

char *ftex_path_with_extension(const char *path, const char *extension)
{
    ftex_text changed = {0};
    ftex_text_add_bytes(&changed, path, (size_t)(ftex_path_extension(path) - path));
    ftex_text_add(&changed, extension);
    return changed.data;
}

const char *ftex_path_without_dot(const char *path)
{
    while (path[0] == '.' && path[1] == '/')
        path += 1 + strspn(path + 1, "/");
    return path;
}

static bool has_drive(const char *path)
{
    return isalpha((uint8_t)path[0]) && path[1] == ':';
}

static bool starts_with_drive_root(const char *path)
{
    return has_drive(path) && (!path[2] || path[2] == '/');
}

bool ftex_path_is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || has_drive(path);
}

char *ftex_path_to_uri(const char *path)
{
    ftex_text uri = {0};
    if (starts_with_drive_root(path)) {
        ftex_text_printf(&uri, "file:///%.2s", path);
        path += 2;
    } else if (path[0] == '/') {
        ftex_text_add(&uri, "file://");
    }
    for (; *path; path++)
        if (isalnum((uint8_t)*path) || strchr("/-._~", *path))
            ftex_text_add_bytes(&uri, path, 1);
        else
            ftex_text_printf(&uri, "%%%02X", (uint8_t)*path);
    return ftex_text_take(&uri);
}

char *ftex_path_from_uri(const char *reference)
{
    ftex_text path = {0};
    for (const char *at = reference; *at; at++) {
        char byte = *at;
        if (byte == '%' && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2])) {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        ftex_text_add_bytes(&path, &byte, 1);
    }
    return ftex_text_take(&path);
}

static bool is_dots(const char *part, size_t dots)
{
    return strspn(part, ".") == dots && (!part[dots] || part[dots] == '/');
}

char *ftex_path_parent(const char *folder)
{
    const char *name = ftex_path_name(folder);
    if (!is_dots(name, 1))
        return !name[0] || is_dots(name, 2) ? ftex_path_join(folder, "..")
                                            : ftex_path_folder(folder);
    char *same = ftex_path_folder(folder), *parent = ftex_path_parent(same);
    free(same);
    return parent;
}

size_t ftex_path_anchor_length(const char *path)
{
    size_t length = starts_with_drive_root(path) ? 2 : path[0] == '/' && path[1] != '/';
    for (const char *part = path; *part; part += *part == '/') {
        if (is_dots(part, 2))
            length = (size_t)(part - path) + 2;
        part += strcspn(part, "/");
    }
    return length;
}

char *ftex_path_resolve(const char *folder, const char *path)
{
    bool is_absolute = path[0] == '/' || starts_with_drive_root(path);
    char *whole = is_absolute ? ftex_copy(path) : ftex_path_join(folder, path);
    size_t root = strspn(whole, "/"), end = root;
    for (const char *part = whole + root; *part; part += *part == '/') {
        size_t length = strcspn(part, "/");
        if (is_dots(part, 2)) {
            while (end > root && whole[--end] != '/')
                continue;
        } else if (length && !is_dots(part, 1)) {
            if (end > root)
                whole[end++] = '/';
            memmove(whole + end, part, length);
            end += length;
        }
        part += length;
    }
    whole[end] = '\0';
    return whole;
}

char *ftex_path_between(const char *from, const char *to)
{
    for (;;) {
        from += strspn(from, "/");
        to += strspn(to, "/");
        size_t length = strcspn(from, "/");
        if (!length || length != strcspn(to, "/") || strncmp(from, to, length) != 0)
            break;
        from += length;
        to += length;
    }
    ftex_text way = {0};
    for (; *from; from += *from == '/') {
        from += strcspn(from, "/");
        ftex_text_add(&way, *from || *to ? "../" : "..");
    }
    ftex_text_add(&way, to);
    return way.data;
}

bool ftex_path_ends_with(const char *path, const char *suffix)
{
    size_t length = strlen(path), suffix_length = strlen(suffix);
    if (length < suffix_length)
        return false;
    /* A search asks this several times of every name, and the last letter settles most. */
    const char *ending = path + length - suffix_length;
    return (!suffix_length ||
            (ending[suffix_length - 1] | 32) == (suffix[suffix_length - 1] | 32)) &&
           strcasecmp(ending, suffix) == 0;
}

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
