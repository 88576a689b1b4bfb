/* What ftex-lint's command line asks for. */
#ifndef FTEX_LINT_OPTIONS_H
#define FTEX_LINT_OPTIONS_H

#include "lint/config.h"
#include "support/cli/options.h"
#include "support/report/destination.h"

typedef struct ftex_lint_options {
    ftex_arguments arguments;
    ftex_report_format format;
    ftex_destinations destinations;
    ftex_settings settings; /* outrank every config */
    ftex_severity fail_on;
    const char *config, *baseline, *new_baseline, *previews, *report_folder; /* paths, or NULL */
    const char *cache_folder;    /* NULL for the usual one */
    uint64_t vram_budget;        /* 0 for none */
    uint32_t shard, shard_count; /* from 0; a count of at least 1 */
    bool no_sources, allow_empty, rankings, no_cache;
    bool fix, unsafe_fixes, dry_run;
} ftex_lint_options;

#endif
