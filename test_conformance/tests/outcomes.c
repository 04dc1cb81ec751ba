#include "test_conformance/tests/outcomes.h"

#include "test_common/accuracy/oracle.h"
#include "test_common/verify/fast_check.h"

static bool fast_check_accepts(const AccuracySpec *accuracy, const Bits *operands,
                               const Bits *results, const Vectors *vectors) {
    static FastCheck fast_check;
    static uint64_t planes[MAX_OPERANDS + MAX_RESULTS][BLOCK_LANES];
    const Signature *signature = &accuracy->signature;
    for (size_t lane = 0; lane < BLOCK_LANES; lane++) {
        for (int k = 0; k < MAX_OPERANDS; k++) {
            store_bits(signature->operands[k], planes[k], lane,
                       vectors ? vectors->operands[k][lane % (size_t)signature->vector_lanes]
                               : operands[k]);
        }
        for (int r = 0; r < MAX_RESULTS; r++) {
            store_bits(signature->results[r], planes[MAX_OPERANDS + r], lane, results[r]);
        }
    }
    uint8_t skip_mask[BLOCK_LANES];
    memset(skip_mask, 1, sizeof skip_mask);
    skip_mask[vectors ? vectors->lane : 0] = 0;
    bool accepts = false;
    for (int isa = 0; isa <= (int)get_host_isa(); isa++) {
        set_up_fast_check(&fast_check, get_simd((Isa)isa), accuracy);
        start_block(&fast_check, (const void *[]){planes[0], planes[1], planes[2]});
        accepts |=
            run_fast_check(&fast_check, (const void *[]){planes[3], planes[4]}, skip_mask) == 0;
    }
    return accepts;
}

Outcome compute_outcome(const AccuracySpec *accuracy, const Bits operands[MAX_OPERANDS],
                        const Bits results[MAX_RESULTS], const Vectors *vectors) {
    Evaluation evaluation;
    init_evaluation(&evaluation);
    evaluation.vectors = vectors ? *vectors : (Vectors){0};
    const OracleResult oracle_result = run_oracle(&evaluation, accuracy, operands, results);
    free_evaluation(&evaluation);
    WaivedSpec waived;
    init_waived_spec(&waived, accuracy);
    while (apply_next_waiver(&waived)) {
    }
    if (!oracle_result.is_allowed &&
        (fast_check_accepts(accuracy, operands, results, vectors) ||
         (!oracle_result.waiver &&
          fast_check_accepts(&waived.accuracy, operands, results, vectors)))) {
        fail_msg("the fast check accepts a result that the oracle rejects");
    }
    return oracle_result.is_allowed                     ? PASSES
           : !oracle_result.waiver                      ? FAILS
           : oracle_result.waiver->blocks_certification ? BLOCKS
                                                        : WARNS;
}

void check_outcome(TestDevice device, const ExpectedOutcome *expectation) {
    static const char *const names[] = {"PASSES", "WARNS", "BLOCKS", "FAILS"};
    const Operation *operation = find_operation(expectation->case_name);
    const AccuracySpec accuracy = make_test_accuracy_spec(device, operation);
    Bits operands[MAX_OPERANDS] = {0};
    Bits results[MAX_RESULTS] = {0};
    for (int k = 0; k < MIN(operation->operand_count, MAX_OPERANDS); k++) {
        operands[k] = value_to_bits(operation->operands[k], expectation->operands[k]);
    }
    for (int r = 0; r < MIN(operation->result_count, MAX_RESULTS); r++) {
        results[r] = value_to_bits(operation->results[r], expectation->results[r]);
    }
    const Outcome actual = compute_outcome(&accuracy, operands, results, NULL);
    if (actual != expectation->expected) {
        fail_msg("%s of %a, %a, %a giving %a, %a: expected %s, actual %s", expectation->case_name,
                 expectation->operands[0], expectation->operands[1], expectation->operands[2],
                 expectation->results[0], expectation->results[1], names[expectation->expected],
                 names[actual]);
    }
}
