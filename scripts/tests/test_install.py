"""The installed tree and the packages, away from the checkout."""

import json
import os
import shutil
import subprocess

import pytest

from runner_helpers import MATH, SCRIPTS, make_faults

BUILD = os.environ["PLUMBLINE_BUILD"]


def run_checked(*command, **settings):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **settings).stdout


def install_tree(directory):
    run_checked("cmake", "--install", BUILD, "--prefix", directory / "first")
    return (directory / "first").rename(directory / "moved")


def unpack_deb(directory):
    run_checked("cpack", "-G", "DEB", "-B", directory, cwd=BUILD)
    package, = directory.glob("*.deb")
    assert {"python3", "libmpfr6"} <= set(
        run_checked("dpkg-deb", "-f", package, "Depends").replace(",", " ").split())
    run_checked("dpkg-deb", "-x", package, directory)
    return directory / "usr"


def unpack_tarball(directory):
    run_checked("cpack", "-G", "TGZ", "-B", directory, cwd=BUILD)
    run_checked("tar", "-xf", *directory.glob("*.tar.gz"), "--strip-components=1", cwd=directory)
    return directory


@pytest.mark.parametrize("make_tree", [install_tree, unpack_deb, unpack_tarball])
def test_a_tree_runs_its_lists_from_anywhere(tmp_path, make_tree):
    (tmp_path / "tree").mkdir()
    tree = make_tree(tmp_path / "tree")
    output = run_checked(tree / "bin/plumbline", "short", "Select", "--html", "page.html",
                         cwd=tmp_path)
    assert "PASSED Select" in output and (tmp_path / "page.html").exists()
    journal, = tmp_path.glob("opencl_*/journal.jsonl")
    assert str(tree) in journal.read_text() and str(SCRIPTS.parent) not in journal.read_text()


def test_the_runner_and_the_suites_print_the_same_version():
    version = run_checked(MATH, "--version")
    assert version.startswith("Plumbline ")
    assert run_checked(MATH.parents[1] / "run_conformance.py", "--version") == version


def test_a_vendor_adds_a_built_in_from_outside_the_tree(tmp_path):
    shutil.copytree(SCRIPTS.parent / "docs/example", tmp_path / "acme")
    run_checked("cmake", "-S", "acme", "-B", "build",
                f"-DCMAKE_PREFIX_PATH={install_tree(tmp_path)}",
                cwd=tmp_path)
    run_checked("cmake", "--build", tmp_path / "build")
    command = [tmp_path / "build/test_acme", "-w", "-4"]
    assert "softsign passed" in run_checked(*command)
    wrong = subprocess.run(command, env={**os.environ, **make_faults({"(1 + ": "(1.000001f + "})},
                           capture_output=True, text=True)
    assert wrong.returncode == 1 and "error-limit" in wrong.stdout


def test_a_vendor_supplies_a_fast_reference_from_outside_the_tree(tmp_path):
    shutil.copytree(SCRIPTS.parent / "docs/example", tmp_path / "acme")
    shutil.copy(SCRIPTS / "tests/vendor_suite/cube.c", tmp_path / "acme/softsign.c")
    run_checked("cmake", "-S", "acme", "-B", "build",
                f"-DCMAKE_PREFIX_PATH={install_tree(tmp_path)}",
                cwd=tmp_path)
    run_checked("cmake", "--build", tmp_path / "build")
    command = [tmp_path / "build/test_acme", "-w", "-4"]
    run_checked(*command, "--records", tmp_path / "records.jsonl")
    records = map(json.loads, (tmp_path / "records.jsonl").read_text().splitlines())
    end, = (record for record in records if record["event"] == "end")
    assert end["verdict"] == "pass"
    assert end["exactly_judged"] < end["inputs"] / 10
    faults = make_faults({"x * x * x": "x * x * x * 1.000001f"})
    wrong = subprocess.run(command, env={**os.environ, **faults}, capture_output=True, text=True)
    assert wrong.returncode == 1 and "error-limit" in wrong.stdout
