/* Known-answer tests of the oracle at the edge cases of the specification. */
#include <float.h>
#include <math.h>

#include "test_common/accuracy/oracle.h"
#include "test_common/simd/simd.h"
#include "test_conformance/tests/outcomes.h"

typedef struct ResultPair {
    const char *name;
    double operands[MAX_OPERANDS];
    double allowed[MAX_RESULTS];
    double rejected[MAX_RESULTS];
} ResultPair;

static void check_result_pairs(TestDevice device, const ResultPair *table, size_t count) {
    for (const ResultPair *pair = table; pair < table + count; pair++) {
        const double *x = pair->operands;
        CHECK_OUTCOMES(
            device, {pair->name, {x[0], x[1], x[2]}, {pair->allowed[0], pair->allowed[1]}, PASSES},
            {pair->name, {x[0], x[1], x[2]}, {pair->rejected[0], pair->rejected[1]}, FAILS});
    }
}

#define CHECK_RESULT_PAIRS(device, ...)                                                            \
    const ResultPair table[] = {__VA_ARGS__};                                                      \
    check_result_pairs(device, table, COUNT_OF(table))

/* clang-format off */
UNIT_TEST(references_that_are_easy_to_get_wrong) {
    CHECK_RESULT_PAIRS(IEEE_DEVICE,
        {"ldexp.float", {0x1.6694eep+20, 2147483207}, {INFINITY}, {0}},
        {"ldexp.double", {-0x0.fffffffffffffp-1022, -1}, {-0x0.8p-1022}, {-0x0.7ffffffffffffp-1022}},
        {"fma.half", {0x1.eacp+7, 0x1.3f4p+4, 0x1.c04p+14}, {0x1.064p+15}, {0x1.068p+15}},
        {"char_rtn_float.float", {-3.5}, {-4}, {-3}},
        {"tgamma.float", {0x1.62e6p+9}, {INFINITY}, {NAN}},
        {"tgamma.double", {0x1.62e6p+9}, {INFINITY}, {DBL_MAX}},
        {"hypot.half", {-48864, 43648}, {INFINITY}, {65440}},
        {"exp.double", {709.782712}, {0x1.ffffe205e4935p+1023}, {INFINITY}},
        {"vstore_half_rte.double", {0x1.00200000001p+0}, {0x1.004p+0}, {1}},
        {"double_float.float", {INFINITY}, {INFINITY}, {NAN}},
        {"float_rtz_double.double", {1e300}, {FLT_MAX}, {INFINITY}},
        {"int_sat_float.float", {NAN}, {0}, {INT32_MIN}},
        {"ulong_sat_float.float", {0x1p64}, {0x1p64}, {0}});
}

UNIT_TEST(a_flushing_host_still_makes_subnormal_halves) {
    void *previous = FlushToZero();
    for (int isa = 0; isa <= (int)get_host_isa(); isa++) {
        double values_f64[BLOCK_LANES] = {0x1.8p-24};
        uint16_t halves[BLOCK_LANES];
        get_simd((Isa)isa)->narrow(khalf, values_f64, halves);
        assert_int_equal(halves[0], 2);
    }
    UnFlushToZero(previous);
}

UNIT_TEST(ulps_are_those_of_the_exact_result) {
    CHECK_RESULT_PAIRS(IEEE_DEVICE,
        {"exp2.float", {1}, {2 + 0x1p-22}, {2 + 0x2p-22}},
        {"exp2.float", {1}, {2 - 0x3p-23}, {2 - 0x4p-23}},
        {"cbrt.double", {-8}, {-2 - 0x1p-51}, {-2 - 0x2p-51}},
        {"exp2.float", {-149}, {0x4p-149}, {0x5p-149}},
        {"exp2.float", {128}, {0x1.fffffap127}, {0x1.fffff8p127}},
        {"exp2.float", {129}, {INFINITY}, {FLT_MAX}},
        {"divide.float", {FLT_MAX, 1}, {INFINITY}, {-INFINITY}},
        {"add.float", {1, 0x1p-24}, {1}, {1 + 0x1p-23}});
}

