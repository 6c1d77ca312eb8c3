"""Today's words of the built-in prompts, turned back into those of version 0.1.0, by which its journals know them."""

import re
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


class OldWording:
    """Of one prompt of a pack."""

    def __init__(self, pack: Pack, prompt: str) -> None:
        self._pack, self._prompt, self._texts = pack, prompt, load(_TEXTS)

    def system(self, today: str, inputs: Mapping[str, Any]) -> str:
        """A pack's own edit to the `system` text is meant to be asked, and so stays."""
        for unedited, old in self._versions:
            # The built-in prompt may refuse inputs that an extending pack takes.
            with suppress(InputError):
                if unedited(**inputs).system == today:
                    return old(**{name: inputs[name] for name in old.inputs}).system
        return today

    def repair(self, today: str) -> str:
        return re.sub("|".join(self._texts.params["added_to_repairs"]), "", today)

    @cached_property
    def _versions(self) -> list[tuple[Prompt, Prompt]]:
        """Each built-in prompt that this one may be, as it is and as it was, with the params that both have."""
        versions = []
        for name in self._pack.content.lineage:
            if (key := f"{name}.{self._prompt}") in self._texts.prompts:
                shared = self._texts.params.keys() & built_in(name).params.keys()
                params = {each: self._pack.params[each] for each in shared}
                today, old = load(name, params=params), load(_TEXTS, params=params)
                versions.append((today.prompts[self._prompt], old.prompts[key]))
        return versions
