/* Properties of the readers but that of .ftex, and of all of the writers. */
#include "tests/helpers/testing.h"

#include <string.h>

#include "inspect/container/dds_format.h"
#include "inspect/container/export.h"
#include "inspect/texture/reader.h"
#include "support/base/text.h"
#include "support/os/os.h"

#define SAMPLE(name) "tests/data/containers/" name

static const char *const samples[] = {
    SAMPLE("legacy-bc5.dds"),
    SAMPLE("legacy-cube.dds"),
    SAMPLE("legacy-masks.dds"),
    SAMPLE("rxgb.dds"),
    SAMPLE("array.dds"),
    SAMPLE("signed.dds"),
    SAMPLE("volume.dds"),
    SAMPLE("plain.ktx2"),
    SAMPLE("padded.ktx2"),
    SAMPLE("swizzled.ktx2"),
    SAMPLE("zstandard-cubes.ktx2"),
    SAMPLE("zlib.ktx2"),
    SAMPLE("uastc.ktx2"),
    SAMPLE("24-bit.dds"),
    SAMPLE("16-bit.ktx2"),
    SAMPLE("eac-cube.ktx"),
    SAMPLE("big-endian.ktx"),
    SAMPLE("padded.ktx"),
    SAMPLE("coarse.astc"),
    "tests/data/basis/etc1s-grey.ktx2",
};

static const char *program; /* exports go beside it */

/* What texture.h promises to the code that reads a description. */
static void assert_contract(const ftex_texture *texture)
{
    if (ftex_texture_damage(texture))
        assert_null(texture->undecodable);
    else
        assert_true(!texture->format != !texture->undecodable && ftex_surface_count(texture) > 0);
    ftex_reader reader = {0};
    for (uint32_t i = 0; i < ftex_surface_count(texture); i++) {
        const ftex_surface *surface = &texture->surfaces[i];
        ftex_rect whole = {0, 0, surface->width, surface->height};
        ftex_planes texels;
        ftex_error error;
        if (surface->sound)
            assert_true(ftex_read_texels(&reader, texture, surface, whole, &texels, &error));
        else
            assert_true(texture->undecodable || ftex_texture_is_damaged(texture));
    }
    ftex_reader_free(&reader);
}

static void every_truncation_is_named_once(void **state)
{
    (void)state;
    for (size_t i = 0; i < FTEX_COUNT(samples); i++) {
        size_t size;
        uint8_t *file = read_whole_file(samples[i], &size);
        for (size_t length = 0; length <= size; length++) {
            ftex_texture *texture = parse_bytes(file, length, samples[i]);
            assert_int_equal(texture->defect_count, length < size);
            if (length < size) {
                assert_int_equal(texture->defects[0].kind, FTEX_DEFECT_TRUNCATED);
                assert_int_equal(texture->defects[0].offset, length);
            }
            assert_contract(texture);
            ftex_texture_close(texture);
        }
        free(file);
    }
}

static ftex_texture *parse_edited(const char *sample, const uint8_t *original, size_t size,
                                  uint64_t *seed)
{
    uint8_t *file = memcpy(ftex_alloc(size), original, size);
    size_t words = FTEX_MIN(size, strstr(sample, ".dds") ? 148 : 320) / 4;
    for (uint32_t edits = 1 + next_random(seed) % 3; edits > 0; edits--) {
        uint8_t *word = file + next_random(seed) % words * 4;
        uint32_t old = ftex_load_le32(word), any = next_random(seed);
        const uint32_t values[] = {0,   old + 1,   old - 1, old + 16,   old / 2,
                                   any, any % 200, any % 8, UINT32_MAX, old ^ 1u << any % 32};
        ftex_store_le32(word, values[next_random(seed) % FTEX_COUNT(values)]);
    }
    ftex_texture *texture = parse_bytes(file, size, sample);
    free(file);
    return texture;
}

