#include "test_common/catalog/signature.h"

bool uses_type(const Signature *signature, Type type) {
    bool found = signature->other_types >> type & 1;
    for (int k = 0; k < signature->operand_count; k++) {
        found |= signature->operands[k] == type;
    }
    for (int r = 0; r < signature->result_count; r++) {
        found |= signature->results[r] == type;
    }
    return found;
}

void get_operand_values(const Signature *signature, const Bits bits[MAX_OPERANDS],
                        double values[MAX_OPERANDS]) {
    for (int k = 0; k < MAX_OPERANDS; k++) {
        values[k] =
            k < signature->operand_count ? bits_to_value(signature->operands[k], bits[k]) : 1;
    }
}
