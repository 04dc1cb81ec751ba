/* The special values of each type. */
#ifndef PLUMBLINE_SPECIALS_H
#define PLUMBLINE_SPECIALS_H

#include "test_common/catalog/signature.h"

enum { MAX_SPECIALS = 128 };

/* Fills `specials` in descending order of importance, and returns the count. */
size_t list_specials(const Signature *signature, int operand, Bits specials[MAX_SPECIALS]);

/* Returns a constant for which compilers commonly rewrite a call. `index` is below
 * LITERAL_CALLS. */
Bits get_special_literal(Type type, size_t index);

#endif
