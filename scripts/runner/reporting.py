"""Writes a run's reports, and returns its exit status."""

import sys
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator

from runner.baseline_file import Baseline, read_baseline
from runner.baseline_matching import apply_baseline
from runner.baseline_rewriting import write_baseline
from runner.case_runs import get_case_runs
from runner.errors import UsageError
from runner.html_report import write_html_report
from runner.junit import write_junit
from runner.khronos_json import write_results_files
from runner.log import write_log
from runner.options import RunnerOptions
from runner.outcome import EXIT_BAD_USAGE, EXIT_FAILED, get_outcome, get_results, is_single_shard
from runner.output import print_line, sanitize_text
from runner.run_state import RunState
from runner.summary import format_summary

MAX_CONSOLE_LIST_LENGTH = 50


@contextmanager
def collect_error(errors: list[Exception]) -> Iterator[None]:
    try:
        yield
    except (OSError, UsageError) as error:
        errors.append(error)


class Reporter:
    def __init__(self, options: RunnerOptions) -> None:
        """Reads the baselines, so that an invalid one is rejected before the run starts."""
        self.options = options
        self.baseline = read_baseline(options.baseline) if options.baseline else Baseline()
        if options.write_baseline and options.write_baseline.is_file():
            read_baseline(options.write_baseline)

    def write_reports(self, run: RunState) -> int:
        """Returns the exit status. An error in writing one report does not prevent the others."""
        options = self.options
        errors: list[Exception] = []
        rows = get_results(run, options.strict)
        is_shard = is_single_shard(run)
        with collect_error(errors):
            write_results_files(rows, is_shard)
        case_runs = get_case_runs(run, rows) if options.baseline or options.write_baseline else []
        notices = []
        if options.write_baseline:
            with collect_error(errors):
                notices += write_baseline(options.write_baseline, self.baseline, run, case_runs)
        if options.baseline:
            notices += apply_baseline(self.baseline, run, rows, case_runs)
        outcome = get_outcome(rows, is_shard)
        if options.junit:
            with collect_error(errors):
                write_junit(options.junit, rows)
        if options.html:
            with collect_error(errors):
                write_html_report(options.html, run, rows, notices, outcome)
        log_path = write_log(options.log_directory or options.output_directory or Path(), run, rows,
                             list(format_summary(rows, notices, is_shard)))
        print_line(f"The full output is in {log_path}")
        # Scripts read PASSED as success, so the summary is omitted if a report was not written.
        has_lost_result = any(isinstance(error, OSError) for error in errors)
        if not has_lost_result:
            print_line("\n".join(format_summary(rows, notices, is_shard, MAX_CONSOLE_LIST_LENGTH)))
        for error in errors:
            print(f"ERROR: {sanitize_text(str(error))}", file=sys.stderr)
        return EXIT_FAILED if has_lost_result else EXIT_BAD_USAGE if errors else outcome.exit_status
