/* Fast references for integers. Every type is extended to 64 bits, so each is written once. */
#include "test_common/simd/isa_common.h"

#define SIGN_BIT_64 (UINT64_C(1) << 63)

typedef struct IntegerBlock {
    uint64_t operands[MAX_OPERANDS][BLOCK_LANES];
    uint64_t results[BLOCK_LANES];
} IntegerBlock;

/* Constants of the first operand's type, extended to 64 bits. */
typedef struct IntegerTraits {
    uint64_t bits;
    uint64_t mask;
    uint64_t lowest;
    uint64_t highest;
    uint64_t bias; /* XORed into values so that a signed comparison orders them */
    uint64_t sign; /* all ones for a signed type */
} IntegerTraits;

static IntegerTraits get_integer_traits(Type type) {
    const uint64_t sign = formats[type].is_signed ? UINT64_MAX : 0;
    const uint64_t highest = sign ? get_sign_bit(type) - 1 : get_bit_mask(type);
    return (IntegerTraits){8 * formats[type].size, get_bit_mask(type),
                           ~highest & sign,        highest,
                           SIGN_BIT_64 & ~sign,    sign};
}

static void extend_operands(const ReferenceArgs *args, IntegerBlock *block) {
    const Signature *signature = &args->accuracy->signature;
    for (int k = 0; k == 0 || k < MIN(signature->operand_count, MAX_OPERANDS); k++) {
        const NumberFormat *format = &formats[signature->operands[k]];
        const void *plane = args->operands[k];
        uint64_t *extended = block->operands[k];
#define EXTEND(name, Integer, lowest, highest)                                                     \
    case name:                                                                                     \
        EACH_LANE {                                                                                \
            extended[i] = (uint64_t)((const Integer *)plane)[i];                                   \
        }                                                                                          \
        break;
        switch (get_integer_type(format->size, format->is_signed)) {
            EACH_INTEGER_TYPE(EXTEND)
        default:
            fatal("%s has no integer of its size", format->name);
        }
    }
}

/* Runs a statement of x, y and z on each lane. Missing operands repeat x. */
#define EACH_INTEGER(statement)                                                                    \
    const Signature *signature = &args->accuracy->signature;                                       \
    const IntegerTraits traits = get_integer_traits(signature->operands[0]);                       \
    const unsigned variant = signature->variant;                                                   \
    IntegerBlock block;                                                                            \
    extend_operands(args, &block);                                                                 \
    const uint64_t *ys = block.operands[signature->operand_count > 1 ? 1 : 0];                     \
    const uint64_t *zs = block.operands[signature->operand_count > 2 ? 2 : 0];                     \
    EACH_LANE {                                                                                    \
        const uint64_t x = block.operands[0][i];                                                   \
        const uint64_t y = ys[i];                                                                  \
        const uint64_t z = zs[i];                                                                  \
        (void)x, (void)y, (void)z, (void)traits, (void)variant;                                    \
        statement;                                                                                 \
    }

#define INTEGER(name, expression)                                                                  \
    static void name(const ReferenceArgs *args) {                                                  \
        EACH_INTEGER(block.results[i] = (expression))                                              \
        WITH_ISA_SUFFIX(truncate)(signature->results[0], block.results, args->expected[0]);        \
    }

/* Defines a function that sets the mask args->expected[0] where `condition` holds. */
#define UNDEFINED_WHERE(name, condition)                                                           \
    static void name(const ReferenceArgs *args) {                                                  \
        uint8_t *undefined_mask = args->expected[0];                                               \
        EACH_INTEGER(undefined_mask[i] |= (condition))                                             \
    }

/* Defines `name` with one expression for types below 64 bits, whose intermediate results fit in 64
 * bits, and another for 64-bit types. */
