/* Console output. Vendors' scripts parse these lines, so they keep the Khronos CTS's formats. */
#ifndef PLUMBLINE_CONSOLE_H
#define PLUMBLINE_CONSOLE_H

#include "harness/report/report.h"

void print_run_header(const Options *options, const Device *device, unsigned thread_count);
void print_test_start(const TestLabel *test);
void print_case(const Options *options, size_t number, const CaseRecord *record);
void print_test_end(const TestLabel *test, Verdict verdict);
void print_warning_count(size_t case_count);
void print_unfinished_count(size_t case_count);
void print_device_loss(const DeviceLoss *loss);
void print_unattributed_loss(const Options *options, const char *reason);
void print_summary(const char *noun, const size_t by_verdict[VERDICT_FAIL + 1], bool always_counts);

/* The closing line of a command that was rejected, or of a process that ended early. */
void print_failed_summary(size_t test_count);

#endif
