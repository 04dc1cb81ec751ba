#include "harness/report/console.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static void print_fp_config(const char *name, bool is_supported, cl_device_fp_config config) {
    if (!is_supported) {
        printf("  %-7s not supported\n", name);
        return;
    }
    printf("  %-7s %s, %s, %s\n", name,
           config & CL_FP_ROUND_TO_NEAREST ? "round to nearest" : "no round to nearest",
           config & CL_FP_DENORM ? "denormals" : "no denormals",
           config & CL_FP_INF_NAN ? "infinities and NaN" : "no infinities or NaN");
}

void print_run_header(const Options *options, const Device *device, unsigned thread_count) {
    const Capabilities *capabilities = &device->capabilities;
    printf("Compute Device Name = %s, Compute Device Vendor = %s, Compute Device Version = %s, "
           "CL C Version = %s\n",
           get_string(&device->name), get_string(&device->vendor), get_string(&device->version),
           get_string(&device->language));
    printf("Driver %s (pid%d id%d), %s profile%s\n", get_string(&device->driver),
           device->address.platform_index, device->address.device_index,
           capabilities->embedded ? "embedded" : "full",
           capabilities->has_int64 ? "" : ", no 64-bit integers");
    print_fp_config("half", capabilities->has_half, capabilities->half_config);
    print_fp_config("float", true, capabilities->float_config);
    print_fp_config("double", capabilities->has_double, capabilities->double_config);
    printf("Plumbline %s, host instruction set %s, %u thread%s, seed %" PRIu64 "\n",
           PLUMBLINE_VERSION, isa_names[options->execution.isa], thread_count,
           thread_count == 1 ? "" : "s", options->inputs.seed);
    if (options->compilation.mode != COMPILE_ONLINE) {
        printf("Kernels are compiled offline, to %s.\n",
               compilation_modes[options->compilation.mode]);
    }
    if (options->selection.has_single_input) {
        puts("--only: one input is verified; the inputs around it run too, but are not verified.");
    } else if (options->selection.tiles.first != 0 || options->selection.tiles.last != UINT64_MAX) {
        puts("--tiles: each verdict covers only the selected tiles of its case.");
    }
}

void print_test_start(const TestLabel *test) {
    printf("%s...\n", test->name);
    if (*test->heading) {
        printf("%u) Testing %s:\n", test->number, test->heading);
    }
    fflush(stdout);
}

void print_test_end(const TestLabel *test, Verdict verdict) {
    static const char *const verdict_texts[] = {"test not supported", "passed", "passed", "FAILED",
                                                "FAILED"};
    _Static_assert(COUNT_OF(verdict_texts) == VERDICT_FAIL + 1, "one text for each Verdict");
    if (*test->heading && is_unsuccessful(verdict)) {
        printf("\t *** %u) %s FAILED **\n", test->number, test->heading);
    }
    printf("%s %s\n", test->name, verdict_texts[verdict]);
}

static void print_values(const char *label, const Values *values) {
    for (int i = 0; i < values->count; i++) {
        const Value *value = &values->items[i];
        printf("  %-8s %s = %s (%s %s)\n", i ? "" : label, value->name, value->number, value->type,
               value->bits);
    }
}

static void print_field(const char *label, const StringBuffer *text) {
    if (text->length) {
        printf("  %-8s %s\n", label, get_string(text));
    }
}

static void print_failure(const CaseRecord *record, const FailureRecord *failure) {
    printf("%s: %s: %s, %s", counts_as_failure(record, failure) ? "ERROR" : "WARNING", record->test,
           get_string(&failure->call), record->type);
    const char *separator = failure->widths & (failure->widths - 1) ? ", widths " : ", width ";
    for (int i = 0; i < WIDTH_COUNT; i++) {
        if (failure->widths >> i & 1) {
            printf("%s%d", separator, get_width(i));
            separator = " ";
        }
    }
    if (failure->same_as) {
        printf(": violates rule %s with the same input and result as %s\n", failure->rule,
               failure->same_as);
        print_field("rerun", &failure->rerun);
        print_field("repro", &failure->reproducer);
        return;
    }
    putchar('\n');
    print_values("input", &failure->inputs);
    print_field("lanes", &failure->lanes);
    print_values("got", &failure->actual);
    print_field("allowed", &failure->allowed);
    printf("  %-8s %s: %s\n", "rule", failure->rule, get_string(&failure->reason));
    if (failure->warning_reason) {
        printf("  %-8s %s%s\n", "warning",
               failure->blocks_certification ? "blocks certification (the Khronos CTS fails this): "
                                             : "",
               failure->warning_reason);
    }
    if (failure->inputs.count) {
        const bool is_lower_bound = record->failed_is_lower_bound || failure->unconfirmed;
        printf("  %-8s %s%" PRIu64 " of %" PRIu64 " inputs\n",
               failure->warning_reason ? "affects" : "failed", is_lower_bound ? "at least " : "",
               failure->count, record->inputs);
    }
    print_field("alone", &failure->isolated_result);
    printf("  %-8s %s%s\n", "route", record->route,
           record->is_khronos_route ? ", which the Khronos CTS also runs"
                                    : "; the Khronos CTS has no equivalent of this case");
    print_field("rerun", &failure->rerun);
    print_field("repro", &failure->reproducer);
}

