"""Runs the shards of a run as a Slurm job array."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from runner.errors import UsageError, make_existing_results_error
from runner.files import replace_file
from runner.journal import JOURNAL_FILE_NAME, has_journal
from runner.launching import get_settings
from runner.options import RunnerOptions
from runner.output import print_line
from runner.row_selection import select_rows
from runner.stale_results import invalidate_reports, invalidate_results_files

DEFAULT_CPU_COUNT = 8


def make_job_script(options: RunnerOptions, output_directory: Path, shard_count: int) -> str:
    """Returns the script of one shard. It passes --resume, so that Slurm may requeue it, and
    exports the settings, since SBATCH_EXPORT may drop the environment."""
    forwarded_options = {"fallback": options.fallback, "jobs": options.jobs,
                         "timeout": options.timeout,
                         "wrapper": shlex.join(options.wrapper), "repro": options.repro}
    command = [sys.executable, str(Path(sys.argv[0]).absolute()),
               *(f"--{name}={value}" for name, value in forwarded_options.items() if value),
               "--resume"]
    positional_arguments = ["--", str(options.list_path.absolute()), *options.device_types,
                            *options.filters]
    exports = "".join(f"export {name}={shlex.quote(value)}\n"
                      for name, value in get_settings().items())
    return (f"#!/bin/sh\n{exports}"
            f"exec {shlex.join(command)} --shard \"$SLURM_ARRAY_TASK_ID/{shard_count}\" "
            f"--out {shlex.quote(str(output_directory))}/shard-\"$SLURM_ARRAY_TASK_ID\" "
            f"{shlex.join(positional_arguments)}\n")


def choose_cpu_count(options: RunnerOptions) -> int:
    """Returns the CPUs for each shard: by default no more than the smallest node has, so that any
    node can run one."""
    if options.slurm_cpus:
        return options.slurm_cpus
    scope = [f"--{option}={os.environ[name]}" for option in ("partition", "clusters")
             if os.environ.get(name := f"SBATCH_{option.upper()}")]
    node_sizes = subprocess.run(["sinfo", "--noheader", "--exact", "--format=%c", *scope],
                                stdout=subprocess.PIPE, text=True, check=False).stdout.split()
    return min([max(DEFAULT_CPU_COUNT, options.jobs), *map(int, filter(str.isdigit, node_sizes))])


def get_journal_size(directory: Path) -> int:
    return (directory / JOURNAL_FILE_NAME).stat().st_size if has_journal(directory) else 0


def run_job_array(options: RunnerOptions, output_directory: Path, shard_count: int) -> None:
    output_pattern = str(output_directory).replace("%", "%%") + "/shard-%a.out"
    with subprocess.Popen(
            ["sbatch", "--parsable", "--wait", "--job-name=plumbline",
             f"--array=1-{shard_count}", f"--cpus-per-task={choose_cpu_count(options)}",
             f"--output={output_pattern}", "--open-mode=append", str(output_directory / "job.sh")],
            stdout=subprocess.PIPE, text=True, start_new_session=True) as sbatch:
        job_id, _, cluster = (sbatch.stdout.readline() if sbatch.stdout
                              else "").strip().partition(";")
        if not job_id:
            raise UsageError(f"sbatch rejected the job, with exit status {sbatch.wait()}")
        try:
            print_line(f"Slurm job {job_id} runs {shard_count} shards; "
                       f"their output is in {output_directory}")
            sbatch.wait()
        except KeyboardInterrupt:
            scope = [f"--clusters={cluster}"] if cluster else []
            subprocess.run(["scancel", *scope, job_id], check=False)
            sbatch.kill()
            raise


def run_on_slurm(options: RunnerOptions, output_directory: Path, shard_count: int) -> list[Path]:
    """Returns the shards' directories once the array has ended."""
    rows = select_rows(options)
    if not shutil.which("sbatch"):
        raise UsageError("--slurm needs sbatch, which is not on the PATH")
    output_directory = output_directory.absolute()
    directories = [output_directory / f"shard-{index}" for index in range(1, shard_count + 1)]
    has_results = any(map(has_journal, [output_directory, *directories]))
    if has_results and not options.resume:
        raise make_existing_results_error(output_directory)
    invalidate_results_files(options, rows, is_new_run=not has_results)
    invalidate_reports(options)
    output_directory.mkdir(parents=True, exist_ok=True)
    replace_file(output_directory / "job.sh",
                 make_job_script(options, output_directory, shard_count))
    sizes_before = list(map(get_journal_size, directories))
    run_job_array(options, output_directory, shard_count)
    # A shard that cannot resume, or never starts, leaves an earlier run's journal.
    for directory, size_before in zip(directories, sizes_before):
        if get_journal_size(directory) == size_before:
            raise UsageError(f"{directory.name} did not run; see {directory}.out")
    return directories
