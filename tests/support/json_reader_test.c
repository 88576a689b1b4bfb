#include "support/os/json_reader.h"

#include <string.h>

#include "support/base/text.h"
#include "tests/helpers/testing.h"

static ftex_refusal fault_of(const char *text, size_t size)
{
    ftex_input input = ftex_input_adopt(memcpy(ftex_alloc(size), text, size), size);
    ftex_refusal refusal = {0};
    cJSON *json = ftex_json_read(&input, 0, size, &refusal);
    assert_int_equal(json == NULL, refusal.kind != FTEX_NOT_REFUSED);
    cJSON_Delete(json);
    ftex_input_close(&input);
    return refusal;
}

static void names_the_line_and_the_cause(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        uint32_t line;
        const char *cause;
    } cases[] = {
        {"{\r\n\"a\": 1,\r\n}", 2, "comma with nothing"},
        {"{\r\"a\": 1\r\"b\": 2}", 3, "missing"},
        {"{\n\"a\": \"maps\\wall.png\"}", 2, "backslash"},
        {"{\n\"a\": \"// no\",\n// yes\n}", 3, "comment"},
        {"{\n<<<<<<< ours\n}", 2, "conflict"},
        {"[1,\nNaN]", 2, "NaN"},
        {"{'a': 1}", 1, "quote"},
        {"{\n\"a\": [1,\n", 3, "ends too early"},
        {"{\"a\" 1,\n// later\n}", 1, "missing"},
        {"{}\n}", 2, "out of place"},
        {"\xFF\xFE{", 0, "UTF-16"},
        {" \n", 0, "empty"},
    };
    for (size_t i = 0; i < FTEX_COUNT(cases); i++) {
        ftex_refusal refusal = fault_of(cases[i].text, strlen(cases[i].text));
        if (refusal.line != cases[i].line || !strstr(refusal.error.message, cases[i].cause))
            fail_msg("case %zu: %s", i, refusal.error.message);
    }
}

static void refuses_every_truncation(void **state)
{
    (void)state;
    const char text[] = "\xEF\xBB\xBF{\"a\\\"\": [1, \"\\u00e9\\\\\", {}], \"b\": null}";
    for (size_t size = 0; size < strlen(text); size++)
        assert_int_equal(fault_of(text, size).kind, FTEX_REFUSED_INVALID);
    assert_int_equal(fault_of(text, strlen(text)).kind, FTEX_NOT_REFUSED);
}

static void enforces_its_limits(void **state)
{
    (void)state;
    size_t size = 2 * FTEX_JSON_MAX_VALUES + 3;
    char *text = ftex_alloc(size);
    for (size_t depth = FTEX_JSON_MAX_DEPTH; depth <= FTEX_JSON_MAX_DEPTH + 1; depth++) {
        memset(memset(text, ']', 2 * depth), '[', depth);
        assert_int_equal(fault_of(text, 2 * depth).kind,
                         depth > FTEX_JSON_MAX_DEPTH ? FTEX_REFUSED_PAST_LIMIT : FTEX_NOT_REFUSED);
    }
    for (size_t i = 1; i < size; i++)
        text[i] = i % 2 ? '0' : ',';
    text[size - 1] = ']';
    assert_int_equal(fault_of(text, size).kind, FTEX_REFUSED_PAST_LIMIT);
    free(text);

    ftex_refusal refusal = {0};
    assert_null(ftex_json_read(&(ftex_input){0}, 0, FTEX_JSON_MAX_BYTES + 1, &refusal));
    assert_int_equal(refusal.kind, FTEX_REFUSED_PAST_LIMIT);
}

/* The padding moves every part of the text across the end of a piece, and of the kept text. */
static void picks_members_as_the_full_reader_would(void **state)
{
    (void)state;
    const char *const rest = "\\u00e4\\\"]\", \"no\": [{\"a\": \"}\\\\\"}, [\",\"]], \"n\": 1.5,\n"
                             "\"a\": [{\"no\": \"x\\\"y\"}, 2], \"b\": true} ";
    const int ends[] = {FTEX_JSON_KEPT_TEXT, 64 << 10};
    for (size_t i = 0; i < FTEX_COUNT(ends); i++)
        for (int padding = ends[i] - 100; padding < ends[i] + 10; padding++) {
            char *text = ftex_sprintf("\xEF\xBB\xBF{\"z\": \"%9000s\", \"long\": \"%*s%s", "",
                                      i ? padding - 9020 : padding, "", rest);
            const ftex_input input = ftex_input_borrow(text, strlen(text));
            ftex_refusal refusal = {0};
            cJSON *json = ftex_json_read_members(&input, 0, input.size, "long|a|b", &refusal);
            assert_in_range(strlen(ftex_json_get_text(json, "long")), FTEX_JSON_KEPT_TEXT - 100,
                            FTEX_JSON_KEPT_TEXT + 8);
            cJSON_DeleteItemFromObject(json, "long");
            char *printed = cJSON_PrintUnformatted(json);
            assert_string_equal(printed, "{\"a\":[{\"no\":\"x\\\"y\"},2],\"b\":true}");
            assert_null(ftex_json_read_members(&input, 0, input.size - 2, "a", &refusal));
            assert_non_null(strstr(refusal.error.message, "ends too early"));
            cJSON_Delete(json);
            free(printed);
            free(text);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_line_and_the_cause),
        cmocka_unit_test(refuses_every_truncation),
        cmocka_unit_test(enforces_its_limits),
        cmocka_unit_test(picks_members_as_the_full_reader_would),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
