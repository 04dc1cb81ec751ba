/* Checks every fast reference against MPFR, at every instruction-set level that this host has.
 *
 *     test_references SHARD SHARDS [SAMPLE_SIZE [PATTERN]]
 *
 * Each case gets its directed inputs, and every input or else a seeded sample. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/base/string_match.h"
#include "harness/tests/unit.h"
#include "test_common/accuracy/oracle.h"
#include "test_common/inputs/sweep_inputs.h"
#include "test_common/simd/references.h"
#include "test_common/verify/input_filter.h"
#include "test_conformance/tests/devices.h"

enum { EXHAUSTIVE_UP_TO = 1 << 16, BLOCKS_PER_PERTURBED = 24, MAX_ERRORS_PER_CASE = 3 };

static uint64_t sample_size = GRANULE_LANES;

typedef struct Fixture {
    FastCheck fast_check;
    const Case *spec;
    AccuracySpec accuracy;
    Tile tile;
    Evaluation evaluation;
    Random random;
    uint64_t planes[MAX_RESULTS][BLOCK_LANES];
    mpfr_t exact[MAX_RESULTS][BLOCK_LANES];
    mpfr_t extra_tolerance[BLOCK_LANES];
    uint64_t sweep_count;
    uint64_t inconclusive_count;
    uint64_t error_count;
    uint64_t compared_count; /* defined inputs whose correct result the fast check accepted */
    uint64_t accepted_count; /* results that the fast check accepted and the oracle then checked */
} Fixture;

static void report_error(Fixture *fixture, Isa isa, size_t offset, const char *message,
                         double detail) {
    const Signature *signature = &fixture->accuracy.signature;
    Bits operands[MAX_OPERANDS];
    double values[MAX_OPERANDS];
    load_input(signature, &fixture->tile, offset, operands);
    get_operand_values(signature, operands, values);
    if (fixture->error_count++ < MAX_ERRORS_PER_CASE) {
        print_error("%s at %s: (%a, %a, %a) with result 0x%" PRIx64 ": %s %a\n",
                    fixture->spec->name, isa_names[isa], values[0], values[1], values[2],
                    load_bits(signature->results[0], fixture->planes[0], offset % BLOCK_LANES),
                    message, detail);
    }
}

/* Fills fixture->planes with correctly rounded results, after flushing subnormal operands if
 * `flushing`. */
static void compute_correct_results(Fixture *fixture, size_t block, bool flushing) {
    const Signature *signature = &fixture->accuracy.signature;
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        Bits operands[MAX_OPERANDS];
        load_input(signature, &fixture->tile, block + i, operands);
        for (int k = 0; flushing && k < signature->operand_count; k++) {
            if (classify_bits(signature->operands[k], operands[k]) == CLASS_SUBNORMAL) {
                operands[k] &=
                    get_next_random(&fixture->random) & get_sign_bit(signature->operands[k]);
            }
        }
        load_vectors(signature, &fixture->tile, block + i, 1, &fixture->evaluation.vectors);
        evaluate(&fixture->evaluation, &fixture->accuracy, operands, (Bits[MAX_RESULTS]){0});
        mpfr_set(fixture->extra_tolerance[i], fixture->evaluation.extra_tolerance, MPFR_RNDN);
        for (int r = 0; r < signature->result_count; r++) {
            mpfr_set(fixture->exact[r][i], fixture->evaluation.answers[0][r], MPFR_RNDN);
            store_bits(signature->results[r], fixture->planes[r], i,
                       round_to_bits(signature->results[r], fixture->exact[r][i],
                                     fixture->accuracy.roundings[0]));
        }
    }
}

static unsigned run_fast_check_at(Fixture *fixture, Isa isa, size_t block) {
    const void *operands[MAX_OPERANDS];
    get_input_planes(&fixture->accuracy.signature, &fixture->tile, block, operands);
    set_up_fast_check(&fixture->fast_check, get_simd(isa), &fixture->accuracy);
    start_block(&fixture->fast_check, operands);
    return run_fast_check(&fixture->fast_check,
                          (const void *[]){fixture->planes[0], fixture->planes[1]},
                          fixture->tile.skip_mask + block);
}

