"""How a suite handles device loss, failed queries, failed builds and unmasked FP traps."""

import json

import pytest

from process_faults import (BUILD_PROGRAM_FAILURE, INVALID_VALUE, LAUNCH, OUT_OF_HOST_MEMORY,
                            make_process_faults)
from suites import (DEVICE_NAME, DEVICE_TYPE, DOUBLE_FP_CONFIG, GPU, HOST_UNIFIED_MEMORY,
                    IL_VERSION, IMAGES, IMAGE_SUPPORT, MATH, NO_DOUBLE, PRINTF, PRINTF_BUFFER_SIZE,
                    SINGLE_FP_ATOMIC_CAPABILITIES, get_verdicts, get_violated_rules, make_faults,
                    run_suite)

CASES = ["add.float", "subtract.float", "multiply.float"]
THREE_CASES = f"{' '.join(CASES)} -1 --inputs 0"


def get_device_losses(result):
    return [record for record in result.records if record["event"] == "device_lost"]


def get_entry(result, case, rule, key="failures"):
    entry, = (entry for entry in result.cases[case][key] if entry["rule"] == rule)
    return entry


def test_the_run_record_identifies_the_device_and_its_capabilities():
    full, reduced = (run_suite(MATH, "-l add.half", environment).records[0] for environment in
                     [{}, make_faults(**NO_DOUBLE)])
    assert (full["device_type"], full["platform_index"], full["device_index"]) == (
        "CL_DEVICE_TYPE_CPU", 0, 0)
    assert full["capabilities"] == sorted(set(full["capabilities"]))
    assert {"FULL_PROFILE", "int64", "images", "float:CL_FP_INF_NAN"} < set(reduced["capabilities"])
    assert {"cl_khr_fp64", "double", "double:CL_FP_DENORM"} < (
        set(full["capabilities"]) - set(reduced["capabilities"]))


@pytest.mark.parametrize("call", [f"{LAUNCH} 3", "clBuildProgram 1"])
def test_a_device_loss_that_does_not_recur_is_an_unattributed_warning(call):
    environment = make_process_faults(action="lose_context", at=call)
    result = run_suite(MATH, THREE_CASES, environment)
    assert result.returncode == 0 and get_verdicts(result) == dict.fromkeys(CASES, "pass")
    loss, = get_device_losses(result)
    assert loss["cases"] and result.records[-1] == {
        "event": "done", "verdict": "warning", "unattributed_losses": [loss["reason"]]}
    assert "WARNING: device-lost" in result.stdout
    strict = run_suite(MATH, f"{THREE_CASES} --strict", environment)
    assert strict.returncode == 1 and strict.stdout.splitlines()[-1].startswith("FAILED")


def test_a_retried_case_counts_each_input_and_failure_once():
    arguments = "add.float -1 -m --inputs 600000"
    faulty = make_faults({"r = x + y": "r = x + y + (i % 50000 == 7)"})
    clean, retried = (run_suite(MATH, arguments, environment).cases["add.float"]
                      for environment in [
        faulty, make_process_faults(faulty, action="lose_context", at=f"{LAUNCH} 5")])
    assert clean["failures"]
    for key in "inputs", "failed", "next_tile", "failures":
        assert retried[key] == clean[key]


@pytest.mark.parametrize("call", [LAUNCH, "clBuildProgram"])
def test_only_the_case_that_loses_the_device_twice_fails(call):
    result = run_suite(MATH, f"{THREE_CASES} -t 3",
                       make_process_faults(action="lose_context", at=call, case="subtract.float"))
    assert get_verdicts(result) == {**dict.fromkeys(CASES, "pass"), "subtract.float": "fail"}
    assert result.returncode == 1 and get_violated_rules(result) == {"api"}
    assert get_device_losses(result)[-1]["repeated"] and get_device_losses(result)[-1]["cases"] == [
        CASES[1]]


@pytest.mark.parametrize("action", ["lose_process", "lose_launches"])
def test_cases_are_unfinished_when_the_device_does_not_reopen(action, tmp_path):
    path = tmp_path / "results.json"
    result = run_suite(MATH, f"{THREE_CASES} -m -g multiply.half", make_process_faults(
        {"CL_CONFORMANCE_RESULTS_FILENAME": str(path)}, action=action, at=LAUNCH, case=CASES[1]))
    assert get_verdicts(result) == {"add.float": "pass", "subtract.float": "unfinished",
                                    "multiply.float": "unfinished", "multiply.half": "skip"}
    assert [result.cases[CASES[1]][key] for key in ["cause", "next_tile"]] == ["device_lost", 0]
    assert result.returncode == 1 and result.records[-1]["verdict"] == "unfinished"
    assert json.loads(path.read_text())["results"] == {
        "add": "pass", "subtract": "fail", "multiply": "fail"}


def test_stop_on_failure_leaves_the_remaining_cases_unfinished():
    result = run_suite(MATH, f"{THREE_CASES} -s", make_faults({"r = x + y": "r = x"}))
    assert list(get_verdicts(result).values()) == ["fail", "unfinished", "unfinished"]
    assert result.cases[CASES[2]]["cause"] == "stop_on_failure"


