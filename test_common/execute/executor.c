#include "test_common/execute/executor.h"

KernelSpec make_kernel_spec(const Operation *operation) {
    KernelSpec spec = make_unadapted_kernel_spec(operation);
    if (spec.executor && spec.executor->adapt_kernel) {
        spec.executor->adapt_kernel(&spec);
    }
    return spec;
}
