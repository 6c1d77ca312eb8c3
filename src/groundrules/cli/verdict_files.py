"""`decide --out`: a copy of a table, with each row's verdict beside it."""

import sys
from collections.abc import Iterator, Mapping
from itertools import compress
from typing import Any, BinaryIO

import polars as pl

from groundrules.cli.copying import PartlyUnread, refuse_to_replace, saved_if_piped
from groundrules.cli.output import tell
from groundrules.cli.output.writer import emit
from groundrules.cli.rows import named_inputs
from groundrules.cli.streaming import Job, Tally
from groundrules.documents.document import UNREADABLE, Document
from groundrules.documents.files import format_of, read_stream
from groundrules.documents.frames.batches import Batch
from groundrules.documents.frames.copies import FORMATS, dialect_of, in_batches, write_table
from groundrules.documents.frames.files import read_batches
from groundrules.engine.run.decision import Decision
from groundrules.engine.run.verdicts import group_rows, spread, verdict_table
from groundrules.errors import Fault, InputError, counted


def write_verdicts(
    job: Job,
    decision: Decision,
    shared: Mapping[str, Any],
    file: str,
    out: str,
    protected: Mapping[str, str],
    tally: Tally,
) -> None:
    """Only the errors are printed."""
    format, out_format = job.read_as or format_of(file), format_of(out)
    if format not in FORMATS or out_format not in FORMATS:
        name = out if format in FORMATS else file
        raise Fault(f"`--out` takes and gives CSV, TSV, Parquet or Arrow, and `{name}` is not named as one")
    refuse_to_replace("--out", out, {file: "being read", **protected})

    def parts(stream: BinaryIO) -> Iterator[pl.DataFrame]:
        is_whole = True
        for batch in _batches(job, stream, file, format):
            verdicts, failed = _decided(decision, shared, batch)
            emit(["".join([job(file, document, tally) for document in failed])])
            tally["rows"] += verdicts.height
            is_whole = is_whole and all(document.value is not UNREADABLE for document in failed)
            if is_whole and verdicts.height:
                yield _beside(batch.own_columns(), verdicts)
        if not is_whole:
            raise PartlyUnread

    try:
        with saved_if_piped(file) as path, open(path, "rb") as stream:
            dialect = dialect_of(stream, file, job.shape) if format == out_format and format in ("csv", "tsv") else None
            write_table(parts(stream), out, out_format, dialect)
    except PartlyUnread:
        tell(f"did not write {out}: a copy would lose the rows that could not be read")
        sys.exit(1)
    tell(f"wrote {out}: {counted(tally['rows'], 'row')}, {counted(tally['error'], 'error')}")


def _batches(job: Job, stream: BinaryIO, file: str, format: str) -> Iterator[Batch]:
    has_rows = False
    for batch in read_batches(stream, file, job.shape, format):
        has_rows = has_rows or bool(len(batch.lines) or batch.others)
        yield batch
    if not has_rows:
        stream.seek(0)
        yield from in_batches(read_stream(stream, file, job.shape, format), job.shape)


def _beside(table: pl.DataFrame, verdicts: pl.DataFrame) -> pl.DataFrame:
    for column in verdicts:
        while column.name in table.columns:
            column = column.alias(f"out.{column.name}")
        table = table.hstack([column])
    return table


def _decided(decision: Decision, shared: Mapping[str, Any], batch: Batch) -> tuple[pl.DataFrame, list[Document]]:
    """Each row's verdict or its `error`, and the rows that have an error. Both are in the file's order."""
    groups = group_rows(decision, shared, batch.frame, may_compute=True)
    firsts = batch.documents(batch.lines.gather(groups.firsts))
    results, messages = list[Any](), list[str | None]()
    for document in *firsts, *batch.others:
        try:
            results.append(decision(**named_inputs(document, shared, decision.inputs)))
            messages.append(None)
        except InputError as error:
            results.append(None)
            messages.append(str(error))
    errors = pl.Series("error", messages, dtype=pl.String)
    table = _beside(verdict_table(decision, results), errors.to_frame())
    is_failed = errors.gather(groups.of_row).is_not_null()
    computed = [output._replace(is_taken=output.is_taken & ~is_failed) for output in groups.computed]
    verdicts = pl.concat([spread(table, groups._replace(computed=computed)), table[len(firsts) :]])
    lines = pl.concat([batch.lines, pl.Series([document.line for document in batch.others], dtype=pl.Int64)])
    failed = [*batch.documents(batch.lines.filter(is_failed)), *compress(batch.others, messages[len(firsts) :])]
    return verdicts[lines.arg_sort()], sorted(failed, key=lambda document: document.line or 0)
