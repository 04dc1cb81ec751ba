/* Prevents a driver from setting the exit status. A driver runs in the suite's process, so it can
 * call exit(0) in the middle of a run, or replace the status from a destructor. */
#ifndef PLUMBLINE_SUPERVISOR_H
#define PLUMBLINE_SUPERVISOR_H

#include <stddef.h>

/* Call before any OpenCL call or new thread. From then on the exit status is 0 only if
 * end_supervision gets 0, and an early exit prints a closing line with `test_count` failed tests.
 *
 * On Linux the function returns in a child process, while the parent waits and then exits. On other
 * systems, under a debugger, or if a library has already started a thread, it only registers an
 * atexit handler, which _exit bypasses. */
void start_supervision(size_t test_count);

/* Declares the run complete. Returns `exit_status` for main to return, or exits with it. */
int end_supervision(int exit_status);

#endif
