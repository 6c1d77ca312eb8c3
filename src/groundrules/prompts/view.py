"""What templates see of their pack."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from groundrules.documents.plain import plain
from groundrules.engine.program.model import Program
from groundrules.engine.run.check import Check
from groundrules.engine.run.decision import Decision


class Shown(Protocol):
    """A loaded pack. It also has `params`, `terms`, `schemas`, `decisions` and `checks`."""

    name: str
    version: str
    about: str | None
    program: Program


def template_view(packs: Mapping[str, Shown]) -> dict[str, Any]:
    """`packs` go by the prefix of their entries, "" for the templates' own. Another's entry is there only if named."""
    own = packs[""]
    templates = [template for prompt in own.program.prompts.values() for template in prompt.templates.values()]
    texts = "".join(text for template in templates for text in template.texts())

    def section(name: str, show: Callable[[Any], Any]) -> dict[str, Any]:
        return {
            prefix + key: show(entry)
            for prefix in sorted(packs)
            for key, entry in getattr(packs[prefix], name).items()
            if not prefix or prefix + key in texts
        }

    return {
        "pack": {"name": own.name, "version": own.version, "about": own.about},
        **{name: section(name, plain) for name in ("params", "terms", "schemas")},
        **{name: section(name, _with_rules) for name in ("decisions", "checks")},
    }


def _with_rules(entry: Decision | Check) -> dict[str, Any]:
    shown = {"name": entry.name, "about": entry.about, "rules": [rule._asdict() for rule in entry.rules]}
    if isinstance(entry, Decision):
        return {**shown, "otherwise": entry.otherwise and entry.otherwise._asdict()}
    return {**shown, "schema": entry.schema.json}