static const char *get_precision_tag(const char *type) {
    return strcmp(type, "half") == 0     ? "fp16"
           : strcmp(type, "float") == 0  ? "fp32"
           : strcmp(type, "double") == 0 ? "fp64"
                                         : type;
}

static void print_worst_error(const WorstError *worst) {
    const Values *inputs = &worst->inputs;
    if (isfinite(worst->lower_bound)) {
        printf(worst->lower_bound < 1e9 ? "\t%8.2f @ " : "\t%8.2e @ ", worst->lower_bound);
    } else {
        printf("\tinfinite error for the input ");
    }
    printf("%s", inputs->count > 1 ? "{" : "");
    for (int i = 0; i < inputs->count; i++) {
        printf("%s%s", i ? ", " : "", inputs->items[i].number);
    }
    printf("%s", inputs->count > 1 ? "}" : "");
}

static void print_case_details(const Options *options, const CaseRecord *record) {
    const WorstError *worst = &record->worst;
    printf("\t[%s: %" PRIu64 " inputs, %s%" PRIu64 " wrong, limit %s", record->name, record->inputs,
           record->failed_is_lower_bound ? "at least " : "", record->failed,
           get_string(&record->limit));
    if (worst->known && worst->upper_bound > worst->lower_bound * (1 + 1e-6) + 0.005) {
        const double lower_bound = floor(100 * worst->lower_bound) / 100;
        if (isfinite(worst->upper_bound)) {
            printf(", worst error between %.2f and %.2f", lower_bound,
                   ceil(100 * worst->upper_bound) / 100);
        } else {
            printf(", worst error at least %.2f", lower_bound);
        }
    }
    if (options->report.is_verbose) {
        printf(", %" PRIu64 " verified with MPFR, %.2f s, %.2f s on the host", record->oracle_count,
               record->seconds, record->host_seconds);
    }
    puts("]");
}

void print_case(const Options *options, size_t number, const CaseRecord *record) {
    const char *route = strcmp(record->route, "relaxed") == 0 ? "rlx"
                        : strcmp(record->route, "plain") == 0 ? ""
                                                              : record->route;
    printf("%3zu: %15s %s %-3s ....", number, record->test, get_precision_tag(record->type), route);
    if (record->verdict == VERDICT_SKIP) {
        printf("skipped\t[%s: %s]\n", record->name, record->skip_reason);
    } else if (record->verdict == VERDICT_UNFINISHED) {
        printf("unfinished\t[%s: %s]\n", record->name, record->unfinished_reason);
    } else {
        printf("%s", record->verdict == VERDICT_FAIL ? "FAILED"
                     : options->inputs.is_wimpy      ? "Wimp pass"
                                                     : "passed");
        printf("%s", record->verdict == VERDICT_WARNING ? ", with a warning" : "");
        if (record->worst.known) {
            print_worst_error(&record->worst);
        }
        print_case_details(options, record);
    }
    if (record->note) {
        printf("     note: %s\n", record->note);
    }
    for (int i = 0; i < record->failure_count; i++) {
        print_failure(record, &record->failures[i]);
    }
    fflush(stdout);
}

void print_warning_count(size_t case_count) {
    if (case_count) {
        printf("WARNING: %zu sub-test%s passed with a warning; --strict makes warnings fail.\n",
               case_count, case_count == 1 ? "" : "s");
    }
}

void print_unfinished_count(size_t case_count) {
    if (case_count) {
        printf("ERROR: %zu unfinished sub-test%s counted as failed below.\n", case_count,
               case_count == 1 ? " is" : "s are");
    }
}

void print_device_loss(const DeviceLoss *loss) {
    printf("The device was lost %s %s",
           loss->is_repeated ? "again while running only" : "while running", loss->cases[0]);
    if (loss->case_count > 1) {
        printf(" and %zu more", loss->case_count - 1);
    }
    printf(": %s\n", loss->reason);
    fflush(stdout);
}

void print_unattributed_loss(const Options *options, const char *reason) {
    printf("%s: device-lost: the device was lost, but no case reproduced the loss when run in "
           "isolation: %s\n",
           options->report.is_strict ? "ERROR" : "WARNING", reason);
}

void print_failed_summary(size_t test_count) {
    size_t by_verdict[VERDICT_FAIL + 1] = {[VERDICT_FAIL] = MAX(test_count, 1)};
    print_summary("test", by_verdict, true);
}

void print_summary(const char *noun, const size_t by_verdict[VERDICT_FAIL + 1],
                   bool always_counts) {
    const size_t failed = by_verdict[VERDICT_FAIL] + by_verdict[VERDICT_UNFINISHED];
    const size_t counted = failed + by_verdict[VERDICT_PASS] + by_verdict[VERDICT_WARNING];
    const char *outcome = failed ? "FAILED" : "PASSED";
    if (counted == 0) {
        printf("SKIPPED %zu of %zu %ss.\n", by_verdict[VERDICT_SKIP], by_verdict[VERDICT_SKIP],
               noun);
    } else if (counted == 1 && !always_counts) {
        printf("%s %s.\n", outcome, noun);
    } else {
        printf("%s %zu of %zu %ss.\n", outcome, failed ? failed : counted, counted, noun);
    }
}
