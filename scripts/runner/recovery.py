"""Runs cases of a native row to completion, across crashes, timeouts and device losses."""

import shlex
from typing import Optional

from runner.incidents import (DEVICE_LOST, compute_exit_fingerprint, describe_exit, describe_stalls,
                              make_failure_record, make_incident, make_start_failure,
                              make_stop_record)
from runner.launching import get_setting_arguments, has_lost_connection
from runner.native_suite import NativeAttempt, get_row_arguments
from runner.processes import Process
from runner.records import Violation
from runner.run_config import get_device_selector
from runner.session import Session

# Both count successive processes that hang or lose the device without checking any input.
STALL_COUNT_BEFORE_CONTROL = 2
MAX_STALL_COUNT = 5


class CaseRunner:
    """Restarts the suite until `work` is done. After an incident, each case that was in progress
    runs in isolation before the others continue."""

    def __init__(self, session: Session, row_index: int, work: dict[str, range]) -> None:
        self.session = session
        self.row_index = row_index
        self.state = session.run.rows[row_index]
        self.work = work
        self.unconfirmed_process: Optional[str] = None
        self.candidate_cases: set[str] = set()
        self.stall_count = 0
        self.stalled_cases: set[str] = set()
        self.is_device_healthy = False

    def get_replay_work(self, process_id: Optional[str] = None) -> dict[str, range]:
        """Returns one tile of each case that process_id ended; by default, of one case that
        passed."""
        with self.session.lock:
            results = self.state.get_final_results()
        if process_id:
            selected_results = [result for result in results if result.get("process") == process_id]
        else:
            selected_results = [result for result in results if result["verdict"] == "pass"][:1]
        return {result["case"]: range(result["first_tile"], result["first_tile"] + 1)
                for result in selected_results}

    def choose_attempt(self) -> NativeAttempt:
        session, row_index = self.session, self.row_index
        if self.unconfirmed_process:
            return NativeAttempt(session, row_index, self.get_replay_work(self.unconfirmed_process),
                                 True)
        with session.lock:
            self.candidate_cases = self.state.get_candidate_cases()
        isolated_case = next((case for case in self.work if case in self.candidate_cases), None)
        if self.stall_count >= STALL_COUNT_BEFORE_CONTROL:
            # A control case from elsewhere in the row shows whether the device itself is faulty.
            control_cases = [case for case in self.work if case not in self.stalled_cases]
            if control_cases:
                isolated_case = control_cases[len(control_cases)
                                              * self.stall_count // MAX_STALL_COUNT]
            elif replay_work := self.get_replay_work():
                return NativeAttempt(session, row_index, replay_work, True)
        work = {isolated_case: self.work[isolated_case]} if isolated_case else self.work
        return NativeAttempt(session, row_index, work)

    def classify_exit(self, attempt: NativeAttempt, process: Process) -> Optional[str]:
        """Returns the verdict of an incident, or None after a clean exit."""
        if (DEVICE_LOST in attempt.unfinished_causes.values()
                or has_lost_connection(self.session.options, process)):
            return DEVICE_LOST
        if attempt.has_exited_cleanly(process):
            return None
        if process.timed_out:
            return "timeout"
        has_ended_cases = len(attempt.verdicts) == len(attempt.work)
        return "fail" if has_ended_cases and process.child.returncode >= 0 else "crash"

    def attribute_incident(self, attempt: NativeAttempt, process: Process, verdict: str) -> None:
        case, = attempt.work
        tiles = self.state.get_remaining_tiles(case, attempt.work[case])
        plan = self.state.plan
        command = [plan["program"], *get_setting_arguments(plan), "--cases", "-",
                   *get_row_arguments(plan)]
        rerun = f"echo {shlex.quote(f'{case} {tiles.start}-')} | {shlex.join(command)}"
        rule, reason = verdict, describe_exit(process)
        details: Violation = {"rerun": rerun, "fingerprint": compute_exit_fingerprint(process)}
        if verdict == DEVICE_LOST and attempt.device_loss:
            verdict, rule, details["cause"] = "fail", "api", DEVICE_LOST
            reason = f"the case loses the device: {attempt.device_loss['reason']}"
        elif verdict == DEVICE_LOST:
            # A remote shell also reports a crash of its command as a lost connection.
            verdict = rule = "crash"
        record = attempt.running_cases.get(case, {}).copy()
        record.update(make_failure_record(case, verdict, rule, reason, details))
        record["first_tile"], record["end_tile"] = tiles.start, tiles.stop
        record["output"] += f"\n  rerun    {rerun}"
        self.session.record(self.row_index, record)

    def record_incident(self, attempt: NativeAttempt, process: Process, verdict: str,
                        has_progressed: bool) -> None:
        remaining_cases = dict.fromkeys(
            case for case in ([] if attempt.is_replay else attempt.work)
            if case not in attempt.verdicts or attempt.unfinished_causes.get(case) == DEVICE_LOST)
        building_cases = (case for cases in attempt.building_batches.values() for case in cases)
        active_cases = dict.fromkeys([*attempt.running_cases, *building_cases])
        candidates = ([case for case in active_cases if case in remaining_cases]
                      or list(remaining_cases)[:1])
        # A loss is attributed only if it repeats immediately, on a device that has just worked.
        is_attributable = verdict != DEVICE_LOST or (
            self.candidate_cases.issuperset(remaining_cases) and self.is_device_healthy
            and not has_progressed)
        is_journaled = verdict == DEVICE_LOST and attempt.device_loss and any(
            case in remaining_cases for case in attempt.device_loss["suspects"])
        if remaining_cases and len(attempt.work) == 1 and is_attributable:
            self.attribute_incident(attempt, process, verdict)
        elif not is_journaled:
            detail = "" if len(attempt.verdicts) < len(attempt.work) else " after its last case"
            reason = describe_exit(process, detail)
            self.session.record(self.row_index, make_incident(verdict, reason, candidates))

    def confirm_exit(self, attempt: NativeAttempt, verdict: Optional[str]) -> None:
        """Journals the `exit` record, after any incident. A device loss hides how the process
        exited, so that process is replayed instead."""
        with self.session.lock:
            if attempt.process_id in self.state.unconfirmed_processes:
                self.unconfirmed_process = attempt.process_id
        if self.unconfirmed_process and verdict != DEVICE_LOST:
            self.session.record(self.row_index,
                                {"event": "exit", "process": self.unconfirmed_process})
            self.unconfirmed_process = None

    def count_stalls(self, attempt: NativeAttempt, verdict: Optional[str],
                     has_progressed: bool) -> None:
        if has_progressed or (attempt.is_replay and not verdict):
            self.stall_count = 0
            self.stalled_cases.clear()
            self.is_device_healthy = True
        if verdict in ("timeout", DEVICE_LOST) or (attempt.is_replay and verdict):
            self.stall_count += 1
            self.stalled_cases.update(attempt.work if len(attempt.work) == 1 else [])
            self.is_device_healthy = False

    def get_remaining_work(self) -> dict[str, range]:
        return {case: remaining_tiles for case, tiles in self.work.items()
                if (remaining_tiles := self.state.get_remaining_tiles(case, tiles))}

    def start_attempt(self) -> Optional[tuple[NativeAttempt, Process]]:
        """Runs the next process, retrying until the device opens. Returns None if it never
        opens."""
        for _ in self.session.iterate_attempts():
            attempt = self.choose_attempt()
            process = attempt.run()
            if attempt.run_config:
                self.session.is_device_absent = False
                return attempt, process
            self.is_device_healthy = False
            reason = attempt.device_mismatch or describe_exit(process, " before any case")
            if not attempt.device_mismatch and (process.timed_out or process.child.returncode < 0):
                verdict = "timeout" if process.timed_out else "crash"
                self.session.record(self.row_index, make_incident(verdict, reason, []))
        is_loss = (get_device_selector(self.state.plan) in self.session.run.run_configs
                   or has_lost_connection(self.session.options, process))
        self.session.record(self.row_index, make_stop_record(reason) if is_loss
                            else make_start_failure(reason))
        return None

    def run(self) -> None:
        while self.work or self.unconfirmed_process:
            started = self.start_attempt()
            if not started:
                return
            attempt, process = started
            verdict = self.classify_exit(attempt, process)
            has_progressed = attempt.has_checked_inputs and self.get_remaining_work() != self.work
            if verdict:
                self.record_incident(attempt, process, verdict, has_progressed)
            self.confirm_exit(attempt, verdict)
            self.count_stalls(attempt, verdict, has_progressed)
            self.work = self.get_remaining_work()
            if set(attempt.unfinished_causes.values()) - {DEVICE_LOST}:
                return
            if self.stall_count >= MAX_STALL_COUNT and (self.work or self.unconfirmed_process):
                self.session.record(self.row_index,
                                    make_stop_record(describe_stalls(MAX_STALL_COUNT)))
                return


def run_cases(session: Session, row_index: int, work: dict[str, range]) -> None:
    CaseRunner(session, row_index, work).run()


def replay_process(session: Session, row_index: int, process_id: str) -> None:
    """Reruns a process that was killed during teardown, where the driver may crash or hang."""
    runner = CaseRunner(session, row_index, {})
    runner.unconfirmed_process = process_id
    runner.run()
