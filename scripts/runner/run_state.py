"""Reconstructs a run from its journal: the finished tiles, and each case's verdict."""

from collections import defaultdict
from pathlib import Path
from typing import Optional, cast

from runner.case_results import ROW_CASE_NAME, VERDICTS, CaseResult, RowResult, get_test_name
from runner.errors import UsageError
from runner.incidents import STOP_REASON_TILE, make_stop_record, make_unattributed_records
from runner.journal import read_journal
from runner.plan_comparison import compare_plans
from runner.records import (Incident, JournalHeader, JournalRecord, PartialResult, RowPlan,
                            RowRecord, RunConfig)
from runner.run_config import DeviceSelector, compare_run_configs, find_banner, get_device_selector
from runner.sharding import get_shard_tiles

# Version 1 records the cases that -s stopped as skipped, with this reason.
VERSION_1_STOP_REASON = "-s stopped the run at an earlier failure"


def is_final(result: PartialResult) -> bool:
    """Returns whether the process ran the case to the end of its tile range."""
    return bool(result["event"] == "end" and result["verdict"] != "unfinished")


class RowState:
    def __init__(self, plan: RowPlan) -> None:
        self.plan = plan
        self.partial_results: dict[str, dict[int, PartialResult]] = defaultdict(dict)
        self.incidents: list[Incident] = []
        self.run_config: Optional[RunConfig] = None
        # The processes that ended their last case and have no `exit` record.
        self.unconfirmed_processes: set[str] = set()
        self.has_ended = False

    def add_record(self, record: RowRecord) -> None:
        if record["event"] == "advance" or record["event"] == "end":
            self.add_partial_result(record)
        elif record["event"] == "exit":
            self.unconfirmed_processes.discard(record["process"])
        elif record["event"] == "incident":
            self.incidents.append(record)
        elif record["event"] == "run":
            change = self.run_config and compare_run_configs(self.run_config, record)
            if change:
                raise UsageError(f"in row {self.plan['label']}, {change}")
            self.run_config = record
        elif record["event"] == "plan":
            new_tiles = {case: tiles for case, *tiles in record["cases"]}
            for case, *tiles in self.plan["cases"]:
                if new_tiles.get(case, tiles) != tiles:
                    self.partial_results.pop(case, None)
            self.plan["cases"] = record["cases"]
        elif record["event"] == "row_start":
            self.partial_results.clear()
        elif record["event"] == "row_end":
            self.has_ended = True

    def add_partial_result(self, result: PartialResult) -> None:
        """Replaces the result with the same first_tile, but never improves a final verdict."""
        if result.get("verdict") == "skip" and result.get("reason") == VERSION_1_STOP_REASON:
            result["verdict"], result["next_tile"] = "unfinished", result["first_tile"]
        partial_results = self.partial_results[result["case"]]
        old = partial_results.get(result["first_tile"])
        if not (old and is_final(old)) or (is_final(result) and VERDICTS.index(result["verdict"])
                                           > VERDICTS.index(old["verdict"])):
            partial_results[result["first_tile"]] = result
        if result.get("awaits_exit"):
            self.unconfirmed_processes.add(result["process"])

    def get_remaining_tiles(self, case: str, tiles: range) -> range:
        """Returns the part of `tiles` that has no result. Only a final result completes the last
        tile, since a case has checks after that tile."""
        partial_results = self.partial_results.get(case, {})
        tile = tiles.start
        while tile < tiles.stop and tile in partial_results:
            result = partial_results[tile]
            next_tile = result["end_tile"] if is_final(result) else result["next_tile"]
            if next_tile <= tile or (next_tile >= tiles.stop and not is_final(result)):
                break
            tile = next_tile
        return range(tile, tiles.stop)

    def get_remaining_work(self, shard: tuple[int, int]) -> dict[str, range]:
        work = {}
        for case_index, (case, first_tile, end_tile) in enumerate(self.plan["cases"]):
            shard_tiles = get_shard_tiles(case_index, range(first_tile, end_tile), shard)
            if tiles := self.get_remaining_tiles(case, shard_tiles):
                work[case] = tiles
        return work

    def get_candidate_cases(self) -> set[str]:
        return {case for incident in self.incidents for case in incident["suspects"]}

    def get_final_results(self) -> list[PartialResult]:
        return [result
                for case, partial_results in self.partial_results.items() if case != ROW_CASE_NAME
                for result in partial_results.values() if is_final(result)]

    def build_case(self, name: str, is_complete: bool) -> CaseResult:
        test = get_test_name(self.plan, name)
        case = CaseResult(name, test, "skip" if is_complete else "unfinished", is_complete)
        for _, result in sorted(self.partial_results.get(name, {}).items()):
            if is_complete and result.get("verdict") == "unfinished":
                result = result.copy()
                del result["verdict"]
                result.pop("reason", None)
            case.add_partial_result(result)
        return case


