#include "harness/opencl/compilation.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "harness/base/files.h"
#include "harness/base/subprocess.h"
#include "harness/opencl/device.h"

const char *const compilation_modes[COMPILATION_MODE_COUNT] = {"online", "binary", "spir-v"};
const char *const cache_modes[CACHE_MODE_COUNT] = {"compile-if-absent", "force-read", "overwrite",
                                                   "dump-cl-files"};

typedef cl_program(CL_API_CALL *CreateWithIl)(cl_context, const void *, size_t, cl_int *);

static unsigned long compute_checksum(const char *text) {
    return crc32_z(0, (const unsigned char *)text, strlen(text));
}

static bool describe_device(const Device *device, StringBuffer *description, StringBuffer *error) {
    StringBuffer extensions = {0};
    const bool ok = QUERY_TEXT(device->address.id, CL_DEVICE_EXTENSIONS, &extensions, error);
    append_format(description,
                  "# The device that Plumbline is "
                  "testing\nCL_DEVICE_ADDRESS_BITS=%u\nCL_DEVICE_EXTENSIONS=\"%s\"\n",
                  device->limits.address_bits, get_string(&extensions));
    if (device->capabilities.runs_spirv) {
        append_format(description, "CL_DEVICE_IL_VERSION=\"%s\"\n",
                      get_string(&device->intermediate_languages));
    }
    append_format(description,
                  "CL_DEVICE_VERSION=\"%s\"\nCL_DEVICE_IMAGE_SUPPORT=%u\nCL_DEVICE_NAME=\"%s\"\nCL_"
                  "DEVICE_OPENCL_C_FEATURES=\"%s\"\n",
                  get_string(&device->version), (unsigned)device->capabilities.has_images,
                  get_string(&device->name), get_string(&device->features) + extensions.length);
    const bool lacks_spirv =
        device->capabilities.runs_spirv && !has_feature(&device->capabilities, SPIRV_MODULES);
    if (ok && lacks_spirv) {
        append_format(error,
                      "--compilation-mode spir-v requires a device that supports SPIR-V, but "
                      "CL_DEVICE_IL_VERSION is \"%s\"",
                      get_string(&device->intermediate_languages));
    }
    free_string(&extensions);
    return ok && !lacks_spirv;
}

bool prepare_compilation(Device *device, const Compilation *compilation, StringBuffer *error) {
    device->compilation = *compilation;
    device->capabilities.runs_spirv = compilation->mode == COMPILE_SPIRV;
    if (compilation->mode == COMPILE_ONLINE && compilation->cache_mode != CACHE_DUMP) {
        return true;
    }
    StringBuffer description = {0};
    bool ok = describe_device(device, &description, error);
    append_format(&device->description_path, "%s/clDeviceInfo-%08lx.txt", compilation->cache_path,
                  compute_checksum(get_string(&description)));
    ok = ok && (compilation->cache_mode == CACHE_FORCE_READ ||
                (make_directories(compilation->cache_path, error) &&
                 write_file(device->description_path.data, description.data, error)));
    free_string(&description);
    return ok;
}

/* A program's path in the cache has its kernels' names, and checksums of `source` and `options`. */
static void append_cache_path(StringBuffer *path, const Compilation *compilation,
                              const char *source, const char *options) {
    enum { MAX_NAMES_LENGTH = 150 };
    static const char kernel_prefix[] = "kernel void ";
    StringBuffer names = {0};
    for (const char *cursor = source; (cursor = strstr(cursor, kernel_prefix));) {
        cursor += strlen(kernel_prefix);
        append_format(&names, "%.*s.", (int)strcspn(cursor, " ("), cursor);
    }
    append_format(path, "%s/%.*s%08lx.%08lx", compilation->cache_path, MAX_NAMES_LENGTH,
                  get_string(&names), compute_checksum(source), compute_checksum(options));
    free_string(&names);
}

static bool write_cache_file(const StringBuffer *stem, const char *extension, const char *content,
                             StringBuffer *error) {
    StringBuffer path = {0};
    append_format(&path, "%s%s", stem->data, extension);
    const bool ok = write_file(path.data, content, error);
    free_string(&path);
    return ok;
}

/* The result is renamed to `output` only when it is complete and valid, so an interrupted compiler
 * cannot corrupt the cache.
 */
