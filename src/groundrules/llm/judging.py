"""Judging a reply by all the checks of its prompt, and by the type that the caller wants it in."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any

from pydantic import TypeAdapter, ValidationError

from groundrules.documents.document import Document
from groundrules.documents.reply import read_prose, unless_example
from groundrules.documents.values import Path, dotted, to_json
from groundrules.engine.language.schema_types import schema_type
from groundrules.engine.language.types import Type
from groundrules.engine.run.fixes import Fix
from groundrules.engine.run.report import Finding, Repair, Report, where_in
from groundrules.engine.run.schema_stage import check_form
from groundrules.errors import InputError, Source, suggest
from groundrules.llm.wire.profiles import Profile
from groundrules.llm.wire.reduction import WRAPPER
from groundrules.llm.wire.reply_schema import ReplySchema
from groundrules.pack import Pack
from groundrules.prompts.prompt import Prompt, Turn
from groundrules.schemas.bundles import all_of
from groundrules.schemas.validator import Schema


def prompt_of(pack: Pack, name: str) -> Prompt:
    if name not in pack.prompts:
        raise InputError(f"`{pack.name}` has no prompt `{name}`; {suggest(name, pack.prompts) or 'it has none'}")
    return pack.prompts[name]


class ReplyForm:
    """What a prompt's replies must be like, whatever the inputs. With no `asked` schema, they are prose."""

    def __init__(self, prompt: Prompt, profile: Profile, output: Any = None) -> None:
        self.schema = Schema(prompt.schema)
        self.output = None if output is None else TypeAdapter[Any](output)
        # The type judges for itself, since its validators may take more than its schema says.
        schemas = [self.schema.json] if prompt.reply else []
        if self.output:
            schemas.append(self.output.json_schema())
        self.asked = None if all(map(is_prose, schemas)) else ReplySchema(all_of(schemas), profile)

    @cached_property
    def shape(self) -> Type:
        return schema_type(self.asked and self.asked.json)

    def messages(self, examples: Iterable[Turn]) -> Iterator[dict[str, str]]:
        """Example turns as every provider takes them, with each reply in the form that the model is asked for."""
        is_wrapped = self.asked and self.asked.is_wrapped
        for turn in examples:
            yield {"role": "user", "content": turn.user}
            yield {"role": "assistant", "content": to_json({WRAPPER: turn.reply}) if is_wrapped else turn.reply_text}

    def typed(self, value: Any) -> Any:
        """A value as the caller wants it. Raises pydantic's `ValidationError`."""
        return self.output.validate_json(to_json(value)) if self.output else value


def is_prose(schema: Any) -> bool:
    """Whether a schema takes any text that is not blank, within some length."""
    if not isinstance(schema, dict) or schema.get("type") != "string" or schema.get("pattern", r"\S") != r"\S":
        return False
    return schema.keys().isdisjoint(("enum", "const", "format"))


class Judge:
    """Call it with a reply's text for one report. A prompt with no check takes any text that is not blank."""

    def __init__(self, prompt: Prompt, inputs: Mapping[str, Any], form: ReplyForm) -> None:
        # Bound now, so that an input which a check refuses is found before a call is paid for.
        self.checks = prompt.bound_checks(inputs)
        self._form = form

    def __call__(self, text: str, asked: ReplySchema | None) -> Report:
        """`asked` is the schema of the call that the text answers."""
        document = asked.read(text) if asked else read_prose(Source("reply", text))
        return self._judge(document if document.fields_in_prose is None else unless_example(document, self._form.shape))

    def _judge(self, document: Document) -> Report:
        _, report, is_valid = check_form(self._form.schema, document)
        if is_valid:
            for check in self.checks:
                part = check(Document(report.value, document.locate))
                report.findings += part.findings
                report.summary |= part.summary
            report.findings += self._mistyped(report.value, document)
            report._repair = partial(self._repair, report.value)
        return report

    def _mistyped(self, value: Any, document: Document) -> list[Finding]:
        try:
            self._form.typed(value)
        except ValidationError as error:
            place = partial(where_in, document.locate)
            return [
                Finding("schema", "error", _worded(each["loc"], each["msg"]), {}, _within(value, each["loc"]), place)
                for each in error.errors()
            ]
        return []

    def _repair(self, value: Any) -> Repair | None:
        """Each check repairs the copy that the one before it left, and all of them judge the last."""
        made: list[Fix] = []
        for check in self.checks:
            if repair := check(Document(value)).repair:
                made, value = made + repair.fixes, repair.report.value
        return Repair(made, self._judge(Document(value))) if made else None


def _worded(location: Path, message: str) -> str:
    return f"`{dotted(location)}`: {message}" if location else message


def _within(value: Any, location: Path) -> Path:
    """The steps of pydantic's location that lead into the value. It also names missing fields and parts of unions."""
    path = []
    for step in location:
        if isinstance(value, dict | list) and step in (value if isinstance(value, dict) else range(len(value))):
            path.append(step)
            value = value[step]  # type: ignore[index]
    return tuple(path)
