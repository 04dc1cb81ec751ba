"""Drivers that replace a common, geometric or integer built-in with an expression of their own."""

import pytest

from suites import (COMMONFNS, FLUSHING, GEOMETRICS, INTEGER_OPS, get_verdicts, make_faults,
                    run_suite)

SMOOTHSTEP_T = "clamp((z - x) / (y - x), (__typeof__(x))0, (__typeof__(x))1)"
DEFINING_EXPRESSIONS = {
    "r = mix(x, y, z)": "r = x + (y - x) * z",
    "r = smoothstep(x, y, z)": f"t = {SMOOTHSTEP_T}, r = t * t * (3 - 2 * t)",
    "r = max(x, y)": "r = x < y ? y : x",
    "r = min(x, y)": "r = y < x ? y : x",
}


@pytest.mark.parametrize("device", [{}, FLUSHING], ids=["ieee", "flushing"])
def test_defining_expressions_pass(device):
    cases = "mix.float mix.double smoothstep.float smoothstep.double max.float min.float"
    flush_double = "-z" if device else ""
    result = run_suite(COMMONFNS, f"{cases} {flush_double} -1 --inputs 100000",
                       make_faults(DEFINING_EXPRESSIONS, **device))
    assert get_verdicts(result) == dict.fromkeys(cases.split(), "pass"), result.stdout


@pytest.mark.parametrize("device", [{}, FLUSHING], ids=["ieee", "flushing"])
def test_fast_normalize_by_its_expression_only_warns(device):
    edits = {"r = fast_normalize(x)": "r = all(x == 0) ? x : x / sqrt(x.x * x.x + x.y * x.y)"}
    result = run_suite(GEOMETRICS, "geom_fast_normalize.float.n2 -w", make_faults(edits, **device))
    assert get_verdicts(result) == {"geom_fast_normalize.float.n2": "warning"}, result.stdout


def test_inaccurate_interpolation_fails():
    edits = {
        "const float r = mix(x, y, z)": "const float r = mix(x, y, z) * 0.9991f",
        "const double r = mix(x, y, z)": "const double r = 42",
        "r = smoothstep(x, y, z)": "r = z > x && z < y ? NAN : smoothstep(x, y, z)",
    }
    cases = "mix.float mix.double smoothstep.double"
    result = run_suite(COMMONFNS, f"{cases} -1 --inputs 0", make_faults(edits))
    assert get_verdicts(result) == dict.fromkeys(cases.split(), "fail"), result.stdout


def test_overflow_and_zero_divisors_run_only_where_they_are_valid():
    """Each edit misbehaves only in lanes that overflow, or that have a zero divisor."""
    edits = {"r = x + y": "r = add_sat(x, y)",
             "r = x / y": "r = any(y == 0) ? 0 : x / y",
             "r = mad24(x, y, z)": "r = any(mad24(x, y, z) != add_sat(mul24(x, y), z)) ? 0"
                                   " : mad24(x, y, z)"}
    expected = {"char_math.char.add": "fail", "int_math.int.add": "pass",
                "int_math.int.divide": "pass", "int_math.int.divide_unspecified": "fail",
                "integer_mad24.int": "fail", "integer_mad24.int.literal_z": "pass"}
    result = run_suite(INTEGER_OPS, f"{' '.join(expected)} -4 --inputs 8192", make_faults(edits))
    assert get_verdicts(result) == expected, result.stdout
