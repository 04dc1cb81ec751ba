/* Rechecks inconclusive lanes with flushed operands or another rounding mode. Internal to verify/.
 */
#ifndef PLUMBLINE_FLUSH_VARIANTS_H
#define PLUMBLINE_FLUSH_VARIANTS_H

#include "test_common/verify/fast_check.h"

/* Rechecks the inconclusive lanes in `eligible_mask` with other operands or another rounding
 * mode. Returns the number of lanes that remain inconclusive. */
unsigned try_variant(FastCheck *fast_check, const void *const operands[MAX_OPERANDS],
                     RoundingMode mode, bool uses_host_flush, uint8_t *eligible_mask);

/* Flushes all operands first, as most devices do, and then each subset. sign_mode 0 keeps the
 * signs, 1 uses +0 and 2 uses -0. Other sign combinations are left to the oracle. */
unsigned try_flush_variants(FastCheck *fast_check, RoundingMode mode, unsigned remaining);

#endif
