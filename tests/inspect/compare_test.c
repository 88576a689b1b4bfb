/* Seeded properties of the comparison, over random blocks of every format. */
#include <math.h>
#include <string.h>

#include "inspect/compare/difference.h"
#include "inspect/container/container.h"
#include "support/os/parallel.h"
#include "tests/helpers/testing.h"

enum { ROUNDS = 150 };

static ftex_texture *random_texture(uint64_t *seed, const ftex_format *format, uint32_t width,
                                    uint32_t height)
{
    size_t size = ftex_surface_bytes(format, width, height);
    ftex_texture *texture = ftex_alloc(sizeof *texture);
    *texture = (ftex_texture){.format = format,
                              .width = width,
                              .height = height,
                              .file = ftex_input_adopt(random_bytes(seed, size), size)};
    ftex_make_surfaces(texture, 1, 1, 1);
    texture->surfaces->sound = true;
    return texture;
}

typedef struct trial {
    ftex_texture *a, *b;
    ftex_role role;
} trial;

/* Half of the pairs share a format and differ in a few bytes, so that blocks are skipped. */
static trial random_trial(uint64_t *seed)
{
    uint32_t width = 1 + next_random(seed) % 300, height = 1 + next_random(seed) % 40;
    const ftex_format *first = &ftex_formats[next_random(seed) % ftex_format_count];
    bool alike = next_random(seed) % 2;
    const ftex_format *second =
        alike ? first : &ftex_formats[next_random(seed) % ftex_format_count];
    trial made = {.a = random_texture(seed, first, width, height)};
    made.b = random_texture(seed, second, width, height);
    made.role = next_random(seed) % 2 ? FTEX_ROLE_NORMAL : FTEX_ROLE_COLOR;
    if (alike) {
        ftex_input *bytes = &made.b->file;
        memcpy(bytes->owned, made.a->file.memory, bytes->size);
        for (uint32_t edits = next_random(seed) % 20; edits > 0; edits--)
            ((uint8_t *)bytes->owned)[next_random(seed) % bytes->size] ^= 0x55;
    }
    return made;
}

static void end_trial(trial *made)
{
    ftex_texture_close(made->a);
    ftex_texture_close(made->b);
}

static ftex_comparison comparison_of(const ftex_texture *a, const ftex_texture *b, ftex_role role)
{
    return ftex_comparison_of((ftex_comparand[]){{.texture = a}, {.texture = b}}, role);
}

static ftex_difference measure(const ftex_texture *a, const ftex_texture *b, ftex_role role)
{
    ftex_comparison comparison = comparison_of(a, b, role);
    ftex_difference difference;
    ftex_excess_table excess;
    ftex_error error;
    assert_true(ftex_measure_difference(&comparison, &difference, &excess, &error));
    return difference;
}

/* `sign` is -1 if the sides were exchanged. */
static void assert_same(const ftex_difference *a, const ftex_difference *b, int sign)
{
    assert_int_equal(a->changed_texels, b->changed_texels);
    assert_memory_equal(&a->changed_box, &b->changed_box, sizeof a->changed_box);
    assert_int_equal(a->worst, b->worst);
    assert_int_equal(a->worst_x, b->worst_x);
    assert_int_equal(a->worst_y, b->worst_y);
    assert_true(a->mean_degrees == b->mean_degrees && a->p99_degrees == b->p99_degrees);
    assert_int_equal(a->blocks.changed, b->blocks.changed);
    assert_int_equal(a->blocks.error, b->blocks.error);
    assert_int_equal(a->blocks.doubled_contrast, b->blocks.doubled_contrast);
    assert_int_equal(a->blocks.excess, b->blocks.excess);
    assert_int_equal(a->blocks.max_excess, b->blocks.max_excess);
    for (unsigned c = 0; c < FTEX_CHANNELS; c++) {
        assert_int_equal(a->squared_error[c], b->squared_error[c]);
        assert_int_equal(a->max_error[c], b->max_error[c]);
        assert_int_equal(a->blocks.shift[c], sign * b->blocks.shift[c]);
    }
}

