"""Starts or resumes the run of a list on this machine."""

from contextlib import ExitStack, closing
from pathlib import Path

from runner.errors import UsageError, make_existing_results_error
from runner.files import create_unique_path
from runner.journal import JOURNAL_VERSION, Journal, has_journal
from runner.options import RunnerOptions
from runner.output import print_line
from runner.plan_comparison import compare_plans, have_same_cases
from runner.planning import plan_run
from runner.probing import check_resumable
from runner.row_selection import SelectedRows, select_rows
from runner.run_state import RunState, load_run
from runner.scheduling import run_remaining_work
from runner.session import Session
from runner.stale_results import invalidate_reports, invalidate_results_files, write_initial_results


def choose_output_directory(options: RunnerOptions) -> Path:
    return options.output_directory or create_unique_path(options.log_directory or Path(), "",
                                                          Path.mkdir)


def start_session(options: RunnerOptions, rows: SelectedRows, cleanup: ExitStack) -> Session:
    invalidate_results_files(options, rows, is_new_run=True)
    run = RunState(plan_run(options, rows, seed=None))
    journal = cleanup.enter_context(closing(Journal(choose_output_directory(options))))
    # Another runner may have started and ended while this one was planning.
    if has_journal(journal.path.parent):
        raise make_existing_results_error(journal.path.parent)
    journal.write_header(run.header)
    return Session(options, run, journal)


def resume_session(options: RunnerOptions, rows: SelectedRows, cleanup: ExitStack) -> Session:
    directory = choose_output_directory(options)
    if not options.resume:
        raise make_existing_results_error(directory)
    journal = cleanup.enter_context(closing(Journal(directory)))
    invalidate_results_files(options, rows, is_new_run=False)
    run = load_run(directory)
    header = plan_run(options, rows, run.header["clock_seed"])
    old, new = ("/".join(map(str, journal_header["shard"]))
                for journal_header in (run.header, header))
    # A later release has more cases. Shards divide cases by their index, so they cannot change.
    may_change_cases = run.header["version"] < JOURNAL_VERSION and options.shard == (1, 1)
    change = (f"the shard was {old}, and then {new}" if old != new
              else compare_plans(run.header, header, not may_change_cases))
    if change:
        raise UsageError(f"cannot resume {directory}: {change}")
    for state, plan in zip(run.rows, header["rows"]):
        journaled_cases = state.plan["cases"]
        state.plan = plan.copy()
        state.plan["cases"] = journaled_cases
    session = Session(options, run, journal)
    check_resumable(session)
    journal.terminate_last_line()
    session.append_record({"event": "resume", "version": JOURNAL_VERSION})
    for row_index, plan in enumerate(header["rows"]):
        if not have_same_cases(plan, run.rows[row_index].plan):
            session.record(row_index, {"event": "plan", "cases": plan["cases"]})
    return session


def run_list(options: RunnerOptions) -> tuple[RunState, bool]:
    """Returns the run, and whether it was interrupted."""
    is_resumed = options.output_directory and has_journal(options.output_directory)
    with ExitStack() as cleanup:
        session = (resume_session if is_resumed else start_session)(options, select_rows(options),
                                                                    cleanup)
        invalidate_reports(options)
        write_initial_results(session.run)
        print_line(f"Running {options.list_path}; results go to {session.journal.path}")
        try:
            run_remaining_work(session)
        except KeyboardInterrupt:
            print_line(
                f"Interrupted. To continue, add --resume --out {session.journal.path.parent}")
            return session.run, True
        session.append_record({"event": "finish"})
    return session.run, False
