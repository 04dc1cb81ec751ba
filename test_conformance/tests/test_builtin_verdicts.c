/* Known outcomes of the common, geometric, integer and relational built-ins. */
#include <float.h>
#include <math.h>

#include "test_conformance/tests/outcomes.h"

#define MIN_SUBNORMAL 0x1p-149

typedef struct VectorOutcome {
    const char *case_name;
    double x[4];
    double y[4];
    double result; /* of lane 0 */
    Outcome expected;
} VectorOutcome;

static void check_vector_outcomes(TestDevice device, const VectorOutcome *rows, size_t row_count) {
    for (const VectorOutcome *row = rows; row < rows + row_count; row++) {
        const Operation *operation = find_operation(row->case_name);
        const AccuracySpec accuracy = make_test_accuracy_spec(device, operation);
        Vectors vectors = {0};
        for (int lane = 0; lane < 4; lane++) {
            vectors.operands[0][lane] = value_to_bits(operation->operands[0], row->x[lane]);
            vectors.operands[1][lane] = value_to_bits(operation->operands[1], row->y[lane]);
        }
        const Bits operands[MAX_OPERANDS] = {vectors.operands[0][0], vectors.operands[1][0]};
        const Bits results[MAX_RESULTS] = {value_to_bits(operation->results[0], row->result)};
        const Outcome actual = compute_outcome(&accuracy, operands, results, &vectors);
        if (actual != row->expected) {
            fail_msg("row %d, %s giving %a: expected Outcome %d, actual %d", (int)(row - rows),
                     row->case_name, row->result, (int)row->expected, (int)actual);
        }
    }
}

#define CHECK_VECTOR_OUTCOMES(device, ...)                                                         \
    do {                                                                                           \
        const VectorOutcome rows[] = {__VA_ARGS__};                                                \
        check_vector_outcomes(device, rows, COUNT_OF(rows));                                       \
    } while (false)

UNIT_TEST(undefined_smoothstep_is_not_checked) {
    CHECK_OUTCOMES(IEEE_DEVICE, {"smoothstep.float", {-FLT_MAX, FLT_MAX, 0}, {NAN}, PASSES},
                   {"smoothstep.float", {-MIN_SUBNORMAL, FLT_MAX, 0}, {NAN}, PASSES},
                   {"smoothstep.float", {0, FLT_MAX, 0}, {NAN}, FAILS},
                   {"smoothstep.double", {-1, DBL_MAX, -2}, {42}, PASSES},
                   {"smoothstep.double", {-INFINITY, 0, 1}, {NAN}, PASSES},
                   {"smoothstepf.half", {-40000, 40000, -50000}, {NAN}, PASSES},
                   {"smoothstep.float", {0, 2 * MIN_SUBNORMAL, MIN_SUBNORMAL}, {NAN}, FAILS});
    CHECK_OUTCOMES(FLUSHING_DEVICE,
                   {"smoothstep.float", {FLT_MIN, 1.5 * FLT_MIN, 1}, {NAN}, PASSES},
                   {"smoothstep.float", {FLT_MIN, 2 * FLT_MIN, 1.5 * FLT_MIN}, {0}, PASSES},
                   {"smoothstep.float", {FLT_MIN, 2 * FLT_MIN, 1.5 * FLT_MIN}, {1}, FAILS},
                   {"smoothstep.float", {0, 0x1p-110, 0x1p-111}, {NAN}, FAILS});
    CHECK_OUTCOMES(MINIMAL_DEVICE, {"smoothstep.float", {0, 0x1p-100, 0x1p100}, {NAN}, PASSES});
}

