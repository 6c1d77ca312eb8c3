"""A fast test that a value is surely valid, generated from its type.

It never refuses anything: whatever it does not vouch for goes to the real validator.
"""

import math

from groundrules.engine.compiler import Compiler
from groundrules.engine.tree import Get, Node
from groundrules.engine.types import ANY, Array, Member, Record, Scalar, Type
from groundrules.engine.validation import Schema

_DEEPEST = 6
_MOST_TESTS = 2000
_NUMBERS = frozenset({int, float})
_CLASSES = {"string": "str", "number": "int", "boolean": "bool"}
_BOUNDS = {"minimum": ">=", "maximum": "<=", "exclusiveMinimum": ">", "exclusiveMaximum": "<"}
_LENGTHS = {
    f"{end}{of}": sign for end, sign in (("min", ">="), ("max", "<=")) for of in ("Length", "Items", "Properties")
}


class Guards:
    """Writes guards. One may raise `KeyError` where it would be false."""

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
        # Null last, since it is the rarer case. The first test is the one that loads the value.
        members = sorted(type.members, key=lambda member: member.kind == "null")
        loads = [code if name == code else f"({name} := {code})", *[name] * (len(members) - 1)]
        tests = [self.member(member, load, name, path, depth) for member, load in zip(members, loads, strict=True)]
        return f"({' or '.join(tests)})"

    def member(self, member: Member, load: str, name: str, path: Node | None, depth: int) -> str:
        if isinstance(member, Scalar):
            tests = self.scalar(member, load, name)
        elif isinstance(member, Array):
            item = self.compiler.fresh("t")
            every = self.type(member.item, item, None, depth + 1)
            tests = [f"type({load}) is list", f"all({every} for {item} in {name})"]
        elif isinstance(member, Record):
            tests = [f"type({load}) is dict", *self.record(member, name, path, depth + 1)]
        else:
            tests = [f"({load} is None and False)"]
        limits = [self.limit(keyword, limit, name) for keyword, limit in sorted(member.limits, key=repr)]
        return " and ".join(tests + limits)

    def scalar(self, scalar: Scalar, load: str, name: str) -> list[str]:
        if scalar.kind == "null":
            return [f"{load} is None"]
        if scalar.kind == "number" and not scalar.is_integer:
            tests = [f"type({load}) in {self.compiler.constant(_NUMBERS)}"]
            # NaN fails every comparison, so a value between two bounds is finite.
            if not {"minimum", "maximum"} <= {keyword for keyword, _ in scalar.limits}:
                tests.append(f"{self.compiler.constant(-math.inf)} < {name} < {self.compiler.constant(math.inf)}")
        else:
            tests = [f"type({load}) is {_CLASSES[scalar.kind]}"]
        if scalar.values is not None and (scalar.kind != "boolean" or len(scalar.values) < 2):
            tests.append(f"{name} in {self.compiler.constant(scalar.values)}")
        return tests

    def record(self, record: Record, name: str, path: Node | None, depth: int) -> list[str]:
        tests = []
        for field, type in record.fields.items():
            key = self.compiler.constant(field)
            if field in record.required:
                tests.append(self.type(type, f"{name}[{key}]", path and Get(type, path, field), depth))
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
        if keyword in _BOUNDS:
            return f"{name} {_BOUNDS[keyword]} {self.compiler.constant(limit)}"
        if keyword in _LENGTHS:
            return f"len({name}) {_LENGTHS[keyword]} {self.compiler.constant(limit)}"
        if keyword == "unmodelled":
            return "False"
        return self.compiler.apply(Schema({keyword: limit}).validator.is_valid, name)
