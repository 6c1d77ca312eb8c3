"""The conditions of a table, as comparisons of its columns with constants."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from groundrules.analysis.solver.findings import can_fail
from groundrules.analysis.solver.ranks import after_prefix
from groundrules.engine.language import tree
from groundrules.engine.language.tree import Const, Node
from groundrules.engine.language.types import Type
from groundrules.engine.language.unparse import unparse

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}
_FALSY = None, False, 0, ""
_MOST_COMPUTED = 64
_LARGEST = 2**53
"""Past this, Python does not compare a float with an integer as the engine does."""
SCALARS = frozenset(["null", "boolean", "number", "string"])

FieldPath = tuple[str, ...]
"""An input, and the keys that lead into it."""


@dataclass(eq=False)
class Column:
    """A field, or something computed from fields, that rules compare with constants."""

    node: Node
    path: FieldPath
    """Empty if the column is computed."""
    constants: list[Any] = field(default_factory=list)
    types: list[Type] = field(default_factory=list)
    """What a computed column is taken for, wherever it is read."""


class Test(NamedTuple):
    column: Column
    sign: str
    """`in`, with a list of constants, or an order."""
    constant: Any


class Tests(NamedTuple):
    operator: str
    """`and`, `or` or `not`."""
    parts: Sequence["Condition"]


Condition = Test | Tests | None
"""`None` is any other test."""


class Comparison(NamedTuple):
    subject: Node
    sign: str
    """`==` is `in` a list of one."""
    constant: Any
    written: Any
    """The constant as the pack has it, where a moment stands for its seconds."""


def compared(test: Node) -> Comparison | None:
    """`None` unless a test compares something with a constant."""
    if not isinstance(test, tree.Compare):
        return None
    subject, sign, other = test.left, test.operator, test.right
    if _constant(subject) and sign in _MIRRORED:
        subject, sign, other = other, _MIRRORED[sign], subject
    if (forms := _constant(other)) is None or (sign == "in" and not isinstance(forms[0], list)):
        return None
    return Comparison(subject, "in", [forms[0]], [forms[1]]) if sign == "==" else Comparison(subject, sign, *forms)


def _constant(node: Node) -> tuple[Any, Any] | None:
    """What is compared, and what was written."""
    if isinstance(node, tree.Convert) and isinstance(node.value, Const) and node.type.kinds == {"number"}:
        with suppress(ValueError):
            return node.conversion(node.value.value), node.value.value
    return (node.value, node.value) if isinstance(node, Const) else None


class Columns:
    """Gathers the columns of the conditions that it reads."""

    def __init__(self) -> None:
        self.fields: dict[FieldPath, Column] = {}
        self.computed: dict[Hashable, Column] = {}

    def condition(self, node: Node) -> Condition:
        if found := compared(node):
            subject, sign, constant, _ = found
            is_plain = all(map(_is_plain, constant)) if sign == "in" else _is_ordered(constant)
            return self.test(subject, sign, constant) if is_plain else None
        match node:
            case tree.Logic(operator=operator, operands=operands):
                return Tests(operator, [*map(self.condition, operands)])
            case tree.Not(operand=operand):
                return Tests("not", [self.condition(operand)])
            case tree.Named(value=value):
                return self.condition(value)
            case Const(value=value):
                return Tests("and" if value else "or", [])
            case tree.Call(built_in="starts_with", arguments=[text, tree.Argument(value=Const(value=str(start)))]):
                if end := after_prefix(start):
                    return Tests("and", [self.test(text.value, ">=", start), self.test(text.value, "<", end)])
        return Tests("not", [self.test(node, "in", _FALSY)]) if node.type.kinds <= SCALARS else None

    def test(self, subject: Node, sign: str, constant: Any) -> Test | None:
        if (column := self.column(subject)) is None:
            return None
        column.constants += constant if sign == "in" else [constant]
        return Test(column, sign, constant)

    def column(self, node: Node) -> Column | None:
        if isinstance(node, tree.Named):
            return self.column(node.value)
        if path := _path(node):
            return self.fields.get(path) or self.fields.setdefault(path, Column(node, path))
        if (key := _key(node)) not in self.computed:
            if len(self.computed) == _MOST_COMPUTED or can_fail(node):
                return None
            self.computed[key] = Column(node, ())
        (column := self.computed[key]).types.append(node.type)
        return column


def paths_read(node: Node) -> list[FieldPath]:
    """The fields of the inputs that an expression reads, in order."""
    free = tree.free_variables(node)

    def read(node: Node) -> list[FieldPath]:
        if path := _path(node):
            return [path] if tree.free_variables(node) <= free else []
        return [path for child in tree.children(node) for path in read(child)]

    return read(node)


def _key(node: Node) -> Hashable:
    """Nodes alone would take `True` for `1`, and the length of a list for that of a string under another guard."""
    operations = (each for each in tree.walk(node) if not isinstance(each, tree.Get))
    types = (operand.type for each in operations for operand in tree.children(each))
    return node, unparse(node), *((type.kinds, type.item.kinds, *type.records) for type in types)


def _is_plain(constant: Any) -> bool:
    return constant is None or type(constant) is bool or _is_ordered(constant)


def _is_ordered(constant: Any) -> bool:
    return type(constant) is str or (type(constant) in (int, float) and abs(constant) < _LARGEST)


def _path(node: Node) -> FieldPath:
    if isinstance(node, tree.Get):
        return (owner := _path(node.target)) and (*owner, node.key)
    if isinstance(node, tree.Named):
        return _path(node.value)
    return (node.variable.name,) if isinstance(node, tree.Var) else ()
