"""Writes the log in the format of the Khronos runner."""

from pathlib import Path
from typing import Iterator

from runner.case_results import ROW_CASE_NAME, RowResult, get_worst_verdict
from runner.files import create_unique_path, replace_file
from runner.output import sanitize_text
from runner.run_state import RunState

TEST_RESULT_TEXTS = {"pass": "passed", "warning": "passed", "skip": "test not supported",
                     "known": "failed as known", "unfinished": "did not finish",
                     "missing": "is missing",
                     "undecided": "is undecided"}


def format_details(run: RunState, rows: list[RowResult]) -> Iterator[str]:
    for state, row in zip(run.rows, rows):
        yield f"BEGIN  {row.plan['label']} on {row.plan['device_type']}: {row.plan['command']}"
        yield from [state.run_config.get("output", "")] if state.run_config else []
        for test, cases in row.group_by_test().items():
            verdict = get_worst_verdict(case.verdict for case in cases)
            yield from [f"{test}..."] * (test != ROW_CASE_NAME)
            yield from filter(None, (case.output for case in cases))
            if test != ROW_CASE_NAME:
                yield f"{test} {TEST_RESULT_TEXTS.get(verdict, 'FAILED')}"


def write_log(directory: Path, run: RunState, rows: list[RowResult],
              summary_lines: list[str]) -> Path:
    path = create_unique_path(directory, ".log", lambda path: path.touch(exist_ok=False))
    replace_file(path, "".join(sanitize_text(line) + "\n"
                               for line in [*format_details(run, rows), *summary_lines]))
    return path
