"""What CI reads: SARIF, the verdict under `--fail-on`, and the pre-commit hook."""

import json
import re
import shlex
from pathlib import Path

import pytest
import yaml

from groundrules.cli.output import sarif

[HOOK] = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
LEVELS = """
checks:
  levels:
    schema: {type: array, items: {type: object, required: [level], properties: {level: {enum: [error, warning, info]}}}}
    rules:
      - {id: said, says: "Say {nothing}.", each: item in doc, severity: "${item.level}", message: said}
      - {id: again, each: "item in doc[1:]", when: len(item) > 1, related: {"the [first]": "doc[0]"}}
      - {id: silent, says: This never reports., when: len(doc) > 99}
"""


@pytest.fixture
def check(cli, pack_file, write):
    return lambda text, *options: cli("check", pack_file(LEVELS), write("a b.json", text), *options)


@pytest.fixture
def run(check):
    return lambda text, *options: json.loads(check(text, "--format", "sarif", *options).stdout)["runs"][0]


def located(*region):
    names = "startLine", "startColumn", "endLine", "endColumn"
    return {"artifactLocation": {"uri": "a%20b.json"}, "region": dict(zip(names, region, strict=True))}


def test_a_log_has_what_github_requires(check):
    log = json.loads(check('[{"level": "info"},\n {"level": "info",\n  "é": 1}]', "--format", "sarif").stdout)
    assert (log["$schema"], log["version"]) == ("https://json.schemastore.org/sarif-2.1.0.json", "2.1.0")
    [result], rules = log["runs"][0]["results"], log["runs"][0]["tool"]["driver"]["rules"]
    assert re.fullmatch("[0-9a-f]{16}:1", result.pop("partialFingerprints")["primaryLocationLineHash"])
    assert result == {
        "ruleId": "again",
        "level": "error",
        "message": {"text": r"again; see [the \[first\]](1)"},
        "locations": [{"physicalLocation": located(2, 2, 3, 10)}],
        "relatedLocations": [
            {"id": 1, "message": {"text": r"the \[first\]"}, "physicalLocation": located(1, 2, 1, 19)}
        ],
    }
    assert [rule["id"] for rule in rules] == ["said", "again", "silent", "syntax", "schema", "enum_case"]
    parts = "shortDescription", "fullDescription", "help"
    assert rules[0] == {"id": "said", **{part: {"text": "Say {{nothing}}."} for part in parts}}
    assert all(rule[part]["text"] for rule in rules for part in parts)


def test_a_file_with_no_text_still_has_a_region(run):
    assert run("")["results"][0]["locations"] == [{"physicalLocation": located(1, 1, 1, 1)}]


def test_fingerprints_tell_twins_apart_and_survive_a_move(run):
    def fingerprints(text):
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in run(text)["results"]]

    twins = '{"level": "error"}, {"level": "error"}'
    assert len(set(before := fingerprints(f"[{twins}]"))) == 2
    assert fingerprints(f'[\n{{"level": "info"}},\n\n  {twins}]') == before


@pytest.mark.parametrize(
    ("levels", "kept", "left_out"),
    [
        ("info warning error", "error warning note", None),
        ("info info warning warning warning warning error error", "error error warning", "3 warnings, 2 notes"),
        ("warning error error error error", "error error error", "1 error, 1 warning"),
    ],
)
def test_past_the_limit_the_mildest_results_go_and_the_log_says_so(check, monkeypatch, levels, kept, left_out):
    monkeypatch.setattr(sarif, "MOST_RESULTS", 3)
    result = check([{"level": level} for level in levels.split()], "--format", "sarif", "-v")
    [run] = json.loads(result.stdout)["runs"]
    assert [each["level"] for each in run["results"]] == kept.split()
    notices = [each["toolExecutionNotifications"][0]["message"]["text"] for each in run.get("invocations", [])]
    assert notices == ([f"GitHub takes at most 3 results, so the log leaves out {left_out}"] if left_out else [])
    assert re.findall("warning: (.*)", result.stderr) == notices


def test_the_terminal_gives_the_verdict_of_the_exit_status(check):
    for fail_on, status, verdict in [("error", 0, "ok"), ("warning", 1, "failed")]:
        result = check([{"level": "warning"}], "--fail-on", fail_on)
        assert (result.exit_code, result.stdout.splitlines()[-2]) == (status, f"a b.json: {verdict}, 1 warning")


@pytest.fixture
def hook(cli, write):
    """Runs what pre-commit does, at the top of a repository."""
    return lambda: cli(*shlex.split(HOOK["entry"])[1:], *HOOK["args"])


def test_the_hook_passes_straight_after_new(hook, pack, write):
    write("monitoring/rules/alerts.yaml", "groups: []")
    write("settings.yaml", "pack: tight")
    for folder in (".venv", "web/node_modules"):
        write(f"{folder}/rules/theirs.yaml", "format: 1\npack: [")
    assert re.search(HOOK["files"], pack)
    assert (hook().exit_code, hook().stdout) == (0, "desk/rules/desk.yaml: ok\n")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("services/billing/rules/billing.yaml", "pack: billing\n"),
        ("rules/team/billing.yml", "\ufeffformat: 1\r\npack: [\r\n"),
        ("billing.yaml", "{format: 1, pack: billing}"),
    ],
)
def test_the_hook_fails_a_broken_pack_at_any_depth(hook, pack_file, write, name, text):
    pack_file("", "rules/fine.yaml")
    assert re.search(HOOK["files"], write(name, text))
    result = hook()
    assert result.exit_code == 2
    assert f"{name}: failed" in result.stdout


def test_the_hook_does_not_pass_for_want_of_packs(hook):
    assert hook().exit_code == 2