class RunState:
    """The state of one journal, or of a run's merged shards."""

    def __init__(self, header: JournalHeader) -> None:
        self.header = header
        self.shards = [header["shard"]]
        self.rows = [RowState(plan) for plan in header["rows"]]
        self.run_configs: dict[DeviceSelector, RunConfig] = {}
        self.banners: dict[DeviceSelector, set[str]] = defaultdict(set)
        self.banners_before_resume: dict[DeviceSelector, set[str]] = {}
        self.device_names: set[str] = set()
        # Whether the last session tried all of its work, which may still be unfinished.
        self.has_finished = False

    def add_record(self, record: JournalRecord) -> None:
        if record["event"] == "resume":
            self.has_finished = False
            self.banners_before_resume = {key: set(banners)
                                          for key, banners in self.banners.items()}
            for row in self.rows:
                row.partial_results[ROW_CASE_NAME].pop(STOP_REASON_TILE, None)
        elif record["event"] == "finish":
            self.has_finished = True
        elif "row" in record:
            self.add_row_record(cast(RowRecord, record))

    def add_row_record(self, record: RowRecord) -> None:
        row = self.rows[record["row"]]
        row.add_record(record)
        if record["event"] == "run" or record["event"] == "device":
            self.run_configs[get_device_selector(row.plan)] = record
            self.device_names.add(f"{record['device']}, driver {record['driver']}")
        elif record["event"] == "end" and row.plan["kind"] == "other":
            if banner := find_banner(record.get("output", "")):
                self.banners[get_device_selector(row.plan)].add(banner)

    def is_row_assigned(self, row_index: int) -> bool:
        return any(row_index % count == index - 1 for index, count in self.shards)

    def is_indivisible_row_pending(self, row_index: int) -> bool:
        row = self.rows[row_index]
        return row.plan["kind"] != "ours" and self.is_row_assigned(row_index) and not row.has_ended

    def list_devices(self) -> list[str]:
        """Returns the device names, including each external banner that no native suite has
        named."""
        name_prefixes = tuple(f"{run_config['device']},"
                              for run_config in self.run_configs.values())
        banner_names = {banner.removeprefix("Compute Device Name = ")
                        for banners in self.banners.values() for banner in banners}
        return sorted(self.device_names | {name for name in banner_names
                                           if not name.startswith(name_prefixes)})

    def build_results(self) -> list[RowResult]:
        return [RowResult(row.plan, self.build_row_cases(row_index, row))
                for row_index, row in enumerate(self.rows)]

    def build_row_cases(self, row_index: int, row: RowState) -> list[CaseResult]:
        unfinished = {case for shard in self.shards for case in row.get_remaining_work(shard)}
        row_results = row.partial_results.get(ROW_CASE_NAME, {}).values()
        if (self.is_indivisible_row_pending(row_index) or row.unconfirmed_processes
                or not all(map(is_final, row_results))):
            unfinished.add(ROW_CASE_NAME)
        planned = [case for case, _, _ in row.plan["cases"]]
        cases = {name: row.build_case(name, name not in unfinished)
                 for name in dict.fromkeys([*planned, *row.partial_results])
                 if name != ROW_CASE_NAME and (row.partial_results.get(name) or name in unfinished)}
        records = list(make_unattributed_records(row.incidents, cases))
        if row.unconfirmed_processes:
            records.append(make_stop_record("a process ended its cases, but did not exit"))
        if records or row.partial_results.get(ROW_CASE_NAME) or ROW_CASE_NAME in unfinished:
            cases[ROW_CASE_NAME] = row.build_case(ROW_CASE_NAME, ROW_CASE_NAME not in unfinished)
            for record in records:
                cases[ROW_CASE_NAME].add_partial_result(record)
        return list(cases.values())


def load_run(directory: Path) -> RunState:
    records = read_journal(directory)
    try:
        run = RunState(cast(JournalHeader, next(records)))
        for record in records:
            run.add_record(record)
        for plan in run.header["rows"]:
            if missing_keys := RowPlan.__required_keys__ - plan.keys():
                raise KeyError(min(missing_keys))
        # Other corruption in the header or a record is detected only when the value is used.
        compare_plans(run.header, run.header)
        run.build_results()
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise UsageError(f"the journal in {directory} is corrupt: {error!r}") from error
    except MemoryError as error:
        raise UsageError(f"the journal in {directory} does not fit in memory") from error
    return run
