/* Trivial kernels that read a compiler constant or test that the device works. */
#ifndef PLUMBLINE_PROBE_H
#define PLUMBLINE_PROBE_H

#include "test_common/execute/program_builder.h"

/* Asks the device's compiler for FP_ILOGB0 and FP_ILOGBNAN. */
bool read_ilogb_macros(Device *device, ProgramBuilder *program_builder, StringBuffer *error);

/* Returns false if the device is lost: it can no longer build, launch or copy. Thread-safe. */
bool probe_device(const Device *device, ProgramBuilder *program_builder, StringBuffer *error);

#endif
