"""The bound on a template's work. Steps are counted, not timed, so a template fails on every machine or on none."""

from typing import Any

FREE_STEPS = 25_000_000
PASSES = 200
"""Beyond its free steps, a template may do as much as it takes to read its inputs this many times."""

# Steps stand for time and for memory. One is about what it takes to look up a name.
ITEM = 5
CALL = 50
CHARACTERS_A_STEP = 4


class Budget:
    """What is left to one rendering."""

    def __init__(self, inputs: Any) -> None:
        self.limit = self.left = FREE_STEPS
        self.unmeasured = [inputs]

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            self.extend()

    def extend(self) -> None:
        """Few templates use up their free steps, so the inputs are measured only then."""
        if self.unmeasured:
            allowance = PASSES * size(self.unmeasured.pop(), float("inf"))
            self.limit += allowance
            self.left += allowance
        if self.left < 0:
            raise ValueError(f"it runs or grows past the limit of {self.limit:,} steps")

    def read(self, value: Any) -> int:
        """Pay for going through the whole of a value. Returns the price."""
        if isinstance(value, str):
            steps = len(value) // CHARACTERS_A_STEP
        elif isinstance(value, (dict, list, tuple)):
            steps = size(value, self.left)
            if steps > self.left:  # The count stopped early, and may go further once the inputs are measured.
                self.extend()
                steps = size(value, self.left)
        else:
            return 0
        self.spend(steps)
        return steps

    def copy(self, value: Any) -> None:
        """Pay for a new text or list, but not for what the list's items hold."""
        if isinstance(value, str):
            self.spend(len(value) // CHARACTERS_A_STEP)
        elif isinstance(value, list):
            self.spend(len(value))


def size(value: Any, most: float) -> int:
    """The steps that it takes to read a value. A list can hold one value many times, so counting stops past `most`."""
    steps = 0
    waiting: list[Any] = [(value,)]
    while waiting and steps <= most:
        for item in waiting.pop():
            if isinstance(item, str):
                steps += len(item) // CHARACTERS_A_STEP
            elif isinstance(item, dict):
                steps += ITEM * len(item)
                waiting += item, item.values()
            elif isinstance(item, (list, tuple)):
                steps += ITEM * len(item)
                waiting.append(item)
    return steps
