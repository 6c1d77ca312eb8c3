"""Decimals that are written as text. The value stays that text, and is converted wherever it is used as a number."""

from groundrules.engine.language.conversions import converted
from groundrules.engine.language.tree import Logic, Node
from groundrules.engine.language.types import DECIMAL, Type
from groundrules.functions.conversions import Conversion, Shape

_STRICT = Conversion((Shape(("decimal",)),), is_strict=True)
_LENIENT = Conversion((Shape(("decimal",)),))


def is_decimal(type: Type) -> bool:
    """Whether it has strings, and each of them stands for a number."""
    return "string" in type.kinds and all(DECIMAL in each.limits for each in type.members if each.kind == "string")


def is_text(type: Type) -> bool:
    return "string" in type.kinds and not is_decimal(type)


def as_number(node: Node) -> Node:
    return converted(node, _STRICT) if is_decimal(node.type) else node


def as_wanted(node: Node, wanted: Type) -> Node:
    """A decimal as a number, or a list of them as a list of numbers, if the text would not do."""
    if _wants_number(wanted):
        return as_number(node)
    if _wants_number(wanted.item) and is_decimal(node.type.item):
        return converted(node, _STRICT.of_list())
    return node


def _wants_number(type: Type) -> bool:
    return "number" in type.kinds and "string" not in type.kinds


def as_truth(node: Node) -> Node:
    """`"0.00"` is false, as zero is."""
    if isinstance(node, Logic) or not is_decimal(node.type):
        return node
    return converted(node, _LENIENT)
