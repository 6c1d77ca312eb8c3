"""A prompt, ready to call. Jinja is imported only when one is checked or rendered."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from groundrules.documents.plain import plain
from groundrules.documents.values import to_json
from groundrules.engine.language import types
from groundrules.engine.language.slots import accept_inputs
from groundrules.engine.program.model import TypedPrompt
from groundrules.engine.python.backend import Backend
from groundrules.engine.python.runtime import cause
from groundrules.engine.run.check import BoundCheck, Check
from groundrules.engine.run.entry import Entry
from groundrules.errors import Fault, InputError
from groundrules.schemas.bundles import all_of
from groundrules.spec.model import PromptSpec
from groundrules.spec.reader import Template

if TYPE_CHECKING:
    from groundrules.prompts.rendering import Renderer


class Turn(NamedTuple):
    """An example turn: the user's text, and the reply as text or as a JSON value."""

    user: str
    reply: Any

    @property
    def reply_text(self) -> str:
        return self.reply if isinstance(self.reply, str) else to_json(self.reply)


class _Parts(NamedTuple):
    system: str
    user: str
    schema: Any


class Rendered(_Parts):
    """A prompt's text, and the JSON Schema that its reply must meet (`None` if no check judges it).

    It unpacks as `system, user, schema`.
    """

    turns: tuple[Turn, ...] = ()
    """They come between `system` and `user`."""

    def __str__(self) -> str:
        turns = [part for turn in self.turns for part in (("user", turn.user), ("assistant", turn.reply_text))]
        parts = [("system", self.system), *turns, ("user", self.user)]
        return "\n\n".join(f"--- {role} ---\n{text}" for role, text in parts if text)


class Prompt(Entry):
    """Call it with its inputs by name for the text to send."""

    section = "prompts"
    backend: Backend
    typed: TypedPrompt
    spec: PromptSpec
    templates: Mapping[str, Template]
    view: Mapping[str, Any]
    reply: tuple[Check, ...]
    """The checks that judge the answer."""

    def __call__(self, /, **inputs: Any) -> Rendered:
        system, user = self._render(inputs, "system", "user")
        rendered = Rendered(system, user, self.schema)
        turns = zip(self._asked, self.spec.turns, strict=True)
        rendered.turns = tuple(Turn(text, plain(turn.reply)) for text, turn in turns)
        return rendered

    def bound_checks(self, inputs: Mapping[str, Any]) -> list[BoundCheck]:
        """The checks that judge the answer, each with those of the inputs that it takes."""
        return [check.bind(**{name: inputs[name] for name in check.inputs if name in inputs}) for check in self.reply]

    def _render(self, inputs: Mapping[str, Any], *roles: str) -> list[str]:
        return self._renderer.render({"sample": self._sample, **self._names(inputs)}, *roles)

    def _names(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """Valid inputs, and the values of `let`."""
        values = accept_inputs(self.inputs, inputs)
        names = dict(zip(self.inputs, values, strict=True))
        for name, compute in self._lets.items():
            try:
                values.append(compute(*values))
                names[name] = plain(values[-1])
            except Exception as error:
                raise InputError(f"the `let` value `{name}` of `{self.name}` failed: {cause(error)}") from None
        return names

    @cached_property
    def _lets(self) -> dict[str, Callable[..., Any]]:
        """Each takes the inputs, and then the values before it."""
        variables, functions = list(self.typed.variables), {}
        for variable, value in self.typed.lets:
            functions[variable.name] = self.backend.function_of(value, tuple(variables))
            variables.append(variable)
        return functions

    @cached_property
    def _asked(self) -> list[str]:
        """The user's text of each example turn."""
        texts = []
        for number, turn in enumerate(self.spec.turns, 1):
            try:
                texts += self._render(turn.given, "user")
                if not texts[-1].strip():
                    raise InputError("its `user` text is empty")
            except InputError as error:
                raise InputError(f"example turn {number} of `{self.name}`: {error}") from None
        return texts

    @cached_property
    def _sample(self) -> dict[str, Any] | None:
        """One that an extending pack's schemas refuse would mislead a model, so it is left out. `test` reports it."""
        sample = self.spec.sample
        if sample is None or not all(check.schema.is_valid(plain(sample.reply)) for check in self.reply):
            return None
        try:
            return {"given": self._names(sample.given), "reply": plain(sample.reply)}
        except InputError:
            return None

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
    pack: object, backend: Backend, name: str, spec: PromptSpec, reply: tuple[Check, ...], view: Mapping[str, Any]
) -> Prompt:
    typed = backend.program.prompts[name]
    return Prompt(
        pack,
        name=name,
        about=spec.about,
        inputs=typed.inputs,
        backend=backend,
        typed=typed,
        spec=spec,
        templates=typed.templates,
        view=view,
        reply=reply,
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
        templates: list[tuple[Template, Mapping[str, types.Type]]] = []
        for prompt in prompts.values():
            variables = [*prompt.typed.variables, *(let.variable for let in prompt.typed.lets)]
            own = {variable.name: variable.type for variable in variables}
            # A template that shows a sample may also serve a prompt that has none.
            sample = types.record_of({"given": types.record_of(own), "reply": types.UNCHECKED})
            names = {"sample": sample if prompt.spec.sample else types.UNCHECKED, **own, **shared}
            templates += [(template, names) for template in prompt.templates.values()]
        check_templates(templates, faults, used)
    return used
