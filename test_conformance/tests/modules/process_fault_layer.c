/* An OpenCL layer that injects exits, crashes, hangs, API errors and device losses into a real
 * driver. It can be combined with other layers in OPENCL_LAYERS. These environment variables, each
 * with the prefix PROCESS_FAULT_, configure it:
 *
 *   ACTION     what happens in a triggering call:
 *                exit N, _exit N  the process exits with status N
 *                thread_exit N    another thread calls exit(N)
 *                abort, hang
 *                fail STATUS      the call returns STATUS, and the device remains usable
 *                lose_context     the device is lost until clCreateContext is called
 *                lose_process     the device is lost for the rest of the process
 *                lose_launches    like lose_process, but only clEnqueueNDRangeKernel fails
 *                unmask_traps     the call returns with FP traps unmasked and FE_UPWARD set
 *                print TEXT       TEXT and a line break are written to standard output
 *   AT         "FUNCTION" triggers in every call, and "FUNCTION N" only in the Nth call.
 *              FUNCTION is an intercepted function, * for any of them, or `unload` for the
 *              library's destructor.
 *   CASE       a case name: only its launches, and the builds of programs that contain it, trigger
 *   SOURCE     text: only the builds and launches of programs whose source contains it trigger
 *   ONCE       a path: the action runs only if it can create that file, so once across processes
 *   LOST_FILE  a path: the device is lost while that file exists
 *   NAME       the value of CL_DEVICE_NAME
 *   QUERY      "QUERY STATUS": clGetDeviceInfo returns STATUS for that query number
 *
 * On a lost device every intercepted function returns CL_OUT_OF_RESOURCES, except queries and
 * releases. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for feenableexcept
#include <fcntl.h>
#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/opencl/opencl.h"

#include <CL/cl_layer.h>

enum { CASE_INDEX_SLOT = 5 };

static cl_icd_dispatch layer_dispatch;
static const cl_icd_dispatch *next_dispatch;
static atomic_bool is_context_lost, is_process_lost, are_launches_lost;
static _Thread_local cl_uint8 launch_parameters;
static _Thread_local bool should_unmask_traps;

static const char *get_setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

/* If `token` is the first token of the environment variable, returns the text after it, and
 * otherwise NULL. */
static const char *match_first_token(const char *variable, const char *token) {
    const char *value = get_setting(variable);
    const size_t length = strlen(token);
    return strcspn(value, " ") == length && strncmp(value, token, length) == 0
               ? value + length + (value[length] == ' ')
               : NULL;
}

static const char *match_action(const char *action) {
    return match_first_token("PROCESS_FAULT_ACTION", action);
}

static int parse_integer(const char *text) {
    return (int)strtol(text, NULL, 0);
}

static void *exit_from_thread(void *status) {
    exit(parse_integer(status));
}

static cl_int run_action(void) {
    if (match_action("exit")) {
        exit(parse_integer(match_action("exit")));
    } else if (match_action("_exit")) {
        _exit(parse_integer(match_action("_exit")));
    } else if (match_action("thread_exit")) {
        pthread_t thread;
        pthread_create(&thread, NULL, exit_from_thread, (void *)match_action("thread_exit"));
        pthread_join(thread, NULL);
    } else if (match_action("abort")) {
        abort();
    } else if (match_action("print")) {
        puts(match_action("print"));
        fflush(stdout);
    }
    while (match_action("hang")) {
        pause();
    }
    is_context_lost |= match_action("lose_context") != NULL;
    is_process_lost |= match_action("lose_process") != NULL;
    are_launches_lost |= match_action("lose_launches") != NULL;
    should_unmask_traps = match_action("unmask_traps") != NULL;
    return match_action("fail") ? parse_integer(match_action("fail")) : CL_SUCCESS;
}

/* Applies PROCESS_FAULT_CASE and PROCESS_FAULT_SOURCE. `kernel` is NULL for a build. */
static bool matches_program(cl_program program, cl_kernel kernel) {
    const char *name = get_setting("PROCESS_FAULT_CASE");
    const char *text = get_setting("PROCESS_FAULT_SOURCE");
    if (!*name && !*text) {
        return true;
    }
    if (kernel) {
        next_dispatch->clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program,
                                       NULL);
    }
    size_t size = 0;
    if (!program || next_dispatch->clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size)) {
        return false;
    }
    char *source = allocate_zeroed(size + 1, 1);
    next_dispatch->clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL);
    StringBuffer label = {0};
    if (*name && kernel) {
        append_format(&label, "case %u: { ", launch_parameters.s[CASE_INDEX_SLOT]);
    }
    append_format(&label, *name ? "/* %s */" : "%s", name);
    const bool matches = strstr(source, text) && strstr(source, label.data);
    free_string(&label);
    free(source);
    return matches;
}

