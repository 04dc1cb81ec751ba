/* MPFR reference models of the built-ins, independent of the references under test. */
#ifndef PLUMBLINE_MODELS_H
#define PLUMBLINE_MODELS_H

#include <stdint.h>

#include <mpfr.h>

#include "harness/base/base.h"

enum { MODEL_PRECISION = 192 };

/* The operands of one call. lane_count is 1 except for geometric functions, and `lane` selects the
 * result lane to compute. */
typedef struct ModelArguments {
    mpfr_t operands[3][4];
    int lane_count;
    int lane;
    double epsilon;
} ModelArguments;

/* Sets `value` to name(x, y), rounded toward zero. Returns false unless `name` is a unary or binary
 * element-wise function. */
bool evaluate_function(const char *name, mpfr_t value, const mpfr_t x, const mpfr_t y);

/* Sets `value` to the result of `name`, rounded toward zero. Sets `error_unit` to the unit of an
 * absolute error limit, or leaves it 0 if the limit is in ulps. */
void evaluate_model(const char *name, ModelArguments *arguments, mpfr_t value, double *error_unit);

#endif
