/* Matching paths against patterns. */
#ifndef FTEX_SUPPORT_GLOB_H
#define FTEX_SUPPORT_GLOB_H

#include "support/base/base.h"

/* `*` and `?` match within one part of a path and `**` across parts. A pattern with no slash may
 * match any one part. A pattern that matches a folder matches all that is in it. */
bool ftex_glob_matches(const char *pattern, const char *path);

#endif
