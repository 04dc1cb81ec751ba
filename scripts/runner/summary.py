"""The summary that ends the console output and the log."""

from collections import Counter
from typing import Iterable, Iterator, Optional

from runner.case_results import (FAILURE_VERDICTS, VERDICTS, CaseResult, RowResult,
                                 describe_violation, describe_warning)
from runner.outcome import get_device_outcome, group_by_device_type

ROW_RESULT_TEXTS = {"pass": "PASSED", "warning": "PASSED", "known": "PASSED", "skip": "SKIPPED",
                    "missing": "MISSING", "unfinished": "UNFINISHED", "undecided": "UNDECIDED"}


def format_verdict_counts(cases: Iterable[CaseResult]) -> str:
    counts = Counter(case.verdict for case in cases)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])


def format_row_summary(row: RowResult) -> str:
    verdict_counts = format_verdict_counts(row.cases)
    seconds = sum(case.seconds for case in row.cases)
    partial = f"; partial: {row.plan['partial']}" if row.plan["partial"] else ""
    return (f"{ROW_RESULT_TEXTS.get(row.verdict, 'FAILED')} {row.plan['label']} "
            f"({verdict_counts or 'no case in this shard'}"
            f"{f'; {seconds:.0f} s' * (seconds >= 1)}{partial})")


def format_section(title: str, lines: list[str], max_line_count: Optional[int]) -> Iterator[str]:
    if lines:
        yield f"{title}: {len(lines)}"
        yield from (f"  {line}" for line in lines[:max_line_count])
        if max_line_count is not None and len(lines) > max_line_count:
            yield "  ... and the rest are in the log"


def list_violations(rows: list[RowResult]) -> dict[str, list[str]]:
    """Maps each section title to its warnings or new failures. Warnings that block certification
    come first."""
    blocking, other_warnings, undecided, on_khronos_routes, on_other_routes = sections = [
        list[str]() for _ in range(5)]
    for row in rows:
        for case in row.cases:
            prefix = f"{row.plan['suite']} {case.name}: "
            for warning in case.warnings:
                section = blocking if warning.get("blocks_certification") else other_warnings
                section.append(f"{prefix}{warning['rule']} ({describe_warning(warning)})")
            section = (undecided if case.verdict not in FAILURE_VERDICTS else
                       on_khronos_routes if case.khronos_route else on_other_routes)
            section += [prefix + describe_violation(failure) for failure in case.failures
                        if not failure.get("known") and case.verdict != "missing"]
    return dict(zip(["Warnings that block certification", "Warnings", "Undecided failures",
                     "Failures on routes that the Khronos CTS also runs",
                     "Failures on routes that the Khronos CTS does not run"], sections))


def format_summary(rows: list[RowResult], notices: list[str], is_shard: bool,
                   max_line_count: Optional[int] = None) -> Iterator[str]:
    """Yields the summary's lines. max_line_count limits each list of violations or notices."""
    for title, lines in {**list_violations(rows), "Notes on the baseline": notices}.items():
        yield from format_section(title, lines, max_line_count)
    for device_type, device_rows in group_by_device_type(rows).items():
        yield from map(format_row_summary, device_rows)
        failure_count = sum(row.verdict in FAILURE_VERDICTS for row in device_rows)
        yield (f">> TEST on {device_type} {get_device_outcome(device_rows, is_shard).text}"
               + f" ({failure_count} FAILURES)" * bool(failure_count))
    yield f"Cases: {format_verdict_counts(case for row in rows for case in row.cases) or 'none'}"
    is_complete = all(case.is_complete for row in rows for case in row.cases)
    yield (
        f"Testing {'complete' if is_complete else 'incomplete'}.  "
        f"{sum(row.verdict in FAILURE_VERDICTS for row in rows)} failures for {len(rows)} tests.")
