"""Running a job over every artifact of some files: in input order, in flat memory, on one or more cores."""

import os
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import chain
from typing import BinaryIO, Protocol

from groundrules.cli.output.progress import progress
from groundrules.documents.document import MB, Document, Shape, wants_array
from groundrules.documents.files import STDIN, format_of, open_file, read_stream
from groundrules.documents.frames import has_polars
from groundrules.documents.frames.samples import first_objects
from groundrules.documents.lines import Keep
from groundrules.documents.parts import Part, split_stream
from groundrules.errors import Fault

_WORTH_A_BAR = 4 * MB
_MOST_JOBS_ON_WINDOWS = 61
_ROWS_A_WRITE = 500
_COLUMNAR = ("parquet", "arrow")
WORTH_COLUMNS = {"csv": 2 * MB, "tsv": 2 * MB, "jsonl": 8 * MB, "parquet": 0, "arrow": 0}
"""From this size, a file of each format takes longer row by row than Polars takes to start."""

Tally = Counter[str]


ColumnJob = Callable[[str, BinaryIO, str, Tally], Iterator[str] | None]
"""Takes a file's name, its stream and its format. It gives `None` if the file is better read row by row."""


class Job(Protocol):
    @property
    def shape(self) -> Shape: ...

    @property
    def read_as(self) -> str | None: ...

    @property
    def reads_replies(self) -> bool: ...

    def by_columns(self) -> "ColumnJob | None":
        """The same job on whole columns, if it can be done so. Only then is Polars imported."""

    def for_one_file(self) -> "tuple[Job, Keep | None]":
        """The same job for the next file, and what it keeps of the rows if they are one list."""

    def __call__(self, file: str, document: Document, tally: Tally) -> str:
        """The output for one artifact. What the verb wants to know at the end, it counts in `tally`."""

    def in_pieces(self, file: str, document: Document, tally: Tally) -> Iterable[str]:
        """The same as it is made, for a whole file, whose output may be long."""


def run(job: Job, files: Sequence[str], jobs: int, tally: Tally) -> Iterator[str]:
    """The job's output, in pieces."""
    total = sum(os.path.getsize(file) for file in files if file != STDIN)
    with progress("Reading", total) if total > _WORTH_A_BAR else nullcontext(lambda _: None) as advance:
        streams = _streams(files, advance)
        if jobs == 1 or (len(files) == 1 and (wants_array(job.shape) or _format(job, files[0]) in _COLUMNAR)):
            yield from _in_turn(job, streams, tally)
            return
        # Polars has threads of its own, which no process that is started after them could use.
        if len(files) == 1:
            first = next(streams)
            if (output := _by_columns(job, *first, tally)) is not None:
                yield from output
                return
            streams = chain([first], streams)
        yield from _in_parallel(job, streams, jobs, tally)


Streams = Iterator[tuple[str, BinaryIO, Callable[[], None]]]


def _streams(files: Sequence[str], advance: Callable[[int], None]) -> Streams:
    """Each file's name and stream, and a function that moves the bar to where the stream now is."""
    done = 0
    for file in files:
        with open_file(file) as stream:

            def tick(stream: BinaryIO = stream, done: int = done) -> None:
                advance(done + (stream.tell() if stream.seekable() else 0))

            yield file, stream, tick
        done += 0 if file == STDIN else os.path.getsize(file)


def _format(job: Job, file: str) -> str:
    return job.read_as or format_of(file) or ""


def _by_columns(job: Job, file: str, stream: BinaryIO, tick: Callable[[], None], tally: Tally) -> Iterator[str] | None:
    format = _format(job, file)
    if format not in WORTH_COLUMNS or file == STDIN or not stream.seekable():
        return None
    if os.path.getsize(file) < WORTH_COLUMNS[format] or not has_polars():
        return None
    if format == "jsonl" and not first_objects(stream, file, job.shape):
        return None
    if (on_columns := job.by_columns()) is None or (output := on_columns(file, stream, format, tally)) is None:
        stream.seek(0)
        return None
    return _ticking(output, tick)


def _ticking(pieces: Iterator[str], tick: Callable[[], None]) -> Iterator[str]:
    for piece in pieces:
        tick()
        yield piece


def _in_turn(job: Job, streams: Streams, tally: Tally) -> Iterator[str]:
    for file, stream, tick in streams:
        if (output := _by_columns(job, file, stream, tick, tally)) is not None:
            yield from output
            continue
        # What comes down a pipe may be waiting for its answer.
        most, pieces = _ROWS_A_WRITE if stream.seekable() else 1, list[str]()
        of_file, keep = job.for_one_file()
        for document in read_stream(stream, file, job.shape, job.read_as, replies=job.reads_replies, keep=keep):
            if document.line is None and not pieces:
                yield from of_file.in_pieces(file, document, tally)
                continue
            pieces.append(of_file(file, document, tally))
            if len(pieces) >= most:
                tick()
                yield "".join(pieces)
                pieces.clear()
        yield "".join(pieces)


def _in_parallel(job: Job, streams: Streams, jobs: int, tally: Tally) -> Iterator[str]:
    from concurrent.futures import Future
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    if sys.platform == "win32":
        jobs = min(jobs, _MOST_JOBS_ON_WINDOWS)
    waiting: deque[Future[tuple[str, Tally]]] = deque()

    def finished(keep: int) -> Iterator[str]:
        while len(waiting) > keep:
            text, counted = waiting.popleft().result()
            tally.update(counted)
            yield text

    try:
        with ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(job,)) as pool:
            for file, stream, tick in streams:
                for part in split_stream(stream, file, job.shape, job.read_as, replies=job.reads_replies):
                    waiting.append(pool.submit(_work, file, part))
                    tick()
                    yield from finished(keep=4 * jobs)
            yield from finished(keep=0)
    except BrokenProcessPool:
        raise Fault(
            "a worker process died, so the output is incomplete", help="it may have run out of memory"
        ) from None


_worker: dict[str, Job] = {}


def _start_worker(job: Job) -> None:
    _worker["job"] = job


def _work(file: str, part: Part) -> tuple[str, Tally]:
    job, tally = _worker["job"], Tally()
    return "".join([job(file, document, tally) for document in part(job.shape)]), tally
