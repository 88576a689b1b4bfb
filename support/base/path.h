/* Paths as text, with '/' separators. Nothing here looks at a disk. `char *` results are owned. */
#ifndef FTEX_SUPPORT_PATH_H
#define FTEX_SUPPORT_PATH_H

#include "support/base/base.h"

const char *ftex_path_name(const char *path);      /* "a/b.c" gives "b.c" */
const char *ftex_path_extension(const char *path); /* "a/b.c" gives ".c"; "a.b/c" gives "" */
char *ftex_path_folder(const char *path);          /* "a/b.c" gives "a"; "b.c" gives "" */
size_t ftex_path_folder_length(const char *path);
char *ftex_path_join(const char *folder, const char *name); /* a folder of "" adds nothing */
char *ftex_path_with_extension(const char *path, const char *extension);
const char *ftex_path_without_dot(const char *path); /* "./a" gives "a" */

/* On any system: it starts with either slash or a drive letter. */
bool ftex_path_is_absolute(const char *path);
bool ftex_path_has_drive_root(const char *path); /* "C:" or "C:/a", but not "C:a" */

/* Of a folder: "a/b" gives "a", "" gives "..", and ".." gives "../..". */
char *ftex_path_parent(const char *folder);

/* The length of the start of a path that only the system can resolve: up to its last ".." part,
 * which may follow a link, or else its root, which Windows spells in several ways. May be 0. */
size_t ftex_path_anchor_length(const char *path);

/* A path as seen from an absolute folder, with no ".", ".." or doubled slash left. */
char *ftex_path_resolve(const char *folder, const char *path);

/* The part of a resolved path below another: "" if they are the same, NULL if it lies elsewhere. */
const char *ftex_path_below(const char *outer, const char *inner);

/* The way from one resolved path to another; "" if they are the same. */
char *ftex_path_between(const char *from, const char *to);

/* "._NAME", in which macOS keeps NAME's attributes in archives and on other file systems. */
static inline bool ftex_is_resource_fork(const char *name)
{
    return name[0] == '.' && name[1] == '_';
}

/* In any ASCII letter case. */
bool ftex_path_ends_with(const char *path, const char *suffix);

#endif
