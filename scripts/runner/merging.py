"""Merges the journals of a run's shards."""

from pathlib import Path

from runner.errors import UsageError
from runner.journal import has_journal
from runner.plan_comparison import compare_plans
from runner.run_config import compare_banners, compare_devices
from runner.run_state import RunState, load_run


def add_shard(merged: RunState, shard: RunState) -> None:
    """Raises UsageError if `shard` ran on another device or driver."""
    changes = [compare_devices(merged.run_configs.setdefault(selector, run_config), run_config)
               for selector, run_config in shard.run_configs.items()]
    for selector, banners in shard.banners.items():
        changes.append(compare_banners(merged.banners[selector], banners))
        merged.banners[selector] |= banners
    if change := next(filter(None, changes), None):
        raise UsageError(change)
    merged.shards += shard.shards
    merged.device_names |= shard.device_names
    for row, shard_row in zip(merged.rows, shard.rows):
        if shard_row.run_config:
            row.add_record(shard_row.run_config)
        row.incidents += shard_row.incidents
        for case_results in shard_row.partial_results.values():
            for result in case_results.values():
                result["awaits_exit"] = False
                row.add_partial_result(result)
        row.unconfirmed_processes |= shard_row.unconfirmed_processes
        row.has_ended |= shard_row.has_ended


def merge_runs(directories: list[Path]) -> RunState:
    merged, *other_runs = runs = [load_run(directory) for directory in directories]
    shard_count = merged.header["shard"][1]
    directories_by_shard: dict[int, Path] = {}
    for directory, run in zip(directories, runs):
        index, other_shard_count = run.header["shard"]
        change = (f"there were {shard_count} shards, and then {other_shard_count}"
                  if other_shard_count != shard_count
                  else compare_plans(merged.header, run.header))
        if change:
            raise UsageError(f"{directories[0]} and {directory} belong to different runs: {change}")
        if index in directories_by_shard:
            raise UsageError(f"{directories_by_shard[index]} and {directory} are both shard "
                             f"{index}/{shard_count}")
        if shard_count > 1 and not run.has_finished and not all(
                case.is_complete for row in run.build_results() for case in row.cases):
            raise UsageError(f"{directory} is unfinished; continue it with --resume")
        directories_by_shard[index] = directory
    missing_shards = [f"{index}/{shard_count}"
                      for index in range(1, shard_count + 1) if index not in directories_by_shard]
    if missing_shards:
        raise UsageError(f"shard {', '.join(missing_shards[:20])} is missing")
    for directory, run in zip(directories[1:], other_runs):
        try:
            add_shard(merged, run)
        except UsageError as error:
            raise UsageError(
                f"{directories[0]} and {directory} belong to different runs: {error}") from error
    return merged


def find_shard_directories(directory: Path) -> list[Path]:
    """Returns the shard subdirectories if `directory` is the output of --slurm, and otherwise
    []."""
    return [] if has_journal(directory) else sorted(filter(has_journal, directory.glob("shard-*")))


def load_merged_run(directories: list[Path]) -> RunState:
    return merge_runs([shard for directory in directories
                       for shard in find_shard_directories(directory) or [directory]])
