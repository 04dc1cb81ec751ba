/* Generates a SPIR-V module with one decorated conversion. Its kernels take the same arguments as
 * the generated OpenCL C kernels. */
#ifndef PLUMBLINE_MODULE_H
#define PLUMBLINE_MODULE_H

#include "test_common/execute/executor.h"

/* A nonzero Signature.variant adds the SaturatedConversion decoration. */
void write_module(StringBuffer *text, const KernelSpec *kernel_spec, const Device *device);

#endif
