"""Asking the pack."""

from typing import Any

from groundrules.documents.document import Document
from groundrules.documents.values import dotted
from groundrules.engine.run.report import Finding, Report
from groundrules.errors import InputError
from groundrules.pack import Pack

Json = dict[str, Any]


class CaseError(InputError):
    """A case, or a world, is not valid. `findings` has every error in it."""

    def __init__(self, findings: list[Finding]) -> None:
        path = ("case", *findings[0].path)
        super().__init__(f"`{dotted(path)}`: {findings[0].message}", path, findings[0].rule)
        self.findings = findings

    def __reduce__(self) -> tuple[Any, ...]:
        return CaseError, (self.findings,)


def judged(pack: Pack, check: str, doc: Any, **inputs: Any) -> Report:
    """The report of a check that found no error."""
    report = pack.checks[check](doc, **inputs)
    if not report.ok:
        raise CaseError(report.errors)
    return report


def changed(doc: Any, value: Json) -> Document:
    """A value that was made from `doc`, and whose errors are shown in the text of `doc`."""
    return Document(value, doc.locate) if isinstance(doc, Document) else Document(value)


def setting(pack: Pack, tier: int) -> Json:
    """What the cases of a tier are generated from."""
    report = pack.checks["tier"](tier)
    if not report.ok:
        raise InputError(report.findings[0].message, ["tier"])
    valid: Json = pack.program.schemas["setting"].accept("setting", report.summary)
    return valid
