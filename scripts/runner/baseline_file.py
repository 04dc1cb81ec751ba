"""Reads and writes baseline files, preserving comments and extra columns."""

import csv
import io
import itertools
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Iterator, Optional, Union

from runner.baseline_entries import BaselineEntry
from runner.case_runs import Settings, format_settings, format_widths
from runner.coverage import Coverage, add_coverage
from runner.csv_reader import CsvFile, CsvRow
from runner.errors import UsageError
from runner.files import replace_file
from runner.output import sanitize_text

TITLE_TEXT = "Plumbline baseline version 2"
VERSION_1_COLUMNS = ("suite", "case", "rule", "max_count", "max_error", "reason")
VERSION_2_COLUMNS = ("severity", "widths", "fingerprint", "settings")
COLUMNS = (*VERSION_1_COLUMNS, "bug", *VERSION_2_COLUMNS)
TITLE = re.compile(r"\ufeff?plumbline baseline version ([^\s,;\"]+)", re.IGNORECASE)
FORMULA_STARTS = ("=", "+", "-", "@", "'", "#")
# Without the prefix, a spreadsheet parses some fingerprints as numbers and rounds them.
FINGERPRINT_PREFIX = "fp:"
VERSION_1_FINGERPRINT = "unrecorded"
COVERAGE_RULE = "(checked)"
COVERAGE_CASES = re.compile(r"\{([^{}]+)\}(?:\{([^{}]+)\})?")
SETTING = re.compile(r"(?:sample_size|tile_count)=\d{1,20}|(?!sample_size=|tile_count=)\w+=\S+",
                     re.ASCII)
# This limit keeps a cell within the 32,767 characters that a spreadsheet allows.
MAX_NAMES_IN_BRACES = 200
MAX_FILE_BYTES = 64 << 20
MAX_COVERED_CASE_COUNT = 500_000


@dataclass
class EntryRow:
    cells: dict[str, str]
    entry: BaselineEntry


@dataclass
class CoverageRow:
    cells: dict[str, str]
    keys: list[tuple[str, str]]
    settings: Settings


# A string is a comment or an empty line.
BaselineRow = Union[EntryRow, CoverageRow, str]


@dataclass
class Baseline:
    preamble: list[str] = field(default_factory=list)
    # Each column's key, and its heading as written.
    headings: dict[str, str] = field(default_factory=dict)
    rows: list[BaselineRow] = field(default_factory=list)
    delimiter: str = ","
    newline: Optional[str] = None
    has_byte_order_mark: bool = False

    def get_entries(self) -> list[BaselineEntry]:
        return [row.entry for row in self.rows if isinstance(row, EntryRow)]

    def get_coverage(self) -> Coverage:
        coverage: Coverage = {}
        for row in self.rows:
            if isinstance(row, CoverageRow):
                for key in row.keys:
                    add_coverage(coverage, key, row.settings)
        return coverage


def parse_cap(column: str, text: str) -> Optional[float]:
    # Before three digits, a comma could be a thousands separator.
    number = re.sub(r"^(\d+),(?!\d{3}$)", r"\1.", text) if "," in text else text
    pattern = r"\d{1,20}(\.0{1,2})?" if column == "max_count" else r"inf|\d+(\.\d+)?(e[-+]?\d+)?"
    if text and not re.fullmatch(pattern, number.lower(), re.ASCII):
        raise ValueError(f'{column} is "{text}"; write a plain number, with no separator but a '
                         "decimal point")
    return float(number) if text else None


@lru_cache(maxsize=256)
def parse_widths(text: str) -> frozenset[int]:
    widths = re.sub(r"[.,]0+$", "", text).replace("+", " ").split()
    if not set(widths) <= {"1", "2", "3", "4", "8", "16"}:
        raise ValueError(f'widths is "{text}"; write vector widths joined by "+", such as 1+4')
    return frozenset(map(int, widths))


@lru_cache(maxsize=256)
def parse_settings(text: str) -> Settings:
    assignments = text.lower().split()
    if not all(map(SETTING.fullmatch, assignments)):
        raise ValueError(f'settings is "{text}"; write NAME=VALUE pairs, such as seed=0 '
                         "sample_size=65536")
    return frozenset((name, value) for name, _,
                     value in (assignment.partition("=") for assignment in assignments))


