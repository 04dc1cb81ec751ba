/* The operand types, result types and vector shape of a call. Every layer uses these. */
#ifndef PLUMBLINE_SIGNATURE_H
#define PLUMBLINE_SIGNATURE_H

#include "test_common/formats/formats.h"

enum { MAX_OPERANDS = 3, MAX_RESULTS = 2, MAX_WIDTH = 16 };

typedef struct Input {
    Bits operands[MAX_OPERANDS];
} Input;

/* The complete vector operands of one call, and the index of the lane being verified. */
typedef struct Vectors {
    int lane;
    Bits operands[MAX_OPERANDS][MAX_WIDTH];
} Vectors;

typedef enum AddressSpace { GLOBAL, LOCAL, PRIVATE, CONSTANT, GENERIC } AddressSpace;

/* The value range that the compiler can infer for each operand. RANGE_MASKED: nonnegative, and
 * an integer fits in count_known_bits bits. RANGE_EXTENDED: sign-extended from that many bits. */
typedef enum KnownBits { RANGE_UNKNOWN, RANGE_MASKED, RANGE_EXTENDED } KnownBits;

enum { OPERAND_X = 1, OPERAND_Y = 2, OPERAND_Z = 4 };

/* How operands are passed to the call. By default each is loaded from a buffer as a full
 * vector. */
typedef struct OperandMode {
    unsigned scalars; /* bit mask of OPERAND_X, OPERAND_Y and OPERAND_Z, as is `literals` */
    unsigned literals;
    bool y_is_x;
    KnownBits range;
    AddressSpace space; /* of the call's pointer argument */
} OperandMode;

/* The bits of Signature.variant for a multiply-add. */
enum { NEGATED_PRODUCT = 1, NEGATED_ADDEND = 2, NEGATED_SUM = 4 };

/* Signature.variant of an integer dot product is the mask of operands with signed bytes. For a
 * shuffle it is the source width, and for a round-trip conversion the intermediate Type. */

/* Made by make_signature. Operation and SignatureTraits describe the fields. */
typedef struct Signature {
    int operand_count;
    int result_count;
    Type operands[MAX_OPERANDS];
    Type results[MAX_RESULTS];
    unsigned widths;
    int vector_lanes;
    int result_lanes;
    OperandMode operand_mode;
    RoundingMode rounding;
    unsigned other_types;
    bool half_is_storage;
    const char *const *operand_names;
    unsigned variant;
    const void *user_data;
} Signature;

static inline unsigned get_all_operands(int operand_count) {
    return (1U << operand_count) - 1;
}

/* False for padding lanes, which hold no result of the call. */
static inline bool is_result_lane(const Signature *signature, size_t lane) {
    return !signature->vector_lanes ||
           lane % (size_t)signature->vector_lanes < (size_t)signature->result_lanes;
}

bool uses_type(const Signature *signature, Type type);

/* Converts `bits` to doubles. Unused operands are set to 1, which no OperandTest treats as
 * special. */
void get_operand_values(const Signature *signature, const Bits bits[MAX_OPERANDS],
                        double values[MAX_OPERANDS]);

#endif
