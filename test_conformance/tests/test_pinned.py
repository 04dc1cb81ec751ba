"""Holds each suite to its released case names, and to the digests of its inputs and verdicts.

    test_pinned.py SUITE ...   rewrites those suites' digests; the commit must say why they changed
"""

import hashlib
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from suites import BUILD, run_suite

PINNED = Path(__file__).parent / "pinned"
SUITE_NAMES = sorted(path.stem for path in (PINNED / "case_names").iterdir())
MIN_SAMPLED_CASES = 40
ONE_CASE_IN = 24


def read_released_cases(suite_name):
    return (PINNED / f"case_names/{suite_name}.txt").read_text().split()


def sample_cases(names):
    """Only released cases are sampled, so adding a case changes no digest."""
    shuffled = sorted(names, key=lambda name: zlib.crc32(name.encode()))
    return shuffled[:max(MIN_SAMPLED_CASES, len(names) // ONE_CASE_IN)]


def compute_digests(suite_name):
    names = sample_cases(read_released_cases(suite_name))
    output = subprocess.run([BUILD / "tests/print_digests", suite_name], input="\n".join(names),
                            capture_output=True, text=True, check=True).stdout
    printed_names, *columns = zip(*map(str.split, output.splitlines()))
    assert list(printed_names) == names
    return "".join(f"{label} {hashlib.sha256(' '.join(column).encode()).hexdigest()}\n"
                   for label, column in zip(["inputs", "verdicts"], columns))


@pytest.mark.parametrize("suite_name", SUITE_NAMES)
def test_released_case_names_still_exist(suite_name):
    executable, = (path for path in (BUILD / suite_name).rglob("test_*") if not path.suffix)
    current_names = set(run_suite(executable, "--list-cases").stdout.split())
    assert not set(read_released_cases(suite_name)) - current_names


@pytest.mark.parametrize("suite_name", SUITE_NAMES)
def test_digests_are_unchanged(suite_name):
    assert compute_digests(suite_name) == (PINNED / f"digests/{suite_name}.txt").read_text()


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        (PINNED / f"digests/{argument}.txt").write_text(compute_digests(argument))
