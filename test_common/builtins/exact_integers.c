#include "test_common/builtins/exact_integers.h"

/* How a result outside its type's range is handled. UNDEFINED_IF_SIGNED also wraps if
 * AccuracySpec.undefined is NULL, as it is in the cases that require wrapping. */
typedef enum OverflowMode { WRAPS, SATURATES, UNDEFINED_IF_SIGNED } OverflowMode;

typedef struct IntegerOperands {
    Evaluation *evaluation;
    const AccuracySpec *accuracy;
    unsigned long bits; /* the width of x's type */
    mpz_t x, y, z;
    mpz_t r; /* the result */
    mpz_t t; /* a temporary */
} IntegerOperands;

static void init_operands(IntegerOperands *state, Evaluation *evaluation) {
    state->evaluation = evaluation;
    state->accuracy = evaluation->accuracy;
    state->bits = 8 * (unsigned long)formats[state->accuracy->signature.operands[0]].size;
    mpz_inits(state->x, state->y, state->z, state->r, state->t, NULL);
    const mpz_ptr integers[MAX_OPERANDS] = {state->x, state->y, state->z};
    const mpfr_srcptr operands[MAX_OPERANDS] = {evaluation->x, evaluation->y, evaluation->z};
    for (int k = 0; k < MIN(state->accuracy->signature.operand_count, MAX_OPERANDS); k++) {
        mpfr_get_z(integers[k], operands[k], MPFR_RNDZ);
    }
}

static void mark_unspecified(IntegerOperands *state) {
    mpfr_set_inf(state->evaluation->extra_tolerance, 1);
}

static void wrap_to_bits(mpz_t wrapped, const mpz_t value, unsigned long bits, bool is_signed) {
    const bool is_negative = is_signed && bits > 0 && mpz_tstbit(value, bits - 1);
    (is_negative ? mpz_cdiv_r_2exp : mpz_fdiv_r_2exp)(wrapped, value, bits);
}

/* Adds r as the expected value, and frees `state`. For SATURATES, r is passed on unclamped, since
 * the oracle saturates it when it rounds to the result type. */
static void add_integer_answer(IntegerOperands *state, OverflowMode overflow_mode) {
    const NumberFormat *format = &formats[state->accuracy->signature.results[0]];
    wrap_to_bits(state->t, state->r, 8 * (unsigned long)format->size, format->is_signed);
    if (overflow_mode == UNDEFINED_IF_SIGNED && state->accuracy->undefined && format->is_signed &&
        mpz_cmp(state->t, state->r) != 0) {
        mark_unspecified(state);
    }
    mpfr_set_z(add_answer(state->evaluation)[0], overflow_mode == SATURATES ? state->r : state->t,
               MPFR_RNDZ);
    mpz_clears(state->x, state->y, state->z, state->r, state->t, NULL);
}

/* Defines an ExactFunction. The variadic statements set r from x, y and z, with t as a
 * temporary. */
#define EXACT(name, overflow_mode, ...)                                                            \
    void exact_integer_##name(Evaluation *evaluation) {                                            \
        IntegerOperands state;                                                                     \
        init_operands(&state, evaluation);                                                         \
        mpz_ptr x = state.x, y = state.y, z = state.z, r = state.r, t = state.t;                   \
        const unsigned long bits = state.bits;                                                     \
        (void)x, (void)y, (void)z, (void)r, (void)t, (void)bits;                                   \
        __VA_ARGS__;                                                                               \
        add_integer_answer(&state, overflow_mode);                                                 \
    }
#define EXACT_PREDICATE(name, condition) EXACT(name, WRAPS, mpz_set_si(r, (condition) ? -1 : 0))

static void divide_operands(IntegerOperands *state, bool returns_remainder) {
    if (mpz_sgn(state->y) == 0) {
        mark_unspecified(state);
        return;
    }
    mpz_tdiv_qr(state->r, state->t, state->x, state->y);
    if (formats[state->accuracy->signature.operands[0]].is_signed && mpz_sgn(state->r) > 0 &&
        mpz_sizeinbase(state->r, 2) == state->bits) {
        mark_unspecified(state);
    }
    mpz_set(state->r, returns_remainder ? state->t : state->r);
}

