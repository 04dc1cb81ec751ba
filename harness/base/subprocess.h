/* Runs a child process. */
#ifndef PLUMBLINE_SUBPROCESS_H
#define PLUMBLINE_SUBPROCESS_H

#include "harness/base/string_buffer.h"

/* Runs the NULL-terminated `argv` without a shell, and waits. The child's output goes to the
 * temporary file `output_path`, and on failure is appended to `error`. */
bool run_program(const char *const *argv, const char *output_path, StringBuffer *error);

#endif
