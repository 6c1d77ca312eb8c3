"""From the typed tree to Python.

No text of a pack ever enters the generated source as it was written. A name becomes a number, and a string
either a numbered global or nothing but the hexadecimal escapes of its characters.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeGuard

from groundrules.documents.numbers import shortest
from groundrules.documents.plain import as_result
from groundrules.documents.values import identity
from groundrules.engine.language import tree
from groundrules.engine.language.effects import is_impure, may_fail
from groundrules.engine.language.tree import Const, Loop, Node, Target, Variable
from groundrules.engine.language.types import Type
from groundrules.engine.python import runtime
from groundrules.functions.basics import str_
from groundrules.functions.conversions import READERS
from groundrules.functions.memory import Memory
from groundrules.functions.operators import OPERATORS, contains, same

_BUILTINS = (Exception, KeyError, TypeError, all, dict, enumerate, float, int, isinstance, len, list, str, type)
_LONGEST_LITERAL = 64
_FEW = 8
_COSTLY = (tree.Call, tree.Comprehension, tree.Decide, tree.Let)


@dataclass
class Frame:
    """A generated function. What depends on its variables alone is computed at most once a call."""

    variables: set[Variable]
    memos: list[str] = field(default_factory=list)
    named: dict[int, str] = field(default_factory=dict)
    """The memo of each `let` of a decision, by the id of its value."""
    memory: str | None = None
    """The memo of the `Memory` that its calls share."""

    def declarations(self) -> list[str]:
        return [f"{memo} = []" for memo in self.memos]


Decisions = Callable[[str], Callable[..., Any]]
"""Gives the compiled function of a decision that an expression calls."""


class Compiler:
    def __init__(self, decisions: Decisions) -> None:
        self.decisions = decisions
        self.namespace: dict[str, Any] = {"__builtins__": {each.__name__: each for each in _BUILTINS}}
        self.constants: dict[Any, str] = {}
        self.names: dict[Variable, str] = {}
        self.loaded: dict[Node, str] = {}
        """Fields that the generated code already holds in a local."""
        self.numbers = count()
        self.frames: list[Frame] = []
        self.level = -1
        """The index of the frame that code is being written for, or `len(frames)` inside a loop.

        A node that depends only on outer frames is hoisted: computed once for a call of that frame.
        """

    def build(self, lines: list[str], name: str) -> Any:
        """Run generated definitions, and return the one called `name`."""
        exec(compile("\n".join(lines), "<groundrules>", "exec"), self.namespace)
        return self.namespace[name]

    def function_of(self, node: Node, variables: Iterable[Variable]) -> Callable[..., Any]:
        parameters = ", ".join(map(self.name, variables))
        function: Callable[..., Any] = self.build([f"def run({parameters}): return {self.value(node)}"], "run")
        return function

    def fresh(self, prefix: str) -> str:
        return f"{prefix}{next(self.numbers)}"

    def constant(self, value: Any) -> str:
        if value is None or type(value) in (bool, int) or (type(value) is float and value - value == 0):
            return f"({value!r})"
        if type(value) is str and len(value) <= _LONGEST_LITERAL:
            return _literal(value)
        key = value if type(value) is str else id(value)
        if key not in self.constants:
            self.constants[key] = self.fresh("k")
            self.namespace[self.constants[key]] = value
        return self.constants[key]

    def name(self, variable: Variable) -> str:
        if variable not in self.names:
            self.names[variable] = self.fresh("v")
        return self.names[variable]

    def apply(self, function: Any, *arguments: str) -> str:
        return f"{self.constant(function)}({', '.join(arguments)})"

    @contextmanager
    def frame(self, variables: list[Variable]) -> Iterator[Frame]:
        self.frames.append(Frame(set(variables)))
        with self.at_level(len(self.frames) - 1):
            yield self.frames[-1]
        self.frames.pop()

    @contextmanager
    def at_level(self, level: int) -> Iterator[None]:
        outer, self.level = self.level, level
        yield
        self.level = outer

    def hoist_level(self, node: Node) -> int:
        """The outermost frame that settles a node's value; one past the last if a loop's variable does."""
        level, innermost = max(map(self.level_of, tree.free_variables(node)), default=0), len(self.frames) - 1
        # The result of a user's function never outlives the innermost call.
        return innermost if level < innermost and any(map(is_impure, tree.walk(node))) else level

    def level_of(self, variable: Variable) -> int:
        return next((n for n, frame in enumerate(self.frames) if variable in frame.variables), len(self.frames))

    def memoized(self, node: Node, wrap: Any = None) -> str | None:
        """Code that computes a node when first reached and then remembers it, if that saves any work."""
        if self.level <= 0 or (level := self.hoist_level(node)) >= self.level:
            return None
        self.frames[level].memos.append(memo := self.fresh("m"))
        with self.at_level(level):
            code = self.apply(wrap, self.value(node)) if wrap else self.value(node)
        return self.remembering(memo, code)

    def remembering(self, memo: str, code: str) -> str:
        return f"({memo}[0] if {memo} else {self.apply(runtime.remember, memo, code)})"

    def named(self, value: Node) -> str:
        if not self.frames:
            return self.value(value)
        frame = self.frames[0]
        if id(value) not in frame.named:
            frame.named[id(value)] = self.fresh("m")
            frame.memos.append(frame.named[id(value)])
        with self.at_level(0):
            return self.remembering(frame.named[id(value)], self.value(value))

    def value(self, node: Node) -> str:
        if isinstance(node, _COSTLY) and (remembered := self.memoized(node)):
            return remembered
        match node:
            case Const(value=value):
                return self.constant(value)
            case tree.Var(variable=variable):
                return self.name(variable)
            case tree.Get(target=target, key=key):
                if self.loaded and node in self.loaded:
                    return self.loaded[node]
                if target.type.is_unchecked:
                    return f"dict.get({self.value(target)}, {self.constant(key)})"
                form = "{}[{}]" if target.type.requires(key) else "{}.get({})"
                return form.format(self.value(target), self.constant(key))
            case tree.Index(target=target, index=index):
                if target.type.is_unchecked:
                    return self.apply(runtime.item, self.value(target), self.value(index))
                if target.type.kinds == {"object"}:
                    return f"{self.value(target)}.get({self.value(index)})"
                return f"{self.value(target)}[{self.integer(index)}]"
            case tree.Slice(target=target, start=start, stop=stop):
                return f"{self.value(target)}[{self.integer(start)}:{self.integer(stop)}]"
            case tree.Not(operand=operand):
                return f"(not {self.value(operand)})"
            case tree.Logic(operator=operator, operands=operands):
                return f"({f' {operator} '.join(map(self.value, operands))})"
            case tree.Compare():
                return self.comparison(node)
            case tree.Arithmetic():
                return self.arithmetic(node)
            case tree.If(test=test, then=then, otherwise=otherwise):
                return f"({self.value(then)} if {self.value(test)} else {self.value(otherwise)})"
            case tree.ListOf(items=items):
                return f"[{', '.join(map(self.value, items))}]"
            case tree.DictOf(keys=keys, values=values):
                members = (f"{self.value(k)}: {self.value(v)}" for k, v in zip(keys, values, strict=True))
                return f"{{{', '.join(members)}}}"
            case tree.Text(parts=parts):
                return self.apply(runtime.text, *map(self.value, parts))
            case tree.Comprehension(key=key_node):
                return ("{{{}}}" if key_node else "[{}]").format(self.comprehension(node))
            case tree.Let(variable=variable, value=bound, body=body):
                return f"(lambda {self.name(variable)}: {self.value(body)})({self.value(bound)})"
            case tree.Call(is_stream=is_stream):
                return f"list({self.call(node)})" if is_stream else self.call(node)
            case tree.Convert():
                return self.conversion(node)
            case tree.Named(value=named):
                return self.named(named)
            case tree.Decide(name=name, arguments=arguments):
                return self.apply(self.decisions(name), *map(self.value, arguments))
            case tree.Validated():
                return self.validated(node)
        raise AssertionError(node)

    def validated(self, node: tree.Validated) -> str:
        return self.apply(node.slot.accept, self.value(node.value))

    def message(self, node: Node) -> str:
        """A message is never an operand, so it needs no check of its length."""
        if not isinstance(node, tree.Text):
            return self.value(node)
        parts = (self.value(p) if p.type.kinds == {"string"} else self.apply(str_, self.value(p)) for p in node.parts)
        return f"''.join(({''.join(f'{part}, ' for part in parts)}))"

    def stream(self, node: Node) -> str:
        """Code for a list that is gone through once, and so need never be built."""
        if isinstance(node, _COSTLY) and (remembered := self.memoized(node)):
            return remembered
        if isinstance(node, tree.Comprehension) and node.key is None:
            return f"({self.comprehension(node)})"
        return self.call(node) if isinstance(node, tree.Call) else self.value(node)

    def integer(self, node: Node) -> str:
        # To JSON Schema, `2.0` is an integer.
        is_exact = node.type.kinds == {"null"} or (isinstance(node, Const) and type(node.value) is not float)
        return self.value(node) if is_exact else f"int({self.value(node)})"

    def call(self, node: tree.Call) -> str:
        # Packs ask this of every record, where a call of a Python function would be most of the cost.
        if node.built_in and node.tests and node.tests.kinds == {"string"}:
            return f"isinstance({self.value(node.arguments[0].value)}, str)"
        arguments = []
        for argument in node.arguments:
            code = self.argument(argument)
            if argument.name is None:
                arguments.append(code)
            elif node.built_in:
                # This is the name of one of our own parameters, and so no text of a pack.
                arguments.append(f"{argument.name}={code}")
            else:
                arguments.append(f"**{{{self.constant(argument.name)}: {code}}}")
        if node.function.native and not any(argument.name for argument in node.arguments):
            return self.apply(node.function.native, *arguments)
        if node.built_in and self.frames and (with_memory := getattr(node.function.body, "with_memory", None)):
            return self.apply(with_memory, self.memory(), *arguments)
        code = self.apply(node.function.body, *arguments)
        if node.function.is_built_in or "opaque" in node.type.kinds or node.type.only("string"):
            return code
        return self.apply(runtime.adopted, f"list({code})" if node.is_stream else code)

    def memory(self) -> str:
        """It lasts as long as the inputs are bound, or for one call if there are none."""
        frame = next((frame for frame in self.frames if frame.variables), self.frames[-1])
        if frame.memory is None:
            frame.memory = self.fresh("m")
            frame.memos.append(frame.memory)
        return self.remembering(frame.memory, self.apply(Memory))

    def operand(self, node: Node) -> str:
        """The result of a function with no annotation stays as it is for other functions, but not for an operator."""
        return self.apply(runtime.adopted, self.value(node)) if node.type.is_unchecked else self.value(node)

    def argument(self, argument: tree.Argument) -> str:
        if argument.is_streamed:
            return self.stream(argument.value)
        return self.integer(argument.value) if argument.is_integer else self.value(argument.value)

    def comparison(self, node: tree.Compare) -> str:
        left, right = node.left, node.right
        if (outcome := _constant_fold(node)) is not None:
            return self.constant(outcome)
        if node.operator == "in":
            return self.membership(left, right)
        if node.operator != "==":
            return f"({self.operand(left)} {node.operator} {self.operand(right)})"
        if isinstance(right, Const) and right.value is None and not isinstance(left, Const):
            return f"({self.value(left)} is None)"
        if compares_natively(left.type, right.type):
            return f"({self.value(left)} == {self.value(right)})"
        return self.apply(same, self.operand(left), self.operand(right))

    def membership(self, item: Node, collection: Node) -> str:
        code, type = self.operand(item), collection.type
        if type.kinds == {"string"} or (type.kinds == {"object"} and item.type.kinds <= {"string", "null"}):
            return f"({code} in {self.value(collection)})"
        if type.kinds == {"array"}:
            is_own_identity = item.type.kinds <= {"string", "number", "null"}
            # Any value can be compared with a few strings, and that is quicker than to make its identity.
            if not is_own_identity and _is_few_strings(collection):
                return f"({code} in {self.constant(tuple(collection.value))})"
            if isinstance(collection, Const):
                members: str | None = self.constant(runtime.members(collection.value))
            else:
                members = self.memoized(collection, runtime.members)
            if members:
                return f"({code if is_own_identity else self.apply(identity, code)} in {members})"
            if isinstance(collection, tree.ListOf) and compares_natively(item.type, type.item):
                return f"({code} in ({''.join(f'{self.value(each)}, ' for each in collection.items)}))"
            if compares_natively(item.type, type.item):
                return f"({code} in {self.stream(collection)})"
        return self.apply(contains, code, self.operand(collection))

    def arithmetic(self, node: tree.Arithmetic) -> str:
        left, right = self.operand(node.left), self.operand(node.right)
        if node.type.kinds == {"string"}:
            # Adding a constant cannot double a string, so it needs no check of its length.
            if isinstance(node.left, Const) or isinstance(node.right, Const):
                return f"({left} + {right})"
            if node.left.type.kinds == node.right.type.kinds == {"string"}:
                return self.apply(runtime.concatenated, left, right)
        return self.apply(OPERATORS[node.operator].body, left, right)

    def conversion(self, node: tree.Convert) -> str:
        conversion = node.conversion
        if isinstance(node.value, Const) and not may_fail(node):
            return self.constant(conversion(node.value.value))
        if conversion.kind and node.value.type.kinds == {"string"} and "string" not in node.type.kinds:
            return self.apply(READERS[conversion.kind], self.value(node.value))
        return self.apply(conversion, self.value(node.value))

    def result(self, node: Node) -> str:
        """Code for a value that the caller keeps: it shares nothing with the inputs, and its numbers are plain."""
        if isinstance(node, Const) and node.value == {}:
            return "{}"
        if isinstance(node, tree.DictOf):
            members = (f"{self.value(k)}: {self.result(v)}" for k, v in zip(node.keys, node.values, strict=True))
            return f"{{{', '.join(members)}}}"
        if node.type.kinds <= {"null", "boolean", "string"}:
            return self.value(node)
        if node.type.kinds == {"array"} and node.type.item.kinds == {"string"}:
            return f"[*{self.value(node)}]"
        is_scalar = node.type.kinds <= {"null", "boolean", "string", "number"}
        return self.apply(shortest if is_scalar else as_result, self.value(node))

    def comprehension(self, node: tree.Comprehension) -> str:
        clauses = []
        for number, loop in enumerate(node.loops):
            with self.at_level(len(self.frames) if number else self.level):
                clauses.append(self.clause(node, loop))
            with self.at_level(len(self.frames)):
                clauses += [f"if {self.value(condition)}" for condition in loop.conditions]
        with self.at_level(len(self.frames)):
            element = self.element(node, clauses)
            return " ".join([f"{self.value(node.key)}: {element}" if node.key else element, *clauses])

    def element(self, node: tree.Comprehension, clauses: list[str]) -> str:
        return self.value(node.element)

    def clause(self, node: tree.Comprehension, loop: Loop) -> str:
        return self.loop(loop)

    def loop(self, loop: Loop) -> str:
        return f"for {self.target(loop.target)} in {self.stream(loop.source)}"

    def target(self, target: Target) -> str:
        return self.name(target) if isinstance(target, Variable) else f"[{', '.join(map(self.target, target))}]"


def _literal(text: str) -> str:
    escapes = (f"\\x{code:02x}" if code < 256 else f"\\U{code:08x}" for code in map(ord, text))
    return f"'{''.join(escapes)}'"


def _is_few_strings(node: Node) -> TypeGuard[Const]:
    return isinstance(node, Const) and len(node.value) <= _FEW and all(type(each) is str for each in node.value)


def _constant_fold(test: tree.Compare) -> bool | None:
    """What `field == constant` comes to, if earlier guards leave it no choice."""
    if test.operator == "==" and tree.is_path(test.left) and isinstance(test.right, Const):
        values = test.left.type.values or []
        if len(values) <= 8 and len(outcomes := {same(each, test.right.value) for each in values}) == 1:
            return outcomes.pop()
    return None


def compares_natively(left: Type, right: Type) -> bool:
    """Whether Python's `==` is JSON's for these types. It is not for `True == 1`, inside containers too."""
    if left.kinds <= {"string", "null"} or right.kinds <= {"string", "null"}:
        return True
    both = left.kinds | right.kinds
    return both <= {"string", "null", "number"} or both <= {"string", "null", "boolean"}


def indented(lines: list[str], levels: int = 1) -> list[str]:
    return [" " * levels + line for line in lines]
