"""One timed run, with cold kernel caches."""

import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

CACHE_VARIABLES = ("POCL_CACHE_DIR", "MESA_SHADER_CACHE_DIR", "CUDA_CACHE_PATH", "NEO_CACHE_DIR")


@dataclass(frozen=True)
class Measurement:
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float
    exit_status: int
    inputs: int


def measure_command(command: list[str], is_native: bool) -> Measurement:
    with tempfile.TemporaryDirectory() as directory:
        records = Path(directory) / "records"
        records.touch()
        started = time.monotonic()
        child = subprocess.Popen(
            [*command, *["--records", str(records)] * is_native], cwd=directory,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **dict.fromkeys(CACHE_VARIABLES, directory)})
        _, status, usage = os.wait4(child.pid, 0)
        wall_seconds = time.monotonic() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        events = [json.loads(line) for line in records.read_text().splitlines()]
    if is_native and not any(event["event"] == "end" for event in events) or child.returncode < 0:
        raise ChildProcessError(f"{' '.join(command)} ended with status {child.returncode} before "
                                "it finished; run it to see why")
    return Measurement(wall_seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024,
                       child.returncode,
                       sum(event["inputs"] for event in events if event["event"] == "end"))
