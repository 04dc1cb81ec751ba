"""Reads CSV files, including the variants that spreadsheets and text editors save."""

import codecs
import csv
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from runner.errors import UsageError

MAX_FILE_BYTES = 16 << 20
# A spreadsheet may save all of its 2^20 rows, though most are empty.
MAX_LINE_COUNT = 2_000_000
MAX_ROW_COUNT = 250_000
MAX_CELL_COUNT = 5_000_000
MAX_ROW_LENGTH = 1 << 20


@dataclass(frozen=True)
class CsvRow:
    """A row, without its trailing empty cells. A comment has no cells."""
    location: str
    cells: list[str]
    has_delimiter: bool
    text: str

    def make_error(self, cause: object) -> UsageError:
        return UsageError(f"{self.location}: {cause}")


def read_content(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
        if len(content) > max_bytes:
            raise UsageError(f"{path} is larger than {max_bytes >> 20} MiB")
        content.decode("utf-8")
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}:{line}: this is not UTF-8; save the file as UTF-8") from error
    if b"\0" in content:
        raise UsageError(f"{path}:1: this is not text; save the file as UTF-8")
    if max(content.count(b"\n"), content.count(b"\r")) > MAX_LINE_COUNT:
        raise UsageError(f"{path} has more than {MAX_LINE_COUNT:,} lines")
    return content


class CsvFile:
    def __init__(self, path: Path, max_bytes: int = MAX_FILE_BYTES) -> None:
        self.path = path
        self.content = read_content(path, max_bytes)
        self.has_byte_order_mark = self.content.startswith(codecs.BOM_UTF8)
        self.newline = "\r\n" if b"\r\n" in self.content else "\n"
        self.delimiter = max(",;\t", key=lambda delimiter: sum(
            delimiter in line for line in self.open_text() if not line.lstrip().startswith("#")))

    def open_text(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.content), encoding="utf-8-sig")

    def parse_row(self, location: str, first_line: str, lines: Iterator[tuple[int, str]]) -> CsvRow:
        """Parses first_line, and consumes further `lines` while a quoted cell continues."""
        row_lines = []

        def get_row_lines() -> Iterator[str]:
            line, length = first_line, len(first_line)
            while line and length <= MAX_ROW_LENGTH:
                row_lines.append(line)
                yield line
                _, line = next(lines, (0, ""))
                length += len(line)
            raise csv.Error(f"the row is longer than {MAX_ROW_LENGTH:,} characters" if line else
                            "a quote is never closed")

        try:
            raw_cells = next(csv.reader(get_row_lines(), delimiter=self.delimiter,
                                        skipinitialspace=True))
        except csv.Error as error:
            raise UsageError(f"{location}: {error}") from error
        # An unclosed quote may also end at a later row's opening quote, and so swallow that row.
        if len(row_lines) > 1 and "".join(row_lines).count('"') % 2:
            raise UsageError(f"{location}: a quote is never closed")
        cells = [cell.strip() for cell in raw_cells]
        while cells and not cells[-1]:
            cells.pop()
        filled = list(filter(None, cells))
        is_comment = len(filled) == 1 and filled[0].startswith("#")
        return CsvRow(location, [] if is_comment else cells, len(raw_cells) > 1,
                      "".join(row_lines).removesuffix("\n"))

    def read_lines(self) -> Iterator[CsvRow]:
        """Yields every row, including comments and the first of each sequence of empty rows."""
        lines = enumerate(self.open_text(), start=1)
        row_count = cell_count = 0
        follows_empty_row = False
        for line_number, text in lines:
            is_empty = not text.strip(f"{self.delimiter} \t\n")
            if is_empty and follows_empty_row:
                continue
            follows_empty_row = is_empty
            location = f"{self.path}:{line_number}"
            # A comment may hold a lone quote, so the csv module must not see it.
            line = (CsvRow(location, [], False, text.removesuffix("\n"))
                    if text.lstrip().startswith("#") else self.parse_row(location, text, lines))
            row_count += not is_empty
            cell_count += len(line.cells)
            if row_count > MAX_ROW_COUNT or cell_count > MAX_CELL_COUNT:
                raise line.make_error(f"the file has more than {MAX_ROW_COUNT:,} rows or "
                                      f"{MAX_CELL_COUNT:,} cells")
            yield line


def read_csv_rows(path: Path) -> Iterator[CsvRow]:
    """Yields the rows that are neither empty nor comments."""
    return (line for line in CsvFile(path).read_lines() if line.cells)
