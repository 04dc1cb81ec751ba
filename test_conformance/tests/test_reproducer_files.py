"""The files that --repro writes."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from process_faults import make_process_faults
from suites import MATH, make_faults, run_suite


def write_reproducer(directory, expression):
    result = run_suite(MATH, f"add.float -1 --inputs 0 --repro {directory}",
                       make_faults({"r = x + y": f"r = x == 1 && y == 1 ? {expression} : x + y"}))
    failure, = result.cases["add.float"]["failures"]
    return Path(failure["reproducer"])


def test_a_different_reproducer_of_the_same_name_is_never_overwritten(tmp_path):
    with ThreadPoolExecutor() as executor:
        paths = list(executor.map(write_reproducer, [tmp_path] * 2, ["3", "5"]))
    assert {path.name for path in paths} == {"add.float.exact.c", "add.float.exact.2.c"}
    for path, bits in zip(paths, ["0x40400000", "0x40a00000"]):
        assert bits in path.read_text() and f"cc {path.name} " in path.read_text()
    assert write_reproducer(tmp_path, "5") == paths[1]
    assert set(tmp_path.iterdir()) == set(paths)


def test_a_reproducer_has_no_trigraph(tmp_path):
    name = "odd ??/ ???) name"
    result = run_suite(MATH, f"add.float -1 --inputs 0 --repro {tmp_path}",
                       make_process_faults(make_faults({"r = x + y": "r = x"}), name=name))
    source = Path(result.cases["add.float"]["failures"][0]["reproducer"]).read_text()
    assert name in source.replace("\\?", "?") and "??" not in source
