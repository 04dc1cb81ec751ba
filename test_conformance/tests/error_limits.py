"""An independent copy of the error limits, and the layer's model name for each case."""

import csv
from functools import cache
from pathlib import Path

from suites import MATH, run_suite

with (Path(__file__).parent / "limits.csv").open() as file:
    LIMITS = {name: list(map(float, limits)) for name, *limits in list(csv.reader(file))[2:]}

# The limits for float, double and half at width n.
GEOMETRIC_LIMITS = {
    "dot": lambda n: [2 * n - 1] * 3,
    "cross": lambda n: [3] * 3,
    "distance": lambda n: [2.5 + 2 * n, 5.5 + 2 * n, 2 * n],
    "length": lambda n: [2.75 + n / 2, 5.5 + n, 0.25 + n / 2],
    "normalize": lambda n: [2 + n, 4.5 + n, 1 + n],
    "fast_distance": lambda n: [8191.5 + 2 * n],
    "fast_length": lambda n: [8191.5 + n],
    "fast_normalize": lambda n: [8192 + n],
}
# The limits of the Khronos CTS, which apply because the specification has none. The limit of mix
# for half is relative.
ABSOLUTE_LIMITS = {"mix": [1e-3, 1e-3, 1 / 8], "smoothstep": [1e-5, 1e-5, 1 / 8]}
# A relative margin, because ABSOLUTE_LIMITS refer to a rounded formula but the models are exact.
ABSOLUTE_MARGIN = 0.03
UNBOUNDED = float("inf")
FLOAT_TYPES = ["float", "double", "half"]


@cache
def list_khronos_math_tests():
    return run_suite(MATH, "--list --route khronos").stdout.split()


def get_model_and_limit(suite, case, embedded=False):
    """Returns the model name and error limit of `case`. The limit is 0 for an exact result."""
    test, type_name, *variant = case.split(".")
    if test.startswith("geom_"):
        name = test.removeprefix("geom_")
        limit = GEOMETRIC_LIMITS[name](int(variant[0][1:]))[FLOAT_TYPES.index(type_name)]
        return name.removeprefix("fast_"), UNBOUNDED if embedded and type_name == "half" else limit
    if test.removesuffix("f") in ABSOLUTE_LIMITS:
        return test.removesuffix("f"), ABSOLUTE_LIMITS[test.removesuffix("f")][
            FLOAT_TYPES.index(type_name)]
    is_unlisted = suite == MATH and test not in list_khronos_math_tests() and test not in LIMITS
    if is_unlisted or "lgamma" in test or (test == "mad" and (embedded or type_name != "float")):
        return "none", UNBOUNDED
    if suite == MATH and test.startswith("half_"):
        return test.removeprefix("half_"), 8192
    name = test.removesuffix("_cr")
    if name not in LIMITS or (name != test and type_name == "float"):
        return name, 0
    return name, LIMITS[name][{"float": 0 + embedded, "double": 2, "half": 3 + embedded}[type_name]]