/* The error in ulps of `type`, or 0 if both values overflow it with the same sign. */
static double get_reference_error(Type type, double reference, const mpfr_t exact,
                                  bool is_prescribed) {
    const double rounded = mpfr_get_d(exact, MPFR_RNDN);
    if (is_prescribed || !mpfr_regular_p(exact)) {
        const bool is_identical = isnan(rounded)
                                      ? isnan(reference)
                                      : double_to_bits(rounded) == double_to_bits(reference);
        return is_identical ? 0 : INFINITY;
    }
    const double overflow_threshold = 2 * formats[type].largest;
    if ((rounded >= overflow_threshold && reference >= overflow_threshold) ||
        (rounded <= -overflow_threshold && reference <= -overflow_threshold)) {
        return 0;
    }
    MPFR_DECL_INIT(error, EXACT_PRECISION);
    mpfr_sub_d(error, exact, reference, MPFR_RNDN);
    mpfr_mul_2si(error, error, -get_ulp_exponent(type, exact), MPFR_RNDN);
    return isnan(reference) ? INFINITY : fabs(mpfr_get_d(error, MPFR_RNDN));
}

static void check_margin(Fixture *fixture, Isa isa, size_t block, int result) {
    const Signature *signature = &fixture->accuracy.signature;
    const Type type = signature->results[result];
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        const double reference = fixture->fast_check.unflushed.lanes.values_f64[result][i];
        const mpfr_srcptr exact = fixture->exact[result][i];
        Bits operands[MAX_OPERANDS];
        load_input(signature, &fixture->tile, block + i, operands);
        const bool is_prescribed =
            is_result_prescribed(&fixture->accuracy, operands) &&
            round_to_bits(type, exact, kRoundUp) == round_to_bits(type, exact, kRoundDown);
        const bool accepted_overflow = fixture->fast_check.reference->flags & READS_RESULTS &&
                                       isinf(reference) && mpfr_number_p(exact) &&
                                       reference == fixture->fast_check.actual_values[result][i];
        const bool is_trusted = !accepted_overflow && double_to_bits(reference) != UNKNOWN_BITS &&
                                !fixture->tile.skip_mask[block + i] &&
                                (isfinite(fixture->accuracy.ulps) || is_prescribed) &&
                                !mpfr_inf_p(fixture->extra_tolerance[i]) &&
                                !fixture->accuracy.tolerance.computed;
        const double error =
            is_trusted ? get_reference_error(type, reference, exact, is_prescribed) : 0;
        if (error > get_fast_check_margin(&fixture->fast_check)) {
            report_error(fixture, isa, block + i, "the reference exceeds its margin; its value is",
                         reference);
        }
    }
}

static void check_agreement(Fixture *fixture, size_t block) {
    compute_correct_results(fixture, block, false);
    for (int isa = 0; isa <= (int)get_host_isa(); isa++) {
        const unsigned inconclusive_count = run_fast_check_at(fixture, (Isa)isa, block);
        for (int r = 0; r < fixture->accuracy.signature.result_count; r++) {
            if (is_approximate(&fixture->accuracy, r)) {
                check_margin(fixture, (Isa)isa, block, r);
            }
        }
        for (size_t i = 0; fixture->accuracy.ulps == 0 && i < BLOCK_LANES; i++) {
            if (fixture->fast_check.inconclusive_mask[i]) {
                report_error(fixture, (Isa)isa, block + i, "the correct result is inconclusive", 0);
            }
        }
        for (size_t i = 0; i < BLOCK_LANES; i++) {
            fixture->compared_count +=
                !fixture->tile.skip_mask[block + i] && !fixture->fast_check.inconclusive_mask[i];
        }
        fixture->sweep_count += is_directed(fixture->tile.id) ? 0 : BLOCK_LANES;
        fixture->inconclusive_count += is_directed(fixture->tile.id) ? 0 : inconclusive_count;
    }
}

