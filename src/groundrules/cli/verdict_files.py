"""`decide --out`: a copy of a table, with each row's verdict beside it."""

import io
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, BinaryIO

import polars as pl

from groundrules.cli.output import tell
from groundrules.cli.output.writer import emit
from groundrules.cli.rows import named_inputs
from groundrules.cli.streaming import Job, Tally
from groundrules.documents.document import UNREADABLE, Document
from groundrules.documents.files import STDIN, format_of, open_file, read_stream
from groundrules.documents.frames.batches import Batch
from groundrules.documents.frames.copies import FORMATS, own_columns, write_table
from groundrules.documents.frames.files import read_batches
from groundrules.engine.run.decision import Decision
from groundrules.engine.run.verdicts import Groups, group_rows, spread, verdict_table
from groundrules.errors import Fault, InputError, counted


def write_verdicts(
    job: Job, decision: Decision, shared: Mapping[str, Any], file: str, out: str, protected: Sequence[Any], tally: Tally
) -> None:
    """Only the errors are printed. `protected` are the files that `out` must not replace."""
    format, out_format = job.read_as or format_of(file), format_of(out)
    if format not in FORMATS or out_format not in FORMATS:
        name = out if format in FORMATS else file
        raise Fault(f"`--out` takes and gives CSV, TSV, Parquet or Arrow, and `{name}` is not named as one")
    others = (name for name in (file, *protected) if name != STDIN and os.path.exists(name))
    if os.path.exists(out) and any(os.path.samefile(name, out) for name in others):
        raise Fault(f"`--out` would write over `{out}`, which is being read", help="give it another name")
    with open_file(file) as opened:
        stream = opened if file != STDIN and opened.seekable() else io.BytesIO(opened.read())
        lines, verdicts, errors = _decided(decision, shared, _batches(job, stream, file, format))
        emit(job(file, document, tally) for document in errors)
        if any(document.value is UNREADABLE for document in errors):
            tell(f"did not write {out}: a copy would lose the rows that could not be read")
            sys.exit(1)
        table = own_columns(stream, file, format, job.shape, lines)
    for column in verdicts:
        while column.name in table.columns:
            column = column.alias(f"out.{column.name}")
        table = table.hstack([column])
    write_table(table, out, out_format)
    tell(f"wrote {out}: {counted(table.height, 'row')}, {counted(len(errors), 'error')}")


def _batches(job: Job, stream: BinaryIO, file: str, format: str) -> Iterator[Batch]:
    batch = None
    for batch in read_batches(stream, file, job.shape, format):
        yield batch
    if batch is None:
        stream.seek(0)
        yield Batch.of_documents(list(read_stream(stream, file, job.shape, format)), job.shape)


def _decided(
    decision: Decision, shared: Mapping[str, Any], batches: Iterator[Batch]
) -> tuple[pl.Series, pl.DataFrame, list[Document]]:
    """The line of each row, its verdict or its `error`, and the rows that have an error."""
    results, messages, failed = list[Any](), list[str | None](), list[Document]()
    parts: list[tuple[pl.Series, Groups]] = []

    def decide(documents: Sequence[Document]) -> pl.Series:
        """Gives the positions of their results."""
        for document in documents:
            try:
                results.append(decision(**named_inputs(document, shared, decision.inputs)))
                messages.append(None)
            except InputError as error:
                results.append(None)
                messages.append(str(error))
        return pl.int_range(len(results) - len(documents), len(results), eager=True)

    for batch in batches:
        groups = group_rows(decision, shared, batch.frame, may_compute=True)
        own = decide(batch.documents(batch.lines.gather(groups.firsts)))
        has_error = pl.Series([messages[position] is not None for position in own], dtype=pl.Boolean)
        is_failed = has_error.gather(groups.of_row)
        failed += batch.documents(batch.lines.filter(is_failed))
        computed = [output._replace(is_taken=output.is_taken & ~is_failed) for output in groups.computed]
        parts.append((batch.lines, Groups(groups.firsts, own.gather(groups.of_row), computed)))
        own = decide(batch.others)
        failed += [document for document, position in zip(batch.others, own, strict=True) if messages[position]]
        parts.append((pl.Series([document.line for document in batch.others], dtype=pl.Int64), Groups(own, own, [])))
    table = verdict_table(decision, results)
    table = table.hstack([pl.Series("out.error" if "error" in table.columns else "error", messages, dtype=pl.String)])
    lines = pl.concat([lines for lines, _ in parts])
    verdicts = pl.concat([spread(table, groups) for _, groups in parts])[lines.arg_sort()]
    return lines.sort(), verdicts, sorted(failed, key=lambda document: document.line or 0)
