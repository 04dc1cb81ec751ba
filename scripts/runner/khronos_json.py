"""Writes the Khronos CTS's JSON results for native rows."""

import json
import os
from pathlib import Path

from runner.case_results import RowResult, get_test_name, get_worst_verdict
from runner.files import replace_file
from runner.launching import RESULTS_FILE_VARIABLE

KHRONOS_RESULTS = {"pass": "pass", "warning": "pass", "skip": "skip"}


def get_split_tests(row: RowResult) -> set[str]:
    """Returns the tests that have tiles in other shards."""
    tile_counts = {case.name: case.finished_tile_count for case in row.cases}
    tests = {get_test_name(row.plan, name)
             for name, first_tile, end_tile in row.plan["cases"]
             if tile_counts.get(name, 0) < end_tile - first_tile}
    return tests | {row.plan["overall"]} if tests and row.plan["overall"] else tests


def write_results_file(path: Path, rows: list[RowResult], is_shard: bool) -> None:
    """Writes the results of `rows`. A shard omits the pass of a test that may fail in another
    shard."""
    split_tests = {test for row in rows if is_shard for test in get_split_tests(row)}
    verdicts: dict[str, list[str]] = {}
    for row in rows:
        if row.plan["overall"]:
            verdicts.setdefault(row.plan["overall"], []).append(row.verdict)
        for test, cases in row.group_by_test().items():
            verdicts.setdefault(test, []).extend(case.verdict for case in cases)
    worst_verdicts = {test: get_worst_verdict(test_verdicts)
                      for test, test_verdicts in verdicts.items()}
    replace_file(path, json.dumps({
        "cmd": " ".join(dict.fromkeys(row.plan["program"] for row in rows)),
        "args": " ".join(argument for row in rows for argument in sorted(row.plan["arguments"])),
        "results": {test: KHRONOS_RESULTS.get(verdict, "fail")
                    for test, verdict in worst_verdicts.items()
                    if test not in split_tests or verdict not in KHRONOS_RESULTS}}, indent=4))


def write_results_files(rows: list[RowResult], is_shard: bool) -> None:
    """Writes each file that RESULTS_FILE_VARIABLE names. No suite process could, since a row may
    use several processes and rows may share a file."""
    name = os.environ.get(RESULTS_FILE_VARIABLE)
    rows_by_path: dict[Path, list[RowResult]] = {}
    for row in rows:
        if name and row.plan["kind"] in ("ours", "broken"):
            rows_by_path.setdefault(Path(row.plan["program"]).parent / name, []).append(row)
    for path, file_rows in rows_by_path.items():
        write_results_file(path, file_rows, is_shard)
