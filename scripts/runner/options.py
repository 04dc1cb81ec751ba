"""Parses and validates the runner's command line."""

import argparse
import math
import os
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn, Optional

from runner.errors import UsageError
from runner.test_list import DEFAULT_DEVICE_TYPE, DEVICE_TYPES, find_list
from runner.version import PLUMBLINE_VERSION

USAGE = """run_conformance.py LIST [CL_DEVICE_TYPE_X ...] [TEXT ...] [log=DIR] [options]
       run_conformance.py --merge DIR ... [options]
       run_conformance.py --compare OLD NEW"""
DESCRIPTION = """\
Runs the rows of the CSV file LIST, and reports their results.

  LIST              a path, or the name of a shipped list: short, quick, full
  CL_DEVICE_TYPE_X  a device type to run on; by default $CL_DEVICE_TYPE, or else
                    the default device
  TEXT              run only the rows whose label or command contains TEXT
  log=DIR           write the log into DIR

terms:
  row       one line of the list, Label,command; the command is relative to the
            current directory, or else to the list's
  case      one operation on one type, such as sin.float; it has one verdict
  tile      a numbered block of a case's inputs
  shard     one of N parts of a run's tiles, for example for one machine
  journal   the file of a run's records, from which every report is made
  baseline  a CSV file of known failures, and of the cases that were checked
  native    a suite built on Plumbline's harness; any other suite is external"""
EPILOG = """\
exit status:
  0    every selected case ran to its end, and nothing failed beyond --baseline
  1    a case failed or is unfinished, or a report could not be written
  3    a suite is missing, no case was checked, or only --merge can match a
       shard with the baseline
  130  interrupted
  255  invalid command line or input file"""
MAX_JOB_COUNT = 1024
MAX_SHARD_COUNT = 10000


@dataclass
class RunnerOptions:
    positional_arguments: list[str] = field(default_factory=list)
    list_path: Path = Path()
    device_types: list[str] = field(default_factory=list)
    filters: list[str] = field(default_factory=list)
    log_directory: Optional[Path] = None
    fallback: Optional[Path] = None
    jobs: int = 1
    timeout: Optional[float] = None
    wrapper: list[str] = field(default_factory=list)
    output_directory: Optional[Path] = None
    resume: bool = False
    strict: bool = False
    junit: Optional[Path] = None
    html: Optional[Path] = None
    repro: Optional[Path] = None
    baseline: Optional[Path] = None
    write_baseline: Optional[Path] = None
    shard: tuple[int, int] = (1, 1)
    slurm: Optional[int] = None
    slurm_cpus: Optional[int] = None
    merge: list[Path] = field(default_factory=list)
    compare: list[Path] = field(default_factory=list)


class ArgumentParserWithUsageError(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see --help")


def parse_count(text: str, max_count: int) -> int:
    if not (text.isascii() and text.isdigit() and 1 <= int(text) <= max_count):
        raise argparse.ArgumentTypeError(f'"{text}" is not an integer from 1 to {max_count}')
    return int(text)


def parse_seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f'"{text}" is not a positive number of seconds')


def parse_shard(text: str) -> tuple[int, int]:
    index, slash, count = text.partition("/")
    if not slash:
        raise argparse.ArgumentTypeError(f'"{text}" is not of the form I/N, such as 2/3')
    return parse_count(index, parse_count(count, MAX_SHARD_COUNT)), int(count)


def parse_command(text: str) -> list[str]:
    try:
        return shlex.split(text, posix=os.name == "posix")
    except ValueError as error:
        raise argparse.ArgumentTypeError(f'cannot parse "{text}": {error}') from error


