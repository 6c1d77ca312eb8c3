"""Calls to Python functions, typed by the functions' own annotations."""

import collections.abc
import inspect
import typing
from collections.abc import Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeGuard, TypeVar, Union, get_args, get_origin

from groundrules.engine.language import operators, types
from groundrules.engine.language.conversions import conversion_for, may_fail_to_convert
from groundrules.engine.language.decimals import as_number, as_wanted, is_decimal
from groundrules.engine.language.faults import Mistyped
from groundrules.engine.language.subtyping import Misfit, fits
from groundrules.engine.language.tree import Argument, Call, Const, Node, Var, Variable
from groundrules.engine.language.types import ANY, NEVER, UNCHECKED, Opaque, Record, Type, join
from groundrules.functions.hints import Fields, Identity, Key, N, Order, T, Vetted
from groundrules.functions.registry import Function

Bindings = dict[Any, Type]

_PLAIN: dict[Any, Type] = {
    str: types.STRING,
    int: types.INTEGER,
    float: types.NUMBER,
    bool: types.BOOLEAN,
    None: types.NULL,
    NoneType: types.NULL,
    object: ANY,
    Any: UNCHECKED,
}
_STREAMS = (collections.abc.Iterable, collections.abc.Iterator)
_LISTS = (list, collections.abc.Sequence, collections.abc.Collection, *_STREAMS)
_MAPS = (dict, collections.abc.Mapping)


class Signature:
    """Types the calls to one function."""

    def __init__(self, function: Function) -> None:
        self.name, self.function = function.name, function
        try:
            self.signature = inspect.signature(function.body)
        except ValueError:
            self.signature = inspect.signature(lambda *arguments, **named: None)
        try:
            self.hints = typing.get_type_hints(function.body, include_extras=True)
        except (NameError, TypeError):
            self.hints = {}

    def call(self, positional: list[Node], named: Mapping[str, Node]) -> Call:
        # `min(a, b)` is `min([a, b])`, as in Python.
        if Order in self.hints.values() and "default" in self.hints and len(positional) > 1:
            positional = [operators.list_of(positional)]
        given: list[tuple[str | None, Node]] = [*((None, node) for node in positional), *named.items()]
        try:
            numbered = {name: number for number, name in enumerate(named, len(positional))}
            bound = self.signature.bind(*range(len(positional)), **numbered).arguments
        except TypeError as error:
            usage = f"{self.name}({', '.join(self.signature.parameters)})"
            raise Mistyped(f"`{self.name}`: {error}".replace("'", "`"), help=f"it is `{usage}`") from None
        hints = {number: self.hints.get(name, Any) for name, taken in bound.items() for number in _numbers(taken)}
        given = [(name, self.with_numbers(node, hints[number])) for number, (name, node) in enumerate(given)]
        bindings: Bindings = {}
        for number, (_, node) in enumerate(given):
            _bind(hints[number], node.type, bindings)
        arguments = [self.argument(name, node, hints[number], bindings) for number, (name, node) in enumerate(given)]
        for name, hint in self.hints.items():
            if hint in (Identity, Order) and name not in bound:
                arguments.append(_keys(self.name, name, None, hint, bindings[T]))
        result = self.hints.get("return", Any)
        tests = _type(get_args(result)[0], {}) if get_origin(result) is TypeGuard else None
        type = types.BOOLEAN if tests else _type(result, bindings)
        is_stream = get_origin(result) in (*_STREAMS, collections.abc.Generator)
        return Call(type, self.function, tuple(arguments), is_stream, tests)

    def with_numbers(self, node: Node, hint: Any) -> Node:
        if not (is_decimal(node.type) or ("array" in node.type.kinds and is_decimal(node.type.item))):
            return node
        # `int` takes text too, but not the text of a fraction.
        if self.function.is_built_in and hint == float | str:
            return as_number(node)
        return as_wanted(node, _type(hint, {N: types.NUMBER}))

    def argument(self, name: str | None, node: Node, hint: Any, bindings: Bindings) -> Argument:
        if hint in (Fields, Identity, Order):
            return _keys(self.name, name, node, hint, bindings[T])
        wanted = _type(hint, {key: _type(key.__bound__ or Any, {}) for key in bindings}, rest=ANY)
        try:
            if not fits(node.type, wanted) and not _is_loose(node.type):
                raise Misfit(f"may not be what is needed: `{inspect.formatannotation(hint)}`")
        except Misfit as misfit:
            message = f"`{{}}{misfit.inside}` {misfit.problem}, in a call to `{self.name}`"
            raise Mistyped(message, node, misfit.help) from None
        if isinstance(node, Const) and node.value is not None:
            _vet(hint, node)
        return Argument(
            name,
            node,
            is_streamed=get_origin(hint) in _STREAMS,
            is_integer=wanted is types.INTEGER,
            may_be_refused=not isinstance(node, Const) and _is_vetted(hint),
        )


def _numbers(given: Any) -> list[int]:
    """The arguments that one parameter took: several, for `*args` and `**kwargs`."""
    return list(given.values()) if isinstance(given, dict) else list(given) if isinstance(given, tuple) else [given]


