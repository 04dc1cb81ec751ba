#include "harness/base/string_buffer.h"
#include "harness/base/string_match.h"
#include "harness/tests/unit.h"

UNIT_TEST(wildcards_match_anywhere) {
    assert_true(matches_pattern("*_sat*_float", "int_sat_rte_float"));
    assert_true(matches_pattern("s?n*", "sin"));
    assert_true(matches_pattern("*ab", "aab"));
    assert_false(matches_pattern("sin", "sinh"));
    assert_false(matches_pattern("sin?", "sin"));
    assert_false(matches_pattern("", "sin"));
}

UNIT_TEST(shell_arguments_are_quoted) {
    StringBuffer command = {0};
    append_shell_word(&command, "/a/b.c");
    append_shell_word(&command, "it's $(x)");
    append_shell_word(&command, "");
    assert_string_equal(get_string(&command), "/a/b.c 'it'\\''s $(x)' ''");
    free_string(&command);
}

UNIT_TEST(sanitized_text_has_no_control_characters_or_unindented_lines) {
    StringBuffer text = {0};
    append_sanitized(&text, "a\033[2J\xff\nsin passed", NULL);
    append_sanitized(&text, "\xc3\xa9\nb", "| ");
    assert_string_equal(get_string(&text), "a?[2J? sin passed\xc3\xa9\n| b");
    free_string(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wildcards_match_anywhere),
        cmocka_unit_test(shell_arguments_are_quoted),
        cmocka_unit_test(sanitized_text_has_no_control_characters_or_unindented_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
