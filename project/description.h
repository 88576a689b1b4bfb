/* All that a project says of one file, or of one image inside a file. */
#ifndef FTEX_PROJECT_DESCRIPTION_H
#define FTEX_PROJECT_DESCRIPTION_H

#include "project/tree.h"
#include "validate/context.h"

/* Starts zeroed. The context borrows from the rest, so it must not be moved once it is made. Its
 * `facts` are the description itself. */
typedef struct ftex_description {
    ftex_context context;

    /* The caller may set these first, and the context's name and policy. */
    const ftex_texture *texture; /* the file itself, if it is open */
    ftex_budget *budget;         /* for decoding the source */

    const ftex_asset *asset; /* the file, or the one that holds the image */
    bool is_embedded;
    /* If the context describes a texture that the file leads to in vain: its path from there. */
    const char *missing;
    ftex_use *uses; /* the weightiest first; the context has them once all readers have spoken */
    size_t use_count;

    /* The source: a file, or bytes that a reader puts here itself, with the context's
     * `source.path` to call them by. */
    const ftex_asset *source;
    ftex_input source_bytes;
    bool source_is_fallback; /* a model loads it where it cannot load the texture */

    /* A texture whose faults would explain a project file's finding. If the run reports on it too,
     * whoever runs it says so, and under which settings; their `rules` are owned. */
    const ftex_asset *suspect;
    bool is_suspect_reported;
    ftex_settings suspect_settings;

    void *detail; /* for the hooks of the reader that set them; released with free() */
    ftex_strings kept;
} ftex_description;

/* Appends a use, unless an earlier one asks the same of the texture. */
void ftex_add_use(ftex_description *description, ftex_use use);

/* Appends the uses of the links that lead to an asset. A later reader's come first. */
void ftex_add_linked_uses(ftex_description *description, const ftex_asset *asset);

/* Makes a file the source, in place of any other. If it is NULL, `is_ambiguous` says whether that
 * is for want of a way to choose. It is declared if the user or a file of the project names it. */
void ftex_set_source(ftex_description *description, const ftex_asset *image, bool is_declared,
                     bool is_ambiguous);

/* Gives the context its source's picture. Fails only for want of memory: other trouble is the
 * context's.
 */
bool ftex_open_source(ftex_description *description, ftex_error *error);

/* These take over a string, or make an asset's path, for as long as the description lasts. Both
 * accept NULL. */
const char *ftex_keep(ftex_description *description, char *string);
const char *ftex_keep_path(ftex_description *description, const ftex_asset *asset);

void ftex_description_free(ftex_description *description);

#endif
