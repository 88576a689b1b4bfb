#include "support/base/glob.h"
#include "support/base/path.h"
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resolves_dots),     cmocka_unit_test(finds_the_way_between_paths),
        cmocka_unit_test(climbs_to_parents), cmocka_unit_test(converts_uris),
        cmocka_unit_test(matches_globs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
