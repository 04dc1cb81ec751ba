"""Reads a list: rows of `Label,command` or `CL_DEVICE_TYPE_X,Label,command`."""

import os
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

from runner.csv_reader import CsvRow, read_csv_rows
from runner.errors import UsageError
from runner.output import print_line

DEVICE_TYPES = tuple(
    f"CL_DEVICE_TYPE_{kind}" for kind in ("DEFAULT", "CPU", "GPU", "ACCELERATOR", "CUSTOM", "ALL")
)
DEFAULT_DEVICE_TYPE = DEVICE_TYPES[0]
HEADINGS = (r"device([ _]?type)?", r"label|(test[ _]?)?name|test|suite",
            r"commands?|command[ _]?line|cmd|executable|path")
MAX_ROW_COUNT = 100000
MAX_CHECKED_WORD_COUNT = 100
COMMAND_WORD = re.compile(r"test_|^(\.\.?|[A-Za-z]:)?[/\\]\w")
RUNNER_DIRECTORY = Path(__file__).resolve().parents[1]
# The shipped lists and suites lie beside the runner in a build or an installation.
SHIPPED_DIRECTORIES = (RUNNER_DIRECTORY, RUNNER_DIRECTORY.parent / "build/test_conformance")


@dataclass(frozen=True)
class ListRow:
    label: str
    command: str
    argv: tuple[str, ...]
    device_type: Optional[str]
    location: str = field(compare=False)


def find_list(name: str) -> Path:
    shipped = [directory / file for directory in SHIPPED_DIRECTORIES
               for file in (name, f"opencl_conformance_tests_{name}.csv")]
    return next(filter(Path.is_file, [Path(name), *shipped]), Path(name))


def split_command(command: str) -> tuple[str, ...]:
    """Splits at spaces outside quotes. No other character is special, and a backslash separates a
    path."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.whitespace += "\N{NO-BREAK SPACE}"
    lexer.commenters = lexer.escape = ""
    program, *arguments = lexer
    return (program.replace("\\", "/"), *arguments)


def make_row(cells: list[str], location: str) -> ListRow:
    device_type = cells[0].upper() if cells[0].upper() in DEVICE_TYPES else None
    fields = cells[1:] if device_type else cells
    if len(fields) != 2 or not fields[1]:
        raise ValueError(
            f"expected Label,command or CL_DEVICE_TYPE_X,Label,command, but found {cells}; "
            "a cell that holds a comma needs quotes"
        )
    return ListRow(" ".join(fields[0].split()), fields[1], split_command(fields[1]), device_type,
                   location)


def has_command(cells: list[str], list_directory: Path) -> bool:
    """Returns whether any word in `cells` is an explicit path, a suite's name or an executable."""
    words = re.findall(r"[^\s,;|\"']+", " ".join(cells))
    paths = (os.path.join(directory, word.replace("\\", "/"))
             for word in words[:MAX_CHECKED_WORD_COUNT] for directory in (Path(), list_directory))
    return (any(map(COMMAND_WORD.search, words))
            or any(os.path.isfile(path) and os.access(path, os.X_OK) for path in paths))


def find_columns(cells: list[str], is_before_rows: bool) -> Optional[list[int]]:
    """Returns a header's column indices: of the device type if present, the label and the command.
    Returns [] for a header without a label column, and None if `cells` is not a header."""
    device, label, command = (
        [index for index, cell in enumerate(cells) if re.fullmatch(heading, cell, re.IGNORECASE)]
        for heading in HEADINGS)
    if command and label:
        return [*device[:1], label[0], command[0]]
    return [] if command and is_before_rows and any(cells[:command[0]]) else None


class ListReader:
    """Classifies each line as a row, a header, a comment, a title or an error. Ignored titles are
    printed."""

    def __init__(self, path: Path) -> None:
        self.directory = path.parent
        self.rows: list[ListRow] = []
        self.columns: list[int] = []
        self.column_count = 0

    def read_line(self, csv_row: CsvRow) -> None:
        filled_indices = [index for index, cell in enumerate(csv_row.cells) if cell]
        cells = csv_row.cells[filled_indices[0]:filled_indices[-1] + 1]
        header = find_columns(csv_row.cells, is_before_rows=not self.rows)
        may_be_title = len(cells) == 1 and not (self.rows and csv_row.has_delimiter)
        if cells[0].startswith("#"):
            if has_command(cells[1:], self.directory):
                raise ValueError(f'the label "{cells[0]}" starts with #; remove the # to run the '
                                 "row, or start the line with # to make it a comment")
            print_line(f'{csv_row.location}: ignoring the comment "{",".join(cells)}"')
        elif header is not None and not has_command(cells, self.directory):
            self.columns, self.column_count = header, filled_indices[-1] + 1
            if not header:
                print_line(f'{csv_row.location}: ignoring the header "{",".join(cells)}"')
        elif may_be_title and not has_command(cells, self.directory):
            print_line(f'{csv_row.location}: ignoring "{cells[0]}", which has no command')
        else:
            # A row's own device type, or a stray comma, shifts its cells from under the header.
            is_shifted = filled_indices[-1] >= self.column_count or (
                len(self.columns) == 2 and cells[0].upper() in DEVICE_TYPES)
            named_cells = [csv_row.cells[column_index]
                           for column_index in self.columns if column_index in filled_indices]
            row_cells = named_cells if named_cells and not is_shifted else cells
            if any("\n" in cell and has_command(cell.split("\n")[index:], self.directory)
                   for index, cell in zip((1, 0), reversed(row_cells))):
                raise ValueError("a quoted cell runs over several rows; close its quote")
            self.rows.append(make_row(row_cells, csv_row.location))


def read_list(path: Path) -> list[ListRow]:
    reader = ListReader(path)
    for count, csv_row in enumerate(read_csv_rows(path), start=1):
        try:
            if count > MAX_ROW_COUNT:
                raise ValueError(f"a list may have at most {MAX_ROW_COUNT} rows")
            reader.read_line(csv_row)
        except ValueError as error:
            raise csv_row.make_error(error) from error
    if not reader.rows:
        raise UsageError(f"{path} has no row of the form Label,command")
    return reader.rows
