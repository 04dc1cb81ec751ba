/* The common functions. A test whose name ends in f covers the overload with scalar operands. */
#include "test_common/builtins/math_operations.h"
#include "test_common/inputs/directed.h"
#include "test_common/inputs/operand_mode.h"
#include "test_common/simd/references.h"
#include "test_conformance/commonfns/common_waivers.h"
#include "test_conformance/commonfns/exact_common.h"
#include "test_conformance/suites.h"

static bool is_min_above_max(const double operands[MAX_OPERANDS]) {
    return operands[1] > operands[2];
}

/* Adds two close bounds with a third operand within 12 ulps of either, ordered both for clamp (x,
 * min, max) and for smoothstep (edge0, edge1, x). */
static void add_close_triples(InputList *directed) {
    const Type type = directed->spec->signature.operands[0];
    Random *random = &directed->random;
    for (int i = 0; i < 96; i++) {
        const int max_exponent = i % 2 ? 2 : formats[type].max_exponent;
        const int exponent = get_random_between(random, -max_exponent, max_exponent);
        const Bits a = get_random_value(random, type, exponent, exponent);
        const Bits b = i % 3 ? get_random_value(random, type, exponent - 2, exponent + 1)
                             : step_bits(type, a, get_random_between(random, 0, 40));
        const Ordinal low = MIN(bits_to_ordinal(type, a), bits_to_ordinal(type, b));
        const Ordinal high = MAX(bits_to_ordinal(type, a), bits_to_ordinal(type, b));
        for (int lane = 0; lane < 2 * WIDTH_LCM; lane++) {
            const Bits neighbor =
                step_bits(type, lane % 2 ? a : b, lane % WIDTH_LCM / 2 - WIDTH_LCM / 4);
            const Bits low_bits = ordinal_to_bits(type, low);
            const Bits high_bits = ordinal_to_bits(type, high);
            add_input(directed, lane < WIDTH_LCM ? (Input){{neighbor, low_bits, high_bits}}
                                                 : (Input){{low_bits, high_bits, neighbor}});
        }
    }
}

static void configure_min_or_max(Operation *operation) {
    const Type type = operation->operands[0];
    operation->domains[0] = operation->domains[1] =
        domain_between(type, -formats[type].largest, formats[type].largest);
    add_waiver(operation, &tied_operand_waiver);
}

static void set_exponents_near_zero(Operation *operation) {
    operation->inputs.exponent_ranges[0] = operation->inputs.exponent_ranges[1] =
        operation->inputs.exponent_ranges[2] = (ExponentRange){.from = -2, .to = 2};
}

static void configure_clamp(Operation *operation) {
    set_exponents_near_zero(operation);
    add_waiver(operation, &tied_operand_waiver);
}

/* The waivers exclude half: the Khronos CTS tests every half value, and rejects both waived
 * results. */
static void configure_sign(Operation *operation) {
    if (operation->operands[0] != khalf) {
        add_waiver(operation, &sign_of_nan_waiver);
        add_waiver(operation, &sign_of_subnormal_waiver);
    }
}

static void configure_step(Operation *operation) {
    add_waiver(operation, &missing_nan_support_waiver);
}

/* The Khronos CTS checks special values of half even on a device without CL_FP_INF_NAN. */
static void allow_embedded_arithmetic(Operation *operation) {
    operation->accuracy.flags |= operation->operands[0] == khalf ? 0 : IS_ARITHMETIC;
}

static void configure_mix(Operation *operation) {
    const Type type = operation->operands[0];
    operation->tolerance.computed =
        type == khalf ? "max(|x|, |y|) / 8"
                      : "1e-3 from x + (y - x) * a, times max(|x|, |y|) / 2^29 if that is above 1";
    operation->domains[2] = domain_between(type, 0, 1);
    operation->inputs.exponent_ranges[0] =
        (ExponentRange){.from = -6, .to = type == khalf ? 14 : 29};
    operation->inputs.exponent_ranges[1] = (ExponentRange){.from = -4, .to = 4, .relative = true};
    operation->inputs.exponent_ranges[2] = (ExponentRange){.from = -5, .to = -1, .positive = true};
    operation->accuracy.flags |= IS_ARITHMETIC;
    add_waiver(operation, &exact_blend_waiver);
}

static void configure_smoothstep(Operation *operation) {
    set_exponents_near_zero(operation);
    operation->accuracy.undefined = &ref_smoothstep_is_undefined;
    operation->tolerance.computed = operation->operands[0] == khalf
                                        ? "1/8 absolute between the edges, else exact"
                                        : "1e-5 absolute between the edges, else exact";
    allow_embedded_arithmetic(operation);
    add_waiver(operation, &inexact_one_waiver);
}

typedef struct CommonFunction {
    Function function;
    void (*configure)(Operation *operation);
    const char *scalar_test_name; /* NULL if no overload takes scalars with vectors */
    unsigned scalars;             /* the set of operands that are scalars in that test */
} CommonFunction;

