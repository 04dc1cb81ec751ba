/* Validation of a suite's definition. A failed check exits with a message that names the field,
 * because a malformed table would otherwise cause a crash that looks like a driver bug. */
#ifndef PLUMBLINE_CATALOG_CHECK_H
#define PLUMBLINE_CATALOG_CHECK_H

#include "test_common/catalog/catalog.h"

/* `subject` is the name of a case, a test or a function. */
_Noreturn void reject_definition(const char *subject, const char *format, ...) PRINTF_LIKE(2);

void check_suite(const Suite *suite);
void check_case(const Case *test_case);

/* Checks that the catalog has at least one case, and that case names are unique. */
void check_catalog(const Catalog *catalog);

#endif
