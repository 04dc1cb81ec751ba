#include "harness/opencl/program.h"

#include <stdlib.h>

enum { MAX_LOG_BYTES = 16384 };

static void append_build_log(const Device *device, cl_program program, StringBuffer *error) {
    size_t size = 0;
    cl_device_id id = device->address.id;
    if (!CL_CALL(error, clGetProgramBuildInfo, program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size)) {
        return;
    }
    char *log = allocate_zeroed(size + 1, 1);
    if (CL_CALL(error, clGetProgramBuildInfo, program, id, CL_PROGRAM_BUILD_LOG, size, log, NULL)) {
        log[MIN(size, (size_t)MAX_LOG_BYTES)] = '\0';
        append_format(error, BUILD_LOG_HEADING "%s:\n  | ", size > MAX_LOG_BYTES ? " begins" : "");
        append_sanitized(error, log, "  | ");
    }
    free(log);
}

void append_language_option(StringBuffer *options, const Capabilities *capabilities) {
    const int version = capabilities->language_version;
    if (version >= 200) {
        append_format(options, "%s-cl-std=CL%d.%d", options->length ? " " : "", version / 100,
                      version / 10 % 10);
    }
}

static bool build_for_device(const Device *device, cl_program program, const char *options,
                             StringBuffer *error) {
    const bool ok =
        CL_CALL(error, clBuildProgram, program, 1, &device->address.id, options, NULL, NULL);
    if (!ok) {
        append_format(error, " with options \"%s\"", options);
        append_build_log(device, program, error);
    }
    return ok;
}

bool build_program(const Device *device, const char *source, const char *options,
                   cl_program *program, StringBuffer *error) {
    *program = create_program(device, source, options, error);
    return *program && build_for_device(device, *program, options, error);
}

bool build_module(const Device *device, const StringBuffer *spirv, cl_program *program,
                  StringBuffer *error) {
    *program = load_program(device, spirv, true, error);
    return *program && build_for_device(device, *program, "", error);
}
