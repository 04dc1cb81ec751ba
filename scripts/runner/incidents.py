"""Builds the records of failures that the runner observes and no suite reports."""

import hashlib
import re
from typing import Final, Iterable, Iterator, Optional

from runner.case_results import ROW_CASE_NAME, CaseResult
from runner.processes import NUMBER, Process
from runner.records import Incident, PartialResult, Violation

DEVICE_LOST: Final = "device_lost"
# The first_tile of the record that says why a row stopped early. --resume discards that record.
STOP_REASON_TILE = -1
MAX_NAMED_CANDIDATES = 8
ABORT_MESSAGE = re.compile(r"Assertion .* failed|LLVM ERROR: .*")
# The rules under which a case that repeats an incident fails.
EXPLAINING_RULES = {"crash": {"crash"}, "timeout": {"timeout"}, DEVICE_LOST: {"api", "crash"}}
ROW_RULES = {"fail": "exit", DEVICE_LOST: "device-lost"}


def compute_fingerprint(facts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(sorted(set(facts))).encode()).hexdigest()[:16]


def compute_exit_fingerprint(process: Process) -> str:
    """Hashes the signal or exit status and any abort message. Line numbers, pointers and the length
    of a timeout are excluded."""
    messages = ABORT_MESSAGE.findall("\n".join(process.tail))
    termination = "timeout" if process.timed_out else process.describe_termination()
    return compute_fingerprint([termination,
                                *(NUMBER.sub("", text) for text in messages)])


def describe_exit(process: Process, detail: str = "") -> str:
    return "\n  | ".join([f"the process {process.describe_termination()}{detail}. Its last output:",
                          *process.tail])


def describe_stalls(stall_count: int) -> str:
    return (f"{stall_count} consecutive processes timed out or lost the device; "
            "--resume retries the remaining cases")


def make_failure_record(case: str, verdict: str, rule: str, reason: str,
                        details: Optional[Violation] = None) -> PartialResult:
    """Returns the `end` record of a failure. `details` are added to its violation."""
    violation: Violation = {"rule": rule, "severity": "failure", "count": 1, "reason": reason,
                            "rerun": "", "fingerprint": compute_fingerprint([rule])}
    violation.update(details or {})
    return {"event": "end", "case": case, "first_tile": 0, "verdict": verdict,
            "output": f"ERROR: {case}: {reason}", "failures": [violation]}


def make_stop_record(reason: str) -> PartialResult:
    return {"event": "end", "case": ROW_CASE_NAME, "first_tile": STOP_REASON_TILE,
            "verdict": "unfinished", "reason": reason.split("\n")[0],
            "output": f"ERROR: {ROW_CASE_NAME}: {reason}"}


def make_start_failure(reason: str) -> PartialResult:
    record = make_failure_record(ROW_CASE_NAME, "fail", "start", reason)
    record["first_tile"] = STOP_REASON_TILE
    return record


def make_incident(verdict: str, reason: str, candidates: list[str]) -> Incident:
    """`verdict` is "crash", "timeout", DEVICE_LOST, or "fail" for an exit status that contradicts
    the cases."""
    return {"event": "incident", "verdict": verdict, "reason": reason, "suspects": candidates}


def is_explained(incident: Incident, cases: dict[str, CaseResult]) -> bool:
    return any(failure["rule"] in EXPLAINING_RULES.get(incident["verdict"], ())
               for name in incident["suspects"] if name in cases
               for failure in cases[name].failures)


def describe_candidates(candidates: list[str]) -> str:
    more_count = len(candidates) - MAX_NAMED_CANDIDATES
    return (f"No case repeated it in isolation. Candidates: "
            f"{', '.join(candidates[:MAX_NAMED_CANDIDATES])}"
            + (f" and {more_count} more" if more_count > 0 else ""))


def make_unattributed_records(incidents: list[Incident],
                              cases: dict[str, CaseResult]) -> Iterator[PartialResult]:
    """Yields a result for ROW_CASE_NAME for each kind of incident that no case has repeated."""
    unexplained = [incident for incident in incidents if not is_explained(incident, cases)]
    for verdict in dict.fromkeys(incident["verdict"] for incident in unexplained):
        group = [incident for incident in unexplained if incident["verdict"] == verdict]
        candidates = list(dict.fromkeys(name for incident in group
                                        for name in incident["suspects"]))
        reason = "\n  ".join([*dict.fromkeys(incident["reason"] for incident in group),
                              *[describe_candidates(candidates)] * bool(candidates)])
        record = make_failure_record(ROW_CASE_NAME, verdict, ROW_RULES.get(verdict, verdict),
                                     reason,
                                     {"count": len(group), "candidates": candidates})
        if verdict == DEVICE_LOST:
            warning, = record["warnings"] = record.pop("failures")
            warning["severity"] = record["verdict"] = "warning"
            warning["warning_reason"] = "no case repeats a lost device or connection"
            record["output"] = f"WARNING: {ROW_CASE_NAME}: {reason}"
        yield record
