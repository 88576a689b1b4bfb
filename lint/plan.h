/* From the paths that a user gave to the list of files to report on. */
#ifndef FTEX_LINT_PLAN_H
#define FTEX_LINT_PLAN_H

#include "inspect/image/budget.h"
#include "lint/options.h"
#include "project/project.h"

typedef struct ftex_config_file {
    char *path;
    char *folder; /* absolute */
    ftex_config config;
} ftex_config_file;

typedef enum ftex_job_kind {
    FTEX_JOB_TEXTURE,      /* or an image, or a named file of no known kind */
    FTEX_JOB_GLANCE,       /* an image that is linted only if its two ends show damage */
    FTEX_JOB_PROJECT_FILE, /* with any images inside it */
    FTEX_JOB_ARCHIVE,      /* whose entries cannot be listed */
} ftex_job_kind;

typedef struct ftex_job {
    ftex_asset *asset;
    const ftex_asset *listed; /* the same by the name that was found, for globs and baselines */
    char *path;               /* owned, unless it is the found one's */
    const ftex_config_file *config; /* or NULL */
    const ftex_found *found;        /* what the user gave, or the search found, that led here */
    ftex_job_kind kind;
    bool is_named;                /* by the user */
    bool is_excluded_by_own_name; /* and found through a link to its folder */
    bool is_second_copy; /* in an archive, of a loose file that the run has too: it takes no VRAM */
    bool in_shard;
} ftex_job;

typedef struct ftex_plan {
    const ftex_lint_options *options;
    ftex_budget *image_memory;
    ftex_tree *tree;
    ftex_search search;
    ftex_config_file **configs;
    size_t config_count;
    ftex_table configs_by_folder;
    const ftex_config_file *run_config; /* that of the folder that holds every job, or NULL */
    /* Where no repository or engine says where the project ends: the absolute path of the
     * folder that was taken for it. Else NULL. */
    const char *assumed_project;
    ftex_table linked_files; /* by real path: those that a material uses under a link's name */
    ftex_job *jobs;          /* of all shards, each file once */
    size_t job_count;
} ftex_plan;

/* Searches, and gathers the facts about every job. A wrong config is a usage error. The plan must
 * not be moved. */
void ftex_plan_make(ftex_plan *plan, const ftex_lint_options *options);
void ftex_plan_free(ftex_plan *plan);

/* The same on every machine, wherever the project is checked out. */
uint64_t ftex_job_hash(const ftex_plan *plan, const ftex_job *job);

#endif
