#include "validate/repair/repair.h"

#include <math.h>
#include <string.h>

#include "inspect/codec/reference.h"
#include "inspect/image/image.h"
#include "inspect/texture/reader.h"
#include "support/os/parallel.h"
#include "tests/helpers/testing.h"
#include "validate/repair/encode.h"

static uint8_t texel_of(const uint8_t *block, bool is_signed, unsigned texel)
{
    ftex_bc4_block fields = ftex_bc4_unpack(block, is_signed);
    return fields.palette[fields.index[texel]];
}

/* Each block has a range of its own, from 0 to 255, and some reach either extreme. */
static ftex_texture *noise_image(uint64_t seed, uint32_t width, uint32_t height, unsigned widest)
{
    uint8_t *rgba = random_bytes(&seed, (size_t)4 * width * height);
    for (size_t i = 0; i < (size_t)4 * width * height; i++) {
        uint64_t block = seed + i / 4 / width / 4 * 1000 + i / 4 % width / 4;
        unsigned range = next_random(&block) % (widest + 1);
        rgba[i] = (uint8_t)(next_random(&block) % (256 - range) + rgba[i] % (range + 1));
    }
    return ftex_texture_of_texels(rgba, ftex_format_named("rgba8_unorm"), width, height);
}

static ftex_texture *repaired(const ftex_texture *texture, ftex_remedy remedy,
                              const ftex_texture *source)
{
    ftex_error error;
    ftex_texture *result = ftex_repaired(texture, &remedy, source, &error);
    if (!result)
        fail_msg("%s", error.message);
    return result;
}

static ftex_texture *encoded(const ftex_texture *image)
{
    return repaired(NULL, (ftex_remedy){.kind = FTEX_REMEDY_ENCODE}, image);
}

static ftex_planes texels_of(ftex_reader *reader, const ftex_texture *texture, uint32_t index)
{
    const ftex_surface *surface = &texture->surfaces[index];
    ftex_planes planes;
    ftex_error error;
    assert_true(ftex_read_texels(reader, texture, surface,
                                 (ftex_rect){0, 0, surface->width, surface->height}, &planes,
                                 &error));
    return planes;
}

static void every_processor_and_thread_count_gives_the_same_bytes(void **state)
{
    (void)state;
    static const uint32_t sizes[][2] = {{1, 1}, {3, 70}, {67, 33}, {128, 1}, {516, 517}};
    for (size_t i = 0; i < FTEX_COUNT(sizes); i++) {
        ftex_texture *image = noise_image(i, sizes[i][0], sizes[i][1], 255), *first = NULL;
        for (size_t isa = 0; use_next_isa(&isa);) {
            ftex_set_jobs(1 + isa % 3);
            ftex_texture *made = encoded(image);
            first = first ? first : made;
            assert_int_equal(made->file.size, first->file.size);
            assert_memory_equal(made->file.memory, first->file.memory, first->file.size);
            if (made != first)
                ftex_texture_close(made);
        }
        ftex_texture_close(first);
        ftex_texture_close(image);
    }
}

/* Of one channel of one block, against the GPU's unrounded values. */
static double squared_error(const uint8_t *codes, size_t stride, const double palette[8],
                            const uint8_t *indices)
{
    double total = 0;
    for (size_t i = 0; i < 16; i++) {
        uint8_t code = codes[i / 4 * stride + i % 4 * 4];
        double least = INFINITY;
        for (unsigned k = 0; k < 8; k++)
            if (!indices || indices[i] == k)
                least = fmin(least, (code - palette[k]) * (code - palette[k]));
        total += least;
    }
    return total;
}

static void fill_palette(double a, double b, double palette[8])
{
    unsigned steps = a > b ? 7 : 5;
    palette[6] = 0;
    palette[7] = 255;
    for (unsigned k = 0; k <= steps; k++)
        palette[k] = k == 0 ? a : k == 1 ? b : a + (b - a) * (k - 1) / steps;
}

