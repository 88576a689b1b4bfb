/* The rules that every reader's files can break. */
#ifndef FTEX_PROJECT_RULES_H
#define FTEX_PROJECT_RULES_H

#include "project/links.h"
#include "validate/finding.h"

extern const ftex_rule *const ftex_material_invalid,
    *const ftex_unresolved_slot, *const ftex_missing_texture, *const ftex_path_case;
extern const ftex_rule_group ftex_link_rules;

/* Reports each path of a file's links, once, that leads nowhere or is misspelled. A link that goes
 * `via` another file is left to the reader that led it there. */
void ftex_check_links(const ftex_asset *file, ftex_findings *findings);

/* Those of a file's links that name a texture by a path, each path once. Release `items`. */
ftex_links ftex_distinct_links(const ftex_asset *file);

/* Adds one finding for all of these links, if there are any: "... leads to WHERE". */
void ftex_note_links(const ftex_rule *rule, const ftex_links *links, const char *where,
                     ftex_findings *findings);

/* Reports that a path, under a key, gets to `actual` only as `how` says, or by other letter case if
 * that is NULL; and what follows. The caller gives the fix. */
ftex_finding *ftex_report_misspelling(const char *key, const char *written, const char *actual,
                                      const char *how, const char *effect, ftex_findings *findings);

/* Reports why a file, or an image in it, was refused: as lfs-pointer, or as material-invalid with
 * what follows from that, such as "the model cannot be loaded". */
void ftex_report_refusal(const ftex_refusal *refusal, const char *effect, ftex_findings *findings);

/* For an archive whose entries cannot be listed. The context's name is its path. */
extern const struct ftex_project_hooks ftex_refused_archive_hooks;

#endif
