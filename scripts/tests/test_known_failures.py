"""What a baseline and --compare accept as the same failure and coverage, on hand-made journals."""

import random
from fnmatch import fnmatchcase

import pytest

from journal_helpers import (make_case, make_row, make_skipped_case, make_violation, make_warning,
                             report_rows, run_runner, write_journal)
from runner.incidents import make_failure_record
from runner.wildcards import get_bit_indices, match_patterns
from runner_helpers import SCRIPTS

HEADER = "suite,case,rule,max_count,max_error,reason,severity,widths,fingerprint,settings\n"
VERSION_1_HEADER = "suite,case,rule,max_count,max_error,reason\n"
SIN = make_case("sin.float", make_violation())
DOUBLE = make_case("fabs.double")
HALF = make_skipped_case("fabs.half")
RECORDED = [make_row(SIN, DOUBLE, HALF), make_row(make_case("1D.R_FLOAT"), suite="test_images")]


def make_sin_row(**fields):
    return make_row(make_case("sin.float", make_violation(**fields)), DOUBLE, HALF)


def check_against_baseline(directory, old_rows, new_rows, *options, shard=(1, 1)):
    report_rows(directory, old_rows, "--write-baseline", directory / "known.csv", *options)
    return report_rows(directory, new_rows, "--baseline", directory / "known.csv", *options,
                       shard=shard)


def compare_rows(directory, old_rows, new_rows, *options):
    return run_runner("--compare", write_journal(directory / "old", *old_rows),
                      write_journal(directory / "new", *new_rows), *options)


def check_against_text(directory, text, rows, shard=(1, 1)):
    (directory / "known.csv").write_text(text)
    return report_rows(directory, rows, "--baseline", directory / "known.csv", shard=shard)


both_checks = pytest.mark.parametrize("check", [check_against_baseline, compare_rows])


@both_checks
@pytest.mark.parametrize("rows", [
    RECORDED,
    [make_row(SIN, DOUBLE), make_row(SIN, make_skipped_case("fabs.double"), device_type="GPU")],
    [make_row(SIN), make_row(make_case("sin.float", make_violation(fingerprint=7)), widths=[1, 4])],
    [make_row({**make_failure_record("sin.float", "crash", "crash", "signal 11"), "end_tile": 4})],
    [make_row(make_case("sin.float", make_violation("build", inputs=[], count=1), inputs=0))],
], ids=["plain", "two devices", "two rows", "crash", "build"])
def test_a_run_matches_its_own_record(tmp_path, check, rows):
    assert check(tmp_path, rows, rows).status == 0


@both_checks
@pytest.mark.parametrize("row, message", [
    (make_sin_row(fingerprint=0x4321), "other inputs or results"),
    (make_sin_row(fingerprint=0x4321, count=3), "other inputs or results"),
    (make_sin_row(widths=[1, 4, 8]), "widths 1+4+8, and"),
    (make_row(make_case("sin.float", make_violation(fingerprint=1, count=103), inputs=5000),
              DOUBLE), "103 inputs, and"),
    (make_row(SIN, DOUBLE, seed=5), "it ran at seed=5, and"),
    (make_row(SIN, DOUBLE, denorms_are_zero=True), "it ran at denorms_are_zero=true, and"),
    (make_row(SIN, DOUBLE, sample_size=1 << 20), "it ran at sample_size=1048576, and"),
], ids=["results", "fewer", "widths", "more with more inputs", "seed", "flushing", "sample"])
def test_another_failure_of_a_known_rule_is_a_regression(tmp_path, check, row, message):
    result = check(tmp_path, RECORDED, [row, RECORDED[1]])
    assert result.status == 1 and message in result.text


