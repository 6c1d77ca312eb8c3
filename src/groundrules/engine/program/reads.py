"""Which fields of its rows a check can look at, so that a long list need not keep the others.

Each expression is followed back to the parts of a row that it may be or hold. Whatever is not known to pass a value
on, or to look only at its surface, is taken to read all of it.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from groundrules.documents.slim import Wanted
from groundrules.engine.language import tree
from groundrules.engine.language.effects import is_impure
from groundrules.engine.language.tree import Const, Loop, Node, Variable
from groundrules.engine.program.model import Binding, CheckRule, TypedCheck
from groundrules.engine.program.places import is_container, keyed_variables

_PASS_ITEMS_ON = set("enumerate first group last max min next pairs previous runs sorted unique zip".split())
_READ_THE_SURFACE = {"all", "any", "field_names", "keys", "len"}
"""They go by the kind of a value, its length or the names of its fields. So do the tests such as `is_string`."""

Keys = tuple[str | None, ...]
"""The way through some objects, where `None` is any key. Lists are no step: one stands for its items."""


class _Origin(NamedTuple):
    """Where a value may come from: a part of a row, a string in a constant, or else a computation."""

    in_row: Keys | None = None
    string: str | None = None
    under: Keys = ()
    """Where it now lies, in objects that are constant or that an expression built."""


Origins = set[_Origin]
_COMPUTED = _Origin()


def fields_read(check: TypedCheck) -> Wanted | None:
    """`None` if a row may be read whole, or if a user's function would notice that the rules are run again."""
    if any(map(is_impure, _nodes(check))):
        return None
    reader = _Reader(check)
    return None if reader.wanted.is_whole else reader.wanted


def follows_sequences(check: TypedCheck) -> bool:
    """Whether it looks from one item of a list to those before or after it."""
    return any(isinstance(node, tree.Call) and node.built_in in ("previous", "next", "runs") for node in _nodes(check))


def _nodes(check: TypedCheck) -> Iterator[Node]:
    parts = [check.lets, *check.summary.values(), *(tuple(vars(rule).values()) for rule in check.rules)]
    return (node for whole in tree.nodes_in(parts) for node in tree.walk(whole))


