#include "test_common/execute/program_builder.h"

#include <stdio.h>
#include <stdlib.h>

#include "harness/base/workers.h"
#include "harness/opencl/program.h"
#include "test_common/execute/executor.h"

enum { MAX_PENDING_RELEASES = 6 };

struct ProgramBuilder {
    const Device *device;
    bool denorms_are_zero;
    uv_rwlock_t build_lock; /* read-locked by builds, write-locked to release programs */
    uv_mutex_t lock;
    Program **pending_releases;
    size_t pending_release_count;
    bool has_built;
};

ProgramBuilder *open_program_builder(const Device *device, bool denorms_are_zero) {
    ProgramBuilder *program_builder = allocate_zeroed(1, sizeof(ProgramBuilder));
    program_builder->device = device;
    program_builder->denorms_are_zero = denorms_are_zero;
    check_lock_init(uv_rwlock_init(&program_builder->build_lock));
    check_lock_init(uv_mutex_init(&program_builder->lock));
    return program_builder;
}

static void free_program(Program *program) {
    for (int w = 0; w < WIDTH_COUNT; w++) {
        if (program->kernels[w]) {
            CL_CLEAN_UP(clReleaseKernel, program->kernels[w]);
        }
    }
    for (int i = 0; i < WIDTH_COUNT; i++) {
        if (program->handles[i]) {
            CL_CLEAN_UP(clReleaseProgram, program->handles[i]);
        }
    }
    uv_mutex_destroy(&program->argument_lock);
    free(program);
}

static void release_pending_programs(ProgramBuilder *program_builder, size_t min_count) {
    uv_mutex_lock(&program_builder->lock);
    const size_t count = program_builder->pending_release_count < min_count
                             ? 0
                             : program_builder->pending_release_count;
    Program **programs = count ? program_builder->pending_releases : NULL;
    program_builder->pending_releases = count ? NULL : program_builder->pending_releases;
    program_builder->pending_release_count -= count;
    uv_mutex_unlock(&program_builder->lock);
    if (count) {
        uv_rwlock_wrlock(&program_builder->build_lock);
        for (size_t i = 0; i < count; i++) {
            free_program(programs[i]);
        }
        uv_rwlock_wrunlock(&program_builder->build_lock);
    }
    free(programs);
}

void release_deferred_programs(ProgramBuilder *program_builder) {
    release_pending_programs(program_builder, 0);
}

void close_program_builder(ProgramBuilder *program_builder) {
    release_deferred_programs(program_builder);
    uv_rwlock_destroy(&program_builder->build_lock);
    uv_mutex_destroy(&program_builder->lock);
    free(program_builder);
}

static bool create_kernel(const Device *device, Program *program, int width_index,
                          StringBuffer *error) {
    char name[32];
    snprintf(name, sizeof name, KERNEL_NAME_FORMAT, get_width(width_index));
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program->handles[0], name, &status);
    program->kernels[width_index] = kernel;
    size_t limit = 0;
    const bool ok = check_cl_status(status, "clCreateKernel", error) &&
                    CL_CALL(error, clGetKernelWorkGroupInfo, kernel, device->address.id,
                            CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
    program->work_group_limit = MIN(program->work_group_limit, limit);
    return ok;
}

static bool are_strings_equal(const char *a, const char *b) {
    return strcmp(a ? a : "", b ? b : "") == 0;
}

bool can_share_program(const KernelSpec *a, const KernelSpec *b) {
    return a->executor == b->executor &&
           (!has_own_program(a) || are_strings_equal(a->call, b->call)) &&
           a->has_constant_input == b->has_constant_input &&
           a->uses_default_language == b->uses_default_language &&
           !a->signature.operand_mode.literals == !b->signature.operand_mode.literals &&
           a->local_bytes == b->local_bytes &&
           are_strings_equal(a->build_options, b->build_options) &&
           are_strings_equal(a->preamble, b->preamble);
}