UNIT_TEST(smoothstep_is_bounded_in_every_type_and_exact_at_its_ends) {
    for (TestDevice device = 0; device < TEST_DEVICE_COUNT; device++) {
        CHECK_OUTCOMES(device, {"smoothstep.double", {0, 1, 0.5}, {NAN}, FAILS},
                       {"smoothstep.double", {0, 1, 0.5}, {0.50002}, FAILS},
                       {"smoothstep.double", {0, 1, 0.5}, {0.500009}, PASSES},
                       {"smoothstep.float", {0, 1, 0.5}, {0.50002}, FAILS},
                       {"smoothstep.half", {0, 1, 0.5}, {INFINITY}, FAILS},
                       {"smoothstep.half", {0, 1, 0.5}, {0}, FAILS},
                       {"smoothstep.half", {0, 1, 0.5}, {0.55}, PASSES},
                       {"smoothstep.float", {0, 1, -3}, {0}, PASSES},
                       {"smoothstep.float", {0, 1, -3}, {-0.0}, FAILS},
                       {"smoothstep.float", {0, 1, 0}, {1e-6}, FAILS},
                       {"smoothstep.float", {0, 1, 1.5}, {1 - 0x1p-24}, FAILS},
                       {"smoothstep.float", {0, 1, 1}, {1 - 0x1p-24}, BLOCKS},
                       {"smoothstep.float", {0, 1, 1}, {1 - 5e-6}, FAILS},
                       {"smoothstep.half", {0, 1, 1.5}, {0.99}, FAILS},
                       {"smoothstep.float.relaxed", {0, 1, 1.5}, {1 - 5e-6}, PASSES});
    }
}

UNIT_TEST(mix_is_bounded_in_every_type) {
    for (TestDevice device = 0; device < TEST_DEVICE_COUNT; device++) {
        CHECK_OUTCOMES(
            device, {"mix.double", {1, 3, 0.5}, {42}, FAILS},
            {"mixf.half", {1, 3, 0.5}, {42}, FAILS}, {"mix.half", {1, 3, 0.5}, {1}, FAILS},
            {"mix.half", {1, 3, 0.5}, {NAN}, FAILS}, {"mix.half", {1, 3, 0.5}, {2.1}, PASSES},
            {"mix.float", {1, 3, 0.5}, {2.0009}, PASSES},
            {"mix.float", {1000, 3000, 0.5}, {2000 * 1.0009}, FAILS},
            {"mix.float", {0x1p100, 0x1p100, 0.5}, {0x1p100 * 1.0009}, FAILS},
            {"mix.double", {0x1p29, 0x1p29, 0.5}, {0x1p29 + 0.002}, FAILS},
            {"mix.double", {0x1p100, 0x1p100, 0.5}, {0x1p100 + 0x1p50}, PASSES},
            {"mix.double", {0x1p100, 0x1p100, 0.5}, {0x1p100 + 0x1p70}, FAILS});
    }
}

UNIT_TEST(float_mix_follows_its_rounded_expression) {
    /* y - x rounds to -2^28, so the expression gives 0 where the exact blend is 1. */
    CHECK_OUTCOMES(IEEE_DEVICE, {"mix.float", {0x1p28, 1, 1}, {0}, PASSES},
                   {"mix.float", {0x1p28, 1, 1}, {1}, BLOCKS},
                   {"mix.float", {0x1p28, 1, 1}, {16}, FAILS},
                   {"mix.float.relaxed", {0x1p28, 1, 1}, {16}, PASSES},
                   {"mix.float", {-0x1.8p27, 0x1.8p27, 0.5 + 0x1p-24}, {24}, PASSES},
                   {"mix.float", {-0x1.8p27, 0x1.8p27, 0.5 + 0x1p-24}, {32}, PASSES},
                   {"mix.float", {-FLT_MAX, FLT_MAX, 0.5}, {INFINITY}, PASSES},
                   {"mix.float", {-FLT_MAX, FLT_MAX, 0.5}, {0}, PASSES});
    CHECK_OUTCOMES(MINIMAL_DEVICE, {"mix.float", {0x1p28, 1, 1}, {16}, PASSES},
                   {"mix.float", {0x1p28, 1, 1}, {1}, FAILS});
}

