"""Records a run in a baseline, changing only the rows that the run outdates."""

from dataclasses import replace
from pathlib import Path
from typing import Iterator, Optional

from runner.baseline_entries import (BaselineEntry, can_be_known, get_mismatch_reason,
                                     is_not_run_rule, make_entry)
from runner.baseline_file import (Baseline, BaselineRow, CoverageRow, EntryRow, make_coverage_rows,
                                  make_entry_row, read_baseline, save_baseline)
from runner.baseline_matching import COVERAGE_PHRASE, ENTRY_PHRASE, Matcher, get_recorded_coverage
from runner.case_results import counts_inputs, get_violation_count
from runner.case_runs import CaseRun, group_by_case
from runner.coverage import DEVICE_SUITE, find_capability_losses, find_coverage_losses, get_coverage
from runner.errors import UsageError
from runner.outcome import is_single_shard
from runner.run_state import RunState
from runner.wildcards import has_wildcard

ALL_WIDTHS = ("run_widths", "1+2+3+4+8+16")


def narrows_version_1_entry(entry: BaselineEntry, case_run: CaseRun) -> bool:
    """Returns whether a run with restricted widths or inputs counted fewer violations than `entry`.
    Version 1 records no settings, so the lower count may not be a fix."""
    if not entry.is_version_1 or entry.settings:
        return False
    is_restricted = case_run.case.tile_count and (ALL_WIDTHS not in case_run.settings
                                                  or ("depth", "inputs") in case_run.settings)
    count = sum(get_violation_count(violation)
                for violation in case_run.case.failures + case_run.case.warnings
                if entry.has_kind_of(violation))
    return bool(is_restricted) and count < (entry.max_count or 1)


def find_narrowings(baseline: Baseline, run: RunState, case_runs: list[CaseRun]) -> Iterator[str]:
    """Yields a message for each way in which `run` checked less than `baseline` records."""
    if is_single_shard(run) and (baseline.get_entries() or baseline.get_coverage()):
        yield "it is one shard, and only --merge has complete cases"
    coverage = get_recorded_coverage(baseline, case_runs)
    for case_run, loss in find_coverage_losses(coverage, case_runs, COVERAGE_PHRASE):
        yield f"{' '.join(case_run.key)}: {loss}"
    for capability in find_capability_losses(coverage, run):
        yield f"the device has lost {capability}"


def update_entry_row(row: EntryRow, case_runs: list[CaseRun]) -> Optional[EntryRow]:
    """Returns the updated row, or None if its failure is fixed. case_runs are the complete runs of
    the row's case."""
    entry = row.entry
    if is_not_run_rule(entry.case, entry.rule):
        return None
    if entry.is_version_1 and has_wildcard(entry.case):
        return EntryRow({**row.cells, "fingerprint": ""}, replace(entry, is_version_1=False))
    applicable = [case_run for case_run in case_runs if entry.settings <= case_run.settings]
    if all(case_run.is_skipped or narrows_version_1_entry(entry, case_run)
           for case_run in applicable):
        return row
    violations = [(case_run, violation) for case_run in applicable
                  for violation in case_run.case.failures + case_run.case.warnings
                  if entry.has_kind_of(violation) and can_be_known(case_run.case, violation)]
    if not entry.is_version_1 and not all(
            get_mismatch_reason(entry, *violation, ENTRY_PHRASE) for violation in violations):
        return row
    for case_run, violation in violations:
        if not (case_run.is_aborted and counts_inputs(violation)):
            return make_entry_row(make_entry(case_run, violation), row)
    return row if any(case_run.is_aborted for case_run in applicable) else None


def update_rows(rows: list[BaselineRow], case_runs: list[CaseRun],
                lost_keys: set[tuple[str, str]]) -> Iterator[BaselineRow]:
    """Yields the rows that remain. An entry with wildcards always remains, since it may match cases
    that did not run."""
    runs_by_case = group_by_case(case_runs)
    for row in rows:
        if isinstance(row, EntryRow):
            key = row.entry.suite, row.entry.case
            if key not in lost_keys and (new := update_entry_row(row, runs_by_case.get(key, []))):
                yield new
        elif isinstance(row, CoverageRow) and lost_keys.intersection(row.keys):
            yield from make_coverage_rows({key: [row.settings] for key in row.keys
                                           if key not in lost_keys})
        else:
            yield row


def make_new_entry_rows(baseline: Baseline, reference: Baseline,
                        case_runs: list[CaseRun]) -> list[BaselineRow]:
    """Returns rows for the failures that `baseline` does not accept. Each row takes its reason from
    an entry for the same case and rule in `baseline` or `reference`."""
    rows_by_entry = {row.entry: row for source_baseline in (reference, baseline)
                     for row in source_baseline.rows
                     if isinstance(row, EntryRow)}
    matcher, reference_matcher = (Matcher().add_entries(source_baseline.get_entries(), case_runs)
                                  for source_baseline in (baseline, reference))
    rows: dict[BaselineEntry, BaselineRow] = {}
    for case_run in case_runs:
        for failure in case_run.case.failures:
            match = matcher.match_violation(case_run, failure)
            is_upgrade = match.entry and match.entry.is_version_1 and "fingerprint" in failure
            if (match.mismatch or is_upgrade) and can_be_known(case_run.case, failure):
                related = match.entry or reference_matcher.match_violation(case_run, failure).entry
                entry = make_entry(case_run, failure)
                rows[entry] = make_entry_row(entry, rows_by_entry[related] if related else None)
    return list(rows.values())


def record_run(baseline: Baseline, reference: Baseline, run: RunState,
               case_runs: list[CaseRun]) -> Baseline:
    complete_runs = [case_run for case_run in case_runs if case_run.has_all_tiles]
    coverage = get_recorded_coverage(baseline, case_runs)
    lost_keys = {(DEVICE_SUITE, name) for name in find_capability_losses(coverage, run)} | {
        case_run.key
        for case_run, _ in find_coverage_losses(coverage, complete_runs, COVERAGE_PHRASE)
        if case_run.is_skipped}
    updated = replace(baseline, rows=list(update_rows(baseline.rows, complete_runs, lost_keys)))
    entries_end = next((index for index, row in enumerate(updated.rows)
                        if isinstance(row, CoverageRow)), len(updated.rows))
    updated.rows[entries_end:entries_end] = make_new_entry_rows(updated, reference, complete_runs)
    recorded = updated.get_coverage()
    updated.rows += make_coverage_rows({
        key: [settings for settings in records if settings not in recorded.get(key, [])]
        for key, records in get_coverage(run, complete_runs).items()})
    return updated


def write_baseline(path: Path, reference: Baseline, run: RunState,
                   case_runs: list[CaseRun]) -> list[str]:
    """Records `run` in `path`, which starts as a copy of `reference` if it does not exist. Returns
    notices for the summary."""
    # The file is read again, since it may have been edited during the run.
    baseline = read_baseline(path) if path.is_file() else reference
    if path.is_file() and (narrowing := next(find_narrowings(baseline, run, case_runs), "")):
        raise UsageError(
            f"{path} is not rewritten, since this run is partial and would narrow it: {narrowing}. "
            f"To record this run anyway, give --baseline {path} and a new file to --write-baseline")
    save_baseline(path, record_run(baseline, reference, run, case_runs))
    return [f"Not written to {path}, since it did not run to its end: {' '.join(case_run.key)} "
            f"({failure['rule']})" for case_run in case_runs for failure in case_run.case.failures
            if not (case_run.has_all_tiles and can_be_known(case_run.case, failure))]
