/* Converts a row of a table of floating-point functions into Operations. */
#ifndef PLUMBLINE_MATH_OPERATIONS_H
#define PLUMBLINE_MATH_OPERATIONS_H

#include "test_common/builtins/math_functions.h"

/* The number of leading floating_types for which `function` exists. */
size_t get_type_count(const Function *function);

Operation make_math_operation(const Function *function, Type type);

/* Adds the routes of the most recently added plain case. */
void add_function_routes(Catalog *catalog, const Function *function);

const Function *find_function(const char *name);

#endif
