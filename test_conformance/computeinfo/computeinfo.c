/* The floating-point properties that a device and its compiler report. */
#include "test_conformance/computeinfo/computeinfo.h"
#include "test_conformance/suites.h"

static void register_tests(Catalog *catalog) {
    add_fp_config_test(catalog);
    add_constants_test(catalog);
    add_hex_literals_test(catalog);
}

const Suite computeinfo_suite = {
    .summary =
        "Checks the reported FP capabilities, the built-in constants, and hexadecimal literals.",
    .partial = "only the floating-point configuration",
    .dialect = PLAIN_DIALECT,
    .calls_per_program = 80,
    .fill = register_tests,
};
