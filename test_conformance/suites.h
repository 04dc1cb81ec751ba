/* Each suite is a library, so that tests can reach its table. */
#ifndef PLUMBLINE_SUITES_H
#define PLUMBLINE_SUITES_H

#include "test_common/catalog/catalog.h"

extern const Suite conversions_suite;
extern const Suite half_suite;
extern const Suite math_brute_force_suite;
extern const Suite contractions_suite;
extern const Suite integer_ops_suite;
extern const Suite commonfns_suite;
extern const Suite geometrics_suite;
extern const Suite relationals_suite;
extern const Suite select_suite;
extern const Suite workloads_suite;
extern const Suite images_suite;
extern const Suite workgroups_suite;
extern const Suite subgroups_suite;
extern const Suite c11_atomics_suite;
extern const Suite bfloat16_suite;
extern const Suite spirv_new_suite;
extern const Suite printf_suite;
extern const Suite computeinfo_suite;

#endif
