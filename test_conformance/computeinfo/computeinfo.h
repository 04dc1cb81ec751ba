/* The tests of the computeinfo suite. */
#ifndef PLUMBLINE_COMPUTEINFO_H
#define PLUMBLINE_COMPUTEINFO_H

#include "test_common/catalog/catalog.h"

void add_fp_config_test(Catalog *catalog);
void add_constants_test(Catalog *catalog);
void add_hex_literals_test(Catalog *catalog);

#endif
