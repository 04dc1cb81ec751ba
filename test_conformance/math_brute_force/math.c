/* The math suite's tests and cases. */
#include "test_common/builtins/math_operations.h"
#include "test_conformance/suites.h"

static void add_functions(Catalog *catalog, const Function *table, unsigned flags) {
    for (const Function *function = table; function->name; function++) {
        add_test(catalog, "%s", function->name);
        for (size_t t = 0; t < get_type_count(function); t++) {
            Operation operation = make_math_operation(function, floating_types[t]);
            operation.accuracy.flags |= flags;
            if (!(function->flags & (IS_ARITHMETIC | IS_COMPARISON))) {
                operation.kernel.build_cost = BUILD_COST_LIBRARY_CALL;
            }
            if (operation.inputs.uses_reduced_sample) {
                operation.bulk = (SampleCounts){.wimpy = 17, .standard = 22};
            }
            add_case(catalog, floating_types[t], NULL, &operation);
            add_function_routes(catalog, function);
        }
    }
}

static void add_edge_case_test(Catalog *catalog) {
    add_test(catalog, "math_edge_cases");
    for (const Function *function = khronos_math_functions; function->name; function++) {
        for (size_t t = 0; function->is_prescribed && t < get_type_count(function); t++) {
            Operation operation = make_math_operation(function, floating_types[t]);
            operation.inputs.only_prescribed = true;
            operation.inputs.has_thresholds = false;
            operation.bulk = (SampleCounts){0};
            add_case(catalog, floating_types[t], function->name, &operation);
        }
    }
}

static void fill_catalog(Catalog *catalog) {
    add_functions(catalog, khronos_math_functions, IS_KHRONOS_MATH);
    add_edge_case_test(catalog);
    add_functions(catalog, extra_math_functions, BEYOND_KHRONOS);
}

const Suite math_brute_force_suite = {
    .summary = "Checks the math built-ins and the arithmetic operators in half, float and double.",
    .dialect = {.letters = {.skips_double = 'd',
                            .skips_float = 'f',
                            .skips_half = 'g',
                            .skips_relaxed = 'r',
                            .rejects_derived = 'e',
                            .builds_only = 'l',
                            .stops_on_failure = 's',
                            .denorms_are_zero = 'z',
                            .fills_on_host = 'b',
                            .is_exhaustive = 'a'},
                .wimpy_factor = 32,
                .numbered_tests = true,
                .inclusive_range = true},
    .calls_per_program = 96,
    .fill = fill_catalog,
};
