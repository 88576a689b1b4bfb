/* The totals of a run. */
#ifndef FTEX_VALIDATE_SUMMARY_H
#define FTEX_VALIDATE_SUMMARY_H

#include "validate/entry.h"

enum { FTEX_LARGEST_LISTED = 3 };

/* Starts zeroed. */
typedef struct ftex_summary {
    size_t files, textures;
    size_t not_checked;              /* textures that are valid but cannot be decoded */
    size_t unreadable;               /* files and folders */
    size_t skipped;                  /* files and folders that the search left out */
    size_t findings[FTEX_ERROR + 1]; /* by severity */
    size_t baselined, mended;
    uint64_t vram, rgba8_vram;
    struct {
        char *path; /* NULL while there are too few */
        uint64_t vram;
    } largest[FTEX_LARGEST_LISTED];
} ftex_summary;

void ftex_summary_add(ftex_summary *summary, const ftex_entry *entry);

/* Printable lines for people, the counts first. Owned. */
char *ftex_summary_text(const ftex_summary *summary);

void ftex_summary_free(ftex_summary *summary);

#endif
