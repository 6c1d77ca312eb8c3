"""Every single edit of a built-in pack: an operator, a constant, an order, a key or a severity."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import groundrules
from groundrules.analysis.changes import diff
from groundrules.analysis.witnesses import replay
from groundrules.documents.plain import plain
from groundrules.documents.values import follow, to_json, walk
from groundrules.documents.yaml import load_yaml
from groundrules.engine.program.build import build
from groundrules.engine.python.backend import Backend
from groundrules.errors import Source
from groundrules.spec.parsing import parse_pack
from groundrules.spec.reader import read_pack

OPPOSITES = {
    "<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "and": "or", "or": "and", "is not": "is",
    "is": "is not", "not in": "in", "in": "not in", "not": "", "+": "-", "-": "+", "*": "+", "/": "*", "any": "all",
    "all": "any", "min": "max", "max": "min", "first": "last", "last": "first", "True": "False", "False": "True",
}  # fmt: skip
TOKEN = re.compile(r"'[^']*'|\bis not\b|\bnot in\b|\.[A-Za-z_]\w*|\d+(?:\.\d+)?|\w+|[<>=!]=|[-<>+*/]")
SEVERITIES = {"error": "warning", "warning": "info", "info": "error"}
EXPRESSIONS = {"define", "let", "fields", "summary", "when", "require", "each", "at", "set", "remove"}
OPTIONAL_KEYS = {"when", "require", "at", "severity", "message", "data", "fix", "by_row", "symmetric", "otherwise"}
REMOVED = object()


class Edit(NamedTuple):
    kind: str
    path: tuple
    value: object


def edits(tree):
    for path, value in walk(tree):
        if path[:1] not in [("params",), ("define",), ("decisions",), ("checks",)]:
            continue
        if {"examples", "invariants", "inputs", "outputs", "schema", "about", "says"} & set(path[2:5]):
            continue
        if path[0] == "params":
            yield from _of_a_constant(path, value) if len(path) > 1 and len(path) < 5 else ()
        else:
            yield from _of_a_rule(path, value)


def _of_a_constant(path, value):
    if isinstance(value, bool):
        yield Edit("constant", path, not value)
    elif isinstance(value, int | float):
        yield Edit("constant", path, value + 1 if isinstance(value, int) else round(value + 0.05, 6))
    elif isinstance(value, str) and (isinstance(path[-1], str) or path[-1] < 3):
        yield Edit("constant", path, value + "x")
    elif isinstance(value, list) and len(value) > 1:
        yield Edit("order", path, value[::-1])
    elif isinstance(value, dict) and len(value) > 1:
        yield Edit("order", path, dict(reversed(value.items())))


def _of_a_rule(path, value):
    if path[-1] in OPTIONAL_KEYS and path[0] != "define":
        yield Edit("key", path, REMOVED)
    if path[-1] == "rules":
        for n in range(len(value) - 1):
            yield Edit("order", path, [*value[:n], value[n + 1], value[n], *value[n + 2 :]])
    elif path[0] == "checks" and path[-2:-1] == ("rules",):
        if (severity := value.get("severity", "error")) in SEVERITIES:
            yield Edit("severity", (*path, "severity"), SEVERITIES[severity])
    elif isinstance(value, str) and ("${" in value or EXPRESSIONS & set(path)):
        is_template = "${" in value
        parts = [each.span(1) for each in re.finditer(r"\$\{(.*?)\}", value)] if is_template else [(0, len(value))]
        for token in (token for start, end in parts for token in TOKEN.finditer(value, start, end)):
            for kind, other in _other_tokens(token[0], value):
                yield Edit(kind, path, value[: token.start()] + other + value[token.end() :])
    elif "then" in path and not isinstance(value, dict | list):
        yield from _of_a_constant(path, value)


def _other_tokens(token, text):
    if token in OPPOSITES:
        yield "operator", OPPOSITES[token]
    elif token[0].isdigit():
        yield "constant", str(json.loads(token) + 1)
    elif token[0] == "'":
        yield "constant", f"{token[:-1]}x'"
    elif token[0] == ".":
        others = [each for each in TOKEN.findall(text) if each[0] == "." and each != token]
        yield from (("key", other) for other in others[:1])


def example_results(pack):
    """What each example gets, in every detail that a caller can see."""
    results = []
    for section in ("decisions", "checks", "prompts"):
        for name, entry in getattr(pack, section).items():
            for example in getattr(pack.content.spec, section)[name].examples:
                try:
                    result = entry(*([example.doc] if section == "checks" else []), **plain(example.given))
                except groundrules.InputError:
                    result = "error"
                results.append(_in_full(result) if isinstance(result, groundrules.Report) else result)
    return results


def _in_full(report):
    return [finding.as_json() for finding in report.findings], report.summary, report.fixed


class Editor:
    """Compares a built-in pack with edited copies. No edit touches a schema or a template, so those are read once."""

    def __init__(self, name):
        self.content = read_pack(name, {}, [])
        self.edits, self.original = list(edits(plain(self.content.tree))), _typed(self.content)

    def edited(self, edit):
        """`None` if that is no pack's form."""
        section, name = edit.path[:2]
        own = plain({section: {name: self.content.tree[section][name]}})
        if edit.value is REMOVED:
            del follow(own, edit.path[:-1])[edit.path[-1]]
        else:
            follow(own, edit.path[:-1])[edit.path[-1]] = edit.value
        tree, faults = self.content.tree.copy(), []
        tree[section] = tree[section].copy()
        tree[section].take(name, load_yaml(Source("edit.yaml", to_json(own[section])), faults))
        spec = parse_pack(tree, faults, set())
        return None if faults else replace(self.content, spec=spec, tree=tree, params=plain(spec.params))

    def verdict(self, edit):
        """What `diff` makes of an edit: `refused` if it does not load, `same`, `no input`, `input` or `missed`."""
        check = edit.path[1] if edit.path[0] == "checks" else None
        if not (content := self.edited(edit)) or not (edited := _typed(content, check and ("checks", check))):
            return "refused"
        # One input settles it, so the entries are compared one at a time.
        is_reported = False
        for name in [check] if check else [*edited.decisions, *edited.checks]:
            changes = [change for change in diff(self.original, edited, only=name) if change.change != "prompt"]
            is_reported |= bool(changes)
            if shown := [change for change in changes if change.example is not None]:
                for change in shown:
                    assert _result(self.original, change) != _result(edited, change), (edit, change)
                return "input"
        # Only a whole comparison knows that a decision which a check calls is proved the same.
        if (is_reported and edit.path[0] != "decisions") or diff(self.original, whole := _typed(content)):
            return "no input"
        return "same" if example_results(whole) == example_results(self.original) else "missed"


def _typed(content, only=None):
    """A pack, or `only` one entry of it; `None` if it has a fault."""
    with suppress(groundrules.PackError):
        program = build(content, {}, faults := [], only)
        return None if faults else groundrules.Pack(content, Backend(program), {})
    return None


def _result(pack, change):
    if change.check:
        return _in_full(replay(pack.checks[change.check], {"doc": change.example["doc"], **change.example["given"]}))
    with suppress(groundrules.InputError):
        return pack.decisions[change.name](**change.example)
    return "error"
