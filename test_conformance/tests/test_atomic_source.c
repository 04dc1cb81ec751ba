/* The source of the atomic kernels, which no driver in CI can build. */
#include "harness/tests/unit.h"
#include "test_common/codegen/kernel_source.h"
#include "test_common/execute/executor.h"
#include "test_conformance/tests/devices.h"

static void check_source(const Case *spec) {
    StringBuffer source = {0};
    const KernelSpec kernel_spec = make_kernel_spec(&spec->operation);
    write_program(&source, &(ProgramEntry){spec->name, &kernel_spec, SCALAR_ONLY, NULL, SIZE_MAX},
                  1);
    const bool is_double = spec->operation.results[0] == kdouble;
    assert_int_equal(strstr(source.data, "cl_khr_int64_base_atomics : enable") != NULL, is_double);
    assert_int_equal(strstr(source.data, "cl_khr_int64_extended_atomics : enable") != NULL,
                     is_double);

    /* Once the cell has its address, no pointer of another type refers to it. */
    const char *rest = strchr(strstr(source.data, "*cell = "), '\n');
    assert_null(strchr(rest, '*'));
    assert_non_null(strstr(rest, "STORE_CELL("));
    free_string(&source);
}

UNIT_TEST(a_cell_is_only_accessed_atomically_and_has_its_pragmas) {
    Catalog catalog = {0};
    c11_atomics_suite.fill(&catalog);
    assert_true(catalog.case_count > 0);
    for (size_t i = 0; i < catalog.case_count; i++) {
        check_source(&catalog.cases[i]);
    }
    free_catalog(&catalog);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cell_is_only_accessed_atomically_and_has_its_pragmas)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
