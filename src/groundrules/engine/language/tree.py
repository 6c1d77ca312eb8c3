"""The typed tree. Defines are already inlined and params are constants, so it stands alone.

Two nodes are equal when they compute the same thing, whatever guards have made of their types.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, cast

from groundrules.engine.language.slots import Slot
from groundrules.engine.language.types import Type
from groundrules.functions.conversions import Conversion
from groundrules.functions.operators import same
from groundrules.functions.registry import Function


@dataclass(frozen=True, eq=False, slots=True)
class Variable:
    name: str
    type: Type


@dataclass(frozen=True, slots=True)
class Node:
    type: Type = field(compare=False)


@dataclass(frozen=True, slots=True)
class Const(Node):
    value: Any = field(hash=False)
    label: str | None = field(default=None, compare=False)
    """How a pack names it, such as `params.small`."""

    def __eq__(self, other: object) -> bool:
        # Python alone would take `True` for `1`.
        return isinstance(other, Const) and self.value == other.value and same(self.value, other.value)


@dataclass(frozen=True, slots=True)
class Var(Node):
    variable: Variable


@dataclass(frozen=True, slots=True)
class Get(Node):
    target: Node
    key: str


@dataclass(frozen=True, slots=True)
class Index(Node):
    target: Node
    index: Node


@dataclass(frozen=True, slots=True)
class Slice(Node):
    target: Node
    start: Node
    stop: Node


@dataclass(frozen=True, slots=True)
class Not(Node):
    operand: Node


@dataclass(frozen=True, slots=True)
class Logic(Node):
    """`and` or `or`, which give one of their operands, as in Python."""

    operator: str
    operands: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Compare(Node):
    """`==`, `<`, `<=`, `>`, `>=` or `in`. Their opposites are a `Not` around them."""

    operator: str
    left: Node
    right: Node


@dataclass(frozen=True, slots=True)
class Arithmetic(Node):
    operator: str
    left: Node
    right: Node


@dataclass(frozen=True, slots=True)
class If(Node):
    test: Node
    then: Node
    otherwise: Node


@dataclass(frozen=True, slots=True)
class ListOf(Node):
    items: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class DictOf(Node):
    keys: tuple[Node, ...]
    values: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Text(Node):
    """A string with `${…}` in it."""

    parts: tuple[Node, ...]


Target = Variable | tuple["Target", ...]


class Loop(NamedTuple):
    target: Target
    source: Node
    conditions: tuple[Node, ...]
    is_field: bool = False
    """Whether it only names one value, a field of a view, by going through a list of one."""


@dataclass(frozen=True, slots=True)
class Comprehension(Node):
    """A list, or with `key` a mapping."""

    loops: tuple[Loop, ...]
    element: Node
    key: Node | None = None
    is_view: bool = False
    """Whether each element stands for the item that it was made from, so that a fix can reach that item."""


@dataclass(frozen=True, slots=True)
class Let(Node):
    """An argument of a define, computed once."""

    variable: Variable
    value: Node
    body: Node


@dataclass(frozen=True, slots=True)
class Named(Node):
    """A `let` of a decision. It is computed when a rule first reads it."""

    value: Node
    name: str = field(compare=False)


@dataclass(frozen=True, slots=True)
class Convert(Node):
    """An operand, with each time or decimal in it turned from text into what it stands for."""

    conversion: Conversion
    value: Node


class Argument(NamedTuple):
    name: str | None
    value: Node
    is_streamed: bool = False
    """Whether the function goes through it once, so that it need not be a list."""
    is_integer: bool = False
    may_be_refused: bool = False
    """Whether the function refuses some values of the right type, and this one is not known at load."""


@dataclass(frozen=True, slots=True)
class Call(Node):
    function: Function
    arguments: tuple[Argument, ...]
    is_stream: bool = field(default=False, compare=False)
    """Whether the function returns an iterator."""
    tests: Type | None = field(default=None, compare=False)
    """The type that the argument has if the function returns true."""

    @property
    def built_in(self) -> str | None:
        """The function's name, unless it is a user's own."""
        return self.function.name if self.function.is_built_in else None


@dataclass(frozen=True, slots=True)
class Decide(Node):
    """A call to a decision, with an argument for each of its inputs."""

    name: str
    arguments: tuple[Node, ...]
    calls_user_function: bool


@dataclass(frozen=True, slots=True)
class Validated(Node):
    """A value that only its schema can vouch for, on its way into an input or an output."""

    value: Node
    slot: Slot = field(compare=False)


_LEAVES = Const, Var


def _parts(node: Node) -> tuple[str, ...]:
    """The names of a node's fields, apart from its type."""
    return cast(tuple[str, ...], node.__match_args__)[1:]


def children(node: Node) -> list[Node]:
    if isinstance(node, _LEAVES):
        return []
    return nodes_in([getattr(node, name) for name in _parts(node)])


def nodes_in(parts: Sequence[Any]) -> list[Node]:
    """The nodes among some values, and in the tuples among them, in order."""
    found = []
    for part in parts:
        if isinstance(part, Node):
            found.append(part)
        elif isinstance(part, tuple):
            found += nodes_in(part)
    return found


def with_children(node: Node, change: Callable[[Node], Node]) -> Node:
    """A copy of a node, with `change` applied to each of its children in order."""
    if isinstance(node, _LEAVES):
        return node
    return replace(node, **{name: with_nodes(getattr(node, name), change) for name in _parts(node)})


def with_nodes(part: Any, change: Callable[[Node], Node]) -> Any:
    """A value, with `change` applied to it if it is a node, or to the nodes in it if it is a tuple."""
    if isinstance(part, Node):
        return change(part)
    if not isinstance(part, tuple):
        return part
    changed = [with_nodes(each, change) for each in part]
    return tuple(changed) if type(part) is tuple else type(part)(*changed)


def without_names(node: Node) -> Node:
    """A node with each `let` of its decision written out."""
    return without_names(node.value) if isinstance(node, Named) else with_children(node, without_names)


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
