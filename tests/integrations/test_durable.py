"""durable-rules is the second engine: what is exported must decide there as it does here."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from random import Random

import pytest

import groundrules
from groundrules import InputError, PackError
from groundrules.errors import GroundrulesError
from groundrules.integrations.durable import export

runs = pytest.mark.skipif(not find_spec("durable"), reason="needs the extra `durable`")

WORDS = ["", "a", "ab", "a b", "true", "1", "null", 'a"', "a\\", "é", "\n", "五", "a\0"]
NUMBERS = [0, 1, -1, 2, 1.0, 0.5, -0.0, 1.5e-7, 2.5e20, 2**53, 2**53 - 1]
VALUES = {"string": WORDS, "number": NUMBERS, "boolean": [True, False]}
FIELDS = {"id": "string", "sid": "number", "flag": "boolean", "$or": "string", "a.b": "number"}
THING = {
    "type": "object",
    "required": [*FIELDS],
    "properties": {
        **{name: {"type": kind} for name, kind in FIELDS.items()},
        **{kind: {"type": [kind, "null"]} for kind in VALUES},
        "inner": {"type": "object", "properties": {"word": {"type": "string"}}},
        "tags": {"type": "array", "items": {"type": "string"}},
        "any": {},
    },
}


@pytest.fixture
def table(load):
    def table(*whens, **more):
        rules = [{"id": f"r{n}", "when": when, "then": {"n": n}} for n, when in enumerate(whens)]
        decision = {"inputs": {"a": "thing", "b": "thing"}, "outputs": {"n": {"type": "number"}}, "rules": rules}
        define = {"same(x, y)": "x == y", "small(x)": "x is not None and x < 1"}
        return load({"schemas": {"thing": THING}, "define": define, "decisions": {"d": decision | more}})

    return table


def thing(random):
    def some(kind):
        return random.choice(VALUES[kind][: random.choice([3, None])])

    optional = {kind: random.choice([some(kind), some(kind), None]) for kind in VALUES}
    optional |= {"inner": random.choice([{}, {"word": some("string")}]), "any": random.choice([None, [], {}, 0, "a"])}
    present = {name: value for name, value in optional.items() if random.random() < 0.8}
    return {name: some(kind) for name, kind in FIELDS.items()} | present


def value(random, kind, depth, nullable):
    owner = random.choice("ab")
    sure = f"{owner}[{random.choice([name for name in FIELDS if FIELDS[name] == kind])!r}]"
    forms = [lambda: sure, lambda: sure, lambda: repr(random.choice(VALUES[kind]))]
    forms += [lambda: f"{owner}.{kind}"] * 3 * nullable
    if depth:
        forms += [
            lambda: f"({owner}.{kind} or {value(random, kind, 0, nullable)})",
            lambda: f"({sure} and {value(random, kind, 0, nullable)})",
            lambda: f"({sure} if {when(random, 0)} else {value(random, kind, 0, nullable)})",
        ]
        forms += [lambda: f"({when(random, 0)})"] * (kind == "boolean")
    return random.choice(forms)()


def when(random, depth):
    kind, owner = random.choice(list(VALUES)), random.choice("ab")

    def any_value(kind=kind, nullable=True):
        return value(random, kind, depth and random.random() < 0.5, nullable)

    forms = [
        lambda: any_value(),
        lambda: f"{any_value()} {random.choice(['==', '!='])} {any_value()}",
        lambda: f"same({any_value()}, {any_value()})",
        lambda: f"small({any_value('number')})",
        lambda: f"{any_value('number', False)} {random.choice(['<', '<=', '>', '>='])} {any_value('number', False)}",
        lambda: f"{any_value()} {random.choice(['in', 'not in'])} [{any_value()}, {random.choice(VALUES[kind])!r}]",
        lambda: f"{owner}.{kind} in {[*random.sample(VALUES[kind], 2), None]!r}",
        lambda: f"{owner}.{random.choice([kind, 'inner', 'any'])} is None",
        lambda: f"({owner}.inner is not None and {owner}.inner.word != {any_value('string')})",
    ]
    if depth:
        forms += [lambda: f"not ({when(random, depth - 1)})"] * 3
        forms += [lambda: f"({when(random, depth - 1)} {random.choice(['and', 'and', 'or'])} {when(random, 0)})"] * 9
    return random.choice(forms)()


def outcome(decide, inputs):
    try:
        return decide(**inputs)
    except InputError as error:
        return str(error)


def rules_reached(pack, name, inputs):
    """Asserts that both engines agree on each input."""
    here, there, reached = pack.decisions[name], export(pack, name), set()
    for given in inputs:
        expected = outcome(here, given)
        assert outcome(there, given) == expected, given
        reached.add(getattr(expected, "rule", None))
    return reached


def fact(random):
    choices = {
        "subject": ["theo"] * 9 + ["ines"],
        "window": ["W3"] * 9 + ["W2"],
        "place": WORDS,
        "source": ["device", "testimony"],
        "semantic": ["presence", "movement", "claim"],
    }
    optional = {
        "slice": [None, "W3.a", "W3.b"],
        "claimType": ["STAY", "STAY", "PASSING", None],
        "ownWord": [True, True, False],
        "confidence": [0, 0.49, 0.5, 1],
    }
    choices |= {name: values for name, values in optional.items() if random.random() < 0.7}
    return {name: random.choice(values) for name, values in choices.items()}


def facts(random):
    return {"a": fact(random), "b": fact(random)}


def drifts(random):
    codes = ["D1_instruction", "D2_context", "D3_flow", "D4_tool", "D5_information"]
    drift = {"code": random.choice(codes), "confidence": random.choice([0, 0.54, 0.55, 0.9, 1])}
    drift |= {"critical": random.random() < 0.3, "repeats": random.randint(1, 3)}
    state = {"soft_repairs": random.randrange(4), "hard_repairs": random.randrange(2)}
    return {"drift": drift, "state": state | {"reset_requested": random.random() < 0.1}}


@runs
@pytest.mark.parametrize(("pack", "name", "given"), [("evidence", "compare", facts), ("repair", "plan", drifts)])
def test_a_built_in_decision_gives_the_same_verdicts(pack, name, given):
    pack, random = groundrules.load(pack), Random(0)
    decision = pack.decisions[name]
    reached = rules_reached(pack, name, (given(random) for _ in range(4000)))
    assert reached == {rule.id for rule in (*decision.rules, decision.otherwise)}


@runs
def test_random_tables_give_the_same_verdicts(table):
    compared, reached = 0, set()
    for random in map(Random, range(80)):
        options = {"symmetric": ["a", "b"], "otherwise": {"id": "else", "then": {"n": -1}}}
        options = {key: value for key, value in options.items() if random.random() < 0.5}
        try:
            pack = table(*(when(random, 2) for _ in range(4)), **options)
            export(pack, "d")
        except PackError:
            continue
        compared += 1
        reached |= rules_reached(pack, "d", ({"a": thing(random), "b": thing(random)} for _ in range(60)))
    assert compared > 60
    assert reached == {"r0", "r1", "r2", "r3", "else", None}


@runs
def test_the_widest_tables_that_are_exported_run(table):
    base = thing(Random(0))
    inputs = [{"a": base | {"sid": n}, "b": base} for n in range(-1, 520)]
    assert len(rules_reached(table(*(f"a.sid > {64 - n}" for n in range(64))), "d", inputs)) == 65
    assert len(rules_reached(table(*(f"a.sid == {n}" for n in range(511))), "d", inputs)) == 512


@pytest.mark.parametrize(
    ("written", "named"),
    [
        ("a.sid / 2 > 1", "arithmetic: `a.sid / 2`"),
        ("len(a.id) > 1", "a function: `len(a.id)`"),
        ("a.id < b.id", "the order of strings or dates: `a.id < b.id`"),
        ("a.id in b.id", "`in` a string, or a list or object of the inputs: `a.id in b.id`"),
        ("a.id[0] == 'x'", "indexing: `a.id[0]`"),
        ("a.any == 'true'", "a value that may be of more than one type: `a.any == 'true'`"),
        ("a.inner == b.inner", "a list or an object as a whole: `a.inner == b.inner`"),
        ("a.tags", "a list or an object as a whole: `a.tags`"),
        ("a.sid > 1e-5", "the number `1e-05`, which has an exponent and no decimal point"),
        ("a.sid == 9007199254740993", "an integer past 2^53"),
        ("a.sid > 1 / 0", "an expression that fails (division by zero): `1 / 0`"),
        (" and ".join(f"(a.sid > {n} or b.sid > {n})" for n in range(13)), "more than 4,096 alternatives"),
    ],
)
def test_a_rule_is_refused_by_name_and_place(table, written, named):
    with pytest.raises(PackError) as raised:
        export(table("a.flag", written), "d")
    [fault] = raised.value.faults
    assert fault.message == f"the rule `r1` cannot run on durable-rules: it has {named}"
    assert fault.file == "pack.yaml"
    assert written[:5] in fault.span.text


@pytest.mark.parametrize(
    ("whens", "options", "named"),
    [
        (["a.flag"], {"hit": "unique"}, "`hit: unique`"),
        (["a.flag"], {"otherwise": {"id": "else", "then": {"n": "${a.sid}"}}}, "an output that is computed"),
        ([f"a.sid > {n}" for n in range(65)], {}, "more than 64 tests that may hold at once"),
        ([f"a.sid == {n}" for n in range(512)], {}, "more than 511 different tests"),
        ([f"a.sid == {n} and b.sid in {[*range(70)]}" for n in range(60)], {}, "more than 4,096 alternatives"),
    ],
)
def test_a_table_is_refused_by_name(table, whens, options, named):
    with pytest.raises(PackError, match=named):
        export(table(*whens, **options), "d")


def test_fields_are_refused_if_too_many_or_alike(load):
    def reading(names):
        rule = {"id": "r", "when": " and ".join(f"m.{name} == 1" for name in names), "then": {}}
        counts = {"type": "object", "additionalProperties": {"type": "number"}}
        return load({"decisions": {"d": {"inputs": {"m": counts}, "outputs": {}, "rules": [rule]}}})

    with pytest.raises(PackError, match="more than 250 fields"):
        export(reading(f"f{n}" for n in range(251)), "d")
    with pytest.raises(PackError, match="whose names have the same hash"):
        export(reading(["svhvgh", "kqseuk"]), "d")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sid": 2**63}, "`a.sid`: durable-rules cannot be given an integer past 2^53"),
        ({"sid": 1e16}, "`a.sid`: durable-rules cannot be given the number `1e+16`"),
        ({"id": "x" * 65536}, "`a.id`: durable-rules cannot be given a string of 64 KB or more"),
        ({"id": "\0" * 11000}, "`a.id`: durable-rules cannot be given a string of 64 KB or more"),
        ({"sid": "5000"}, "`a.sid`: expected a number"),
    ],
)
def test_an_input_that_would_be_misread_is_an_error(table, change, message):
    base = thing(Random(0))
    assert outcome(export(table("a.sid > 1 or a.id == b.id"), "d"), {"a": base | change, "b": base}).startswith(message)


@runs
def test_a_value_that_no_rule_reads_may_be_anything(table):
    odd = thing(Random(0)) | {"flag": True, "sid": 2**70, "any": {f"k{n}": 1e-5 for n in range(300)}}
    assert export(table("a.flag and a.any is not None"), "d")(a=odd, b=odd).rule == "r0"


@runs
def test_threads_share_an_export_and_none_is_left_running():
    pack, random, before = groundrules.load("repair"), Random(1), set(threading.enumerate())
    there, inputs = export(pack, "plan"), [drifts(random) for _ in range(1000)]
    with ThreadPoolExecutor(4) as pool:
        verdicts = list(pool.map(lambda given: there(**given), inputs))
    assert verdicts == [pack.decisions["plan"](**given) for given in inputs]
    assert set(threading.enumerate()) <= before


@runs
def test_an_interrupted_call_does_not_answer_the_next(table, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    there, base = export(table("a.flag", "not a.flag"), "d"), thing(Random(0))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("durable.engine.Ruleset.do_actions", interrupt)
        there(a=base | {"flag": True}, b=base)
    assert there(a=base | {"flag": False}, b=base).rule == "r1"


@runs
def test_the_definition_loads_into_a_host(monkeypatch):
    from durable.engine import Host

    pack, random, verdicts = groundrules.load("evidence"), Random(2), {}
    there = export(pack, "compare")

    class Ours(Host):
        def get_action(self, rule):
            return lambda closure: verdicts.update({closure.m.id: there.verdicts[rule]})

    monkeypatch.setattr(Host, "_run", lambda host: None)  # Its timers would outlive the test.
    host = Ours(there.definition())
    for given in (facts(random) for _ in range(200)):
        host.post(there.name, event := there.event(**given))
        assert verdicts[event["id"]] == pack.decisions["compare"](**given)


def test_without_the_extra_only_running_fails(monkeypatch):
    monkeypatch.setitem(sys.modules, "durable", None)
    there = export(groundrules.load("repair"), "plan")
    assert there.definition()["repair:plan"]["requested#0"] == {
        "pri": 0,
        "all": [{"m": {"$and": [{"$eq": {"/state/reset_requested": True}}]}}],
        "run": "requested",
    }
    with pytest.raises(GroundrulesError, match="install groundrules with the extra `durable`"):
        there(**drifts(Random(0)))


@runs
def test_a_let_that_may_be_absent_can_be_ordered_under_its_guard(load):
    decision = {
        "inputs": {
            "a": {"type": "object", "properties": {"inner": {"type": "object", "properties": THING["properties"]}}}
        },
        "outputs": {},
        "let": {"n": "maybe(a.inner.number)"},
        "rules": [{"id": "small", "when": "n is not None and not n > 1", "then": {}}],
        "otherwise": {"id": "other", "then": {}},
    }
    exported = export(load({"decisions": {"d": decision}}), "d")
    given = [{}, {"inner": {}}, {"inner": {"number": 1}}, {"inner": {"number": 2}}]
    assert [exported(a=a).rule for a in given] == ["other", "other", "small", "other"]
