"""A prompt's example turns, its sample, and its `let`."""

import json

import pytest
from scripted_chat import SERVERS

import groundrules
from groundrules.analysis.changes import diff

PICK = """
checks:
  pick:
    schema: {type: array, items: {type: string}}
    inputs: {text: {type: string}}
    rules:
      - {id: real, each: word in doc, require: "word in split(text)", message: "no `${word}`"}
prompts:
  pick:
    inputs: {text: {type: string}}
    reply: pick
    system: {text: Pick the fruit.}
    user: {text: "<text>{{ text }}</text>"}
    examples: [{given: {text: a plum}}]
"""
TURNS = PICK + "    turns: [{given: {text: one fig}, reply: [fig]}]\n"
SHOWN = "{% if sample %}{{ sample.given.words }} gives {{ sample.reply }}{% endif %}"
SAMPLE = PICK.replace("Pick the fruit.", f'"{SHOWN}"') + (
    "    let: {words: split(text)}\n    sample: {given: {text: one fig}, reply: [fig]}\n"
)


def test_turns_are_rendered_between_system_and_user(cli, pack_file, write):
    command = "render", pack_file(TURNS), write("in.json", {"text": "a plum"})
    assert cli(*command).stdout == (
        "--- system ---\nPick the fruit.\n\n--- user ---\n<text>one fig</text>\n\n"
        '--- assistant ---\n["fig"]\n\n--- user ---\n<text>a plum</text>\n'
    )
    assert cli(*command, "--format", "json").rows[0]["turns"] == [{"user": "<text>one fig</text>", "reply": ["fig"]}]


@pytest.mark.parametrize("provider", ["anthropic", *SERVERS])
def test_turns_reach_every_provider_and_outlast_a_reset(api, load, provider):
    api.say(["pear"], ["pear"], ["plum"])
    own = [{"role": "user", "content": "Hello."}, {"role": "assistant", "content": "Hi."}]
    answer = groundrules.ask(load(TURNS), "pick", {"text": "a plum"}, model=f"{provider}:m", messages=own)
    assert (answer.value, len(api.requests), api.refusals) == (["plum"], 3, [])
    for request in api.requests:
        asked, replied, *rest = [each for each in request["messages"] if each["role"] != "system"]
        assert asked == {"role": "user", "content": "<text>one fig</text>"}
        assert (replied["role"], json.loads(replied["content"]), rest[:2]) == ("assistant", {"value": ["fig"]}, own)


@pytest.mark.parametrize(("pack", "id"), [(TURNS, "turns[0]"), (SAMPLE, "[sample]")])
def test_a_reply_that_breaks_the_prompts_check_fails_the_test(cli, pack_file, pack, id):
    assert cli("test", pack_file(pack)).exit_code == 0
    result = cli("test", pack_file(pack.replace("[fig]", "[kiwi]")), "--update")
    assert result.exit_code == 1
    assert f"its reply breaks `real`: no `kiwi` [prompts.pick.{id}]" in result.output


@pytest.mark.parametrize("pack", [TURNS, SAMPLE])
def test_an_edit_shows_in_the_snapshot_the_digest_and_the_diff(cli, load, pack_file, pack):
    old = load(pack)
    assert cli("test", "pack.yaml", "--update").exit_code == 0
    new = load(pack.replace("one fig", "a ripe fig"))
    assert cli("test", "pack.yaml").exit_code == 1
    assert old.digest != new.digest
    assert [(change.message, "ripe" in change.new) for change in diff(old, new)] == [("its text changed", True)]


def test_a_change_to_let_that_no_example_shows_is_in_the_diff(load):
    old, new = load(SAMPLE), load(SAMPLE.replace("words: split(text)", "words: 'split(text)[:9]'"))
    assert [change.message for change in diff(old, new)] == ["its `let`, `turns` or `sample` changed"]


def test_a_sample_is_shown_unless_the_schemas_refuse_it(load):
    def system(pack):
        return load(pack).prompts["pick"](text="a plum").system

    assert system(SAMPLE) == '["one", "fig"] gives ["fig"]'
    assert system(SAMPLE.replace("[fig]", "[1]")) == system(SAMPLE.replace("text: one fig", "text: 1")) == ""


def test_let_gives_templates_values_of_any_expression(load):
    lets = {"n": "number", "third": "round(n / 3, 2)", "two": "2", "sum": "third + 0.1 * two"}
    prompt = {"inputs": {"number": {"type": "number"}}, "let": lets, "user": {"text": "{{ [n, third, two, sum] }}"}}
    assert load({"prompts": {"p": prompt}}).prompts["p"](number=1).user == "[1, 0.33, 2, 0.53]"
    broken = load({"prompts": {"p": {**prompt, "let": {**lets, "third": "1 / n"}}}})
    with pytest.raises(groundrules.InputError, match="the `let` value `third` of `p` failed: division by zero"):
        broken.prompts["p"](number=0)


@pytest.mark.parametrize(
    ("pack", "message"),
    [
        (TURNS.replace("{text: one fig}", "{txt: one fig}"), "there is no input `txt`"),
        (TURNS.replace("    reply: pick\n", ""), "a prompt with no `reply` is answered with text"),
        (TURNS.replace("    user:", "    #"), "`turns` needs a `user` template"),
        (SAMPLE.replace("given.words", "given.wrds"), "has no field `wrds`"),
        (SAMPLE.replace("split(text)}", "split(txt)}"), "txt"),
        (PICK + "    let: {checks: text}", "the name `checks` is taken"),
        (PICK + "    let: {text: '1'}", "the name `text` is taken"),
    ],
)
def test_faults_are_found_at_load(faults, pack, message):
    assert message in faults(pack)[0].message
