/* cmocka, after the headers that it needs. */
#ifndef PLUMBLINE_UNIT_H
#define PLUMBLINE_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* For tests that need no state. */
#define UNIT_TEST(name)                                                                            \
    static void name##_body(void);                                                                 \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        name##_body();                                                                             \
    }                                                                                              \
    static void name##_body(void)

#endif
