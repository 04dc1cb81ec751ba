"""Removes an earlier run's passes from the files that this run will write, in case it is killed."""

import os
from contextlib import suppress
from pathlib import Path

from runner.csv_reader import read_csv_rows
from runner.errors import UsageError
from runner.executables import find_program, get_search_paths, is_native
from runner.files import replace_file
from runner.journal import has_journal
from runner.khronos_json import write_results_files
from runner.launching import RESULTS_FILE_VARIABLE
from runner.options import RunnerOptions
from runner.outcome import is_single_shard
from runner.row_selection import SelectedRows
from runner.run_state import RunState
from runner.test_list import find_list, split_command


def invalidate_results_file(program: str) -> None:
    """Turns each pass in the Khronos JSON of `program` into a failure."""
    path = Path(program).parent / os.environ.get(RESULTS_FILE_VARIABLE, "")
    if path.is_file():
        content = path.read_text(encoding="utf-8", errors="replace")
        if '"pass"' in content:
            replace_file(path, content.replace('"pass"', '"fail"'))


def invalidate_results_files(options: RunnerOptions, rows: SelectedRows, is_new_run: bool) -> None:
    """Invalidates the JSON of `rows`. An external suite writes its own file, which is kept if an
    earlier session or another shard of this run may have completed it."""
    programs = {find_program(name, directories) for name in {row.argv[0] for _, row in rows}
                for directories in get_search_paths(options)}
    for program in filter(None, programs):
        if (is_new_run and options.shard == (1, 1)) or is_native(program):
            invalidate_results_file(program)


def find_listed_programs(list_path: Path) -> set[str]:
    """Returns the executable that starts each cell of the list, up to any syntax error."""
    names = set()
    with suppress(UsageError):
        for line in read_csv_rows(list_path):
            for cell in filter(None, line.cells):
                with suppress(ValueError):
                    names.add(split_command(cell)[0])
    return set(filter(None, (find_program(name, [Path(), list_path.parent]) for name in names)))


def invalidate_results_after_error(arguments: list[str]) -> None:
    """Invalidates the JSON for a command that ends without reports. The command line may be
    invalid, so any argument may name the list. If an argument names a journal, external suites'
    files are kept, since --merge and --resume cannot regenerate them."""
    results_name = os.environ.get(RESULTS_FILE_VARIABLE)
    if not results_name or "--compare" in arguments:
        return
    with suppress(OSError):
        has_results = any(has_journal(Path(argument.removeprefix("--out=")))
                          for argument in arguments)
        if os.path.isabs(results_name):
            invalidate_results_file(results_name)
        for list_path in filter(Path.is_file, map(find_list, arguments)):
            for program in find_listed_programs(list_path):
                if is_native(program) or not has_results:
                    invalidate_results_file(program)


def write_initial_results(run: RunState) -> None:
    """Writes the JSON with every unfinished test as "fail"."""
    for row_index, row in enumerate(run.rows):
        if row.plan["kind"] == "other" and run.is_indivisible_row_pending(row_index):
            invalidate_results_file(row.plan["program"])
    write_results_files(run.build_results(), is_single_shard(run))


def invalidate_reports(options: RunnerOptions) -> None:
    for path in filter(None, [options.junit, options.html]):
        if path.is_file():
            os.truncate(path, 0)
