"""From all that a pack says to its Program."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from groundrules.documents.frozen import FrozenDict, frozen
from groundrules.documents.plain import plain
from groundrules.engine.language.operators import constant
from groundrules.engine.language.symbols import Caller, Symbols
from groundrules.engine.program.builder import Builder
from groundrules.engine.program.checks import read_check
from groundrules.engine.program.decisions import Decisions
from groundrules.engine.program.defines import check_unused_defines, read_defines
from groundrules.engine.program.model import Program
from groundrules.engine.program.prompts import read_prompt
from groundrules.errors import Fault
from groundrules.functions.registry import Function
from groundrules.spec.model import define_name
from groundrules.spec.reader import Content

EntryName = tuple[str, str]
"""A section, such as `checks`, and the name of one of its entries."""


def build(
    content: Content, functions: Mapping[str, Callable[..., Any]], faults: list[Fault], only: EntryName | None = None
) -> Program:
    """What is wrong joins `faults`. A Program with any is good only for finding more.

    With `only`, it has that check or decision and the decisions that it calls, and no other entry is typed.
    """
    spec, defines = content.spec, read_defines(content, faults)
    params, terms = frozen(content.params), frozen(_even_terms(spec.terms))
    callers: dict[str, Caller] = {}
    symbols = Symbols(
        constants={"params": constant(params, "param", "params"), "terms": constant(terms, "param", "terms")},
        defines=defines,
        decisions=callers,
        user_functions={name: Function(name, body) for name, body in functions.items()},
        broken=frozenset(content.broken | (set(map(define_name, spec.define)) - defines.keys())),
    )
    builder = Builder(content, symbols, faults)
    decisions = Decisions(builder)
    callers.update({name: partial(decisions.call, name) for name in spec.decisions})

    def wanted(section: str) -> list[str]:
        return [name for name in getattr(spec, section) if only in (None, (section, name))]

    for name in wanted("decisions"):
        decisions.read(name)
    checks = FrozenDict({name: read_check(builder, name, spec.checks[name]) for name in wanted("checks")})
    borrowed = FrozenDict()
    if only is None:
        check_unused_defines(symbols, faults)
        borrowed = FrozenDict({name: build(other, {}, faults) for name, other in content.borrowed.items()})
    return Program(
        params=params,
        terms=terms,
        schemas=FrozenDict({name: builder.schema(("schemas", name)) for name in spec.schemas}),
        decisions=FrozenDict({name: decisions.read(name) for name in spec.decisions if name in decisions.finished}),
        checks=checks,
        prompts=FrozenDict({name: read_prompt(builder, name, checks, borrowed) for name in wanted("prompts")}),
        borrowed=borrowed,
        used=frozenset(symbols.used),
        span=content.span,
    )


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
