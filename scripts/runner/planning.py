"""Builds the plan of a run: each row's executable and, for a native row, its cases and tiles."""

import shutil
import time
from pathlib import Path
from typing import Optional

from runner.errors import UsageError
from runner.executables import find_program, get_search_paths, is_native
from runner.journal import JOURNAL_VERSION
from runner.launching import get_settings, has_lost_connection, split_option, start_suite
from runner.options import RunnerOptions
from runner.processes import iterate_attempts
from runner.records import JournalHeader, RowPlan, SuiteRecord
from runner.row_selection import SelectedRows
from runner.suite_records import PLAN_EVENT, split_record
from runner.test_list import ListRow

EXIT_TEST_NOT_IMPLEMENTED = 3
PLANNING_TIMEOUT_SECONDS = 120


def plan_cases(options: RunnerOptions, plan: RowPlan) -> None:
    """Runs the suite with --plan, and stores its cases or its error in `plan`."""
    for _ in iterate_attempts():
        records: list[SuiteRecord] = []
        with start_suite(options, plan, ["--plan", *plan["arguments"]]) as process:
            process.reset_deadline(options.timeout or PLANNING_TIMEOUT_SECONDS)
            for _, line in process.read_lines():
                text, record = split_record(line)
                records += [record] if record else []
                if text:
                    process.keep_line(text)
        if not has_lost_connection(options, process):
            break
    else:
        raise ConnectionError("\n  | ".join([
            f"cannot plan row {plan['label']}: --wrapper {process.describe_termination()}",
            *process.tail]))
    cases = [record for record in records if record["event"] == "case"]
    if process.child.returncode == EXIT_TEST_NOT_IMPLEMENTED:
        plan["kind"], plan["trouble"] = "missing", " ".join(process.tail)
    elif process.child.returncode == 0 and cases and records[0]["event"] == PLAN_EVENT:
        plan_start = records[0]
        plan["overall"], plan["partial"] = plan_start["overall"], plan_start["partial"]
        plan["cases"] = [(case["case"], case["first_tile"], case["next_tile"]) for case in cases]
        plan["tests"] = {case["case"]: case["test"] for case in cases if "test" in case
                         and case["test"] != case["case"].split(".")[0]}
    else:
        plan["kind"] = "broken"
        plan["trouble"] = "\n".join([*process.tail,
                                     f"With --plan, it {process.describe_termination()}."])


def plan_row(options: RunnerOptions, device_type: str, row: ListRow, directories: list[Path],
             seed: int) -> RowPlan:
    program = find_program(row.argv[0], directories)
    plan: RowPlan = {
        "label": row.label, "command": row.command, "suite": Path(row.argv[0]).stem,
        "device_type": device_type, "program": program or "", "arguments": list(row.argv[1:]),
        "kind": "missing" if not program else "ours" if is_native(program) else "other",
        "trouble": "", "partial": None, "overall": None, "cases": [],
    }
    if not program:
        plan["trouble"] = f"there is no executable {row.argv[0]} in {directories[0].absolute()}"
    elif plan["kind"] == "ours":
        if split_option(plan["arguments"], "--records")[0]:
            raise UsageError(f"{row.location}: a row cannot have --records; the runner reads the "
                             "records and stores them in the journal")
        # Each of the row's processes must generate the same inputs.
        plan["arguments"] = [f"--seed={seed}" if argument == "randomize" else argument
                             for argument in row.argv[1:]]
        plan_cases(options, plan)
    return plan


def plan_run(options: RunnerOptions, selected_rows: SelectedRows,
             seed: Optional[int]) -> JournalHeader:
    """Returns the journal's header."""
    if options.wrapper and not shutil.which(options.wrapper[0]):
        raise UsageError(f"--wrapper: there is no executable {options.wrapper[0]}")
    seed = int(time.time()) if seed is None else seed
    directories, fallback_directories = get_search_paths(options)
    rows = []
    for device_type, row in selected_rows:
        plan = plan_row(options, device_type, row, directories, seed)
        rows.append(plan)
        if options.fallback and (plan["kind"] == "missing" or plan["partial"]):
            fallback_plan = plan_row(options, device_type, row, fallback_directories, seed)
            if plan["kind"] == "missing":
                rows[-1] = fallback_plan
            else:
                fallback_plan["label"] = f"{row.label} (fallback)"
                rows.append(fallback_plan)
    return {"event": "journal", "version": JOURNAL_VERSION, "list": str(options.list_path),
            "started": time.strftime("%Y-%m-%d %H:%M:%S"), "clock_seed": seed,
            "shard": options.shard, "rows": rows, "settings": get_settings()}
