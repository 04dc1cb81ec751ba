/* Comparison and matching of names. */
#ifndef PLUMBLINE_STRING_MATCH_H
#define PLUMBLINE_STRING_MATCH_H

#include "harness/base/base.h"

/* In `pattern`, '*' matches any sequence of characters and '?' any one character. */
bool matches_pattern(const char *pattern, const char *name);

/* For qsort, on an array of `const char *`. */
int compare_strings(const void *a, const void *b);

bool contains_ignoring_case(const char *text, const char *substring);

/* Finds the candidate with the least edit distance from a mistyped name. Set `typed`, then call
 * add_match_candidate for each candidate. */
typedef struct ClosestMatch {
    const char *typed;
    const char *best;
    size_t distance;
} ClosestMatch;

void add_match_candidate(ClosestMatch *closest, const char *candidate);

#endif
