/* Loops shared among threads. They may nest: idle threads help with the inner ones. */
#ifndef FTEX_SUPPORT_PARALLEL_H
#define FTEX_SUPPORT_PARALLEL_H

#include "support/base/error.h"

enum { FTEX_MAX_JOBS = 256 };

/* Sets how many threads may work, the caller's included; 1 until then. Threads start on demand. */
void ftex_set_jobs(unsigned jobs);

typedef void ftex_task(void *context, size_t index);

/* Runs `task` for each index below `count`, started in order, and returns when all are done. */
void ftex_parallel_for(size_t count, ftex_task *task, void *context);

/* The same, and runs `finish` for each index after its task: in order, and one at a time. */
void ftex_parallel_in_order(size_t count, ftex_task *task, ftex_task *finish, void *context);

/* The same as ftex_parallel_for, for tasks that can fail. Gives the error of the lowest index. */
typedef bool ftex_fallible_task(void *context, size_t index, ftex_error *error);
bool ftex_parallel_try(size_t count, ftex_fallible_task *task, void *context, ftex_error *error);

/* The same, on the calling thread alone unless `shared`. */
bool ftex_parallel_try_if(bool shared, size_t count, ftex_fallible_task *task, void *context,
                          ftex_error *error);

#endif
