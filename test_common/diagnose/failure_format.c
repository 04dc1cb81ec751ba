#include "test_common/diagnose/failure_format.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "test_common/codegen/kernel_source.h"

static const struct {
    const char *name;
    const char *reason;
} rule_texts[RULE_COUNT] = {
    [RULE_EXACT] = {"exact", "no error is allowed: the result must equal the exact value"},
    [RULE_ERROR_LIMIT] = {"error-limit", "the error must be within"},
    [RULE_PRESCRIBED] =
        {"prescribed",
         "OpenCL C's \"Edge Case Behavior\" or C99 F.9 specifies the result for these operands"},
    [RULE_PRESCRIBED_FLUSHED] =
        {"prescribed-flushed", "OpenCL C's \"Edge Case Behavior\" or C99 F.9 specifies the result "
                               "for these operands, even if a subnormal one is flushed to zero"},
    [RULE_ZERO_SIGN] = {"zero-sign", "the result is a zero of the wrong sign"},
    [RULE_SPURIOUS_NAN] = {"spurious-nan",
                           "the result is a NaN that is not among the allowed values"},
    [RULE_FLUSHED] =
        {"flushed",
         "a subnormal operand or result was flushed to zero, which this case does not allow"},
    [RULE_MISSING_STORE] =
        {"missing-store",
         "the kernel did not store this result: the output buffer still holds its poison bytes"},
    [RULE_STRAY_STORE] =
        {"stray-store", "the kernel stored out of bounds, into the guard bytes around its output"},
    [RULE_SPELLING] = {"spelling",
                       "the printed text must have the syntax that the format string specifies:  "},
    [RULE_MINIMUM] = {"minimum", "the specification's minimum includes "},
};

static Value describe_value(const char *name, Type type, Bits bits) {
    const NumberFormat *format = &formats[type];
    Value value = {.name = name, .type = format->name};
    snprintf(value.bits, sizeof value.bits, "0x%0*" PRIx64, (int)(2 * MIN(format->size, 8)), bits);
    if (format->is_float) {
        snprintf(value.number, sizeof value.number, "%a", bits_to_value(type, bits));
    } else if (format->is_signed) {
        snprintf(value.number, sizeof value.number, "%" PRId64, bits_to_ordinal(type, bits));
    } else {
        snprintf(value.number, sizeof value.number, "%" PRIu64, bits);
    }
    return value;
}

static const char *const *get_operand_names(const Signature *signature) {
    static const char *const default_names[MAX_OPERANDS] = {"x", "y", "z"};
    return signature->operand_names ? signature->operand_names : default_names;
}

static const char *const result_names[MAX_RESULTS] = {"result", "stored"};

static Values describe_values(const char *const *names, const Type *types, const Bits *bits,
                              int count) {
    Values values = {.count = count};
    for (int i = 0; i < count; i++) {
        values.items[i] = describe_value(names[i], types[i], bits[i]);
    }
    return values;
}

static Values describe_operands(const Signature *signature, const Sample *sample) {
    return describe_values(get_operand_names(signature), signature->operands, sample->operands,
                           MIN(signature->operand_count, MAX_OPERANDS));
}

static void append_ordinal(StringBuffer *text, const char *prefix, Type type, Ordinal ordinal) {
    const Value value = describe_value("", type, ordinal_to_bits(type, ordinal));
    append_format(text, "%s%s (%s)", prefix, value.number, value.bits);
}

static void describe_allowed(StringBuffer *text, Type type, const AllowedSet *allowed) {
    if (allowed->anything) {
        append_format(text, "anything");
        return;
    }
    const char *prefix = "";
    for (int i = 0; i < allowed->range_count; i++, prefix = " or ") {
        append_ordinal(text, prefix, type, allowed->ranges[i].lowest);
        if (allowed->ranges[i].highest != allowed->ranges[i].lowest) {
            append_ordinal(text, " to ", type, allowed->ranges[i].highest);
        }
    }
    if (allowed->quiet_nan) {
        append_format(text, "%sa %sNaN", prefix, allowed->signaling_nan ? "" : "quiet ");
    }
}

static void describe_lanes(StringBuffer *text, const Signature *signature,
                           const Violation *violation) {
    const int width = get_first_width(violation->first.widths);
    const Vectors *vectors = &violation->first.vectors;
    if (width == 1) {
        return;
    }
    append_format(text, "lane %d of", vectors->lane);
    for (int k = 0; k < signature->operand_count; k++) {
        append_format(text, "%s %s = (", k ? "," : "", get_operand_names(signature)[k]);
        for (int lane = 0; lane < width; lane++) {
            const Value value =
                describe_value("", signature->operands[k], vectors->operands[k][lane]);
            append_format(text, "%s%s", value.number, lane + 1 < width ? ", " : ")");
        }
    }
}