UNIT_TEST(a_flushing_comparison_may_return_an_unflushed_operand) {
    CHECK_OUTCOMES(FLUSHING_DEVICE, {"max.float", {-MIN_SUBNORMAL, 0}, {-MIN_SUBNORMAL}, PASSES},
                   {"minf.double", {0x1p-1074, 0}, {0x1p-1074}, PASSES},
                   {"max.float", {0, -MIN_SUBNORMAL}, {-MIN_SUBNORMAL}, WARNS},
                   {"max.float", {-MIN_SUBNORMAL, 1}, {-MIN_SUBNORMAL}, FAILS},
                   {"clamp.float", {-MIN_SUBNORMAL, 0, 1}, {-MIN_SUBNORMAL}, PASSES},
                   {"clamp.float", {0, -MIN_SUBNORMAL, 1}, {-MIN_SUBNORMAL}, WARNS},
                   {"clamp.float.composed", {-MIN_SUBNORMAL, 0, 1}, {-MIN_SUBNORMAL}, PASSES},
                   {"clamp.float", {-MIN_SUBNORMAL, 0.5, 1}, {-MIN_SUBNORMAL}, FAILS},
                   {"step.float", {MIN_SUBNORMAL, 0}, {1}, PASSES},
                   {"sign.float", {MIN_SUBNORMAL}, {MIN_SUBNORMAL}, WARNS},
                   {"sign.half", {0x1p-24}, {0x1p-24}, FAILS});
    CHECK_OUTCOMES(IEEE_DEVICE, {"max.float", {-MIN_SUBNORMAL, 0}, {-MIN_SUBNORMAL}, FAILS},
                   {"clamp.float", {-MIN_SUBNORMAL, 0, 1}, {-MIN_SUBNORMAL}, FAILS},
                   {"sign.float", {MIN_SUBNORMAL}, {MIN_SUBNORMAL}, FAILS});
    CHECK_VECTOR_OUTCOMES(FLUSHING_DEVICE,
                          {"geom_normalize.float.n2", {FLT_MIN / 2, 0}, {0}, FLT_MIN / 2, WARNS},
                          {"geom_normalize.float.n2", {MIN_SUBNORMAL, FLT_MIN}, {0}, 0.5, FAILS});
    CHECK_VECTOR_OUTCOMES(IEEE_DEVICE,
                          {"geom_normalize.float.n2", {FLT_MIN / 2, 0}, {0}, FLT_MIN / 2, FAILS});
}

UNIT_TEST(the_sign_of_zero_fails_only_where_it_is_specified) {
    CHECK_OUTCOMES(IEEE_DEVICE, {"max.float", {-0.0, 0}, {-0.0}, PASSES},
                   {"max.float", {-0.0, 0}, {0}, WARNS}, {"min.half", {0, -0.0}, {-0.0}, WARNS},
                   {"max.float", {-0.0, -1}, {0}, FAILS}, {"max.float", {-0.0, -0.0}, {0}, FAILS},
                   {"sign.float", {NAN}, {-0.0}, WARNS}, {"sign.half", {NAN}, {-0.0}, FAILS},
                   {"sign.float", {-0.0}, {0}, FAILS}, {"step.float", {1, 0}, {-0.0}, FAILS});
    CHECK_VECTOR_OUTCOMES(IEEE_DEVICE, {"geom_length.float.n1", {-0.0}, {0}, -0.0, WARNS},
                          {"geom_normalize.float.n1", {-0.0}, {0}, 0, FAILS},
                          {"geom_fast_normalize.float.n1", {-0.0}, {0}, 0, PASSES});
}

