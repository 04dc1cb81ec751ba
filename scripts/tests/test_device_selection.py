"""Every row runs on the requested device, and a run never mixes devices or drivers."""

import pytest

from runner_helpers import (MATH, read_events, get_verdicts, install_fake_suite, make_fake_faults,
                            run_list,
                            write_executable)

GPU = "CL_DEVICE_TYPE_GPU"
REAL_ROW = "-1 --inputs 0 fabs.half"
# Prints what a Khronos suite prints of its device.
EXTERNAL = r"""#!/bin/sh
echo "$CL_DEVICE_TYPE $CL_DEVICE_INDEX" >> calls
type=${CL_DEVICE_TYPE#CL_DEVICE_TYPE_}
echo "Requesting ${REQUEST:-${type:-Default}} device based on environment variable" \
    "for platform index 0 and device index ${CL_DEVICE_INDEX:-0}"
echo "Compute Device Name = ${BANNER:-Fake}, Compute Device Vendor = Vendor"
printf 'one...\none passed\nPASSED test.\n'
"""


@pytest.fixture(autouse=True)
def suites(tmp_path):
    install_fake_suite(tmp_path)
    write_executable(tmp_path / "external", EXTERNAL)
    write_executable(tmp_path / "remote", '#!/bin/sh\nexec env -u CL_DEVICE_TYPE -u CL_WIMPY_MODE '
                     '-u CL_DEVICE_INDEX -u CL_PLATFORM_INDEX "$@"\n')


def truncate_journal(directory, last_event):
    path = directory / "journal.jsonl"
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(lines[:read_events(directory).index(last_event) + 1]))


@pytest.mark.parametrize("arguments, environment, message", [
    ("", {"CL_DEVICE_TYPE": "accelerator"}, "of type accelerator"),
    ("CL_DEVICE_TYPE_ACCELERATOR --wrapper ./remote", {}, "of type accelerator"),
    ("--wrapper ./remote", {"CL_PLATFORM_INDEX": "40", "CL_DEVICE_INDEX": "50"},
     "with index 50 on platform 40")])
def test_an_absent_device_is_never_replaced_by_the_default(tmp_path, arguments, environment,
                                                           message):
    result = run_list(tmp_path, REAL_ROW, arguments, environment)
    assert result.returncode == 1 and message in result.text


def test_wimpy_mode_survives_a_wrapper(tmp_path):
    run_list(tmp_path, f"Math,{MATH} -1 fabs.half\n", "--out out --wrapper ./remote",
             {"CL_WIMPY_MODE": ""})
    assert '"depth":"wimpy"' in (tmp_path / "out/journal.jsonl").read_text()


def test_a_suite_that_opens_another_type_of_device_runs_no_case(tmp_path):
    result = run_list(tmp_path, "Fake,./fake A\n", f"{GPU} --out out")
    assert result.returncode == 1 and f"and not a {GPU}" in result.text
    assert get_verdicts(tmp_path / "out") == {"A": "unfinished", "(row)": "fail"}


def test_a_later_row_does_not_move_to_another_default_device(tmp_path):
    result = run_list(tmp_path, "One,./fake A\nTwo,./fake B\n", "--out out",
                      make_fake_faults(["open", "replace", [2]]))
    assert result.returncode == 0 and '"Other"' not in (tmp_path / "out/journal.jsonl").read_text()


@pytest.mark.parametrize("name, value", [("CL_DEVICE_TYPE", "GPUU"), ("CL_DEVICE_INDEX", "first")])
def test_a_bad_device_variable_is_rejected(tmp_path, name, value):
    result = run_list(tmp_path, "External,./external\n", "", {name: value})
    assert result.returncode == 255 and f'{name} is "{value}"' in result.text


def test_the_device_choice_reaches_an_external_row_through_a_wrapper(tmp_path):
    result = run_list(tmp_path, "External,./external\n", "--wrapper ./remote",
                      {"CL_DEVICE_TYPE": "gpu", "CL_DEVICE_INDEX": "2"})
    assert (result.returncode, (tmp_path / "calls").read_text()) == (0, f"{GPU} 2\n")


@pytest.mark.parametrize("environment, status", [
    ({"REQUEST": "Default"}, 1), ({"REQUEST": "any", "BANNER": "Other"}, 1),
    ({"REQUEST": "any"}, 0)])
def test_an_external_row_that_ignores_the_device_type_fails(tmp_path, environment, status):
    rows = "Fake,./fake A\nExternal,./external\n"
    assert run_list(tmp_path, rows, "CL_DEVICE_TYPE_CPU", environment).returncode == status


@pytest.mark.parametrize("rows, change, message", [
    ("Fake,./fake A\nAgain,./fake B\n", {"FAKE_CAPABILITIES": ""}, "the device lost cl_khr_fp64"),
    ("External,./external\nFake,./fake A\n", {"FAKE_DRIVER": "2.0"}, "was 1.0, and then 2.0"),
    ("One,./external\nTwo,./external\n", {"BANNER": "Other"}, "Name = Other")])
def test_another_device_can_neither_resume_nor_merge(tmp_path, rows, change, message):
    run_list(tmp_path, rows, "--out out")
    truncate_journal(tmp_path / "out", "end")
    result = run_list(tmp_path, rows, "--out out --resume", change)
    assert result.returncode == 255 and message in result.text
    assert run_list(tmp_path, rows, "--out out --resume").returncode == 0

    run_list(tmp_path, rows, "--out first --shard 1/2")
    run_list(tmp_path, rows, "--out second --shard 2/2", change)
    result = run_list(tmp_path, None, "--merge first second")
    assert result.returncode == 255 and message in result.text