@both_checks
@pytest.mark.parametrize("rows, message", [
    ([make_row(SIN, make_skipped_case("fabs.double")), RECORDED[1]], "it is now skipped"),
    ([RECORDED[0], make_row(make_skipped_case("1D.R_FLOAT"), suite="test_images")], "now skipped"),
    ([make_row(SIN, unfinished=["fabs.double"]), RECORDED[1]], "unfinished"),
    ([make_row(make_case("sin.float"), DOUBLE, widths=[2]), RECORDED[1]], "at run_widths=2, and"),
    ([make_row(make_case("sin.float"), DOUBLE, sample_size=0), RECORDED[1]], "at sample_size=0"),
    ([make_row(SIN, DOUBLE, arguments=["--only", "0:1"]), RECORDED[1]], "only a part of it ran"),
    ([make_row(SIN, DOUBLE, capabilities=[]), RECORDED[1]], "has lost float:CL_FP_DENORM"),
], ids=["doubles", "image format", "unfinished", "widths", "inputs", "one input", "subnormals"])
def test_lost_coverage_is_a_regression(tmp_path, check, rows, message):
    result = check(tmp_path, RECORDED, rows)
    assert result.status == 1 and message in result.text
    assert "no longer violates" not in result.text


@pytest.mark.parametrize("old_rows, new_rows", [
    (RECORDED, RECORDED[:1]), (RECORDED, [make_row(DOUBLE), RECORDED[1]]),
    ([make_row(DOUBLE), make_row(DOUBLE, widths=[1])], [make_row(DOUBLE, widths=[1])]),
    ([make_row(DOUBLE), make_row(DOUBLE, compilation="spir-v")], [make_row(DOUBLE)]),
], ids=["suite", "case", "wider row", "other mode"])
def test_a_subset_matches_a_baseline_but_regresses_in_a_comparison(tmp_path, old_rows, new_rows):
    assert check_against_baseline(tmp_path, old_rows, new_rows).status == 0
    assert compare_rows(tmp_path, old_rows, new_rows).status == 1


@both_checks
def test_a_skip_of_a_case_that_never_ran_is_no_loss(tmp_path, check):
    assert check(tmp_path, [make_row(DOUBLE)], [make_row(DOUBLE, HALF)]).status == 0


@both_checks
def test_a_pass_at_other_settings_names_them_and_is_no_fix(tmp_path, check):
    result = check(tmp_path, [make_row(SIN)], [make_row(make_case("sin.float"), seed=5)])
    assert result.status == 0 and "it ran at seed=5" in result.text
    assert "no longer violates" not in result.text


@both_checks
@pytest.mark.parametrize("record", [
    make_failure_record("(row)", "fail", "start", "there is no test sine"),
    make_failure_record("(row)", "crash", "crash", "no case repeats it"),
    make_case("sin.float", make_violation("no-input", inputs=[], count=1), inputs=0),
    make_case("sin.float", make_violation("api", inputs=[], cause="device_lost")),
    make_case("sin.float", verdict="fail"),
], ids=["start", "unattributed", "no input", "lost device", "no cause"])
def test_what_did_not_run_is_never_known(tmp_path, check, record):
    rows = [make_row(DOUBLE, record)]
    assert check(tmp_path, rows, rows).status == 1
    rules = "start", "crash", "no-input", "api", "unexplained"
    text = HEADER + "".join(f"test_math,*,{rule},99,,any\n" for rule in rules)
    assert check_against_text(tmp_path, text, rows).status == 1


@both_checks
def test_a_known_failure_does_not_pass_the_cases_that_it_stopped(tmp_path, check):
    stopped = make_case("tan.float", verdict="unfinished", next_tile=0, inputs=0)
    rows = [make_row(SIN, stopped)]
    assert check(tmp_path, rows, rows).status == 1


@both_checks
def test_strict_warnings_can_be_known_but_not_as_failures(tmp_path, check):
    def make_rows(*violations):
        return [make_row(make_case("log.float", *violations))]

    warning = make_warning("exact")
    assert check(tmp_path, make_rows(), make_rows(warning)).status == 0
    assert check(tmp_path, make_rows(), make_rows(warning), "--strict").status == 1
    assert check(tmp_path, make_rows(warning), make_rows(warning), "--strict").status == 0
    assert check(tmp_path, make_rows(warning), make_rows(make_violation()), "--strict").status == 1


def test_version_1_journals_are_compared_by_count_though_the_search_adds_inputs(tmp_path):
    old = SCRIPTS / "tests/released/version_1/finished/journal.jsonl"
    result = run_runner("--compare", old, old)
    assert result.status == 0 and "no fingerprints" in result.text
    (tmp_path / "journal.jsonl").write_text(old.read_text().replace(
        '"count":39,', '"count":103,').replace('"inputs":299008', '"inputs":311296'))
    result = run_runner("--compare", old, tmp_path)
    assert result.status == 1 and "103 inputs, and the old run had 39" in result.text


