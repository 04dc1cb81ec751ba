"""Implements --compare. The old run acts as a baseline that the new run must cover completely."""

from dataclasses import replace
from typing import Iterator

from runner.baseline_entries import can_be_known, make_entry
from runner.baseline_matching import Matcher
from runner.case_results import ROW_CASE_NAME, describe_warning
from runner.case_runs import CaseRun, get_case_runs, group_by_case
from runner.coverage import (TARGET_SETTINGS, are_settings_compatible, describe_other_settings,
                             find_capability_losses, get_coverage, get_coverage_loss,
                             get_coverage_settings)
from runner.outcome import EXIT_FAILED, EXIT_INCOMPLETE, Outcome, get_outcome, get_results
from runner.output import print_line
from runner.records import Violation
from runner.run_state import RunState

MIN_REPORTED_ERROR_GROWTH = 0.005
OLD_RUN_PHRASE = "the old run had"
# Two runs of one case that differ in any of these settings are not comparable.
MODE_SETTINGS = (*TARGET_SETTINGS, "denorms_are_zero", "rejects_derived")


def remove_device_type(case_run: CaseRun) -> CaseRun:
    device_type = {pair for pair in case_run.settings if pair[0] == "device_type"}
    return replace(case_run, settings=case_run.settings - device_type,
                   run_settings=case_run.run_settings - device_type,
                   case_settings=case_run.case_settings - device_type)


def find_counterparts(old: CaseRun, old_runs: list[CaseRun],
                      new_runs: list[CaseRun]) -> list[CaseRun]:
    """Returns the new_runs with the MODE_SETTINGS of `old`, or else those in a mode that none of
    old_runs had."""
    def has_same_mode(first: CaseRun, second: CaseRun) -> bool:
        return are_settings_compatible(MODE_SETTINGS, first.settings, second.settings)

    return ([new for new in new_runs if has_same_mode(old, new)]
            or [new for new in new_runs if not any(has_same_mode(run, new) for run in old_runs)])


def pair_case_runs(old_runs: list[CaseRun],
                   new_runs: list[CaseRun]) -> Iterator[tuple[CaseRun, list[CaseRun]]]:
    new_runs_by_case = group_by_case(new_runs)
    for key, same_case_runs in group_by_case(old_runs).items():
        for old in same_case_runs:
            yield old, find_counterparts(old, same_case_runs, new_runs_by_case.get(key, []))


def find_losses(old_runs: list[CaseRun], new_runs: list[CaseRun]) -> Iterator[str]:
    for old, counterparts in pair_case_runs(old_runs, new_runs):
        has_run = old.case.verdict == "pass" if old.case.name == ROW_CASE_NAME else (
            not old.is_skipped and (old.has_all_tiles or old.case.inputs))
        # An old run of a part of a case is covered by a new one that is no smaller.
        losses = [get_coverage_loss(get_coverage_settings(old), new, OLD_RUN_PHRASE) for new in (
            replace(new, has_all_tiles=True) if not old.has_all_tiles and new.case.is_complete
            and new.case.finished_tile_count >= old.case.finished_tile_count else new
            for new in counterparts)]
        if has_run and all(losses):
            yield f"{' '.join(old.key)}: {next(iter(losses), 'the new run lacks it')}"
    yield from (f"{' '.join(new.key)}: it is unfinished"
                for new in new_runs if not new.case.is_complete)


def find_growths(old_runs: list[CaseRun], new_runs: list[CaseRun]) -> Iterator[str]:
    for old, counterparts in pair_case_runs(old_runs, new_runs):
        errors = [new.case.error for new in counterparts if new.case.error is not None]
        if (old.case.error is not None and errors
                and min(errors) > old.case.error + MIN_REPORTED_ERROR_GROWTH):
            yield (f"{' '.join(old.key)}: {old.case.error:.2f} to {min(errors):.2f}, "
                   f"limit {counterparts[0].case.limit}")


def describe_change(matcher: Matcher, new: CaseRun, violation: Violation) -> str:
    """Returns how `violation` differs from the old run's, or "" if it is the same."""
    match = matcher.match_violation(new, violation)
    text = (f"violates {violation['rule']} in another way: {match.mismatch}" if match.entry else
            f"now violates {violation['rule']}" if can_be_known(new.case, violation) else
            f"did not run ({violation['rule']})")
    if violation["severity"] == "warning":
        text += f" (warning: {describe_warning(violation)})"
    return match.mismatch and f"{' '.join(new.key)}: {text}"


def compare_runs(old_run: RunState, new_run: RunState, is_strict: bool) -> int:
    """Prints the differences, and returns the exit status."""
    print_line(
        f"From {'; '.join(old_run.list_devices())}\nTo   {'; '.join(new_run.list_devices())}")
    new_rows = get_results(new_run, is_strict)
    old_runs = get_case_runs(old_run, get_results(old_run, is_strict))
    new_runs = get_case_runs(new_run, new_rows)
    # The runs may use different device types, which matter only if one run has several.
    if all(len({row.plan["device_type"] for row in run.rows}) == 1 for run in (old_run, new_run)):
        old_runs, new_runs = (list(map(remove_device_type, case_runs))
                              for case_runs in (old_runs, new_runs))
    entries = [make_entry(old, violation) for old in old_runs
               for violation in old.case.failures + old.case.warnings
               if can_be_known(old.case, violation)]
    # A subset of a case's tiles counts as complete here, so any difference is a regression.
    matcher = Matcher(OLD_RUN_PHRASE).add_entries(entries, matched := [
        replace(new, has_all_tiles=True) if new.case.is_complete and new.case.failures else new
        for new in new_runs if new.case.verdict != "missing"])
    coverage = get_coverage(old_run, old_runs)
    changes = {kind: [change for new in matched for violation in getattr(new.case, kind)
                      if (change := describe_change(matcher, new, violation))]
               for kind in ("failures", "warnings")}
    regressions = list(dict.fromkeys([
        *changes["failures"], *find_losses(old_runs, new_runs),
        *(f"the device has lost {name}" for name in find_capability_losses(coverage, new_run))]))
    sections = {
        "Regressions": regressions,
        "Fixes": [f"{entry.suite} {entry.case}: no longer violates {entry.rule}"
                  for entry in matcher.stale_entries],
        "New or changed warnings": changes["warnings"],
        "Worst errors that grew": list(find_growths(old_runs, new_runs)),
        "Checked in the new run only": [" ".join(new.key) for new in new_runs
                                        if new.is_checked and new.key not in coverage],
        "Other settings": describe_other_settings(coverage, new_runs, OLD_RUN_PHRASE)}
    for title, lines in sections.items():
        print_line("\n  ".join([f"{title}: {len(lines)}", *lines]))
    if any(entry.is_version_1 for entry in entries):
        print_line("The old journal has no fingerprints, so only counts and errors are compared.")
    if regressions:
        return EXIT_FAILED
    if (any(new.case.verdict == "missing" for new in new_runs)
            or get_outcome(new_rows, is_shard=False) == Outcome.NOTHING_CHECKED):
        print_line(
            "INCOMPLETE: the new run checked no case on a device, or one of its suites is missing.")
        return EXIT_INCOMPLETE
    return 0
