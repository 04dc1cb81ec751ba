"""Files that release 2b814e6 wrote on PoCL 3.1 must load fully. They are never regenerated."""

import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from runner_helpers import MATH, load_cases, get_verdicts, run_list

VERSION_1 = Path(__file__).parent / "released/version_1"
FINISHED_OUTCOMES = {
    "exp.double": "fail", "fabs.float": "pass", "fabs.half": "skip", "floor.float": "crash",
    "sinpi.float": "fail", "tanh.float": "fail", "select_int_int.int": "pass", "first": "pass",
    "second": "fail"}


def merge_journal(tmp_path, name, options=""):
    """Returns the exit status, and each case's outcome in the JUnit report."""
    process = run_list(tmp_path, None, f"--merge {VERSION_1 / name} --junit report.xml {options}")
    testcases = ElementTree.parse(tmp_path / "report.xml").iter("testcase")
    return process.returncode, {
        case.get("name"): next((child.get("type") for child in case if child.get("type")), "pass")
        for case in testcases}


def test_a_finished_journal_keeps_every_verdict(tmp_path):
    status, outcomes = merge_journal(tmp_path, "finished")
    assert status == 1
    assert FINISHED_OUTCOMES.items() <= outcomes.items()


def test_an_interrupted_journal_keeps_what_ran(tmp_path):
    status, outcomes = merge_journal(tmp_path, "interrupted")
    assert status == 1
    assert (outcomes["exp.double"], outcomes["fabs.float"]) == ("fail", "pass")
    assert (outcomes["tanh.float"], outcomes["select_int_int.int"]) == ("unfinished", "unfinished")


@pytest.fixture
def interrupted(tmp_path):
    """The released journal's header and records. Only the CPU's name is this machine's."""
    for name in "list.csv", "external_suite":
        shutil.copy(VERSION_1 / name, tmp_path)
    for suite in "math_brute_force", "select":
        (tmp_path / suite).symlink_to(MATH.parents[1] / suite)
    records = list(map(json.loads, (VERSION_1 / "interrupted/journal.jsonl").open()))
    probe = subprocess.run([MATH, "--records", "-", "-w", "fabs.half"], capture_output=True)
    identity = json.loads(probe.stdout.split(b"\x1e")[1].split(b"\n")[0])
    records[1].update({key: identity[key]
                       for key in ("device", "vendor", "device_version", "driver")})
    return records


def resume_journal(tmp_path, records):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/journal.jsonl").write_text("".join(json.dumps(record) + "\n"
                                                        for record in records))
    return run_list(tmp_path, None, "list.csv --out out --resume")


def test_an_interrupted_journal_resumes_even_if_the_suite_has_gained_cases(tmp_path, interrupted):
    interrupted[0]["rows"][1]["cases"].pop()
    result = resume_journal(tmp_path, interrupted)
    assert result.returncode == 1 and "Testing complete" in result.text, result.text
    expected = {**FINISHED_OUTCOMES, "floor.float": "pass", "select_int_int.int.scalar": "pass"}
    assert expected.items() <= get_verdicts(tmp_path / "out").items()
    assert load_cases(tmp_path / "out")["exp.double"].failed == 39


def test_an_interrupted_journal_does_not_resume_on_a_device_that_lost_a_type(tmp_path, interrupted):
    interrupted[1]["output"] = interrupted[1]["output"].replace("not supported", "denormals")
    result = resume_journal(tmp_path, interrupted)
    assert result.returncode == 255 and "the device lost half" in result.text


def test_cases_that_a_stop_on_failure_skipped_are_unfinished(tmp_path):
    text = (VERSION_1 / "finished/journal.jsonl").read_text()
    (tmp_path / "journal.jsonl").write_text(text.replace(
        "the device lacks cl_khr_fp16", "-s stopped the run at an earlier failure"))
    assert get_verdicts(tmp_path)["fabs.half"] == "unfinished"


def test_a_baseline_covers_the_run_that_wrote_it(tmp_path):
    status, outcomes = merge_journal(tmp_path, "finished",
                                     f"--baseline {VERSION_1 / 'baseline.csv'}")
    assert status == 0
    assert {name for name, outcome in outcomes.items() if outcome == "known"} == {
        name for name, outcome in FINISHED_OUTCOMES.items() if outcome in ("fail", "crash")}
