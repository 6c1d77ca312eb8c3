"""What an agent remembers, in the parts that a reset tells apart."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Memory:
    """Who the user is, what they want, and the work so far: `notes` by name, and `steps` in order."""

    identity: dict[str, Any] = field(default_factory=dict)
    goal: str | None = None
    constraints: list[str] = field(default_factory=list)
    notes: dict[str, Any] = field(default_factory=dict)
    steps: list[Any] = field(default_factory=list)

    def clear(self, keeping: Collection[str]) -> "Memory":
        """Take out all but some parts, and return what was taken."""
        cleared = Memory()
        for part in vars(self).keys() - {"steps", *keeping}:
            vars(cleared)[part], vars(self)[part] = vars(self)[part], vars(cleared)[part]
        cut = -1 if "earlier_steps" in keeping else 0
        self.steps, cleared.steps = self.steps[:cut], self.steps[cut:]
        return cleared