class _Reader:
    def __init__(self, check: TypedCheck) -> None:
        self.wanted = Wanted()
        self.variables: dict[Variable, Origins] = {check.doc: {_Origin(in_row=())}}
        self.keyed: set[Variable] = set()
        """The variables whose place is a key of a mapping, whatever their value."""
        self.bind(check.lets)
        for rule in check.rules:
            self.rule(rule)
        for when, value in check.summary.values():
            self.surface(when)
            self.whole(value)

    def rule(self, rule: CheckRule) -> None:
        self.enter(rule.loops)
        self.bind([*rule.before_when, *rule.after_when])
        self.surface(rule.when, rule.require, *(each.place for each in rule.related))
        self.whole(*tree.nodes_in([rule.severity, rule.message, rule.data, rule.fix]))
        if rule.at and not (isinstance(rule.at, tree.Var) and rule.at.variable in self.keyed):
            self.surface(rule.at)

    def bind(self, bindings: Iterable[Binding]) -> None:
        for variable, value in bindings:
            self.variables[variable] = self.origins(value)

    def enter(self, loops: Iterable[Loop]) -> None:
        for loop in loops:
            match loop:
                case Loop((Variable() as key, Variable() as value), tree.Call(built_in="items") as call):
                    mapping = self.origins(call.arguments[0].value)
                    self.variables[key] = {_Origin(string=each.under[0] if each.under else None) for each in mapping}
                    self.variables[value] = _members(mapping, [None])
                    if keyed_variables(loop) and not is_container(value.type):
                        self.keyed.add(value)
                    else:
                        self.reached(self.variables[value])
                case Loop(target, source):
                    items = self.origins(source) if source.type.kinds == {"array"} else self.whole(source)
                    self.variables.update(dict.fromkeys(tree.variables(target), items))
            self.surface(*loop.conditions)

    def origins(self, node: Node) -> Origins:
        return self.reached(self._origins(node))

    def _origins(self, node: Node) -> Origins:
        match node:
            case Const(value=value):
                return _of_constant(value)
            case tree.Var(variable=variable):
                return self.variables.get(variable, {_COMPUTED})
            case tree.Get(target=target, key=key):
                return _members(self.origins(target), [key])
            case tree.Index(target=target, index=index) if target.type.kinds == {"object"}:
                return _members(self.origins(target), self.keys(index))
            case tree.Index(target=target) | tree.Slice(target=target) if target.type.kinds == {"array"}:
                self.surface(*tree.children(node)[1:])
                return self.origins(target)
            case tree.If(test=test, then=then, otherwise=otherwise):
                self.surface(test)
                return self.origins(then) | self.origins(otherwise)
            case tree.Logic() | tree.ListOf():
                return {origin for child in tree.children(node) for origin in self.origins(child)}
            case tree.Arithmetic(operator="+", left=left, right=right) if node.type.kinds == {"array"}:
                return self.origins(left) | self.origins(right)
            case tree.DictOf(keys=keys, values=values):
                return {origin for key, value in zip(keys, values, strict=True) for origin in self.entry(key, value)}
            case tree.Comprehension(loops=loops, element=element, key=key_node):
                self.enter(loops)
                return self.entry(key_node, element) if key_node else self.origins(element)
            case tree.Let(variable=variable, value=value, body=body):
                self.bind([Binding(variable, value)])
                return self.origins(body)
            case tree.Not(operand=operand) | tree.Compare(operator="==", left=operand, right=Const(value=None)):
                return self.surface(operand)
            case tree.Compare(operator="in", left=left, right=right) if right.type.kinds == {"object"}:
                return self.whole(left) | self.surface(right)
            case tree.Call(built_in=str(name)):
                return self.call(name, node)
        return self.whole(*tree.children(node))

    def call(self, name: str, call: tree.Call) -> Origins:
        arguments = [argument.value for argument in call.arguments]
        if name in _READ_THE_SURFACE or call.tests:
            return self.surface(*arguments)
        if name == "field_values" and not any(argument.name for argument in call.arguments):
            return self.read_whole(_members(self.origins(arguments[0]), self.keys(arguments[1])))
        if name not in _PASS_ITEMS_ON:
            return self.whole(*arguments)
        # `by` is the one argument that is a tuple.
        by = [each for each in arguments if isinstance(each, Const) and isinstance(each.value, tuple)]
        items = {origin for each in arguments if each not in by for origin in self.origins(each)}
        for key in (key for each in by for key in each.value):
            self.read_whole(items if key.field is None else _members(items, [key.field]))
        return items

    def keys(self, node: Node) -> list[str | None]:
        """The keys that an expression may give."""
        origins = self.origins(node)
        self.read_whole(origins)
        return list({each.string for each in origins}) or [None]

    def entry(self, key: Node, value: Node) -> Origins:
        return _under(self.keys(key), self.origins(value))

    def surface(self, *nodes: Node) -> Origins:
        for node in nodes:
            self.origins(node)
        return {_COMPUTED}

    def whole(self, *nodes: Node) -> Origins:
        return self.read_whole({origin for node in nodes for origin in self.origins(node)})

    def reached(self, origins: Origins) -> Origins:
        for each in origins:
            if each.in_row is not None:
                self.wanted.add(each.in_row, is_whole=False)
        return origins

    def read_whole(self, origins: Origins) -> Origins:
        for each in origins:
            if each.in_row is not None:
                self.wanted.add(each.in_row, is_whole=True)
        return {_COMPUTED}


def _under(keys: list[str | None], origins: Origins) -> Origins:
    """Of an object with one member. If that has no origin, as `[]` has none, its key still counts."""
    return {each._replace(under=(key, *each.under)) for key in keys for each in origins or {_COMPUTED}}


def _members(origins: Origins, keys: list[str | None]) -> Origins:
    members = set()
    for each in origins:
        if each.under:
            if each.under[0] is None or each.under[0] in keys or None in keys:
                members.add(each._replace(under=each.under[1:]))
        elif each.in_row is not None:
            members.update(_Origin(in_row=(*each.in_row, key)) for key in keys)
        else:
            members.add(_COMPUTED)
    return members


def _of_constant(value: Any) -> Origins:
    if isinstance(value, dict):
        return {origin for key, member in value.items() for origin in _under([key], _of_constant(member))}
    if isinstance(value, list):
        return {origin for item in value for origin in _of_constant(item)}
    return {_Origin(string=value)} if isinstance(value, str) else set()
