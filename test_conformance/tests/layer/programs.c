#include "test_conformance/tests/layer/programs.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct ProgramEntry {
    cl_program handle;
    cl_program cached; /* created from a binary in FAULT_CACHE, or NULL */
    StringBuffer source;
    struct ProgramEntry *next;
} ProgramEntry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ProgramEntry *entries;

static ProgramEntry *find_entry(cl_program program, bool should_unlink) {
    pthread_mutex_lock(&lock);
    ProgramEntry **link = &entries;
    while (*link && (*link)->handle != program && (*link)->cached != program) {
        link = &(*link)->next;
    }
    ProgramEntry *entry = *link;
    if (entry && should_unlink) {
        *link = entry->next;
    }
    pthread_mutex_unlock(&lock);
    return entry;
}

const char *get_program_source(cl_program program) {
    const ProgramEntry *entry = find_entry(program, false);
    return entry ? get_string(&entry->source) : "";
}

static void replace_all(StringBuffer *source, const char *old_text, const char *new_text) {
    StringBuffer edited = {0};
    const char *remaining = get_string(source);
    for (const char *match; (match = strstr(remaining, old_text));
         remaining = match + strlen(old_text)) {
        append_format(&edited, "%.*s%s", (int)(match - remaining), remaining, new_text);
    }
    append_format(&edited, "%s", remaining);
    free_string(source);
    *source = edited;
}

static StringBuffer apply_edits(const StringBuffer *source) {
    StringBuffer edited = {0};
    StringBuffer edits = {0};
    append_format(&edited, "%s", get_string(source));
    append_format(&edits, "%s\t", get_setting("FAULT_EDITS"));
    for (char *old_text = edits.data; old_text && old_text[0] && old_text[1];) {
        char *new_text = strchr(old_text, '\t') + 1;
        char *end = strchr(new_text, '\t');
        new_text[-1] = *end = '\0';
        replace_all(&edited, old_text, new_text);
        old_text = end + 1;
    }
    free_string(&edits);
    return edited;
}

cl_program CL_API_CALL create_program(cl_context context, cl_uint count, const char **strings,
                                      const size_t *lengths, cl_int *status) {
    ProgramEntry *entry = allocate_zeroed(1, sizeof(ProgramEntry));
    for (cl_uint i = 0; i < count; i++) {
        const size_t length = lengths && lengths[i] ? lengths[i] : strlen(strings[i]);
        append_format(&entry->source, "%.*s", (int)length, strings[i]);
    }
    StringBuffer edited = apply_edits(&entry->source);
    entry->handle = next_dispatch->clCreateProgramWithSource(
        context, 1, (const char *[]){get_string(&edited)}, NULL, status);
    free_string(&edited);
    pthread_mutex_lock(&lock);
    entry->next = entries;
    entries = entry;
    pthread_mutex_unlock(&lock);
    return entry->handle;
}

cl_kernel CL_API_CALL create_kernel(cl_program program, const char *name, cl_int *status) {
    const ProgramEntry *entry = find_entry(program, false);
    return next_dispatch->clCreateKernel(entry && entry->cached ? entry->cached : program, name,
                                         status);
}

/* No suite retains a program, so the first release is the last. */
cl_int CL_API_CALL release_program(cl_program program) {
    ProgramEntry *entry = find_entry(program, true);
    if (entry) {
        if (entry->cached) {
            next_dispatch->clReleaseProgram(entry->cached);
        }
        free_string(&entry->source);
        free(entry);
    }
    return next_dispatch->clReleaseProgram(program);
}

/* The file name is the FNV-1a hash of the edited source, `options`, CL_DEVICE_NAME and
 * CL_DRIVER_VERSION. */
static StringBuffer make_cache_path(const ProgramEntry *entry, cl_device_id device,
                                    const char *options) {
    char name[256] = "";
    char version[256] = "";
    next_dispatch->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    next_dispatch->clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof version, version, NULL);
    StringBuffer key = apply_edits(&entry->source);
    append_format(&key, "\n%s\n%s\n%s", options, name, version);
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < key.length; i++) {
        hash = (hash ^ (uint8_t)key.data[i]) * UINT64_C(0x100000001b3);
    }
    free_string(&key);
    StringBuffer path = {0};
    append_format(&path, "%s/%016" PRIx64, get_setting("FAULT_CACHE"), hash);
    return path;
}

/* An empty file records that the build failed. */
static void save_binary(cl_program program, bool is_built, const char *path) {
    size_t size = 0;
    if (is_built) {
        next_dispatch->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    }
    unsigned char *binary = allocate_zeroed(size + 1, 1);
    StringBuffer temporary_path = {0};
    append_format(&temporary_path, "%s.XXXXXX", path);
    const int file = mkstemp(temporary_path.data);
    if ((is_built && next_dispatch->clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary,
                                                     (void *)&binary, NULL) != CL_SUCCESS) ||
        file < 0 || write(file, binary, size) != (ssize_t)size || close(file) != 0 ||
        rename(temporary_path.data, path) != 0) {
        fatal("cannot save a program binary as %s", path);
    }
    free_string(&temporary_path);
    free(binary);
}

static cl_int load_binary(ProgramEntry *entry, cl_device_id device, const StringBuffer *binary,
                          const char *options) {
    cl_context context = NULL;
    next_dispatch->clGetProgramInfo(entry->handle, CL_PROGRAM_CONTEXT, sizeof(cl_context),
                                    (void *)&context, NULL);
    cl_int status = CL_SUCCESS;
    cl_program cached = next_dispatch->clCreateProgramWithBinary(
        context, 1, &device, &binary->length,
        (const unsigned char *[]){(const unsigned char *)binary->data}, NULL, &status);
    pthread_mutex_lock(&lock);
    entry->cached = cached;
    pthread_mutex_unlock(&lock);
    return cached ? next_dispatch->clBuildProgram(cached, 1, &device, options, NULL, NULL) : status;
}

cl_int build_with_cache(cl_program program, cl_device_id device, const char *options) {
    ProgramEntry *entry = find_entry(program, false);
    if (!entry || !*get_setting("FAULT_CACHE")) {
        return next_dispatch->clBuildProgram(program, 1, &device, options, NULL, NULL);
    }
    StringBuffer path = make_cache_path(entry, device, options);
    StringBuffer binary = {0};
    cl_int status = CL_BUILD_PROGRAM_FAILURE;
    if (!append_file_content(&binary, path.data)) {
        status = next_dispatch->clBuildProgram(program, 1, &device, options, NULL, NULL);
        if (status == CL_SUCCESS || status == CL_BUILD_PROGRAM_FAILURE) {
            save_binary(program, status == CL_SUCCESS, path.data);
        }
    } else if (binary.length) {
        status = load_binary(entry, device, &binary, options);
    }
    free_string(&binary);
    free_string(&path);
    return status;
}
