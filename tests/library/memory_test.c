/* Fails each large allocation of libftex in turn. scripts/library.mk sends them through here.
 */
#include "library/ftex.h"

#include <libdeflate.h>
#include <string.h>

#include "tests/helpers/testing.h"

enum { LARGE = 16 << 10 }; /* as ftex.h promises */

static size_t countdown; /* the large allocation that takes this to 0 fails */
static bool struck;

static bool fails(size_t size)
{
    if (size < LARGE || !countdown || --countdown)
        return false;
    return struck = true;
}

void *fallible_malloc(size_t size);
void *fallible_calloc(size_t count, size_t size);
void *fallible_realloc(void *memory, size_t size);

void *fallible_malloc(size_t size)
{
    return fails(size) ? NULL : malloc(size);
}

void *fallible_calloc(size_t count, size_t size)
{
    return fails(count * size) ? NULL : calloc(count, size);
}

void *fallible_realloc(void *memory, size_t size)
{
    return fails(size) ? NULL : realloc(memory, size);
}

typedef struct scenario {
    const char *texture;
    const char *other; /* to compare it with; if it is an image, also its source */
} scenario;

static ftex_Status decode(const ftex_Texture *texture, ftex_Error *error)
{
    static float out[3 * 1024 * 1024];
    ftex_Status status =
        ftex_decodeRgba8(texture, &(ftex_Region){.x = 1}, out, sizeof out, 0, error);
    return status ? status : ftex_decodeNormals(texture, NULL, out, sizeof out, 0, error);
}

static uint32_t checksum_of(const ftex_Report *report, const ftex_Buffer *mended)
{
    uint32_t sum = libdeflate_crc32(0, mended->bytes, mended->size);
    for (size_t i = 0; i < report->findingCount; i++) {
        const ftex_Finding *finding = &report->findings[i];
        sum = libdeflate_crc32(sum, finding->message, strlen(finding->message));
        sum = libdeflate_crc32(sum, finding->fix, strlen(finding->fix));
    }
    return sum;
}

static ftex_Status use_everything(const scenario *files, uint32_t *outcome, ftex_Error *error)
{
    ftex_Texture *texture = NULL, *other = NULL;
    ftex_Report *report = NULL;
    ftex_Buffer mended = {0};
    ftex_Comparison comparison;
    ftex_Status status = ftex_openPath(&texture, files->texture, error);
    status = status ? status : ftex_openPath(&other, files->other, error);
    const ftex_CheckOptions options = {.source = strstr(files->other, ".png") ? other : NULL};
    status = status ? status : decode(texture, error);
    status = status ? status : ftex_checkTexture(texture, &options, &report, error);
    status = status ? status : ftex_compareTextures(other, texture, NULL, &comparison, error);
    status =
        status ? status : ftex_repairTexture(texture, &options, ftex_RepairUnsafe, &mended, error);
    *outcome = status ? 0 : checksum_of(report, &mended);
    ftex_freeBuffer(&mended);
    ftex_freeReport(report);
    ftex_closeTexture(other);
    ftex_closeTexture(texture);
    return status;
}

/* Some memory only saves time. Without it, the outcome has to be the same. */
static void each_large_allocation_fails_as_an_error(void **state)
{
    size_t doomed = 0;
    uint32_t wanted, outcome;
    ftex_Error error;
    assert_int_equal(use_everything(*state, &wanted, &error), ftex_Ok);
    do {
        countdown = ++doomed;
        struck = false;
        ftex_Status status = use_everything(*state, &outcome, &error);
        countdown = 0;
        if (status == ftex_Ok ? outcome != wanted : !struck || status != ftex_OutOfMemory)
            fail_msg("large allocation %zu gave status %d: %s", doomed, status, error.message);
    } while (struck);
    assert_true(doomed > 1);
}

#define CASES "tests/data/cases/"
#define BASIS "tests/data/basis/"

int main(void)
{
    static scenario scenarios[] = {
        {"demo/project/bricks_normal.ftex", "demo/project/bricks_normal.png"},
        {"demo/project/bricks_orm.ftex", "demo/project/bricks_orm.png"},
        {CASES "clean-bc5/bricks.ftex", "demo/project/bricks_normal.png"},
        {CASES "project-stale/bricks/tex1.ftex", CASES "project-stale/bricks/tex1.png"},
        {CASES "green-flipped/bricks.ftex", CASES "clean-bc7-normal/bricks.ftex"},
        {CASES "mip-zeroed/bricks.ftex", CASES "clean-bc5/bricks.ftex"},
        {CASES "mip-foreign/bricks.ftex", CASES "clean-bc5/bricks.ftex"},
        {CASES "xxxy-in-bc7/rivets.ftex", CASES "clean-bc5/bricks.ftex"},
        {CASES "bc5-tagged-bc7/bricks.ftex", CASES "clean-color/bricks.ftex"},
        {BASIS "etc1s-large.ktx2", BASIS "uastc-alpha-zstd.ktx2"},
        {"tests/data/containers/zstandard-cubes.ktx2", "tests/data/containers/zlib.ktx2"},
    };
    struct CMUnitTest tests[FTEX_COUNT(scenarios)];
    for (size_t i = 0; i < FTEX_COUNT(scenarios); i++)
        tests[i] = (struct CMUnitTest){.name = scenarios[i].texture,
                                       .test_func = each_large_allocation_fails_as_an_error,
                                       .initial_state = &scenarios[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
