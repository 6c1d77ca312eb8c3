"""`load()`, and the pack that it gives."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from groundrules.documents.frozen import FrozenDict
from groundrules.documents.plain import plain
from groundrules.engine.language.faults import ConditionFault
from groundrules.engine.program.build import EntryName, build
from groundrules.engine.program.model import Program
from groundrules.engine.python.backend import Backend
from groundrules.engine.run.check import Check, make_check
from groundrules.engine.run.decision import Decision, make_decision
from groundrules.errors import Fault, PackError, suggest
from groundrules.prompts.prompt import Prompt, check_prompts, make_prompt
from groundrules.prompts.view import template_view
from groundrules.spec.reader import Content, read_pack
from groundrules.spec.roots import built_in_names

Functions = Mapping[str, Callable[..., Any]]


class Pack:
    """A loaded pack. It cannot be changed, can be shared between threads, and can be pickled."""

    name: str
    version: str
    about: str | None
    params: Mapping[str, Any]
    terms: Mapping[str, Mapping[str, Any]]
    decisions: Mapping[str, Decision]
    checks: Mapping[str, Check]
    prompts: Mapping[str, Prompt]
    content: Content
    """The pack as it was written, with its examples."""
    program: Program
    """The pack as it was typed."""
    _functions: Functions

    def __init__(self, content: Content, backend: Backend, functions: Functions) -> None:
        spec, program = content.spec, backend.program
        decisions = {name: make_decision(self, backend, name, spec.decisions[name]) for name in program.decisions}
        checks = {name: make_check(self, backend, name, spec.checks[name]) for name in program.checks}
        vars(self).update(
            name=spec.pack,
            version=spec.version,
            about=spec.about,
            params=program.params,
            terms=program.terms,
            decisions=_Entries("decision", decisions),
            checks=_Entries("check", checks),
            content=content,
            program=program,
            _functions=functions,
        )
        vars(self).update(prompts=_Entries("prompt", self._prompts(backend) if program.prompts else {}))

    def _prompts(self, backend: Backend) -> dict[str, Prompt]:
        content, program = self.content, self.program
        lenders = {name: Pack(content.borrowed[name], Backend(each), {}) for name, each in program.borrowed.items()}
        lenders |= dict.fromkeys(content.lineage, self)
        view = template_view({"": self} | {f"{name}:": pack for name, pack in lenders.items()})
        prompts = {}
        for name, typed in program.prompts.items():
            reply = tuple(lenders.get(lender, self).checks[check] for lender, check in typed.reply)
            prompts[name] = make_prompt(self, backend, name, content.spec.prompts[name], reply, view)
        return prompts

    @property
    def schemas(self) -> Mapping[str, Any]:
        """A copy of each, as one self-contained JSON Schema."""
        return _Entries("schema", {name: plain(schema.json) for name, schema in self.program.schemas.items()})

    @property
    def digest(self) -> str:
        """A hash of the resolved content: comments and line ends do not change it, and a param does."""
        return self.content.digest

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("a loaded pack cannot be changed; load it again with other `params`")

    def __reduce__(self) -> tuple[Any, ...]:
        return _built, (self.content, self._functions, [])

    def __repr__(self) -> str:
        return f"<Pack {self.name} {self.version}>"


class _Entries(FrozenDict):
    def __init__(self, noun: str, entries: Mapping[str, Any]) -> None:
        super().__init__(entries)
        self.noun = noun

    def __missing__(self, name: str) -> Any:
        raise KeyError(f"the pack has no {self.noun} `{name}`; {suggest(str(name), self) or 'it has none'}")

    def __reduce__(self) -> tuple[Any, ...]:
        return _Entries, (self.noun, dict(self))


def load(
    pack: str | os.PathLike[str], *, params: Mapping[str, Any] | None = None, functions: Functions | None = None
) -> Pack:
    """Load a pack by its built-in name or its path. Raises `PackError` with all that is wrong with it.

    `params` override the pack's own. Expressions may call `functions`, which their annotations type.
    """
    return load_from(pack, params or {}, functions or {}, will_render=True)


def load_from(
    name: str | os.PathLike[str],
    params: Mapping[str, Any],
    functions: Functions,
    *,
    will_render: bool,
    only: EntryName | None = None,
) -> Pack:
    """A command that renders no prompt starts sooner: it checks no template, and so does without Jinja.

    One that uses `only` one entry of a built-in pack starts sooner still, since the others have no faults to find.
    Nor is it stopped, in any pack, by a condition that cannot fail in another entry.
    """
    faults: list[Fault] = []
    content = read_pack(name, params, faults)
    is_as_shipped = name in built_in_names() and not params and not functions
    if will_render or not (only and only[1] in getattr(content.spec, only[0])):
        only = None
    pack = _built(content, dict(functions), faults, only if is_as_shipped else None)
    if only and faults and all(isinstance(fault, ConditionFault) for fault in faults):
        faults = []
        pack = _built(content, dict(functions), faults, only)
    if will_render or faults or content.missing_files:
        used = pack.program.used | check_prompts(pack.prompts, faults, is_whole=not content.broken)
        faults += [fault for param, fault in content.missing_files.items() if f"params.{param}.file" not in used]
    if faults:
        raise PackError(faults)
    return pack


def _built(content: Content, functions: Functions, faults: list[Fault], only: EntryName | None = None) -> Pack:
    backend = Backend(build(content, functions, faults, only))
    unsayable = []
    for rule in backend.program.rules():
        try:
            backend.says(rule)
        except Fault as fault:
            unsayable.append(fault)
    if unsayable:
        raise PackError(faults + unsayable)
    return Pack(content, backend, functions)
