"""The part of a pack that one entry needs, which loads much sooner than the whole."""

import re
from dataclasses import replace
from typing import Any

from groundrules.documents.marked import MarkedDict
from groundrules.spec.reader import Content


def excerpt(content: Content, section: str, name: str) -> Content:
    """One decision or check, with every define and decision that it mentions. The digest stays the whole's."""
    spec = content.spec
    callable_parts: dict[str, tuple[str, str]] = {name: ("decisions", name) for name in spec.decisions}
    callable_parts |= {head.partition("(")[0].strip(): ("define", head) for head in spec.define}
    kept: dict[str, dict[str, Any]] = {"define": {}, "decisions": {}, "checks": {}, "prompts": {}}
    pending = [(section, name)]
    for part, key in pending:
        kept[part][key], written = getattr(spec, part)[key], content.tree[part][key]
        text = written.without("examples") if isinstance(written, MarkedDict) else written
        words = re.findall(r"\w+", str(text).replace("\\n", " "))
        pending += [callable_parts.pop(word) for word in words if word in callable_parts]
    return replace(content, spec=spec.model_copy(update=kept), borrowed={}, whole=content)
