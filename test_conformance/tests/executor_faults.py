"""Fault-injection scenarios for the suites outside BUILTIN_SUITES.

A scenario has two environments: `legal` is unusual but within the specification, and `faulty` is
just outside it. Every selected case must fail with `faulty`, and no case that passes on the real
driver may fail with `legal`.
"""

import tempfile
from collections import namedtuple

from suites import (ATOMICS, BASIC_FP_CONFIG, BFLOAT16, COMPUTEINFO, DENORM, DOUBLE_FP_CONFIG,
                    HALF_FP_CONFIG, IMAGES, MAX_WORK_GROUP_SIZE, NO_DOUBLE, PRINTF,
                    ROUND_TO_NEAREST, SINGLE_FP_CONFIG, SPIRV, SUBGROUPS, TRUNCATING, WORKGROUPS,
                    WORKLOADS, get_violated_rules, has_new_failure, make_faults, run_suite)

Scenario = namedtuple("Scenario", "suite arguments legal faulty")
# A value of Scenario.faulty: the layer flips the lowest bit of every result.
FLIP_LOW_BIT = "flip_low_bit"
LIMITED_DEVICE = make_faults(numbers={
    SINGLE_FP_CONFIG: BASIC_FP_CONFIG, HALF_FP_CONFIG: BASIC_FP_CONFIG, MAX_WORK_GROUP_SIZE: 24})

# add_ulps returns the farthest float within `ulps` of `exact`. The sign of `ulps` is the direction.
ADD_ULPS_SOURCE = """float add_ulps(double exact, double ulps) {
    const double ulp = ldexp(1.0, max(ilogb(exact * (1 - 1e-12)), -126) - 23);
    const double bound = exact + ulps * ulp * (1 - 1e-6);
    return exact == 0 ? 0 : ulps > 0 ? convert_float_rtn(bound) : convert_float_rtp(bound);
}
"""


def make_builtin_errors(sign, excess):
    """Gives each built-in its maximum error, in the directions that accumulate toward `sign`.

    The last operation of each kernel gets `excess` more ulps."""
    def add_ulps(exact, ulps):
        return f"add_ulps({exact}, {sign} * ({ulps}))"

    return make_faults({
        "#pragma OPENCL FP_CONTRACT OFF\n": "#pragma OPENCL FP_CONTRACT OFF\n" + ADD_ULPS_SOURCE,
        "sum / 9.0f": add_ulps("sum / 9.0", f"2.5 + {excess}"),
        "x / scale.x": add_ulps("x / (double)scale.x", f"2.5 + {excess}"),
        "exp(row[k] - largest)": add_ulps("exp((double)(row[k] - largest))", "-3"),
        "exp(x - largest) / sum":
            add_ulps(add_ulps("exp((double)(x - largest))", 3) + " / (double)sum",
                     f"2.5 + {excess}"),
        "log(sum)": add_ulps("log((double)sum)", f"-3 - {excess}"),
        "1 / (1 + exp(-x))": add_ulps(f"1.0 / (1 + {add_ulps('exp((double)-x)', -3)})",
                                      f"2.5 + {excess}"),
        "tanh(x * y)": add_ulps("tanh((double)(x * y))", f"5 + {excess}"),
        "erf(x * 0x1.6a09e6p-1f)": add_ulps("erf((double)(x * 0x1.6a09e6p-1f))", f"16 + {excess}"),
    })


def make_write_offset(offset):
    return make_faults({"colours[i]);": f"colours[i] + {offset}f / 255);"})


def make_write_flush(comparison):
    return make_faults({"colours[i]);":
                        f"fabs(colours[i]) {comparison} 0x1p-14f ? colours[i] * 0 : colours[i]);"})


def make_read_error(ulps):
    """Adds `ulps` to each channel value / 255, independently of the real driver's own error."""
    return make_faults({");\n}\n": """);
        if (colours[i].y > 0 && colours[i].y < 1)
            colours[i].y = add_ulps(rint(colours[i].y * 255) / 255.0, %s);
    }""" % ulps, "constant sampler_t": ADD_ULPS_SOURCE + "constant sampler_t"})


