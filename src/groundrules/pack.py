"""`load()`: ties the format, the engine and the prompts together."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from groundrules.documents.values import FrozenDict, frozen, plain
from groundrules.engine.program.builder import Context
from groundrules.engine.program.checks import read_check
from groundrules.engine.program.decisions import read_tables
from groundrules.engine.python.runtime import uncollected
from groundrules.engine.run.check import Check, make_check
from groundrules.engine.run.decision import Decision, make_decision
from groundrules.errors import Fault, PackError, suggest
from groundrules.prompts.prompt import Prompt, check_prompts, make_prompt
from groundrules.spec.excerpts import excerpt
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
    context: Context

    def __init__(self, content: Content, functions: Functions, faults: list[Fault]) -> None:
        spec, context = content.spec, Context(content, functions, faults)
        tables = read_tables(context)
        checks = {name: make_check(self, read_check(context, name, each)) for name, each in spec.checks.items()}
        context.check_unused_defines()
        vars(self).update(
            name=spec.pack,
            version=spec.version,
            about=spec.about,
            context=context,
            params=frozen(content.params),
            terms=frozen(context.terms),
            decisions=_Entries("decision", {name: make_decision(self, table) for name, table in tables.items()}),
            checks=_Entries("check", checks),
        )
        # By prefix: a template or a `reply` may name an entry of a built-in pack as `pack:entry`.
        packs = {f"{name}:": Pack(other, {}, faults) for name, other in content.borrowed.items()}
        packs |= dict.fromkeys(["", *(f"{name}:" for name in content.lineage)], self)
        judges = {prefix + name: check for prefix, pack in packs.items() for name, check in pack.checks.items()}
        view = _view(packs) if spec.prompts else {}
        prompts = {name: make_prompt(self, context, name, each, judges, view) for name, each in spec.prompts.items()}
        vars(self).update(prompts=_Entries("prompt", prompts))

    @property
    def schemas(self) -> Mapping[str, Any]:
        """A copy of each, as one self-contained JSON Schema."""
        content = self.context.content
        return _Entries(
            "schema", {name: plain(content.schemas.get(("schemas", name))) for name in content.spec.schemas}
        )

    @property
    def digest(self) -> str:
        """A hash of the resolved content: comments and line ends do not change it, and a param does."""
        return self.context.content.digest

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("a loaded pack cannot be changed; load it again with other `params`")

    def __reduce__(self) -> tuple[Any, ...]:
        return Pack, (self.context.content, self.context.user_functions, [])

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


def _view(packs: Mapping[str, Pack]) -> dict[str, Any]:
    """What templates see of their pack. Another pack's entries are there only if a template names them."""
    own = packs[""]
    texts = "".join(text for each in own.context.content.templates.values() for text in each.texts())

    def section(name: str, show: Callable[[Any], Any]) -> dict[str, Any]:
        return {
            prefix + key: show(entry)
            for prefix, pack in sorted(packs.items(), key=lambda item: item[0])
            for key, entry in getattr(pack, name).items()
            if not prefix or prefix + key in texts
        }

    def rules(entry: Decision | Check) -> dict[str, Any]:
        shown = {"name": entry.name, "about": entry.about, "rules": [rule._asdict() for rule in entry.rules]}
        if isinstance(entry, Decision):
            return {**shown, "otherwise": entry.otherwise and entry.otherwise._asdict()}
        return {**shown, "schema": entry.schema.json}

    return {
        "pack": {"name": own.name, "version": own.version, "about": own.about},
        **{name: section(name, plain) for name in ("params", "terms", "schemas")},
        **{name: section(name, rules) for name in ("decisions", "checks")},
    }


def load(
    pack: str | os.PathLike[str], *, params: Mapping[str, Any] | None = None, functions: Functions | None = None
) -> Pack:
    """Load a pack by its built-in name or its path. Raises `PackError` with all that is wrong with it.

    `params` override the pack's own. Expressions may call `functions`, which their annotations type.
    """
    return load_for(pack, params or {}, functions or {})


def load_for(
    name: str | os.PathLike[str], params: Mapping[str, Any], functions: Functions, use: tuple[str, str] | None = None
) -> Pack:
    """A command that has one `use` for a pack, a section and a name, starts sooner.

    Unless that is a prompt it does without Jinja, if the pack is not broken anyway. And a built-in pack, as it
    was shipped, has no faults to find in its other entries.
    """
    faults: list[Fault] = []
    section, entry = use or ("prompts", "")
    content = uncollected(read_pack, name, params, faults)
    is_shipped = name in built_in_names() and not params
    if is_shipped and section in ("checks", "decisions") and entry in getattr(content.spec, section):
        content = excerpt(content, section, entry)
    pack = uncollected(Pack, content, dict(functions), faults)
    if pack.prompts and (section == "prompts" or faults):
        check_prompts(pack.context, pack.prompts)
    if faults:
        raise PackError(faults)
    return pack
