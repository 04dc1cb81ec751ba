#include "test_conformance/tests/layer/settings.h"

#include <stdio.h>
#include <stdlib.h>

const cl_icd_dispatch *next_dispatch;

const char *get_setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

bool find_query_override(cl_device_info query, cl_ulong *value) {
    for (const char *cursor = get_setting("FAULT_NUMBERS"); *cursor;) {
        char *end = NULL;
        const unsigned long listed_query = strtoul(cursor, &end, 0);
        *value = strtoull(end + 1, &end, 0);
        if (listed_query == query) {
            return true;
        }
        cursor = end;
    }
    *value = query == CL_DEVICE_TYPE ? CL_DEVICE_TYPE_GPU : CL_FALSE;
    return *get_setting("FAULT_DISCRETE") &&
           (query == CL_DEVICE_TYPE || query == CL_DEVICE_HOST_UNIFIED_MEMORY);
}

bool exceeds_limit(cl_device_info limit, cl_ulong amount) {
    cl_ulong reported_limit = 0;
    return find_query_override(limit, &reported_limit) && amount > reported_limit;
}

bool append_file_content(StringBuffer *content, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return false;
    }
    char block[16384];
    while (!feof(file) && !ferror(file)) {
        append_bytes(content, block, fread(block, 1, sizeof block, file));
    }
    fclose(file);
    return true;
}

void log_event(const char *case_name, const char *event) {
    const char *path = get_setting("FAULT_LOG");
    if (!*path) {
        return;
    }
    FILE *log = fopen(path, "a");
    if (!log) {
        fatal("cannot append to FAULT_LOG, %s", path);
    }
    fprintf(log, "%s %s\n", case_name, event);
    fclose(log);
}
