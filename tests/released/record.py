"""Writes `v0_1_0/` with the code of that release, commit 839a4ce. From the root of this repository:

    git worktree add ../released 839a4ce
    PYTHONPATH=../released/src:tests python tests/released/record.py

Never edit or rewrite those files to make a test pass: they stand for what users have on their disks.
"""

import json
import os
import shutil
import tempfile
from contextlib import chdir
from datetime import UTC, datetime
from importlib import import_module
from itertools import count
from pathlib import Path

from careless_model import careless_model
from click.testing import CliRunner
from doc_pages import run_page, runnable
from scripted_api import KEY, ScriptedApi

import groundrules
from groundrules.cli import main
from groundrules.functions import BUILT_IN
from groundrules.llm import Asker
from groundrules.packs.repair import Memory, Session

HERE = Path(__file__).resolve().parent
RELEASE, OUT = Path(groundrules.__file__).resolve().parents[2], HERE / "v0_1_0"
PACKS = ["evidence", "grounding", "hard_cases", "repair"]
EMPTY_REPLIES = {
    "patterns": {"patterns": []},
    "vocabulary": {"vocabulary": {}},
    "differentiators": {"positive_signals": [], "ambiguous_when": {"condition": "", "recommendation": ""}},
    "claims": {"claims": []},
}
NAMES_OUTSIDE_ALL = {
    "groundrules.llm": ["Asker", "Conversation", "WireError", "feedback", "wire_schema"],
    "groundrules.llm.resolver": ["generate_resolver"],
    "groundrules.analysis.lint": ["lint"],
    "groundrules.analysis.changes": ["diff"],
    "groundrules.integrations.pytest": ["each_example"],
    "groundrules.integrations.durable": ["export"],
    "groundrules.integrations.langchain": ["reset_history", "reset_messages"],
}


def cli(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def run(command):
    result = cli(*command.split())
    assert result.exit_code == 0, result.output
    return result.stdout


def save(name, value):
    Path(name).write_text(json.dumps(value, indent=1) + "\n")


def record_docs():
    """The examples of each page, without its prose, and the exit status of each command."""
    shutil.copytree(RELEASE / "examples", "examples", ignore=shutil.ignore_patterns("dask", "__pycache__"))
    Path("docs").mkdir()
    statuses = {}
    for source in [RELEASE / "README.md", *sorted(RELEASE.glob("docs/*.md"))]:
        blocks = [
            f"```{language} file={file}\n{code}```\n" if file else f"```{language}\n{code}```\n"
            for language, file, code in runnable(source)
        ]
        if blocks:
            page = OUT / "docs" / source.name
            # As documented, this command makes 400 cases, which takes seconds.
            page.write_text("\n".join(blocks).replace("evidence balance\n", "evidence balance --count 2\n"))
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                shutil.copytree(OUT / "examples", "examples")
                statuses[page.name] = [int(result.exit_code) for _, _, result in run_page(page, cli)]
    save("docs/statuses.json", statuses)


def options_of(command, name):
    options = {name: sorted(flag for param in command.params for flag in param.opts if flag.startswith("-"))}
    for verb in command.list_commands(None) if hasattr(command, "list_commands") else []:
        options |= options_of(command.get_command(None, verb), f"{name} {verb}")
    return options


def entries_of(pack):
    entries = {kind: list(getattr(pack, kind)) for kind in ("params", "terms", "schemas", "prompts")}
    for kind in ("decisions", "checks"):
        entries[kind] = {name: [rule.id for rule in entry.rules] for name, entry in getattr(pack, kind).items()}
    return entries


def record_names():
    modules = ["groundrules", *(f"groundrules.packs.{name}" for name in PACKS)]
    names = {
        "python": {name: import_module(name).__all__ for name in modules} | NAMES_OUTSIDE_ALL,
        "functions": sorted(BUILT_IN),
        "commands": options_of(main, "groundrules"),
        "packs": {name: entries_of(groundrules.load(name)) for name in PACKS},
    }
    save("names.json", names)


def record_packs():
    """A new project with its snapshots. The packs in `extending/` are only run, to show that the release took them."""
    run("new library")
    run("test library --update")
    Path("library/schemas/pack.schema.json").unlink()  # Only an editor reads it.
    for pack in sorted(HERE.glob("extending/*.yaml")):
        result = cli("test", str(pack), "-k", "our own")
        assert result.exit_code == 0, result.output


def record_case():
    derive = "evidence derive examples/evidence/world.yaml --tier 3 --pack ../extending/evidence.yaml --format json"
    Path("case.json").write_text(run(derive))


def record_session():
    """A session that is saved between a reset and its reentry, and its log so far."""
    ids = count(1)
    session = Session(
        Memory(identity={"name": "Ana"}, goal="book a hotel", constraints=["under £150"], notes={"city": "Leeds"}),
        log="events.jsonl",
        clock=lambda: datetime(2026, 3, 2, 12, tzinfo=UTC),
        new_id=lambda: f"id-{next(ids)}",
    )
    session.record("asked for the dates")
    session.healthy()
    for _ in range(2):
        session.record("searched for flights")
        session.drift("D3_flow", confidence=0.9)
    Path("session.json").write_text(session.to_json(), encoding="utf-8")


def record_answers():
    meetings = "examples/ask/minutes.yaml examples/ask/meetings.jsonl -i team=examples/ask/team.txt"
    run(f"ask {meetings} -j 1 --out actions.jsonl")
    run("resolver examples/ask/sites.yaml examples/ask/badges.csv leeds -p subject=employee --out leeds.json")
    Path("placed.jsonl").write_text(run("grounding classify leeds.json examples/ask/badges.csv --format json"))


def record_built_in_prompts(api):
    """One journal, with a reply that passes to each prompt of `grounding`."""
    with Asker(journal="grounding.journal") as asker:
        for prompt, reply in EMPTY_REPLIES.items():
            api.say(reply)
            [(_, answer)] = asker.each(groundrules.load("grounding"), prompt, [{"records": ["A note."]}])
            assert answer.value == reply


def record_reworded_calls(api):
    """One journal, with calls whose words have changed since: two repairs, a reply that is a string, and a review."""

    def claim(quote):
        return {"claims": [{"claim": "The rent is known.", "provenance": "observed", "quote": quote}]}

    calls = [
        ("grounding", "claims", {"records": ["The rent is 500 a month."]}),
        (HERE / "title.yaml", "title", {}),
        ("evidence", "review", {"case": json.loads(Path("case.json").read_text())}),
    ]
    # With no fix to take, a second failure gets a hard repair.
    api.say(claim("The rent is 600 a month"), "No.", "No.", claim("500 a month"), {"value": "A title"}, "None found.")
    with Asker(journal="reworded.journal") as asker:
        for pack, prompt, inputs in calls:
            [(_, answer)] = asker.each(groundrules.load(pack), prompt, [inputs])
            assert answer.value
    assert not api.script


if __name__ == "__main__":
    assert HERE.parents[1] != RELEASE, "put the release's `src` first on PYTHONPATH"
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    with ScriptedApi() as api, tempfile.TemporaryDirectory() as home, chdir(OUT):
        api.model = careless_model
        os.environ.clear()
        os.environ.update(ANTHROPIC_BASE_URL=api.url, ANTHROPIC_API_KEY=KEY, HOME=home, no_proxy="*")
        record_docs()
        record_names()
        record_packs()
        record_case()
        record_session()
        record_answers()
        record_built_in_prompts(api)
        record_reworded_calls(api)
