"""Seeded expressions over a seeded schema."""

import json
from random import Random

import random_schemas
from random_schemas import is_valid

import groundrules

FORMS = [
    "{p}", "{p}", "{e} < {e}", "{p} >= 1", "{p} < 'y'", "{p} == {e}", "{p} != {p}", "{p} in {p}", "{e} in {e}",
    "{p} + {p}", "{p} * 2", "{p} % {p}", "-{p}", "{p}[{p}]", "{p}[0]", "{p}[:{p}]", "not {e}", "{e} and {e}",
    "{e} or {e}", "({e}).a", "({p} or 0) + 1", "{e} if {e} else {e}", "[{e}, {e}]", "{{'a': {e}}}", "{{{p}: 1}}",
    "len({e})", "sum({p})", "sorted({e})", "sorted({p}, by=['a'])", "max({p}, {p})", "min({p}, default={e})",
    "lower({e})", "join({p})", "abs({p})", "round({p}, {p})", "first({e})", "keys({p})", "values({e})", "counts({p})",
    "pairs({p}, by=['a'])", "unique({e})", "same({p}, {e})", "plus({e})", "[{i} for v in {p}]",
    "[v for v in {e} if {i}]",
    "any({i} for v in {p} or [])", "[v.a + 1 for v in [v for v in {p} if {i}]]", "[k for k, v in items({p}) if {i}]",
    "{g} and {e}", "{g} and {g} and {e}", "not ({g}) or {e}", "({g} or {g}) and {e}", "{e} if {g} else {e}",
    "{p}[1:]", "{p}[-1:]", "[1, 2][:{p}]", "str({p})", "{{'x': 1}}[{p}]", "last({p})", "max({e})", "int({p})",
    "{p} / {p}", "{p} // 2", "{p} - 0.1", "round({p})", "starts_with({p}, 'x')", "all({i} for v in {p})", "split({p})",
]  # fmt: skip
GUARDS = [
    "{p} is not None", "{p} is None", "{p}", "{p} == 'x'", "{p} != 'x'", "{p} in ['x', 'y']", "{p} not in [1, None]",
    "is_number({p})", "is_string({p})", "is_list({p})", "is_object({p})", "'b' in {p}", "known({p})", "{p} == {p}",
]  # fmt: skip


def expression(random, roots, depth=2, forms=FORMS):
    class Parts(dict):
        def __missing__(self, key):
            if key == "p" or (depth == 0 and key != "g"):
                return random.choice(roots)
            if key == "g":
                return expression(random, roots, 0, GUARDS)
            return f"({expression(random, ['v', 'v', 'v.a', *roots[:1]] if key == 'i' else roots, depth - 1)})"

    return random.choice(forms).format_map(Parts())


def decisions_and_inputs(seed, write):
    """For each expression that loads, a decision that gives its value; and valid values of their input `x`."""
    random = Random(seed)
    schema = {"type": "object", "required": ["a"], "properties": {name: random_schemas.schema(random) for name in "ab"}}
    paths = ["x.a", "x.b", *(f"x.{outer}.{inner}" for outer in "ab" for inner in "abc")]

    def guarded():
        roots = random.sample(paths, random.choice([1, 2]))
        outer = [f"is_object({root[:3]})" for root in roots if len(root) > 3]
        inner = [expression(random, [root], 0, GUARDS) for root in roots if random.random() < 0.7]
        return " and ".join([*outer, *inner, f"({expression(random, roots, random.choice([1, 1, 2]))})"])

    texts = [guarded() for _ in range(400)]

    def load(texts):
        head = {
            "format": 1,
            "pack": "p",
            "version": "1.0.0",
            "schemas": {"x": schema},
            "define": {"known(v)": "v is not None", "same(v, w)": "v == w", "plus(v)": "v + v"},
        }
        rows = [
            {"inputs": {"x": "x"}, "outputs": {"v": {}}, "rules": [{"id": "r", "then": {"v": f"${{{text}}}"}}]}
            for text in texts
        ]
        lines = [f"  d{number}: {json.dumps(row)}" for number, row in enumerate(rows)]
        return groundrules.load(
            write("p.yaml", "\n".join(["decisions:", *lines, *(f"{k}: {json.dumps(v)}" for k, v in head.items())]))
        )

    def sifted(texts):
        """The expressions that load. A fault inside a define has no line of ours, so those are tried alone."""
        try:
            load(texts)
        except groundrules.PackError as error:
            if len(texts) == 1:
                return []
            refused = {fault.line - 2 for fault in error.faults} & set(range(len(texts)))
            if refused:
                return sifted([text for number, text in enumerate(texts) if number not in refused])
            return sifted(texts[: len(texts) // 2]) + sifted(texts[len(texts) // 2 :])
        return texts

    texts = sifted(texts)
    candidates = (random_schemas.value(random, schema, 0.05) for _ in range(150))
    inputs = [each for each in candidates if is_valid(schema, each)][:40]
    assert len(texts) > 20 and inputs
    return dict(zip(texts, load(texts).decisions.values(), strict=True)), inputs
