"""Baselines, comparisons and reproducers, on PoCL's own faults and on injected ones."""

import re
import subprocess

import pytest

from runner_helpers import CONVERSIONS, SCRIPTS, load_cases, make_faults, run_list
from runner.baseline_file import read_baseline
from suites import DOUBLE_FP_CONFIG, INF_NAN, ROUND_TO_NEAREST, SINGLE_FP_CONFIG

ROW = "-w -1 --inputs 2^16 add.float exp2.float"
WRONG_SUM_AT_ONE = {"r = x + y": "r = x == 1 ? 7 : x + y"}
WRONG_SUM_AT_ONE_AND_THREE = {"r = x + y": "r = x == 1 || (x == 3 && y == 2) ? 7 : x + y"}


def make_exp2_error_edit(ulps):
    return {"r = exp2(x)": f"right = exp2(x), r = x == 0.25f ? right + {ulps} * 0x1p-23f : right"}


@pytest.fixture(scope="module")
def baseline_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("known")
    run_list(directory, ROW, "--out out --write-baseline known.csv",
             make_faults({**WRONG_SUM_AT_ONE, **make_exp2_error_edit(9)}))
    return directory


@pytest.mark.parametrize("edits, status, message", [
    ({**WRONG_SUM_AT_ONE, **make_exp2_error_edit(9)}, 0, "PASSED Math (2 known"),
    (WRONG_SUM_AT_ONE, 0,
     "Unexpected pass: test_bruteforce exp2.float no longer violates error-limit"),
    (WRONG_SUM_AT_ONE_AND_THREE, 1, "inputs, and the baseline allows"),
    (make_exp2_error_edit(20), 1, "(an error of"),
    ({"r = x + y": "r = x == 1 ? -12345 : x + y"}, 1, "exact (other inputs or results"),
    ({"r = x + y": "r = x == 1 && y == 2 ? 8 : x + y"}, 1, "exact (other inputs or results"),
    ({"r = x + y": "r = x == 1 ? 7 : x == 2 ? NAN : x + y"}, 1, "spurious-nan (not in the base"),
])
def test_a_known_fault_passes_but_hides_no_other(baseline_directory, tmp_path, edits, status,
                                                 message):
    result = run_list(tmp_path, ROW, f"--baseline {baseline_directory}/known.csv",
                      make_faults(edits))
    assert result.returncode == status and message in result.text


def test_a_fault_with_unconfirmed_inputs_hides_no_other(tmp_path):
    row = "-1 --inputs 2^18 add.float"
    run_list(tmp_path, row, "--out out --write-baseline b.csv",
             make_faults({"r = x + y": "r = x > 9 ? 7 : x + y"}))
    assert load_cases(tmp_path / "out")["add.float"].failures[0]["unconfirmed"] > 0
    assert run_list(tmp_path, None, "--merge out --baseline b.csv").returncode == 0
    result = run_list(tmp_path, row, "--baseline b.csv",
                      make_faults({"r = x + y": "r = x > 8 ? 7 : x + y"}))
    assert result.returncode == 1
    assert re.search(r"add.float: exact \(\d+ inputs, and the baseline allows", result.text)


def test_real_shards_merge_into_the_unsharded_fingerprint(tmp_path):
    row, environment = "-1 --inputs 2^20 add.float", make_faults(
        {"r = x + y": "r = x > 9 ? 7 : x + y"})
    run_list(tmp_path, row, "--write-baseline b.csv", environment)
    for index in 1, 2:
        options = f"--shard {index}/2 --out s{index} --baseline b.csv"
        assert run_list(tmp_path, row, options, environment).returncode == 3
    assert run_list(tmp_path, None, "--merge s1 s2 --baseline b.csv").returncode == 0


def test_a_real_loss_of_doubles_or_subnormals_is_a_regression(tmp_path):
    row = "-1 --inputs 0 fabs.float fabs.double fabs.half"
    assert run_list(tmp_path, row, "--out old --write-baseline b.csv").returncode == 0
    assert run_list(tmp_path, None, "--merge old --baseline b.csv").returncode == 0
    numbers = {DOUBLE_FP_CONFIG: 0, SINGLE_FP_CONFIG: INF_NAN | ROUND_TO_NEAREST}
    environment = make_faults(numbers=numbers, hide="cl_khr_fp64")
    results = [run_list(tmp_path, row, "--out new --baseline b.csv", environment),
               run_list(tmp_path, None, "--compare old new")]
    for result in results:
        assert result.returncode == 1 and re.search("fabs.double: .*now skipped", result.text)
        assert re.search("the device has lost .*float:CL_FP_DENORM", result.text)


