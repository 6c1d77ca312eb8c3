"""Hostile text in a pack, an artifact, a model's answer and a file's name, through every verb and format."""

import json
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest
from careless_model import careless_model

from groundrules.cli import main

NAME = "::error::m4rk\x1b[2J\x9b\u202e\n::error::x ##[error]x ##vso[task.x] [red]"
TEXT = f"{NAME}[/nothing]\x1b]0;x\x07\x7f\r::warning::x\u2028\n\u2003::error file=a::<script>[a](b) \\[a\\](b)"
ROWS, OLD, NEW, SCHEMA = f"{NAME}.json", f"{NAME}/old.yaml", f"{NAME}/new.yaml", f"{NAME}/schema.json"


def pack(verdict):
    inputs = {"text": {"type": "string"}}
    rules = [
        {"id": "a", "says": TEXT, "when": "text == params.text", "then": {"out": verdict}},
        {"id": "dead", "when": "text == params.text", "then": {"out": verdict}},
    ]
    examples = [{"name": TEXT, "given": {"text": TEXT}, "rule": "dead"}]
    finds = {"id": "r", "says": TEXT, "when": "doc.text", "message": "${doc.text}", "at": "doc.text"}
    return {
        "about": TEXT,
        "params": {"text": TEXT},
        "schemas": {"s": {"type": "object", "description": TEXT, "properties": inputs}},
        "decisions": {
            "d": {"inputs": inputs, "outputs": {"out": {"type": "string"}}, "rules": rules, "examples": examples}
        },
        "checks": {
            "c": {"about": TEXT, "schema": "s", "rules": [finds], "summary": {"text": "doc.text"}},
            "lax": {"schema": "s", "rules": [{**finds, "severity": "warning"}]},
        },
        "prompts": {
            "p": {"inputs": inputs, "user": {"text": "{{ text }}"}},
            "judged": {"inputs": inputs, "user": {"text": "{{ text }}"}, "reply": "lax"},
        },
    }


# Each verb, with the exit status and the arguments of one or more runs.
RUNS = {
    "check": [
        (1, f"{OLD}:c", ROWS),
        (1, f"{OLD}:c", ROWS, "--fix", f"{NAME}.fixed.json"),
        (2, f"{OLD}:c", f"{NAME}.missing"),
    ],
    "validate": [(1, SCHEMA, ROWS)],
    "decide": [(0, OLD, ROWS, "--explain"), (1, OLD, "odd.json")],
    "render": [(0, f"{OLD}:p", ROWS), (2, f"{OLD}:p", ROWS, NAME)],
    "ask": [(0, f"{OLD}:p", ROWS), (0, f"{OLD}:judged", ROWS)],
    "eval": [(0, f"{OLD}:judged", "scored.json", "--vs-model", "claude-other")],
    "show": [(0, OLD)],
    "schema": [(0, f"{OLD}:s")],
    "new": [(0, f"{NAME}/fresh")],
    "lint": [(1, OLD), (2, "broken.yaml")],
    "test": [(1, OLD)],
    "diff": [(1, OLD, NEW, "--on", ROWS)],
    "resolver": [(0, "hierarchy.json", "records.json", "north", "--out", f"{NAME}.resolver.json")],
    "grounding classify": [(0, "signals.json", "records.json")],
    "evidence compare": [(1, "case.json", TEXT, "b")],
    "evidence solve": [(0, f"{NAME}.case.json"), (1, ROWS)],
    "evidence derive": [(1, ROWS)],
    "evidence inject": [(0, "case.json")],
    "evidence generate": [(2, "-p", f"{NAME}=1")],
    "evidence balance": [(1, ROWS)],
}


def verbs(group, words=()):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        if isinstance(command, click.Group):
            yield from verbs(command, (*words, name))
        else:
            formats = [option.type.choices for option in command.params if option.name == "format"]
            for format in formats[0] if formats else [None]:
                yield " ".join((*words, name)), format


