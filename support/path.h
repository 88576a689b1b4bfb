/* Paths as text, with '/' separators. Nothing here looks at a disk. `char *` results are owned. */
#ifndef FTEX_SUPPORT_PATH_H
#define FTEX_SUPPORT_PATH_H

#include "support/base.h"

const char *ftex_path_name(const char *path);      /* "a/b.c" gives "b.c" */
const char *ftex_path_extension(const char *path); /* "a/b.c" gives ".c"; "a.b/c" gives "" */
char *ftex_path_folder(const char *path);          /* "a/b.c" gives "a"; "b.c" gives "" */
char *ftex_path_join(const char *folder, const char *name); /* a folder of "" adds nothing */
char *ftex_path_with_extension(const char *path, const char *extension);
const char *ftex_path_without_dot(const char *path); /* "./a" gives "a" */

/* On any system: it starts with either slash or a drive letter. */
bool ftex_path_is_absolute(const char *path);

/* Percent-encoded; a relative path gives a relative reference. */
char *ftex_path_to_uri(const char *path);

/* In any ASCII letter case. */
bool ftex_path_ends_with(const char *path, const char *suffix);

/* `*` and `?` match within one part of a path and `**` across parts. A pattern with no slash may
 * match any one part. A pattern that matches a folder matches all that is in it. */
bool ftex_glob_matches(const char *pattern, const char *path);

#endif
