/* The outcome of each math result or conversion on which the specification is unclear, or disagrees
 * with the Khronos CTS. */
#include <float.h>
#include <math.h>

#include "test_conformance/tests/outcomes.h"

#define MIN_SUBNORMAL 0x1p-149

/* clang-format off */
UNIT_TEST(flushing_an_operand_with_a_prescribed_result_warns) {
    CHECK_OUTCOMES(FLUSHING_DEVICE,
        {"log.float", {-MIN_SUBNORMAL}, {-INFINITY}, WARNS},
        {"log.float", {-MIN_SUBNORMAL}, {0}, FAILS},
        {"log.float", {-FLT_MIN}, {-INFINITY}, FAILS},
        {"log2.half", {-0x1p-24}, {-INFINITY}, WARNS},
        {"fmod.float", {0, MIN_SUBNORMAL}, {NAN}, WARNS},
        {"pow.float", {-1, MIN_SUBNORMAL}, {1}, WARNS},
        {"powr.double", {INFINITY, 0x1p-1074}, {NAN}, WARNS},
        {"rootn.float", {-MIN_SUBNORMAL, 2}, {0}, WARNS},
        {"atan2pi.float", {MIN_SUBNORMAL, 0}, {0}, WARNS},
        {"ceil.float", {-MIN_SUBNORMAL}, {0}, WARNS});
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"log.float", {-MIN_SUBNORMAL}, {-INFINITY}, FAILS},
        {"log.float.denorms_are_zero", {-MIN_SUBNORMAL}, {-INFINITY}, WARNS});
}

UNIT_TEST(half_precision_functions_may_flush_any_operand) {
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"half_log.float", {-MIN_SUBNORMAL}, {-INFINITY}, PASSES},
        {"half_powr.float", {INFINITY, MIN_SUBNORMAL}, {NAN}, PASSES},
        {"half_log.float", {-FLT_MIN}, {-INFINITY}, FAILS});
}

UNIT_TEST(a_flushing_comparison_may_return_either_subnormal_operand) {
    CHECK_OUTCOMES(FLUSHING_DEVICE,
        {"fmax.float", {-MIN_SUBNORMAL, 0}, {-MIN_SUBNORMAL}, BLOCKS},
        {"fmin.double", {0, 0x1p-1074}, {0x1p-1074}, BLOCKS},
        {"minmag.float", {2 * MIN_SUBNORMAL, MIN_SUBNORMAL}, {2 * MIN_SUBNORMAL}, BLOCKS},
        {"fmax.float", {-MIN_SUBNORMAL, 0}, {0}, PASSES},
        {"fmax.float", {-MIN_SUBNORMAL, 0}, {MIN_SUBNORMAL}, FAILS},
        {"fmax.float", {MIN_SUBNORMAL, FLT_MIN}, {MIN_SUBNORMAL}, FAILS});
    CHECK_OUTCOMES(IEEE_DEVICE, {"fmax.float", {-MIN_SUBNORMAL, 0}, {-MIN_SUBNORMAL}, FAILS});
}

UNIT_TEST(the_defining_comparison_passes_where_the_khronos_cts_has_no_test) {
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"fmax.float.denorms_are_zero", {-MIN_SUBNORMAL, 0}, {-MIN_SUBNORMAL}, PASSES},
        {"fmin.double.denorms_are_zero", {0x1p-1074, 0}, {0x1p-1074}, PASSES},
        {"minmag.float.denorms_are_zero", {2 * MIN_SUBNORMAL, MIN_SUBNORMAL}, {2 * MIN_SUBNORMAL}, PASSES},
        {"fmax.float.denorms_are_zero", {0, -MIN_SUBNORMAL}, {-MIN_SUBNORMAL}, BLOCKS},
        {"fmax.float.denorms_are_zero", {MIN_SUBNORMAL, FLT_MIN}, {MIN_SUBNORMAL}, FAILS},
        {"fmax.float.opt_disable", {-MIN_SUBNORMAL, 0}, {-MIN_SUBNORMAL}, FAILS});
}

