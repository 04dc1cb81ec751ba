"""The result of each case and row, from which every report is made."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Iterable, Optional

from runner.records import PartialResult, RowPlan, SettingValues, Violation, WorstError

# In order of increasing severity. An "undecided" case ran only some of its tiles, so its failures
# cannot be matched with the baseline's.
VERDICTS = ("skip", "pass", "warning", "known", "undecided", "unfinished", "missing", "fail",
            "timeout", "crash")
FAILURE_VERDICTS = ("fail", "timeout", "crash")
ROW_CASE_NAME = "(row)"
UNEXPLAINED_RULE = "unexplained"
FINGERPRINT_MODULUS = 1 << 64


def get_worst_verdict(verdicts: Iterable[str]) -> str:
    return max(verdicts, key=VERDICTS.index, default="skip")


def get_test_name(plan: RowPlan, case_name: str) -> str:
    return plan.get("tests", {}).get(case_name, case_name.split(".")[0])


def get_violation_count(violation: Violation) -> int:
    """Returns the count including unconfirmed inputs, so that a new fault cannot hide among
    them."""
    return int(violation["count"] + violation["unconfirmed"])


def counts_inputs(violation: Violation) -> bool:
    """Returns whether "count" is a number of inputs. Otherwise the violation applies to the entire
    case, as a crash does, and each partial result has a count of 1."""
    return bool(violation.get("inputs")) or violation["rule"] == "stray-store"


def has_summed_fingerprint(violation: Violation) -> bool:
    """Returns whether the fingerprint is a suite's, which is a sum over tiles. A fingerprint from
    the runner is equal in every partial result."""
    return "violating_widths" in violation


def merge_violation(violations: list[Violation], addition: Violation,
                    default_severity: str) -> None:
    """Merges `addition` into the element of `violations` with the same rule and severity."""
    addition = addition.copy()
    addition["rule"], addition["count"] = str(addition["rule"]), int(addition["count"])
    addition.setdefault("unconfirmed", 0)
    addition.setdefault("severity", default_severity)
    addition.setdefault("reason", "")
    total = next((violation for violation in violations
                  if violation["rule"] == addition["rule"]
                  and violation["severity"] == addition["severity"]), None)
    if total is None:
        violations.append(addition)
        return
    if counts_inputs(addition):
        total["count"] += addition["count"]
        total["unconfirmed"] += addition["unconfirmed"]
    if addition.get("blocks_certification"):
        total["blocks_certification"] = True
    if "cause" in addition:
        total["cause"] = addition["cause"]
    if has_summed_fingerprint(total) and has_summed_fingerprint(addition):
        total["violating_widths"] = sorted({*total["violating_widths"],
                                            *addition["violating_widths"]})
    if "fingerprint" not in total or "fingerprint" not in addition:
        total.pop("fingerprint", None)
    elif has_summed_fingerprint(addition) or total["fingerprint"] != addition["fingerprint"]:
        fingerprint = int(total["fingerprint"], 16) + int(addition["fingerprint"], 16)
        total["fingerprint"] = f"{fingerprint % FINGERPRINT_MODULUS:016x}"


def describe_warning(warning: Violation) -> str:
    reason = warning.get("warning_reason") or str(warning["reason"]).split("\n")[0]
    return reason + "; blocks certification" * bool(warning.get("blocks_certification"))


def describe_violation(violation: Violation) -> str:
    """Returns the rule, with a warning's reason and the result of baseline matching."""
    notes = [violation["severity"] == "warning" and f"warning: {describe_warning(violation)}",
             violation.get("known") and f"known: {violation['known']}", violation.get("new")]
    return str(violation["rule"]) + "".join(f" ({note})" for note in notes if note)


@dataclass
class CaseResult:
    name: str
    test: str
    verdict: str
    is_complete: bool = True
    khronos_route: bool = True
    inputs: int = 0
    failed: int = 0
    seconds: float = 0
    limit: str = ""
    reason: str = ""
    output: str = ""
    worst: Optional[WorstError] = None
    profile: dict[int, float] = field(default_factory=dict)
    failures: list[Violation] = field(default_factory=list)
    warnings: list[Violation] = field(default_factory=list)
    settings: SettingValues = field(default_factory=dict)
    tile_count: int = 0
    finished_tile_count: int = 0

    @property
    def error(self) -> Optional[float]:
        return float(self.worst["at_least"]) if self.worst else None

    def add_partial_result(self, result: PartialResult) -> None:
        """Accumulates `result`. The caller adds results in tile order."""
        implied_verdict = ("fail" if result.get("failures") else "warning" if result.get("warnings")
                           else
                           "pass" if result.get("inputs") else "skip")
        verdict = result.get("verdict", implied_verdict)
        if verdict in ("skip", "pass", "warning") and implied_verdict in ("warning", "fail"):
            verdict = get_worst_verdict([verdict, implied_verdict])
        self.verdict = get_worst_verdict([self.verdict, verdict])
        self.is_complete &= verdict != "unfinished"
        self.khronos_route = result.get("khronos_route", self.khronos_route)
        self.inputs += result.get("inputs", 0)
        self.failed += result.get("failed", 0)
        self.seconds += result.get("seconds", 0)
        self.limit = result.get("limit", self.limit)
        self.reason = result.get("reason") or result.get("note") or self.reason
        self.output = "\n".join(filter(None, [self.output, result.get("output")]))
        self.settings.update(result.get("settings", {}))
        self.tile_count = int(result.get("tiles", self.tile_count))
        has_ended = result.get("verdict", "unfinished") != "unfinished" and "end_tile" in result
        end_tile = result["end_tile"] if has_ended else result.get("next_tile", 0)
        self.finished_tile_count += max(0, end_tile - result.get("first_tile", 0))
        worst = result.get("worst")
        if worst and (self.error is None or float(worst["at_least"]) > self.error):
            self.worst = worst
        for exponent, error in result.get("profile", []):
            self.profile[exponent] = max(error, self.profile.get(exponent, 0))
        # Every failing verdict gets a violation, so that it is listed and cannot be known.
        placeholder: list[Violation] = [
            {"rule": UNEXPLAINED_RULE, "count": 1,
             "reason": f"the suite reported the verdict {verdict} and no cause"}]
        for failure in result.get("failures") or placeholder * (verdict in FAILURE_VERDICTS):
            merge_violation(self.failures, failure, "failure")
        for warning in result.get("warnings") or placeholder * (verdict == "warning"):
            merge_violation(self.warnings, warning, "warning")

    def add_failure(self, rule: str, reason: str) -> None:
        """Adds a failure that the runner detects after the case has run."""
        self.add_partial_result(
            {"verdict": "fail", "output": f"ERROR: {self.name}: {reason}",
             "failures": [{"rule": rule, "count": 1, "reason": reason, "new": reason}]})

    def promote_warnings(self) -> None:
        if self.warnings:
            self.failures += self.warnings
            self.warnings = []
            self.verdict = get_worst_verdict([self.verdict, "fail"])


@dataclass
class RowResult:
    plan: RowPlan
    cases: list[CaseResult]

    @property
    def verdict(self) -> str:
        return get_worst_verdict(case.verdict for case in self.cases)

    def group_by_test(self) -> dict[str, list[CaseResult]]:
        tests = defaultdict(list)
        for case in self.cases:
            tests[case.test].append(case)
        return tests
