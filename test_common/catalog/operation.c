#include "test_common/catalog/operation.h"

#include <stdarg.h>
#include <stdio.h>

void mix_lanes(Operation *operation, int width, int result_lanes) {
    for (int w = 0; w < WIDTH_COUNT; w++) {
        operation->widths = get_width(w) == width ? 1U << w : operation->widths;
    }
    operation->signature.vector_lanes = width == 3 ? 4 : width;
    operation->signature.result_lanes = result_lanes;
}

void set_call(Operation *operation, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(operation->call, sizeof operation->call, format, arguments);
    va_end(arguments);
    if ((size_t)length >= sizeof operation->call) {
        fatal("Operation.call exceeds %zu bytes: %s", sizeof operation->call - 1, operation->call);
    }
}

void add_waiver(Operation *operation, const Waiver *waiver) {
    for (size_t i = 0; i < MAX_WAIVERS; i++) {
        if (!operation->accuracy.waivers[i]) {
            operation->accuracy.waivers[i] = waiver;
            return;
        }
    }
    fatal("%s has more than MAX_WAIVERS (%d) waivers", operation->call, MAX_WAIVERS);
}

Signature make_signature(const Operation *operation) {
    const SignatureTraits *traits = &operation->signature;
    Signature signature = {
        .operand_count = operation->operand_count,
        .result_count = operation->result_count,
        .widths = operation->widths,
        .vector_lanes = traits->vector_lanes,
        .result_lanes = traits->result_lanes,
        .operand_mode = traits->operand_mode,
        .rounding = traits->rounding,
        .other_types = traits->other_types,
        .half_is_storage = traits->half_is_storage,
        .operand_names = traits->operand_names,
        .variant = traits->variant,
        .user_data = traits->user_data,
    };
    memcpy(signature.operands, operation->operands, sizeof signature.operands);
    memcpy(signature.results, operation->results, sizeof signature.results);
    return signature;
}

bool operation_uses_type(const Operation *operation, Type type) {
    const Signature signature = make_signature(operation);
    return uses_type(&signature, type);
}

Domain domain_between(Type type, double lowest, double highest) {
    return (Domain){.is_bounded = true,
                    .lowest =
                        bits_to_ordinal(type, value_to_bits(type, lowest == 0 ? -0.0 : lowest)),
                    .highest = bits_to_ordinal(type, value_to_bits(type, highest))};
}
