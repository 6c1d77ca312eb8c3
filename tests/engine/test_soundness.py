"""Properties that hold the engine's fast paths and its type checker to their promises."""

import json
import os
from random import Random

import pytest
import random_schemas
from random_expressions import decisions_and_inputs
from random_schemas import is_valid

import groundrules

SEEDS = range(int(os.environ.get("SEEDS", 4)))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_pack_that_loads_raises_no_type_or_key_error(seed, write):
    decisions, inputs = decisions_and_inputs(seed, write)
    for text, decision in decisions.items():
        for each in inputs:
            try:
                decision(x=each)
            except groundrules.InputError as error:
                assert isinstance(error.__cause__, ZeroDivisionError | IndexError | ValueError), (text, each)


@pytest.mark.parametrize("seed", SEEDS)
def test_guards_accept_only_what_the_reference_validator_does(seed, load):
    random = Random(seed)
    schemas = [random_schemas.schema(random, random.choice([0, 1, 2])) for _ in range(25)]
    table = {"outputs": {}, "rules": [{"id": "r", "then": {}}]}
    pack = load({"decisions": {f"d{n}": {"inputs": {"x": schema}, **table} for n, schema in enumerate(schemas)}})
    for schema, decision in zip(schemas, pack.decisions.values(), strict=True):
        for value in (random_schemas.value(random, schema, 0.15) for _ in range(30)):
            try:
                accepted = decision(x=value).rule == "r"
            except groundrules.InputError:
                accepted = False
            # A field that no rule can read may hold anything, NaN included.
            if "NaN" not in json.dumps(value) and "Infinity" not in json.dumps(value):
                assert accepted == is_valid(schema, value), (schema, value)
            elif not isinstance(value, dict | list):
                assert not accepted, (schema, value)


@pytest.mark.parametrize("hit", ["first", "all"])
@pytest.mark.parametrize("seed", range(4))
def test_a_large_table_decides_as_trying_every_rule_does(seed, hit, load):
    random = Random(seed)
    tests = ["a == {}", "{} == b", "c == {}", "a in [{}, 3]", "b != {}", "d < {}", "c is None", "(a == {} or d == 1)"]
    conditions = [
        " and ".join(test.format(random.randrange(4)) for test in random.sample(tests, random.randint(2, 4)))
        for _ in range(80)
    ]
    number = {"type": "integer"}
    decision = load(
        {
            "decisions": {
                "d": {
                    "inputs": {"a": number, "b": number, "c": {"schema": number, "optional": True}, "d": number},
                    "outputs": {},
                    "hit": hit,
                    "rules": [{"id": f"r{n}", "when": when, "then": {}} for n, when in enumerate(conditions)],
                    "otherwise": {"then": {}},
                }
            }
        }
    ).decisions["d"]
    compiled = [compile(when, "", "eval") for when in conditions]
    for _ in range(200):
        given = {name: random.randrange(5) for name in "abd"} | {"c": random.choice([None, 0, 1.0, 2])}
        expected = [f"r{n}" for n, when in enumerate(compiled) if eval(when, {}, given)] or ["otherwise"]
        result = decision(**given)
        assert [verdict.rule for verdict in result] == expected if hit == "all" else result.rule == expected[0]
