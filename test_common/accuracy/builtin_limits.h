/* Error limits shared by the exact and the fast references of the common and geometric
 * functions. */
#ifndef PLUMBLINE_BUILTIN_LIMITS_H
#define PLUMBLINE_BUILTIN_LIMITS_H

#include "test_common/accuracy/accuracy_spec.h"

/* The bits of AccuracySpec.leniencies, which waivers set. Each makes the references accept more
 * results. */
typedef enum Leniency {
    ACCEPT_TIED_OPERAND = 1 << 0,
    ACCEPT_UNFLUSHED_OPERAND = 1 << 1,
    ACCEPT_INEXACT_ZERO = 1 << 2,
    ACCEPT_EXACT_BLEND = 1 << 3,
    ACCEPT_INEXACT_ONE = 1 << 4,
    ACCEPT_MAX_OF_ALL_LANES = 1 << 5,
    ACCEPT_UNDERFLOWED_SQUARES = 1 << 6,
    ACCEPT_ANYTHING_FOR_NAN = 1 << 7,
} Leniency;

static inline bool has_leniency(const AccuracySpec *accuracy, Leniency leniency) {
    return (accuracy->leniencies & leniency) != 0;
}

/* Implements a Waiver.widen that only sets `leniency`. */
static inline bool add_leniency_if(bool applies, AccuracySpec *accuracy, Leniency leniency) {
    accuracy->leniencies |= applies ? leniency : 0;
    return applies;
}

/* The machine epsilon of a floating-point type. */
static inline double get_epsilon(Type type) {
    return 1 / (double)get_smallest_normal_bits(type);
}

/* An operand of smaller magnitude may compare equal to zero. */
static inline double get_zero_threshold(const AccuracySpec *accuracy) {
    return accuracy->operand_may_flush[0] ? formats[accuracy->signature.operands[0]].smallest_normal
                                          : 0x1p-1074;
}

/* The Khronos CTS gives mix operands up to this magnitude. */
#define KHRONOS_MIX_RANGE 0x1p29

/* Neither the specification nor the Khronos CTS limits the error of half mix and smoothstep. This
 * fraction of full scale is over ten times what any order of evaluation can lose, so a result
 * beyond it is not an approximation of the function. */
#define HALF_INTERPOLATION_LIMIT 0.125

/* With magnitude = max(|x|, |y|), mix may err by max(floor, magnitude * scale) + magnitude * extra.
 */
typedef struct MixLimit {
    double floor;
    double scale;
    double extra;
} MixLimit;

static inline MixLimit get_mix_limit(const AccuracySpec *accuracy) {
    const Type type = accuracy->signature.operands[0];
    if (type == khalf) {
        /* MixLimit.floor allows for a flush to zero in every intermediate result. */
        return (MixLimit){4 * formats[khalf].smallest_normal, 0, HALF_INTERPOLATION_LIMIT};
    }
    /* Relaxed math may reassociate the defining expression. */
    return (MixLimit){1e-3, 1e-3 / KHRONOS_MIX_RANGE,
                      has_flag(accuracy, IS_RELAXED) ? 8 * get_epsilon(type) : 0};
}

static inline double compute_mix_bound(MixLimit limit, double magnitude) {
    return MAX(limit.floor, magnitude * limit.scale) + magnitude * limit.extra;
}

/* The absolute limit of smoothstep for edge0 < x < edge1. */
static inline double get_smoothstep_interior_limit(const AccuracySpec *accuracy) {
    return accuracy->signature.operands[0] == khalf ? HALF_INTERPOLATION_LIMIT : 1e-5;
}

/* The absolute limit of smoothstep for any other x. */
static inline double get_smoothstep_clamped_limit(const AccuracySpec *accuracy) {
    return has_flag(accuracy, IS_RELAXED) ? get_smoothstep_interior_limit(accuracy) : 0;
}

#endif
