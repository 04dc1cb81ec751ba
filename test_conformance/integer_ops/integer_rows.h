/* The tables of integer operators and built-ins. Each row becomes a case for every type. */
#ifndef PLUMBLINE_INTEGER_ROWS_H
#define PLUMBLINE_INTEGER_ROWS_H

#include "test_common/suite/routes.h"

typedef enum IntegerFlag {
    PROMOTES_SHIFT = 1,   /* a shift: a scalar char or short is promoted to int */
    PROMOTES_PRODUCT = 2, /* a product of scalar ushorts is an int, which can overflow */
    FACTORS_HAVE_24_BITS = 4,
    WIDENS = 8, /* the result is twice as wide, so there is no 64-bit overload */
    DIVIDES = 16,
    WRAPS_BELOW_INT = 32, /* the Khronos CTS requires signed overflow to wrap in char and short */
    ALWAYS_WRAPS = 64     /* the same, in every type */
} IntegerFlag;

typedef struct IntegerRow {
    const char *name; /* the name of the test, or of the variant within a test */
    /* One letter per operand, '>', then one per result. t is the type under test; s and u are the
     * signed and unsigned types of its size; w is twice as wide; f is a scalar ushort that holds a
     * bit field's offset and count. */
    const char *signature;
    const char *call;
    const FastReference *reference;
    ExactFunction *exact;
    const FastReference *undefined;
    Routing routing;
    unsigned flags; /* a set of IntegerFlag */
    int language_version;
    const char *feature;
    void (*write_body)(StringBuffer *source, const Call *call);
} IntegerRow;

/* Each table ends with a row whose name is NULL. */
extern const IntegerRow arithmetic_rows[], logic_rows[], shift_rows[], comparison_rows[];
extern const IntegerRow assignment_rows[], builtin_rows[];
extern const IntegerRow increment_rows[], decrement_rows[], unary_rows[];
extern const IntegerRow extract_rows[];

#endif