static void edited_headers_keep_the_contract(void **state)
{
    (void)state;
    enum { ROUNDS = 4000 };
    uint64_t seed = 7;
    for (size_t i = 0; i < FTEX_COUNT(samples); i++) {
        size_t size, damaged = 0;
        uint8_t *file = read_whole_file(samples[i], &size);
        for (int round = 0; round < ROUNDS; round++) {
            ftex_texture *texture = parse_edited(samples[i], file, size, &seed);
            assert_contract(texture);
            damaged += ftex_texture_is_damaged(texture);
            ftex_texture_close(texture);
        }
        assert_in_range(damaged, ROUNDS / 5, ROUNDS - 100);
        free(file);
    }
}

static void assert_same_blocks(const ftex_texture *a, const ftex_texture *b)
{
    assert_int_equal(a->mip_count, b->mip_count);
    assert_int_equal(a->layer_count, b->layer_count);
    assert_int_equal(a->face_count, b->face_count);
    ftex_buffer buffers[2] = {{0}};
    ftex_error error;
    for (uint32_t i = 0; i < ftex_surface_count(a); i++) {
        const ftex_surface *first = &a->surfaces[i], *second = &b->surfaces[i];
        size_t size = (size_t)ftex_surface_bytes(a->format, first->width, first->height);
        assert_true(first->width == second->width && first->height == second->height);
        assert_memory_equal(
            ftex_input_view(first->input, first->start, size, &buffers[0], &error),
            ftex_input_view(second->input, second->start, size, &buffers[1], &error), size);
    }
    free(buffers[0].data);
    free(buffers[1].data);
}

/* Whether a renderer must move X out of alpha, which each container says in its own way. */
static bool moves_channels(const ftex_traits *traits)
{
    return traits->swizzle[0] || traits->layout == FTEX_LAYOUT_DXT5NM ||
           traits->layout == FTEX_LAYOUT_RXGB;
}

/* Returns whether the container took it. */
static bool check_export(const ftex_texture *texture, const char *extension, const ftex_format *as)
{
    char *path = ftex_sprintf("%s-export%s", program, extension);
    ftex_error error;
    bool exported = ftex_export(texture, "", path, as, &error);
    ftex_texture *copy = ftex_texture_open(path, &error);
    assert_true(exported == (copy != NULL));
    if (copy) {
        for (size_t i = 0; i < copy->defect_count; i++)
            assert_true(copy->defects[i].kind == FTEX_DEFECT_BLOCK_ALIGNMENT ||
                        copy->defects[i].kind == FTEX_DEFECT_MIP_CHAIN_INCOMPLETE);
        const ftex_format *wanted = as ? as : texture->format;
        /* test_export.py checks the channels that DDS moves. */
        const bool is_moved =
            strcmp(extension, ".dds") == 0 && ftex_dds_usual_order(wanted) != wanted;
        if (!is_moved) {
            assert_ptr_equal(copy->format, wanted);
            assert_same_blocks(texture, copy);
        }
        assert_int_equal(copy->traits.bottom_up, texture->traits.bottom_up);
        assert_int_equal(copy->traits.premultiplied, texture->traits.premultiplied);
        assert_int_equal(moves_channels(&copy->traits), moves_channels(&texture->traits));
    }
    ftex_texture_close(copy);
    ftex_os_remove(path);
    free(path);
    return exported;
}

static void what_we_write_we_read_back(void **state)
{
    (void)state;
    static const char *const extensions[] = {".ftex", ".dds", ".ktx2", ".ktx", ".astc"};
    size_t exported[FTEX_COUNT(extensions)] = {0};
    uint64_t seed = 11;
    for (size_t i = 0; i < FTEX_COUNT(samples); i++) {
        size_t size;
        uint8_t *file = read_whole_file(samples[i], &size);
        for (int round = 0; round < 100; round++) {
            ftex_texture *texture = round ? parse_edited(samples[i], file, size, &seed)
                                          : parse_bytes(file, size, samples[i]);
            for (size_t target = 0; target < FTEX_COUNT(extensions); target++) {
                exported[target] += check_export(texture, extensions[target], NULL);
                for (size_t as = 0; round == 0 && as < ftex_format_count; as++)
                    check_export(texture, extensions[target], &ftex_formats[as]);
            }
            ftex_texture_close(texture);
        }
        free(file);
    }
    assert_true(exported[0] > 50 && exported[1] > 300 && exported[2] > 300);
    assert_true(exported[3] > 300 && exported[4] > 10);
}

