"""The built-in lexicons, which hold for whatever a pack has not given."""

from functools import cache
from pathlib import Path
from typing import Any

from groundrules.documents.built_in import BUILT_IN_ROOT
from groundrules.documents.yaml import load_yaml
from groundrules.errors import Source


@cache
def built_in_lexicon(name: str) -> dict[str, Any]:
    return read_lexicon(BUILT_IN_ROOT / "rules" / "lexicons" / f"{name}.yaml")


def read_lexicon(path: Path) -> dict[str, Any]:
    lexicon: dict[str, Any] = load_yaml(Source(str(path), path.read_text("utf-8")), [])
    return lexicon
