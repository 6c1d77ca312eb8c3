"""Asking a prompt for rows with `expected`, and grading each row."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from groundrules.errors import InputError
from groundrules.llm.answers import Answer, AskError, Usage
from groundrules.llm.expected import EXPECTED, Criterion
from groundrules.llm.judging import prompt_of
from groundrules.llm.many import Asker, Result
from groundrules.pack import Pack

Grade = Literal["right", "wrong", "unanswered", "unscored"]


@dataclass(frozen=True)
class Graded:
    """One row. It is `unscored` if the row, the pack or the API was at fault, which says nothing of the model."""

    index: int
    grade: Grade
    outcome: str
    """`passed` or `fixed`; else that of the `AskError`, `bad_input` or `right_failed`."""
    expected: Any = None
    value: Any = None
    error: AskError | InputError | None = None
    first_try: bool = False
    """Whether the model's first reply passed the checks."""
    held: bool = False
    """Whether its answer was held to the rules, so that it had to pass them."""
    broken: tuple[str, ...] = ()
    """The rules that any of its replies broke."""
    calls: int = 0
    """Those that got a reply."""
    usage: Usage = field(default=Usage())

    @property
    def tokens(self) -> int:
        return sum(vars(self.usage).values())


def grade_rows(asker: Asker, pack: Pack, prompt: str, rows: Iterable[Any]) -> Iterator[Graded]:
    """Each row as it ends. An `InputError` may stand for a row that could not be read."""
    criterion, usable = Criterion(prompt_of(pack, prompt)), []
    for index, row in enumerate(rows):
        try:
            usable.append((index, *_split(row, criterion)))
        except InputError as error:
            yield _ungraded(index, None, error)
    for position, result in asker.each(pack, prompt, (inputs for _, inputs, _ in usable)):
        index, inputs, expected = usable[position]
        row = _ungraded(index, expected, result)
        if isinstance(result, Answer):
            try:
                row = replace(row, grade="right" if criterion.is_met(row.value, expected, inputs) else "wrong")
            except InputError as error:
                row = replace(row, outcome="right_failed", error=error)
        elif isinstance(result, AskError) and _is_the_models_doing(result):
            row = replace(row, grade="unanswered")
        yield row


def _split(row: Any, criterion: Criterion) -> tuple[dict[str, Any], Any]:
    if isinstance(row, InputError):
        raise row
    if not isinstance(row, Mapping) or EXPECTED not in row:
        raise InputError("a row needs `expected`, beside the prompt's inputs")
    return {name: value for name, value in row.items() if name != EXPECTED}, criterion.accept(row[EXPECTED])


def _is_the_models_doing(error: AskError) -> bool:
    return error.attempts[-1].reply is not None and error.outcome != "schema_enforcement_failed"


def _ungraded(index: int, expected: Any, result: Result) -> Graded:
    if isinstance(result, InputError):
        return Graded(index, "unscored", "bad_input", expected, error=result)
    reports = [attempt.report for attempt in result.attempts if attempt.report]
    facts: dict[str, Any] = {
        "first_try": bool(reports) and reports[0].ok,
        "broken": tuple(dict.fromkeys(finding.rule for report in reports for finding in report.errors)),
        "calls": sum(attempt.reply is not None for attempt in result.attempts),
        "usage": result.usage,
    }
    if isinstance(result, AskError):
        return Graded(index, "unscored", result.outcome, expected, error=result, **facts)
    outcome = "fixed" if result.fixes else "passed"
    return Graded(index, "unscored", outcome, expected, result.report.value, held=result.held, **facts)
