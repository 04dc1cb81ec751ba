/* Applies an OperandMode to a tile, so that the host's planes hold the values that the call
 * receives. */
#ifndef PLUMBLINE_OPERAND_MODE_H
#define PLUMBLINE_OPERAND_MODE_H

#include "test_common/inputs/tiles.h"

/* Each group of WIDTH_LCM lanes shares its scalar or literal operands. */
enum { LITERAL_CALLS = 16, MAX_LITERAL_LANES = WIDTH_LCM * LITERAL_CALLS };

static inline bool has_only_literals(const Signature *signature) {
    return signature->operand_mode.literals == get_all_operands(signature->operand_count);
}

int get_lanes_per_call(const Signature *signature, int width);

/* Literals repeat after this many lanes. */
size_t get_literal_period(const Signature *signature);

/* A work-item makes one call per distinct literal. Each literal covers this many consecutive
 * lanes. */
size_t get_lanes_per_literal(const Signature *signature, int width);
size_t get_calls_per_item(const Signature *signature, int width);

/* The number of significant bits of an integer operand if OperandMode.range is set. */
int count_known_bits(Type type);

/* `literals` holds get_literal_period inputs if the operation has literal operands. */
void apply_operand_mode(const Signature *signature, const Input *literals, Tile *tile);

#endif
