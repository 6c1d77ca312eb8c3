"""Inputs and outputs: a name, with the schema that its values must meet."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from groundrules.engine.language.schema_types import schema_type
from groundrules.engine.language.types import ANY, NULL, Record, Type, join
from groundrules.errors import InputError, listing, suggest
from groundrules.schemas.validator import Schema


@dataclass(frozen=True)
class Slot:
    """An input or an output."""

    name: str
    schema: Schema
    optional: bool

    @cached_property
    def given_type(self) -> Type:
        """The type of a value that was not left out."""
        return schema_type(self.schema.json)

    @cached_property
    def type(self) -> Type:
        return join([self.given_type, NULL]) if self.optional else self.given_type

    def accept(self, value: Any) -> Any:
        return None if value is None and self.optional else self.schema.accept(self.name, value)


class InputsRow(Type):
    """An object that holds inputs by name. `shared` are those that are given apart, for all the rows of a table."""

    def __init__(self, slots: Mapping[str, Slot], shared: Collection[str] = ()) -> None:
        required = frozenset(name for name, slot in slots.items() if not slot.optional)
        super().__init__([Record({name: slot.type for name, slot in slots.items()}, required, ANY)])
        own = (slot for name, slot in slots.items() if name not in shared)
        self._objects = [slot.name for slot in own if slot.type.kinds - {"null"} == {"object"}]

    @property
    def implied(self) -> str | None:
        return self._objects[0] if len(self._objects) == 1 else None


def accept_inputs(slots: Mapping[str, Slot], given: Mapping[str, Any]) -> list[Any]:
    """Valid copies of all the inputs, in the order of their slots."""
    for name in given:
        if name not in slots:
            raise InputError(f"there is no input `{name}`; {suggest(name, slots) or 'none is needed'}", [name])
    if missing := [name for name, slot in slots.items() if name not in given and not slot.optional]:
        raise InputError(f"missing input: {listing(missing)}")
    return [slot.accept(given.get(name)) for name, slot in slots.items()]
