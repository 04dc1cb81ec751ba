"""The append-only file from which every report is made: one JSON object a line."""

import json
import os
import sys
import threading
import time
from pathlib import Path
from typing import Iterator

from runner.errors import UsageError
from runner.records import JournalHeader, JournalRecord

JOURNAL_VERSION = 2
READABLE_VERSIONS = (1, JOURNAL_VERSION)
MAX_LINE_BYTES = 32 << 20
JOURNAL_FILE_NAME = "journal.jsonl"
SYNC_INTERVAL_SECONDS = 1.0


def read_journal(directory: Path) -> Iterator[JournalRecord]:
    """Yields the records. A kill or a power failure can truncate the last lines, so invalid lines
    are accepted at the end and before a `resume` record."""
    path = directory / JOURNAL_FILE_NAME if directory.is_dir() else directory
    truncated_line_number = 0
    is_empty = True
    try:
        with path.open("rb") as file:
            for line_number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""),
                                               1):
                if len(line) > MAX_LINE_BYTES:
                    raise UsageError(f"{path}:{line_number}: the line is longer than "
                                     f"{MAX_LINE_BYTES >> 20} MiB")
                try:
                    record = json.loads(line)
                    event = record["event"]
                except (ValueError, KeyError, TypeError, RecursionError):
                    truncated_line_number = truncated_line_number or (line_number if line.strip()
                                                                      else 0)
                    continue
                is_header = event == "journal"
                if (truncated_line_number and event != "resume") or is_empty != is_header:
                    raise UsageError(f"{path}:{truncated_line_number or line_number}: "
                                     "the journal is corrupt here")
                if is_empty and record.get("version") not in READABLE_VERSIONS:
                    raise UsageError(f"{path} has version {record.get('version')}, and this "
                                     f"Plumbline reads up to version {JOURNAL_VERSION}")
                truncated_line_number, is_empty = 0, False
                yield record
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    if is_empty:
        raise UsageError(f"{path} is not a journal")


class Journal:
    def __init__(self, directory: Path) -> None:
        """Opens and locks the journal. Another runner may change it until the lock is held."""
        directory.mkdir(parents=True, exist_ok=True)
        self.path = directory / JOURNAL_FILE_NAME
        self.lock = threading.Lock()
        self.last_sync_time = 0.0
        self.file = self.path.open("a+b", buffering=0)
        if sys.platform != "win32":
            import fcntl
            try:
                fcntl.flock(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError as error:
                raise UsageError(f"another run is writing to {directory}") from error

    def write_header(self, header: JournalHeader) -> None:
        self.file.truncate(0)
        self.append(header)

    def terminate_last_line(self) -> None:
        self.file.seek(-1, os.SEEK_END)
        if self.file.read(1) != b"\n":
            self.write(b"\n")

    def write(self, content: bytes) -> None:
        try:
            while content:
                content = content[self.file.write(content):]
            if time.monotonic() - self.last_sync_time > SYNC_INTERVAL_SECONDS:
                os.fsync(self.file.fileno())
                self.last_sync_time = time.monotonic()
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self.path)) from error

    def append(self, record: JournalRecord) -> None:
        line = json.dumps(record, separators=(",", ":")).encode() + b"\n"
        if len(line) > MAX_LINE_BYTES:
            raise UsageError(f"the {record['event']} record for {self.path} is longer than "
                             f"{MAX_LINE_BYTES >> 20} MiB; split the list")
        with self.lock:
            self.write(line)

    def close(self) -> None:
        with self.file:
            os.fsync(self.file.fileno())


def has_journal(directory: Path) -> bool:
    """Returns whether `directory` holds a journal. One that ends inside its header has no results,
    and does not count."""
    if not (directory / JOURNAL_FILE_NAME).is_file():
        return False
    with (directory / JOURNAL_FILE_NAME).open("rb") as file:
        first_line = file.readline(MAX_LINE_BYTES + 1)
    return (first_line.endswith(b"\n") or len(first_line) > MAX_LINE_BYTES
            or not first_line.startswith(b'{"event":"journal"'[:len(first_line)]))
