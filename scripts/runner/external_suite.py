"""Runs an external suite: any executable that prints the Khronos CTS's output format."""

import re
from fnmatch import fnmatchcase
from typing import Optional

from runner.case_results import ROW_CASE_NAME
from runner.errors import UsageError
from runner.incidents import (DEVICE_LOST, compute_exit_fingerprint, compute_fingerprint,
                              describe_exit, describe_stalls, make_failure_record, make_incident,
                              make_start_failure, make_stop_record)
from runner.khronos_output import KhronosOutput
from runner.launching import has_lost_connection, start_suite
from runner.probing import probe_device
from runner.processes import Process
from runner.records import PartialResult
from runner.run_config import compare_banners, find_banner, get_device_selector
from runner.session import Session

TIMEOUT_SECONDS = 3600
# Successive processes that hang or lose the connection without ending a test.
MAX_STALL_COUNT = 4
POINTER = re.compile(r"\b0x[0-9a-f]{12}\b")


class ExternalSuiteRunner:
    def __init__(self, session: Session, row_index: int) -> None:
        self.session = session
        self.row_index = row_index
        self.state = session.run.rows[row_index]
        self.plan = self.state.plan
        self.timeout = session.options.timeout or TIMEOUT_SECONDS
        self.ended_tests = {result["case"] for result in self.state.get_final_results()}
        # A verdict's index is its first_tile, so a repeated test name keeps every verdict.
        self.verdict_count = sum(map(len, self.state.partial_results.values()))
        self.disconnected_tests: set[Optional[str]] = set()
        self.stall_count = 0

    def record_verdict(self, test: str, verdict: str, output: str, reason: str = "",
                       rule: str = "", exit_fingerprint: str = "") -> None:
        """Raises UsageError if `output` names another device than the resumed journal does."""
        banners = self.session.run.banners_before_resume.get(get_device_selector(self.plan), set())
        if change := compare_banners(banners, {find_banner(output)} - {""}):
            raise UsageError(f"cannot resume row {self.plan['label']}: {change}")
        record: PartialResult = {"event": "end", "case": test, "verdict": verdict, "output": output}
        if reason:
            errors = [POINTER.sub("", line) for line in output.split("\n")
                      if "ERROR" in line or "FAILED" in line]
            record = make_failure_record(
                test, verdict, rule or verdict, reason,
                {"fingerprint": compute_fingerprint([exit_fingerprint, *errors])})
            record["output"] = "\n".join(filter(None, [output, record["output"]]))
        record["first_tile"] = self.verdict_count
        self.session.record(self.row_index, record)
        self.verdict_count += 1
        self.ended_tests |= {test} - {ROW_CASE_NAME}

    def run_process(self, arguments: list[str]) -> tuple[Process, KhronosOutput]:
        run_config = self.session.run.run_configs.get(get_device_selector(self.plan), {})
        output = KhronosOutput(self.plan, run_config.get("device"))
        with start_suite(self.session.options, self.plan, arguments) as process:
            process.reset_deadline(self.timeout)
            for _, line in process.read_lines():
                process.keep_line(line)
                if output.is_progress(line):
                    process.reset_deadline(self.timeout)
                ended_test = output.parse_line(line)
                if output.device_mismatch:
                    break
                if ended_test:
                    test, verdict = ended_test
                    self.record_verdict(test, verdict, output.pop_text(),
                                        "it printed FAILED" if verdict == "fail" else "")
                    self.stall_count = 0
        return process, output

    def start_process(self, arguments: list[str]) -> Optional[tuple[Process, KhronosOutput]]:
        """Runs the suite, retrying until the device opens. Returns None if it never opens."""
        run_config, error = probe_device(self.session, self.row_index)
        if error:
            self.stop_row(error)
            return None
        if run_config:
            run_config["event"] = "device"
            self.session.record(self.row_index, run_config)
        for _ in self.session.iterate_attempts():
            process, output = self.run_process(arguments)
            if output.device_mismatch:
                self.session.record(self.row_index, make_start_failure(output.device_mismatch))
                return None
            found_no_device = output.requested_type and 0 < process.child.returncode < 128
            if output.has_started or not (found_no_device
                                          or has_lost_connection(self.session.options, process)):
                self.session.is_device_absent = False
                return process, output
        self.stop_row(describe_exit(process, " before any test"))
        return None

    def list_remaining_arguments(self) -> Optional[list[str]]:
        """Returns the arguments that select the tests without a verdict: [] if there are none, and
        None if the suite's --list fails."""
        for _ in self.session.iterate_attempts():
            with start_suite(self.session.options, self.plan, ["--list"]) as process:
                process.reset_deadline(self.timeout)
                listed_tests = [line.strip()
                                for _, line in process.read_lines() if line.startswith("\t")]
            if not has_lost_connection(self.session.options, process):
                break
        if process.child.returncode != 0 or not listed_tests:
            return None
        arguments = self.plan["arguments"]
        names = [argument for argument in arguments
                 if any(fnmatchcase(test, argument) for test in listed_tests)]
        remaining_tests = [test for test in listed_tests if test not in self.ended_tests
                           and any(fnmatchcase(test, name) for name in names or ["*"])]
        return [*remaining_tests, *(argument for argument in arguments
                                    if argument not in names)] if remaining_tests else []

    def record_normal_exit(self, process: Process, output: KhronosOutput) -> None:
        """Records the row's verdict for a process that exited outside any test."""
        status = process.child.returncode
        reason = f"the process {process.describe_termination()}"
        if output.has_printed_failed:
            self.record_verdict(ROW_CASE_NAME, "fail", output.pop_text(), "it printed FAILED")
        elif status and not output.failure_count:
            self.record_verdict(ROW_CASE_NAME, "fail", output.pop_text(), reason, "exit")
        elif not output.closing_verdict:
            self.record_verdict(ROW_CASE_NAME, "fail", output.pop_text(),
                                f'{reason} without a closing line, such as "PASSED test."', "exit")
        elif not output.test_count:
            self.record_verdict(ROW_CASE_NAME, output.closing_verdict, output.pop_text())

    def record_abnormal_exit(self, process: Process, output: KhronosOutput) -> None:
        has_crashed = not 0 <= process.child.returncode < 128
        verdict = "timeout" if process.timed_out else "crash" if has_crashed else "fail"
        self.record_verdict(output.current_test or ROW_CASE_NAME, verdict, output.pop_text(),
                            f"the process {process.describe_termination()}", verdict,
                            compute_exit_fingerprint(process))

    def run(self) -> bool:
        """Returns whether every selected test has a verdict, or the entire row has failed. If no
        test remains but the process's exit was not journaled, the entire row runs again."""
        all_arguments = self.plan["arguments"]
        arguments = self.ended_tests and self.list_remaining_arguments() or all_arguments
        ended_count = len(self.ended_tests)
        while started := self.start_process(arguments):
            process, output = started
            test, status = output.current_test, process.child.returncode
            is_connection_lost = has_lost_connection(self.session.options, process)
            if not (test or process.timed_out) and (
                    0 <= status < 128 or is_connection_lost and output.closing_verdict == "fail"):
                self.record_normal_exit(process, output)
                return True
            if is_connection_lost and test not in self.disconnected_tests:
                self.disconnected_tests.add(test)
                self.session.record(self.row_index,
                                    make_incident(DEVICE_LOST, describe_exit(process),
                                                  [test] if test else []))
                arguments = self.list_remaining_arguments() or all_arguments
            else:
                self.record_abnormal_exit(process, output)
                has_progressed = len(self.ended_tests) > ended_count
                if not test and (output.closing_verdict or not has_progressed):
                    return True
                remaining = self.list_remaining_arguments() if has_progressed else None
                if remaining is None:
                    return self.stop_row(
                        "the suite's --list cannot select the remaining tests")
                if not remaining:
                    return True
                arguments = remaining
            ended_count = len(self.ended_tests)
            self.stall_count += is_connection_lost or process.timed_out
            if self.stall_count >= MAX_STALL_COUNT:
                return self.stop_row(describe_stalls(MAX_STALL_COUNT))
        return False

    def stop_row(self, reason: str) -> bool:
        self.session.record(self.row_index, make_stop_record(reason))
        return False


def run_indivisible_row(session: Session, row_index: int) -> None:
    """Runs an external row, or records the error of a missing or broken row. Until its `row_end`
    record the row is unfinished, and --resume retries it."""
    plan = session.run.rows[row_index].plan
    if plan["kind"] == "other":
        try:
            has_ended = ExternalSuiteRunner(session, row_index).run()
        except OSError as error:
            if error.filename == str(session.journal.path):
                raise
            session.record(row_index, make_start_failure(f"it cannot start: {error}"))
            return
    else:
        verdict = "missing" if plan["kind"] == "missing" else "fail"
        session.record(row_index,
                       make_failure_record(ROW_CASE_NAME, verdict, "start", plan["trouble"]))
        has_ended = True
    if has_ended:
        session.record(row_index, {"event": "row_end"})
