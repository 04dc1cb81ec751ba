#include "test_common/accuracy/accuracy_spec.h"

#include <math.h>

#include "test_common/catalog/operation.h"

cl_device_fp_config get_reported_fp_config(Type type, const Capabilities *capabilities) {
    return type == khalf    ? capabilities->half_config
           : type == kfloat ? capabilities->float_config
                            : capabilities->double_config;
}

/* The reported FP config, plus the capabilities that the specification requires of every
 * device. */
static cl_device_fp_config get_effective_fp_config(Type type, const Capabilities *capabilities) {
    const cl_device_fp_config minimum = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    if (type == kfloat) {
        return capabilities->float_config | (capabilities->embedded ? 0 : minimum);
    }
    if (type == khalf) {
        return capabilities->half_config |
               (capabilities->half_config & CL_FP_ROUND_TO_ZERO ? 0 : minimum);
    }
    return minimum | CL_FP_DENORM;
}

bool supports_inf_nan(Type type, const Capabilities *capabilities) {
    return (get_effective_fp_config(type, capabilities) & CL_FP_INF_NAN) != 0;
}

static bool may_flush(const AccuracySpec *accuracy, Type type, bool denorms_are_zero) {
    const Capabilities *capabilities = accuracy->capabilities;
    if (!formats[type].is_float) {
        return false;
    }
    if (has_flag(accuracy, MAY_TRUNCATE_OR_FLUSH)) {
        return true;
    }
    if (type == khalf && accuracy->signature.half_is_storage) {
        return capabilities->embedded;
    }
    /* -cl-denorms-are-zero applies only to single and double precision. */
    return denorms_are_zero ||
           (type != khalf && has_flag(accuracy, ALWAYS_MAY_FLUSH | IS_RELAXED)) ||
           !(has_flag(accuracy, KEEPS_SUBNORMALS) ||
             get_effective_fp_config(type, capabilities) & CL_FP_DENORM);
}

static bool rounds_toward_zero(Type type, const Capabilities *capabilities) {
    return !(get_effective_fp_config(type, capabilities) & CL_FP_ROUND_TO_NEAREST);
}

RoundingMode get_default_rounding(Type type, const Capabilities *capabilities) {
    return rounds_toward_zero(type, capabilities) ? kRoundTowardZero : kRoundToNearestEven;
}

static void choose_roundings(AccuracySpec *accuracy) {
    const Capabilities *capabilities = accuracy->capabilities;
    const Type type = accuracy->signature.results[0];
    bool toward_zero = !formats[type].is_float;
    if (type == khalf && accuracy->signature.half_is_storage) {
        toward_zero =
            accuracy->signature.operands[0] == kfloat && rounds_toward_zero(kfloat, capabilities);
    } else if (formats[type].is_float) {
        toward_zero =
            rounds_toward_zero(type, capabilities) && !has_flag(accuracy, IGNORES_ROUNDING);
    }
    accuracy->rounding_count = 1;
    accuracy->roundings[0] = toward_zero ? kRoundTowardZero : kRoundToNearestEven;
    if (has_flag(accuracy, MAY_TRUNCATE_OR_FLUSH)) {
        accuracy->roundings[accuracy->rounding_count++] =
            toward_zero ? kRoundToNearestEven : kRoundTowardZero;
    } else if (accuracy->signature.rounding != kDefaultRoundingMode) {
        accuracy->roundings[0] = accuracy->signature.rounding;
    } else if (toward_zero && has_flag(accuracy, EITHER_ROUNDING)) {
        accuracy->roundings[accuracy->rounding_count++] = kRoundToNearestEven;
    }
}

double get_specified_ulps(const AccuracySpec *accuracy) {
    const Capabilities *capabilities = accuracy->capabilities;
    const Tolerance *tolerance = &accuracy->tolerance;
    const bool uses_spirv_limits = capabilities->runs_spirv && tolerance->differs_in_spirv;
    return (uses_spirv_limits ? tolerance->spirv_ulps : tolerance->ulps)[capabilities->embedded];
}

static void add_khronos_restrictions(AccuracySpec *accuracy) {
    const bool is_math = has_flag(accuracy, IS_KHRONOS_MATH);
    accuracy->ignores_signaling_nan = is_math;
    accuracy->orders_subnormals = is_math;
    /* The Khronos math tests check NaN operands even on a device without CL_FP_INF_NAN. */
    accuracy->needs_ordered &= !is_math;
    accuracy->rejects_early_overflow = is_math && accuracy->signature.results[0] == kdouble;
    accuracy->restricts_flushing = has_flag(accuracy, IS_KHRONOS_CONVERSION);
    if (accuracy->tolerance.khronos_requires_exact && !accuracy->capabilities->embedded) {
        accuracy->ulps = 0;
    }
}

