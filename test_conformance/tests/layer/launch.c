#include "test_conformance/tests/layer/launch.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "test_conformance/tests/layer/programs.h"

static const char FIRST_CASE_LABEL[] = "case 0: { /* ";

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static StringBuffer launched_names;

static bool was_launched(const char *name, bool is_launching) {
    char key[128];
    snprintf(key, sizeof key, " %.*s ", (int)strcspn(name, " "), name);
    pthread_mutex_lock(&lock);
    const bool found = strstr(get_string(&launched_names), key) != NULL;
    if (!found && is_launching) {
        append_format(&launched_names, "%s", key);
    }
    pthread_mutex_unlock(&lock);
    return found;
}

bool is_rebuild(const char *source) {
    const char *label = strstr(source, FIRST_CASE_LABEL);
    return label && !strstr(source, "case 1: { /* ") &&
           was_launched(label + strlen(FIRST_CASE_LABEL), false);
}

/* A case's body starts with a line for each plane: "... (SPACE TYPE *)(in + at.sPLANE);". */
static void parse_planes(Launch *launch, const char *body) {
    for (const char *line = body; (line = strchr(line + 1, '\n'));) {
        char text[256];
        snprintf(text, sizeof text, "%.*s", (int)strcspn(line + 1, "\n"), line + 1);
        char *cast_end = strstr(text, " *)(");
        const char *offset_slot = strstr(text, " + at.s");
        const int plane = offset_slot ? offset_slot[strlen(" + at.s")] - '0' : PLANE_COUNT;
        if (!cast_end || plane >= PLANE_COUNT) {
            return;
        }
        *cast_end = '\0';
        launch->types[plane] = find_element_type(strrchr(text, ' ') + 1);
    }
}

/* With literal operands, a work-item makes several calls. */
static void parse_body(Launch *launch, const char *start) {
    char *body = strndup(start, (size_t)(strstr(start, "\n        break;\n    }\n") - start));
    parse_planes(launch, body);
    size_t call_count = 0;
    for (const char *call = body; (call = strstr(call + 1, "{ call_"));) {
        call_count++;
    }
    launch->lane_count *= MAX(call_count, 1);
    launch->calls_printf = strstr(body, "printf(") != NULL;
    if (launch->calls_printf) {
        launch->lane_count = launch->params.s[7] * launch->width;
        launch->types[RESULT_PLANE] = (ElementType){0};
    }
    free(body);
}

/* Sets launch->name from the last `start` record in FAULT_RECORDS, which is the current case if the
 * suite has one thread. */
static bool read_started_case(Launch *launch) {
    static FILE *records;
    static char started_case[sizeof launch->name];
    if (!records && *get_setting("FAULT_RECORDS")) {
        records = fopen(get_setting("FAULT_RECORDS"), "r");
    }
    if (!records) {
        return false;
    }
    clearerr(records);
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, records) > 0) {
        (void)sscanf(line, "{\"event\":\"start\",\"case\":\"%95[^\"]", started_case);
    }
    free(line);
    memcpy(launch->name, started_case, sizeof started_case);
    return *started_case != '\0';
}

static bool find_case(Launch *launch) {
    char label[32];
    snprintf(label, sizeof label, "case %u: { /* ", launch->params.s[5]);
    const char *body = strstr(launch->source, label);
    if (!body) {
        return read_started_case(launch);
    }
    body += strlen(label);
    snprintf(launch->name, sizeof launch->name, "%.*s", (int)strcspn(body, " "), body);
    if (strncmp(launch->name, "geom_", 5) == 0 && launch->width == 3) {
        launch->stride = 4;
        launch->lane_count = launch->lane_count / 3 * 4;
    }
    parse_body(launch, body);
    return true;
}

bool identify_launch(Launch *launch) {
    char kernel_name[64] = "";
    cl_program program = NULL;
    next_dispatch->clGetKernelInfo(launch->kernel, CL_KERNEL_FUNCTION_NAME, sizeof kernel_name,
                                   kernel_name, NULL);
    next_dispatch->clGetKernelInfo(launch->kernel, CL_KERNEL_PROGRAM, sizeof(cl_program),
                                   (void *)&program, NULL);
    char label[80];
    snprintf(label, sizeof label, " %s(", kernel_name);
    const char *source = strstr(get_program_source(program), label);
    launch->source = source ? source : "";
    launch->width = launch->stride =
        strtoul(kernel_name + strcspn(kernel_name, "123456789"), NULL, 10);
    launch->lane_count = launch->width;
    for (cl_uint i = 0; i < launch->dimensions; i++) {
        launch->lane_count *= launch->global_size[i];
    }
    /* An image kernel has three dimensions, and one buffer of colors. */
    const bool takes_image = launch->dimensions == 3;
    launch->input_buffer = launch->arguments[0].value.buffer;
    launch->output_buffer = launch->arguments[!takes_image].value.buffer;
    launch->params = takes_image ? (cl_uint8){.s = {0}} : launch->arguments[2].value.parameters;
    if (!launch->width || !find_case(launch)) {
        return false;
    }
    was_launched(launch->name, true);
    char event[64];
    snprintf(event, sizeof event, "launch %zu %zu", launch->lane_count,
             launch->local_size ? *launch->local_size : 0);
    log_event(launch->name, event);
    return true;
}

cl_int enqueue_launch(const Launch *launch) {
    return next_dispatch->clEnqueueNDRangeKernel(
        launch->queue, launch->kernel, launch->dimensions, launch->offset, launch->global_size,
        launch->local_size, launch->wait_count, launch->wait_list, launch->event);
}

static void transfer_plane(const Launch *launch, int plane, uint8_t *destination,
                           const uint8_t *source) {
    const size_t size = launch->lane_count * launch->types[plane].size;
    cl_mem buffer = plane < RESULT_PLANE ? launch->input_buffer : launch->output_buffer;
    const size_t offset = launch->params.s[plane];
    const cl_int status =
        !size         ? CL_SUCCESS
        : destination ? next_dispatch->clEnqueueReadBuffer(launch->queue, buffer, CL_TRUE, offset,
                                                           size, destination, 0, NULL, NULL)
                      : next_dispatch->clEnqueueWriteBuffer(launch->queue, buffer, CL_TRUE, offset,
                                                            size, source, 0, NULL, NULL);
    if (status != CL_SUCCESS) {
        fatal("the layer cannot copy plane %d of %s: error %d", plane, launch->name, status);
    }
}

uint8_t *read_plane(const Launch *launch, int plane) {
    uint8_t *data = allocate_zeroed(launch->lane_count * launch->types[plane].size + 1, 1);
    transfer_plane(launch, plane, data, NULL);
    return data;
}

void write_plane(const Launch *launch, int plane, const uint8_t *data) {
    transfer_plane(launch, plane, NULL, data);
}
