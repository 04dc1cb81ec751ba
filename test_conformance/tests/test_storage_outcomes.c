/* Known outcomes for images, half and bfloat16 storage, atomics, printf and the constants. */
#include <math.h>

#include "test_conformance/tests/outcomes.h"

/* clang-format off */
UNIT_TEST(a_fill_fails_only_where_the_color_leaves_no_choice) {
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"2D.float.fill_RGBA_UNORM_INT8", {0.7 / 255, 255}, {1}, PASSES},
        {"2D.float.fill_RGBA_UNORM_INT8", {0.7 / 255, 255}, {0}, WARNS},
        {"2D.float.fill_RGBA_UNORM_INT8", {0.7 / 255, 255}, {2}, FAILS},
        {"2D.float.fill_RGBA_UNORM_INT8", {5.0F / 255, 255}, {5}, PASSES},
        {"2D.float.fill_RGBA_UNORM_INT8", {5.0F / 255, 255}, {4}, FAILS},
        {"2D.float.fill_RGBA_UNORM_INT8", {5.0F / 255, 255}, {6}, FAILS},
        {"2D.float.fill_RGBA_UNORM_INT16", {INFINITY, 65535}, {0}, WARNS},
        {"2D.float.fill_RGBA_UNORM_INT16", {NAN, 65535}, {65535}, WARNS},
        {"2D.float.fill_RGBA_UNORM_INT16", {1, 65535}, {0}, FAILS},
        {"2D.float.fill_RGBA_SNORM_INT8", {-1, 127}, {-128}, WARNS},
        {"2D.float.fill_RGBA_SNORM_INT8", {-1, 127}, {-126}, FAILS},
        {"2D.float.fill_sRGBA_UNORM_INT8", {0.5, 255, 1}, {128}, FAILS},
        {"2D.uint.fill_RGBA_UNSIGNED_INT16", {UINT32_MAX, 65535}, {0}, WARNS},
        {"2D.uint.fill_RGBA_UNSIGNED_INT16", {65535, 65535}, {0}, FAILS},
        {"2D.float.fill_RGBA_HALF_FLOAT", {1 + 0x1p-11}, {1 + 0x1p-10}, WARNS},
        {"2D.float.fill_RGBA_HALF_FLOAT", {1}, {1 + 0x1p-10}, FAILS});
}

UNIT_TEST(a_kernel_write_follows_the_conversion_rules) {
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"2D.float.write_RGBA_UNORM_INT8", {0.59 / 255, 255}, {0}, PASSES},
        {"2D.float.write_RGBA_UNORM_INT8", {0.7 / 255, 255}, {0}, FAILS},
        {"2D.float.write_RGBA_UNORM_INT8", {NAN, 255}, {255}, FAILS},
        {"2D.uint.write_RGBA_UNSIGNED_INT16", {UINT32_MAX, 65535}, {0}, FAILS},
        {"2D.float.write_RGBA_SNORM_INT8", {-2, 127}, {-128}, PASSES},
        {"2D.float.write_RGBA_SNORM_INT8", {-2, 127}, {-127}, WARNS},
        {"2D.float.write_RGBA_SNORM_INT8", {-2, 127}, {-126}, FAILS},
        {"2D.float.write_sRGBA_UNORM_INT8", {0.5, 255, 0}, {128}, PASSES},
        {"2D.float.write_sRGBA_UNORM_INT8", {0.5, 255, 0}, {127}, BLOCKS},
        {"2D.float.write_sRGBA_UNORM_INT8", {0.5, 255, 0}, {129}, FAILS},
        {"2D.float.write_sRGBA_UNORM_INT8", {0.5, 255, 1}, {187}, PASSES});
}

UNIT_TEST(the_khronos_limits_apply_where_a_channel_has_no_specified_precision) {
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"2D.float.read_RGB_UNORM_SHORT_565", {31, 31}, {1 - 0x1p-21}, PASSES},
        {"2D.float.read_RGB_UNORM_SHORT_565", {31, 31}, {1 - 0x1.2p-21}, FAILS},
        {"2D.float.read_RGB_UNORM_SHORT_565", {1, 31}, {8 / 255.0}, FAILS},
        {"2D.float.read_ABGR_UNORM_INT_2_101010_EXT", {1, 3}, {1.0F / 3 + 0x5p-25}, PASSES},
        {"2D.float.read_ABGR_UNORM_INT_2_101010_EXT", {1, 3}, {1.0F / 3 + 0x6p-25}, FAILS},
        {"2D.float.write_RGB_UNORM_SHORT_555", {1.55 / 31, 31}, {1}, PASSES},
        {"2D.float.write_RGB_UNORM_SHORT_555", {1.9 / 31, 31}, {1}, WARNS},
        {"2D.float.write_RGB_UNORM_SHORT_555", {1.9 / 31, 31}, {3}, FAILS});
}

UNIT_TEST(a_flushed_half_load_is_a_warning_only_in_the_embedded_profile) {
    CHECK_OUTCOMES(MINIMAL_DEVICE,
        {"vload_half.half", {0x1p-24}, {0}, BLOCKS},
        {"2D.float.read_RGBA_HALF_FLOAT", {0x1p-24}, {0}, WARNS},
        {"vstore_half_rte.float", {0x1p-24}, {0}, PASSES},
        {"roundTrip.float", {0x1p-24}, {0}, PASSES});
    CHECK_OUTCOMES(FLUSHING_DEVICE,
        {"vload_half.half", {0x1p-24}, {0}, FAILS},
        {"2D.float.read_RGBA_HALF_FLOAT", {0x1p-24}, {0}, FAILS},
        {"vstore_half_rte.float", {0x1p-24}, {0}, FAILS});
}

