"""The symbol table: what the names of one pack mean, and which of them are used."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from groundrules.engine.language.faults import Mistyped
from groundrules.engine.language.parser import Code
from groundrules.engine.language.signatures import Signature
from groundrules.engine.language.tree import Node, Var, Variable
from groundrules.engine.language.types import UNCHECKED
from groundrules.errors import nearest, suggest
from groundrules.functions.registry import Function, built_in, built_ins

INVALID = Var(UNCHECKED, Variable("invalid", UNCHECKED))
"""Stands in for an expression at fault, so that the rest of the pack can still be checked."""

Caller = Callable[[list[Node], Mapping[str, Node]], Node]
"""Types a call from its positional and its named arguments, or raises `Mistyped`."""


@dataclass(frozen=True)
class Define:
    name: str
    parameters: tuple[str, ...] | None
    """`None` for one that is used as a plain name."""
    code: Code
    body: ast.expr


@dataclass
class Symbols:
    constants: Mapping[str, Node]
    defines: Mapping[str, Define]
    decisions: Mapping[str, Caller]
    user_functions: Mapping[str, Function]
    broken: frozenset[str]
    """Names whose definition is at fault. Using one is no further fault."""
    used: set[str] = field(default_factory=set)
    """Labels such as `params.limit` and `define.small`, for `lint`."""
    _signatures: dict[str, Signature] = field(default_factory=dict)

    def is_own(self, name: str) -> bool:
        """Whether the pack or its user gave this name to something that can be called."""
        return name in self.defines or name in self.decisions or name in self.user_functions

    def caller(self, name: str) -> Caller:
        """A decision or a function. Raises `Mistyped` if there is none."""
        if name in self.decisions:
            return self.decisions[name]
        if name in self.broken:
            return lambda *_: INVALID
        if name not in self._signatures:
            if not (function := self.user_functions.get(name) or built_in(name)):
                known = [*self.defines, *self.decisions, *self.user_functions, *built_ins(), "maybe"]
                own = "give your own functions with `--functions MODULE`, or `load(functions=…)`"
                raise Mistyped(f"unknown function `{name}`", help=suggest(name, known) if nearest(name, known) else own)
            self._signatures[name] = Signature(function)
        return self._signatures[name].call
