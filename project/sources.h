/* Which image a texture is made from, and which files are made from an image, where a mapping ties
 * a folder of sources to a folder of outputs. These calls are for one thread. */
#ifndef FTEX_PROJECT_SOURCES_H
#define FTEX_PROJECT_SOURCES_H

#include "project/tree.h"

/* What is made from SOURCE_DIR/REL/NAME goes to OUTPUT_DIR/REL/NAME. Both are owned, have '/'
 * separators, and start from the folder of the file that states them. */
typedef struct ftex_mapping {
    char *source_dir, *output_dir;
} ftex_mapping;

void ftex_mapping_free(ftex_mapping *mapping);

/* The mappings that the user states for a folder. Zeroed, there is none. */
typedef struct ftex_stated_mappings {
    const char *folder; /* absolute; their paths start here */
    const ftex_mapping *items;
    size_t count;
} ftex_stated_mappings;

typedef ftex_stated_mappings ftex_mapping_finder(void *context, const ftex_folder *folder);

/* The user's mappings come before those that a reader adds from a file of settings. */
void ftex_use_stated_mappings(ftex_tree *tree, ftex_mapping_finder *find, void *context);
void ftex_add_mapping(ftex_tree *tree, const ftex_asset *settings, const ftex_mapping *mapping);
void ftex_free_mappings(ftex_tree *tree);

/* The source of an output, by its stem. `stated` is the name that some file gives the source, or
 * NULL. It chooses among images of that stem, and counts for another stem only if there is none:
 * the file may be a copy of another's. */
ftex_mapped_source ftex_find_mapped_source(ftex_tree *tree, const ftex_asset *output,
                                           const char *stated);

/* Adds the textures of an image's stem, and the files that describe it: beside the image, and
 * where its folder is mapped to. */
void ftex_add_made_from(ftex_tree *tree, const ftex_asset *image, ftex_assets *made);

/* The file at this path in a folder of outputs that a file of settings in `near`'s project states.
 * NULL if no such folder has it, or several do. */
ftex_asset *ftex_find_only_output(ftex_tree *tree, ftex_folder *near, const char *path);

/* Adds "PATH: cause" for each file of settings whose folder of sources was looked for, on behalf of
 * an output, and does not exist. */
void ftex_list_absent_sources(const ftex_tree *tree, ftex_strings *problems);

/* Whether a folder of a mapping exists, in any letter case. */
bool ftex_mapped_folder_exists(ftex_tree *tree, const char *start, const char *folder);

/* The one image beside an asset that has its stem, or NULL. Any thread may call this. */
const ftex_asset *ftex_image_beside(const ftex_asset *asset, bool *is_ambiguous);

#endif
