/* cl_intel_bfloat16_conversions. A bfloat16 is verified as the float that has the same upper 16
 * bits. */
#include "test_common/accuracy/waiver.h"
#include "test_common/exact.h"
#include "test_common/inputs/directed.h"
#include "test_common/simd/references.h"
#include "test_common/suite/routes.h"
#include "test_conformance/suites.h"

enum { DROPPED_BITS = 16 };

static void exact_to_bfloat16(Evaluation *evaluation) {
    mpfr_ptr value = add_answer(evaluation)[0];
    const long ulp_exponent =
        mpfr_regular_p(evaluation->x)
            ? MAX(mpfr_get_exp(evaluation->x) - 1, formats[kfloat].min_exponent) - 7
            : 0;
    mpfr_mul_2si(value, evaluation->x, -ulp_exponent, MPFR_RNDN);
    mpfr_roundeven(value, value);
    mpfr_mul_2si(value, value, ulp_exponent, MPFR_RNDN);
}

static void exact_from_bfloat16(Evaluation *evaluation) {
    set_from_bits(add_answer(evaluation)[0], kfloat, evaluation->operands[0] << DROPPED_BITS);
}

static bool allow_flushing(AccuracySpec *accuracy) {
    const bool applies = !accuracy->operand_may_flush[0];
    accuracy->operand_may_flush[0] = accuracy->result_may_flush[0] = true;
    return applies;
}

static const Waiver flushed_bfloat16 = {
    "cl_intel_bfloat16_conversions does not say whether bfloat16 must have subnormals, which are "
    "optional for float and half; the Khronos CTS has no such test",
    .widen = allow_flushing};

static void add_ties(InputList *directed) {
    for (Bits upper_bits = 0; upper_bits <= UINT16_MAX; upper_bits++) {
        const Bits tie = upper_bits << DROPPED_BITS | (Bits)1 << (DROPPED_BITS - 1);
        add_input(directed, (Input){{tie}});
        add_input(directed, (Input){{get_next_random(&directed->random) & 1 ? tie + 1 : tie - 1}});
    }
}

static void add_conversion(Catalog *catalog, const char *name, Operation operation) {
    operation.operand_count = operation.result_count = 1;
    operation.results[0] = kfloat;
    operation.accuracy.flags = BEYOND_KHRONOS;
    operation.signature.rounding = kRoundToNearestEven;
    operation.requirements.features = "cl_intel_bfloat16_conversions";
    operation.widths = ALL_WIDTHS;
    operation.bulk = (SampleCounts){.wimpy = 22, .standard = 32};
    add_test(catalog, "%s", name);
    add_case(catalog, operation.operands[0], NULL, &operation);
    add_routes(catalog, (Routing){.excluded_routes = ROUTE_UNSAFE_MATH});
}

static void register_tests(Catalog *catalog) {
    add_conversion(
        catalog, "to_bfloat16",
        (Operation){.operands = {kfloat},
                    .call = "as_$R(convert_$U(intel_convert_bfloat16$N_as_ushort$N(x)) << 16)",
                    .accuracy.reference = &ref_to_bfloat16,
                    .exact = exact_to_bfloat16,
                    .accuracy.waivers = {&flushed_bfloat16},
                    .inputs.add_edge_cases = add_ties});
    add_conversion(catalog, "from_bfloat16",
                   (Operation){.operands = {kushort},
                               .call = "intel_convert_as_bfloat16$N_float$N(x)",
                               .accuracy.reference = &ref_from_bfloat16,
                               .exact = exact_from_bfloat16});
}

const Suite bfloat16_suite = {
    .summary = "Checks the conversions of cl_intel_bfloat16_conversions.",
    .dialect = PLAIN_DIALECT,
    .calls_per_program = 100,
    .fill = register_tests,
};
