/* One thread's command queue and buffers, which run a range of a tile's lanes at every width. */
#ifndef PLUMBLINE_LAUNCHER_H
#define PLUMBLINE_LAUNCHER_H

#include "test_common/execute/launch_layout.h"
#include "test_common/execute/program_builder.h"
#include "test_common/verify/verifier.h"

typedef struct Buffer {
    cl_mem handle;
    size_t size;
} Buffer;

/* The parameters needed to repeat a launch of one width. Offsets and sizes are in bytes. */
typedef struct LaunchConfig {
    cl_uint8 params;
    size_t global_size;
    size_t local_size;
    size_t input_size;
    size_t output_size;
    size_t operand_stride; /* elements between consecutive calls' operands */
    size_t result_stride;
} LaunchConfig;

/* Initialize the fields before `queue`, and zero the rest. */
typedef struct Launcher {
    const Device *device;
    const Simd *simd;
    bool fills_on_host;
    bool skips_verification; /* --floor: the output is not poisoned either */
    cl_command_queue queue;
    Buffer input;
    Buffer output;
    Buffer staging;
    uint8_t *mapped;
    size_t mapped_size;
    LaunchConfig last_config;
    uint16_t *vec3_staging; /* half3 operands with padding added, or results with it removed */
    Tile scratch_tile;      /* for use by an Executor */
} Launcher;

/* The location of one case's code in a built program. */
typedef struct KernelEntry {
    const KernelSpec *kernel_spec;
    Program *program;
    unsigned index;
    unsigned widths;
    /* An Executor may set these; 0 selects the default. local_size is halved until the device
     * allows it, and global_size is rounded up to a multiple of the result. */
    size_t global_size;
    size_t local_size;
    cl_uint user_params[2]; /* at.s6 and at.s7 in the kernel */
} KernelEntry;

/* The caller sets `first`, `count` and `poison` in `results`. Results.planes is valid until the
 * next launch. */
bool launch_kernels(Launcher *launcher, KernelEntry entry, const Tile *tile, Results *results,
                    StringBuffer *error);

bool open_queue(Launcher *launcher, StringBuffer *error);

/* Releases the OpenCL objects. `launcher` can be used again, and keeps its scratch_tile. */
void release_launcher(Launcher *launcher);

#endif
