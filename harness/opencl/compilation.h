/* Creates programs from source, either online or with an offline compiler and its cache. */
#ifndef PLUMBLINE_COMPILATION_H
#define PLUMBLINE_COMPILATION_H

#include "harness/opencl/opencl.h"

typedef enum CompilationMode {
    COMPILE_ONLINE,
    COMPILE_BINARY,
    COMPILE_SPIRV,
    COMPILATION_MODE_COUNT
} CompilationMode;
typedef enum CacheMode {
    CACHE_IF_ABSENT,
    CACHE_FORCE_READ,
    CACHE_OVERWRITE,
    CACHE_DUMP,
    CACHE_MODE_COUNT
} CacheMode;

extern const char *const compilation_modes[COMPILATION_MODE_COUNT];
extern const char *const cache_modes[CACHE_MODE_COUNT];

#define DEFAULT_OFFLINE_COMPILER "cl_offline_compiler"
#define DEFAULT_SPIRV_VALIDATOR "spirv-val"

typedef struct Compilation {
    CompilationMode mode;
    CacheMode cache_mode;
    const char *cache_path;
    const char *compiler;
    const char *validator;
    bool skips_validation;
} Compilation;

typedef struct Device Device;

/* Checks that the device supports the mode, and writes the device description that the offline
 * compiler reads into the cache. */
bool prepare_compilation(Device *device, const Compilation *compilation, StringBuffer *error);

/* Returns a program that is not yet built, or NULL on failure. */
cl_program create_program(const Device *device, const char *source, const char *options,
                          StringBuffer *error);

/* Like create_program, from SPIR-V if `is_il`, and otherwise from a device binary. */
cl_program load_program(const Device *device, const StringBuffer *content, bool is_il,
                        StringBuffer *error);

#endif
