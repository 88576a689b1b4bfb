/* The checks behind the project rules, which rules/project.c describes. */
#ifndef FTEX_VALIDATE_PROJECT_H
#define FTEX_VALIDATE_PROJECT_H

#include "inspect/project/project.h"
#include "validate/entry.h"

/* For a sidecar or a material. `role` is what the user says its texture is, if anything. */
void ftex_check_project_file(const ftex_asset *asset, ftex_role role, ftex_entry *entry);

/* All the checks of a texture: ftex_check_texture's, told what the project knows, and the
 * project's own. `expected` holds what the user says. Fails only if it cannot be read. */
bool ftex_check_in_project(const ftex_asset *asset, const ftex_texture *texture,
                           ftex_expectations expected, bool use_sources, ftex_entry *entry,
                           ftex_error *error);

#endif
