"""A pattern means one thing, in a schema and in `matches`, `find` and `find_all`."""

from random import Random

import jsonschema_rs
import pytest

from groundrules.functions.regex import find, find_all, matches
from groundrules.schemas.validator import Schema

ATOMS = r"""
    a é - \. . \s \S \d \D \w \W \u00e9 \u{1f600} \ud83d\ude00 \xa0 \cJ \r \v \/ \p{L} \P{Letter} \p{Script=Greek}
    [\s] [^\s] [\S] [^\S\n] [\W\d] [^\w] [a-z] [\u00e0-\u00ff] [^] [] [\b] [.] [[] [a&&b] [+--] [^a-]
""".split()
LETTERS = "aaZ1_-.[&, \t\n\r\v\b\x85\xa0\u2028\u3000\ufeffé٣ſλ😀"


def random_pattern(random, depth=1):
    def piece():
        if random.random() < 0.25:
            return random.choice(["^", "$", r"\b", r"\B"])
        atom = f"(?:{random_pattern(random, 0)}|a)" if depth and random.random() < 0.2 else random.choice(ATOMS)
        return atom + random.choice(["", "", "", "+", "*", "?", "{1,2}"])

    return "".join(piece() for _ in range(random.randint(1, 3)))


def allows(schema, text):
    return not Schema(schema).problems(text)


def test_every_engine_agrees_with_an_independent_reading_of_ecma_262():
    random = Random(0)
    for pattern in [random_pattern(random) for _ in range(300)]:
        oracle = jsonschema_rs.validator_for({"pattern": pattern}, pattern_options=jsonschema_rs.RegexOptions())
        linear, bounded = Schema({"pattern": pattern}), Schema({"pattern": f"(?!x){pattern}"})
        for text in ["".join(random.choices(LETTERS, k=random.randrange(4))) for _ in range(20)]:
            verdicts = {
                oracle.is_valid(text),
                linear.validator.is_valid(text),
                bounded.validator.is_valid(text),
                matches(text, pattern),
                find(text, pattern) is not None,
                find_all(text, pattern) != [],
            }
            assert len(verdicts) == 1, (pattern, text)


@pytest.mark.parametrize(
    ("pattern", "good", "bad"),
    [
        (r"^\s$", "\xa0", "\x85"),
        (r"^caf\u00e9$", "café", "café\n"),
        (r"^\d\w$", "1a", "٣é"),
        (r"\bx", "éx", "ax"),
        (r"\B", "ab", "aéa"),
        (r"^.$", "😀", "\r"),
        (r"(?s)^.$", "\r", "ab"),
        (r"^(?s:.).$", "\na", "a\n"),
        (r"(?i)^é\W$", "É!", "És"),
        (r"^[\w-.]+$", "a-b.c", "a,b"),
        (r"^\${{.*}}$", "${{ a }}", "${ a }"),
        (r"^\[[^]]*]$", "[a]", "[]]"),
        (r"^[^][]$", "a", "["),
        (r"^[^][a]$", "\na", "a"),
        (r"\A[[:alpha:]]\pN\x{e9}\Q.*\E\z", "a1é.*", "a1éaa"),
        (r"^[\u0000-\udbff]$", "a", "😀"),
        (r"^(?<year>\d{4})\<$", "2026<", "2026"),
    ],
)
def test_what_a_pattern_means(pattern, good, bad):
    assert (allows({"pattern": pattern}, good), allows({"pattern": pattern}, bad)) == (True, False)
    assert (matches(good, pattern), matches(bad, pattern)) == (True, False)


def test_each_match_is_found_once():
    assert find_all("é1\xa0b2", r"\S(\d)") == ["1", "2"]
    assert find_all("é ab", r"\b") == ["", ""]
    assert find_all("éa", "a*") == ["", "a", ""]


SLOW = {"pattern": "^(?:a|aa|a(?=a))+$"}


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        (SLOW, "a" * 60 + "b"),
        ({"not": SLOW}, "a" * 60 + "b"),
        ({"if": SLOW, "then": False}, "a" * 60 + "b"),
        ({"oneOf": [SLOW, True]}, "a" * 60 + "b"),
        ({"patternProperties": {SLOW["pattern"]: False}}, {"a" * 60 + "b": 1}),
        ({"not": {"pattern": "(?=.*x)a"}}, "a" * 100_000),
    ],
    ids=range(6),
)
def test_a_pattern_that_reaches_its_bound_is_an_error(load, schema, value):
    [finding] = load({"checks": {"c": {"schema": schema}}}).checks["c"](value).findings
    assert finding.severity == "error"
    assert "could not be judged: a pattern with lookaround went past the limit" in finding.message


def test_lookahead_at_the_start_takes_text_of_any_length():
    schema = {"pattern": r"^(?!.*x)(?=.*\d).{8,}$"}
    assert [allows(schema, "a" * 100_000 + end) for end in ("1", "", "1x")] == [True, False, False]