UNIT_TEST(without_inf_nan_support_only_comparisons_of_nan_are_unspecified) {
    CHECK_OUTCOMES(MINIMAL_DEVICE,
        {"relational_isless.float.operator", {NAN, 1}, {-1}, PASSES},
        {"relational_isless.float.operator", {1, INFINITY}, {-1}, PASSES},
        {"relational_isless.float.operator", {1, INFINITY}, {0}, FAILS},
        {"isless.float.opt_disable", {1, NAN}, {-1}, PASSES},
        {"isless.float", {1, NAN}, {-1}, FAILS},
        {"step.float", {INFINITY, 1}, {1}, FAILS});
}

UNIT_TEST(each_flushed_zero_has_its_own_sign) {
    CHECK_OUTCOMES(FLUSHING_DEVICE,
        {"fract.double", {-0x1p-1074}, {0.0, -0.0}, PASSES},
        {"modf.float", {MIN_SUBNORMAL}, {-0.0, 0.0}, PASSES},
        {"fract.double", {-0.0}, {0.0, -0.0}, FAILS},
        {"fract.float", {-MIN_SUBNORMAL}, {-MIN_SUBNORMAL, -0.0}, FAILS});
}

UNIT_TEST(half_may_be_evaluated_in_float_with_a_warning) {
    const double x = 1 + 0x1p-10;
    const double z = -(1 + 0x1p-9);
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"contractions_half_0.half", {x, x, z}, {0}, PASSES},
        {"contractions_half_0.half", {x, x, z}, {0x1p-20}, WARNS},
        {"contractions_half_0.half", {x, x, z}, {0x1p-19}, FAILS},
        {"contractions_half_0.half", {60000, 2, -60000}, {60000}, WARNS},
        {"contractions_half_0.half.back_on", {0x1.eacp+7, 0x1.3f4p+4, 0x1.c04p+14}, {0x1.064p+15}, PASSES},
        {"contractions_half_0.half.statements", {x, x, z}, {0x1p-20}, FAILS},
        {"contractions_float_0.float", {1 + 0x1p-23, 1 + 0x1p-23, -1 - 0x1p-22}, {0x1p-46}, FAILS});
}

UNIT_TEST(errors_under_finite_math_only_warn) {
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"sinpi.float.finite_math", {1}, {-0.0}, PASSES},
        {"sinpi.float.finite_math", {1}, {0x1p-10}, WARNS},
        {"add.float.finite_math", {1, 1}, {NAN}, WARNS},
        {"int_float.float.finite_math", {1}, {2}, WARNS},
        {"add.float.relaxed", {1, 1}, {3}, FAILS});
}

UNIT_TEST(relaxed_math_checks_no_second_result_beside_one_that_is_not_finite) {
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"lgamma_r.float.relaxed", {MIN_SUBNORMAL}, {INFINITY, -1}, PASSES},
        {"lgamma_r.float.relaxed", {3}, {0.7, -1}, FAILS});
}

UNIT_TEST(nextafter_between_zeros_warns) {
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"nextafter.float", {-0.0, 0.0}, {0.0}, PASSES},
        {"nextafter.float", {-0.0, 0.0}, {-0.0}, WARNS},
        {"nextafter.float", {0.0, 0.0}, {-0.0}, FAILS});
}

UNIT_TEST(directed_rounding_of_a_tiny_double_warns_when_denormals_are_zero) {
    const double x = 0x1.0000000000001p-149;
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"float_rtp_double.double.denorms_are_zero", {x}, {MIN_SUBNORMAL}, WARNS},
        {"float_rtn_double.double.denorms_are_zero", {-0x1p-130}, {-MIN_SUBNORMAL}, WARNS},
        {"float_rtn_double.double.denorms_are_zero", {0x1p-130}, {MIN_SUBNORMAL}, FAILS},
        {"float_rtp_double.double.denorms_are_zero", {x}, {3 * MIN_SUBNORMAL}, FAILS},
        {"float_rtp_double.double.denorms_are_zero", {1 + 0x1p-52}, {1}, FAILS},
        {"float_rtp_double.double", {x}, {MIN_SUBNORMAL}, FAILS},
        {"vstore_half_rtp.double.denorms_are_zero", {DBL_MIN}, {0}, WARNS},
        {"vstore_half_rtp.double.denorms_are_zero", {0x1p-30}, {0}, FAILS});
}

