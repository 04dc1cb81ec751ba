/* A multiply and an add may fuse only within one expression, and only while FP_CONTRACT is on. */
#include <math.h>
#include <stdio.h>

#include "test_common/accuracy/waiver.h"
#include "test_common/builtins/math_waivers.h"
#include "test_common/codegen/kernel_source.h"
#include "test_common/exact.h"
#include "test_common/inputs/edge_cases.h"
#include "test_common/simd/references.h"
#include "test_common/suite/routes.h"
#include "test_conformance/suites.h"

#define CONTRACT_OFF "#pragma OPENCL FP_CONTRACT OFF\n"
#define CONTRACT_ON "#pragma OPENCL FP_CONTRACT ON\n"

/* Indexed by the number in the Khronos CTS's test names. The product is written between `before`
 * and `after`. */
static const struct {
    const char *before;
    const char *after;
    unsigned variant;
} expressions[] = {
    {"", " + z", 0},
    {"", " - z", NEGATED_ADDEND},
    {"z + ", "", 0},
    {"z - ", "", NEGATED_PRODUCT},
    {"-(", " + z)", NEGATED_SUM},
    {"-(", " - z)", NEGATED_SUM | NEGATED_ADDEND},
    {"-(z + ", ")", NEGATED_SUM},
    {"-(z - ", ")", NEGATED_SUM | NEGATED_PRODUCT},
};

static void write_enclosed_assignment(StringBuffer *source, const char *before, const char *after,
                                      const Call *call) {
    write_template(source, "        $R r;\n", call->kernel_spec, call->width);
    write_template(source, before, call->kernel_spec, call->width);
    append_format(source, "        r = %s;\n%s", call->kernel_spec->call, after);
    write_stores(source, call);
}

static void write_in_block_off(StringBuffer *source, const Call *call) {
    write_enclosed_assignment(source, "        {\n" CONTRACT_OFF, "        }\n", call);
}

static void write_in_block_on(StringBuffer *source, const Call *call) {
    write_enclosed_assignment(source, "        {\n" CONTRACT_ON, "        }\n", call);
}

static void write_after_block_on(StringBuffer *source, const Call *call) {
    write_enclosed_assignment(source, "        {\n" CONTRACT_ON "        r = x;\n        }\n", "",
                              call);
}

static void write_in_two_statements(StringBuffer *source, const Call *call) {
    write_enclosed_assignment(source, "        const $R product = x * y;\n", "", call);
}

static const struct {
    const char *name;
    const char *preamble;
    void (*write_body)(StringBuffer *source, const Call *call);
    const char *product;
    bool may_fuse;
} routes[] = {
    {"plain", .preamble = CONTRACT_OFF, .product = "x * y"},
    {"block_off", .write_body = write_in_block_off, .product = "x * y"},
    {"block_on", .preamble = CONTRACT_OFF, .write_body = write_in_block_on, .product = "x * y",
     .may_fuse = true},
    {"after_block", .preamble = CONTRACT_OFF, .write_body = write_after_block_on,
     .product = "x * y"},
    {"back_on", .preamble = CONTRACT_OFF CONTRACT_ON, .product = "x * y", .may_fuse = true},
    {"statements", .write_body = write_in_two_statements, .product = "product"},
};

/* A product of halves is exact in float, so only the sum is rounded to float, and then to half. */
static void exact_evaluated_in_float(Evaluation *evaluation) {
    exact_fused_or_not(evaluation);
    const RoundingMode mode = get_default_rounding(kfloat, evaluation->accuracy->capabilities);
    const Bits sum = round_to_bits(kfloat, evaluation->answers[0][0], mode);
    set_from_bits(add_answer(evaluation)[0], kfloat, sum);
}

static bool allow_evaluation_in_float(AccuracySpec *accuracy) {
    accuracy->exact = exact_evaluated_in_float;
    accuracy->reference = &ref_mad;
    return true;
}

static const Waiver half_storage_waiver = {
    "OpenCL C 7.4 requires each half operation to be correctly rounded, but its note lets half be "
    "only a storage format, evaluated in float; the Khronos CTS has no such test",
    .widen = allow_evaluation_in_float};

static void add_expression_test(Catalog *catalog, Type type, size_t expression_index) {
    const NumberFormat *format = &formats[type];
    const ExponentRange factor_range = {.from = format->min_exponent / 2,
                                        .to = format->max_exponent / 2};
    add_test(catalog, "contractions_%s_%zu", format->name, expression_index);
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        Operation operation = {
            .operand_count = 3,
            .result_count = 1,
            .operands = {type, type, type},
            .results = {type},
            .accuracy.flags = IS_ARITHMETIC | HAS_INTERMEDIATE_RESULTS |
                              (i > 0 || type == khalf ? BEYOND_KHRONOS : 0),
            .widths = ALL_WIDTHS,
            .signature.variant = expressions[expression_index].variant,
            .kernel.write_body = routes[i].write_body,
            .preamble = routes[i].preamble,
            .accuracy.reference = routes[i].may_fuse ? &ref_mad : &ref_unfused,
            .exact = routes[i].may_fuse ? exact_fused_or_not : exact_unfused,
            .inputs.exponent_ranges = {factor_range,
                                       factor_range,
                                       {.from = -4, .to = 5, .relative = true}},
            .inputs.add_edge_cases = add_multiply_add_edges,
            .bulk = {.wimpy = 18, .standard = i == 0 ? 20 : 18},
        };
        set_call(&operation, "%s%s%s", expressions[expression_index].before, routes[i].product,
                 expressions[expression_index].after);
        /* An assignment to a half variable must round, whatever the precision of evaluation. */
        if (type == khalf && routes[i].write_body != write_in_two_statements) {
            add_waiver(&operation, &half_storage_waiver);
        }
        if (i == 0) {
            add_case(catalog, type, NULL, &operation);
            add_routes(catalog, (Routing){.excluded_routes = ROUTE_MAD_ENABLE | ROUTE_UNSAFE_MATH});
        } else {
            add_route(catalog, routes[i].name, &operation);
        }
        /* -cl-mad-enable allows a mad, whose error is bounded only for float in the full
         * profile. */
        if (type == kfloat && strcmp(routes[i].name, "back_on") == 0) {
            operation.kernel.build_options = "-cl-mad-enable";
            operation.tolerance.ulps[1] = INFINITY;
            operation.tolerance.get_plausible_error = get_plausible_mad_error;
            add_reduced_route(catalog, "mad_enable", operation);
        }
    }
}

static void register_tests(Catalog *catalog) {
    for (size_t t = 0; t < FLOATING_TYPE_COUNT; t++) {
        for (size_t expression_index = 0; expression_index < COUNT_OF(expressions);
             expression_index++) {
            add_expression_test(catalog, floating_types[t], expression_index);
        }
    }
}

const Suite contractions_suite = {
    .summary = "Checks that multiply-add expressions are fused only where FP_CONTRACT allows it.",
    .dialect = {.letters = {.denorms_are_zero = 'z'}, .wimpy_factor = 1, .has_seed_letter = true},
    .calls_per_program = 288,
    .fill = register_tests,
};
