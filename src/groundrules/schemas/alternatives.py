"""The one expansion of `$ref`, `allOf`, `anyOf` and `oneOf`."""

from typing import Any

from groundrules.schemas.keywords import dereference

Conjunction = list[dict[str, Any]]
"""Schemas whose own keywords all hold of one value. What they refer to, or combine, is among them."""

WIDENED = {"not": False}
"""Ends a conjunction from which some schemas were left out, so that it admits more than it should."""


def alternatives(root: Any, schemas: list[Any], most: int) -> list[Conjunction]:
    """The ways in which a value can meet all these parts of the self-contained schema `root`.

    Unions multiply. Where two would give more than `most` ways, the second is left out.
    """
    found: list[Conjunction] = [[]]
    for schema in schemas:
        found = _product(found, _expanded(root, schema, most), most)
    return found


def _expanded(root: Any, schema: Any, most: int) -> list[Conjunction]:
    if isinstance(schema, bool):
        return [[]] if schema else []
    referred = [dereference(root, schema)] if "$ref" in schema else []
    found = _product([[schema]], alternatives(root, [*referred, *schema.get("allOf", ())], most), most)
    for union in ("anyOf", "oneOf"):
        if union in schema:
            options = [each for option in schema[union] for each in _expanded(root, option, most)]
            found = _product(found, options, most)
    return found


def _product(left: list[Conjunction], right: list[Conjunction], most: int) -> list[Conjunction]:
    if len(left) > 1 and len(right) > 1 and len(left) * len(right) > most:
        return [[*one, WIDENED] for one in left]
    return [[*one, *other] for one in left for other in right]
