/* The accuracy requirements of one operation on one device. */
#ifndef PLUMBLINE_ACCURACY_SPEC_H
#define PLUMBLINE_ACCURACY_SPEC_H

#include "harness/cli/options.h"
#include "harness/opencl/device.h"
#include "test_common/catalog/traits.h"

struct AccuracySpec {
    /* Copied from the Operation and its AccuracyTraits. */
    Signature signature;
    unsigned flags;
    Tolerance tolerance;
    const FastReference *reference;
    ExactFunction *exact;
    OperandTest *is_prescribed;
    const Waiver *waivers[MAX_WAIVERS];
    Domain domains[MAX_OPERANDS];
    OperandTest *is_undefined;
    const FastReference *undefined;
    bool launch_may_change_operands; /* true if the operation has an Executor */
    bool records_error_profile;

    /* Resolved for the device. */
    const Capabilities *capabilities;
    int rounding_count;
    RoundingMode roundings[2];
    double ulps;
    bool allows_formula;
    bool has_no_limit; /* `ulps` is INFINITY and is_prescribed is NULL */
    bool operand_may_flush[MAX_OPERANDS];
    bool prescribed_operands_may_flush; /* operand_may_flush holds even where is_prescribed does */
    bool result_may_flush[MAX_RESULTS];
    bool zero_may_be_positive;
    bool zero_has_no_sign;
    bool needs_finite;        /* infinity, NaN or overflow makes the result unspecified */
    bool needs_ordered;       /* a NaN operand makes the result unspecified */
    bool checks_plausibility; /* see Tolerance.get_plausible_error */

    /* Set only by waivers. */
    bool accepts_any_result;
    unsigned leniencies;           /* bit mask of Leniency */
    ExactFunction *unwaived_exact; /* the original `exact`, if a waiver wraps it */

    /* Restrictions that the Khronos CTS adds to the specification. Waivers remove all but the
     * first. */
    bool ignores_signaling_nan;  /* fmin, fmax and similar treat it as a quiet NaN */
    bool orders_subnormals;      /* the same functions compare two subnormals unflushed */
    bool rejects_early_overflow; /* infinity is allowed only if the exact result rounds to it */
    bool restricts_flushing;     /* a flush keeps the sign, and never replaces a normal result */
};

AccuracySpec make_accuracy_spec(const Operation *operation, const Capabilities *capabilities,
                                const AccuracyOptions *options);

/* The specification's ulp limit. AccuracySpec.ulps is lower if the Khronos CTS is stricter. */
double get_specified_ulps(const AccuracySpec *accuracy);

/* Whether any AccuracyFlag in `flags` is set. */
static inline bool has_flag(const AccuracySpec *accuracy, unsigned flags) {
    return (accuracy->flags & flags) != 0;
}

/* Sets operand_may_flush and result_may_flush from the flags and the device. */
void set_flush_permissions(AccuracySpec *accuracy, bool denorms_are_zero);

bool is_result_prescribed(const AccuracySpec *accuracy, const Bits operands[MAX_OPERANDS]);

bool supports_inf_nan(Type type, const Capabilities *capabilities);

/* The CL_FP_ bits that the device reports for `type`, which may be below the required
 * minimum. */
cl_device_fp_config get_reported_fp_config(Type type, const Capabilities *capabilities);

/* The rounding mode of the device's arithmetic on `type`. */
RoundingMode get_default_rounding(Type type, const Capabilities *capabilities);

/* True if the result at index `result` has an error bound, and false if it must be exact. */
bool is_approximate(const AccuracySpec *accuracy, int result);

/* True if the bound is not a constant number of ulps. Errors are then measured as a fraction of
 * the bound. */
bool has_varying_bound(const AccuracySpec *accuracy);

void describe_limit(const AccuracySpec *accuracy, StringBuffer *text);

#endif
