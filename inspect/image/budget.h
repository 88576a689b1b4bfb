/* A limit on the memory that threads hold in whole images at one time, however many they are. */
#ifndef FTEX_INSPECT_IMAGE_BUDGET_H
#define FTEX_INSPECT_IMAGE_BUDGET_H

#include <pthread.h>

#include "support/base/base.h"

/* One for a run. It holds nothing that needs releasing. */
typedef struct ftex_budget {
    pthread_mutex_t lock;
    pthread_cond_t returned;
    uint64_t limit, taken;
    uint64_t stalled; /* the part of `taken` whose threads are waiting for more */
} ftex_budget;

/* 256 MiB: one image of 8192x8192, or sixteen of 2048x2048. */
#define FTEX_BUDGET_INIT                                                                           \
    {                                                                                              \
        PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 256 << 20, 0, 0                       \
    }

/* In each of these, a NULL budget has no limit. Bytes are returned by the thread that took them. */

/* Waits until the bytes fit, or until no other thread that holds any is at work. */
void ftex_budget_take(ftex_budget *budget, uint64_t bytes);

/* Takes the bytes only if they fit now. */
bool ftex_budget_try_take(ftex_budget *budget, uint64_t bytes);

void ftex_budget_return(ftex_budget *budget, uint64_t bytes);

#endif
