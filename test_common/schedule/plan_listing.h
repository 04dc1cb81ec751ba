/* Prints the selected cases and their tile counts, which the runner divides among processes. */
#ifndef PLUMBLINE_PLAN_LISTING_H
#define PLUMBLINE_PLAN_LISTING_H

#include "test_common/catalog/catalog.h"

/* Needs no device, since a case has the same tile count on all of them. */
void print_cases_and_tiles(const Suite *suite, const Options *options, const Catalog *catalog);

#endif
