"""The code in the README and in docs/ runs, and prints what the page says it prints."""

import re
import shutil
from functools import cache
from pathlib import Path

import pytest
from careless_model import careless_model
from doc_pages import missing, run_page, runnable

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)], ids=lambda page: page.name)
def test_page_runs(page, write, cli, api):
    if page.name == "tables.md":
        pytest.importorskip("polars")
    api.model = careless_model
    shutil.copytree(ROOT / "examples", "examples")
    for command, shown, result in run_page(page, cli):
        assert result.exit_code != 2 or "error" in "".join(shown), result.output
        assert missing(shown, result.output) == [], f"{command}\n{result.output}"


@cache
def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """The anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    assert [link for link in links if not leads_somewhere(page, link)] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in prose(ROOT / "README.md")] == []
