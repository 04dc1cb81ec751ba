/* The executor whose kernel prints its operands. The results are parsed from the output. */
#ifndef PLUMBLINE_PRINTF_EXECUTOR_H
#define PLUMBLINE_PRINTF_EXECUTOR_H

#include <assert.h>

#include "test_common/execute/executor.h"

/* The smallest lane count of a launch. */
enum { PRINTED_LANES = 3 * BLOCK_LANES };
static_assert(PRINTED_LANES % WIDTH_LCM == 0, "PRINTED_LANES must be a multiple of every width");
static_assert(WIDTH_COUNT * PRINTED_LANES <= GRANULE_LANES,
              "the results of all widths must fit in one plane of the scratch tile");

/* Signature.user_data is the specifier, as defined in number_parser.h. */
extern const Executor printf_executor;

#endif
