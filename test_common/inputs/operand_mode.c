#include "test_common/inputs/operand_mode.h"

int get_lanes_per_call(const Signature *signature, int width) {
    return signature->vector_lanes ? signature->vector_lanes : width;
}

size_t get_literal_period(const Signature *signature) {
    if (signature->vector_lanes) {
        return (size_t)signature->vector_lanes * LITERAL_CALLS;
    }
    return has_only_literals(signature) ? WIDTH_LCM : MAX_LITERAL_LANES;
}

size_t get_lanes_per_literal(const Signature *signature, int width) {
    return signature->vector_lanes || has_only_literals(signature)
               ? (size_t)get_lanes_per_call(signature, width)
               : WIDTH_LCM;
}

size_t get_calls_per_item(const Signature *signature, int width) {
    return signature->operand_mode.literals
               ? get_literal_period(signature) / get_lanes_per_literal(signature, width)
               : 1;
}

/* Each count is the width of a narrower multiplier or divider that a compiler may select. */
int count_known_bits(Type type) {
    return formats[type].size == 4 ? 24 : 4 * (int)formats[type].size;
}

static Bits apply_known_bits(Type type, KnownBits range, Bits bits) {
    if (formats[type].is_float) {
        return get_magnitude_bits(type, bits);
    }
    const Bits limit = (Bits)1 << count_known_bits(type);
    const Bits sign = range == RANGE_EXTENDED && formats[type].is_signed ? limit / 2 : 0;
    return extend_sign(bits & (limit - 1), sign) & get_bit_mask(type);
}

static void apply_mode_to_operand(const Signature *signature, int k, const Input *literals,
                                  Tile *tile) {
    const OperandMode *operand_mode = &signature->operand_mode;
    const Type type = signature->operands[k];
    void *plane = tile->planes[k];
    if (operand_mode->literals >> k & 1) {
        const size_t period = get_literal_period(signature);
        for (size_t lane = 0; lane < tile->count; lane++) {
            store_bits(type, plane, lane, literals[lane % period].operands[k]);
        }
        return;
    }
    if (operand_mode->y_is_x && k == 1) {
        memcpy(plane, tile->planes[0], tile->count * formats[type].size);
    }
    for (size_t lane = 0; operand_mode->scalars >> k & 1 && lane < tile->count; lane++) {
        store_bits(type, plane, lane, load_bits(type, plane, lane / WIDTH_LCM * WIDTH_LCM));
    }
    for (size_t lane = 0; operand_mode->range && lane < tile->count; lane++) {
        store_bits(type, plane, lane,
                   apply_known_bits(type, operand_mode->range, load_bits(type, plane, lane)));
    }
}

void apply_operand_mode(const Signature *signature, const Input *literals, Tile *tile) {
    for (int k = 0; k < signature->operand_count; k++) {
        apply_mode_to_operand(signature, k, literals, tile);
    }
}
