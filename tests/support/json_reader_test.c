#include "support/os/json_reader.h"

#include <string.h>

#include "tests/helpers/testing.h"

static ftex_fault fault_of(const char *text, size_t size)
{
    ftex_input input = ftex_input_adopt(memcpy(ftex_alloc(size), text, size), size);
    ftex_fault fault = {0};
    cJSON *json = ftex_json_read(&input, 0, size, &fault);
    assert_int_equal(json == NULL, fault.kind != FTEX_FAULT_NONE);
    cJSON_Delete(json);
    ftex_input_close(&input);
    return fault;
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
        ftex_fault fault = fault_of(cases[i].text, strlen(cases[i].text));
        if (fault.line != cases[i].line || !strstr(fault.error.message, cases[i].cause))
            fail_msg("case %zu: %s", i, fault.error.message);
    }
}

static void refuses_every_truncation(void **state)
{
    (void)state;
    const char text[] = "\xEF\xBB\xBF{\"a\\\"\": [1, \"\\u00e9\\\\\", {}], \"b\": null}";
    for (size_t size = 0; size < strlen(text); size++)
        assert_int_equal(fault_of(text, size).kind, FTEX_FAULT_INVALID);
    assert_int_equal(fault_of(text, strlen(text)).kind, FTEX_FAULT_NONE);
}

static void enforces_its_limits(void **state)
{
    (void)state;
    size_t size = 2 * FTEX_JSON_MAX_VALUES + 3;
    char *text = ftex_alloc(size);
    for (size_t depth = FTEX_JSON_MAX_DEPTH; depth <= FTEX_JSON_MAX_DEPTH + 1; depth++) {
        memset(memset(text, ']', 2 * depth), '[', depth);
        assert_int_equal(fault_of(text, 2 * depth).kind,
                         depth > FTEX_JSON_MAX_DEPTH ? FTEX_FAULT_BEYOND_US : FTEX_FAULT_NONE);
    }
    for (size_t i = 1; i < size; i++)
        text[i] = i % 2 ? '0' : ',';
    text[size - 1] = ']';
    assert_int_equal(fault_of(text, size).kind, FTEX_FAULT_BEYOND_US);
    free(text);

    ftex_fault fault = {0};
    assert_null(ftex_json_read(&(ftex_input){0}, 0, FTEX_JSON_MAX_BYTES + 1, &fault));
    assert_int_equal(fault.kind, FTEX_FAULT_BEYOND_US);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_line_and_the_cause),
        cmocka_unit_test(refuses_every_truncation),
        cmocka_unit_test(enforces_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