def test_a_comparison_that_checks_nothing_does_not_pass(tmp_path):
    assert compare_rows(tmp_path, [make_row(HALF)], [make_row(HALF)]).status == 3


def test_fingerprints_of_partial_results_add_modulo_2_to_the_64(tmp_path):
    first = make_case("sin.float", make_violation(fingerprint=(1 << 64) - 1, count=4, widths=[1]),
                      next_tile=2, end_tile=2)
    second = make_case("sin.float", make_violation(fingerprint=0x1235, count=6, widths=[4]),
                       first_tile=2)
    assert check_against_baseline(tmp_path, [make_row(SIN)], [make_row(first, second)]).status == 0


@pytest.mark.parametrize("count, status, message", [
    (4, 3, "--merge the shards"), (11, 1, "11 inputs, and the baseline allows 10")])
def test_a_shard_never_passes_a_part_of_a_failure(tmp_path, count, status, message):
    part = make_case("sin.float", make_violation(fingerprint=1, count=count), next_tile=2,
                     end_tile=2)
    result = check_against_baseline(tmp_path, [make_row(SIN)], [make_row(part)], shard=(1, 2))
    assert result.status == status and message in result.text and "PASSED" not in result.text


@pytest.mark.parametrize("entries, status, message", [
    ("test_math,s?n.*,exact,10,,why,,,,seed=0", 0, "1 known"),
    ("test_math,s?n.*,exact,10,,why", 0, "Entries with no settings"),
    ("test_math,s?n.*,exact,9,,why", 1, "10 inputs, and the baseline allows 9"),
    ("test_math,s?n.*,exact,10,,why,,1+2", 1, "widths 1+4, and the baseline allows 1+2"),
    ("test_math,s?n.*,exact,10,,why,,,,seed=1", 1, "the baseline allows seed=1"),
    ("test_math,*,exact,1,,why,,,,seed=1\ntest_math,*,exact,10,,why,,,,seed=0", 0, "1 known"),
    ("test_math,*,exact,,,a,,,fp:0000000000000001\ntest_math,*,exact,,,b,,,fp:0000000000001234", 0,
     "1 known"),
    ("test_math,*,exact,99,,why\ntest_math,sin.float,exact,9,,why", 1, "the baseline allows 9"),
    ("test_math,*,exact,10,,why\ntest_math,f*,exact,9,,why", 0, "f* no longer violates exact"),
    ("test_math,*,exact,,5,why", 1, "caps only an error"),
])
def test_an_entry_can_be_widened_manually(tmp_path, entries, status, message):
    result = check_against_text(tmp_path, HEADER + entries, RECORDED)
    assert result.status == status and message in result.text


def test_a_version_1_baseline_matches_by_caps_and_says_so(tmp_path):
    text = VERSION_1_HEADER + "test_math,sin.float,exact,10,,why\n"
    result = check_against_text(tmp_path, text, RECORDED)
    assert result.status == 0 and "caps alone" in result.text and "--write-baseline" in result.text
    assert check_against_text(tmp_path, text, [make_sin_row(count=11)]).status == 1
    skipped = [make_row(make_skipped_case("sin.float"), DOUBLE)]
    assert check_against_text(tmp_path, text, skipped).status == 1


def test_wildcards_match_as_fnmatch_does():
    rng = random.Random(1)
    names = ["".join(rng.choices("ab.", k=rng.randrange(7))) for _ in range(60)]
    tokens = ["a", "b", ".", "*", "*", "?", "[ab]", "[!a]"]
    patterns = ["".join(rng.choices(tokens, k=rng.randrange(1, 8))) for _ in range(2000)]
    matches = match_patterns(patterns, names)
    assert 0 < sum(map(bool, matches.values())) < len(matches)
    for pattern in patterns:
        assert set(get_bit_indices(matches[pattern])) == {
            index for index, name in enumerate(names) if fnmatchcase(name, pattern)}, pattern
