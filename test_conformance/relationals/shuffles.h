/* Swizzles, shuffle and shuffle2. */
#ifndef PLUMBLINE_SHUFFLES_H
#define PLUMBLINE_SHUFFLES_H

#include "test_common/catalog/catalog.h"

void add_shuffle_tests(Catalog *catalog);

#endif
