#include "test_common/inputs/directed.h"

#include <math.h>

#include "test_common/inputs/operand_mode.h"
#include "test_common/inputs/specials.h"

enum { RESAMPLED_INPUT_COUNT = 4096, QUARTER_MULTIPLE_COUNT = 800 };

void add_input(InputList *directed, Input input) {
    directed->inputs = grow_array(directed->inputs, directed->count, sizeof(Input));
    directed->inputs[directed->count++] = input;
}

static void add_offset_input(InputList *directed, Input input, int operand, int64_t steps) {
    const Type type = directed->spec->signature.operands[operand];
    input.operands[operand] = step_bits(type, input.operands[operand], steps);
    add_input(directed, input);
}

void add_neighbors(InputList *directed, Input input, int operand, int radius) {
    for (int steps = -radius; steps <= radius; steps++) {
        add_offset_input(directed, input, operand, steps);
    }
}

void add_log_spaced_neighbors(InputList *directed, Input input, int operand) {
    const NumberFormat *format = &formats[directed->spec->signature.operands[operand]];
    add_neighbors(directed, input, operand, 4);
    for (int scale = 2; scale < format->precision - 1; scale++) {
        const int64_t min_steps = INT64_C(1) << scale;
        const int64_t steps =
            min_steps + (int64_t)(get_next_random(&directed->random) % (uint64_t)min_steps);
        add_offset_input(directed, input, operand, steps);
        add_offset_input(directed, input, operand, -steps);
    }
}

/* Pads the list, because a vector starts at a lane index that is a multiple of its width. */
static void pad_inputs(InputList *directed, size_t multiple) {
    while (directed->count % multiple != 0) {
        add_input(directed, directed->inputs[0]);
    }
}

/* All combinations of the special values of a subset of the operands. */
typedef struct CartesianProduct {
    Bits specials[MAX_OPERANDS][MAX_SPECIALS];
    size_t counts[MAX_OPERANDS];
    size_t size;
} CartesianProduct;

static CartesianProduct make_cartesian_product(const Signature *signature, unsigned operands) {
    enum { TERNARY_SPECIAL_COUNT = 36 };
    CartesianProduct product = {.counts = {1, 1, 1}, .size = 1};
    for (int k = 0; k < MIN(signature->operand_count, MAX_OPERANDS); k++) {
        if (operands >> k & 1) {
            const size_t count = list_specials(signature, k, product.specials[k]);
            product.counts[k] = signature->operand_count > 2 ? TERNARY_SPECIAL_COUNT : count;
            product.size *= product.counts[k];
        }
    }
    return product;
}

static void set_operands_from_product(Input *input, const CartesianProduct *product, size_t index) {
    for (int k = 0; k < MAX_OPERANDS; index /= product->counts[k++]) {
        input->operands[k] |= product->specials[k][index % product->counts[k]];
    }
}

/* Each group of WIDTH_LCM lanes shares its scalar and literal operands, so each group of
 * per-lane operands is repeated for every combination of those. */
static void add_special_combinations(InputList *directed) {
    const Signature *signature = &directed->spec->signature;
    const OperandMode *operand_mode = &signature->operand_mode;
    const CartesianProduct shared =
        make_cartesian_product(signature, operand_mode->scalars & ~operand_mode->literals);
    const CartesianProduct per_lane =
        make_cartesian_product(signature, ~(operand_mode->scalars | operand_mode->literals));
    const size_t literals = operand_mode->literals ? LITERAL_CALLS : 1;
    for (size_t first = 0; first < per_lane.size; first += WIDTH_LCM) {
        for (size_t repeat = 0; repeat < shared.size * literals; repeat++) {
            for (size_t lane = 0; lane < WIDTH_LCM; lane++) {
                Input input = {{0}};
                set_operands_from_product(&input, &per_lane, first + lane);
                set_operands_from_product(&input, &shared, repeat / literals);
                add_input(directed, input);
            }
        }
    }
}

static void add_both_signs(InputList *directed, double value, int radius) {
    const Type type = directed->spec->signature.operands[0];
    add_neighbors(directed, (Input){{value_to_bits(type, value)}}, 0, radius);
    if (formats[type].is_signed) {
        add_neighbors(directed, (Input){{value_to_bits(type, -value)}}, 0, radius);
    }
}

/* Adds the powers of two, the small multiples of 1/4, +1 and -1, each with its neighbors. */
static void add_unary_edge_cases(InputList *directed) {
    const Type type = directed->spec->signature.operands[0];
    const NumberFormat *format = &formats[type];
    const int lowest = format->is_float ? format->min_exponent - format->precision + 1 : 0;
    for (int exponent = lowest; exponent <= format->max_exponent; exponent++) {
        add_both_signs(directed, ldexp(1, exponent), exponent > -160 && exponent < 160 ? 3 : 1);
    }
    for (int quarters = 1; format->is_float && quarters <= QUARTER_MULTIPLE_COUNT; quarters++) {
        add_both_signs(directed, quarters / 4.0, 1);
    }
    add_log_spaced_neighbors(directed, (Input){{value_to_bits(type, 1)}}, 0);
    add_log_spaced_neighbors(directed, (Input){{value_to_bits(type, -1)}}, 0);
}

/* Adds pairs with y = x and with y = x with its sign bit flipped, and their neighbors. */
static void add_equal_operands(InputList *directed) {
    const Type type = directed->spec->signature.operands[0];
    for (int i = 0; i < 256; i++) {
        const int max_exponent = i % 2 ? 4 : formats[type].max_exponent;
        const Bits x = get_random_value(&directed->random, type, -max_exponent, max_exponent);
        add_neighbors(directed, (Input){{x, x}}, 1, 1);
        add_neighbors(directed, (Input){{x, x ^ get_sign_bit(type)}}, 1, 1);
    }
}

/* Appends random copies of the first `source_count` inputs, so that they share vectors with
 * different inputs. */
static void add_resampled_inputs(InputList *directed, size_t source_count, size_t multiple) {
    const size_t total = round_up(directed->count + RESAMPLED_INPUT_COUNT, multiple);
    while (directed->count < total) {
        add_input(directed, directed->inputs[get_next_random(&directed->random) % source_count]);
    }
}

void list_directed_inputs(InputList *directed, size_t multiple) {
    const Signature *signature = &directed->spec->signature;
    add_special_combinations(directed);
    if (signature->operand_count == 1) {
        add_unary_edge_cases(directed);
    } else if (signature->operand_count == 2 && signature->operands[0] == signature->operands[1]) {
        add_equal_operands(directed);
    }
    if (directed->spec->has_thresholds) {
        add_thresholds(directed);
    }
    if (directed->spec->add_edge_cases) {
        pad_inputs(directed, WIDTH_LCM);
        directed->spec->add_edge_cases(directed);
    }
    const size_t source_count = directed->count;
    pad_inputs(directed, WIDTH_LCM);
    add_mixed_lanes(directed);
    add_resampled_inputs(directed, source_count, multiple);
}
