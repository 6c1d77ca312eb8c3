"""Making an example easy to read, as far as it still shows what it should."""

import math
from collections.abc import Callable, Iterator
from itertools import chain, count
from typing import Any

from groundrules.documents.plain import plain
from groundrules.documents.values import Path, follow, walk

_MOST_TRIES = 1000
_LONG_LIST = 8

Example = dict[str, Any]


def shrunk(example: Example, shows: Callable[[Example], bool]) -> Example:
    shrinker = _Shrinker(example, shows)
    while True:
        before = shrinker.example
        shrinker.remove_from(())
        shrinker.simplify()
        if shrinker.example is before:
            return before


def is_placeholder(value: Any, name: str) -> bool:
    """Where any string would do, an example has the name of its field, perhaps with a number."""
    return isinstance(value, str) and value.startswith(name)


class _Shrinker:
    def __init__(self, example: Example, shows: Callable[[Example], bool]) -> None:
        self.example, self.shows, self.tries = example, shows, 0

    def attempt(self, values: dict[Path, Any]) -> bool:
        """Put values at their paths, if the example then still shows what it should."""
        self.tries += 1
        if self.tries > _MOST_TRIES:
            return False
        root = plain([self.example])
        for path, value in values.items():
            follow(root, (0, *path)[:-1])[(0, *path)[-1]] = value
        if not self.shows(root[0]):
            return False
        self.example = root[0]
        return True

    def remove_from(self, path: Path) -> None:
        """Whole members go first, and then parts of those that must stay."""
        value = follow(self.example, path)
        if isinstance(value, dict):
            for key in list(value):
                self.attempt({path: {name: each for name, each in follow(self.example, path).items() if name != key}})
            for key in follow(self.example, path):
                self.remove_from((*path, key))
        elif isinstance(value, list):
            self.remove_items(path)
            for position in range(len(follow(self.example, path)))[:_LONG_LIST]:
                self.remove_from((*path, position))

    def remove_items(self, path: Path) -> None:
        """Runs of items, each time half as long."""
        size = len(follow(self.example, path))
        while size:
            start, refused = 0, 0
            while start < len(items := follow(self.example, path)) and refused < 2 * _LONG_LIST:
                if not self.attempt({path: items[:start] + items[start + size :]}):
                    start, refused = start + size, refused + 1
            size //= 2

    def simplify(self) -> None:
        """A string becomes the name of its field, and a number a rounder one."""
        places = [(path, value) for path, value in walk(self.example) if not _is_far_in(path)]
        for path, _ in places:
            value = follow(self.example, path)
            if isinstance(value, str):
                name = next(step for step in reversed(path) if isinstance(step, str))
                if not is_placeholder(value, name):
                    text = self.unused_placeholder(name)
                    self.attempt({other: text for other, its in places if its == value and other[-1] == path[-1]})
            elif type(value) is float or (type(value) is int and abs(value) > 10**6):
                next((number for number in _rounder(value) if self.attempt({path: number})), None)

    def unused_placeholder(self, name: str) -> str:
        """Strings that differed go on differing, or two rows would come to share an id."""
        used = {value for _, value in walk(self.example) if isinstance(value, str)}
        return next(text for text in chain([name], (f"{name} {number}" for number in count(2))) if text not in used)


def _is_far_in(path: Path) -> bool:
    return any(isinstance(step, int) and step >= _LONG_LIST for step in path)


def _rounder(number: float) -> Iterator[float]:
    """Numbers near one that are shorter to write."""
    near = [0, 1, math.floor(number), math.ceil(number)]
    near += [round(number + step * 10**-digits, digits) for digits in range(1, 7) for step in (0, 1, -1)]
    return (each for each in near if len(repr(each)) < len(repr(number)))
