#include "support/base/glob.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/base/uri.h"

#include "tests/helpers/testing.h"

static void expect(char *got, const char *wanted)
{
    assert_string_equal(got, wanted);
    free(got);
}

static void resolves_dots(void **state)
{
    (void)state;
    expect(ftex_path_resolve("/a/b", "../c//./d/"), "/a/c/d");
    expect(ftex_path_resolve("/a", "../../.."), "/");
    expect(ftex_path_resolve("/a", "/..b/c..."), "/..b/c...");
    expect(ftex_path_resolve("/a", ""), "/a");
    expect(ftex_path_resolve("C:/a", "D:/b/../c"), "D:/c");
}

static void finds_the_way_between_paths(void **state)
{
    (void)state;
    expect(ftex_path_between("/a/b", "/a/b"), "");
    expect(ftex_path_between("/a/b", "/a/bc/d"), "../bc/d");
    expect(ftex_path_between("/a/b/c", "/a"), "../..");
    expect(ftex_path_between("/", "/a"), "a");
}

static void climbs_to_parents(void **state)
{
    (void)state;
    expect(ftex_path_parent("a/b"), "a");
    expect(ftex_path_parent("a"), "");
    expect(ftex_path_parent("a/."), "");
    expect(ftex_path_parent("."), "..");
    expect(ftex_path_parent("a/.."), "a/../..");
}

static void converts_uris(void **state)
{
    (void)state;
    expect(ftex_path_to_uri("a b/c:%\xFF"), "a%20b/c%3A%25%FF");
    expect(ftex_path_to_uri("/a"), "file:///a");
    expect(ftex_path_to_uri("C:/a"), "file:///C:/a");
    expect(ftex_path_from_uri("a%20b%2x+100%"), "a b%2x+100%");
}

static void matches_globs(void **state)
{
    (void)state;
    assert_true(ftex_glob_matches("old", "art/old/a.ftex"));
    assert_false(ftex_glob_matches("old", "art/golden/a.ftex"));
    assert_false(ftex_glob_matches("/old", "art/old/a.ftex"));
    assert_false(ftex_glob_matches("ui/*.ftex", "ui/icons/a.ftex"));
    assert_true(ftex_glob_matches("art/**/icon_?.*", "art/icon_\xC3\xA9.ftex"));
    assert_true(ftex_glob_matches("art/**/icon_*", "art/a/b/icon_1.ftex"));
}

static char *random_path(uint64_t *seed, const char *const *parts, size_t count)
{
    ftex_text path = {0};
    for (uint32_t length = 1 + next_random(seed) % 5; length > 0; length--)
        ftex_text_add(&path, parts[next_random(seed) % count]);
    return path.data;
}

static void a_set_matches_as_its_patterns_do(void **state)
{
    (void)state;
    static const char *const parts[] = {"a", "b", "ab", "/", ".", "a/", ".b", "*", "?", "**/"};
    enum { PATTERNS = 200, PLAIN_PARTS = 7 };
    uint64_t seed = 1;
    ftex_strings patterns = {0};
    ftex_glob_set set = {0};
    for (size_t i = 0; i < PATTERNS; i++) {
        ftex_strings_adopt(&patterns, random_path(&seed, parts, FTEX_COUNT(parts)));
        ftex_glob_set_add(&set, patterns.items[i], i);
    }
    for (int trial = 0; trial < 500; trial++) {
        char *path = random_path(&seed, parts, PLAIN_PARTS);
        size_t *labels;
        bool matches[PATTERNS] = {0};
        for (size_t count = ftex_glob_set_match(&set, path, &labels); count-- > 0;)
            matches[labels[count]] = true;
        for (size_t i = 0; i < PATTERNS; i++)
            assert_int_equal(matches[i], ftex_glob_matches(patterns.items[i], path));
        free(labels);
        free(path);
    }
    ftex_glob_set_free(&set);
    ftex_strings_free(&patterns);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resolves_dots),     cmocka_unit_test(finds_the_way_between_paths),
        cmocka_unit_test(climbs_to_parents), cmocka_unit_test(converts_uris),
        cmocka_unit_test(matches_globs),     cmocka_unit_test(a_set_matches_as_its_patterns_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
