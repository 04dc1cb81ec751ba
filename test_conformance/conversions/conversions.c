/* Every convert_ function, and the scalar casts and implicit conversions. */
#include <math.h>
#include <stdio.h>

#include "test_common/builtins/conversion.h"
#include "test_common/exact.h"
#include "test_common/simd/references.h"
#include "test_common/suite/routes.h"
#include "test_conformance/suites.h"

/* As in C, casting an out-of-range floating value is undefined behavior, so such inputs are not
 * run. */
static void add_implicit_and_cast_routes(Catalog *catalog, Operation operation) {
    const Type from = operation.operands[0];
    operation.widths = SCALAR_ONLY;
    operation.inputs.replaces_undefined = formats[from].is_float;
    set_call(&operation, "x");
    add_route(catalog, "implicit", &operation);
    operation.inputs.uses_reduced_sample = true;
    operation.accuracy.flags |= BEYOND_KHRONOS;
    operation.bulk = (SampleCounts){.wimpy = 16, .standard = 20};
    set_call(&operation, "($R)x");
    add_route(catalog, "cast", &operation);
}

/* The conversion back to the operand's type is either exact, or rounds a saturated limit in the
 * same direction as the first conversion. */
static void exact_round_trip(Evaluation *evaluation) {
    const AccuracySpec *accuracy = evaluation->accuracy;
    const Type intermediate = (Type)accuracy->signature.variant;
    set_from_bits(add_answer(evaluation)[0], intermediate,
                  round_to_bits(intermediate, evaluation->x, accuracy->roundings[0]));
}

/* Converts to the result type and back, which an optimizer may wrongly fold to x. Values that are
 * subnormal in the intermediate type are excluded, since they may be flushed. */
static void add_round_trip(Catalog *catalog, Operation operation) {
    const Type from = operation.operands[0];
    const Type intermediate = operation.results[0];
    const char *mode = rounding_suffixes[operation.signature.rounding];
    set_call(&operation, "convert_$R%s%s(convert_%s$N%s%s(x))",
             formats[from].is_float ? "" : "_sat", mode, formats[intermediate].name,
             formats[intermediate].is_float ? "" : "_sat", mode);
    operation.results[0] = from;
    operation.signature.variant = intermediate;
    operation.signature.other_types = 1U << intermediate;
    operation.accuracy.reference = &ref_round_trip;
    operation.exact = exact_round_trip;
    if (formats[from].is_float && formats[intermediate].is_float) {
        operation.domains[0] =
            domain_between(from, formats[intermediate].smallest_normal, INFINITY);
        operation.domains[0].by_magnitude = operation.domains[0].has_specials = true;
    }
    add_reduced_route(catalog, "composed", operation);
}

/* A rounding suffix has no effect on an exact conversion, so only the unsuffixed one gets
 * routes. */
static void add_conversion_routes(Catalog *catalog, const Operation *operation, bool saturates) {
    const NumberFormat *from = &formats[operation->operands[0]];
    const NumberFormat *to = &formats[operation->results[0]];
    const bool is_exact = !from->is_float ? !to->is_float || from->precision <= to->precision
                                          : to->is_float && from->size <= to->size;
    const RoundingMode rounding = operation->signature.rounding;
    if (is_exact && rounding != kDefaultRoundingMode) {
        return;
    }
    add_routes(catalog, (Routing){.excluded_routes = ROUTE_MAD_ENABLE});
    if (!is_exact && (saturates || to->is_float) && from->precision <= formats[kdouble].precision &&
        (rounding == kRoundToNearestEven || rounding == kRoundTowardZero)) {
        add_round_trip(catalog, *operation);
    }
}

static void add_conversions(Catalog *catalog, Type to, Type from, bool saturates) {
    const char *saturation_suffix = saturates ? "_sat" : "";
    for (int mode = 0; mode < kRoundingModeCount; mode++) {
        Test *test = add_test(catalog, "%s%s%s_%s", formats[to].name, saturation_suffix,
                              rounding_suffixes[mode], formats[from].name);
        snprintf(test->heading, sizeof test->heading, "convert_%sn%s%s( %sn )", formats[to].name,
                 saturation_suffix, rounding_suffixes[mode], formats[from].name);
        Operation operation = make_conversion(to, from, saturates, (RoundingMode)mode);
        operation.accuracy.flags |= IS_KHRONOS_CONVERSION;
        add_case(catalog, from, NULL, &operation);
        if (!saturates && mode == kDefaultRoundingMode) {
            add_implicit_and_cast_routes(catalog, operation);
        }
        add_conversion_routes(catalog, &operation, saturates);
    }
}

static void register_tests(Catalog *catalog) {
    for (int to = 0; to < kTypeCount; to++) {
        for (int from = 0; from < kTypeCount; from++) {
            add_conversions(catalog, (Type)to, (Type)from, false);
            if (!formats[to].is_float) {
                add_conversions(catalog, (Type)to, (Type)from, true);
            }
        }
    }
}

const Suite conversions_suite = {
    .summary = "Checks every conversion. A test is named DST[_sat][_rte|_rtp|_rtn|_rtz]_SRC.",
    .overall = "conversions",
    .dialect = {.letters = {.skips_double = 'd',
                            .skips_half = 'h',
                            .builds_only = 'l',
                            .denorms_are_zero = 'z',
                            .is_exhaustive = 'a'},
                .wimpy_factor = 128,
                .numbered_tests = true},
    .calls_per_program = 300,
    .fill = register_tests,
};
