"""Starts the runner as a subprocess, and reads its journal."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

SCRIPTS = Path(__file__).parents[1]
sys.path[:0] = [str(SCRIPTS), str(SCRIPTS.parent / "test_conformance/tests")]

from runner.merging import load_merged_run  # noqa: E402
from suites import CONVERSIONS, MATH, make_faults  # noqa: E402, F401


def start_runner(directory, row, arguments, environment=None):
    """Writes `row` to list.csv and starts the runner on it. If `row` is None, no list is passed."""
    if row:
        (directory / "list.csv").write_text(f"Math,{MATH} {row}\n" if "," not in row else row)
    return subprocess.Popen(
        [sys.executable, "-B", SCRIPTS / "run_conformance.py", *["list.csv"] * bool(row),
         *arguments.split()], cwd=directory, env={**os.environ, **(environment or {})}, text=True,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def run_list(directory, row, arguments, environment=None):
    process = start_runner(directory, row, arguments, environment)
    process.text = process.communicate(timeout=600)[0]
    return process


def load_cases(*directories):
    return {case.name: case for row in load_merged_run(list(directories)).build_results()
            for case in row.cases}


def load_comparable_results(*directories):
    """Returns the results that must not depend on shards, jobs or interruptions."""
    return {name: (case.verdict, case.inputs, case.failed, case.worst and case.worst["inputs"],
                   [(failure["rule"], failure["count"], failure["unconfirmed"], failure["inputs"])
                    for failure in case.failures])
            for name, case in load_cases(*directories).items()}


def read_events(directory):
    path = directory / "journal.jsonl"
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [json.loads(line)["event"] for line in lines if line.endswith("}")]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def write_executable(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content)
    path.chmod(0o755)


def install_fake_suite(directory):
    """Installs fake_suite.py as the executable ./fake."""
    source = Path(__file__).with_name("fake_suite.py").read_text()
    write_executable(directory / "fake", f"#!{sys.executable} -IS\n{source}")


def make_fake_faults(*fault_list):
    """Returns the environment for fake_suite.py."""
    return {"FAKE_FAULTS": json.dumps(fault_list)}


def count_visits(directory, point):
    path = directory / "visits"
    return path.read_text().split().count(point) if path.exists() else 0


def get_verdicts(*directories):
    return {name: case.verdict for name, case in load_cases(*directories).items()}


def find_processes(pattern):
    return subprocess.run(["pgrep", "-f", pattern], capture_output=True, text=True).stdout.split()
