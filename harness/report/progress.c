#include "harness/report/progress.h"

#include <stdio.h>
#include <string.h>
#include <uv.h>

enum { STDOUT_DESCRIPTOR = 1, BAR_CELLS = 20, LABEL_COLUMNS = 32, LINE_COLUMNS = 78 };
_Static_assert(BAR_CELLS + sizeof "[] 100%, 00:00:00 left  " - 1 + LABEL_COLUMNS <= LINE_COLUMNS,
               "clear_progress_bar must erase the entire line");

static const double BAR_INTERVAL_SECONDS = 0.2;
static const double LOG_INTERVAL_SECONDS = 30.0;

void start_progress(Progress *progress, uint64_t total_count) {
    const double now = get_seconds();
    *progress = (Progress){.is_terminal = uv_guess_handle(STDOUT_DESCRIPTOR) == UV_TTY,
                           .total_count = total_count,
                           .start_time = now,
                           .last_print_time = now};
}

void advance_progress(Progress *progress, const char *label) {
    progress->done_count++;
    const double now = get_seconds();
    const double interval = progress->is_terminal ? BAR_INTERVAL_SECONDS : LOG_INTERVAL_SECONDS;
    if (now - progress->last_print_time < interval) {
        return;
    }
    progress->last_print_time = now;
    const double fraction =
        (double)progress->done_count / (double)MAX(progress->total_count, progress->done_count);
    const long seconds_left =
        (long)MIN((now - progress->start_time) * (1 - fraction) / fraction, 1e9);
    const int percent = (int)(100 * fraction);
    /* Below 1% the first build dominates the elapsed time, so there is no estimate. */
    char status[48] = "  0%, starting";
    if (percent > 0) {
        snprintf(status, sizeof status, "%3d%%, %ld:%02ld:%02ld left", percent, seconds_left / 3600,
                 seconds_left / 60 % 60, seconds_left % 60);
    }
    if (progress->is_terminal) {
        char bar[BAR_CELLS + 1] = "";
        memset(bar, '#', (size_t)(fraction * BAR_CELLS));
        printf("\r[%-*s] %s  %-*.*s", BAR_CELLS, bar, status, LABEL_COLUMNS, LABEL_COLUMNS, label);
        progress->is_bar_drawn = true;
    } else {
        printf("     %s: in %s\n", status, label);
    }
    fflush(stdout);
}

void clear_progress_bar(Progress *progress) {
    if (progress->is_bar_drawn) {
        printf("\r%*s\r", LINE_COLUMNS, "");
        progress->is_bar_drawn = false;
    }
}