static void blocks_beat_their_smallest_and_largest_codes_as_endpoints(void **state)
{
    (void)state;
    enum { SIDE = 128, STRIDE = 4 * SIDE };
    ftex_texture *image = noise_image(1, SIDE, SIDE, 255), *made = encoded(image);
    const uint8_t *block = made->file.memory + made->surfaces->start;
    double ours = 0, plain = 0, palette[8];
    for (size_t i = 0; i < SIDE * SIDE / 8; i++, block += 8) {
        const uint8_t *codes =
            image->file.memory + i / 2 / (SIDE / 4) * 4 * STRIDE + i / 2 % (SIDE / 4) * 16 + i % 2;
        uint8_t low = 255, high = 0;
        for (size_t t = 0; t < 16; t++) {
            low = FTEX_MIN(low, codes[t / 4 * STRIDE + t % 4 * 4]);
            high = FTEX_MAX(high, codes[t / 4 * STRIDE + t % 4 * 4]);
        }
        fill_palette(high, low, palette);
        double limit = high - low > 7 ? squared_error(codes, STRIDE, palette, NULL) : 0;
        fill_palette(block[0], block[1], palette);
        double error = squared_error(codes, STRIDE, palette, ftex_bc4_unpack(block, false).index);
        assert_true(error <= 1.05 * limit + 1e-9); /* the kernel's sums are rounded */
        ours += error;
        plain += limit;
    }
    assert_true(ours < 0.85 * plain);
    ftex_texture_close(image);
    ftex_texture_close(made);
}

/* Repeats `count` pairs of X and Y along each row. */
static ftex_texture *pattern_image(uint32_t width, uint32_t height, const uint8_t (*pairs)[2],
                                   size_t count)
{
    ftex_texture *image = noise_image(0, width, height, 0);
    for (size_t i = 0; i < (size_t)width * height; i++)
        memcpy((uint8_t *)image->file.owned + 4 * i, pairs[i % width % count], 2);
    return image;
}

static void assert_mip_is(const ftex_texture *texture, uint32_t level, const uint8_t (*pairs)[2],
                          size_t count)
{
    ftex_reader reader = {0};
    ftex_planes texels = texels_of(&reader, texture, level);
    for (uint32_t y = 0; y < texels.height; y++)
        for (uint32_t x = 0; x < 2 * texels.width; x++)
            assert_int_equal(ftex_planes_row(&texels, x % 2, y)[x / 2],
                             pairs[x / 2 % count][x % 2]);
    ftex_reader_free(&reader);
}

static void the_edge_of_a_black_background_is_exact(void **state)
{
    (void)state;
    static const uint8_t pairs[][2] = {{0, 0}, {120, 255}, {125, 131}, {122, 126}};
    ftex_texture *image = pattern_image(8, 8, pairs, 4), *made = encoded(image);
    assert_mip_is(made, 0, pairs, 4);
    ftex_texture_close(image);
    ftex_texture_close(made);
}

static void mips_average_directions(void **state)
{
    (void)state;
    /* Between flat and 90 degrees lies 45, whose sine is code 218. Averaging codes gives 191. */
    static const uint8_t pairs[][2] = {{128, 128}, {255, 128}}, between[][2] = {{218, 128}};
    ftex_texture *image = pattern_image(8, 8, pairs, 2), *made = encoded(image);
    assert_mip_is(made, 1, between, 1);
    ftex_texture_close(image);
    ftex_texture_close(made);
}

static void an_even_picture_stays_as_it_is_in_every_mip(void **state)
{
    (void)state;
    static const uint8_t pairs[][2] = {{127, 128}, {0, 0}, {255, 255}, {30, 170}, {255, 128}};
    for (size_t i = 0; i < FTEX_COUNT(pairs); i++) {
        ftex_texture *image = pattern_image(71, 45, &pairs[i], 1), *made = encoded(image);
        assert_int_equal(made->mip_count, 7);
        for (uint32_t level = 0; level < made->mip_count; level++)
            assert_mip_is(made, level, &pairs[i], 1);
        ftex_texture_close(image);
        ftex_texture_close(made);
    }
}

