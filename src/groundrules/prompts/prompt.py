"""A prompt, ready to call. Jinja is imported only when one is checked or rendered."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from groundrules.documents.values import plain
from groundrules.engine.language import types
from groundrules.engine.language.slots import accept_inputs
from groundrules.engine.program.model import TypedPrompt
from groundrules.engine.run.check import Check
from groundrules.engine.run.entry import Entry
from groundrules.errors import Fault
from groundrules.schemas.bundles import all_of
from groundrules.spec.reader import Template

if TYPE_CHECKING:
    from groundrules.prompts.rendering import Renderer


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
    pack: object, typed: TypedPrompt, about: str | None, reply: tuple[Check, ...], view: Mapping[str, Any]
) -> Prompt:
    return Prompt(
        pack, name=typed.name, about=about, inputs=typed.inputs, templates=typed.templates, view=view, reply=reply
    )


def check_prompts(prompts: Mapping[str, Prompt], faults: list[Fault], *, is_whole: bool = True) -> set[str]:
    """Check every template. Returns the labels, such as `params.limit`, of what they read.

    Unless the pack `is_whole`, parts of it were cut for their faults, and a template that names one is not at fault.
    """
    used: set[str] = set()
    if prompts:
        from groundrules.prompts.rendering import check_templates

        view = next(iter(prompts.values())).view
        shared = {name: types.type_of([part], "param") if is_whole else types.UNCHECKED for name, part in view.items()}
        for prompt in prompts.values():
            names = {**{name: slot.type for name, slot in prompt.inputs.items()}, **shared}
            check_templates(list(prompt.templates.values()), names, faults, used)
    return used
