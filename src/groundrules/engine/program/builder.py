"""Typing what stands at one path of a pack. The readers of decisions, checks and prompts share this."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from groundrules.documents.frozen import FrozenDict
from groundrules.documents.values import Path
from groundrules.engine.language import operators, tree
from groundrules.engine.language.conditions import is_filled_object
from groundrules.engine.language.decimals import as_wanted
from groundrules.engine.language.faults import Mistyped
from groundrules.engine.language.narrowing import Scope
from groundrules.engine.language.operators import constant
from groundrules.engine.language.parser import Code, free_names, split_text
from groundrules.engine.language.slots import Slot
from groundrules.engine.language.subtyping import Misfit, fits
from groundrules.engine.language.symbols import INVALID, Symbols
from groundrules.engine.language.tree import Const, Loop, Node
from groundrules.engine.language.typecheck import TypeChecker
from groundrules.engine.language.types import STRING
from groundrules.engine.program.model import TypedRule
from groundrules.errors import Fault, InputError
from groundrules.schemas.validator import Schema
from groundrules.spec import model
from groundrules.spec.reader import Content

RESERVED = ("params", "terms")


@dataclass(frozen=True)
class Builder:
    """What is at fault joins `faults` and becomes `INVALID`, so that one load finds all that is wrong."""

    content: Content
    symbols: Symbols
    faults: list[Fault]

    def fault(self, message: str, path: Path, help: str | None = None, *, key: bool = False) -> None:
        self.faults.append(Fault(message, self.content.span(path, key=key), help))

    def code(self, text: str, path: Path, lead: str = "") -> Code:
        return Code(text, partial(self.content.span, path), lead=lead)

    def checker(self, code: Code) -> TypeChecker:
        return TypeChecker(self.symbols, self.faults, code)

    def names_in(self, text: str | None, lead: str = "") -> set[str]:
        """The names that an expression reads. One that does not parse is reported when it is typed."""
        with suppress(Fault):
            return free_names(self.code(text, (), lead).parse()) if text else set()
        return set()

    def expression(self, text: str, path: Path, scope: Scope) -> Node:
        return self.checker(self.code(text, path)).expression(scope)

    def each(self, text: str, path: Path, scope: Scope) -> tuple[tuple[Loop, ...], Scope] | None:
        return self.checker(self.code(text, path, lead="0 for ")).each(scope)

    def condition(self, text: str | None, path: Path, scope: Scope) -> Node:
        if text is None:
            return constant(True)
        node = self.checker(self.code(text, path)).condition(scope)
        if isinstance(node, Const) and isinstance(node.value, str):
            self.fault("this condition is a string, which always holds", path, "remove the inner quotes")
        elif is_filled_object(node):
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
        parts = [constant(p) if isinstance(p, str) else self.checker(p).expression(scope) for p in pieces]
        return parts[0] if len(parts) == 1 else tree.Text(STRING, tuple(parts))

    def says(self, written: str | None, path: Path) -> Node | None:
        """A rule's sentence. It is the same for every input, so it sees only params and terms."""
        if written is None:
            return None
        if "${" in written and not tree.free_variables(node := self.value(written, (*path, "says"), Scope())):
            return node
        return Const(STRING, written)

    def slots(self, written: Mapping[str, model.Slot], path: Path, taken: tuple[str, ...] = ()) -> Mapping[str, Slot]:
        for name in written:
            if name in taken:
                self.fault(f"the name `{name}` is taken", (*path, name), key=True)
        return FrozenDict(
            {name: Slot(name, self.schema((*path, name, "schema")), slot.optional) for name, slot in written.items()}
        )

    def schema(self, path: Path) -> Schema:
        return Schema(self.content.schemas.get(path))

    def check_ids(self, rules: Iterable[TypedRule]) -> None:
        seen: set[str] = set()
        for rule in rules:
            if rule.id in seen:
                self.fault(f"the id `{rule.id}` is used twice", (*rule.path, "id"))
            seen.add(rule.id)


def fitted(node: Node, slot: Slot) -> Node:
    """A value for a slot. It is validated when it runs only if its type does not settle the matter."""
    node = as_wanted(node, slot.type)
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
