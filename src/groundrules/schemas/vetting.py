"""What is wrong with a schema as it was written, and what in it has no effect."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import jsonschema_rs

from groundrules.documents.plain import for_validator
from groundrules.documents.spelling import is_within
from groundrules.documents.values import Path, brief
from groundrules.errors import Fault, suggest
from groundrules.schemas import drafts, keywords
from groundrules.schemas.drafts import DRAFT_2020, UNDECLARED, draft_named
from groundrules.schemas.pattern_engine import why_unusable
from groundrules.schemas.resources import Part

_REPLACED = {
    "additionalItems": "use `prefixItems` and `items`",
    "dependencies": "use `dependentRequired` or `dependentSchemas`",
    "$recursiveRef": "use `$dynamicRef`",
}
# What other validators call these keywords.
_SYNONYMS = {
    **dict.fromkeys(["choices", "values"], "enum"),
    "fields": "properties",
    "max": "maximum",
    "min": "minimum",
    "regex": "pattern",
    "unique": "uniqueItems",
}
_FORMAT_SYNONYMS = {"guid": "uuid", "timestamp": "date-time", "url": "uri"}
_COMMON_ANNOTATIONS = frozenset("comment example externalDocs id markdownDescription note notes when xml".split())
# What pydantic and OpenAPI write. These only describe a value, and nothing checks them.
_COMMON_FORMATS = frozenset(
    "base64 base64url binary byte color decimal directory-path double file-path float int32 int64 ipv4interface "
    "ipv4network ipv6interface ipv6network ipvanyaddress ipvanyinterface ipvanynetwork json-string multi-host-uri "
    "name-email password path uuid1 uuid3 uuid4 uuid5 uuid6 uuid7 uuid8".split()
)
_KNOWN = drafts.KEYWORDS.union(keywords.ANNOTATIONS)


def keyword_faults(part: Part) -> Iterator[Fault]:
    """The unknown keywords that are probably slips. Any other is somebody's annotation."""
    for keyword in part.written if isinstance(part.written, dict) else ():
        if keyword not in part.in_force and (help := _keyword_help(keyword, part)):
            yield Fault(f"unknown schema keyword `{keyword}`", part.locate(keyword), help)


def name_faults(part: Part) -> Iterator[Fault]:
    """A format, a type or a dialect that is misspelt."""
    if (format := _unknown_format(part)) and (meant := _format_meant(format, part)):
        yield Fault(f"unknown format `{format}`", part.locate("format"), f"did you mean `{meant}`?")
    types = part.in_force.get("type", [])
    for name in types if isinstance(types, list) else [types]:
        if name not in keywords.TYPES:
            help = "put it in quotes" if name is None else suggest(str(name), keywords.TYPES)
            yield Fault(f"unknown type `{'null' if name is None else name}`", part.locate("type"), help)
    if "$schema" in part.written and not draft_named(dialect := part.written["$schema"]):
        help = "use draft 4, 6, 7, 2019-09 or 2020-12"
        yield Fault(f"the dialect `{dialect}` is not supported", part.locate("$schema"), help)


def _keyword_help(keyword: str, part: Part) -> str | None:
    if keyword in _REPLACED and part.draft in (DRAFT_2020, UNDECLARED):
        return f"{_REPLACED[keyword]}, or name an older draft in `$schema`"
    if keyword in _KNOWN or keyword in _COMMON_ANNOTATIONS:
        return None
    if meant := _near(keyword, _KNOWN if part.draft is UNDECLARED else drafts.KEYWORDS):
        return f"did you mean `{meant}`?"
    if part.draft is not UNDECLARED:
        return None
    if keyword in _SYNONYMS:
        return f"did you mean `{_SYNONYMS[keyword]}`?"
    value = part.written[keyword]
    is_group = len(part.path) > 1 and part.path[-2] in drafts.CONTAINERS and not part.in_force
    if isinstance(value, dict) and (value.get("type") in keywords.TYPES or "$ref" in value) and not is_group:
        return "put a field under `properties`, or start an annotation's name with `x-`"
    return None


def _unknown_format(part: Part) -> str | None:
    format = part.in_force.get("format")
    is_unknown = isinstance(format, str) and format not in keywords.FORMATS and format not in _COMMON_FORMATS
    return format if is_unknown else None


def _format_meant(format: str, part: Part) -> str | None:
    if format not in _FORMAT_SYNONYMS:
        return _near(format, keywords.FORMATS)
    return _FORMAT_SYNONYMS[format] if part.resource.is_inline and part.draft is UNDECLARED else None


