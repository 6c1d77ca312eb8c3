"""`groundrules test`."""

import sys
from collections import Counter
from dataclasses import dataclass, field

import click

from groundrules.analysis.examples import Example, Outcome, examples, unreached
from groundrules.analysis.snapshots import Snapshots
from groundrules.cli import options
from groundrules.cli.output import writer_for
from groundrules.cli.output.blocks import Block, Diagnostic, Line, Patch, Styled
from groundrules.cli.output.writer import Writer
from groundrules.errors import counted, listing
from groundrules.spec.roots import built_in_names, find_pack


@dataclass
class _Run:
    params: dict[str, str]
    wanted: str
    update: bool
    writer: Writer
    tally: Counter[str] = field(default_factory=Counter)

    def pack(self, target: str) -> None:
        name, entry = options.split_target(target)
        if self.update and name in built_in_names():
            raise click.UsageError(f"`{name}` is built in, and has no snapshots to update")
        pack, snapshots = options.load_pack(name, self.params), Snapshots(find_pack(name))
        every = list(examples(pack))
        results = {each: each.run() for each in every if self.wanted in each.id and entry in ("", each.entry.name)}
        if not results:
            self.tally["failed"] += 1
            self.note("error", "no example matches" if every else "this pack has no examples", target)
        for example, outcome in results.items():
            self.result(name, example, outcome, snapshots)
        is_whole = len(results) == len(every)
        stale = sorted(snapshots.texts.keys() - {example.id for example in every}) if is_whole else []
        if self.update:
            # A wrong verdict's text is never approved.
            approved = {each.id: outcome.snapshot for each, outcome in results.items() if not outcome.failures}
            self.tally["updated"] += sum(snapshots.texts.get(id) != text for id, text in approved.items())
            snapshots.write({id: text for id, text in snapshots.texts.items() if id not in stale} | approved)
        elif stale:
            self.note("warning", f"no example has the snapshot {listing(stale, 'or')}; run --update", name)
        elif results and not snapshots.exists and name not in built_in_names():
            self.note("info", "no snapshots lock its text yet; --update writes them", name)
        unlocked = [each for each in results if each.is_built_in and each.id not in snapshots.texts]
        if unlocked and snapshots.exists and not self.update:
            self.note("info", f"no snapshot locks {counted(len(unlocked), 'inherited example')}; run --update", name)
        if results and is_whole:
            self.coverage(name, *unreached(pack, results))

    def result(self, name: str, example: Example, outcome: Outcome, snapshots: Snapshots) -> None:
        failures, locked = outcome.failures, snapshots.texts.get(example.id)
        patches: list[Block] = []
        # A built-in pack gains examples from one release to the next, and no stored file can have those.
        is_new = locked is None and example.is_built_in
        if not failures and not self.update and snapshots.exists and not is_new and not outcome.matches(locked):
            cause = "it has no snapshot" if locked is None else "its text differs from its snapshot"
            failures = [f"{cause}; if that is right, run --update"]
            patches.append(Patch(locked or "", outcome.snapshot))
        self.tally["failed" if failures else "passed"] += 1
        line = example.span.line if example.span else None
        data = {"example": example.id, "ok": not failures, "failures": failures, "file": name, "line": line}
        help = None
        if outcome.failures and example.is_built_in and name not in built_in_names():
            entry = f"{example.entry.section}.{example.entry.name}"
            help = f"this example is inherited; if the edit is right, replace it by giving `examples` under `{entry}`"
        errors = [Diagnostic("error", failure, example.span, rule=example.id, help=help) for failure in failures]
        self.writer.write(data, [*errors, *patches])

    def coverage(self, name: str, missed: list[str], total: int) -> None:
        lines: list[Line] = [f"{name}: examples reach {total - len(missed):,} of {counted(total, 'rule')}"]
        lines += [["  ", Styled("not reached", "warning"), f": {rule}"] for rule in missed]
        self.writer.write({"file": name, "rules": total, "unreached": missed}, lines)

    def note(self, severity: str, message: str, where: str) -> None:
        data = {"file": where, "severity": severity, "message": message}
        self.writer.write(data, [Diagnostic(severity, message, where=where)])


@click.command("test")
@click.argument("packs", metavar="PACK[:NAME]...", nargs=-1, required=True)
@options.recursive
@click.option("-k", "--filter", "wanted", default="", metavar="TEXT", help="Run the examples whose ids hold this text.")
@click.option("--update", is_flag=True, help="Approve the texts of the examples whose verdicts are right.")
@options.params
@options.formats()
def command(
    packs: tuple[str, ...], recursive: bool, wanted: str, update: bool, params: dict[str, str], format: str
) -> None:
    """Run the examples of packs, and compare their prompts and explanations with snapshots."""
    run = _Run(params, wanted, update, writer_for(format))
    for target in options.each_pack(packs, is_recursive=recursive):
        run.pack(target)
    totals = f"{run.tally['passed']:,} passed, {run.tally['failed']:,} failed"
    if update:
        totals += f", {counted(run.tally['updated'], 'snapshot')} updated"
    run.writer.write(None, [totals])
    sys.exit(1 if run.tally["failed"] else 0)
