"""What all the expressions of one pack share, and the faults found in them."""

import ast
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from groundrules.documents.values import Path, plain
from groundrules.engine.language import operators, tree
from groundrules.engine.language.narrowing import Scope
from groundrules.engine.language.operators import Mistyped, constant
from groundrules.engine.language.parser import Code, split_text
from groundrules.engine.language.signatures import Function
from groundrules.engine.language.slots import Slot
from groundrules.engine.language.subtyping import Misfit, fits
from groundrules.engine.language.tree import Const, Node, Variable
from groundrules.engine.language.typecheck import INVALID, Caller, Checker, Define
from groundrules.engine.language.types import STRING, UNCHECKED
from groundrules.engine.python.expressions import evaluate
from groundrules.engine.python.runtime import cause
from groundrules.errors import Fault, InputError, suggest
from groundrules.functions.registry import built_in, built_ins
from groundrules.schemas.validator import Schema
from groundrules.spec import model
from groundrules.spec.reader import Content

RESERVED = ("params", "terms")


class Context:
    def __init__(self, content: Content, functions: Mapping[str, Callable[..., Any]], faults: list[Fault]) -> None:
        self.content, self.faults, self.user_functions = content, faults, functions
        self.used: set[str] = set()
        self.decisions: dict[str, Caller] = {}
        self.functions: dict[str, Function] = {}
        self.terms = _even_terms(content.spec.terms)
        self.constants: Mapping[str, Node] = {
            "params": constant(content.params, "param", "params"),
            "terms": constant(self.terms, "param", "terms"),
        }
        self.defines: Mapping[str, Define] = self.read_defines()

    def fault(self, message: str, path: Path, help: str | None = None, *, key: bool = False) -> None:
        self.faults.append(Fault(message, self.content.span(path, key=key), help))

    def is_broken(self, name: str) -> bool:
        return name in self.content.broken

    def read_defines(self) -> dict[str, Define]:
        defines: dict[str, Define] = {}
        for head, text in self.content.spec.define.items():
            path, name = ("define", head), head.partition("(")[0].strip()
            try:
                parameters = _parameters(Code(head, partial(self.content.span, path, key=True)))
                code = self.code(text, path)
                if name in defines or name in self.content.spec.decisions or name in RESERVED:
                    self.fault(f"the name `{name}` is taken", path, key=True)
                defines[name] = Define(name, parameters, code, code.parse())
            except Fault as fault:
                self.faults.append(fault)
                self.content.broken.add(name)
        return defines

    def check_unused_defines(self) -> None:
        """A define is checked where it is used. One that is not gets what can be said without types."""
        used = set(self.used)
        for define in self.defines.values():
            if f"define.{define.name}" not in used:
                scope = Scope().declaring(*(Variable(name, UNCHECKED) for name in define.parameters or ()))
                checker = Checker(self, define.code)
                checker.inlining.append(define.name)
                checker.expression(scope)
        self.used = used

    def callable(self, name: str) -> Caller:
        if name in self.decisions:
            return self.decisions[name]
        if self.is_broken(name):
            return lambda *_: INVALID
        if name not in self.functions:
            if name not in self.user_functions and not built_in(name):
                known = [*self.defines, *self.decisions, *self.user_functions, *built_ins()]
                raise Mistyped(f"unknown function `{name}`", help=suggest(name, known))
            function = self.user_functions.get(name) or built_in(name).body  # type: ignore[union-attr]
            self.functions[name] = Function(name, function, is_built_in=name not in self.user_functions)
        return self.functions[name].call

    def code(self, text: str, path: Path, lead: str = "") -> Code:
        return Code(text, partial(self.content.span, path), lead=lead)

    def expression(self, text: str, path: Path, scope: Scope) -> Node:
        return Checker(self, self.code(text, path)).expression(scope)

    def condition(self, text: str | None, path: Path, scope: Scope) -> Node:
        if text is None:
            return constant(True)
        node = self.expression(text, path, scope)
        if isinstance(node, Const) and isinstance(node.value, str):
            self.fault("this condition is a string, which always holds", path, "remove the inner quotes")
        elif node.type.members and all(getattr(member, "required", None) for member in node.type.declared.members):
            self.fault("this condition is an object, which always holds", path, "test one of its fields")
        return node

    def value(self, written: Any, path: Path, scope: Scope) -> Node:
        """A YAML value whose strings may hold `${…}`."""
        if isinstance(written, dict):
            values = [self.value(item, (*path, key), scope) for key, item in written.items()]
            return operators.dict_of([constant(key) for key in written], values)
        if isinstance(written, list):
            return operators.list_of([self.value(item, (*path, index), scope) for index, item in enumerate(written)])
        if not isinstance(written, str) or "${" not in written:
            return constant(written)
        try:
            pieces = list(split_text(self.code(written, path)))
        except Fault as fault:
            self.faults.append(fault)
            return INVALID
        parts = [constant(p) if isinstance(p, str) else Checker(self, p).expression(scope) for p in pieces]
        return parts[0] if len(parts) == 1 else tree.Text(STRING, tuple(parts))

    def says(self, written: str | None, path: Path) -> str | None:
        """A rule's sentence. It is the same for every input, so it sees only params and terms."""
        if written is None or "${" not in written:
            return written and written.strip()
        node = tree.Text(STRING, (self.value(written, path, Scope()),))
        try:
            return written if tree.free_variables(node) else str(evaluate(node)).strip()
        except Exception as error:
            self.fault(f"this sentence cannot be computed: {cause(error)}", path)
            return written

    def slots(self, written: Mapping[str, model.Slot], path: Path, taken: tuple[str, ...] = ()) -> dict[str, Slot]:
        for name in written:
            if name in taken:
                self.fault(f"the name `{name}` is taken", (*path, name), key=True)
        return {name: Slot(name, self.schema((*path, name, "schema")), slot.optional) for name, slot in written.items()}

    def schema(self, path: Path) -> Schema:
        return Schema(self.content.schemas.get(path))

    def check_ids(self, ids: list[tuple[str, Path]]) -> None:
        seen: set[str] = set()
        for id, path in ids:
            if id in seen:
                self.fault(f"the id `{id}` is used twice", (*path, "id"))
            seen.add(id)


def fitted(node: Node, slot: Slot) -> Node:
    """A value for a slot. It is validated when it runs only if its type does not settle the matter."""
    try:
        if fits(node.type, slot.type) or node is INVALID:
            return node
        if isinstance(node, Const):
            slot.accept(node.value)
            return node
    except Misfit as misfit:
        raise Mistyped(f"`{slot.name}{misfit.inside}` {misfit.problem}", node, misfit.help) from None
    except InputError as error:
        raise Mistyped(str(error), node) from None
    return tree.Validated(slot.type, node, slot)


def _parameters(head: Code) -> tuple[str, ...] | None:
    match head.parse():
        case ast.Name():
            return None
        case ast.Call(func=ast.Name(), args=arguments, keywords=[]):
            names = tuple(argument.id for argument in arguments if isinstance(argument, ast.Name))
            if len(set(names)) == len(arguments):
                return names
    raise Fault(f"`{head.text}` cannot name a define", head.span(), "write it like `small(claim)`")


def _even_terms(terms: Mapping[str, Mapping[str, Any]]) -> Any:
    """Where some terms of a vocabulary are mappings, all are."""
    return plain(
        {
            name: {term: {"says": said} if isinstance(said, str) else said for term, said in vocabulary.items()}
            if any(isinstance(said, dict) for said in vocabulary.values())
            else vocabulary
            for name, vocabulary in terms.items()
        }
    )