def make_bfloat16_settings(tie_increment):
    macros = "".join(
        f"#define intel_convert_as_bfloat16{n}_float{n}(x) as_float{n}(convert_uint{n}(x) << 16)\n"
        f"#define intel_convert_bfloat16{n}_as_ushort{n}(x) convert_ushort{n}((isnan(x) ? "
        f"(uint{n})0x7fc00000 : as_uint{n}(x) + 0x7fff + ({tie_increment.format(n=n)})) >> 16)\n"
        for n in ["", 2, 3, 4, 8, 16])
    return {"edits": {"kernel void": f"\n{macros}kernel void"},
            "claim": "cl_intel_bfloat16_conversions"}


def replace_printed_value(value):
    return make_faults({"xs[j])": f"{value})"})


BFLOAT16_SETTINGS = make_bfloat16_settings("as_uint{n}(x) >> 16 & 1")
TO_EVEN = make_faults(**BFLOAT16_SETTINGS)
FUSED_SUMS = make_faults({
    "sum += value * *weight++": "sum = fma(value, *weight++, sum)",
    "sum += staged[k] * ys[(first + k) * zs[4] + column]":
        "sum = fma(staged[k], ys[(first + k) * zs[4] + column], sum)"})
BOUNDED_WORKLOADS = "average_pool quantize *softmax logistic *_activation"
EXACT_WORKLOADS = ("*convolution gemm* dequantize quantized_add max_pool min_max compensated_sum "
                   "two_product")
SCENARIOS = {
    "exact workloads": Scenario(WORKLOADS, EXACT_WORKLOADS, LIMITED_DEVICE, FLIP_LOW_BIT),
    "fused sums of products": Scenario(WORKLOADS, "*convolution gemm.float gemm.double",
                                       make_faults(),
                                       FUSED_SUMS),
    "workloads, positive error": Scenario(WORKLOADS, BOUNDED_WORKLOADS, make_builtin_errors(1, 0),
                                          make_builtin_errors(1, 1)),
    "workloads, negative error": Scenario(WORKLOADS, BOUNDED_WORKLOADS, make_builtin_errors(-1, 0),
                                          make_builtin_errors(-1, 1)),
    "workloads toward zero": Scenario(WORKLOADS, "dequantize", make_faults(
        {"(x - zero.x) * scale.x;": "convert_float_rtz((x - zero.x) * (double)scale.x);"},
        **TRUNCATING), make_faults(**TRUNCATING)),
    "saturating pairs": Scenario(
        WORKLOADS, "gemm_u8s8 gemm_u8u8 gemm_s8s8", make_faults(**NO_DOUBLE),
        make_faults({"sum += xs[left + k] * ys[right + k] + ":
                     "sum += convert_short_sat(xs[left + k] * ys[right + k] + ",
                     "k + 1];": "k + 1]);"})),
    "reassociation and fusing": Scenario(
        WORKLOADS, "compensated_sum two_product", make_faults(),
        make_faults({"(next - sum) - term": "0",
                     "x_high * y_high - x * y": "fma(-x, y, x_high * y_high)"})),
    "image writes": Scenario(IMAGES, "write CL_RGBA CL_UNORM_INT8", make_write_offset(0.09),
                             make_write_offset(0.11)),
    "image reads": Scenario(IMAGES, "read CL_RGBA CL_UNORM_INT8", make_read_error(-1.5),
                            make_read_error(-2)),
    "image integers": Scenario(IMAGES, "write CL_RGBA CL_SIGNED_INT8 CL_UNSIGNED_INT8",
                               LIMITED_DEVICE,
                               make_faults({"colours[i]);": "colours[i] & 255);"})),
    "image halves": Scenario(IMAGES, "write 2D CL_RGBA CL_HALF_FLOAT", make_write_flush("<"),
                             make_write_flush("<=")),
    "image fills": Scenario(IMAGES, "2D.float.fill_RGBA_FLOAT", LIMITED_DEVICE,
                            make_faults(call="silently_skip_a_fill 9")),
    "work-groups": Scenario(WORKGROUPS, "", LIMITED_DEVICE, FLIP_LOW_BIT),
    "sub-groups": Scenario(SUBGROUPS, "", LIMITED_DEVICE, FLIP_LOW_BIT),
    "atomics": Scenario(ATOMICS, "", LIMITED_DEVICE, FLIP_LOW_BIT),
    "to bfloat16": Scenario(BFLOAT16, "to_bfloat16", TO_EVEN,
                            make_faults(**make_bfloat16_settings("1"))),
    "from bfloat16": Scenario(BFLOAT16, "from_bfloat16", TO_EVEN, FLIP_LOW_BIT),
    "decorations": Scenario(SPIRV, "-1 -4", LIMITED_DEVICE, make_faults(decorations="1")),
    "printed scalars": Scenario(PRINTF, "-1", LIMITED_DEVICE,
                                replace_printed_value("j == 2 ? 77 : xs[j]")),
    "printed vectors": Scenario(PRINTF, "vector -4", make_faults(**NO_DOUBLE),
                                make_faults({"vload4(j, xs)": "vload4(j, xs).xywz"})),
    "last digit": Scenario(PRINTF, "float.float.f", make_faults(),
                           replace_printed_value("xs[j] > 1 && xs[j] < 2 ? xs[j] - 3e-7f : xs[j]")),
    "padding": Scenario(PRINTF, "*.left", make_faults(), make_faults({"[%-": "[%"})),
    "line break": Scenario(PRINTF, "int.int.d", make_faults(), make_faults({']\\n"': ']"'})),
    "sign of infinity": Scenario(PRINTF, "float_limits.float.zeros", make_faults(), make_faults(
        {'printf("[%+': 'if (isinf(xs[j])) printf("[%12f]\\n", xs[j]); else printf("[%+'})),
    "reported FP capabilities": Scenario(
        COMPUTEINFO, "hex_literals *.denorm* *.inf_nan *.round* *.fma", make_faults(**NO_DOUBLE),
        FLIP_LOW_BIT),
    "unsupported CL_FP_DENORM": Scenario(COMPUTEINFO, "*.float.denorm*", LIMITED_DEVICE | {
        "FAULT_OPTIONS": "-cl-denorms-are-zero"}, make_faults(
        numbers={SINGLE_FP_CONFIG: BASIC_FP_CONFIG | DENORM}, options="-cl-denorms-are-zero")),
    "minimum FP capabilities": Scenario(
        COMPUTEINFO, "*.minimum", make_faults(**TRUNCATING),
        make_faults(numbers={SINGLE_FP_CONFIG: ROUND_TO_NEAREST, HALF_FP_CONFIG: ROUND_TO_NEAREST,
                             DOUBLE_FP_CONFIG: BASIC_FP_CONFIG | DENORM})),
    "constants": Scenario(COMPUTEINFO, "*.M_PI_F *.FLT_DIG *.M_E",
                          make_faults({"? M_PI_F": "? 0x1.921fb6p1f"}),
                          make_faults({"? M_PI_F": "? 0x1.921fb4p1f", "= FLT_DIG": "= 7",
                                       "? M_E ": "? M_E_F "})),
}