static void the_last_row_and_column_of_an_odd_side_count(void **state)
{
    (void)state;
    static const uint8_t pairs[][2] = {{128, 128}, {128, 128}, {137, 128}},
                         mean[][2] = {{131, 131}};
    ftex_texture *image = pattern_image(3, 3, pairs, 3);
    for (size_t x = 0; x < 3; x++)
        ((uint8_t *)image->file.owned)[4 * (6 + x) + FTEX_GREEN] = 137;
    ftex_texture *made = encoded(image);
    assert_mip_is(made, 1, mean, 1);
    ftex_texture_close(image);
    ftex_texture_close(made);
}

static void signed_blocks_hold_the_same_vectors(void **state)
{
    (void)state;
    ftex_texture *image = noise_image(2, 256, 4, 7);
    uint8_t blocks[64 * 16], *levels[] = {blocks};
    ftex_error error;
    assert_true(ftex_encode_normals(&(ftex_normals){image, image->surfaces, FTEX_LAYOUT_RG},
                                    ftex_format_named("bc5_snorm"), levels, 1, &error));
    for (size_t i = 0; i < 2 * 256 * 4; i++) {
        size_t channel = i % 2, x = i / 2 % 256, y = i / 2 / 256;
        uint8_t code = image->file.memory[4 * (256 * y + x) + channel];
        assert_int_equal(texel_of(blocks + x / 4 * 16 + 8 * channel, true, 4 * y + x % 4),
                         code == 127 ? 128 : code); /* zero has one signed value */
    }
    ftex_texture_close(image);
}

static const char *const samples[] = {"cases/clean-bc5/bricks.ftex",
                                      "cases/clean-color/bricks.ftex",
                                      "cases/mip-layout/trailing-bytes.ftex",
                                      "containers/array.dds",
                                      "containers/legacy-bc5.dds",
                                      "containers/legacy-cube.dds",
                                      "containers/legacy-masks.dds",
                                      "containers/signed.dds",
                                      "containers/volume.dds",
                                      "containers/padded.ktx2",
                                      "containers/plain.ktx2",
                                      "containers/swizzled.ktx2",
                                      "containers/uastc.ktx2",
                                      "containers/zlib.ktx2",
                                      "containers/eac-cube.ktx",
                                      "containers/big-endian.ktx",
                                      "containers/padded.ktx",
                                      "containers/coarse.astc",
                                      "containers/zstandard-cubes.ktx2"};

static uint8_t *read_sample(const char *name, size_t *size)
{
    char path[128];
    snprintf(path, sizeof path, "tests/data/%s", name);
    return read_whole_file(path, size);
}

/* Returns whether the remedy could be applied. */
static bool keeps_its_promise(const ftex_texture *texture, const ftex_remedy *remedy,
                              const ftex_texture *image)
{
    ftex_error error;
    bool promised = ftex_can_repair(texture, remedy, &error);
    const ftex_repair_result made = ftex_apply_remedy(texture, remedy, image, &error);
    ftex_texture *result = made.texture;
    /* Only its blocks can show that a texture has no inverse. */
    const bool was_refused = made.is_refused && remedy->kind == FTEX_REMEDY_INVERT_GREEN;
    if (result ? !promised : promised && !was_refused)
        fail_msg("%s: %s", ftex_remedy_kind_of(remedy->kind)->name, error.message);
    for (size_t i = 0; result && i < result->defect_count; i++) {
        bool is_old = false;
        for (size_t j = 0; j < texture->defect_count; j++)
            is_old |= texture->defects[j].kind == result->defects[i].kind;
        if (!is_old && ftex_defect_is_error(result->defects[i].kind))
            fail_msg("%s: %s", ftex_remedy_kind_of(remedy->kind)->name, result->defects[i].message);
    }
    if (result && remedy->format && !ftex_retag_drops_sign(texture, remedy))
        assert_ptr_equal(result->format, remedy->format);
    ftex_texture_close(result);
    return result;
}

