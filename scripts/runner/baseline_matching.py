"""Finds the entry that decides each violation, and marks the failures that are known."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import Optional

from runner.baseline_entries import (LOST_COVERAGE_RULE, BaselineEntry, can_be_known,
                                     get_mismatch_reason, is_not_run_rule, needs_all_tiles)
from runner.baseline_file import Baseline
from runner.case_results import FAILURE_VERDICTS, ROW_CASE_NAME, CaseResult, RowResult
from runner.case_runs import CaseRun, Settings
from runner.coverage import (Coverage, add_coverage, describe_other_settings,
                             find_capability_losses, find_coverage_losses)
from runner.outcome import is_single_shard
from runner.records import Violation
from runner.run_state import RunState
from runner.wildcards import get_bit_indices, has_wildcard, match_patterns

ENTRY_PHRASE = "the baseline allows"
COVERAGE_PHRASE = "the baseline was recorded at"
SEVERITIES = ("failure", "warning")


@dataclass(frozen=True)
class Match:
    """`entry` accepts the violation if `mismatch` is empty."""
    entry: Optional[BaselineEntry]
    mismatch: str


@dataclass
class Matcher:
    source: str = ENTRY_PHRASE
    # By case run, rule and severity.
    candidates: dict[tuple[CaseRun, str, str], list[BaselineEntry]] = field(
        default_factory=lambda: defaultdict(list))
    # Entries whose cases were checked at their settings, and did not violate their rule.
    stale_entries: list[BaselineEntry] = field(default_factory=list)

    def add_entries(self, entries: list[BaselineEntry], case_runs: list[CaseRun]) -> "Matcher":
        entries_by_suite, runs_by_suite = defaultdict(list), defaultdict(list)
        for entry in entries:
            if not is_not_run_rule(entry.case, entry.rule):
                entries_by_suite[entry.suite].append(entry)
        for case_run in case_runs:
            runs_by_suite[case_run.suite].append(case_run)
        for suite, suite_runs in runs_by_suite.items():
            self.add_suite_entries(entries_by_suite[suite], suite_runs)
        return self

    def add_suite_entries(self, entries: list[BaselineEntry], case_runs: list[CaseRun]) -> None:
        """Fills `candidates` and `stale_entries`. Each integer is a bit set of indices into
        case_runs. A violation gets at most two wildcard candidates, so the cost does not grow with
        the product of entries and failures."""
        by_name: dict[str, int] = defaultdict(int)
        by_settings: dict[Settings, int] = defaultdict(int)
        by_fingerprint: dict[str, int] = defaultdict(int)
        by_kind: dict[tuple[str, str], int] = defaultdict(int)
        checked_bits = 0
        for index, case_run in enumerate(case_runs):
            bit = 1 << index
            by_name[case_run.case.name] |= bit
            by_settings[case_run.settings] |= bit
            checked_bits |= bit * case_run.is_checked
            for violation in case_run.case.failures + case_run.case.warnings:
                by_kind[violation["rule"], violation["severity"]] |= bit
                by_fingerprint[violation.get("fingerprint", "")] |= bit
        patterns = [entry.case for entry in entries if has_wildcard(entry.case)]
        names = [case_run.case.name for case_run in case_runs if patterns]
        selections = {**by_name, **match_patterns(patterns, names)}

        @cache
        def get_runs_at(settings: Settings) -> int:
            return sum(bits for actual, bits in by_settings.items() if settings <= actual)

        undecided, unexplained = dict(by_kind), dict(by_kind)
        for entry in sorted(entries, key=lambda entry: has_wildcard(entry.case)):
            selected = selections.get(entry.case, 0)
            applicable = selected and selected & get_runs_at(entry.settings)
            is_stale = bool(applicable & checked_bits)
            for kind in ((entry.rule, severity) for severity in SEVERITIES
                         if entry.severity in ("", severity) and (entry.rule, severity) in by_kind):
                is_stale = is_stale and not applicable & by_kind[kind]
                deciding, assigned = applicable & undecided[kind], selected & by_kind[kind]
                if has_wildcard(entry.case):
                    if entry.fingerprint:
                        deciding &= by_fingerprint.get(entry.fingerprint, 0)
                    # An entry with other settings or another fingerprint supplies the message.
                    assigned = deciding | selected & unexplained[kind]
                undecided[kind] ^= deciding
                unexplained[kind] ^= assigned & unexplained[kind]
                for index in get_bit_indices(assigned):
                    self.candidates[case_runs[index], kind[0], kind[1]].append(entry)
            if is_stale:
                self.stale_entries.append(entry)

    def match_violation(self, case_run: CaseRun, violation: Violation) -> Match:
        if not can_be_known(case_run.case, violation):
            return Match(None, violation.get("new") or "what did not run can never be known")
        entries = sorted(self.candidates[case_run, violation["rule"], violation["severity"]],
                         key=lambda entry: len(entry.settings - case_run.settings))
        # An entry for the run's settings overrides a version 1 entry, which has no settings.
        if any(not entry.is_version_1 and entry.settings <= case_run.settings
               and not has_wildcard(entry.case) for entry in entries):
            entries = [entry for entry in entries if not entry.is_version_1]
        matches = (Match(entry, get_mismatch_reason(entry, case_run, violation, self.source))
                   for entry in entries)
        return min(matches, key=lambda match: bool(match.mismatch),
                   default=Match(None, "not in the baseline"))


def get_recorded_coverage(baseline: Baseline, case_runs: list[CaseRun]) -> Coverage:
    """Returns the baseline's coverage plus the cases that have entries, which are the only evidence
    of coverage in version 1."""
    coverage = baseline.get_coverage()
    keys = {case_run.key for case_run in case_runs} - coverage.keys()
    for entry in baseline.get_entries():
        if (entry.suite, entry.case) in keys and not is_not_run_rule(entry.case, entry.rule):
            add_coverage(coverage, (entry.suite, entry.case), entry.settings)
    return coverage


def mark_known_failures(matcher: Matcher, case_run: CaseRun) -> list[BaselineEntry]:
    """Sets "known" or "new" in each failure, updates the verdict, and returns the accepting
    entries."""
    case = case_run.case
    accepting_entries = []
    for failure in case.failures if case.verdict in FAILURE_VERDICTS else []:
        match = matcher.match_violation(case_run, failure)
        failure["new"] = match.mismatch
        if match.entry and not match.mismatch:
            accepting_entries.append(match.entry)
            if not case_run.has_all_tiles and needs_all_tiles(match.entry, failure):
                failure["new"] = "only some tiles ran, and the baseline records the complete case"
            else:
                failure["known"] = match.entry.reason
    if accepting_entries and len(accepting_entries) == len(case.failures):
        case.verdict = ("unfinished" if not case.is_complete else
                        "known" if all(failure.get("known") for failure in case.failures) else
                        "undecided")
    return accepting_entries


def add_row_failure(row: RowResult, rule: str, reason: str) -> None:
    if not any(case.name == ROW_CASE_NAME for case in row.cases):
        row.cases.append(CaseResult(ROW_CASE_NAME, ROW_CASE_NAME, "skip"))
    next(case for case in row.cases if case.name == ROW_CASE_NAME).add_failure(rule, reason)


def describe_weak_entries(entries: list[BaselineEntry],
                          used_entries: list[BaselineEntry]) -> list[str]:
    counts = {
        "Entries from version 1, which has no fingerprints or settings, are matched by their caps "
        "alone and can hide a new fault; --write-baseline FILE on a full run upgrades them":
        sum(entry.is_version_1 for entry in entries),
        "Entries with no settings were matched regardless of this run's settings":
            len(set(used_entries)),
        "Entries for what did not run are ignored, since that can never be known":
        sum(is_not_run_rule(entry.case, entry.rule) for entry in entries)}
    return [f"{text} ({count} of {len(entries)})" for text, count in counts.items() if count]


def apply_baseline(baseline: Baseline, run: RunState, rows: list[RowResult],
                   case_runs: list[CaseRun]) -> list[str]:
    """Marks each failure as known or new, and adds a failure for each loss of coverage. Returns
    notices for the summary."""
    entries = baseline.get_entries()
    matcher = Matcher().add_entries(entries, case_runs)
    used_without_settings = [
        entry for case_run in case_runs for entry in mark_known_failures(matcher, case_run)
        if not entry.settings and not entry.is_version_1 and case_run.case.tile_count]
    coverage = get_recorded_coverage(baseline, case_runs)
    # An unfinished case fails anyway, and --merge checks a case that is split among shards.
    ended_runs = [case_run for case_run in case_runs if case_run.has_all_tiles or (
        case_run.case.is_complete and case_run.case.name != ROW_CASE_NAME
        and not is_single_shard(run))]
    for case_run, loss in find_coverage_losses(coverage, ended_runs, COVERAGE_PHRASE):
        case_run.case.add_failure(LOST_COVERAGE_RULE, loss)
    if lost_capabilities := find_capability_losses(coverage, run):
        add_row_failure(rows[min(lost_capabilities.values())], LOST_COVERAGE_RULE,
                        f"the device has lost {', '.join(lost_capabilities)}")
    return [*describe_weak_entries(entries, used_without_settings),
            *(f"Other settings: {line}"
              for line in describe_other_settings(coverage, case_runs, COVERAGE_PHRASE)),
            *(f"Unexpected pass: {entry.suite} {entry.case} no longer violates {entry.rule}"
              for entry in matcher.stale_entries)]
