"""Which of a user's own artifacts get another result from another version of a pack."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from groundrules.analysis.check_changes import differences
from groundrules.analysis.verdict_changes import outcome
from groundrules.cli import options
from groundrules.cli.rows import input_rows
from groundrules.documents.document import UNREADABLE, Document
from groundrules.documents.files import read_file
from groundrules.documents.values import identity
from groundrules.engine.run.check import BoundCheck
from groundrules.errors import Fault, PackError, listing
from groundrules.pack import Pack


class Compared(NamedTuple):
    file: str
    line: int | None
    name: str
    old: dict[str, Any]
    new: dict[str, Any]

    @property
    def is_changed(self) -> bool:
        return bool(identity(self.old) != identity(self.new))

    def as_json(self) -> dict[str, Any]:
        result = {"change": "artifact", "name": self.name, "file": self.file, "line": self.line}
        check = self.name if "findings" in self.new else None
        return {"decision": None, "check": check, "old": self.old, "new": self.new, "example": None, **result}


def compare_on(
    old: Pack, new: Pack, entry: str, inputs: Mapping[str, str], files: Sequence[str], read_as: str | None
) -> Iterator[Compared]:
    """Each artifact under each decision or check that `entry` names, or else that the file suits."""
    format = options.file_format(read_as, inputs)

    @cache
    def given(section: str, name: str) -> list[dict[str, Any]]:
        slots = [getattr(pack, section)[name].inputs for pack in (old, new)]
        return [
            options.read_inputs({k: v for k, v in inputs.items() if k in each}, each, *files, read_as=read_as)
            for each in slots
        ]

    @cache
    def bound(name: str) -> list[BoundCheck]:
        return [
            pack.checks[name].bind(**values) for pack, values in zip((old, new), given("checks", name), strict=True)
        ]

    def decided(file: str, name: str) -> Iterator[Compared]:
        decisions = old.decisions[name], new.decisions[name]
        for document in _readable(read_file(file, options.inputs_shape(decisions[1].inputs), format, replies=False)):
            for row in input_rows(document):
                if not isinstance(row.value, dict):
                    raise Fault(f"expected an object that holds {listing(decisions[1].inputs)}", row.locate(()))
                results = (
                    outcome(d, row.value | more) for d, more in zip(decisions, given("decisions", name), strict=True)
                )
                yield Compared(file, row.line, name, *results)

    def checked(file: str, name: str) -> Iterator[Compared]:
        for document in _readable(read_file(file, new.checks[name].doc_type, format)):
            yield Compared(file, document.line, name, *differences(*(check(document) for check in bound(name))))

    for file in files:
        decisions = [name for name in new.decisions if name in old.decisions and entry in ("", name)]
        checks = [name for name in new.checks if name in old.checks and entry in ("", name)]
        if not entry:
            decisions = [
                name for name in decisions if _is_for_decision(file, format, [p.decisions[name] for p in (old, new)])
            ]
            checks = [
                name for name in checks if _is_for_check(file, format, [p.checks[name] for p in (old, new)], inputs)
            ]
        if not decisions and not checks:
            help = "name one, as `PACK:NAME`, and give its other inputs with `-i`"
            raise Fault(f"`{file}` suits no decision or check that both packs have", help=help)
        for compare, names in (decided, decisions), (checked, checks):
            for name in names:
                yield from compare(file, name)


def _readable(documents: Iterator[Document]) -> Iterator[Document]:
    for document in documents:
        if document.faults:
            raise PackError(document.faults)
        yield document


def _is_for_decision(file: str, format: str | None, versions: list[Any]) -> bool:
    documents = read_file(file, options.inputs_shape(versions[1].inputs), format, replies=False)
    first = next(input_rows(next(documents))).value
    return isinstance(first, dict) and bool(first) and any(first.keys() <= each.inputs.keys() for each in versions)


def _is_for_check(file: str, format: str | None, versions: list[Any], inputs: Mapping[str, str]) -> bool:
    if any(name not in inputs and not slot.optional for each in versions for name, slot in each.inputs.items()):
        return False
    values = (document.value for document in read_file(file, versions[1].doc_type, format))
    return any(value is not UNREADABLE and not each.schema.problems(value) for value in values for each in versions)
