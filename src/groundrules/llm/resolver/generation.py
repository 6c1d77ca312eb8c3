"""The calls that make a resolver, and putting their answers together."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from groundrules.documents.plain import plain
from groundrules.engine.run.report import Report
from groundrules.errors import InputError, suggest
from groundrules.functions.folding import fold
from groundrules.llm.answers import Answer, Usage
from groundrules.llm.calls import Json
from groundrules.llm.many import Asker
from groundrules.llm.resolver.samples import Quota, Record, samples, subjects_by_label, with_owners
from groundrules.llm.resolver.structure import Structure
from groundrules.pack import Pack
from groundrules.packs import built_in, extending
from groundrules.packs.hard_cases import (
    RUNS,
    HardCase,
    Rival,
    meta_counts,
    parse_hard_cases,
    reconcile_hard_cases,
    reconcile_patterns,
)


def generate_resolver(
    hierarchy: Mapping[str, Any],
    records: Sequence[Mapping[str, Any]],
    target: str,
    *,
    asker: Asker,
    pack: Pack | None = None,
    sample_size: int | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Json:
    """The resolver of the component `target`. `pack` extends `hard_cases`, and may extend `grounding` too.

    `sample_size` is by default the pack's param of that name.
    A call that gets no passing answer adds nothing, and is listed in `meta.failed`.
    """
    pack, grounding = pack or built_in("hard_cases"), extending("grounding", pack)
    slots = pack.prompts["patterns"].inputs
    hierarchy, rows = slots["hierarchy"].accept(hierarchy), with_owners(slots["records"].accept(records), pack)
    structure = Structure(hierarchy, rows, pack)
    quota = Quota(**pack.decisions["sample_quota"](size=sample_size).out)
    rivals = {rival.component: rival for rival in structure.rivals(target)}
    by_label = subjects_by_label(rows)
    if target not in by_label:
        labels = suggest(target, filter(None, by_label)) or "give each record a `label`"
        raise InputError(f"no record has the label `{target}`; {labels}", ["records"])

    own, known_rivals = by_label.pop(target), [name for name in rivals if name in by_label]
    forward = list(samples(own, [by_label[name] for name in known_rivals or by_label], quota))
    backward = [sample[::-1] for sample in reversed(forward)]
    discoveries = [
        {"hierarchy": hierarchy, "target": target, "records": [record.fields for record in sample]}
        for sample in forward + backward
    ]
    duels = [
        {"target": target, "rival": name, "records": _labelled(next(samples(own, [by_label[name]], quota)))}
        for name in known_rivals
    ]
    calls = _Calls(asker, lambda done: on_progress(done, 3 * len(forward) + len(duels)))
    names = [f"{run} {number}" for run in RUNS for number in range(1, len(forward) + 1)]
    found = calls.ask(pack, "patterns", dict(zip(names, discoveries, strict=True)))
    runs = [[found[name] for name in names if name in found and name.startswith(run)] for run in RUNS]
    worded = calls.ask(pack, "vocabulary", dict(zip(names[: len(forward)], discoveries, strict=False))).values()
    told_apart = calls.ask(grounding, "differentiators", dict(zip(known_rivals, duels, strict=True)))

    everything = _labelled(rows)
    patterns = _patterns(runs, everything, pack)
    hard_cases = reconcile_hard_cases(
        _flags(runs[0], "patterns", pack) + _flags(worded, "vocabulary", pack),
        _flags(runs[1], "patterns", pack),
        pack=pack,
    )
    meta = {
        "component_id": target,
        "model": asker.model,
        "packs": {each.name: {"version": each.version, "digest": each.digest} for each in (pack, grounding)},
        "records": len(rows),
        "patterns_by_agreement": dict(Counter(each["agreement"] for each in patterns["patterns"])),
        **meta_counts(hard_cases, pack=pack),
        "usage": vars(calls.usage),
        "failed": calls.failed,
    }
    return {
        "meta": meta,
        **patterns,
        **_repaired(grounding.checks["vocabulary"]({"vocabulary": _vocabulary(worded)}, records=everything)),
        "hard_cases": plain([asdict(case) for case in hard_cases]),
        "differentiators": {
            name: _differentiators(told_apart.get(name, {}), structure, target, rival) for name, rival in rivals.items()
        },
    }


class _Calls:
    """Asks, and keeps count of what that cost and of what failed."""

    def __init__(self, asker: Asker, on_done: Callable[[int], None]) -> None:
        self._asker, self._on_done, self._done = asker, on_done, 0
        self.usage, self.failed = Usage(), list[Json]()

    def ask(self, pack: Pack, prompt: str, inputs: Mapping[str, Json]) -> dict[str, Json]:
        """The answers by name, in the order of the inputs, with what their warnings offer to fix fixed."""
        results = {}
        for index, result in self._asker.each(pack, prompt, inputs.values()):
            if isinstance(result, InputError):
                raise result
            results[index], self.usage, self._done = result, self.usage + result.usage, self._done + 1
            self._on_done(self._done)
        answers = {}
        for index, name in enumerate(inputs):
            if isinstance(result := results[index], Answer):
                answers[name] = _repaired(result.report)
            else:
                self.failed.append({"prompt": prompt, "call": name, "outcome": result.outcome, "error": str(result)})
        return answers


def _repaired(report: Report) -> Json:
    value: Json = report.fixed if report.repair and report.repair.report.ok else report.value
    return value


def _labelled(records: Iterable[Record]) -> list[Json]:
    return [{"text": record.fields["text"], "label": record.label} for record in records]


def _flags(replies: Iterable[Json], phase: str, pack: Pack) -> list[HardCase]:
    return [case for reply in replies for case in parse_hard_cases(reply, phase, pack=pack)]


def _patterns(runs: list[list[Json]], records: list[Json], pack: Pack) -> Json:
    """The patterns of both runs. A tier was claimed on one sample, so it is now measured on all the records."""
    patterns, ambiguous = _reconciled(runs, "patterns", pack), _reconciled(runs, "ambiguous_patterns", pack)
    report = extending("grounding", pack).checks["patterns"]({"patterns": patterns}, records=records)
    shared = {each.data["term"]: each.message for each in report.findings if each.rule == "shared_pattern"}
    measured = _repaired(report)["patterns"]
    ambiguous += [{**each, "note": shared[each["pattern"]]} for each in measured if each["pattern"] in shared]
    return {
        "patterns": [each for each in measured if each["pattern"] not in shared],
        "ambiguous_patterns": _firsts(ambiguous, "pattern"),
    }


def _reconciled(runs: list[list[Json]], key: str, pack: Pack) -> list[Json]:
    forward, reverse = ([each for reply in run for each in reply.get(key, ())] for run in runs)
    return reconcile_patterns(forward, reverse, pack=pack)


def _vocabulary(replies: Iterable[Json]) -> Json:
    """Each term once. One that any sample showed is observed."""
    lists = {
        provenance: _firsts([each for reply in replies for each in reply["vocabulary"].get(provenance, ())], "term")
        for provenance in ("observed", "inferred")
    }
    seen = {fold(each["term"]) for each in lists["observed"]}
    return {**lists, "inferred": [each for each in lists["inferred"] if fold(each["term"]) not in seen]}


def _firsts(entries: list[Json], key: str) -> list[Json]:
    firsts: dict[str, Json] = {}
    for entry in entries:
        firsts.setdefault(fold(entry[key]), entry)
    return list(firsts.values())


def _differentiators(reply: Json, structure: Structure, target: str, rival: Rival) -> Json:
    reply = {"positive_signals": [], "ambiguous_when": structure.ambiguous_when, **reply}
    return reply | {key: reply.get(key, []) + signals for key, signals in structure.signals(target, rival).items()}
