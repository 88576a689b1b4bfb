/* The check of an image's ends, the source that is decoded once, and the budget. */
#include <stdio.h>
#include <string.h>

#include "inspect/image/load.h"
#include "inspect/image/png_writer.h"
#include "inspect/image/source_image.h"
#include "tests/helpers/testing.h"

static const char *const kinds[] = {"png", "jpg", "webp", "tif", "tga", "bmp"};

typedef struct sample {
    char name[64];
    uint8_t *bytes;
    size_t size;
} sample;

static sample sample_of(const char *kind)
{
    sample file;
    snprintf(file.name, sizeof file.name, "tests/data/images/bumps.%s", kind);
    file.bytes = read_whole_file(file.name, &file.size);
    return file;
}

static bool passes_check(const sample *file, size_t size)
{
    const ftex_input input = ftex_input_borrow(file->bytes, size);
    ftex_image image;
    ftex_error error;
    const bool passes = ftex_image_check(&image, &input, file->name, NULL, &error);
    assert_true(passes != image.is_at_fault);
    return passes;
}

static bool decodes(const sample *file, size_t size)
{
    ftex_error error;
    ftex_texture *texture = ftex_load(ftex_input_borrow(file->bytes, size), file->name, &error);
    const bool has_texels = texture->format;
    ftex_texture_close(texture);
    return has_texels;
}

static void the_check_finds_every_cut_that_decoding_does(void **state)
{
    (void)state;
    for (size_t i = 0; i < FTEX_COUNT(kinds); i++) {
        sample file = sample_of(kinds[i]);
        assert_true(passes_check(&file, file.size));
        assert_false(passes_check(&file, file.size / 2));
        for (size_t size = 0; size < file.size; size++)
            assert_int_equal(passes_check(&file, size), decodes(&file, size));
        free(file.bytes);
    }
}

static void padding_is_no_cut(void **state)
{
    (void)state;
    enum { MOST_PADDING = 10000 };
    for (size_t i = 0; i < FTEX_COUNT(kinds); i++) {
        sample file = sample_of(kinds[i]);
        file.bytes = ftex_realloc(file.bytes, file.size + MOST_PADDING);
        for (int filler = 0; filler <= ' '; filler += ' ') {
            memset(file.bytes + file.size, filler, MOST_PADDING);
            assert_true(passes_check(&file, file.size + 3));
            assert_true(passes_check(&file, file.size + MOST_PADDING));
        }
        free(file.bytes);
    }
}

static void the_check_does_not_decode_a_file_that_ends_properly(void **state)
{
    (void)state;
    sample file = sample_of("png");
    file.bytes[file.size / 2] ^= 1;
    assert_true(passes_check(&file, file.size));
    assert_false(decodes(&file, file.size));
    free(file.bytes);
}

static void append(void *context, const uint8_t *bytes, size_t size)
{
    sample *file = context;
    file->bytes = ftex_realloc(file->bytes, file->size + size);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

enum { SIDE = 640, BYTES = 3 * SIDE * SIDE }; /* over what is held whatever the budget */

/* Whether the texels can still be had once every row has been read and the file is gone. */
static bool outlasts_its_file(ftex_budget *budget)
{
    uint64_t seed = 1;
    const ftex_picture picture = {SIDE, SIDE, 3, random_bytes(&seed, BYTES)};
    sample file = {0};
    ftex_error error;
    assert_true(ftex_png_encode(ftex_picture_drawing(&picture), append, &file, &error));
    const ftex_input input = ftex_input_borrow(file.bytes, file.size);
    ftex_source_image *source = ftex_source_image_open(&input, NULL, budget);
    assert_true(ftex_source_image_describe(source, &error));
    for (uint32_t y = 0; y < SIDE; y++)
        assert_memory_equal(ftex_stream_rows(ftex_source_image_rows(source, 1), y, 1, &error),
                            ftex_pixel(&picture, 0, y), (size_t)3 * SIDE);
    memset(file.bytes, 0, file.size);
    const ftex_texture *whole = ftex_source_image_texture(source, &error);
    if (whole)
        assert_memory_equal(whole->file.memory, picture.pixels, BYTES);
    ftex_source_image_close(source);
    assert_int_equal(budget->taken, 0);
    free(file.bytes);
    free(picture.pixels);
    return whole;
}

static void a_source_is_decoded_once_if_the_budget_allows(void **state)
{
    (void)state;
    ftex_budget budget = FTEX_BUDGET_INIT;
    assert_true(outlasts_its_file(&budget));
    budget.limit = BYTES - 1;
    assert_false(outlasts_its_file(&budget));
}

static void *take_twice(void *budget)
{
    for (int round = 0; round < 1000; round++) {
        ftex_budget_take(budget, 4);
        ftex_budget_take(budget, 8);
        ftex_budget_return(budget, 12);
    }
    return NULL;
}

static void threads_that_hold_bytes_may_wait_for_more(void **state)
{
    (void)state;
    ftex_budget budget = FTEX_BUDGET_INIT;
    budget.limit = 10;
    pthread_t threads[3];
    for (size_t i = 0; i < FTEX_COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, take_twice, &budget), 0);
    for (size_t i = 0; i < FTEX_COUNT(threads); i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(budget.taken, 0);
}

static bool warns(const sample *file)
{
    const ftex_input input = ftex_input_borrow(file->bytes, file->size);
    ftex_source_image *source = ftex_source_image_open(&input, NULL, NULL);
    ftex_error error;
    assert_non_null(ftex_source_image_texture(source, &error));
    const bool warned = ftex_source_image_facts(source)->decoder_warned;
    ftex_source_image_close(source);
    return warned;
}

static void bytes_left_over_in_a_jpeg_are_a_warning(void **state)
{
    (void)state;
    sample file = sample_of("jpg");
    assert_false(warns(&file));
    file.size -= 2;
    static const char tail[] = "more bytes than the decoder reads ahead\xFF\xD9";
    append(&file, (const uint8_t *)tail, sizeof tail);
    assert_true(warns(&file));
    free(file.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_check_finds_every_cut_that_decoding_does),
        cmocka_unit_test(padding_is_no_cut),
        cmocka_unit_test(the_check_does_not_decode_a_file_that_ends_properly),
        cmocka_unit_test(a_source_is_decoded_once_if_the_budget_allows),
        cmocka_unit_test(threads_that_hold_bytes_may_wait_for_more),
        cmocka_unit_test(bytes_left_over_in_a_jpeg_are_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
