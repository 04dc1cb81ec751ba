/* The geometric functions. Each width is a case, since it has its own results and its own limit. */
#include <math.h>
#include <stdio.h>

#include "test_common/inputs/directed.h"
#include "test_common/simd/references.h"
#include "test_common/suite/routes.h"
#include "test_conformance/geometrics/exact_geometry.h"
#include "test_conformance/geometrics/geometric_waivers.h"
#include "test_conformance/suites.h"

/* The limit in ulps is base + per_component * width. The specification leaves the embedded
 * profile's limit to the implementation, but the Khronos CTS applies the full profile's to float
 * and double. */
typedef struct UlpLimit {
    double base;
    double per_component;
} UlpLimit;

typedef enum GeometricFlag {
    RETURNS_VECTOR = 1,
    HAS_UNSCALED_PRODUCTS = 2, /* so most random operands are chosen with squares in range */
    HAS_SPECIAL_CASES = 4,
    NEEDS_INFINITIES = 8 /* the Khronos CTS checks infinities even without CL_FP_INF_NAN */
} GeometricFlag;

typedef struct GeometricFunction {
    const char *name;
    int operand_count;
    unsigned flags; /* a set of GeometricFlag */
    ExactFunction *exact;
    const FastReference *reference;
    UlpLimit limits[3]; /* for float, double and half; zeroed where there is no such overload */
    const char *absolute_bound; /* describes the bound, if it is not in ulps */
    int min_width;
    const Waiver *waivers[2];
} GeometricFunction;

/* clang-format off */
/* Placeholders: absolute_bound replaces any finite limit in ulps. */
#define COMPUTED_LIMITS {{1, 0}, {1, 0}, {1, 0}}
static const GeometricFunction geometric_functions[] = {
    {.name = "cross", .operand_count = 2, .min_width = 3,
     .exact = exact_cross, .reference = &ref_cross,
     .flags = RETURNS_VECTOR | HAS_UNSCALED_PRODUCTS,
     .limits = COMPUTED_LIMITS, .absolute_bound = "max * max * 3 * epsilon",
     .waivers = {&cross_bound_waiver, &half_cross_bound_waiver}},
    {.name = "dot", .operand_count = 2, .min_width = 1,
     .exact = exact_dot, .reference = &ref_dot,
     .flags = HAS_UNSCALED_PRODUCTS,
     .limits = COMPUTED_LIMITS, .absolute_bound = "max * max * (2n - 1) * epsilon"},
    {.name = "distance", .operand_count = 2, .min_width = 1,
     .exact = exact_distance, .reference = &ref_distance,
     .limits = {{2.5, 2}, {5.5, 2}, {0, 2}},
     .waivers = {&zero_length_waiver}},
    {.name = "fast_distance", .operand_count = 2, .min_width = 1,
     .exact = exact_fast_distance, .reference = &ref_fast_distance,
     .flags = HAS_UNSCALED_PRODUCTS,
     .limits = {{8191.5, 2}},
     .waivers = {&zero_length_waiver}},
    {.name = "length", .operand_count = 1, .min_width = 1,
     .exact = exact_distance, .reference = &ref_length,
     .flags = NEEDS_INFINITIES,
     .limits = {{2.75, 0.5}, {5.5, 1}, {0.25, 0.5}},
     .waivers = {&zero_length_waiver}},
    {.name = "fast_length", .operand_count = 1, .min_width = 1,
     .exact = exact_fast_distance, .reference = &ref_fast_length,
     .flags = HAS_UNSCALED_PRODUCTS,
     .limits = {{8191.5, 1}},
     .waivers = {&zero_length_waiver}},
    {.name = "normalize", .operand_count = 1, .min_width = 1,
     .exact = exact_normalize, .reference = &ref_normalize,
     .flags = RETURNS_VECTOR | HAS_SPECIAL_CASES | NEEDS_INFINITIES,
     .limits = {{2, 1}, {4.5, 1}, {1, 1}},
     .waivers = {&subnormal_vector_waiver}},
    {.name = "fast_normalize", .operand_count = 1, .min_width = 1,
     .exact = exact_fast_normalize, .reference = &ref_fast_normalize,
     .flags = RETURNS_VECTOR | HAS_UNSCALED_PRODUCTS,
     .limits = {{8192, 1}},
     .waivers = {&underflowed_squares_waiver, &fast_nan_waiver}},
};
/* clang-format on */

/* Adds every 4-component x made of eight special values. y equals x in a quarter of the vectors,
 * and is another such vector in the rest. */
static void add_special_vectors(InputList *directed) {
    const Type type = directed->spec->signature.operands[0];
    const NumberFormat *format = &formats[type];
    const double values[] = {
        0, -0.0, 1, INFINITY, -INFINITY, NAN, -format->largest, format->smallest_normal / 4};
    for (size_t vector = 0; vector < 4096; vector++) {
        const size_t y_vector = vector % 4 ? (size_t)get_next_random(&directed->random) : vector;
        for (int shift = 0; shift < 12; shift += 3) {
            add_input(directed, (Input){{value_to_bits(type, values[vector >> shift & 7]),
                                         value_to_bits(type, values[y_vector >> shift & 7])}});
        }
    }
}

