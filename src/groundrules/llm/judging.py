"""Judging a reply by all the checks of its prompt."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from groundrules.documents.document import Document
from groundrules.documents.reply import read_prose, read_reply
from groundrules.engine.run.fixes import Fix
from groundrules.engine.run.report import Repair, Report
from groundrules.engine.run.schema_stage import check_form
from groundrules.errors import Source
from groundrules.llm.wire import WRAPPER, WireError, reduced
from groundrules.prompts.prompt import Prompt
from groundrules.schemas.validator import Schema

_ANY = Schema(True)


class ReplyForm:
    """A reply's whole schema, and what of it goes on the wire: nothing, if the API cannot take it."""

    def __init__(self, schema: Any) -> None:
        self.schema = Schema(schema)
        self.wire: dict[str, Any] | None
        try:
            self.wire, self.is_wrapped = reduced(schema)
        except WireError:
            self.wire, self.is_wrapped = None, False

    def read(self, text: str) -> Document:
        document = read_reply(text)
        if not (self.is_wrapped and isinstance(document.value, dict) and document.value.keys() == {WRAPPER}):
            return document
        return replace(document, value=document.value[WRAPPER], locate=lambda path: document.locate((WRAPPER, *path)))


class Judge:
    """Call it with a reply's text for one report. A prompt with no check takes any text that is not blank."""

    def __init__(self, prompt: Prompt, inputs: Mapping[str, Any], form: ReplyForm | None) -> None:
        # Bound now, so that an input which a check refuses is found before a call is paid for.
        self._checks = [
            check.bind(**{name: inputs[name] for name in check.inputs if name in inputs}) for check in prompt.reply
        ]
        self._form = form

    def __call__(self, text: str) -> Report:
        if self._form:
            return self._judge(self._form.schema, self._form.read(text))
        return self._judge(_ANY, read_prose(Source("reply", text)))

    def _judge(self, schema: Schema, document: Document) -> Report:
        _, report, is_valid = check_form(schema, document)
        if is_valid:
            for check in self._checks:
                part = check(Document(report.value, document.locate))
                report.findings += part.findings
                report.summary |= part.summary
            report._repair = partial(self._repair, schema, report.value)
        return report

    def _repair(self, schema: Schema, value: Any) -> Repair | None:
        """Each check repairs the copy that the one before it left, and all of them judge the last."""
        made: list[Fix] = []
        for check in self._checks:
            if repair := check(Document(value)).repair:
                made, value = made + repair.fixes, repair.report.value
        return Repair(made, self._judge(schema, Document(value))) if made else None
