/* Shows progress: a bar on a terminal, and otherwise a periodic line. */
#ifndef PLUMBLINE_PROGRESS_H
#define PLUMBLINE_PROGRESS_H

#include "harness/base/base.h"

typedef struct Progress {
    bool is_terminal;
    bool is_bar_drawn;
    uint64_t done_count;
    uint64_t total_count;
    double start_time;
    double last_print_time;
} Progress;

void start_progress(Progress *progress, uint64_t total_count);
void advance_progress(Progress *progress, const char *label);

/* Call before printing anything else. */
void clear_progress_bar(Progress *progress);

#endif
