/* Finds the requested device. */
#ifndef PLUMBLINE_DEVICE_SEARCH_H
#define PLUMBLINE_DEVICE_SEARCH_H

#include "harness/opencl/opencl.h"

typedef struct DeviceRequest {
    cl_device_type type;
    int platform_index; /* negative when not given */
    int device_index;   /* among the platform's devices of that type; negative when not given */
    const char *text;   /* a substring of the device, vendor or platform name, or NULL */
} DeviceRequest;

/* A device, with the indices that select it among those of every type. */
typedef struct DeviceAddress {
    cl_device_id id;
    int platform_index;
    int device_index; /* for a custom device, among the custom ones */
    cl_device_type types;
} DeviceAddress;

bool parse_device_type(const char *name, cl_device_type *type);

/* Appends names such as "CL_DEVICE_TYPE_CPU", separated by "|". */
void append_device_type_names(StringBuffer *names, cl_device_type types);

static inline bool is_specific_type(cl_device_type type) {
    return type != CL_DEVICE_TYPE_DEFAULT && type != CL_DEVICE_TYPE_ALL;
}

/* On failure, `error` describes the request and lists the available devices. */
bool find_device(const DeviceRequest *request, DeviceAddress *found, StringBuffer *error);

/* Appends a line for each device. Returns false if there is none, or if a query fails. */
bool list_devices(StringBuffer *listing);

/* Appends the sanitized result of a string query to `value`. */
bool query_device_text(cl_device_id device, cl_device_info query, const char *call,
                       StringBuffer *value, StringBuffer *error);

/* On failure, both macros name the query in `error`. */
#define QUERY_TEXT(id, query, value, error)                                                        \
    query_device_text(id, query, "clGetDeviceInfo(" #query ")", value, error)
#define QUERY_VALUE(id, query, value, error)                                                       \
    check_cl_status(clGetDeviceInfo(id, query, sizeof(value), &(value), NULL),                     \
                    "clGetDeviceInfo(" #query ")", error)

#endif
