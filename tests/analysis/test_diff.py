"""What `diff` must not call "0 changes", beside the rules of checks."""

import json
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from groundrules.analysis.changes import diff
from groundrules.cli.verbs import lint as lint_verb


def deciding(then="${n}", says="So.", **pack):
    rules = [{"id": "r", "says": says, "then": {"v": then}}]
    return {**pack, "decisions": {"d": {"inputs": {"n": {"type": "integer"}}, "outputs": {"v": {}}, "rules": rules}}}


def test_the_order_of_a_mapping_counts(load):
    then = "${first(name for name, least in items(params.sizes) if n >= least)}"
    old, new = (load(deciding(then, params={"sizes": each})) for each in ({"l": 9, "m": 5}, {"m": 5, "l": 9}))
    [change] = diff(old, new)
    assert (change.old["out"], change.new["out"]) == ({"v": "l"}, {"v": "m"})


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        (deciding("${[1]}"), deciding("${[True]}"), "verdict"),
        (deciding(), deciding(says="Thus."), "decision"),
        (deciding(params={"for_python": 1}), deciding(params={"for_python": 2}), "param"),
        (*(deciding("${params.a.read}", params={"a": {"read": 1, "unread": n}}) for n in (1, 2)), "param"),
    ],
)
def test_small_changes(load, old, new, change):
    assert [each.change for each in diff(load(old), load(new))] == [change]


@pytest.mark.parametrize(
    ("text", "is_read"),
    [
        ("{{ params.a }} {{ params | json }}", True),
        ("{% for key in params %}{{ params[key] }}{% endfor %}", True),
        ("{% set all = params %}{{ all.b }}", True),
        ("{% for rule in decisions.d.rules %}{{ rule.then }}{% endfor %}", False),
        ("{{ params.a }}", False),
    ],
)
def test_what_a_template_may_read_in_a_branch_that_no_example_takes(load, text, is_read):
    prompt = {"inputs": {"on": {"type": "boolean"}}, "user": {"text": f"Go.{{% if on %}}{text}{{% endif %}}"}}
    prompts = {"p": {**prompt, "examples": [{"given": {"on": False}}]}}
    old, new = (load(deciding("${n + params.b}", params={"a": 1, "b": b}, prompts=prompts)) for b in (1, 2))
    assert ("prompt" in [change.change for change in diff(old, new)]) == is_read


