"""Runs one process of a native suite, which is an executable built on Plumbline's harness, and
journals its records."""

import re
import uuid
from collections import deque
from typing import Optional

from runner.incidents import DEVICE_LOST, make_incident
from runner.launching import split_option, start_suite
from runner.output import print_line
from runner.processes import Process, join_output
from runner.records import Incident, PartialResult, RowPlan, RunConfig, SuiteRecord
from runner.run_config import compare_devices, compare_run_configs, get_device_selector, is_of_type
from runner.session import Session
from runner.suite_records import split_record

TIMEOUT_SECONDS = 120
BUILD_TIMEOUT_SECONDS = 600
MAX_KEPT_LINE_COUNT = 2000
CASE_LINE = re.compile(r" *\d+: ")
DEVICE_LINE = re.compile("Compute Device")
PROGRESS_LINE = re.compile(r" +\d+%, ")
SUCCESS_VERDICTS = ("pass", "warning", "skip")


def get_row_arguments(plan: RowPlan) -> list[str]:
    """Returns the row's arguments without --cases, which the plan already reflects and which would
    override the runner's."""
    return split_option(plan["arguments"], "--cases")[1]


class NativeAttempt:
    """One process and its cases in progress. `work` maps each case to its tiles. A replay repeats
    finished work only to observe the exit, so its results are not journaled."""

    def __init__(self, session: Session, row_index: int, work: dict[str, range],
                 is_replay: bool = False) -> None:
        self.session = session
        self.row_index = row_index
        self.work = work
        self.is_replay = is_replay
        self.process_id = uuid.uuid4().hex[:12]
        self.running_cases: dict[str, PartialResult] = {}
        self.cases_before_first_advance: set[str] = set()
        self.building_batches: dict[int, list[str]] = {}
        self.run_config: Optional[RunConfig] = None
        self.device_mismatch: Optional[str] = None
        self.verdicts: dict[str, str] = {}
        self.unfinished_causes: dict[str, str] = {}
        self.device_loss: Optional[Incident] = None
        self.cases_that_lose_device: set[str] = set()
        self.has_checked_inputs = False
        self.overall_verdict: Optional[str] = None
        self.lines: deque[str] = deque(maxlen=MAX_KEPT_LINE_COUNT)

    def run(self, plan: Optional[RowPlan] = None) -> Process:
        """Runs the process until it exits or times out. `plan`, if given, replaces the row's
        plan."""
        options = self.session.options
        plan = plan or self.session.run.rows[self.row_index].plan
        repro_arguments = ["--repro", str(options.repro.absolute())] if options.repro else []
        case_list = "".join(f"{case} {tiles.start}-{tiles.stop - 1}\n"
                            for case, tiles in self.work.items())
        # A wrapper may run each job on a separate machine, so --share is omitted with one.
        share_arguments = ["--share",
                           str(options.jobs)] * (options.jobs > 1 and not options.wrapper)
        arguments = ["--records", "-", "--cases", "-", *repro_arguments, *share_arguments,
                     *get_row_arguments(plan)]
        with start_suite(options, plan, arguments, f"{case_list}.\n") as process:
            process.reset_deadline(self.get_timeout())
            pending_text = ""
            for is_stderr, line in process.read_lines():
                text, record = (line, None) if is_stderr else split_record(line)
                if record and self.is_expected(record):
                    pending_text += text
                    self.handle_record(record)
                    process.reset_deadline(self.get_timeout())
                else:
                    text, pending_text = (line,
                                          pending_text) if is_stderr else (pending_text + line, "")
                    process.keep_line(text)
                    self.handle_line(text)
                if self.device_mismatch:
                    break
        return process

    def is_expected(self, record: SuiteRecord) -> bool:
        if record["event"] == "start" or record["event"] == "advance" or record["event"] == "end":
            tiles = self.work.get(record["case"])
            return bool(self.run_config and tiles and record["case"] not in self.verdicts
                        and record.get("first_tile", tiles.start) == tiles.start)
        return bool(self.run_config or record["event"] == "run")

    def get_timeout(self) -> float:
        """Returns the seconds allowed until the next record. A build can be silent for minutes, and
        some drivers compile at the first launch of a kernel, which may contain an entire batch."""
        is_first_batch_launch = self.cases_before_first_advance and len(self.work) > 1
        may_compile = self.building_batches or is_first_batch_launch
        return self.session.options.timeout or (BUILD_TIMEOUT_SECONDS if may_compile
                                                else TIMEOUT_SECONDS)

    def handle_line(self, line: str) -> None:
        if PROGRESS_LINE.match(line):
            print_line(line)
        else:
            self.lines.append(line)

    def pop_output(self, first_line: re.Pattern[str]) -> str:
        """Returns and clears the buffered lines from the first match of first_line. The earlier
        lines name tests, and the log regenerates those from the verdicts."""
        lines = list(self.lines)
        self.lines.clear()
        first_index = next((index for index, line in enumerate(lines) if first_line.match(line)), 0)
        return join_output(lines[first_index:])

    def find_device_mismatch(self, run_config: RunConfig) -> Optional[str]:
        """Describes how run_config differs from the requested device. Every process is checked,
        since the default device may change after a device loss."""
        state = self.session.run.rows[self.row_index]
        device_type = state.plan["device_type"]
        if not is_of_type(run_config, device_type):
            return (f"{run_config['device']} is a {run_config['device_type']}, "
                    f"and not a {device_type}")
        selected = self.session.run.run_configs.get(get_device_selector(state.plan), run_config)
        return (compare_run_configs(state.run_config or run_config, run_config)
                or compare_devices(selected, run_config))

    def handle_run_config(self, run_config: RunConfig) -> None:
        with self.session.lock:
            self.device_mismatch = self.find_device_mismatch(run_config)
            if not self.device_mismatch:
                self.run_config = run_config
                if self.work:
                    self.session.record(self.row_index, run_config)

    def handle_case_end(self, record: PartialResult) -> None:
        case = record["case"]
        tiles = self.work[case]
        if record.get("verdict") in ("pass", "warning") and record["next_tile"] < tiles.stop:
            record.update(
                {"verdict": "unfinished", "cause": "tiles_left_out",
                 "reason": f"the suite stopped at tile {record['next_tile']} of {tiles.stop}"})
        for failure in record.get("failures", []):
            if failure["rule"] == "api" and case in self.cases_that_lose_device:
                failure["cause"] = DEVICE_LOST
        self.running_cases.pop(case, None)
        self.verdicts[case] = record.get("verdict", "")
        if self.verdicts[case] == "unfinished":
            self.unfinished_causes[case] = record.get("cause", "")
        self.has_checked_inputs |= self.verdicts[case] not in ("skip", "unfinished")
        record.update({"output": self.pop_output(CASE_LINE), "end_tile": tiles.stop,
                       "process": self.process_id})
        if len(self.verdicts) == len(self.work) and not self.unfinished_causes:
            # It shares the last verdict's record, so no truncation of the journal separates them.
            record["awaits_exit"] = True
        self.record_partial_result(record)

    def record_partial_result(self, partial_result: PartialResult) -> None:
        if not self.is_replay:
            self.session.record(self.row_index, partial_result)

    def handle_record(self, record: SuiteRecord) -> None:
        if record["event"] == "run":
            record["output"] = self.pop_output(DEVICE_LINE)
            self.handle_run_config(record)
        elif record["event"] == "build":
            self.building_batches[record["batch"]] = record["cases"]
        elif record["event"] == "built":
            self.building_batches.pop(record["batch"], None)
        elif record["event"] == "start":
            self.running_cases[record["case"]] = record
            self.cases_before_first_advance.add(record["case"])
        elif record["event"] == "advance":
            self.cases_before_first_advance.discard(record["case"])
            self.has_checked_inputs = True
            self.record_partial_result(record)
        elif record["event"] == "end":
            self.cases_before_first_advance.discard(record["case"])
            self.handle_case_end(record)
        elif record["event"] == DEVICE_LOST:
            self.device_loss = make_incident(DEVICE_LOST, record["reason"], record["cases"])
            self.session.record(self.row_index, self.device_loss)
            self.cases_that_lose_device.update(record["cases"] if record.get("repeated") else [])
        elif record["event"] == "done":
            self.overall_verdict = record["verdict"]

    def has_exited_cleanly(self, process: Process) -> bool:
        """Returns whether the process ended every case, and its `done` record and exit status agree
        with the verdicts. A debugger may turn status 1 into 0, which is harmless: the cases still
        fail."""
        has_failed = any(verdict not in SUCCESS_VERDICTS for verdict in self.verdicts.values())
        return (len(self.verdicts) == len(self.work) and not process.timed_out
                and self.overall_verdict is not None
                and (has_failed or self.overall_verdict in SUCCESS_VERDICTS)
                and process.child.returncode in (0, int(has_failed)))
