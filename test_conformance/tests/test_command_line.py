"""The command line, console output and result files of the suite executables."""

import json
import os
import pty
import subprocess
from pathlib import Path

import pytest

from suites import BUILD, CONTRACTIONS, CONVERSIONS, HALF, MATH, SPIRV, get_verdicts, run_suite


def get_listing(suite, arguments):
    result = run_suite(suite, arguments)
    assert result.returncode == 0, result.stdout
    return result.stdout.split()


def test_lists_are_sorted_indented_and_complete():
    assert run_suite(HALF, "--list").stdout.startswith("\troundTrip\n\tvload_half\n")
    math = get_listing(MATH, "--list")
    assert math == sorted(math)
    assert len(get_listing(MATH, "--list --route khronos")) == 106
    assert len(get_listing(CONVERSIONS, "--list")) == 1045 + len(["conversions"])
    assert len(get_listing(HALF, "--list")) == 13
    assert len(get_listing(CONTRACTIONS, "-list")) == 24


@pytest.mark.parametrize("suite, arguments, names", [
    (MATH, "*sin?", ["asinh", "isinf", "sinh"]),
    (MATH, "1 2", ["acosh", "acospi", "asin"]),
    (MATH, "cpu sin -w id0 cos", ["cos", "sin"]),
    (MATH, "sin all", ["sin"]),
    (CONVERSIONS, "4 2", ["conversions", "uchar_rtz_uchar", "uchar_sat_uchar"]),
    (CONVERSIONS, "1044", ["conversions", "long_sat_rtz_long"]),
    (HALF, "roundTrip 4096", ["roundTrip"]),
])
def test_names_and_numbers_select_tests(suite, arguments, names):
    assert get_listing(suite, f"--list {arguments}") == names


def test_version_is_that_of_the_records():
    version = run_suite(MATH, "add.double -d").records[0]["plumbline"]
    result = run_suite(MATH, "--version")
    assert (result.returncode, result.stdout) == (0, f"Plumbline {version}\n")


def test_case_names_and_routes_select_cases():
    assert get_listing(MATH, "--list-cases sin.float") == ["sin.float"]
    assert get_listing(MATH, "--list-cases sin --route relaxed") == ["sin.float.relaxed"]


@pytest.mark.parametrize("arguments, message", [
    ("sinn", "did you mean sin?"),
    ("sin --sed 3", "did you mean --seed?"),
    ("sin -q", 'unknown flag "-q"'),
    ("sin --route fast", "this suite has plain relaxed"),
    ("sin --isa avx9", "one of portable, sse2"),
    ("sin --inputs 2^60", "--inputs requires an integer from 0 to 281474976710656"),
    ("sin --histogram", 'unknown flag "--histogram"; --help lists the flags'),
    ("sin --seed", "--seed requires a value"),
    ("sin --strict=1", '--strict requires no value, not "1"'),
    ("sin --around 0x1", "--around requires --only"),
    ("sin --compilation-cache-mode force-read", "force-read requires --compilation-mode binary"),
    ("sin --device no-such-device", "Found:\n  pid0"),
    ("sin pid63", "on platform 63"),
    ("500", "numbered 0 to"),
    ("sin gpu all", "no OpenCL device of type gpu"),
    ("sin gpu CL_DEVICE_TYPE_DEFAULT", "no OpenCL device of type gpu"),
    ("sin gpu cpu", "more than one device type"),
    ("sin id1 id0", "id1 and id0 name different devices"),
])
def test_bad_usage_fails_and_names_the_cause(arguments, message):
    result = run_suite(MATH, arguments)
    assert result.returncode == 1 and message in result.stdout
    assert "passed" not in result.stdout.lower()
    assert result.stdout.splitlines()[-1].startswith("FAILED ")


def test_output_and_results_file_have_the_khronos_forms(tmp_path):
    path = tmp_path / "results.json"
    result = run_suite(CONVERSIONS, "-w int_rte_float double_rte_int -d -1 --route plain",
                       {"CL_CONFORMANCE_RESULTS_FILENAME": str(path)})
    assert result.stdout.startswith("Compute Device Name = ")
    for line in ["int_rte_float...", "621) Testing convert_intn_rte( floatn ):",
                 "int_rte_float passed", "double_rte_int test not supported", "conversions passed",
                 "PASSED sub-test.", "PASSED test.", f"Saving results to {path}: success!"]:
        assert line in result.stdout.splitlines()
    assert json.loads(path.read_text())["results"] == {
        "conversions": "pass", "int_rte_float": "pass", "double_rte_int": "skip"}


def test_an_unwritable_results_file_fails_before_the_run(tmp_path):
    result = run_suite(MATH, "add",
                       {"CL_CONFORMANCE_RESULTS_FILENAME": str(tmp_path / "no/such.json")})
    assert result.returncode == 1 and not result.cases


def test_building_only_is_never_a_pass():
    assert get_verdicts(run_suite(MATH, "-l add.float -1")) == {"add.float": "skip"}


def get_statistics(arguments):
    case = run_suite(MATH, f"exp2.float -1 --inputs 700000 {arguments}").cases["exp2.float"]
    assert case["verdict"] == "pass"
    return case["inputs"], case["worst"]["at_least"], case["worst"]["inputs"]


def test_threads_and_instruction_set_change_nothing_but_the_seed_does():
    expected = get_statistics("")
    for arguments in ["-m", "-t 5", "--isa portable"]:
        assert get_statistics(arguments) == expected
    assert get_statistics("--seed 1") != expected


