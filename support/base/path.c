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

bool ftex_path_has_drive_root(const char *path)
{
    return has_drive(path) && (!path[2] || path[2] == '/');
}

bool ftex_path_is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || has_drive(path);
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
    size_t length = ftex_path_has_drive_root(path) ? 2 : path[0] == '/' && path[1] != '/';
    for (const char *part = path; *part; part += *part == '/') {
        if (is_dots(part, 2))
            length = (size_t)(part - path) + 2;
        part += strcspn(part, "/");
    }
    return length;
}

char *ftex_path_resolve(const char *folder, const char *path)
{
    bool is_absolute = path[0] == '/' || ftex_path_has_drive_root(path);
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

const char *ftex_path_below(const char *outer, const char *inner)
{
    size_t length = strlen(outer);
    length -= length && outer[length - 1] == '/';
    if (strncmp(outer, inner, length) != 0 || (inner[length] && inner[length] != '/'))
        return NULL;
    return inner + length + (inner[length] == '/');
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
