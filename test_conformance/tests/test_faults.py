"""Each suite fails a faulty driver, and passes a driver whose behavior is unusual but legal."""

import os
import subprocess
from functools import cache

import pytest

from suites import (BASIC_FP_CONFIG, CONTRACTIONS, CONVERSIONS, DEVICE_TYPE, FLUSHING, GEOMETRICS,
                    GPU, HALF, HOST_UNIFIED_MEMORY, IMAGES, MATH, MAX_MEM_ALLOC_SIZE,
                    MAX_WORK_GROUP_SIZE, NO_DOUBLE, ROUND_TO_ZERO, SINGLE_FP_CONFIG, STORE_FLOAT,
                    TRUNCATING, get_verdicts, get_violated_rules, make_faults, run_suite)

# In the edits below, at.s7 is 0 at run time, and at.s5 is the case's index in its program.
SMALL_SAMPLE = "--inputs 200000"
NO_DENORMALS = {SINGLE_FP_CONFIG: BASIC_FP_CONFIG}
EMBEDDED = {"profile": "EMBEDDED_PROFILE"}
STORE_HALF = "vstore_half_rte(x, offset, halves);"
ADD_STATEMENT = "r = x + y"
TRUNCATED_PRODUCT = {"r = x * y": "r = convert_float_rtz((double)x * y)"}
# PoCL's nan() has a bug: it returns a signaling NaN.
PATCHED_DRIVER = make_faults({"r = nan(x)": "r = NAN"})


def format_flush(value, zero):
    return f"({value} != 0 && fabs({value}) < FLT_MIN ? {zero} : {value})"


def make_ulp_error(function, ulps):
    """Returns an edit that adds `ulps` to the correctly rounded result for x in (0.5, 0.6)."""
    rounded = f"(float){function}((double)x)"
    return {f"r = {function}(x)": f"rounded = {rounded}, r = x > 0.5f && x < 0.6f ? "
                                  f"as_float(as_int(rounded) + {ulps}) : rounded"}


