/* An OpenCL layer that injects faults, or unusual but legal behavior, into a real driver.
 * Environment variables configure it:
 *
 *   FAULT_EDITS        tab-separated pairs: text in a program's source, and its replacement
 *   FAULT_OPTIONS      additional build options
 *   FAULT_NUMBERS      "QUERY=VALUE ...": results of numeric device queries; limits are enforced
 *   FAULT_FP_MASK      a mask for CL_DEVICE_SINGLE_FP_CONFIG and CL_DEVICE_HALF_FP_CONFIG
 *   FAULT_DISCRETE     if set, the device is reported as a GPU without unified host memory
 *   FAULT_PROFILE      the value of CL_DEVICE_PROFILE
 *   FAULT_DRIVER       the value of CL_DRIVER_VERSION
 *   FAULT_HIDE         an extension to remove from CL_DEVICE_EXTENSIONS
 *   FAULT_CLAIM        an extension to add to CL_DEVICE_EXTENSIONS
 *   FAULT_DECORATIONS  if set, SPIR-V modules get another FPRoundingMode and no SaturatedConversion
 *   FAULT_SOURCE_AS_IL if set, the device reports SPIR-V, and clCreateProgramWithIL takes OpenCL C
 *   FAULT_CALL         "FUNCTION N": the Nth call of FUNCTION fails. With silently_skip_a_launch,
 *                      _read, _write or _fill as FUNCTION, that call succeeds but does nothing
 *   FAULT_TRIGGER      a build OPTION, or !OPTION; the macro TRIGGERED is 1 in programs built with
 *                      it (or without it), and otherwise 0
 *   FAULT_PLAN         a file that specifies how to rewrite each case's results; see plan.h
 *   FAULT_LOG          a file that receives "CASE launch LANE_COUNT LOCAL_SIZE" for each launch,
 *                      and "CASE changed" for each launch in which FAULT_PLAN changed a result
 *   FAULT_RECORDS      the --records file of a run with -t 1, which identifies the current case if
 *                      the kernel's source does not
 *   FAULT_CACHE        a directory that caches program binaries
 *   FAULT_NO_REBUILD   if set, a single-case program fails to build once its case has run, which
 *                      saves the time of the isolated rerun after a failure
 *   FAULT_CRASH        the name of a case whose launch calls abort
 *   FAULT_HANG         the name of a case whose launch never returns
 *   FAULT_DELAY        the latency added to each launch and each map, in microseconds
 *   FAULT_BUS          the bandwidth of buffer reads and of buffer writes, in megabytes per second
 *
 * The layer shares only basic utilities, such as StringBuffer, with the code under test. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "test_conformance/tests/layer/device_limits.h"
#include "test_conformance/tests/layer/programs.h"
#include "test_conformance/tests/layer/rewrite.h"

#include <CL/cl_layer.h>

static cl_icd_dispatch layer_dispatch;

static bool should_fail(const char *function) {
    static atomic_long call_count;
    const char *failing_call = get_setting("FAULT_CALL");
    const size_t length = strlen(function);
    return strncmp(failing_call, function, length) == 0 &&
           ++call_count == strtol(failing_call + length, NULL, 10);
}

static void *fail_with_status(cl_int *status, cl_int error) {
    if (status) {
        *status = error;
    }
    return NULL;
}

static cl_int copy_query_result(const void *value, size_t size, size_t capacity, void *out,
                                size_t *size_out) {
    if (size_out) {
        *size_out = size;
    }
    if (out && capacity >= size) {
        memcpy(out, value, size);
    }
    return out && capacity < size ? CL_INVALID_VALUE : CL_SUCCESS;
}

static cl_int CL_API_CALL get_device_info(cl_device_id device, cl_device_info query,
                                          size_t capacity, void *out, size_t *size_out) {
    const char *profile = get_setting("FAULT_PROFILE");
    if (query == CL_DEVICE_PROFILE && *profile) {
        return copy_query_result(profile, strlen(profile) + 1, capacity, out, size_out);
    }
    const char *driver = get_setting("FAULT_DRIVER");
    if (query == CL_DRIVER_VERSION && *driver) {
        return copy_query_result(driver, strlen(driver) + 1, capacity, out, size_out);
    }
    if (query == CL_DEVICE_EXTENSIONS && *get_setting("FAULT_CLAIM")) {
        char extensions[8192] = "";
        next_dispatch->clGetDeviceInfo(device, query, sizeof extensions / 2, extensions, NULL);
        snprintf(extensions + strlen(extensions), sizeof extensions / 2, " %s",
                 get_setting("FAULT_CLAIM"));
        return copy_query_result(extensions, strlen(extensions) + 1, capacity, out, size_out);
    }
    if (query == CL_DEVICE_IL_VERSION && *get_setting("FAULT_SOURCE_AS_IL")) {
        return copy_query_result("SPIR-V_1.0", sizeof "SPIR-V_1.0", capacity, out, size_out);
    }
    cl_ulong override = 0;
    if (find_query_override(query, &override)) {
        const cl_uint override_32 = (cl_uint) override;
        const size_t per_dimension[] = {(size_t) override, (size_t) override, (size_t) override};
        if (query == CL_DEVICE_MAX_WORK_ITEM_SIZES) {
            return copy_query_result(per_dimension, sizeof per_dimension, capacity, out, size_out);
        }
        return capacity == sizeof override_32
                   ? copy_query_result(&override_32, sizeof override_32, capacity, out, size_out)
                   : copy_query_result(&override, sizeof override, capacity, out, size_out);
    }
    const cl_int status = next_dispatch->clGetDeviceInfo(device, query, capacity, out, size_out);
    if ((query == CL_DEVICE_SINGLE_FP_CONFIG || query == CL_DEVICE_HALF_FP_CONFIG) && out &&
        *get_setting("FAULT_FP_MASK")) {
        *(cl_device_fp_config *)out &= strtoull(get_setting("FAULT_FP_MASK"), NULL, 0);
    }
    const char *hidden_extension = get_setting("FAULT_HIDE");
    char *found = query == CL_DEVICE_EXTENSIONS && out && *hidden_extension
                      ? strstr(out, hidden_extension)
                      : NULL;
    if (found) {
        memset(found, ' ', strlen(hidden_extension));
    }
    return status;
}

static cl_program CL_API_CALL create_program_with_il(cl_context context, const void *module,
                                                     size_t size, cl_int *status) {
    enum { HEADER_WORDS = 5, OP_DECORATE = 71, SATURATED_CONVERSION = 28, FP_ROUNDING_MODE = 39 };
    if (*get_setting("FAULT_SOURCE_AS_IL")) {
        return create_program(context, 1, (const char *[]){module}, &size, status);
    }
    const uint32_t *words = module;
    uint32_t *edited = memcpy(allocate_zeroed(size, 1), module, size);
    size_t output_count = HEADER_WORDS;
    for (size_t index = output_count; index < size / 4; index += words[index] >> 16) {
        const uint32_t decoration =
            (uint16_t)words[index] == OP_DECORATE && *get_setting("FAULT_DECORATIONS")
                ? words[index + 2]
                : 0;
        memcpy(edited + output_count, words + index, sizeof(uint32_t) * (words[index] >> 16));
        output_count += decoration == SATURATED_CONVERSION ? 0 : words[index] >> 16;
        edited[output_count - 1] ^= decoration == FP_ROUNDING_MODE;
    }
    cl_program program =
        next_dispatch->clCreateProgramWithIL(context, edited, 4 * output_count, status);
    free(edited);
    return program;
}

static cl_int CL_API_CALL fill_image(cl_command_queue queue, cl_mem image, const void *color,
                                     const size_t *origin, const size_t *region, cl_uint wait_count,
                                     const cl_event *wait_list, cl_event *event) {
    return should_fail("silently_skip_a_fill")
               ? CL_SUCCESS
               : next_dispatch->clEnqueueFillImage(queue, image, color, origin, region, wait_count,
                                                   wait_list, event);
}

static cl_int CL_API_CALL build_program(cl_program program, cl_uint count,
                                        const cl_device_id *devices, const char *options,
                                        void(CL_CALLBACK *notify)(cl_program, void *), void *data) {
    StringBuffer all_options = {0};
    append_format(&all_options, "%s %s", options ? options : "", get_setting("FAULT_OPTIONS"));
    const char *trigger = get_setting("FAULT_TRIGGER");
    if (*trigger) {
        const bool is_negated = *trigger == '!';
        append_format(&all_options, " -DTRIGGERED=%d",
                      is_negated == !strstr(get_string(&all_options), trigger + is_negated));
    }
    const bool is_synchronous = count == 1 && !notify;
    const cl_int status =
        should_fail("clBuildProgram") ? CL_OUT_OF_HOST_MEMORY
        : *get_setting("FAULT_NO_REBUILD") && is_rebuild(get_program_source(program))
            ? CL_BUILD_PROGRAM_FAILURE
        : is_synchronous ? build_with_cache(program, *devices, get_string(&all_options))
                         : next_dispatch->clBuildProgram(program, count, devices,
                                                         get_string(&all_options), notify, data);
    free_string(&all_options);
    return status;
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices,
                                             void(CL_CALLBACK *notify)(const char *, const void *,
                                                                       size_t, void *),
                                             void *data, cl_int *status) {
    return should_fail("clCreateContext")
               ? fail_with_status(status, CL_DEVICE_NOT_AVAILABLE)
               : next_dispatch->clCreateContext(properties, count, devices, notify, data, status);
}

static cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t size,
                                        void *host, cl_int *status) {
    return should_fail("clCreateBuffer") || exceeds_limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE, size)
               ? fail_with_status(status, CL_INVALID_BUFFER_SIZE)
               : track_allocation(next_dispatch->clCreateBuffer(context, flags, size, host, status),
                                  status);
}

static cl_mem CL_API_CALL create_image(cl_context context, cl_mem_flags flags,
                                       const cl_image_format *format,
                                       const cl_image_desc *description, void *host,
                                       cl_int *status) {
    return exceeds_image_limits(description)
               ? fail_with_status(status, CL_INVALID_IMAGE_SIZE)
               : track_allocation(next_dispatch->clCreateImage(context, flags, format, description,
                                                               host, status),
                                  status);
}

/* Thread-local, because the suites set a kernel's arguments in the thread that launches it. */
static _Thread_local KernelArgument arguments[MAX_ARGUMENTS];

