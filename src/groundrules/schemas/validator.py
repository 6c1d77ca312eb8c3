"""Validating values, and saying plainly what is wrong with them."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, NamedTuple

import jsonschema_rs

from groundrules.documents.plain import NotJson, for_validator, plain
from groundrules.documents.values import Path, brief, dotted, follow, kind_of
from groundrules.errors import InputError, listing, nearest
from groundrules.schemas.keywords import WORDS
from groundrules.schemas.pattern_engine import PAST_THE_LIMIT, PatternEngine

_ITEMS_AT_ONCE = 1000
_JOIN_ITEMS = frozenset("$ref allOf anyOf oneOf not if prefixItems contains unevaluatedItems".split())
_BOUNDS = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "exclusiveMinimum": "more than {}",
    "exclusiveMaximum": "less than {}",
    "multipleOf": "a multiple of {}",
    "minLength": "a length of at least {}",
    "maxLength": "a length of at most {}",
    "minItems": "a length of at least {}",
    "maxItems": "a length of at most {}",
    "minProperties": "a count of fields of at least {}",
    "maxProperties": "a count of fields of at most {}",
}
_CLOCK = r"\d\d:\d\d:\d\d(\.\d+)?"
_NO_OFFSET = "it needs an offset from UTC, such as `Z` or `+02:00`"
_TIME_HINTS = [
    ("date-time", rf"[\d-]{{10}}[Tt]{_CLOCK}", _NO_OFFSET),
    ("date-time", r"[\d-]{10} \d.*", "it needs a `T` before the time, and an offset from UTC after it"),
    ("time", _CLOCK, _NO_OFFSET),
    ("duration", r"-P.+", "RFC 3339 has no negative durations"),
    ("duration", r"P.*\d[.,]\d+[A-Z]", "RFC 3339 has whole numbers only"),
    ("duration", r"P(\d+Y\d+D.*|.*T\d+H\d+S)", "RFC 3339 skips no unit between two others, so put in `0M`"),
]
"""What other programs write for a time, with why it is refused."""


class Problem(NamedTuple):
    """One way in which a value breaks its schema."""

    path: Path
    keyword: str
    message: str
    options: tuple[Any, ...] = ()
    """The values or types that were expected."""


class Schema:
    """A self-contained JSON Schema, with its validator."""

    def __init__(self, json: Any) -> None:
        self.json = json

    def __reduce__(self) -> tuple[Any, ...]:
        return Schema, (self.json,)

    @cached_property
    def validator(self) -> Any:
        return jsonschema_rs.Draft202012Validator(
            self._engine.schema, validate_formats=True, offline=True, pattern_options=self._engine.options
        )

    @cached_property
    def _engine(self) -> PatternEngine:
        return PatternEngine(True if self.json is None else for_validator(self.json))

    def is_valid(self, value: Any) -> bool:
        try:
            return bool(self.validator.is_valid(value))
        except ValueError:
            return bool(self.validator.is_valid(for_validator(value)))

    def problems(self, value: Any) -> list[Problem]:
        """What is wrong with a plain value; nothing if it is valid."""
        return [] if self.is_valid(value) else list(self.each_problem(value))

    def each_problem(self, value: Any) -> Iterable[Problem]:
        if type(value) is list and len(value) > _ITEMS_AT_ONCE and self._without_items:
            return chain(self._without_items.problems(value), self._problems_of_items(value))
        value = for_validator(value)
        errors = self.validator.iter_errors(value)
        return dict.fromkeys(problem for error in errors for problem in _explained(error, value, self._engine))

    @cached_property
    def _without_items(self) -> "Schema | None":
        """What it says of a list as a whole, if each item can be judged apart from the others."""
        if not isinstance(self.json, dict) or "items" not in self.json or not _JOIN_ITEMS.isdisjoint(self.json):
            return None
        return Schema({key: value for key, value in self.json.items() if key not in ("items", "$defs")})

    def _problems_of_items(self, items: list[Any]) -> Iterator[Problem]:
        """The validator makes all its errors at once, and each takes over a kilobyte."""
        for start in range(0, len(items), _ITEMS_AT_ONCE):
            for path, keyword, message, options in self.problems(items[start : start + _ITEMS_AT_ONCE]):
                if path:
                    yield Problem((start + int(path[0]), *path[1:]), keyword, message, options)

    def copy_of(self, value: Any) -> Any:
        """A plain copy of a Python value. Where an object has two forms in JSON, it gets the one that is valid."""
        return plain(value, self._refused_forms)

    def _refused_forms(self, value: Any) -> list[Path]:
        """Where other text would do, or text in place of a number."""
        return [
            path
            for path, keyword, _, options in self.problems(value)
            if keyword == "format"
            or (keyword == "type" and "string" in options)
            or (keyword == "enum" and str in map(type, options))
        ]

    def accept(self, name: str, value: Any) -> Any:
        """A private, valid copy of the value called `name`. Raises `InputError` if it is not valid."""
        try:
            value = self.copy_of(value)
        except NotJson as error:
            raise InputError(f"`{dotted((name, *error.path))}`: {error}", (name, *error.path)) from None
        if problems := self.problems(value):
            said = [f"`{dotted((name, *problem.path))}`: {problem.message}" for problem in problems[:5]]
            if len(problems) > 5:
                said.append(f"and {len(problems) - 5:,} more")
            raise InputError("; ".join(said), (name, *problems[0].path))
        return value


def _explained(error: jsonschema_rs.ValidationError, root: Any, engine: PatternEngine) -> Iterator[Problem]:
    path, keyword, details = tuple(error.instance_path), error.kind.name, error.kind.as_dict()
    value = follow(root, path)
    if keyword == "pattern" and "pattern" not in details:
        yield Problem(path, keyword, f"`{brief(value)}` could not be judged: {PAST_THE_LIMIT}")
    elif keyword == "pattern":
        wanted = engine.written[details["pattern"]]
        yield Problem(path, keyword, f"expected text that matches `{wanted}`, got `{brief(value)}`")
    elif keyword == "propertyNames":
        # The inner error has the path of the object, though it is about one of its names.
        stand_in = name = details["error"].instance
        for step in reversed(path):
            stand_in = {step: stand_in}
        for problem in _explained(details["error"], stand_in, engine):
            yield Problem(path, keyword, f"the field name `{name}` is not allowed: {problem.message}")
    elif keyword in ("anyOf", "oneOf") and all(details["context"]):
        branches = [[p for inner in branch for p in _explained(inner, root, engine)] for branch in details["context"]]
        yield from _likeliest(branches, path, root)
    elif keyword == "type":
        yield _expected(path, keyword, tuple(details["types"]), value)
    elif keyword in ("enum", "const"):
        options = details["options"] if keyword == "enum" else [details["expected_value"]]
        yield _expected(path, "enum", tuple(o if isinstance(o, str) else _Json(brief(o)) for o in options), value)
    elif keyword == "required":
        name = details["property"]
        alike = [key for key in value if _is_alike(key[:100], name)]
        hint = f"; is `{alike[0]}` meant to be it?" if alike else ""
        yield Problem(path, keyword, f"the field `{name}` is missing{hint}")
    elif keyword in ("additionalProperties", "unevaluatedProperties"):
        for name in details["unexpected"]:
            yield Problem((*path, name), keyword, f"the field `{name}` is not allowed")
    elif keyword == "format":
        wanted = details["format"]
        yield Problem(path, keyword, f"expected a valid `{wanted}`, got `{brief(value)}`{_time_hint(wanted, value)}")
    elif keyword in _BOUNDS:
        limit = next(iter(details.values()))
        got = f"{len(value):,}" if keyword.endswith(("Length", "Items", "Properties")) else f"`{brief(value)}`"
        yield Problem(path, keyword, f"expected {_BOUNDS[keyword].format(limit)}, got {got}")
    else:
        # The validator's own message may quote a pattern, which it knows only as it was rewritten.
        is_plain = len(error.message) <= 200 and '"pattern' not in error.message
        message = error.message if is_plain else f"`{brief(value)}` does not meet `{keyword}`"
        yield Problem(path, keyword, message)


@lru_cache(maxsize=1024)
def _is_alike(key: str, name: str) -> bool:
    return nearest(key, [name]) is not None


def _time_hint(format: str, text: str) -> str:
    hints = (hint for name, pattern, hint in _TIME_HINTS if name == format and re.fullmatch(pattern, text[:100]))
    return next((f"; {hint}" for hint in hints), "")


class _Json(NamedTuple):
    """An option that is not a string."""

    text: str

    def __str__(self) -> str:
        return self.text


def _expected(path: Path, keyword: str, options: tuple[Any, ...], value: Any) -> Problem:
    if keyword == "type":
        got = "null" if value is None else f"{WORDS[kind_of(value)]}: `{brief(value)}`"
        return Problem(path, keyword, f"expected {' or '.join(WORDS[name] for name in options)}, got {got}", options)
    message = f"expected {listing(options, 'or')}, got `{brief(value)}`"
    return Problem(path, keyword, message, options)


def _likeliest(branches: list[list[Problem]], path: Path, root: Any) -> list[Problem]:
    """The problems under the alternative that the value was meant to be."""

    def tags(branch: list[Problem]) -> list[Problem]:
        return [p for p in branch if p.keyword == "enum" and len(p.path) <= len(path) + 1]

    def wrong_type(branch: list[Problem]) -> list[Problem]:
        return [problem for problem in branch if problem.keyword == "type" and problem.path == path]

    branches = [branch for branch in branches if not wrong_type(branch)] or branches
    # If every alternative refuses the same thing, that is the one problem, and any of theirs would do.
    for problem in wrong_type(branches[0]) + tags(branches[0]) if len(branches) > 1 else []:
        same = [[p for p in branch if p[:2] == problem[:2]] for branch in branches]
        if all(same):
            options = tuple(dict.fromkeys(option for found in same for option in found[0].options))
            return [_expected(problem.path, problem.keyword, options, follow(root, problem.path))]
    return min(branches, key=lambda b: (sum(len(tag.options) == 1 for tag in tags(b)), len(tags(b)), len(b)))
