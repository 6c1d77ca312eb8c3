"""A job on a large table, by columns. It prints just what it would print row by row.

The job itself writes all the output. Of a group of rows that give the same output but for their line, it is shown one.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from heapq import merge
from itertools import chain
from operator import itemgetter
from typing import Any, BinaryIO

import polars as pl

from groundrules.cli.streaming import ColumnJob, Job, Tally
from groundrules.documents.document import UNREADABLE, Document, wants_array
from groundrules.documents.files import gathered
from groundrules.documents.frames.batches import Batch
from groundrules.documents.frames.files import read_batches
from groundrules.documents.frames.frame import Frame
from groundrules.documents.saved import first_message
from groundrules.engine.run.decision import Decision
from groundrules.engine.run.report import Report
from groundrules.engine.run.screening import Screening, Selection
from groundrules.engine.run.verdicts import group_rows

_ANY_LINE = 7_304_918_265_071_539_482
"""Stands for the line in a group's output."""
_ROWS_A_WRITE = 20_000

Grouping = Callable[[Frame], pl.Series]
"""Gives each row's group, or null for a row that the job has to see."""
Rendering = Callable[[str, Document, Report, Tally], Iterable[str]]


def checking(job: Job, rendered: Rendering, screening: Screening) -> ColumnJob:
    if wants_array(job.shape):
        return partial(_as_list, job, rendered, screening)
    return partial(_by_row, job, lambda frame: pl.select(pl.when(~screening.suspects(frame)).then(0)).to_series())


def deciding(job: Job, decision: Decision, shared: Mapping[str, Any]) -> ColumnJob:
    def grouping(frame: Frame) -> pl.Series:
        of_row = group_rows(decision, shared, frame, may_compute=False).of_row
        return pl.select(pl.when(of_row.is_duplicated()).then(of_row)).to_series()

    return partial(_by_row, job, grouping)


def _is_worth_it(batch: Batch, seen_by_python: int) -> bool:
    """Picking a row out costs more than reading it in its turn."""
    return 2 * (seen_by_python + len(batch.others)) < len(batch.lines) + len(batch.others)


def _by_row(
    job: Job, grouping: Grouping, file: str, stream: BinaryIO, format: str, tally: Tally
) -> Iterator[str] | None:
    grouped = ((batch, grouping(batch.frame)) for batch in read_batches(stream, file, job.shape, format))
    if (first := next(grouped, None)) is None or not _is_worth_it(first[0], first[1].null_count()):
        return None
    return (piece for each in chain([first], grouped) for piece in _output(job, file, *each, tally))


def _output(job: Job, file: str, batch: Batch, groups: pl.Series, tally: Tally) -> Iterator[str]:
    rows = pl.DataFrame({"line": batch.lines, "group": groups})
    sizes = rows.drop_nulls().group_by("group").agg(pl.col("line").first(), pl.len()).sort("line")
    forms = {}
    for (group, _, size), document in zip(sizes.rows(), batch.documents(sizes["line"]), strict=True):
        counted = Tally()
        before, line, after = job(file, replace(document, line=_ANY_LINE), counted).partition(str(_ANY_LINE))
        # An error quotes its row.
        if not counted["error"] and str(_ANY_LINE) not in after:
            forms[group] = before, bool(line), after
            tally.update({key: count * size for key, count in counted.items()})
    is_alone = (
        rows["group"].is_null() if len(forms) == len(sizes) else ~rows["group"].is_in(list(forms)).fill_null(False)
    )
    alone = merge(batch.documents(rows["line"].filter(is_alone)), batch.others, key=lambda each: each.line or 0)
    outputs = [(document.line or 0, job(file, document, tally)) for document in alone]
    if not any(map(any, forms.values())):
        yield "".join(map(itemgetter(1), outputs))
        return
    yield from _interleaved(rows.filter(~is_alone), forms, outputs)


def _interleaved(
    rows: pl.DataFrame, forms: Mapping[int, tuple[str, bool, str]], outputs: Sequence[tuple[int, str]]
) -> Iterator[str]:
    """The output of the rows that are in groups, with that of each other row in its place."""
    before, has_line, after = (
        pl.col("group").replace_strict(list(forms), [form[part] for form in forms.values()]) for part in range(3)
    )
    text = pl.concat_str(before, pl.when(has_line).then(pl.col("line").cast(pl.String)).otherwise(pl.lit("")), after)
    own = pl.DataFrame(outputs, schema={"line": pl.Int64, "text": pl.String}, orient="row")
    for part in rows.iter_slices(_ROWS_A_WRITE):
        count = (own["line"] < part["line"][-1]).sum()
        texts = pl.concat([part.select("line", text=text), own[: int(count)]]).sort("line", maintain_order=True)
        own = own[int(count) :]
        yield texts["text"].str.join("").item()
    yield "".join(own["text"])


def _as_list(
    job: Job, rendered: Rendering, screening: Screening, file: str, stream: BinaryIO, format: str, tally: Tally
) -> Iterator[str] | None:
    selection, rows, faulty = Selection(screening), dict[int, Document](), list[Document]()
    pickers, height = list[Callable[[pl.Series], Iterator[tuple[int, Document]]]](), 0
    for batch in read_batches(stream, file, job.shape, format):
        is_picked = selection.add(batch.frame)
        if not pickers and not _is_worth_it(batch, int(is_picked.sum())):
            return None
        if any(document.line is None for document in batch.others):
            return None  # A fault of the whole file, which leaves no list.
        others = [document for document in batch.others if document.value is not UNREADABLE]
        if first_message([document.value for document in others], job.shape) is not None:
            return None
        faulty += [document for document in batch.others if document.value is UNREADABLE]
        other_lines = pl.Series([document.line for document in others], dtype=pl.Int64)
        before = batch.lines.search_sorted(other_lines) if len(batch.lines) else [0] * len(others)
        rows.update((height + count + number, others[number]) for number, count in enumerate(before))
        pickers.append(partial(_picked, batch.lines, batch.documents, other_lines, height))
        rows.update(pickers[-1](is_picked))
        height += len(batch.lines) + len(others)
    if not pickers:
        return None
    for pick, is_new in zip(pickers, selection.more([row.value for row in rows.values()], height), strict=True):
        rows.update(pick(is_new))
    positions = sorted(rows)
    document = gathered([*faulty, *(rows[position] for position in positions)])
    return iter(rendered(file, document, selection.report(document, positions)[0], tally))


def _picked(
    lines: pl.Series, documents: Callable[[pl.Series], list[Document]], others: pl.Series, start: int, mask: pl.Series
) -> Iterator[tuple[int, Document]]:
    """Some rows of a batch's frame, each with its position in the whole list."""
    if mask.any():
        wanted = lines.filter(mask)
        positions = mask.arg_true().cast(pl.Int64) + start + (others.search_sorted(wanted) if len(others) else 0)
        yield from zip(positions, documents(wanted), strict=True)
