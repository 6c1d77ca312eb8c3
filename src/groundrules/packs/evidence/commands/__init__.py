"""`groundrules evidence`."""

import sys
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import click

from groundrules.cli import options
from groundrules.cli.output import tell, writer_for
from groundrules.cli.output.blocks import Block, Diagnostic
from groundrules.cli.output.progress import progress
from groundrules.cli.output.reports import diagnostic_of
from groundrules.documents.document import Document
from groundrules.documents.files import read_file
from groundrules.errors import counted
from groundrules.pack import Pack
from groundrules.packs import evidence
from groundrules.packs.evidence.commands.balance_table import balance_table
from groundrules.packs.evidence.policy import Json

_pack = options.extension("evidence")
_seed = click.option("--seed", default=1, show_default=True, help="The first seed.")
_tier = click.option("--tier", default=1, show_default=True, help="How much is missed or mistaken.")

_Result = tuple[Json | None, list[Block]]


class _Where(NamedTuple):
    """A case has a line if it is one of many in its file."""

    file: str
    line: int | None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


@click.group("evidence")
def command() -> None:
    """Make, solve and measure cases for the evidence pack."""


@command.command()
@click.argument("file", type=options.FILE)
@click.argument("a")
@click.argument("b")
@options.read_as
@_pack
@options.params
@options.formats()
def compare(file: str, a: str, b: str, read_as: str | None, name: str, params: dict[str, str], format: str) -> None:
    """Compare the items A and B of a case. The exit status is 1 if they cannot be compared."""
    pack, failed = _load(name, params), []

    def compared(where: _Where, case: Document) -> _Result:
        result = evidence.compare(case, a, b, pack=pack)
        if result.success:
            return _row(result._asdict(), pack), [f"{result.level} [{result.rule}] {result.message}"]
        failed.append(where)
        if format == "text":
            tell(Diagnostic("error", result.message, where=str(where)))
        return _row(result._asdict(), pack), []

    sys.exit(_each_case([file], read_as, pack, format, compared) or bool(failed))


@command.command()
@options.files()
@options.read_as
@_pack
@options.params
@options.formats()
def solve(files: tuple[str, ...], read_as: str | None, name: str, params: dict[str, str], format: str) -> None:
    """Say who did what, when, where and why."""
    pack = _load(name, params)

    def solved(where: _Where, case: Document) -> _Result:
        solution = evidence.solve(case, pack=pack)
        answers = (f"{key} {answer or '?'}" for key, answer in zip(solution._fields, solution[:5], strict=False))
        mark = {True: " (right)", False: " (wrong)", None: ""}[solution.correct]
        if format == "text":
            tell(*(diagnostic_of(warning, str(where)) for warning in solution.warnings))
        row = {**where._asdict(), **solution._asdict(), "warnings": [each.as_json() for each in solution.warnings]}
        return _row(row, pack), [f"{where}: {', '.join(answers)}{mark}"]

    sys.exit(_each_case(files, read_as, pack, format, solved))


@command.command()
@options.files()
@options.read_as
@_tier
@_seed
@_pack
@options.params
@options.formats()
def derive(
    files: tuple[str, ...], read_as: str | None, tier: int, seed: int, name: str, params: dict[str, str], format: str
) -> None:
    """Turn the events of each world into a case."""
    pack = _load(name, params)

    def derived(_: _Where, world: Document) -> _Result:
        return _shown(evidence.derive(world, tier=tier, seed=seed, pack=pack))

    sys.exit(_each_case(files, read_as, pack, format, derived))


@command.command()
@options.files()
@options.read_as
@_pack
@options.params
@options.formats()
def inject(files: tuple[str, ...], read_as: str | None, name: str, params: dict[str, str], format: str) -> None:
    """Add one event to each case that has no strong signal."""
    pack = _load(name, params)
    sys.exit(_each_case(files, read_as, pack, format, lambda _, case: _shown(evidence.inject(case, pack=pack))))


@command.command()
@_tier
@_seed
@click.option("--count", type=click.IntRange(1), default=1, help="How many cases, one for each seed in turn.")
@_pack
@options.params
@options.formats()
def generate(tier: int, seed: int, count: int, name: str, params: dict[str, str], format: str) -> None:
    """Make cases in which the evidence gives the culprit away."""
    pack = _load(name, params)
    with progress("Generating", count) as advance:
        for done in range(count):
            writer_for(format).write(*_shown(evidence.generate(tier, seed + done, pack=pack)))
            advance(done + 1)


@command.command()
@options.files("[FILE...]")
@options.read_as
@click.option("--tier", "tiers", type=int, multiple=True, help="Only this tier. It can be given again.")
@_seed
@click.option("--count", type=click.IntRange(1), default=100, show_default=True, help="How many seeds a tier.")
@_pack
@options.params
@options.formats()
def balance(
    files: tuple[str, ...],
    read_as: str | None,
    tiers: tuple[int, ...],
    seed: int,
    count: int,
    name: str,
    params: dict[str, str],
    format: str,
) -> None:
    """Measure how well the rules single out the culprit. Without FILE, cases are generated."""
    source = click.get_current_context().get_parameter_source
    if files and any(source(option) != click.core.ParameterSource.DEFAULT for option in ("tiers", "seed", "count")):
        raise click.UsageError("--tier, --seed and --count choose cases to generate, so they go without FILE")
    pack = _load(name, params)
    chosen = list(dict.fromkeys(tiers)) or [int(tier) for tier in pack.params["tiers"] if tier.isdecimal()]
    totals, failed = evidence.Balance(pack=pack), False

    def added(_: _Where, case: Document) -> _Result:
        totals.add(case)
        return None, []

    # How many cases a file holds is not known until it has been read.
    with progress("Solving", None if files else len(chosen) * count) as advance:
        if files:
            failed = _each_case(files, read_as, pack, format, added)
        else:
            for done, (tier, offset) in enumerate(product(chosen, range(count)), 1):
                totals.add(Document(evidence.simulate(tier, seed + offset, pack=pack)))
                advance(done)
    rows, writer = totals.rows(), writer_for(format)
    for row in rows:
        writer.write(_row(row._asdict(), pack))
    writer.write(None, balance_table(rows))
    sys.exit(failed)


def _load(name: str, params: dict[str, str]) -> Pack:
    return options.load_extension(name, "evidence", params, will_render=False)


def _each_case(
    files: Sequence[str], read_as: str | None, pack: Pack, format: str, work: Callable[[_Where, Document], _Result]
) -> bool:
    """Print what `work` makes of each case, or else its errors. Returns whether any case had one."""
    writer, failed = writer_for(format), False
    for file in files:
        for case in read_file(file, pack.checks["case"].doc_type, read_as):
            where = _Where(file, case.line)
            try:
                writer.write(*work(where, case))
            except evidence.CaseError as error:
                failed = True
                findings = [finding.as_json() for finding in error.findings]
                writer.write(
                    _row({**where._asdict(), "success": False, "message": str(error), "findings": findings}, pack)
                )
                if format == "text":
                    tell(*(diagnostic_of(each, str(where))._replace(severity="error") for each in error.findings))
    return failed


def _row(result: Json, pack: Pack) -> Json:
    return {**result, **options.revision(pack)}


def _shown(case: Json) -> _Result:
    crime, name = case["crime"], f"{case['id']}: " if "id" in case else ""
    items = counted(len(case["evidence"]), "item") + (f" ({crime['injected']} injected)" if "injected" in crime else "")
    return case, [f"{name}{items}; culprit {crime['culprit']}, in {crime['place']} in {crime['window']}"]
