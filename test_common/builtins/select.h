/* The cases of select, shared by the select and relationals suites. */
#ifndef PLUMBLINE_SELECT_H
#define PLUMBLINE_SELECT_H

#include "test_common/catalog/catalog.h"

/* Adds the vector and scalar cases for one operand type and mask signedness to the latest test. */
void add_select(Catalog *catalog, Type type, bool mask_is_signed);

/* Makes a flushed subnormal result a warning that blocks certification. For an operation that only
 * copies values of its first operand's type: the Khronos CTS compares those bit for bit, even on a
 * device without CL_FP_DENORM. */
void require_unflushed_moves(Operation *operation);

#endif
