/* Directed inputs for the hard cases of particular math functions. */
#ifndef PLUMBLINE_MATH_EDGE_INPUTS_H
#define PLUMBLINE_MATH_EDGE_INPUTS_H

#include "test_common/inputs/directed.h"

/* The first multiples of pi/2, and in each binade the values that come closest to one. */
void add_half_pi_multiples(InputList *list);

/* Integers and half-integers of every magnitude. */
void add_half_integers(InputList *list);

/* Sums, products, quotients and roots at or next to a tie. */
void add_arithmetic_ties(InputList *list);

/* Dividends at or next to a multiple of half the divisor. */
void add_half_divisor_multiples(InputList *list);

/* Bases near 1 with exponents that span the result's range, and negative bases with integer
 * exponents. */
void add_power_edges(InputList *list);

#endif