void set_flush_permissions(AccuracySpec *accuracy, bool denorms_are_zero) {
    const Signature *signature = &accuracy->signature;
    for (int k = 0; k < signature->operand_count; k++) {
        const Type type = signature->operands[k];
        accuracy->operand_may_flush[k] = !(type == khalf && signature->half_is_storage) &&
                                         may_flush(accuracy, type, denorms_are_zero);
    }
    for (int r = 0; r < signature->result_count; r++) {
        accuracy->result_may_flush[r] =
            may_flush(accuracy, signature->results[r], denorms_are_zero);
    }
}

static void set_special_value_rules(AccuracySpec *accuracy) {
    const Type type = accuracy->signature.operands[0];
    const bool lacks_inf_nan = !supports_inf_nan(type, accuracy->capabilities);
    const bool loses_negative_zero =
        accuracy->capabilities->embedded && has_flag(accuracy, IS_ARITHMETIC) && type != kdouble;
    accuracy->zero_may_be_positive = loses_negative_zero;
    accuracy->zero_has_no_sign =
        has_flag(accuracy, IS_RELAXED | IGNORES_ZERO_SIGN) ||
        (loses_negative_zero && has_flag(accuracy, HAS_INTERMEDIATE_RESULTS));
    accuracy->needs_finite =
        has_flag(accuracy, IS_RELAXED) || (lacks_inf_nan && has_flag(accuracy, IS_ARITHMETIC));
    accuracy->needs_ordered = lacks_inf_nan && has_flag(accuracy, IS_COMPARISON);
}

AccuracySpec make_accuracy_spec(const Operation *operation, const Capabilities *capabilities,
                                const AccuracyOptions *options) {
    const AccuracyTraits *traits = &operation->accuracy;
    AccuracySpec accuracy = {
        .signature = make_signature(operation),
        .flags = traits->flags,
        .tolerance = operation->tolerance,
        .reference = traits->reference,
        .exact = operation->exact,
        .is_prescribed = traits->is_prescribed,
        .is_undefined = traits->is_undefined,
        .undefined = traits->undefined,
        .launch_may_change_operands = operation->kernel.executor != NULL,
        .records_error_profile = !operation->inputs.uses_reduced_sample,
        .capabilities = capabilities,
        .prescribed_operands_may_flush = (traits->flags & ALLOWS_EVERY_FLUSH) != 0,
        .allows_formula = operation->tolerance.get_formula_error && !options->rejects_derived,
    };
    memcpy((void *)accuracy.waivers, (const void *)traits->waivers, sizeof accuracy.waivers);
    memcpy(accuracy.domains, operation->domains, sizeof accuracy.domains);
    accuracy.ulps = get_specified_ulps(&accuracy);
    accuracy.has_no_limit = isinf(accuracy.ulps) && !accuracy.is_prescribed;
    accuracy.checks_plausibility = isinf(accuracy.ulps) && accuracy.tolerance.get_plausible_error;
    set_special_value_rules(&accuracy);
    if (!has_flag(&accuracy, BEYOND_KHRONOS)) {
        add_khronos_restrictions(&accuracy);
    }
    choose_roundings(&accuracy);
    set_flush_permissions(&accuracy, options->denorms_are_zero);
    return accuracy;
}

bool is_result_prescribed(const AccuracySpec *accuracy, const Bits operands[MAX_OPERANDS]) {
    if (!accuracy->is_prescribed) {
        return false;
    }
    double values[MAX_OPERANDS];
    get_operand_values(&accuracy->signature, operands, values);
    return accuracy->is_prescribed(values);
}

bool is_approximate(const AccuracySpec *accuracy, int result) {
    return accuracy->ulps > 0 && formats[accuracy->signature.results[result]].is_float;
}

bool has_varying_bound(const AccuracySpec *accuracy) {
    const Tolerance *tolerance = &accuracy->tolerance;
    return tolerance->absolute > 0 || tolerance->ulps_per_unit > 0 ||
           (tolerance->computed && isfinite(accuracy->ulps));
}

void describe_limit(const AccuracySpec *accuracy, StringBuffer *text) {
    const Tolerance *tolerance = &accuracy->tolerance;
    if (accuracy->ulps == 0 || isinf(accuracy->ulps)) {
        append_format(text, accuracy->ulps == 0 ? "exact" : "none");
        return;
    }
    if (tolerance->computed) {
        append_format(text, "%s", tolerance->computed);
        return;
    }
    if (tolerance->absolute > 0) {
        append_format(text, "%a absolute", tolerance->absolute);
        if (isinf(tolerance->absolute_to)) {
            return;
        }
        append_format(text, " on [%g, %g], else ", tolerance->absolute_from,
                      tolerance->absolute_to);
    }
    append_format(text, "%g", accuracy->ulps);
    if (tolerance->ulps_per_unit > 0) {
        append_format(text, " + floor(|%gx|)", tolerance->ulps_per_unit);
    }
    append_format(text, " ulp%s", accuracy->allows_formula ? " or the formula's error" : "");
}
