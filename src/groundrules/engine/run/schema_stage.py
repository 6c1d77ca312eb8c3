"""The first half of every check: could the artifact be read, and does it meet its schema?"""

from functools import partial
from typing import Any

from groundrules.documents.document import UNREADABLE, Document
from groundrules.documents.plain import NotJson
from groundrules.documents.values import follow
from groundrules.engine.run.fixes import Change, apply
from groundrules.engine.run.report import Finding, Report, where_in
from groundrules.schemas.validator import Problem, Schema

_MOST_RESPELLINGS = 10


def check_form(schema: Schema, doc: Any) -> tuple[Document, Report, bool]:
    """The artifact as a document, the report so far, and whether rules can run on its value."""
    if not isinstance(doc, Document):
        try:
            doc = Document(schema.copy_of(doc))
        except NotJson as error:
            doc = Document(UNREADABLE)
            finding = Finding("schema", "error", str(error), {}, error.path, partial(where_in, doc.locate))
            return doc, Report([finding], {}, None), False
    if not doc.faults and not doc.spoilt and schema.is_valid(doc.value):
        return doc, Report([], {}, doc.value), True
    findings = [Finding("syntax", "error", fault.sentence, {}, ((), "", fault.span), tuple) for fault in doc.faults]
    if (value := doc.value) is UNREADABLE:
        return doc, Report(findings, {}, None), False
    where = partial(where_in, doc.locate)
    # Respelling the tag of a union can bring more enums to light, so this takes a few rounds.
    for _ in range(_MOST_RESPELLINGS if doc.is_reply else 0):
        if not (changes := list(filter(None, (_respelt(problem, value) for problem in schema.problems(value))))):
            break
        for _, path, spelling in changes:
            message = f"read `{follow(value, path)}` as `{spelling}`"
            findings.append(Finding("enum_case", "info", message, {"read_as": spelling}, path, where))
        value = apply(value, changes)[0]
    errors = [Finding("schema", "error", str(error), {}, error.path, where) for error in doc.spoilt]
    spoilt_rows, data = {error.path[:1] for error in doc.spoilt}, dict[str, dict[str, str]]()
    for path, keyword, message, _ in schema.each_problem(value):
        if path not in spoilt_rows:
            # A table may have millions of these, so they share their data.
            shared = data.setdefault(keyword, {"keyword": keyword})
            errors.append(Finding("schema", "error", message, shared, path, where))
    return doc, Report(findings + errors, {}, value), not errors


def _respelt(problem: Problem, root: Any) -> Change | None:
    """A model may change the letter case of an enum's value, even with its reply held to a schema."""
    written = follow(root, problem.path)
    if problem.keyword != "enum" or not isinstance(written, str):
        return None
    alike = [each for each in problem.options if isinstance(each, str) and each.casefold() == written.casefold()]
    return Change("enum_case", problem.path, alike[0]) if len(alike) == 1 else None
