/* Writes the JSON file named by CL_CONFORMANCE_RESULTS_FILENAME. */
#ifndef PLUMBLINE_RESULTS_FILE_H
#define PLUMBLINE_RESULTS_FILE_H

#include "harness/report/report.h"

typedef struct ResultsFile {
    const Options *options;
    const char *overall;
    const TestLabel *tests;
    const Verdict *verdicts;
    size_t count;
} ResultsFile;

Verdict get_overall_verdict(const ResultsFile *results);

/* Returns true without writing if the variable is unset. */
bool write_results_file(const ResultsFile *results, StringBuffer *error);

#endif
