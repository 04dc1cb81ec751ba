/* The part of an Operation that the code generator and the launcher use. */
#ifndef PLUMBLINE_KERNEL_SPEC_H
#define PLUMBLINE_KERNEL_SPEC_H

#include "test_common/catalog/traits.h"

/* Operation and KernelTraits describe the fields. */
typedef struct KernelSpec {
    /* Executor.adapt_kernel may make this differ from AccuracySpec.signature. */
    Signature signature;
    const char *call;
    const char *preamble;
    void (*write_body)(StringBuffer *source, const Call *call);
    const char *build_options;
    bool uses_default_language;
    bool has_constant_input;
    BuildCost build_cost;
    BufferLayout operand_layouts[MAX_OPERANDS];
    BufferLayout result_layouts[MAX_RESULTS];
    size_t local_bytes;
    size_t max_lanes;
    const Executor *executor;
    DeviceQuery *query_device;
} KernelSpec;

/* The KernelSpec before Executor.adapt_kernel. `operation` must outlive the result. */
KernelSpec make_unadapted_kernel_spec(const Operation *operation);

/* True for a library call with both literal and variable operands. Some drivers inline the function
 * for each literal and each lane, in quadratic time. */
bool is_costly_to_build(const KernelSpec *kernel_spec);

#endif
