"""A reply's schema on its way to a provider, and the reply on its way back."""

from dataclasses import replace
from typing import Any

from groundrules.documents.document import Document
from groundrules.documents.reply import read_reply
from groundrules.documents.values import kind_of
from groundrules.llm.wire.profiles import Profile
from groundrules.llm.wire.reduction import WRAPPER, Wire, WireError, all_required, as_sent, is_filled_with_null, reduced
from groundrules.schemas.validator import Schema


class ReplySchema:
    """The schema that a model is asked to meet. `wire` is what a provider is sent of it: `None`, if it takes none."""

    def __init__(self, json: Any, profile: Profile) -> None:
        self.json, self._profile = json, profile
        self.wire: Wire | None
        try:
            self.reduced, self.is_wrapped = reduced(json, profile)
            self.wire = as_sent(self.reduced, profile)
        except WireError:
            self.wire, self.is_wrapped = None, False
        self._branches: dict[int, Schema] = {}

    def read(self, text: str) -> Document:
        """The reply, without what only the wire schema called for."""
        document = read_reply(text)
        value = document.value
        is_in_wrapper = self.is_wrapped and isinstance(value, dict) and value.keys() == {WRAPPER}
        if self.wire and self._profile.requires_all_fields and "null" in text:
            is_bare = self.is_wrapped and not is_in_wrapper
            value = self._unfilled(value, self.reduced["properties"][WRAPPER] if is_bare else self.reduced)
        if is_in_wrapper:
            return replace(document, value=value[WRAPPER], locate=lambda path: document.locate((WRAPPER, *path)))
        return replace(document, value=value)

    def _unfilled(self, value: Any, wire: Wire) -> Any:
        """A value without the nulls that stand for absent fields."""
        if not isinstance(value, dict | list):
            return value
        if not (branches := [each for each in wire.get("anyOf", [wire]) if each.get("type") == kind_of(value)]):
            return value
        wire = branches[0] if len(branches) == 1 else min(branches, key=lambda branch: self._misfits(value, branch))
        if isinstance(value, list):
            return [self._unfilled(item, wire["items"]) for item in value]
        return {
            name: self._unfilled(field, wire["properties"].get(name, {}))
            for name, field in value.items()
            if field is not None or not is_filled_with_null(wire, name)
        }

    def _misfits(self, value: Any, branch: Wire) -> int:
        if id(branch) not in self._branches:
            self._branches[id(branch)] = Schema(all_required(branch))
        return len(self._branches[id(branch)].problems(value))
