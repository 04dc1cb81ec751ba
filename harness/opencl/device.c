#include "harness/opencl/device.h"

#include <stdlib.h>
#include <string.h>

#include <CL/cl_ext.h>

#define QUERY(device, name, value, error)                                                          \
    check_cl_status(clGetDeviceInfo((device)->address.id, name, sizeof(value), &(value), NULL),    \
                    "clGetDeviceInfo(" #name ")", error)

/* If `is_optional`, the device may return CL_INVALID_VALUE, which leaves `value` unchanged.
 * Any other status is an error. */
#define QUERY_OPTIONAL(device, name, value, is_optional, error)                                    \
    check_optional_query(                                                                          \
        clGetDeviceInfo((device)->address.id, name, sizeof(value), &(value), NULL), is_optional,   \
        "clGetDeviceInfo(" #name ")", error)

/* Debian 12's CL/cl_ext.h lacks cl_ext_float_atomics. */
#ifndef CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT
#define CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT 0x4231
#define CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT 0x4232
#define CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT 0x4233
#define CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT (1 << 1)
#define CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT (1 << 2)
#define CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT (1 << 17)
#define CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT (1 << 18)
#endif

typedef struct NamedBit {
    cl_bitfield mask;
    const char *name;
} NamedBit;

static bool check_optional_query(cl_int status, bool is_optional, const char *call,
                                 StringBuffer *error) {
    return check_cl_status(is_optional && status == CL_INVALID_VALUE ? CL_SUCCESS : status, call,
                           error);
}

static bool contains_token(const char *list, const char *token) {
    const size_t length = strlen(token);
    for (const char *match = strstr(list, token); match; match = strstr(match + 1, token)) {
        if ((match == list || match[-1] == ' ') &&
            (match[length] == ' ' || match[length] == '\0')) {
            return true;
        }
    }
    return false;
}

bool has_feature(const Capabilities *capabilities, const char *name) {
    return contains_token(capabilities->features, name);
}

/* Returns 300 for "OpenCL 3.0 ...", and 120 for "OpenCL C 1.2 ...". */
static int parse_version(const StringBuffer *text) {
    const char *digits = get_string(text) + strcspn(get_string(text), "0123456789");
    char *end = NULL;
    const long major = strtol(digits, &end, 10);
    const long minor = *end == '.' ? strtol(end + 1, NULL, 10) : 0;
    return (int)(100 * MIN(major, 99) + 10 * MIN(minor, 9));
}

static bool read_versions(Device *device, StringBuffer *error) {
    Capabilities *capabilities = &device->capabilities;
    capabilities->version = parse_version(&device->version);
    capabilities->language_version = parse_version(&device->language);
    if (capabilities->version < 100) {
        append_format(error, "CL_DEVICE_VERSION (\"%s\") has no version number",
                      get_string(&device->version));
        return false;
    }
    cl_name_version versions[64] = {{0}};
    if (capabilities->version >= 300 &&
        !QUERY(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS, versions, error)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        const int version = (int)(100 * CL_VERSION_MAJOR(versions[i].version) +
                                  10 * CL_VERSION_MINOR(versions[i].version));
        capabilities->language_version = MAX(capabilities->language_version, version);
    }
    return true;
}

/* A device may reject the query for a type that it lacks. */
static bool read_float_atomics(Device *device, StringBuffer *error) {
    static const int type_bits[] = {32, 64, 16};
    static const NamedBit operations[] = {
        {CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT, "global_atomic_add"},
        {CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT, "global_atomic_min_max"},
        {CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT, "local_atomic_add"},
        {CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT, "local_atomic_min_max"},
    };
    const Capabilities *capabilities = &device->capabilities;
    cl_bitfield supported[COUNT_OF(type_bits)] = {0};
    const bool ok =
        !has_feature(capabilities, "cl_ext_float_atomics") ||
        (QUERY(device, CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT, supported[0], error) &&
         QUERY_OPTIONAL(device, CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, supported[1],
                        !capabilities->has_double, error) &&
         QUERY_OPTIONAL(device, CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, supported[2],
                        !capabilities->has_half, error));
    for (size_t i = 0; i < COUNT_OF(type_bits); i++) {
        for (size_t k = 0; k < COUNT_OF(operations); k++) {
            if (supported[i] & operations[k].mask) {
                append_format(&device->features, " __opencl_c_ext_fp%d_%s", type_bits[i],
                              operations[k].name);
            }
        }
    }
    device->capabilities.features = get_string(&device->features);
    return ok;
}

/* A feature that is mandatory in the device's OpenCL C version is listed too, under the name that
 * it has in the versions where it is optional. */
static bool read_features(Device *device, StringBuffer *error) {
    StringBuffer *features = &device->features;
    const int language = device->capabilities.language_version;
    cl_name_version optional_features[256] = {{0}};
    cl_bitfield dot_products = 0;
    const bool ok =
        QUERY_TEXT(device->address.id, CL_DEVICE_EXTENSIONS, features, error) &&
        ((device->capabilities.version < 210 &&
          !contains_token(get_string(features), "cl_khr_il_program")) ||
         QUERY_TEXT(device->address.id, CL_DEVICE_IL_VERSION, &device->intermediate_languages,
                    error)) &&
        (language < 300 || QUERY(device, CL_DEVICE_OPENCL_C_FEATURES, optional_features, error)) &&
        (!contains_token(get_string(features), "cl_khr_integer_dot_product") ||
         QUERY(device, CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, dot_products, error));
    for (size_t i = 0; i < COUNT_OF(optional_features) && optional_features[i].name[0]; i++) {
        optional_features[i].name[sizeof optional_features[i].name - 1] = '\0';
        append_format(features, " ");
        append_sanitized(features, optional_features[i].name, NULL);
    }
    append_format(features, "%s%s%s%s",
                  language / 100 == 2 ? " " GENERIC_POINTERS
                                        " __opencl_c_work_group_collective_functions"
                                      : "",
                  language >= 310 ? " cl_khr_extended_bit_ops" : "",
                  dot_products & CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR
                      ? " __opencl_c_integer_dot_product_input_4x8bit_packed"
                      : "",
                  dot_products & CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR
                      ? " __opencl_c_integer_dot_product_input_4x8bit"
                      : "");
    if (strstr(get_string(&device->intermediate_languages), "SPIR-V")) {
        append_format(features, " " SPIRV_MODULES);
    }
    device->capabilities.features = get_string(features);
    return ok;
}

static bool read_number_formats(Device *device, StringBuffer *error) {
    Capabilities *capabilities = &device->capabilities;
    StringBuffer profile = {0};
    cl_bool has_images = CL_FALSE;
    const bool ok =
        QUERY_TEXT(device->address.id, CL_DEVICE_PROFILE, &profile, error) &&
        QUERY(device, CL_DEVICE_IMAGE_SUPPORT, has_images, error) &&
        QUERY(device, CL_DEVICE_SINGLE_FP_CONFIG, capabilities->float_config, error) &&
        QUERY_OPTIONAL(device, CL_DEVICE_DOUBLE_FP_CONFIG, capabilities->double_config,
                       capabilities->version < 120 && !has_feature(capabilities, "cl_khr_fp64"),
                       error);
    capabilities->has_images = has_images;
    capabilities->embedded = contains_token(get_string(&profile), "EMBEDDED_PROFILE");
    capabilities->has_half = has_feature(capabilities, "cl_khr_fp16");
    capabilities->has_double =
        has_feature(capabilities, "cl_khr_fp64") || capabilities->double_config != 0;
    capabilities->has_int64 = !capabilities->embedded || capabilities->has_double ||
                              has_feature(capabilities, "cles_khr_int64") ||
                              has_feature(capabilities, "__opencl_c_int64");
    free_string(&profile);
    return ok && (!capabilities->has_half ||
                  QUERY(device, CL_DEVICE_HALF_FP_CONFIG, capabilities->half_config, error));
}

static bool read_limits(Device *device, StringBuffer *error) {
    DeviceLimits *limits = &device->limits;
    size_t items_by_dimension[16] = {0};
    const int version = device->capabilities.version;
    cl_device_type type = 0;
    cl_bool has_unified_memory = CL_FALSE;
    const bool ok =
        QUERY(device, CL_DEVICE_TYPE, type, error) &&
        QUERY(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, limits->allocation_bytes, error) &&
        QUERY(device, CL_DEVICE_ADDRESS_BITS, limits->address_bits, error) &&
        QUERY(device, CL_DEVICE_GLOBAL_MEM_SIZE, limits->global_bytes, error) &&
        QUERY(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, limits->constant_bytes, error) &&
        QUERY(device, CL_DEVICE_LOCAL_MEM_SIZE, limits->local_bytes, error) &&
        QUERY(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, limits->work_group_items, error) &&
        QUERY(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, items_by_dimension, error) &&
        (version < 120 ||
         QUERY(device, CL_DEVICE_PRINTF_BUFFER_SIZE, limits->printf_bytes, error)) &&
        /* Added in OpenCL 1.1, and deprecated by 2.0. */
        QUERY_OPTIONAL(device, CL_DEVICE_HOST_UNIFIED_MEMORY, has_unified_memory,
                       version < 110 || version >= 200, error);
    limits->work_group_items = MIN(limits->work_group_items, items_by_dimension[0]);
    device->is_cpu = type & CL_DEVICE_TYPE_CPU;
    device->fills_on_host = has_unified_memory || version < 120;
    return ok;
}

static bool read_names(Device *device, StringBuffer *error) {
    cl_device_id id = device->address.id;
    return QUERY_TEXT(id, CL_DEVICE_NAME, &device->name, error) &&
           QUERY_TEXT(id, CL_DEVICE_VENDOR, &device->vendor, error) &&
           QUERY_TEXT(id, CL_DEVICE_VERSION, &device->version, error) &&
           QUERY_TEXT(id, CL_DEVICE_OPENCL_C_VERSION, &device->language, error) &&
           QUERY_TEXT(id, CL_DRIVER_VERSION, &device->driver, error);
}

static void release_context(Device *device) {
    if (device->context) {
        CL_CLEAN_UP(clReleaseContext, device->context);
    }
}

bool recreate_context(Device *device, StringBuffer *error) {
    release_context(device);
    cl_int status = CL_SUCCESS;
    device->context = clCreateContext(NULL, 1, &device->address.id, NULL, NULL, &status);
    return check_cl_status(status, "clCreateContext", error);
}

bool open_device(Device *device, const DeviceRequest *request, StringBuffer *error) {
    *device = (Device){0};
    return find_device(request, &device->address, error) && read_names(device, error) &&
           read_versions(device, error) && read_features(device, error) &&
           read_number_formats(device, error) && read_float_atomics(device, error) &&
           read_limits(device, error) && recreate_context(device, error);
}

static const NamedBit fp_config_bits[] = {
    {CL_FP_DENORM, "CL_FP_DENORM"},
    {CL_FP_INF_NAN, "CL_FP_INF_NAN"},
    {CL_FP_ROUND_TO_NEAREST, "CL_FP_ROUND_TO_NEAREST"},
    {CL_FP_ROUND_TO_ZERO, "CL_FP_ROUND_TO_ZERO"},
    {CL_FP_ROUND_TO_INF, "CL_FP_ROUND_TO_INF"},
    {CL_FP_FMA, "CL_FP_FMA"},
    {CL_FP_SOFT_FLOAT, "CL_FP_SOFT_FLOAT"},
    {CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"},
};

const char *get_fp_config_bit_name(cl_device_fp_config config) {
    for (size_t i = 0; i < COUNT_OF(fp_config_bits); i++) {
        if (config & fp_config_bits[i].mask) {
            return fp_config_bits[i].name;
        }
    }
    return "";
}

static void append_fp_config(StringBuffer *tokens, const char *type, cl_device_fp_config config) {
    for (size_t i = 0; i < COUNT_OF(fp_config_bits); i++) {
        if (config & fp_config_bits[i].mask) {
            append_format(tokens, " %s:%s", type, fp_config_bits[i].name);
        }
    }
}

void list_capabilities(const Device *device, StringBuffer *tokens) {
    const Capabilities *capabilities = &device->capabilities;
    append_format(tokens, " %s %s%s%s%s%s", capabilities->features,
                  capabilities->embedded ? "EMBEDDED_PROFILE" : "FULL_PROFILE",
                  capabilities->has_half ? " half" : "", capabilities->has_double ? " double" : "",
                  capabilities->has_int64 ? " int64" : "",
                  capabilities->has_images ? " images" : "");
    append_fp_config(tokens, "half", capabilities->half_config);
    append_fp_config(tokens, "float", capabilities->float_config);
    append_fp_config(tokens, "double", capabilities->double_config);
}

void close_device(Device *device) {
    release_context(device);
    free_string(&device->name);
    free_string(&device->vendor);
    free_string(&device->version);
    free_string(&device->language);
    free_string(&device->driver);
    free_string(&device->features);
    free_string(&device->intermediate_languages);
    free_string(&device->description_path);
}
