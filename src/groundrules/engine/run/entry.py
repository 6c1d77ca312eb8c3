"""What a pack's decisions, checks and prompts have in common."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

from groundrules.engine.language.slots import Slot


class Entry:
    """A named, callable part of a pack. It cannot be changed, and it pickles as a part of its pack."""

    section: ClassVar[str]
    name: str
    about: str | None
    inputs: Mapping[str, Slot]

    def __init__(self, pack: object, **attributes: Any) -> None:
        vars(self).update(attributes, _pack=pack)

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("a loaded pack cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        return _entry_of, (vars(self)["_pack"], self.section, self.name)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}({', '.join(self.inputs)})>"


def _entry_of(pack: object, section: str, name: str) -> Entry:
    entry: Entry = getattr(pack, section)[name]
    return entry


class Rule(NamedTuple):
    """A rule as people and prompts read it."""

    id: str
    says: str | None
    when: str | None = None
    then: Mapping[str, Any] | None = None
    require: str | None = None
    severity: str | None = None
