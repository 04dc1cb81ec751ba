#include "test_common/accuracy/waiver.h"

#include "test_common/exact.h"

/* Returns the previous value of *restriction. */
static bool clear_restriction(bool *restriction) {
    const bool was_set = *restriction;
    *restriction = false;
    return was_set;
}

static bool allow_flushing_prescribed_operands(AccuracySpec *accuracy) {
    const bool applies = accuracy->is_prescribed && accuracy->operand_may_flush[0] &&
                         !accuracy->prescribed_operands_may_flush;
    accuracy->prescribed_operands_may_flush |= applies;
    return applies;
}

static bool allow_implausible_results(AccuracySpec *accuracy) {
    return clear_restriction(&accuracy->checks_plausibility);
}

/* A conversion that uses a float intermediate, or that corrects its result with a comparison,
 * may treat a double below FLT_MIN as zero. The result is then that zero or, when rounding away
 * from zero, the smallest subnormal. */
static void exact_conversion_through_subnormal(Evaluation *evaluation) {
    exact_identity(evaluation);
    if (!is_below_normal(kfloat, evaluation->x)) {
        return;
    }
    const Type type = evaluation->accuracy->signature.results[0];
    const Bits sign = mpfr_signbit(evaluation->x) ? get_sign_bit(type) : 0;
    set_from_bits(add_answer(evaluation)[0], type, sign);
    if (evaluation->accuracy->signature.rounding == (sign ? kRoundDown : kRoundUp)) {
        set_from_bits(add_answer(evaluation)[0], type, sign | 1);
    }
}

static bool allow_flushing_before_rounding(AccuracySpec *accuracy) {
    const bool applies =
        accuracy->exact == exact_identity && has_flag(accuracy, ALWAYS_MAY_FLUSH) &&
        accuracy->signature.operands[0] == kdouble &&
        (accuracy->signature.rounding == kRoundUp || accuracy->signature.rounding == kRoundDown) &&
        (accuracy->signature.results[0] == kfloat || accuracy->signature.results[0] == khalf);
    accuracy->exact = applies ? exact_conversion_through_subnormal : accuracy->exact;
    return applies;
}

static bool allow_flushing_halves(AccuracySpec *accuracy) {
    bool *may_flush = accuracy->signature.results[0] == khalf ? accuracy->result_may_flush
                                                              : accuracy->operand_may_flush;
    const bool applies =
        has_flag(accuracy, ALWAYS_MAY_FLUSH) && !accuracy->signature.half_is_storage &&
        (accuracy->signature.results[0] == khalf || accuracy->signature.operands[0] == khalf) &&
        !may_flush[0];
    may_flush[0] |= applies;
    return applies;
}

static bool allow_early_overflow(AccuracySpec *accuracy) {
    return clear_restriction(&accuracy->rejects_early_overflow);
}

static bool allow_unrestricted_flushing(AccuracySpec *accuracy) {
    return clear_restriction(&accuracy->restricts_flushing);
}

static bool allow_specified_ulps(AccuracySpec *accuracy) {
    const double ulps = get_specified_ulps(accuracy);
    const bool applies = accuracy->tolerance.khronos_requires_exact && accuracy->ulps < ulps;
    accuracy->ulps = applies ? ulps : accuracy->ulps;
    return applies;
}

static const Waiver shared_waivers[] = {
    {"OpenCL C 7.5.1 allows no flushing where a result is prescribed, but 7.5.3 lets any subnormal "
     "operand be flushed; the Khronos CTS accepts the flushed result",
     .widen = allow_flushing_prescribed_operands},
    {"neither OpenCL C 7.4 nor the Khronos CTS limits this error, but it is too large for an "
     "approximation of the function",
     .widen = allow_implausible_results},
    {"the OpenCL API defines -cl-denorms-are-zero only for float and double, and this device "
     "claims "
     "CL_FP_DENORM for half; the Khronos CTS accepts a flushed half under that option",
     .widen = allow_flushing_halves},
    {"OpenCL C 7.2 does not say how -cl-denorms-are-zero affects the directed rounding of a double "
     "below FLT_MIN, and the Khronos CTS does not test it",
     .widen = allow_flushing_before_rounding},
    {"OpenCL C 7.4 allows infinity within the limit, but the Khronos CTS accepts it in double only "
     "where the exact result rounds to infinity",
     .blocks_certification = true, .widen = allow_early_overflow},
    {"OpenCL C 7.5.3 lets a value that is subnormal before rounding become either zero, but the "
     "Khronos CTS requires a conversion to keep its sign and any result that rounds to a normal",
     .blocks_certification = true, .widen = allow_unrestricted_flushing},
    {"OpenCL C 7.4 allows this error, but the Khronos CTS requires the correctly rounded result",
     .blocks_certification = true, .widen = allow_specified_ulps},
};

void init_waived_spec(WaivedSpec *waived, const AccuracySpec *accuracy) {
    *waived = (WaivedSpec){.accuracy = *accuracy};
}

const Waiver *apply_next_waiver(WaivedSpec *waived) {
    const size_t shared_count = COUNT_OF(shared_waivers);
    while (waived->next_index < shared_count + MAX_WAIVERS) {
        const size_t index = waived->next_index++;
        const Waiver *waiver = index < shared_count
                                   ? &shared_waivers[index]
                                   : waived->accuracy.waivers[index - shared_count];
        if (waiver && waiver->widen(&waived->accuracy)) {
            return waiver;
        }
    }
    return NULL;
}
