"""--slurm, against a real one-node cluster that listens on loopback, and against mock commands."""

import getpass
import os
import signal
import socket
import subprocess
from contextlib import ExitStack

import pytest

from runner_helpers import (get_verdicts, install_fake_suite, load_comparable_results, run_list,
                            start_runner, wait_until,
                            write_executable)

ROW = "-w -1 --inputs 2^21 exp2.float sinpi.float"


def find_free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def cluster(tmp_path):
    cluster_directory = tmp_path / "cluster"
    cluster_directory.mkdir()
    (cluster_directory / "key").write_bytes(os.urandom(128))
    (cluster_directory / "key").chmod(0o600)
    user = getpass.getuser()
    (cluster_directory / "slurm.conf").write_text(f"""
        ClusterName=test
        SlurmctldHost=localhost(127.0.0.1)
        SlurmctldPort={find_free_port()}
        SlurmdPort={find_free_port()}
        CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
        AuthInfo=socket={cluster_directory}/munge
        SlurmUser={user}
        SlurmdUser={user}
        StateSaveLocation={cluster_directory}
        SlurmdSpoolDir={cluster_directory}
        SlurmctldPidFile={cluster_directory}/slurmctld.pid
        SlurmdPidFile={cluster_directory}/slurmd.pid
        ProctrackType=proctrack/pgid
        TaskPlugin=task/none
        MpiDefault=none
        MailProg=/bin/true
        SelectType=select/cons_tres
        SelectTypeParameters=CR_CPU
        SchedulerParameters=batch_sched_delay=0
        SlurmdParameters=config_overrides
        NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=3
        PartitionName=all Nodes=node Default=YES
    """)
    environment = {"SLURM_CONF": str(cluster_directory / "slurm.conf")}
    daemon_environment = {**os.environ, **environment}
    with ExitStack() as daemons:
        def start_daemon(*command):
            daemon = daemons.enter_context(subprocess.Popen(command, env=daemon_environment))
            daemons.callback(daemon.kill)

        start_daemon("/usr/sbin/munged", "--foreground", "--force",
                     f"--socket={cluster_directory}/munge",
                     *(f"--{name}-file={cluster_directory}/{name}"
                       for name in ("key", "pid", "seed", "log")))
        wait_until((cluster_directory / "munge").exists)
        start_daemon("/usr/sbin/slurmctld", "-D")
        start_daemon("/usr/sbin/slurmd", "-D", "-N", "node")
        wait_until(lambda: b"idle\n" in subprocess.run(["sinfo", "-h", "-o", "%t"],
                                                       env=daemon_environment,
                                                       capture_output=True).stdout, 60)
        yield environment


def test_a_job_array_gives_the_verdicts_of_one_run(tmp_path, cluster):
    run_list(tmp_path, ROW, "--out complete")
    result = run_list(tmp_path, ROW, "--slurm 3 --out array", cluster)
    assert result.returncode == 1 and "FAILED Math (1 pass, 1 fail" in result.text, result.text
    assert load_comparable_results(tmp_path / "array") == load_comparable_results(
        tmp_path / "complete")
    assert run_list(tmp_path, ROW, "--slurm 3 --out array", cluster).returncode == 255
    jobs = subprocess.run(["squeue", "--states=all", "--noheader", "--format=%C"], text=True,
                          env={**os.environ, **cluster}, capture_output=True).stdout
    assert jobs.split() == ["3"] * 3


@pytest.fixture
def fake_slurm(tmp_path):
    """Its sbatch runs two shards, and passes on no variable but the fake suite's."""
    install_fake_suite(tmp_path)
    commands = {
        "sinfo": "echo 64; echo 6",
        "scancel": 'echo "$*" > cancelled',
        "sbatch": 'echo "$*" > submitted; echo "7;west"; eval "$QUEUE"; for script; do :; done\n'
                  'for id in 1 2; do env -i SLURM_ARRAY_TASK_ID=$id PYTHONDONTWRITEBYTECODE=1 '
                  'FAKE_DRIVER=$FAKE_DRIVER sh $script > /dev/null; done'}
    for name, body in commands.items():
        write_executable(tmp_path / "bin" / name, f"#!/bin/sh\n{body}\n")
    return {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}


@pytest.mark.parametrize("option, cpu_count", [("", 6), ("--slurm-cpus 20", 20)])
def test_shards_get_cpus_settings_and_a_filter_with_a_dash(tmp_path, fake_slurm, option, cpu_count):
    result = run_list(tmp_path, "One,./fake -s A\nTwo,./fake B\n",
                      f"--slurm 2 {option} --out out -- -s",
                      {**fake_slurm, "CL_DEVICE_INDEX": "3"})
    assert result.returncode == 0 and get_verdicts(tmp_path / "out") == {"A": "pass"}
    assert f"--cpus-per-task={cpu_count} " in (tmp_path / "submitted").read_text()
    assert '"CL_DEVICE_INDEX":"3"' in (tmp_path / "out/shard-2/journal.jsonl").read_text()


def test_shards_that_decline_to_resume_do_not_pass_on_their_earlier_results(tmp_path, fake_slurm):
    row, arguments = "One,./fake A\n", "--slurm 2 --out out --resume"
    assert [run_list(tmp_path, row, arguments, fake_slurm).returncode for _ in range(2)] == [0, 0]
    result = run_list(tmp_path, row, arguments, {**fake_slurm, "FAKE_DRIVER": "2.0"})
    assert result.returncode == 255 and "shard-1 did not run" in result.text


def test_an_interrupt_cancels_the_job_on_its_own_cluster(tmp_path, fake_slurm):
    with start_runner(tmp_path, "One,./fake A\n", "--slurm 2 --out out",
                      {**fake_slurm, "QUEUE": "exec sleep 100"}) as runner:
        assert "Slurm job 7 " in runner.stdout.readline()
        runner.send_signal(signal.SIGINT)
        runner.communicate()
    assert (runner.returncode, (tmp_path / "cancelled").read_text()) == (130, "--clusters=west 7\n")