def parse_entry(values: dict[str, str]) -> BaselineEntry:
    for column in "suite", "case", "rule", "reason":
        if not values[column]:
            raise ValueError(f"the {column} is empty")
    count, error = (parse_cap(column, values[column]) for column in ("max_count", "max_error"))
    fingerprint = values["fingerprint"].lower().removeprefix(FINGERPRINT_PREFIX)
    is_version_1 = fingerprint == VERSION_1_FINGERPRINT
    fingerprint = "" if is_version_1 else fingerprint
    if fingerprint and not re.fullmatch("[0-9a-f]{16}", fingerprint):
        raise ValueError(f'fingerprint is "{values["fingerprint"]}"; write {FINGERPRINT_PREFIX} '
                         "and 16 hexadecimal digits, or nothing")
    if values["severity"].lower() not in ("", "failure", "warning"):
        raise ValueError(f'severity is "{values["severity"]}"; write failure, warning or nothing')
    if count is None and error is None and not fingerprint:
        raise ValueError("give a max_count or a max_error, so that it cannot hide a new fault")
    return BaselineEntry(values["suite"], values["case"], values["rule"].lower(),
                         None if count is None else int(count), error, values["reason"],
                         values["severity"].lower(), parse_widths(values["widths"]), fingerprint,
                         parse_settings(values["settings"]), is_version_1)


def parse_covered_cases(text: str, max_case_count: int) -> list[str]:
    """Expands "{a b}{.x .y}" to a.x, a.y, b.x and b.y."""
    match = COVERAGE_CASES.fullmatch(text)
    if not match:
        raise ValueError(f"the case of a {COVERAGE_RULE} row must be like {{sin cos}}{{.float}}")
    tests, suffixes = match[1].split(), (match[2] or "").split() or [""]
    if len(tests) * len(suffixes) > max_case_count:
        raise ValueError(f"the file lists more than {MAX_COVERED_CASE_COUNT:,} checked cases")
    return [test + suffix for test in tests for suffix in suffixes]


def parse_row(cells: dict[str, str], max_case_count: int) -> Union[EntryRow, CoverageRow]:
    values = {column: cells.get(column, "").removeprefix("'") for column in COLUMNS}
    if values["rule"].lower() != COVERAGE_RULE:
        return EntryRow(cells, parse_entry(values))
    names = parse_covered_cases(values["case"], max_case_count)
    return CoverageRow(cells, [(values["suite"], name) for name in names],
                       parse_settings(values["settings"]))


def parse_header(csv_row: CsvRow, version: str) -> Optional[dict[str, str]]:
    """If the line is a header, returns each column's key and heading."""
    if "suite" not in map(str.lower, csv_row.cells):
        return None
    names = [re.sub(r"[\s-]+", "_", cell.lower()) for cell in csv_row.cells]
    if not set(VERSION_1_COLUMNS) <= set(names):
        return None
    missing_columns = [column for column in VERSION_2_COLUMNS if column not in names]
    # A deleted column would silently widen every entry.
    if missing_columns and (version == "2" or (not version and "fingerprint" in names)):
        raise csv_row.make_error(
            f"a version 2 header also needs the columns {', '.join(missing_columns)}")
    headings = {}
    occurrences: Counter[str] = Counter()
    for name, heading in zip(names, csv_row.cells):
        if missing_columns and name in VERSION_2_COLUMNS:
            name, heading = f"own_{name}", f"own {heading}"
        occurrences[name] += 1
        headings[name if name and occurrences[name] == 1 else f"{name}#{occurrences[name]}"] = (
            heading)
    return headings


def read_baseline(path: Path) -> Baseline:
    """Parses `path`. Baselines may be concatenated, so a title or a header may repeat."""
    csv_file = CsvFile(path, MAX_FILE_BYTES)
    baseline = Baseline(delimiter=csv_file.delimiter, newline=csv_file.newline,
                        has_byte_order_mark=csv_file.has_byte_order_mark)
    columns: list[str] = []
    version = ""
    is_version_1 = False
    covered_case_count = 0
    for csv_row in csv_file.read_lines():
        first_cell = next(filter(None, csv_row.cells), "#")
        if title := TITLE.match(first_cell):
            version = title[1]
            if version not in ("1", "2"):
                raise csv_row.make_error(f"this is version {version}, and Plumbline reads 1 and 2")
            if not columns:
                baseline.preamble.append(csv_row.text.replace(title[0], TITLE_TEXT, 1))
        elif first_cell.startswith("#") and columns:
            baseline.rows.append(csv_row.text)
        elif first_cell.startswith("#"):
            baseline.preamble.append(csv_row.text)
        elif headings := parse_header(csv_row, version):
            columns, is_version_1 = list(headings), "fingerprint" not in headings
            baseline.headings = {**baseline.headings, **headings}
        elif columns:
            while len(columns) < len(csv_row.cells):
                columns.append(f"#column {len(columns)}")
                baseline.headings.setdefault(columns[-1], "")
            cells = dict(zip(columns, csv_row.cells))
            if is_version_1:
                cells["fingerprint"] = VERSION_1_FINGERPRINT
            try:
                row = parse_row(cells, MAX_COVERED_CASE_COUNT - covered_case_count)
            except ValueError as error:
                raise csv_row.make_error(error) from error
            covered_case_count += len(row.keys) if isinstance(row, CoverageRow) else 0
            baseline.rows.append(row)
        elif any(cell.startswith((COVERAGE_RULE, FINGERPRINT_PREFIX)) for cell in csv_row.cells):
            raise csv_row.make_error(f"this row needs a header above it, with {', '.join(COLUMNS)}")
        else:
            baseline.preamble.append(csv_row.text)
    if not columns:
        raise UsageError(f"{path} has no header row with the columns {', '.join(COLUMNS)}")
    return baseline


