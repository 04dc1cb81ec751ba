#include "harness/opencl/opencl.h"

static const char *get_status_name(cl_int status) {
#define RETURN_NAME(constant)                                                                      \
    case constant:                                                                                 \
        return #constant
    switch (status) {
        RETURN_NAME(CL_DEVICE_NOT_FOUND);
        RETURN_NAME(CL_DEVICE_NOT_AVAILABLE);
        RETURN_NAME(CL_COMPILER_NOT_AVAILABLE);
        RETURN_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        RETURN_NAME(CL_OUT_OF_RESOURCES);
        RETURN_NAME(CL_OUT_OF_HOST_MEMORY);
        RETURN_NAME(CL_BUILD_PROGRAM_FAILURE);
        RETURN_NAME(CL_MAP_FAILURE);
        RETURN_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        RETURN_NAME(CL_INVALID_VALUE);
        RETURN_NAME(CL_INVALID_DEVICE);
        RETURN_NAME(CL_INVALID_CONTEXT);
        RETURN_NAME(CL_INVALID_COMMAND_QUEUE);
        RETURN_NAME(CL_INVALID_MEM_OBJECT);
        RETURN_NAME(CL_INVALID_BUILD_OPTIONS);
        RETURN_NAME(CL_INVALID_PROGRAM);
        RETURN_NAME(CL_INVALID_PROGRAM_EXECUTABLE);
        RETURN_NAME(CL_INVALID_KERNEL_NAME);
        RETURN_NAME(CL_INVALID_KERNEL);
        RETURN_NAME(CL_INVALID_ARG_VALUE);
        RETURN_NAME(CL_INVALID_ARG_SIZE);
        RETURN_NAME(CL_INVALID_KERNEL_ARGS);
        RETURN_NAME(CL_INVALID_WORK_GROUP_SIZE);
        RETURN_NAME(CL_INVALID_WORK_ITEM_SIZE);
        RETURN_NAME(CL_INVALID_OPERATION);
        RETURN_NAME(CL_INVALID_BUFFER_SIZE);
        RETURN_NAME(CL_INVALID_GLOBAL_WORK_SIZE);
    default:
        return "an error";
    }
#undef RETURN_NAME
}

bool check_cl_status(cl_int status, const char *call, StringBuffer *error) {
    reset_fp_state();
    if (status != CL_SUCCESS) {
        append_format(error, "%s%s returned %s (%d)", error->length ? "; " : "", call,
                      get_status_name(status), status);
    }
    return status == CL_SUCCESS;
}