static cl_int CL_API_CALL set_argument(cl_kernel kernel, cl_uint index, size_t size,
                                       const void *value) {
    if (index < MAX_ARGUMENTS) {
        arguments[index] = (KernelArgument){.size = size, .is_local = !value};
        if (value) {
            memcpy(&arguments[index].value, value, MIN(size, sizeof arguments[index].value));
        }
    }
    return next_dispatch->clSetKernelArg(kernel, index, size, value);
}

static void simulate_latency(void) {
    if (*get_setting("FAULT_DELAY")) {
        usleep((useconds_t)strtoul(get_setting("FAULT_DELAY"), NULL, 10));
    }
}

static cl_int CL_API_CALL enqueue_kernel(cl_command_queue queue, cl_kernel kernel,
                                         cl_uint dimensions, const size_t *offset,
                                         const size_t *global_size, const size_t *local_size,
                                         cl_uint wait_count, const cl_event *wait_list,
                                         cl_event *event) {
    if (should_fail("silently_skip_a_launch")) {
        return CL_SUCCESS;
    }
    Launch launch = {.queue = queue,
                     .kernel = kernel,
                     .dimensions = dimensions,
                     .offset = offset,
                     .global_size = global_size,
                     .local_size = local_size,
                     .wait_count = wait_count,
                     .wait_list = wait_list,
                     .event = event,
                     .arguments = arguments};
    const bool has_case = identify_launch(&launch);
    if (should_fail("clEnqueueNDRangeKernel") || exceeds_launch_limits(&launch)) {
        return CL_OUT_OF_RESOURCES;
    }
    simulate_latency();
    if (has_case && strcmp(launch.name, get_setting("FAULT_CRASH")) == 0) {
        abort();
    }
    while (has_case && strcmp(launch.name, get_setting("FAULT_HANG")) == 0) {
        sleep(1);
    }
    PlanLine line;
    const cl_int status = has_case && find_plan_line(&line, &launch)
                              ? launch_with_rewrite(&launch, &line)
                              : enqueue_launch(&launch);
    truncate_printf_output(&launch);
    return status;
}

