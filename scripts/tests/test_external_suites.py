"""Rows of external suites, which print the Khronos CTS's output format."""

import json
import signal

import pytest

from runner_helpers import (load_cases, read_events, find_processes, get_verdicts, run_list,
                            start_runner, wait_until,
                            write_executable)

ROW = "External,./external\n"
ALL_PASS = dict.fromkeys(["one", "two", "three"], "pass")
# Evaluates $FAULT inside the test "two", and $TEARDOWN after its closing line.
SUITE = r"""
[ "$1" = --list ] && { printf "${LISTING-\tone\n\ttwo\n\tthree\n}"; exit; }
eval "$SETUP"
for test in ${*:-one two three}; do
    echo $test...; [ $test = two ] && eval "$FAULT"; echo $test passed
done
echo PASSED test.; eval "$TEARDOWN"
"""


def write_suite(directory, body=SUITE):
    write_executable(directory / "external", f"#!/bin/sh\n{body}\n")


@pytest.mark.parametrize("output, verdicts", [
    ("", {"(row)": "fail"}),
    ("Usage: test [options]", {"(row)": "fail"}),
    ("PASSED 0 of 0 tests.", {"(row)": "fail"}),
    ("a...\na passed", {"a": "pass", "(row)": "fail"}),
    ("a...\na passed\nPASSED sub-test.", {"a": "pass", "(row)": "fail"}),
    ("a...\na FAILED\nb...\nc...\nc passed\nFAILED 2 of 3 tests.",
     {"a": "fail", "c": "pass", "(row)": "fail"}),
    ("a...\na FAILED\nFAILED sub-test.\nFAILED test.", {"a": "fail"}),
    ("a...\na passed\nb...\nb skipped (requires at least OpenCL version 9)\nPASSED test.",
     {"a": "pass", "b": "skip"}),
    ("SKIPPED 2 of 2 tests.", {"(row)": "skip"}),
])
def test_exit_status_0_counts_only_with_a_consistent_closing_line(tmp_path, output, verdicts):
    write_suite(tmp_path, f"echo '{output}'")
    result = run_list(tmp_path, ROW, "--out out")
    assert get_verdicts(tmp_path / "out") == verdicts
    assert (result.returncode == 1) == ("fail" in verdicts.values())


def test_tests_that_cannot_be_listed_after_a_crash_leave_the_row_unfinished(tmp_path):
    write_suite(tmp_path)
    run_list(tmp_path, ROW, "--out out", {"FAULT": "kill -SEGV $$", "LISTING": ""})
    assert get_verdicts(tmp_path / "out") == {"one": "pass", "two": "crash", "(row)": "unfinished"}


@pytest.mark.parametrize("line", ["waiting", "retry $((n += 1))"])
def test_a_hang_that_keeps_printing_times_out(tmp_path, line):
    write_suite(tmp_path)
    run_list(tmp_path, ROW, "--out out --timeout 2",
             {"FAULT": f"for i in $(seq 300); do echo {line}; sleep 0.1; done"})
    assert get_verdicts(tmp_path / "out") == {**ALL_PASS, "two": "timeout"}


def test_a_long_test_that_prints_new_lines_outlasts_the_timeout(tmp_path):
    write_suite(tmp_path)
    progress = "for type in a b c d e f g h; do echo Testing $type; sleep 0.5; done"
    assert run_list(tmp_path, ROW, "--timeout 3", {"FAULT": progress}).returncode == 0


def test_a_suite_that_always_hangs_stops_its_row(tmp_path):
    write_suite(tmp_path, '[ "$1" = --list ] && exec printf "\\tt%s\\n" $(seq 30)\n'
                'echo ${1:-t1}...; sleep 600')
    assert run_list(tmp_path, ROW, "--out out --timeout 1").returncode == 1
    assert get_verdicts(tmp_path / "out") == {
        **dict.fromkeys(["t1", "t2", "t3", "t4"], "timeout"), "(row)": "unfinished"}


@pytest.mark.parametrize("arguments", ["", "--shard 1/2"])
def test_a_killed_runner_leaves_no_process_and_no_earlier_pass(tmp_path, arguments):
    write_suite(tmp_path)
    (tmp_path / "results.json").write_text('{"results": {"two": "pass"}}')
    environment = {"FAULT": "touch hung; sleep 200",
                   "CL_CONFORMANCE_RESULTS_FILENAME": "results.json"}
    with start_runner(tmp_path, ROW, arguments, environment) as runner:
        wait_until((tmp_path / "hung").exists)
        assert find_processes(str(tmp_path / "external"))
        runner.kill()
    wait_until(lambda: not find_processes(str(tmp_path / "external")), 20)
    assert json.loads((tmp_path / "results.json").read_text()) == {"results": {"two": "fail"}}


@pytest.mark.parametrize("environment, verdicts", [
    ({"FAULT": "mkdir lost && exit 255"}, {"(row)": "warning"}),
    ({"TEARDOWN": "mkdir lost && exit 255; true"}, {"(row)": "warning"}),
    ({"SETUP": "mkdir lost && exit 255"}, {}),
    ({"FAULT": "exit 255"}, {"two": "crash"})])
def test_a_row_continues_after_a_lost_connection(tmp_path, environment, verdicts):
    write_suite(tmp_path)
    run_list(tmp_path, ROW, "--out out --wrapper env", environment)
    assert get_verdicts(tmp_path / "out") == {**ALL_PASS, **verdicts}


def test_resuming_keeps_a_failure_that_does_not_recur(tmp_path):
    write_suite(tmp_path)
    environment = {"FAULT": "echo FAILED", "TEARDOWN": "sleep 200"}
    with start_runner(tmp_path, ROW, "--out out", environment) as runner:
        wait_until(lambda: read_events(tmp_path / "out").count("end") == 3)
        runner.send_signal(signal.SIGINT)
        runner.communicate()
    assert run_list(tmp_path, ROW, "--out out --resume").returncode == 1
    assert get_verdicts(tmp_path / "out") == {**ALL_PASS, "two": "fail"}


def test_the_fingerprint_of_a_failure_follows_its_errors_but_not_their_pointers(tmp_path):
    write_suite(tmp_path)
    errors = {"one": "3 ulp at 0x7f0000001000", "two": "3 ulp at 0x7f00000a2000",
              "worse": "9 ulp at 0x7f0000001000"}
    for name, error in errors.items():
        run_list(tmp_path, ROW, f"--out {name}", {"FAULT": f"echo ERROR: {error}; echo FAILED"})
    one, two, worse = (load_cases(tmp_path / name)["two"].failures[0]["fingerprint"]
                       for name in errors)
    assert one == two != worse
