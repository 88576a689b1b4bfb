/* What takes video memory, and how much. */
#ifndef FTEX_LINT_VRAM_H
#define FTEX_LINT_VRAM_H

#include "lint/file_report.h"
#include "lint/plan.h"
#include "project/run_rules.h"

/* An image takes some only if a model's loader uploads it as it is, and no engine imports it. */
bool ftex_takes_vram(const ftex_job *job, bool is_image);
bool ftex_embedded_takes_vram(const ftex_job *job, ftex_embedded_image image,
                              const ftex_input *bytes);

/* A loader makes RGBA8 of an image, with all mips. */
ftex_weight ftex_weigh_image(uint32_t width, uint32_t height);
ftex_weight ftex_weigh_texture(const ftex_texture *texture);

/* These read the headers of what other shards lint. The first adds it to the totals. */
void ftex_weigh_other_shards(const ftex_plan *plan, ftex_run_totals *totals);
bool ftex_has_checkable_texture(const ftex_plan *plan);

#endif