@pytest.mark.parametrize("path", sorted(SCRIPTS.parent.glob("test_conformance/baselines/*.csv")))
def test_the_shipped_baselines_open(path):
    assert len(read_baseline(path).get_entries()) == len(path.read_text().splitlines()) - 2


def test_a_comparison_lists_regressions_fixes_and_growth(baseline_directory, tmp_path):
    run_list(tmp_path, ROW, "--out new", make_faults(make_exp2_error_edit(30)))
    result = run_list(tmp_path, None, f"--compare {baseline_directory}/out new")
    assert result.returncode == 1
    assert "Regressions: 1\n  test_bruteforce exp2.float: violates error-limit in an" in result.text
    assert result.text.startswith("From ") and result.text.count(", driver ") == 2
    assert "Fixes: 1\n  test_bruteforce add.float: no longer violates exact" in result.text
    assert "Worst errors that grew: 1\n  test_bruteforce exp2.float:" in result.text
    result = run_list(tmp_path, None, f"--compare new {baseline_directory}/out")
    assert result.returncode == 1 and "add.float: now violates exact" in result.text


def compile_and_run(source, environment):
    program = source.with_suffix("")
    subprocess.run(["cc", "-std=c99", "-o", program, source, "-lOpenCL"], check=True)
    settings = [f"{name}={value}" for name, value in environment.items()]
    return subprocess.run(["env", *settings, program], capture_output=True, text=True)


def test_the_reproducer_of_pocls_sin_fails_with_one_work_item(tmp_path):
    run_list(tmp_path, "-w --inputs 0 sin.float", "--repro repro")
    source = tmp_path / "repro/sin.float.error-limit.c"
    result = compile_and_run(source, {})
    assert result.returncode == 1 and "got      0x" in result.stdout and "allowed" in result.stdout
    assert "ITEMS = 1," in source.read_text()


@pytest.mark.parametrize("row, edits", [
    ("add.float -3", WRONG_SUM_AT_ONE),
    ("add.double.literal_y -4", {"r = x + y": "r = x + y + (y == 3 ? y : y * 0)"}),
    ("remquo.float.local -2", {"s = *pointer": "s = *pointer + 1"}),
    ("fabs.float -1", {"((global float *)rs)[i] = r;": "if (x != 1) rs[i] = r;"}),
    ("fabs.float -1", {"((global float *)rs)[i] = r;": "rs[i] = r; if (!i) rs[-1] = 0;"}),
    ("fabs.float -1", {"r = fabs(x)": "r = no_such(x)"}),
    ("add.float subtract.float -1", {"r = x - y": "r = at.s5 ? y - x : x - y"}),
])
def test_a_reproducer_fails_only_while_its_fault_is_injected(tmp_path, row, edits):
    run_list(tmp_path, f"-w --inputs 0 {row}", "--repro repro", make_faults(edits))
    sources = sorted((tmp_path / "repro").iterdir())
    assert sources
    for source in sources:
        assert compile_and_run(source, make_faults(edits)).returncode == 1
        assert compile_and_run(source, {}).returncode == 0


def test_offline_binaries_are_cached_and_a_bad_compiler_fails_the_case(tmp_path):
    def get_verdict(name, options):
        run_list(tmp_path,
                 f"Offline,{CONVERSIONS} -w -1 int_rte_float.float --compilation-mode binary "
                 f"--compilation-cache-path {tmp_path}/cache {options}", f"--out {name}")
        return load_cases(tmp_path / name)["int_rte_float.float"].verdict

    assert get_verdict("empty", "--compilation-cache-mode force-read") == "fail"
    assert get_verdict("built", f"--compilation-program {SCRIPTS}/cl_offline_compiler") == "pass"
    assert len(list(tmp_path.glob("cache/width_1.????????.????????*"))) == 3
    assert get_verdict("cached", "--compilation-cache-mode force-read") == "pass"
    overwrite = "--compilation-cache-mode overwrite --compilation-program false"
    assert get_verdict("again", overwrite) == "fail"
