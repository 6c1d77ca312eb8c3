"""Inputs made by mutating a pack's own examples, for rules that the solver cannot see into.

The random numbers are seeded, so a pack always gets the same inputs.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from itertools import islice
from random import Random
from typing import Any

from groundrules.analysis.focus import Focus
from groundrules.analysis.solver import samples
from groundrules.analysis.solver.limits import admits
from groundrules.analysis.solver.shrinking import is_placeholder
from groundrules.documents.plain import plain
from groundrules.documents.values import Path, follow, kind_of, walk
from groundrules.engine.language import tree
from groundrules.engine.language.slots import Slot
from groundrules.engine.language.types import ANY, NEVER, Array, Record, Scalar, Type
from groundrules.schemas.keywords import BOUNDS

_DEEPEST = 6
_SHORT, _LONGEST = 3, 300
_MOST_PLACES = 1200
_MOST_KEPT = 200
_MOST_OF_A_CONSTANT = 40
_WORD = re.compile(r"\w+")

Place = tuple[Path, str, Any]
"""A part of an input: its path, the name of the nearest field, and its value."""


class Fuzzer:
    def __init__(
        self,
        slots: Mapping[str, Slot],
        seeds: list[dict[str, Any]],
        code: Iterable[tree.Node],
        focus: Focus,
    ) -> None:
        """`code` is what the inputs are for. Its constants are likely values, and its fields are mutated most."""
        self.focus = focus
        required = frozenset(name for name, slot in slots.items() if not slot.optional)
        self.type = Type([Record({name: slot.given_type for name, slot in slots.items()}, required, NEVER)])
        self.types: dict[Path, Type] = {(): self.type}
        self.random, self.behaviours = Random(0), set[Hashable]()
        self.corpus: list[tuple[dict[str, Any], Collection[Path]]] = [(seed, ()) for seed in seeds]
        nodes = [node for each in code for node in tree.walk(each)]
        self.read = {node.key for node in nodes if isinstance(node, tree.Get)}
        values = {id(node.value): node.value for node in nodes if isinstance(node, tree.Const)}.values()
        constants = [part for value in values for part in islice(_parts(value), _MOST_OF_A_CONSTANT)]
        self.numbers = list(dict.fromkeys([0, 1, *(each for each in constants if type(each) in (int, float))]))
        self.words = list(dict.fromkeys(["a", *(each for each in constants if isinstance(each, str))]))
        self.lengths = sorted({bound for node in nodes for bound in _bounds_on_length(node)})
        self.seen: dict[tuple[str, str], list[Any]] = defaultdict(list)
        """The values of the seeds, and the strings that rules compare a field with: by its name and their kind."""
        for _, name, value in _places(seeds):
            self.seen[name, kind_of(value)].append(value)
        for test in (node for node in nodes if isinstance(node, tree.Compare)):
            if isinstance(test.left, tree.Get) and isinstance(test.right, tree.Const):
                for value in islice(_parts(test.right.value), _MOST_OF_A_CONSTANT):
                    self.seen[test.left.key, kind_of(value)] += [value] if isinstance(value, str) else []
        self.places: list[Place] = []
        self.texts: list[str] = []
        """The strings of the input that is being mutated. Rules often ask whether two are the same."""

    def inputs(self, count: int) -> Iterator[dict[str, Any]]:
        """Not all of them are valid."""
        for _ in range(count):
            if not self.corpus or self.random.random() < 0.15:
                example, faults = plain((self.made(self.type, "", 0), ()))
            else:
                # The later an input was kept, the further it has got.
                [(example, faults)] = self.random.choices(self.corpus, range(3, len(self.corpus) + 3))
                example = plain(example)
            if self.lengths and self.random.random() < 0.15:
                self.stretch(example)
            is_reworded = self.focus.constants and self.random.random() < 0.5
            for _ in range(self.random.choice([0, 0, 0, 1] if is_reworded else [1, 1, 2, 3])):
                self.mutate(example, faults if self.random.random() < 0.4 else ())
            for _ in range(self.random.choice([1, 1, 2]) if is_reworded else 0):
                self.plant(example, self.random.choice(self.focus.constants))
            yield example

    def grafts(self, donors: list[dict[str, Any]], count: int) -> Iterator[dict[str, Any]]:
        """Seeds in which one object is made to resemble an object of the `donors`, whose fields it could have."""
        records = [value for _, value in walk(donors) if isinstance(value, dict)]
        sites, weights = [], []
        for seed, _ in self.corpus:
            for path, host in walk(seed):
                for record in records if isinstance(host, dict) else ():
                    if shared := [name for name in self.type_at(path).names if name in record]:
                        sites.append((seed, path, {name: record[name] for name in shared}))
                        weights.append(len(shared) ** 2)
        for seed, path, fields in self.random.choices(sites, weights, k=count) if sites else ():
            example = plain(seed)
            self.graft(follow(example, path), self.type_at(path), plain(fields))
            yield example

    def graft(self, host: dict[str, Any], type: Type, fields: dict[str, Any]) -> None:
        texts = [value for value in host.values() if isinstance(value, str)]
        for name in [name for name in host if name not in fields and not type.requires(name)]:
            if self.random.random() < 0.5:
                del host[name]
        for name, value in fields.items():
            if is_placeholder(value, name) and texts:
                # The host's own text is what ties it to the objects around it.
                host.setdefault(name, self.random.choice(texts))
            else:
                host[name] = value

    def type_at(self, path: Path) -> Type:
        if path not in self.types:
            outer = self.type_at(path[:-1])
            self.types[path] = outer.field(path[-1]) if isinstance(path[-1], str) else outer.item
        return self.types[path]

    def note(self, example: dict[str, Any], behaviour: Hashable, faults: Collection[Path]) -> None:
        """An input that made the rules do something new is worth mutating further, most of all at its `faults`."""
        if behaviour not in self.behaviours and len(self.behaviours) < _MOST_KEPT:
            self.behaviours.add(behaviour)
            self.corpus.append((example, faults))

    def pick(self, places: list[Place]) -> Place:
        """What the edit reads is likeliest, and then a list or what any rule reads."""
        if self.random.random() < 0.5:
            places = [place for place in places if self.is_in_focus(place)] or places
        weights = [4 if name in self.read or isinstance(value, list) else 1 for _, name, value in places]
        return self.random.choices(places, weights)[0]

    def is_in_focus(self, place: Place) -> bool:
        _, name, value = place
        return name in self.focus.fields or (isinstance(value, dict) and not self.focus.fields.isdisjoint(value))

    def mutate(self, example: dict[str, Any], faults: Collection[Path]) -> None:
        self.places = places = _places(example)
        self.texts = [value for _, _, value in places if isinstance(value, str)]
        if self.focus.input and self.random.random() < 0.75:
            places = [place for place in places if place[0][:1] == (self.focus.input,)] or places
        path, name, value = self.pick([place for place in places if place[0] in faults] or places)
        type = self.type_at(path)
        if isinstance(value, dict):
            self.mutate_object(value, type, len(path))
        elif isinstance(value, list):
            self.mutate_list(value, type, name, len(path))
        else:
            is_near = self.random.random() < 0.3
            _put(example, path, plain(self.near(value) if is_near else self.made(type, name, len(path))))

    def stretch(self, example: dict[str, Any]) -> None:
        """Repeat the items of a list until it is just past a bound that a rule has on some length."""
        if lists := [place for place in _places(example) if isinstance(place[2], list) and place[2]]:
            items, size = self.pick(lists)[2], self.random.choice(self.lengths) + self.random.choice([0, 1, 1, 2])
            if size * len(_places(items[-1])) <= _MOST_PLACES:
                items += plain([items[-1]] * (size - len(items)))

    def plant(self, example: dict[str, Any], constant: Any) -> None:
        """Put a constant of the edit in the place of a number, a string or a word."""
        random, places = self.random, _places(example)
        numbers = [place for place in places if kind_of(place[2]) == "number"]
        if numbers and kind_of(constant) == "number" and random.random() < 0.7:
            _put(example, self.pick(numbers)[0], random.choice([constant, constant, self.near(constant)]))
            return
        places = [place for place in places if isinstance(place[2], str)]
        if not (open_places := [place for place in places if self.type_at(place[0]).values is None]):
            return
        word = str(constant)
        word = random.choice([word, word, word.capitalize(), samples.of_pattern(word, random.randint(0, 9)) or word])
        # Where a neighbour of the word stands, it is likely to be read as well.
        known = {each for _, _, text in places for each in _WORD.findall(text) if each.lower() in self.focus.neighbours}
        path, _, text = self.pick(open_places)
        words = sorted(known) if known and random.random() < 0.5 else _WORD.findall(text)
        if not words or random.random() < 0.15:
            _put(example, path, random.choice([word, self.near(word)]))
            return
        old = random.choice(words)
        new = random.choice([word, word, f"{word} {old}", f"{old} {word}", f"{word}. {old}", f"{word} 2 {old}"])
        pattern = re.compile(rf"\b{old}\b")
        holders = [place for place in open_places if pattern.search(place[2])]
        # Rules often look for one text in another, so a word may have to change in all of them.
        for path, _, text in holders if random.random() < 0.4 else random.sample(holders, min(1, len(holders))):
            _put(example, path, new.join(pattern.split(text)))

    def mutate_object(self, record: dict[str, Any], type: Type, depth: int) -> None:
        names = [*type.names, *record]
        if any(each.rest.members for each in type.records):
            names.append(self.random.choice(self.words))
        if not names:
            return
        weights = [16 if name in self.focus.fields else 4 if name in self.read else 1 for name in names]
        [name] = self.random.choices(names, weights)
        if name in record and not type.requires(name) and self.random.random() < 0.6:
            del record[name]
        else:
            record[name] = plain(self.made(type.field(name), name, depth + 1))

    def mutate_list(self, items: list[Any], type: Type, name: str, depth: int) -> None:
        random = self.random
        match random.choice(["add", "copy", "copy", "remove", "swap", "resize"]) if items else "add":
            case "add":
                items.insert(random.randint(0, len(items)), plain(self.made(type.item, name, depth + 1)))
            case "copy":
                items.insert(random.randint(0, len(items)), plain(random.choice(items)))
            case "remove":
                del items[random.randrange(len(items))]
            case "swap":
                items.insert(random.randrange(len(items)), items.pop(random.randrange(len(items))))
            case "resize":
                # Long lists make every later run slow, so only a bound that was edited is reached in one step.
                size = min(self.size(), _MOST_PLACES // len(_places(items[-1])))
                if not {size - 1, size} & {*self.focus.constants}:
                    size = min(size, 2 * len(items) + _LONGEST // 10)
                items[:] = plain((items + items[-1:] * size)[:size])

    def size(self) -> int:
        sizes = [int(number) for number in self.numbers if 0 <= number <= _LONGEST]
        return max(0, self.random.choice(sizes) + self.random.choice([-1, 0, 1]))

    def near(self, value: Any) -> Any:
        if isinstance(value, str):
            word, words = self.random.choice(self.words + self.texts), value.split()
            fewer = [" ".join(words[:-1]), " ".join(words[1:]), value[:-1]]
            more = [f"{value} {word}", f"{word} {value}", value + word, f" {value}", (value or "a") * 2]
            return self.random.choice([*fewer, *more, value.swapcase(), value.ljust(self.size(), "a")])
        if type(value) in (int, float):
            return round(value + self.random.choice([-1, 1, -1, 1, -0.5, 0.5, -0.01, 0.01]), 9)
        return not value

    def made(self, type: Type, name: str, depth: int) -> Any:
        """A value of a type, for a field of this name."""
        random = self.random
        member = random.choice(ANY.members if type.is_unchecked or not type.members else type.members)
        seen = self.seen.get((name, member.kind))
        if isinstance(member, Scalar):
            # Rules often join two objects by a field that both have.
            own = [value for _, its, value in self.places if its == name and kind_of(value) == member.kind]
            if own and member.values is None and random.random() < 0.4:
                return random.choice(own)
            return self.scalar(member, seen or [])
        if seen and depth and random.random() < 0.5:
            return random.choice(seen)
        is_deep = depth >= _DEEPEST
        if isinstance(member, Array) and depth < 2 * _DEEPEST:
            size = min(int(dict(member.limits).get("minItems", 0)), _LONGEST) + (0 if is_deep else random.randint(0, 2))
            return [self.made(item, name, depth + 1) for item in member.shape or [member.item] * size]
        if isinstance(member, Record) and depth < 2 * _DEEPEST:
            chances = {key: 0 if is_deep else 0.6 if key in self.read else 0.3 for key in member.fields}
            names = [key for key, chance in chances.items() if key in member.required or random.random() < chance]
            return {key: self.made(member.fields[key], key, depth + 1) for key in names}
        return None

    def scalar(self, scalar: Scalar, seen: list[Any]) -> Any:
        if scalar.values is not None:
            return self.random.choice(sorted(scalar.values, key=str))
        for _ in range(10):
            value = self.number(scalar, seen) if scalar.kind == "number" else self.text(scalar, seen)
            if admits(scalar.limits, value):
                break
        return value

    def number(self, scalar: Scalar, seen: list[Any]) -> Any:
        bounds = sorted(limit for keyword, limit in scalar.limits if keyword in BOUNDS)
        number = self.random.choice(self.random.choice([each for each in (self.numbers, bounds, seen) if each]))
        if self.random.random() < 0.5:
            number = self.near(number)
        return round(number) if scalar.is_integer else number

    def text(self, scalar: Scalar, seen: list[str]) -> str:
        random, limits = self.random, dict(scalar.limits)
        number, word = random.randint(1, 9), random.choice(self.words)
        sources = [seen, seen, self.texts, [word], [samples.of_pattern(word, number)], ["", " ", "(", "b"]]
        if self.texts:
            other = random.choice(self.texts)
            sources.append([other.swapcase(), self.near(other)])
        if "format" in limits:
            sources += [[samples.of_format(limits["format"], number)]] * 3
        if "pattern" in limits:
            sources += [[samples.of_pattern(limits["pattern"], number)]] * 3
        text: str = random.choice(random.choice([source for source in sources if source]))
        return text.ljust(min(int(limits.get("minLength", 0)), _LONGEST), "a")


def _bounds_on_length(node: tree.Node) -> list[int]:
    """Those that a slice or a test of `len` has for a list, if a few mutations would not reach them."""
    match node:
        case (
            tree.Slice(target=items)
            | tree.Compare(left=tree.Call(built_in="len", arguments=[tree.Argument(value=items)]))
        ):
            bounds = (each.value for each in tree.children(node) if isinstance(each, tree.Const))
            sizes = (abs(bound) for bound in bounds if type(bound) is int and "array" in items.type.kinds)
            return [size for size in sizes if _SHORT < size <= _LONGEST]
    return []


def _places(whole: Any) -> list[Place]:
    places: list[Place] = [((), "", whole)]
    for path, name, value in places:
        if isinstance(value, dict):
            places += [((*path, key), key, member) for key, member in value.items()]
        elif isinstance(value, list):
            places += [((*path, at), name, member) for at, member in enumerate(value)]
    return places


def _put(example: dict[str, Any], path: Path, value: Any) -> None:
    follow(example, path[:-1])[path[-1]] = value


def _parts(constant: Any) -> Iterator[Any]:
    for path, value in walk(constant):
        yield from (value, *path[-1:]) if path and isinstance(path[-1], str) else [value]
