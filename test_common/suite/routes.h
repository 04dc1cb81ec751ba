/* Routes: variants of a case that take other paths through a driver's compiler, such as literal
 * operands or a build option. */
#ifndef PLUMBLINE_ROUTES_H
#define PLUMBLINE_ROUTES_H

#include "test_common/catalog/catalog.h"

typedef enum RouteKind {
    ROUTE_POINTERS = 1 << 0,
    ROUTE_LITERALS = 1 << 1,
    ROUTE_ONE_LITERAL = 1 << 2,
    ROUTE_KNOWN_RANGE = 1 << 3,
    ROUTE_SAME_OPERAND = 1 << 4,
    ROUTE_UNOPTIMIZED = 1 << 5,
    ROUTE_DEFAULT_LANGUAGE = 1 << 6,
    ROUTE_DENORMS_ARE_ZERO = 1 << 7,
    ROUTE_MAD_ENABLE = 1 << 8,
    ROUTE_NO_SIGNED_ZEROS = 1 << 9,
    ROUTE_UNSAFE_MATH = 1 << 10,
    ROUTE_SINGLE_CONSTANTS = 1 << 11,
    FLOATING_OPTIONS = ROUTE_DENORMS_ARE_ZERO | ROUTE_MAD_ENABLE | ROUTE_NO_SIGNED_ZEROS |
                       ROUTE_UNSAFE_MATH | ROUTE_SINGLE_CONSTANTS
} RouteKind;

/* Options for add_routes. A zeroed Routing adds every route that the signature allows. */
typedef struct Routing {
    unsigned excluded_routes;
    unsigned scalars[2];      /* for each overload, a mask of its scalar operands */
    const char *composed;     /* an expression of other calls with the same result */
    const Operation *relaxed; /* if the limit or domain differs under relaxed math */
    bool relaxed_gets_full_sample;
    bool has_intermediate_overflow; /* a step may overflow although the result is finite */
} Routing;

/* Adds the routes of the most recently added plain case. */
void add_routes(Catalog *catalog, Routing routing);

/* Adds a suite-specific route, with the same reduced sample and choice of widths as add_routes. */
void add_reduced_route(Catalog *catalog, const char *route, Operation operation);

#endif
