"""The code in the README and in docs/ runs, and prints what the page says it prints."""

import re
import shutil
from pathlib import Path

import pytest
from careless_model import careless_model
from doc_pages import BLOCK, missing, run_page, runnable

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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
