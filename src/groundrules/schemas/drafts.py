"""The drafts of JSON Schema, and how a schema in each is said in 2020-12."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from groundrules.documents.values import Path, kind_of
from groundrules.schemas import keywords


@dataclass(frozen=True, eq=False)
class Draft:
    name: str
    keywords: frozenset[str]
    """Those that address, apply or assert. Annotations are common to all drafts."""
    ref_stands_alone: bool = False
    """Whether the keywords beside a `$ref` are ignored."""
    has_boolean_bounds: bool = False
    """Whether `exclusiveMinimum` may be a flag on `minimum`."""


CONTAINERS = ("$defs", "definitions")
REFERENCES = ("$ref", "$recursiveRef", "$dynamicRef")
_ADDRESSING = frozenset("$schema $id id $anchor $recursiveAnchor $dynamicAnchor $vocabulary $defs definitions".split())
_OLD = frozenset({"id", "dependencies", "additionalItems", "$recursiveRef", "$recursiveAnchor"})
_SINCE_2020 = {"prefixItems", "$dynamicRef", "$dynamicAnchor"}
_SINCE_2019 = set(
    "$anchor $vocabulary contentSchema dependentRequired dependentSchemas maxContains minContains unevaluatedItems "
    "unevaluatedProperties $recursiveRef $recursiveAnchor".split()
)
KEYWORDS = frozenset(
    {*_ADDRESSING, *_OLD, *REFERENCES, "nullable"}
    | (keywords.HOLDS_ONE | keywords.HOLDS_LIST | keywords.HOLDS_MAP | keywords.ASSERTIONS)
)
"""Those of any draft, and OpenAPI's `nullable`."""

DRAFT_2020 = Draft("2020-12", KEYWORDS - _OLD)
DRAFT_2019 = Draft("2019-09", KEYWORDS - _SINCE_2020 - {"id", "dependencies"})
DRAFT_7 = Draft("draft 7", KEYWORDS - _SINCE_2020 - _SINCE_2019 - {"id"}, ref_stands_alone=True)
DRAFT_6 = Draft("draft 6", DRAFT_7.keywords - {"if", "then", "else"}, ref_stands_alone=True)
DRAFT_4 = Draft(
    "draft 4",
    DRAFT_6.keywords - {"$id", "const", "contains", "propertyNames"} | {"id"},
    ref_stands_alone=True,
    has_boolean_bounds=True,
)
# pydantic writes a bound under its own name if the field also has a validator.
_PYDANTIC_BOUNDS = {
    "ge": "minimum",
    "gt": "exclusiveMinimum",
    "le": "maximum",
    "lt": "exclusiveMaximum",
    "multiple_of": "multipleOf",
}
UNDECLARED = Draft("2020-12", DRAFT_2020.keywords.union(_PYDANTIC_BOUNDS), has_boolean_bounds=True)
"""A schema with no `$schema`. It may come from pydantic, or from OpenAPI 3.0, which has the bounds of draft 4."""

_BY_ADDRESS = {
    "draft/2020-12/": DRAFT_2020,
    "draft/2019-09/": DRAFT_2019,
    "draft-07/": DRAFT_7,
    "draft-06/": DRAFT_6,
    "draft-04/": DRAFT_4,
    "": UNDECLARED,
}
_EXCLUSIVE = {"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}


def draft_named(address: Any) -> Draft | None:
    if address == "https://spec.openapis.org/oas/3.1/dialect/base":
        return DRAFT_2020
    match = re.fullmatch(r"https?://json-schema\.org/(.*)schema#?", str(address))
    return _BY_ADDRESS.get(match[1]) if match else None


def in_force(schema: dict[str, Any], draft: Draft) -> dict[str, Any]:
    """The keywords of a schema that mean something in its draft."""
    known = {"$ref", "$schema", *CONTAINERS} if draft.ref_stands_alone and "$ref" in schema else draft.keywords
    return {key: value for key, value in schema.items() if key in known or _is_annotation(key, value, draft)}


def _is_annotation(key: str, value: Any, draft: Draft) -> bool:
    if key not in keywords.ANNOTATIONS:
        return key.startswith("x-")
    # Published schemas have such things as `deprecated: "since 2.0"`, which change no verdict.
    return draft is UNDECLARED or isinstance(value, keywords.ANNOTATIONS[key])


def inner_schemas(schema: dict[str, Any]) -> Iterator[tuple[Path, dict[str, Any]]]:
    """The mappings directly inside a schema that are schemas too. It may be of any draft, and not yet vetted."""
    for keyword, value in schema.items():
        if isinstance(value, list) and (keyword in keywords.HOLDS_LIST or keyword == "items"):
            yield from (((keyword, index), inner) for index, inner in enumerate(value) if isinstance(inner, dict))
        elif not isinstance(value, dict):
            continue
        elif keyword in keywords.HOLDS_ONE or keyword == "additionalItems":
            yield (keyword,), value
        elif keyword in keywords.HOLDS_MAP or keyword in ("definitions", "dependencies"):
            yield from (((keyword, name), inner) for name, inner in value.items() if isinstance(inner, dict))


def upgraded(schema: dict[str, Any], draft: Draft) -> dict[str, Any]:
    """The keywords in force, in the words of 2020-12. The schemas inside it, and its references, stay as written."""
    new = {key: value for key, value in schema.items() if key not in _ADDRESSING}
    if draft.has_boolean_bounds:
        for bound, exclusive in _EXCLUSIVE.items():
            if new.get(exclusive) is False:
                del new[exclusive]
            elif new.get(exclusive) is True and bound in new:
                new[exclusive] = new.pop(bound)
    for name in [name for name in new if name in _PYDANTIC_BOUNDS]:
        if kind_of(limit := new.pop(name)) == "number":
            new.setdefault(_PYDANTIC_BOUNDS[name], limit)
    rest = new.pop("additionalItems", None)
    if "additionalItems" in draft.keywords and isinstance(new.get("items"), list):
        if prefix := new.pop("items"):
            new["prefixItems"] = prefix
        if rest is not None:
            new["items"] = rest
    if isinstance(new.get("dependencies"), dict):
        for name, needed in new.pop("dependencies").items():
            new.setdefault("dependentRequired" if isinstance(needed, list) else "dependentSchemas", {})[name] = needed
    # As in OpenAPI 3.0.3, this widens the `type` beside it and nothing else.
    if new.pop("nullable", False) is True and "type" in new:
        types = new["type"] if isinstance(new["type"], list) else [new["type"]]
        new["type"] = types if "null" in types else [*types, "null"]
    return new
