"""A driver cannot choose a suite's exit status, and the supervising process is transparent."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from process_faults import LAUNCH, make_process_faults
from suites import BUILD, MATH, make_faults, run_suite

ONE_CASE = "add.float -1 --inputs 0"
WRONG_SUM = make_faults({"r = x + y": "r = x"})
# A thread that exists before main makes the suite use atexit, as it does on Windows.
EARLY_THREAD = {"LD_PRELOAD": str(BUILD / "tests/libearly_thread.so")}


def get_closing_line(result):
    return result.stdout.splitlines()[-1]


@pytest.mark.parametrize("action, call", [
    ("exit 0", "clGetDeviceIDs"), ("exit 0", "clBuildProgram"), ("_exit 0", LAUNCH),
    ("thread_exit 0", LAUNCH), ("exit 0", "clReleaseContext"), ("_exit 3", "clCreateContext"),
])
def test_an_early_exit_in_the_driver_fails(action, call):
    result = run_suite(MATH, f"{ONE_CASE} -m", make_process_faults(action=action, at=call))
    assert (result.returncode, get_closing_line(result)) == (1, "FAILED 1 of 1 tests.")
    assert f"exited with status {action[-1]} before the run was complete" in result.stdout


@pytest.mark.parametrize("environment", [{}, EARLY_THREAD], ids=["forked", "unforked"])
@pytest.mark.parametrize("action, call", [("exit 0", "clReleaseContext"), ("_exit 0", "unload")])
def test_the_driver_cannot_replace_a_failing_status(environment, action, call):
    result = run_suite(MATH, ONE_CASE,
                       make_process_faults({**WRONG_SUM, **environment}, action=action, at=call))
    assert result.returncode == 1 and get_closing_line(result).startswith("FAILED")


@pytest.mark.parametrize("action, status", [("abort", -signal.SIGABRT), ("_exit 42", 42)])
def test_a_crash_after_a_passing_run_keeps_its_status(action, status):
    result = run_suite(MATH, ONE_CASE, make_process_faults(action=action, at="unload"))
    assert (result.returncode, get_closing_line(result)) == (status, "FAILED 1 of 1 tests.")


def test_a_process_that_already_has_a_thread_is_not_forked():
    environment = make_process_faults(EARLY_THREAD, action="exit 0", at="clCreateContext")
    result = run_suite(MATH, ONE_CASE, environment)
    assert result.returncode == 1 and "the process called exit before" in result.stdout


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_to_the_supervisor_terminates_both_processes(signal_number):
    environment = {**os.environ, **make_process_faults(action="hang", at="clBuildProgram")}
    with subprocess.Popen([MATH, *ONE_CASE.split()], env=environment, text=True,
                          stdout=subprocess.PIPE) as process:
        while process.stdout.readline() not in ("add...\n", ""):
            pass
        mappings = Path(f"/proc/{process.pid}/maps").read_text()
        process.send_signal(signal_number)
        # The pipe closes only when the child has also exited.
        output, _ = process.communicate(timeout=60)
    assert process.returncode == -signal_number and "process_fault_layer" not in mappings
    assert ("FAILED 1 of 1 tests." in output) == (signal_number == signal.SIGTERM)


def test_an_ignored_sigchld_does_not_lose_the_status():
    result = subprocess.run([MATH, "add.half", "-g"], capture_output=True, timeout=60,
                            preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert result.returncode == 0
