"""Writes the HTML report: html_report.html, with the results embedded as JSON."""

import json
from pathlib import Path

from runner.case_results import CaseResult, RowResult, describe_warning
from runner.files import replace_file
from runner.outcome import Outcome
from runner.output import sanitize_text
from runner.records import Violation
from runner.run_state import RunState

MAX_OUTPUT_LENGTH = 20000


def get_violation_data(violation: Violation) -> dict[str, object]:
    data = {key: violation.get(key, "") for key in ("rule", "rerun", "reproducer", "known", "new")}
    return {**data, "warning": violation["severity"] == "warning" and describe_warning(violation)}


def get_case_data(row_index: int, case: CaseResult) -> dict[str, object]:
    """Returns the case's JSON object. Empty values are omitted, to keep a large report small."""
    violations = [*case.failures, *case.warnings]
    data = {
        "row": row_index, "name": case.name, "verdict": case.verdict, "inputs": case.inputs,
        "failed": case.failed, "limit": case.limit, "reason": case.reason,
        "khronos": case.khronos_route, "profile": sorted(case.profile.items()),
        "output": sanitize_text(case.output[-MAX_OUTPUT_LENGTH:]) if violations else "",
        "worst": case.worst and {
            "error": f"{case.error:.3g}" if (case.error or 0) >= 1000 else f"{case.error:.2f}",
            "unit": case.worst["unit"],
            "at": ", ".join(value["value"] for value in case.worst["inputs"])},
        "failures": list(map(get_violation_data, violations)),
    }
    return {key: value for key, value in data.items() if value or key == "row"}


def write_html_report(path: Path, run: RunState, rows: list[RowResult], notices: list[str],
                      outcome: Outcome) -> None:
    data = {
        "list": run.header["list"],
        "started": run.header["started"],
        "devices": run.list_devices(),
        "rows": [{"label": row.plan["label"], "command": row.plan["command"],
                  "partial": row.plan["partial"], "verdict": row.verdict} for row in rows],
        "cases": [get_case_data(row_index, case) for row_index, row in enumerate(rows)
                  for case in row.cases],
        "notices": notices,
        "outcome": outcome.text.lower(),
    }
    # With no "<" left, no text can end the script element.
    escaped_json = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    template = Path(__file__).with_name("html_report.html").read_text(encoding="utf-8")
    replace_file(path, template.replace("RESULTS_PLACEHOLDER", escaped_json))
