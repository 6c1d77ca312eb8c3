"""Every single edit of a built-in pack: an operator, a constant, an order, a key or a severity."""

import copy
import json
import re
import shutil
from pathlib import Path
from typing import NamedTuple

import groundrules
from groundrules.analysis.changes import diff
from groundrules.analysis.witnesses import replay
from groundrules.documents.plain import plain
from groundrules.documents.values import follow, walk
from groundrules.spec.roots import BUILT_IN_ROOT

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


class Result(NamedTuple):
    moves_an_example: bool
    changes: list

    @property
    def has_input(self):
        return any(change.example is not None for change in self.changes)


def edits(pack):
    tree = plain(pack.content.tree)
    for path, value in walk(tree):
        if path[:1] not in [("params",), ("define",), ("decisions",), ("checks",)]:
            continue
        if {"examples", "invariants", "inputs", "outputs", "schema", "about", "says"} & set(path[2:5]):
            continue
        if path[0] == "params":
            yield from _of_a_constant(path, value) if len(path) > 1 and len(path) < 5 else ()
        else:
            yield from _of_a_rule(path, value, tree)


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


def _of_a_rule(path, value, tree):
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
    """Loads edited copies of a built-in pack from a folder of its own."""

    def __init__(self, name, folder):
        for part in ("rules", "schemas", "templates"):
            shutil.copytree(BUILT_IN_ROOT / part, Path(folder, part), dirs_exist_ok=True)
        self.file, self.tree = Path(folder, "rules", "edited.yaml"), plain(groundrules.load(name).content.tree)
        self.original = self.load(self.tree)
        self.results, self.edits = example_results(self.original), list(edits(self.original))

    def load(self, tree):
        self.file.write_text(json.dumps(tree, ensure_ascii=False), "utf-8")
        return groundrules.load(self.file)

    def result(self, edit):
        """`None` if the edited pack does not load. Each example that `diff` gives is run again here."""
        tree = copy.deepcopy(self.tree)
        if edit.value is REMOVED:
            del follow(tree, edit.path[:-1])[edit.path[-1]]
        else:
            follow(tree, edit.path[:-1])[edit.path[-1]] = edit.value
        try:
            edited = self.load(tree)
        except groundrules.PackError:
            return None
        changes = diff(self.original, edited)
        for change in (change for change in changes if change.check and change.example):
            example = {"doc": change.example["doc"], **change.example["given"]}
            old, new = (_in_full(replay(pack.checks[change.check], example)) for pack in (self.original, edited))
            assert old != new, (edit, change)
        return Result(example_results(edited) != self.results, changes)