/* Adds vectors in every binade, so that some squares overflow or underflow. y is within 3 ulps of
 * x, is -x, or is orthogonal to x. */
static void add_vectors_in_each_binade(InputList *directed) {
    const Type type = directed->spec->signature.operands[0];
    const NumberFormat *format = &formats[type];
    Random *random = &directed->random;
    for (int i = 4 * (format->min_exponent - 2); i < 4 * (format->max_exponent + 1); i++) {
        Bits components[4];
        for (int lane = 0; lane < 4; lane++) {
            components[lane] = get_random_value(random, type, i / 4 - lane % 2, i / 4);
        }
        const int relation = get_random_between(random, 0, 2);
        for (int lane = 0; lane < 4; lane++) {
            const Bits y_component =
                relation == 0 ? step_bits(type, components[lane], get_random_between(random, -3, 3))
                : relation == 1 ? components[lane] ^ get_sign_bit(type)
                                : components[lane ^ 1] ^ (lane % 2 ? get_sign_bit(type) : 0);
            add_input(directed, (Input){{components[lane], y_component}});
        }
    }
}

static void add_edge_vectors(InputList *directed) {
    add_special_vectors(directed);
    add_vectors_in_each_binade(directed);
}

/* Always false. A non-NULL is_prescribed keeps AccuracySpec.has_no_limit false, so normalize's
 * special cases are still checked when the ulp limit is INFINITY (embedded profile). */
static bool is_prescribed_per_lane(const double operands[MAX_OPERANDS]) {
    (void)operands;
    return false;
}

static Operation make_geometric_operation(const GeometricFunction *function, Type type, int width,
                                          double ulps) {
    const int max_exponent = formats[type].max_exponent / 2 - 2;
    const ExponentRange exponent_range =
        function->flags & HAS_UNSCALED_PRODUCTS
            ? (ExponentRange){.from = -max_exponent, .to = max_exponent}
            : (ExponentRange){0};
    Operation operation = {
        .operand_count = function->operand_count,
        .result_count = 1,
        .operands = {type, type},
        .results = {type},
        .accuracy.flags = (type == khalf ? BEYOND_KHRONOS : 0) |
                          (function->flags & NEEDS_INFINITIES ? 0 : IS_ARITHMETIC),
        .tolerance = {.ulps = {ulps, type == khalf ? EMBEDDED_HALF_FACTOR * ulps : ulps},
                      .computed = function->absolute_bound},
        .accuracy.reference = function->reference,
        .exact = function->exact,
        .accuracy.is_prescribed =
            function->flags & HAS_SPECIAL_CASES ? is_prescribed_per_lane : NULL,
        .accuracy.waivers = {function->waivers[0], function->waivers[1]},
        .inputs.exponent_ranges = {exponent_range, {.from = -2, .to = 3, .relative = true}},
        .inputs.add_edge_cases = add_edge_vectors,
        .bulk = {.wimpy = 18, .standard = 23},
    };
    if (type == khalf) {
        add_waiver(&operation, &embedded_half_waiver);
    }
    if (function->absolute_bound && type == kdouble) {
        operation.tolerance.notable_fraction = 0x1p-29;
        operation.tolerance.note = "the error is beyond what the bound would be with DBL_EPSILON";
    }
    set_call(&operation, "%s(x%s)", function->name, function->operand_count > 1 ? ", y" : "");
    mix_lanes(&operation, width, function->flags & RETURNS_VECTOR ? width : 1);
    return operation;
}

static void register_tests(Catalog *catalog) {
    for (const GeometricFunction *function = geometric_functions;
         function < geometric_functions + COUNT_OF(geometric_functions); function++) {
        add_test(catalog, "geom_%s", function->name);
        for (size_t t = 0; t < FLOATING_TYPE_COUNT; t++) {
            const UlpLimit limit = function->limits[t];
            for (int width = function->min_width;
                 limit.base + limit.per_component > 0 && width <= 4; width++) {
                char variant_name[16];
                snprintf(variant_name, sizeof variant_name, "n%d", width);
                const Operation operation = make_geometric_operation(
                    function, floating_types[t], width, limit.base + limit.per_component * width);
                add_case(catalog, floating_types[t], variant_name, &operation);
                add_routes(catalog, (Routing){.has_intermediate_overflow = true});
            }
        }
    }
}

const Suite geometrics_suite = {
    .summary = "Checks the geometric functions in half, float and double.",
    .dialect = PLAIN_DIALECT,
    .calls_per_program = 100,
    .fill = register_tests,
};