FAULTY_DRIVERS = {
    "conversion rounding": (CONVERSIONS, "float_rtp_int.int -4", "exact",
                            make_faults({"_rtp": "_rte"})),
    **{f"only width {width or 1} of six": (CONVERSIONS, "float_rtp_int.int", "exact", make_faults(
        {f"float{width}_rtp": f"float{width}_rte"})) for width in ("", 2, 3, 4, 8, 16)},
    "relaxed, sweep inputs only": (
        MATH, "exp.float.relaxed -1 --tiles 1-", "error-limit",
        make_faults({"r = exp(x)": "r = exp(x) * (x > 2 && x < 3 ? 1.001f : 1)"})),
    "conversion ties": (CONVERSIONS, "int_rte_double.double -1", "exact",
                        make_faults({"convert_int_rte(x)": "convert_int(round(x))"})),
    "conversion through double": (CONVERSIONS, "float_long.long -1", "exact", make_faults(
        {"convert_float(x)": "(float)((double)x + at.s7)"})),
    "conversion saturates": (CONVERSIONS, "char_int.int -1", "exact",
                             make_faults({"convert_char(": "convert_char_sat("})),
    "conversion lane": (CONVERSIONS, "short_sat_int.int -16", "exact", make_faults(
        {"_sat(x);": "_sat(x) + (short16)((short8)0, (short4)0, 0, x.s0 == INT_MIN, 0, 0);"})),
    "conversion of NaN": (CONVERSIONS, "int_sat_float.float -1", "exact", make_faults(
        {"convert_int_sat(x)": "isnan(x) ? INT_MIN : convert_int_sat(x)"})),
    "conversion zero sign": (CONVERSIONS, "double_float.float -1", "zero-sign",
                             make_faults({"convert_double(x)": "convert_double(x) + 0.0"})),
    "conversion missing store": (CONVERSIONS, "uchar_uchar.uchar -1", "exact", make_faults(
        {"((global uchar *)rs)[i] = r;": "if (i != 12287) rs[i] = r;"})),
    "conversion out-of-bounds store": (
        CONVERSIONS, "int_short.short -3", "stray-store",
        make_faults({"vstore3(r, i, rs);":
                     "vstore3(r, i, rs); if (i + 1 == get_global_size(0)) rs[3*i+3] = 0;"})),
    "conversion flushes despite CL_FP_DENORM": (
        CONVERSIONS, "double_float.float -1", "flushed",
        make_faults({"convert_double(x)": format_flush("x", "copysign(0.0f, x)")})),
    "cast": (CONVERSIONS, "int_float --route cast", "exact",
             make_faults({"(int)x": "(int)rint(x)"})),
    "implicit": (CONVERSIONS, "float_uint --route implicit", "exact",
                 make_faults({"r = x;": "r = (int)x;"})),
    "half rounding": (HALF, "vstore_half_rtn.float -8", "exact", make_faults({"8_rtn": "8_rtz"})),
    "half through float": (HALF, "vstore_half_rte.double -1", "exact",
                           make_faults({"_rte(x,": "_rte((float)x,"})),
    "half lane": (HALF, "vload_half.half.private -4", "exact",
                  make_faults({"own[2] = ": "own[2] = 1 | "})),
    "half zero sign": (HALF, "vstore_half_rte.float -1", "zero-sign",
                       make_faults({"_rte(x,": "_rte(x + 0.0f,"})),
    "half missing local store": (HALF, "vstore_half_rte.float.local -1", "missing-store",
                                 make_faults({STORE_HALF: "if (!isinf(x)) " + STORE_HALF})),
    "half out-of-bounds private store": (HALF, "vstore_half_rte.float.private -1", "stray-store",
                                         make_faults({STORE_HALF: STORE_HALF + " own[1] = 0;"})),
    "half out-of-bounds store": (HALF, "vstore_half_rte.float -1", "stray-store", make_faults(
        {STORE_HALF: STORE_HALF + " if (!i) vstore_half(0.0f, 0, halves - 1);"})),
    "half stride": (HALF, "vloada_half.half -3", "exact",
                    make_faults({"vloada_half3": "vload_half3"})),
    "half alignment": (HALF, "vload_half.half.unaligned -2", "exact",
                       make_faults({"(in + at.s0)": "(in + (at.s0 & ~3))"})),
    "half subnormals": (HALF, "vload_half.half -1", "flushed", make_faults(
        {"r = vload_half(offset, halves)":
         "h = vload_half(offset, halves), r = fabs(h) < 0x1p-14f ? h * 0 : h"}, NO_DENORMALS)),
    "arithmetic rounding": (MATH, "multiply.float -1", "exact", make_faults(TRUNCATED_PRODUCT)),
    "arithmetic lane": (MATH, "add.double -3", "exact", make_faults(
        {ADD_STATEMENT: "r = x + (double3)(y.xy, isinf(x.x) ? 0 : y.z)"})),
    "arithmetic zero sign": (MATH, "negation.float -1", "zero-sign",
                             make_faults({"r = -x": "r = 0 - x"})),
    "arithmetic NaN": (MATH, "divide.float -1", "spurious-nan",
                       make_faults({"r = x / y": "r = y == 7 && x == 3 ? NAN : x / y"})),
    "addition flushes despite CL_FP_DENORM": (MATH, "add.float -1", "flushed",
                                              make_faults(options="-cl-denorms-are-zero")),
    "misreported rounding mode": (MATH, "multiply.float -1", "exact", make_faults(**TRUNCATING)),
    "full profile without round to nearest": (MATH, "multiply.float -1", "exact", make_faults(
        TRUNCATED_PRODUCT, {SINGLE_FP_CONFIG: ROUND_TO_ZERO})),
    "fma rounded twice": (MATH, "fma.float -1", "exact", make_faults(
        {"fma(x, y, z)": "(float)fma((double)x, y * (at.s7 + 1.0), z + 0.0 * at.s7 * z)"})),
    "skipped launch": (MATH, "assignment.float -1", "missing-store",
                       make_faults(call="silently_skip_a_launch 3")),
    "just over the limit": (MATH, "exp.float -1", "error-limit",
                            make_faults(make_ulp_error("exp", 3))),
    "special case": (MATH, "cosh.float -1", "prescribed",
                     make_faults({"r = cosh(x)": "r = x == 0 ? 1 + FLT_EPSILON : cosh(x)"})),
    "special case flushed": (MATH, "ceil.float -1 --strict", "prescribed-flushed", make_faults(
        {"ceil(x)": f"ceil({format_flush('x', '0.0f')})"}, NO_DENORMALS)),
    "quotient's sign": (MATH, "remquo.float -1", "exact",
                        make_faults({STORE_FLOAT: STORE_FLOAT + " ss[i] = abs(ss[i]);"})),
    "second result missing": (MATH, "frexp.float -1", "missing-store", make_faults(
        {"const float r = frexp(x, (global int *)ss + i)": "int e; const float r = frexp(x, &e)"})),
    "signaling nan": (MATH, "nan.float -1", "spurious-nan",
                      make_faults({"nan(x)": "as_float(x & 0x3fffff | 0x7f800001)"})),
    "mad": (MATH, "mad.float -1", "exact",
            make_faults({"mad(x, y, z)": "convert_float_rtz((double)x * y) + z"})),
    "relaxed": (MATH, "sin.float.relaxed -1", "error-limit",
                make_faults({"r = sin(x)": "r = sin(x) + 0x1.01p-11f"})),
    "relaxed beyond its formula": (MATH, "expm1.float.relaxed -1", "error-limit",
                                   make_faults({"r = expm1(x)": "r = expm1(x) + 0x1p-18f"})),
    "native missing store": (MATH, "native_exp.float -1", "missing-store",
                             make_faults({STORE_FLOAT: "if (x != 1) " + STORE_FLOAT})),
    "pragma ignored": (CONTRACTIONS, "contractions_float_0.float -3", "exact",
                       make_faults({"x * y + z": "fma(x, y, z)"})),
    "fused across statements": (CONTRACTIONS, "contractions_double_3.double.statements -1", "exact",
                                make_faults({"z - product": "fma(-x, y, z)"})),
    "negation distributed": (CONTRACTIONS, "contractions_float_5.float -1", "zero-sign",
                             make_faults({"-(x * y - z)": "z - x * y"})),
    **{
        f"{suite.name} {call}": (suite, case, "api", make_faults(call=f"{call} 2"))
        for suite, case in [(CONVERSIONS, "float_rtp_int.int -4"), (HALF, "vload_half.half -1"),
                            (MATH, "add.float -1")]
        for call in ["clCreateBuffer", "clEnqueueNDRangeKernel", "clEnqueueMapBuffer"]
    },
}

