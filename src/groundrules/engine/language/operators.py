"""The typing rules of operators. Each takes typed operands, and builds a node or raises `Mistyped`."""

from contextlib import suppress
from typing import Any

from groundrules.documents.frozen import frozen
from groundrules.documents.values import OWN_IDENTITY, brief, kind_of
from groundrules.engine.language import types
from groundrules.engine.language.conversions import check_literal, conversion_for, converted
from groundrules.engine.language.decimals import as_number, is_decimal, is_text
from groundrules.engine.language.faults import Mistyped
from groundrules.engine.language.subtyping import NUMBER_IN_TEXT
from groundrules.engine.language.tree import Arithmetic, Compare, Const, DictOf, Get, Index, ListOf, Node, Slice
from groundrules.engine.language.types import ANY, BOOLEAN, INTEGER, NULL, NUMBER, STRING, UNCHECKED, Source, Type, join
from groundrules.errors import suggest
from groundrules.functions.conversions import decimal
from groundrules.functions.operators import OPERATORS
from groundrules.schemas.keywords import WORDS

_NARROWING_HELP = "give it a `type` in the schema, or test it first with a function such as `is_number`"


def constant(value: Any, source: Source = "literal", label: str | None = None) -> Const:
    return Const(types.type_of([value], source), value if type(value) in OWN_IDENTITY else frozen(value), label)


def need(node: Node, purpose: str, *kinds: str) -> None:
    """The node must be of one of these kinds, and of the same one whatever its value."""
    type = node.type
    if any(type.only(kind) for kind in kinds):
        return
    if any(type.only(kind, "null") for kind in kinds) and type.kinds != {"null"}:
        raise Mistyped("`{}` may be absent or null here", node, "guard it: `{} is not None and …`")
    wanted = " or ".join(WORDS[kind] for kind in kinds)
    may_fit = bool(type.kinds & set(kinds))
    help = _NARROWING_HELP if may_fit else None
    if type.kinds == {"string"} and kinds == ("number",) and not isinstance(node, Const):
        help = NUMBER_IN_TEXT
    raise Mistyped(f"`{{}}` {'may be' if may_fit else 'is'} {type}, but {purpose} needs {wanted}", node, help)


def get(target: Node, key: str) -> Node:
    need(target, f"`.{key}`", "object")
    declared = target.type.declared
    is_map = any(r.rest.members and (r.rest is not ANY or not r.fields) for r in declared.records)
    if key not in declared.names and not is_map and declared.records:
        raise Mistyped(f"`{{}}` has no field `{key}`", target, suggest(key, declared.names))
    if isinstance(target, Const) and isinstance(target.value, dict):
        return Const(target.type.read(key), target.value.get(key), target.label and f"{target.label}.{key}")
    return Get(target.type.read(key), target, key)


def index(target: Node, at: Node) -> Node:
    if isinstance(at, Const) and isinstance(at.value, str):
        return get(target, at.value)
    need(target, "`[…]`", "array", "object", "string")
    type = target.type
    if type.is_unchecked:
        return Index(UNCHECKED, target, at)
    if type.kinds == {"object"}:
        if not at.type.only("string", "null"):
            need(at, "a key", "string")
        keys = at.type.values
        if keys is None:
            return Index(join([type.any_field, NULL]), target, at)
        return Index(join(NULL if key is None else type.read(key) for key in keys), target, at)
    _need_integer(at)
    if isinstance(at, Const) and isinstance(at.value, int) and type.arrays:
        return Index(join(array.at(at.value) for array in type.arrays), target, at)
    return Index(STRING if type.kinds == {"string"} else type.item, target, at)


def slice(target: Node, start: Node | None, stop: Node | None) -> Node:
    need(target, "a slice", "array", "string")
    for bound in filter(None, [start, stop]):
        _need_integer(bound)
    type = STRING if target.type.kinds == {"string"} else types.array_of(target.type.item)
    return Slice(
        UNCHECKED if target.type.is_unchecked else type, target, start or constant(None), stop or constant(None)
    )


def _need_integer(node: Node) -> None:
    need(node, "a position", "number")
    if not node.type.is_integer and not node.type.is_unchecked:
        raise Mistyped("`{}` may have a fraction, but a position is an integer", node, "use `int({})`")


def arithmetic(operator: str, left: Node, right: Node) -> Node:
    if operator != "+" or not (is_text(left.type) or is_text(right.type)):
        left, right = as_number(left), as_number(right)
    _need_alike(left, right, operator)
    if left.type.is_unchecked or right.type.is_unchecked:
        type = UNCHECKED
    elif not (left.type.members and right.type.members):
        # Guards have left no way to get here.
        type = types.NEVER
    elif "string" in left.type.kinds | right.type.kinds:
        type = STRING
    elif "array" in left.type.kinds | right.type.kinds:
        type = types.array_of(join([left.type.item, right.type.item]))
    else:
        type = INTEGER if left.type.is_integer and right.type.is_integer and operator != "/" else NUMBER
    return Arithmetic(type, operator, left, right)


def _need_alike(left: Node, right: Node, operator: str) -> None:
    purpose, kinds = f"`{operator}`", OPERATORS[operator].kinds
    need(left, purpose, *kinds)
    need(right, purpose, *kinds)
    if len((left.type.kinds | right.type.kinds) - {"opaque"}) > 1:
        raise Mistyped(f"{purpose} is between {left.type} and {right.type}")