def run_scenario(name, extra_arguments=""):
    """Returns the names of the cases that ran, the names of those that missed the fault, and the
    verdicts with `legal` of those that the real driver does not fail."""
    scenario = SCENARIOS[name]

    def run_cases(environment):
        result = run_suite(scenario.suite,
                           f"-w --route plain {scenario.arguments} {extra_arguments}", environment)
        assert result.cases and "build" not in get_violated_rules(result), result.stdout[-3000:]
        return result.cases

    clean_environment = scenario.legal if scenario.suite == BFLOAT16 else make_faults()
    clean = {name: case for name, case in run_cases(clean_environment).items()
             if case["verdict"] != "skip"}
    if not clean:
        return [], [], {}
    legal = clean if scenario.legal == clean_environment else run_cases(scenario.legal)
    with tempfile.NamedTemporaryFile("w") as plan:
        plan.writelines(f"{name} flip_low_bit 1 none 0\n" for name in clean)
        plan.flush()
        faulty_environment = (clean_environment | {"FAULT_PLAN": plan.name}
                              if scenario.faulty == FLIP_LOW_BIT else scenario.faulty)
        faulty = run_cases(faulty_environment | {"FAULT_NO_REBUILD": "1"})
    return (list(clean), [name for name in clean if not has_new_failure(faulty[name], clean[name])],
            {name: legal[name]["verdict"] for name, case in clean.items()
             if case["verdict"] != "fail" or scenario.suite == BFLOAT16})
