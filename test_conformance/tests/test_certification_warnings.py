"""Warnings that block certification and come from an entire launch or a device query."""

import pytest

from suites import (COMPUTEINFO, DENORM, DOUBLE_FP_CONFIG, FMA, IMAGES, INF_NAN, ROUND_TO_INF,
                    ROUND_TO_NEAREST, ROUND_TO_ZERO, make_faults, run_suite)

DOUBLE_MINIMUM = DENORM | INF_NAN | ROUND_TO_NEAREST | FMA


def get_outcome(result):
    case, = result.cases.values()
    return case["verdict"], [warning["blocks_certification"] for warning in case["warnings"]]


@pytest.mark.parametrize("config, expected", [
    (DOUBLE_MINIMUM | ROUND_TO_ZERO | ROUND_TO_INF, ("pass", [])),
    (DOUBLE_MINIMUM, ("warning", [True])),
    (DOUBLE_MINIMUM & ~FMA, ("fail", []))])
def test_double_without_directed_rounding_blocks_certification(config, expected):
    result = run_suite(COMPUTEINFO, "computeinfo.double.minimum",
                       make_faults(numbers={DOUBLE_FP_CONFIG: config}))
    assert get_outcome(result) == expected


@pytest.mark.parametrize("odd_pixel_mode, expected", [("rte", ("pass", [])),
                                                      ("rtz", ("warning", [True]))])
def test_half_writes_in_both_rounding_modes_block_certification(odd_pixel_mode, expected):
    rounding = {"    write_image": f"""ushort4 bits;
        if (i % 2) vstore_half4_{odd_pixel_mode}(colours[i], 0, (private half *)&bits);
        else vstore_half4_rte(colours[i], 0, (private half *)&bits);
        colours[i] = vload_half4(0, (private half *)&bits);
        write_image"""}
    result = run_suite(IMAGES, "--inputs 0 2D.float.write_RGBA_HALF_FLOAT", make_faults(rounding))
    assert get_outcome(result) == expected
