"""The words in which version 0.1.0 asked the built-in prompts, by which its journals know their replies."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from groundrules.errors import InputError
from groundrules.pack import Pack, load
from groundrules.packs import built_in
from groundrules.prompts.prompt import Prompt

_TEXTS = Path(__file__).with_suffix(".yaml")


class FirstWording:
    """Of one prompt of a pack."""

    def __init__(self, pack: Pack, prompt: str) -> None:
        self._pack, self._prompt = pack, prompt

    def system(self, inputs: Mapping[str, Any], today: str) -> str:
        """What stood for today's `system` text. A pack's own edit to that text is meant to be asked, and so stays."""
        for unedited, first in self._versions:
            # The built-in prompt may refuse inputs that an extending pack takes.
            with suppress(InputError):
                if unedited(**inputs).system == today:
                    return first(**{name: inputs[name] for name in first.inputs}).system
        return today

    @cached_property
    def _versions(self) -> list[tuple[Prompt, Prompt]]:
        """Each built-in prompt that this one may be, as it is and as it was, with the params that both have."""
        texts, versions = load(_TEXTS), []
        for name in self._pack.content.lineage:
            if (key := f"{name}.{self._prompt}") in texts.prompts:
                params = {each: self._pack.params[each] for each in texts.params.keys() & built_in(name).params.keys()}
                today, first = load(name, params=params), load(_TEXTS, params=params)
                versions.append((today.prompts[self._prompt], first.prompts[key]))
        return versions
