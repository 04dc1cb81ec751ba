/* Tests of the number formats and of the input generators' guarantees. */
#include <math.h>

#include "harness/tests/unit.h"
#include "test_common/catalog/operation.h"
#include "test_common/exact.h"
#include "test_common/inputs/tiles.h"
#include "test_common/simd/references.h"
#include "test_common/verify/input_filter.h"

UNIT_TEST(ordinals_values_and_mpfr_agree_on_order) {
    Random random = {1};
    MPFR_DECL_INIT(exact, EXACT_PRECISION);
    for (int i = 0; i < 200000; i++) {
        const Type type = (Type)(i % kTypeCount);
        const Bits a = get_next_random(&random) & get_bit_mask(type);
        const Bits b = step_bits(type, a, get_random_between(&random, 1, 100));
        assert_int_equal(ordinal_to_bits(type, bits_to_ordinal(type, a)), a);
        if (classify_bits(type, a) != CLASS_NAN) {
            set_from_bits(exact, type, a);
            assert_true(bits_to_value(type, a) <= bits_to_value(type, b));
            assert_true(mpfr_get_d(exact, MPFR_RNDN) == bits_to_value(type, a));
            assert_int_equal(round_to_bits(type, exact, kRoundUp), a);
            assert_true(formats[type].precision > 53 ||
                        value_to_bits(type, bits_to_value(type, a)) == a);
        }
    }
}

static Operation make_operation(Type type, int operand_count) {
    return (Operation){.operand_count = operand_count,
                       .result_count = 1,
                       .operands = {type, type, type},
                       .results = {type},
                       .accuracy.reference = &ref_identity,
                       .bulk = {.wimpy = 20, .standard = 32}};
}

static Tile make_tile(const Operation *operation, Isa isa, uint64_t seed, uint64_t number) {
    const InputSource source =
        make_input_source(make_input_spec(operation, NULL), "test", "type",
                          &(InputOptions){.seed = seed, .wimpy_factor = 1}, 1);
    Tile tile = {0};
    fill_tile(&tile, get_simd(isa), &source, (TileId){.number = number});
    return tile;
}

UNIT_TEST(a_tile_depends_on_its_seed_and_not_on_the_instruction_set) {
    for (int type = 0; type < kTypeCount; type++) {
        const Operation operation = make_operation((Type)type, formats[type].size > 1 ? 3 : 2);
        const uint64_t number = formats[type].size > 1 ? 7 : 0;
        Tile portable = make_tile(&operation, ISA_portable, 3, number);
        const size_t bytes = portable.count * formats[type].size;
        for (int isa = 0; isa <= (int)get_host_isa(); isa++) {
            Tile same = make_tile(&operation, (Isa)isa, 3, number);
            Tile reseeded = make_tile(&operation, (Isa)isa, 4, number);
            assert_memory_equal(portable.planes[1], same.planes[1], bytes);
            assert_memory_not_equal(portable.planes[1], reseeded.planes[1], bytes);
            free_tile(&same);
            free_tile(&reseeded);
        }
        free_tile(&portable);
    }
}

UNIT_TEST(an_exhaustive_sweep_enumerates_every_input_in_order) {
    const Operation operation = make_operation(khalf, 2);
    const Signature signature = make_signature(&operation);
    const uint64_t last = (UINT64_C(1) << 32) / TILE_LANES + 1;
    for (uint64_t number = 1; number <= last; number += last - 1) {
        Tile tile = make_tile(&operation, get_host_isa(), 0, number);
        for (size_t lane = 0; lane < tile.end_checked; lane++) {
            Bits operands[MAX_OPERANDS];
            load_input(&signature, &tile, lane, operands);
            assert_int_equal(operands[1] << 16 | operands[0], (number - 1) * TILE_LANES + lane);
        }
        assert_int_equal((number - 1) * TILE_LANES + tile.end_checked,
                         MIN(number * TILE_LANES, UINT64_C(1) << 32));
        free_tile(&tile);
    }
}

UNIT_TEST(sampled_doubles_use_every_bit_of_the_fraction) {
    const Operation operation = make_operation(kdouble, 1);
    Tile tile = make_tile(&operation, get_host_isa(), 0, 1);
    for (int bit = 0; bit < 51; bit++) {
        size_t changes = 0;
        for (size_t lane = 0; lane < tile.count; lane++) {
            const Bits bits = load_bits(kdouble, tile.planes[0], lane);
            changes += (bits >> bit ^ bits >> (bit + 1)) & 1;
        }
        assert_in_range(changes, tile.count * 4 / 10, tile.count * 6 / 10);
    }
    free_tile(&tile);
}

UNIT_TEST(every_lane_gets_a_huge_value_among_tiny_ones) {
    const Operation operation = make_operation(kfloat, 1);
    Tile tile = make_tile(&operation, get_host_isa(), 0, 0);
    const float *values = tile.planes[0];
    unsigned seen = 0;
    for (size_t start = 0; start < tile.count; start += 16) {
        unsigned huge = 0;
        unsigned tiny = 0;
        for (size_t lane = 0; lane < 16; lane++) {
            const float magnitude = fabsf(values[start + lane]);
            huge |= (unsigned)(magnitude > 1e9F && isfinite(magnitude)) << lane;
            tiny += magnitude > 0 && magnitude < 1e-6F;
        }
        seen |= tiny == 15 ? huge : 0;
    }
    assert_int_equal(seen, 0xffff);
    free_tile(&tile);
}

UNIT_TEST(undefined_inputs_never_reach_a_kernel) {
    static FastCheck fast_check;
    Operation operation = make_operation(kfloat, 1);
    operation.inputs.replaces_undefined = true;
    operation.domains[0] = domain_between(kfloat, -3, 100);
    const AccuracySpec accuracy =
        make_accuracy_spec(&operation, &(Capabilities){0}, &(AccuracyOptions){0});
    Tile tile = make_tile(&operation, get_host_isa(), 0, 0);
    const float *values = tile.planes[0];
    size_t defined_count = 0;
    for (size_t lane = 0; lane < tile.count; lane++) {
        defined_count += values[lane] >= -3 && values[lane] <= 100;
    }
    set_up_fast_check(&fast_check, get_simd(get_host_isa()), &accuracy);
    assert_int_equal(filter_inputs(&fast_check,
                                   &(InputSource){.spec = make_input_spec(&operation, &accuracy)},
                                   &tile),
                     defined_count);
    for (size_t lane = 0; lane < tile.count; lane++) {
        assert_true(values[lane] >= -3 && values[lane] <= 100);
    }
    free_tile(&tile);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinals_values_and_mpfr_agree_on_order),
        cmocka_unit_test(a_tile_depends_on_its_seed_and_not_on_the_instruction_set),
        cmocka_unit_test(an_exhaustive_sweep_enumerates_every_input_in_order),
        cmocka_unit_test(sampled_doubles_use_every_bit_of_the_fraction),
        cmocka_unit_test(every_lane_gets_a_huge_value_among_tiny_ones),
        cmocka_unit_test(undefined_inputs_never_reach_a_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
