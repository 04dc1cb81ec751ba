"""The runner on a real driver that crashes or hangs, and after the runner is killed."""

import re
import signal
from pathlib import Path
from unittest.mock import MagicMock

import pytest

from runner_helpers import (MATH, load_cases, read_events, find_processes, get_verdicts,
                            make_faults, load_comparable_results, run_list,
                            start_runner, wait_until, write_executable)
from process_faults import LAUNCH, make_process_faults
from runner.merging import load_merged_run
from runner.native_suite import NativeAttempt
from suites import BUILD, DEVICE_TYPE, GLOBAL_MEM_SIZE, GPU

SHORT_ROW = "-w -1 --inputs 2^16 add.float subtract.float multiply.float fabs.float"
LONG_ROW = "-1 --inputs 2^25 add.float exp2.float sinpi.float fabs.float"
SLOW_DEVICE = make_faults(delay="12000")
SMALL_GPU = {DEVICE_TYPE: GPU, GLOBAL_MEM_SIZE: 3 << 27}
LARGE_CPU = {GLOBAL_MEM_SIZE: 1 << 36}
LARGE_GPU = {DEVICE_TYPE: GPU, **LARGE_CPU}


@pytest.mark.parametrize("fault, verdict", [("crash", "crash"), ("hang", "timeout")])
def test_a_crash_or_a_hang_affects_only_its_case(tmp_path, fault, verdict):
    assert run_list(tmp_path, SHORT_ROW, "--out warm").returncode == 0
    result = run_list(tmp_path, SHORT_ROW, "--out out --timeout 6",
                      make_faults(**{fault: "subtract.float"}))
    assert result.returncode == 1 and "rerun    echo 'subtract.float 0-' |" in result.text
    assert get_verdicts(tmp_path / "out") == {**get_verdicts(tmp_path / "warm"),
                                              "subtract.float": verdict}


@pytest.mark.parametrize("names, steps, seconds", [
    ("ab", "", 120), ("ab", "build", 600), ("ab", "build built", 120), ("ab", "start", 600),
    ("ab", "start advance", 120), ("ab", "start end", 120), ("a", "start", 120)])
def test_the_timeout_is_longer_while_the_driver_may_be_compiling(names, steps, seconds):
    session = MagicMock(**{"options.timeout": None})
    attempt = NativeAttempt(session, 0, dict.fromkeys(names, range(2)))
    for step in steps.split():
        attempt.handle_record({"event": step, "case": "a", "batch": 0, "cases": [*names]})
    assert attempt.get_timeout() == seconds


def test_a_crash_that_does_not_recur_in_isolation_still_fails_the_run(tmp_path):
    write_executable(tmp_path / "once", '#!/bin/sh\n[ "$2" = --records ] && mkdir "$0.done" && '
                     'export FAULT_CRASH=subtract.float\nexec "$@"\n')
    result = run_list(tmp_path, SHORT_ROW, "--out out --wrapper ./once", make_faults())
    results = load_cases(tmp_path / "out")
    assert result.returncode == 1
    assert "subtract.float" in results.pop("(row)").failures[0]["candidates"]
    assert [case.verdict for case in results.values()] == ["pass"] * 4


@pytest.mark.parametrize("is_repeated, changes", [(False, {"(row)": "warning"}),
                                                  (True, {"subtract.float": "fail"})])
def test_a_device_that_only_a_new_process_reopens_affects_no_other_case(tmp_path, is_repeated,
                                                                        changes):
    once = {} if is_repeated else {"once": tmp_path / "marker"}
    result = run_list(tmp_path, SHORT_ROW, "--out out", make_process_faults(
        action="lose_process", at=LAUNCH, case="subtract.float", **once))
    assert result.returncode == is_repeated, result.text
    assert get_verdicts(tmp_path / "out") == {**dict.fromkeys(SHORT_ROW.split()[4:], "pass"),
                                              **changes}


@pytest.mark.parametrize("action", ["lose_process", "lose_context"])
def test_a_case_that_loses_the_device_is_never_known(tmp_path, action):
    run_list(tmp_path, SHORT_ROW, "--out out --write-baseline known.csv",
             make_process_faults(action=action, at=LAUNCH, case="subtract.float"))
    assert "subtract" not in (tmp_path / "known.csv").read_text()
    result = run_list(tmp_path, None, "--merge out --baseline known.csv")
    assert result.returncode == 1 and "subtract.float: api (what did not run" in result.text


def test_a_known_failure_that_stops_its_row_does_not_pass_it(tmp_path):
    wrong_sum = make_faults({"r = x + y": "r = x - y"})
    row = "-w -1 --inputs 0 -m add.float subtract.float"
    run_list(tmp_path, row, "--write-baseline known.csv", wrong_sum)
    stopping_row = f"{row} -s"
    assert run_list(tmp_path, stopping_row, "--out out --baseline known.csv",
                    wrong_sum).returncode == 1
    assert get_verdicts(tmp_path / "out") == {"add.float": "fail", "subtract.float": "unfinished"}
    assert run_list(tmp_path, stopping_row, "--out out --baseline known.csv --resume",
                    wrong_sum).returncode == 0


