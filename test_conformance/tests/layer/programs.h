/* Keeps each program's source, applies FAULT_EDITS to it, and caches the driver's binaries. */
#ifndef PLUMBLINE_PROGRAMS_H
#define PLUMBLINE_PROGRAMS_H

#include "test_conformance/tests/layer/settings.h"

/* Replaces clCreateProgramWithSource. */
cl_program CL_API_CALL create_program(cl_context context, cl_uint count, const char **strings,
                                      const size_t *lengths, cl_int *status);

/* Replaces clCreateKernel. Uses the cached binary's program if build_with_cache loaded one. */
cl_kernel CL_API_CALL create_kernel(cl_program program, const char *name, cl_int *status);

cl_int CL_API_CALL release_program(cl_program program);

/* Builds `program` for `device`, or loads its binary from the directory FAULT_CACHE. */
cl_int build_with_cache(cl_program program, cl_device_id device, const char *options);

/* Returns the source before FAULT_EDITS, or "" for a SPIR-V module. The string is valid until
 * `program` is released. */
const char *get_program_source(cl_program program);

#endif
