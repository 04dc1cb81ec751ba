"""Queries a row's device by running a native suite with no cases."""

from typing import Optional

from runner.errors import UsageError
from runner.executables import find_program
from runner.incidents import describe_exit
from runner.native_suite import NativeAttempt
from runner.records import RowPlan, RunConfig
from runner.run_config import get_device_selector
from runner.session import Session
from runner.test_list import SHIPPED_DIRECTORIES

SHIPPED_PROBE = "computeinfo/test_computeinfo"


def find_probe_plan(session: Session, plan: RowPlan) -> Optional[RowPlan]:
    """Returns a native plan that requests the same device as the external `plan`."""
    selector = get_device_selector(plan)
    for row in session.run.rows:
        if row.plan["kind"] == "ours" and get_device_selector(row.plan) == selector:
            return row.plan
    program = find_program(SHIPPED_PROBE, list(SHIPPED_DIRECTORIES))
    if not program:
        return None
    probe_plan = plan.copy()
    probe_plan.update({"kind": "ours", "program": program, "arguments": list(selector[1:])})
    return probe_plan


def probe_device(session: Session, row_index: int) -> tuple[Optional[RunConfig], Optional[str]]:
    """Returns the device's `run` record and None, or None and why the journal's device is
    unavailable. Both are None if no native suite has opened the device in this run."""
    plan = session.run.rows[row_index].plan
    probe_plan = plan if plan["kind"] == "ours" else find_probe_plan(session, plan)
    if not probe_plan:
        return None, None
    has_opened_before = get_device_selector(plan) in session.run.run_configs
    for _ in session.iterate_attempts() if has_opened_before else range(1):
        attempt = NativeAttempt(session, row_index, {})
        process = attempt.run(probe_plan)
        if attempt.run_config:
            session.is_device_absent = False
            return attempt.run_config, None
        if attempt.device_mismatch:
            return None, attempt.device_mismatch
    return None, (f"its device does not open: {describe_exit(process)}" if has_opened_before
                  else None)


def check_resumable(session: Session) -> None:
    """Raises UsageError unless each device in the journal is still there and unchanged."""
    run = session.run
    row_indices = {run_config["row"] for run_config in run.run_configs.values()}
    for row_index, state in enumerate(run.rows):
        if (row_index in row_indices or state.run_config) and (
                error := probe_device(session, row_index)[1]):
            raise UsageError(f"cannot resume row {state.plan['label']}: {error}")
