"""What a function has worked out about a text, kept for as long as the check that gave it the text."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, Concatenate, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

_MOST_CHARACTERS = 1 << 26
_OVERHEAD = 1000


class Memory:
    """A rule asks of one text again and again. The texts that are kept are bounded by size, not by number."""

    def __init__(self) -> None:
        self._results: dict[tuple[Callable[[str], Any], str], Any] = {}
        self._size = 0

    def recall(self, work_out: Callable[[str], R], text: str) -> R:
        result: R | None = self._results.get((work_out, text))
        if result is None:
            if self._size > _MOST_CHARACTERS:
                self._results, self._size = {}, 0
            self._size += len(text) + _OVERHEAD
            result = self._results[work_out, text] = work_out(text)
        return result


def remembering(body: Callable[Concatenate[Memory, P], R]) -> Callable[P, R]:
    """Hide the first parameter. A compiled pack passes its own memory, and any other caller gets an empty one."""

    @wraps(body)
    def alone(*arguments: P.args, **named: P.kwargs) -> R:
        return body(Memory(), *arguments, **named)

    _, *others = signature(body).parameters.values()
    vars(alone).update(with_memory=body, __signature__=signature(body).replace(parameters=others))
    return alone
