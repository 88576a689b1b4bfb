/* What the headers of all shards' textures say, for what must be agreed on before any is linted. */
#ifndef FTEX_VALIDATE_LINT_VRAM_H
#define FTEX_VALIDATE_LINT_VRAM_H

#include "validate/lint/plan.h"
#include "validate/rules/evidence.h"

/* Fills in the totals' VRAM, and gives the job that takes the most, or NULL. */
const ftex_job *ftex_weigh_run(const ftex_plan *plan, ftex_run_totals *totals);

/* Whether any job has a texture that can be checked. */
bool ftex_has_checkable_texture(const ftex_plan *plan);

#endif
