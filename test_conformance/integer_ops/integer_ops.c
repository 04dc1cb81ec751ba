/* Expands the tables of integer operations into tests and cases. */
#include <stdio.h>

#include "test_common/builtins/exact_integers.h"
#include "test_common/inputs/directed.h"
#include "test_common/inputs/input_spec.h"
#include "test_common/inputs/operand_mode.h"
#include "test_common/inputs/specials.h"
#include "test_common/inputs/sweep_inputs.h"
#include "test_common/simd/references.h"
#include "test_conformance/integer_ops/integer_rows.h"
#include "test_conformance/suites.h"

static const Type integer_types[] = {kchar, kuchar, kshort, kushort, kint, kuint, klong, kulong};

/* The default sample size of a test. SAMPLE_LARGE is exhaustive where there are at most 2^32
 * inputs, except for division. */
typedef enum SampleLevel { SAMPLE_SMALL, SAMPLE_MEDIUM, SAMPLE_LARGE } SampleLevel;

/* Adds dividends equal to, and 1 below, a multiple of the divisor, including the largest
 * multiples. */
static void add_division_edges(InputList *directed) {
    const Signature *signature = &directed->spec->signature;
    const Type type = signature->operands[0];
    const int value_bits =
        signature->operand_mode.range
            ? count_known_bits(type) - (signature->operand_mode.range == RANGE_EXTENDED)
            : formats[type].precision;
    const Bits max_value = UINT64_MAX >> (64 - value_bits);
    for (size_t i = 0; i < 8 * (size_t)MAX_LITERAL_LANES; i++) {
        const int shift = i % 2 ? 0 : get_random_between(&directed->random, 0, value_bits - 1);
        const Bits random_divisor = (get_next_random(&directed->random) & max_value) >> shift;
        const Bits divisor =
            MAX(1, signature->operand_mode.literals == OPERAND_Y
                       ? get_special_literal(type, directed->count / WIDTH_LCM % LITERAL_CALLS) &
                             max_value
                       : random_divisor);
        const Bits max_quotient = max_value / divisor;
        const Bits quotient = max_quotient - get_next_random(&directed->random) %
                                                 (i % 4 < 2 ? max_quotient : MIN(max_quotient, 4));
        const Bits dividend = quotient * divisor - (i % 3 != 0);
        const bool negates = formats[type].is_signed && i % 5 == 0;
        add_input(directed,
                  (Input){{(negates ? 0 - dividend : dividend) & get_bit_mask(type), divisor}});
    }
}

static void add_all_bit_fields(InputList *directed) {
    const Signature *signature = &directed->spec->signature;
    const Type type = signature->operands[0];
    const Bits bits = 8 * formats[type].size;
    for (Bits offset = 0; !signature->operand_mode.literals && offset <= bits; offset++) {
        for (Bits i = 0; i < (bits + 1 - offset) * WIDTH_LCM; i++) {
            const Bits first = get_next_random(&directed->random) & get_bit_mask(type);
            Input input = {{first, get_next_random(&directed->random) & get_bit_mask(type)}};
            input.operands[signature->operand_count - 1] = i / WIDTH_LCM << 8 | offset;
            add_input(directed, input);
        }
    }
}

static int parse_signature_types(const char *letters, Type type, Type *parsed_types) {
    const NumberFormat *format = &formats[type];
    int count = 0;
    for (; *letters && *letters != '>'; letters++) {
        const bool is_signed = *letters == 's' || (*letters != 'u' && format->is_signed);
        parsed_types[count++] =
            *letters == 'f' ? kushort
                            : get_integer_type(format->size * (*letters == 'w' ? 2 : 1), is_signed);
    }
    return count;
}