@lru_cache(maxsize=1024)
def _near(name: str, known: frozenset[str]) -> str | None:
    """The known name that this is a slip for: the same but for case and punctuation, or for a letter or two."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text.casefold())

    for edits, shortest in (0, 0), (1, 4), (2, 8):
        for other in sorted(known):
            if len(letters(other)) >= shortest and is_within(letters(name), letters(other), edits):
                return other
    return None


def form_faults(parts: list[Part]) -> Iterator[Fault]:
    """What the metaschema refuses, and patterns that cannot be run."""
    if not isinstance(parts[0].written, dict | bool):
        yield Fault("a schema is a mapping, `true` or `false`", parts[0].locate())
        return
    try:
        jsonschema_rs.meta.validate({"allOf": for_validator([_outline(part) for part in parts])})
    except jsonschema_rs.ValidationError as error:
        _, index, *steps = error.instance_path
        part = parts[int(index)]
        path = _as_written(part, tuple(steps))
        if path == ("items",) and isinstance(error.instance, list):
            help = "use `prefixItems` for a list of them, or name an older draft in `$schema`"
            yield Fault("`items` takes one schema", part.locate(*path), help)
            return
        name = next(step for step in reversed(path) if isinstance(step, str))
        yield Fault(f"`{brief(error.instance)}` is not valid for `{name}`", part.locate(*path), error.message)
        return
    for part in parts:
        for path, pattern in keywords.patterns_of(part.in_force):
            if why := why_unusable(pattern):
                yield Fault(f"`{pattern}` is not a usable pattern", part.locate(*path), why)


def _outline(part: Part) -> dict[str, Any]:
    """A part in the words of 2020-12, with `true` for each schema inside it, since those are parts of their own."""
    outline = part.upgraded | {key: part.in_force[key] for key in drafts.CONTAINERS if key in part.in_force}
    for keyword, value in outline.items():
        if keyword in keywords.HOLDS_ONE:
            outline[keyword] = _blank(value)
        elif keyword in keywords.HOLDS_LIST and isinstance(value, list):
            outline[keyword] = [_blank(inner) for inner in value]
        elif (keyword in keywords.HOLDS_MAP or keyword in drafts.CONTAINERS) and isinstance(value, dict):
            outline[keyword] = {name: _blank(inner) for name, inner in value.items()}
    return outline


def _blank(schema: Any) -> Any:
    return True if isinstance(schema, dict) else schema


def _as_written(part: Part, path: Path) -> Path:
    """The place in the file of what is at `path` in the upgraded part."""
    keyword, said = str(path[0]), part.in_force
    if keyword == "items" and said.get("items") is not part.upgraded["items"]:
        keyword = "additionalItems"
    elif keyword not in said:
        keyword = {"prefixItems": "items", "multipleOf": "multiple_of"}.get(keyword, "dependencies")
    elif keyword.startswith("exclusive") and part.upgraded[keyword] is not said[keyword]:
        keyword = keyword.removeprefix("exclusive").lower()
    return (keyword, *path[1:])


def idle_keywords(part: Part) -> Iterator[Fault]:
    """What looks like a constraint, but is not one where it stands."""
    for keyword in part.written if isinstance(part.written, dict) else ():
        if why := _why_idle(keyword, part):
            yield Fault(f"`{keyword}` has no effect here: {why}", part.locate(keyword))


def _why_idle(keyword: str, part: Part) -> str | None:
    if keyword == "nullable" and part.written[keyword] is True:
        if "type" not in part.in_force:
            return "it needs a `type` beside it"
        enum = part.in_force.get("enum")
        return None if not isinstance(enum, list) or None in enum else "the `enum` must list `null` too"
    if keyword == "format" and part.draft is UNDECLARED and (format := _unknown_format(part)):
        return f"nothing checks the format `{format}`"
    if keyword in ("ge", "gt", "le", "lt") and isinstance(part.written[keyword], str):
        return "only a number can be a bound"
    if keyword in part.in_force or keyword in (*_COMMON_ANNOTATIONS, *keywords.ANNOTATIONS, "$id", "nullable"):
        return None
    if keyword in part.draft.keywords:
        return f"{part.draft.name} ignores what stands beside a `$ref`"
    if keyword in drafts.KEYWORDS or part.draft is UNDECLARED:
        return f"it is not a keyword of {part.draft.name}"
    return None