LEGAL_DRIVERS = {
    "keeps subnormals without CL_FP_DENORM": (MATH, "add.float fma.float -1",
                                              make_faults(numbers=NO_DENORMALS)),
    "flushes": (MATH, "add.float multiply.float divide.float sqrt.float fma.float -4",
                make_faults(**FLUSHING)),
    "with -z": (MATH, "-z multiply.float multiply.double -2", make_faults()),
    **{
        f"flushes operands to {zero}": (MATH, "multiply.float -1", make_faults(
            {"r = x * y": f"r = {format_flush('x', zero)} * y"}, NO_DENORMALS))
        for zero in ["0.0f", "-0.0f", "copysign(0.0f, -x)"]
    },
    "flushes a converted result": (CONVERSIONS, "float_double.double -1", make_faults(
        {"convert_float(x)": format_flush("(float)x", "copysign(0.0f, (float)x)")}, NO_DENORMALS)),
    "flushes before storing a half": (HALF, "vstore_half_rtp.float -1", make_faults(
        {"_rtp(x,": f"_rtp((float){format_flush('x', '-0.0f')},"}, NO_DENORMALS)),
    "flushes a product": (CONTRACTIONS, "contractions_float_1.float -1",
                          make_faults(**FLUSHING)),
    "arithmetic NaN payloads": (MATH, "add.float -1", make_faults(
        {ADD_STATEMENT: "r = isnan(x + y) ? as_float(0xffc00000 | (uint)i) : x + y"})),
    "conversion NaN payloads": (CONVERSIONS, "float_double.double -1", make_faults(
        {"convert_float(x)": "isnan(x) ? as_float(0xffc12345) : convert_float(x)"})),
    "half NaN payloads": (HALF, "vstore_half_rte.float -1", make_faults(
        {STORE_HALF: STORE_HALF + " if (isnan(x)) ((global ushort *)rs)[i] = 0xfe55;"})),
    "arbitrary out-of-range result": (CONVERSIONS, "char_float.float -1", make_faults(
        {"convert_char(x)": "x > -129 && x < 128 ? convert_char(x) : 42"})),
    "rounds toward zero": (MATH, "multiply.float -1", make_faults(TRUNCATED_PRODUCT, **TRUNCATING)),
    "converts toward zero": (CONVERSIONS, "float_int.int float_rte_int.int -1",
                             make_faults({"convert_float(": "convert_float_rtz("}, **TRUNCATING)),
    "stores half toward zero": (HALF, "vstore_half.float -1",
                                make_faults({"vstore_half(": "vstore_half_rtz("}, **TRUNCATING)),
    "embedded zeros and overflow": (MATH, "multiply.float -1", make_faults(
        {"r = x * y": "p = convert_float_rtz((double)x * y), r = !isfinite(p) ? 7 : p + 0.0f"},
        **TRUNCATING)),
    "at the limit": (MATH, "exp.float -1", make_faults(make_ulp_error("exp", 2))),
    "at the embedded limit": (MATH, "exp.float -1",
                              make_faults(make_ulp_error("exp", 3), **EMBEDDED)),
    "fused or unfused mad": (MATH, "mad.float -1", make_faults(
        {"r = mad(x, y, z)": "p = x * y; float r = i & 1 ? fma(x, y, z) : p + z"})),
    "extra quotient bits": (MATH, "remquo.float -1", make_faults(
        {STORE_FLOAT: STORE_FLOAT + " ss[i] += ss[i] > 0 ? 1024 : ss[i] < 0 ? -256 : 0;"})),
    "derived formulas": (MATH, "--route relaxed expm1 log1p *sinh *tanh acosh tan -1", make_faults({
        "expm1(x)": "exp(x) - 1",
        "log1p(x)": "log(x + 1)",
        "= sinh(x)": "= fabs(x) <= 0x1p-10f ? x : 0.5f * (exp(x) - exp(-x))",
        "= tanh(x)": "= fabs(x) <= 0x1p-10f ? x : (exp(x) - exp(-x)) / (exp(x) + exp(-x))",
        "atanh(x)": "fabs(x) <= 0x1p-10f ? x : 0.5f * log((1 + x) / (1 - x))",
        "asinh(x)": "log(x + sqrt(x * x + 1))",
        "acosh(x)": "log(x + sqrt(x * x - 1))",
        "tan(x)": "(sin(x) + 0x1.fp-12f) * (1 / (cos(x) - 0x1.fp-12f))"})),
    "small limits and separate memory": (MATH, "add.double -1 -3 -16", make_faults(numbers={
        MAX_MEM_ALLOC_SIZE: 1 << 18, MAX_WORK_GROUP_SIZE: 12, HOST_UNIFIED_MEMORY: 0})),
    # PoCL 3.1 can abort when three launches of one kernel, of different sizes, are in flight.
    "slow transfers": (CONVERSIONS, "float_rtp_int.int -t 2", make_faults(
        numbers={DEVICE_TYPE: GPU, HOST_UNIFIED_MEMORY: 0}, bus="500", delay="100")),
}

