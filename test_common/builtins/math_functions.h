/* The table of math functions. Each row becomes a case for every type and route. */
#ifndef PLUMBLINE_MATH_FUNCTIONS_H
#define PLUMBLINE_MATH_FUNCTIONS_H

#include "test_common/builtins/math_range_presets.h"
#include "test_common/suite/routes.h"

/* Error limits in ulps, by type. f32 and f16 hold the full profile's limit and then the embedded
 * profile's, as Tolerance.ulps does. */
typedef struct Limits {
    double f32[2];
    double f64;
    double f16[2];
} Limits;

/* clang-format off */
#define UNIFORM_LIMITS(ulps) {.f32 = {ulps, ulps}, .f64 = (ulps), .f16 = {ulps, ulps}}
/* clang-format on */
#define EXACT UNIFORM_LIMITS(0)
#define UNBOUNDED UNIFORM_LIMITS(INFINITY)

/* The limits under -cl-unsafe-math-optimizations. If zeroed, Function.limits applies. */
typedef struct RelaxedLimits {
    Tolerance tolerance;
    double lowest; /* the domain of each floating operand; both 0 for any finite value */
    double highest;
    bool by_magnitude;
    OperandTest *is_undefined;
    bool gets_full_sample; /* as in Khronos's suite */
} RelaxedLimits;

typedef struct Function {
    const char *name;
    /* Operand types, '>', result types. f is the type under test and i is int. m and u are the
     * signed and unsigned integers of f's size. */
    const char *signature;
    ExactFunction *exact;
    const FastReference *reference; /* if NULL, MPFR checks every input */
    Limits limits;
    RangePreset range_preset;
    OperandTest *is_prescribed;
    RelaxedLimits relaxed;

    const char *call; /* if NULL, name(x, ...) */
    unsigned flags;   /* a set of AccuracyFlag */
    unsigned required_fp_config;
    bool uses_reduced_sample;
    DeviceQuery *query_device;
    bool only_float;
    double largest_operand; /* if not 0, larger finite operands are outside the domain */
    OperandTest *is_undefined;
    void (*add_edge_cases)(InputList *list);
    Routing routing;
    const Waiver *waiver;
    double (*get_plausible_error)(const double operands[MAX_OPERANDS], double result);
    bool khronos_requires_exact_half;
} Function;

/* The Khronos CTS's functions, in its order, which determines the test numbers; and the functions
 * that it does not test. Both tables end with a NULL name. */
extern const Function khronos_math_functions[];
extern const Function extra_math_functions[];

#endif