static void configure_inputs(Operation *operation, const IntegerRow *row) {
    const Type type = operation->operands[0];
    const int bits = 8 * (int)formats[type].size;
    if (row->flags & PROMOTES_PRODUCT && formats[type].is_signed) {
        operation->inputs.exponent_ranges[0] = (ExponentRange){.from = 2, .to = bits};
        operation->inputs.exponent_ranges[1] =
            (ExponentRange){.from = bits - 2, .to = bits + 2, .relative = true};
    }
    for (int k = 0; row->flags & FACTORS_HAVE_24_BITS && k < 2; k++) {
        operation->domains[k] = formats[type].is_signed ? domain_between(type, -0x1p23, 0x1p23 - 1)
                                                        : domain_between(type, 0, 0x1p24 - 1);
        operation->inputs.exponent_ranges[k] = (ExponentRange){.from = 20, .to = 24};
    }
    if (row->flags & DIVIDES) {
        operation->inputs.add_edge_cases = add_division_edges;
    }
    if (strchr(row->signature, 'f')) {
        operation->signature.operand_mode.scalars = 1U << (operation->operand_count - 1);
        operation->inputs.add_edge_cases = add_all_bit_fields;
    }
}

static Operation make_integer_operation(const IntegerRow *row, Type type,
                                        SampleLevel sample_level) {
    Operation operation = {
        .inputs.replaces_undefined = row->undefined != NULL,
        .requirements.features = row->feature,
        .requirements.language_version = row->language_version,
        .widths = ALL_WIDTHS,
        .kernel.write_body = row->write_body,
        .accuracy.reference = row->reference,
        .exact = row->exact,
        .accuracy.undefined = row->undefined,
    };
    operation.operand_count = parse_signature_types(row->signature, type, operation.operands);
    operation.result_count =
        parse_signature_types(strchr(row->signature, '>') + 1, type, operation.results);
    set_call(&operation, "%s", row->call);
    configure_inputs(&operation, row);
    const InputSpec input_spec = make_input_spec(&operation, NULL);
    const bool is_exhaustive = sample_level == SAMPLE_LARGE && !(row->flags & DIVIDES) &&
                               count_possible_inputs(&input_spec) != UINT64_MAX;
    const int standard_log2 = sample_level == SAMPLE_SMALL    ? 21
                              : sample_level == SAMPLE_MEDIUM ? 24
                                                              : 26;
    operation.bulk = (SampleCounts){.wimpy = 18, .standard = is_exhaustive ? 32 : standard_log2};
    return operation;
}

static void add_case_with_routes(Catalog *catalog, const char *variant_name,
                                 const Operation *operation, Routing routing) {
    add_case(catalog, operation->operands[0], variant_name, operation);
    add_routes(catalog, routing);
}

/* The specification does not define these overflows, but the Khronos CTS requires them to wrap for
 * operands loaded from memory. Routes with a literal operand or known bits still skip overflowing
 * inputs, since the compiler could exploit the overflow and corrupt other lanes. */
static void require_wrapping_in_latest_cases(Catalog *catalog) {
    for (size_t i = catalog->latest_plain_index; i < catalog->case_count; i++) {
        Operation *operation = &catalog->cases[i].operation;
        if (!operation->signature.operand_mode.literals &&
            !operation->signature.operand_mode.range) {
            operation->accuracy.undefined = NULL;
        }
    }
}

/* A zero divisor or an unrepresentable quotient gives an unspecified value, but must not trap
 * (OpenCL C 6.5.1). This case runs those lanes, as the Khronos CTS does, and checks the others. */
static void add_unspecified_division(Catalog *catalog, const char *variant_name,
                                     Operation operation) {
    char name[32];
    snprintf(name, sizeof name, "%s%sunspecified", variant_name ? variant_name : "",
             variant_name ? "_" : "");
    operation.inputs.replaces_undefined = false;
    operation.bulk = (SampleCounts){.wimpy = 13, .standard = 16};
    add_case(catalog, operation.operands[0], name, &operation);
}

/* Where promotion to int makes the scalar result differ from a vector lane's, the scalar gets a
 * separate "promoted" case. */
