"""The README and the docs: their examples print what they show, and their links lead somewhere."""

import re
import shlex
import shutil

import pytest

from doc_examples import EXAMPLE, PAGES, with_real_output
from lncfast.cli import parse


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.name
)
def test_a_pages_examples_print_what_it_shows(page, tmp_path):
    if "| column" in page.read_text() and not shutil.which("column"):
        pytest.skip("needs column")
    assert with_real_output(page, tmp_path) == page.read_text()


def test_commands_that_cannot_run_here_are_at_least_well_formed():
    pages = "".join(page.read_text() for page in PAGES)
    text = "".join(re.findall(r"^```console\n(.*?)^```", pages, re.MULTILINE | re.DOTALL))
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
