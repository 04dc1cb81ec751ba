/* Hooks for a suite that needs its own way to run lanes on the device. Input generation,
 * verification, scheduling and reporting stay the same. A NULL hook selects the default. */
#ifndef PLUMBLINE_EXECUTOR_H
#define PLUMBLINE_EXECUTOR_H

#include "test_common/execute/launcher.h"

struct Executor {
    /* Edits the KernelSpec, for a kernel whose signature or body differs from what is verified. */
    void (*adapt_kernel)(KernelSpec *kernel_spec);
    void (*get_skip_reason)(StringBuffer *reason, const KernelSpec *kernel_spec,
                            const Device *device);
    /* Must name the kernels by KERNEL_NAME_FORMAT. Cases with equal KernelSpec.call share a
     * program. */
    void (*write_program)(StringBuffer *program, const KernelSpec *kernel_spec,
                          const Device *device);
    bool writes_spirv;
    bool has_reproducer; /* true if it launches the generated kernel on the launcher's buffers */
    /* Replaces launch_kernels. May modify `tile` where the expected values depend on the launch. */
    bool (*launch)(Launcher *launcher, const AccuracySpec *accuracy, KernelEntry entry, Tile *tile,
                   Results *results, StringBuffer *error);
};

/* Applies Executor.adapt_kernel, if there is one. `operation` must outlive the result. */
KernelSpec make_kernel_spec(const Operation *operation);

static inline bool has_own_program(const KernelSpec *kernel_spec) {
    return kernel_spec->executor && kernel_spec->executor->write_program;
}

static inline bool execute_lanes(Launcher *launcher, const AccuracySpec *accuracy,
                                 KernelEntry entry, Tile *tile, Results *results,
                                 StringBuffer *error) {
    const Executor *executor = entry.kernel_spec->executor;
    return executor && executor->launch
               ? executor->launch(launcher, accuracy, entry, tile, results, error)
               : launch_kernels(launcher, entry, tile, results, error);
}

#endif
