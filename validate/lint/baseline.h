/* The errors and warnings that a project has chosen to live with. A line holds a path, from the
 * baseline's folder, a rule, and where and how bad the fault was, and it waives nothing else. */
#ifndef FTEX_VALIDATE_LINT_BASELINE_H
#define FTEX_VALIDATE_LINT_BASELINE_H

#include "support/base/table.h"
#include "support/os/json_reader.h"
#include "validate/finding.h"

enum { FTEX_NO_IMAGE = -1 };

/* The rule is kept as text, so that a baseline outlives a rule. */
typedef struct ftex_waiver {
    char *path, *rule, *detail; /* printable; the last may be NULL */
    int image;                  /* within a model, or FTEX_NO_IMAGE */
    int mip;
    uint32_t chain;
    ftex_rect region;
    double amount;
    bool is_bare;             /* it holds only the path and the rule, as every line of 0.1.0 does */
    struct ftex_waiver *next; /* with the same path */
} ftex_waiver;

/* Starts zeroed. */
typedef struct ftex_baseline {
    ftex_waiver **items;
    size_t count;
    ftex_table by_path;
} ftex_baseline;

/* Fills in a zeroed ftex_baseline. Free it whatever the result. */
ftex_parser ftex_parse_baseline;
void ftex_baseline_free(ftex_baseline *baseline);

/* Moves every line of one baseline into another. */
void ftex_baseline_merge(ftex_baseline *baseline, ftex_baseline *from);

/* A finding about the whole run is shown on a file that may change. Gives its lines that path. */
void ftex_baseline_move_run_lines(ftex_baseline *baseline, const char *path);

bool ftex_baseline_write(ftex_baseline *baseline, const char *path, ftex_error *error);

/* Holds one file's findings against a baseline, which any number of threads may share. */
typedef struct ftex_baseline_filter {
    const ftex_baseline *baseline;
    ftex_baseline *recorded; /* if not NULL, every finding is waived, and added to this */
    const char *path;
    int image;
    /* These two start as NULL; release them with free(). */
    const ftex_waiver **used;
    const ftex_rule **unwaived;
    size_t used_count, unwaived_count, waived;
} ftex_baseline_filter;

/* For ftex_policy, with a filter as its context. */
bool ftex_baseline_waives(void *filter, const ftex_finding *finding);

/* The file's lines whose fault is gone, and not merely changed. */
size_t ftex_baseline_unused(const ftex_baseline_filter *filter);

#endif
