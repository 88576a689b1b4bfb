/* What the headers of all shards' textures say, for what concerns them all. */
#ifndef FTEX_VALIDATE_LINT_VRAM_H
#define FTEX_VALIDATE_LINT_VRAM_H

#include "project/run_rules.h"
#include "validate/lint/plan.h"

/* Fills in the totals' VRAM and budget. */
void ftex_weigh_run(const ftex_plan *plan, ftex_run_totals *totals);

/* Whether any job has a texture that can be checked. */
bool ftex_has_checkable_texture(const ftex_plan *plan);

#endif
