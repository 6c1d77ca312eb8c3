"""What holds of every built-in prompt that asks a model for an answer."""

import json
import re

import pytest

from groundrules.analysis.examples import examples
from groundrules.documents.plain import plain
from groundrules.llm import wire_schema
from groundrules.packs import built_in
from groundrules.schemas.keywords import subschemas

NAMES = [
    *(f"grounding:{name}" for name in ("patterns", "vocabulary", "differentiators", "claims", "answer")),
    "hard_cases:patterns",
    "hard_cases:vocabulary",
    "evidence:review",
]


@pytest.fixture(params=NAMES)
def prompt(request):
    pack, name = request.param.split(":")
    return built_in(pack).prompts[name]


def given_to(prompt):
    return plain(prompt.spec.examples[-1].given)


def shown_reply(prompt):
    [text] = re.findall(r"<example_reply>\n(.*)\n</example_reply>", prompt(**given_to(prompt)).system)
    return text if prompt.name == "answer" else json.loads(text)


def test_the_reply_that_is_shown_has_no_finding(prompt):
    checks = prompt.bound_checks(prompt.spec.sample.given)
    assert [finding for check in checks for finding in check(shown_reply(prompt)).findings] == []


def test_a_copy_of_that_reply_fails_on_other_inputs(prompt):
    for check in prompt.bound_checks(given_to(prompt)):
        broken = {finding.rule for finding in check(shown_reply(prompt)).errors}
        assert broken & {"ungrounded", "unknown_soldier", "unknown_fact"}


def test_every_field_is_explained(prompt):
    rendered = prompt(**given_to(prompt))
    if rendered.schema.get("type") == "string":
        assert "in prose" in rendered.system
        return
    fields = {name for _, each in subschemas(wire_schema(rendered.schema)) for name in each.get("properties", ())}
    heads = " ".join(re.findall(r"^ *- (`.*?):", rendered.system, re.MULTILINE))
    assert fields and [name for name in fields if f"`{name}`" not in heads] == []


@pytest.mark.parametrize(("vocabulary", "is_refused"), [("valid_rule", False), ("invalid_rule", True)])
def test_the_rules_that_are_shown_as_valid_and_invalid_are_so(vocabulary, is_refused):
    pack = built_in("grounding")
    for rule in pack.terms[vocabulary].values():
        assert rule in pack.prompts["differentiators"](records=["A note."]).system
        assert pack.checks["differentiators"]({"rules": [rule]}).ok is not is_refused


def test_an_extension_is_told_when_its_rules_refuse_the_sample(load):
    def failing(**prompts):
        checks = {"claims": {"rules": [{"id": "two", "require": "len(doc.claims) > 1"}], "examples": []}}
        pack = load({"extends": "grounding", "checks": checks, "prompts": prompts})
        return [each.id for each in examples(pack) if each.entry.name == "claims" and each.run().failures]

    assert failing() == ["prompts.claims.[sample]"]
    assert failing(claims={"sample": None}) == []
