"""Formulas. Plain `True` and `False` fold away, and the rest skips z3's slow Python wrappers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import z3

Truth: TypeAlias = Any
"""`True`, `False` or a z3 formula."""


def _joined(make: Callable[..., Any], parts: Iterable[Truth], neutral: bool) -> Truth:
    kept = []
    for part in parts:
        if part is (not neutral):
            return part
        if part is not neutral:
            kept.append(part)
    if len(kept) < 2:
        return kept[0] if kept else neutral
    context = kept[0].ctx
    return z3.BoolRef(make(context.ref(), len(kept), (z3.Ast * len(kept))(*[part.ast for part in kept])), context)


def all_of(parts: Iterable[Truth]) -> Truth:
    return _joined(z3.Z3_mk_and, parts, True)


def any_of(parts: Iterable[Truth]) -> Truth:
    return _joined(z3.Z3_mk_or, parts, False)


def both(*parts: Truth) -> Truth:
    return all_of(parts)


def either(*parts: Truth) -> Truth:
    return any_of(parts)


def no(part: Truth) -> Truth:
    return not part if isinstance(part, bool) else z3.BoolRef(z3.Z3_mk_not(part.ctx.ref(), part.ast), part.ctx)


def implies(premise: Truth, conclusion: Truth) -> Truth:
    return either(no(premise), conclusion)


def same(one: Truth, other: Truth) -> Truth:
    return both(implies(one, other), implies(other, one))


def at_most_one(parts: Iterable[Truth]) -> Truth:
    parts = list(parts)
    room, unknown = 1 - sum(part is True for part in parts), [part for part in parts if not isinstance(part, bool)]
    return room >= 0 and (len(unknown) <= room or z3.AtMost(*unknown, room))


@dataclass(unsafe_hash=True, slots=True)
class _Key:
    id: int
    term: Any = field(compare=False)
    """Kept, or z3 would give its id to another."""


def key_of(term: Any) -> Any:
    """Equal for equal terms. A term itself cannot be a key, since its `==` builds a formula."""
    return _Key(term.get_id(), term) if isinstance(term, z3.AstRef) else term
