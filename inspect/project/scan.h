/* Finding a project's materials and pipelines, wherever they lie in it. */
#ifndef FTEX_INSPECT_PROJECT_SCAN_H
#define FTEX_INSPECT_PROJECT_SCAN_H

#include "inspect/project/tree.h"

/* Adds those that no earlier call has: all in and above a folder, and all in the rest of its
 * project but for hidden folders, node_modules, build trees and other repositories. */
void ftex_scan_project(ftex_tree *tree, ftex_folder *folder, ftex_assets *found);

#endif
