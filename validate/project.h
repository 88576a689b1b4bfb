/* The checks behind the project rules, which rules/project.c describes. */
#ifndef FTEX_VALIDATE_PROJECT_H
#define FTEX_VALIDATE_PROJECT_H

#include "inspect/project/project.h"
#include "validate/entry.h"

/* For a sidecar or a material. `role` is what the user says its texture is, if anything. */
void ftex_check_project_file(const ftex_asset *asset, ftex_role role, bool use_sources,
                             ftex_entry *entry);

/* All the checks of a texture: ftex_check_texture's, told what the project knows, and the
 * project's own. `expected` holds what the user says. Fails only if it cannot be read. */
bool ftex_check_in_project(const ftex_asset *asset, const ftex_texture *texture,
                           ftex_expectations expected, bool use_sources, ftex_entry *entry,
                           ftex_error *error);

/* The rest is between the project_*.c files. */
void ftex_check_sidecar(const ftex_asset *asset, ftex_role role, bool use_sources,
                        ftex_findings *findings);
void ftex_check_material(const ftex_asset *asset, bool use_sources, ftex_findings *findings);

/* `sidecar` may be NULL. */
bool ftex_sidecar_size_differs(const ftex_asset *sidecar, const ftex_texture *texture);

/* Whether an image, which may be NULL, is plainly not what a texture made from another shows. */
bool ftex_shows_other_picture(const ftex_asset *texture, const ftex_asset *image);

/* Adds the unused-texture finding for a link that misses. */
void ftex_report_missed(const ftex_link *link, const ftex_texture *texture,
                        ftex_findings *findings);

/* ftex_fallback_text, for a sidecar's texture. Owned. */
char *ftex_sidecar_fallback(const ftex_asset *sidecar);

/* Adds a path-case finding. `wanted` is the file that was meant; `written` has the extension to
 * keep. */
ftex_finding *ftex_report_spelling(const ftex_asset *from, const char *key, const char *written,
                                   const ftex_asset *wanted, const char *effect,
                                   ftex_findings *findings);

#endif