UNIT_TEST(flushing_a_half_warns_when_denormals_are_zero) {
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"half_float.float.denorms_are_zero", {0x1p-20}, {0}, WARNS},
        {"half_float.float.denorms_are_zero", {0x1p-14}, {0}, FAILS},
        {"float_half.half.denorms_are_zero", {0x1p-20}, {0}, WARNS},
        {"vload_half.half.denorms_are_zero", {0x1p-20}, {0}, FAILS});
    CHECK_OUTCOMES(MINIMAL_DEVICE, {"half_float.float.denorms_are_zero", {0x1p-20}, {0}, PASSES});
}

UNIT_TEST(a_function_with_no_limit_must_still_be_plausible) {
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"lgamma.float", {2.5}, {0.3}, PASSES},
        {"lgamma.float", {2.5}, {42}, WARNS},
        {"lgamma.float", {2.5}, {NAN}, FAILS},
        {"lgamma.double", {1e300}, {NAN}, FAILS},
        {"lgamma_r.half", {-2.5}, {NAN, -1}, FAILS},
        {"native_sin.float", {1}, {0.85}, PASSES},
        {"native_sin.float", {1}, {0.5}, WARNS},
        {"native_exp.float", {1}, {NAN}, WARNS},
        {"native_log.float", {1}, {0x1p-10}, PASSES},
        {"native_sin.float", {1000}, {42}, PASSES},
        {"native_sqrt.float", {-1}, {42}, PASSES},
        {"mad.double", {2, 3, -6}, {0x1p-10}, PASSES},
        {"mad.double", {2, 3, -6}, {42}, WARNS});
    CHECK_OUTCOMES(MINIMAL_DEVICE,
        {"contractions_float_1.float.mad_enable", {2, 3, 6}, {0x1p-10}, PASSES},
        {"contractions_float_1.float.mad_enable", {2, 3, 6}, {12}, WARNS});
}

UNIT_TEST(what_only_the_khronos_cts_rejects_blocks_certification) {
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"hypot.double", {DBL_MAX, 1}, {INFINITY}, BLOCKS},
        {"hypot.double.opt_disable", {DBL_MAX, 1}, {INFINITY}, PASSES},
        {"hypot.float", {FLT_MAX, 1}, {INFINITY}, PASSES},
        {"exp2.double", {1024}, {INFINITY}, PASSES},
        {"reciprocal.half", {3}, {0x1.554p-2}, PASSES},
        {"reciprocal.half", {3}, {0x1.558p-2}, BLOCKS},
        {"reciprocal.half", {3}, {0x1.55cp-2}, FAILS});
    CHECK_OUTCOMES(FLUSHING_DEVICE,
        {"double_float.float", {-MIN_SUBNORMAL}, {-0.0}, PASSES},
        {"double_float.float", {-MIN_SUBNORMAL}, {0.0}, BLOCKS},
        {"float_double.double", {-0x1p-140}, {-0.0}, PASSES},
        {"float_double.double", {-0x1p-140}, {0.0}, BLOCKS},
        {"float_double.double", {0x1.fffffffp-127}, {0.0}, BLOCKS},
        {"float_double.double.denorms_are_zero", {-0x1p-140}, {0.0}, PASSES});
}

UNIT_TEST(the_khronos_cts_decides_implementation_defined_results) {
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"rsqrt.float", {-0.0}, {-INFINITY}, PASSES},
        {"rsqrt.float", {-0.0}, {INFINITY}, FAILS});
    CHECK_OUTCOMES(MINIMAL_DEVICE,
        {"fma.float", {1, 1, 0x1.8p-24}, {1}, PASSES},
        {"fma.float", {1, 1, 0x1.8p-24}, {1 + 0x1p-23}, FAILS},
        {"fdim.float", {1, -0x1.8p-24}, {1 + 0x1p-23}, FAILS});
    const AccuracySpec accuracy = make_test_accuracy_spec(IEEE_DEVICE, find_operation("fmax.float"));
    const Bits signaling_nan_and_zero[MAX_OPERANDS] = {0x7f800001};
    assert_int_equal(compute_outcome(&accuracy, signaling_nan_and_zero, (Bits[]){0x7fc00000, 0}, NULL), FAILS);
}
/* clang-format on */