static void complete_reason(StringBuffer *reason, Rule rule, const AccuracySpec *accuracy,
                            double error) {
    static const char *const modes[] = {"", "to nearest even", "up", "down", "toward zero"};
    const Signature *signature = &accuracy->signature;
    if (rule == RULE_ERROR_LIMIT && isinf(accuracy->ulps)) {
        append_format(reason, " a plausible bound; it is %.7g ulp", error);
    } else if (rule == RULE_ERROR_LIMIT) {
        append_format(reason, " ");
        describe_limit(accuracy, reason);
        append_format(reason, "; it is %.7g %s", error,
                      has_varying_bound(accuracy) ? "times that" : "ulp");
    } else if (rule == RULE_EXACT && (formats[signature->results[0]].is_float ||
                                      signature->rounding != kDefaultRoundingMode)) {
        append_format(reason, ", rounded %s if it is not representable",
                      modes[accuracy->roundings[0]]);
    }
}

static FailureRecord *start_failure(CaseRecord *record, const Operation *operation,
                                    const char *rule, const char *reason, unsigned widths) {
    FailureRecord *failure = &record->failures[record->failure_count++];
    *failure = (FailureRecord){.rule = rule,
                               .violation_index = NO_VIOLATION,
                               .count = 1,
                               .widths = widths,
                               .violating_widths = widths};
    append_format(&failure->reason, "%s", reason);
    describe_call(&failure->call, operation, get_first_width(widths | (widths ? 0 : 1)));
    return failure;
}

FailureRecord *add_failure(CaseRecord *record, const Operation *operation, const char *rule,
                           const char *reason) {
    return start_failure(record, operation, rule, reason, 0);
}

static void describe_violation(CaseRecord *record, const Operation *operation,
                               const AccuracySpec *accuracy, int violation_index,
                               const Violation *violation, Evaluation *evaluation) {
    const Rule rule = get_violation_rule(violation_index);
    const Signature *signature = &accuracy->signature;
    const Sample *sample = &violation->first;
    FailureRecord *failure = start_failure(record, operation, rule_texts[rule].name,
                                           rule_texts[rule].reason, sample->widths);
    append_sanitized(&failure->reason, violation->detail, NULL);
    failure->violation_index = violation_index;
    failure->warning_reason = violation->waiver ? violation->waiver->reason : NULL;
    failure->blocks_certification =
        violation->waiver && violation->waiver->blocks_certification && record->is_khronos_route;
    failure->fingerprint = violation->fingerprint;
    failure->violating_widths = violation->widths;
    failure->count = violation->count;
    failure->unconfirmed = violation->unconfirmed;
    if (rule == RULE_STRAY_STORE) {
        return;
    }
    failure->inputs = describe_operands(signature, sample);
    failure->actual = describe_values(result_names, signature->results, sample->actual,
                                      MIN(signature->result_count, MAX_RESULTS));
    describe_lanes(&failure->lanes, signature, violation);
    const OracleResult oracle_result = check_sample(evaluation, accuracy, sample);
    for (int r = 0; !oracle_result.is_allowed && r < signature->result_count; r++) {
        append_format(&failure->allowed, "%s", r ? "; stored " : "");
        describe_allowed(&failure->allowed, signature->results[r], &oracle_result.allowed[r]);
    }
    complete_reason(&failure->reason, rule, accuracy, oracle_result.error);
}

void describe_statistics(CaseRecord *record, const Operation *operation,
                         const AccuracySpec *accuracy, const CaseStatistics *statistics,
                         Evaluation *evaluation) {
    record->inputs = statistics->inputs;
    record->oracle_count = statistics->oracle_count;
    record->failed = statistics->failed;
    record->host_seconds = statistics->host_seconds;
    record->failed_is_lower_bound = statistics->stopped_confirming;
    record->error_unit = has_varying_bound(accuracy) ? "limit" : "ulp";
    describe_limit(accuracy, &record->limit);
    if (statistics->has_worst) {
        record->worst = (WorstError){
            .known = true,
            .lower_bound = statistics->worst_error,
            .upper_bound = statistics->stopped_confirming
                               ? INFINITY
                               : MAX(statistics->worst_error, statistics->error_ceiling),
            .inputs = describe_operands(&accuracy->signature, &statistics->worst)};
    }
    for (int i = 0;
         statistics->has_worst && accuracy->records_error_profile && i < MAGNITUDE_BIN_COUNT; i++) {
        if (statistics->profile[i] > 0) {
            record->profile[record->profile_count].exponent = get_bin_exponent(i);
            record->profile[record->profile_count++].error =
                ceil(256.0 * statistics->profile[i]) / 256;
        }
    }
    const Tolerance *tolerance = &accuracy->tolerance;
    if (has_varying_bound(accuracy) && record->worst.lower_bound > tolerance->notable_fraction) {
        record->note = tolerance->note;
    }
    for (int i = 0; i < VIOLATION_COUNT; i++) {
        if (statistics->violations[i].count) {
            describe_violation(record, operation, accuracy, i, &statistics->violations[i],
                               evaluation);
        }
    }
}
