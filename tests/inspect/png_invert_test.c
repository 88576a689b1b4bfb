/* libpng writes the images, and reads them back. */
#include "inspect/container/png_invert.h"

#include <png.h>
#include <string.h>

#include "inspect/container/draft.h"
#include "tests/helpers/testing.h"

typedef struct kind {
    int color_type, depth, interlace, filter;
    uint32_t width, height;
} kind;

static const char trailer[] = "after the end";

static void collect(png_structp png, uint8_t *bytes, size_t size)
{
    ftex_error error;
    assert_true(ftex_draft_add(png_get_io_ptr(png), bytes, size, &error));
}

/* Its first pixel is transparent, and it has text on both sides of many small IDAT chunks. */
static ftex_input random_png(kind image, uint64_t *seed)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    ftex_draft out = {0};
    png_set_write_fn(png, &out, collect, NULL);
    png_set_compression_buffer_size(png, 100);
    png_set_IHDR(png, info, image.width, image.height, image.depth, image.color_type,
                 image.interlace, 0, 0);
    png_set_filter(png, 0, image.filter);
    const size_t pitch = png_get_rowbytes(png, info);
    uint8_t *pixels = random_bytes(seed, pitch * image.height), *palette = random_bytes(seed, 768);
    if (image.color_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_colorp)palette, 1 << image.depth);
        png_set_tRNS(png, info, palette, 2, NULL);
    } else if (image.color_type == PNG_COLOR_TYPE_RGB) {
        uint16_t key[3];
        for (size_t c = 0; c < 3; c++)
            key[c] = image.depth == 8 ? pixels[c] : png_get_uint_16(pixels + 2 * c);
        png_set_tRNS(png, info, NULL, 0, &(png_color_16){0, key[0], key[1], key[2], 0});
    }
    png_write_info(png, info);
    png_write_chunk(png, (png_const_bytep) "tEXt", (png_const_bytep) "a\0before", 8);
    for (int pass = png_set_interlace_handling(png); pass > 0; pass--)
        for (size_t y = 0; y < image.height; y++)
            png_write_row(png, pixels + y * pitch);
    png_write_chunk(png, (png_const_bytep) "tEXt", (png_const_bytep) "b\0after", 7);
    png_write_end(png, NULL);
    collect(png, (uint8_t *)trailer, sizeof trailer);
    png_destroy_write_struct(&png, &info);
    free(pixels);
    free(palette);
    ftex_input file;
    ftex_draft_finish(&out, true, &file);
    return file;
}

static void hand_out(png_structp png, uint8_t *bytes, size_t size)
{
    const uint8_t **next = png_get_io_ptr(png);
    memcpy(bytes, *next, size);
    *next += size;
}

/* As 16-bit RGBA. A wrong checksum ends the test. */
static uint8_t *decode(const ftex_input *file, kind image)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    const uint8_t *next = file->memory;
    png_set_read_fn(png, (void *)&next, hand_out);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);
    png_set_expand_16(png);
    uint8_t *pixels = ftex_alloc_zeroed((size_t)image.width * image.height, 8);
    for (int pass = png_set_interlace_handling(png); pass > 0; pass--)
        for (size_t y = 0; y < image.height; y++)
            png_read_row(png, pixels + y * image.width * 8, NULL);
    png_read_end(png, info);
    assert_int_equal(png_get_text(png, info, NULL, NULL), 2);
    assert_string_equal((const char *)next, trailer);
    png_destroy_read_struct(&png, &info, NULL);
    return pixels;
}

static void assert_inverts(kind image, uint64_t *seed)
{
    enum { THROUGH_HEADER = 33 };
    ftex_input before = random_png(image, seed), after;
    ftex_error error;
    assert_true(ftex_png_invert_green(&before, &after, &error));
    assert_memory_equal(before.memory, after.memory, THROUGH_HEADER);
    uint8_t *old = decode(&before, image), *new = decode(&after, image);
    const size_t size = (size_t)image.width * image.height * 8;
    for (size_t i = 0; i < size; i++)
        old[i] ^= i % 8 / 2 == 1 ? 0xFF : 0;
    assert_memory_equal(old, new, size);
    free(old);
    free(new);
    ftex_input_close(&before);
    ftex_input_close(&after);
}

static void green_alone_changes_in_every_kind_of_png(void **state)
{
    (void)state;
    static const int kinds[][2] = {{PNG_COLOR_TYPE_RGB, 8},     {PNG_COLOR_TYPE_RGB, 16},
                                   {PNG_COLOR_TYPE_RGBA, 8},    {PNG_COLOR_TYPE_RGBA, 16},
                                   {PNG_COLOR_TYPE_PALETTE, 8}, {PNG_COLOR_TYPE_PALETTE, 2}};
    static const int filters[] = {PNG_FILTER_NONE, PNG_FILTER_SUB,   PNG_FILTER_UP,
                                  PNG_FILTER_AVG,  PNG_FILTER_PAETH, PNG_ALL_FILTERS};
    uint64_t seed = 5;
    for (size_t i = 0; i < 10 * FTEX_COUNT(kinds) * FTEX_COUNT(filters); i++) {
        const uint32_t width = 1 + next_random(&seed) % 19, height = 1 + next_random(&seed) % 19;
        const int *chosen = kinds[i / 10 % FTEX_COUNT(kinds)];
        assert_inverts((kind){chosen[0], chosen[1], (int)(i % 2),
                              filters[i / 10 / FTEX_COUNT(kinds)], width, height},
                       &seed);
    }
}

static void assert_refused(const uint8_t *bytes, size_t size, const char *cause)
{
    const ftex_input file = ftex_input_borrow(bytes, size);
    ftex_input inverted;
    ftex_error error;
    assert_false(ftex_png_invert_green(&file, &inverted, &error));
    assert_non_null(strstr(error.message, cause));
}

static void what_cannot_be_inverted_whole_is_refused(void **state)
{
    (void)state;
    enum { HEIGHT_AT = 23, SECOND_TYPE_AT = 37 };
    uint64_t seed = 6;
    ftex_input grey = random_png((kind){PNG_COLOR_TYPE_GRAY, 8, 0, PNG_ALL_FILTERS, 9, 9}, &seed);
    ftex_input png = random_png((kind){PNG_COLOR_TYPE_RGBA, 8, 0, PNG_ALL_FILTERS, 9, 9}, &seed);
    uint8_t *bytes = png.owned;
    assert_refused(grey.memory, grey.size, "grey");
    assert_refused(bytes + 1, png.size - 1, "only a PNG");
    assert_refused(bytes, png.size / 2, "damaged");
    bytes[HEIGHT_AT]++;
    assert_refused(bytes, png.size, "damaged");
    memcpy(bytes + SECOND_TYPE_AT, (const char[]){'a', 'c', 'T', 'L'}, 4);
    assert_refused(bytes, png.size, "animated");
    ftex_input_close(&grey);
    ftex_input_close(&png);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(green_alone_changes_in_every_kind_of_png),
        cmocka_unit_test(what_cannot_be_inverted_whole_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
