/* Rewrites the operands before a launch and the results after it, as FAULT_PLAN specifies. */
#ifndef PLUMBLINE_REWRITE_H
#define PLUMBLINE_REWRITE_H

#include "test_conformance/tests/layer/plan.h"

/* Launches the kernel, applies `line`, and returns the status of clEnqueueNDRangeKernel. */
cl_int launch_with_rewrite(const Launch *launch, const PlanLine *line);

#endif
