#include "tests/helpers/testing.h"

#include <string.h>

#include "inspect/codec/bc7.h"
#include "inspect/codec/edit.h"
#include "inspect/codec/reference.h"

typedef struct decoded {
    uint8_t texels[16][FTEX_CHANNELS];
} decoded;

static decoded decode(const ftex_format *format, const uint8_t *block)
{
    decoded result = {0};
    ftex_decode_block(format, block, result.texels);
    return result;
}

/* Chance alone seldom gives BC7's later modes, the ends of a scale, or endpoints that are equal in
 * their first channels. */
static void make_block(const ftex_format *format, uint64_t *seed, uint8_t block[16])
{
    static const uint8_t edges[] = {0, 1, 127, 128, 129, 254, 255};
    for (size_t i = 0; i < 16; i++) {
        const uint32_t random = next_random(seed), kind = random >> 8 & 7;
        block[i] = kind == 0 ? edges[random % 7] : kind == 1 && i >= 2 ? block[i - 2] : random;
    }
    if (format->codec == FTEX_BC7)
        block[0] = (uint8_t)((block[0] | 1) << next_random(seed) % 9);
}

static unsigned bound_of(const ftex_format *format, const uint8_t *block)
{
    /* By mode: a step of its endpoints with their shared bit, and a code for rounding. */
    static const uint8_t bc7[] = {10, 4, 1, 2, 1, 1, 2, 6, 0};
    if (format->codec == FTEX_BC7)
        return bc7[ftex_bc7_mode_of(block)];
    return format->is_signed || format->codec == FTEX_BC1 || format->codec == FTEX_EAC_R11 ||
           format->codec == FTEX_EAC_RG11;
}

static bool has_no_color(const ftex_format *format, const uint8_t *block, unsigned texel)
{
    if (format->codec != FTEX_BC1)
        return format->codec == FTEX_BC7 && block[0] == 0;
    const ftex_bc1_block fields = ftex_bc1_unpack(block, true);
    return fields.three_colors && fields.index[texel] == 3;
}

static bool may_refuse(const ftex_format *format, unsigned channel, const uint8_t *block)
{
    if (format->codec == FTEX_BC7)
        return channel == FTEX_ALPHA && ftex_bc7_mode_of(block) < 4;
    const uint8_t *half = block + (channel == FTEX_GREEN ? 8 : 0);
    const int from_end = format->is_signed ? (int8_t)half[0] + 127 : half[0];
    return format->codec >= FTEX_ETC2_RGBA && format->codec <= FTEX_EAC_RG11 && from_end < 15;
}

static void check_inversion(const ftex_format *format, unsigned channel, const uint8_t *original)
{
    uint8_t block[16];
    memcpy(block, original, sizeof block);
    ftex_inversion_loss loss = {0}, expected = {0};
    if (!ftex_invert_blocks(format, channel, block, format->block_bytes, &loss)) {
        assert_true(may_refuse(format, channel, original));
        return;
    }
    const decoded before = decode(format, original);
    decoded after = decode(format, block);
    for (unsigned i = 0; i < ftex_block_texels(format); i++) {
        if (has_no_color(format, original, i))
            continue;
        const unsigned miss = abs(255 - before.texels[i][channel] - after.texels[i][channel]);
        assert_in_range(miss, 0, bound_of(format, original));
        expected = (ftex_inversion_loss){expected.texels + 1, expected.total + miss,
                                         FTEX_MAX(expected.largest, miss)};
        after.texels[i][channel] = before.texels[i][channel];
    }
    assert_memory_equal(&after, &before, sizeof before);
    assert_int_equal(loss.texels, expected.texels);
    assert_int_equal(loss.total, expected.total);
    assert_int_equal(loss.largest, expected.largest);

    assert_true(ftex_invert_blocks(format, channel, block, format->block_bytes, NULL));
    after = decode(format, block);
    assert_memory_equal(&after, &before, sizeof before);
}