static void what_can_be_repaired_is_repaired_even_in_damaged_files(void **state)
{
    (void)state;
    uint64_t seed = 1;
    unsigned applied[FTEX_REMEDY_ENCODE + 1] = {0};
    ftex_texture *image = noise_image(3, 16, 16, 20);
    for (size_t round = 0; round < 40 * FTEX_COUNT(samples); round++) {
        const char *name = samples[round % FTEX_COUNT(samples)];
        size_t size;
        uint8_t *bytes = read_sample(name, &size);
        if (round >= FTEX_COUNT(samples))
            bytes[next_random(&seed) % FTEX_MIN(size, 400) & ~3U] ^= 1 << next_random(&seed) % 8;
        if (round % 7 == 6)
            size -= next_random(&seed) % 40;
        ftex_texture *texture = parse_bytes(bytes, size, name);
        for (unsigned kind = FTEX_REMEDY_REWRAP; kind <= FTEX_REMEDY_ENCODE; kind++) {
            ftex_remedy remedy = {.kind = (ftex_remedy_kind)kind,
                                  .layout = round % 3 ? FTEX_LAYOUT_XXXY : FTEX_LAYOUT_RG,
                                  .defect = FTEX_DEFECT_MIP_LAYOUT + next_random(&seed) % 2};
            if (round % 2)
                remedy.defect = FTEX_DEFECT_HEADER_QUIRK;
            applied[kind] += keeps_its_promise(texture, &remedy, image);
            for (size_t i = 0; kind == FTEX_REMEDY_RETAG && i < ftex_format_count; i++) {
                remedy.format = &ftex_formats[i];
                applied[kind] += keeps_its_promise(texture, &remedy, image);
            }
        }
        ftex_texture_close(texture);
        free(bytes);
    }
    for (unsigned kind = FTEX_REMEDY_REWRAP; kind <= FTEX_REMEDY_ENCODE; kind++)
        assert_true(applied[kind] >= 10);
    ftex_texture_close(image);
}

static void a_retag_and_its_reverse_give_the_same_file(void **state)
{
    (void)state;
    unsigned retagged = 0;
    for (size_t i = 0; i < FTEX_COUNT(samples) * ftex_format_count; i++) {
        const char *name = samples[i / ftex_format_count];
        size_t size;
        uint8_t *bytes = read_sample(name, &size);
        ftex_texture *texture = parse_bytes(bytes, size, name);
        ftex_remedy there = {FTEX_REMEDY_RETAG, .format = &ftex_formats[i % ftex_format_count]};
        ftex_remedy back = {FTEX_REMEDY_RETAG, .format = texture->format};
        ftex_error error;
        /* A legacy header cannot name BC7, and has several names for one format. */
        bool is_legacy = !texture->traits.states_color_space;
        if (!is_legacy && !ftex_retag_drops_sign(texture, &there) &&
            ftex_can_repair(texture, &there, &error)) {
            ftex_texture *changed = repaired(texture, there, NULL);
            ftex_texture *restored = repaired(changed, back, NULL);
            assert_int_equal(restored->file.size, size);
            assert_memory_equal(restored->file.memory, bytes, size);
            ftex_texture_close(changed);
            ftex_texture_close(restored);
            retagged++;
        }
        ftex_texture_close(texture);
        free(bytes);
    }
    assert_true(retagged >= 20);
}

