"""A prompt's rules, with its inputs put in, as a schema and a grammar."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from groundrules.engine.program.exploring import TooIntricate
from groundrules.engine.program.partial import residues
from groundrules.engine.program.residue import Residue
from groundrules.engine.run.check import BoundCheck
from groundrules.errors import InputError
from groundrules.llm.decoding.filtering import always_passes, where, with_abstentions
from groundrules.llm.decoding.grammar import Grammar, grammar_of
from groundrules.llm.decoding.schemas import schema_of, shapes_of, writable
from groundrules.llm.decoding.shapes import Choice
from groundrules.llm.wire.profiles import Profile
from groundrules.llm.wire.reduction import WRAPPER, current
from groundrules.llm.wire.reply_schema import ReplySchema


class Hold(NamedTuple):
    """A schema or a grammar, to send in place of the prompt's own schema."""

    asked: ReplySchema | None = None
    grammar: str | None = None


class Narrowing:
    """The replies that meet a schema, and as many of some checks' rules as can be told before there is a reply."""

    def __init__(self, schema: Any, checks: Sequence[BoundCheck]) -> None:
        self._original = shapes_of(current(schema))
        self._residues: list[tuple[str, Residue]] = []
        for bound in checks:
            self._residues += residues(bound.check.typed, bound.inputs, bound.check.backend.function_of)

    def in_schema(self) -> tuple[Any, tuple[str, ...]]:
        """The tightest JSON Schema, and the rules that it enforces."""
        shapes = writable(self._narrowest)
        return schema_of(shapes), self._enforced(shapes)

    def in_grammar(self) -> tuple[str, tuple[str, ...]]:
        """The tightest grammar, and the rules that it enforces."""
        if not (grammar := self._grammar):
            raise InputError("no reply can meet this prompt's schema")
        return grammar.text, self._enforced(grammar.admits)

    def on_wire(self, profile: Profile) -> tuple[ReplySchema, tuple[str, ...]]:
        """The tightest schema that a provider takes, and the rules that it then enforces."""
        asked = _asked(self._narrowest, profile)
        if not asked.wire:
            asked = _asked(self._narrowed(profile), profile)
        return asked, self._enforced(_admitted(asked)) if asked.wire else ()

    def hold(self, profile: Profile) -> Hold | None:
        """What to send to a provider. It is `None` if the rules add nothing that the provider can enforce."""
        if self._narrowest == self._original:
            return None
        if profile.grammar_field:
            grammar, plain = self._grammar, grammar_of(self._original)
            return Hold(grammar=grammar.text) if grammar and plain and grammar.text != plain.text else None
        asked, _ = self.on_wire(profile)
        is_tighter = asked.wire and _admitted(asked) != _admitted(_asked(self._original, profile))
        return Hold(asked=asked) if is_tighter else None

    @cached_property
    def _narrowest(self) -> Choice:
        return self._narrowed()

    @cached_property
    def _grammar(self) -> Grammar | None:
        return grammar_of(self._narrowest) or grammar_of(self._original)

    def _narrowed(self, profile: Profile | None = None) -> Choice:
        """A rule is left out if nothing would pass it, or if the provider would not take the result."""
        shapes = self._original
        for _, residue in self._residues:
            with suppress(TooIntricate):
                narrower = where(shapes, residue, True)
                if narrower and (not profile or _asked(with_abstentions(narrower, self._original), profile).wire):
                    shapes = narrower
        return with_abstentions(shapes, self._original)

    def _enforced(self, admitted: Choice) -> tuple[str, ...]:
        """Each claim is proved of what is really sent. Two checks may have a rule of the same id."""
        at_risk = {id for id, residue in self._residues if not always_passes(admitted, residue)}
        return tuple(dict.fromkeys(id for id, _ in self._residues if id not in at_risk))


def _asked(shapes: Choice, profile: Profile) -> ReplySchema:
    return ReplySchema(schema_of(writable(shapes, with_negations=False)), profile)


def _admitted(asked: ReplySchema) -> Choice:
    return shapes_of(asked.reduced["properties"][WRAPPER] if asked.is_wrapped else asked.reduced) if asked.wire else ()