static unsigned long get_shift_count(const IntegerOperands *state) {
    return mpz_fdiv_ui(state->y,
                       8 * (unsigned long)formats[state->accuracy->signature.results[0]].size);
}

static void copy_bit(mpz_t result, unsigned long result_index, const mpz_t source,
                     unsigned long source_index) {
    (mpz_tstbit(source, source_index) ? mpz_setbit : mpz_clrbit)(result, result_index);
}

static unsigned long count_zero_bits(const IntegerOperands *state, bool from_msb) {
    unsigned long count = 0;
    while (count < state->bits &&
           !mpz_tstbit(state->x, from_msb ? state->bits - 1 - count : count)) {
        count++;
    }
    return count;
}

/* `field` holds the offset in its low byte and the bit count in its high byte. Both are reduced so
 * that the bit field fits in x. */
static unsigned long get_field_offset(const IntegerOperands *state, const mpz_t field) {
    return mpz_get_ui(field) % 256 % (state->bits + 1);
}

static unsigned long get_field_length(const IntegerOperands *state, const mpz_t field) {
    return mpz_get_ui(field) / 256 % (state->bits + 1 - get_field_offset(state, field));
}

static void extract_field(IntegerOperands *state, bool is_signed) {
    mpz_fdiv_q_2exp(state->r, state->x, get_field_offset(state, state->y));
    wrap_to_bits(state->r, state->r, get_field_length(state, state->y), is_signed);
}

static void add_byte_products(IntegerOperands *state) {
    const unsigned signed_operands = state->accuracy->signature.variant;
    for (int byte = 0; byte < 4; byte++) {
        wrap_to_bits(state->t, state->x, 8, signed_operands & OPERAND_X);
        wrap_to_bits(state->z, state->y, 8, signed_operands & OPERAND_Y);
        mpz_addmul(state->r, state->t, state->z);
        mpz_fdiv_q_2exp(state->x, state->x, 8);
        mpz_fdiv_q_2exp(state->y, state->y, 8);
    }
}

static bool is_x_signed(const IntegerOperands *state) {
    return formats[state->accuracy->signature.operands[0]].is_signed;
}

#define FOR_EACH_BIT(count) for (unsigned long i = 0; i < (count); i++)

/* clang-format off */
EXACT(add, UNDEFINED_IF_SIGNED, mpz_add(r, x, y))
EXACT(subtract, UNDEFINED_IF_SIGNED, mpz_sub(r, x, y))
EXACT(multiply, UNDEFINED_IF_SIGNED, mpz_mul(r, x, y))
EXACT(promoted_multiply, WRAPS, mpz_mul(r, x, y);
      if (mpz_cmp_ui(r, INT32_MAX) > 0) { mark_unspecified(&state); })
EXACT(divide, WRAPS, divide_operands(&state, false))
EXACT(remainder, WRAPS, divide_operands(&state, true))
EXACT(negate, UNDEFINED_IF_SIGNED, mpz_neg(r, x))
EXACT(identity, WRAPS, mpz_set(r, x))
EXACT(bitwise_and, WRAPS, mpz_and(r, x, y))
EXACT(bitwise_or, WRAPS, mpz_ior(r, x, y))
EXACT(bitwise_xor, WRAPS, mpz_xor(r, x, y))
EXACT(bitwise_not, WRAPS, mpz_com(r, x))
EXACT_PREDICATE(logical_and, mpz_sgn(x) && mpz_sgn(y))
EXACT_PREDICATE(logical_or, mpz_sgn(x) || mpz_sgn(y))
EXACT_PREDICATE(logical_not, !mpz_sgn(x))
EXACT_PREDICATE(is_less, mpz_cmp(x, y) < 0)
EXACT_PREDICATE(is_greater, mpz_cmp(x, y) > 0)
EXACT_PREDICATE(is_less_equal, mpz_cmp(x, y) <= 0)
EXACT_PREDICATE(is_greater_equal, mpz_cmp(x, y) >= 0)
EXACT_PREDICATE(is_equal, mpz_cmp(x, y) == 0)
EXACT_PREDICATE(is_not_equal, mpz_cmp(x, y) != 0)
EXACT(shift_left, WRAPS, mpz_mul_2exp(r, x, get_shift_count(&state)))
EXACT(shift_right, WRAPS, mpz_fdiv_q_2exp(r, x, get_shift_count(&state)))
EXACT(rotate, WRAPS, FOR_EACH_BIT(bits) { copy_bit(r, (i + get_shift_count(&state)) % bits, x, i); })
EXACT(abs, WRAPS, mpz_abs(r, x))
EXACT(abs_diff, WRAPS, mpz_sub(r, x, y); mpz_abs(r, r))
EXACT(add_sat, SATURATES, mpz_add(r, x, y))
EXACT(sub_sat, SATURATES, mpz_sub(r, x, y))
EXACT(hadd, WRAPS, mpz_add(r, x, y); mpz_fdiv_q_2exp(r, r, 1))
EXACT(rhadd, WRAPS, mpz_add(r, x, y); mpz_cdiv_q_2exp(r, r, 1))
EXACT(max, WRAPS, mpz_set(r, mpz_cmp(x, y) < 0 ? y : x))
EXACT(min, WRAPS, mpz_set(r, mpz_cmp(y, x) < 0 ? y : x))
EXACT(clamp, WRAPS, mpz_set(r, mpz_cmp(x, y) < 0 ? y : mpz_cmp(x, z) > 0 ? z : x);
      if (mpz_cmp(y, z) > 0) { mark_unspecified(&state); })
