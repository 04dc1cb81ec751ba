"""Warnings, the exit status and the report files, on hand-made journals."""

import json
import os
from xml.etree import ElementTree

import pytest

from journal_helpers import (make_case, make_row, make_skipped_case, make_violation, make_warning,
                             report_rows)
from runner.errors import UsageError
from runner.csv_reader import read_csv_rows

UNATTRIBUTED_WARNING = {"event": "end", "case": "(row)", "first_tile": 0, "verdict": "warning",
                        "warnings": [{"rule": "device-lost", "count": 1, "reason": "it was reset"}]}
WARNING_ROW = make_row(
    make_case("log.float", make_warning()), make_case("fabs.float"), make_skipped_case("fabs.half"),
    make_case("max.float", make_warning("exact", blocks_certification=True)), UNATTRIBUTED_WARNING)


def test_warnings_are_counted_and_shown_and_do_not_fail_the_run(tmp_path):
    result = report_rows(tmp_path, [WARNING_ROW], "--junit", tmp_path / "junit.xml")
    assert result.status == 0
    for text in result.text, next(tmp_path.glob("out/*.log")).read_text():
        assert "Warnings that block certification: 1\n  test_math max.float: exact (clauses" in text
        assert ("Warnings: 2\n  test_math log.float: prescribed-flushed (clauses conflict)\n"
                "  test_math (row): device-lost (it was reset)\n") in text
        assert "PASSED\nCases: 1 skip, 1 pass, 3 warning\n" in text
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("failures", "errors", "skipped")] == ["0", "0", "1"]
    assert suite.find("properties/property").get("value") == "3"
    assert suite.find("testcase[@name='max.float']/properties/property").get("value") == (
        "exact (warning: clauses conflict; blocks certification)")
    assert "it was reset" in suite.find("testcase[@name='(row)']/system-out").text


@pytest.mark.parametrize("options, status, verdict", [([], 0, "pass"), (["--strict"], 1, "fail")])
def test_strict_turns_warnings_into_failures(tmp_path, monkeypatch, options, status, verdict):
    monkeypatch.setenv("CL_CONFORMANCE_RESULTS_FILENAME", str(tmp_path / "results.json"))
    result = report_rows(tmp_path, [WARNING_ROW], "--junit", tmp_path / "junit.xml", *options)
    assert result.status == status
    assert json.loads((tmp_path / "results.json").read_text())["results"]["log"] == verdict
    assert len(ElementTree.parse(tmp_path / "junit.xml").findall(".//failure")) == 3 * status


@pytest.mark.parametrize("rows", [
    [make_row(make_skipped_case("fabs.half"))],
    [make_row()],
    [make_row(make_skipped_case("fabs.half"), UNATTRIBUTED_WARNING)],
    [make_row(make_case("fabs.half")), make_row(make_skipped_case("fabs.half"), device_type="GPU")],
])
def test_a_run_that_checks_nothing_on_a_device_does_not_pass(tmp_path, rows):
    result = report_rows(tmp_path, rows)
    assert result.status == 3 and "INCOMPLETE (no case was checked)\nCases" in result.text


def test_a_shard_that_checks_nothing_leaves_the_outcome_to_the_merge(tmp_path):
    result = report_rows(tmp_path, [make_row(make_skipped_case("fabs.half"))], shard=(1, 2))
    assert result.status == 0 and "--merge decides" in result.text and "PASSED" not in result.text


@pytest.mark.parametrize("case", [
    make_case("a.float", make_violation(), verdict="pass"), make_case("a.float", verdict="fail"),
    make_case("a.float", verdict="unfinished"), make_case("a.float", end_tile=2, next_tile=2)])
def test_a_contradictory_or_incomplete_record_fails_the_run(tmp_path, case):
    result = report_rows(tmp_path, [make_row(make_case("b.float"), case)])
    assert result.status == 1 and "PASSED" not in result.text


def test_the_log_lists_the_failures_that_the_console_omits(tmp_path):
    row = make_row(*(make_case(f"f{index}.float", make_violation()) for index in range(60)))
    assert "f59.float" not in report_rows(tmp_path, [row]).text
    assert "test_math f59.float: exact" in next(tmp_path.glob("out/*.log")).read_text()


@pytest.mark.parametrize("make_link", [os.symlink, os.link])
@pytest.mark.parametrize("option", ["--junit", "--html", "--write-baseline"])
def test_a_rewritten_file_keeps_its_links_and_permissions(tmp_path, option, make_link):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("suite,case,rule,max_count,max_error,reason\n")
    target.chmod(0o640)
    make_link(target, link)
    report_rows(tmp_path, [make_row(make_case("a.float", make_violation()))], option, link)
    assert link.samefile(target) and "a.float" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o640
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "out", "target"]


@pytest.mark.parametrize("line, line_count, message", [
    ("a,b\n", 4_000_000, "more than 2,000,000 lines"), ("#\n", 250_001, "more than 250,000 rows"),
    ("a," * 100_000 + "\n", 51, "5,000,000 cells"), ("," * (1 << 20) + "a", 1, ":1: the row is"),
], ids=["lines", "rows", "cells", "row length"])
def test_a_table_past_a_limit_is_rejected(tmp_path, line, line_count, message):
    (tmp_path / "table.csv").write_text(line * line_count)
    with pytest.raises(UsageError, match=message):
        list(read_csv_rows(tmp_path / "table.csv"))


def test_a_number_sign_starts_a_comment_only_at_the_start_of_a_row(tmp_path):
    (tmp_path / "table.csv").write_text('# a "note\n"# b, c",,\na,"see\n#12"\n"#2",b,,\n')
    assert [line.cells for line in read_csv_rows(tmp_path / "table.csv")] == [
        ["a", "see\n#12"], ["#2", "b"]]
