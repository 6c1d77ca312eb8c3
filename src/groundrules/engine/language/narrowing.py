"""Guards: what is known about types where a condition is true, and where it is false."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from groundrules.documents.values import kind_of
from groundrules.engine.language.tree import (
    Call,
    Compare,
    Const,
    Convert,
    Get,
    If,
    Index,
    Let,
    Logic,
    Named,
    Node,
    Not,
    Var,
    Variable,
)
from groundrules.engine.language.types import NULL, Member, Opaque, Record, Scalar, Type, join

Keep = Callable[[Member], Member | None]
"""What remains of a member under some condition."""


class Facts(dict[Node, Type]):
    @cached_property
    def after(self) -> dict[tuple[int, bool], tuple[Node, "Facts"]]:
        """What these become under a condition, by its id. Without it, each level of `and` and `or` doubles the work."""
        return {}


@dataclass(frozen=True)
class Scope:
    """What names mean at some point of an expression, and what the guards on the way there have shown."""

    names: Mapping[str, Node] = field(default_factory=dict)
    facts: Facts = field(default_factory=Facts)

    @cached_property
    def plain_tests(self) -> dict[str, Node | None]:
        """Comparisons that were typed here, by their text."""
        return {}

    def naming(self, name: str, node: Node) -> "Scope":
        return Scope({**self.names, name: node}, self.facts)

    def declaring(self, *variables: Variable) -> "Scope":
        return Scope({**self.names, **{each.name: Var(each.type, each) for each in variables}}, self.facts)

    def knowing(self, node: Node, type: Type) -> "Scope":
        return Scope(self.names, Facts({**self.facts, node: type}))

    def refined(self, node: Node) -> Node:
        """The node, with the type that it has here."""
        if isinstance(node, Get):
            target = self.refined(node.target)
            return node if target is node.target else Get(target.type.read(node.key), target, node.key)
        if not self.facts:
            return node
        type = self.facts.get(node, node.type)
        return node if type is node.type else replace(node, type=type)

    def assuming(self, condition: Node, holds: bool = True) -> "Scope":
        if (key := (id(condition), holds)) not in self.facts.after:
            self.facts.after[key] = condition, self._assuming(condition, holds).facts
        return Scope(self.names, self.facts.after[key][1])

    def _assuming(self, condition: Node, holds: bool) -> "Scope":
        match condition:
            case Not(operand=operand):
                return self.assuming(operand, not holds)
            case Let(body=body):
                return self.assuming(body, holds)
            case Named(value=value):
                return self.assuming(value, holds)._keep(condition, truthy if holds else falsy)
            case Logic(operator=operator, operands=operands):
                return self._logic(operands, holds, is_every=(operator == "and") == holds)
            case Compare(operator="==", left=left, right=right):
                return self._equal(left, right, holds)._equal(right, left, holds)
            case Compare(operator="in", left=left, right=right):
                return self._among(left, right, holds)
            case Compare():
                return self
            case Call(tests=Type() as tested, arguments=[argument]):
                return self._keep(argument.value, lambda m: m if (m.kind in tested.kinds) == holds else None)
            case _:
                return self._keep(condition, truthy if holds else falsy)

    def _logic(self, operands: tuple[Node, ...], holds: bool, *, is_every: bool) -> "Scope":
        scope, branches = self, []
        for operand in operands:
            if not is_every:
                branches.append(scope.assuming(operand, holds).facts)
            scope = scope.assuming(operand, holds if is_every else not holds)
        if is_every:
            return scope
        shared = [node for node in branches[0] if all(node in facts for facts in branches)]
        return Scope(self.names, Facts({node: join(facts[node] for facts in branches) for node in shared}))

    def _equal(self, node: Node, other: Node, holds: bool) -> "Scope":
        if isinstance(other, Const) and not isinstance(other.value, list | dict):
            return self._keep(node, _among_values([other.value], holds))
        if holds and not other.type.is_unchecked:
            return self._keep(node, lambda member: member if member.kind in other.type.kinds else None)
        return self

    def _among(self, node: Node, collection: Node, holds: bool) -> "Scope":
        type = collection.type
        if isinstance(collection, Const) and type.kinds == {"array"} and type.item.values is not None:
            return self._keep(node, _among_values(collection.value, holds))
        if not holds or type.is_unchecked:
            return self
        if type.kinds == {"array"} and not type.item.is_unchecked:
            return self._keep(node, lambda member: member if member.kind in type.item.kinds else None)
        if type.kinds != {"object"}:
            return self
        if isinstance(node, Const) and isinstance(node.value, str):
            return self._keep(collection, _in_field(node.value, lambda member: member, may_be_absent=False))
        scope = self._keep(node, lambda member: member if member.kind == "string" else None)
        return scope.knowing(Index(type, collection, node), type.any_field)

    def _keep(self, node: Node, keep: Keep) -> "Scope":
        """Narrow a value. Narrowing a field narrows the object that has it, which tells variants apart."""
        if node.type.is_unchecked:
            return self
        if isinstance(node, Const):
            # A param that is null makes `params.x is not None and …` dead code, where anything goes.
            is_dead = node.value is None and not node.type.narrowed(keep).members
            return self.knowing(node, node.type.narrowed(keep)) if is_dead else self
        if isinstance(node, Convert):
            # Many texts stand for one time, so all that carries over is that it is not null.
            return self if keep(NULL.members[0]) else self._keep(node.value, _among_values([None], holds=False))
        if isinstance(node, Get):
            return self._keep(node.target, _in_field(node.key, keep, keep(NULL.members[0]) is not None))
        scope = self.knowing(node, self.facts.get(node, node.type).narrowed(keep))
        match node:
            case If(otherwise=Const(value=None)) if keep(NULL.members[0]) is None:
                # Where `maybe(a.b)` is not null, `a.b` is there.
                return scope.assuming(node.test)._keep(node.then, keep)
            case Named(value=value):
                return scope._keep(value, keep)
        return scope


def _in_field(name: str, keep: Keep, may_be_absent: bool) -> Keep:
    def keep_record(member: Member) -> Member | None:
        if not isinstance(member, Record):
            return member
        type = member.under(name).narrowed(keep)
        if not type.members and (name in member.required or not may_be_absent):
            return None
        required = member.required if may_be_absent else member.required | {name}
        fields = {**member.fields, name: type}
        return Record(fields, required, member.rest, member.limits, member.is_derived, member.origin or member)

    return keep_record


def _among_values(values: list[Any], holds: bool) -> Keep:
    def keep(member: Member) -> Member | None:
        if isinstance(member, Opaque):
            return None if holds else member
        alike = frozenset([value for value in values if kind_of(value) == member.kind])
        if not isinstance(member, Scalar) or not alike:
            return None if holds else member
        if member.values is None:
            left = frozenset(v for v in alike if not member.is_integer or v == int(v)) if holds else None
        else:
            left = member.values & alike if holds else member.values - alike
        return (
            None if left == frozenset() else Scalar(member.kind, left, member.limits, member.is_integer, member.source)
        )

    return keep


def type_when(node: Node, truth: bool) -> Type:
    """A node's type where it is true, or false. Where `a and b` is true it is `b`, though `a` may be an object."""
    if isinstance(node, Let):
        return type_when(node.body, truth)
    if isinstance(node, Logic) and (node.operator == "and") == truth:
        return type_when(node.operands[-1], truth)
    return Type(filter(None, map(truthy if truth else falsy, node.type.members)))


def truthy(member: Member) -> Member | None:
    return _by_truth(member, True)


def falsy(member: Member) -> Member | None:
    return None if isinstance(member, Record) and member.required else _by_truth(member, False)


def _by_truth(member: Member, truth: bool) -> Member | None:
    if not isinstance(member, Scalar) or member.values is None:
        return member
    left = frozenset([value for value in member.values if bool(value) == truth])
    return replace(member, values=left) if left else None
