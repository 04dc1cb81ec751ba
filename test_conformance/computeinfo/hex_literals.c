/* Hexadecimal literals with more digits than their type holds, which C99 requires to be correctly
 * rounded. Each literal is below + excess * 2^-32 ulp, where `below` is a value of the type. */
#include <assert.h>

#include "test_common/codegen/kernel_source.h"
#include "test_common/exact.h"
#include "test_common/inputs/tiles.h"
#include "test_conformance/computeinfo/computeinfo.h"

enum { BASE_COUNT = 24, EXCESS_COUNT = 6, LITERAL_COUNT = BASE_COUNT * EXCESS_COUNT };

static Input get_literal_input(Type type, size_t index) {
    static const Bits excesses[EXCESS_COUNT] = {0,          1,          0x7fffffff,
                                                0x80000000, 0x80000001, 0xffffffff};
    const Bits normal = get_smallest_normal_bits(type);
    const Bits one = value_to_bits(type, 1);
    const Bits edges[] = {
        0, 1, 2, normal - 1, normal, one - 1, one, one + 1, get_infinity_bits(type) - 2};
    static_assert(COUNT_OF(edges) <= BASE_COUNT, "every edge value must be used as a base");
    const size_t base = index / EXCESS_COUNT;
    const Bits random_bits = get_next_random(&(Random){base}) % (get_infinity_bits(type) - 1);
    return (Input){
        {base < COUNT_OF(edges) ? edges[base] : random_bits, excesses[index % EXCESS_COUNT]}};
}

static void set_literal(mpfr_t value, Type type, const Bits operands[MAX_OPERANDS]) {
    MPFR_DECL_INIT(excess, EXACT_PRECISION);
    set_from_bits(value, type, operands[0]);
    set_from_bits(excess, type, operands[0] + 1);
    mpfr_sub(excess, excess, value, MPFR_RNDN);
    mpfr_mul_d(excess, excess, (double)operands[1] * 0x1p-32, MPFR_RNDN);
    mpfr_add(value, value, excess, MPFR_RNDN);
}

static void exact_literal(Evaluation *evaluation) {
    set_literal(add_answer(evaluation)[0], evaluation->accuracy->signature.results[0],
                evaluation->operands);
}

static void fill_literals(Tile *tile, const AccuracySpec *accuracy) {
    resize_tile_exactly(tile, LITERAL_COUNT);
    for (size_t i = 0; i < LITERAL_COUNT; i++) {
        store_input(&accuracy->signature, tile, i,
                    get_literal_input(accuracy->signature.results[0], i).operands);
    }
}

static void write_table(StringBuffer *source, const Call *call) {
    const Type type = call->kernel_spec->signature.results[0];
    MPFR_DECL_INIT(value, EXACT_PRECISION);
    append_format(source, "        const %s table[] = {\n", formats[type].name);
    for (size_t i = 0; i < LITERAL_COUNT; i++) {
        char digits[64];
        set_literal(value, type, get_literal_input(type, i).operands);
        mpfr_snprintf(digits, sizeof digits, "%Ra", value);
        append_format(source, "            %s%s,\n", digits,
                      type == khalf    ? "h"
                      : type == kfloat ? "f"
                                       : "");
    }
    append_format(source, "        };\n        rs[i] = table[i %% %d];\n", LITERAL_COUNT);
}

void add_hex_literals_test(Catalog *catalog) {
    static const char *const names[] = {"below", "excess"};
    add_test(catalog, "hex_literals");
    for (Type type = khalf; type <= kdouble; type++) {
        add_case(catalog, type, NULL,
                 &(Operation){.operand_count = 2,
                              .result_count = 1,
                              .operands = {type, kuint},
                              .results = {type},
                              .signature.operand_names = names,
                              .accuracy.flags = EITHER_ROUNDING | BEYOND_KHRONOS,
                              .widths = SCALAR_ONLY,
                              .call = "the literal below + excess * 2^-32 ulp",
                              .kernel.write_body = write_table,
                              .exact = exact_literal,
                              .inputs.fill = fill_literals});
    }
}
