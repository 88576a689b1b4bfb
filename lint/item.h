/* One file, or one image inside a file, from its bytes to its report. */
#ifndef FTEX_LINT_ITEM_H
#define FTEX_LINT_ITEM_H

#include "lint/linter.h"

typedef struct ftex_item {
    const ftex_linter *linter;
    const ftex_job *job;
    ftex_file_report *report;
    ftex_description known; /* the caller fills it in, between opening and judging */

    ftex_input input;
    const char *name;            /* to load that by */
    const ftex_texture *texture; /* one of the next two; NULL for a project file */
    ftex_texture *header;        /* of an image, which the cache may spare decoding */
    ftex_texture *loaded;
    uint64_t cost; /* what that has taken of the run's memory for images */
} ftex_item;

/* With a new report, which the caller takes over. */
ftex_item ftex_item_start(const ftex_linter *linter, const ftex_job *job);

/* Takes over the input. On failure, the report says why. */
bool ftex_item_open(ftex_item *item, ftex_input input, const char *name);

/* Judges it, chooses its remedies, and mends it in memory and draws it if the run does that. */
void ftex_item_judge(ftex_item *item);

/* Lets go of its file; the description stays. */
void ftex_item_close(ftex_item *item);
void ftex_item_free(ftex_item *item);

#endif
