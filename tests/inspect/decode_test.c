#include "tests/helpers/testing.h"

#include <string.h>

#include "inspect/codec/astc_tables.h"
#include "inspect/texture/normal.h"

enum { UNTOUCHED = 0xA5 };

static void bc7_equals_the_gpu(void **state)
{
    (void)state;
    size_t block_bytes, rgba_bytes;
    uint8_t *data = read_whole_file("tests/data/gpu/bc7.blocks", &block_bytes);
    uint8_t *want = read_whole_file("tests/data/gpu/bc7.rgba", &rgba_bytes);
    ftex_blocks blocks = ftex_whole_blocks(ftex_format_named("bc7_unorm"), data, 256, 256);
    for (size_t isa = 0; use_next_isa(&isa);) {
        uint8_t *got = ftex_alloc_zeroed(rgba_bytes, 1);
        ftex_decode_rgba(&blocks, got, 256 * 4);
        assert_memory_equal(got, want, rgba_bytes);
        free(got);
    }
    free(data);
    free(want);
}

/* The specification's formula in floating point, on the scale of the endpoints. */
static double bc4_formula(int a, int b, int code, int least, int most)
{
    bool eight = a > b;
    a = FTEX_MAX(a, least);
    b = FTEX_MAX(b, least);
    if (code < 2)
        return code ? b : a;
    if (eight)
        return ((8 - code) * a + (code - 1) * b) / 7.0;
    return code == 6 ? least : code == 7 ? most : ((6 - code) * a + (code - 1) * b) / 5.0;
}

static long bc4_expected(const uint8_t *half, int code, bool is_signed)
{
    if (!is_signed)
        return lround(bc4_formula(half[0], half[1], code, 0, 255));
    double value = round(bc4_formula((int8_t)half[0], (int8_t)half[1], code, -127, 127));
    return lround((value / 127 + 1) * 127.5);
}

static void check_all_endpoints(const ftex_format *format)
{
    enum { PAIRS = 65536 };
    static const uint8_t codes_in_order[6] = {0x88, 0xC6, 0xFA, 0x88, 0xC6, 0xFA};
    uint8_t *data = ftex_alloc(PAIRS * 16), *rgba = ftex_alloc(PAIRS * 64);
    for (size_t half = 0; half < 2 * PAIRS; half++) {
        data[8 * half + half % 2] = (uint8_t)(half >> 1);
        data[8 * half + 1 - half % 2] = (uint8_t)(half >> 9);
        memcpy(data + 8 * half + 2, codes_in_order, 6);
    }
    for (size_t isa = 0; use_next_isa(&isa);) {
        const ftex_blocks blocks = ftex_whole_blocks(format, data, 4, 4 * PAIRS);
        ftex_decode_rgba(&blocks, rgba, 16);
        for (size_t half = 0; half < 2 * PAIRS; half++)
            for (int texel = 0; texel < 16; texel++)
                assert_int_equal(rgba[half / 2 * 64 + 4 * texel + half % 2],
                                 bc4_expected(data + 8 * half, texel % 8, format->is_signed));
    }
    free(data);
    free(rgba);
}

static void bc5_equals_the_rounded_formula(void **state)
{
    (void)state;
    check_all_endpoints(ftex_format_named("bc5_unorm"));
    check_all_endpoints(ftex_format_named("bc5_snorm"));
}

/* Returns how many blocks are invalid. */
static size_t check_planes(const ftex_blocks *blocks, const uint8_t *rgba, size_t stride)
{
    ftex_buffer buffer = {0};
    ftex_planes planes = ftex_planes_reserve(&buffer, blocks->width, blocks->height);
    size_t invalid = ftex_decode_planes(blocks, &planes);
    for (unsigned c = 0; c < blocks->format->channels; c++)
        for (uint32_t y = 0; y < blocks->height; y++)
            for (uint32_t x = 0; x < blocks->width; x++)
                assert_int_equal(ftex_planes_row(&planes, c, y)[x], rgba[y * stride + 4 * x + c]);
    free(buffer.data);
    return invalid;
}

