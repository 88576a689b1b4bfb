/* What the projects around some files say of them. What is gathered about an asset depends on the
 * files alone, not on which others were asked about. */
#ifndef FTEX_PROJECT_PROJECT_H
#define FTEX_PROJECT_PROJECT_H

#include "project/reader.h"

ftex_tree *ftex_project_new(void);
void ftex_project_free(ftex_tree *tree);

/* Reads, on all threads, all that has a say about these assets. Then any thread may describe them.
 */
void ftex_project_gather(ftex_tree *tree, const ftex_assets *assets);

/* Each fills in a zeroed description. The second is for an image of a file that its reader's
 * `embedding` has opened. */
void ftex_describe(const ftex_asset *asset, ftex_description *description);
void ftex_describe_embedded(const ftex_asset *file, void *opened, size_t index,
                            ftex_description *description);

/* The role that the project gives a described file of this format, which may be NULL. */
ftex_role_claim ftex_described_role(const ftex_description *description, const ftex_format *format);

/* These gather by themselves, and any thread may call them: they take turns. The description lasts
 * no longer than the tree. */
void ftex_describe_path(ftex_tree *tree, const char *path, ftex_description *description);
bool ftex_is_build_step(ftex_tree *tree, const char *path);

#endif