@pytest.fixture
def files(write, pack_file):
    pack_file(pack(TEXT), OLD)
    pack_file(pack(f"{TEXT}!"), NEW)
    pack_file({TEXT: 1}, "broken.yaml")
    write(ROWS, json.dumps({"text": TEXT}, ensure_ascii=False))
    write("scored.json", {"text": TEXT, "expected": {"text": TEXT}})
    write("odd.json", {TEXT: 1})
    write(SCHEMA, {"properties": {"text": {"enum": [NAME]}}})
    components = {name: {"levels": {"regiment": [1]}} for name in ("north", "south")}
    write("hierarchy.json", {"components": components})
    write("records.json", [{"soldier_id": f"{NAME}{n}", "label": "north", "text": f"Ahn NTH {NAME}"} for n in range(2)])
    signal = {"if_contains": "NTH", "then": "identifies", "target": TEXT, "strength": "strong"}
    undecided = {"condition": "shared", "example_patterns": [], "recommendation": "cannot_determine"}
    write("signals.json", {"positive_signals": [{**signal, "provenance": "observed"}], "ambiguous_when": undecided})
    crime = {"culprit": "ada", "type": "theft", "motive": "greed", "window": "W1", "place": "hall"}
    for name in ("case.json", f"{NAME}.case.json"):
        write(name, {"id": TEXT, "suspects": ["ada"], "crime": crime, "evidence": []})


@pytest.mark.parametrize(("verb", "format"), list(verbs(main)))
def test_hostile_text_is_shown_and_steers_nothing(cli, files, request, verb, format):
    if verb == "ask":
        request.getfixturevalue("api").say(TEXT, json.dumps({"text": TEXT}))
    if verb == "eval":
        request.getfixturevalue("api").say(json.dumps({"text": TEXT}), json.dumps({"text": NAME}))
    if verb == "resolver":
        request.getfixturevalue("api").model = careless_model
    for status, *arguments in RUNS[verb]:
        result = cli(*verb.split(), *(["--format", format] if format else []), *arguments)
        out, err = result.stdout_bytes.decode(), result.stderr_bytes.decode()
        assert (result.exit_code, "m4rk" in out + err) == (status, True), err
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e]|##(vso)?\\[", out + err)
        own = re.compile(r"::(error|warning|notice) file=[^:]*,title=\w+(,line=\d+,col=\d+)?::")
        lines = out.splitlines()
        if format == "github":
            assert all(own.match(line) for line in lines)
            lines = []
        assert not [line for line in lines + err.splitlines() if re.match(r"\s*::.*::", line)]


def test_json_still_holds_the_exact_text(cli, files):
    assert cli("render", "--format", "json", f"{OLD}:p", ROWS).rows[0]["user"] == TEXT
    assert json.loads(cli("schema", f"{OLD}:s").stdout)["description"] == TEXT


def test_a_prompt_saved_to_a_file_is_exact(files):
    with open("prompt.txt", "wb") as file:
        subprocess.run([sys.executable, "-m", "groundrules", "render", f"{OLD}:p", ROWS], stdout=file, check=True)
    assert Path("prompt.txt").read_bytes().decode() == f"{TEXT}\n"


def test_a_prompt_keeps_its_tabs_line_ends_and_colons(cli, files, write):
    text = "a\tb\r\n::\n## [c]\n::before"
    assert cli("render", f"{OLD}:p", write("t.json", {"text": text})).stdout_bytes.decode() == f"{text}\n"


def test_markup_is_text(cli, files):
    assert "[red][/nothing]" in cli("show", OLD).stdout
    assert r"\<script\>\[a\](b)" in cli("show", OLD, "--format", "markdown").stdout
    assert "<script>[a]" not in cli("check", f"{OLD}:c", ROWS, "--format", "html").stdout
    [result] = json.loads(cli("check", f"{OLD}:c", ROWS, "--format", "sarif").stdout)["runs"][0]["results"]
    assert result["message"]["text"].endswith(r"\[a\](b) \\\[a\\\](b)")


def test_a_file_name_that_is_not_unicode_is_spelt_out(cli, files, write):
    assert cli("check", f"{OLD}:c", write("\udcff.json", {}), "--format", "json").rows[0]["file"] == r"\udcff.json"