static bool is_triggered(const char *function, cl_program program, cl_kernel kernel) {
    static atomic_int call_count;
    const char *ordinal = match_first_token("PROCESS_FAULT_AT", function);
    ordinal = ordinal ? ordinal : match_first_token("PROCESS_FAULT_AT", "*");
    if (!ordinal || !matches_program(program, kernel) ||
        (*ordinal && ++call_count != parse_integer(ordinal))) {
        return false;
    }
    const char *marker_path = get_setting("PROCESS_FAULT_ONCE");
    return !*marker_path || close(open(marker_path, O_WRONLY | O_CREAT | O_EXCL, 0666)) == 0;
}

/* Returns the status with which the call must fail, or CL_SUCCESS to forward it to the driver. */
static cl_int enter_call(const char *function, cl_program program, cl_kernel kernel) {
    if (strcmp(function, "clCreateContext") == 0) {
        is_context_lost = false;
    }
    const cl_int status = is_triggered(function, program, kernel) ? run_action() : CL_SUCCESS;
    const bool is_lost = is_context_lost || is_process_lost || (kernel && are_launches_lost) ||
                         access(get_setting("PROCESS_FAULT_LOST_FILE"), F_OK) == 0;
    const bool needs_device = !strstr(function, "clGet") && !strstr(function, "clRelease");
    return is_lost && needs_device ? CL_OUT_OF_RESOURCES : status;
}

static void leave_call(void) {
    if (should_unmask_traps) {
        feclearexcept(FE_ALL_EXCEPT);
        fesetround(FE_UPWARD);
        feenableexcept(FE_ALL_EXCEPT);
    }
    should_unmask_traps = false;
}

static void __attribute__((destructor)) run_unload_action(void) {
    if (match_first_token("PROCESS_FAULT_AT", "unload")) {
        enter_call("unload", NULL, NULL);
    }
}

#define EXPAND(...) __VA_ARGS__

#define INTERCEPT_PROGRAM(function, program, kernel, parameters, arguments)                        \
    static cl_int CL_API_CALL intercept_##function parameters {                                    \
        cl_int status = enter_call(#function, program, kernel);                                    \
        status = status ? status : next_dispatch->function arguments;                              \
        leave_call();                                                                              \
        return status;                                                                             \
    }

#define INTERCEPT(function, parameters, arguments)                                                 \
    INTERCEPT_PROGRAM(function, NULL, NULL, parameters, arguments)

/* For a function that returns an object, and whose last parameter receives the status. */
#define INTERCEPT_CREATE(Object, function, parameters, arguments)                                  \
    static Object CL_API_CALL intercept_##function(EXPAND parameters, cl_int *status_out) {        \
        cl_int status = enter_call(#function, NULL, NULL);                                         \
        Object object = status ? NULL : next_dispatch->function(EXPAND arguments, &status);        \
        leave_call();                                                                              \
        if (status_out) {                                                                          \
            *status_out = status;                                                                  \
        }                                                                                          \
        return object;                                                                             \
    }

#define EVENT_PARAMETERS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define EVENTS wait_count, wait_list, event
#define INFO_PARAMETERS size_t capacity, void *value, size_t *size
#define INFO capacity, value, size

typedef void(CL_CALLBACK *ContextCallback)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *BuildCallback)(cl_program, void *);

// clang-format off
INTERCEPT(clGetDeviceIDs,
          (cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *devices,
           cl_uint *count),
          (platform, type, capacity, devices, count))
INTERCEPT(clGetDeviceInfo, (cl_device_id device, cl_device_info query, INFO_PARAMETERS),
          (device, query, INFO))
INTERCEPT(clGetSupportedImageFormats,
          (cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint capacity,
           cl_image_format *formats, cl_uint *count),
          (context, flags, type, capacity, formats, count))
INTERCEPT(clGetKernelWorkGroupInfo,
          (cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info query, INFO_PARAMETERS),
          (kernel, device, query, INFO))
INTERCEPT_CREATE(cl_context, clCreateContext,
                 (const cl_context_properties *properties, cl_uint count,
                  const cl_device_id *devices, ContextCallback callback, void *data),
                 (properties, count, devices, callback, data))
INTERCEPT_CREATE(cl_command_queue, clCreateCommandQueue,
                 (cl_context context, cl_device_id device, cl_command_queue_properties properties),
                 (context, device, properties))
INTERCEPT_CREATE(cl_mem, clCreateBuffer,
                 (cl_context context, cl_mem_flags flags, size_t size, void *host),
                 (context, flags, size, host))
INTERCEPT_CREATE(cl_mem, clCreateImage,
                 (cl_context context, cl_mem_flags flags, const cl_image_format *format,
                  const cl_image_desc *description, void *host),
                 (context, flags, format, description, host))
