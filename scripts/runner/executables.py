"""Finds a row's executable, and tells native suites from external ones."""

import mmap
import os
import shutil
from functools import cache
from pathlib import Path
from typing import Optional

from runner.options import RunnerOptions
from runner.suite_records import PLAN_EVENT


def find_program(name: str, directories: list[Path]) -> Optional[str]:
    paths = ((directory / name).absolute() for directory in directories)
    return next(filter(None, (shutil.which(path.name, path=path.parent) for path in paths)), None)


def get_search_paths(options: RunnerOptions) -> tuple[list[Path], list[Path]]:
    """Returns the directories that a command is relative to, and those of --fallback."""
    fallback = [options.fallback, options.fallback / "test_conformance"] if options.fallback else []
    return [Path(), options.list_path.parent], fallback


@cache
def is_native(program: str) -> bool:
    """Searches the file for PLAN_EVENT. Running it is unsafe, since an external suite might ignore
    an unknown flag and run its tests."""
    with open(program, "rb") as file:
        if os.fstat(file.fileno()).st_size == 0:
            return False
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return content.find(PLAN_EVENT.encode()) >= 0