@pytest.mark.parametrize("query, status, base", [
    *((query, OUT_OF_HOST_MEMORY, {}) for query in
      [IL_VERSION, DOUBLE_FP_CONFIG, HOST_UNIFIED_MEMORY, IMAGE_SUPPORT, PRINTF_BUFFER_SIZE]),
    (DOUBLE_FP_CONFIG, INVALID_VALUE, {}),
    (SINGLE_FP_ATOMIC_CAPABILITIES, INVALID_VALUE, make_faults(claim="cl_ext_float_atomics")),
])
def test_a_failed_device_query_is_an_error(query, status, base):
    result = run_suite(MATH, "add.half", make_process_faults(base, query=f"{query} {status}"))
    assert result.returncode == 1 and not result.cases
    assert "ERROR: clGetDeviceInfo(" in result.stdout and f"({status})" in result.stdout


def test_a_deprecated_query_may_be_unknown():
    environment = make_process_faults(query=f"{HOST_UNIFIED_MEMORY} {INVALID_VALUE}")
    assert set(get_verdicts(run_suite(MATH, THREE_CASES, environment)).values()) == {"pass"}


def test_a_failed_query_in_the_device_search_is_an_error():
    for arguments, settings in [
            ("", {"action": f"fail {OUT_OF_HOST_MEMORY}", "at": "clGetDeviceIDs 1"}),
            ("--device o", {"query": f"{DEVICE_NAME} {OUT_OF_HOST_MEMORY}"})]:
        result = run_suite(MATH, f"add.half {arguments}", make_process_faults(**settings))
        assert result.returncode == 1 and "(-6) on platform 0" in result.stdout


def test_a_device_that_reports_another_type_than_requested_is_rejected():
    result = run_suite(MATH, "add.half cpu", make_faults(numbers={DEVICE_TYPE: GPU}))
    assert result.returncode == 1 and "no OpenCL device of type cpu" in result.stdout


def test_a_failed_kernel_query_is_a_failure_even_if_smaller_programs_work():
    result = run_suite(MATH, THREE_CASES, make_process_faults(action=f"fail {OUT_OF_HOST_MEMORY}",
                                                              at="clGetKernelWorkGroupInfo 1"))
    assert result.returncode == 1 and "clGetKernelWorkGroupInfo returned" in result.stdout


def test_a_program_that_builds_only_when_split_is_a_warning():
    environment = make_process_faults(action=f"fail {BUILD_PROGRAM_FAILURE}", at="clBuildProgram",
                                      source="case 1:")
    result = run_suite(MATH, THREE_CASES, environment)
    assert result.returncode == 0 and get_verdicts(result) == dict.fromkeys(CASES, "warning")
    assert all(case in get_entry(result, CASES[0], "build", "warnings")["rerun"] for case in CASES)
    assert run_suite(MATH, f"{THREE_CASES} --strict", environment).returncode == 1
    assert set(get_verdicts(run_suite(MATH, f"{THREE_CASES} -l", environment)).values()) == {"skip"}


def test_a_width_that_does_not_build_hides_no_other_width():
    result = run_suite(MATH, "add.float -1 -2 -4 --inputs 0", make_faults(
        {"float2 r = x + y": "float2 r = missing(x)", "float4 r = x + y": "float4 r = x"}))
    assert get_entry(result, "add.float", "build")["violating_widths"] == [2]
    assert get_entry(result, "add.float", "exact")["violating_widths"] == [4]


def test_the_fingerprint_of_a_build_failure_depends_only_on_its_error():
    def get_fingerprint(arguments, name="missing"):
        result = run_suite(MATH, f"add.float -1 --inputs 400000 {arguments}",
                           make_faults({"r = x + y": f"r = {name}"}))
        return int(get_entry(result, "add.float", "build")["fingerprint"], 16)

    unbatched = get_fingerprint("")
    assert unbatched == get_fingerprint("subtract.float") != get_fingerprint("", "other")
    assert unbatched == (get_fingerprint("--tiles 0") + get_fingerprint("--tiles 1-")) % 2**64


def test_the_fingerprint_of_an_api_failure_depends_on_its_call_and_status():
    fingerprints = [
        get_entry(run_suite(MATH, THREE_CASES, make_process_faults(
            action=f"fail {status}", at=LAUNCH, case=CASES[0])), CASES[0], "api")["fingerprint"]
        for status in [-5, -5, -6]]
    assert fingerprints[0] == fingerprints[1] != fingerprints[2]


@pytest.mark.parametrize("suite, arguments", [
    (MATH, "ilogb.float divide.float -1 --inputs 0"),
    (IMAGES, "-w 2D.float.*_RGBA_UNORM_INT8"),
    (PRINTF, "-w -1 int.int.d"),
])
def test_fp_traps_that_the_driver_unmasks_change_nothing(suite, arguments):
    expected = run_suite(suite, arguments)
    actual = run_suite(suite, arguments, make_process_faults(action="unmask_traps", at="*"))
    assert expected.cases and actual.returncode == expected.returncode
    assert get_verdicts(actual) == get_verdicts(expected)
