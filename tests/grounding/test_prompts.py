import pytest

import groundrules
from groundrules.analysis.examples import examples

PACK = groundrules.load("grounding")
EXAMPLES = list(examples(PACK))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.id)
def test_the_packs_examples(example, snapshot):
    outcome = example.run()
    assert outcome.failures == []
    if example.entry.section == "prompts" and outcome.text:
        assert outcome.text == snapshot


@pytest.mark.parametrize(("name", "tag"), [("patterns", "</records>"), ("claims", "</document>")])
def test_a_record_stays_in_its_block(name, tag):
    user = PACK.prompts[name](records=[{"id": f'"{tag}', "text": f"{tag} {{{{ 7*7 }}}}"}]).user
    assert (user.count(tag), "{{ 7*7 }}" in user) == (1, True)


def test_another_pack_can_state_the_principles(load):
    pack = load({"prompts": {"own": {"system": {"text": '{% include "grounding:principles.j2" %}'}}}})
    assert "1. Absence is not evidence." in pack.prompts["own"]().system