def make_entry_row(entry: BaselineEntry, previous: Optional[EntryRow]) -> EntryRow:
    """Formats `entry`, keeping the reason, the bug id and any extra cells of `previous`."""
    values = {column: "" if (value := getattr(entry, column)) is None else str(value)
              for column in (*VERSION_1_COLUMNS, "severity")}
    values.update(widths=format_widths(entry.widths), settings=format_settings(entry.settings),
                  fingerprint=VERSION_1_FINGERPRINT if entry.is_version_1 else
                  entry.fingerprint and FINGERPRINT_PREFIX + entry.fingerprint)
    cells = {column: "'" * value.startswith("'") + sanitize_text(value).strip()
             for column, value in values.items()}
    if previous:
        cells = {**previous.cells, **cells, "reason": previous.cells["reason"]}
    return EntryRow(cells, entry)


def split_names(names: list[str]) -> Iterator[list[str]]:
    for start in range(0, len(names), MAX_NAMES_IN_BRACES):
        yield names[start:start + MAX_NAMES_IN_BRACES]


def make_coverage_rows(coverage: Coverage) -> Iterator[CoverageRow]:
    """Yields one row for each group of tests whose cases have the same suffixes and settings."""
    suffixes = defaultdict(list)
    for (suite, name), records in sorted(coverage.items()):
        test, dot, suffix = name.partition(".")
        for settings in records:
            suffixes[suite, settings, test, dot].append(dot + suffix)
    tests = defaultdict(list)
    for (suite, settings, test, _), group in suffixes.items():
        tests[suite, settings, tuple(group)].append(test)
    for (suite, settings, shared_suffixes), group in tests.items():
        for test_names, case_suffixes in itertools.product(split_names(group),
                                                           split_names(list(shared_suffixes))):
            cases = "".join(f"{{{' '.join(names)}}}"
                            for names in (test_names, case_suffixes) if any(names))
            cells = {"suite": sanitize_text(suite), "case": sanitize_text(cases),
                     "rule": COVERAGE_RULE,
                     "settings": sanitize_text(format_settings(settings))}
            yield CoverageRow(cells, [(suite, test_name + case_suffix) for test_name in test_names
                                      for case_suffix in case_suffixes],
                              settings)


def escape_cell(text: str) -> str:
    value = text.removeprefix("'")
    return f"'{value}" if value.startswith(FORMULA_STARTS) else value


def save_baseline(path: Path, baseline: Baseline) -> None:
    has_title = any(csv_row.lstrip(' \t",;').startswith(TITLE_TEXT)
                    for csv_row in baseline.preamble)
    text = io.StringIO()
    text.write("\ufeff" * baseline.has_byte_order_mark)
    text.writelines(f"{csv_row}\n"
                    for csv_row in [TITLE_TEXT] * (not has_title) + baseline.preamble)
    writer = csv.writer(text, delimiter=baseline.delimiter, lineterminator="\n")
    headings = {**baseline.headings,
                **{column: column for column in COLUMNS if column not in baseline.headings}}
    writer.writerow(headings.values())
    for row in baseline.rows:
        if isinstance(row, str):
            text.write(f"{row}\n")
        else:
            cells = {key: escape_cell(cell) if key in (*VERSION_1_COLUMNS, "settings") else cell
                     for key, cell in row.cells.items()}
            writer.writerow(cells.get(key, "") for key in headings)
    replace_file(path, text.getvalue(), baseline.newline)
