"""The benchmark's arithmetic and output. No test here measures speed."""

import os
import subprocess
import sys

import pytest

from runner_helpers import SCRIPTS
from suites import MATH, run_suite
from timing.main import Comparison
from timing.measurement import Measurement
from timing.benchmarks import PRECISION_FLAGS, make_benchmark_groups


def test_host_cost_is_cpu_time_above_the_launch_only_run():
    full_run, launch_only, khronos = (Measurement(wall_seconds, cpu_seconds, 0, 0, 1)
                                      for wall_seconds, cpu_seconds in [(5, 12), (4, 10), (20, 40)])
    assert Comparison(full_run, launch_only, khronos).compute_speedups() == [4, 15]


def test_the_seed_selects_the_functions():
    assert make_benchmark_groups(1) == make_benchmark_groups(1) != make_benchmark_groups(2)
    assert len(set(make_benchmark_groups(1)["math"])) == 12


def test_each_benchmark_prints_a_row():
    build = os.environ["PLUMBLINE_BUILD"]
    result = subprocess.run([sys.executable, SCRIPTS / "benchmark", "small", "--build", build],
                            capture_output=True, text=True, check=True)
    assert result.stdout.splitlines()[2].startswith("| one small test | 1.7e+07 |")


@pytest.mark.parametrize("flags, cases", [
    (PRECISION_FLAGS["float"], {"exp.float"}), (PRECISION_FLAGS["double"], {"exp.double"}),
    ("-f -g", {"exp.double", "exp.float.relaxed"})])
def test_precision_flags_select_exactly_the_expected_cases(flags, cases):
    result = run_suite(MATH, f"{flags} exp -1 --inputs 0 --route khronos --floor")
    assert {name for name, case in result.cases.items() if case["inputs"]} == cases