static bool run_offline_compiler(const Device *device, const StringBuffer *stem, const char *output,
                                 const char *options, StringBuffer *error) {
    enum { FIXED_ARGUMENT_COUNT = 6, MAX_ARGUMENT_COUNT = 32 };
    const Compilation *compilation = &device->compilation;
    StringBuffer strings[FIXED_ARGUMENT_COUNT + 1] = {{0}};
    StringBuffer *temporary_output = &strings[0];
    StringBuffer *log_path = &strings[5];
    make_temporary_path(temporary_output, output);
    make_temporary_path(log_path, output);
    append_format(&strings[1], "--mode=%s", compilation_modes[compilation->mode]);
    append_format(&strings[2], "--source=%s.cl", stem->data);
    append_format(&strings[3], "--output=%s", temporary_output->data);
    append_format(&strings[4], "--cl-device-info=%s", device->description_path.data);
    append_format(&strings[FIXED_ARGUMENT_COUNT], "%s ", options);
    const char *argv[MAX_ARGUMENT_COUNT + 1] = {compilation->compiler, strings[1].data,
                                                strings[2].data,       strings[3].data,
                                                strings[4].data,       "--"};
    char *rest = strings[FIXED_ARGUMENT_COUNT].data;
    for (size_t count = FIXED_ARGUMENT_COUNT;
         count < MAX_ARGUMENT_COUNT && *(rest += strspn(rest, " ")); count++) {
        argv[count] = rest;
        rest += strcspn(rest, " ");
        *rest++ = '\0';
    }
    const bool validates = compilation->mode == COMPILE_SPIRV && !compilation->skips_validation;
    const bool ok = run_program(argv, log_path->data, error) &&
                    (!validates || run_program((const char *[]){compilation->validator,
                                                                temporary_output->data, NULL},
                                               log_path->data, error)) &&
                    rename_file(temporary_output->data, output, error);
    remove(temporary_output->data);
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        free_string(&strings[i]);
    }
    return ok;
}

/* Before OpenCL 2.1, clCreateProgramWithIL is an extension. Returns NULL on failure. */
static CreateWithIl find_il_function(const Device *device, StringBuffer *error) {
    if (device->capabilities.version >= 210) {
        return clCreateProgramWithIL;
    }
    cl_platform_id platform = NULL;
    if (!CL_CALL(error, clGetDeviceInfo, device->address.id, CL_DEVICE_PLATFORM,
                 sizeof(cl_platform_id), &platform, NULL)) {
        return NULL;
    }
    const void *address =
        clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR");
    reset_fp_state();
    CreateWithIl function = clCreateProgramWithIL;
    if (address) {
        memcpy(&function, &address, sizeof function);
    }
    return function;
}

cl_program load_program(const Device *device, const StringBuffer *content, bool is_il,
                        StringBuffer *error) {
    const CreateWithIl create_with_il = is_il ? find_il_function(device, error) : NULL;
    if (is_il && !create_with_il) {
        return NULL;
    }
    cl_int status = CL_SUCCESS;
    const unsigned char *bytes = (const unsigned char *)content->data;
    cl_program program = is_il ? create_with_il(device->context, bytes, content->length, &status)
                               : clCreateProgramWithBinary(device->context, 1, &device->address.id,
                                                           &content->length, &bytes, NULL, &status);
    return check_cl_status(status, is_il ? "clCreateProgramWithIL" : "clCreateProgramWithBinary",
                           error)
               ? program
               : NULL;
}

static cl_program create_program_offline(const Device *device, const StringBuffer *stem,
                                         const char *source, const char *options,
                                         StringBuffer *error) {
    const Compilation *compilation = &device->compilation;
    StringBuffer output = {0};
    StringBuffer content = {0};
    StringBuffer ignored_error = {0};
    append_format(&output, compilation->mode == COMPILE_SPIRV ? "%s.spv%u" : "%s", stem->data,
                  device->limits.address_bits);
    bool ok = compilation->cache_mode != CACHE_OVERWRITE &&
              read_file(output.data, &content,
                        compilation->cache_mode == CACHE_FORCE_READ ? error : &ignored_error);
    if (!ok && compilation->cache_mode != CACHE_FORCE_READ) {
        ok = write_cache_file(stem, ".cl", source, error) &&
             write_cache_file(stem, ".options", options, error) &&
             run_offline_compiler(device, stem, output.data, options, error) &&
             read_file(output.data, &content, error);
    }
    cl_program program =
        ok ? load_program(device, &content, compilation->mode == COMPILE_SPIRV, error) : NULL;
    free_string(&output);
    free_string(&content);
    free_string(&ignored_error);
    return program;
}

cl_program create_program(const Device *device, const char *source, const char *options,
                          StringBuffer *error) {
    const Compilation *compilation = &device->compilation;
    const bool dumps_source = compilation->cache_mode == CACHE_DUMP;
    StringBuffer stem = {0};
    cl_program program = NULL;
    if (dumps_source || compilation->mode != COMPILE_ONLINE) {
        append_cache_path(&stem, compilation, source, options);
    }
    const bool ok = !dumps_source || (write_cache_file(&stem, ".cl", source, error) &&
                                      write_cache_file(&stem, ".options", options, error));
    if (ok && compilation->mode != COMPILE_ONLINE) {
        program = create_program_offline(device, &stem, source, options, error);
    } else if (ok) {
        cl_int status = CL_SUCCESS;
        program = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
        program = check_cl_status(status, "clCreateProgramWithSource", error) ? program : NULL;
    }
    free_string(&stem);
    return program;
}
