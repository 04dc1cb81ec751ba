/* The sub-group reduction and scan functions. */
#include <stdio.h>

#include "test_common/builtins/reductions.h"
#include "test_conformance/suites.h"

static void add_function_test(Catalog *catalog, const char *name, const char *feature, Type first,
                              Type last) {
    add_test(catalog, "subgroup_functions_%s", name);
    for (int type = first; type <= (int)last; type++) {
        for (int kind = 0; kind < SCAN_KIND_COUNT * REDUCE_OP_COUNT; kind++) {
            const ScanKind scan_kind = (ScanKind)(kind / REDUCE_OP_COUNT);
            const ReduceOp reduce_op = (ReduceOp)(kind % REDUCE_OP_COUNT);
            char variant_name[32];
            snprintf(variant_name, sizeof variant_name, "%s_%s", scan_kind_names[scan_kind],
                     reduce_op_names[reduce_op]);
            Operation operation = make_reduction(SCOPE_SUB_GROUP, reduce_op, scan_kind, (Type)type);
            operation.requirements.features = feature;
            if (strcmp(name, "core") != 0) {
                operation.preamble = "#ifdef cl_khr_subgroups\n#pragma OPENCL EXTENSION "
                                     "cl_khr_subgroups : enable\n#endif\n";
            }
            set_call(&operation, "sub_group_%s(x)", variant_name);
            add_case(catalog, (Type)type, variant_name, &operation);
            add_workload_routes(catalog);
        }
    }
}

static void register_tests(Catalog *catalog) {
    add_function_test(catalog, "core", "__opencl_c_subgroups", kuint, klong);
    add_function_test(catalog, "ext", "cl_khr_subgroups", kuint, klong);
    add_function_test(catalog, "extended_types", "cl_khr_subgroup_extended_types", kuchar, kshort);
}

const Suite subgroups_suite = {
    .summary = "Checks reductions and scans over a sub-group.",
    .partial = "only uniform reductions and scans",
    .dialect = PLAIN_DIALECT,
    .calls_per_program = 9,
    .fill = register_tests,
};
