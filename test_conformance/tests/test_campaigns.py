"""Runs a fixed sample of both campaigns. scripts/run_campaigns runs them in full."""

import os
import random
import subprocess
import sys
from functools import cache

import pytest

import campaigns
from campaigns import inject_faults, run_cases, run_legal_device
from executor_faults import run_scenario
from legal_devices import LEGAL_DEVICES, NO_DENORMALS
from route_faults import ROUTE_FAULTS, find_failing_routes
from suites import (ALL_SUITES, BASIC_FP_CONFIG, BUILTIN_SUITES, COMMONFNS, CONTRACTIONS,
                    GEOMETRICS, HALF, HALF_FP_CONFIG, IMAGES, MATH, PRINTF, WORKLOADS,
                    has_new_failure, list_planned_cases, make_faults, run_suite)

SUBNORMAL_CASES = (MATH, "log.float fmod.float half_log.float fract.double.denorms_are_zero "
                         "multiply.float")
EXPRESSION_CASES = (COMMONFNS, "max.float min.float clamp.float smoothstep.float mix.double")
# The layer replaces every result, so a driver without half only has to build the kernel.
HALF_AS_USHORT = {
    "claim": "cl_khr_fp16", "numbers": {HALF_FP_CONFIG: BASIC_FP_CONFIG},
    "edits": {"#pragma OPENCL EXTENSION cl_khr_fp16 : enable": "", "half": "ushort"}}
DEVICE_SAMPLES = [
    ("flush-operands", *SUBNORMAL_CASES),
    ("flush-results", *SUBNORMAL_CASES),
    ("flush-both", *SUBNORMAL_CASES),
    ("flush-both", IMAGES, "2D.float.read_RGBA_FLOAT"),
    ("flush-operands", IMAGES, "2D.float.write_RGBA_FLOAT"),
    ("expressions", *EXPRESSION_CASES),
    ("expressions-fused", GEOMETRICS, "geom_dot.float.n3 geom_cross.double.n4"),
    ("expressions-flushing", *EXPRESSION_CASES),
    ("expressions-fused-flushing", MATH, "fmax.float minmag.float fract.double.denorms_are_zero"),
    ("half-in-float", CONTRACTIONS, "contractions_half_0.half contractions_half_7.half"),
    ("minimum-limits", HALF, "vload_half.half.constant vload_half.half.local"),
    ("minimum-limits", PRINTF, "float.float.f"),
    ("minimum-limits", WORKLOADS, "gemm.float"),
    ("edge-of-limit", *EXPRESSION_CASES),
    ("toward-zero", *SUBNORMAL_CASES),
]


@cache
def run_clean(suite, names):
    return run_cases(suite, True, names.split())


@pytest.mark.parametrize("suite", BUILTIN_SUITES, ids=lambda suite: suite.name)
def test_faults_are_caught_and_legal_devices_pass(suite):
    names = [case["case"] for case in list_planned_cases(suite, "--route plain")
             if case["type"] != "half"]
    clean = run_cases(suite, True, random.Random(1).sample(names, 8))
    injected, missed = inject_faults(clean)
    assert injected and missed == []
    for device in "flush-both", "expressions-fused-flushing", "edge-of-limit", "toward-zero":
        assert run_legal_device(clean, device)[1] == [], device


@pytest.mark.parametrize("device, suite, names", DEVICE_SAMPLES,
                         ids=[f"{device}-{suite.name}" for device, suite, _ in DEVICE_SAMPLES])
def test_a_legal_device_changes_cases_and_fails_none(device, suite, names):
    settings = HALF_AS_USHORT if device == "half-in-float" else {}
    clean = (run_cases(suite, True, names.split(), **settings) if settings else
             run_clean(suite, names))
    counts, failing = run_legal_device(clean, device, **settings)
    assert failing == [] and counts["skip"] == 0 and counts["changed"] > 0


def test_every_legal_device_is_sampled():
    assert {device for device, *_ in DEVICE_SAMPLES} | {"no-double"} == set(LEGAL_DEVICES)


def test_skips_and_warnings_are_counted_separately_from_passes():
    clean = run_cases(MATH, True, ["ceil.float", "ceil.double"])
    assert +run_legal_device(clean, "no-double")[0] == {"pass": 1, "skip": 1}
    assert +run_legal_device(clean, "flush-operands")[0] == {"pass": 1, "warning": 1, "changed": 1}


def test_a_warning_or_a_build_error_does_not_count_as_detection():
    def run_ceil(environment):
        return run_suite(MATH, "ceil.float -1 --inputs 0", environment).cases["ceil.float"]

    clean = run_ceil({})
    warning = run_ceil(make_faults({"ceil(x)": "ceil(x != 0 && fabs(x) < FLT_MIN ? 0 : x)"},
                                   **NO_DENORMALS))
    assert warning["verdict"] == "warning" and not has_new_failure(warning, clean)
    assert not has_new_failure(run_ceil(make_faults({"ceil(x)": "ceil("})), clean)
    assert has_new_failure(run_ceil(make_faults({"ceil(x)": "floor(x)"})), clean)


def test_the_command_runs_both_campaigns_on_the_discrete_memory_path(tmp_path):
    def run_command(**environment):
        return subprocess.run(
            [sys.executable, campaigns.__file__, "math_brute_force", "faults", "flush-both",
             "--test", "multiply.float", "--discrete", "--cache", tmp_path],
            env=os.environ | environment, capture_output=True, text=True)

    result = run_command()
    assert result.returncode == 0, result.stdout + result.stderr
    assert "\nfaults: 1 caught, 0 missed" in result.stdout
    assert "\nflush-both: 1 pass, 0 warning, 0 skip, 0 fail, 0 excluded, 1 changed" in result.stdout
    # Only the discrete-memory path calls clEnqueueReadBuffer.
    assert "\nclean: 0 pass" in run_command(FAULT_CALL="silently_skip_a_read 2").stdout


def test_every_route_has_a_route_fault():
    routes = {case["route"] for suite in ALL_SUITES for case in list_planned_cases(suite)}
    assert routes == {"plain", *ROUTE_FAULTS}


@pytest.mark.parametrize("route", ["literal_y", "masked", "same_operand", "scalar_y", "local",
                                   "opt_disable"])
def test_a_route_fault_fails_only_its_route(route):
    assert find_failing_routes(route) == {route}


@pytest.mark.parametrize("scenario", [
    "fused sums of products", "workloads, positive error", "workloads toward zero",
    "saturating pairs",
    "reassociation and fusing", "image writes", "image reads", "image fills", "to bfloat16",
    "last digit", "padding", "line break", "sign of infinity", "unsupported CL_FP_DENORM",
    "minimum FP capabilities",
    "constants"])
def test_an_executor_scenario_passes_the_legal_device_and_fails_the_faulty_one(scenario):
    # Each image type needs its own programs, and all have the same limits.
    image_type = "2D" if scenario in ("image writes", "image reads") else ""
    injected, missed, legal_verdicts = run_scenario(scenario, image_type)
    assert injected and missed == [] and "fail" not in legal_verdicts.values()