static void add_row_cases(Catalog *catalog, const IntegerRow *row, const char *variant_name,
                          Type type, SampleLevel sample_level) {
    const size_t size = formats[type].size;
    if ((row->flags & FACTORS_HAVE_24_BITS && size != 4) || (row->flags & WIDENS && size == 8)) {
        return;
    }
    Operation operation = make_integer_operation(row, type, sample_level);
    Operation scalar = operation;
    if (row->flags & PROMOTES_SHIFT && size < 4) {
        scalar.results[0] = kint;
    } else if (row->flags & PROMOTES_PRODUCT && type == kushort) {
        scalar.accuracy.undefined = &ref_integer_promoted_product_overflows;
        scalar.exact = exact_integer_promoted_multiply;
    } else {
        add_case_with_routes(catalog, variant_name, &operation, row->routing);
        if (row->flags & ALWAYS_WRAPS || (row->flags & WRAPS_BELOW_INT && size < 4)) {
            require_wrapping_in_latest_cases(catalog);
        }
        if (row->flags & DIVIDES) {
            add_unspecified_division(catalog, variant_name, operation);
        }
        return;
    }
    operation.widths &= ~(unsigned)SCALAR_ONLY;
    add_case_with_routes(catalog, variant_name, &operation, row->routing);
    char name[32];
    snprintf(name, sizeof name, "%s%spromoted", variant_name ? variant_name : "",
             variant_name ? "_" : "");
    scalar.widths = SCALAR_ONLY;
    add_case_with_routes(catalog, name, &scalar, row->routing);
}

static void add_variants(Catalog *catalog, const IntegerRow *rows, Type type,
                         SampleLevel sample_level) {
    for (const IntegerRow *row = rows; row->name; row++) {
        add_row_cases(catalog, row, row->name, type, sample_level);
    }
}

static void add_test_with_variants(Catalog *catalog, const char *name, const IntegerRow *rows,
                                   SampleLevel sample_level) {
    add_test(catalog, "%s", name);
    for (size_t t = 0; t < COUNT_OF(integer_types); t++) {
        add_variants(catalog, rows, integer_types[t], sample_level);
    }
}

static void add_test_per_row(Catalog *catalog, const IntegerRow *rows, SampleLevel sample_level) {
    for (const IntegerRow *row = rows; row->name; row++) {
        add_test(catalog, "%s", row->name);
        for (size_t t = 0; t < COUNT_OF(integer_types); t++) {
            add_row_cases(catalog, row, NULL, integer_types[t], sample_level);
        }
    }
}

static void add_operator_tests(Catalog *catalog, const char *prefix, SampleLevel sample_level) {
    static const struct {
        const char *name;
        const IntegerRow *rows;
    } groups[] = {{"math", arithmetic_rows},
                  {"logic", logic_rows},
                  {"shift", shift_rows},
                  {"compare", comparison_rows}};
    for (size_t t = 0; t < COUNT_OF(integer_types); t++) {
        for (size_t g = 0; g < COUNT_OF(groups); g++) {
            add_test(catalog, "%s%s_%s", prefix, formats[integer_types[t]].name, groups[g].name);
            add_variants(catalog, groups[g].rows, integer_types[t], sample_level);
        }
    }
}

/* The Khronos CTS tests a scalar left operand for each binary operator, but only in char. */
static void add_left_scalar_cases(Catalog *catalog, const IntegerRow *rows) {
    for (const IntegerRow *row = rows; row->name; row++) {
        Operation operation = make_integer_operation(row, kchar, SAMPLE_SMALL);
        if (operation.operand_count == 2 && row->routing.scalars[0] != OPERAND_X) {
            operation.signature.operand_mode.scalars = OPERAND_X;
            operation.widths &= ~(unsigned)SCALAR_ONLY;
            add_case(catalog, kchar, row->name, &operation);
        }
    }
}

