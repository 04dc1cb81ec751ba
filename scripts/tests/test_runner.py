"""The runner's lists and options, with shell scripts as mock suites."""

import shutil
import subprocess
import sys
from pathlib import Path
from resource import RLIMIT_FSIZE, setrlimit

import pytest

RUNNER = Path(__file__).parents[1] / "run_conformance.py"
SUITES = {
    "test_good": 'echo "$CL_DEVICE_TYPE $(basename "$PWD") $*" >> ../calls; echo PASSED test.',
    "test_exits": "exit 3",
    "bad": "exit 1",
    "test_says": "echo 'sin FAILED'",
    "test_crashes": "kill -SEGV $$",
    "test_noisy": r"printf 'ERROR: \033[2J\377\n  detail\nquiet\n'; exit 1",
    "test_khronos": """
        [ "$1" = --list ] && printf '\\tone\\n\\ttwo\\n\\tthree\\n' && exit
        for test in ${*:-one two three}; do
            echo $test...; [ $test = two ] && $TROUBLE; echo $test passed
        done
        echo PASSED test.""",
    "test_partial": r"""# plumbline-plan
        [ "$2" = mipmaps ] && exit 3
        at='"case":"a.int","first_tile":0,"next_tile":1,"device":"d","driver":"1"'
        [ "$1" = --plan ] && printf '\036{"event":"%s",%s}\n' \
            plumbline-plan '"overall":null,"partial":"only sums"' case "$at" && exit
        for event in run start end done; do
            printf '\036{"event":"%s",%s,"verdict":"pass"}\n' $event "$at"
        done""",
}
CLEAN = "One,suite/test_good -w a*\nTwo,suite/test_good b\n"
REFUSED_LINES = ["Bad ./bad", "Bad;./bad", "Bad suite/bad", '"#2 regression",./bad',
                 ",#2 regression,suite/bad"]
CLEAN_CALLS = ["CL_DEVICE_TYPE_DEFAULT suite -w a*", "CL_DEVICE_TYPE_DEFAULT suite b"]


@pytest.fixture
def run_list(tmp_path):
    (tmp_path / "suite").mkdir()
    for name, body in SUITES.items():
        script = tmp_path / "suite" / name
        script.write_text(f"#!/bin/sh\n{body}\n")
        script.chmod(0o755)

    def run_with_content(content, *arguments):
        (tmp_path / "list.csv").write_bytes(
            content if isinstance(content, bytes) else content.encode())
        result = subprocess.run([sys.executable, "-B", RUNNER, "list.csv", *arguments],
                                cwd=tmp_path, capture_output=True, text=True)
        calls = tmp_path / "calls"
        result.calls = calls.read_text().splitlines() if calls.exists() else []
        return result

    return run_with_content


@pytest.mark.parametrize("content", [
    CLEAN,
    "\ufeff" + CLEAN.replace("\n", "\r\n"),
    CLEAN.replace(",", ";"),
    CLEAN.replace(",", "\t"),
    CLEAN.replace(",", " , ").replace("\n", " ,,\n,,\n\n"),
    '"One","suite/test_good -w a*"\n"Two, too","suite/test_good b"',
    'Nightly run,,\nLabel,Command\n"# a, comment",\n# don\'t, "run\n' + CLEAN + "a note\n",
    CLEAN.replace("/", "\\"),
    "Command,Device type,Label,Notes\nsuite/test_good -w a*,,One,slow\nsuite/test_good b,,Two\n"
    "suite/test_exits,CL_DEVICE_TYPE_GPU,Three\n",
    f"Label,Command\n{CLEAN}CL_DEVICE_TYPE_GPU,Three,suite/test_exits\n",
    CLEAN + "CL_DEVICE_TYPE_GPU,Three,suite/test_exits\n",
])
def test_spreadsheet_variants_of_a_list_run_like_the_plain_file(run_list, content):
    result = run_list(content)
    assert (result.returncode, result.calls) == (0, CLEAN_CALLS)
    assert ">> TEST on CL_DEVICE_TYPE_DEFAULT PASSED" in result.stdout
    assert "Testing complete.  0 failures for 2 tests." in result.stdout


