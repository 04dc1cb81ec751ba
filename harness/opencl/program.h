/* Builds OpenCL programs. */
#ifndef PLUMBLINE_PROGRAM_H
#define PLUMBLINE_PROGRAM_H

#include "harness/opencl/device.h"

/* Appends -cl-std for the device's highest OpenCL C version, if that is 2.0 or later. */
void append_language_option(StringBuffer *options, const Capabilities *capabilities);

#define BUILD_LOG_HEADING ". The driver's log"

/* On failure, `error` has the options and the driver's log. Release a non-NULL `*program`
 * even on failure. */
bool build_program(const Device *device, const char *source, const char *options,
                   cl_program *program, StringBuffer *error);

bool build_module(const Device *device, const StringBuffer *spirv, cl_program *program,
                  StringBuffer *error);

#endif
