"""The weighed signals of a differentiators reply, or of a whole resolver."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from groundrules.documents.document import Document
from groundrules.documents.values import dotted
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
    return list(_Reader(_as_resolver(given, pack), pack).signals())


def _as_resolver(given: Any, pack: Pack) -> Any:
    """A valid resolver. A reply is read as one with a single rival, who has no name."""
    value = given.value if isinstance(given, Document) else given
    name = "resolver" if isinstance(value, Mapping) and "differentiators" in value else "differentiators"
    _, report, _ = check_form(pack.program.schemas[name], given)
    if not report.ok:
        first = report.errors[0]
        raise InputError(f"`{dotted((name, *first.path))}`: {first.message}", ("differentiators", *first.path))
    return report.value if name == "resolver" else {"differentiators": {"": report.value}}


class _Reader:
    """Reads the signals of a resolver, with one spelling for each target."""

    def __init__(self, resolver: Any, pack: Pack) -> None:
        self.resolver, self.pack = resolver, pack
        self.own = resolver.get("meta", {}).get("component_id", "")
        self.components = list(filter(None, [self.own, *resolver["differentiators"]]))
        self.spellings: dict[str, str] = {}
        self.ambiguous = {fold(each["pattern"]) for each in resolver.get("ambiguous_patterns", ())}
        for reply in resolver["differentiators"].values():
            self.ambiguous.update(map(fold, reply.get("ambiguous_when", {}).get("example_patterns", ())))

    def signals(self) -> Iterator[Signal]:
        check = self.pack.checks["differentiators"].bind()
        for report in map(check, self.resolver["differentiators"].values()):
            if failure := next((finding for finding in report.findings if finding.is_failure), None):
                raise InputError(failure.message, rule=failure.rule)
            for each in report.summary["signals"]:
                yield from self.signal(**each)
        for each in self.resolver.get("patterns", ()):
            field, _, name = each["means"].rpartition("=")
            # `regiment=506` says something of a record, but not what it belongs to.
            target = name if fold(field) in ("", "component") or name in self.components else ""
            yield from self.term(each["pattern"], target, each["tier"], each.get("provenance", "inferred"))
        for name, entries in self.resolver.get("vocabulary", {}).items():
            for each in entries:
                if isinstance(each, str):
                    yield from self.term(each, self.own, strength=name, provenance="inferred")
                else:
                    yield from self.term(each["term"], self.own, each["strength"], provenance=name)

    def term(self, term: str, target: str, strength: str, provenance: str) -> Iterator[Signal]:
        return self.signal(term, [[term]], "increase_confidence", target, strength, provenance)

    def signal(
        self, condition: str, terms: list[list[str]], then: str, target: str, strength: str | None, provenance: str
    ) -> Iterator[Signal]:
        # What was called ambiguous is no signal by itself, though it may be one together with something else.
        if len(terms) == 1 and not (terms := [[term for term in terms[0] if fold(term) not in self.ambiguous]])[0]:
            return
        verdict = self.pack.decisions["weight"](effect=then, strength=strength, provenance=provenance)
        target = self.spelling(target)
        yield Signal(condition, terms if target else [], target, provenance, verdict.out["weight"])

    def spelling(self, target: str) -> str:
        """`101st` and `101st Airborne` are `101st_airborne`, if they fit no other component."""
        key = name_key(target)
        same = [name for name in self.components if name_key(name) == key]
        fitting = same or [name for name in self.components if appears(key, name_key(name))]
        return self.spellings.setdefault(key, fitting[0] if len(fitting) == 1 else target.strip())


def name_key(name: str) -> str:
    """`component=north_team` and `North Team` are one name."""
    return fold(name.rpartition("=")[2].replace("_", " "))
