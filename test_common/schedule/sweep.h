/* Runs a catalog's cases on a thread pool: builds, launches, verifies and reports each in order. */
#ifndef PLUMBLINE_SWEEP_H
#define PLUMBLINE_SWEEP_H

#include "harness/report/report.h"
#include "test_common/catalog/catalog.h"

void run_sweep(const Suite *suite, const Options *options, const Catalog *catalog, Device *device,
               Report *report);

#endif
