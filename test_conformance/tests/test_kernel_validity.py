"""The kernels are valid OpenCL C, stay within a device's limits, and are built with each option."""

import re

import pytest

from suites import (ATOMICS, HALF, IMAGES, MATH, MAX_CONSTANT_BUFFER_SIZE, PRINTF,
                    PRINTF_BUFFER_SIZE, SUBGROUPS, WORKGROUPS, WORKLOADS, get_verdicts,
                    list_case_names, make_faults, run_suite)


@pytest.mark.parametrize("case, width, call_bytes", [("vload_half.half.constant", 1, 2),
                                                     ("vloada_half.half.constant", 3, 8),
                                                     ("vloada_half.half.constant", 16, 32)])
def test_loads_stay_within_a_constant_buffer_of_1_kb(case, width, call_bytes):
    wrap_offset = {"offset = i;": f"offset = i % {1024 // call_bytes};"}
    result = run_suite(HALF, f"{case} -{width} --inputs 0",
                       make_faults(wrap_offset, {MAX_CONSTANT_BUFFER_SIZE: 1024}))
    assert get_verdicts(result) == {case: "pass"}


def test_one_printf_call_stays_within_a_buffer_of_1_kb():
    """Sixteen numbers of more than 64 digits would overflow the buffer."""
    zero_large_values = {
        "vload2(j, xs)":
            "fabs(vload2(j, xs)) > 1e64 && isfinite(vload2(j, xs)) ? 0 : vload2(j, xs)"}
    for size, expected in [(1024, "pass"), (1 << 20, "fail")]:
        result = run_suite(PRINTF, "vector.double.f -2 --inputs 0",
                           make_faults(zero_large_values, {PRINTF_BUFFER_SIZE: size}))
        assert get_verdicts(result) == {"vector.double.f": expected}


def test_local_memory_is_declared_with_the_alignment_of_its_use(tmp_path):
    run_suite(MATH, "modf.double.local -16 -l --compilation-cache-mode dump-cl-files "
              f"--compilation-cache-path {tmp_path}")
    source, = (path.read_text() for path in tmp_path.glob("*.cl"))
    assert re.findall(r"local (\w+) \*\)?scratch", source) == ["double16", "double16"]


@pytest.mark.parametrize("suite", [ATOMICS, IMAGES, PRINTF, SUBGROUPS, WORKGROUPS, WORKLOADS],
                         ids=lambda suite: suite.name)
def test_every_type_is_built_without_optimization(suite):
    def list_types(route):
        names = list_case_names(suite, f"--route {route}")
        return {tuple(name.split(".")[:2]) for name in names}

    assert list_types("plain") and list_types("opt_disable") == list_types("plain")


def test_an_image_write_skipped_only_under_opt_disable_fails():
    result = run_suite(IMAGES,
                       "--inputs 0 2D.uint.write_RGBA_UNSIGNED_INT8* --route plain,opt_disable",
                       make_faults({"    write_image": "    if (!TRIGGERED) write_image"},
                                   trigger="-cl-opt-disable"))
    assert list(get_verdicts(result).values()) == ["pass", "fail"]