def test_ranges_of_tiles_add_up_to_the_entire_case():
    inputs, worst, _ = get_statistics("")
    parts = [get_statistics(f"--tiles {tiles}") for tiles in ["0", "1-2", "3-"]]
    assert sum(part[0] for part in parts) == inputs
    assert max(part[1] for part in parts) == worst


def test_records_stream_from_start_to_end():
    result = run_suite(MATH, "add.float -1 --inputs 400000")
    events = [record["event"] for record in result.records]
    assert [event for event in events if "buil" not in event][:3] == ["run", "start", "advance"]
    assert events.index("build") < events.index("built") < events.index("advance")
    assert result.records[-1] == {"event": "done", "verdict": "pass"}
    assert result.cases["add.float"]["next_tile"] == result.cases["add.float"]["tiles"] == 4


def test_a_batch_holds_no_more_cases_than_requested():
    result = run_suite(MATH, "-1 --inputs 0 --batch 2 add.float subtract.float fabs.float")
    sizes = [len(record["cases"]) for record in result.records if record["event"] == "build"]
    assert (sorted(sizes), result.returncode) == ([1, 2], 0)


def test_the_progress_bar_is_drawn_only_on_a_terminal():
    arguments = "add.float -1 --inputs 2^30"
    controller, terminal = pty.openpty()
    with subprocess.Popen([MATH, *arguments.split()], stdout=terminal) as process:
        output = b""
        while b" left" not in output and b"add passed" not in output:
            output += os.read(controller, 4096)
        process.kill()
    assert b"\r[" in output and b" left" in output
    assert "[#" not in run_suite(MATH, "add.float -1 --inputs 2^28").stdout


def test_the_list_for_deqp_runner_has_every_test_once_and_its_output_form():
    path = BUILD / "opencl_conformance_tests_per_function.csv"
    rows = [line.rsplit(",", 1) for line in path.read_text().splitlines() if line[0] != "#"]
    assert len({label for label, _ in rows}) == len(rows)
    for suite in filter(Path.is_file, BUILD.glob("**/test_*")):
        if suite.suffix or "tests" in suite.relative_to(BUILD).parts:
            continue
        prefix = f"{suite.relative_to(BUILD)} -w --counted "
        test_names = [test for _, command in rows if command.startswith(prefix)
                      for test in get_listing(suite, f"--list {command.removeprefix(prefix)}")]
        assert sorted(set(test_names)) == get_listing(suite, "--list")
        assert len(set(test_names)) >= len([test for test in test_names if test != "conversions"])
    lines = run_suite(MATH, "-w --counted fabs --route plain -1").stdout.splitlines()
    assert "fabs passed" in lines and lines[-1] == "PASSED 1 of 1 tests."


@pytest.mark.parametrize("path", sorted(BUILD.glob("*.csv")), ids=lambda path: path.name)
def test_every_shipped_row_selects_something(path):
    rows = [line.split(",")[1] for line in path.read_text().splitlines() if line[0] != "#"]
    assert rows
    for suite, _, arguments in (row.partition(" ") for row in rows):
        assert get_listing(BUILD / suite, f"--list-cases {arguments}")


def test_a_host_that_ignores_rounding_modes_runs_no_case():
    result = run_suite(MATH, "add.float",
                       {"LD_PRELOAD": str(BUILD / "tests/libnoop_fesetround.so")})
    assert result.returncode == 1 and not result.cases
    assert "this host ignores the rounding mode set by fesetround" in result.stdout


def test_a_launch_only_run_has_the_same_inputs_and_never_passes():
    floor, verified = (run_suite(MATH, f"add.float -1 --inputs 2^18 {flag}")
                       for flag in ["--floor", ""])
    assert get_verdicts(floor) == {"add.float": "skip"} and "pass" not in floor.stdout.lower()
    assert floor.cases["add.float"]["inputs"] == verified.cases["add.float"]["inputs"]
    assert run_suite(MATH, "add.float --floor --plan").returncode == 1


def test_half_accepts_the_flags_that_every_suite_has():
    for flags, is_on in [("-z -v", True), ("", False)]:
        result = run_suite(HALF, f"{flags} -w -1 --inputs 0 vstore_half.float")
        assert result.returncode == 0 and ("s on the host]" in result.stdout) == is_on
        assert result.cases["vstore_half.float"]["settings"]["denorms_are_zero"] == is_on


def test_the_spirv_flags_of_the_khronos_cts_are_accepted():
    assert get_listing(SPIRV, "--list --skip-spirv-extension-check --skip-spirv-version-check")


def test_a_run_that_skips_everything_says_so_and_exits_with_0():
    result = run_suite(MATH, "add.double -d")
    assert result.returncode == 0 and result.stdout.splitlines()[-1] == "SKIPPED 1 of 1 tests."


def test_a_case_list_may_have_a_byte_order_mark_but_no_extra_fields(tmp_path):
    path = tmp_path / "cases"
    path.write_bytes(b"\xef\xbb\xbfadd.float\r\n")
    assert get_listing(MATH, f"--list-cases --cases {path}") == ["add.float"]
    path.write_text("add.float 0 3\n")
    assert "cases:1: add.float takes TILE" in run_suite(MATH, f"--cases {path}").stdout


def test_an_unoptimized_batch_fits_the_drivers_stack():
    result = run_suite(MATH, "-w -1 --inputs 0 --route opt_disable")
    assert result.records[-1]["event"] == "done", result.stdout[-500:]
