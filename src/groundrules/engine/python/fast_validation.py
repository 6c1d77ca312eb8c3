"""A fast test that a value is surely valid, generated from its type.

It never refuses anything: whatever it does not vouch for goes to the real validator.
"""

import math
from collections.abc import Iterable
from typing import Any

from groundrules.engine.language.tree import Get, Node
from groundrules.engine.language.types import ANY, Array, Member, Record, Scalar, Type
from groundrules.engine.python.expressions import Compiler
from groundrules.schemas.keywords import BOUNDS
from groundrules.schemas.validator import Schema

_DEEPEST = 6
_MOST_TESTS = 2000
_ENDS = ("minimum", "exclusiveMinimum", -math.inf), ("maximum", "exclusiveMaximum", math.inf)
_CLASSES = {"string": "str", "number": "int"}
_LENGTHS = {
    f"{end}{of}": sign for end, sign in (("min", ">="), ("max", "<=")) for of in ("Length", "Items", "Properties")
}


class FastValidation:
    """Writes the code of such tests. One may raise `KeyError` or `TypeError` where it would be false."""

    def __init__(self, compiler: Compiler) -> None:
        self.compiler = compiler
        self.tests = 0

    def type(self, type: Type, code: str, path: Node | None = None, depth: int = 0) -> str:
        """A test of the value of `code`. `path` is that value's node, if the test is sure to be reached."""
        self.tests += 1
        if depth > _DEEPEST or self.tests > _MOST_TESTS or not type.members:
            return "False"
        name = code if code.isidentifier() else self.compiler.fresh("t")
        if path is not None:
            self.compiler.loaded[path] = name
        path = path if len(type.members) == 1 else None
        load = code if name == code else f"({name} := {code})"
        if (values := type.values) and type.kinds <= {"string", "null"} and not any(m.limits for m in type.members):
            return f"({load} in {{{', '.join(map(self.compiler.constant, values))}}})"
        # Null last, since it is the rarer case. The first test is the one that loads the value.
        members = sorted(type.members, key=lambda member: member.kind == "null")
        loads = [load, *[name] * (len(members) - 1)]
        tests = [self.member(member, load, name, path, depth) for member, load in zip(members, loads, strict=True)]
        return f"({' or '.join(tests)})"

    def member(self, member: Member, load: str, name: str, path: Node | None, depth: int) -> str:
        if isinstance(member, Scalar):
            return self.scalar(member, load, name)
        if isinstance(member, Array):
            item = self.compiler.fresh("t")
            every = self.type(member.item, item, None, depth + 1)
            tests = [f"type({load}) is list", f"not [0 for {item} in {name} if not {every}]"]
        elif isinstance(member, Record):
            tests = [f"type({load}) is dict", *self.record(member, name, path, depth + 1)]
        else:
            tests = [f"({load} is None and False)"]
        return " and ".join(tests + self.limits(member.limits, name))

    def scalar(self, scalar: Scalar, load: str, name: str) -> str:
        def tested(first: str, limits: Iterable[tuple[str, Any]]) -> str:
            is_any = (
                scalar.values is None or scalar.kind == "null" or (scalar.kind, len(scalar.values)) == ("boolean", 2)
            )
            among = [] if is_any else [f"{name} in {self.compiler.constant(scalar.values)}"]
            return " and ".join([first, *self.limits(limits, name), *among])

        if scalar.kind == "null":
            return tested(f"{load} is None", scalar.limits)
        if scalar.kind == "boolean":
            return tested(f"({load} is False or {name} is True)", scalar.limits)
        if scalar.kind != "number" or scalar.is_integer:
            return tested(f"type({load}) is {_CLASSES[scalar.kind]}", scalar.limits)
        # Python compares a float fastest with a float. NaN fails every comparison, so one between bounds is finite.
        limits = [
            (key, float(limit) if key in BOUNDS and abs(limit) < 2**53 else limit) for key, limit in scalar.limits
        ]
        limits += [(key, end) for plain, key, end in _ENDS if not {plain, key} & dict(limits).keys()]
        return f"{tested(f'type({load}) is float', limits)} or {tested(f'type({name}) is int', scalar.limits)}"

    def limits(self, limits: Iterable[tuple[str, Any]], name: str) -> list[str]:
        return [self.limit(keyword, limit, name) for keyword, limit in sorted(limits, key=repr)]

    def record(self, record: Record, name: str, path: Node | None, depth: int) -> list[str]:
        tests = []
        for field, type in record.fields.items():
            key = self.compiler.constant(field)
            if field in record.required:
                tests.append(self.type(type, f"{name}[{key}]", path and Get(type, path, field), depth))
            elif type.members and not type.kinds & {"array", "object"}:
                # Reading it first leaves it in a local for the rules, whether it is there or not.
                test = self.type(type, f"{name}.get({key})", path and Get(type, path, field), depth)
                tests.append(test if "null" in type.kinds else f"({test} or {key} not in {name})")
            else:
                tests.append(f"({key} not in {name} or {self.type(type, f'{name}[{key}]', None, depth)})")
        known = self.compiler.constant(frozenset(record.fields))
        if not record.rest.members:
            tests.append(f"{name}.keys() <= {known}")
        elif record.rest is not ANY or not record.fields:
            key, item = self.compiler.fresh("t"), self.compiler.fresh("t")
            every = f"{key} in {known} or type({key}) is str and {self.type(record.rest, item, None, depth + 2)}"
            tests.append(f"all({every} for {key}, {item} in {name}.items())")
        return tests

    def limit(self, keyword: str, limit: object, name: str) -> str:
        if keyword in BOUNDS:
            return f"{name} {BOUNDS[keyword]} {self.compiler.constant(limit)}"
        if keyword in _LENGTHS:
            return f"len({name}) {_LENGTHS[keyword]} {self.compiler.constant(limit)}"
        if keyword == "unmodelled":
            return "False"
        return self.compiler.apply(Schema({keyword: limit}).validator.is_valid, name)
