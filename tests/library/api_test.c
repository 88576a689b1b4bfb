/* libftex, through its header alone. tests/cli/test_library.py tests the installed files. */
#include "library/ftex.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "tests/helpers/testing.h"

#define CASES "tests/data/cases/"
#define CONTAINERS "tests/data/containers/"
#define GOOD CASES "clean-bc5/bricks.ftex"
#define FLIPPED CASES "green-flipped/bricks.ftex"

static ftex_Texture *open_path(const char *path)
{
    ftex_Texture *texture;
    assert_int_equal(ftex_openPath(&texture, path, NULL), ftex_Ok);
    return texture;
}

static ftex_Description describe(const ftex_Texture *texture)
{
    ftex_Description description;
    ftex_describeTexture(texture, &description);
    return description;
}

/* All of mip 0, in a buffer of the exact size. */
static uint8_t *decode(const ftex_Texture *texture)
{
    const size_t size = (size_t)4 * describe(texture).width * describe(texture).height;
    uint8_t *rgba = malloc(size);
    assert_int_equal(ftex_decodeRgba8(texture, NULL, rgba, size, 0, NULL), ftex_Ok);
    return rgba;
}

/* The rule of the only error, or "" if there is none. */
static const char *error_of(const ftex_Texture *texture, const ftex_CheckOptions *options)
{
    ftex_Report *report;
    assert_int_equal(ftex_checkTexture(texture, options, &report, NULL), ftex_Ok);
    assert_in_range(report->errorCount, 0, 1);
    const char *rule = "";
    for (size_t i = 0; i < report->findingCount; i++)
        if (report->findings[i].severity == ftex_SeverityError)
            rule = report->findings[i].rule;
    ftex_freeReport(report);
    return rule;
}

static void the_header_has_the_version(void **state)
{
    (void)state;
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", FTEX_VERSION_MAJOR, FTEX_VERSION_MINOR,
             FTEX_VERSION_PATCH);
    assert_string_equal(ftex_getVersion(), version);
}

static void any_rectangle_is_a_part_of_the_whole(void **state)
{
    (void)state;
    static const char *const paths[] = {GOOD,
                                        CASES "clean-sizes/108x60.ftex",
                                        CONTAINERS "swizzled.ktx2",
                                        CONTAINERS "signed.dds",
                                        CONTAINERS "24-bit.dds",
                                        "tests/data/basis/etc1s-alpha.ktx2",
                                        "tests/data/basis/uastc-alpha-zstd.ktx2",
                                        "demo/project/bricks_normal.png"};
    uint64_t seed = 1;
    for (size_t i = 0; i < FTEX_COUNT(paths); i++) {
        ftex_Texture *texture = open_path(paths[i]);
        const uint32_t width = describe(texture).width, height = describe(texture).height;
        uint8_t *whole = decode(texture);
        for (int trial = 0; trial < 30; trial++) {
            ftex_Region part = {.x = next_random(&seed) % width, .y = next_random(&seed) % height};
            part.x -= trial % 2 ? part.x % 4 : 0;
            part.width = 1 + next_random(&seed) % (width - part.x);
            part.height = 1 + next_random(&seed) % (height - part.y);
            const size_t row = (size_t)4 * part.width, stride = row + 3,
                         size = stride * (part.height - 1) + row;
            uint8_t *out = memset(malloc(size), 0xA5, size);
            assert_int_equal(ftex_decodeRgba8(texture, &part, out, size - 1, stride, NULL),
                             ftex_InvalidArgument);
            assert_int_equal(ftex_decodeRgba8(texture, &part, out, size, stride, NULL), ftex_Ok);
            for (size_t y = 0; y < part.height; y++) {
                assert_memory_equal(out + y * stride, whole + 4 * ((part.y + y) * width + part.x),
                                    row);
                assert_true(y == 0 || out[y * stride - 1] == 0xA5);
            }
            free(out);
        }
        free(whole);
        ftex_closeTexture(texture);
    }
}

static void bare_blocks_decode_to_known_texels(void **state)
{
    (void)state;
    /* Red and blue ends; the first row's indices are 0, 1, 0, 1. */
    static const uint8_t block[8] = {0x00, 0xF8, 0x1F, 0x00, 0x44},
                         wanted[] = {255, 0, 0, 255, 0, 0, 255, 255};
    uint8_t out[sizeof wanted];
    assert_int_equal(ftex_decodeBlocks("bc1_unorm", block, 8, 2, 1, out, 8, 0, NULL), ftex_Ok);
    assert_memory_equal(out, wanted, sizeof wanted);
    assert_int_equal(ftex_decodeBlocks("bc1_unorm", block, 7, 2, 1, out, 8, 0, NULL),
                     ftex_InvalidArgument);
    assert_int_equal(ftex_decodeBlocks("etc1s_rgb_unorm", block, 8, 2, 1, out, 8, 0, NULL),
                     ftex_Unsupported);
}