UNIT_TEST(fast_normalize_warns_of_nan_and_underflow) {
    const char *name = "geom_fast_normalize.float.n2";
    CHECK_VECTOR_OUTCOMES(
        IEEE_DEVICE, {name, {NAN, 1}, {0}, -1, WARNS},
        {name, {0x1.000002p-75, 0x1.000004p-75}, {0}, 0.5, WARNS},
        {name, {0x1p-80, 0}, {0}, INFINITY, WARNS}, {name, {0, 0x1p-80}, {0}, NAN, WARNS},
        {name, {0x1p-80, 0}, {0}, 0x1p-80, PASSES}, {name, {0x1p-80, 0}, {0}, 42, FAILS},
        {name, {0, 0}, {0}, NAN, FAILS}, {name, {1, 1}, {0}, 0.5, FAILS},
        {"geom_normalize.float.n2", {NAN, 1}, {0}, -1, FAILS});
}

UNIT_TEST(embedded_geometrics_have_the_khronos_limits) {
    const double ulp = 0x1p-21; /* of 5 */
    CHECK_VECTOR_OUTCOMES(MINIMAL_DEVICE,
                          {"geom_length.float.n2", {3, 4}, {0}, 5 + 3 * ulp, PASSES},
                          {"geom_length.float.n2", {3, 4}, {0}, 5 + 4 * ulp, FAILS},
                          {"geom_distance.float.n2", {3, 4}, {0}, 5 + 13 * ulp, PASSES},
                          {"geom_distance.float.n2", {3, 4}, {0}, 5 + 14 * ulp, FAILS},
                          {"geom_distance.double.n2", {3, 4}, {0}, 5 + 10 * 0x1p-50, FAILS},
                          {"geom_cross.float.n3", {0, 1, 0}, {0, 0, 1}, 1 + 5 * 0x1p-23, PASSES},
                          {"geom_cross.float.n3", {0, 1, 0}, {0, 0, 1}, 1 + 7 * 0x1p-23, FAILS},
                          {"geom_dot.float.n2", {1, 2}, {3, 4}, 42, FAILS},
                          {"geom_normalize.float.n2", {3, 4}, {0}, 0.61, FAILS},
                          {"geom_fast_length.float.n2", {3, 4}, {0}, 5.1, FAILS},
                          {"geom_length.half.n2", {3, 4}, {0}, 5.05, PASSES},
                          {"geom_length.half.n2", {3, 4}, {0}, 42, WARNS},
                          {"geom_dot.half.n2", {1, 2}, {3, 4}, 42, WARNS},
                          {"geom_normalize.half.n2", {3, 4}, {0}, 42, WARNS},
                          {"geom_normalize.half.n2", {0, 0}, {0}, 42, FAILS});
}

UNIT_TEST(overflow_follows_the_rounding_and_range_of_the_device) {
    CHECK_OUTCOMES(MINIMAL_DEVICE, {"degrees.half", {60000}, {65504}, PASSES},
                   {"degrees.half", {INFINITY}, {65504}, FAILS},
                   {"step.float", {NAN, 0}, {0}, WARNS});
    CHECK_OUTCOMES(IEEE_DEVICE, {"degrees.half", {60000}, {65504}, FAILS},
                   {"step.float", {NAN, 0}, {0}, FAILS});
    CHECK_VECTOR_OUTCOMES(MINIMAL_DEVICE,
                          {"geom_length.float.n2", {FLT_MAX, FLT_MAX}, {0}, FLT_MAX, PASSES},
                          {"geom_length.float.n2", {1, INFINITY}, {0}, FLT_MAX, FAILS},
                          {"geom_fast_length.float.n2", {0x1p70, 1}, {0}, 0x1p64, PASSES},
                          {"geom_dot.float.n2", {1, INFINITY}, {1, 1}, 42, PASSES});
}

