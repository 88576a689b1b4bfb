/* What the readers of Godot and Unity share. Both engines make a texture from each image as they
 * import it, by the settings in a file beside it. */
#ifndef FTEX_PROJECT_ENGINE_H
#define FTEX_PROJECT_ENGINE_H

#include "project/reader.h"
#include "validate/rules/evidence.h"

/* Their shaders read red and green and rebuild Z, so nothing in blue is a fault. A slot or a
 * setting, and no tag, says what is sRGB. */
#define FTEX_ENGINE_TARGET(engine_name)                                                            \
    {                                                                                              \
        .name = (engine_name), .strictness = 1, .convention = FTEX_OPENGL,                         \
        .has_custom_shaders = true, .if_unaligned = "some graphics APIs will refuse it",           \
        .severity = {[FTEX_SRGB_DATA] = FTEX_NOTE,      [FTEX_UNALIGNED] = FTEX_WARNING,           \
                     [FTEX_SLIGHT_DRIFT] = FTEX_NOTE,   [FTEX_TRAILING_BYTES] = FTEX_NOTE,         \
                     [FTEX_OBJECT_SPACE] = FTEX_NOTE,   [FTEX_LONG_VECTORS] = FTEX_NOTE,           \
                     [FTEX_NAMED_CHANNELS] = FTEX_NOTE, [FTEX_ODD_MIPS] = FTEX_NOTE,               \
                     [FTEX_BLURRED_MIPS] = FTEX_NOTE,   [FTEX_PICTURE_MIPS] = FTEX_WARNING,        \
                     [FTEX_SMALL_MIP_SPOTS] = FTEX_NOTE},                                          \
    }

/* Of a file of settings, such as wall.png.meta: whether it is for an image or a texture, and the
 * file beside it that it is for, or NULL. */
bool ftex_is_for_a_texture(const char *settings_name);
ftex_asset *ftex_subject_of(const ftex_asset *settings);

/* What a file was parsed to, or NULL if it is NULL, unread or refused. */
const void *ftex_parsed(const ftex_asset *file);
/* The same, but NULL too unless it is of a type that this parser reads. */
const void *ftex_parsed_by(const ftex_asset *file, ftex_parser *parse);

/* Files an asset under its uid or GUID. A copied file may have the same one: then the choice does
 * not rest on the order of a folder's listing. */
void ftex_index_by_id(ftex_table *index, const char *id, ftex_asset *asset);

/* Links a texture to a slot that may be for a normal map. The texture is linted, and its content
 * decides what it is. */
void ftex_link_hint(ftex_tree *tree, ftex_asset *holder, ftex_asset *texture,
                    const ftex_target *target);

/* Makes the engine the one that loads a texture, for all of its uses. */
void ftex_claim_texture(ftex_description *description, const ftex_target *target,
                        const ftex_project_hooks *hooks);

/* Makes the rules' findings say what an engine's project adds: that an import which changes the
 * texels may be their cause, and that a material may be a leftover. */
void ftex_qualify_findings(const ftex_evidence *evidence, ftex_findings *findings);

/* `cure` names the setting in the editor, and `line` is what the file should say. */
void ftex_report_no_mips(const ftex_evidence *evidence, const char *cure, const char *line,
                         ftex_findings *findings);

/* For a material or scene that is not read. `cure` says how to save it as text. */
void ftex_report_binary(const char *kind, const char *cure, ftex_findings *findings);

#endif
