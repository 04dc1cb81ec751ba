/* The calling thread's rounding and flush-to-zero state. */
#ifndef PLUMBLINE_ROUNDING_MODE_H
#define PLUMBLINE_ROUNDING_MODE_H

#ifdef __cplusplus
extern "C" {
#endif

typedef enum RoundingMode {
    kDefaultRoundingMode,
    kRoundToNearestEven,
    kRoundUp,
    kRoundDown,
    kRoundTowardZero,
    kRoundingModeCount
} RoundingMode;

typedef enum Type {
    kuchar,
    kchar,
    kushort,
    kshort,
    kuint,
    kint,
    khalf,
    kfloat,
    kdouble,
    kulong,
    klong,
    kTypeCount
} Type;

/* Returns the previous mode. The default mode is toward zero for an integer destination and
 * nearest-even for a floating one. */
RoundingMode set_round(RoundingMode mode, Type destination);

/* Never returns kDefaultRoundingMode. */
RoundingMode get_round(void);

/* Sets the hardware to flush subnormal operands and results, and returns the previous flush state.
 * Some hosts cannot flush, so a caller that needs it must also flush in software. */
void *FlushToZero(void);

/* Restores a state that FlushToZero returned. The rounding mode is unchanged. */
void UnFlushToZero(void *previous);

/* Sets round-to-nearest-even, disables flushing and masks all exceptions. A CPU driver runs in the
 * same process, and may leave any of these changed. */
void reset_fp_state(void);

#ifdef __cplusplus
}
#endif

#endif