/* Every result that the fast check accepts must be allowed by the oracle. */
static void check_soundness(Fixture *fixture, size_t block) {
    const Signature *signature = &fixture->accuracy.signature;
    compute_correct_results(fixture, block, get_next_random(&fixture->random) & 1);
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        const int r = get_random_between(&fixture->random, 0, signature->result_count - 1);
        const Type type = signature->results[r];
        store_bits(type, fixture->planes[r], i,
                   perturb_bits(&fixture->random, type, load_bits(type, fixture->planes[r], i),
                                fixture->accuracy.ulps));
    }
    bool is_known_allowed[BLOCK_LANES] = {false};
    for (int isa = 0; isa <= (int)get_host_isa(); isa++) {
        run_fast_check_at(fixture, (Isa)isa, block);
        for (size_t i = 0; i < BLOCK_LANES; i++) {
            if (fixture->fast_check.inconclusive_mask[i] || fixture->tile.skip_mask[block + i] ||
                is_known_allowed[i]) {
                continue;
            }
            Bits operands[MAX_OPERANDS];
            Bits actual[MAX_RESULTS] = {0};
            load_input(signature, &fixture->tile, block + i, operands);
            for (int r = 0; r < signature->result_count; r++) {
                actual[r] = load_bits(signature->results[r], fixture->planes[r], i);
            }
            load_vectors(signature, &fixture->tile, block + i, 1, &fixture->evaluation.vectors);
            is_known_allowed[i] =
                run_oracle(&fixture->evaluation, &fixture->accuracy, operands, actual).is_allowed;
            fixture->accepted_count++;
            if (!is_known_allowed[i]) {
                report_error(fixture, (Isa)isa, block + i,
                             "the fast check accepts a wrong result; result_may_flush is",
                             fixture->accuracy.result_may_flush[0]);
            }
        }
    }
}

/* AccuracySpec.undefined must mark the same lanes that the exact reference leaves unspecified. */
static void check_undefined(Fixture *fixture) {
    const Signature *signature = &fixture->accuracy.signature;
    for (size_t block = 0; fixture->accuracy.undefined && block < fixture->tile.end_checked;
         block += BLOCK_LANES) {
        const void *operands[MAX_OPERANDS];
        get_input_planes(signature, &fixture->tile, block, operands);
        compute_correct_results(fixture, block, false);
        for (int isa = 0; isa <= (int)get_host_isa(); isa++) {
            uint8_t mask[BLOCK_LANES] = {0};
            set_up_fast_check(&fixture->fast_check, get_simd((Isa)isa), &fixture->accuracy);
            start_block(&fixture->fast_check, operands);
            mark_undefined_by_reference(&fixture->fast_check, mask);
            for (size_t i = 0; i < BLOCK_LANES; i++) {
                if (mask[i] != (mpfr_inf_p(fixture->extra_tolerance[i]) != 0)) {
                    report_error(fixture, (Isa)isa, block + i,
                                 "the undefined mask disagrees with the oracle; it is", mask[i]);
                }
            }
        }
    }
}

static void check_tile(Fixture *fixture, const InputSource *source, uint64_t tile_number) {
    const Operation *operation = &fixture->spec->operation;
    fixture->accuracy = make_test_accuracy_spec(IEEE_DEVICE, operation);
    set_up_fast_check(&fixture->fast_check, get_simd(get_host_isa()), &fixture->accuracy);
    fill_tile(&fixture->tile, fixture->fast_check.simd, source, (TileId){.number = tile_number});
    check_undefined(fixture);
    filter_inputs(&fixture->fast_check, source, &fixture->tile);
    for (size_t block = 0; block < fixture->tile.end_checked; block += BLOCK_LANES) {
        /* The first blocks are the special values. */
        const bool perturbs = block < 2 * (size_t)BLOCK_LANES ||
                              get_random_between(&fixture->random, 1, BLOCKS_PER_PERTURBED) == 1;
        for (int device = 0; device < TEST_DEVICE_COUNT; device++) {
            fixture->accuracy = make_test_accuracy_spec((TestDevice)device, operation);
            const bool truncates = fixture->accuracy.ulps == 0 && device == MINIMAL_DEVICE &&
                                   !fixture->accuracy.needs_finite && perturbs;
            if ((device == IEEE_DEVICE || truncates) &&
                !has_flag(&fixture->accuracy, IS_RELAXED | IGNORES_ZERO_SIGN)) {
                check_agreement(fixture, block);
            }
            if (perturbs) {
                check_soundness(fixture, block);
            }
        }
    }
}

