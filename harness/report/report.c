#include "harness/report/report.h"

#include <stdlib.h>
#include <string.h>

#include "harness/report/console.h"
#include "harness/report/progress.h"
#include "harness/report/record_stream.h"
#include "harness/report/results_file.h"

static const double ADVANCE_INTERVAL_SECONDS = 1.0;

struct Report {
    const Options *options;
    ResultsFile results;
    Verdict *verdicts;
    RecordStream stream;
    Progress progress;
    double last_advance;
    size_t current_test;
    Verdict current_verdict;
    size_t cases_by_verdict[VERDICT_FAIL + 1];
    size_t ended_case_count;
    StringList unattributed_losses;
    bool has_started;
};

static void free_report(Report *report) {
    close_record_stream(&report->stream);
    free_string_list(&report->unattributed_losses);
    free(report->verdicts);
    free(report);
}

Report *open_report(const Options *options, const char *overall, const TestLabel *tests,
                    size_t test_count, StringBuffer *error) {
    Report *report = allocate_zeroed(1, sizeof(Report));
    report->options = options;
    report->verdicts = allocate_zeroed(test_count, sizeof(Verdict));
    for (size_t i = 0; i < test_count; i++) {
        report->verdicts[i] = VERDICT_FAIL;
    }
    report->results = (ResultsFile){options, overall, tests, report->verdicts, test_count};
    if (!write_results_file(&report->results, error) ||
        !open_record_stream(&report->stream, options->report.records_path, error)) {
        free_report(report);
        return NULL;
    }
    return report;
}

void report_setup_failure(const char *cause) {
    printf("ERROR: %s\nTest failed while initialization\n", cause);
}

static void start_test(Report *report) {
    report->current_verdict = VERDICT_SKIP;
    if (report->current_test < report->results.count) {
        print_test_start(&report->results.tests[report->current_test]);
    }
}

void report_run_start(Report *report, const Device *device, unsigned thread_count,
                      uint64_t tile_count) {
    report->has_started = true;
    print_run_header(report->options, device, thread_count);
    stream_run_start(&report->stream, report->options, device);
    start_progress(&report->progress, tile_count);
    if (report->results.overall) {
        print_test_start(&(TestLabel){.name = report->results.overall, .heading = ""});
    }
    start_test(report);
}

void report_case_start(Report *report, const CaseRecord *record) {
    stream_case(&report->stream, CASE_STARTED, record);
}

void report_build(Report *report, size_t batch, const char *const *cases, size_t count) {
    stream_build(&report->stream, batch, cases, count);
}

bool report_tile_done(Report *report, const char *case_name) {
    advance_progress(&report->progress, case_name);
    return report->stream.file && get_seconds() - report->last_advance >= ADVANCE_INTERVAL_SECONDS;
}

void report_case_advance(Report *report, const CaseRecord *record) {
    report->last_advance = get_seconds();
    stream_case(&report->stream, CASE_ADVANCED, record);
}

void report_case_end(Report *report, const CaseRecord *record) {
    report->cases_by_verdict[record->verdict]++;
    report->current_verdict = MAX(report->current_verdict, record->verdict);
    clear_progress_bar(&report->progress);
    print_case(report->options, ++report->ended_case_count, record);
    stream_case(&report->stream, CASE_ENDED, record);
}

void report_device_loss(Report *report, const DeviceLoss *loss) {
    clear_progress_bar(&report->progress);
    print_device_loss(loss);
    stream_device_loss(&report->stream, loss);
}

void report_unattributed_loss(Report *report, const char *reason) {
    print_unattributed_loss(report->options, reason);
    append_string(&report->unattributed_losses, reason, strlen(reason));
}

Verdict report_test_end(Report *report) {
    const Verdict verdict = report->current_verdict;
    report->verdicts[report->current_test] = verdict;
    print_test_end(&report->results.tests[report->current_test++], verdict);
    start_test(report);
    return verdict;
}

int close_report(Report *report) {
    const ResultsFile *results = &report->results;
    size_t tests_by_verdict[VERDICT_FAIL + 1] = {0};
    for (size_t i = 0; i < results->count; i++) {
        tests_by_verdict[results->verdicts[i]]++;
    }
    Verdict overall = get_overall_verdict(results);
    if (report->has_started && results->overall) {
        print_test_end(&(TestLabel){.name = results->overall, .heading = ""}, overall);
    }
    const StringList *losses = &report->unattributed_losses;
    if (losses->count) {
        /* The losses belong to no test, so with --strict they count as one more failed test. */
        tests_by_verdict[VERDICT_FAIL] += report->options->report.is_strict;
        const Verdict loss_verdict =
            report->options->report.is_strict ? VERDICT_FAIL : VERDICT_WARNING;
        if (loss_verdict > overall) {
            overall = loss_verdict;
        }
    }
    if (report->has_started) {
        print_unfinished_count(report->cases_by_verdict[VERDICT_UNFINISHED]);
        print_warning_count(report->cases_by_verdict[VERDICT_WARNING]);
        print_summary("sub-test", report->cases_by_verdict, report->options->report.always_counts);
    }
    print_summary("test", tests_by_verdict, report->options->report.always_counts);
    stream_run_end(&report->stream, overall, (const char *const *)losses->items, losses->count);

    StringBuffer error = {0};
    const bool is_saved = write_results_file(results, &error);
    if (!is_saved) {
        printf("ERROR: %s\n", get_string(&error));
        print_failed_summary(results->count);
    } else if (report->options->report.results_path.length) {
        printf("Saving results to %s: success!\n",
               get_string(&report->options->report.results_path));
    }
    free_string(&error);
    free_report(report);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fatal("cannot write to standard output");
    }
    return is_saved && !is_unsuccessful(overall) ? EXIT_SUCCESS : EXIT_FAILURE;
}
