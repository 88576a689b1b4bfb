#include "tests/helpers/testing.h"

#include <string.h>

#include "inspect/texture/reader.h"

#define SAMPLE "tests/data/cases/clean-sizes/32x32.ftex"

static const ftex_defect *find_defect(const ftex_texture *texture, ftex_defect_kind kind)
{
    for (size_t i = 0; i < texture->defect_count; i++)
        if (texture->defects[i].kind == kind)
            return &texture->defects[i];
    return NULL;
}

/* Returns how many there are. */
static uint32_t decode_sound_mips(const ftex_texture *texture)
{
    uint32_t count = 0;
    ftex_reader reader = {0};
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        const ftex_surface *mip = &texture->surfaces[level];
        ftex_rect whole = {0, 0, mip->width, mip->height};
        ftex_planes texels;
        ftex_error error;
        assert_true(!mip->sound || ftex_read_texels(&reader, texture, mip, whole, &texels, &error));
        count += mip->sound;
    }
    ftex_reader_free(&reader);
    return count;
}

static void every_truncation_is_named_and_keeps_its_whole_mips(void **state)
{
    (void)state;
    size_t size;
    uint8_t *file = read_whole_file(SAMPLE, &size);
    ftex_texture *whole = parse_bytes(file, size, "a.ftex");
    assert_int_equal(whole->defect_count, 0);
    for (size_t length = 0; length < size; length++) {
        ftex_texture *texture = parse_bytes(file, length, "a.ftex");
        assert_int_equal(texture->defect_count, 1);
        assert_int_equal(texture->defects[0].kind, FTEX_DEFECT_TRUNCATED);
        assert_int_equal(texture->defects[0].offset, length);
        uint32_t complete = 0;
        while (whole->surfaces[complete].offset + whole->surfaces[complete].size <= length)
            complete++;
        assert_int_equal(decode_sound_mips(texture), complete);
        ftex_texture_close(texture);
    }
    ftex_texture_close(whole);
    free(file);
}

/* The engine's loader, from its description in docs/formats.md. */
static bool engine_accepts(const uint8_t *file, size_t size)
{
    if (size < 32 || memcmp(file, "FTEX\1\0\0\0", 8) != 0)
        return false;
    uint64_t format = ftex_load_le32(file + 8), mips = ftex_load_le32(file + 20);
    uint64_t width = ftex_load_le32(file + 12), height = ftex_load_le32(file + 16);
    if (format < 1 || format > 3 || !width || !height || !mips || mips > 32 ||
        !((width | height) >> (mips - 1)) || size < 32 + 16 * mips)
        return false;
    for (uint64_t level = 0; level < mips; level++) {
        const uint8_t *entry = file + 32 + 16 * level;
        uint64_t offset = ftex_load_le32(entry), length = ftex_load_le32(entry + 4);
        uint64_t w = FTEX_MAX(width >> level, 1), h = FTEX_MAX(height >> level, 1);
        if (ftex_load_le32(entry + 8) != w || ftex_load_le32(entry + 12) != h ||
            offset < 32 + 16 * mips || offset + length > size ||
            length / 16 < ((w + 3) / 4) * ((h + 3) / 4))
            return false;
    }
    return true;
}

static void what_the_engine_rejects_is_an_error(void **state)
{
    (void)state;
    size_t size, rejected = 0;
    uint8_t *original = read_whole_file(SAMPLE, &size), *file = ftex_alloc(size);
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        memcpy(file, original, size);
        for (uint32_t edits = 1 + next_random(&seed) % 3; edits > 0; edits--) {
            uint8_t *word = file + next_random(&seed) % 32 * 4;
            uint32_t old = ftex_load_le32(word), any = next_random(&seed);
            const uint32_t values[] = {0, old + 1, old - 1, old + 16, old / 2, any, any % 40, ~old};
            ftex_store_le32(word, values[next_random(&seed) % FTEX_COUNT(values)]);
        }
        ftex_texture *texture = parse_bytes(file, size, "a.ftex");
        if (!engine_accepts(file, size)) {
            rejected++;
            assert_true(ftex_texture_is_damaged(texture));
        } else if (ftex_texture_is_damaged(texture)) {
            assert_true(find_defect(texture, FTEX_DEFECT_MIP_OVERLAP) ||
                        find_defect(texture, FTEX_DEFECT_BLOCK_ALIGNMENT));
        }
        decode_sound_mips(texture);
        ftex_texture_close(texture);
    }
    assert_in_range(rejected, 10000, 19000);
    free(original);
    free(file);
}

static void independent_faults_are_all_reported(void **state)
{
    (void)state;
    size_t size;
    uint8_t *file = read_whole_file(SAMPLE, &size);
    ftex_store_le32(file + 24, 7);
    ftex_store_le32(file + 32 + 16, 8);
    ftex_store_le32(file + 32 + 3 * 16 + 4, 4);
    ftex_texture *texture = parse_bytes(file, size, "a.ftex");
    assert_int_equal(texture->defect_count, 3);
    assert_non_null(find_defect(texture, FTEX_DEFECT_RESERVED_FIELD));
    assert_int_equal(find_defect(texture, FTEX_DEFECT_MIP_SIZE)->expected, 16);
    const ftex_defect *offset = find_defect(texture, FTEX_DEFECT_MIP_OFFSET);
    assert_int_equal(offset->offset, 48);
    assert_int_equal(offset->found, 8);
    assert_int_equal(offset->expected, 32 + 6 * 16 + 1024);
    assert_int_equal(decode_sound_mips(texture), 4);
    ftex_texture_close(texture);
    free(file);
}

static void rewritten_line_ends_are_one_error(void **state)
{
    (void)state;
    size_t size, length = 0;
    uint8_t *file = read_whole_file("demo/good/bricks_normal.ftex", &size);
    uint8_t *converted = ftex_alloc(2 * size);
    for (size_t i = 0; i < size; i++) {
        if (file[i] == '\n' && file[i - 1] != '\r')
            converted[length++] = '\r';
        converted[length++] = file[i];
    }
    ftex_texture *texture = parse_bytes(converted, length, "a.ftex");
    assert_int_equal(texture->defect_count, 1);
    assert_true(ftex_texture_is_damaged(texture));
    assert_non_null(strstr(texture->defects[0].cause, "line ends"));
    ftex_texture_close(texture);
    free(converted);
    free(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_named_and_keeps_its_whole_mips),
        cmocka_unit_test(what_the_engine_rejects_is_an_error),
        cmocka_unit_test(independent_faults_are_all_reported),
        cmocka_unit_test(rewritten_line_ends_are_one_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
