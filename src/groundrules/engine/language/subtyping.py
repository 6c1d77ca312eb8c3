"""Whether a value of one type may go where another is wanted."""

from collections.abc import Iterable

from groundrules.documents.values import brief
from groundrules.engine.language.types import ANY, Array, Member, Opaque, Record, Scalar, Type
from groundrules.errors import suggest
from groundrules.schemas.validator import Schema

NUMBER_IN_TEXT = "if the text is a number, give its schema `format: decimal`, or read it with `float(…)`"


class Misfit(Exception):
    """Some value of the given type is of the wrong kind, or lacks a field."""

    def __init__(self, problem: str, help: str | None = None, inside: str = "") -> None:
        self.problem, self.help, self.inside = problem, help, inside

    def within(self, step: str) -> "Misfit":
        return Misfit(self.problem, self.help, step + self.inside)


def fits(given: Type, wanted: Type) -> bool:
    """True if every value surely fits; false if only validating it can tell. Raises `Misfit` otherwise."""
    return _Subtyping().types(given, wanted)


def satisfies(value: object, scalar: Scalar) -> bool:
    """Whether a value of the right kind is surely within a scalar's limits."""
    return all(keyword != "unmodelled" and Schema({keyword: limit}).is_valid(value) for keyword, limit in scalar.limits)


def _surely(outcomes: Iterable[bool]) -> bool:
    """Unlike `all`, this goes on after a doubt, since a later part may be a misfit."""
    settled = list(outcomes)
    return all(settled)


class _Subtyping:
    def __init__(self) -> None:
        self.assumed: set[tuple[Type, Type]] = set()

    def types(self, given: Type, wanted: Type) -> bool:
        if given is wanted or wanted.is_unchecked or (given, wanted) in self.assumed:
            return True
        if given.is_unchecked:
            return False
        if wanted is ANY and "opaque" not in given.kinds:
            return True
        if not given.kinds <= wanted.kinds:
            if given.kinds - wanted.kinds == {"null"} and len(given.kinds) > 1:
                raise Misfit("may be absent or null", "guard it with `is not None`, or give a default with `or`")
            help = NUMBER_IN_TEXT if given.kinds == {"string"} and wanted.kinds == {"number"} else None
            raise Misfit(f"{'is' if len(given.kinds) == 1 else 'may be'} {given}, where {wanted} is needed", help)
        # Recursive types fit if they do on the assumption that they do.
        self.assumed.add((given, wanted))
        try:
            return _surely(self.member(member, wanted) for member in given.members)
        finally:
            self.assumed.discard((given, wanted))

    def member(self, given: Member, wanted: Type) -> bool:
        options = [option for option in wanted.members if option.kind == given.kind]
        if isinstance(given, Scalar):
            return _scalar_fits(given, [option for option in options if isinstance(option, Scalar)])
        outcomes, misfits = [], []
        for option in options:
            try:
                outcomes.append(self.container(given, option) and option.limits <= given.limits)
            except Misfit as misfit:
                misfits.append(misfit)
        if not outcomes:
            raise misfits[0]
        return any(outcomes)

    def container(self, given: Member, wanted: Member) -> bool:
        if isinstance(given, Record) and isinstance(wanted, Record):
            return self.record(given, wanted)
        if isinstance(given, Array) and isinstance(wanted, Array):
            if wanted.shape and given.shape and len(wanted.shape) == len(given.shape):
                return _surely(self.inside("[…]", *pair) for pair in zip(given.shape, wanted.shape, strict=True))
            return self.inside("[…]", given.item, wanted.item) and not wanted.shape
        assert isinstance(given, Opaque) and isinstance(wanted, Opaque)
        if not issubclass(given.cls, wanted.cls):
            raise Misfit(f"is {Type([given])}, where {Type([wanted])} is needed")
        return True

    def record(self, given: Record, wanted: Record) -> bool:
        outcomes = []
        for name in dict.fromkeys([*wanted.fields, *given.fields]):
            is_described = name in given.fields or not given.rest.members
            if name in wanted.required and name not in given.required:
                if is_described or given.fields:
                    verb = "may lack" if name in given.fields else "lacks"
                    raise Misfit(f"{verb} the field `{name}`")
                outcomes.append(False)
            if not is_described:
                outcomes.append(wanted.under(name) is ANY)
            elif given.under(name).members and not wanted.under(name).members:
                raise Misfit(f"has the field `{name}`, which is not allowed", suggest(name, wanted.fields))
            else:
                outcomes.append(self.inside(f".{name}", given.under(name), wanted.under(name)))
        if given.rest is ANY and wanted.rest is not ANY and not wanted.rest.is_unchecked:
            return False
        return (
            all(outcomes)
            and (bool(wanted.rest.members) or not given.rest.members)
            and self.inside("[…]", given.rest, wanted.rest)
        )

    def inside(self, step: str, given: Type, wanted: Type) -> bool:
        try:
            return self.types(given, wanted)
        except Misfit as misfit:
            raise misfit.within(step) from None


def _scalar_fits(given: Scalar, options: list[Scalar]) -> bool:
    if given.values is None:
        return any(
            option.values is None and option.limits <= given.limits and (given.is_integer or not option.is_integer)
            for option in options
        )
    is_sure = True
    for value in sorted(given.values, key=repr):
        able = [
            option
            for option in options
            if (option.values is None or value in option.values) and (not option.is_integer or value == int(value))
        ]
        if not able:
            known = sorted(str(each) for option in options for each in option.values or ())
            verb = "is" if len(given.values) == 1 else "may be"
            help = suggest(str(value), known) or "an integer is needed"
            raise Misfit(f"{verb} `{value if isinstance(value, str) else brief(value)}`, which is not allowed", help)
        is_sure = is_sure and any(option.limits <= given.limits or satisfies(value, option) for option in able)
    return is_sure
