"""Asking a prompt for rows with `expected`, and grading each row."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from groundrules.errors import InputError
from groundrules.llm.answers import Answer, AskError, Usage
from groundrules.llm.judging import prompt_of
from groundrules.llm.many import Asker, Result, outcome_of
from groundrules.llm.scoring.criterion import EXPECTED, Criterion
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
    criterion = Criterion(prompt_of(pack, prompt))
    cases = [_case(row, criterion) for row in rows]
    for index, result in asker.each(pack, prompt, (inputs for inputs, _ in cases)):
        inputs, expected = cases[index]
        row = _ungraded(index, expected, result)
        if isinstance(result, Answer):
            try:
                row = replace(row, grade="right" if criterion.is_met(row.value, expected, inputs) else "wrong")
            except InputError as error:
                row = replace(row, outcome="right_failed", error=error)
        elif isinstance(result, AskError) and _is_the_models_doing(result):
            row = replace(row, grade="unanswered")
        yield row


def _case(row: Any, criterion: Criterion) -> tuple[Any, Any]:
    """A row's inputs and what it expects, or else why it cannot be scored."""
    if isinstance(row, InputError):
        return row, None
    if not isinstance(row, Mapping) or EXPECTED not in row:
        return InputError("a row needs `expected`, beside the prompt's inputs"), None
    try:
        return {name: value for name, value in row.items() if name != EXPECTED}, criterion.accept(row[EXPECTED])
    except InputError as error:
        return error, None


def _is_the_models_doing(error: AskError) -> bool:
    return error.attempts[-1].reply is not None and error.outcome != "schema_enforcement_failed"


def _ungraded(index: int, expected: Any, result: Result) -> Graded:
    row = Graded(index, "unscored", outcome_of(result), expected)
    if isinstance(result, InputError):
        return replace(row, error=result)
    reports = [attempt.report for attempt in result.attempts if attempt.report]
    row = replace(
        row,
        first_try=bool(reports) and reports[0].ok,
        broken=tuple(dict.fromkeys(finding.rule for report in reports for finding in report.errors)),
        calls=sum(attempt.reply is not None for attempt in result.attempts),
        usage=result.usage,
    )
    if isinstance(result, AskError):
        return replace(row, error=result)
    return replace(row, value=result.report.value, held=result.held)