def _is_loose(type: Type) -> bool:
    return type.is_unchecked or type.item.is_unchecked or type.any_field.is_unchecked


def _is_vetted(hint: Any) -> bool:
    return isinstance(hint, Vetted) or any(map(_is_vetted, get_args(hint)))


def _vet(hint: Any, node: Const) -> None:
    def vet(hint: Any, value: Any) -> None:
        if get_origin(hint) in _LISTS and isinstance(value, list):
            for item in value:
                vet(get_args(hint)[0], item)
        for note in getattr(hint, "__metadata__", ()):
            if isinstance(note, Vetted):
                note.vet(value)

    try:
        vet(hint, node.value)
    except ValueError as error:
        message, _, help = str(error).partition("; ")
        raise Mistyped(message, node, help or None) from None


def _field_names(node: Node) -> list[str]:
    if not isinstance(node, Const) or node.type.kinds != {"array"} or not node.type.item.only("string"):
        raise Mistyped("`by` takes a list of field names, written out or from a param", node)
    return list(node.value)


def _field(item: Type, name: str, by: Node) -> Node:
    try:
        return operators.get(Var(item, Variable("item", item)), name)
    except Mistyped as error:
        raise Mistyped(
            error.message.replace("`{}`", "an item"), by, error.help and error.help.replace("{}", "x")
        ) from None


def _keys(function: str, name: str | None, by: Node | None, hint: Any, item: Type) -> Argument:
    """`by=['-score', 'name']` as the keys that the function takes."""
    names: list[str | None] = [*_field_names(by)] if by else []
    keys, may_be_refused = [], False
    for written in names or ([] if hint == Fields else [None]):
        field = written.removeprefix("-") if written and hint == Order else written
        type = _field(item, field, by).type if by and field is not None else item
        is_number = type.only("number") or (is_decimal(type) and type.only("number", "string"))
        if hint == Order and not (is_number or type.only("string")):
            what = "an item" if field is None else f"the field `{field}`"
            help = "name the fields to order by: `by=['…']`" if type.kinds == {"object"} else None
            raise Mistyped(f"`{function}` orders numbers or strings, but {what} is {type}", by, help)
        conversion = conversion_for([type], is_ordered=hint == Order)
        is_plain = field is not None and item.requires(field) and type.kinds <= {"string", "number", "null"}
        keys.append(Key(field, field != written, conversion, is_plain and conversion is None))
        may_be_refused |= conversion is not None and may_fail_to_convert(type, conversion)
    return Argument(name, Const(UNCHECKED, tuple(keys), repr(names) if by else None), may_be_refused=may_be_refused)


def _bind(hint: Any, given: Type, bindings: Bindings) -> None:
    """Learn what the type variables in a parameter's annotation stand for."""
    origin, parts = get_origin(hint), get_args(hint)
    if isinstance(hint, TypeVar):
        if hint.__bound__ is float and not given.is_unchecked:
            given = types.INTEGER if given.is_integer else types.NUMBER
        bindings[hint] = join([bindings.get(hint, NEVER), given])
    elif origin in _LISTS and parts:
        _bind(parts[0], given.item, bindings)
    elif origin in _MAPS and parts:
        _bind(parts[1], given.any_field, bindings)
    elif origin in (Union, UnionType):
        present = Type(member for member in given.members if member.kind != "null" or NoneType not in parts)
        for part in parts:
            _bind(part, present, bindings)


def _type(hint: Any, bindings: Bindings, rest: Type = NEVER) -> Type:
    """The type of an annotation. `rest` is what a `TypedDict` that is not `@final` may hold besides its own fields."""
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin is Annotated:
        return _type(parts[0], bindings, rest)
    if isinstance(hint, TypeVar):
        return bindings.get(hint, NEVER)
    if origin is Literal:
        return types.type_of(parts, "schema")
    if origin in (Union, UnionType):
        return join(_type(part, bindings, rest) for part in parts)
    if origin is tuple and parts and parts[-1] is not ...:
        return types.tuple_of([_type(part, bindings, rest) for part in parts])
    if origin in (*_LISTS, tuple, collections.abc.Generator):
        return types.array_of(_type(parts[0], bindings, rest) if parts else UNCHECKED)
    if origin in _MAPS:
        return types.record_of({}, _type(parts[1], bindings, rest) if parts else UNCHECKED)
    if typing.is_typeddict(origin):
        inner = dict(
            zip(getattr(origin, "__parameters__", ()), (_type(p, bindings, rest) for p in parts), strict=False)
        )
        fields = {name: _type(field, inner, rest) for name, field in typing.get_type_hints(origin).items()}
        others = NEVER if getattr(origin, "__final__", False) else rest
        return Type([Record(fields, origin.__required_keys__, others, is_derived=True)])
    if origin in _PLAIN:
        return _PLAIN[origin]
    return Type([Opaque(origin)]) if isinstance(origin, type) else UNCHECKED
