/* The pairs that a run is to compare. */
#ifndef FTEX_GOLDEN_PAIR_LIST_H
#define FTEX_GOLDEN_PAIR_LIST_H

#include "inspect/compare/comparison.h"
#include "project/gltf/model.h"
#include "support/os/search.h"

/* The strings are borrowed. */
typedef struct ftex_pair_paths {
    const char *name;             /* what reports call the pair */
    const char *path[FTEX_SIDES]; /* NULL for a side that is not there */
    bool are_copies; /* git's, made elsewhere; `name` is the file's place in its project */
    const ftex_model
        *model[FTEX_SIDES]; /* NULL unless the side is an image of the model at its path */
    size_t image[FTEX_SIDES];
} ftex_pair_paths;

/* Starts zeroed. */
typedef struct ftex_pair_list {
    ftex_pair_paths *pairs; /* by name, and a model's by index */
    size_t count;
    const char *golden_root;   /* GOLDEN, as the user gave it */
    const char *golden_folder; /* NULL unless two trees were paired */
    const char *golden_file;   /* where the golden of two files is, or is to be */
    bool golden_holds_sources; /* its images stand in for the textures made from them */
    bool new_has_textures;
    bool are_models; /* GOLDEN and NEW themselves */
    ftex_search searches[FTEX_SIDES];
    ftex_strings kept;
    ftex_model **models; /* that the pairs borrow */
    size_t model_count;
} ftex_pair_list;

void ftex_pair_list_add(ftex_pair_list *list, ftex_pair_paths pair);

/* Takes over a string, for the pairs to borrow. */
const char *ftex_pair_list_keep(ftex_pair_list *list, char *string);

void ftex_pair_list_free(ftex_pair_list *list);

#endif
