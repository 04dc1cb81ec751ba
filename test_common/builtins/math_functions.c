#include "test_common/builtins/math_functions.h"

#include <math.h>

#include "test_common/builtins/math_derived_error.h"
#include "test_common/builtins/math_edge_inputs.h"
#include "test_common/builtins/math_exact.h"
#include "test_common/builtins/math_special_cases.h"
#include "test_common/builtins/math_waivers.h"
#include "test_common/execute/probe.h"
#include "test_common/inputs/edge_cases.h"
#include "test_common/simd/references.h"

/* clang-format off */
#define PI 3.14159265358979323846
#define ULPS(full, embedded) .tolerance.ulps = {full, embedded}
#define DERIVED(formula) ULPS(8192, 8192), .tolerance.get_formula_error = (formula)
#define MAGNITUDE_UP_TO(magnitude) .lowest = -(magnitude), .highest = (magnitude)
#define ABSOLUTE_BOUND(bound, from, to) \
    .tolerance.absolute = (bound), .tolerance.absolute_from = (from), .tolerance.absolute_to = (to)
#define RELAXED_SIN_COS(magnitude) \
    {ULPS(1, 1), ABSOLUTE_BOUND(0x1p-11, -INFINITY, INFINITY), MAGNITUDE_UP_TO(magnitude), \
     .gets_full_sample = true}
#define RELAXED_EXP {ULPS(3, 4), .tolerance.ulps_per_unit = 2, .gets_full_sample = true}
#define RELAXED_LOG {ULPS(3, 4), ABSOLUTE_BOUND(0x1p-21, 0.5, 2), .gets_full_sample = true}
#define RELAXED_DIVIDE(magnitude) \
    {ULPS(2.5, 3), .lowest = 1 / (magnitude), .highest = (magnitude), .by_magnitude = true, \
     .gets_full_sample = true}

