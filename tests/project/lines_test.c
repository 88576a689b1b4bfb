#include "project/lines.h"

#include <string.h>

#include "project/godot/syntax.h"
#include "tests/helpers/testing.h"

/* Lines of every length around the buffer's, so that their ends fall at every place in it. */
static void gives_every_byte_once_and_where_it_is(void **state)
{
    (void)state;
    uint64_t seed = 1;
    ftex_text file = {0}, joined = {0};
    for (uint32_t i = 0; i < 40; i++) {
        const size_t length = i % 2 ? next_random(&seed) % 90 : FTEX_LONGEST_LINE - 10 + i / 2;
        for (size_t j = 0; j < length; j++)
            ftex_text_add_bytes(&file, &"abcdefgh"[next_random(&seed) % 8], 1);
        ftex_text_add(&file, "\n");
    }
    const ftex_input input = ftex_input_borrow(file.data, file.length);
    ftex_refusal refusal = {0};
    ftex_lines lines = ftex_lines_open(&input, file.length, &refusal);
    while (ftex_next_line(&lines)) {
        assert_int_equal(lines.offset, joined.length);
        assert_int_equal(strlen(lines.text), lines.length);
        ftex_text_printf(&joined, "%s%s", lines.text, lines.is_cut ? "" : "\n");
    }
    assert_int_equal(lines.number, 40);
    assert_true(ftex_lines_close(&lines));
    assert_string_equal(joined.data, file.data);
    free(file.data);
    free(joined.data);
}

/* The buffer ends before, between and after the backslashes and their quote. */
static void follows_a_string_across_pieces(void **state)
{
    (void)state;
    for (int padding = FTEX_LONGEST_LINE - 12; padding < FTEX_LONGEST_LINE; padding++) {
        char *file = ftex_sprintf("a = \"%*s\\\\\\\"\nno = 1\n\\\\\"\nb = 2", padding, "");
        const ftex_input input = ftex_input_borrow(file, strlen(file));
        ftex_refusal refusal = {0};
        ftex_godot_text text = {.lines = ftex_lines_open(&input, input.size, &refusal)};
        assert_int_equal(ftex_godot_next(&text), FTEX_GODOT_PROPERTY);
        assert_int_equal(ftex_godot_next(&text), FTEX_GODOT_PROPERTY);
        assert_string_equal(text.key, "b");
        assert_int_equal(ftex_godot_next(&text), FTEX_GODOT_END);
        assert_true(ftex_lines_close(&text.lines));
        free(file);
    }
}

static void finds_only_whole_words(void **state)
{
    (void)state;
    assert_true(ftex_is_one_of("ab", " abc cab ab "));
    assert_false(ftex_is_one_of("ab", " abc cab "));
    assert_false(ftex_is_one_of("", " a  b "));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_every_byte_once_and_where_it_is),
        cmocka_unit_test(follows_a_string_across_pieces),
        cmocka_unit_test(finds_only_whole_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
