/* The parts of an Operation that the input generator reads. */
#ifndef PLUMBLINE_INPUT_SPEC_H
#define PLUMBLINE_INPUT_SPEC_H

#include "test_common/accuracy/accuracy_spec.h"

/* Operation and InputTraits describe the fields. */
typedef struct InputSpec {
    Signature signature;
    const AccuracySpec
        *accuracy; /* for add_thresholds and `fill`; may be NULL until a tile is filled */
    SampleCounts sample_counts;
    ExponentRange exponent_ranges[MAX_OPERANDS];
    void (*add_edge_cases)(InputList *directed);
    void (*fill)(Tile *tile, const AccuracySpec *accuracy);
    bool replaces_undefined;
    bool only_prescribed;
    bool has_thresholds;
    bool uses_reduced_sample;
} InputSpec;

InputSpec make_input_spec(const Operation *operation, const AccuracySpec *accuracy);

#endif