static void *CL_API_CALL map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking,
                                    cl_map_flags flags, size_t offset, size_t size,
                                    cl_uint wait_count, const cl_event *wait_list, cl_event *event,
                                    cl_int *status) {
    if (should_fail("clEnqueueMapBuffer")) {
        return fail_with_status(status, CL_MAP_FAILURE);
    }
    simulate_latency();
    return next_dispatch->clEnqueueMapBuffer(queue, buffer, is_blocking, flags, offset, size,
                                             wait_count, wait_list, event, status);
}

typedef enum Direction { TO_DEVICE, TO_HOST } Direction;

/* Transfers in one direction are serialized: each starts when the previous one ends, and the caller
 * sleeps until it completes. */
static void simulate_transfer_time(Direction direction, size_t bytes) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static double busy_until[2];
    const double megabytes_per_second = strtod(get_setting("FAULT_BUS"), NULL);
    if (megabytes_per_second > 0) {
        pthread_mutex_lock(&lock);
        const double now = get_seconds();
        busy_until[direction] =
            MAX(busy_until[direction], now) + (double)bytes / megabytes_per_second * 1e-6;
        const double wait_seconds = busy_until[direction] - now;
        pthread_mutex_unlock(&lock);
        usleep((useconds_t)(wait_seconds * 1e6));
    }
}

static cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking,
                                      size_t offset, size_t size, void *host, cl_uint wait_count,
                                      const cl_event *wait_list, cl_event *event) {
    if (should_fail("silently_skip_a_read")) {
        return next_dispatch->clFinish(queue);
    }
    const cl_int status = next_dispatch->clEnqueueReadBuffer(
        queue, buffer, is_blocking, offset, size, host, wait_count, wait_list, event);
    simulate_transfer_time(TO_HOST, size);
    return status;
}

static cl_int CL_API_CALL write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool is_blocking,
                                       size_t offset, size_t size, const void *host,
                                       cl_uint wait_count, const cl_event *wait_list,
                                       cl_event *event) {
    if (should_fail("silently_skip_a_write")) {
        return CL_SUCCESS;
    }
    simulate_transfer_time(TO_DEVICE, size);
    return next_dispatch->clEnqueueWriteBuffer(queue, buffer, is_blocking, offset, size, host,
                                               wait_count, wait_list, event);
}

cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                  void *param_value, size_t *param_value_size_ret) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    return param_name == CL_LAYER_API_VERSION
               ? copy_query_result(&version, sizeof version, param_value_size, param_value,
                                   param_value_size_ret)
               : CL_INVALID_VALUE;
}

cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                               cl_uint *num_entries_ret,
                               const cl_icd_dispatch **layer_dispatch_ret) {
    next_dispatch = target_dispatch;
    layer_dispatch.clGetDeviceInfo = get_device_info;
    layer_dispatch.clCreateContext = create_context;
    layer_dispatch.clCreateBuffer = create_buffer;
    layer_dispatch.clCreateImage = create_image;
    layer_dispatch.clCreateKernel = create_kernel;
    layer_dispatch.clReleaseProgram = release_program;
    layer_dispatch.clCreateProgramWithSource = create_program;
    layer_dispatch.clCreateProgramWithIL = create_program_with_il;
    layer_dispatch.clEnqueueFillImage = fill_image;
    layer_dispatch.clBuildProgram = build_program;
    layer_dispatch.clSetKernelArg = set_argument;
    layer_dispatch.clEnqueueNDRangeKernel = enqueue_kernel;
    layer_dispatch.clEnqueueMapBuffer = map_buffer;
    layer_dispatch.clEnqueueReadBuffer = read_buffer;
    layer_dispatch.clEnqueueWriteBuffer = write_buffer;
    *num_entries_ret = MIN(num_entries, (cl_uint)(sizeof layer_dispatch / sizeof(void *)));
    *layer_dispatch_ret = &layer_dispatch;
    return CL_SUCCESS;
}
