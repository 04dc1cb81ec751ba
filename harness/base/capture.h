/* Captures standard output, to read what a driver prints. */
#ifndef PLUMBLINE_CAPTURE_H
#define PLUMBLINE_CAPTURE_H

#include <stdio.h>

#include "harness/base/string_buffer.h"

/* From start_capture to end_capture, every thread's standard output goes to `file`. */
typedef struct Capture {
    FILE *file;
    int saved_stdout;
} Capture;

Capture start_capture(void);
void end_capture(Capture capture, StringBuffer *output);

#endif
