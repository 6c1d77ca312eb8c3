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
        if "identity" not in keeping:
            cleared.identity, self.identity = self.identity, {}
        if "goal" not in keeping:
            cleared.goal, self.goal = self.goal, None
        if "constraints" not in keeping:
            cleared.constraints, self.constraints = self.constraints, []
        if "notes" not in keeping:
            cleared.notes, self.notes = self.notes, {}
        if "earlier_steps" in keeping:
            cleared.steps, self.steps = self.steps[-1:], self.steps[:-1]
        else:
            cleared.steps, self.steps = self.steps, []
        return cleared