static void basis_headers_give_their_facts(void **state)
{
    (void)state;
    enum { DESCRIPTOR_AT = 48, TRANSFER_AT = 14, CHANNEL_AT = 31 };
    size_t size;
    uint8_t *file = read_whole_file("tests/data/cases/clean-project/bricks/tex1.ktx2", &size);
    uint8_t *descriptor = file + ftex_load_le32(file + DESCRIPTOR_AT);
    for (int flags = 0; flags < 4; flags++) {
        bool normal_map = flags & 1, separated = flags & 2;
        descriptor[TRANSFER_AT] = normal_map ? 1 : 2;
        descriptor[CHANNEL_AT] = separated ? 3 : 0;
        ftex_texture *texture = parse_bytes(file, size, "a.ktx2");
        assert_int_equal(texture->format->channels, 3 + separated);
        assert_int_equal(texture->format->srgb, !normal_map);
        assert_true(texture->basis.uastc && texture->width == 128 && texture->height == 128);
        assert_int_equal(texture->basis.srgb, !normal_map);
        assert_int_equal(texture->basis.lacks_alpha, !separated);
        ftex_texture_close(texture);
    }
    free(file);
}

static void a_header_is_opened_without_inflating(void **state)
{
    (void)state;
    static const char *const paths[] = {"tests/data/basis/uastc-alpha-zstd.ktx2",
                                        "tests/data/basis/etc1s-alpha.ktx2"};
    for (size_t i = 0; i < FTEX_COUNT(paths); i++) {
        ftex_error error;
        ftex_texture *header = ftex_texture_open_header(paths[i], &error),
                     *whole = ftex_texture_open(paths[i], &error);
        assert_true(ftex_is_basis(header) && header->defect_count == 0 &&
                    header->format == whole->format);
        assert_true(header->inflated.size == 0 && !header->surfaces[0].sound &&
                    whole->surfaces[0].sound);
        assert_int_equal(ftex_texture_vram(header), whole->inflated.size);
        ftex_texture_close(header);
        ftex_texture_close(whole);
    }
}

/* With no checksum, a wrong bit may only pick another colour; a wrong stretch should be noticed. */
static void damage_to_basis_lz_keeps_the_contract(void **state)
{
    (void)state;
    enum { GLOBAL_AT = 64, ROUNDS = 2000, STRETCH = 32 };
    size_t size, noticed = 0;
    uint8_t *original = read_whole_file("tests/data/basis/etc1s-alpha.ktx2", &size),
            *file = ftex_alloc(size);
    uint32_t start = ftex_load_le32(original + GLOBAL_AT);
    uint64_t seed = 3;
    for (int round = 0; round < 2 * ROUNDS; round++) {
        uint8_t *at = (uint8_t *)memcpy(file, original, size) + start +
                      next_random(&seed) % (size - start - STRETCH);
        if (round % 2)
            memset(at, 0, STRETCH);
        else
            *at ^= 1 << next_random(&seed) % 8;
        ftex_texture *texture = parse_bytes(file, size, "a.ktx2");
        assert_contract(texture);
        noticed += round % 2 && ftex_texture_is_damaged(texture);
        ftex_texture_close(texture);
    }
    assert_in_range(noticed, ROUNDS * 3 / 4, ROUNDS);
    free(file);
    free(original);
}

int main(int argc, char **argv)
{
    (void)argc;
    program = argv[0];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_named_once),
        cmocka_unit_test(edited_headers_keep_the_contract),
        cmocka_unit_test(what_we_write_we_read_back),
        cmocka_unit_test(basis_headers_give_their_facts),
        cmocka_unit_test(a_header_is_opened_without_inflating),
        cmocka_unit_test(damage_to_basis_lz_keeps_the_contract),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