def compare(operator: str, left: Node, right: Node) -> Node:
    is_ordered = operator not in ("==", "in")
    if operator == "in" and right.type.kinds != {"array"}:
        _need_member(left, right)
        return Compare(BOOLEAN, operator, left, right)
    if is_ordered and (is_decimal(left.type) or is_decimal(right.type)):
        return _order_of_decimals(operator, left, right)
    compared = right.type.item if operator == "in" else right.type
    check_literal(left.type, right, is_ordered=is_ordered)
    check_literal(compared, left, is_ordered=is_ordered)
    if operator == "==":
        _need_comparable(left, right, right.type, [right.value] if isinstance(right, Const) else [])
        _need_spelling(right.type, left, [left.value] if isinstance(left, Const) else [])
    elif operator == "in":
        _need_member(left, right)
    else:
        _need_alike(left, right, operator)
    if {"null"} in (left.type.kinds, right.type.kinds) or _is_empty(right):
        return Compare(BOOLEAN, operator, left, right)
    if conversion := conversion_for([left.type, compared], is_ordered=is_ordered):
        left = converted(left, conversion)
        right = converted(right, conversion.of_list() if operator == "in" else conversion)
    return Compare(BOOLEAN, operator, left, right)


def _order_of_decimals(operator: str, left: Node, right: Node) -> Node:
    left, right = (as_number(_as_written_number(side)) for side in (left, right))
    _need_alike(left, right, operator)
    return Compare(BOOLEAN, operator, left, right)


def _as_written_number(node: Node) -> Node:
    """Beside a decimal, the literal `'9.50'` is one too."""
    if isinstance(node, Const) and isinstance(node.value, str):
        with suppress(ValueError):
            return constant(decimal(node.value), label=node.label)
    return node


def _is_empty(node: Node) -> bool:
    return isinstance(node, Const) and node.value in ([], {})


def _need_member(item: Node, collection: Node) -> None:
    need(collection, "`in`", "array", "object", "string")
    type = collection.type
    if type.kinds == {"string"}:
        need(item, "`in` a string", "string")
    elif type.kinds == {"object"}:
        _need_comparable(item, collection, STRING, [])
        if isinstance(item, Const) and isinstance(item.value, str) and not isinstance(collection, Const):
            get(collection, item.value)
    else:
        _need_comparable(item, collection, type.item, collection.value if isinstance(collection, Const) else [])
        _need_spelling(type.item, item, [item.value] if isinstance(item, Const) else [])


def _need_comparable(node: Node, other: Node, other_type: Type, written: list[Any]) -> None:
    """Values that can never be equal are a slip, and would make the rule silently false."""
    ours, theirs = _compared_kinds(node.type.declared), _compared_kinds(other_type.declared)
    if node.type.is_unchecked or other_type.is_unchecked or not ours:
        return
    for kinds in filter(None, [theirs, *({kind_of(value)} - {"null"} for value in written)]):
        if not ours & kinds:
            said = " or ".join(WORDS.get(kind, kind) for kind in sorted(kinds))
            raise Mistyped(f"this compares {node.type.declared} with {said}, which are never equal")
    _need_spelling(node.type, other, written)


def _compared_kinds(type: Type) -> frozenset[str]:
    kinds = type.kinds - {"null"}
    return kinds | {"number"} if is_decimal(type) else kinds


def _need_spelling(type: Type, literal: Node, written: list[Any]) -> None:
    scalars = [scalar for scalar in type.declared.scalars if scalar.kind != "null"]
    known, sources = type.declared.values, {scalar.source for scalar in scalars}
    # A param may be set to anything, and a lone literal is one caller's argument: neither is a vocabulary.
    if not known or "param" in sources or ("schema" not in sources and len(set(known) - {None}) < 2):
        return
    for value in written:
        if kind_of(value) in ("string", "number") and value not in known:
            help = suggest(str(value), sorted(str(each) for each in known if each is not None))
            shown = value if isinstance(value, str) else brief(value)
            raise Mistyped(f"`{shown}` is not a value that this can have", literal, help)


def list_of(items: list[Node]) -> Node:
    type = types.tuple_of([item.type for item in items])
    values = [item.value for item in items if isinstance(item, Const)]
    return Const(type, frozen(values)) if len(values) == len(items) else ListOf(type, tuple(items))


def dict_of(keys: list[Node], values: list[Node]) -> Node:
    for key in keys:
        need(key, "a key", "string")
    names = [key.value for key in keys if isinstance(key, Const) and isinstance(key.value, str)]
    if len(set(names)) < len(names):
        raise Mistyped(f"duplicate key `{next(name for name in names if names.count(name) > 1)}`")
    if len(names) < len(keys):
        return DictOf(types.record_of({}, join(value.type for value in values)), tuple(keys), tuple(values))
    type = types.record_of({name: value.type for name, value in zip(names, values, strict=True)})
    known = [value.value for value in values if isinstance(value, Const)]
    if len(known) == len(values):
        return Const(type, frozen(dict(zip(names, known, strict=True))))
    return DictOf(type, tuple(keys), tuple(values))
