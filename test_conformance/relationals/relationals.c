/* Comparisons as functions and as operators, any, all, bitselect and select. */
#include <stdio.h>

#include "test_common/builtins/exact_integers.h"
#include "test_common/builtins/math_operations.h"
#include "test_common/builtins/select.h"
#include "test_common/inputs/directed.h"
#include "test_common/simd/references.h"
#include "test_conformance/relationals/shuffles.h"
#include "test_conformance/suites.h"

static const SampleCounts SAMPLE_COUNTS = {.wimpy = 17, .standard = 20};

static int count_negative_lanes(const Evaluation *evaluation) {
    const Signature *signature = &evaluation->accuracy->signature;
    int count = 0;
    for (int lane = 0; lane < get_first_width(signature->widths); lane++) {
        count += bits_to_ordinal(signature->operands[0], evaluation->vectors.operands[0][lane]) < 0;
    }
    return count;
}

static void exact_any(Evaluation *evaluation) {
    add_constant_answer(evaluation, count_negative_lanes(evaluation) > 0);
}

static void exact_all(Evaluation *evaluation) {
    add_constant_answer(evaluation, count_negative_lanes(evaluation) ==
                                        get_first_width(evaluation->accuracy->signature.widths));
}

/* Adds vectors in which one lane's sign bit differs from all the others, for each lane index, and
 * vectors whose sign bits are all equal. */
static void add_single_outlier_vectors(InputList *directed) {
    const Signature *signature = &directed->spec->signature;
    const Bits sign_bit = get_sign_bit(signature->operands[0]);
    const int lane_count = signature->vector_lanes;
    for (int vector = 0; vector < 96 * (lane_count + 1); vector++) {
        for (int lane = 0; lane < lane_count; lane++) {
            const Bits low_bits[] = {0, sign_bit - 1,
                                     get_next_random(&directed->random) & (sign_bit - 1)};
            const bool is_set = (lane == vector / 96) != vector % 2;
            add_input(directed, (Input){{low_bits[vector % 3] | (is_set ? sign_bit : 0)}});
        }
    }
}

static void add_any_or_all_test(Catalog *catalog, const char *name, ExactFunction *exact,
                                const FastReference *reference) {
    add_test(catalog, "relational_%s", name);
    for (size_t size = 1; size <= 8; size *= 2) {
        for (int w = 0; w < WIDTH_COUNT; w++) {
            Operation operation = {.operand_count = 1,
                                   .result_count = 1,
                                   .operands = {get_integer_type(size, true)},
                                   .results = {kint},
                                   .accuracy.reference = reference,
                                   .exact = exact,
                                   .inputs.add_edge_cases = add_single_outlier_vectors,
                                   .bulk = SAMPLE_COUNTS};
            set_call(&operation, "%s(x)", name);
            mix_lanes(&operation, get_width(w), 1);
            char variant_name[16];
            snprintf(variant_name, sizeof variant_name, "n%d", get_width(w));
            add_case(catalog, operation.operands[0], variant_name, &operation);
            add_routes(catalog, (Routing){0});
        }
    }
}

/* bitselect must preserve bit patterns, including NaNs and subnormals, so floating operands and
 * results are stored as integers. */
static void add_bitselect(Catalog *catalog, Type type) {
    const NumberFormat *format = &formats[type];
    const Type storage_type = format->is_float ? get_integer_type(format->size, false) : type;
    Operation operation = {.operand_count = 3,
                           .result_count = 1,
                           .operands = {storage_type, storage_type, storage_type},
                           .results = {storage_type},
                           .signature.other_types = 1U << type,
                           .widths = ALL_WIDTHS,
                           .call = "bitselect(x, y, z)",
                           .accuracy.reference = &ref_integer_bitselect,
                           .exact = exact_integer_bitselect,
                           .bulk = SAMPLE_COUNTS};
    if (format->is_float) {
        set_call(&operation, "as_$R(bitselect(as_%s$N(x), as_%s$N(y), as_%s$N(z)))", format->name,
                 format->name, format->name);
    }
    add_case(catalog, type, NULL, &operation);
    add_routes(catalog, format->is_float ? (Routing){.excluded_routes = FLOATING_OPTIONS}
                                         : (Routing){.composed = "(x & ~z) | (y & z)"});
}

static void add_comparison_test(Catalog *catalog, const char *name,
                                const char *operator_expression) {
    const Function *function = find_function(name);
    add_test(catalog, "relational_%s", name);
    for (size_t t = 0; t < FLOATING_TYPE_COUNT; t++) {
        Operation operation = make_math_operation(function, floating_types[t]);
        operation.bulk = SAMPLE_COUNTS;
        add_case(catalog, floating_types[t], NULL, &operation);
        add_function_routes(catalog, function);
        set_call(&operation, "$-(%s)", operator_expression);
        add_case(catalog, floating_types[t], "operator", &operation);
        add_routes(catalog, (Routing){.scalars = {OPERAND_X, OPERAND_Y}});
    }
}

static void register_tests(Catalog *catalog) {
    add_any_or_all_test(catalog, "any", exact_any, &ref_any);
    add_any_or_all_test(catalog, "all", exact_all, &ref_all);
    add_test(catalog, "relational_bitselect");
    for (int type = 0; type < kTypeCount; type++) {
        add_bitselect(catalog, (Type)type);
    }
    for (int is_signed = 1; is_signed >= 0; is_signed--) {
        add_test(catalog, "relational_select_%s", is_signed ? "signed" : "unsigned");
        for (int type = 0; type < kTypeCount; type++) {
            add_select(catalog, (Type)type, is_signed);
        }
    }
    add_comparison_test(catalog, "isequal", "x == y");
    add_comparison_test(catalog, "isnotequal", "x != y");
    add_comparison_test(catalog, "isgreater", "x > y");
    add_comparison_test(catalog, "isgreaterequal", "x >= y");
    add_comparison_test(catalog, "isless", "x < y");
    add_comparison_test(catalog, "islessequal", "x <= y");
    add_comparison_test(catalog, "islessgreater", "x < y || x > y");
    add_shuffle_tests(catalog);
}

const Suite relationals_suite = {
    .summary = "Checks the relational functions and operators, swizzles and shuffles.",
    .dialect = PLAIN_DIALECT,
    .calls_per_program = 200,
    .fill = register_tests,
};
