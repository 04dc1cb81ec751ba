/* The bounds of workloads are narrow, and the same at each instruction-set level. */
#include <math.h>

#include "harness/tests/unit.h"
#include "test_common/suite/workload.h"
#include "test_conformance/tests/devices.h"

static void compute_tile_bounds(Isa isa, const InputSpec *spec, uint64_t tile_number, Tile *tile) {
    Tile data = {0};
    fill_tile(tile, get_simd(isa), &(InputSource){.spec = *spec}, (TileId){.number = tile_number});
    Instance instance = generate_instance(spec->accuracy, get_simd(isa), tile, &data);
    get_workload(&instance)->compute_bounds(&instance);
    free_tile(&data);
}

/* The planes start as zeros, so bounds that were never computed are all equal. */
static void check_bounds(const AccuracySpec *accuracy, const Tile *tile) {
    const Type type = accuracy->signature.results[0];
    const Workload *workload = accuracy->signature.user_data;
    size_t change_count = 0;
    for (size_t i = 0; i < tile->end_checked; i++) {
        const Bits lower_bits = load_bits(type, tile->planes[0], i);
        const double lower = bits_to_value(type, lower_bits);
        const double upper = bits_to_value(type, load_bits(type, tile->planes[1], i));
        const double max_width = !workload->is_bounded    ? 0
                                 : formats[type].is_float ? 1e-4 * fmax(fabs(upper), 1)
                                                          : 1;
        assert_true(lower <= upper && upper - lower <= max_width);
        change_count += i > 0 && lower_bits != load_bits(type, tile->planes[0], i - 1);
    }
    assert_true(change_count > tile->end_checked / 4);
}

static void check_instance(const InputSpec *spec, uint64_t tile_number) {
    const AccuracySpec *accuracy = spec->accuracy;
    const Type type = accuracy->signature.results[0];
    Tile portable = {0};
    Tile other = {0};
    compute_tile_bounds(ISA_portable, spec, tile_number, &portable);
    assert_in_range(portable.end_checked, 1, MAX_OUTPUTS);
    check_bounds(accuracy, &portable);
    for (int isa = 1; isa <= (int)get_host_isa(); isa++) {
        compute_tile_bounds((Isa)isa, spec, tile_number, &other);
        for (int end = 0; end < 2; end++) {
            assert_memory_equal(portable.planes[end], other.planes[end],
                                portable.end_checked * formats[type].size);
        }
    }
    free_tile(&portable);
    free_tile(&other);
}

UNIT_TEST(instruction_sets_agree_on_every_workload) {
    Catalog catalog = {0};
    workloads_suite.fill(&catalog);
    assert_true(catalog.case_count > 0);
    for (size_t i = 0; i < catalog.case_count; i++) {
        const AccuracySpec accuracy = make_test_accuracy_spec(i % 2 ? IEEE_DEVICE : MINIMAL_DEVICE,
                                                              &catalog.cases[i].operation);
        const InputSpec spec = make_input_spec(&catalog.cases[i].operation, &accuracy);
        check_instance(&spec, i);
    }
    free_catalog(&catalog);
}

/* The Khronos bound is (n - 1) * epsilon * the sum of the terms' magnitudes. Tile 7 has work-groups
 * of 255. */
UNIT_TEST(a_truncated_half_sum_is_held_to_the_khronos_bound) {
    const Operation *operation = find_operation("work_group_reduce_add.half");
    const AccuracySpec accuracy = make_test_accuracy_spec(MINIMAL_DEVICE, operation);
    const Simd *simd = get_simd(get_host_isa());
    Tile tile = {0};
    Tile data = {0};
    fill_tile(&tile, simd, &(InputSource){.spec = make_input_spec(operation, &accuracy)},
              (TileId){.number = 7});
    Instance instance = generate_instance(&accuracy, simd, &tile, &data);
    get_workload(&instance)->compute_bounds(&instance);
    double sum_of_magnitudes = 0;
    for (size_t i = 0; i < instance.group; i++) {
        sum_of_magnitudes += fabs(bits_to_value(khalf, load_bits(khalf, instance.arrays[0], i)));
    }
    const double bound = (double)(instance.group - 1) * 0x1p-10 * sum_of_magnitudes;
    const double width = bits_to_value(khalf, load_bits(khalf, instance.upper_bounds, 0)) -
                         bits_to_value(khalf, load_bits(khalf, instance.lower_bounds, 0));
    assert_true(width > 1.99 * bound && width <= 2 * bound);
    free_tile(&tile);
    free_tile(&data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instruction_sets_agree_on_every_workload),
        cmocka_unit_test(a_truncated_half_sum_is_held_to_the_khronos_bound)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
