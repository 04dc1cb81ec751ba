/* The values that a printf conversion may print, and the parser of its output. A `specifier` is a
 * conversion specification without the % and the length modifier, such as "+8.2f". */
#ifndef PLUMBLINE_NUMBER_PARSER_H
#define PLUMBLINE_NUMBER_PARSER_H

#include "test_common/exact.h"

/* Floating-point output is parsed as double. The specification names no rounding mode, and the
 * Khronos CTS requires the device's default. */
ExactFunction exact_printed;

/* Applies only to floating-point conversions. */
void add_rounding_waivers(Operation *operation);

/* Parses `text` into `value`. Returns whether formatting `value` with `specifier` can produce
 * `text`. */
bool parse_number_string(const char *specifier, Type type, const char *text, Bits *value);

#endif
