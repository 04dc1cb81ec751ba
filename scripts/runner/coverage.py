"""Records which cases a run checked, and detects a later run that checks less."""

import re
from typing import Iterable, Iterator

from runner.case_runs import (CaseRun, Settings, describe_difference, get_run_settings,
                              group_by_case, select_settings)
from runner.run_state import RunState

# For each suite and case, the settings at which it was checked.
Coverage = dict[tuple[str, str], list[Settings]]

# The suite under which the device's capabilities are listed, as if they were cases.
DEVICE_SUITE = "(device)"
# Losing one of these capabilities loosens the rules; losing another skips the cases that need it.
RULE_CAPABILITY = re.compile("CL_FP_|FULL_PROFILE")
# Only these settings determine whether a case is skipped.
TARGET_SETTINGS = ("device_type", "compilation")
# A route selects its width from run_widths, so a case's own widths are not comparable.
COVERAGE_SETTINGS = (*TARGET_SETTINGS, "seed", "run_widths", "sample_size", "denorms_are_zero",
                     "rejects_derived")


def get_coverage_settings(case_run: CaseRun) -> Settings:
    is_version_1 = case_run.case.tile_count and not case_run.case.settings
    return select_settings(case_run.settings,
                           COVERAGE_SETTINGS + ("depth", "tile_count") * bool(is_version_1))


def add_coverage(coverage: Coverage, key: tuple[str, str], settings: Settings) -> None:
    if settings not in coverage.setdefault(key, []):
        coverage[key].append(settings)


def get_device_capabilities(run: RunState) -> Iterator[tuple[int, Settings, set[str]]]:
    """Yields a row's index, its device type and its device's capabilities."""
    for row_index, state in enumerate(run.rows):
        if state.run_config and "capabilities" in state.run_config:
            settings = get_run_settings(state.plan, state.run_config)
            yield row_index, select_settings(settings, ["device_type"]), set(
                filter(RULE_CAPABILITY.search, state.run_config["capabilities"]))


def get_coverage(run: RunState, case_runs: list[CaseRun]) -> Coverage:
    coverage: Coverage = {}
    for _, settings, capabilities in get_device_capabilities(run):
        for capability in capabilities:
            add_coverage(coverage, (DEVICE_SUITE, capability), settings)
    for case_run in case_runs:
        if case_run.is_checked:
            add_coverage(coverage, case_run.key, get_coverage_settings(case_run))
    return coverage


def are_settings_compatible(names: Iterable[str], recorded: Settings, actual: Settings) -> bool:
    """Compares the settings in `names`. A setting that either side lacks equals any value."""
    values = dict(actual)
    return all(values.get(name, value) == value for name, value in recorded if name in names)


def get_coverage_loss(recorded: Settings, case_run: CaseRun, source: str) -> str:
    """Returns how case_run checked less than a run at the `recorded` settings, or ""."""
    if case_run.is_skipped:
        return f"it is now skipped: {case_run.case.reason or 'no reason is given'}"
    if not case_run.has_all_tiles:
        return "only a part of it ran" if case_run.case.is_complete else "it is unfinished"
    old, new = dict(recorded), dict(case_run.settings)
    reduced = [name for name in ("sample_size", "tile_count", "run_widths")
               if name in old and name in new and (
                   set(old[name].split("+")) - set(new[name].split("+")) if name == "run_widths"
                   else int(new[name]) < int(old[name]))]
    return "fewer inputs or widths: " + describe_difference(
        select_settings(recorded, reduced), case_run.settings, source) if reduced else ""


def find_coverage_losses(coverage: Coverage, case_runs: list[CaseRun],
                         source: str) -> Iterator[tuple[CaseRun, str]]:
    """Yields each case run that lost coverage, with a message. A run may be any subset of the
    recorded runs, so an unselected case is no loss, and a selected case needs to cover only one
    record, in one row."""
    for key, same_case_runs in group_by_case(case_runs).items():
        for case_run in same_case_runs:
            records = [settings for settings in coverage.get(key, [])
                       if are_settings_compatible(TARGET_SETTINGS, settings, case_run.settings)]
            losses = [get_coverage_loss(settings, other, source) for settings in records
                      for other in same_case_runs
                      if are_settings_compatible(TARGET_SETTINGS, settings, other.settings)]
            if losses and all(losses):
                yield case_run, get_coverage_loss(records[0], case_run, source)


def find_capability_losses(coverage: Coverage, run: RunState) -> dict[str, int]:
    """Maps each lost capability to the index of a row whose device lacks it."""
    recorded = {name: records for (suite, name), records in coverage.items()
                if suite == DEVICE_SUITE}
    losses: dict[str, int] = {}
    for row_index, actual, capabilities in get_device_capabilities(run):
        for name in sorted(recorded.keys() - capabilities):
            if any(are_settings_compatible(TARGET_SETTINGS, settings, actual)
                   for settings in recorded[name]):
                losses.setdefault(name, row_index)
    return losses


def describe_other_settings(coverage: Coverage, case_runs: list[CaseRun],
                            source: str) -> list[str]:
    """Returns one line for each way in which checked cases differ from their closest record."""
    case_names: dict[str, list[str]] = {}
    for case_run in case_runs:
        records = coverage.get(case_run.key)
        if records and case_run.is_checked:
            closest = min(records, key=lambda settings: len(settings - case_run.settings))
            if not closest <= case_run.settings:
                difference = describe_difference(closest, case_run.settings, source)
                case_names.setdefault(difference, []).append(" ".join(case_run.key))
    return [names[0] + f" and {len(names) - 1} more" * (len(names) > 1) + f": {difference}"
            for difference, names in case_names.items()]
