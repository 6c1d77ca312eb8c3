"""Running a job over every artifact of some files: in input order, in flat memory, on one or more cores."""

import os
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from typing import BinaryIO, Protocol

from groundrules.cli.output.progress import progress
from groundrules.documents.document import MB, Document, Shape
from groundrules.documents.files import STDIN, Part, open_file, read_stream, split_stream
from groundrules.errors import Fault

_WORTH_A_BAR = 4 * MB
_MOST_JOBS_ON_WINDOWS = 61
_ROWS_A_WRITE = 500

Tally = Counter[str]


class Job(Protocol):
    @property
    def shape(self) -> Shape: ...

    @property
    def read_as(self) -> str | None: ...

    @property
    def reads_replies(self) -> bool: ...

    def __call__(self, file: str, document: Document, tally: Tally) -> str:
        """The output for one artifact. What the verb wants to know at the end, it counts in `tally`."""


def run(job: Job, files: Sequence[str], jobs: int, tally: Tally) -> Iterator[str]:
    """The job's output, in pieces."""
    total = sum(os.path.getsize(file) for file in files if file != STDIN)
    with progress("Reading", total) if total > _WORTH_A_BAR else nullcontext(lambda _: None) as advance:
        streams = _streams(files, advance)
        yield from _in_turn(job, streams, tally) if jobs == 1 else _in_parallel(job, streams, jobs, tally)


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


def _in_turn(job: Job, streams: Streams, tally: Tally) -> Iterator[str]:
    for file, stream, tick in streams:
        # What comes down a pipe may be waiting for its answer.
        most, pieces = _ROWS_A_WRITE if stream.seekable() else 1, []
        for document in read_stream(stream, file, job.shape, job.read_as, replies=job.reads_replies):
            pieces.append(job(file, document, tally))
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
