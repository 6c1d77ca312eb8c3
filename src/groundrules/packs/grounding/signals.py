"""The weighed signals of a differentiators reply, or of a whole resolver."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from groundrules.documents.document import Document
from groundrules.documents.values import dotted
from groundrules.engine.run.report import Report
from groundrules.engine.run.schema_stage import check_form
from groundrules.errors import InputError
from groundrules.functions.folding import fold
from groundrules.functions.terms import appears
from groundrules.pack import Pack


class Signal(NamedTuple):
    """It holds in a record that has a term of each group."""

    condition: str
    groups: list[list[str]]
    target: str
    provenance: str
    weight: float


def read_signals(given: Any, pack: Pack) -> list[Signal]:
    """One that cannot be scored has no groups. Raises `InputError` for a bad reply or resolver."""
    value = given.value if isinstance(given, Document) else given
    if isinstance(value, Mapping) and "differentiators" in value:
        resolver = _valid(given, "resolver", pack)
        summary = _summary(pack.checks["resolver_signals"](resolver))
        sections = [each for each in resolver["differentiators"].values() if isinstance(each, Mapping)]
        # A resolver's section need not have what a model's reply must.
        replies = [{"rules": [], **each} for each in (*sections, {"conflict_signals": summary["exclusions"]})]
    else:
        resolver, summary = {}, {"signals": [], "components": []}
        replies = [_valid(given, "differentiators", pack)]
    reports = map(pack.checks["differentiators"].bind(), replies)
    written = [signal for report in reports for signal in _summary(report)["signals"]] + summary["signals"]
    ambiguous = [each["pattern"] for each in resolver.get("ambiguous_patterns", ())]
    ambiguous += [each for reply in replies for each in reply.get("ambiguous_when", {}).get("example_patterns", ())]
    scale = _Scale(summary["components"], ambiguous, pack)
    return [signal for each in written if (signal := scale.weighed(**each))]


def name_key(name: str, pack: Pack) -> str:
    """The same text for all the ways to write the name of a target."""
    key: str = pack.decisions["key_of_name"](name=name).out["key"]
    return key


def _valid(given: Any, schema: str, pack: Pack) -> Any:
    _, report, _ = check_form(pack.program.schemas[schema], given)
    if not report.ok:
        first = report.errors[0]
        raise InputError(f"`{dotted((schema, *first.path))}`: {first.message}", ("differentiators", *first.path))
    return report.value


def _summary(report: Report) -> Mapping[str, Any]:
    for finding in report.findings:
        if finding.is_failure or finding.rule == "schema":
            raise InputError(finding.message, rule=finding.rule)
    return report.summary


class _Scale:
    """Weighs the signals of one resolver, with one spelling for each target."""

    def __init__(self, components: list[str], ambiguous: list[str], pack: Pack) -> None:
        self.pack = pack
        self.components = [(name, name_key(name, pack)) for name in components]
        self.spellings: dict[str, str] = {}
        self.ambiguous = set(map(fold, ambiguous))

    def weighed(
        self, condition: str, terms: list[list[str]], then: str, target: str, strength: str | None, provenance: str
    ) -> Signal | None:
        # What was called ambiguous is no signal by itself, though it may be one together with something else.
        if len(terms) == 1:
            telling = [term for term in terms[0] if fold(term) not in self.ambiguous]
            if not telling:
                return None
            terms = [telling]
        verdict = self.pack.decisions["weight"](effect=then, strength=strength, provenance=provenance)
        target = self.spelling(target)
        return Signal(condition, terms if target else [], target, provenance, verdict.out["weight"])

    def spelling(self, target: str) -> str:
        """`101st` and `101st Airborne` are `101st_airborne`, if they fit no other component."""
        key = name_key(target, self.pack)
        if key not in self.spellings:
            same = [name for name, its_key in self.components if its_key == key]
            fitting = same or [name for name, its_key in self.components if appears(key, its_key)]
            self.spellings[key] = fitting[0] if len(fitting) == 1 else target.strip()
        return self.spellings[key]
