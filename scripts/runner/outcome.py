"""The outcome of a run, from which its summary and its exit status both follow."""

from enum import Enum

from runner.case_results import FAILURE_VERDICTS, ROW_CASE_NAME, RowResult
from runner.run_state import RunState

EXIT_FAILED = 1
EXIT_INCOMPLETE = 3
EXIT_INTERRUPTED = 130
EXIT_BAD_USAGE = 255
CHECKED_VERDICTS = {"pass", "warning", "known"}
PASSING_VERDICTS = {*CHECKED_VERDICTS, "skip"}


class Outcome(Enum):
    """Each value is the summary's text and the exit status, in order of increasing severity."""
    EMPTY_SHARD = ("SKIPPED (this shard checked no case; --merge decides)", 0)
    PASSED = ("PASSED", 0)
    NOTHING_CHECKED = ("INCOMPLETE (no case was checked)", EXIT_INCOMPLETE)
    UNDECIDED = ("INCOMPLETE (only complete cases can match the baseline; --merge the shards with "
                 "--baseline to decide)", EXIT_INCOMPLETE)
    MISSING = ("INCOMPLETE", EXIT_INCOMPLETE)
    UNFINISHED = ("INCOMPLETE", EXIT_FAILED)
    FAILED = ("FAILED", EXIT_FAILED)

    def __init__(self, text: str, exit_status: int) -> None:
        self.text = text
        self.exit_status = exit_status


def is_single_shard(run: RunState) -> bool:
    return len(run.shards) < int(run.header["shard"][1])


def get_results(run: RunState, is_strict: bool) -> list[RowResult]:
    rows = run.build_results()
    for row in rows if is_strict else []:
        for case in row.cases:
            case.promote_warnings()
    return rows


def group_by_device_type(rows: list[RowResult]) -> dict[str, list[RowResult]]:
    groups: dict[str, list[RowResult]] = {}
    for row in rows:
        groups.setdefault(row.plan["device_type"], []).append(row)
    return groups


def get_device_outcome(rows: list[RowResult], is_shard: bool) -> Outcome:
    """Returns the outcome of one device type's rows. Only complete cases with PASSING_VERDICTS give
    exit status 0, so an unknown verdict fails."""
    cases = [case for row in rows for case in row.cases]
    non_passing_verdicts = {case.verdict for case in cases} - PASSING_VERDICTS
    if non_passing_verdicts & set(FAILURE_VERDICTS):
        return Outcome.FAILED
    if non_passing_verdicts - {"missing",
                               "undecided"} or not all(case.is_complete for case in cases):
        return Outcome.UNFINISHED
    if non_passing_verdicts:
        return Outcome.MISSING if "missing" in non_passing_verdicts else Outcome.UNDECIDED
    # An unattributed warning checks nothing.
    if any(case.verdict in CHECKED_VERDICTS
           and (case.name, case.verdict) != (ROW_CASE_NAME, "warning")
           for case in cases):
        return Outcome.PASSED
    return Outcome.EMPTY_SHARD if is_shard else Outcome.NOTHING_CHECKED


def get_outcome(rows: list[RowResult], is_shard: bool) -> Outcome:
    """Returns the worst outcome over the device types, each of which must pass independently."""
    outcomes = (get_device_outcome(device_rows, is_shard)
                for device_rows in group_by_device_type(rows).values())
    return max(outcomes, key=list(Outcome).index, default=Outcome.NOTHING_CHECKED)