UNIT_TEST(prescribed_values_are_exact) {
    CHECK_RESULT_PAIRS(IEEE_DEVICE,
        {"sinpi.float", {1}, {0.0}, {-0.0}},
        {"sinpi.double", {-0x1p60}, {-0.0}, {0.0}},
        {"cospi.float", {0.5}, {0.0}, {-0.0}},
        {"tanpi.float", {1}, {-0.0}, {0.0}},
        {"tanpi.half", {1.5}, {-INFINITY}, {INFINITY}},
        {"pow.float", {1, 7}, {1}, {1 + 0x1p-23}},
        {"pow.float", {-INFINITY, 0.5}, {INFINITY}, {NAN}},
        {"powr.float", {1, NAN}, {NAN}, {1}},
        {"rootn.float", {-0.0, 2}, {0.0}, {-0.0}},
        {"atan2pi.double", {INFINITY, -INFINITY}, {0.75}, {0.75 + 0x1p-53}},
        {"half_exp.float", {0}, {1}, {1 + 0x1p-23}},
        {"lgamma.float", {2}, {0.0}, {0x1p-149}},
        {"lgamma_r.float", {-2}, {INFINITY, 0}, {INFINITY, 1}},
        {"lgamma_r.float", {-2.5}, {-0.05, -1}, {-0.05, 1}},
        {"remquo.float", {-1000, 3}, {-1, -77}, {-1, 51}},
        {"remquo.float", {1, 0}, {NAN, 0}, {NAN, 1}},
        {"fract.float", {-0x1p-40}, {0x1.fffffep-1, -1}, {1, -1}});
}

UNIT_TEST(other_special_operands_get_the_limit) {
    CHECK_RESULT_PAIRS(IEEE_DEVICE,
        {"atan.float", {INFINITY}, {0x1.921fbep+0}, {0x1.921fcp+0}},
        {"erfc.float", {0}, {1 + 0x8p-23}, {1 + 0x9p-23}},
        {"fmax.float", {-0.0, 0.0}, {-0.0}, {NAN}});
}

UNIT_TEST(flushing_is_allowed_but_never_required) {
    CHECK_RESULT_PAIRS(FLUSHING_DEVICE,
        {"multiply.float", {0x1p-100, 0x1p-40}, {0x1p-140}, {0x1p-141}},
        {"multiply.float", {0x1p-100, 0x1p-40}, {-0.0}, {FLT_MIN}},
        {"multiply.float", {0x1.fffffep-1, FLT_MIN}, {0}, {-FLT_MIN}},
        {"multiply.float", {1, FLT_MIN}, {FLT_MIN}, {0}},
        {"divide.float", {1, 0x1p-127}, {-INFINITY}, {NAN}},
        {"nextafter.float", {-0.0, 1}, {FLT_MIN}, {-FLT_MIN}},
        {"ceil.float", {0x1p-140}, {0}, {-1}},
        {"ceil.float", {-0x1p-140}, {-0.0}, {-1}},
        {"frexp.float", {0x1p-140}, {0, 0}, {0.5, 0}},
        {"remainder.float", {0, 0x1p-149}, {NAN}, {1}},
        {"vload_half.half", {0x1p-24}, {0x1p-24}, {0}});
}

UNIT_TEST(a_minimal_device_is_held_to_the_embedded_profile) {
    CHECK_RESULT_PAIRS(MINIMAL_DEVICE,
        {"add.float", {1, 0x1.8p-24}, {1}, {1 + 0x1p-23}},
        {"multiply.float", {-1, 0}, {0.0}, {1}},
        {"multiply.double", {-1, 0}, {-0.0}, {0.0}},
        {"multiply.float.composed", {0, 1}, {-0.0}, {1}},
        {"contractions_float_4.float", {-1, 0, -0.0}, {-0.0}, {1}},
        {"vstore_half_rte.float", {0x1p-24}, {0}, {0x1p-23}},
        {"float_rte_int.int", {16777219}, {16777220}, {16777218}},
        {"float_int.int", {16777219}, {16777218}, {16777220}},
        {"rint.float", {1.5}, {2}, {1}},
        {"sqrt_cr.float", {4}, {2}, {2 + 0x1p-22}});
}

