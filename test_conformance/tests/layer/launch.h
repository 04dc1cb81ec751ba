/* The arguments of one clEnqueueNDRangeKernel call, and the test case that it belongs to. */
#ifndef PLUMBLINE_LAUNCH_H
#define PLUMBLINE_LAUNCH_H

#include "test_conformance/tests/layer/numbers.h"
#include "test_conformance/tests/layer/settings.h"

/* A plane is the array of one operand or result. Planes 0 to 2 are the operands x, y and z. */
enum { RESULT_PLANE = 3, SECOND_RESULT_PLANE, PLANE_COUNT };

enum { MAX_ARGUMENTS = 16 };

typedef struct KernelArgument {
    size_t size;
    bool is_local;
    union {
        cl_mem buffer;
        cl_uint8 parameters;
    } value;
} KernelArgument;

typedef struct Launch {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    const size_t *offset;
    const size_t *global_size;
    const size_t *local_size;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
    const KernelArgument *arguments;

    /* Set by identify_launch. */
    const char *source; /* starts at the kernel's name; "" for a SPIR-V module */
    char name[96];
    bool calls_printf;
    cl_mem input_buffer;
    cl_mem output_buffer;
    cl_uint8 params;
    ElementType types[PLANE_COUNT]; /* zeroed for an unused plane */
    size_t width;
    size_t stride; /* lanes stored for each call, with padding */
    size_t lane_count;
} Launch;

/* Parses the kernel's source and arguments into `launch`. Returns false if the kernel belongs to no
 * test case. */
bool identify_launch(Launch *launch);

/* Whether `source` contains exactly one case, and that case has already been launched. */
bool is_rebuild(const char *source);

cl_int enqueue_launch(const Launch *launch);

/* Returns a host copy of `plane`, which the caller must free. */
uint8_t *read_plane(const Launch *launch, int plane);
void write_plane(const Launch *launch, int plane, const uint8_t *data);

#endif
