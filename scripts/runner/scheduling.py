"""Distributes a run's remaining work over --jobs threads."""

from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from functools import partial
from typing import Callable

from runner.external_suite import run_indivisible_row
from runner.output import print_line
from runner.processes import RunCanceled, cancel_event
from runner.recovery import replay_process, run_cases
from runner.session import Session
from runner.sharding import split_range

Task = Callable[[], None]


def make_row_tasks(session: Session, row_index: int) -> list[Task]:
    """Splits a native row among the jobs, since some drivers build only one program at a time in a
    process."""
    state = session.run.rows[row_index]
    if session.run.is_indivisible_row_pending(row_index):
        return [partial(run_indivisible_row, session, row_index)]
    work = list(state.get_remaining_work(session.run.shards[0]).items())
    part_count = min(session.options.jobs, len(work))
    parts = (split_range(range(len(work)), index, part_count) for index in range(part_count))
    return [*(partial(replay_process, session, row_index, process_id)
              for process_id in sorted(state.unconfirmed_processes)),
            *(partial(run_cases, session, row_index, dict(work[part.start:part.stop]))
              for part in parts)]


def print_row_start(session: Session, row_index: int) -> None:
    plan = session.run.rows[row_index].plan
    print_line(
        f"BEGIN  {plan['label']} ({row_index + 1} of {len(session.run.rows)}): {plan['command']}")


def run_remaining_work(session: Session) -> None:
    def run_task(row_index: int, part_index: int, task: Task) -> None:
        if part_index == 0 and not cancel_event.is_set():
            print_row_start(session, row_index)
        task()

    tasks = [(row_index, part_index, task) for row_index in range(len(session.run.rows))
             for part_index, task in enumerate(make_row_tasks(session, row_index))]
    with ThreadPoolExecutor(session.options.jobs) as pool:
        try:
            futures = [pool.submit(run_task, *task) for task in tasks]
            for future in wait(futures, return_when=FIRST_EXCEPTION).done:
                if not isinstance(future.exception(), RunCanceled):
                    future.result()
        except BaseException:
            cancel_event.set()
            pool.shutdown(cancel_futures=True)
            raise
