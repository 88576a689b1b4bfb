#include "support/cli/batch.h"

#include "support/base/memory.h"
#include "support/cli/progress.h"
#include "support/os/parallel.h"

typedef struct batch {
    ftex_work *work;
    ftex_publisher *publish;
    void *context;
    void **results;
    ftex_progress progress;
} batch;

static void work_on(void *context, size_t index)
{
    const batch *run = context;
    run->results[index] = run->work(run->context, index);
}

static void finish(void *context, size_t index)
{
    batch *run = context;
    if (run->results[index])
        run->publish(run->context, index, run->results[index]);
    ftex_progress_step(&run->progress);
}

void ftex_run_batch(size_t count, ftex_work *work, ftex_publisher *publish, void *context,
                    bool quiet)
{
    batch run = {work, publish, context, ftex_alloc_zeroed(count, sizeof(void *)),
                 ftex_progress_start(count, quiet)};
    ftex_parallel_in_order(count, work_on, finish, &run);
    ftex_progress_clear();
    free(run.results);
}
