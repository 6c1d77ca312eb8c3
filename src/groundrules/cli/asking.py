"""What the verbs that call a model share."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import click

from groundrules.cli.options import F, load_extension
from groundrules.cli.output import tell
from groundrules.cli.output.json import Json
from groundrules.errors import Fault, counted
from groundrules.llm import Asker, AskError, Usage
from groundrules.llm.many import JOBS
from groundrules.llm.options import MAX_TOKENS, MODEL

_OPTIONS = [
    click.option("--model", default=MODEL, show_default=True, help="For another provider, as in openai:NAME."),
    click.option("--max-tokens", type=click.IntRange(1), default=MAX_TOKENS, help="For each reply, with its thinking."),
    click.option("--policy", metavar="PACK", help="A pack that extends `repair`."),
    click.option("-j", "--jobs", type=click.IntRange(1, 256), default=JOBS, show_default=True, help="Calls at a time."),
    click.option("--batch", is_flag=True, help="Use batches: half the price, and up to a day a round."),
]


def model_options(command: F) -> F:
    """The options that `asker_for` takes."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@contextmanager
def asker_for(out: str | None, policy: str | None, **settings: Any) -> Iterator[Asker]:
    """An asker whose journal lies beside the file `out`. At the end, it says what the run has cost."""
    if settings["batch"] and not out:
        raise click.UsageError("--batch needs --out, so that a batch can be picked up again")
    journal = f"{out}.journal" if out else None
    if out and (out == "-" or not os.path.isdir(os.path.dirname(out) or ".")):
        raise Fault(f"cannot write `{out}`", help="give --out a file in a folder that exists")
    if out and os.path.exists(out) and os.path.getsize(out) and not os.path.exists(f"{journal}"):
        raise Fault(f"`{out}` exists, and has no journal to go on from", help="remove it, or give --out another name")
    pack = load_extension(policy, "repair", {}) if policy else None
    try:
        with Asker(policy=pack, journal=journal, on_batch=_announce, **settings) as asker:
            try:
                yield asker
            finally:
                _say_cost(asker.paid, journal)
    except AskError as error:
        raise Fault(error.message, help=error.help) from None


class ResultsFile:
    """A context that writes a line of JSON for each result, as it comes.

    What an earlier run wrote stays until this one has as many answers, or has come to its end.
    """

    def __init__(self, path: str) -> None:
        self._path, self._unwritten = path, list[str]()
        self._has_earlier_run = os.path.isfile(path) and os.path.getsize(path) > 0
        self._answers_behind = 0
        if self._has_earlier_run:
            with open(path, "rb") as earlier:
                self._answers_behind = sum(1 for line in earlier if _is_answer(line))

    def __enter__(self) -> Self:
        self._stream = open(self._path, "a", encoding="utf-8", newline="\n")
        return self

    def __exit__(self, fault: object, *_: object) -> None:
        with self._stream:
            if fault is None:
                self._flush()

    def write(self, result: dict[str, Any]) -> None:
        self._unwritten.append(Json().render(result))
        if result["ok"]:
            self._answers_behind -= 1
        if self._answers_behind <= 0:
            self._flush()

    def _flush(self) -> None:
        if self._has_earlier_run:
            self._stream.truncate(0)
            self._has_earlier_run = False
        self._stream.writelines(self._unwritten)
        self._stream.flush()
        self._unwritten.clear()


def _is_answer(line: bytes) -> bool:
    try:
        return json.loads(line)["ok"] is True
    except (ValueError, LookupError, TypeError):
        return False


def _announce(batch: str) -> None:
    tell(f"waiting for the batch {batch}")


def _say_cost(paid: list[Usage], journal: str | None) -> None:
    usage = sum(paid, Usage())
    sent = usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens
    tokens = f"{sent:,} tokens in ({usage.cache_read_input_tokens:,} cached), {usage.output_tokens:,} out"
    kept = f"; a rerun goes on from {journal}" if journal else ""
    if paid or journal:
        tell(f"{counted(len(paid), 'call')}: {tokens}{kept}")
