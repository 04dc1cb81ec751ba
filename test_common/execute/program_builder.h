/* Builds and releases the OpenCL programs and kernels of batches. */
#ifndef PLUMBLINE_PROGRAM_BUILDER_H
#define PLUMBLINE_PROGRAM_BUILDER_H

#include <uv.h>

#include "harness/opencl/device.h"
#include "test_common/codegen/kernel_source.h"

typedef struct Program {
    cl_program handles[WIDTH_COUNT]; /* only handles[0], unless the widths were built separately */
    size_t entry_count;
    cl_kernel kernels[WIDTH_COUNT];
    size_t work_group_limit;
    uv_mutex_t argument_lock; /* held from clSetKernelArg until the kernel is enqueued */
} Program;

/* Intel's runtime corrupts its compiler if a program is released during another's build, so the
 * builder defers releases until no build is in progress. */
struct ProgramBuilder;

ProgramBuilder *open_program_builder(const Device *device, bool denorms_are_zero);
void close_program_builder(ProgramBuilder *program_builder);

void write_build_options(StringBuffer *options, const KernelSpec *kernel_spec,
                         const Capabilities *capabilities, bool denorms_are_zero);

bool can_share_program(const KernelSpec *a, const KernelSpec *b);

/* can_share_program must hold for all `entries`. Returns NULL on failure. */
Program *make_program(ProgramBuilder *program_builder, const ProgramEntry *entries, size_t count,
                      StringBuffer *error);

/* Builds `source`, but creates no kernel. Returns NULL on failure. */
Program *make_program_from_source(ProgramBuilder *program_builder, const char *source,
                                  StringBuffer *error);

/* Whether any program has been built successfully. */
bool has_built_program(ProgramBuilder *program_builder);

/* Moves the kernel of `addition`, which has one width, into `program`. Frees `addition`. */
void merge_width(Program *program, Program *addition, int width_index);

void defer_program_release(ProgramBuilder *program_builder, Program *program);
void release_deferred_programs(ProgramBuilder *program_builder);

#endif
