"""A prompt, ready to call. Jinja is imported only when one is checked or rendered."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from groundrules.documents.values import Path, frozen, plain
from groundrules.engine.language import types
from groundrules.engine.language.slots import accept_inputs
from groundrules.engine.program.builder import RESERVED, Context
from groundrules.engine.run.check import Check
from groundrules.engine.run.entry import Entry
from groundrules.errors import suggest
from groundrules.schemas.bundles import all_of
from groundrules.spec.model import PromptSpec
from groundrules.spec.reader import Template

if TYPE_CHECKING:
    from groundrules.prompts.rendering import Renderer

_TAKEN = (*RESERVED, "pack", "decisions", "checks", "schemas")


class Rendered(NamedTuple):
    """A prompt's text, and the JSON Schema that its reply must meet (`None` if no check judges it)."""

    system: str
    user: str
    schema: Any

    def __str__(self) -> str:
        parts = {"system": self.system, "user": self.user}
        return "\n\n".join(f"--- {role} ---\n{text}" for role, text in parts.items() if text)


class Prompt(Entry):
    """Call it with its inputs by name for the text to send."""

    section = "prompts"
    templates: Mapping[str, Template]
    view: Mapping[str, Any]
    reply: tuple[Check, ...]
    """The checks that judge the answer."""

    def __call__(self, /, **inputs: Any) -> Rendered:
        given = dict(zip(self.inputs, accept_inputs(self.inputs, inputs), strict=True))
        return Rendered(self._renderer.render("system", given), self._renderer.render("user", given), self.schema)

    @property
    def schema(self) -> Any:
        return plain(self._schema)

    @cached_property
    def _schema(self) -> Any:
        return all_of([check.schema.json for check in self.reply]) if self.reply else None

    @cached_property
    def _renderer(self) -> "Renderer":
        from groundrules.prompts.rendering import Renderer

        return Renderer(self.name, self.templates, self.view)


def make_prompt(
    owner: object, pack: Context, name: str, spec: PromptSpec, checks: Mapping[str, Check], view: Mapping[str, Any]
) -> Prompt:
    path: Path = ("prompts", name)
    inputs = pack.slots(spec.inputs, (*path, "inputs"), _TAKEN)
    if spec.system is None and spec.user is None:
        pack.fault("a prompt needs a `system` or a `user` template", path)
    for position, judge in enumerate(spec.reply):
        if judge not in checks and not pack.is_broken(judge):
            pack.fault(f"unknown check `{judge}`", (*path, "reply", position), suggest(judge, checks))
        for needed, slot in checks[judge].inputs.items() if judge in checks else ():
            if needed not in inputs and not slot.optional:
                message = f"the check `{judge}` needs the input `{needed}`, which this prompt does not take"
                pack.fault(message, (*path, "reply", position))
    written = pack.content.templates
    return Prompt(
        owner,
        name=name,
        about=spec.about,
        inputs=frozen(inputs),
        templates={role: written[*path, role] for role in ("system", "user") if (*path, role) in written},
        view=view,
        reply=tuple(checks[judge] for judge in spec.reply if judge in checks),
    )


def check_prompts(pack: Context, prompts: Mapping[str, Prompt]) -> None:
    from groundrules.prompts.rendering import check_templates

    # What was cut for its faults is missing from the view, and a template that names it is not at fault.
    is_whole, view = not pack.content.broken, next(iter(prompts.values())).view
    shared = {name: types.type_of([value], "param") if is_whole else types.UNCHECKED for name, value in view.items()}
    for prompt in prompts.values():
        names = {**{name: slot.type for name, slot in prompt.inputs.items()}, **shared}
        check_templates(list(prompt.templates.values()), names, pack.faults, pack.used)
