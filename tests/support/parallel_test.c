#include "tests/helpers/testing.h"

#include <stdatomic.h>

#include "support/os/parallel.h"

enum { OUTER = 40, INNER = 300 };

static void count_visit(void *context, size_t index)
{
    ((atomic_int *)context)[index]++;
}

static void run_inner_loop(void *context, size_t index)
{
    ftex_parallel_for(INNER, count_visit, (atomic_int *)context + index * INNER);
}

static void nested_loops_run_every_index_once(void **state)
{
    (void)state;
    static atomic_int visits[OUTER * INNER];
    for (int round = 1; round <= 20; round++) {
        ftex_parallel_for(OUTER, run_inner_loop, visits);
        for (size_t i = 0; i < FTEX_COUNT(visits); i++)
            assert_int_equal(visits[i], round);
    }
}

enum { LONGEST = 4001 }; /* enough to be run in batches, of which the last is short */

typedef struct sequence {
    size_t squares[LONGEST], finished[LONGEST], count;
} sequence;

static void square(void *context, size_t index)
{
    ((sequence *)context)->squares[index] = index * index;
}

static void record(void *context, size_t index)
{
    sequence *all = context;
    all->finished[all->count++] = all->squares[index];
}

static void finishing_is_in_order(void **state)
{
    (void)state;
    for (int round = 0; round < 50; round++) {
        sequence all = {.count = 0};
        size_t count = round % 2 ? LONGEST : INNER;
        ftex_parallel_in_order(count, square, record, &all);
        assert_int_equal(all.count, count);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(all.finished[i], i * i);
    }
}

static bool fail_from_100(void *context, size_t index, ftex_error *error)
{
    (void)context;
    return index < 100 || FTEX_FAIL(error, "%zu", index);
}

static void the_lowest_failure_is_the_one_reported(void **state)
{
    (void)state;
    ftex_error error;
    assert_true(ftex_parallel_try(100, fail_from_100, NULL, &error));
    for (int round = 0; round < 50; round++) {
        assert_false(ftex_parallel_try(INNER, fail_from_100, NULL, &error));
        assert_string_equal(error.message, "100");
    }
}

int main(void)
{
    ftex_set_jobs(6);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_loops_run_every_index_once),
        cmocka_unit_test(finishing_is_in_order),
        cmocka_unit_test(the_lowest_failure_is_the_one_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
