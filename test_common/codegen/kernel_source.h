/* Generates the OpenCL C source of a batch: one kernel for each vector width, with a switch that
 * selects the body of one ProgramEntry.
 *
 * A body can use the operands `x`, `y` and `z`; the call index `i`; the operand planes `xs`, `ys`
 * and `zs`; the result planes `rs` and `ss`; and `scratch`, if KernelSpec.local_bytes is not 0. A
 * half operand is not loaded if Signature.half_is_storage is set. */
#ifndef PLUMBLINE_KERNEL_SOURCE_H
#define PLUMBLINE_KERNEL_SOURCE_H

#include "test_common/codegen/kernel_spec.h"

/* Indexes into the kernels' third argument, `uint8 at` (LaunchConfig.params). It holds the byte
 * offsets of the operand and result planes, KernelEntry.index, and KernelEntry.user_params. */
enum { FIRST_RESULT_SLOT = MAX_OPERANDS, ENTRY_INDEX_SLOT = MAX_OPERANDS + MAX_RESULTS };

#define KERNEL_NAME_FORMAT "width_%d"

/* The code that one case contributes to a program. */
typedef struct ProgramEntry {
    const char *name;
    const KernelSpec *kernel_spec;
    unsigned widths;
    const Input *literals;
    size_t selected_call; /* the one literal call to generate, or SIZE_MAX for all */
} ProgramEntry;

/* One call in a kernel. An entry with literal operands has several, indexed by `number`. */
struct Call {
    const KernelSpec *kernel_spec;
    int width;
    size_t number;
    const Input *literals; /* one for each lane of the call, or NULL */
};

void write_program(StringBuffer *source, const ProgramEntry *entries, size_t count);

/* Appends `text` with the placeholders of Operation.call expanded. $W is the width; $X and $S are
 * the types of the first operand and the second result; $E is the element type of $X, with $B bits;
 * $U is the unsigned integer type of the size of $X; and $C is the call. */
void write_template(StringBuffer *source, const char *text, const KernelSpec *kernel_spec,
                    int width);

/* Appends Operation.call for a report, as it is before Executor.adapt_kernel. */
void describe_call(StringBuffer *text, const Operation *operation, int width);

/* Appends one statement: `prefix`, then KernelSpec.call, both with their placeholders expanded. */
void write_call(StringBuffer *source, const char *prefix, const Call *call);

/* Appends the default end of a body: the store of `r`, and of `s` if there is a second result. */
void write_stores(StringBuffer *source, const Call *call);

#endif
