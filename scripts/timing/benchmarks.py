"""The benchmarks. The Khronos CTS's executables get the same `arguments` as Plumbline's."""

import random
from dataclasses import dataclass

MATH = "math_brute_force/test_bruteforce"
HALF = "half/test_half"
CONVERSIONS = "conversions/test_conversions"
INTEGERS = "integer_ops/test_integer_ops"
MAX_KHRONOS_QUICK_INPUT_COUNT = 1 << 21
DEFAULT_CONVERSION_INPUT_COUNT = 1 << 25
# -f does not exclude the relaxed float tests, so each precision also needs -r.
PRECISION_FLAGS = {"float": "-d -g -r", "double": "-f -g -r", "half": "-d -f -r"}
UNARY = """acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc
    exp exp2 exp10 expm1 fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi
    sqrt tan tanh tanpi tgamma trunc""".split()
BINARY = """add atan2 atan2pi copysign divide fdim fmax fmin fmod hypot ldexp maxmag minmag multiply
    nextafter pow pown powr remainder rootn subtract""".split()
TERNARY = ["fma", "mad"]
MATH_SAMPLE_PLAN = [
    (UNARY, "float", 3), (UNARY, "double", 2), (UNARY, "half", 1), (BINARY, "float", 2),
    (BINARY, "double", 1), (BINARY, "half", 1), (TERNARY, "float", 1), (TERNARY, "half", 1)]


@dataclass(frozen=True)
class Benchmark:
    name: str
    program: str
    arguments: str = ""
    inputs: int = 0  # passed as --inputs, which the Khronos CTS does not accept
    has_khronos_equivalent: bool = True


def make_math_benchmark(function: str, precision: str) -> Benchmark:
    return Benchmark(f"{function}, {precision}", MATH, f"{PRECISION_FLAGS[precision]} {function}")


def make_benchmark_groups(seed: int) -> dict[str, list[Benchmark]]:
    """Returns the benchmarks of each group. A group is summarized by geometric means."""
    rng = random.Random(seed)
    math_sample = [make_math_benchmark(function, precision) for functions, precision,
                   count in MATH_SAMPLE_PLAN
                   for function in rng.sample(functions, count)]
    stores = [f"{name}_half{rng.choice(['', '_rte', '_rtz', '_rtp', '_rtn'])}"
              for name in ("vstore", "vstorea")]
    return {
        "conversions": [Benchmark("all conversions", CONVERSIONS)],
        "math": math_sample,
        "double": [*math_sample[3:5], make_math_benchmark(rng.choice(UNARY), "double")],
        "stores": [Benchmark(name, HALF, name) for name in stores],
        "wimpy": [Benchmark("all math, -w", MATH, "-w")],
        "relationals": [Benchmark("relationals", "relationals/test_relationals")],
        "integers": [Benchmark("integer operations, Khronos's sample size", INTEGERS,
                               "integer_* quick_*",
                               MAX_KHRONOS_QUICK_INPUT_COUNT)],
        "exhaustive": [Benchmark("integer operations, default sample size", INTEGERS,
                                 "integer_* quick_*")],
        "scaling": [Benchmark(f"conversions from float, sample × {factor}", CONVERSIONS,
                              "*_rte_float",
                              factor * DEFAULT_CONVERSION_INPUT_COUNT, has_khronos_equivalent=False)
                    for factor in (1, 10)],
        "brief": [Benchmark(name, f"{name}/test_{name}")
                  for name in ("commonfns", "geometrics", "select", "contractions")],
        "small": [Benchmark("one small test", MATH,
                            f"-w -1 {PRECISION_FLAGS['float']} {rng.choice(UNARY)}")],
    }
