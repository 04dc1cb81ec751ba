"""Reading and rewriting baseline files, on hand-made journals."""

import csv
import io

import pytest

from journal_helpers import make_case, make_row, make_skipped_case, make_violation, report_rows
from runner.baseline_file import read_baseline
from runner.incidents import make_failure_record

SIN = make_case("sin.float", make_violation(fingerprint=0x1234567890123456))
EXP = make_case("exp.double", make_violation("error-limit", fingerprint=0x12e45), error=9.25)
FULL_RUN = [make_row(SIN, EXP, make_case("fabs.float"))]


@pytest.fixture
def path(tmp_path):
    """A baseline of FULL_RUN."""
    report_rows(tmp_path, FULL_RUN, "--write-baseline", tmp_path / "known.csv")
    return tmp_path / "known.csv"


def rewrite_baseline(path, rows, *options, shard=(1, 1)):
    return report_rows(path.parent, rows, "--write-baseline", path, *options, shard=shard)


def check_baseline(path, rows):
    return report_rows(path.parent, rows, "--baseline", path)


def edit_file(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def save_as_spreadsheet(text, delimiter=",", quoting=csv.QUOTE_MINIMAL, decimal_mark="."):
    """Pads each row, and rounds each number to 15 digits."""
    def format_cell(cell):
        try:
            return f"{float(cell):.15g}".replace(".", decimal_mark)
        except ValueError:
            return cell

    output = io.StringIO()
    csv.writer(output, delimiter=delimiter, quoting=quoting).writerows(
        [*map(format_cell, row), *[""] * (14 - len(row))] for row in csv.reader(text.splitlines()))
    return "\ufeff" + output.getvalue()


@pytest.mark.parametrize("options", [
    {}, {"delimiter": ";", "decimal_mark": ","}, {"delimiter": "\t"}, {"quoting": csv.QUOTE_ALL}])
def test_a_baseline_survives_a_spreadsheet_and_a_rewrite_after_it(path, options):
    edit_file(path, "test_math,exp", "# Filed, and not fixed\ntest_math,exp")
    path.write_bytes(save_as_spreadsheet(path.read_text(), **options).encode())
    for _ in range(2):
        assert check_baseline(path, FULL_RUN).status == 0
        assert check_baseline(path, [make_row(SIN, make_skipped_case("fabs.float"))]).status == 1
        rewrite_baseline(path, FULL_RUN)
    content = path.read_bytes().decode()
    assert content.startswith("\ufeff") and content.count("\r\n") == content.count("\n") == 8
    assert "# Filed" in content and "and not fixed" in content


@pytest.mark.parametrize("old, new, message", [
    ("version 2", "version 3", ":1: this is version 3"),
    (",fingerprint", ",print", ":2: a version 2 header also needs the columns fingerprint"),
    ("fp:1234567890123456", "1.23457E+15", ':3: fingerprint is "1.23457E+15"'),
    (",1+4,", ",04-Jan,", ':3: widths is "04-Jan"'),
    ("sample_size=65536", "sample_size=many", ":3: settings is"),
    (",failure,", ",high,", ':3: severity is "high"'),
    ("exact,10,", 'exact,"1,000",', ':3: max_count is "1,000"'),
    ("test_math,exp", "test_math,cos.float,exact,,,why\ntest_math,exp", ":4: give a max_count"),
    ("{exp}", "exp", "the case of a (checked) row"),
    ("{exp}{.double}", "{%s}{%s}" % ("a " * 800, ".b " * 800), "more than 500,000 checked cases"),
], ids=range(10))
def test_a_bad_baseline_is_rejected_with_its_line(path, old, new, message):
    edit_file(path, old, new)
    result = check_baseline(path, FULL_RUN)
    assert result.status == 255 and message in result.text


def test_rewriting_changes_only_what_the_run_outdates(path):
    edit_file(path, "version 2\n", "version 2\n# Owned by the compiler team\nNightly\n")
    edit_file(path, ",settings\n", ",settings,Owner\n\n# A \"lone quote\n")
    edit_file(path, "gives 0x1p+0 for 0x1p+0,", "caf\xe9\xa0bug,GFX-12")
    edit_file(path, "\ntest_math,exp", ",Ann\ntest_math,t?n.*,exact,50,,widened,,,,,,Bo\n"
              "test_math,cos.float,exact,50,,capped,,,,,,\ntest_half,a.half,exact,5,,absent,,,,,,\n"
              "test_math,exp")
    before = path.read_text().splitlines()
    rows = [make_row(make_case("sin.float", make_violation(fingerprint=7)), make_case("exp.double"),
                     *(make_case(name, make_violation()) for name in ("tan.float", "cos.float")))]
    rewrite_baseline(path, rows)
    after = [line.rstrip(",") for line in path.read_text().splitlines()]
    expected = [line.rstrip(",").replace("1234567890123456", "0000000000000007") for line in before
                if "error-limit" not in line]
    assert after[:-1] == expected and "{cos tan}{.float},(checked)" in after[-1]
    assert check_baseline(path, rows).status == 0


@pytest.mark.parametrize("rows, shard, message", [
    (FULL_RUN, (1, 2), "it is one shard"),
    ([make_row(make_case("sin.float"), widths=[2])], (1, 1), "it ran at run_widths=2"),
    ([make_row(make_case("sin.float"), sample_size=0)], (1, 1), "it ran at sample_size=0"),
    ([make_row(EXP, unfinished=["sin.float"])], (1, 1), "sin.float: it is unfinished"),
    ([make_row(SIN, make_skipped_case("exp.double"))], (1, 1), "exp.double: it is now skipped"),
])
def test_a_partial_run_is_rejected_and_the_other_reports_are_written(path, rows, shard, message):
    before = path.read_bytes()
    result = rewrite_baseline(path, rows, "--junit", path.with_name("junit.xml"), shard=shard)
    assert result.status == 255 and message in result.text
    assert path.read_bytes() == before and path.with_name("junit.xml").exists()


def test_a_new_file_accepts_a_lost_feature_and_takes_the_old_reasons(path):
    edit_file(path, "gives 0x1p+0 for 0x1p+0", "kept")
    rows = [make_row(SIN, make_skipped_case("exp.double"), capabilities=[])]
    rewrite_baseline(path.with_name("new.csv"), rows, "--baseline", path)
    assert check_baseline(path.with_name("new.csv"), rows).status == 0
    assert [entry.reason for entry in read_baseline(path.with_name("new.csv")).get_entries()] == [
        "kept"]


def test_one_file_holds_a_case_at_two_settings(path):
    deeper = [make_row(make_case("sin.float", make_violation(count=99)), sample_size=1 << 20)]
    rewrite_baseline(path, deeper)
    for rows in FULL_RUN, deeper:
        rewrite_baseline(path, rows)
        result = check_baseline(path, rows)
        assert result.status == 0 and "Notes on the baseline" not in result.text
    assert len(read_baseline(path).get_entries()) == 3


def test_what_did_not_run_is_not_written(tmp_path):
    part = make_case("cos.float", make_violation(), next_tile=1, verdict="unfinished")
    result = rewrite_baseline(
        tmp_path / "new.csv",
        [make_row(SIN, part, make_failure_record("(row)", "fail", "start", "no test"))])
    assert result.status == 1 and result.text.count("Not written to") == 2
    text = (tmp_path / "new.csv").read_text()
    assert "sin.float" in text and "cos" not in text and "(row)" not in text


def test_a_crash_does_not_delete_the_entries_of_its_case(path):
    rewrite_baseline(path, [make_row({**make_failure_record("sin.float", "crash", "crash", "=1+1"),
                                      "end_tile": 4})])
    assert check_baseline(path, FULL_RUN).status == 0
    assert "sin.float,crash,1,,'=1+1," in path.read_text()


@pytest.mark.parametrize("rule, fields", [("no-input", {}), ("api", {"cause": "device_lost"})])
def test_a_case_that_checked_nothing_keeps_its_entries(path, rule, fields):
    before = path.read_text()
    failure = make_violation(rule, inputs=[], **fields)
    rewrite_baseline(path, [make_row(make_case("sin.float", failure, inputs=0))])
    assert path.read_text() == before


def test_rewriting_upgrades_version_1_as_its_cases_run(path):
    path.write_text("Plumbline baseline version 1\nsuite,case,rule,max_count,max_error,reason,"
                    "Severity\ntest_math,sin.float,exact,50,,=1+1,high\n"
                    "test_math,exp.double,error-limit,50,,later\ntest_math,(row),start,1,,typo\n")
    rewrite_baseline(path, [make_row(SIN)])
    assert "upgrades them (1 of 2)" in check_baseline(path, FULL_RUN).text
    rewrite_baseline(path, FULL_RUN)
    assert "Notes on the baseline" not in check_baseline(path, FULL_RUN).text
    title, _, sin, exp, *_ = path.read_text().splitlines()
    assert title == "Plumbline baseline version 2"
    assert sin.startswith("test_math,sin.float,exact,10,,'=1+1,high,,failure,1+4,fp:1234567890")
    assert exp.startswith("test_math,exp.double,error-limit,10,9.26,later,")


@pytest.mark.parametrize("violations", [[], [make_violation(count=5, widths=[1])]])
def test_a_run_at_one_width_does_not_narrow_a_version_1_entry(path, violations):
    path.write_text("suite,case,rule,max_count,max_error,reason\ntest_math,sin.float,exact,10,,a")
    rewrite_baseline(path, [make_row(make_case("sin.float", *violations), widths=[1])])
    assert check_baseline(path, [make_row(SIN)]).status == 0
    changed = make_case("sin.float", make_violation(count=5, widths=[1], fingerprint=1))
    assert check_baseline(path, [make_row(changed, widths=[1])]).status == len(violations)
