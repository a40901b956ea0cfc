"""The README and the docs: their commands run, and their links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import ROOT
from lncfast.cli import parse

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, *kinds):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [(kind, code) for kind, code in found if kind in kinds]


def having(*kinds):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, *kinds)]


@pytest.mark.parametrize("page", having("sh", "python"))
def test_a_pages_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env, earlier_python = os.environ | {"PATH": path}, ""
    for kind, code in blocks(page, "sh", "python"):
        if kind == "python":
            code = earlier_python = earlier_python + code
        program = ["bash", "-e"] if kind == "sh" else [sys.executable]
        done = subprocess.run(
            [*program, "-c", code],
            cwd=tmp_path,
            env=env,
            capture_output=True,
        )
        assert done.returncode == 0, done.stderr.decode()


def test_commands_that_cannot_run_here_are_at_least_well_formed():
    text = "".join(code for page in PAGES for _, code in blocks(page, "console"))
    lines = re.findall(r"(?:^|&& )lncfast (.*)", text.replace("\\\n", ""), re.MULTILINE)
    assert len(lines) > 10
    for line in lines:
        assert callable(parse(shlex.split(line, comments=True)).run)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    assert [
        page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()
    ] == []
