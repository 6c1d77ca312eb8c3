"""Filtering a reply's shapes to those that pass a rule, and telling whether any is left that may not."""

from collections.abc import Iterator
from dataclasses import replace

from groundrules.documents.values import identity
from groundrules.engine.program.exploring import TooIntricate
from groundrules.engine.program.residue import (
    ITEM,
    NOT_BLANK,
    Below,
    Cut,
    Either,
    Every,
    Matches,
    OfKind,
    OneOf,
    Place,
    Question,
    Residue,
    Test,
)
from groundrules.functions.lookups import Names, Spans
from groundrules.llm.decoding.automata import are_contradictory
from groundrules.llm.decoding.shapes import HIGHEST, LOWEST, Choice, Shape, TextTest, passes, union

_MOST_ALTERNATIVES = 200


def where(choice: Choice, residue: Residue, verdict: bool) -> Choice:
    """Shapes that have every value which gets this verdict. Raises `TooIntricate` if they would be too many."""
    match residue:
        case _ if not choice:
            return ()
        case Either(one, other):
            shapes = union(where(choice, one, verdict) + where(choice, other, verdict))
        case Question():
            shapes = union(_by_case(choice, residue, verdict))
        case _:
            return choice if residue is verdict else ()
    if len(shapes) > _MOST_ALTERNATIVES:
        raise TooIntricate
    return shapes


def _by_case(choice: Choice, residue: Residue, verdict: bool) -> Iterator[Shape]:
    """Each question down a chain of "if not" is one case. To join them all at once is far quicker than in turn."""
    while choice and isinstance(residue, Question):
        place, test = residue.place, residue.test
        if _may_give(residue.if_so, verdict):
            yield from where(_answering(choice, place, test, True), residue.if_so, verdict)
        if not _may_give(residue := residue.if_not, verdict):
            return
        choice = _answering(choice, place, test, False)
    yield from where(choice, residue, verdict)


def _may_give(residue: Residue, verdict: bool) -> bool:
    return residue is verdict or not isinstance(residue, bool)


def always_passes(choice: Choice, residue: Residue) -> bool:
    try:
        return not where(choice, residue, False)
    except TooIntricate:
        return False


def _answering(choice: Choice, place: Place, test: Test, answer: bool) -> Choice:
    """Shapes that have every value for which a test gives this answer."""
    if not place:
        return tuple(each for shape in choice for each in _tested(shape, test, answer))
    name, shapes = str(place[0]), []
    for shape in choice:
        if shape.kind != "object":
            shapes += [] if answer else [shape]
        elif field := _answering(shape.under(name), place[1:], test, answer):
            shapes.append(replace(shape, fields={**shape.fields, name: field}))
    return tuple(shapes)


def _tested(shape: Shape, test: Test, answer: bool) -> Choice:
    is_container = shape.kind in ("array", "object")
    match test:
        case OfKind(kind):
            return (shape,) if (shape.kind.replace("integer", "number") == kind) == answer else ()
        case Every(residue) if shape.kind == "array":
            if answer:
                return replace(shape, inner=shape.contents).with_parts(lambda items: where(items, residue, True))
            return () if always_passes(shape.contents, residue) else shape.between(Cut(1), HIGHEST)
        case _ if shape.options is not None:
            return shape.only(each for each in shape.options if _holds(each, test) == answer)
        case Below(cut) if shape.kind != "object":
            return shape.between(LOWEST, cut) if answer else shape.between(cut, HIGHEST)
        case OneOf(values) if not is_container:
            if answer:
                return shape.only(filter(shape.has, values))
            return (replace(shape, excluded={**shape.excluded, **dict.fromkeys(filter(shape.has, values))}),)
        case OneOf() | Below() | Every():
            pass
        case _ if shape.kind == "string" or (isinstance(test, Names) and not is_container):
            return _with_test(shape, test, answer)
    return () if answer else (shape,)


def _with_test(shape: Shape, test: TextTest, answer: bool) -> Choice:
    """What a span implies is left unsaid, or a grammar would have the same text once for each way to say it."""
    tests = {**shape.tests, test: answer}
    spans = [each for each, given in tests.items() if isinstance(each, Spans) and given]
    if shape.tests.get(test, answer) != answer:
        return ()
    for each in list(tests):
        if any(span is not each and span in tests and _implies(span, each) for span in spans):
            if not tests[each]:
                return ()
            del tests[each]
    patterns = tuple((each.pattern, given) for each, given in tests.items() if isinstance(each, Matches))
    if isinstance(test, Matches) and patterns and are_contradictory(patterns):
        return ()
    narrower = replace(shape, tests=tests, excluded={})
    return (replace(narrower, excluded=dict.fromkeys(filter(narrower.has, shape.excluded))),)


def _implies(spans: Spans, test: TextTest) -> bool:
    return spans.is_within(test) if isinstance(test, Spans) else test == NOT_BLANK and not spans.may_be_blank


def _holds(value: object, test: Test) -> bool:
    match test, value:
        case OneOf(), _:
            return identity(value) in test.identities
        case Below(cut), str():
            return Cut(len(value)) < cut
        case Below(cut), None:
            return Cut(0) < cut
        case Every(), None:
            return True
        case Below(cut), int() | float():
            return Cut(value) < cut
    return not isinstance(test, Below | Every | OfKind | OneOf) and passes(value, test)


def with_abstentions(narrowed: Choice, original: Choice) -> Choice:
    """Put back each null, absent field and empty list that narrowing left in none of the alternatives.

    A rule that forbids one is then left to the check, for a model that cannot say "nothing" has to make something up.
    """
    kept = {(place, shape.kind) for place, shape in _abstentions(narrowed, ())}
    lost = {
        (place, shape.kind): shape for place, shape in _abstentions(original, ()) if (place, shape.kind) not in kept
    }

    def restored(choice: Choice, place: Place) -> Choice:
        shapes = [
            replace(
                shape,
                fields={name: restored(each, (*place, name)) for name, each in shape.fields.items()},
                inner=restored(shape.inner, (*place, ITEM)) if shape.inner else shape.inner,
            )
            for shape in choice
        ]
        return union([*shapes, *(shape for (at, _), shape in lost.items() if at == place)])

    return restored(narrowed, ()) if lost else narrowed


def _abstentions(choice: Choice, place: Place) -> Iterator[tuple[Place, Shape]]:
    for shape in choice:
        if shape.kind in ("null", "absent"):
            yield place, shape
        elif shape.kind == "array":
            yield from ((place, empty) for empty in shape.between(Cut(0), Cut(1)))
        for name, field in shape.fields.items():
            yield from _abstentions(field, (*place, name))
        yield from _abstentions(shape.inner or (), (*place, ITEM))
