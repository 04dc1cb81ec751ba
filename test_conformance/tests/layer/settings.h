/* Access to the FAULT_* environment variables, which fault_layer.c lists, and to the real
 * driver. */
#ifndef PLUMBLINE_SETTINGS_H
#define PLUMBLINE_SETTINGS_H

#include "harness/opencl/opencl.h"

#include <CL/cl_icd.h>

/* The dispatch table of the driver, or of the next layer. */
extern const cl_icd_dispatch *next_dispatch;

/* Returns the environment variable `name`, or "" if it is not set. */
const char *get_setting(const char *name);

/* Returns whether FAULT_NUMBERS or FAULT_DISCRETE overrides `query`, and if so sets `value`. */
bool find_query_override(cl_device_info query, cl_ulong *value);

/* Whether the device query `limit` is overridden with a value below `amount`. */
bool exceeds_limit(cl_device_info limit, cl_ulong amount);

/* Returns false if `path` cannot be opened. */
bool append_file_content(StringBuffer *content, const char *path);

/* Appends the line "CASE_NAME EVENT" to FAULT_LOG, if that is set. */
void log_event(const char *case_name, const char *event);

#endif
