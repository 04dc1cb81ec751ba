#include "test_common/builtins/conversion.h"

#include "test_common/exact.h"
#include "test_common/inputs/edge_cases.h"
#include "test_common/simd/references.h"

const char *const rounding_suffixes[kRoundingModeCount] = {"", "_rte", "_rtp", "_rtn", "_rtz"};

static void exact_wrapping_conversion(Evaluation *evaluation) {
    const Signature *signature = &evaluation->accuracy->signature;
    const Type from = signature->operands[0];
    const Type to = signature->results[0];
    const Bits source = evaluation->operands[0];
    const Bits extended = formats[from].is_signed ? (Bits)bits_to_ordinal(from, source) : source;
    set_from_bits(add_answer(evaluation)[0], to, extended & get_bit_mask(to));
}

/* Returns the ordinal of the highest (`direction` +1) or lowest (-1) value of the floating type
 * `from` that rounds into the range of the integer type `to`. */
static Ordinal find_last_in_range(Type to, Type from, RoundingMode rounding, int direction) {
    MPFR_DECL_INIT(boundary, EXACT_PRECISION);
    set_from_bits(
        boundary, to,
        ordinal_to_bits(to, direction > 0 ? get_highest_ordinal(to) : get_lowest_ordinal(to)));
    mpfr_setsign(boundary, boundary, direction < 0, MPFR_RNDN);
    const RoundingMode outward = direction > 0 ? kRoundUp : kRoundDown;
    const RoundingMode inward = direction > 0 ? kRoundDown : kRoundUp;
    const bool is_nearest = rounding == kRoundToNearestEven;
    if (rounding != outward) {
        mpfr_add_d(boundary, boundary, direction * (is_nearest ? 0.5 : 1), MPFR_RNDN);
    }
    /* The minimum of `to` is even and its maximum is odd, so a tie rounds into range only at the
     * minimum. */
    const bool includes_boundary = rounding == outward || (is_nearest && direction < 0);
    const Bits last = round_to_bits(from, boundary, inward);
    const bool is_excluded = !includes_boundary && last == round_to_bits(from, boundary, outward);
    return bits_to_ordinal(from, last) - (is_excluded ? direction : 0);
}

/* Returns the exponents to sample: those of `to` and 2 more, but no more if
 * `is_overflow_unspecified`. */
static ExponentRange choose_exponent_range(Type to, Type from, bool is_overflow_unspecified) {
    const NumberFormat *destination = &formats[to];
    const int max_exponent = destination->max_exponent + (is_overflow_unspecified ? 0 : 2);
    if (!formats[from].is_float) {
        const int bit_length = MIN(max_exponent + 2, 64);
        return (ExponentRange){.from = MIN(bit_length, formats[from].precision) / 2,
                               .to = bit_length};
    }
    const int min_exponent =
        destination->is_float ? destination->min_exponent - destination->precision : 0;
    return (ExponentRange){.from = MAX(min_exponent - 2, formats[from].min_exponent - 1),
                           .to = MIN(max_exponent, formats[from].max_exponent),
                           .positive = is_overflow_unspecified && !destination->is_signed};
}

Operation make_conversion(Type to, Type from, bool saturates, RoundingMode rounding) {
    Operation operation = {
        .operand_count = 1,
        .result_count = 1,
        .operands = {from},
        .results = {to},
        .widths = ALL_WIDTHS,
        .signature.rounding = rounding,
        .accuracy.reference = &ref_identity,
        .exact = exact_identity,
        .inputs.add_edge_cases = add_conversion_edges,
        .bulk = {.wimpy = 18, .standard = 25, .exhaustive = 32},
    };
    if (!formats[from].is_float && !formats[to].is_float) {
        operation.accuracy.reference = saturates ? &ref_saturate_integers : &ref_wrap_integers;
        operation.exact = saturates ? exact_identity : exact_wrapping_conversion;
    } else if (formats[from].precision > formats[kdouble].precision) {
        operation.accuracy.reference = &ref_round_longs;
    }
    /* Out-of-range results are implementation-defined. The Khronos CTS requires an integer operand
     * to wrap, and checks a floating operand only if it rounds into range. */
    const bool is_overflow_unspecified =
        !formats[to].is_float && !saturates && formats[from].is_float;
    if (is_overflow_unspecified) {
        operation.domains[0] = (Domain){.is_bounded = true,
                                        .lowest = find_last_in_range(to, from, rounding, -1),
                                        .highest = find_last_in_range(to, from, rounding, 1)};
    }
    operation.inputs.exponent_ranges[0] = choose_exponent_range(to, from, is_overflow_unspecified);
    set_call(&operation, "convert_$R%s%s(x)", saturates ? "_sat" : "", rounding_suffixes[rounding]);
    return operation;
}