static void an_inverted_channel_is_within_its_bound_and_comes_back(void **state)
{
    (void)state;
    uint64_t seed = 28;
    for (const ftex_format *format = ftex_formats; format < ftex_formats + ftex_format_count;
         format++)
        for (unsigned c = 0; c < FTEX_CHANNELS && !format->srgb; c++)
            for (int i = 0;
                 ftex_can_invert(format, c) && i < (ftex_is_compressed(format) ? 3000 : 200); i++) {
                uint8_t block[16];
                make_block(format, &seed, block);
                check_inversion(format, c, block);
            }
}

static void each_format_says_which_channels_it_can_invert(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"bc1_unorm", "rgb-"},   {"bc2_unorm", "rgba"},       {"bc3_srgb", "rgba"},
        {"bc5_snorm", "rg--"},   {"bc7_unorm", "rgba"},       {"eac_rg11_unorm", "rg--"},
        {"etc1_unorm", "----"},  {"etc2_rgba_unorm", "---a"}, {"astc_4x4_unorm", "----"},
        {"uastc_unorm", "----"}, {"bgrx8_unorm", "rgb-"},     {"rg16_snorm", "rg--"},
        {"l8_unorm", "----"},    {"a8_unorm", "---a"},        {"b5g6r5_unorm", "rgb-"}};
    for (size_t i = 0; i < FTEX_COUNT(cases); i++)
        for (unsigned c = 0; c < FTEX_CHANNELS; c++)
            assert_int_equal(ftex_can_invert(ftex_format_named(cases[i][0]), c),
                             cases[i][1][c] != '-');
}

static void a_long_run_is_inverted_as_its_blocks_are(void **state)
{
    (void)state;
    enum { SIZE = 16 * 1001 };
    const ftex_format *format = ftex_format_named("bc7_unorm");
    uint64_t seed = 2;
    uint8_t *whole = random_bytes(&seed, SIZE), *parts = memcpy(ftex_alloc(SIZE), whole, SIZE);
    ftex_inversion_loss at_once = {0}, in_turn = {0};
    assert_true(ftex_invert_blocks(format, FTEX_GREEN, whole, SIZE, &at_once));
    for (size_t at = 0; at < SIZE; at += 16)
        assert_true(ftex_invert_blocks(format, FTEX_GREEN, parts + at, 16, &in_turn));
    assert_memory_equal(whole, parts, SIZE);
    assert_true(ftex_mean_loss(&at_once) > 1 &&
                ftex_mean_loss(&at_once) == ftex_mean_loss(&in_turn));
    assert_int_equal(at_once.largest, in_turn.largest);
    free(whole);
    free(parts);
}

static void swapping_and_dropping_the_sign_keep_the_texels(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (const ftex_format *format = ftex_formats; format < ftex_formats + ftex_format_count;
         format++) {
        const ftex_codec_info *codec = ftex_codec_of(format);
        for (int round = 0; round < 3000 && (codec->swap_red_and_green || codec->drop_sign);
             round++) {
            uint8_t block[16];
            make_block(format, &seed, block);
            const decoded before = decode(format, block);
            const bool swaps = codec->swap_red_and_green,
                       drops = codec->drop_sign && format->is_signed;
            if (swaps)
                codec->swap_red_and_green(block, format->block_bytes);
            if (drops)
                codec->drop_sign(block, format->block_bytes);
            const decoded after =
                decode(drops ? ftex_format_retagged(format, false, false) : format, block);
            for (unsigned i = 0; i < 16; i++)
                for (unsigned c = 0; c < format->channels; c++)
                    assert_in_range(abs(after.texels[i][c ^ swaps] - before.texels[i][c]), 0,
                                    drops);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inverted_channel_is_within_its_bound_and_comes_back),
        cmocka_unit_test(each_format_says_which_channels_it_can_invert),
        cmocka_unit_test(a_long_run_is_inverted_as_its_blocks_are),
        cmocka_unit_test(swapping_and_dropping_the_sign_keep_the_texels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
