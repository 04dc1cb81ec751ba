#include "harness/base/capture.h"
#include "harness/base/string_match.h"
#include "harness/report/progress.h"
#include "harness/tests/unit.h"

/* Checks the log when a case is printed and then tile `tile` of 1,000 ends, after `seconds`. */
static void expect_log(uint64_t tile, double seconds, const char *pattern) {
    const Capture capture = start_capture();
    Progress progress;
    start_progress(&progress, 1000);
    progress.start_time -= seconds;
    progress.last_print_time -= seconds;
    progress.done_count = tile - 1;
    clear_progress_bar(&progress);
    advance_progress(&progress, "sin.float");
    StringBuffer log = {0};
    end_capture(capture, &log);
    assert_true(matches_pattern(pattern, get_string(&log)));
    free_string(&log);
}

/* The runner shows only these lines while cases pass, and CI stops a job that prints nothing. */
UNIT_TEST(other_output_does_not_delay_a_progress_line) {
    expect_log(500, 3600, "      50%, 1:00:?? left: in sin.float\n");
    expect_log(500, 0, "");
}

UNIT_TEST(the_first_tiles_give_no_estimate) {
    expect_log(1, 3600, "       0%, starting: in sin.float\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_output_does_not_delay_a_progress_line),
        cmocka_unit_test(the_first_tiles_give_no_estimate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
