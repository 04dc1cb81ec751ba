"""Checks that --resume and --merge combine only journals of the same plan."""

from typing import Optional

from runner.records import JournalHeader, RowPlan
from runner.run_config import compare_keys

COMPARED_PLAN_KEYS = ("label", "command", "device_type", "arguments", "kind")


def have_same_cases(old: RowPlan, new: RowPlan) -> bool:
    """Compares by value, since a plan read from JSON has lists where a new plan has tuples."""
    return [(*tiles,) for tiles in old["cases"]] == [(*tiles,) for tiles in new["cases"]]


def compare_plans(old_header: JournalHeader, new_header: JournalHeader,
                  compares_cases: bool = True) -> Optional[str]:
    """Describes the first difference in what two headers run, ignoring the executables' paths."""
    if old_header["settings"] != new_header["settings"]:
        return f"the environment had {old_header['settings']}, and then {new_header['settings']}"
    if len(old_header["rows"]) != len(new_header["rows"]):
        return f"there were {len(old_header['rows'])} rows, and then {len(new_header['rows'])}"
    for old, new in zip(old_header["rows"], new_header["rows"]):
        if change := compare_keys(old, new, COMPARED_PLAN_KEYS):
            return f"in row {old['label']}, {change}"
        if compares_cases and not have_same_cases(old, new):
            return f"row {old['label']} has different cases or tiles"
    return None