UNIT_TEST(an_unsuffixed_half_store_rounds_as_its_source_type_does) {
    CHECK_OUTCOMES(MINIMAL_DEVICE,
        {"vstore_half.float", {1 + 0x3p-12}, {1}, PASSES},
        {"vstore_half.float", {1 + 0x3p-12}, {1 + 0x1p-10}, BLOCKS},
        {"vstore_half.double", {1 + 0x3p-12}, {1 + 0x1p-10}, PASSES},
        {"vstore_half.double", {1 + 0x3p-12}, {1}, BLOCKS},
        {"vstore_half_rte.float", {1 + 0x3p-12}, {1}, FAILS});
    CHECK_OUTCOMES(IEEE_DEVICE, {"vstore_half.float", {1 + 0x3p-12}, {1}, FAILS});
}

UNIT_TEST(a_tiny_double_stored_as_zero_is_a_warning_only_where_floats_flush) {
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"vstore_half_rtp.double.denorms_are_zero", {0x1p-1022}, {0}, WARNS},
        {"vstore_half_rtn.double.denorms_are_zero", {-0x1p-130}, {-0.0}, WARNS},
        {"vstore_half_rtp.double.denorms_are_zero", {0x1p-126}, {0}, FAILS},
        {"vstore_half_rtp.double", {0x1p-1022}, {0}, FAILS});
}

UNIT_TEST(a_flushed_bfloat16_is_a_warning) {
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"to_bfloat16.float", {0x1p-130}, {0}, WARNS},
        {"to_bfloat16.float", {0x1p-126}, {0}, FAILS},
        {"from_bfloat16.ushort", {1}, {0}, FAILS});
}

UNIT_TEST(atomic_min_and_max_may_use_a_flushing_comparison) {
    CHECK_OUTCOMES(FLUSHING_DEVICE,
        {"atomic_fetch_max.float.global", {-0x1p-149, 0}, {-0x1p-149}, PASSES},
        {"atomic_fetch_max.float.global", {-0x1p-149, 0x1p-126}, {-0x1p-149}, FAILS},
        {"atomic_fetch_max.float.global_returned", {0, -0x1p-149}, {-0x1p-149}, FAILS});
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"atomic_fetch_max.float.global", {-0x1p-149, 0}, {-0x1p-149}, FAILS});
}

/* A result is the double nearest to the printed number. */
UNIT_TEST(printf_rounds_in_the_default_mode) {
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"float.float.whole", {0.625}, {1}, PASSES},
        {"float.float.whole", {0.625}, {0}, FAILS},
        {"float.float.whole", {2.5}, {2}, PASSES},
        {"float.float.whole", {2.5}, {3}, WARNS});
    CHECK_OUTCOMES(MINIMAL_DEVICE,
        {"float.float.whole", {1.625}, {1}, PASSES},
        {"float.float.whole", {1.625}, {2}, BLOCKS},
        {"float.float.whole", {1.375}, {2}, FAILS},
        {"double.double.whole", {1.625}, {1}, FAILS});
}

UNIT_TEST(a_constant_is_the_nearest_value) {
    CHECK_OUTCOMES(IEEE_DEVICE,
        {"constants.float.M_PI_F", {0}, {0x1.921fb6p1}, PASSES},
        {"constants.float.M_PI_F", {0}, {0x1.921fb4p1}, FAILS});
}
/* clang-format on */

UNIT_TEST(without_double_printf_warns_beyond_nine_digits) {
    AccuracySpec accuracy =
        make_test_accuracy_spec(IEEE_DEVICE, find_operation("float.float.long"));
    Capabilities capabilities = *accuracy.capabilities;
    const Bits tenth[MAX_OPERANDS] = {0x3dcccccd};
    const Bits nine_digits[MAX_RESULTS] = {double_to_bits(0.100000001)};
    const Bits eight_digits[MAX_RESULTS] = {double_to_bits(0.1)};
    assert_int_equal(compute_outcome(&accuracy, tenth, nine_digits, NULL), FAILS);
    capabilities.has_double = false;
    accuracy.capabilities = &capabilities;
    assert_int_equal(compute_outcome(&accuracy, tenth, nine_digits, NULL), WARNS);
    assert_int_equal(compute_outcome(&accuracy, tenth, eight_digits, NULL), FAILS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fill_fails_only_where_the_color_leaves_no_choice),
        cmocka_unit_test(a_kernel_write_follows_the_conversion_rules),
        cmocka_unit_test(the_khronos_limits_apply_where_a_channel_has_no_specified_precision),
        cmocka_unit_test(a_flushed_half_load_is_a_warning_only_in_the_embedded_profile),
        cmocka_unit_test(an_unsuffixed_half_store_rounds_as_its_source_type_does),
        cmocka_unit_test(a_tiny_double_stored_as_zero_is_a_warning_only_where_floats_flush),
        cmocka_unit_test(a_flushed_bfloat16_is_a_warning),
        cmocka_unit_test(atomic_min_and_max_may_use_a_flushing_comparison),
        cmocka_unit_test(printf_rounds_in_the_default_mode),
        cmocka_unit_test(a_constant_is_the_nearest_value),
        cmocka_unit_test(without_double_printf_warns_beyond_nine_digits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
