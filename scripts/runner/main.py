"""The entry point: dispatches the command, and converts errors to exit statuses."""

import gc
import io
import signal
import sys

from runner.comparison import compare_runs
from runner.errors import UsageError
from runner.list_run import choose_output_directory, run_list
from runner.merging import load_merged_run, merge_runs
from runner.options import RunnerOptions, parse_arguments
from runner.outcome import EXIT_BAD_USAGE, EXIT_FAILED, EXIT_INTERRUPTED
from runner.output import sanitize_text
from runner.reporting import Reporter
from runner.slurm import run_on_slurm
from runner.stale_results import invalidate_results_after_error

# Records and baseline entries are numerous and long-lived, so frequent collections only cost time.
GC_ALLOCATION_THRESHOLD = 200_000


def run_command(options: RunnerOptions) -> int:
    if options.compare:
        old, new = (load_merged_run([directory]) for directory in options.compare)
        return compare_runs(old, new, options.strict)
    reporter = Reporter(options)
    was_interrupted = False
    if options.merge:
        run = load_merged_run(options.merge)
    elif options.slurm:
        run = merge_runs(run_on_slurm(options, choose_output_directory(options), options.slurm))
    else:
        run, was_interrupted = run_list(options)
    exit_status = reporter.write_reports(run)
    return EXIT_INTERRUPTED if was_interrupted else exit_status


def main(arguments: list[str]) -> int:
    gc.set_threshold(GC_ALLOCATION_THRESHOLD)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        return run_command(parse_arguments(arguments))
    except (UsageError, OSError) as error:
        print(f"ERROR: {sanitize_text(str(error))}", file=sys.stderr)
        status = EXIT_BAD_USAGE if isinstance(error, UsageError) else EXIT_FAILED
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        status = EXIT_INTERRUPTED
    invalidate_results_after_error(arguments)
    return status
