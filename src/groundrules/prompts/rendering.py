"""Compiling a prompt's templates, and rendering them so that the user's text stays inside its block."""

import re
import traceback
from collections.abc import Mapping
from functools import cache
from typing import Any

from jinja2 import FunctionLoader, TemplateError

from groundrules.engine.language.types import UNCHECKED, Type
from groundrules.engine.python.runtime import cause
from groundrules.errors import Fault, InputError
from groundrules.functions.limits import check_length
from groundrules.prompts.budget import Budget
from groundrules.prompts.filters import BUDGET
from groundrules.prompts.sandbox import Sandbox, for_template
from groundrules.prompts.typecheck import TemplateChecker, line_of
from groundrules.spec.reader import Template

# A lone surrogate cannot be in an input, so it marks the closing tags that the template itself wrote.
_OWN = "<\ud800"
_CLOSING = re.compile(r"</\s*([\w:.-]*)")


def check_templates(templates: list[tuple[Template, Mapping[str, Type]]], faults: list[Fault], used: set[str]) -> None:
    """Each comes with the types of the names that it sees. A text that several include is parsed once."""
    parse = cache(Sandbox().parse)
    for template, names in templates:
        TemplateChecker(parse, template, faults, used).check({**names, "range": UNCHECKED})


class Renderer:
    def __init__(self, name: str, templates: Mapping[str, Template], view: Mapping[str, Any]) -> None:
        self.name, self.view = name, for_template(dict(view))
        self.sources: dict[str, Template] = {}
        self.sandbox = _Includes(self.sources, loader=FunctionLoader(self.source))
        self.roles = {role: self.register(template) for role, template in templates.items()}
        tags = {tag for each in templates.values() for text in each.texts() for tag in _CLOSING.findall(text)}
        # A tag whose name is computed could be any.
        names = "" if "" in tags else rf"\s*(?:{'|'.join(map(re.escape, tags))})(?![\w-])"
        self.forged = re.compile(rf"<(\s*)/(?={names})", re.IGNORECASE) if tags else None

    def register(self, template: Template) -> str:
        key = str(id(template))
        self.sources[key] = template
        for included in template.includes.values():
            self.register(included)
        return key

    def source(self, key: str) -> tuple[str, str, None]:
        return self.sources[key].text.replace("</", _OWN), f"<{key}>", None

    def place(self, error: Exception) -> str:
        """Jinja rewrites a traceback so that it has the templates' own lines."""
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if frame.filename.strip("<>") in self.sources and frame.lineno:
                span = line_of(self.sources[frame.filename.strip("<>")], frame.lineno)
                return f" at {span.source.name}:{span.line}"
        return ""

    def render(self, inputs: Mapping[str, Any], *roles: str) -> list[str]:
        given = for_template(dict(inputs))
        return [self.rendered(role, given) for role in roles]

    def rendered(self, role: str, given: dict[str, Any]) -> str:
        if role not in self.roles:
            return ""
        pieces, length = [], 0
        try:
            template = self.sandbox.get_template(self.roles[role])
            for piece in template.generate({**self.view, **given, BUDGET: Budget(given)}):
                pieces.append(piece)
                length += len(piece)
                check_length(length)
        except Exception as error:
            raise InputError(
                f"the `{role}` template of `{self.name}` failed{self.place(error)}: {_why(error)}"
            ) from error
        text = "".join(pieces)
        if self.forged:
            # `<\/` is still the same text inside a JSON string.
            text = self.forged.sub(r"<\1\\/", text)
        return text.replace(_OWN, "</").strip("\n")


def _why(error: Exception) -> str | None:
    if isinstance(error, RecursionError):
        return "its calls or values nest past the limit of Python's stack"
    return error.message if isinstance(error, TemplateError) else cause(error)


class _Includes(Sandbox):
    """Each template has its own names for what it includes, which were resolved in its own root."""

    def __init__(self, sources: Mapping[str, Template], **options: Any) -> None:
        super().__init__(keep_trailing_newline=True, **options)
        self.sources = sources

    def join_path(self, template: str, parent: str) -> str:
        return str(id(self.sources[parent].includes[template]))
