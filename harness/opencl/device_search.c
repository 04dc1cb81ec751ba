#include "harness/opencl/device_search.h"

#include <stdlib.h>
#include <string.h>

#include <CL/cl_ext.h>

#include "harness/base/string_match.h"

enum { MAX_PLATFORMS = 64, MAX_DEVICES = 256 };

static const struct {
    const char *name;
    const char *constant;
    cl_device_type type;
} device_types[] = {
    {"cpu", "CL_DEVICE_TYPE_CPU", CL_DEVICE_TYPE_CPU},
    {"gpu", "CL_DEVICE_TYPE_GPU", CL_DEVICE_TYPE_GPU},
    {"accelerator", "CL_DEVICE_TYPE_ACCELERATOR", CL_DEVICE_TYPE_ACCELERATOR},
    {"custom", "CL_DEVICE_TYPE_CUSTOM", CL_DEVICE_TYPE_CUSTOM},
    {"default", "CL_DEVICE_TYPE_DEFAULT", CL_DEVICE_TYPE_DEFAULT},
    {"all", "CL_DEVICE_TYPE_ALL", CL_DEVICE_TYPE_ALL},
};

bool parse_device_type(const char *name, cl_device_type *type) {
    for (size_t i = 0; i < COUNT_OF(device_types); i++) {
        if (strcmp(name, device_types[i].name) == 0 ||
            strcmp(name, device_types[i].constant) == 0) {
            *type = device_types[i].type;
            return true;
        }
    }
    return false;
}

/* Returns the index in device_types of the first type in `types`, or that of "all" for none. */
static size_t find_type_index(cl_device_type types) {
    size_t index = 0;
    while (index + 1 < COUNT_OF(device_types) && !(types & device_types[index].type)) {
        index++;
    }
    return index;
}

void append_device_type_names(StringBuffer *names, cl_device_type types) {
    for (size_t i = 0; i < COUNT_OF(device_types); i++) {
        if (is_specific_type(device_types[i].type) && types & device_types[i].type) {
            append_format(names, "%s%s", names->length ? "|" : "", device_types[i].constant);
        }
    }
}

bool query_device_text(cl_device_id device, cl_device_info query, const char *call,
                       StringBuffer *value, StringBuffer *error) {
    size_t size = 0;
    if (!check_cl_status(clGetDeviceInfo(device, query, 0, NULL, &size), call, error)) {
        return false;
    }
    char *raw = allocate_zeroed(size + 1, 1);
    const bool ok = check_cl_status(clGetDeviceInfo(device, query, size, raw, NULL), call, error);
    append_sanitized(value, raw, NULL);
    free(raw);
    return ok;
}

/* The functions below report a failed query only by appending to `error`. */

static int get_platforms(cl_platform_id platforms[MAX_PLATFORMS], StringBuffer *error) {
    cl_uint count = 0;
    const cl_int status = clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    check_cl_status(status == CL_PLATFORM_NOT_FOUND_KHR ? CL_SUCCESS : status, "clGetPlatformIDs",
                    error);
    return status == CL_SUCCESS ? (int)MIN(count, (cl_uint)MAX_PLATFORMS) : 0;
}

static int get_devices(cl_platform_id platform, cl_device_type type,
                       cl_device_id devices[MAX_DEVICES], StringBuffer *error) {
    cl_uint count = 0;
    const cl_int status = clGetDeviceIDs(platform, type, MAX_DEVICES, devices, &count);
    /* CL_DEVICE_TYPE_CUSTOM is invalid before OpenCL 1.2. */
    const bool has_none = status == CL_DEVICE_NOT_FOUND ||
                          (status == CL_INVALID_DEVICE_TYPE && type == CL_DEVICE_TYPE_CUSTOM);
    check_cl_status(has_none ? CL_SUCCESS : status, "clGetDeviceIDs", error);
    return status == CL_SUCCESS ? (int)MIN(count, (cl_uint)MAX_DEVICES) : 0;
}

static cl_device_type get_device_types(cl_device_id device, StringBuffer *error) {
    cl_device_type types = 0;
    QUERY_VALUE(device, CL_DEVICE_TYPE, types, error);
    return types;
}

