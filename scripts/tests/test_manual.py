"""Runs the manual's `sh` blocks, and follows its links."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from runner_helpers import SCRIPTS

PAGES = [SCRIPTS.parent / "README.md", *sorted(SCRIPTS.parent.glob("docs/*.md"))]


def list_commands(page):
    """Returns the page's shell commands, without those that build the project."""
    blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL))
    return [line for line in blocks.replace("\\\n", "").splitlines()
            if not line.startswith(("cmake", "scripts/"))]


@pytest.mark.parametrize("page", [page for page in PAGES if list_commands(page)],
                         ids=lambda page: page.name)
def test_the_commands_work(page, tmp_path):
    suites = shutil.copytree(Path(os.environ["PLUMBLINE_BUILD"]) / "test_conformance",
                             tmp_path / "moved", ignore=shutil.ignore_patterns("CMakeFiles", "*.a"))
    for command in list_commands(page):
        result = subprocess.run(command, shell=True, cwd=suites, capture_output=True, text=True)
        shows_a_failure = "sin.float" in command or "exp.double" in command
        assert result.returncode == shows_a_failure, command + result.stdout + result.stderr
        # A usage error exits with 1 too, but runs no case.
        assert not shows_a_failure or re.search(r"^(sin|exp) FAILED$", result.stdout, re.M), command


def list_anchors(markdown):
    """GitHub drops a heading's punctuation and link targets, and numbers repeated anchors."""
    prose = re.sub(r"^```.*?^```", "", markdown, flags=re.DOTALL | re.MULTILINE)
    slugs = [re.sub(r"\]\([^)]*\)|[^\w -]", "", heading.strip().lower()).replace(" ", "-")
             for heading in re.findall(r"^#+ (.*)", prose, re.MULTILINE)]
    return [f"{slug}-{count}" if (count := slugs[:index].count(slug)) else slug
            for index, slug in enumerate(slugs)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_resolves(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            assert anchor in list_anchors(target.read_text()), f"{path}#{anchor}"


def test_anchors_follow_githubs_rules():
    text = "# The driver's `--log_file`\n```sh\n# Code\n```\n## A, [b](c.md)\n### A b\n"
    assert list_anchors(text) == ["the-drivers---log_file", "a-b", "a-b-1"]