UNIT_TEST(relaxed_limits_follow_their_table) {
    CHECK_RESULT_PAIRS(IEEE_DEVICE,
        {"sin.float.relaxed", {0}, {0x1p-11}, {0x1.000002p-11}},
        {"exp2.float.relaxed", {10}, {1024 - 0x17p-14}, {1024 - 0x18p-14}},
        {"log2.float.relaxed", {1}, {-0x1p-21}, {-0x1.000002p-21}},
        {"log2.float.relaxed", {8}, {3 + 0x3p-22}, {3 + 0x4p-22}},
        {"powr.float.relaxed", {0x1.001b04p0, -0x1.a7bd7ap17}, {0x1.f9766p-130}, {0x1p-128}},
        {"sinpi.float.unsafe_math", {1}, {-0.0}, {0x1p-10}},
        {"acos.float.relaxed", {-1}, {3.1425}, {3.1426}},
        {"erf.float.relaxed", {0.1}, {0.1124629}, {0.11248}});
}
/* clang-format on */

/* The ulp is 2^-23 just above 1, and half that at 1 and below it. */
UNIT_TEST(a_length_just_above_a_power_of_two_has_the_larger_ulp) {
    const AccuracySpec accuracy =
        make_test_accuracy_spec(IEEE_DEVICE, find_operation("geom_length.float.n2"));
    const Bits one = value_to_bits(kfloat, 1);
    Evaluation evaluation;
    init_evaluation(&evaluation);
    for (int has_tiny_part = 0; has_tiny_part <= 1; has_tiny_part++) {
        evaluation.vectors =
            (Vectors){.operands = {{one, value_to_bits(kfloat, has_tiny_part * 0x1p-100)}}};
        assert_int_equal(run_oracle(&evaluation, &accuracy, (Bits[MAX_OPERANDS]){one},
                                    (Bits[MAX_RESULTS]){one - 7})
                             .is_allowed,
                         has_tiny_part);
    }
    free_evaluation(&evaluation);
}

UNIT_TEST(embedded_half_storage_may_flush_regardless_of_fp_config) {
    const Operation *operation = find_operation("vstore_half_rte.float");
    const Bits operands[MAX_OPERANDS] = {value_to_bits(kfloat, 0x1p-24)};
    Capabilities capabilities = *make_test_accuracy_spec(IEEE_DEVICE, operation).capabilities;
    Evaluation evaluation;
    init_evaluation(&evaluation);
    for (int embedded = 0; embedded <= 1; embedded++) {
        capabilities.embedded = embedded;
        const AccuracySpec accuracy =
            make_accuracy_spec(operation, &capabilities, &(AccuracyOptions){0});
        assert_int_equal(
            run_oracle(&evaluation, &accuracy, operands, (Bits[MAX_RESULTS]){0}).is_allowed,
            embedded);
    }
    free_evaluation(&evaluation);
}

UNIT_TEST(a_signaling_nan_need_not_be_ignored) {
    static const struct {
        const char *name;
        Bits other;
    } calls[] = {{"pow.float", 0},
                 {"pown.float", 0},
                 {"hypot.float", 0x7f800000},
                 {"fmax.float.literals", 0}};
    const Bits quiet = 0x7fc00000;
    const Bits signaling = 0x7f800001;
    Evaluation evaluation;
    init_evaluation(&evaluation);
    for (size_t i = 0; i < 2 * COUNT_OF(calls); i++) {
        const AccuracySpec accuracy =
            make_test_accuracy_spec(IEEE_DEVICE, find_operation(calls[i / 2].name));
        const Bits operands[MAX_OPERANDS] = {i % 2 ? signaling : quiet, calls[i / 2].other};
        assert_int_equal(
            run_oracle(&evaluation, &accuracy, operands, (Bits[MAX_RESULTS]){quiet}).is_allowed,
            i % 2);
    }
    free_evaluation(&evaluation);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(references_that_are_easy_to_get_wrong),
        cmocka_unit_test(a_flushing_host_still_makes_subnormal_halves),
        cmocka_unit_test(ulps_are_those_of_the_exact_result),
        cmocka_unit_test(a_length_just_above_a_power_of_two_has_the_larger_ulp),
        cmocka_unit_test(prescribed_values_are_exact),
        cmocka_unit_test(other_special_operands_get_the_limit),
        cmocka_unit_test(flushing_is_allowed_but_never_required),
        cmocka_unit_test(a_minimal_device_is_held_to_the_embedded_profile),
        cmocka_unit_test(embedded_half_storage_may_flush_regardless_of_fp_config),
        cmocka_unit_test(a_signaling_nan_need_not_be_ignored),
        cmocka_unit_test(relaxed_limits_follow_their_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