def test_a_project_against_git(cli, pack_file):
    for name in "edited", "kept", "removed":
        pack_file(deciding(), f"rules/{name}.yaml")
    for command in ["init"], ["add", "."], ["-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "m"]:
        subprocess.run(["git", *command], check=True, capture_output=True)
    assert cli("diff", "--git", "HEAD", ".").output == "0 changes\n"
    pack_file(deciding("${n + 1}"), "rules/edited.yaml")
    Path("rules/removed.yaml").rename("rules/added.yaml")
    result = cli("diff", "--git", "HEAD", ".", "--format", "json")
    assert result.exit_code == 1
    assert [(Path(row["pack"]).stem, row["message"]) for row in result.rows] == [
        ("added", "it was added"),
        ("edited", "a verdict changed"),
        ("removed", "it was removed"),
    ]
    assert cli("diff", "--git", "HEAD", "rules", "--format", "json").rows == result.rows
    shutil.rmtree("rules")
    assert cli("diff", "--git", "HEAD", ".").output.count("it was removed") == 3


def test_a_folder_has_its_packs_that_are_written_as_indented_json(cli, write):
    write("rules/a.yaml", json.dumps({"format": 1, "pack": "a", "version": "1.0.0"} | deciding(), indent=2))
    write("rules/b.yaml", json.dumps({"groups": [{"format": "text"}]}, indent=2))
    assert cli("lint", "rules").output == f"{Path('rules/a.yaml')}: ok\n"


def test_ctrl_c_ends_the_process_during_a_proof(cli, pack_file, monkeypatch):
    handlers = []
    monkeypatch.setattr(lint_verb, "lint", lambda pack: handlers.append(signal.getsignal(signal.SIGINT)) or [])
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        cli("lint", pack_file(deciding()))
        assert [*handlers, signal.getsignal(signal.SIGINT)] == [signal.SIG_DFL, signal.default_int_handler]
    finally:
        signal.signal(signal.SIGINT, before)


def test_a_changed_decision_leads_to_an_artifact_for_the_check_that_calls_it(load):
    def is_known(id: str) -> bool:
        return id == "k123456"

    def pack(when):
        fields = {name: {"type": "string"} for name in ("id", "a", "b", "c", "d")}
        row = {"type": "object", "properties": fields}
        rules = [{"id": "odd", "says": "So.", "when": when, "then": {}}]
        decision = {"inputs": {"row": row}, "outputs": {}, "rules": rules, "otherwise": {"id": "even", "then": {}}}
        # The solver cannot make up an id that passes, and mutation does not hit on four values at once.
        is_picked = "is_known(r.id or '')"
        rule = {"id": "r", "says": "So.", "each": "r in doc", "when": is_picked, "require": "d(row=r).rule == 'even'"}
        check = {"schema": {"type": "array", "items": row}, "rules": [rule], "examples": [{"doc": [{"id": "k123456"}]}]}
        return load({"decisions": {"d": decision}, "checks": {"c": check}}, functions={"is_known": is_known})

    when = "row.a == 'w' and row.b == 'x' and row.c == 'y' and row.d == '{}'"
    [change] = [each for each in diff(pack(when.format("z")), pack(when.format("q"))) if each.check]
    assert change.example["doc"] in [[{"id": "k123456", "a": "w", "b": "x", "c": "y", "d": last}] for last in "zq"]


def test_a_decision_that_is_proved_the_same_changes_no_check_that_calls_it(load):
    def pack(when):
        rules = [{"id": "long", "says": "So.", "when": when, "then": {}}]
        decision = {"inputs": {"n": {"type": "integer"}}, "outputs": {}, "rules": rules, "otherwise": {"then": {}}}
        rule = {
            "id": "r",
            "says": "So.",
            "require": "{word: d(n=len(word)).rule for word in split(doc)}['a'] != 'long'",
        }
        return load({"decisions": {"d": decision}, "checks": {"c": {"schema": {"type": "string"}, "rules": [rule]}}})

    assert diff(pack("n > 5"), pack("n >= 6")) == []
    assert {change.change for change in diff(pack("n > 0"), pack("n > 1"))} == {"verdict", "check"}


def test_an_example_keeps_its_rows_apart(load):
    def pack(least):
        row = {"type": "object", "required": ["id"], "properties": {"id": {"type": "string"}}}
        rules = [{"id": "r", "says": "So.", "require": f"len(doc) >= {least}"}]
        examples = [{"doc": [{"id": "x"}, {"id": "y"}]}]
        return load(
            {"checks": {"c": {"schema": {"type": "array", "items": row}, "rules": rules, "examples": examples}}}
        )

    [change] = diff(pack(2), pack(3))
    assert change.example["doc"] == [{"id": "id"}, {"id": "id 2"}]


@pytest.mark.parametrize("edit", ["len(kept[:30])", "len(kept) if len(kept) <= 30 else 0"])
def test_an_artifact_is_found_past_a_bound_on_the_length_of_a_view(load, edit):
    def pack(count):
        view = {"each": "word in doc", "when": "matches(word, '^a.+z$')", "fields": {"word": "word"}}
        schema, examples = {"type": "array", "items": {"type": "string"}}, [{"doc": ["abz"]}]
        check = {"schema": schema, "views": {"kept": view}, "summary": {"count": count}, "examples": examples}
        return load({"checks": {"c": {**check, "rules": []}}})

    [change] = diff(pack("len(kept)"), pack(edit))
    assert len(change.example["doc"]) == 31
