/* How the files of a project lead to its textures. */
#ifndef FTEX_PROJECT_LINKS_H
#define FTEX_PROJECT_LINKS_H

#include "project/tree.h"
#include "validate/use.h"

/* A slot of a material that names a file, or a setting that gives a file a role. */
typedef struct ftex_link {
    /* The reader sets these. Its strings must last as long as the tree. */
    ftex_asset *holder; /* the material, model or file of settings */
    ftex_use use;       /* but for `use.file`, which is the holder's path */
    const char *path;   /* with no escapes left; NULL if the reader has set `file` itself */
    ftex_folder *from;  /* where the path starts; NULL for the holder's folder */
    uint32_t line;      /* in the holder, or 0 */
    bool is_fallback;   /* the loader takes another file first, so this one need not be shipped */
    bool may_be_elsewhere; /* the program chooses where to look, so only other slots can show that
                              its file is missing */
    bool takes_any_name;   /* its file need not have an extension that we know */
    bool is_no_texture;    /* but a buffer, say: it gives no use, job or finding of the core's */
    const void *detail;    /* the reader's own */

    /* Once it is followed. Each may be NULL. */
    ftex_asset *file;       /* the one that it names */
    ftex_asset *via;        /* a file through which an engine gets to another texture instead */
    ftex_asset *texture;    /* the compressed one that is loaded: `file`, or that other */
    bool is_inexact;        /* it gets there only with other letter case or slashes */
    const char *inexact_by; /* if it is something else: "if ..., so"; else NULL */
    bool is_followed;
} ftex_link;

/* Copies a link into the tree and its holder's `links`. It is followed when its holder, or anything
 * in or below the folder that it names, is asked about; and is then among the `linked_by` of the
 * assets that it leads to. One whose `file` is set is there at once. */
ftex_link *ftex_add_link(ftex_tree *tree, ftex_link link);

/* For a link that has no file yet. */
void ftex_set_link_file(ftex_link *link, ftex_asset *file);

/* For a reader whose engine loads something else in place of a followed link's file. Either may be
 * NULL. */
void ftex_lead_link_on(ftex_link *link, ftex_asset *via, ftex_asset *texture);

/* Whether a slot names this very file, and is not merely led on to it. */
bool ftex_is_named_by_slot(const ftex_asset *asset);

/* Follows the links that have a say about these assets, and gives those that it followed. */
ftex_links ftex_follow_links_to(ftex_tree *tree, const ftex_assets *asked);

#endif
