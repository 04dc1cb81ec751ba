/* The main function of every suite. */
#ifndef PLUMBLINE_SUITE_H
#define PLUMBLINE_SUITE_H

#include "test_common/catalog/catalog.h"

/* Returns the process's exit code. */
int run_suite(const Suite *suite, int argc, char **argv);

#endif
