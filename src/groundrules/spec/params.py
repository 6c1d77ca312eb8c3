"""Params that are kept in files, or set at load."""

from typing import Any

from groundrules.documents.plain import plain
from groundrules.documents.values import brief, kind_of
from groundrules.documents.yaml import load_yaml
from groundrules.errors import Fault, Source


class Typed(str):
    """A value as someone typed it. It is text if the param is, and YAML otherwise."""


def param_files(pack: Any) -> dict[str, str]:
    """The params that a pack's YAML gives as `{file: NAME.yaml}`, each with that name."""
    params = pack.get("params") if isinstance(pack, dict) else None
    if not isinstance(params, dict):
        return {}
    return {
        name: value["file"]
        for name, value in params.items()
        if isinstance(value, dict) and list(value) == ["file"] and str(value["file"]).endswith((".yaml", ".yml"))
    }


def overridden(name: str, default: Any, value: Any) -> Any:
    """A param's new value, which must have the type of its default. A mapping keeps the keys not given."""
    if isinstance(value, Typed) and not isinstance(default, str):
        faults: list[Fault] = []
        value = load_yaml(Source(f"-p {name}", str(value)), faults)
        if faults:
            raise faults[0]
    try:
        value = plain(value)
    except ValueError as error:
        raise Fault(f"the param `{name}` cannot take this value: {error}") from None
    if default is not None and kind_of(value) != kind_of(default):
        raise Fault(f"the param `{name}` takes a value like `{brief(default)}`, not `{brief(value)}`")
    if isinstance(default, dict):
        changed = {key: overridden(f"{name}.{key}", default.get(key), item) for key, item in value.items()}
        return default | changed
    if isinstance(default, list) and default and len(set(map(kind_of, default))) == 1:
        for item in value:
            overridden(f"{name}[…]", {} if isinstance(default[0], dict) else default[0], item)
    return value
