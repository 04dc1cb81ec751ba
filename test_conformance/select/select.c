/* select, with one test for each pair of operand type and mask type. */
#include "test_common/builtins/select.h"
#include "test_conformance/suites.h"

static void register_tests(Catalog *catalog) {
    for (int type = 0; type < kTypeCount; type++) {
        for (int is_signed = 0; is_signed <= 1; is_signed++) {
            add_test(catalog, "select_%s_%s", formats[type].name,
                     formats[get_integer_type(formats[type].size, is_signed)].name);
            add_select(catalog, (Type)type, is_signed);
        }
    }
}

const Suite select_suite = {
    .summary = "Checks select in every type, with signed and unsigned masks.",
    .dialect = PLAIN_DIALECT,
    .calls_per_program = 300,
    .fill = register_tests,
};
