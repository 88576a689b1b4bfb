#include "support/os/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

#include "support/base/memory.h"

enum { STACK_SIZE = 2 << 20 };

typedef struct loop {
    ftex_task *task;
    void *context;
    size_t count;
    atomic_size_t next;
    unsigned depth;   /* 1 for an outermost loop */
    unsigned helpers; /* threads in it other than its owner */
    struct loop *later;
} loop;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    loop *oldest;
    unsigned jobs, workers;
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, 1, 0};

static _Thread_local unsigned current_depth;

void ftex_set_jobs(unsigned jobs)
{
    pool.jobs = FTEX_MIN(FTEX_MAX(jobs, 1), FTEX_MAX_JOBS);
}

static void drain(loop *work)
{
    unsigned outer_depth = current_depth;
    current_depth = work->depth;
    for (size_t index; (index = work->next++) < work->count;)
        work->task(work->context, index);
    current_depth = outer_depth;
}

/* With the lock held: helps the oldest loop deeper than `depth`, or sleeps until things change.
 * The oldest has the largest tasks; the depth keeps a waiting thread's stack bounded. */
static void help_or_wait(unsigned depth)
{
    loop *work = pool.oldest;
    while (work && (work->depth <= depth || work->next >= work->count))
        work = work->later;
    if (!work) {
        pthread_cond_wait(&pool.changed, &pool.lock);
        return;
    }
    work->helpers++;
    pthread_mutex_unlock(&pool.lock);
    drain(work);
    pthread_mutex_lock(&pool.lock);
    if (--work->helpers == 0)
        pthread_cond_broadcast(&pool.changed);
}

static _Noreturn void *work_forever(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&pool.lock);
    for (;;)
        help_or_wait(0);
}

/* If the system refuses a thread, the ones that exist do the work. */
static void start_workers(size_t wanted)
{
    pthread_attr_t attributes;
    if (pool.workers >= wanted || pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    while (pool.workers < wanted && pthread_create(&thread, &attributes, work_forever, NULL) == 0)
        pool.workers++;
    pthread_attr_destroy(&attributes);
}

static loop **link_to(const loop *work)
{
    loop **link = &pool.oldest;
    while (*link != work)
        link = &(*link)->later;
    return link;
}

void ftex_parallel_for(size_t count, ftex_task *task, void *context)
{
    loop work = {.task = task, .context = context, .count = count, .depth = current_depth + 1};
    if (count < 2 || pool.jobs < 2) {
        drain(&work);
        return;
    }
    pthread_mutex_lock(&pool.lock);
    *link_to(NULL) = &work;
    pthread_cond_broadcast(&pool.changed);
    start_workers(FTEX_MIN(count, pool.jobs) - 1);
    pthread_mutex_unlock(&pool.lock);

    drain(&work);

    pthread_mutex_lock(&pool.lock);
    while (work.helpers > 0)
        help_or_wait(work.depth);
    *link_to(&work) = work.later;
    pthread_mutex_unlock(&pool.lock);
}

typedef struct ordered_loop {
    ftex_task *task, *finish;
    void *context;
    size_t count, batch_size;
    pthread_mutex_t lock;
    bool *done; /* one more than there are batches */
    size_t finished;
    bool finishing;
} ordered_loop;

static void run_batch(const ordered_loop *work, ftex_task *step, size_t batch)
{
    size_t end = FTEX_MIN((batch + 1) * work->batch_size, work->count);
    for (size_t index = batch * work->batch_size; index < end; index++)
        step(work->context, index);
}

static void run_in_order(void *context, size_t batch)
{
    ordered_loop *work = context;
    run_batch(work, work->task, batch);
    pthread_mutex_lock(&work->lock);
    work->done[batch] = true;
    while (!work->finishing && work->done[work->finished]) {
        size_t next = work->finished++;
        work->finishing = true;
        pthread_mutex_unlock(&work->lock);
        run_batch(work, work->finish, next);
        pthread_mutex_lock(&work->lock);
        work->finishing = false;
    }
    pthread_mutex_unlock(&work->lock);
}

void ftex_parallel_in_order(size_t count, ftex_task *task, ftex_task *finish, void *context)
{
    /* Thousands of tiny tasks would queue for the lock. A batch is a hundredth of a thread's share
     * at most. */
    enum { LARGEST_BATCH = 16 };
    size_t batch_size = FTEX_MIN(count / pool.jobs / 100 + 1, LARGEST_BATCH);
    size_t batches = ftex_divide_up(count, batch_size);
    ordered_loop work = {.task = task,
                         .finish = finish,
                         .context = context,
                         .count = count,
                         .batch_size = batch_size,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .done = ftex_alloc_zeroed(batches + 1, sizeof(bool))};
    ftex_parallel_for(batches, run_in_order, &work);
    pthread_mutex_destroy(&work.lock);
    free(work.done);
}

typedef struct fallible_loop {
    ftex_fallible_task *task;
    void *context;
    pthread_mutex_t lock;
    atomic_size_t first_failure;
    ftex_error *error;
} fallible_loop;

static void run_fallible(void *context, size_t index)
{
    fallible_loop *work = context;
    ftex_error error;
    if (index > work->first_failure || work->task(work->context, index, &error))
        return;
    pthread_mutex_lock(&work->lock);
    if (index < work->first_failure) {
        work->first_failure = index;
        *work->error = error;
    }
    pthread_mutex_unlock(&work->lock);
}

bool ftex_parallel_try(size_t count, ftex_fallible_task *task, void *context, ftex_error *error)
{
    fallible_loop work = {task, context, PTHREAD_MUTEX_INITIALIZER, SIZE_MAX, error};
    ftex_parallel_for(count, run_fallible, &work);
    pthread_mutex_destroy(&work.lock);
    return work.first_failure == SIZE_MAX;
}

bool ftex_parallel_try_if(bool shared, size_t count, ftex_fallible_task *task, void *context,
                          ftex_error *error)
{
    if (shared)
        return ftex_parallel_try(count, task, context, error);
    for (size_t i = 0; i < count; i++)
        if (!task(context, i, error))
            return false;
    return true;
}
