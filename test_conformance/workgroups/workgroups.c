/* The work-group reduction and scan functions. */
#include "test_common/builtins/reductions.h"
#include "test_conformance/suites.h"

static void register_tests(Catalog *catalog) {
    for (int kind = 0; kind < SCAN_KIND_COUNT * REDUCE_OP_COUNT; kind++) {
        const ScanKind scan_kind = (ScanKind)(kind / REDUCE_OP_COUNT);
        const ReduceOp reduce_op = (ReduceOp)(kind % REDUCE_OP_COUNT);
        const Test *test = add_test(catalog, "work_group_%s_%s", scan_kind_names[scan_kind],
                                    reduce_op_names[reduce_op]);
        for (int type = kuint; type < kTypeCount; type++) {
            Operation operation =
                make_reduction(SCOPE_WORK_GROUP, reduce_op, scan_kind, (Type)type);
            operation.requirements.features = "__opencl_c_work_group_collective_functions";
            set_call(&operation, "%s(x)", test->name);
            add_case(catalog, (Type)type, NULL, &operation);
            add_workload_routes(catalog);
        }
    }
}

const Suite workgroups_suite = {
    .summary = "Checks reductions and scans over a work-group.",
    .partial = "only reductions and scans",
    .dialect = PLAIN_DIALECT,
    .calls_per_program = 7,
    .fill = register_tests,
};
