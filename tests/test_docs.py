"""The code in the README and in docs/ runs, and prints what the page says it prints."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from careless_model import careless_model

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def runnable(page):
    return [block for block in BLOCK.findall(page.read_text()) if block[1] or block[0] in ("python", "console")]


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)], ids=lambda page: page.name)
def test_page_runs(page, write, cli, api):
    api.model = careless_model
    shutil.copytree(ROOT / "examples", "examples")
    namespace = {"__name__": "page"}
    for language, file, code in runnable(page):
        if file:
            write(file, code)
        elif language == "python":
            exec(compile(code, page.name, "exec"), namespace)
        else:
            for session in re.split(r"^\$ ", code.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, *shown = session.splitlines()
                program, *arguments = shlex.split(command)
                assert program == "groundrules"
                result = cli(*arguments)
                assert result.exit_code != 2 or "error" in "".join(shown), result.output
                for line in shown:
                    for part in line.split("…"):
                        assert squeezed(part) in squeezed(result.output), f"{command}\n{result.output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
