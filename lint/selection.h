/* Which files a run reports on: those that the search found, and those that they lead to. */
#ifndef FTEX_LINT_SELECTION_H
#define FTEX_LINT_SELECTION_H

#include "lint/plan.h"

/* Fills in the jobs of a plan whose search is done, and gathers the facts about them. */
void ftex_select_jobs(ftex_plan *plan);

/* Whether an asset has a job, in any shard. */
bool ftex_has_job(const ftex_asset *asset);

#endif