UNIT_TEST(products_are_bounded_by_their_own_operands) {
    CHECK_VECTOR_OUTCOMES(IEEE_DEVICE,
                          {"geom_cross.float.n3", {512, 1, 0}, {0, 0, 1}, 1.01, BLOCKS},
                          {"geom_cross.double.n4", {0, 1, 0, 512}, {0, 0, 1}, 1.01, BLOCKS},
                          {"geom_cross.half.n3", {16, 1, 0}, {0, 0, 1}, 1.1, WARNS},
                          {"geom_cross.float.n3", {512, 1, 0}, {0, 0, 1}, 2, FAILS},
                          {"geom_dot.double.n1", {1}, {1}, 1 + 0x1p-24, PASSES},
                          {"geom_dot.double.n1", {0x1p-600}, {0x1p-600}, -0x1p-1074, FAILS},
                          {"geom_dot.double.n1", {0x1p-600}, {0}, 0x1p-1074, FAILS});
    CHECK_VECTOR_OUTCOMES(MINIMAL_DEVICE,
                          {"geom_cross.float.n3", {512, 1, 0}, {0, 0, 1}, 1.01, FAILS});
}

UNIT_TEST(signed_overflow_wraps_where_the_khronos_cts_checks_it) {
    CHECK_OUTCOMES(IEEE_DEVICE, {"char_math.char.add", {127, 1}, {-128}, PASSES},
                   {"char_math.char.add", {127, 1}, {127}, FAILS},
                   {"integer_multiplyAssign.short", {256, 256}, {32767}, FAILS},
                   {"unary_ops_full.char.pre_decrement", {-128}, {-128, -128}, FAILS},
                   {"int_math.int.add", {INT32_MAX, 1}, {42}, PASSES},
                   {"integer_mad24.int", {1, -1, INT32_MIN}, {INT32_MAX}, PASSES},
                   {"integer_mad24.int", {1, -1, INT32_MIN}, {-1}, FAILS},
                   {"integer_mad24.int.literal_z", {1, -1, INT32_MIN}, {-1}, PASSES},
                   {"integer_mad24.int.literal_z", {1, 1, INT32_MIN}, {-1}, FAILS},
                   {"integer_mad_hi.int.literal_z", {1, -1, INT32_MIN}, {-1}, PASSES},
                   {"integer_mad_hi.uint.literal_z", {65536, 65536, UINT32_MAX}, {42}, FAILS});
}

UNIT_TEST(a_move_that_flushes_blocks_certification) {
    CHECK_OUTCOMES(MINIMAL_DEVICE,
                   {"select_float_int.float", {MIN_SUBNORMAL, 1, 0}, {MIN_SUBNORMAL}, PASSES},
                   {"select_float_int.float", {MIN_SUBNORMAL, 1, 0}, {0}, BLOCKS},
                   {"select_float_int.float.denorms_are_zero", {MIN_SUBNORMAL, 1, 0}, {0}, PASSES});
    CHECK_OUTCOMES(IEEE_DEVICE, {"select_float_int.float", {MIN_SUBNORMAL, 1, 0}, {0}, FAILS});
    CHECK_VECTOR_OUTCOMES(MINIMAL_DEVICE,
                          {"shuffle_built_in.half.m2_n2", {0x1p-24}, {0}, 0, BLOCKS},
                          {"shuffle_built_in.float.m2_n2", {MIN_SUBNORMAL}, {0}, 0, PASSES});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undefined_smoothstep_is_not_checked),
        cmocka_unit_test(smoothstep_is_bounded_in_every_type_and_exact_at_its_ends),
        cmocka_unit_test(mix_is_bounded_in_every_type),
        cmocka_unit_test(float_mix_follows_its_rounded_expression),
        cmocka_unit_test(a_flushing_comparison_may_return_an_unflushed_operand),
        cmocka_unit_test(the_sign_of_zero_fails_only_where_it_is_specified),
        cmocka_unit_test(fast_normalize_warns_of_nan_and_underflow),
        cmocka_unit_test(embedded_geometrics_have_the_khronos_limits),
        cmocka_unit_test(overflow_follows_the_rounding_and_range_of_the_device),
        cmocka_unit_test(products_are_bounded_by_their_own_operands),
        cmocka_unit_test(signed_overflow_wraps_where_the_khronos_cts_checks_it),
        cmocka_unit_test(a_move_that_flushes_blocks_certification),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
