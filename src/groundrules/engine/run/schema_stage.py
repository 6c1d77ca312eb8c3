"""The first half of every check: could the artifact be read, and does it meet its schema?"""

from functools import partial
from typing import Any

from groundrules.documents.document import UNREADABLE, Document
from groundrules.documents.plain import NotJson
from groundrules.documents.values import Path, follow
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
            return doc, Report([_finding(doc, "schema", "error", str(error), error.path, {})], {}, None), False
    if not doc.faults and not doc.spoilt and schema.is_valid(doc.value):
        return doc, Report([], {}, doc.value), True
    findings = [Finding("syntax", "error", fault.sentence, {}, ((), "", fault.span), tuple) for fault in doc.faults]
    if (value := doc.value) is UNREADABLE:
        return doc, Report(findings, {}, None), False
    problems = schema.problems(value)
    # Respelling the tag of a union can bring more enums to light, so this takes a few rounds.
    for _ in range(_MOST_RESPELLINGS if doc.is_reply else 0):
        if not (changes := list(filter(None, (_respelt(problem, value) for problem in problems)))):
            break
        for _, path, spelling in changes:
            message = f"read `{follow(value, path)}` as `{spelling}`"
            findings.append(_finding(doc, "enum_case", "info", message, path, {"read_as": spelling}))
        value = apply(value, changes)[0]
        problems = schema.problems(value)
    findings += [_finding(doc, "schema", "error", str(error), error.path, {}) for error in doc.spoilt]
    spoilt_rows = {error.path[:1] for error in doc.spoilt}
    for path, keyword, message, _ in problems:
        if path not in spoilt_rows:
            findings.append(_finding(doc, "schema", "error", message, path, {"keyword": keyword}))
    return doc, Report(findings, {}, value), not problems and not spoilt_rows


def _finding(doc: Document, rule: str, severity: str, message: str, path: Path, data: Any) -> Finding:
    return Finding(rule, severity, message, data, path, partial(where_in, doc.locate))


def _respelt(problem: Problem, root: Any) -> Change | None:
    """A model may change the letter case of an enum's value, even with its reply held to a schema."""
    written = follow(root, problem.path)
    if problem.keyword != "enum" or not isinstance(written, str):
        return None
    alike = [each for each in problem.options if isinstance(each, str) and each.casefold() == written.casefold()]
    return Change("enum_case", problem.path, alike[0]) if len(alike) == 1 else None
