#include "test_common/verify/case_statistics.h"

#include <math.h>
#include <stdlib.h>

enum { LINEAR_BIN_COUNT = 16 };

void merge_statistics(CaseStatistics *statistics, CaseStatistics *later) {
    statistics->inputs += later->inputs;
    statistics->oracle_count += later->oracle_count;
    statistics->failed += later->failed;
    statistics->host_seconds += later->host_seconds;
    statistics->stopped_confirming |= later->stopped_confirming;
    for (int i = 0; i < VIOLATION_COUNT; i++) {
        Violation *violation = &statistics->violations[i];
        const Violation *later_violation = &later->violations[i];
        if (violation->count) {
            violation->count += later_violation->count;
            violation->unconfirmed += later_violation->unconfirmed;
            violation->fingerprint += later_violation->fingerprint;
            violation->widths |= later_violation->widths;
            if (later_violation->count &&
                is_more_severe(later_violation->waiver, violation->waiver)) {
                violation->waiver = later_violation->waiver;
                violation->first = later_violation->first;
                memcpy(violation->detail, later_violation->detail, sizeof violation->detail);
            }
        } else if (later_violation->count) {
            *violation = *later_violation;
        }
    }
    if (later->has_worst &&
        (!statistics->has_worst || later->worst_error > statistics->worst_error)) {
        statistics->has_worst = true;
        statistics->worst_error = later->worst_error;
        statistics->worst = later->worst;
    }
    for (int i = 0; i < MAGNITUDE_BIN_COUNT; i++) {
        statistics->profile[i] = MAX(statistics->profile[i], later->profile[i]);
    }
    statistics->error_ceiling = MAX(statistics->error_ceiling, later->error_ceiling);
    if (later->api_error.length && !statistics->api_error.length) {
        append_format(&statistics->api_error, "%s", get_string(&later->api_error));
    }
    free_string(&later->api_error);
}

void record_error_magnitude(CaseStatistics *statistics, double x, double error) {
    if (x == 0 || !isfinite(x)) {
        return;
    }
    const int exponent = (int)(double_to_bits(fabs(x)) >> 52) - 1023;
    int distance = abs(exponent);
    if (distance > LINEAR_BIN_COUNT) {
        distance = LINEAR_BIN_COUNT +
                   (int)(double_to_bits(distance / (double)LINEAR_BIN_COUNT) >> 50) - 4 * 1023;
    }
    float *largest =
        &statistics->profile[MAGNITUDE_BIN_COUNT / 2 + (exponent < 0 ? -distance : distance)];
    *largest = MAX(*largest, (float)MIN(error, 1e30));
}

int get_bin_exponent(int bin_index) {
    const int distance = abs(bin_index - MAGNITUDE_BIN_COUNT / 2);
    const int log_bin = distance - LINEAR_BIN_COUNT;
    const int exponent =
        log_bin <= 0 ? distance : (LINEAR_BIN_COUNT / 4 * (4 + log_bin % 4)) << log_bin / 4;
    return bin_index < MAGNITUDE_BIN_COUNT / 2 ? -exponent : exponent;
}

OracleResult check_sample(Evaluation *evaluation, const AccuracySpec *accuracy,
                          const Sample *sample) {
    evaluation->vectors = sample->vectors;
    return run_oracle(evaluation, accuracy, sample->operands, sample->actual);
}

bool has_violation(const CaseStatistics *statistics) {
    bool found = statistics->api_error.length > 0;
    for (int i = 0; i < VIOLATION_COUNT; i++) {
        found |= statistics->violations[i].count > 0;
    }
    return found;
}
