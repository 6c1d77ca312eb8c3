"""One record for each function, and where the built-in ones are found."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from groundrules.functions.lookups import Lookup

F = TypeVar("F", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent.parent


@dataclass(frozen=True)
class Function:
    """All that the engine knows of a function. The annotations of `body` are its type."""

    name: str
    body: Callable[..., Any] = field(repr=False, hash=False)
    total: bool = False
    """Whether it cannot fail on arguments that its annotations allow, short of a limit on size.

    Proofs rely on this, so a test fuzzes each function that claims it.
    """
    native: Callable[..., Any] | None = field(default=None, repr=False)
    """Python's own function that does the same with positional arguments, which saves a call."""
    is_built_in: bool = False
    """A built-in function is pure. A user's may read a clock or a database."""
    lookups: tuple[Lookup, ...] = field(default=(), repr=False, compare=False)
    """What it looks for, in order, and where. By this a rule that calls it can hold a model to a span of a text."""
    gathers: str | None = None
    """The parameter that only lists what the functions that take its result will be asked to look for."""


_RECORDS: dict[str, Function] = {}


def function(
    *,
    total: bool = False,
    native: Callable[..., Any] | None = None,
    lookups: Sequence[Lookup] = (),
    gathers: str | None = None,
) -> Callable[[F], F]:
    """Offer a function to every pack. A trailing `_`, which avoids one of Python's names, is not part of its name."""

    def record(body: F) -> F:
        name = body.__name__.removesuffix("_")
        _RECORDS[name] = Function(name, body, total, native, is_built_in=True, lookups=tuple(lookups), gathers=gathers)
        return body

    return record


def built_in(name: str) -> Function | None:
    """Modules are imported only until the name turns up, so that a command starts sooner."""
    modules = _modules()
    while name not in _RECORDS and (module := next(modules, None)):
        import_module(module)
    return _RECORDS.get(name)


def built_ins() -> dict[str, Function]:
    for module in _modules():
        import_module(module)
    return dict(sorted(_RECORDS.items()))


def _modules() -> Iterator[str]:
    """Every module of this package, then the `functions.py` of each built-in pack."""
    for pattern in ("functions/[!_]*.py", "packs/*/functions.py"):
        for path in sorted(_PACKAGE.glob(pattern)):
            yield ".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts)