EXACT(clz, WRAPS, mpz_set_ui(r, count_zero_bits(&state, true)))
EXACT(ctz, WRAPS, mpz_set_ui(r, count_zero_bits(&state, false)))
EXACT(popcount, WRAPS, wrap_to_bits(t, x, bits, false); mpz_set_ui(r, mpz_popcount(t)))
EXACT(mul_hi, WRAPS, mpz_mul(r, x, y); mpz_fdiv_q_2exp(r, r, bits))
EXACT(mad_hi, UNDEFINED_IF_SIGNED, mpz_mul(r, x, y); mpz_fdiv_q_2exp(r, r, bits);
      mpz_add(r, r, z))
EXACT(mad_sat, SATURATES, mpz_mul(r, x, y); mpz_add(r, r, z))
EXACT(mul24, WRAPS, mpz_mul(r, x, y))
EXACT(mad24, UNDEFINED_IF_SIGNED, mpz_mul(r, x, y); wrap_to_bits(r, r, bits, is_x_signed(&state));
      mpz_add(r, r, z))
EXACT(upsample, WRAPS, mpz_mul_2exp(r, x, bits); mpz_add(r, r, y))
EXACT(bit_reverse, WRAPS, FOR_EACH_BIT(bits) { copy_bit(r, i, x, bits - 1 - i); })
EXACT(bitfield_extract_signed, WRAPS, extract_field(&state, true))
EXACT(bitfield_extract_unsigned, WRAPS, extract_field(&state, false))
EXACT(bitfield_insert, WRAPS, mpz_set(r, x);
      FOR_EACH_BIT(get_field_length(&state, z)) { copy_bit(r, get_field_offset(&state, z) + i, y, i); })
EXACT(dot, WRAPS, add_byte_products(&state))
EXACT(dot_acc_sat, SATURATES, mpz_set(r, z); add_byte_products(&state))
EXACT(bitselect, WRAPS, FOR_EACH_BIT(bits) { copy_bit(r, i, mpz_tstbit(z, i) ? y : x, i); })

/* Result 0 is the value of the expression; result 1 is the variable's value after it. */
#define EXACT_PRE_AND_POST(name, update) \
    EXACT(pre_##name, UNDEFINED_IF_SIGNED, update(r, x, 1); \
          wrap_to_bits(t, r, bits, is_x_signed(&state)); \
          mpfr_set_z(evaluation->answers[0][1], t, MPFR_RNDZ)) \
    void exact_integer_post_##name(Evaluation *evaluation) { \
        exact_integer_pre_##name(evaluation); \
        mpfr_set(evaluation->answers[0][0], evaluation->x, MPFR_RNDZ); \
    }
/* clang-format on */

EXACT_PRE_AND_POST(increment, mpz_add_ui)
EXACT_PRE_AND_POST(decrement, mpz_sub_ui)