WARNING_DRIVERS = {
    "flushes results to the other zero": (CONVERSIONS, "float_double.double -1", make_faults(
        {"convert_float(x)": format_flush("x", "copysign(0.0, -x)")}, NO_DENORMALS)),
    "stores half to nearest": (HALF, "vstore_half.float -1", make_faults(**TRUNCATING)),
    "special case flushed": (MATH, "ceil.float -1", make_faults(
        {"ceil(x)": f"ceil({format_flush('x', '0.0f')})"}, NO_DENORMALS)),
}


@cache
def run_clean(suite, arguments):
    return run_suite(suite, f"{arguments} {SMALL_SAMPLE}", PATCHED_DRIVER)


@pytest.mark.parametrize("name", FAULTY_DRIVERS)
def test_a_faulty_driver_fails(name):
    suite, arguments, rule, environment = FAULTY_DRIVERS[name]
    result = run_suite(suite, f"{arguments} {SMALL_SAMPLE}", environment)
    assert result.returncode == 1 and rule in get_violated_rules(result), result.stdout
    assert set(get_verdicts(run_clean(suite, arguments)).values()) == {"pass"}


@pytest.mark.parametrize("name", LEGAL_DRIVERS)
def test_a_legal_driver_passes(name):
    suite, arguments, environment = LEGAL_DRIVERS[name]
    result = run_suite(suite, f"{arguments} {SMALL_SAMPLE}", environment)
    assert result.returncode == 0 and set(get_verdicts(result).values()) == {"pass"}, result.stdout


@pytest.mark.parametrize("name", WARNING_DRIVERS)
def test_a_driver_with_waived_behavior_passes_with_a_warning(name):
    suite, arguments, environment = WARNING_DRIVERS[name]
    result = run_suite(suite, f"{arguments} {SMALL_SAMPLE}", environment)
    assert result.returncode == 0 and set(get_verdicts(result).values()) == {
        "warning"}, result.stdout


