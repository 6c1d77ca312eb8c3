"""The typed tree. Defines are already inlined and params are constants, so it stands alone.

Two nodes are equal when they compute the same thing, whatever guards have made of their types.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from groundrules.engine.language.types import Type


@dataclass(eq=False, slots=True)
class Variable:
    name: str
    type: Type


@dataclass(unsafe_hash=True, slots=True)
class Node:
    type: Type = field(compare=False)


@dataclass(unsafe_hash=True, slots=True)
class Const(Node):
    value: Any = field(hash=False)
    label: str | None = field(default=None, compare=False)
    """How a pack names it, such as `params.small`."""


@dataclass(unsafe_hash=True, slots=True)
class Var(Node):
    variable: Variable


@dataclass(unsafe_hash=True, slots=True)
class Get(Node):
    target: Node
    key: str


@dataclass(unsafe_hash=True, slots=True)
class Index(Node):
    target: Node
    index: Node


@dataclass(unsafe_hash=True, slots=True)
class Slice(Node):
    target: Node
    start: Node
    stop: Node


@dataclass(unsafe_hash=True, slots=True)
class Not(Node):
    operand: Node


@dataclass(unsafe_hash=True, slots=True)
class Logic(Node):
    """`and` or `or`, which give one of their operands, as in Python."""

    operator: str
    operands: tuple[Node, ...]


@dataclass(unsafe_hash=True, slots=True)
class Compare(Node):
    """`==`, `<`, `<=`, `>`, `>=` or `in`. Their opposites are a `Not` around them."""

    operator: str
    left: Node
    right: Node


@dataclass(unsafe_hash=True, slots=True)
class Arithmetic(Node):
    operator: str
    left: Node
    right: Node


@dataclass(unsafe_hash=True, slots=True)
class If(Node):
    test: Node
    then: Node
    otherwise: Node


@dataclass(unsafe_hash=True, slots=True)
class ListOf(Node):
    items: tuple[Node, ...]


@dataclass(unsafe_hash=True, slots=True)
class DictOf(Node):
    keys: tuple[Node, ...]
    values: tuple[Node, ...]


@dataclass(unsafe_hash=True, slots=True)
class Text(Node):
    """A string with `${…}` in it."""

    parts: tuple[Node, ...]


Target = Variable | tuple["Target", ...]


class Loop(NamedTuple):
    target: Target
    source: Node
    conditions: tuple[Node, ...]


@dataclass(unsafe_hash=True, slots=True)
class Comprehension(Node):
    """A list, or with `key` a mapping."""

    loops: tuple[Loop, ...]
    element: Node
    key: Node | None = None


@dataclass(unsafe_hash=True, slots=True)
class Let(Node):
    """An argument of a define, computed once."""

    variable: Variable
    value: Node
    body: Node


class Argument(NamedTuple):
    name: str | None
    value: Node
    is_streamed: bool = False
    """Whether the function goes through it once, so that it need not be a list."""
    is_integer: bool = False


@dataclass(unsafe_hash=True, slots=True)
class Call(Node):
    name: str
    arguments: tuple[Argument, ...]
    function: Callable[..., Any] = field(compare=False)
    is_built_in: bool = field(compare=False)
    is_stream: bool = field(default=False, compare=False)
    """Whether the function returns an iterator."""
    tests: Type | None = field(default=None, compare=False)
    """The type that the argument has if the function returns true."""


@dataclass(unsafe_hash=True, slots=True)
class Decide(Node):
    """A call to a decision, with an argument for each of its inputs."""

    name: str
    arguments: tuple[Node, ...]
    table: Any = field(compare=False)
    compiled: Callable[[], Callable[..., Any]] = field(compare=False)


@dataclass(unsafe_hash=True, slots=True)
class Validated(Node):
    """A value that only its schema can vouch for, on its way into an input or an output."""

    value: Node
    slot: Any = field(compare=False)


def children(node: Node) -> list[Node]:
    if isinstance(node, Const | Var):
        return []
    found, parts = [], [getattr(node, name) for name in cast(tuple[str, ...], node.__match_args__)[:0:-1]]
    while parts:
        if isinstance(part := parts.pop(), Node):
            found.append(part)
        elif isinstance(part, tuple):
            parts += part[::-1]
    return found


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += children(node)


def variables(target: Target) -> list[Variable]:
    return [target] if isinstance(target, Variable) else [each for part in target for each in variables(part)]


def free_variables(node: Node) -> set[Variable]:
    used, bound = set[Variable](), set[Variable]()
    for each in walk(node):
        if isinstance(each, Var):
            used.add(each.variable)
        elif isinstance(each, Let):
            bound.add(each.variable)
        elif isinstance(each, Comprehension):
            bound.update(variable for loop in each.loops for variable in variables(loop.target))
    return used - bound


def is_path(node: Node) -> bool:
    """Whether a node is a variable, or a field of a path: free to repeat, and unable to fail."""
    return isinstance(node, Var) or (isinstance(node, Get) and is_path(node.target))


def conjuncts(node: Node) -> list[Node]:
    if isinstance(node, Logic) and node.operator == "and":
        return [part for operand in node.operands for part in conjuncts(operand)]
    return [node]