/* A scalar of a narrower type is converted to the vector's element type first. */
static void add_vector_scalar_test(Catalog *catalog) {
    static const IntegerRow row = {"", "tt>t", "x ^ y", &ref_integer_bitwise_xor,
                                   .exact = exact_integer_bitwise_xor};
    add_test(catalog, "vector_scalar");
    for (size_t pair = 0; pair < COUNT_OF(integer_types) * COUNT_OF(integer_types); pair++) {
        const Type vector = integer_types[pair / COUNT_OF(integer_types)];
        const Type scalar = integer_types[pair % COUNT_OF(integer_types)];
        if (scalar == vector || formats[scalar].size < formats[vector].size) {
            Operation operation = make_integer_operation(&row, vector, SAMPLE_SMALL);
            operation.operands[1] = scalar;
            operation.signature.operand_mode.scalars = OPERAND_Y;
            operation.widths &= ~(unsigned)SCALAR_ONLY;
            add_case(catalog, vector, formats[scalar].name, &operation);
        }
    }
    add_left_scalar_cases(catalog, logic_rows);
    add_left_scalar_cases(catalog, comparison_rows);
}

static void add_dot_product(Catalog *catalog, unsigned signed_operands, bool accumulates,
                            bool is_packed) {
    static const char *const signs[] = {"uu", "su", "us", "ss"};
    const Type result = signed_operands ? kint : kuint;
    const char *saturation_suffix = accumulates ? "_acc_sat" : "";
    Operation operation = {
        .operand_count = accumulates ? 3 : 2,
        .result_count = 1,
        .operands = {kuint, kuint, result},
        .results = {result},
        .requirements.features = is_packed ? "__opencl_c_integer_dot_product_input_4x8bit_packed"
                                           : "__opencl_c_integer_dot_product_input_4x8bit",
        .widths = SCALAR_ONLY,
        .signature.variant = signed_operands,
        .accuracy.reference = accumulates ? &ref_integer_dot_acc_sat : &ref_integer_dot,
        .exact = accumulates ? exact_integer_dot_acc_sat : exact_integer_dot,
        .bulk = {.wimpy = 18, .standard = 26},
    };
    if (is_packed) {
        set_call(&operation, "dot%s_4x8packed_%s_$R(x, y%s)", saturation_suffix,
                 signs[signed_operands], accumulates ? ", z" : "");
    } else {
        set_call(&operation, "dot%s(as_%schar4(x), as_%schar4(y)%s)", saturation_suffix,
                 signed_operands & OPERAND_X ? "" : "u", signed_operands & OPERAND_Y ? "" : "u",
                 accumulates ? ", z" : "");
    }
    char variant_name[32];
    snprintf(variant_name, sizeof variant_name, "%s%s%s", signs[signed_operands], saturation_suffix,
             is_packed ? "_packed" : "");
    add_case_with_routes(catalog, variant_name, &operation, (Routing){0});
}

static void register_tests(Catalog *catalog) {
    add_test_per_row(catalog, builtin_rows, SAMPLE_LARGE);
    add_test_with_variants(catalog, "extended_bit_ops_extract", extract_rows, SAMPLE_MEDIUM);
    add_test_per_row(catalog, assignment_rows, SAMPLE_MEDIUM);
    add_test(catalog, "integer_dot_product");
    for (unsigned overload = 0; overload < 16; overload++) {
        add_dot_product(catalog, overload & 3, overload & 4, overload & 8);
    }
    add_test_with_variants(catalog, "unary_ops_full", unary_rows, SAMPLE_MEDIUM);
    add_test_with_variants(catalog, "unary_ops_increment", increment_rows, SAMPLE_SMALL);
    add_test_with_variants(catalog, "unary_ops_decrement", decrement_rows, SAMPLE_SMALL);
    add_vector_scalar_test(catalog);
    add_operator_tests(catalog, "quick_", SAMPLE_SMALL);
    add_operator_tests(catalog, "", SAMPLE_LARGE);
}

const Suite integer_ops_suite = {
    .summary = "Checks the integer operators and built-ins in every integer type.",
    .dialect = PLAIN_DIALECT,
    .calls_per_program = 300,
    .fill = register_tests,
};