void write_build_options(StringBuffer *options, const KernelSpec *kernel_spec,
                         const Capabilities *capabilities, bool denorms_are_zero) {
    if (!kernel_spec->uses_default_language) {
        append_language_option(options, capabilities);
    }
    if (kernel_spec->build_options) {
        append_shell_word(options, kernel_spec->build_options);
    }
    if (denorms_are_zero) {
        append_shell_word(options, "-cl-denorms-are-zero");
    }
}

static Program *begin_build(ProgramBuilder *program_builder, size_t entry_count) {
    release_pending_programs(program_builder, MAX_PENDING_RELEASES);
    uv_rwlock_rdlock(&program_builder->build_lock);
    Program *program = allocate_zeroed(1, sizeof(Program));
    program->entry_count = entry_count;
    program->work_group_limit = program_builder->device->limits.work_group_items;
    check_lock_init(uv_mutex_init(&program->argument_lock));
    return program;
}

static Program *end_build(ProgramBuilder *program_builder, Program *program, bool ok,
                          StringBuffer *error) {
    uv_rwlock_rdunlock(&program_builder->build_lock);
    uv_mutex_lock(&program_builder->lock);
    program_builder->has_built |= ok;
    uv_mutex_unlock(&program_builder->lock);
    if (!ok) {
        append_format(error, "%s",
                      error->length ? "" : "the driver returned CL_SUCCESS, but no program");
        defer_program_release(program_builder, program);
    }
    return ok ? program : NULL;
}

Program *make_program(ProgramBuilder *program_builder, const ProgramEntry *entries, size_t count,
                      StringBuffer *error) {
    const Device *device = program_builder->device;
    StringBuffer source = {0};
    StringBuffer options = {0};
    const KernelSpec *first = entries[0].kernel_spec;
    if (has_own_program(first)) {
        first->executor->write_program(&source, first, device);
    } else {
        write_program(&source, entries, count);
    }
    write_build_options(&options, first, &device->capabilities, program_builder->denorms_are_zero);
    unsigned widths = 0;
    for (size_t i = 0; i < count; i++) {
        widths |= entries[i].widths;
    }
    Program *program = begin_build(program_builder, count);
    bool ok = first->executor && first->executor->writes_spirv
                  ? build_module(device, &source, program->handles, error)
                  : build_program(device, get_string(&source), get_string(&options),
                                  program->handles, error);
    free_string(&source);
    free_string(&options);
    for (int w = 0; ok && w < WIDTH_COUNT; w++) {
        ok = !(widths >> w & 1) || create_kernel(device, program, w, error);
    }
    return end_build(program_builder, program, ok, error);
}

Program *make_program_from_source(ProgramBuilder *program_builder, const char *source,
                                  StringBuffer *error) {
    Program *program = begin_build(program_builder, 1);
    return end_build(program_builder, program,
                     build_program(program_builder->device, source, "", program->handles, error),
                     error);
}

bool has_built_program(ProgramBuilder *program_builder) {
    uv_mutex_lock(&program_builder->lock);
    const bool has_built = program_builder->has_built;
    uv_mutex_unlock(&program_builder->lock);
    return has_built;
}

void merge_width(Program *program, Program *addition, int width_index) {
    int free_index = 0;
    while (free_index < WIDTH_COUNT - 1 && program->handles[free_index]) {
        free_index++;
    }
    program->handles[free_index] = addition->handles[0];
    program->kernels[width_index] = addition->kernels[width_index];
    program->work_group_limit = MIN(program->work_group_limit, addition->work_group_limit);
    addition->handles[0] = NULL;
    addition->kernels[width_index] = NULL;
    free_program(addition);
}

void defer_program_release(ProgramBuilder *program_builder, Program *program) {
    uv_mutex_lock(&program_builder->lock);
    program_builder->pending_releases =
        grow_array(program_builder->pending_releases, program_builder->pending_release_count,
                   sizeof(Program *));
    program_builder->pending_releases[program_builder->pending_release_count++] = program;
    uv_mutex_unlock(&program_builder->lock);
}
