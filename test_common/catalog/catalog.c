#include "test_common/catalog/catalog.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/base/string_match.h"
#include "test_common/catalog/catalog_check.h"

Test *add_test(Catalog *catalog, const char *format, ...) {
    catalog->tests = grow_array(catalog->tests, catalog->test_count, sizeof(Test));
    Test *test = memset(&catalog->tests[catalog->test_count++], 0, sizeof(Test));
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(test->name, sizeof test->name, format, arguments);
    va_end(arguments);
    return test;
}

static void append_case(Catalog *catalog, const Case *new_case) {
    check_case(new_case);
    catalog->cases = grow_array(catalog->cases, catalog->case_count, sizeof(Case));
    catalog->cases[catalog->case_count++] = *new_case;
}

static void extend_name(Case *test_case, const char *part) {
    const size_t length = strlen(test_case->name);
    const size_t capacity = sizeof test_case->name - length;
    if ((size_t)snprintf(test_case->name + length, capacity, "%s%s", length ? "." : "", part) >=
        capacity) {
        reject_definition(test_case->name, "the name is longer than %zu bytes",
                          sizeof test_case->name - 1);
    }
}

void add_case(Catalog *catalog, Type type, const char *variant_name, const Operation *operation) {
    if (!catalog->test_count || (unsigned)type >= kTypeCount) {
        reject_definition("add_case",
                          catalog->test_count ? "`type` is not a Type" : "call add_test first");
    }
    Case new_case = {"",         catalog->test_count - 1, formats[type].name, "plain",
                     *operation, {0, UINT64_MAX}};
    extend_name(&new_case, get_case_prefix(&catalog->tests[new_case.test]));
    extend_name(&new_case, new_case.type);
    if (variant_name) {
        extend_name(&new_case, variant_name);
    }
    catalog->latest_plain_index = catalog->case_count;
    append_case(catalog, &new_case);
}

void add_route(Catalog *catalog, const char *route, const Operation *operation) {
    if (!catalog->case_count) {
        reject_definition("add_route", "call add_case first");
    }
    Case new_case = catalog->cases[catalog->latest_plain_index];
    new_case.route = route;
    new_case.operation = *operation;
    extend_name(&new_case, route);
    append_case(catalog, &new_case);
}

void free_catalog(Catalog *catalog) {
    free(catalog->tests);
    free(catalog->cases);
}

/* A pattern that contains a dot is matched against the case name, and any other pattern against
 * the test name. */
static const char *get_name_to_match(const Catalog *catalog, const Case *candidate,
                                     const char *pattern) {
    return strchr(pattern, '.') ? candidate->name : catalog->tests[candidate->test].name;
}

static bool mark_cases_by_name(const Catalog *catalog, const char *overall, const char *pattern,
                               bool *matches_name, StringBuffer *error) {
    const bool is_overall = overall && strcmp(pattern, overall) == 0;
    bool found = false;
    for (size_t i = 0; i < catalog->case_count; i++) {
        const char *group = catalog->tests[catalog->cases[i].test].group;
        if (is_overall || (group && matches_pattern(pattern, group)) ||
            matches_pattern(pattern, get_name_to_match(catalog, &catalog->cases[i], pattern))) {
            matches_name[i] = found = true;
        }
    }
    if (!found) {
        ClosestMatch closest = {.typed = pattern};
        for (size_t i = 0; i < catalog->case_count; i++) {
            add_match_candidate(&closest, get_name_to_match(catalog, &catalog->cases[i], pattern));
            add_match_candidate(&closest, get_case_prefix(&catalog->tests[catalog->cases[i].test]));
        }
        append_format(error, "no test matches \"%s\"; did you mean %s? --list prints them all",
                      pattern, closest.best ? closest.best : "another");
    }
    return found;
}

static bool is_first_on_route(const Catalog *catalog, size_t index) {
    size_t first = 0;
    while (strcmp(catalog->cases[first].route, catalog->cases[index].route) != 0) {
        first++;
    }
    return first == index;
}

static bool mark_cases_by_route(const Catalog *catalog, const char *route, bool *matches_route,
                                StringBuffer *error) {
    bool found = false;
    for (size_t i = 0; i < catalog->case_count; i++) {
        const Case *candidate = &catalog->cases[i];
        if (strcmp(route, "khronos") == 0 ? is_khronos_case(candidate)
                                          : matches_pattern(route, candidate->route)) {
            matches_route[i] = found = true;
        }
    }
    if (!found) {
        append_format(error, "no case is on the route \"%s\"; this suite has", route);
        for (size_t i = 0; i < catalog->case_count; i++) {
            if (is_first_on_route(catalog, i)) {
                append_format(error, " %s", catalog->cases[i].route);
            }
        }
    }
    return found;
}

bool select_cases(Catalog *catalog, const char *overall, const Options *options,
                  StringBuffer *error) {
    bool *matches_name = allocate_zeroed(catalog->case_count, sizeof(bool));
    bool *matches_route = allocate_zeroed(catalog->case_count, sizeof(bool));
    bool ok = true;
    for (size_t i = 0; ok && i < options->selection.names.count; i++) {
        ok = mark_cases_by_name(catalog, overall, options->selection.names.items[i], matches_name,
                                error);
    }
    for (size_t i = 0; ok && i < options->selection.routes.count; i++) {
        ok = mark_cases_by_route(catalog, options->selection.routes.items[i], matches_route, error);
    }
    size_t kept_count = 0;
    for (size_t i = 0; ok && i < catalog->case_count; i++) {
        const size_t test_index = catalog->cases[i].test;
        if ((matches_name[i] || !options->selection.names.count) &&
            (matches_route[i] || !options->selection.routes.count) &&
            test_index >= options->selection.test_numbers.first &&
            test_index <= options->selection.test_numbers.last) {
            catalog->cases[i].tiles = options->selection.tiles;
            catalog->cases[kept_count++] = catalog->cases[i];
        }
    }
    if (ok && !kept_count) {
        append_format(error,
                      "no case has all of the names, numbers and routes given; the tests are "
                      "numbered 0 to %zu",
                      catalog->test_count - 1);
    }
    catalog->case_count = kept_count;
    free(matches_name);
    free(matches_route);
    return kept_count > 0;
}
