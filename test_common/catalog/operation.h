/* The device-independent description of one operation on one type. The planner lowers it to
 * Requirements, a KernelSpec, an AccuracySpec and an InputSpec, and each layer reads only its
 * own. */
#ifndef PLUMBLINE_OPERATION_H
#define PLUMBLINE_OPERATION_H

#include "test_common/catalog/traits.h"

struct Operation {
    int operand_count;
    Type operands[MAX_OPERANDS];
    int result_count;
    Type results[MAX_RESULTS];
    unsigned widths; /* bit mask; bit i selects get_width(i) */
    /* An OpenCL C expression of x, y and z. Placeholders: $N is the vector width suffix, $R the
     * result type, and $P a pointer to the second result. $- is a minus sign for scalars only, so
     * that a true result is -1 at every width. */
    char call[128];
    const char *preamble; /* OpenCL C declarations that `call` needs */
    Domain domains[MAX_OPERANDS];
    Tolerance tolerance;
    ExactFunction *exact;
    SampleCounts bulk; /* the number of sweep inputs */

    SignatureTraits signature;
    RequirementTraits requirements;
    KernelTraits kernel;
    AccuracyTraits accuracy;
    InputTraits inputs;
};

Signature make_signature(const Operation *operation);

bool operation_uses_type(const Operation *operation, Type type);

void add_waiver(Operation *operation, const Waiver *waiver);

/* Marks the call as mixing lanes: a result depends on all lanes of its `width`-lane operands, as
 * in dot or shuffle. A width of 3 is padded to 4 lanes. */
void mix_lanes(Operation *operation, int width, int result_lanes);

void set_call(Operation *operation, const char *format, ...) PRINTF_LIKE(2);

#endif