static void describe_platform(cl_platform_id platform, StringBuffer *text, StringBuffer *error) {
    char name[1024] = "";
    CL_CALL(error, clGetPlatformInfo, platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    append_sanitized(text, name, NULL);
}

static void describe_device(cl_platform_id platform, cl_device_id device, StringBuffer *text,
                            StringBuffer *error) {
    QUERY_TEXT(device, CL_DEVICE_NAME, text, error);
    append_format(text, "; ");
    QUERY_TEXT(device, CL_DEVICE_VENDOR, text, error);
    append_format(text, "; ");
    describe_platform(platform, text, error);
}

bool list_devices(StringBuffer *listing) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_device_id devices[MAX_DEVICES];
    StringBuffer error = {0};
    const int platform_count = get_platforms(platforms, &error);
    bool has_device = false;
    for (int p = 0; p < platform_count; p++) {
        const int count = get_devices(platforms[p], CL_DEVICE_TYPE_ALL, devices, &error);
        for (int d = 0; d < count; d++) {
            append_format(listing, "  pid%d id%d  %s: ", p, d,
                          device_types[find_type_index(get_device_types(devices[d], &error))].name);
            describe_device(platforms[p], devices[d], listing, &error);
            append_format(listing, "\n");
            has_device = true;
        }
        if (count == 0) {
            append_format(listing, "  pid%d      no device: ", p);
            describe_platform(platforms[p], listing, &error);
            append_format(listing, "\n");
        }
    }
    const bool has_error = error.length > 0;
    if (has_error) {
        append_format(listing, "  this list may be incomplete: %s\n", error.data);
    } else if (platform_count == 0) {
        append_format(listing,
                      "  no OpenCL platform: install a driver, or check OCL_ICD_VENDORS\n");
    }
    free_string(&error);
    return has_device && !has_error;
}

/* The device's own type decides, since clGetDeviceIDs may ignore the type that it is given. */
static bool matches_request(const DeviceRequest *request, cl_platform_id platform,
                            cl_device_id device, StringBuffer *error) {
    if (is_specific_type(request->type) && !(get_device_types(device, error) & request->type)) {
        return false;
    }
    if (!request->text) {
        return true;
    }
    StringBuffer description = {0};
    describe_device(platform, device, &description, error);
    const bool matches = contains_ignoring_case(get_string(&description), request->text);
    free_string(&description);
    return matches;
}

static int find_index_among_all(cl_platform_id platform, cl_device_id device, StringBuffer *error) {
    cl_device_id devices[MAX_DEVICES];
    const int count = get_devices(platform, CL_DEVICE_TYPE_ALL, devices, error);
    int index = 0;
    while (index < count && devices[index] != device) {
        index++;
    }
    return index;
}

/* Returns whether the platform has a device of the requested type and name. The search ends there,
 * so that a device index never selects another platform. Sets found->id only if the index matches.
 */
static bool search_platform(const DeviceRequest *request, cl_platform_id platform,
                            DeviceAddress *found, StringBuffer *error) {
    cl_device_id devices[MAX_DEVICES];
    int count = get_devices(platform, request->type, devices, error);
    /* Search all devices if one is selected by index or name, or if the platform has no default. */
    if (request->type == CL_DEVICE_TYPE_DEFAULT &&
        (count == 0 || request->device_index >= 0 || request->text)) {
        count = get_devices(platform, CL_DEVICE_TYPE_ALL, devices, error);
    }
    bool has_match = false;
    for (int d = 0; d < count && !found->id; d++) {
        const bool matches = matches_request(request, platform, devices[d], error);
        has_match |= matches;
        if (matches && (request->device_index < 0 || request->device_index == d)) {
            found->id = devices[d];
            found->types = get_device_types(found->id, error);
            found->device_index = request->type == CL_DEVICE_TYPE_CUSTOM
                                      ? d
                                      : find_index_among_all(platform, found->id, error);
        }
    }
    return has_match;
}

static void describe_request(const DeviceRequest *request, StringBuffer *text) {
    if (is_specific_type(request->type)) {
        append_format(text, " of type %s", device_types[find_type_index(request->type)].name);
    }
    if (request->device_index >= 0) {
        append_format(text, " with index %d", request->device_index);
    }
    if (request->platform_index >= 0) {
        append_format(text, " on platform %d", request->platform_index);
    }
    if (request->text) {
        append_format(text, " that matches \"");
        append_sanitized(text, request->text, NULL);
        append_format(text, "\"");
    }
}

bool find_device(const DeviceRequest *request, DeviceAddress *found, StringBuffer *error) {
    cl_platform_id platforms[MAX_PLATFORMS];
    const int platform_count = get_platforms(platforms, error);
    *found = (DeviceAddress){0};
    bool is_search_done = false;
    for (int p = 0; p < platform_count && !is_search_done; p++) {
        if (request->platform_index < 0 || request->platform_index == p) {
            found->platform_index = p;
            is_search_done = search_platform(request, platforms[p], found, error);
        }
        /* The failed query may have hidden the device that would otherwise run. */
        if (error->length) {
            append_format(error, " on platform %d; pidN selects another platform", p);
            is_search_done = true;
        }
    }
    if (found->id && !error->length) {
        return true;
    }
    if (!error->length) {
        append_format(error, "there is no OpenCL device");
        describe_request(request, error);
    }
    append_format(error, ". Found:\n");
    list_devices(error);
    return false;
}