static void check_case(void **state) {
    Fixture *fixture = allocate_aligned(sizeof(Fixture));
    fixture->spec = *state;
    init_evaluation(&fixture->evaluation);
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        mpfr_inits2(EXACT_PRECISION, fixture->exact[0][i], fixture->exact[1][i],
                    fixture->extra_tolerance[i], (mpfr_ptr)NULL);
    }
    const InputSpec input_spec = make_input_spec(&fixture->spec->operation, &fixture->accuracy);
    const uint64_t possible_count = count_possible_inputs(&input_spec);
    const InputOptions options = {.has_sample_size = true,
                                  .sample_size = possible_count <= EXHAUSTIVE_UP_TO ? possible_count
                                                                                    : sample_size};
    const InputSource source = make_input_source(input_spec, fixture->spec->name, "", &options, 1);
    for (uint64_t tile_number = 0; tile_number < count_tiles(&source); tile_number++) {
        check_tile(fixture, &source, tile_number);
    }
    const bool skips_agreement =
        fixture->spec->operation.accuracy.flags & (IS_RELAXED | IGNORES_ZERO_SIGN);
    const Fixture totals = {.sweep_count = fixture->sweep_count,
                            .inconclusive_count = fixture->inconclusive_count,
                            .error_count = fixture->error_count,
                            .compared_count = fixture->compared_count,
                            .accepted_count = fixture->accepted_count};
    for (size_t i = 0; i < BLOCK_LANES; i++) {
        mpfr_clears(fixture->exact[0][i], fixture->exact[1][i], fixture->extra_tolerance[i],
                    (mpfr_ptr)NULL);
    }
    free_evaluation(&fixture->evaluation);
    free_tile(&fixture->tile);
    free_aligned(fixture);
    assert_int_equal(totals.error_count, 0);
    assert_true(totals.accepted_count > 0);
    assert_true(skips_agreement || totals.compared_count > 0);
    /* A reference that left much of the sweep inconclusive would be correct, but slow. */
    assert_in_range(totals.inconclusive_count, 0, totals.sweep_count / 200);
}

/* Other routes differ only in their kernels, and the tests in duplicate_patterns repeat other
 * tests' operations. */
static bool has_own_reference(const Case *spec) {
    const Operation *operation = &spec->operation;
    static const char *const duplicate_patterns[] = {"quick_*", "*Assign.*", "unary_ops_??crement*",
                                                     "relational_is*", "relational_select*"};
    for (size_t i = 0; i < COUNT_OF(duplicate_patterns); i++) {
        if (matches_pattern(duplicate_patterns[i], spec->name)) {
            return false;
        }
    }
    /* Images have few references among many formats, and test_workload_bounds covers the whole
     * kernels. */
    if (operation->inputs.fill) {
        return operation->accuracy.reference && (matches_pattern("2D.*.fill_RGB?_*", spec->name) ||
                                                 matches_pattern("2D.*.read_RGBA_*", spec->name));
    }
    const bool has_own_rules = operation->accuracy.flags & (IS_RELAXED | IGNORES_ZERO_SIGN) &&
                               operation->operands[0] == kfloat;
    return (strcmp(spec->route, "plain") == 0 ||
            (has_own_rules && strcmp(spec->route, "unsafe_math") != 0) ||
            operation->accuracy.reference == &ref_round_trip ||
            strcmp(spec->route, "back_on") == 0) &&
           !operation->signature.operand_mode.literals && !operation->inputs.only_prescribed &&
           !operation->kernel.operand_layouts[0].pads_triples &&
           !operation->kernel.result_layouts[0].pads_triples;
}

int main(int argc, char **argv) {
    uint64_t shard = 0;
    uint64_t shard_count = 0;
    if (argc < 3 || !parse_number(argv[1], &shard) || !parse_number(argv[2], &shard_count) ||
        shard >= shard_count || (argc > 3 && !parse_number(argv[3], &sample_size))) {
        fatal("usage: test_references SHARD SHARDS [SAMPLE_SIZE [PATTERN]]");
    }
    const Catalog *catalog = get_all_cases();
    struct CMUnitTest *tests = allocate_zeroed(catalog->case_count, sizeof(struct CMUnitTest));
    size_t count = 0;
    for (size_t i = 0, eligible = 0; i < catalog->case_count; i++) {
        Case *spec = &catalog->cases[i];
        if (has_own_reference(spec) && (argc < 5 || matches_pattern(argv[4], spec->name)) &&
            eligible++ % shard_count == shard) {
            tests[count++] = (struct CMUnitTest){spec->name, check_case, .initial_state = spec};
        }
    }
    const int failures = _cmocka_run_group_tests("references", tests, count, NULL, NULL);
    free(tests);
    return failures != 0 || count == 0;
}
