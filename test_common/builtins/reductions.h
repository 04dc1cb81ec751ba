/* Reductions and scans over a work-group or a sub-group. Floats may be added in any order. */
#ifndef PLUMBLINE_REDUCTIONS_H
#define PLUMBLINE_REDUCTIONS_H

#include "test_common/suite/workload.h"

typedef enum ReduceOp { REDUCE_ADD, REDUCE_MIN, REDUCE_MAX, REDUCE_OP_COUNT } ReduceOp;
typedef enum ScanKind { SCAN_NONE, SCAN_INCLUSIVE, SCAN_EXCLUSIVE, SCAN_KIND_COUNT } ScanKind;

extern const char *const reduce_op_names[REDUCE_OP_COUNT];
extern const char *const scan_kind_names[SCAN_KIND_COUNT];

typedef enum ReduceScope {
    SCOPE_WORK_GROUP,
    SCOPE_SUB_GROUP,
    SCOPE_GLOBAL_ATOMIC,
    SCOPE_LOCAL_ATOMIC,
    SCOPE_COUNT
} ReduceScope;

/* The caller must set the Operation's call. For the atomic scopes, the call operates on `cell` and
 * x, and the preamble must define STORE_CELL(space, cell, value) and LOAD_CELL(space, cell). */
Operation make_reduction(ReduceScope scope, ReduceOp reduce_op, ScanKind scan_kind, Type type);

#endif
