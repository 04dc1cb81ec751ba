/* A suite's tests and their cases, and the selection of cases from the command line. */
#ifndef PLUMBLINE_CATALOG_H
#define PLUMBLINE_CATALOG_H

#include "harness/cli/options.h"
#include "test_common/catalog/operation.h"

typedef struct Test {
    char name[64];
    char heading[48]; /* see TestLabel */
    /* If not NULL, a name shared by several tests, which selects all of them. */
    const char *group;
} Test;

/* The first component of the test's case names. The prefix also seeds the inputs. */
static inline const char *get_case_prefix(const Test *test) {
    return test->group ? test->group : test->name;
}

/* One Operation on one type and one route. A route is a way to build the call or to pass its
 * operands, such as with literals or with relaxed math. The default route is "plain". */
typedef struct Case {
    char name[96]; /* PREFIX.TYPE[.VARIANT_NAME][.ROUTE]; the route "plain" is omitted */
    size_t test;   /* index into Catalog.tests */
    const char *type;
    const char *route;
    Operation operation;
    InclusiveRange tiles; /* the tile numbers selected on the command line */
} Case;

/* Whether the Khronos CTS has an equivalent case. */
static inline bool is_khronos_case(const Case *test_case) {
    return !(test_case->operation.accuracy.flags & BEYOND_KHRONOS);
}

typedef struct Catalog {
    Test *tests;
    size_t test_count;
    Case *cases;
    size_t case_count;
    size_t latest_plain_index;
} Catalog;

/* The Suite.dialect of a suite whose Khronos equivalent has no suite-specific flags. */
#define PLAIN_DIALECT {.letters = {.denorms_are_zero = 'z'}, .wimpy_factor = 1}

typedef struct Suite {
    const char *summary;
    const char *overall;  /* a name that selects all tests, or NULL */
    const char *partial;  /* the part of the Khronos suite that is covered; NULL for all */
    bool captures_output; /* redirects stdout, so the suite runs on one thread */
    /* Removes suite-specific arguments from `names`, and removes the cases that they exclude. */
    void (*parse_suite_arguments)(Catalog *catalog, StringList *names);
    CliSyntax dialect;
    size_t calls_per_program;
    /* Registers the tests and cases. */
    void (*fill)(Catalog *catalog);
} Suite;

/* Tests are numbered in the order of registration. */
Test *add_test(Catalog *catalog, const char *format, ...) PRINTF_LIKE(2);

/* Adds a case on the route "plain" to the most recent test. `variant_name` distinguishes several
 * operations of a test on the same type, and may be NULL. */
void add_case(Catalog *catalog, Type type, const char *variant_name, const Operation *operation);

/* Adds a case with the name of the most recent add_case, plus the suffix `route`. */
void add_route(Catalog *catalog, const char *route, const Operation *operation);

void free_catalog(Catalog *catalog);

/* Removes the cases that options->selection excludes. Returns false, with a message in `error`,
 * if a name or a route matches no case or if no case remains. */
bool select_cases(Catalog *catalog, const char *overall, const Options *options,
                  StringBuffer *error);

#endif
