"""Where the search for an input should start: for `diff`, at what the edit touched."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from groundrules.analysis.canonical import Canonical, canonical_pair
from groundrules.documents.values import walk
from groundrules.engine.language import tree
from groundrules.engine.language.tree import Node
from groundrules.engine.program.model import Program

_MOST_CONSTANTS = 40
_SCALARS = str, int, float


class Focus(NamedTuple):
    fields: frozenset[str] = frozenset()
    """Those that the edited expressions read."""
    constants: Sequence[Any] = ()
    """The strings and numbers that only one version has, and the keys that they are under."""
    neighbours: frozenset[str] = frozenset()
    """The strings beside those, as in the same list of words, in lower case."""
    input: str | None = None
    """The input to change most."""


def focus_of(programs: Sequence[Program], code: Sequence[Sequence[Node]]) -> Focus:
    """`code` has some expressions of each version."""
    forms = canonical_pair(*programs)
    for form, own in zip(forms, code, strict=True):
        # Here a variable stands for its name, so an edit of a `let` shows in that `let` alone.
        form.enter(node.variable for each in own for node in tree.walk(each) if isinstance(node, tree.Var))
    edited = _innermost(forms, *code)
    nodes = [node for each in edited for node in tree.walk(each)]
    fields = frozenset(node.key for node in nodes if isinstance(node, tree.Get))
    old, new = (dict(_entries(own)) for own in code)
    changed = [(entry, holder) for entry, holder in (old | new).items() if (entry in old) != (entry in new)]
    constants = [part for entry, _ in changed or _entries(edited) for part in entry if part is not None]
    holders = {id(holder): holder for _, holder in changed}.values()
    neighbours = (part for holder in holders for path, value in walk(holder) for part in (*path, value))
    words = frozenset(each.lower() for each in neighbours if isinstance(each, str))
    return Focus(fields, list(dict.fromkeys(constants))[:_MOST_CONSTANTS], words)


def _innermost(forms: Sequence[Canonical], old: Sequence[Node], new: Sequence[Node]) -> list[Node]:
    """The smallest expressions that differ, and that still read a field."""
    ours, theirs = ({form(node): node for node in nodes} for form, nodes in zip(forms, (old, new), strict=True))
    old = [node for key, node in ours.items() if key not in theirs]
    new = [node for key, node in theirs.items() if key not in ours]
    if len(old) != len(new):
        return [*old, *new]
    found: list[Node] = []
    for pair in zip(old, new, strict=True):
        inner = _innermost(forms, *map(tree.children, pair))
        reads_a_field = any(isinstance(node, tree.Get) for each in inner for node in tree.walk(each))
        found += inner if reads_a_field else pair
    return found


def _entries(code: Sequence[Node]) -> Iterator[tuple[tuple[str | None, Any], Any]]:
    """Each scalar among the constants, after its key if it has one; and the list or mapping that holds it."""
    values = {id(n.value): n.value for each in code for n in tree.walk(each) if isinstance(n, tree.Const)}
    for _, holder in (part for value in values.values() for part in walk([value])):
        if isinstance(holder, dict):
            yield from ((entry, holder) for entry in holder.items() if type(entry[1]) in _SCALARS)
        elif isinstance(holder, list):
            yield from (((None, value), holder) for value in holder if type(value) in _SCALARS)
