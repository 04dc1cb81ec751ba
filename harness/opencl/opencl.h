/* The OpenCL API, and its errors as text. */
#ifndef PLUMBLINE_OPENCL_H
#define PLUMBLINE_OPENCL_H

/* Only OpenCL 1.2 functions are called, except to load SPIR-V. Version 300 is for the names of the
 * newer queries. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include "harness/base/string_buffer.h"
#include "harness/rounding_mode.h"

/* Returns true for CL_SUCCESS, and otherwise appends `call` and `status` to `error`. Also resets
 * the FP state, which the driver may have changed, so pass every call's status to this function. */
bool check_cl_status(cl_int status, const char *call, StringBuffer *error);

#define CL_CALL(error, function, ...) check_cl_status(function(__VA_ARGS__), #function, error)

/* For a release or another call whose status is ignored. */
#define CL_CLEAN_UP(function, ...) ((void)function(__VA_ARGS__), reset_fp_state())

#endif
