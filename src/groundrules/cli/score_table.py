"""The report of `groundrules eval`, as text."""

from collections.abc import Callable, Iterator, Sequence

from groundrules.cli.output.blocks import Block, Section
from groundrules.documents.document import Document
from groundrules.documents.values import brief
from groundrules.errors import counted
from groundrules.llm.scoring.grading import Graded
from groundrules.llm.scoring.intervals import Estimate, Share, share
from groundrules.llm.scoring.score import Comparison, Score

_MOST_ROWS = 20
_SIGNIFICANT = 0.05


def score_blocks(name: str, score: Score, rows: Sequence[Document]) -> Iterator[Block]:
    yield _figures(name, ["result"], [score], len(rows))
    missed = [(row,) for row in score.scored if row.grade != "right"]
    yield from _listed("Rows that are not right", ["answer"], missed, rows)


def comparison_blocks(names: Sequence[str], comparison: Comparison, rows: Sequence[Document]) -> Iterator[Block]:
    title = f"A is {names[0]}; B is {names[1]}"
    yield _figures(title, ["A", "B"], [comparison.a, comparison.b], len(rows))
    if (difference := comparison.difference).value is not None:
        yield ""
        points = "{:+.1f} points ({:+.1f} to {:+.1f})".format(*(100 * (each or 0) for each in difference))
        yield f"Only A is right on {counted(comparison.only_a, 'row')}, and only B on {comparison.only_b:,}: {points}."
        better = "B" if difference.value > 0 else "A"
        verdict = f"{better} is right more often" if comparison.p_value < _SIGNIFICANT else "That may be chance"
        yield f"{verdict} ({'p < 0.001' if comparison.p_value < 0.001 else f'p = {comparison.p_value:.3f}'})."
    yield from _listed("Rows that differ", ["A", "B"], comparison.differing, rows)


def _figures(title: str, heads: list[str], scores: list[Score], total: int) -> Section:
    def line(label: str, cell: Callable[[Score], str]) -> tuple[str, ...]:
        return (label, *map(cell, scores))

    def broke(rule: str) -> tuple[str, ...]:
        return line(f"broke {rule}", lambda score: _share(score.broken.get(rule) or share(0, len(score.scored))))

    if not (scored := len(scores[0].scored)):
        return Section(title, f"0 of {counted(total, 'row')} scored.")
    held = [
        line("held, and right", lambda score: _share(score.held_right)),
        line("held, and wrong", lambda score: _share(score.held_wrong)),
    ]
    lines = (
        line("right", lambda score: _share(score.right)),
        line("wrong", lambda score: _share(score.wrong)),
        line("unanswered", lambda score: _share(score.unanswered)),
        line("passed at the first try", lambda score: _share(score.first_try)),
        *(held if any(row.held for score in scores for row in score.scored) else ()),
        *map(broke, dict.fromkeys(rule for score in scores for rule in score.broken)),
        line("calls", lambda score: f"{score.calls:,}"),
        line("calls per row", lambda score: _estimate(score.calls_per_row, ",.2f")),
        line("tokens", lambda score: f"{score.tokens:,}"),
        line("tokens per row", lambda score: _estimate(score.tokens_per_row, ",.0f")),
        line("tokens per right answer", lambda score: _estimate(score.tokens_per_right, ",.0f")),
    )
    return Section(title, f"{scored:,} of {counted(total, 'row')} scored, with 95% intervals.", ("", *heads), lines)


def _share(figure: Share) -> str:
    return f"{figure.rows:,}: {figure.value:.1%} ({figure.low:.1%} to {figure.high:.1%})"


def _estimate(figure: Estimate, style: str) -> str:
    if figure.value is None:
        return "-"
    interval = "" if figure.low is None else f" ({figure.low:{style}} to {figure.high:{style}})"
    return f"{figure.value:{style}}{interval}"


def _listed(
    title: str, heads: list[str], listed: Sequence[tuple[Graded, ...]], rows: Sequence[Document]
) -> Iterator[Block]:
    if not listed:
        return
    lines = tuple(
        (str(rows[sides[0].index].line or 1), brief(sides[0].expected), *map(_answer, sides))
        for sides in listed[:_MOST_ROWS]
    )
    note = (
        f"The first {_MOST_ROWS} of {len(listed):,}; --out and --format json have all." if listed[_MOST_ROWS:] else ""
    )
    yield ""
    yield Section(title, note, ("line", "expected", *heads), lines)


def _answer(row: Graded) -> str:
    return f"{row.grade}: {row.outcome if row.grade == 'unanswered' else brief(row.value)}"
