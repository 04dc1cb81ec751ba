#include "test_conformance/integer_ops/integer_rows.h"

#include "test_common/builtins/exact_integers.h"
#include "test_common/codegen/kernel_source.h"
#include "test_common/simd/references.h"

static void write_assignment(StringBuffer *source, const Call *call) {
    write_call(source, "        $R r = x;\n        ", call);
    write_stores(source, call);
}

static void write_increment_or_decrement(StringBuffer *source, const Call *call) {
    write_call(source, "        $S s = x;\n        const $R r = ", call);
    write_stores(source, call);
}

/* clang-format off */
/* The fast and the exact reference. */
#define REFERENCES(function) &ref_integer_##function, .exact = exact_integer_##function
#define UNDEFINED_IF(predicate) .undefined = &ref_integer_##predicate
#define COMPOSED(text) .routing.composed = (text)
#define SCALAR_X_OR_Y .routing.scalars = {OPERAND_X, OPERAND_Y}
#define SCALAR_Y .routing.scalars = {OPERAND_Y}
#define NEEDS_BIT_OPS .feature = "cl_khr_extended_bit_ops"
/* OpenCL C for the offset and count arguments, decoded from operand `name` as get_field_offset and
 * get_field_length do. */
#define OFFSET_AND_COUNT(name) \
    #name " % 256 % ($B + 1), " #name " / 256 % ($B + 1 - " #name " % 256 % ($B + 1))"

#define ADD REFERENCES(add), UNDEFINED_IF(sum_overflows), .flags = WRAPS_BELOW_INT
#define SUBTRACT REFERENCES(subtract), UNDEFINED_IF(difference_overflows), .flags = WRAPS_BELOW_INT
#define MULTIPLY REFERENCES(multiply), UNDEFINED_IF(product_overflows), \
    .flags = PROMOTES_PRODUCT | WRAPS_BELOW_INT
#define DIVIDE REFERENCES(divide), UNDEFINED_IF(quotient_is_undefined), .flags = DIVIDES
#define REMAINDER REFERENCES(remainder), UNDEFINED_IF(quotient_is_undefined), .flags = DIVIDES

const IntegerRow arithmetic_rows[] = {
    {"add", "tt>t", "x + y", ADD, SCALAR_X_OR_Y, COMPOSED("(x | y) + (x & y)")},
    {"subtract", "tt>t", "x - y", SUBTRACT, SCALAR_X_OR_Y},
    {"multiply", "tt>t", "x * y", MULTIPLY, SCALAR_X_OR_Y},
    {"divide", "tt>t", "x / y", DIVIDE, SCALAR_X_OR_Y, COMPOSED("(x - x % y) / y")},
    {"modulo", "tt>t", "x % y", REMAINDER, SCALAR_X_OR_Y, COMPOSED("x - x / y * y")},
    {0},
};

const IntegerRow logic_rows[] = {
    {"and", "tt>t", "x & y", REFERENCES(bitwise_and), SCALAR_X_OR_Y, COMPOSED("~(~x | ~y)")},
    {"or", "tt>t", "x | y", REFERENCES(bitwise_or), SCALAR_X_OR_Y},
    {"xor", "tt>t", "x ^ y", REFERENCES(bitwise_xor), SCALAR_X_OR_Y, COMPOSED("(x | y) & ~(x & y)")},
    {"complement", "t>t", "~x", REFERENCES(bitwise_not)},
    {"logical_and", "tt>s", "$-(x && y)", REFERENCES(logical_and), SCALAR_Y},
    {"logical_or", "tt>s", "$-(x || y)", REFERENCES(logical_or), SCALAR_Y},
    {"logical_not", "t>s", "$-!x", REFERENCES(logical_not)},
    {"conditional", "tt>t", "x < y ? x : y", REFERENCES(min)},
    {0},
};

const IntegerRow shift_rows[] = {
    {"left", "tt>t", "x << y", REFERENCES(shift_left), SCALAR_Y, .flags = PROMOTES_SHIFT},
    {"right", "tt>t", "x >> y", REFERENCES(shift_right), SCALAR_Y, .flags = PROMOTES_SHIFT},
    {0},
};

const IntegerRow comparison_rows[] = {
    {"less", "tt>s", "$-(x < y)", REFERENCES(is_less), SCALAR_X_OR_Y,
     COMPOSED("$-(min(x, y) != y)")},
    {"less_equal", "tt>s", "$-(x <= y)", REFERENCES(is_less_equal), SCALAR_Y},
    {"greater", "tt>s", "$-(x > y)", REFERENCES(is_greater), SCALAR_Y},
    {"greater_equal", "tt>s", "$-(x >= y)", REFERENCES(is_greater_equal), SCALAR_Y},
    {"equal", "tt>s", "$-(x == y)", REFERENCES(is_equal), SCALAR_Y, COMPOSED("$-!(x ^ y)")},
    {"not_equal", "tt>s", "$-(x != y)", REFERENCES(is_not_equal), SCALAR_Y},
    {0},
};

#define ASSIGN(name, text, ...) \
    {"integer_" name "Assign", "tt>t", text, __VA_ARGS__, SCALAR_Y, .write_body = write_assignment}
