"""The state that a run's threads share: the journal, the results and the console."""

import threading
from dataclasses import dataclass, field
from typing import Iterator

from runner.case_results import FAILURE_VERDICTS, ROW_CASE_NAME
from runner.journal import Journal
from runner.options import RunnerOptions
from runner.output import print_line
from runner.processes import iterate_attempts
from runner.records import JournalRecord, RowRecord
from runner.run_state import RunState


@dataclass
class Session:
    options: RunnerOptions
    run: RunState
    journal: Journal
    lock: threading.RLock = field(default_factory=threading.RLock)
    # Retries have been exhausted, and no process has opened a device since.
    is_device_absent: bool = False

    def iterate_attempts(self) -> Iterator[None]:
        """Yields before each attempt to open the device. Once the retries have failed, later rows
        get one attempt, so that an absent device delays only one row."""
        yield from [None] if self.is_device_absent else iterate_attempts()
        self.is_device_absent = True

    def append_record(self, record: JournalRecord) -> None:
        self.run.add_record(record)
        self.journal.append(record)

    def record(self, row_index: int, record: RowRecord) -> None:
        with self.lock:
            record["row"] = row_index
            self.append_record(record)
            if record["event"] == "end" and record["verdict"] in (*FAILURE_VERDICTS, "missing"):
                print_line(
                    record["output"] if not self.options.baseline else
                    f"{record['case']}: {record['verdict']}, to be matched with the baseline")
            elif (record["event"] == "end" and record["case"] == ROW_CASE_NAME
                  and "reason" in record):
                print_line(record["output"])
            elif record["event"] == "incident":
                print_line(f"{self.run.rows[row_index].plan['label']}: {record['reason']}")
