/* Exact reference results, computed with MPFR and independent of the host's floating point. */
#ifndef PLUMBLINE_EXACT_H
#define PLUMBLINE_EXACT_H

#include "test_common/accuracy/accuracy_spec.h"

/* Must follow <stdint.h>, or mpfr.h does not declare its intmax_t functions. */
#include <mpfr.h>

/* Inexact values are rounded to odd at EXACT_PRECISION bits. Comparing such a value with a
 * narrower type, or rounding it to one, gives the same result as the infinitely precise value. */
enum { EXACT_PRECISION = 128, MAX_ANSWERS = 36 };

/* The inputs and outputs of an ExactFunction. An answer is one acceptable exact value for each
 * result of the call. Most functions add one answer; min(+0, -0), for example, has two. */
struct Evaluation {
    const AccuracySpec *accuracy;
    Bits operands[MAX_OPERANDS];
    Bits actual[MAX_RESULTS];
    Vectors vectors; /* for a call that mixes lanes; set before calling evaluate */
    mpfr_t x, y, z;
    /* An absolute tolerance, initially 0. The oracle adds it to the ulp limit, or uses it as the
     * entire bound if Tolerance.computed is set. Infinity means that the result is unspecified. */
    mpfr_t extra_tolerance;
    mpfr_t scratch;
    bool is_prescribed; /* initially false; set if the answer is prescribed on this device */
    int answer_count;
    mpfr_t answers[MAX_ANSWERS][MAX_RESULTS];
};

void init_evaluation(Evaluation *evaluation);
void free_evaluation(Evaluation *evaluation);

/* Calls accuracy->exact. `actual` is read only by functions with too many valid results to
 * list. */
void evaluate(Evaluation *evaluation, const AccuracySpec *accuracy,
              const Bits operands[MAX_OPERANDS], const Bits actual[MAX_RESULTS]);

/* Appends an answer, and returns its array of results for the caller to set. */
mpfr_t *add_answer(Evaluation *evaluation);

void add_constant_answer(Evaluation *evaluation, double value);

/* Converts `value`, which an MPFR function computed with MPFR_RNDZ, to round-to-odd. `ternary`
 * is that function's return value. */
void round_to_odd(mpfr_t value, int ternary);

void set_from_bits(mpfr_t value, Type type, Bits bits);

/* Conversions to integer types saturate, and convert NaN to 0. */
Bits round_to_bits(Type type, const mpfr_t value, RoundingMode mode);

/* Returns log2(ulp(value)) for a finite `value`, using the specification's definition of ulp. */
long get_ulp_exponent(Type type, const mpfr_t value);

bool is_below_normal(Type type, const mpfr_t value);
bool is_beyond_largest(Type type, const mpfr_t value);

/* Exact functions that more than one suite uses. */
ExactFunction exact_identity;
ExactFunction exact_unfused;
ExactFunction exact_fused_or_not;

#endif
