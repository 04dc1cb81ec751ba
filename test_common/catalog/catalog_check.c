#include "test_common/catalog/catalog_check.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/base/string_match.h"
#include "harness/report/console.h"

void reject_definition(const char *subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("ERROR: the suite is malformed: %s: ", subject);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    print_failed_summary(1);
    exit(EXIT_FAILURE);
}

void check_suite(const Suite *suite) {
    if (!suite->fill || !suite->summary) {
        reject_definition("Suite", ".%s is NULL", suite->fill ? "summary" : "fill");
    }
    if (!suite->dialect.wimpy_factor) {
        reject_definition("Suite", ".dialect.wimpy_factor is 0; PLAIN_DIALECT is a valid .dialect");
    }
}

static void check_range(const Case *test_case, const char *field, long long value, long long min,
                        long long max) {
    if (value < min || value > max) {
        reject_definition(test_case->name, "Operation.%s is %lld, but must be from %lld to %lld",
                          field, value, min, max);
    }
}

#define CHECK_RANGE(field, min, max) check_range(test_case, #field, operation->field, min, max)

static void check_signature(const Case *test_case, const Operation *operation) {
    CHECK_RANGE(operand_count, 1, MAX_OPERANDS);
    CHECK_RANGE(result_count, 1, MAX_RESULTS);
    for (int k = 0; k < MAX_OPERANDS; k++) {
        check_range(test_case, "operands", operation->operands[k], 0, kTypeCount - 1);
    }
    for (int r = 0; r < MAX_RESULTS; r++) {
        check_range(test_case, "results", operation->results[r], 0, kTypeCount - 1);
    }
    CHECK_RANGE(widths, 1, ALL_WIDTHS);
    CHECK_RANGE(kernel.default_widths, 0, ALL_WIDTHS);
    CHECK_RANGE(signature.vector_lanes, 0, MAX_WIDTH);
    CHECK_RANGE(signature.result_lanes, operation->signature.vector_lanes != 0, MAX_WIDTH);
    CHECK_RANGE(signature.operand_mode.scalars, 0, get_all_operands(operation->operand_count));
    CHECK_RANGE(signature.operand_mode.space, GLOBAL, GENERIC);
}

static void check_call(const Case *test_case, const Operation *operation) {
    const char *end = memchr(operation->call, '\0', sizeof operation->call);
    const char *defect = !end                     ? "is too long"
                         : end == operation->call ? "is empty"
                         : end[-1] == '$'         ? "ends with $"
                                                  : NULL;
    if (defect) {
        reject_definition(test_case->name, "Operation.call %s", defect);
    }
}

static void check_accuracy(const Case *test_case, const Operation *operation) {
    if (!operation->exact) {
        reject_definition(test_case->name,
                          "Operation.exact is NULL, but every case needs an exact reference");
    }
    CHECK_RANGE(signature.rounding, kDefaultRoundingMode, kRoundingModeCount - 1);
    for (size_t i = 0; i < COUNT_OF(operation->tolerance.ulps); i++) {
        const double ulps = operation->tolerance.ulps[i];
        if (isnan(ulps) || ulps < 0) {
            reject_definition(test_case->name,
                              "Operation.tolerance.ulps[%zu] is %g, but must be at least 0", i,
                              ulps);
        }
    }
}

static void check_inputs(const Case *test_case, const Operation *operation) {
    CHECK_RANGE(bulk.wimpy, 0, MAX_INPUTS_LOG2);
    CHECK_RANGE(bulk.standard, 0, MAX_INPUTS_LOG2);
    CHECK_RANGE(bulk.exhaustive, 0, MAX_INPUTS_LOG2);
    for (int k = 0; k < operation->operand_count; k++) {
        const Domain *domain = &operation->domains[k];
        if (domain->is_bounded && domain->lowest > domain->highest) {
            reject_definition(test_case->name,
                              "Operation.domains[%d] is empty: lowest is above highest", k);
        }
    }
}

void check_case(const Case *test_case) {
    /* Case names appear in command lines, test lists, file names and kernel comments. */
    for (const char *c = test_case->name; *c; c++) {
        if ((unsigned char)*c <= ' ' || (unsigned char)*c > '~' || strchr("/\\*?,\"", *c)) {
            reject_definition(test_case->name, "a name may not contain the byte 0x%02x",
                              (unsigned char)*c);
        }
    }
    check_signature(test_case, &test_case->operation);
    check_call(test_case, &test_case->operation);
    check_accuracy(test_case, &test_case->operation);
    check_inputs(test_case, &test_case->operation);
}

void check_catalog(const Catalog *catalog) {
    if (!catalog->case_count) {
        reject_definition("Suite", ".fill added no case");
    }
    const char **names = allocate_zeroed(catalog->case_count, sizeof(char *));
    for (size_t i = 0; i < catalog->case_count; i++) {
        names[i] = catalog->cases[i].name;
    }
    qsort(names, catalog->case_count, sizeof(char *), compare_strings);
    for (size_t i = 1; i < catalog->case_count; i++) {
        if (strcmp(names[i - 1], names[i]) == 0) {
            reject_definition(
                names[i],
                "two cases have this name; give add_case a distinct `variant_name` for each");
        }
    }
    free(names);
}
