"""Child processes that time out without progress, and never outlive the runner."""

import contextlib
import os
import queue
import re
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from pathlib import Path
from typing import IO, Iterable, Iterator, Optional

MAX_LINE_BYTES = 4 << 20
MAX_QUEUED_LINE_COUNT = 1000
TAIL_LINE_COUNT = 40
TAIL_LINE_CHARACTERS = 2000
MAX_OUTPUT_CHARACTERS = 1 << 20
POLL_SECONDS = 0.2
EXIT_POLL_SECONDS = 0.002
MAX_IDLE_POLL_COUNT = 25
SHUTDOWN_SECONDS = 1.0
RETRY_DELAYS_SECONDS = (0.5, 1.5, 4.0)
NUMBER = re.compile(r"\b\w*?\d\w*")

cancel_event = threading.Event()


class RunCanceled(Exception):
    """The run is being canceled, so the process's exit says nothing about the driver."""


def iterate_attempts() -> Iterator[None]:
    """Yields immediately, and again after each of RETRY_DELAYS_SECONDS."""
    for delay in 0, *RETRY_DELAYS_SECONDS:
        if cancel_event.wait(delay):
            raise RunCanceled
        yield


def join_output(lines: Iterable[str]) -> str:
    """Keeps the end of a long output, so that its record fits a line of the journal."""
    return "\n".join(lines)[-MAX_OUTPUT_CHARACTERS:]


def start_watchdog(process_group: int) -> subprocess.Popen[bytes]:
    """Starts a shell that kills process_group when its standard input closes, which happens however
    the runner exits."""
    return subprocess.Popen(f"read -r line; kill -s KILL -- -{process_group}", shell=True,
                            stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                            stderr=subprocess.DEVNULL, start_new_session=True)


class Process:
    def __init__(self, command: list[str], directory: Path, environment: dict[str, str],
                 stdin_text: str = "") -> None:
        if cancel_event.is_set():
            raise RunCanceled
        self.child = subprocess.Popen(
            command, cwd=directory, env=environment, start_new_session=True,
            stdin=subprocess.PIPE if stdin_text else subprocess.DEVNULL,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.watchdog = None if sys.platform == "win32" else start_watchdog(self.child.pid)
        self.tail: deque[str] = deque(maxlen=TAIL_LINE_COUNT)
        self.timed_out = False
        self.timeout_seconds = self.deadline = float("inf")
        self.is_closed = False
        self.output_queue: queue.Queue[Optional[tuple[bool, str]]] = queue.Queue(
            MAX_QUEUED_LINE_COUNT)
        for stream in self.child.stdout, self.child.stderr:
            threading.Thread(target=self.read_stream, args=[stream], daemon=True).start()
        threading.Thread(target=self.write_stdin, args=[stdin_text], daemon=True).start()

    def write_stdin(self, text: str) -> None:
        """Writes `text` and leaves the pipe open, since a native suite exits when it closes."""
        with contextlib.suppress(OSError, ValueError):
            if self.child.stdin:
                self.child.stdin.write(text.encode())
                self.child.stdin.flush()

    def enqueue_line(self, output_line: Optional[tuple[bool, str]]) -> None:
        while not self.is_closed:
            with contextlib.suppress(queue.Full):
                return self.output_queue.put(output_line, timeout=POLL_SECONDS)

    def read_stream(self, stream: IO[bytes]) -> None:
        with stream:
            while line := stream.readline(MAX_LINE_BYTES):
                text = line.decode("utf-8", "replace").rstrip("\r\n")
                self.enqueue_line((stream is self.child.stderr, text))
        self.enqueue_line(None)

    def keep_line(self, line: str) -> None:
        self.tail.append(line[:TAIL_LINE_CHARACTERS])

    def reset_deadline(self, seconds: float) -> None:
        self.timeout_seconds, self.deadline = seconds, time.monotonic() + seconds

    def read_lines(self) -> Iterator[tuple[bool, str]]:
        """Yields (is_stderr, text) for each line, until the process exits or times out."""
        open_stream_count, idle_poll_count = 2, 0
        while (open_stream_count and idle_poll_count < MAX_IDLE_POLL_COUNT
               or self.child.poll() is None):
            if cancel_event.is_set():
                raise RunCanceled
            if time.monotonic() > self.deadline:
                self.timed_out = True
                return
            try:
                timeout = POLL_SECONDS if open_stream_count else EXIT_POLL_SECONDS
                output_line = self.output_queue.get(timeout=timeout)
            except queue.Empty:
                # A descendant process may be holding the pipes open.
                if self.child.poll() is not None:
                    self.kill()
                    idle_poll_count += 1
                continue
            open_stream_count -= output_line is None
            if output_line:
                yield output_line
        # Slurm and a system shutdown signal every process, and may reach the runner last.
        if self.child.returncode == -signal.SIGTERM and cancel_event.wait(SHUTDOWN_SECONDS):
            raise RunCanceled

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self.child.kill()
            else:
                os.killpg(self.child.pid, signal.SIGKILL)

    def describe_termination(self) -> str:
        status = self.child.returncode
        if self.timed_out:
            return f"timed out: no progress for {self.timeout_seconds:g} s (set with --timeout)"
        return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.is_closed = True
        self.kill()
        if self.watchdog:
            with self.watchdog:
                self.watchdog.kill()
        self.child.wait()
        with contextlib.suppress(OSError):
            if self.child.stdin:
                self.child.stdin.close()
