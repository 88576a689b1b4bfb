/* Finding the config of each file, and the settings that result. */
#ifndef FTEX_LINT_CONFIGS_H
#define FTEX_LINT_CONFIGS_H

#include "lint/plan.h"

/* These are for one thread. A wrong config is a usage error. */
void ftex_configs_start(ftex_plan *plan);
const ftex_config_file *ftex_config_for(ftex_plan *plan, const ftex_folder *folder); /* or NULL */
void ftex_configs_free(ftex_plan *plan);

/* What the config and the command line ask of a job. */
ftex_settings ftex_job_settings(const ftex_plan *plan, const ftex_job *job);

/* What they ask of the run as a whole, by the plan's `run_config`. */
ftex_settings ftex_run_settings(const ftex_plan *plan);

#endif
