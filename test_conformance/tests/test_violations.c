/* What the verifier records of violations: their fingerprint, and the sample that it reports. */
#include <stdlib.h>

#include "harness/tests/unit.h"
#include "test_common/diagnose/driver_errors.h"
#include "test_common/verify/verifier.h"
#include "test_conformance/tests/devices.h"

typedef struct Fixture {
    AccuracySpec accuracy;
    Verifier *verifier;
    Tile tile;
    uint64_t operands[MAX_OPERANDS][BLOCK_LANES];
    uint64_t result_plane[BLOCK_LANES];
    uint8_t skip_mask[BLOCK_LANES];
    CaseStatistics statistics;
} Fixture;

/* Starts one block in which every operand and result is zero. */
static Fixture *create_fixture(const char *case_name) {
    Fixture *fixture = allocate_zeroed(1, sizeof(Fixture));
    fixture->accuracy = make_test_accuracy_spec(IEEE_DEVICE, find_operation(case_name));
    fixture->tile =
        (Tile){.count = BLOCK_LANES,
               .end_checked = BLOCK_LANES,
               .planes = {fixture->operands[0], fixture->operands[1], fixture->operands[2]},
               .skip_mask = fixture->skip_mask};
    fixture->verifier = allocate_aligned(sizeof(Verifier));
    init_verifier(fixture->verifier);
    set_up_fast_check(&fixture->verifier->fast_check, get_simd(get_host_isa()), &fixture->accuracy);
    start_verification(fixture->verifier, &fixture->tile, &fixture->statistics);
    return fixture;
}

static void free_fixture(Fixture *fixture) {
    free_verifier(fixture->verifier);
    free_aligned(fixture->verifier);
    free(fixture);
}

static void verify_fixture(Fixture *fixture, ExecutorViolation executor_violation) {
    verify_results(fixture->verifier, &(Results){.count = BLOCK_LANES,
                                                 .widths = SCALAR_ONLY,
                                                 .planes = {{fixture->result_plane}},
                                                 .executor_violation = executor_violation});
}

/* The device returns 0 for length((float2)(0, second_lane)). */
static uint64_t compute_length_fingerprint(double second_lane) {
    Fixture *fixture = create_fixture("geom_length.float.n2");
    memset(fixture->skip_mask + 1, 1, BLOCK_LANES - 1);
    store_bits(kfloat, fixture->operands[0], 1, value_to_bits(kfloat, second_lane));
    verify_fixture(fixture, (ExecutorViolation){0});
    const Violation violation = fixture->statistics.violations[RULE_ERROR_LIMIT];
    free_fixture(fixture);
    assert_int_equal(violation.count, 1);
    return violation.fingerprint;
}

UNIT_TEST(the_fingerprint_covers_every_lane_of_a_vector_operand) {
    assert_true(compute_length_fingerprint(3) == compute_length_fingerprint(3));
    assert_true(compute_length_fingerprint(3) != compute_length_fingerprint(5));
}

static const Waiver ordinary_waiver = {.reason = "ordinary"};
static const Waiver blocking_waiver = {.reason = "blocking", .blocks_certification = true};

static void add_warning(Fixture *fixture, const Waiver *waiver, size_t offset) {
    verify_fixture(
        fixture,
        (ExecutorViolation){.rule = RULE_EXACT, .count = 1, .offset = offset, .waiver = waiver});
}

UNIT_TEST(an_ordinary_warning_does_not_hide_one_that_blocks_certification) {
    for (int spans_tiles = 0; spans_tiles <= 1; spans_tiles++) {
        Fixture *first = create_fixture("add.float");
        Fixture *second = create_fixture("add.float");
        add_warning(first, &ordinary_waiver, 1);
        add_warning(spans_tiles ? second : first, &blocking_waiver, 2);
        add_warning(spans_tiles ? second : first, &ordinary_waiver, 3);
        merge_statistics(&first->statistics, &second->statistics);
        const Violation *violation =
            &first->statistics.violations[get_violation_index(RULE_EXACT, &blocking_waiver)];
        assert_int_equal(violation->count, 3);
        assert_ptr_equal(violation->waiver, &blocking_waiver);
        assert_int_equal(violation->first.offset, 2);
        free_fixture(first);
        free_fixture(second);
    }
}

UNIT_TEST(the_order_of_a_build_log_does_not_change_its_fingerprint) {
    const uint64_t expected = hash_error("missed call\nsymbols: { width_1, helper_1 }");
    assert_int_equal(hash_error("symbols: { helper_1, width_1 }\nmissed call\nmissed call"),
                     expected);
    assert_int_not_equal(hash_error("missed call\nsymbols: { width_1, helper_2 }"), expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_of_a_build_log_does_not_change_its_fingerprint),
        cmocka_unit_test(the_fingerprint_covers_every_lane_of_a_vector_operand),
        cmocka_unit_test(an_ordinary_warning_does_not_hide_one_that_blocks_certification),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
