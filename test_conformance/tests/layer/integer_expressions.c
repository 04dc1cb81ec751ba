#include <string.h>

#include "test_conformance/tests/layer/expressions.h"

static uint64_t extend_sign(ElementType type, uint64_t bits) {
    return type.is_signed && bits & get_sign_bit(type) ? bits | (0 - get_sign_bit(type)) : bits;
}

/* The next three functions require sign-extended operands. */
static bool is_less(ElementType type, uint64_t x, uint64_t y) {
    return type.is_signed ? (int64_t)x < (int64_t)y : x < y;
}

static uint64_t shift_right_once(ElementType type, uint64_t x) {
    return x >> 1 | (type.is_signed ? x & UINT64_C(1) << 63 : 0);
}

static uint64_t multiply_high(ElementType type, uint64_t x, uint64_t y) {
    if (type.size < 8) {
        return x * y >> 8 * type.size;
    }
    const uint64_t middle = (x >> 32) * (uint32_t)y + ((uint64_t)(uint32_t)x * (uint32_t)y >> 32);
    const uint64_t carry = ((y >> 32) * (uint32_t)x + (uint32_t)middle) >> 32;
    return (x >> 32) * (y >> 32) + (middle >> 32) + carry - (is_less(type, x, 0) ? y : 0) -
           (is_less(type, y, 0) ? x : 0);
}

/* The result is not truncated: the caller stores only the low bits. */
uint64_t evaluate_integer_expression(const Expression *expression,
                                     const ElementType types[PLANE_COUNT]) {
    const ElementType type = types[0];
    uint64_t operands[RESULT_PLANE] = {0};
    for (int k = 0; k < RESULT_PLANE && types[k].size; k++) {
        operands[k] = extend_sign(types[k], expression->operands[k][0]);
    }
    const uint64_t x = operands[0];
    const uint64_t y = operands[1];
    const uint64_t z = operands[2];
    const uint64_t maximum = is_less(type, x, y) ? y : x;
    const uint64_t minimum = is_less(type, y, x) ? y : x;
    const ElementType low_24_bits = {.size = 3, .is_signed = type.is_signed};
    const uint64_t product_24 =
        extend_sign(low_24_bits, x & 0xffffff) * extend_sign(low_24_bits, y & 0xffffff);
    const struct {
        const char *name;
        uint64_t value;
    } expressions[] = {
        {"select", (expression->is_vector ? z & get_sign_bit(type) : z) ? y : x},
        {"bitselect", (x & ~z) | (y & z)},
        {"max", maximum},
        {"min", minimum},
        {"clamp", is_less(type, z, maximum) ? z : maximum},
        {"abs_diff", maximum - minimum},
        {"hadd", shift_right_once(type, x) + shift_right_once(type, y) + (x & y & 1)},
        {"rhadd", shift_right_once(type, x) + shift_right_once(type, y) + ((x | y) & 1)},
        {"mul24", product_24},
        {"mad24", product_24 + z},
        {"mad_hi", multiply_high(type, x, y) + z},
        {"upsample", x << 8 * type.size % 64 | y},
    };
    for (size_t i = 0; i < COUNT_OF(expressions); i++) {
        if (strcmp(expression->line->model, expressions[i].name) == 0) {
            return expressions[i].value;
        }
    }
    fatal("the layer has no integer expression named %s", expression->line->model);
}