#define BY_WIDTH(DEFINE, name, below_64_bits, at_64_bits)                                          \
    DEFINE(name##_narrow, below_64_bits)                                                           \
    DEFINE(name##_64, at_64_bits)                                                                  \
    static void name(const ReferenceArgs *args) {                                                  \
        (formats[get_operand_type(args)].size < 8 ? name##_narrow : name##_64)(args);              \
    }

ALWAYS_INLINE uint64_t get_truth_mask(bool condition) {
    return condition ? UINT64_MAX : 0;
}

ALWAYS_INLINE bool is_less(IntegerTraits traits, uint64_t a, uint64_t b) {
    return (int64_t)(a ^ traits.bias) < (int64_t)(b ^ traits.bias);
}

ALWAYS_INLINE uint64_t get_max(IntegerTraits traits, uint64_t a, uint64_t b) {
    return is_less(traits, a, b) ? b : a;
}

ALWAYS_INLINE uint64_t get_min(IntegerTraits traits, uint64_t a, uint64_t b) {
    return is_less(traits, b, a) ? b : a;
}

ALWAYS_INLINE uint64_t saturate(IntegerTraits traits, uint64_t a) {
    return get_min(traits, get_max(traits, a, traits.lowest), traits.highest);
}

/* All ones if a is negative. */
ALWAYS_INLINE uint64_t get_sign_mask(IntegerTraits traits, uint64_t a) {
    return (uint64_t)((int64_t)a >> 63) & traits.sign;
}

ALWAYS_INLINE uint64_t shift_right(IntegerTraits traits, uint64_t a, uint64_t count) {
    return ((a ^ get_sign_mask(traits, a)) >> count) ^ get_sign_mask(traits, a);
}

ALWAYS_INLINE uint64_t add_saturated(IntegerTraits traits, uint64_t a, uint64_t b) {
    const uint64_t is_negative = get_sign_mask(traits, b);
    return (is_negative ? get_max(traits, a, traits.lowest - b)
                        : get_min(traits, a, traits.highest - b)) +
           b;
}

ALWAYS_INLINE bool does_sum_overflow(IntegerTraits traits, uint64_t a, uint64_t b) {
    return (traits.sign != 0) & (add_saturated(traits, a, b) != a + b);
}

ALWAYS_INLINE uint64_t subtract_saturated(IntegerTraits traits, uint64_t a, uint64_t b) {
    const uint64_t is_negative = get_sign_mask(traits, b);
    return (is_negative ? get_min(traits, a, traits.highest + b)
                        : get_max(traits, a, traits.lowest + b)) -
           b;
}

ALWAYS_INLINE uint64_t multiply_high(IntegerTraits traits, uint64_t a, uint64_t b) {
    const uint64_t low = UINT32_MAX;
    const uint64_t first = (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
    const uint64_t second = (a & low) * (b >> 32) + (first & low);
    return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32) - (get_sign_mask(traits, a) & b) -
           (get_sign_mask(traits, b) & a);
}

ALWAYS_INLINE uint64_t multiply_add_saturated(IntegerTraits traits, uint64_t a, uint64_t b,
                                              uint64_t c) {
    const uint64_t low = a * b + c;
    const uint64_t high =
        multiply_high(traits, a, b) + get_sign_mask(traits, c) + (low < c ? 1 : 0);
    const uint64_t limit = get_sign_mask(traits, high) ? traits.lowest : traits.highest;
    return high == get_sign_mask(traits, low) ? low : limit;
}

ALWAYS_INLINE bool is_division_undefined(IntegerTraits traits, uint64_t a, uint64_t b) {
    return (b == 0) | ((traits.sign != 0) & (a == traits.lowest) & (b == UINT64_MAX));
}

/* For operands of up to 32 bits, the double quotient cannot round up to the next integer. */
ALWAYS_INLINE uint64_t divide_narrow(uint64_t a, uint64_t b) {
    return (uint64_t)(int64_t)((double)(int64_t)a / (double)(int64_t)(b ? b : 1));
}

ALWAYS_INLINE uint64_t divide_64(IntegerTraits traits, uint64_t a, uint64_t b) {
    return is_division_undefined(traits, a, b) ? 0
           : traits.sign                       ? (uint64_t)((int64_t)a / (int64_t)b)
                                               : a / b;
}

ALWAYS_INLINE uint64_t swap_bit_groups(uint64_t a, uint64_t low_mask, int distance) {
    return (a & low_mask) << distance | (a >> distance & low_mask);
}

ALWAYS_INLINE uint64_t reverse_bits(uint64_t a) {
    a = swap_bit_groups(swap_bit_groups(a, UINT64_MAX / 3, 1), UINT64_MAX / 5, 2);
    a = swap_bit_groups(swap_bit_groups(a, UINT64_MAX / 17, 4), UINT64_MAX / 257, 8);
    return swap_bit_groups(swap_bit_groups(a, UINT64_MAX / 65537, 16), UINT32_MAX, 32);
}

ALWAYS_INLINE uint64_t count_ones(uint64_t a) {
    a -= a >> 1 & UINT64_MAX / 3;
    a = (a & UINT64_MAX / 5) + (a >> 2 & UINT64_MAX / 5);
    a = (a + (a >> 4)) & UINT64_MAX / 17;
    a += a >> 8;
    a += a >> 16;
    return (a + (a >> 32)) & 0x7f;
}

ALWAYS_INLINE uint64_t get_bit_length(uint64_t a) {
    a |= a >> 1;
    a |= a >> 2;
    a |= a >> 4;
    a |= a >> 8;
    a |= a >> 16;
    return count_ones(a | a >> 32);
}

/* A shift count wraps at the width of the result type, which is int for a promoted scalar. */
static uint64_t get_shift_count_mask(const Signature *signature) {
    return 8 * formats[signature->results[0]].size - 1;
}

/* A bit field's offset and count are both taken from one operand, so that they always fit. */
ALWAYS_INLINE uint64_t get_field_offset(IntegerTraits traits, uint64_t field) {
    return (field & 0xff) % (traits.bits + 1);
}

ALWAYS_INLINE uint64_t get_field_mask(IntegerTraits traits, uint64_t field) {
    const uint64_t count = (field >> 8) % (traits.bits + 1 - get_field_offset(traits, field));
    return count ? UINT64_MAX >> (64 - count) : 0;
}

ALWAYS_INLINE uint64_t extract_field(IntegerTraits traits, uint64_t a, uint64_t field,
                                     bool sign_extends) {
    const uint64_t field_mask = get_field_mask(traits, field);
    const uint64_t sign = sign_extends ? field_mask ^ field_mask >> 1 : 0;
    return extend_sign(a >> get_field_offset(traits, field) % 64 & field_mask, sign);
}

ALWAYS_INLINE uint64_t select_bits(uint64_t a, uint64_t b, uint64_t mask) {
    return (a & ~mask) | (b & mask);
}

ALWAYS_INLINE uint64_t insert_field(IntegerTraits traits, uint64_t a, uint64_t b, uint64_t field) {
    const uint64_t offset = get_field_offset(traits, field) % 64;
    return select_bits(a, b << offset, get_field_mask(traits, field) << offset);
}

ALWAYS_INLINE uint64_t extract_byte(uint64_t a, int shift, unsigned is_signed) {
    const uint64_t sign = is_signed ? 0x80 : 0;
    return extend_sign(a >> shift & 0xff, sign);
}

ALWAYS_INLINE uint64_t multiply_bytes(uint64_t a, uint64_t b, int shift, unsigned signed_operands) {
    return extract_byte(a, shift, signed_operands & OPERAND_X) *
           extract_byte(b, shift, signed_operands & OPERAND_Y);
}

ALWAYS_INLINE uint64_t dot_bytes(uint64_t a, uint64_t b, unsigned signed_operands) {
    return multiply_bytes(a, b, 0, signed_operands) + multiply_bytes(a, b, 8, signed_operands) +
           multiply_bytes(a, b, 16, signed_operands) + multiply_bytes(a, b, 24, signed_operands);
}

ALWAYS_INLINE uint64_t saturate_to_32_bits(uint64_t sum, bool is_signed) {
    const int64_t lower_clamped = MAX((int64_t)sum, INT32_MIN);
    return (uint64_t)MIN(lower_clamped, is_signed ? (int64_t)INT32_MAX : (int64_t)UINT32_MAX);
}

INTEGER(compute_integer_add, x + y)
INTEGER(compute_integer_subtract, x - y)
INTEGER(compute_integer_multiply, (x * y))
BY_WIDTH(INTEGER, compute_integer_divide, divide_narrow(x, y), divide_64(traits, x, y))
BY_WIDTH(INTEGER, compute_integer_remainder, x - divide_narrow(x, y) * y,
         x - divide_64(traits, x, y) * y)
INTEGER(compute_integer_negate, 0 - x)
INTEGER(compute_increment, x + 1)
INTEGER(compute_decrement, x - 1)
INTEGER(compute_integer_identity, x)
INTEGER(compute_integer_bitwise_and, (x & y))
INTEGER(compute_integer_bitwise_or, x | y)
INTEGER(compute_integer_bitwise_xor, x ^ y)
INTEGER(compute_integer_bitwise_not, ~x)
INTEGER(compute_integer_logical_and, get_truth_mask((x != 0) & (y != 0)))
INTEGER(compute_integer_logical_or, get_truth_mask((x | y) != 0))
INTEGER(compute_integer_logical_not, get_truth_mask(x == 0))
INTEGER(compute_integer_is_less, get_truth_mask(is_less(traits, x, y)))
INTEGER(compute_integer_is_greater, get_truth_mask(is_less(traits, y, x)))
INTEGER(compute_integer_is_less_equal, get_truth_mask(!is_less(traits, y, x)))
INTEGER(compute_integer_is_greater_equal, get_truth_mask(!is_less(traits, x, y)))
INTEGER(compute_integer_is_equal, get_truth_mask(x == y))
INTEGER(compute_integer_is_not_equal, get_truth_mask(x != y))
INTEGER(compute_integer_shift_left, x << (y & get_shift_count_mask(signature)))
INTEGER(compute_integer_shift_right, shift_right(traits, x, y &get_shift_count_mask(signature)))
INTEGER(compute_integer_rotate,
        x << (y & (traits.bits - 1)) | (x & traits.mask) >> ((0 - y) & (traits.bits - 1)))
INTEGER(compute_integer_abs, (x ^ get_sign_mask(traits, x)) - get_sign_mask(traits, x))
INTEGER(compute_integer_abs_diff, get_max(traits, x, y) - get_min(traits, x, y))
INTEGER(compute_integer_add_sat, add_saturated(traits, x, y))
INTEGER(compute_integer_sub_sat, subtract_saturated(traits, x, y))
INTEGER(compute_integer_hadd, (x & y) + shift_right(traits, x ^ y, 1))
INTEGER(compute_integer_rhadd, (x | y) - shift_right(traits, x ^ y, 1))
INTEGER(compute_integer_max, get_max(traits, x, y))
INTEGER(compute_integer_min, get_min(traits, x, y))
INTEGER(compute_integer_clamp, get_min(traits, get_max(traits, x, y), z))
INTEGER(compute_integer_clz, traits.bits - get_bit_length(x & traits.mask))
INTEGER(compute_integer_ctz, count_ones(~x &(x - 1) & traits.mask))
INTEGER(compute_integer_popcount, count_ones(x &traits.mask))
BY_WIDTH(INTEGER, compute_integer_mul_hi, (x * y) >> traits.bits, multiply_high(traits, x, y))
BY_WIDTH(INTEGER, compute_integer_mad_hi, ((x * y) >> traits.bits) + z,
         multiply_high(traits, x, y) + z)
BY_WIDTH(INTEGER, compute_integer_mad_sat, saturate(traits, (x * y) + z),
         multiply_add_saturated(traits, x, y, z))
INTEGER(compute_integer_mad24, (x * y) + z)
INTEGER(compute_integer_upsample, x << traits.bits | y)
INTEGER(compute_integer_bit_reverse, reverse_bits(x) >> (64 - traits.bits))
INTEGER(compute_integer_bitfield_extract_signed, extract_field(traits, x, y, true))
INTEGER(compute_integer_bitfield_extract_unsigned, extract_field(traits, x, y, false))
INTEGER(compute_integer_bitfield_insert, insert_field(traits, x, y, z))
INTEGER(compute_integer_dot, dot_bytes(x, y, variant))
INTEGER(compute_integer_dot_acc_sat,
        saturate_to_32_bits(dot_bytes(x, y, variant) + z, variant != 0))
INTEGER(compute_integer_bitselect, select_bits(x, y, z))
INTEGER(compute_integer_select_vector, z >> (traits.bits - 1) & 1 ? y : x)
INTEGER(compute_integer_select_scalar, z ? y : x)

/* Result 0 is the expression's value, and result 1 is the variable's new value. */
#define INCREMENT_OR_DECREMENT(name, value, variable)                                              \
    static void name(const ReferenceArgs *args) {                                                  \
        ReferenceArgs second = *args;                                                              \
        second.expected[0] = args->expected[1];                                                    \
        value(args);                                                                               \
        variable(&second);                                                                         \
    }
INCREMENT_OR_DECREMENT(compute_integer_pre_increment, compute_increment, compute_increment)
INCREMENT_OR_DECREMENT(compute_integer_post_increment, compute_integer_identity, compute_increment)
INCREMENT_OR_DECREMENT(compute_integer_pre_decrement, compute_decrement, compute_decrement)
INCREMENT_OR_DECREMENT(compute_integer_post_decrement, compute_integer_identity, compute_decrement)

UNDEFINED_WHERE(compute_integer_sum_overflows, does_sum_overflow(traits, x, y))
UNDEFINED_WHERE(compute_integer_mad24_overflows,
                does_sum_overflow(traits, extend_sign((x * y) & UINT32_MAX, 1U << 31), z))
BY_WIDTH(UNDEFINED_WHERE, compute_integer_mad_hi_overflows,
         does_sum_overflow(traits, shift_right(traits, (x * y), traits.bits), z),
         does_sum_overflow(traits, multiply_high(traits, x, y), z))
UNDEFINED_WHERE(compute_integer_difference_overflows,
                (traits.sign != 0) & (subtract_saturated(traits, x, y) != x - y))
UNDEFINED_WHERE(compute_integer_is_lowest, (traits.sign != 0) & (x == traits.lowest))
UNDEFINED_WHERE(compute_integer_is_highest, (traits.sign != 0) & (x == traits.highest))
UNDEFINED_WHERE(compute_integer_quotient_is_undefined, is_division_undefined(traits, x, y))
UNDEFINED_WHERE(compute_integer_min_exceeds_max, is_less(traits, z, y))
UNDEFINED_WHERE(compute_integer_promoted_product_overflows, (x * y) > INT32_MAX)
BY_WIDTH(UNDEFINED_WHERE, compute_integer_product_overflows,
         (traits.sign != 0) & (saturate(traits, (x * y)) != x * y),
         (traits.sign != 0) & (multiply_high(traits, x, y) != get_sign_mask(traits, (x * y))))

/* clang-format off */
DEFINE_REFERENCE(integer_add, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_subtract, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_multiply, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_divide, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_remainder, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_negate, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_identity, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_bitwise_and, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_bitwise_or, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_bitwise_xor, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_bitwise_not, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_logical_and, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_logical_or, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_logical_not, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_is_less, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_is_greater, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_is_less_equal, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_is_greater_equal, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_is_equal, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_is_not_equal, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_shift_left, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_shift_right, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_rotate, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_abs, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_abs_diff, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_add_sat, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_sub_sat, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_hadd, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_rhadd, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_max, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_min, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_clamp, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_clz, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_ctz, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_popcount, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_mul_hi, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_mad_hi, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_mad_sat, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_mad24, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_upsample, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_bit_reverse, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_bitfield_extract_signed, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_bitfield_extract_unsigned, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_bitfield_insert, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_dot, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_dot_acc_sat, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_bitselect, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_select_vector, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_select_scalar, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_pre_increment, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_post_increment, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_pre_decrement, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_post_decrement, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_sum_overflows, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_difference_overflows, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_is_lowest, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_is_highest, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_quotient_is_undefined, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_min_exceeds_max, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_promoted_product_overflows, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_product_overflows, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_mad24_overflows, .flags = WRITES_BITS)
DEFINE_REFERENCE(integer_mad_hi_overflows, .flags = WRITES_BITS)
/* clang-format on */
