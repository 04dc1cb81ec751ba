#include "test_common/inputs/sweep_inputs.h"

/* The number of consecutive exponents in one fill of FILL_LANES lanes. The range is narrow so
 * that ExponentRange.relative can position one operand relative to the others. */
enum { EXPONENTS_PER_FILL = 3 };

uint64_t count_possible_inputs(const InputSpec *spec) {
    const Signature *signature = &spec->signature;
    size_t bits = 0;
    for (int k = 0; k < signature->operand_count; k++) {
        bits += 8 * formats[signature->operands[k]].size;
    }
    const OperandMode *operand_mode = &signature->operand_mode;
    const bool lanes_are_independent = !spec->fill && !signature->vector_lanes &&
                                       !operand_mode->scalars && !operand_mode->literals &&
                                       !operand_mode->y_is_x;
    return bits <= 32 && lanes_are_independent ? UINT64_C(1) << bits : UINT64_MAX;
}

void enumerate_inputs(const Simd *simd, const Signature *signature, uint64_t first_input,
                      void *const planes[MAX_OPERANDS], size_t lane) {
    unsigned shift = 0;
    for (int k = 0; k < signature->operand_count; k++) {
        const Type type = signature->operands[k];
        simd->fill_sequence(type, (uint32_t)first_input, shift,
                            (char *)planes[k] + lane * formats[type].size);
        shift += 8 * (unsigned)formats[type].size;
    }
}

/* Most fills randomize every bit. The others clear or set a run of high or low bits, which
 * produces ties, integers and neighbors of powers of two. */
static void choose_bit_pattern(RandomFillParams *params, Random *random, int bit_count) {
    const int pattern = get_random_between(random, 0, 31);
    const Bits low_mask = ((Bits)1 << get_random_between(random, 0, MAX(bit_count, 1) - 1)) - 1;
    const Bits run_mask = pattern & 1 ? low_mask : ~low_mask & (((Bits)1 << bit_count) - 1);
    if (pattern < 4 || pattern == 5) {
        params->and_mask &= ~run_mask;
        params->or_mask = pattern & 2 ? run_mask : 0;
    }
}

/* Returns the lowest exponent of the fill. */
static int choose_float_params(RandomFillParams *params, Random *random, Type type,
                               const ExponentRange *range, int base) {
    const NumberFormat *format = &formats[type];
    const int bias = format->max_exponent;
    params->and_mask = ~get_infinity_bits(type);
    choose_bit_pattern(params, random, format->precision - 1);
    if (!range) {
        params->exponent_count = 2 * (uint32_t)bias + 2;
        return 0;
    }
    params->and_mask &= range->positive ? ~get_sign_bit(type) : ~(Bits)0;
    const bool is_full_range = range->from == range->to;
    const int last = bias - EXPONENTS_PER_FILL + 1;
    const int from = is_full_range ? -bias : range->from + (range->relative ? base : 0);
    const int to = is_full_range ? bias : range->to + (range->relative ? base : 0);
    const int exponent = get_random_between(random, MAX(-bias, MIN(from, last)),
                                            MAX(-bias, MIN(to - EXPONENTS_PER_FILL + 1, last)));
    params->first_exponent = (uint32_t)(exponent + bias);
    params->exponent_count = EXPONENTS_PER_FILL;
    return exponent;
}

/* Returns the bit length of the fill's values. */
static int choose_integer_params(RandomFillParams *params, Random *random, Type type,
                                 const ExponentRange *range, int base) {
    const int width = 8 * (int)formats[type].size;
    int length = width;
    if (range && range->from != range->to) {
        const int reduction = range->relative ? base : 0;
        length = get_random_between(random, MAX(1, MIN(range->from - reduction, width)),
                                    MAX(1, MIN(range->to - reduction, width)));
    } else if (range) {
        length = get_random_between(random, width > 8 ? 8 : 4, width);
    }
    const bool positive = !formats[type].is_signed || (range && range->positive && length < width);
    params->shift = (unsigned)(width - length);
    params->and_mask = positive ? get_bit_mask(type) >> params->shift : get_bit_mask(type);
    choose_bit_pattern(params, random, length - 1);
    return length;
}

/* A quarter of the fills ignore InputSpec.exponent_ranges, and mix all magnitudes across
 * lanes. */
void sample_inputs(const Simd *simd, const InputSpec *spec, Random random,
                   void *const planes[MAX_OPERANDS], size_t lane) {
    const Signature *signature = &spec->signature;
    const bool uses_ranges = get_next_random(&random) % 4 != 0;
    int exponent_sum = 0;
    for (int k = 0; k < signature->operand_count; k++) {
        const Type type = signature->operands[k];
        const ExponentRange *range = uses_ranges ? &spec->exponent_ranges[k] : NULL;
        const uint64_t keys = get_next_random(&random);
        RandomFillParams params = {
            .keys = {(uint32_t)keys, (uint32_t)(keys >> 32), (uint32_t)get_next_random(&random)}};
        if (formats[type].is_float) {
            exponent_sum += choose_float_params(&params, &random, type, range, exponent_sum);
        } else {
            exponent_sum += choose_integer_params(&params, &random, type, range, exponent_sum);
        }
        simd->fill_random(type, &params, (char *)planes[k] + lane * formats[type].size);
    }
}
