/* The loop of every command: work on many files at once, and say what came of it in order. */
#ifndef FTEX_SUPPORT_BATCH_H
#define FTEX_SUPPORT_BATCH_H

#include "support/base/base.h"

/* Runs on any thread, and prints nothing. Returns a result, or NULL if there is nothing to say.
 * Whatever text can be made here should be, since publishing is not shared among threads. */
typedef void *ftex_work(void *context, size_t index);

/* Runs for each result that is not NULL, in order and one at a time, and frees it. Unless it prints
 * through ftex_complain or the destinations, it calls ftex_progress_clear first. */
typedef void ftex_publisher(void *context, size_t index, void *result);

/* Shows a progress bar meanwhile, unless `quiet`. */
void ftex_run_batch(size_t count, ftex_work *work, ftex_publisher *publish, void *context,
                    bool quiet);

#endif
