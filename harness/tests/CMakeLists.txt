add_unit_test(test_rounding_mode rounding_mode PkgConfig::UV)
add_unit_test(test_text harness)
add_unit_test(test_workers harness)
