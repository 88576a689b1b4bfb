#include "tests/helpers/testing.h"

#include <string.h>

#include "inspect/image/png_writer.h"
#include "inspect/preview/view.h"
#include "support/os/parallel.h"

#define SAMPLE "tests/data/cases/clean-sizes/108x60.ftex"

static void assert_rect_equal(ftex_rect a, ftex_rect b)
{
    assert_memory_equal(&a, &b, sizeof a);
}

static void a_region_is_located_through_crop_scale_and_flip(void **state)
{
    (void)state;
    ftex_error error;
    ftex_texture *texture = ftex_texture_open(SAMPLE, &error);
    assert_non_null(texture);
    ftex_preview preview =
        ftex_preview_of(texture, &(ftex_identity){.role = FTEX_ROLE_NORMAL}, 0, 0);
    ftex_preview_crop(&preview, (ftex_rect){10, 20, 40, 20});
    const ftex_rect part = {12, 21, 3, 1};
    ftex_preview_scale(&preview, 160);
    assert_rect_equal(ftex_preview_locate(&preview, part), (ftex_rect){8, 4, 12, 4});
    texture->traits.bottom_up = true;
    assert_rect_equal(ftex_preview_locate(&preview, part), (ftex_rect){8, 72, 12, 4});
    ftex_preview_scale(&preview, 4);
    assert_rect_equal(ftex_preview_locate(&preview, part), (ftex_rect){0, 1, 1, 1});
    ftex_texture_close(texture);
}

static bool fail_below_row_1000(const void *subject, uint32_t top, uint32_t count, uint8_t *pixels,
                                ftex_error *error)
{
    memset(pixels, 0, (size_t)count * *(const uint32_t *)subject);
    return top + count <= 1000 || FTEX_FAIL(error, "the file shrank");
}

static void note_end(void *context, const uint8_t *bytes, size_t size)
{
    *(bool *)context |= size >= 8 && memcmp(bytes + 4, "IEND", 4) == 0;
}

static void a_drawing_that_fails_midway_gives_no_finished_png(void **state)
{
    (void)state;
    const uint32_t width = 2048;
    const ftex_drawing drawing = {width, 2048, 1, fail_below_row_1000, &width};
    for (unsigned jobs = 1; jobs <= 4; jobs++) {
        ftex_set_jobs(jobs);
        ftex_error error;
        bool ended = false;
        assert_false(ftex_png_encode(drawing, note_end, &ended, &error));
        assert_false(ended);
        assert_string_equal(error.message, "the file shrank");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_region_is_located_through_crop_scale_and_flip),
        cmocka_unit_test(a_drawing_that_fails_midway_gives_no_finished_png),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