static void is_symmetric_and_the_same_in_every_build(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        trial made = random_trial(&seed);
        ftex_difference forward = measure(made.a, made.b, made.role);
        for (size_t isa = 0; use_next_isa(&isa);) {
            ftex_difference backward = measure(made.b, made.a, made.role);
            assert_same(&forward, &backward, -1);
        }
        end_trial(&made);
    }
}

/* The copy is uncompressed and stored mirrored, so no equal bytes cut the comparison short. */
static void is_zero_against_itself_however_it_is_stored(void **state)
{
    (void)state;
    const ftex_difference zero = {0};
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        trial made = random_trial(&seed);
        const ftex_texture *a = made.a;
        ftex_difference itself = measure(a, a, made.role);
        assert_same(&itself, &zero, 1);

        ftex_texture *copy =
            random_texture(&seed, ftex_format_named("rgba8_unorm"), a->width, a->height);
        copy->traits.bottom_up = round & 1;
        copy->traits.right_to_left = round & 2;
        ftex_reader reader = {0};
        ftex_planes texels;
        ftex_error error;
        assert_true(ftex_read_texels(&reader, a, a->surfaces,
                                     (ftex_rect){0, 0, a->width, a->height}, &texels, &error));
        for (uint32_t i = 0; i < 4 * a->width * a->height; i++) {
            uint32_t x = i / 4 % a->width, y = i / 4 / a->width;
            ((uint8_t *)copy->file.owned)[i] = ftex_planes_row(
                &texels, i % 4,
                round & 1 ? a->height - 1 - y : y)[round & 2 ? a->width - 1 - x : x];
        }
        ftex_difference there = measure(a, copy, made.role), back = measure(copy, a, made.role);
        assert_same(&there, &zero, 1);
        assert_same(&back, &zero, 1);
        ftex_reader_free(&reader);
        ftex_texture_close(copy);
        end_trial(&made);
    }
}

static double plain_angle(const uint8_t *a, const uint8_t *b)
{
    double ax = a[0] / 127.5 - 1, ay = a[1] / 127.5 - 1, az = sqrt(fmax(0, 1 - ax * ax - ay * ay));
    double bx = b[0] / 127.5 - 1, by = b[1] / 127.5 - 1, bz = sqrt(fmax(0, 1 - bx * bx - by * by));
    double lengths = sqrt((ax * ax + ay * ay + az * az) * (bx * bx + by * by + bz * bz));
    return acos(fmax(-1, fmin(1, (ax * bx + ay * by + az * bz) / lengths))) * 180 / M_PI;
}

static int descending(const void *a, const void *b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

/* Large enough for several tasks, which pass the percentile's floor on to each other. */
static void angles_match_plain_arithmetic_on_any_threads(void **state)
{
    (void)state;
    enum { WIDTH = 1001, HEIGHT = 601, TEXELS = WIDTH * HEIGHT };
    uint64_t seed = 7;
    const ftex_format *format = ftex_format_named("rg8_unorm");
    trial made = {random_texture(&seed, format, WIDTH, HEIGHT), NULL, FTEX_ROLE_NORMAL};
    made.b = random_texture(&seed, format, WIDTH, HEIGHT);
    double *angles = ftex_alloc(TEXELS * sizeof *angles), sum = 0;
    for (size_t i = 0; i < TEXELS; i++)
        sum += angles[i] = plain_angle(made.a->file.memory + 2 * i, made.b->file.memory + 2 * i);
    qsort(angles, TEXELS, sizeof *angles, descending);
    ftex_difference alone = measure(made.a, made.b, made.role);
    assert_true(fabs(alone.mean_degrees - sum / TEXELS) < 0.001);
    assert_true(fabs(alone.p99_degrees - angles[TEXELS / 100]) < 0.006);
    assert_true(fabs(alone.max_degrees - angles[0]) < 0.006);
    ftex_set_jobs(4);
    ftex_difference together = measure(made.a, made.b, made.role);
    ftex_set_jobs(1);
    assert_same(&alone, &together, 1);
    free(angles);
    end_trial(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_symmetric_and_the_same_in_every_build),
        cmocka_unit_test(is_zero_against_itself_however_it_is_stored),
        cmocka_unit_test(angles_match_plain_arithmetic_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