def make_parser() -> ArgumentParserWithUsageError:
    parser = ArgumentParserWithUsageError(usage=USAGE, description=DESCRIPTION, epilog=EPILOG,
                                          allow_abbrev=False,
                                          formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("positional_arguments", nargs="*", help=argparse.SUPPRESS)
    add("--version", action="version", version=f"Plumbline {PLUMBLINE_VERSION}",
        help="print Plumbline's version, and exit")
    add("--fallback", type=Path, metavar="DIR",
        help="a build of the Khronos CTS, for the rows that Plumbline lacks or covers in part")
    add("--jobs", type=lambda text: parse_count(text, MAX_JOB_COUNT), metavar="N",
        help="run N processes at a time (default: 1)")
    add("--timeout", type=parse_seconds, metavar="SECONDS",
        help="kill a process after SECONDS without progress (default: 120 for a native suite, 600 "
        "while it builds, and 3600 for an external suite)")
    add("--wrapper", type=parse_command, metavar="COMMAND",
        help="prefix each suite's command with COMMAND, such as an emulator or a remote shell")
    add("--out", dest="output_directory", type=Path, metavar="DIR",
        help="write the journal into DIR (default: a new timestamped directory)")
    add("--resume", action="store_true", help="continue the run whose journal is in --out")
    add("--strict", action="store_true", help="count each warning as a failure")
    add("--junit", type=Path, metavar="FILE", help="write the results as JUnit XML")
    add("--html", type=Path, metavar="FILE", help="write the results as one HTML page")
    add("--repro", type=Path, metavar="DIR",
        help="write a stand-alone C program that reproduces each failure into DIR")
    add("--baseline", type=Path, metavar="FILE",
        help="accept the failures that FILE records, and fail if its coverage is lost")
    add("--write-baseline", type=Path, metavar="FILE",
        help="create or update FILE with this run's failures and coverage")
    add("--shard", type=parse_shard, metavar="I/N", help="run only shard I of N, counted from 1")
    add("--slurm", type=lambda text: parse_count(text, MAX_SHARD_COUNT), metavar="N",
        help="run N shards as a Slurm job array, and merge them")
    add("--slurm-cpus", type=lambda text: parse_count(text, MAX_JOB_COUNT), metavar="N",
        help="request N CPUs for each shard (default: the larger of 8 and --jobs, but at most the "
        "smallest node's)")
    add("--merge", type=Path, nargs="+", metavar="DIR",
        help="run nothing, and report on the journal of a run or of all its shards")
    add("--compare", type=Path, nargs=2, metavar=("OLD", "NEW"),
        help="run nothing, and list the regressions and fixes between two runs' journals")
    return parser


def read_device_type() -> str:
    """Returns $CL_DEVICE_TYPE as a constant's name. The variable may be a short form such as
    gpu."""
    value = os.environ.get("CL_DEVICE_TYPE") or DEFAULT_DEVICE_TYPE
    device_type = value if value in DEVICE_TYPES else f"CL_DEVICE_TYPE_{value.upper()}"
    if device_type not in DEVICE_TYPES:
        raise UsageError(f'CL_DEVICE_TYPE is "{value}"; use one of {", ".join(DEVICE_TYPES)}')
    return device_type


def check_device_indices() -> None:
    for name in "CL_PLATFORM_INDEX", "CL_DEVICE_INDEX":
        if not re.fullmatch(r"[0-9]{0,9}", os.environ.get(name, "")):
            raise UsageError(f'{name} is "{os.environ[name]}", which is not a decimal index')


def parse_positional_arguments(options: RunnerOptions) -> None:
    """Classifies each argument as the Khronos runner does: device type, log=DIR, list or filter."""
    positional = []
    for argument in options.positional_arguments:
        if argument in DEVICE_TYPES:
            options.device_types.append(argument)
        elif argument.startswith("CL_DEVICE_TYPE"):
            raise UsageError(
                f"unknown device type {argument}; use one of {', '.join(DEVICE_TYPES)}")
        elif argument.startswith("log="):
            options.log_directory = Path(argument.removeprefix("log="))
        else:
            positional.append(argument)
    if sum(map(bool, [positional, options.merge, options.compare])) != 1:
        raise UsageError("give exactly one of LIST, --merge and --compare; see --help")
    if positional:
        options.list_path = find_list(positional[0])
        options.filters = positional[1:]
        check_device_indices()
        options.device_types = list(dict.fromkeys(options.device_types or [read_device_type()]))
    elif options.device_types or options.resume or options.slurm or options.shard != (1, 1):
        raise UsageError("--merge and --compare run nothing, so they cannot be combined with a "
                         "device type, --resume, --shard or --slurm")


def parse_arguments(arguments: list[str]) -> RunnerOptions:
    # parse_intermixed_args of Python 3.11 drops a "--" that precedes every positional.
    separator_index = [*arguments, "--"].index("--")
    values = vars(make_parser().parse_intermixed_args(arguments[:separator_index]))
    values["positional_arguments"] += arguments[separator_index + 1:]
    options = RunnerOptions(**{name: value for name, value in values.items() if value is not None})
    parse_positional_arguments(options)
    if options.resume and not options.output_directory:
        raise UsageError("--resume needs --out DIR, the directory of the run to continue")
    if options.slurm and options.shard != (1, 1):
        raise UsageError("--slurm creates the shards, so it cannot be combined with --shard")
    if options.slurm_cpus and not options.slurm:
        raise UsageError("--slurm-cpus needs --slurm N")
    if options.fallback and not options.fallback.is_dir():
        raise UsageError(f"--fallback: {options.fallback} is not a directory")
    for path in filter(None, [options.junit, options.html, options.write_baseline]):
        if path.is_dir():
            raise UsageError(f"{path} is a directory, but a file is expected")
        path.parent.mkdir(parents=True, exist_ok=True)
    return options
