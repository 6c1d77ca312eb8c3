"""`new`, `lint`, `test`, `diff`, `show` and `schema`."""

import json
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest
import yaml

SNAPSHOTS = Path("desk/snapshots/desk.yaml")


def test_a_new_project_is_clean(pack, cli):
    assert cli("lint", "desk", "--fail-on", "info").output == f"{pack}: ok\n"
    assert cli("test", "desk").output == f"{pack}: examples reach 3 of 3 rules\n4 passed, 0 failed\n"
    hint = Path(pack).read_text().splitlines()[0].partition("$schema=")[2]
    jsonschema.validate(yaml.safe_load(Path(pack).read_text()), json.loads(Path("desk/rules", hint).read_text()))


def test_new_overwrites_nothing(pack, cli, edit):
    edit("50", "51")
    assert cli("new", "desk").exit_code == 2
    assert "many_users: 51" in Path(pack).read_text()


def test_lint_in_each_format(pack, cli, edit):
    edit("ticket.kind == 'outage' and ", "")
    result = cli("lint", pack, "--format", "json")
    [row] = result.rows
    assert (result.exit_code, row["code"], row["rule"], row["file"], row["line"]) == (
        1,
        "invariant",
        "questions_wait",
        pack,
        29,
    )
    assert "queue: on_call" in cli("decide", pack, "-", stdin=json.dumps(row["example"])).output
    assert cli("lint", pack, "--format", "github").output.startswith(
        f"::error file={pack},title=invariant,line=29,col=9::"
    )
    [found] = json.loads(cli("lint", pack, "--format", "sarif").output)["runs"][0]["results"]
    region = {"startLine": 29, "startColumn": 9, "endLine": 33, "endColumn": 5}
    assert found["locations"][0]["physicalLocation"]["region"] == region


def test_lint_goes_on_after_a_broken_pack(pack, cli, edit):
    edit("ticket.users", "ticket.user")
    result = cli("lint", pack, "evidence")
    assert result.exit_code == 2 and "did you mean `users`?" in result.stderr and "evidence: ok" in result.stdout


def test_a_changed_text_fails_until_it_is_approved(pack, cli, edit):
    edit("Read the message", "Read this message", "desk/templates/read.j2")
    result = cli("test", pack)
    assert result.exit_code == 1 and "+Read this message" in result.output
    assert "1 snapshot updated" in cli("test", pack, "--update").output
    approved = SNAPSHOTS.read_bytes(), SNAPSHOTS.stat().st_mtime_ns
    assert cli("test", pack, "--update").exit_code == cli("test", pack).exit_code == 0
    assert (SNAPSHOTS.read_bytes(), SNAPSHOTS.stat().st_mtime_ns) == approved


def test_updating_cannot_approve_a_wrong_verdict(pack, cli, edit):
    edit(">=", ">")
    assert cli("test", pack, "--update").exit_code == cli("test", pack).exit_code == 1
    assert "verdict: wide_outage" in SNAPSHOTS.read_text()


def test_only_an_update_of_everything_removes_snapshots(pack, cli, edit):
    edit("name: login", "name: sign in")
    assert cli("test", pack, "--update", "-k", "sign").exit_code == 0
    assert len(yaml.safe_load(SNAPSHOTS.read_text())["snapshots"]) == 5
    cli("test", pack, "--update")
    assert "read.login" not in SNAPSHOTS.read_text()


def test_running_nothing_fails(pack, cli, pack_file):
    assert cli("test", pack, "-k", "nothing").exit_code == 1
    assert cli("test", f"{pack}:nothing").exit_code == 1
    assert cli("test", pack_file({"about": "Empty."})).exit_code == 1


def test_coverage_names_the_rules_that_no_example_reaches(pack, cli, edit):
    edit("      - {name: narrow", "      # {name: narrow")
    assert "reach 2 of 3 rules\n  not reached: decisions.route.routine\n" in cli("test", pack).output


@pytest.fixture
def old(pack):
    return shutil.copytree("desk", "old")


