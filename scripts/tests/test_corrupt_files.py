"""Seeded fuzzing of the readers: a corrupt file is read or rejected with a UsageError."""

import random
import subprocess
import sys
from resource import RLIMIT_AS, setrlimit

import pytest

from journal_helpers import make_case, make_row, write_journal
from runner_helpers import MATH, SCRIPTS, make_faults, run_list
from runner.baseline_file import read_baseline
from runner.test_list import read_list
from runner.merging import load_merged_run
from runner.errors import UsageError

FRAGMENTS = [
    b",", b";", b'"', b"'", b"\n", b"\r", b"\0", b"\xff", b"#", b"-", b"{", b"]", b" ", b"",
    b"9" * 5000, b"null", b'""', b"[]", b"1e999", b"\xc2\xa0", b"\xef\xbb\xbf", b"[" * 2000]


def corrupt_content(content, rng):
    for _ in range(rng.randint(1, 3)):
        start_runner = rng.randrange(len(content))
        if rng.random() < 0.5 and b":" in content[start_runner:]:
            start_runner = content.index(b":", start_runner) + 1
            end = start_runner + len(content[start_runner:].split(b",")[0])
        else:
            end = start_runner + rng.choice([0, 1, 1, 8, 40])
        content = content[:start_runner] + rng.choice(FRAGMENTS) + content[end:] or b" "
    return content


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    directory = tmp_path_factory.mktemp("samples")
    run_list(directory, "-w -1 --inputs 0 add.float", "--out . --write-baseline known.csv",
             make_faults({"r = x + y": "r = x - y"}))
    return directory


@pytest.mark.parametrize("read, sample", [
    (read_list, SCRIPTS.parent / "test_conformance/opencl_conformance_tests_quick.csv"),
    (read_baseline, "known.csv"),
    (lambda path: load_merged_run([path]).build_results(), "journal.jsonl"),
], ids=["list", "baseline", "journal"])
def test_a_corrupt_file_is_read_or_rejected_by_name(samples, tmp_path, read, sample):
    rng = random.Random(1)
    path = tmp_path / "corrupt"
    rejection_count = 0
    for _ in range(4000):
        path.write_bytes(corrupt_content((samples / sample).read_bytes(), rng))
        try:
            read(path)
        except UsageError as error:
            assert str(path) in str(error)
            rejection_count += 1
    assert 0 < rejection_count < 4000


@pytest.mark.parametrize("name, content, size, arguments, message", [
    ("list.csv", b"a,b\n" * 4000000, None, ["list.csv"], "list.csv"),
    ("list.csv", b"a,b\n" * 200000, None, ["list.csv"], "list.csv:100001: "),
    ("journal.jsonl", b'{"event":"journal"', 3 << 30, ["--merge", "."], "journal.jsonl:1: "),
    ("journal.jsonl", b'{"event":"journal"', 3 << 30, ["short", "--resume", "--out", "."],
     "journal.jsonl:1: ")], ids=["lines", "rows", "merge", "resume"])
def test_a_huge_file_is_rejected_in_bounded_memory(tmp_path, name, content, size, arguments,
                                                   message):
    (tmp_path / "short").write_text("One,absent\n")
    with (tmp_path / name).open("wb") as file:
        file.write(content)
        file.truncate(size)
    result = subprocess.run([sys.executable, "-B", SCRIPTS / "run_conformance.py", *arguments],
                            cwd=tmp_path, capture_output=True, text=True,
                            preexec_fn=lambda: setrlimit(RLIMIT_AS, (10**9, 10**9)))
    assert result.returncode == 255 and message in result.stderr


@pytest.mark.parametrize("key", ["label", "suite", "partial"])
def test_a_plan_without_a_required_key_is_rejected(tmp_path, key):
    plan, records = make_row(make_case("sin.float"))
    del plan[key]
    with pytest.raises(UsageError, match=f"is corrupt.*{key}"):
        load_merged_run([write_journal(tmp_path, (plan, records))])


def test_a_corrupt_list_of_cases_is_read_or_rejected():
    rng = random.Random(1)
    for _ in range(100):
        result = subprocess.run([MATH, "--list-cases", "--cases", "-"], capture_output=True,
                                input=corrupt_content(b"sin.float 1-2\ncos.half 3-\ntan.double\n",
                                                      rng))
        assert result.returncode == result.stdout.startswith(b"ERROR")
