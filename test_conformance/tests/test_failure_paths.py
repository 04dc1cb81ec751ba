"""A faulty driver also fails on the code paths that a default run does not take."""

import pytest

from suites import (GLOBAL_MEM_SIZE, HALF, IMAGE2D_MAX_WIDTH, IMAGES, LOCAL_MEM_SIZE, MATH,
                    MAX_CONSTANT_ARGS, MAX_CONSTANT_BUFFER_SIZE, MAX_PARAMETER_SIZE, PRINTF,
                    PRINTF_BUFFER_SIZE, STORE_FLOAT, get_verdicts, get_violated_rules, make_faults,
                    run_suite)

ADD_CASE = "add.float -1 --inputs 2^13 -t 1"
DISCRETE_FAULTS = {
    "wrong value": ("exact", {"edits": {"x + y": "x == 1 ? x : x + y"}}),
    "missing store": ("missing-store", {"edits": {STORE_FLOAT: f"if (x != 1) {STORE_FLOAT}"}}),
    "out-of-bounds store": ("stray-store",
                            {"edits": {STORE_FLOAT: f"{STORE_FLOAT} if (!i) rs[-1] = 0;"}}),
    "skipped launch": ("missing-store", {"call": "silently_skip_a_launch 3"}),
    "skipped upload": ("exact", {"call": "silently_skip_a_write 5"}),
    "skipped download": ("stray-store", {"call": "silently_skip_a_read 2"}),
}


def test_the_real_driver_passes_on_the_discrete_memory_path():
    assert run_suite(MATH, ADD_CASE, make_faults(discrete="1")).returncode == 0


@pytest.mark.parametrize("name", DISCRETE_FAULTS)
def test_a_faulty_driver_fails_on_the_discrete_memory_path(name):
    rule, settings = DISCRETE_FAULTS[name]
    result = run_suite(MATH, ADD_CASE, make_faults(discrete="1", **settings))
    assert result.returncode == 1 and rule in get_violated_rules(result), result.stdout


def test_the_search_finds_an_error_peak_that_the_sample_misses():
    def run_with_peak(ulps):
        """The error falls by 1 ulp for each 16 floats between x and the peak."""
        error = f"max({ulps} - (int)abs_diff(as_uint(x), 0x3f9e3779U) / 16, 0)"
        slope = "max(8000 - (int)(abs_diff(as_uint(x), 0x3f9e3779U) >> 10), 0)"
        return run_suite(MATH, "half_exp.float -1 --inputs 2^14", make_faults({"r = half_exp(x)": (
            f"rounded = exp((double)x), r = x > 1 && x < 1.375f ? "
            f"as_float(as_int(rounded) + {slope} + {error}) : rounded")}))

    assert run_with_peak(190).returncode == 0
    result = run_with_peak(200)
    [failure] = result.cases["half_exp.float"]["failures"]
    # The rerun command is for the first violation, and the search skips a tile that has one, so
    # --around proves that the sampled inputs had none.
    assert result.returncode == 1 and failure["rule"] == "error-limit"
    assert "--around" in failure["rerun"]


@pytest.fixture
def spirv_options(tmp_path):
    """The offline compiler copies the source, which the layer accepts as a SPIR-V module."""
    compiler = tmp_path / "compiler"
    compiler.write_text('#!/bin/sh\ncp "${2#--source=}" "${3#--output=}"\n')
    compiler.chmod(0o755)
    return (f"--compilation-mode spir-v --compilation-program {compiler} "
            f"--compilation-cache-path {tmp_path} --disable-spirv-validation")


@pytest.mark.parametrize("case, edits, rule", [
    ("mad.double", {"mad(x, y, z)": "mad(x, y, z) * (x == 1 && y == 1 ? 1 + 0x1p-40 : 1)"},
     "exact"),
    ("exp10.float", {"r = exp10(x)": "r = x == 0 ? 1 + FLT_EPSILON : (float)exp10((double)x)"},
     "prescribed")])
def test_spirv_mode_applies_the_spirv_environments_limits(case, edits, rule, spirv_options):
    arguments = f"{case} -1 --inputs 0"
    faulty = make_faults(edits, source_as_il="1")
    assert run_suite(MATH, arguments, faulty).returncode == 0
    assert run_suite(MATH, f"{arguments} {spirv_options}",
                     make_faults(source_as_il="1")).returncode == 0
    result = run_suite(MATH, f"{arguments} {spirv_options}", faulty)
    assert result.returncode == 1 and get_violated_rules(result) == {rule}, result.stdout


@pytest.mark.parametrize("suite, case, query, limit", [
    (HALF, "vload_half.half.constant", MAX_CONSTANT_BUFFER_SIZE, 1),
    (HALF, "vload_half.half.constant", MAX_CONSTANT_ARGS, 0),
    (HALF, "vload_half.half.constant", MAX_PARAMETER_SIZE, 16),
    (HALF, "vload_half.half.constant", GLOBAL_MEM_SIZE, 16),
    (HALF, "vload_half.half.local", LOCAL_MEM_SIZE, 1),
    (IMAGES, "2D.float.read_RGBA_FLOAT", IMAGE2D_MAX_WIDTH, 1),
    (PRINTF, "float.float.f", PRINTF_BUFFER_SIZE, 4)])
def test_the_layer_enforces_a_limit_that_no_suite_can_meet(suite, case, query, limit):
    arguments = f"{case} --inputs 0 {'' if suite == IMAGES else '-1'}"
    assert get_verdicts(run_suite(suite, arguments,
                                  make_faults(numbers={query: 1 << 26}))) == {case: "pass"}
    assert get_verdicts(run_suite(suite, arguments,
                                  make_faults(numbers={query: limit}))) == {case: "fail"}
