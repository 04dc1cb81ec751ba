"""Separates a native suite's records from the text that the suite and the driver print."""

import json
from typing import Final, Optional

from runner.case_results import VERDICTS
from runner.records import SuiteRecord

RECORD_MARK = "\x1e"
PLAN_EVENT: Final = "plumbline-plan"
REQUIRED_FIELDS: dict[str, dict[str, type]] = {
    PLAN_EVENT: {"overall": object, "partial": object},
    "case": {"case": str, "first_tile": int, "next_tile": int},
    "run": {"device": str, "driver": str},
    "build": {"batch": int, "cases": list},
    "built": {"batch": int},
    "start": {"case": str},
    "advance": {"case": str, "first_tile": int, "next_tile": int},
    "end": {"case": str, "first_tile": int, "next_tile": int, "verdict": str},
    "device_lost": {"reason": str, "cases": list},
    "done": {"verdict": str},
}


def split_record(line: str) -> tuple[str, Optional[SuiteRecord]]:
    """Returns the text before the line's record, and the record. A driver may print RECORD_MARK
    too, so a line that ends in no valid record is all text."""
    text, mark, suffix = line.rpartition(RECORD_MARK)
    try:
        record = json.loads(suffix if mark else "")
        if record.get("verdict", "pass") in VERDICTS and all(
                isinstance(record[name], field_type)
                for name, field_type in REQUIRED_FIELDS[record["event"]].items()):
            return text, record
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    return line, None