def test_a_build_error_shows_its_log_and_fails_only_its_case():
    result = run_suite(CONVERSIONS, f"int_rt?_uchar --route plain -1 {SMALL_SAMPLE}",
                       make_faults({"_rtp": "_no_such_function"}))
    assert [name for name, verdict in get_verdicts(result).items() if verdict != "pass"] == [
        "int_rtp_uchar.uchar"]
    assert len(result.cases) == 4 and get_violated_rules(result) == {"build"}
    assert "convert_int_no_such_function" in result.stdout


def test_a_batch_that_builds_only_when_split_is_verified_with_a_warning():
    result = run_suite(MATH, f"add.float subtract.float -1 {SMALL_SAMPLE}",
                       make_faults(call="clBuildProgram 1"))
    assert set(get_verdicts(result).values()) == {"warning"}


def test_the_run_continues_after_a_failed_api_call():
    result = run_suite(MATH, f"-m add.float subtract.float -1 {SMALL_SAMPLE}",
                       make_faults(call="clEnqueueMapBuffer 2"))
    assert get_verdicts(result) == {"add.float": "fail", "subtract.float": "pass"}
    assert "clEnqueueMapBuffer returned CL_MAP_FAILURE" in result.stdout


def test_a_failed_context_creation_fails_every_test():
    result = run_suite(MATH, "add subtract", make_faults(call="clCreateContext 1"))
    assert result.returncode == 1
    assert "Test failed while initialization\nFAILED 2 of 2 tests." in result.stdout


@pytest.mark.parametrize("arguments", ["", "-d", "-dd"])
def test_unsupported_double_is_skipped_regardless_of_the_d_flag(arguments):
    result = run_suite(MATH, f"add.double {arguments}",
                       make_faults(**NO_DOUBLE))
    assert result.returncode == 0 and "add test not supported" in result.stdout
    assert result.cases["add.double"]["reason"] == (
        "the device lacks double precision: CL_DEVICE_DOUBLE_FP_CONFIG is 0, and "
        "CL_DEVICE_EXTENSIONS does not include cl_khr_fp64")


def run_rerun_command(failure, environment):
    return subprocess.run(failure["rerun"], shell=True, env={**os.environ, **environment},
                          capture_output=True, text=True)


def test_the_rerun_command_repeats_one_input_with_its_neighboring_lanes():
    environment = make_faults(
        {ADD_STATEMENT: "r = x + y + (float4)(0, 0, x.w == 0 && fabs(x.x) > 1e20f, 0)"})
    result = run_suite(MATH, f"add.float subtract.float -4 --seed 5 {SMALL_SAMPLE}", environment)
    failure = result.cases["add.float"]["failures"][0]
    assert failure["lanes"].startswith("lane 2 of") and failure["alone"].startswith("also fails")
    repeated = run_rerun_command(failure, environment)
    assert repeated.returncode == 1 and "1 of 1 inputs" in repeated.stdout
    assert all(value["bits"] in repeated.stdout for value in failure["inputs"] + failure["got"])
    assert run_rerun_command(failure, {}).returncode == 0


def test_a_batch_dependent_failure_is_labeled_and_rerun_with_its_batch():
    environment = make_faults({"r = x - y": "r = at.s5 ? y - x : x - y"})
    result = run_suite(MATH, f"add.float subtract.float -1 {SMALL_SAMPLE}", environment)
    failure = result.cases["subtract.float"]["failures"][0]
    assert failure["alone"].startswith("passes")
    assert run_rerun_command(failure, environment).returncode == 1


def test_the_oracle_confirms_only_a_sample_when_every_result_is_wrong():
    result = run_suite(MATH, "sin.float -1 --inputs 2^22", make_faults({"r = sin(x)": "r = x + 3"}))
    case = result.cases["sin.float"]
    assert case["failed_is_lower_bound"] and 0 < case["exactly_judged"] < case["inputs"] / 100


def test_a_3d_write_is_skipped_without_its_extension():
    case = "3D.float.write_RGBA_UNORM_INT8"
    assert run_suite(IMAGES, f"-w {case}").cases[case]["verdict"] == "pass"
    without_extension = run_suite(IMAGES, f"-w {case}",
                                  make_faults(hide="cl_khr_3d_image_writes")).cases[case]
    assert without_extension["reason"] == (
        "CL_DEVICE_EXTENSIONS does not include cl_khr_3d_image_writes")


def test_a_replaced_operand_leaves_no_stale_reference():
    worst = run_suite(GEOMETRICS, "-w geom_length.float.n4.relaxed").records[-2]["worst"]
    assert worst["at_most"] - worst["at_least"] < 0.01
