/* Rules about all the textures of a run together. */
#ifndef FTEX_PROJECT_RUN_RULES_H
#define FTEX_PROJECT_RUN_RULES_H

#include "validate/judge.h"

/* Starts zeroed. */
typedef struct ftex_run_totals {
    uint64_t vram, vram_budget;
    char *largest; /* the path of the texture that takes the most */
    uint64_t largest_vram;
    size_t maps[FTEX_DIRECTX + 1];   /* by green as it is used, where either will do */
    char *example[FTEX_DIRECTX + 1]; /* the path of one of each */
} ftex_run_totals;

void ftex_count_vram(ftex_run_totals *totals, const char *path, uint64_t vram);
void ftex_count_green(ftex_run_totals *totals, const char *path, const ftex_verdict *verdict);
void ftex_run_totals_free(ftex_run_totals *totals);

/* For a context whose facts are the totals. */
extern const ftex_project_hooks ftex_run_hooks;

/* Whether the rule with this id is one of these. */
bool ftex_is_run_rule(const char *id);

#endif
