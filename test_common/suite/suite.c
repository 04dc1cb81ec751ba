#include "test_common/suite/suite.h"

#include <stdio.h>
#include <stdlib.h>

#include "harness/base/files.h"
#include "harness/base/supervisor.h"
#include "harness/report/console.h"
#include "test_common/catalog/catalog_check.h"
#include "test_common/schedule/plan_listing.h"
#include "test_common/schedule/sweep.h"
#include "test_common/suite/case_list.h"
#include "test_common/suite/host_check.h"

/* Writes a label for each test that has a case, in order, and returns their count. */
static size_t label_tests(const Catalog *catalog, TestLabel *labels) {
    size_t count = 0;
    for (size_t i = 0; i < catalog->case_count; i++) {
        const size_t test_index = catalog->cases[i].test;
        if (count == 0 || labels[count - 1].number != test_index) {
            const Test *test = &catalog->tests[test_index];
            labels[count++] = (TestLabel){test->name, test->heading, (unsigned)test_index};
        }
    }
    return count;
}

static int compare_labels(const void *a, const void *b) {
    return strcmp(((const TestLabel *)a)->name, ((const TestLabel *)b)->name);
}

static void list_tests(const Suite *suite, TestLabel *labels, size_t count) {
    if (suite->overall) {
        labels[count++].name = suite->overall;
    }
    qsort(labels, count, sizeof(TestLabel), compare_labels);
    for (size_t i = 0; i < count; i++) {
        printf("\t%s\n", labels[i].name);
    }
}

static int run_on_device(const Suite *suite, const Options *options, const Catalog *catalog,
                         Report *report) {
    Device device = {0};
    StringBuffer error = {0};
    const char *host_fault = find_host_fault(get_simd(options->execution.isa));
    if (host_fault) {
        append_format(
            &error,
            "this host %s at the instruction-set level %s, so it cannot verify a device's results",
            host_fault, isa_names[options->execution.isa]);
    }
    if (!host_fault && open_device(&device, &options->device, &error) &&
        prepare_compilation(&device, &options->compilation, &error) &&
        (!options->report.repro_directory ||
         make_directories(options->report.repro_directory, &error))) {
        run_sweep(suite, options, catalog, &device, report);
    } else {
        report_setup_failure(get_string(&error));
    }
    free_string(&error);
    const int exit_code = close_report(report);
    close_device(&device);
    return exit_code;
}

static int run_selection(const Suite *suite, const Options *options, const Catalog *catalog,
                         bool is_from_runner, StringBuffer *error) {
    TestLabel *labels = allocate_zeroed(catalog->test_count + 1, sizeof(TestLabel));
    const size_t count = label_tests(catalog, labels);
    int exit_code = EXIT_SUCCESS;
    if (options->action == ACTION_LIST) {
        list_tests(suite, labels, count);
    } else if (options->action == ACTION_LIST_CASES) {
        for (size_t i = 0; i < catalog->case_count; i++) {
            puts(catalog->cases[i].name);
        }
    } else if (options->action == ACTION_PLAN) {
        print_cases_and_tiles(suite, options, catalog);
    } else {
        Report *report = open_report(options, suite->overall, labels, count, error);
        exit_code = EXIT_FAILURE;
        if (report) {
            start_supervision(count);
            if (is_from_runner) {
                exit_when_input_closes();
            }
            exit_code = end_supervision(run_on_device(suite, options, catalog, report));
        }
    }
    free(labels);
    return exit_code;
}

/* On EXIT_NOT_COVERED, the runner looks for the test in a Khronos CTS build. */
static int reject_selection(const Suite *suite, StringBuffer *error) {
    if (suite->partial) {
        append_format(error, ". Of Khronos's suite, this one covers %s", suite->partial);
    }
    return suite->partial ? EXIT_NOT_COVERED : EXIT_FAILURE;
}

static int run_action(const Suite *suite, Options *options, StringBuffer *error) {
    if (options->action == ACTION_HELP) {
        print_help(options->command, suite->summary, suite->partial, &suite->dialect);
        return EXIT_SUCCESS;
    }
    if (options->action == ACTION_VERSION) {
        print_version();
        return EXIT_SUCCESS;
    }
    if (options->action == ACTION_LIST_DEVICES) {
        StringBuffer listing = {0};
        const bool ok = list_devices(&listing);
        fputs(get_string(&listing), stdout);
        free_string(&listing);
        return ok ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    Catalog catalog = {0};
    suite->fill(&catalog);
    check_catalog(&catalog);
    bool is_from_runner = false;
    if (suite->parse_suite_arguments) {
        suite->parse_suite_arguments(&catalog, &options->selection.names);
    }
    const int exit_code =
        !select_cases(&catalog, suite->overall, options, error) ? reject_selection(suite, error)
        : !options->selection.cases_path ||
                keep_listed_cases(&catalog, options->selection.cases_path, &is_from_runner, error)
            ? run_selection(suite, options, &catalog, is_from_runner, error)
            : EXIT_FAILURE;
    free_catalog(&catalog);
    return exit_code;
}

int run_suite(const Suite *suite, int argc, char **argv) {
    Options options;
    StringBuffer error = {0};
    check_suite(suite);
    const int exit_code = parse_options(&options, &suite->dialect, argc, argv, &error)
                              ? run_action(suite, &options, &error)
                              : EXIT_FAILURE;
    if (error.length) {
        StringBuffer sanitized = {0};
        append_sanitized(&sanitized, get_string(&error), NULL);
        printf("ERROR: %s\n", get_string(&sanitized));
        free_string(&sanitized);
    }
    /* deqp-runner takes its verdict from the closing line. */
    if (error.length && options.action == ACTION_RUN) {
        print_failed_summary(1);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fatal("cannot write to standard output");
    }
    free_string(&error);
    free_options(&options);
    return exit_code;
}
