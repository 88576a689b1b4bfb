/* Turns GOLDEN and NEW into pairs of files. */
#ifndef FTEX_GOLDEN_PAIRING_H
#define FTEX_GOLDEN_PAIRING_H

#include "inspect/compare/comparison.h"
#include "support/os/search.h"

/* The strings are borrowed. */
typedef struct ftex_pair_paths {
    const char *name;             /* what reports call the pair */
    const char *path[FTEX_SIDES]; /* NULL for a side that is not there */
    bool are_copies; /* git's, made elsewhere; `name` is the file's place in its project */
} ftex_pair_paths;

/* Starts zeroed. */
typedef struct ftex_pairing {
    ftex_pair_paths *pairs; /* sorted by name */
    size_t count;
    const char *golden_folder; /* NULL unless two trees were paired */
    const char *golden_file;   /* where the golden of two files is, or is to be */
    ftex_strings joined;       /* paths that a folder and the other side's name gave */
    ftex_search searches[FTEX_SIDES];
} ftex_pairing;

/* Takes two trees, two files, or a file and the folder that holds its namesake. What cannot be
 * listed is left in the searches' problems. Only when `creating` may the golden be missing. */
void ftex_pair_up(ftex_pairing *pairing, const char *golden, const char *new,
                  const ftex_strings *excludes, bool creating);

/* Takes the 7 or 9 arguments that git gives an external diff. */
void ftex_pair_from_git(ftex_pairing *pairing, const ftex_strings *arguments);

void ftex_pairing_free(ftex_pairing *pairing);

#endif
