#include "support/report/report.h"

#include <cJSON.h>
#include <string.h>

#include "tests/helpers/testing.h"

static void add_remarks(ftex_report *report, ftex_level level, size_t count, const char *message)
{
    ftex_remark remark = {
        .topic = {"id", "Title", "Description", "Help"}, .level = level, .message = message};
    const ftex_record record = {.path = "a.ftex", .remarks = &remark, .remark_count = 1};
    for (size_t i = 0; i < count; i++)
        ftex_report_add(report, ftex_report_render(report, &record));
}

static char *finish(ftex_report *report, FILE *stream)
{
    ftex_report_end(report, "the totals", 1);
    size_t size = (size_t)ftell(stream);
    char *text = calloc(size + 1, 1);
    assert_int_equal(fseek(stream, 0, SEEK_SET), 0);
    assert_int_equal(fread(text, 1, size, stream), size);
    fclose(stream);
    return text;
}

static void sarif_is_cut_to_githubs_limit_with_the_errors_first(void **state)
{
    (void)state;
    FILE *stream = tmpfile();
    ftex_report *report = ftex_report_begin(FTEX_REPORT_SARIF, stream, "tool");
    add_remarks(report, FTEX_LEVEL_NOTE, 25001, "mild");
    add_remarks(report, FTEX_LEVEL_ERROR, 2, "grave");
    char *text = finish(report, stream);
    cJSON *json = cJSON_Parse(text);
    const cJSON *results = cJSON_GetObjectItem(cJSON_GetObjectItem(json, "runs")->child, "results");
    assert_int_equal(cJSON_GetArraySize(results), 25000);
    for (int i = 0; i < 3; i++)
        assert_string_equal(
            cJSON_GetObjectItem(cJSON_GetArrayItem(results, i), "level")->valuestring,
            i < 2 ? "error" : "note");
    assert_non_null(strstr(text, "cut to the gravest 25,000 of 25,003"));
    cJSON_Delete(json);
    free(text);
}

static void markdown_leads_with_sentences_in_which_nothing_is_live(void **state)
{
    (void)state;
    FILE *stream = tmpfile();
    ftex_report *report = ftex_report_begin(FTEX_REPORT_MARKDOWN, stream, "tool");
    add_remarks(report, FTEX_LEVEL_ERROR, 1, "0.5 (of 2) in @all, #1 www.a.com [a](b) <i> `c` :x:");
    char *text = finish(report, stream);
    const char *sentence =
        strstr(text, "0.5 (of 2) in `@all`, `#1` `www.a.com` `[a](b)` `<i>` `` `c` `` `:x`:.\n");
    assert_true(sentence && sentence < strstr(text, "the totals"));
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sarif_is_cut_to_githubs_limit_with_the_errors_first),
        cmocka_unit_test(markdown_leads_with_sentences_in_which_nothing_is_live),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
