/* Enforces the device limits that FAULT_NUMBERS overrides. */
#ifndef PLUMBLINE_DEVICE_LIMITS_H
#define PLUMBLINE_DEVICE_LIMITS_H

#include "test_conformance/tests/layer/launch.h"

/* Returns `object`. If the live memory objects then exceed CL_DEVICE_GLOBAL_MEM_SIZE, releases it,
 * sets `status` and returns NULL. */
cl_mem track_allocation(cl_mem object, cl_int *status);

bool exceeds_image_limits(const cl_image_desc *description);

/* Checks the work-group size, local memory, constant buffers and total parameter size. */
bool exceeds_launch_limits(const Launch *launch);

/* Discards what `launch` printed beyond CL_DEVICE_PRINTF_BUFFER_SIZE. Standard output must be a
 * file that was empty before the launch, as it is in the printf suite. */
void truncate_printf_output(const Launch *launch);

#endif
