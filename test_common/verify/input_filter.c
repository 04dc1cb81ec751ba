#include "test_common/verify/input_filter.h"

#include "test_common/inputs/operand_mode.h"

static void mark_by_predicates(const FastCheck *fast_check, bool only_prescribed,
                               const void *const planes[MAX_OPERANDS], uint8_t *skip_mask) {
    const Signature *signature = &fast_check->accuracy->signature;
    const int count = MIN(signature->operand_count, MAX_OPERANDS);
    double values_f64[MAX_OPERANDS][BLOCK_LANES];
    for (int k = 0; k < count; k++) {
        fast_check->simd->widen(signature->operands[k], planes[k], values_f64[k]);
    }
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        double values[MAX_OPERANDS] = {1, 1, 1};
        for (int k = 0; k < count; k++) {
            values[k] = values_f64[k][i];
        }
        skip_mask[i] |=
            (only_prescribed && !fast_check->accuracy->is_prescribed(values)) ||
            (fast_check->accuracy->is_undefined && fast_check->accuracy->is_undefined(values));
    }
}

static void mark_block(FastCheck *fast_check, const InputSpec *spec, Tile *tile, size_t block) {
    const Signature *signature = &fast_check->accuracy->signature;
    const void *planes[MAX_OPERANDS];
    uint8_t *skip_mask = tile->skip_mask + block;
    get_input_planes(signature, tile, block, planes);
    for (int k = 0; k < signature->operand_count; k++) {
        if (fast_check->accuracy->domains[k].is_bounded) {
            fast_check->simd->mark_outside_domain(signature->operands[k], planes[k],
                                                  &fast_check->accuracy->domains[k], skip_mask);
        }
    }
    start_block(fast_check, planes);
    if (fast_check->accuracy->undefined) {
        mark_undefined_by_reference(fast_check, skip_mask);
    }
    if (has_flag(fast_check->accuracy, IS_RELAXED) && memchr(skip_mask, 0, BLOCK_LANES)) {
        mark_overflowing_lanes(fast_check, skip_mask, tile->cached_reference + block);
    }
    if (fast_check->accuracy->is_undefined || spec->only_prescribed) {
        mark_by_predicates(fast_check, spec->only_prescribed, planes, skip_mask);
    }
}

void mark_undefined_lanes(FastCheck *fast_check, const InputSpec *spec, Tile *tile) {
    for (size_t block = 0; block < tile->count; block += BLOCK_LANES) {
        mark_block(fast_check, spec, tile, block);
    }
}

/* Takes the replacement from the same group of lanes if possible, so that it has the same scalar
 * and literal operands. */
static void replace_undefined_inputs(const FastCheck *fast_check, const Input *literals,
                                     Tile *tile) {
    const Signature *signature = &fast_check->accuracy->signature;
    const size_t group_lanes = literals ? get_lanes_per_literal(signature, 1)
                               : signature->operand_mode.scalars ? WIDTH_LCM
                                                                 : BLOCK_LANES;
    const uint8_t *defined = memchr(tile->skip_mask, 0, tile->count);
    for (size_t start = 0; defined && start < tile->count; start += group_lanes) {
        const uint8_t *skip_mask = tile->skip_mask + start;
        const uint8_t *defined_in_group = memchr(skip_mask, 0, group_lanes);
        defined = defined_in_group ? defined_in_group : defined;
        if (!memchr(skip_mask, 1, group_lanes)) {
            continue;
        }
        Input replacement;
        load_input(signature, tile, (size_t)(defined - tile->skip_mask), replacement.operands);
        if (literals && !defined_in_group) {
            replacement = literals[start % get_literal_period(signature)];
        }
        for (int k = 0; k < MIN(signature->operand_count, MAX_OPERANDS); k++) {
            const Type type = signature->operands[k];
            fast_check->simd->replace_lanes(type, replacement.operands[k], skip_mask, group_lanes,
                                            (char *)tile->planes[k] + start * formats[type].size);
        }
    }
}

static void mark_padding_lanes(const Signature *signature, Tile *tile) {
    if (has_only_literals(signature)) {
        memset(tile->skip_mask + tile->end_checked, 1, tile->count - tile->end_checked);
    }
    const size_t lanes = (size_t)signature->vector_lanes;
    for (size_t padding_lane = (size_t)signature->result_lanes; padding_lane < lanes;
         padding_lane++) {
        for (size_t lane = padding_lane; lane < tile->count; lane += lanes) {
            tile->skip_mask[lane] = 1;
        }
    }
}

static size_t count_defined_inputs(const Tile *tile) {
    size_t count = tile->end_checked - tile->first_checked;
    for (size_t start = tile->first_checked; start < tile->end_checked; start += BLOCK_LANES) {
        const uint8_t *skip_mask = tile->skip_mask + start;
        const size_t length = MIN(tile->end_checked - start, (size_t)BLOCK_LANES);
        uint16_t skipped_count = 0;
        for (size_t i = 0; i < length; i++) {
            skipped_count += skip_mask[i];
        }
        count -= skipped_count;
    }
    return count;
}

size_t filter_inputs(FastCheck *fast_check, const InputSource *source, Tile *tile) {
    const Signature *signature = &fast_check->accuracy->signature;
    mark_undefined_lanes(fast_check, &source->spec, tile);
    if (source->spec.replaces_undefined) {
        replace_undefined_inputs(fast_check, source->literals, tile);
    }
    mark_padding_lanes(signature, tile);
    return count_defined_inputs(tile);
}
