/* The fast references that come with Plumbline, by the file that defines them. */
#ifndef PLUMBLINE_REFERENCES_H
#define PLUMBLINE_REFERENCES_H

#include "test_common/simd/fast_reference.h"

/* dispatch.c */
extern const FastReference ref_identity;

/* planes.c */
extern const FastReference ref_round_trip, ref_wrap_integers, ref_saturate_integers,
    ref_round_longs;

/* correctly_rounded_math.c */
extern const FastReference ref_add, ref_subtract, ref_multiply, ref_divide, ref_reciprocal,
    ref_sqrt, ref_fma, ref_unfused, ref_mad, ref_negation, ref_fabs, ref_copysign, ref_fdim,
    ref_floor, ref_ceil, ref_trunc, ref_rint, ref_round, ref_fmax, ref_fmin, ref_maxmag, ref_minmag,
    ref_ldexp, ref_logb, ref_ilogb, ref_frexp, ref_modf, ref_fract, ref_nextafter, ref_fmod,
    ref_remainder, ref_remquo, ref_nan, ref_isequal, ref_isnotequal, ref_isgreater,
    ref_isgreaterequal, ref_isless, ref_islessequal, ref_islessgreater, ref_isordered,
    ref_isunordered, ref_isfinite, ref_isinf, ref_isnan, ref_isnormal, ref_signbit, ref_not;

/* approximate_math.c */
extern const FastReference ref_acos, ref_asin, ref_atan, ref_atan2, ref_acospi, ref_asinpi,
    ref_atanpi, ref_atan2pi, ref_cos, ref_sin, ref_tan, ref_sincos, ref_cospi, ref_sinpi, ref_tanpi,
    ref_acosh, ref_asinh, ref_atanh, ref_cosh, ref_sinh, ref_tanh, ref_exp, ref_exp2, ref_exp10,
    ref_expm1, ref_log, ref_log2, ref_log10, ref_log1p, ref_cbrt, ref_rsqrt, ref_hypot, ref_pow,
    ref_powr, ref_rootn, ref_erf, ref_erfc, ref_tgamma, ref_lgamma, ref_lgamma_r;

/* common_references.c */
extern const FastReference ref_max, ref_min, ref_step, ref_degrees, ref_radians, ref_sign,
    ref_clamp, ref_mix, ref_smoothstep, ref_smoothstep_is_undefined;

/* vector_references.c */
extern const FastReference ref_dot, ref_cross, ref_length, ref_distance, ref_normalize,
    ref_fast_length, ref_fast_distance, ref_fast_normalize, ref_any, ref_all, ref_shuffle;

/* format_references.c */
extern const FastReference ref_read_normalized_channel, ref_write_normalized_channel,
    ref_write_clamped_channel, ref_write_integer_channel, ref_to_bfloat16, ref_from_bfloat16;

/* arrays.c */
extern const FastReference ref_between, ref_either;

/* integer_references.c */
extern const FastReference ref_integer_add, ref_integer_subtract, ref_integer_multiply,
    ref_integer_divide, ref_integer_remainder, ref_integer_negate, ref_integer_identity,
    ref_integer_bitwise_and, ref_integer_bitwise_or, ref_integer_bitwise_xor,
    ref_integer_bitwise_not, ref_integer_logical_and, ref_integer_logical_or,
    ref_integer_logical_not, ref_integer_is_less, ref_integer_is_greater, ref_integer_is_less_equal,
    ref_integer_is_greater_equal, ref_integer_is_equal, ref_integer_is_not_equal,
    ref_integer_shift_left, ref_integer_shift_right, ref_integer_rotate, ref_integer_abs,
    ref_integer_abs_diff, ref_integer_add_sat, ref_integer_sub_sat, ref_integer_hadd,
    ref_integer_rhadd, ref_integer_max, ref_integer_min, ref_integer_clamp, ref_integer_clz,
    ref_integer_ctz, ref_integer_popcount, ref_integer_mul_hi, ref_integer_mad_hi,
    ref_integer_mad_sat, ref_integer_mad24, ref_integer_upsample, ref_integer_bit_reverse,
    ref_integer_bitfield_extract_signed, ref_integer_bitfield_extract_unsigned,
    ref_integer_bitfield_insert, ref_integer_dot, ref_integer_dot_acc_sat, ref_integer_bitselect,
    ref_integer_select_vector, ref_integer_select_scalar, ref_integer_pre_increment,
    ref_integer_post_increment, ref_integer_pre_decrement, ref_integer_post_decrement,
    ref_integer_sum_overflows, ref_integer_difference_overflows, ref_integer_is_lowest,
    ref_integer_is_highest, ref_integer_quotient_is_undefined, ref_integer_min_exceeds_max,
    ref_integer_promoted_product_overflows, ref_integer_product_overflows,
    ref_integer_mad24_overflows, ref_integer_mad_hi_overflows;

#endif
