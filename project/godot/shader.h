/* Which uniforms of a Godot shader are hinted as normal maps. */
#ifndef FTEX_PROJECT_GODOT_SHADER_H
#define FTEX_PROJECT_GODOT_SHADER_H

#include "project/lines.h"
#include "support/base/table.h"
#include "support/base/text.h"

/* Starts zeroed. */
typedef struct ftex_godot_shader {
    ftex_strings normal_uniforms;
    ftex_table by_name;
} ftex_godot_shader;

/* Code that does not compile is read as far as it can be. */
void ftex_godot_scan_shader(const char *code, ftex_godot_shader *shader);

/* The ftex_parser of a .gdshader or .shader. */
bool ftex_godot_parse_shader(const ftex_input *input, void *result, ftex_refusal *refusal);

static inline bool ftex_godot_hints_normal(const ftex_godot_shader *shader, const char *uniform)
{
    return ftex_table_get(&shader->by_name, uniform) != NULL;
}

void ftex_godot_shader_free(void *shader);

#endif