@pytest.mark.parametrize("content, message", [
    (CLEAN + "Three,\n", "list.csv:3: expected Label,command"),
    (CLEAN + "suite/test_good c\n", "list.csv:3: expected Label,command"),
    (CLEAN + "Three,suite/test_good --route a,b\n", "needs quotes"),
    ("Label,Command\nOne,suite/test_good --route a,b\n", "needs quotes"),
    (CLEAN + "Three,suite/test_good 'c\n", "list.csv:3: No closing quotation"),
    (CLEAN + '"Three,suite/test_good\nFour,suite/test_good\n', "list.csv:3: a quote is never"),
    (CLEAN.encode("utf-16"), "save the file as UTF-8"),
    ("# nothing\n", "has no row"),
    ("CL_DEVICE_TYPE_GPU,One,suite/test_good\n", "another device type"),
    (b"#" * (17 << 20), "larger than 16 MiB"),
    *((f"{line}\n{CLEAN}", "list.csv:1: ") for line in REFUSED_LINES),
    *((f"{CLEAN}{line}\n", "list.csv:3: ") for line in REFUSED_LINES),
    ('"One,./bad\nTwo",suite/test_good\n', "list.csv:1: a quoted cell runs over several rows"),
    ("Sums,suite/test_partial --records=x\n", "list.csv:1: a row cannot have --records"),
], ids=lambda value: str(value)[-30:])
def test_a_bad_list_is_rejected_before_anything_runs(run_list, content, message):
    result = run_list(content)
    assert (result.returncode, result.calls) == (255, [])
    assert message in result.stderr


@pytest.mark.parametrize("content", [f"Path,suite/bad\n{CLEAN}", f"{CLEAN}Test,suite/bad\n"])
def test_a_row_whose_label_is_a_heading_runs(run_list, content):
    result = run_list(content)
    assert (result.returncode, result.calls) == (1, CLEAN_CALLS)


def test_every_line_that_does_not_run_is_named(run_list):
    result = run_list(f"Nightly CPU/GPU,\nDescription,Command\n{CLEAN}a note\n"
                      "CL_DEVICE_TYPE_GPU,Three,suite/bad\n")
    assert (result.returncode, result.calls) == (0, CLEAN_CALLS)
    for message in ['1: ignoring "Nightly CPU/GPU"', '2: ignoring the header',
                    '5: ignoring "a note"', '6: skipping "Three"']:
        assert f"list.csv:{message}" in result.stdout


@pytest.mark.parametrize("suite, message", [
    ("test_exits", "exited with status 3"),
    ("test_says", "it printed FAILED"),
    ("test_crashes", "killed by signal 11"),
])
def test_a_failing_row_fails_the_run_and_the_rest_still_run(run_list, suite, message):
    result = run_list(f"Bad,suite/{suite}\n{CLEAN}")
    assert (result.returncode, result.calls) == (1, CLEAN_CALLS)
    assert message in result.stdout
    assert ">> TEST on CL_DEVICE_TYPE_DEFAULT FAILED (1 FAILURES)" in result.stdout


def test_filters_and_device_types_choose_rows(run_list):
    result = run_list(CLEAN + "CL_DEVICE_TYPE_GPU,Three,suite/test_good c\n",
                      "Three", "CL_DEVICE_TYPE_GPU", "good b")
    assert result.calls == ["CL_DEVICE_TYPE_GPU suite b", "CL_DEVICE_TYPE_GPU suite c"]


def test_a_filter_that_matches_nothing_is_an_error(run_list):
    result = run_list(CLEAN, "One", "Twoo")
    assert (result.returncode, result.calls) == (255, [])
    assert 'did you mean "Two"' in result.stderr


def test_no_row_goes_through_a_shell(run_list, tmp_path):
    result = run_list("One,suite/test_good $(touch x) ; `touch x` > x\n")
    assert result.calls == ["CL_DEVICE_TYPE_DEFAULT suite $(touch x) ; `touch x` > x"]
    assert not list(tmp_path.rglob("x"))


def test_logs_hold_everything_and_are_never_overwritten(run_list, tmp_path):
    for _ in range(2):
        result = run_list("Noisy,suite/test_noisy\n", "log=logs")
    logs = list((tmp_path / "logs").glob("opencl_conformance_results_*.log"))
    assert len(logs) == 2 and all("quiet" in log.read_text() for log in logs)
    assert "  detail" in result.stdout and "\033" not in result.stdout


