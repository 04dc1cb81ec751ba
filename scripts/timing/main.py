"""Times each benchmark three ways: Plumbline, Plumbline with --floor (which launches the kernels
and verifies nothing), and the Khronos CTS. Host cost is the CPU time above that of the --floor run.
Run it on an idle machine."""

import argparse
import shlex
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import geometric_mean
from typing import Optional

from timing.measurement import Measurement, measure_command
from timing.benchmarks import Benchmark, make_benchmark_groups

# A smaller fraction of the --floor run's CPU time is noise, and would give a meaningless ratio.
MIN_HOST_CPU_FRACTION = 0.02
HEADINGS = ["Work", "Inputs", "MB", "Wall s", "Floor s", "Host s"]
KHRONOS_HEADINGS = ["Khronos wall s", "Khronos host s", "Faster", "Host cost lower"]


@dataclass(frozen=True)
class Comparison:
    full_run: Measurement
    launch_only: Measurement
    khronos: Optional[Measurement]

    def compute_host_seconds(self, measurement: Measurement) -> float:
        return max(measurement.cpu_seconds - self.launch_only.cpu_seconds,
                   MIN_HOST_CPU_FRACTION * self.launch_only.cpu_seconds)

    def compute_speedups(self) -> list[float]:
        if not self.khronos:
            return []
        return [self.khronos.wall_seconds / self.full_run.wall_seconds,
                self.compute_host_seconds(self.khronos) / self.compute_host_seconds(self.full_run)]

    def format_cells(self) -> list[str]:
        times = [self.full_run.wall_seconds, self.launch_only.wall_seconds,
                 self.compute_host_seconds(self.full_run)]
        cells = [f"{self.full_run.inputs:.2g}", f"{self.full_run.peak_megabytes:.0f}",
                 *(f"{seconds:.1f}" for seconds in times)]
        if self.khronos:
            # The CTS stops a test at its first failure, so it may have checked fewer inputs.
            cells += [
                f"{self.khronos.wall_seconds:.1f}{' (failed)' * bool(self.khronos.exit_status)}",
                f"{self.compute_host_seconds(self.khronos):.1f}"]
        return [*cells, *(f"{speedup:.1f}×" for speedup in self.compute_speedups())]


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmark", description=__doc__)
    groups = list(make_benchmark_groups(0))
    parser.add_argument("groups", nargs="*", metavar="GROUP",
                        help=f"the groups to run (default: all): {', '.join(groups)}")
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build",
                        metavar="DIR",
                        help="a build of Plumbline (default: the checkout's build directory)")
    parser.add_argument("--peer", dest="khronos", type=Path, metavar="DIR",
                        help="a build of the Khronos CTS")
    parser.add_argument("--peer-wrapper", type=shlex.split, default=[], metavar="COMMAND",
                        help="prefix each command of the Khronos CTS with COMMAND")
    parser.add_argument("--seed", type=int, default=1, help="selects the functions to time")
    parser.add_argument("--flags", type=shlex.split, default=[], metavar="ARGUMENTS",
                        help="pass ARGUMENTS to every executable, as in --flags='-w -[2]'")
    parser.add_argument("--isa", help="the highest host instruction set that Plumbline may use")
    options = parser.parse_args(arguments)
    for group in set(options.groups) - set(groups):
        parser.error(f"there is no group {group}; they are {', '.join(groups)}")
    for directory in (options.build, options.khronos):
        if directory and not (directory / "test_conformance").is_dir():
            parser.error(f"{directory} is not a build: it has no directory test_conformance")
    options.groups = options.groups or groups
    return options


def main(arguments: list[str]) -> int:
    options = parse_arguments(arguments)

    @cache
    def measure_benchmark(benchmark: Benchmark) -> Comparison:
        def make_command(build: Path) -> list[str]:
            return [str(build.absolute() / "test_conformance" / benchmark.program),
                    *options.flags, *benchmark.arguments.split()]

        command = [*make_command(options.build), "--route", "khronos",
                   *["--isa", options.isa] * bool(options.isa),
                   *["--inputs", str(benchmark.inputs)] * bool(benchmark.inputs)]
        return Comparison(
            measure_command(command, True), measure_command([*command, "--floor"], True),
            measure_command([*options.peer_wrapper, *make_command(options.khronos)], False)
            if options.khronos and benchmark.has_khronos_equivalent else None)

    headings = HEADINGS + KHRONOS_HEADINGS * bool(options.khronos)
    print_row(headings)
    print_row(["---"] * len(headings))
    try:
        for group in options.groups:
            benchmarks = make_benchmark_groups(options.seed)[group]
            for benchmark in benchmarks:
                print_row([benchmark.name, *measure_benchmark(benchmark).format_cells()])
            # A benchmark of a type that the device lacks has no inputs, and is excluded.
            supported = [measure_benchmark(benchmark) for benchmark in benchmarks
                         if measure_benchmark(benchmark).full_run.inputs]
            means = [*map(geometric_mean,
                          zip(*(comparison.compute_speedups() for comparison in supported)))]
            if means and len(benchmarks) > 1:
                print_row([f"**{group}**, geometric mean", *[""] * 7,
                           *(f"**{mean:.1f}×**" for mean in means)])
    except OSError as error:
        print(f"ERROR: {error}", file=sys.stderr)
        return 1
    return 0
