/* One job, from its file to its entry in the report. */
#ifndef FTEX_VALIDATE_EXAMINE_H
#define FTEX_VALIDATE_EXAMINE_H

#include "validate/baseline.h"
#include "validate/plan.h"

/* What is settled before the first job. */
typedef struct ftex_examiner {
    ftex_plan plan;
    ftex_baseline baseline;      /* to read from, or else to add to */
    char *baseline_folder;       /* absolute; NULL if there is no baseline */
    const ftex_job *over_budget; /* gets the finding about the whole run's VRAM, if there is one */
    uint64_t total_vram;
} ftex_examiner;

/* A wrong config or baseline is a usage error. */
void ftex_examiner_start(ftex_examiner *examiner, const ftex_settings *settings);
void ftex_examiner_free(ftex_examiner *examiner);

/* Fills in a zeroed entry. Any number of threads may call this. */
void ftex_examine(const ftex_examiner *examiner, const ftex_job *job, ftex_entry *entry);

/* Whether any shard has a texture that can be checked. */
bool ftex_has_checkable_texture(const ftex_plan *plan);

#endif