/* clang-format off */
#define COMPUTED_LIMIT UNIFORM_LIMITS(1)
static const CommonFunction common_functions[] = {
    {.function = {.name = "clamp", .signature = "fff>f",
                  .exact = exact_clamp, .reference = &ref_clamp,
                  .limits = EXACT, .is_undefined = is_min_above_max,
                  .add_edge_cases = add_close_triples, .routing.composed = "fmin(fmax(x, y), z)"},
     .configure = configure_clamp,
     .scalar_test_name = "clamp_scalar_bounds", .scalars = OPERAND_Y | OPERAND_Z},
    {.function = {.name = "degrees", .signature = "f>f",
                  .exact = exact_degrees, .reference = &ref_degrees,
                  .limits = UNIFORM_LIMITS(2)},
     .configure = allow_embedded_arithmetic},
    {.function = {.name = "radians", .signature = "f>f",
                  .exact = exact_radians, .reference = &ref_radians,
                  .limits = UNIFORM_LIMITS(2)},
     .configure = allow_embedded_arithmetic},
    {.function = {.name = "sign", .signature = "f>f",
                  .exact = exact_sign, .reference = &ref_sign,
                  .limits = EXACT},
     .configure = configure_sign},
    {.function = {.name = "max", .signature = "ff>f",
                  .exact = exact_max, .reference = &ref_max,
                  .limits = EXACT, .range_preset = PRESET_SUM},
     .configure = configure_min_or_max, .scalar_test_name = "maxf", .scalars = OPERAND_Y},
    {.function = {.name = "min", .signature = "ff>f",
                  .exact = exact_min, .reference = &ref_min,
                  .limits = EXACT, .range_preset = PRESET_SUM},
     .configure = configure_min_or_max, .scalar_test_name = "minf", .scalars = OPERAND_Y},
    {.function = {.name = "mix", .signature = "fff>f",
                  .exact = exact_mix, .reference = &ref_mix,
                  .limits = COMPUTED_LIMIT,
                  .routing.has_intermediate_overflow = true},
     .configure = configure_mix, .scalar_test_name = "mixf", .scalars = OPERAND_Z},
    {.function = {.name = "step", .signature = "ff>f",
                  .exact = exact_step, .reference = &ref_step,
                  .limits = EXACT, .range_preset = PRESET_SUM},
     .configure = configure_step, .scalar_test_name = "stepf", .scalars = OPERAND_X},
    {.function = {.name = "smoothstep", .signature = "fff>f",
                  .exact = exact_smoothstep, .reference = &ref_smoothstep,
                  .limits = COMPUTED_LIMIT,
                  .add_edge_cases = add_close_triples,
                  .routing = {.excluded_routes = ROUTE_SAME_OPERAND, .has_intermediate_overflow = true}},
     .configure = configure_smoothstep,
     .scalar_test_name = "smoothstepf", .scalars = OPERAND_X | OPERAND_Y},
};
/* clang-format on */

static void add_cases_for_all_types(Catalog *catalog, const CommonFunction *common,
                                    unsigned scalars) {
    for (size_t t = 0; t < FLOATING_TYPE_COUNT; t++) {
        const Type type = floating_types[t];
        Operation operation = make_math_operation(&common->function, type);
        if (common->configure) {
            common->configure(&operation);
        }
        const bool is_exhaustive = operation.operand_count == 1 && type != kdouble;
        operation.inputs.replaces_undefined = true;
        operation.bulk = (SampleCounts){.wimpy = 19, .standard = is_exhaustive ? 32 : 24};
        operation.signature.operand_mode.scalars = scalars;
        operation.widths &= scalars ? ~(unsigned)SCALAR_ONLY : ALL_WIDTHS;
        add_case(catalog, type, NULL, &operation);
        Routing routing = common->function.routing;
        routing.scalars[0] = 0;
        add_routes(catalog, routing);
    }
}

static void add_function_tests(Catalog *catalog, const CommonFunction *common) {
    add_test(catalog, "%s", common->function.name);
    add_cases_for_all_types(catalog, common, 0);
    if (common->scalar_test_name) {
        add_test(catalog, "%s", common->scalar_test_name);
        add_cases_for_all_types(catalog, common, common->scalars);
    }
}

static void register_tests(Catalog *catalog) {
    for (size_t i = 0; i < COUNT_OF(common_functions); i++) {
        add_function_tests(catalog, &common_functions[i]);
    }
    add_function_tests(catalog, &(CommonFunction){.function = *find_function("fmax"),
                                                  .scalar_test_name = "fmaxf",
                                                  .scalars = OPERAND_Y});
    add_function_tests(catalog, &(CommonFunction){.function = *find_function("fmin"),
                                                  .scalar_test_name = "fminf",
                                                  .scalars = OPERAND_Y});
}

const Suite commonfns_suite = {
    .summary = "Checks the common functions in half, float and double.",
    .dialect = PLAIN_DIALECT,
    .calls_per_program = 200,
    .fill = register_tests,
};
