#include "test_common/inputs/input_spec.h"

#include "test_common/catalog/operation.h"

InputSpec make_input_spec(const Operation *operation, const AccuracySpec *accuracy) {
    const InputTraits *traits = &operation->inputs;
    InputSpec spec = {
        .signature = make_signature(operation),
        .accuracy = accuracy,
        .sample_counts = operation->bulk,
        .add_edge_cases = traits->add_edge_cases,
        .fill = traits->fill,
        .replaces_undefined = traits->replaces_undefined,
        .only_prescribed = traits->only_prescribed,
        .has_thresholds = traits->has_thresholds,
        .uses_reduced_sample = traits->uses_reduced_sample,
    };
    memcpy(spec.exponent_ranges, traits->exponent_ranges, sizeof spec.exponent_ranges);
    return spec;
}
