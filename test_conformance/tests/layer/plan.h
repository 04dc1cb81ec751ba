/* The file FAULT_PLAN has one line for each case whose results the layer rewrites:
 *
 *     NAME ACTION SAMPLE_PERIOD MODEL LIMIT [OPTION ...]
 *
 * These actions replace the result of one input in SAMPLE_PERIOD, chosen by a hash of its bits:
 *
 *   flip_low_bit     an adjacent value, for functions with exactly one correct result
 *   exceed_limit     the nearest value whose error from MODEL exceeds LIMIT
 *   flip_sign        the zero or infinity of the opposite sign
 *   skip_store       the poison, as if the kernel had stored nothing
 *   nan              NaN, if the operands are mid-range (see is_mid_range)
 *   saturate         the result type's minimum or maximum, if an integer conversion wraps
 *   reach_limit      the farthest value whose error from MODEL is within LIMIT
 *   truncate         MODEL rounded toward zero; arbitrary bits if it or an operand is not finite
 *   truncate_finite  MODEL rounded toward zero; infinities and NaN are kept
 *
 * These actions apply to every input:
 *
 *   evaluate         the value of the expression that MODEL names; see expressions.h
 *   keep             the driver's result, to which only the options apply
 *
 * An OPTION is the name of a PlanOption in lower case. For a kernel whose source does not declare
 * its planes, x=TYPE and r=TYPE give the types of the operand and the result. */
#ifndef PLUMBLINE_LAYER_PLAN_H
#define PLUMBLINE_LAYER_PLAN_H

#include "test_conformance/tests/layer/launch.h"

/* Flushing applies to half and float. FLUSH_DOUBLE adds double, and KEEP_HALF excludes half. */
typedef enum PlanOption {
    FLUSH_OPERANDS = 1 << 0,
    FLUSH_RESULTS = 1 << 1,
    FLUSH_DOUBLE = 1 << 2,
    KEEP_HALF = 1 << 3,
    /* Options of the `evaluate` action; see expressions.h. */
    FLUSH_STEPS = 1 << 4,
    FUSE = 1 << 5,
    IN_FLOAT = 1 << 6,
    TOWARD_ZERO = 1 << 7,
} PlanOption;

typedef struct PlanLine {
    char action[16];
    uint64_t sample_period;
    char model[32];
    double limit;
    unsigned options;
} PlanLine;

/* Parses the line for launch->name into `line`, and its x= and r= options into launch->types.
 * Returns false if the plan has no such line. */
bool find_plan_line(PlanLine *line, Launch *launch);

#endif
