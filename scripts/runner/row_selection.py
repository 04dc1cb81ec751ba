"""Selects a list's rows by device type and by the command line's filters."""

import difflib

from runner.errors import UsageError
from runner.options import RunnerOptions
from runner.output import print_line
from runner.test_list import ListRow, read_list

SelectedRows = list[tuple[str, ListRow]]


def matches_filter(row: ListRow, text: str) -> bool:
    return text in row.label or text in row.command


def select_rows(options: RunnerOptions) -> SelectedRows:
    """Returns each selected row with the device type to run it on."""
    listed_rows = read_list(options.list_path)
    rows = [(device_type, row) for device_type in options.device_types
            for row in listed_rows if row.device_type in (None, device_type)]
    if not rows:
        raise UsageError(f"every row of {options.list_path} is for another device type")
    for text in options.filters:
        if not any(matches_filter(row, text) for _, row in rows):
            closest_labels = difflib.get_close_matches(text, [row.label for _, row in rows], 1,
                                                       cutoff=0)
            raise UsageError(
                f'no row of {options.list_path} contains "{text}"; '
                f'did you mean "{closest_labels[0]}"?')
    selected = {row for row in listed_rows
                for text in options.filters or [""] if matches_filter(row, text)}
    for row in listed_rows:
        if row in selected and row.device_type not in (None, *options.device_types):
            print_line(
                f'{row.location}: skipping "{row.label}", which is only for {row.device_type}')
    return [(device_type, row) for device_type, row in rows if row in selected]