def test_a_rewrite_that_means_the_same_is_no_change(old, pack, cli, edit):
    edit(
        "ticket.kind == 'outage' and ticket.users >= params.many_users",
        "not (ticket.kind in ['bug', 'question'] or ticket.users <= 49)",
    )
    result = cli("diff", old, pack)
    assert (result.exit_code, result.output) == (0, "0 changes\n")


def test_diff_shows_the_verdict_the_prompt_and_the_artifacts(old, pack, cli, edit, write):
    edit("many_users: 50", "many_users: 49")
    tickets = [{"ticket": {"kind": "outage", "users": users, "quote": "q"}} for users in (48, 49, 50)]
    result = cli("diff", old, pack, "--on", write("t.jsonl", "\n".join(map(json.dumps, tickets))), "--format", "json")
    verdict, summary, prompt, artifact = result.rows
    assert (summary["check"], summary["new"]["summary"]) == ("ticket", {"queue": "on_call"})
    assert (verdict["decision"], verdict["old"]["rule"], verdict["new"]["rule"]) == ("route", "routine", "wide_outage")
    assert verdict["example"] == {"ticket": {"kind": "outage", "users": 49, "quote": "quote"}}
    assert "for 50 users" in prompt["old"] and "for 49 users" in prompt["new"]
    assert (artifact["line"], artifact["new"]["out"]) == (2, {"queue": "on_call"})
    assert result.exit_code == 1 and "`version` is still 0.1.0" in result.stderr
    edit("0.1.0", "0.2.0")
    assert cli("diff", old, pack).stderr == ""


def test_diff_shows_checks_and_schemas(old, pack, cli, edit, write):
    edit("doc.quote in message", "lower(doc.quote) in lower(message)")
    edit('"minimum": 1', '"minimum": 0', "desk/schemas/ticket.json")
    ticket = write("t.json", {"kind": "bug", "users": 1, "quote": "BROKEN"})
    output = cli("diff", old, pack, "--on", ticket, "-i", f"message={write('m.txt', 'It is broken')}").output
    assert "check `ticket`: the rule `real_quote` changed" in output and '+      "minimum": 0' in output
    assert "  - failed\n  - error real_quote at `/quote`" in output and "2 changes; 1 of 1 result changed" in output


def test_diff_refuses_a_file_that_suits_nothing(old, pack, cli, write):
    assert cli("diff", old, pack, "--on", write("other.json", {"other": 1})).exit_code == 2


def test_diff_against_git(pack, cli, edit):
    for command in ["init"], ["add", "."], ["-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "m"]:
        subprocess.run(["git", *command], check=True, capture_output=True)
    assert cli("diff", "--git", "HEAD", pack).exit_code == 0
    edit("Read the message", "Read this message", "desk/templates/read.j2")
    assert "+Read this message" in cli("diff", "--git", "HEAD", pack).output
    assert cli("diff", "--git", "nowhere", pack).exit_code == 2


def test_show(pack, cli, snapshot):
    lines = cli("show", pack, "--format", "markdown").output.splitlines()
    assert "\n".join(line for line in lines if "Digest" not in line) == snapshot
    glance = "HARD_CONTRADICTION stay_vs_device_presence, stay_vs_witness, device_presence_conflict"
    assert glance in " ".join(cli("show", "evidence:compare").output.split())


def test_a_printed_schema_stands_alone(cli):
    validator = jsonschema.Draft202012Validator(json.loads(cli("schema", "evidence:case").output))
    assert validator.is_valid({"evidence": []}) and not validator.is_valid({"evidence": [{"kind": "rumour"}]})


def test_diff_sees_a_param_in_a_branch_that_no_example_takes(cli, pack_file):
    prompt = {"inputs": {"vip": {"type": "boolean"}}, "user": {"text": "Hello.{% if vip %} {{ params.k }}{% endif %}"}}
    prompts = {"p": {**prompt, "examples": [{"given": {"vip": False}}]}}
    old, new = (pack_file({"params": {"k": k}, "prompts": prompts}, f"{k}.yaml") for k in (5, 500))
    assert '+    "k": 500' in cli("diff", old, new).output