def test_a_missing_suite_has_its_own_exit_status_unless_the_fallback_has_it(run_list, tmp_path):
    result = run_list(f"{CLEAN}Theirs,api/test_good c\n")
    assert (result.returncode, result.calls) == (3, CLEAN_CALLS)
    assert "MISSING Theirs" in result.stdout and "PASSED\n" not in result.stdout
    shutil.copytree(tmp_path / "suite", tmp_path / "khronos/test_conformance/api")
    result = run_list("Theirs,api/test_good c\n", "--fallback", "khronos")
    assert result.returncode == 0
    assert "api c" in (tmp_path / "khronos/test_conformance/calls").read_text()


def test_a_partial_row_says_so_and_the_fallback_runs_beside_it(run_list, tmp_path):
    result = run_list("Sums,suite/test_partial\n")
    assert result.returncode == 0 and "PASSED Sums (1 pass; partial: only sums)" in result.stdout
    assert run_list("Maps,suite/test_partial mipmaps\n").returncode == 3
    (tmp_path / "khronos/suite").mkdir(parents=True)
    shutil.copy(tmp_path / "suite/test_says", tmp_path / "khronos/suite/test_partial")
    result = run_list("Sums,suite/test_partial\n", "--fallback", "khronos")
    assert result.returncode == 1 and "FAILED Sums (fallback)" in result.stdout


@pytest.mark.parametrize("fault, verdict", [("kill -SEGV 0", "crash"), ("sleep 600", "timeout")])
def test_an_external_suite_continues_after_a_crash_or_timeout(run_list, monkeypatch, fault,
                                                              verdict):
    monkeypatch.setenv("TROUBLE", fault)
    result = run_list("Theirs,suite/test_khronos\n", "--timeout", "2")
    assert result.returncode == 1 and f"FAILED Theirs (2 pass, 1 {verdict})" in result.stdout
    assert ("no progress for 2 s (set with --timeout)" in result.stdout) == (verdict == "timeout")


def test_help_defines_its_terms(run_list):
    result = run_list(CLEAN, "--help")
    assert (result.returncode, result.calls) == (0, [])
    for term in "row", "case", "tile", "shard", "baseline":
        assert f"\n  {term}  " in result.stdout


def test_a_wrapper_precedes_each_command(run_list):
    result = run_list(CLEAN, "--wrapper", "env CL_DEVICE_TYPE='a b'", "--jobs", "2")
    assert sorted(result.calls) == ["a b suite -w a*", "a b suite b"]


def test_old_results_are_never_overwritten(run_list):
    assert run_list(CLEAN, "--out", "results").returncode == 0
    result = run_list(CLEAN, "--out", "results")
    assert (result.returncode, result.calls) == (255, CLEAN_CALLS)
    assert run_list(CLEAN, "--out", "results", "--resume").calls == CLEAN_CALLS
    result = run_list(CLEAN.replace("good b", "good c"), "--out", "results", "--resume")
    assert result.returncode == 255 and "in row Two, the command was" in result.stderr


@pytest.mark.parametrize("arguments", [["--junit", "/dev/full"], ["--html", "/dev/full"]])
def test_a_report_that_cannot_be_written_fails_the_run(run_list, arguments):
    result = run_list(CLEAN, *arguments)
    assert result.returncode == 1 and "No space left" in result.stderr


def test_a_journal_that_cannot_grow_fails_the_run(tmp_path, run_list):
    run_list(CLEAN * 4, "--out", "complete")
    max_file_bytes = (tmp_path / "complete/journal.jsonl").stat().st_size - 200
    result = subprocess.run(
        [sys.executable, "-B", RUNNER, "list.csv", "--out", "cut"], cwd=tmp_path, text=True,
        capture_output=True,
        preexec_fn=lambda: setrlimit(RLIMIT_FSIZE, (max_file_bytes, max_file_bytes)))
    assert result.returncode == 1 and "journal.jsonl" in result.stderr
    assert "PASSED" not in result.stdout
    assert run_list(CLEAN * 4, "--out", "cut", "--resume").returncode == 0


@pytest.mark.parametrize("arguments, message", [
    (["--shard", "4/3"], "from 1 to 3"), (["--jobs", "0"], "from 1 to"), (["--resume"], "--out"),
    (["--timeout", "nan"], "--timeout"), (["--wrapper", "no-such"], "no executable no-such"),
    (["--baseline", "absent.csv"], "cannot read absent.csv"), (["--job", "2"], "unrecognized"),
])
def test_bad_options_are_rejected_before_anything_runs(run_list, arguments, message):
    result = run_list(CLEAN, *arguments)
    assert (result.returncode, result.calls) == (255, []) and message in result.stderr
