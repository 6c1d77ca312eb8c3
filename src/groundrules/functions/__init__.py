"""What expressions may call. A function's annotations are its type in a pack, and it must be pure."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

# By module, so that a pack pays for importing only the libraries that it calls.
_MODULES = {
    "basics": "abs all any float int is_boolean is_list is_number is_object is_string len round str sum",
    "collections": "counts enumerate first group items keys last max min pairs sorted unique values zip",
    "dates": "add_days days_between seconds_between weekday",
    "folding": "fold",
    "hierarchies": "index_hierarchy level_fields locate normal_form read_path unknown_designators",
    "regex": "find find_all matches",
    "sequences": "next previous runs",
    "terms": "appears cited cited_holder holders search searchable span",
    "text": "ends_with join lower replace split starts_with strip upper",
    "wording": "condition_terms cues phrasebook",
}
BUILT_IN = {name: module for module, names in _MODULES.items() for name in names.split()}


def built_in(name: str) -> Callable[..., Any]:
    """A function by its name in a pack. One that shares a name with Python's own ends in `_` here."""
    module = vars(import_module(f"{__name__}.{BUILT_IN[name]}"))
    function: Callable[..., Any] = module.get(f"{name}_") or module[name]
    return function