/* Of random blocks, nine in ten are illegal or HDR. This leaves about one in ten so. */
static void make_mostly_legal_astc(const ftex_format *format, uint8_t *block, uint64_t *seed)
{
    while (ftex_astc_is_invalid(format, block) && next_random(seed) % 128)
        ftex_store_le32(block, next_random(seed));
    if (next_random(seed) % 32 == 0)
        memcpy(block, (const uint8_t[]){0xFC, 0xFD, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF}, 8);
}

static void check_blocks(const ftex_blocks *blocks)
{
    size_t stride = 4 * blocks->width + 3, rgba_size = stride * blocks->height;
    uint8_t *want = ftex_alloc(rgba_size), *got = ftex_alloc(rgba_size);
    size_t want_invalid = 0;
    for (size_t isa = 0; use_next_isa(&isa);) {
        memset(got, UNTOUCHED, rgba_size);
        ftex_decode_rgba(blocks, got, stride);
        size_t invalid = check_planes(blocks, got, stride);
        if (ftex_isa() == 0) {
            memcpy(want, got, rgba_size);
            want_invalid = invalid;
        }
        assert_memory_equal(got, want, rgba_size);
        assert_int_equal(invalid, want_invalid);
        assert_int_equal(got[stride - 1], UNTOUCHED);
    }
    free(want);
    free(got);
}

static void check_random_blocks(const ftex_format *format, uint32_t width, uint32_t height,
                                uint64_t *seed)
{
    size_t gap = next_random(seed) % 2 * format->block_bytes;
    size_t pitch = ftex_row_pitch(format, width) + gap;
    size_t size = pitch * ftex_blocks_down(format, height) - gap;
    uint8_t *data = random_bytes(seed, size);
    for (size_t at = 0; format->codec == FTEX_BC7 && at < size; at += 16)
        data[at] = (uint8_t)((data[at] | 1) << next_random(seed) % 9); /* all modes alike */
    for (size_t at = 0; ftex_is_astc(format) && at < size; at += 16)
        make_mostly_legal_astc(format, data + at, seed);

    ftex_blocks blocks = {format, data, pitch, width, height, 0, 0};
    check_blocks(&blocks);
    free(data);
}

static void kernels_equal_the_reference_at_every_tail(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t i = 0; i < ftex_format_count; i++) {
        if (ftex_formats[i].srgb) /* the tag changes no texel */
            continue;
        const uint32_t step = ftex_is_astc(&ftex_formats[i]) ? 7 : 1; /* its sizes share a kernel */
        for (uint32_t width = 1; width <= 140; width += step)
            check_random_blocks(&ftex_formats[i], width, 1 + next_random(&seed) % 9, &seed);
        for (uint32_t width = 1016; width <= 1100; width += 4 * step)
            check_random_blocks(&ftex_formats[i], width, 5, &seed);
        check_random_blocks(&ftex_formats[i], 12, 700, &seed);
    }
}

static void eac_kernels_round_every_palette_as_the_reference_does(void **state)
{
    (void)state;
    enum { HEADS = 65536 };
    uint8_t *data = ftex_alloc(8 * HEADS);
    for (size_t head = 0; head < HEADS; head++) /* then the indices 0 to 7, twice */
        memcpy(data + 8 * head, (const uint8_t[]){head >> 8, head, 5, 0x39, 0x77, 5, 0x39, 0x77},
               8);
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        const ftex_blocks blocks = ftex_whole_blocks(
            ftex_format_named(is_signed ? "eac_r11_snorm" : "eac_r11_unorm"), data, 1024, 1024);
        check_blocks(&blocks);
    }
    free(data);
}

