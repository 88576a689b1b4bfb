/* The totals of a run. */
#ifndef FTEX_LINT_SUMMARY_H
#define FTEX_LINT_SUMMARY_H

#include "lint/file_report.h"

enum { FTEX_RANKED = 3 };

/* The few textures with the highest values, highest first. */
typedef struct ftex_ranking {
    struct {
        char *path;
        double value;
    } places[FTEX_RANKED];
    size_t count;
} ftex_ranking;

typedef struct ftex_rule_count {
    const ftex_rule *rule;
    ftex_severity worst;
    size_t count;
} ftex_rule_count;

/* Starts zeroed. */
typedef struct ftex_summary {
    size_t files, textures;
    size_t not_checked;  /* textures that are valid but cannot be decoded */
    size_t unread_files; /* project files of a kind that is not read, such as binary materials */
    size_t not_compared; /* textures whose known source could not be compared */
    size_t unreadable;   /* files and folders */
    size_t skipped;      /* files and folders that were left out */
    size_t findings[FTEX_ERROR + 1]; /* by severity */
    ftex_rule_count *rules;          /* the worst first, then the commonest */
    size_t rule_count;
    size_t baselined, stale_waivers;
    size_t fixed, would_fix;          /* findings, by --fix and under --dry-run */
    size_t fixable, fixable_unsafely; /* of those that remain */
    uint64_t vram, rgba8_vram;
    ftex_ranking largest;        /* by VRAM */
    ftex_ranking most_bent;      /* by mean angle from the source */
    ftex_ranking most_blurred;   /* by PSNR, negated */
    const char *assumed_project; /* as in ftex_plan */
} ftex_summary;

void ftex_summary_add(ftex_summary *summary, const ftex_file_report *report);

/* Printable lines for people, both owned: a table, which may be empty, and one line of counts. */
char *ftex_summary_table(const ftex_summary *summary, bool has_rankings);
char *ftex_summary_verdict(const ftex_summary *summary);

void ftex_summary_free(ftex_summary *summary);

#endif
