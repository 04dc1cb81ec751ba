/* The exact reference of each integer operation, computed with GMP's arbitrary-precision
 * integers. */
#ifndef PLUMBLINE_EXACT_INTEGERS_H
#define PLUMBLINE_EXACT_INTEGERS_H

#include "test_common/exact.h"

ExactFunction exact_integer_add, exact_integer_subtract, exact_integer_multiply,
    exact_integer_promoted_multiply, exact_integer_divide, exact_integer_remainder,
    exact_integer_negate, exact_integer_identity, exact_integer_bitwise_and,
    exact_integer_bitwise_or, exact_integer_bitwise_xor, exact_integer_bitwise_not,
    exact_integer_logical_and, exact_integer_logical_or, exact_integer_logical_not,
    exact_integer_is_less, exact_integer_is_greater, exact_integer_is_less_equal,
    exact_integer_is_greater_equal, exact_integer_is_equal, exact_integer_is_not_equal,
    exact_integer_shift_left, exact_integer_shift_right, exact_integer_rotate, exact_integer_abs,
    exact_integer_abs_diff, exact_integer_add_sat, exact_integer_sub_sat, exact_integer_hadd,
    exact_integer_rhadd, exact_integer_max, exact_integer_min, exact_integer_clamp,
    exact_integer_clz, exact_integer_ctz, exact_integer_popcount, exact_integer_mul_hi,
    exact_integer_mad_hi, exact_integer_mad_sat, exact_integer_mul24, exact_integer_mad24,
    exact_integer_upsample, exact_integer_bit_reverse, exact_integer_bitfield_extract_signed,
    exact_integer_bitfield_extract_unsigned, exact_integer_bitfield_insert, exact_integer_dot,
    exact_integer_dot_acc_sat, exact_integer_bitselect, exact_integer_pre_increment,
    exact_integer_post_increment, exact_integer_pre_decrement, exact_integer_post_decrement;

#endif