static void any_rectangle_decodes_as_that_part_of_the_whole(void **state)
{
    (void)state;
    enum { WIDTH = 150, HEIGHT = 40 };
    uint64_t seed = 23;
    uint8_t rgba[HEIGHT][WIDTH][FTEX_CHANNELS];
    for (const ftex_format *format = ftex_formats; format < ftex_formats + ftex_format_count;
         format++) {
        const size_t size = ftex_surface_bytes(format, WIDTH, HEIGHT);
        uint8_t *data = random_bytes(&seed, size);
        for (size_t at = 0; ftex_is_astc(format) && at < size; at += 16)
            make_mostly_legal_astc(format, data + at, &seed);
        const ftex_blocks whole = ftex_whole_blocks(format, data, WIDTH, HEIGHT);
        ftex_decode_rgba(&whole, rgba[0][0], sizeof rgba[0]);
        for (int i = 0; i < 20; i++) {
            const uint32_t x = next_random(&seed) % WIDTH, y = next_random(&seed) % HEIGHT;
            const ftex_blocks part =
                ftex_blocks_crop(&whole, (ftex_rect){x, y, 1 + next_random(&seed) % (WIDTH - x),
                                                     1 + next_random(&seed) % (HEIGHT - y)});
            check_planes(&part, rgba[y][x], sizeof rgba[0]);
        }
        free(data);
    }
}

static void every_field_value_rounds_to_the_nearest_code(void **state)
{
    (void)state;
    enum { VALUES = 65536 };
    uint8_t *data = ftex_alloc(2 * VALUES), *rgba = ftex_alloc(4 * VALUES);
    for (size_t i = 0; i < 2 * VALUES; i++)
        data[i] = (uint8_t)(i / 2 >> i % 2 * 8);
    for (size_t isa = 0; use_next_isa(&isa);) {
        ftex_blocks blocks = ftex_whole_blocks(ftex_format_named("r16_unorm"), data, VALUES, 1);
        ftex_decode_rgba(&blocks, rgba, 0);
        for (int value = 0; value < VALUES; value++)
            assert_int_equal(rgba[4 * value], lround(value / 257.0));
        blocks.format = ftex_format_named("r16_snorm");
        ftex_decode_rgba(&blocks, rgba, 0);
        for (int value = 0; value < VALUES; value++)
            assert_int_equal(rgba[4 * value],
                             lround((fmax((int16_t)value / 32767.0, -1) + 1) * 127.5));
    }
    free(data);
    free(rgba);
}

static void invalid_uastc_blocks_are_counted_and_magenta(void **state)
{
    (void)state;
    /* The reserved mode; mode 3 with pattern 11, one past its last; and with pattern 10. */
    static const uint8_t data[3][16] = {{0x45}, {0x03, 0, 0xB0}, {0x03, 0, 0xA0}};
    const ftex_blocks blocks = ftex_whole_blocks(ftex_format_named("uastc_unorm"), data[0], 4, 12);
    uint8_t rgba[3][64];
    for (size_t isa = 0; use_next_isa(&isa);) {
        ftex_decode_rgba(&blocks, rgba[0], 16);
        assert_int_equal(check_planes(&blocks, rgba[0], 16), 2);
        for (size_t i = 0; i < 3 * 16; i++)
            assert_memory_equal(rgba[i / 16] + i % 16 * 4, i < 32 ? "\xFF\0\xFF\xFF" : "\0\0\0\xFF",
                                4);
    }
}

static void z_is_rebuilt_and_clamped(void **state)
{
    (void)state;
    for (int x = 0; x < 256; x++)
        for (int y = 0; y < 256; y++) {
            double z = sqrt(fmax(0, 1 - pow(x / 127.5 - 1, 2) - pow(y / 127.5 - 1, 2)));
            assert_int_equal(ftex_rebuild_z_code((uint8_t)x, (uint8_t)y), lround((z + 1) * 127.5));
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bc7_equals_the_gpu),
        cmocka_unit_test(bc5_equals_the_rounded_formula),
        cmocka_unit_test(kernels_equal_the_reference_at_every_tail),
        cmocka_unit_test(eac_kernels_round_every_palette_as_the_reference_does),
        cmocka_unit_test(any_rectangle_decodes_as_that_part_of_the_whole),
        cmocka_unit_test(every_field_value_rounds_to_the_nearest_code),
        cmocka_unit_test(invalid_uastc_blocks_are_counted_and_magenta),
        cmocka_unit_test(z_is_rebuilt_and_clamped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
