/* A progress bar on standard error. It shows only on a terminal, and only once a run is long. */
#ifndef FTEX_SUPPORT_PROGRESS_H
#define FTEX_SUPPORT_PROGRESS_H

#include "support/base/base.h"

typedef struct ftex_progress {
    size_t done, total;
    unsigned columns; /* 0 if it never shows */
    double due;       /* when to draw next */
} ftex_progress;

/* Use the result from one thread at a time. */
ftex_progress ftex_progress_start(size_t total, bool quiet);
void ftex_progress_step(ftex_progress *progress);

/* Call before other output, and at the end. */
void ftex_progress_clear(void);

#endif