def test_one_case_in_two_rows_keeps_both_reproducers(tmp_path):
    rows = "".join(f"Width {width},{MATH} -w -{width} --inputs 0 add.float\n" for width in (1, 4))
    run_list(tmp_path, rows, "--out out --repro repro --jobs 2",
             make_faults({"r = x + y": "r = x - y"}))
    first, second = (Path(row.cases[0].failures[0]["reproducer"])
                     for row in load_merged_run([tmp_path / "out"]).build_results())
    assert first.read_text() != second.read_text()


def test_a_row_with_its_own_case_list_is_divided_among_jobs(tmp_path):
    (tmp_path / "cases.txt").write_text("add.float\nfabs.float\n")
    result = run_list(tmp_path, f"{SHORT_ROW} --cases {tmp_path}/cases.txt", "--out out --jobs 2")
    assert result.returncode == 0, result.text
    assert get_verdicts(tmp_path / "out") == {"add.float": "pass", "fabs.float": "pass"}


@pytest.fixture(scope="module")
def uninterrupted_results(tmp_path_factory):
    directory = tmp_path_factory.mktemp("complete")
    assert run_list(directory, LONG_ROW, "--out out").returncode == 1
    expected = load_comparable_results(directory / "out")
    assert [case[0] for case in expected.values()].count("fail") == 1
    return expected


def find_suites():
    return find_processes(f"{MATH} --records .* {re.escape(LONG_ROW)}")


def test_a_run_that_is_killed_repeatedly_equals_an_uninterrupted_run(tmp_path,
                                                                     uninterrupted_results):
    out = tmp_path / "out"
    for event in "journal", "run", "advance", "end", "advance", "advance":
        before = read_events(out).count(event)
        with start_runner(tmp_path, LONG_ROW, "--out out --resume", SLOW_DEVICE) as runner:
            wait_until(lambda: read_events(out).count(event) > before)
            runner.kill()
        wait_until(lambda: not find_suites())
        with (out / "journal.jsonl").open("ab") as journal:
            journal.write(b'{"event":"end","ca\0\0\0')
    assert "unfinished" in get_verdicts(out).values()
    assert run_list(tmp_path, LONG_ROW, "--out out --resume").returncode == 1
    assert load_comparable_results(out) == uninterrupted_results


def test_a_long_healthy_sweep_outlasts_the_timeout(tmp_path, uninterrupted_results):
    run_list(tmp_path, "-1 --inputs 2^26 fabs.float", "--out out --timeout 3",
             make_faults(delay="20000"))
    fabs = load_cases(tmp_path / "out")["fabs.float"]
    assert fabs.verdict == "pass" and fabs.seconds > 3


def test_an_interrupt_leaves_a_report_and_no_child_and_only_the_same_driver_resumes(tmp_path):
    hung = make_faults(hang="add.float")
    with start_runner(tmp_path, LONG_ROW, "--out out --html page.html --jobs 2", hung) as runner:
        wait_until(lambda: "end" in read_events(tmp_path / "out"))
        assert find_suites()
        runner.send_signal(signal.SIGINT)
        text = runner.communicate()[0]
    assert runner.returncode == 130 and "Testing incomplete." in text
    wait_until(lambda: not find_suites(), 10)
    assert "unfinished" in (tmp_path / "page.html").read_text()
    result = run_list(tmp_path, LONG_ROW, "--out out --resume", make_faults(driver="9.9"))
    assert result.returncode == 255 and "and then 9.9" in result.text
    result = run_list(tmp_path, LONG_ROW, "--out out --resume", {"CL_WIMPY_MODE": "1"})
    assert result.returncode == 255 and "CL_WIMPY_MODE" in result.text


def test_three_shards_merge_into_the_unsharded_results(tmp_path, uninterrupted_results):
    for index in 1, 2, 3:
        run_list(tmp_path, LONG_ROW, f"--out s{index} --shard {index}/3")
    assert load_comparable_results(*(tmp_path / f"s{index}"
                                     for index in (3, 1, 2))) == uninterrupted_results
    assert run_list(tmp_path, None, "--merge s1 s2 s3").returncode == 1
    run_list(tmp_path, LONG_ROW + " --seed 1", "--out seeded --shard 3/3")
    run_list(tmp_path, LONG_ROW, "--out newer --shard 3/3", make_faults(driver="9.9"))
    for directories, message in [("s1 s3", "shard 2/3 is missing"), ("s1 s2 s2", "both shard 2/3"),
                                 ("s1 s2 seeded", "different runs"),
                                 ("s1 s2 newer", "and then 9.9")]:
        result = run_list(tmp_path, None, f"--merge {directories}")
        assert result.returncode == 255 and message in result.text


@pytest.mark.parametrize("device, arguments, threads", [
    (SMALL_GPU, "", 3), (SMALL_GPU, "--jobs 2", 2), (SMALL_GPU, "--jobs 2 --wrapper env", 3),
    (LARGE_CPU, "", 32), (LARGE_CPU, "--jobs 4", 8), (LARGE_CPU, "--jobs 5", 7),
    (LARGE_GPU, "", 34), (LARGE_GPU, "--jobs 4", 9)])
def test_jobs_share_the_cores_and_the_device_memory(tmp_path, device, arguments, threads):
    host = {"LD_PRELOAD": str(BUILD / "tests/libmany_cores.so")}
    result = run_list(tmp_path, "-1 --inputs 0 add.float", f"--out out {arguments}",
                      {**host, **make_faults(numbers=device)})
    assert result.returncode == 0, result.text
    assert f" {threads} threads" in (tmp_path / "out/journal.jsonl").read_text()
