/* The sweep inputs, which follow the directed inputs: every possible input if the requested
 * count is large enough, and otherwise a weighted random sample. */
#ifndef PLUMBLINE_SWEEP_INPUTS_H
#define PLUMBLINE_SWEEP_INPUTS_H

#include "test_common/inputs/input_spec.h"
#include "test_common/inputs/random.h"
#include "test_common/simd/simd.h"

/* The number of distinct inputs, or UINT64_MAX if they cannot be enumerated in 32 bits. */
uint64_t count_possible_inputs(const InputSpec *spec);

/* Both fill lanes `lane` to `lane + FILL_LANES - 1` of the planes. */
void enumerate_inputs(const Simd *simd, const Signature *signature, uint64_t first_input,
                      void *const planes[MAX_OPERANDS], size_t lane);
void sample_inputs(const Simd *simd, const InputSpec *spec, Random random,
                   void *const planes[MAX_OPERANDS], size_t lane);

#endif
