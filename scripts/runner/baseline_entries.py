"""Baseline entries, and the test of whether a violation equals the failure that one records."""

import math
from dataclasses import dataclass
from typing import Optional

from runner.case_results import (ROW_CASE_NAME, UNEXPLAINED_RULE, CaseResult, get_violation_count,
                                 has_summed_fingerprint)
from runner.case_runs import CaseRun, Settings, describe_difference, format_widths
from runner.incidents import DEVICE_LOST
from runner.records import Violation

LOST_COVERAGE_RULE = "lost-coverage"
NOT_RUN_RULES = ("start", "missing", "unfinished", "no-input", "device-lost", UNEXPLAINED_RULE,
                 LOST_COVERAGE_RULE)


@dataclass(frozen=True)
class BaselineEntry:
    """One known failure. A field that is empty or None accepts any value."""
    suite: str
    case: str
    rule: str
    max_count: Optional[int]
    max_error: Optional[float]
    reason: str
    severity: str = ""
    widths: frozenset[int] = frozenset()
    fingerprint: str = ""
    settings: Settings = frozenset()
    is_version_1: bool = False  # the fingerprint is empty because version 1 records none

    def has_kind_of(self, violation: Violation) -> bool:
        return self.rule == violation["rule"] and self.severity in ("", violation["severity"])


def is_not_run_rule(case_name: str, rule: str) -> bool:
    return case_name == ROW_CASE_NAME or rule in NOT_RUN_RULES


def can_be_known(case: CaseResult, violation: Violation) -> bool:
    # A version 1 journal does not say whether the device was lost.
    may_be_device_loss = violation["rule"] == "api" and (
        "fingerprint" not in violation or violation.get("cause") == DEVICE_LOST)
    return not is_not_run_rule(case.name, violation["rule"]) and not may_be_device_loss


def get_error(case: CaseResult, violation: Violation) -> Optional[float]:
    return case.error if violation["rule"] == "error-limit" else None


def round_error_cap_up(error: float) -> float:
    """Rounds `error` up to few enough digits that a spreadsheet keeps them. Three decimals are
    avoided, since 1,234 is ambiguous after a spreadsheet saves it with a decimal comma."""
    if error < 10:
        return math.ceil(error * 100.1) / 100
    return float(f"{error * 1.001:.4g}") if math.isfinite(error * 1.001) else math.inf


def describe_example(violation: Violation) -> str:
    if not violation.get("inputs"):
        return str(violation["reason"]).strip().split("\n")[0] or str(violation["rule"])
    inputs, results = (", ".join(value["value"] for value in values)
                       for values in (violation["inputs"], violation["got"]))
    return f"gives {results} for {inputs}"


def make_entry(case_run: CaseRun, violation: Violation) -> BaselineEntry:
    """Returns the narrowest entry that accepts `violation`."""
    error = get_error(case_run.case, violation)
    return BaselineEntry(
        *case_run.key, violation["rule"], get_violation_count(violation),
        None if error is None else round_error_cap_up(error), describe_example(violation),
        violation["severity"], frozenset(violation.get("violating_widths", [])),
        violation.get("fingerprint", ""),
        case_run.case_settings if has_summed_fingerprint(violation) else case_run.run_settings,
        is_version_1="fingerprint" not in violation)


def get_mismatch_reason(entry: BaselineEntry, case_run: CaseRun, violation: Violation,
                        source: str) -> str:
    """Returns how `violation` differs from `entry`, or "" if it matches. If only some tiles ran, ""
    means that the complete case may still match; see needs_all_tiles. `source` introduces the
    entry's values in the message."""
    if not entry.settings <= case_run.settings:
        return describe_difference(entry.settings, case_run.settings, source)
    widths = violation.get("violating_widths", violation.get("widths", []))
    if entry.widths and not entry.widths.issuperset(widths):
        return f"widths {format_widths(widths)}, and {source} {format_widths(entry.widths)}"
    if entry.fingerprint and entry.fingerprint == violation.get("fingerprint"):
        return ""
    count, error = get_violation_count(violation), case_run.case.error or 0
    if entry.max_count is not None and count > entry.max_count:
        return f"{count} inputs, and {source} {entry.max_count}"
    if entry.max_error is not None and error > entry.max_error:
        return f"an error of {error:g}, and {source} {entry.max_error:g}"
    if entry.fingerprint:
        return "" if not case_run.has_all_tiles and has_summed_fingerprint(violation) else (
            f"other inputs or results: fingerprint {violation.get('fingerprint', 'not recorded')}, "
            f"and {source} {entry.fingerprint}")
    if entry.max_count is None and get_error(case_run.case, violation) is None:
        return f"the baseline caps only an error (max_error), and {entry.rule} has none"
    return ""


def needs_all_tiles(entry: BaselineEntry, violation: Violation) -> bool:
    """Returns whether only a complete case can match `entry`. A subset of the tiles has a partial
    fingerprint and count; version 1 caps apply to each subset."""
    return has_summed_fingerprint(violation) and not entry.is_version_1 and (
        bool(entry.fingerprint) or entry.max_count is not None)
