#include "test_common/execute/probe.h"

enum { PROBE_VALUE_COUNT = 2, PROBE_BYTES = PROBE_VALUE_COUNT * sizeof(cl_int) };

static bool launch_probe(const Program *program, cl_command_queue queue, cl_mem buffer,
                         StringBuffer *error) {
    const size_t one = 1;
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program->handles[0], "probe", &status);
    const bool ok =
        check_cl_status(status, "clCreateKernel", error) &&
        CL_CALL(error, clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer) &&
        CL_CALL(error, clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL) &&
        CL_CALL(error, clFinish, queue);
    if (kernel) {
        CL_CLEAN_UP(clReleaseKernel, kernel);
    }
    return ok;
}

/* Copies `values` to the device, runs the kernel "probe" on them unless `program` is NULL, and
 * copies them back. Passes `program` to defer_program_release. */
static bool run_probe(const Device *device, ProgramBuilder *program_builder, Program *program,
                      cl_int values[PROBE_VALUE_COUNT], StringBuffer *error) {
    cl_int status = CL_SUCCESS;
    cl_command_queue queue = clCreateCommandQueue(device->context, device->address.id, 0, &status);
    bool ok = check_cl_status(status, "clCreateCommandQueue", error);
    cl_mem buffer =
        ok ? clCreateBuffer(device->context, CL_MEM_READ_WRITE, PROBE_BYTES, NULL, &status) : NULL;
    ok = ok && check_cl_status(status, "clCreateBuffer", error) &&
         CL_CALL(error, clEnqueueWriteBuffer, queue, buffer, CL_TRUE, 0, PROBE_BYTES, values, 0,
                 NULL, NULL) &&
         (!program || launch_probe(program, queue, buffer, error)) &&
         CL_CALL(error, clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, PROBE_BYTES, values, 0,
                 NULL, NULL);
    if (buffer) {
        CL_CLEAN_UP(clReleaseMemObject, buffer);
    }
    if (queue) {
        CL_CLEAN_UP(clReleaseCommandQueue, queue);
    }
    if (program) {
        defer_program_release(program_builder, program);
    }
    return ok;
}

bool read_ilogb_macros(Device *device, ProgramBuilder *program_builder, StringBuffer *error) {
    Program *program = make_program_from_source(
        program_builder,
        "kernel void probe(global int *out) { out[0] = FP_ILOGB0; out[1] = FP_ILOGBNAN; }", error);
    cl_int values[PROBE_VALUE_COUNT] = {0};
    const bool ok = program && run_probe(device, program_builder, program, values, error);
    /* Each macro has two legal values. If the device reports another, ilogb must return a legal
     * one. */
    device->capabilities.ilogb_of_zero = values[0] == -INT32_MAX ? -INT32_MAX : INT32_MIN;
    device->capabilities.ilogb_of_nan = values[1] == INT32_MIN ? INT32_MIN : INT32_MAX;
    return ok;
}

bool probe_device(const Device *device, ProgramBuilder *program_builder, StringBuffer *error) {
    /* A failed build indicates a loss only if an earlier build succeeded. An offline cache may lack
     * this kernel. */
    const bool must_build =
        device->compilation.mode == COMPILE_ONLINE && has_built_program(program_builder);
    Program *program =
        must_build
            ? make_program_from_source(program_builder,
                                       "kernel void probe(global int *out) { out[0] = 1; }", error)
            : NULL;
    return (program || !must_build) &&
           run_probe(device, program_builder, program, (cl_int[PROBE_VALUE_COUNT]){0}, error);
}