static void normals_have_unit_length_and_follow_the_layout(void **state)
{
    (void)state;
    static const struct {
        const char *path;
        size_t x_channel;
    } maps[] = {{GOOD, 0}, {"demo/broken/bricks_normal.ftex", 0}, {CONTAINERS "rxgb.dds", 3}};
    for (size_t i = 0; i < FTEX_COUNT(maps); i++) {
        ftex_Texture *texture = open_path(maps[i].path);
        const size_t count = (size_t)describe(texture).width * describe(texture).height;
        uint8_t *rgba = decode(texture);
        float(*normals)[3] = malloc(count * sizeof *normals);
        assert_int_equal(
            ftex_decodeNormals(texture, NULL, *normals, count * sizeof *normals, 0, NULL), ftex_Ok);
        for (size_t t = 0; t < count; t++) {
            const double x = rgba[4 * t + maps[i].x_channel] / 127.5 - 1,
                         y = rgba[4 * t + 1] / 127.5 - 1;
            const double z = sqrt(fmax(0, 1 - x * x - y * y)), length = sqrt(x * x + y * y + z * z);
            assert_true(fabs(normals[t][0] - x / length) + fabs(normals[t][1] - y / length) +
                            fabs(normals[t][2] - z / length) <
                        1e-5);
        }
        free(normals);
        free(rgba);
        ftex_closeTexture(texture);
    }
}

static void failures_have_a_code_and_a_message(void **state)
{
    (void)state;
    ftex_Texture *texture;
    ftex_Error error;
    uint8_t out[4];
    assert_int_equal(ftex_openPath(&texture, "absent.ftex", &error), ftex_Unreadable);
    assert_true(!texture && error.status == ftex_Unreadable && strstr(error.message, "No such"));

    assert_int_equal(ftex_openBytes(&texture, "hello", 5, NULL, &error), ftex_Ok);
    assert_true(describe(texture).isDamaged && !describe(texture).container);
    assert_int_equal(ftex_decodeRgba8(texture, NULL, out, 4, 0, &error), ftex_Damaged);
    ftex_closeTexture(texture);

    texture = open_path(CONTAINERS "volume.dds");
    assert_int_equal(ftex_decodeRgba8(texture, NULL, out, 4, 0, &error), ftex_Unsupported);
    ftex_closeTexture(texture);

    texture = open_path(GOOD);
    const ftex_Region outside[] = {
        {.mip = 99}, {.face = 1}, {.x = 1, .width = UINT32_MAX}, {.y = 9999}};
    for (size_t i = 0; i < FTEX_COUNT(outside); i++)
        assert_int_equal(ftex_decodeRgba8(texture, &outside[i], out, SIZE_MAX, 0, NULL),
                         ftex_InvalidArgument);
    ftex_Report *report;
    const ftex_CheckOptions misspelt = {
        .settings = &(ftex_RuleSetting){"nonesuch", ftex_SeverityOff}, .settingCount = 1};
    assert_int_equal(ftex_checkTexture(texture, &misspelt, &report, &error), ftex_InvalidArgument);
    assert_true(!report && strstr(error.message, "nonesuch"));
    ftex_closeTexture(texture);
}

static void options_change_the_verdict(void **state)
{
    (void)state;
    ftex_Texture *flipped = open_path(FLIPPED);
    assert_string_equal(error_of(flipped, NULL), "normal-green-flipped");
    const ftex_CheckOptions lenient[] = {
        {.convention = ftex_ConventionDirectX},
        {.convention = ftex_ConventionAny},
        {.target = ftex_TargetGeneric},
        {.settings = &(ftex_RuleSetting){"normal-green-flipped", ftex_SeverityNote},
         .settingCount = 1},
    };
    for (size_t i = 0; i < FTEX_COUNT(lenient); i++)
        assert_string_equal(error_of(flipped, &lenient[i]), "");
    ftex_closeTexture(flipped);

    ftex_Texture *color = open_path(CASES "clean-color/bricks.ftex");
    assert_string_equal(error_of(color, &(ftex_CheckOptions){.role = ftex_RoleData}),
                        "srgb-linear-data");
    ftex_closeTexture(color);

    ftex_Rule rule;
    size_t found = 0;
    for (size_t i = 0; ftex_describeRule(i, &rule); i++)
        found += strcmp(rule.id, "normal-green-flipped") == 0;
    assert_int_equal(found, 1);
}

