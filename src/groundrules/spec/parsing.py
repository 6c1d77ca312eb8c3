"""From merged YAML to the model, reporting every fault of form in one run."""

from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from groundrules.documents.marked import MarkedDict, MarkedList, locate
from groundrules.documents.values import Path, brief, follow
from groundrules.errors import Fault, suggest
from groundrules.spec import model

_STAND_INS = {"format": 1, "pack": "unnamed", "version": "0.0.0"}
_LISTS = ("rules", "invariants", "examples")
_EXPECTED = {
    "string_type": "text",
    "bool_type": "`true` or `false`",
    "list_type": "a list",
    "dict_type": "a mapping",
    "model_type": "a mapping",
}


def parse_pack(tree: MarkedDict, faults: list[Fault], broken: set[str]) -> model.PackSpec:
    """The model of a pack. Parts at fault are cut out of `tree`, so that the rest can still be checked.

    `broken` gets the names of the entries that were cut: their absence is no further fault.
    """
    while True:
        try:
            return model.PackSpec.model_validate(tree)
        except ValidationError as invalid:
            errors = [(_path(tree, error), error) for error in invalid.errors()]
        misspelt = {(path[:-1], _advice(path)) for path, error in errors if error["type"] == "extra_forbidden"}
        faults += [
            _fault(tree, path, error)
            for path, error in errors
            if error["type"] != "missing" or (path, f"did you mean `{error['loc'][-1]}`?") not in misspelt
        ]
        for part in sorted({_part(path, error) for path, error in errors}, key=_order, reverse=True):
            _cut(tree, part, broken)


def _path(tree: Any, error: ErrorDetails) -> Path:
    """The steps of an error's location that exist in the file; pydantic adds labels of its own."""
    path: list[str | int] = []
    for step in error["loc"]:
        if step in (tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ()):
            path.append(step)
            tree = tree[step]
    return tuple(path)


def _advice(path: Path) -> str | None:
    """The nearest key that the format allows where an unknown one stands."""
    schema = model.editor_schema()
    options = [schema]
    for step in path[:-1]:
        inner: list[Any] = [
            option.get("properties", {}).get(step)
            or option.get("items")
            or option.get("additionalProperties")
            or next(iter(option.get("patternProperties", {}).values()), None)
            for option in options
        ]
        inner = [each for one in inner if isinstance(one, dict) for each in one.get("anyOf", [one])]
        options = [schema["$defs"].get(one.get("$ref", "").rpartition("/")[2], one) for one in inner]
    return suggest(str(path[-1]), [key for option in options for key in option.get("properties", ())])


def _fault(tree: MarkedDict, path: Path, error: ErrorDetails) -> Fault:
    span, kind = locate(tree, path), error["type"]
    written = span.text if span and not isinstance(error["input"], dict | list | str) else brief(error["input"])
    if kind == "missing":
        return Fault(f"`{error['loc'][-1]}` is missing", span)
    if kind == "extra_forbidden":
        cut = "in a `{…}` mapping, text that holds a comma needs quotes" if " " in str(path[-1]) else None
        return Fault(f"unknown key `{path[-1]}`", locate(tree, path, key=True), cut or _advice(path))
    if path == ("version",):
        return Fault(f"`{written.strip(chr(34))}` is not a semantic version", span, "write three numbers: 1.10.0")
    if path == ("format",):
        return Fault(f"this groundrules reads pack format 1, not `{written}`", span)
    if kind == "string_pattern_mismatch":
        span = locate(tree, path, key=error["loc"][-1] == "[key]")
        return Fault(f"`{error['input']}` cannot be a name", span, "use letters, digits and `_`")
    if kind in _EXPECTED:
        return Fault(f"expected {_EXPECTED[kind]}, got `{written or 'nothing'}`", span)
    message = error["msg"].removeprefix("Value error, ").replace("Input should be", "expected")
    message, _, help = message.replace("'", "`").partition("; ")
    return Fault(message if message.startswith("YAML") else message[0].lower() + message[1:], span, help or None)


def _part(path: Path, error: ErrorDetails) -> Path:
    """What to cut for an error: the rule or example that holds it, else its entry, else its section."""
    if len(path) >= 4 and path[2] in _LISTS and isinstance(path[3], int):
        return path[:4]
    if path[2:3] == ("otherwise",) and path[0] == "decisions":
        return path[:3]
    return path[:2] or error["loc"][:1]


def _order(part: Path) -> tuple[int, list[str]]:
    return len(part), [f"{step:>12}" for step in part]


def _cut(tree: MarkedDict, part: Path, broken: set[str]) -> None:
    if part[0] in _STAND_INS:
        tree.put(str(part[0]), _STAND_INS[str(part[0])], tree.span, tree.span)
        return
    # Copied on the way down: through a YAML alias, another entry may share what is cut here.
    parent: Any = tree
    for step in part[:-1]:
        parent[step] = parent[step].copy()
        parent = parent[step]
    if isinstance(parent, MarkedList):
        parent.discard(int(part[-1]))
        return
    if len(part) <= 2:
        names = [part[1]] if len(part) == 2 else follow(tree, part)
        broken.update(model.define_name(str(name)) for name in (names if isinstance(names, list | dict) else ()))
    del parent[part[-1]]
