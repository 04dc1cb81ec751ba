"""Starts a row's executable so that the device choice reaches it through any --wrapper."""

import os
import re
import shutil
from functools import cache
from pathlib import Path
from typing import Iterator

from runner.options import RunnerOptions
from runner.processes import Process
from runner.records import RowPlan
from runner.test_list import DEFAULT_DEVICE_TYPE

RESULTS_FILE_VARIABLE = "CL_CONFORMANCE_RESULTS_FILENAME"
# The command-line form of each variable that selects the device or the inputs.
SETTING_ARGUMENTS = {"CL_WIMPY_MODE": "-w", "CL_PLATFORM_INDEX": "pid{}", "CL_DEVICE_INDEX": "id{}"}
WRAPPER_CHECK_SECONDS = 120
# The status with which ssh reports its own errors.
EXIT_CONNECTION_LOST = 255


def get_settings() -> dict[str, str]:
    return {name: os.environ[name] for name in SETTING_ARGUMENTS if name in os.environ}


def get_setting_arguments(plan: RowPlan) -> list[str]:
    """Returns the environment's settings as arguments for a native suite. An index among the row's
    own arguments overrides the environment's."""
    row_argument_forms = {re.sub(r"\d+$", "{}", argument) for argument in plan["arguments"]}
    return [plan["device_type"]] * (plan["device_type"] != DEFAULT_DEVICE_TYPE) + [
        SETTING_ARGUMENTS[name].format(value) for name, value in get_settings().items()
        if (value or name == "CL_WIMPY_MODE") and SETTING_ARGUMENTS[name] not in row_argument_forms]


def split_option(arguments: list[str], option: str) -> tuple[list[str], list[str]]:
    """Returns the values of `option`, in either form, and the other arguments."""
    values, other_arguments = [], []
    remaining: Iterator[str] = iter(arguments)
    for argument in remaining:
        name, separator, value = argument.partition("=")
        if name == option:
            values.append(value if separator else next(remaining, ""))
        else:
            other_arguments.append(argument)
    return values, other_arguments


def has_lost_connection(options: RunnerOptions, process: Process) -> bool:
    return bool(options.wrapper) and process.child.returncode == EXIT_CONNECTION_LOST


@cache
def get_environment_prefix(wrapper: tuple[str, ...], assignments: tuple[str, ...]) -> list[str]:
    """Returns the `env` command that sets `assignments` behind `wrapper`, or [] if the wrapper
    passes the environment through. External suites need it, since not all take the settings as
    arguments; behind a debugger or an emulator, `env` would become the debuggee."""
    environment = {**os.environ, **dict(text.split("=", 1) for text in assignments)}
    prefixes: list[list[str]] = [[], ["env", *assignments]]
    for prefix in prefixes:
        with Process([*wrapper, *prefix, "env"], Path(), environment) as process:
            process.reset_deadline(WRAPPER_CHECK_SECONDS)
            received = {line for _, line in process.read_lines() if line in assignments}
        if len(received) == len(assignments):
            return prefix
    return []


def start_suite(options: RunnerOptions, plan: RowPlan, arguments: list[str],
                stdin_text: str = "") -> Process:
    """Starts plan["program"] in its own directory, without a shell."""
    environment = {**os.environ, "CL_DEVICE_TYPE": plan["device_type"]}
    wrapper = [os.path.abspath(shutil.which(argument) or argument)
               for argument in options.wrapper[:1]]
    wrapper += options.wrapper[1:]
    if plan["kind"] == "ours":
        environment.pop(RESULTS_FILE_VARIABLE, None)
        arguments = [*get_setting_arguments(plan), *arguments]
    elif wrapper and (plan["device_type"] != DEFAULT_DEVICE_TYPE or get_settings()):
        settings = {"CL_DEVICE_TYPE": plan["device_type"], **get_settings()}
        wrapper += get_environment_prefix(
            tuple(wrapper), tuple(f"{name}={value}" for name, value in settings.items()))
    return Process([*wrapper, plan["program"], *arguments], Path(plan["program"]).parent,
                   environment, stdin_text)