INTERCEPT_CREATE(void *, clEnqueueMapBuffer,
                 (cl_command_queue queue, cl_mem buffer, cl_bool is_blocking, cl_map_flags flags,
                  size_t offset, size_t size, EVENT_PARAMETERS),
                 (queue, buffer, is_blocking, flags, offset, size, EVENTS))
INTERCEPT_PROGRAM(clBuildProgram, program, NULL,
                  (cl_program program, cl_uint count, const cl_device_id *devices,
                   const char *options, BuildCallback callback, void *data),
                  (program, count, devices, options, callback, data))
INTERCEPT_PROGRAM(clEnqueueNDRangeKernel, NULL, kernel,
                  (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                   const size_t *offset, const size_t *global_size, const size_t *local_size,
                   EVENT_PARAMETERS),
                  (queue, kernel, dimensions, offset, global_size, local_size, EVENTS))
INTERCEPT(clEnqueueReadBuffer,
          (cl_command_queue queue, cl_mem buffer, cl_bool is_blocking, size_t offset, size_t size,
           void *host, EVENT_PARAMETERS),
          (queue, buffer, is_blocking, offset, size, host, EVENTS))
INTERCEPT(clEnqueueWriteBuffer,
          (cl_command_queue queue, cl_mem buffer, cl_bool is_blocking, size_t offset, size_t size,
           const void *host, EVENT_PARAMETERS),
          (queue, buffer, is_blocking, offset, size, host, EVENTS))
INTERCEPT(clFinish, (cl_command_queue queue), (queue))
INTERCEPT(clReleaseMemObject, (cl_mem object), (object))
INTERCEPT(clReleaseKernel, (cl_kernel kernel), (kernel))
INTERCEPT(clReleaseProgram, (cl_program program), (program))
INTERCEPT(clReleaseCommandQueue, (cl_command_queue queue), (queue))
INTERCEPT(clReleaseContext, (cl_context context), (context))

static cl_int CL_API_CALL get_device_info(cl_device_id device, cl_device_info query,
                                          INFO_PARAMETERS) {
    // clang-format on
    const char *name = get_setting("PROCESS_FAULT_NAME");
    if (query == CL_DEVICE_NAME && *name) {
        const int length = snprintf(value, value ? capacity : 0, "%s", name);
        if (size) {
            *size = (size_t)length + 1;
        }
        return CL_SUCCESS;
    }
    char *status = NULL;
    return strtoul(get_setting("PROCESS_FAULT_QUERY"), &status, 0) == query
               ? parse_integer(status)
               : intercept_clGetDeviceInfo(device, query, INFO);
}

static cl_int CL_API_CALL set_kernel_argument(cl_kernel kernel, cl_uint index, size_t size,
                                              const void *value) {
    if (value && size == sizeof launch_parameters) {
        memcpy(&launch_parameters, value, size);
    }
    return next_dispatch->clSetKernelArg(kernel, index, size, value);
}

cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                  void *param_value, size_t *param_value_size_ret) {
    if (param_value_size_ret) {
        *param_value_size_ret = sizeof(cl_layer_api_version);
    }
    if (param_name == CL_LAYER_API_VERSION && param_value_size >= sizeof(cl_layer_api_version)) {
        *(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
    }
    return param_name == CL_LAYER_API_VERSION ? CL_SUCCESS : CL_INVALID_VALUE;
}

#define ENTRY(function) .function = intercept_##function

cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                               cl_uint *num_entries_ret,
                               const cl_icd_dispatch **layer_dispatch_ret) {
    layer_dispatch = (cl_icd_dispatch){.clGetDeviceInfo = get_device_info,
                                       .clSetKernelArg = set_kernel_argument,
                                       ENTRY(clGetDeviceIDs),
                                       ENTRY(clGetSupportedImageFormats),
                                       ENTRY(clGetKernelWorkGroupInfo),
                                       ENTRY(clCreateContext),
                                       ENTRY(clCreateCommandQueue),
                                       ENTRY(clCreateBuffer),
                                       ENTRY(clCreateImage),
                                       ENTRY(clEnqueueMapBuffer),
                                       ENTRY(clBuildProgram),
                                       ENTRY(clEnqueueNDRangeKernel),
                                       ENTRY(clEnqueueReadBuffer),
                                       ENTRY(clEnqueueWriteBuffer),
                                       ENTRY(clFinish),
                                       ENTRY(clReleaseMemObject),
                                       ENTRY(clReleaseKernel),
                                       ENTRY(clReleaseProgram),
                                       ENTRY(clReleaseCommandQueue),
                                       ENTRY(clReleaseContext)};
    next_dispatch = target_dispatch;
    *layer_dispatch_ret = &layer_dispatch;
    *num_entries_ret = MIN(num_entries, (cl_uint)(sizeof layer_dispatch / sizeof(void *)));
    return CL_SUCCESS;
}
