"""Parses the output of one process of an external suite."""

import re
from collections import deque
from typing import Optional

from runner.launching import get_settings
from runner.processes import NUMBER, join_output
from runner.records import RowPlan
from runner.run_config import GENERIC_TYPES, find_banner, get_device_selector

MAX_KEPT_LINE_COUNT = 20000
MAX_DISTINCT_LINE_COUNT = 100000
TEST_START = re.compile(r"(\w+)\.\.\.")
TEST_END = re.compile(r"(?:Subtest )?(\w+) (passed|FAILED|test not supported|skipped \(requires .*|"
                      r"test currently not implemented|tests is not supported in offline .*)\s*")
TEST_VERDICTS = {"passed": "pass", "FAILED": "fail"}
CLOSING_LINE = re.compile(
    r"(PASSED|FAILED|SKIPPED)(?: (\d{1,9}) of [1-9]\d*)? test(?:s| suites)?\.\s*")
CLOSING_VERDICTS = {"PASSED": "pass", "FAILED": "fail", "SKIPPED": "skip"}
DEVICE_REQUEST = re.compile(r"Requesting (\w+) device based on .* for platform index "
                            r"(?P<CL_PLATFORM_INDEX>\d+) and device index (?P<CL_DEVICE_INDEX>\d+)")


def is_requested_device(device_request: re.Match[str], plan: RowPlan) -> bool:
    """Returns whether a "Requesting ... device" line matches `plan`. A row's own arguments override
    the indices, and some suites always request any type."""
    has_own_choice = len(get_device_selector(plan)) > 1
    settings = {} if has_own_choice else get_settings()
    requested_type = f"CL_DEVICE_TYPE_{device_request[1].upper()}"
    is_same_type = (device_request[1] == "any"
                    or plan["device_type"] in (*GENERIC_TYPES, requested_type))
    return is_same_type and all(int(settings.get(name) or index) == int(index)
                                for name, index in device_request.groupdict().items())


class KhronosOutput:
    def __init__(self, plan: RowPlan, selected_device: Optional[str]) -> None:
        self.plan = plan
        self.selected_device = selected_device
        self.requested_type: Optional[str] = None
        self.banner_lines: list[str] = []
        self.lines: deque[str] = deque(maxlen=MAX_KEPT_LINE_COUNT)
        self.seen_lines: set[int] = set()
        self.device_mismatch: Optional[str] = None
        self.has_started = False
        self.current_test: Optional[str] = None
        self.test_count = 0
        self.failure_count = 0
        self.has_printed_failed = False
        self.closing_verdict: Optional[str] = None

    def is_progress(self, line: str) -> bool:
        """Returns whether `line` resets the timeout. A test may run for hours, so any new line
        does; a hung driver repeats its lines, or changes only their numbers."""
        is_test_end = bool(TEST_END.fullmatch(line))
        key = hash(line if is_test_end else NUMBER.sub("", line).strip(". \t"))
        if key in self.seen_lines or not (is_test_end
                                          or len(self.seen_lines) < MAX_DISTINCT_LINE_COUNT):
            return False
        self.seen_lines.add(key)
        return True

    def parse_line(self, line: str) -> Optional[tuple[str, str]]:
        """Returns the name and verdict of a test that `line` ends."""
        if end_match := TEST_END.fullmatch(line):
            verdict = "fail" if self.has_printed_failed else TEST_VERDICTS.get(end_match[2], "skip")
            self.test_count += 1
            self.failure_count += verdict == "fail"
            self.has_started, self.has_printed_failed = True, False
            self.current_test = self.closing_verdict = None
            return end_match[1], verdict
        if start_match := TEST_START.fullmatch(line):
            self.has_started, self.current_test, self.closing_verdict = True, start_match[1], None
            return None
        is_summary = line.startswith("FAILED") and self.failure_count and not self.current_test
        if closing_match := CLOSING_LINE.fullmatch(line):
            self.has_started, self.current_test = True, None
            self.closing_verdict = CLOSING_VERDICTS[closing_match[1]]
            # A test that cannot create its context is counted, but prints no verdict.
            is_summary = int(closing_match[2] or 1) <= self.failure_count
        elif device_request := DEVICE_REQUEST.match(line):
            self.requested_type = device_request[1]
            if not is_requested_device(device_request, self.plan):
                self.device_mismatch = f'it did not request the selected device: "{line}"'
        elif self.names_another_device(line):
            self.device_mismatch = f'it requested any device, and got another: "{line}"'
        self.has_printed_failed |= "FAILED" in line and not is_summary
        is_banner = not self.has_started and find_banner(line) and len(self.banner_lines) < 2
        (self.banner_lines if is_banner else self.lines).append(line)
        return None

    def names_another_device(self, line: str) -> bool:
        """Returns whether a suite that ignored the selected type printed another device's name."""
        return bool(self.requested_type == "any" and self.plan["device_type"] not in GENERIC_TYPES
                    and self.selected_device and line.startswith("Compute Device Name = ")
                    and self.selected_device not in line)

    def pop_text(self) -> str:
        """Returns and clears the buffered lines. The banner is kept however many lines follow
        it."""
        text = "\n".join(filter(None, [*self.banner_lines, join_output(self.lines)]))
        self.banner_lines.clear()
        self.lines.clear()
        return text
