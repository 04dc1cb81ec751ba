/* A case that checks no input fails. No shipped case is like that, so this has a suite of its own.
 */
#include <stdio.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/subprocess.h"
#include "harness/tests/unit.h"
#include "test_common/exact.h"
#include "test_common/suite/suite.h"

static bool is_always_undefined(const double operands[MAX_OPERANDS]) {
    (void)operands;
    return true;
}

static void fill_catalog(Catalog *catalog) {
    add_test(catalog, "undefined");
    add_case(catalog, kfloat, NULL,
             &(Operation){.operand_count = 1,
                          .operands = {kfloat},
                          .result_count = 1,
                          .results = {kfloat},
                          .widths = SCALAR_ONLY,
                          .call = "x",
                          .exact = exact_identity,
                          .accuracy.is_undefined = is_always_undefined});
}

static void test_a_case_with_no_defined_input_fails(void **state) {
    static const char records_path[] = "test_no_input.jsonl";
    const char *executable = *state;
    StringBuffer error = {0};
    remove(records_path);
    assert_false(run_program((const char *[]){executable, "--records", records_path, NULL},
                             "test_no_input.log", &error));
    StringBuffer records = {0};
    assert_true(read_file(records_path, &records, &error));
    assert_non_null(strstr(records.data, "\"rule\":\"no-input\""));
    free_string(&records);
    free_string(&error);
}

/* With arguments, this program is the suite that the test runs. */
int main(int argc, char **argv) {
    if (argc > 1) {
        const Suite suite = {
            .summary = "", .dialect = PLAIN_DIALECT, .calls_per_program = 1, .fill = fill_catalog};
        return run_suite(&suite, argc, argv);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(test_a_case_with_no_defined_input_fails, argv[0])};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