/* For a function whose exact and fast references have its name. */
#define BUILTIN(id) .name = #id, .exact = exact_##id, .reference = &ref_##id
#define COMPOSED(text) .routing.composed = (text)
#define CLASSIFY(id, composition) \
    {.name = #id, .exact = exact_##id, .reference = &ref_##id, .signature = "f>m", \
     .limits = EXACT, .call = "$-" #id "(x)", COMPOSED("$-" composition)}
#define COMPARE(id, composition) \
    {.name = #id, .exact = exact_##id, .reference = &ref_##id, .signature = "ff>m", \
     .limits = EXACT, .range_preset = PRESET_SUM, .call = "$-" #id "(x, y)", \
     .flags = IS_COMPARISON, COMPOSED("$-" composition)}
#define OPERATOR(id, text, preset, composition) \
    {BUILTIN(id), .signature = "ff>f", .limits = EXACT, .range_preset = (preset), .call = (text), \
     .flags = IS_ARITHMETIC, .add_edge_cases = add_arithmetic_ties, \
     .routing.scalars = {OPERAND_X, OPERAND_Y}, COMPOSED(composition)}
#define LOG_GAMMA(id, types) \
    {.name = #id, .exact = exact_lgamma, .reference = &ref_##id, .signature = (types), \
     .limits = UNBOUNDED, .range_preset = PRESET_GAMMA, .is_prescribed = is_lgamma_special, \
     .flags = REJECTS_SPURIOUS_NAN, .get_plausible_error = get_plausible_lgamma_error}

/* The functions with half_ and native_ forms: ROW(name, reference, signature, range_preset,
 * is_prescribed, the half_ form's largest_operand). */
#define EACH_HALF_AND_NATIVE_FUNCTION(ROW) \
    ROW(cos, cos, "f>f", PRESET_SMALL_ANGLE, is_any_special, 0x1p16), \
    ROW(divide, divide, "ff>f", PRESET_QUOTIENT, NULL, 0), \
    ROW(exp, exp, "f>f", PRESET_EXPONENT, is_any_special, 0), \
    ROW(exp2, exp2, "f>f", PRESET_EXPONENT, is_any_special, 0), \
    ROW(exp10, exp10, "f>f", PRESET_EXPONENT, is_x_non_finite, 0), \
    ROW(log, log, "f>f", PRESET_LOGARITHM, is_log_special, 0), \
    ROW(log2, log2, "f>f", PRESET_LOGARITHM, is_log_special, 0), \
    ROW(log10, log10, "f>f", PRESET_LOGARITHM, is_log_special, 0), \
    ROW(powr, powr, "ff>f", PRESET_POWER, is_powr_special, 0), \
    ROW(recip, reciprocal, "f>f", PRESET_ANY, NULL, 0), \
    ROW(rsqrt, rsqrt, "f>f", PRESET_POSITIVE, is_any_special, 0), \
    ROW(sin, sin, "f>f", PRESET_SMALL_ANGLE, is_any_special, 0x1p16), \
    ROW(sqrt, sqrt, "f>f", PRESET_POSITIVE, is_any_special, 0), \
    ROW(tan, tan, "f>f", PRESET_SMALL_ANGLE, is_any_special, 0x1p16)
#define HALF_ROW(id, function, types, preset, is_special_case, largest) \
    {.name = "half_" #id, .exact = exact_##function, .reference = &ref_##function, \
     .signature = (types), .limits.f32 = {8192, 8192}, .range_preset = (preset), \
     .is_prescribed = (is_special_case), .flags = ALWAYS_MAY_FLUSH | ALLOWS_EVERY_FLUSH, \
     .only_float = true, .largest_operand = (largest), \
     .add_edge_cases = (largest) > 0 ? add_half_pi_multiples : NULL}
#define NATIVE_ROW(id, function, types, preset, is_special_case, largest) \
    {.name = "native_" #id, .exact = exact_##function, .reference = &ref_##function, \
     .signature = (types), .limits = UNBOUNDED, .range_preset = (preset), .only_float = true, \
     .uses_reduced_sample = true, .get_plausible_error = get_plausible_native_error, \
     .routing.excluded_routes = ~(unsigned)(ROUTE_DEFAULT_LANGUAGE | ROUTE_UNOPTIMIZED)}

const Function khronos_math_functions[] = {
    {BUILTIN(acos), .signature = "f>f", .limits = {.f32 = {4, 4}, .f64 = 4, .f16 = {2, 3}},
     .range_preset = PRESET_UNIT, .is_prescribed = is_acos_special,
     .relaxed = {ULPS(4096, 4096), .gets_full_sample = true}},
    {BUILTIN(acosh), .signature = "f>f", .limits = {.f32 = {4, 4}, .f64 = 4, .f16 = {2, 3}},
     .range_preset = PRESET_ABOVE_ONE, .is_prescribed = is_acosh_special,
     .relaxed = {DERIVED(get_derived_acosh_error)}},
    {BUILTIN(acospi), .signature = "f>f", .limits = {.f32 = {5, 5}, .f64 = 5, .f16 = {2, 3}},
     .range_preset = PRESET_UNIT, .is_prescribed = is_acos_special,
     .relaxed = {DERIVED(get_over_pi_error)}},
    {BUILTIN(asin), .signature = "f>f", .limits = {.f32 = {4, 4}, .f64 = 4, .f16 = {2, 3}},
     .range_preset = PRESET_UNIT, .is_prescribed = is_asin_special,
     .relaxed = {ULPS(4096, 4096), .gets_full_sample = true}},
    {BUILTIN(asinh), .signature = "f>f", .limits = {.f32 = {4, 4}, .f64 = 4, .f16 = {2, 3}},
     .range_preset = PRESET_MODERATE, .is_prescribed = is_any_special,
     .relaxed = {DERIVED(get_derived_asinh_error)}},
    {BUILTIN(asinpi), .signature = "f>f", .limits = {.f32 = {5, 5}, .f64 = 5, .f16 = {2, 3}},
     .range_preset = PRESET_UNIT, .is_prescribed = is_asin_special,
     .relaxed = {DERIVED(get_over_pi_error)}},
    {BUILTIN(atan), .signature = "f>f", .limits = {.f32 = {5, 5}, .f64 = 5, .f16 = {2, 3}},
     .range_preset = PRESET_MODERATE, .is_prescribed = is_any_special,
     .relaxed = {ULPS(4096, 4096), .gets_full_sample = true}},
    {BUILTIN(atanh), .signature = "f>f", .limits = {.f32 = {5, 5}, .f64 = 5, .f16 = {2, 3}},
     .range_preset = PRESET_UNIT, .is_prescribed = is_atanh_special,
     .relaxed = {DERIVED(get_derived_atanh_error)}},
    {BUILTIN(atanpi), .signature = "f>f", .limits = {.f32 = {5, 5}, .f64 = 5, .f16 = {2, 3}},
     .range_preset = PRESET_MODERATE, .is_prescribed = is_any_special,
     .relaxed = {DERIVED(get_over_pi_error)}},
    {BUILTIN(atan2), .signature = "ff>f", .limits = {.f32 = {6, 6}, .f64 = 6, .f16 = {2, 3}},
     .range_preset = PRESET_SUM, .is_prescribed = is_any_special,
     .relaxed = {DERIVED(get_derived_atan2_error)}},
    {BUILTIN(atan2pi), .signature = "ff>f", .limits = {.f32 = {6, 6}, .f64 = 6, .f16 = {2, 3}},
     .range_preset = PRESET_SUM, .is_prescribed = is_any_special,
     .relaxed = {DERIVED(get_derived_atan2pi_error)}},
    {BUILTIN(cbrt), .signature = "f>f", .limits = {.f32 = {2, 4}, .f64 = 2, .f16 = {2, 2}},
     .range_preset = PRESET_ANY, .is_prescribed = is_any_special, .relaxed = {ULPS(8192, 8192)}},
    {BUILTIN(ceil), .signature = "f>f", .limits = EXACT, .range_preset = PRESET_INTEGERS,
     .is_prescribed = is_special_or_above_minus_one, COMPOSED("-floor(-x)")},
    {BUILTIN(copysign), .signature = "ff>f", .limits = EXACT, COMPOSED("copysign(fabs(x), y)")},
    {BUILTIN(cos), .signature = "f>f", .limits = {.f32 = {4, 4}, .f64 = 4, .f16 = {2, 2}},
     .range_preset = PRESET_ANGLE, .is_prescribed = is_any_special, .relaxed = RELAXED_SIN_COS(PI),
     .add_edge_cases = add_half_pi_multiples},
    {BUILTIN(cosh), .signature = "f>f", .limits = {.f32 = {4, 4}, .f64 = 4, .f16 = {2, 3}},
     .range_preset = PRESET_EXPONENT, .is_prescribed = is_any_special,
     .relaxed = {ULPS(8192, 8192), MAGNITUDE_UP_TO(88)}},
    {BUILTIN(cospi), .signature = "f>f", .limits = {.f32 = {4, 4}, .f64 = 4, .f16 = {2, 2}},
     .range_preset = PRESET_ANGLE, .is_prescribed = is_cospi_special,
     .relaxed = RELAXED_SIN_COS(1), .add_edge_cases = add_half_integers},
    {BUILTIN(erfc), .signature = "f>f", .limits = {.f32 = {16, 16}, .f64 = 16, .f16 = {4, 4}},
     .range_preset = PRESET_SIGMOID, .is_prescribed = is_x_non_finite},
    {BUILTIN(erf), .signature = "f>f", .limits = {.f32 = {16, 16}, .f64 = 16, .f16 = {4, 4}},
     .range_preset = PRESET_SIGMOID, .is_prescribed = is_any_special},
    {BUILTIN(exp), .signature = "f>f", .limits = {.f32 = {3, 4}, .f64 = 3, .f16 = {2, 3}},
     .range_preset = PRESET_EXPONENT, .is_prescribed = is_any_special, .relaxed = RELAXED_EXP},
    {BUILTIN(exp2), .signature = "f>f", .limits = {.f32 = {3, 4}, .f64 = 3, .f16 = {2, 3}},
     .range_preset = PRESET_EXPONENT, .is_prescribed = is_any_special, .relaxed = RELAXED_EXP},
    {BUILTIN(exp10), .signature = "f>f", .limits = {.f32 = {3, 4}, .f64 = 3, .f16 = {2, 3}},
     .range_preset = PRESET_EXPONENT, .is_prescribed = is_x_non_finite,
     .relaxed = {ULPS(8192, 8192), .gets_full_sample = true}},
    {BUILTIN(expm1), .signature = "f>f", .limits = {.f32 = {3, 4}, .f64 = 3, .f16 = {2, 3}},
     .range_preset = PRESET_EXPONENT, .is_prescribed = is_any_special,
     .relaxed = {DERIVED(get_derived_expm1_error)}},
    {BUILTIN(fabs), .signature = "f>f", .limits = EXACT, .is_prescribed = is_any_special,
     COMPOSED("fabs(-x)")},
    {BUILTIN(fdim), .signature = "ff>f", .limits = EXACT, .range_preset = PRESET_SUM,
     .is_prescribed = is_any_nan, .flags = USES_DEFAULT_ROUNDING,
     .add_edge_cases = add_arithmetic_ties},
    {BUILTIN(floor), .signature = "f>f", .limits = EXACT, .range_preset = PRESET_INTEGERS,
     .is_prescribed = is_any_special},
    {BUILTIN(fma), .signature = "fff>f", .limits = EXACT, .range_preset = PRESET_MULTIPLY_ADD,
     .is_prescribed = is_any_nan, .flags = USES_DEFAULT_ROUNDING,
     .add_edge_cases = add_multiply_add_edges, COMPOSED("fma(-x, -y, z)")},
    {BUILTIN(fmax), .signature = "ff>f", .limits = EXACT, .range_preset = PRESET_SUM,
     .is_prescribed = is_any_nan, .routing.scalars = {OPERAND_Y}, COMPOSED("-fmin(-x, -y)"),
     .waiver = &flushing_comparison_waiver},
    {BUILTIN(fmin), .signature = "ff>f", .limits = EXACT, .range_preset = PRESET_SUM,
     .is_prescribed = is_any_nan, .routing.scalars = {OPERAND_Y},
     .waiver = &flushing_comparison_waiver},
    {BUILTIN(fmod), .signature = "ff>f", .limits = EXACT, .range_preset = PRESET_MODULO,
     .is_prescribed = is_any_special, .add_edge_cases = add_half_divisor_multiples},
    {BUILTIN(fract), .signature = "f>ff", .limits = EXACT, .range_preset = PRESET_INTEGERS,
     .is_prescribed = is_any_special, .flags = USES_DEFAULT_ROUNDING},
    {BUILTIN(frexp), .signature = "f>fi", .limits = EXACT, .is_prescribed = is_any_special},
    {BUILTIN(hypot), .signature = "ff>f", .limits = {.f32 = {4, 4}, .f64 = 4, .f16 = {2, 3}},
     .range_preset = PRESET_SUM, .is_prescribed = is_any_special},
    {BUILTIN(ilogb), .signature = "f>i", .limits = EXACT, .is_prescribed = is_any_special,
     .query_device = read_ilogb_macros},
    COMPARE(isequal, "(x <= y && x >= y)"),
    CLASSIFY(isfinite, "!(isinf(x) || isnan(x))"),
    COMPARE(isgreater, "(-x < -y)"),
    COMPARE(isgreaterequal, "!(x < y || isunordered(x, y))"),
    CLASSIFY(isinf, "(!isfinite(x) && !isnan(x))"),
    COMPARE(isless, "(!(x >= y) && isordered(x, y))"),
    COMPARE(islessequal, "(x < y || x == y)"),
    COMPARE(islessgreater, "(x != y && x == x && y == y)"),
    CLASSIFY(isnan, "(x != x)"),
    CLASSIFY(isnormal, "(isfinite(x) && isnormal(-x))"),
    COMPARE(isnotequal, "!(x == y)"),
    COMPARE(isordered, "(x < y || x >= y)"),
    COMPARE(isunordered, "(isnan(x) || isnan(y))"),
    {BUILTIN(ldexp), .signature = "fi>f", .limits = EXACT, .range_preset = PRESET_SCALE,
     .is_prescribed = is_x_special, .flags = EITHER_ROUNDING, .routing.scalars = {OPERAND_Y}},
    LOG_GAMMA(lgamma, "f>f"),
    LOG_GAMMA(lgamma_r, "f>fi"),
    {BUILTIN(log), .signature = "f>f", .limits = {.f32 = {3, 4}, .f64 = 3, .f16 = {2, 3}},
     .range_preset = PRESET_LOGARITHM, .is_prescribed = is_log_special, .relaxed = RELAXED_LOG},
    {BUILTIN(log2), .signature = "f>f", .limits = {.f32 = {3, 4}, .f64 = 3, .f16 = {2, 3}},
     .range_preset = PRESET_LOGARITHM, .is_prescribed = is_log_special, .relaxed = RELAXED_LOG},
    {BUILTIN(log10), .signature = "f>f", .limits = {.f32 = {3, 4}, .f64 = 3, .f16 = {2, 3}},
     .range_preset = PRESET_LOGARITHM, .is_prescribed = is_log_special, .relaxed = RELAXED_LOG},
    {BUILTIN(log1p), .signature = "f>f", .limits = {.f32 = {2, 4}, .f64 = 2, .f16 = {2, 3}},
     .range_preset = PRESET_MODERATE, .is_prescribed = is_log1p_special,
     .relaxed = {DERIVED(get_derived_log1p_error)}},
    {BUILTIN(logb), .signature = "f>f", .limits = EXACT, .is_prescribed = is_any_special},
    {.name = "mad", .exact = exact_fused_or_not, .reference = &ref_mad, .signature = "fff>f",
     .limits = {.f32 = {0, INFINITY}, .f64 = INFINITY, .f16 = {INFINITY, INFINITY}},
     .range_preset = PRESET_MULTIPLY_ADD, .relaxed.gets_full_sample = true,
     .add_edge_cases = add_multiply_add_edges, .get_plausible_error = get_plausible_mad_error},
    {BUILTIN(maxmag), .signature = "ff>f", .limits = EXACT, .range_preset = PRESET_SUM,
     .is_prescribed = is_any_nan, .waiver = &flushing_comparison_waiver},
    {BUILTIN(minmag), .signature = "ff>f", .limits = EXACT, .range_preset = PRESET_SUM,
     .is_prescribed = is_any_nan, .waiver = &flushing_comparison_waiver},
    {BUILTIN(modf), .signature = "f>ff", .limits = EXACT, .range_preset = PRESET_INTEGERS,
     .is_prescribed = is_any_special},
    {BUILTIN(nan), .signature = "u>f", .limits = EXACT, .flags = NEEDS_QUIET_NAN,
     .routing.excluded_routes = ROUTE_UNSAFE_MATH},
    {BUILTIN(nextafter), .signature = "ff>f", .limits = EXACT,
     .is_prescribed = is_nextafter_special, .waiver = &nextafter_zero_waiver},
    {BUILTIN(pow), .signature = "ff>f", .limits = {.f32 = {16, 16}, .f64 = 16, .f16 = {4, 5}},
     .range_preset = PRESET_POWER, .is_prescribed = is_pow_special,
     .relaxed = {DERIVED(get_derived_pow_error), .is_undefined = is_relaxed_pow_undefined,
                 .gets_full_sample = true},
     .add_edge_cases = add_power_edges},
    {.name = "pown", .exact = exact_pow, .reference = &ref_pow, .signature = "fi>f",
     .limits = {.f32 = {16, 16}, .f64 = 16, .f16 = {4, 5}}, .range_preset = PRESET_INTEGER_POWER,
     .is_prescribed = is_any_special,
     .relaxed = {DERIVED(get_derived_pow_error), .is_undefined = are_both_flushed_to_zero},
     .add_edge_cases = add_power_edges},
    {BUILTIN(powr), .signature = "ff>f", .limits = {.f32 = {16, 16}, .f64 = 16, .f16 = {4, 5}},
     .range_preset = PRESET_POWER, .is_prescribed = is_powr_special,
     .relaxed = {DERIVED(get_derived_pow_error)}, .add_edge_cases = add_power_edges},
    {.name = "remainder", .exact = exact_remquo, .reference = &ref_remainder, .signature = "ff>f",
     .limits = EXACT, .range_preset = PRESET_MODULO, .is_prescribed = is_remainder_special,
     .add_edge_cases = add_half_divisor_multiples},
    {BUILTIN(remquo), .signature = "ff>fi", .limits = EXACT, .range_preset = PRESET_MODULO,
     .is_prescribed = is_remainder_special, .add_edge_cases = add_half_divisor_multiples},
    {BUILTIN(rint), .signature = "f>f", .limits = EXACT, .range_preset = PRESET_INTEGERS,
     .is_prescribed = is_special_or_above_minus_half, .add_edge_cases = add_half_integers},
    {BUILTIN(rootn), .signature = "fi>f", .limits = {.f32 = {16, 16}, .f64 = 16, .f16 = {4, 5}},
     .range_preset = PRESET_SCALE, .is_prescribed = is_rootn_special,
     .relaxed = {ULPS(8192, 8192)}},
    {BUILTIN(round), .signature = "f>f", .limits = EXACT, .range_preset = PRESET_INTEGERS,
     .is_prescribed = is_special_or_above_minus_half, .add_edge_cases = add_half_integers},
    {BUILTIN(rsqrt), .signature = "f>f", .limits = {.f32 = {2, 4}, .f64 = 2, .f16 = {1, 1}},
     .range_preset = PRESET_POSITIVE, .is_prescribed = is_any_special},
    {BUILTIN(signbit), .signature = "f>m", .limits = EXACT, .call = "$-signbit(x)"},
    {BUILTIN(sin), .signature = "f>f", .limits = {.f32 = {4, 4}, .f64 = 4, .f16 = {2, 2}},
     .range_preset = PRESET_ANGLE, .is_prescribed = is_any_special, .relaxed = RELAXED_SIN_COS(PI),
     .add_edge_cases = add_half_pi_multiples, COMPOSED("-sin(-x)")},
    {BUILTIN(sincos), .signature = "f>ff", .limits = {.f32 = {4, 4}, .f64 = 4, .f16 = {2, 2}},
     .range_preset = PRESET_ANGLE, .is_prescribed = is_any_special, .relaxed = RELAXED_SIN_COS(PI),
     .add_edge_cases = add_half_pi_multiples},
    {BUILTIN(sinh), .signature = "f>f", .limits = {.f32 = {4, 4}, .f64 = 4, .f16 = {2, 3}},
     .range_preset = PRESET_EXPONENT, .is_prescribed = is_any_special,
     .relaxed = {DERIVED(get_derived_sinh_error), MAGNITUDE_UP_TO(88)}},
    {BUILTIN(sinpi), .signature = "f>f", .limits = {.f32 = {4, 4}, .f64 = 4, .f16 = {2, 2}},
     .range_preset = PRESET_ANGLE, .is_prescribed = is_sinpi_special,
     .relaxed = RELAXED_SIN_COS(1), .add_edge_cases = add_half_integers},
    {BUILTIN(sqrt), .signature = "f>f", .limits = {.f32 = {3, 4}, .f64 = 0, .f16 = {1.5, 1.5}},
     .range_preset = PRESET_POSITIVE, .is_prescribed = is_any_special,
     .add_edge_cases = add_arithmetic_ties},
    {.name = "sqrt_cr", .exact = exact_sqrt, .reference = &ref_sqrt, .signature = "f>f",
     .limits = {.f32 = {0, 0}, .f64 = 0, .f16 = {1.5, 1.5}}, .range_preset = PRESET_POSITIVE,
     .call = "sqrt(x)", .required_fp_config = CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
     .add_edge_cases = add_arithmetic_ties},
    {BUILTIN(tan), .signature = "f>f", .limits = {.f32 = {5, 5}, .f64 = 5, .f16 = {2.5, 3}},
     .range_preset = PRESET_ANGLE, .is_prescribed = is_any_special,
     .relaxed = {DERIVED(get_derived_tan_error), .gets_full_sample = true},
     .add_edge_cases = add_half_pi_multiples},
    {BUILTIN(tanh), .signature = "f>f", .limits = {.f32 = {5, 5}, .f64 = 5, .f16 = {2, 3}},
     .range_preset = PRESET_SIGMOID, .is_prescribed = is_any_special,
     .relaxed = {DERIVED(get_derived_tanh_error)}},
    {BUILTIN(tanpi), .signature = "f>f", .limits = {.f32 = {6, 6}, .f64 = 6, .f16 = {2, 3}},
     .range_preset = PRESET_ANGLE, .is_prescribed = is_tanpi_special,
     .relaxed = {DERIVED(get_derived_tanpi_error), MAGNITUDE_UP_TO(1)},
     .add_edge_cases = add_half_integers},
    {BUILTIN(tgamma), .signature = "f>f", .limits = {.f32 = {16, 16}, .f64 = 16, .f16 = {4, 4}},
     .range_preset = PRESET_GAMMA, .is_prescribed = is_tgamma_special},
    {BUILTIN(trunc), .signature = "f>f", .limits = EXACT, .range_preset = PRESET_INTEGERS,
     .is_prescribed = is_special_or_above_minus_one, COMPOSED("copysign(floor(fabs(x)), x)")},
    EACH_HALF_AND_NATIVE_FUNCTION(HALF_ROW),
    OPERATOR(add, "x + y", PRESET_SUM, "x - -y"),
    OPERATOR(subtract, "x - y", PRESET_SUM, "-y + x"),
    {BUILTIN(negation), .signature = "f>f", .limits = EXACT, .call = "-x", .flags = IS_ARITHMETIC},
    {BUILTIN(reciprocal), .signature = "f>f", .limits = {.f32 = {2.5, 3}, .f64 = 0, .f16 = {1, 1}},
     .relaxed = RELAXED_DIVIDE(0x1p126), .call = "($R)1 / x", .flags = IS_ARITHMETIC,
     .khronos_requires_exact_half = true},
    {BUILTIN(divide), .signature = "ff>f", .limits = {.f32 = {2.5, 3}, .f64 = 0, .f16 = {1, 1}},
     .range_preset = PRESET_QUOTIENT, .relaxed = RELAXED_DIVIDE(0x1p62), .call = "x / y",
     .flags = IS_ARITHMETIC, .add_edge_cases = add_arithmetic_ties,
     .routing.scalars = {OPERAND_X, OPERAND_Y}, COMPOSED("-x / -y")},
    {.name = "divide_cr", .exact = exact_divide, .reference = &ref_divide, .signature = "ff>f",
     .limits = {.f32 = {0, 0}, .f64 = 0, .f16 = {1, 1}}, .range_preset = PRESET_QUOTIENT,
     .call = "x / y", .flags = IS_ARITHMETIC,
     .required_fp_config = CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
     .add_edge_cases = add_arithmetic_ties},
    OPERATOR(multiply, "x * y", PRESET_PRODUCT, "-(-x * y)"),
    {.name = "assignment", .exact = exact_identity, .reference = &ref_identity, .signature = "f>f",
     .limits = EXACT, .call = "x", COMPOSED("x * ($R)1")},
    {BUILTIN(not), .signature = "f>m", .limits = EXACT, .call = "$-!x", .flags = IS_COMPARISON},
    {0},
};

const Function extra_math_functions[] = {
    EACH_HALF_AND_NATIVE_FUNCTION(NATIVE_ROW),
    {0},
};
/* clang-format on */
