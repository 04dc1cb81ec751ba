/* An open device and its queried properties. */
#ifndef PLUMBLINE_DEVICE_H
#define PLUMBLINE_DEVICE_H

#include "harness/opencl/compilation.h"
#include "harness/opencl/device_search.h"

/* The properties that decide which results are allowed. Versions are 100 * major + 10 * minor. */
typedef struct Capabilities {
    bool embedded;
    bool runs_spirv; /* this run compiles to SPIR-V, so that environment's limits apply */
    bool has_half;
    bool has_double;
    bool has_int64;
    bool has_images;
    const char *features; /* extensions and OpenCL C features, separated by spaces */
    int version;
    int language_version; /* the highest OpenCL C version */
    cl_device_fp_config half_config;
    cl_device_fp_config float_config;
    cl_device_fp_config double_config;
    /* The device's FP_ILOGB0 and FP_ILOGBNAN, read by the suites that need them. */
    int32_t ilogb_of_zero;
    int32_t ilogb_of_nan;
} Capabilities;

typedef struct DeviceLimits {
    cl_ulong allocation_bytes;
    cl_ulong global_bytes;
    cl_ulong constant_bytes;
    cl_ulong local_bytes;
    size_t work_group_items;
    size_t printf_bytes; /* 0 before OpenCL 1.2 */
    cl_uint address_bits;
} DeviceLimits;

struct Device {
    DeviceAddress address;
    cl_context context;
    StringBuffer name;
    StringBuffer vendor;
    StringBuffer version;
    StringBuffer language;
    StringBuffer driver;
    StringBuffer features;
    StringBuffer intermediate_languages;
    Capabilities capabilities;
    DeviceLimits limits;
    bool is_cpu;
    bool fills_on_host; /* shares the host's memory, or lacks clEnqueueFillBuffer */
    Compilation compilation;
    StringBuffer description_path; /* for the offline compiler */
};

#define SPIRV_MODULES "SPIR-V"
#define GENERIC_POINTERS "__opencl_c_generic_address_space"

bool has_feature(const Capabilities *capabilities, const char *name);

/* Returns the name of one CL_FP_ bit that is set in `config`, or "" if there is none. */
const char *get_fp_config_bit_name(cl_device_fp_config config);

/* Call close_device even on failure. */
bool open_device(Device *device, const DeviceRequest *request, StringBuffer *error);
void close_device(Device *device);

/* Replaces the context with a new one, on the same cl_device_id. */
bool recreate_context(Device *device, StringBuffer *error);

/* Appends a space and a token for each property that decides which cases run and what passes. */
void list_capabilities(const Device *device, StringBuffer *tokens);

#endif
