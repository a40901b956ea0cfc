"""Runs the examples of the docs. As a script, it rewrites the output that is shown below each."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A block of code, with the block of text that follows it, if one does.
EXAMPLE = re.compile(r"^(```(sh|python)\n(.*?)^```\n)(?:\n```text\n.*?^```\n)?", re.M | re.S)


def with_real_output(page, folder):
    """The page's text, with what each example prints when they run in turn in `folder`."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(example):
        block, language, code = example.groups()
        done = subprocess.run(
            [*(["bash", "-e"] if language == "sh" else [sys.executable]), "-c", code],
            cwd=folder,
            env=os.environ | {"PATH": path, "LC_ALL": "C.UTF-8"},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        printed = "".join(f"{line.rstrip()}\n" for line in done.stdout.splitlines())
        return f"{block}\n```text\n{printed}```\n" if printed else block

    return EXAMPLE.sub(run, page.read_text())


if __name__ == "__main__":
    for page in PAGES:
        with tempfile.TemporaryDirectory() as folder:
            page.write_text(with_real_output(page, Path(folder)))
