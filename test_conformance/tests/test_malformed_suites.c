/* A malformed Operation is rejected with the names of the case and the field, before it can crash.
 */
#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/capture.h"
#include "harness/tests/unit.h"
#include "test_common/exact.h"
#include "test_common/suite/routes.h"
#include "test_common/suite/suite.h"

static Operation operation;
static int case_count;

static void copy_operand(Evaluation *evaluation) {
    mpfr_set(add_answer(evaluation)[0], evaluation->x, MPFR_RNDN);
}

static void reset_definition(void) {
    case_count = 1;
    operation = (Operation){.operand_count = 1,
                            .operands = {kfloat},
                            .result_count = 1,
                            .results = {kfloat},
                            .widths = ALL_WIDTHS,
                            .call = "x",
                            .exact = copy_operand};
}

static void fill_catalog(Catalog *catalog) {
    add_test(catalog, "copy");
    for (int i = 0; i < case_count; i++) {
        add_case(catalog, kfloat, NULL, &operation);
        add_routes(catalog, (Routing){0});
    }
}

static void expect_listing(int expected_status, const char *expected_text) {
    const Suite suite = {.summary = "", .dialect = PLAIN_DIALECT, .fill = fill_catalog};
    const Capture capture = start_capture();
    const pid_t child = fork();
    if (child == 0) {
        _exit(run_suite(&suite, 2, (char *[]){"test", "--list-cases"}));
    }
    int status = 0;
    waitpid(child, &status, 0);
    StringBuffer output = {0};
    end_capture(capture, &output);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), expected_status);
    assert_non_null(strstr(get_string(&output), expected_text));
    free_string(&output);
}

#define EXPECT_REJECTION(edit, message) (reset_definition(), (edit), expect_listing(1, message))

UNIT_TEST(a_valid_operation_is_listed) {
    reset_definition();
    expect_listing(0, "copy.float\n");
}

UNIT_TEST(a_malformed_operation_is_rejected_by_name) {
    EXPECT_REJECTION(operation.exact = NULL, "copy.float: Operation.exact is NULL");
    EXPECT_REJECTION(operation.operand_count = 4, "copy.float: Operation.operand_count is 4");
    EXPECT_REJECTION(operation.result_count = 0, "copy.float: Operation.result_count is 0");
    EXPECT_REJECTION(operation.results[0] = kTypeCount, "copy.float: Operation.results is");
    EXPECT_REJECTION(operation.widths = 0, "copy.float: Operation.widths is 0");
    EXPECT_REJECTION(operation.call[0] = '\0', "copy.float: Operation.call is empty");
    EXPECT_REJECTION(operation.call[0] = '$', "copy.float: Operation.call ends with $");
    EXPECT_REJECTION(operation.tolerance.ulps[1] = NAN, "Operation.tolerance.ulps[1] is");
    EXPECT_REJECTION(operation.bulk.standard = 1 << 22, "Operation.bulk.standard is 4194304");
    EXPECT_REJECTION(operation.domains[0] = domain_between(kfloat, 2, 1),
                     "Operation.domains[0] is empty");
}

UNIT_TEST(an_empty_or_ambiguous_catalog_is_rejected) {
    EXPECT_REJECTION(case_count = 0, ".fill added no case");
    EXPECT_REJECTION(case_count = 2, "copy.float: two cases have this name");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_valid_operation_is_listed),
                                       cmocka_unit_test(a_malformed_operation_is_rejected_by_name),
                                       cmocka_unit_test(an_empty_or_ambiguous_catalog_is_rejected)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
