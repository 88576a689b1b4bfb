/* Finding a project's own files, wherever they lie in it. */
#ifndef FTEX_PROJECT_SCAN_H
#define FTEX_PROJECT_SCAN_H

#include "project/tree.h"

/* Adds those that no earlier call has: all in and above a folder, and all in the rest of its
 * project but for hidden folders, node_modules, folders that are left out and other
 * repositories. An engine's files go to their root's `unlinked` instead. */
void ftex_scan_project(ftex_tree *tree, ftex_folder *folder, ftex_assets *found);

#endif