const IntegerRow assignment_rows[] = {
    ASSIGN("add", "r += y", ADD),
    ASSIGN("subtract", "r -= y", SUBTRACT),
    ASSIGN("multiply", "r *= y", MULTIPLY),
    ASSIGN("divide", "r /= y", DIVIDE),
    ASSIGN("modulo", "r %= y", REMAINDER),
    ASSIGN("and", "r &= y", REFERENCES(bitwise_and)),
    ASSIGN("or", "r |= y", REFERENCES(bitwise_or)),
    ASSIGN("exclusiveOr", "r ^= y", REFERENCES(bitwise_xor)),
    {0},
};

const IntegerRow builtin_rows[] = {
    {"integer_abs", "t>u", "abs(x)", REFERENCES(abs), COMPOSED("abs_diff(x, ($X)0)")},
    {"integer_abs_diff", "tt>u", "abs_diff(x, y)", REFERENCES(abs_diff),
     COMPOSED("as_$U(max(x, y)) - as_$U(min(x, y))")},
    {"integer_add_sat", "tt>t", "add_sat(x, y)", REFERENCES(add_sat)},
    {"integer_sub_sat", "tt>t", "sub_sat(x, y)", REFERENCES(sub_sat)},
    {"integer_clamp", "ttt>t", "clamp(x, y, z)", REFERENCES(clamp), UNDEFINED_IF(min_exceeds_max),
     .routing.scalars = {OPERAND_Y | OPERAND_Z}, COMPOSED("max(min(x, z), y)")},
    {"integer_clz", "t>t", "clz(x)", REFERENCES(clz)},
    {"integer_ctz", "t>t", "ctz(x)", REFERENCES(ctz), .language_version = 200},
    {"integer_hadd", "tt>t", "hadd(x, y)", REFERENCES(hadd), COMPOSED("(x & y) + ((x ^ y) >> 1)")},
    {"integer_rhadd", "tt>t", "rhadd(x, y)", REFERENCES(rhadd), COMPOSED("(x | y) - ((x ^ y) >> 1)")},
    {"integer_mad24", "ttt>t", "mad24(x, y, z)", REFERENCES(mad24), UNDEFINED_IF(mad24_overflows),
     .flags = FACTORS_HAVE_24_BITS | ALWAYS_WRAPS},
    {"integer_mul24", "tt>t", "mul24(x, y)", .reference = &ref_integer_multiply,
     .exact = exact_integer_mul24, .flags = FACTORS_HAVE_24_BITS},
    {"integer_mad_hi", "ttt>t", "mad_hi(x, y, z)", REFERENCES(mad_hi), UNDEFINED_IF(mad_hi_overflows),
     .flags = ALWAYS_WRAPS},
    {"integer_mul_hi", "tt>t", "mul_hi(x, y)", REFERENCES(mul_hi)},
    {"integer_mad_sat", "ttt>t", "mad_sat(x, y, z)", REFERENCES(mad_sat)},
    {"integer_max", "tt>t", "max(x, y)", REFERENCES(max), SCALAR_Y, COMPOSED("x ^ y ^ min(x, y)")},
    {"integer_min", "tt>t", "min(x, y)", REFERENCES(min), SCALAR_Y},
    {"integer_rotate", "tt>t", "rotate(x, y)", REFERENCES(rotate),
     COMPOSED("as_$X(($U)(as_$U(x) << as_$U(($X)(y & ($E)($B - 1))) | "
              "as_$U(x) >> as_$U(($X)(~y & ($E)($B - 1))) >> 1))")},
    {"integer_upsample", "tu>w", "upsample(x, y)", REFERENCES(upsample), .flags = WIDENS},
    {"popcount", "t>t", "popcount(x)", REFERENCES(popcount), .language_version = 120},
    {"extended_bit_ops_insert", "ttf>t", "bitfield_insert(x, y, " OFFSET_AND_COUNT(z) ")",
     REFERENCES(bitfield_insert), NEEDS_BIT_OPS},
    {"extended_bit_ops_reverse", "t>t", "bit_reverse(x)", REFERENCES(bit_reverse), NEEDS_BIT_OPS},
    {0},
};

const IntegerRow extract_rows[] = {
    {"signed", "tf>s", "bitfield_extract_signed(x, " OFFSET_AND_COUNT(y) ")",
     REFERENCES(bitfield_extract_signed), NEEDS_BIT_OPS},
    {"unsigned", "tf>u", "bitfield_extract_unsigned(x, " OFFSET_AND_COUNT(y) ")",
     REFERENCES(bitfield_extract_unsigned), NEEDS_BIT_OPS},
    {0},
};

#define INCREMENT_OR_DECREMENT(name, text, predicate) \
    {#name, "t>tt", text, REFERENCES(name), UNDEFINED_IF(predicate), .flags = WRAPS_BELOW_INT, \
     .write_body = write_increment_or_decrement}
#define INCREMENTS INCREMENT_OR_DECREMENT(pre_increment, "++s", is_highest), \
                   INCREMENT_OR_DECREMENT(post_increment, "s++", is_highest)
#define DECREMENTS INCREMENT_OR_DECREMENT(pre_decrement, "--s", is_lowest), \
                   INCREMENT_OR_DECREMENT(post_decrement, "s--", is_lowest)
const IntegerRow increment_rows[] = {INCREMENTS, {0}};
const IntegerRow decrement_rows[] = {DECREMENTS, {0}};
const IntegerRow unary_rows[] = {
    INCREMENTS,
    DECREMENTS,
    {"plus", "t>t", "+x", REFERENCES(identity)},
    {"minus", "t>t", "-x", REFERENCES(negate), UNDEFINED_IF(is_lowest), COMPOSED("~x + ($E)1")},
    {0},
};
/* clang-format on */
