"""Reading a pack's prompts. Their templates are checked in `prompts/`, which needs Jinja."""

from collections.abc import Mapping

from groundrules.documents.values import FrozenDict, Path
from groundrules.engine.program.builder import RESERVED, Builder
from groundrules.engine.program.model import Program, TypedCheck, TypedPrompt
from groundrules.errors import suggest

_TAKEN = (*RESERVED, "pack", "decisions", "checks", "schemas")


def read_prompt(
    builder: Builder, name: str, checks: Mapping[str, TypedCheck], borrowed: Mapping[str, Program]
) -> TypedPrompt:
    path: Path = ("prompts", name)
    content, spec = builder.content, builder.content.spec.prompts[name]
    inputs = builder.slots(spec.inputs, (*path, "inputs"), _TAKEN)
    if spec.system is None and spec.user is None:
        builder.fault("a prompt needs a `system` or a `user` template", path)
    known = {f"{pack}:{key}": (pack, check) for pack, other in borrowed.items() for key, check in other.checks.items()}
    for prefix in "", *(f"{pack}:" for pack in content.lineage):
        known |= {prefix + key: ("", check) for key, check in checks.items()}
    reply = []
    for position, judge in enumerate(spec.reply):
        if judge in known:
            lender, check = known[judge]
            reply.append((lender, check.name))
            for needed, slot in check.inputs.items():
                if needed not in inputs and not slot.optional:
                    message = f"the check `{judge}` needs the input `{needed}`, which this prompt does not take"
                    builder.fault(message, (*path, "reply", position))
        elif judge not in builder.symbols.broken:
            builder.fault(f"unknown check `{judge}`", (*path, "reply", position), suggest(judge, known))
    roles = [role for role in ("system", "user") if (*path, role) in content.templates]
    return TypedPrompt(name, inputs, FrozenDict({role: content.templates[*path, role] for role in roles}), tuple(reply))
