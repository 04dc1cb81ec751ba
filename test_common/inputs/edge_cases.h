/* Edge-case generators that several suites use as InputTraits.add_edge_cases. */
#ifndef PLUMBLINE_EDGE_CASES_H
#define PLUMBLINE_EDGE_CASES_H

#include "test_common/inputs/directed.h"

/* For a conversion: the destination type's limits and its ties in every binade, with
 * neighbors. */
void add_conversion_edges(InputList *directed);

/* For x * y + z: addends that cancel the product, or that bring the sum next to a tie. */
void add_multiply_add_edges(InputList *directed);

#endif