UNIT_TEST(only_spirv_prescribes_exp10_of_zero) {
    const Operation *operation = find_operation("exp10.float");
    Capabilities capabilities = *make_test_accuracy_spec(IEEE_DEVICE, operation).capabilities;
    for (int runs_spirv = 0; runs_spirv <= 1; runs_spirv++) {
        capabilities.runs_spirv = runs_spirv;
        const AccuracySpec accuracy =
            make_accuracy_spec(operation, &capabilities, &(AccuracyOptions){0});
        assert_int_equal(
            compute_outcome(&accuracy, (Bits[MAX_OPERANDS]){0}, (Bits[]){0x3f800001, 0}, NULL),
            runs_spirv ? FAILS : PASSES);
    }
}

static bool is_checked(const char *case_name, double x) {
    const Operation *operation = find_operation(case_name);
    const Type type = operation->operands[0];
    const Ordinal ordinal = bits_to_ordinal(type, value_to_bits(type, x));
    const Domain *domain = &operation->domains[0];
    return !domain->is_bounded || (ordinal >= domain->lowest && ordinal <= domain->highest);
}

UNIT_TEST(an_integer_conversion_wraps) {
    assert_true(is_checked("char_int.int", 200));
    CHECK_OUTCOMES(IEEE_DEVICE, {"char_int.int", {200}, {-56}, PASSES},
                   {"char_int.int", {200}, {127}, FAILS});
}

UNIT_TEST(every_floating_value_that_rounds_into_range_is_checked) {
    static const struct {
        const char *case_name;
        double last_inside;
        double first_outside;
    } boundaries[] = {
        {"uchar_float.float", 0x1.fffffep7, 256},
        {"uchar_float.float", -0x1.fffffep-1, -1},
        {"uchar_rte_float.float", 0x1.fefffep7, 255.5},
        {"uchar_rte_float.float", -0.5, -0x1.000002p-1},
        {"char_rtp_double.double", 127, 127 + 0x1p-46},
        {"char_rtp_double.double", -129 + 0x1p-45, -129},
        {"uint_rtn_float.float", -0.0, -MIN_SUBNORMAL},
        {"int_rtn_float.float", 0x1.fffffep30, 0x1p31},
        {"long_double.double", -0x1p63, -0x1.0000000000001p63},
        {"int_half.half", 65504, INFINITY},
    };
    for (size_t i = 0; i < COUNT_OF(boundaries); i++) {
        assert_true(is_checked(boundaries[i].case_name, boundaries[i].last_inside));
        assert_false(is_checked(boundaries[i].case_name, boundaries[i].first_outside));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flushing_an_operand_with_a_prescribed_result_warns),
        cmocka_unit_test(half_precision_functions_may_flush_any_operand),
        cmocka_unit_test(a_flushing_comparison_may_return_either_subnormal_operand),
        cmocka_unit_test(the_defining_comparison_passes_where_the_khronos_cts_has_no_test),
        cmocka_unit_test(without_inf_nan_support_only_comparisons_of_nan_are_unspecified),
        cmocka_unit_test(each_flushed_zero_has_its_own_sign),
        cmocka_unit_test(half_may_be_evaluated_in_float_with_a_warning),
        cmocka_unit_test(errors_under_finite_math_only_warn),
        cmocka_unit_test(relaxed_math_checks_no_second_result_beside_one_that_is_not_finite),
        cmocka_unit_test(nextafter_between_zeros_warns),
        cmocka_unit_test(directed_rounding_of_a_tiny_double_warns_when_denormals_are_zero),
        cmocka_unit_test(flushing_a_half_warns_when_denormals_are_zero),
        cmocka_unit_test(a_function_with_no_limit_must_still_be_plausible),
        cmocka_unit_test(what_only_the_khronos_cts_rejects_blocks_certification),
        cmocka_unit_test(the_khronos_cts_decides_implementation_defined_results),
        cmocka_unit_test(only_spirv_prescribes_exp10_of_zero),
        cmocka_unit_test(an_integer_conversion_wraps),
        cmocka_unit_test(every_floating_value_that_rounds_into_range_is_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
