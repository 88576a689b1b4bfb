/* Matching paths against patterns. */
#ifndef FTEX_SUPPORT_GLOB_H
#define FTEX_SUPPORT_GLOB_H

#include "support/base/table.h"

/* `*` and `?` match within one part of a path and `**` across parts. A pattern with no slash may
 * match any one part. A pattern that matches a folder matches all that is in it. */
bool ftex_glob_matches(const char *pattern, const char *path);

/* Any number of patterns, of which a path is tried only against those that share a word with it.
 * Starts zeroed. Any number of threads may match. */
typedef struct ftex_glob_set {
    struct ftex_glob_shelf **shelves;
    size_t count; /* 0 if it is empty */
    ftex_table by_word;
} ftex_glob_set;

void ftex_glob_set_add(ftex_glob_set *set, const char *pattern, size_t label);

/* Gives the labels of the patterns that match, in rising order and perhaps more than once, and
 * returns how many there are. Release `labels` with free(). */
size_t ftex_glob_set_match(const ftex_glob_set *set, const char *path, size_t **labels);

void ftex_glob_set_free(ftex_glob_set *set);

#endif