static void a_texture_is_held_against_source_pixels(void **state)
{
    (void)state;
    ftex_Texture *texture = open_path(CASES "clean-project/bricks/tex1.ftex");
    ftex_Texture *png = open_path(CASES "clean-project/bricks/tex1.png"), *source;
    const uint32_t width = describe(png).width, height = describe(png).height;
    uint8_t *rgba = decode(png);
    assert_int_equal(ftex_openPixels(&source, rgba, width, height, 0, NULL, NULL), ftex_Ok);
    ftex_Report *report;
    assert_int_equal(
        ftex_checkTexture(texture, &(ftex_CheckOptions){.source = source}, &report, NULL), ftex_Ok);
    assert_true(!report->errorCount && report->meanDegrees > 0 && report->meanDegrees < 2 &&
                isnan(report->psnr));
    const ftex_CheckOptions strict = {.source = source, .maxMeanDegrees = report->meanDegrees / 2};
    assert_string_equal(error_of(texture, &strict), "compression-loss");
    ftex_freeReport(report);
    ftex_closeTexture(source);

    for (size_t y = 16; y < 32; y++)
        memset(rgba + 4 * (y * width + 16), 200, (size_t)4 * 16);
    assert_int_equal(ftex_openPixels(&source, rgba, width, height, 0, NULL, NULL), ftex_Ok);
    assert_string_equal(error_of(texture, &(ftex_CheckOptions){.source = source}),
                        "source-mismatch");
    free(rgba);
    ftex_closeTexture(source);
    ftex_closeTexture(png);
    ftex_closeTexture(texture);
}

static void a_comparison_names_the_cause_and_a_repair_undoes_it(void **state)
{
    (void)state;
    ftex_Texture *good = open_path(GOOD), *flipped = open_path(FLIPPED), *mended;
    ftex_Comparison result;
    assert_int_equal(ftex_compareTextures(good, good, NULL, &result, NULL), ftex_Ok);
    assert_int_equal(result.outcome, ftex_OutcomeSame);
    assert_int_equal(ftex_compareTextures(good, flipped, NULL, &result, NULL), ftex_Ok);
    assert_true(result.outcome == ftex_OutcomeChanged && result.meanDegrees > 1);
    assert_string_equal(result.cause, "green-flipped");

    ftex_Buffer file;
    assert_int_equal(ftex_repairTexture(flipped, NULL, ftex_RepairSafe, &file, NULL), ftex_Ok);
    assert_int_equal(file.size, 0);
    assert_int_equal(ftex_repairTexture(flipped, NULL, ftex_RepairUnsafe, &file, NULL), ftex_Ok);
    assert_int_equal(ftex_openBytes(&mended, file.bytes, file.size, NULL, NULL), ftex_Ok);
    assert_string_equal(error_of(mended, NULL), "");
    const ftex_CompareOptions encode = {.tolerance = ftex_ToleranceEncode};
    assert_int_equal(ftex_compareTextures(good, mended, &encode, &result, NULL), ftex_Ok);
    assert_int_not_equal(result.outcome, ftex_OutcomeChanged);
    ftex_closeTexture(mended);
    ftex_freeBuffer(&file);
    ftex_closeTexture(flipped);
    ftex_closeTexture(good);
}

/* Returns the shared texture if all went well: cmocka's assertions are for one thread. */
static void *use_everything(void *shared)
{
    ftex_Texture *own;
    ftex_Report *report = NULL;
    ftex_Comparison comparison;
    float normal[3];
    const ftex_Region texel = {.width = 1, .height = 1};
    bool well = !ftex_openPath(&own, CASES "clean-sizes/32x32.ftex", NULL) &&
                !ftex_checkTexture(own, NULL, &report, NULL) && report->isChecked &&
                !ftex_compareTextures(shared, own, NULL, &comparison, NULL) &&
                comparison.outcome == ftex_OutcomeChanged &&
                !ftex_decodeNormals(shared, &texel, normal, sizeof normal, 0, NULL);
    ftex_freeReport(report);
    ftex_closeTexture(own);
    return well ? shared : NULL;
}

/* `make sanitize` runs this under LeakSanitizer, and `make tsan` under ThreadSanitizer. */
static void a_thousand_threads_come_and_go(void **state)
{
    (void)state;
    enum { AT_ONCE = 8 };
    ftex_Texture *shared = open_path(FLIPPED);
    for (int started = 0; started < 1000; started += AT_ONCE) {
        pthread_t threads[AT_ONCE];
        for (int i = 0; i < AT_ONCE; i++)
            assert_int_equal(pthread_create(&threads[i], NULL, use_everything, shared), 0);
        for (int i = 0; i < AT_ONCE; i++) {
            void *result;
            assert_int_equal(pthread_join(threads[i], &result), 0);
            assert_ptr_equal(result, shared);
        }
    }
    ftex_closeTexture(shared);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thousand_threads_come_and_go), /* first, so that they race to be first */
        cmocka_unit_test(the_header_has_the_version),
        cmocka_unit_test(any_rectangle_is_a_part_of_the_whole),
        cmocka_unit_test(bare_blocks_decode_to_known_texels),
        cmocka_unit_test(normals_have_unit_length_and_follow_the_layout),
        cmocka_unit_test(failures_have_a_code_and_a_message),
        cmocka_unit_test(options_change_the_verdict),
        cmocka_unit_test(a_texture_is_held_against_source_pixels),
        cmocka_unit_test(a_comparison_names_the_cause_and_a_repair_undoes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
