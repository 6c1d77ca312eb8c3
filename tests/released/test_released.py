"""What worked with version 0.1.0 still does: its documented programs run, and the files that it wrote open.

`record.py` wrote `v0_1_0/` with that version's code.
"""

import json
import re
import runpy
import shutil
from importlib import import_module
from pathlib import Path

import pytest
from careless_model import careless_model
from doc_pages import missing, run_page
from scripted_replies import Stop

import groundrules
from groundrules.cli import main
from groundrules.functions.registry import built_in
from groundrules.llm import Asker
from groundrules.packs.repair import Memory, Session

HERE = Path(__file__).parent
RELEASED = HERE / "v0_1_0"
NAMES = json.loads((RELEASED / "names.json").read_text())
STATUSES = json.loads((RELEASED / "docs/statuses.json").read_text())
MEETINGS = ["examples/ask/minutes.yaml", "examples/ask/meetings.jsonl", "-i", "team=examples/ask/team.txt"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def stored(folder):
    """A working folder with a copy of all that the release wrote."""
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)


def rows_of(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("page", STATUSES)
def test_documented_python_and_commands_run(page, folder, cli, api):
    """Programs read exit statuses, JSON and the ids of rules. Sentences for people are free to change."""
    api.model = careless_model
    shutil.copytree(RELEASED / "examples", "examples")
    for (command, shown, result), status in zip(run_page(RELEASED / "docs" / page, cli), STATUSES[page], strict=True):
        expected = shown if "--format json" in command else re.findall(r"(?<= \[)[a-z_]+(?=\])", "\n".join(shown))
        assert (result.exit_code, missing(expected, result.output)) == (status, []), f"{command}\n{result.output}"


def test_the_example_agent_runs(capsys):
    runpy.run_path(str(RELEASED / "examples/repair/hotel_agent.py"), run_name="__main__")
    assert capsys.readouterr().out.endswith("finished, with 8 events and 0 findings\n")


@pytest.mark.parametrize("module", NAMES["python"])
def test_documented_names_import(module):
    assert [name for name in NAMES["python"][module] if not hasattr(import_module(module), name)] == []


def test_expressions_have_their_functions():
    assert [name for name in NAMES["functions"] if built_in(name) is None] == []


def test_commands_have_their_options():
    for words, options in NAMES["commands"].items():
        command = main
        for verb in words.split()[1:]:
            command = command.get_command(None, verb)
        assert set(options) <= {option for param in command.params for option in param.opts}, words


@pytest.mark.parametrize("name", NAMES["packs"])
def test_built_in_packs_have_their_entries_and_rules(name):
    pack, released = groundrules.load(name), NAMES["packs"][name]
    for kind, entries in released.items():
        assert set(entries) <= set(getattr(pack, kind)), kind
    for kind in ("decisions", "checks"):
        for entry, rules in released[kind].items():
            assert set(rules) <= {rule.id for rule in getattr(pack, kind)[entry].rules}, entry


@pytest.mark.parametrize("name", NAMES["packs"])
def test_a_pack_that_extends_a_built_in_one_means_the_same(name, cli):
    result = cli("test", HERE / "extending" / f"{name}.yaml", "-k", "our own")
    assert result.exit_code == 0, result.output


def test_a_vocabulary_of_events_in_the_released_shape_derives_the_same_case(stored, cli):
    options = "--tier", 3, "--pack", HERE / "extending/evidence.yaml", "--format", "json"
    assert cli("evidence", "derive", "examples/evidence/world.yaml", *options).rows == rows_of("case.json")


def test_a_pack_passes_its_snapshots(stored, cli):
    assert cli("lint", "library").exit_code == 0
    assert cli("test", "library").exit_code == 0

    template = Path("library/templates/read.j2")
    template.write_text("Hello.\n" + template.read_text())
    assert cli("test", "library").exit_code == 1


def test_a_saved_session_goes_on_in_its_log(stored):
    session = Session.from_json(Path("session.json").read_text(encoding="utf-8"), log="events.jsonl")
    assert (session.id, session.status) == ("id-1", "awaiting_reentry")
    steps = ["asked for the dates", "searched for flights"]
    assert session.memory == Memory({"name": "Ana"}, "book a hotel", ["under £150"], {"city": "Leeds"}, steps)

    session.reenter(goal="book a hotel", constraints=["under £150"], next_action="search for hotels")
    assert session.drift("D3_flow").rule == "reset_failed"  # The counts of repairs came back too.

    events = rows_of("events.jsonl")
    assert [event["turn_id"] for event in events] == [1, 2, 2, 3, 3, 3, 4, 5, 5]
    assert groundrules.load("repair").checks["log"](events).findings == []


def test_a_log_is_read_whole(stored, cli):
    [report] = cli("check", "repair:log", "events.jsonl", "--format", "json").rows
    assert report["findings"] == []
    assert report["summary"]["events"] == 6
    assert report["summary"]["codes"] == {"D3_flow": 2, "R2_soft_repair": 1, "R5_hard_reset": 1}


def test_a_journal_saves_all_its_calls(stored, cli, api):
    def answers():
        rows = sorted(rows_of("actions.jsonl"), key=lambda row: row["index"])
        return [(row["outcome"], row["value"], [attempt["text"] for attempt in row["attempts"]]) for row in rows]

    released = answers()
    Path("actions.jsonl").unlink()
    result = cli("ask", *MEETINGS, "--out", "actions.jsonl")
    assert (result.exit_code, api.requests, api.refusals) == (0, [], []), result.output
    assert answers() == released
    assert any(len(attempts) > 1 for _, _, attempts in released), "the journal must hold a repair"


def test_a_resolvers_journal_saves_all_its_calls(stored, cli, api):
    def found():
        resolver = json.loads(Path("leeds.json").read_text(encoding="utf-8"))
        return resolver["patterns"], resolver["vocabulary"], resolver["meta"]["usage"]

    released = found()
    files = "examples/ask/sites.yaml", "examples/ask/badges.csv"
    result = cli("resolver", *files, "leeds", "-p", "subject=employee", "--out", "leeds.json")
    assert (result.exit_code, api.requests) == (0, []), result.output
    assert found() == released


def test_a_journal_saves_the_calls_of_built_in_prompts_unless_a_pack_edits_them(stored, api, load):
    def is_answered(pack, prompt):
        with Asker(journal="grounding.journal") as asker:
            [(_, result)] = asker.each(pack, prompt, [{"records": ["A note."]}])
        return isinstance(result, groundrules.Answer)

    pack = groundrules.load("grounding")
    assert all(is_answered(pack, prompt) for prompt in NAMES["packs"]["grounding"]["prompts"])
    assert is_answered(load({"extends": "grounding", "params": {"min_score": 3}}), "claims")
    assert api.requests == []
    assert not is_answered(load({"extends": "grounding", "terms": {"provenance": {"observed": "Seen."}}}), "claims")


def replayed(pack, prompt, inputs):
    with Asker(journal="reworded.journal") as asker:
        [(_, answer)] = asker.each(groundrules.load(pack), prompt, [inputs])
    return answer


def test_a_journal_saves_repairs_whose_words_have_changed_and_a_string_that_is_now_prose(stored, api, caplog):
    answer = replayed("grounding", "claims", {"records": ["The rent is 500 a month."]})
    assert [attempt.outcome for attempt in answer.attempts] == ["failed", "failed", "failed", "passed"]
    assert (answer.value["claims"][0]["quote"], answer.held) == ("500 a month", False)
    assert replayed(HERE / "title.yaml", "title", {}).value == "A title"
    assert (api.requests, caplog.messages) == ([], [])


def test_a_journal_warns_before_it_pays_for_a_review_that_was_answered_in_prose(stored, api, caplog):
    warnings = []
    api.model = lambda request: warnings.extend(caplog.messages) or Stop("refusal")
    replayed("evidence", "review", {"case": rows_of("case.json")[0]})
    assert [text.partition(",")[0] for text in warnings] == ["the journal `reworded.journal` is from version 0.1.0"]


def test_a_resolver_places_records(stored, cli):
    rows = cli("grounding", "classify", "leeds.json", "examples/ask/badges.csv", "--format", "json").rows
    placed = [(row["target"], row["rule"], row["scores"]) for row in rows]
    assert placed == [(row["target"], row["rule"], row["scores"]) for row in rows_of("placed.jsonl")]
