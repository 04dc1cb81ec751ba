#include "test_conformance/tests/layer/device_limits.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_size_t allocated_bytes;

static size_t get_object_size(cl_mem object) {
    size_t size = 0;
    next_dispatch->clGetMemObjectInfo(object, CL_MEM_SIZE, sizeof size, &size, NULL);
    return size;
}

static void CL_CALLBACK on_object_freed(cl_mem object, void *size) {
    (void)object;
    allocated_bytes -= *(size_t *)size;
    free(size);
}

cl_mem track_allocation(cl_mem object, cl_int *status) {
    cl_ulong capacity = 0;
    if (!object || !find_query_override(CL_DEVICE_GLOBAL_MEM_SIZE, &capacity)) {
        return object;
    }
    size_t *size = allocate_zeroed(1, sizeof(size_t));
    *size = get_object_size(object);
    const bool fits = (allocated_bytes += *size) <= capacity;
    next_dispatch->clSetMemObjectDestructorCallback(object, on_object_freed, size);
    if (fits) {
        return object;
    }
    next_dispatch->clReleaseMemObject(object);
    if (status) {
        *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    }
    return NULL;
}

bool exceeds_image_limits(const cl_image_desc *description) {
    const cl_mem_object_type type = description->image_type;
    if (type == CL_MEM_OBJECT_IMAGE3D) {
        return exceeds_limit(CL_DEVICE_IMAGE3D_MAX_WIDTH, description->image_width) ||
               exceeds_limit(CL_DEVICE_IMAGE3D_MAX_HEIGHT, description->image_height) ||
               exceeds_limit(CL_DEVICE_IMAGE3D_MAX_DEPTH, description->image_depth);
    }
    const bool has_height = type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    const bool is_array =
        type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    return exceeds_limit(type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? CL_DEVICE_IMAGE_MAX_BUFFER_SIZE
                                                              : CL_DEVICE_IMAGE2D_MAX_WIDTH,
                         description->image_width) ||
           (has_height && exceeds_limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT, description->image_height)) ||
           (is_array &&
            exceeds_limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, description->image_array_size));
}

static bool exceeds_work_group_limits(const Launch *launch) {
    size_t item_count = 1;
    for (cl_uint i = 0; launch->local_size && i < launch->dimensions; i++) {
        item_count *= launch->local_size[i];
        if (exceeds_limit(CL_DEVICE_MAX_WORK_ITEM_SIZES, launch->local_size[i])) {
            return true;
        }
    }
    return exceeds_limit(CL_DEVICE_MAX_WORK_GROUP_SIZE, item_count);
}

/* The address spaces are read from the parameter list in launch->source. */
static bool exceeds_argument_limits(const Launch *launch) {
    cl_uint count = 0;
    next_dispatch->clGetKernelInfo(launch->kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    size_t parameter_bytes = 0;
    size_t local_bytes = 0;
    size_t constant_count = 0;
    const char *parameter = launch->source;
    for (cl_uint i = 0; i < MIN(count, MAX_ARGUMENTS); i++) {
        const KernelArgument *argument = &launch->arguments[i];
        parameter_bytes += argument->is_local ? sizeof(void *) : argument->size;
        local_bytes += argument->is_local ? argument->size : 0;
        parameter += strcspn(parameter, "(,");
        parameter += strspn(parameter, "(, ");
        if (strncmp(parameter, "constant ", strlen("constant ")) == 0 &&
            (exceeds_limit(CL_DEVICE_MAX_CONSTANT_ARGS, ++constant_count) ||
             exceeds_limit(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
                           get_object_size(argument->value.buffer)))) {
            return true;
        }
    }
    return exceeds_limit(CL_DEVICE_MAX_PARAMETER_SIZE, parameter_bytes) ||
           exceeds_limit(CL_DEVICE_LOCAL_MEM_SIZE, local_bytes);
}

bool exceeds_launch_limits(const Launch *launch) {
    return exceeds_work_group_limits(launch) || exceeds_argument_limits(launch);
}

void truncate_printf_output(const Launch *launch) {
    cl_ulong capacity = 0;
    if (!launch->calls_printf || !find_query_override(CL_DEVICE_PRINTF_BUFFER_SIZE, &capacity)) {
        return;
    }
    next_dispatch->clFinish(launch->queue);
    fflush(stdout);
    if (lseek(STDOUT_FILENO, 0, SEEK_CUR) > (off_t)capacity &&
        ftruncate(STDOUT_FILENO, (off_t)capacity) != 0) {
        fatal("cannot truncate the printf output to CL_DEVICE_PRINTF_BUFFER_SIZE");
    }
}
