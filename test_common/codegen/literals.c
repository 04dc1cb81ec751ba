#include "test_common/codegen/literals.h"

#include <stdlib.h>

#include "test_common/inputs/directed.h"
#include "test_common/inputs/operand_mode.h"
#include "test_common/inputs/specials.h"
#include "test_common/verify/input_filter.h"

enum { PRIMARY_SPECIAL_COUNT = 16 };

typedef struct CandidatePool {
    const Signature *signature;
    InputList directed;
    Bits specials[MAX_OPERANDS][MAX_SPECIALS];
} CandidatePool;

static Input pick_primary_specials(CandidatePool *pool) {
    Input input = {{0}};
    for (int k = 0; k < MAX_OPERANDS; k++) {
        input.operands[k] = pool->specials[k][get_random_between(&pool->directed.random, 0,
                                                                 PRIMARY_SPECIAL_COUNT - 1)];
    }
    return input;
}

/* The first half of each period has special values, and the second random directed inputs. */
static Input pick_all_literal_input(CandidatePool *pool, size_t lane, size_t period) {
    InputList *directed = &pool->directed;
    if (lane < PRIMARY_SPECIAL_COUNT && pool->signature->operand_count == 1) {
        return (Input){{pool->specials[0][lane]}};
    }
    return lane < period / 2
               ? pick_primary_specials(pool)
               : directed->inputs[get_next_random(&directed->random) % directed->count];
}

static Input pick_single_literal_input(CandidatePool *pool, size_t lane) {
    const Signature *signature = pool->signature;
    Input input = pick_primary_specials(pool);
    for (int k = 0; k < MIN(signature->operand_count, MAX_OPERANDS); k++) {
        const Type type = signature->operands[k];
        const Bits random_bits = get_next_random(&pool->directed.random);
        if (!(signature->operand_mode.literals >> k & 1)) {
            continue;
        }
        input.operands[k] =
            !signature->vector_lanes ? get_special_literal(type, lane / WIDTH_LCM % LITERAL_CALLS)
            : formats[type].is_float ? get_special_literal(type, random_bits % LITERAL_CALLS)
                                     : random_bits & get_bit_mask(type);
    }
    return input;
}

/* Each literal period of `tile` holds one more candidate for every literal. */
static void fill_candidates(Tile *tile, const Signature *signature, const InputSpec *runtime_spec,
                            Random random) {
    CandidatePool pool = {.signature = signature,
                          .directed = {.spec = runtime_spec, .random = random}};
    for (int k = 0; k < signature->operand_count; k++) {
        list_specials(signature, k, pool.specials[k]);
    }
    if (has_only_literals(signature)) {
        list_directed_inputs(&pool.directed, 1);
    }
    resize_tile(tile, GRANULE_LANES);
    for (size_t lane = 0; lane < GRANULE_LANES; lane++) {
        const Input input = pool.directed.count
                                ? pick_all_literal_input(&pool, lane, get_literal_period(signature))
                                : pick_single_literal_input(&pool, lane);
        store_input(signature, tile, lane, input.operands);
    }
    free(pool.directed.inputs);
}

/* Returns the first lane with a defined result for the literal at `start`. A literal that has none,
 * such as a divisor of zero, is replaced by the next literal. */
static size_t find_defined_lane(const Tile *tile, size_t start, size_t lanes_per_literal,
                                size_t period) {
    for (size_t skipped = 0; skipped < period; skipped += lanes_per_literal) {
        for (size_t lane = (start + skipped) % period; lane < tile->count; lane += period) {
            const uint8_t *defined = memchr(tile->skip_mask + lane, 0, lanes_per_literal);
            if (defined) {
                return (size_t)(defined - tile->skip_mask);
            }
        }
    }
    fatal("none of the %zu candidate inputs for a literal has a defined result", tile->count);
}

Input *choose_literals(const InputSource *source, const Simd *simd) {
    const Signature *signature = &source->spec.signature;
    if (!signature->operand_mode.literals) {
        return NULL;
    }
    AccuracySpec accuracy = *source->spec.accuracy;
    InputSpec runtime_spec = source->spec;
    accuracy.signature.operand_mode = runtime_spec.signature.operand_mode = (OperandMode){0};
    runtime_spec.accuracy = &accuracy;
    Tile tile = {0};
    FastCheck *fast_check = allocate_aligned(sizeof(FastCheck));
    set_up_fast_check(fast_check, simd, &accuracy);
    fill_candidates(&tile, signature, &runtime_spec,
                    derive_named_stream(source->random, "literals"));
    mark_undefined_lanes(fast_check, &runtime_spec, &tile);

    const size_t period = get_literal_period(signature);
    const size_t lanes_per_literal =
        get_lanes_per_literal(signature, 1) == WIDTH_LCM ? WIDTH_LCM : 1;
    Input *literals = allocate_zeroed(period, sizeof(Input));
    for (size_t lane = 0; lane < period; lane++) {
        load_input(signature, &tile,
                   find_defined_lane(&tile, lane / lanes_per_literal * lanes_per_literal,
                                     lanes_per_literal, period),
                   literals[lane].operands);
    }
    free_aligned(fast_check);
    free_tile(&tile);
    return literals;
}
