#include "test_conformance/tests/case_digest.h"

#include <stdlib.h>

#include "test_common/codegen/kernel_source.h"
#include "test_common/codegen/literals.h"
#include "test_common/execute/executor.h"
#include "test_common/verify/input_filter.h"

enum { SEED = 7 };

static Random hash_inputs(Random hash, const Signature *signature, const Tile *tile) {
    for (size_t lane = 0; lane < tile->count; lane++) {
        Bits operands[MAX_OPERANDS];
        load_input(signature, tile, lane, operands);
        hash = derive_stream(hash, operands[0] + 3 * operands[1] + 5 * operands[2] +
                                       tile->skip_mask[lane]);
    }
    return hash;
}

/* Verifies the BLOCK_LANES lanes from `first_lane`, as returned by a device that is often wrong. */
static Random hash_verdicts(Random hash, Verifier *verifier, const AccuracySpec *accuracy,
                            const Tile *tile, size_t first_lane) {
    const Signature *signature = &accuracy->signature;
    Random rng = {SEED + first_lane};
    uint64_t planes[MAX_RESULTS][BLOCK_LANES];
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        Bits operands[MAX_OPERANDS];
        load_input(signature, tile, first_lane + lane, operands);
        load_vectors(signature, tile, first_lane + lane, 1, &verifier->evaluation.vectors);
        evaluate(&verifier->evaluation, accuracy, operands, (Bits[MAX_RESULTS]){0});
        for (int r = 0; r < signature->result_count; r++) {
            const Type type = signature->results[r];
            const Bits expected =
                round_to_bits(type, verifier->evaluation.answers[0][r], accuracy->roundings[0]);
            store_bits(type, planes[r], lane, perturb_bits(&rng, type, expected, accuracy->ulps));
        }
    }
    CaseStatistics statistics = {0};
    start_verification(verifier, tile, &statistics);
    verify_results(verifier, &(Results){.first = first_lane,
                                        .count = BLOCK_LANES,
                                        .widths = SCALAR_ONLY,
                                        .planes = {{planes[0], planes[1]}}});
    if (get_round() != kRoundToNearestEven) {
        fatal("verify_results did not restore the rounding mode to nearest even");
    }
    finish_verification(verifier);
    for (size_t rule = 0; rule < COUNT_OF(statistics.violations); rule++) {
        const Violation *violation = &statistics.violations[rule];
        if (violation->count) {
            hash = derive_stream(derive_stream(hash, rule), violation->count);
            hash = derive_stream(hash, violation->first.offset);
        }
    }
    return hash;
}

CaseDigest compute_case_digest(Verifier *verifier, const Case *spec, const char *test_name,
                               TestDevice device, Isa isa) {
    const Simd *simd = get_simd(isa);
    const KernelSpec kernel_spec = make_kernel_spec(&spec->operation);
    const AccuracySpec accuracy = make_test_accuracy_spec(device, &spec->operation);
    InputSource source = make_input_source(
        make_input_spec(&spec->operation, &accuracy), test_name, spec->type,
        &(InputOptions){.has_sample_size = true, .sample_size = GRANULE_LANES, .seed = SEED}, 1);
    source.literals = choose_literals(&source, simd);
    StringBuffer text = {0};
    write_program(&text,
                  &(ProgramEntry){spec->name, &kernel_spec, accuracy.signature.widths,
                                  source.literals, SIZE_MAX},
                  1);
    const Random kernel_source = derive_named_stream((Random){0}, text.data);
    Random inputs = {0};
    Random verdicts = {0};
    Tile tile = {0};
    set_up_fast_check(&verifier->fast_check, simd, &accuracy);
    for (uint64_t number = 0; number < count_tiles(&source); number++) {
        fill_tile(&tile, simd, &source, (TileId){.number = number});
        filter_inputs(&verifier->fast_check, &source, &tile);
        inputs = hash_inputs(inputs, &accuracy.signature, &tile);
        verdicts = hash_verdicts(verdicts, verifier, &accuracy, &tile, 0);
        if (number == 0 && tile.end_checked >= 2 * (size_t)BLOCK_LANES) {
            const size_t middle = tile.end_checked / 2 / BLOCK_LANES * BLOCK_LANES;
            verdicts = hash_verdicts(verdicts, verifier, &accuracy, &tile, middle);
        }
    }
    free_tile(&tile);
    free_string(&text);
    free(source.literals);
    return (CaseDigest){kernel_source.state, inputs.state, verdicts.state};
}
