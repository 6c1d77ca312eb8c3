"""`groundrules test`."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import click

from groundrules.analysis.examples import Example, Outcome, examples, unreached
from groundrules.analysis.snapshots import Snapshots
from groundrules.cli import options, streaming
from groundrules.cli.output.terminal import Painter, patch
from groundrules.documents.values import to_json
from groundrules.errors import counted, listing, printable
from groundrules.spec.roots import built_in_names, find_pack


@dataclass
class _Run:
    params: dict[str, str]
    wanted: str
    update: bool
    is_json: bool
    paint: Painter
    tally: Counter[str] = field(default_factory=Counter)

    def pack(self, target: str) -> Iterator[str]:
        name, entry = options.split_target(target)
        if self.update and name in built_in_names():
            raise click.UsageError(f"`{name}` is built in, and has no snapshots to update")
        pack, snapshots = options.load_pack(name, self.params), Snapshots(find_pack(name))
        every = list(examples(pack))
        results = {each: each.run() for each in every if self.wanted in each.id and entry in ("", each.entry.name)}
        if not results:
            self.tally["failed"] += 1
            yield self.note("error", "no example matches" if every else "this pack has no examples", target)
        for example, outcome in results.items():
            yield self.result(name, example, outcome, snapshots)
        is_whole = len(results) == len(every)
        stale = sorted(snapshots.texts.keys() - {example.id for example in every}) if is_whole else []
        if self.update:
            # A wrong verdict's text is never approved.
            approved = {each.id: outcome.text for each, outcome in results.items() if not outcome.failures}
            self.tally["updated"] += sum(snapshots.texts.get(id) != text for id, text in approved.items())
            snapshots.write({id: text for id, text in snapshots.texts.items() if id not in stale} | approved)
        elif stale:
            yield self.note("warning", f"no example has the snapshot {listing(stale, 'or')}; run --update", name)
        elif results and not snapshots.exists and name not in built_in_names():
            yield self.note("info", "no snapshots lock its text yet; --update writes them", name)
        if results and is_whole:
            yield from self.coverage(name, *unreached(pack, results))

    def result(self, name: str, example: Example, outcome: Outcome, snapshots: Snapshots) -> str:
        failures, locked, shown = outcome.failures, snapshots.texts.get(example.id), ""
        if not failures and not self.update and snapshots.exists and locked != outcome.text:
            cause = "it has no snapshot" if locked is None else "its text differs from its snapshot"
            failures, shown = (
                [f"{cause}; if that is right, run --update"],
                patch(locked or "", outcome.text, self.paint),
            )
        self.tally["failed" if failures else "passed"] += 1
        if self.is_json:
            place = {"file": name, "line": example.span and example.span.line}
            return to_json({"example": example.id, "ok": not failures, "failures": failures, **place}) + "\n"
        return "".join(self.paint.diagnostic("error", each, example.span, example.id) for each in failures) + shown

    def coverage(self, name: str, missed: list[str], total: int) -> Iterator[str]:
        if self.is_json:
            yield to_json({"file": name, "rules": total, "unreached": missed}) + "\n"
            return
        yield f"{printable(name)}: examples reach {total - len(missed):,} of {counted(total, 'rule')}\n"
        yield from (f"  {self.paint('not reached', 'warning')}: {printable(rule)}\n" for rule in missed)

    def note(self, severity: str, message: str, where: str) -> str:
        if self.is_json:
            return to_json({"file": where, "severity": severity, "message": message}) + "\n"
        return self.paint.diagnostic(severity, message, where)


@click.command("test")
@click.argument("packs", metavar="PACK[:NAME]...", nargs=-1, required=True, callback=options.pack_files)
@click.option("-k", "--filter", "wanted", default="", metavar="TEXT", help="Run the examples whose ids hold this text.")
@click.option("--update", is_flag=True, help="Approve the texts of the examples whose verdicts are right.")
@options.params
@options.formats()
def command(packs: list[str], wanted: str, update: bool, params: dict[str, str], format: str) -> None:
    """Run the examples of packs, and compare their prompts and explanations with snapshots."""
    run = _Run(params, wanted, update, format == "json", Painter.of(sys.stdout))
    streaming.write(text for target in packs for text in run.pack(target))
    if format == "text":
        updated = f", {counted(run.tally['updated'], 'snapshot')} updated" * update
        print(f"{run.tally['passed']:,} passed, {run.tally['failed']:,} failed{updated}")
    sys.exit(int(bool(run.tally["failed"])))
