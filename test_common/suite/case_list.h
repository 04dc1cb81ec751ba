/* The list of cases and tiles that --cases reads. */
#ifndef PLUMBLINE_CASE_LIST_H
#define PLUMBLINE_CASE_LIST_H

#include "test_common/catalog/catalog.h"

/* Removes from `catalog` the cases that the file `path` does not list, and sets the tiles of the
 * others. A line of "." ends a list on standard input and sets `is_from_runner`; the caller must
 * then call exit_when_input_closes. */
bool keep_listed_cases(Catalog *catalog, const char *path, bool *is_from_runner,
                       StringBuffer *error);

/* Starts a thread that exits the process at the end of standard input, so that a suite that hangs
 * in the driver does not outlive the runner. */
void exit_when_input_closes(void);

#endif