/* Of all mips, and checks that no other channel has changed. */
static ftex_inversion_loss measure_loss(const ftex_texture *before, const ftex_texture *after,
                                        unsigned channel)
{
    ftex_inversion_loss loss = {0};
    ftex_reader readers[2] = {0};
    for (uint32_t i = 0; i < ftex_surface_count(before); i++) {
        const ftex_planes old = texels_of(&readers[0], before, i),
                          new = texels_of(&readers[1], after, i);
        for (uint32_t at = 0; at < FTEX_CHANNELS * old.width * old.height; at++) {
            const uint32_t c = at % 4, x = at / 4 % old.width, y = at / 4 / old.width;
            const int was = ftex_planes_row(&old, c, y)[x], is = ftex_planes_row(&new, c, y)[x];
            assert_true(c == channel || was == is);
            const unsigned error = c == channel ? (unsigned)abs(255 - was - is) : 0;
            loss = (ftex_inversion_loss){loss.texels + (c == channel), loss.total + error,
                                         FTEX_MAX(loss.largest, error)};
        }
    }
    ftex_reader_free(&readers[0]);
    ftex_reader_free(&readers[1]);
    return loss;
}

static void an_inversion_follows_the_layout_and_gives_its_loss(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        ftex_layout layout;
        bool loses;
    } cases[] = {{"cases/clean-color/bricks.ftex", FTEX_LAYOUT_RGB, true},
                 {"containers/rxgb.dds", FTEX_LAYOUT_XXXY, false},
                 {"containers/legacy-masks.dds", FTEX_LAYOUT_XXXY, false}};
    for (size_t i = 0; i < FTEX_COUNT(cases); i++) {
        size_t size;
        uint8_t *bytes = read_sample(cases[i].name, &size);
        ftex_texture *texture = parse_bytes(bytes, size, cases[i].name);
        const ftex_remedy remedy = {.kind = FTEX_REMEDY_INVERT_GREEN, .layout = cases[i].layout};
        ftex_error error;
        const ftex_repair_result made = ftex_apply_remedy(texture, &remedy, NULL, &error);
        assert_non_null(made.texture);
        const ftex_inversion_loss loss =
            measure_loss(texture, made.texture, ftex_layout_of(remedy.layout)->y);
        assert_int_equal(loss.largest > 0, cases[i].loses);
        assert_int_equal(made.loss.largest, loss.largest);
        /* Its own mean also counts what the blocks hold past the sides of the smallest mips. */
        assert_true(fabs(ftex_mean_loss(&made.loss) - ftex_mean_loss(&loss)) < 0.01);
        ftex_texture_close(made.texture);
        ftex_texture_close(texture);
        free(bytes);
    }
}

static void an_image_under_a_textures_name_is_never_replaced(void **state)
{
    (void)state;
    size_t size;
    uint8_t *bytes = read_sample("cases/wrong-file-type/png.ftex", &size);
    ftex_texture *texture = parse_bytes(bytes, size, "png.ftex");
    ftex_error why;
    assert_false(ftex_can_repair(texture, &(ftex_remedy){.kind = FTEX_REMEDY_ENCODE}, &why));
    ftex_texture_close(texture);
    free(bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_processor_and_thread_count_gives_the_same_bytes),
        cmocka_unit_test(blocks_beat_their_smallest_and_largest_codes_as_endpoints),
        cmocka_unit_test(the_edge_of_a_black_background_is_exact),
        cmocka_unit_test(mips_average_directions),
        cmocka_unit_test(an_even_picture_stays_as_it_is_in_every_mip),
        cmocka_unit_test(the_last_row_and_column_of_an_odd_side_count),
        cmocka_unit_test(signed_blocks_hold_the_same_vectors),
        cmocka_unit_test(what_can_be_repaired_is_repaired_even_in_damaged_files),
        cmocka_unit_test(a_retag_and_its_reverse_give_the_same_file),
        cmocka_unit_test(an_inversion_follows_the_layout_and_gives_its_loss),
        cmocka_unit_test(an_image_under_a_textures_name_is_never_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
