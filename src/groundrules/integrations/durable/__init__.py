"""A first-hit decision as a durable-rules ruleset. Running it needs the extra `durable`; exporting it does not."""

import json
import threading
import uuid
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote

from groundrules.documents.frozen import frozen
from groundrules.documents.plain import as_result
from groundrules.documents.values import dotted, pointer
from groundrules.engine.language.slots import accept_inputs
from groundrules.engine.language.tree import without_names
from groundrules.engine.language.unparse import unparse
from groundrules.engine.program.model import DecisionRule, TypedDecision
from groundrules.engine.python.decisions import gap_error
from groundrules.engine.run.decision import Verdict, make_verdict
from groundrules.errors import Fault, GroundrulesError, InputError, PackError
from groundrules.integrations.durable.conditions import Chain, Field, condition, is_known, known
from groundrules.integrations.durable.limits import Refused, check_names, check_network, check_value
from groundrules.pack import Pack


class Export:
    """A decision on durable-rules. Call it as you would the decision, or load `definition()` into your own host."""

    name: str
    verdicts: Mapping[str, Verdict]
    """By the name of the action that stands for each, which is the rule's id."""

    def __init__(
        self, name: str, typed: TypedDecision, chains: Mapping[Chain, str], verdicts: Mapping[str, Verdict]
    ) -> None:
        self.name, self.verdicts, self._typed = name, verdicts, typed
        tests = [test for chain in chains for test in chain]
        fields = dict.fromkeys(each for test in tests for each in (test.field, test.operand) if isinstance(each, Field))
        self._fields = [(_name(field), field.path) for field in fields]
        spelt_chains = [
            [(_name(field), operator, _operand(operand)) for field, operator, operand in chain]
            or [("decision", "$eq", name)]
            for chain in chains
        ]
        check_names([name for name, _ in self._fields])
        check_network(spelt_chains)
        rules = {
            f"{rule}#{priority}": {
                "pri": priority,
                "all": [{"m": {"$and": [{operator: {field: operand}} for field, operator, operand in chain]}}],
                "run": rule,
            }
            for priority, (chain, rule) in enumerate(zip(spelt_chains, chains.values(), strict=True))
        }
        self._definition = json.dumps({name: rules})
        self._lock = threading.Lock()
        self._engine: _Engine | None = None

    def definition(self) -> dict[str, Any]:
        """What `Host.set_rulesets` takes. Each call gives a new copy, because a host changes the one it gets."""
        definition: dict[str, Any] = json.loads(self._definition)
        return definition

    def event(self, /, **inputs: Any) -> dict[str, Any]:
        """The event to post for these inputs. Raises `InputError` if they are invalid, or would be misread."""
        given = dict(zip(self._typed.inputs, accept_inputs(self._typed.inputs, inputs), strict=True))
        # With no `id` of its own, an event may be taken for a duplicate of another.
        event: dict[str, Any] = {"id": uuid.uuid4().hex, "decision": self.name}
        for name, path in self._fields:
            value: Any = given
            for key in path:
                value = value.get(key) if isinstance(value, dict) else None
            try:
                check_value(value)
            except Refused as refused:
                raise InputError(f"`{dotted(path)}`: durable-rules cannot be given {refused}", path) from None
            # All that a rule can ask of a list or an object is whether it is there.
            event[name] = True if isinstance(value, dict | list) else value
        return event

    def __call__(self, /, **inputs: Any) -> Verdict:
        event = self.event(**inputs)
        with self._lock:
            # An engine that is interrupted keeps the event, and would answer the next one with its rule.
            engine, self._engine = self._engine or _Engine(self.name, self.definition()[self.name]), None
            rule = engine.post(event)
            self._engine = engine
        if rule is None:
            raise gap_error(self._typed.name)
        return self.verdicts[rule]


class _Engine:
    """One ruleset, with no `Host`: a host's threads never end, and can take an action from the call that posted it."""

    def __init__(self, name: str, rules: dict[str, Any]) -> None:
        try:
            from durable import engine
        except ImportError as error:
            raise GroundrulesError(
                f"durable-rules cannot be imported ({error}); "
                "install groundrules with the extra `durable`, which needs a C compiler and Python 3.12 or earlier"
            ) from None
        self.fired: list[str] = []
        self.no_match = engine.MessageNotHandledException
        self.ruleset = engine.Ruleset(name, self, rules)

    def get_action(self, rule: str) -> Callable[[Any], None]:
        return lambda closure: self.fired.append(rule)

    def post(self, event: dict[str, Any]) -> str | None:
        self.fired.clear()
        try:
            state = self.ruleset.assert_event(event)
        except self.no_match:
            return None
        outcomes: list[Any] = []
        self.ruleset.do_actions(state, lambda error, _: outcomes.append(error))
        for error in outcomes:
            if isinstance(error, BaseException):
                raise error
        if outcomes != [None] or len(self.fired) != 1:
            raise GroundrulesError("durable-rules did not run exactly one action for this input")
        return self.fired[0]


def export(pack: Pack, decision: str) -> Export:
    """Translate a decision. Raises `PackError` with each rule that durable-rules would get wrong."""
    typed, faults = pack.decisions[decision].typed, list[Fault]()
    path, backend = ("decisions", decision), pack.decisions[decision].backend

    def refuse(subject: str, refused: object, *place: str | int) -> None:
        faults.append(Fault(f"{subject} cannot run on durable-rules: it has {refused}", pack.program.span(place)))

    if typed.hit != "first":
        refuse(f"`{decision}`", f"`hit: {typed.hit}`, and only `first` is translated", *path, "hit")
    chains: dict[Chain, str] = {}
    verdicts: dict[str, Verdict] = {}
    for rule in typed.every_rule:
        try:
            for chain in (chain for branch in rule.branches for chain in condition(without_names(branch.when))):
                chains.setdefault(chain, rule.id)
        except Refused as refused:
            refuse(f"the rule `{rule.id}`", refused, *rule.path, "when")
        try:
            verdicts[rule.id] = _verdict(rule, backend.says(rule))
        except Refused as refused:
            refuse(f"the rule `{rule.id}`", refused, *rule.path, "then")
    try:
        exported = Export(f"{pack.name}:{decision}", typed, chains, verdicts)
    except Refused as refused:
        refuse(f"`{decision}`", refused, *path)
    if faults:
        raise PackError(faults)
    return exported


def _verdict(rule: DecisionRule, says: str | None) -> Verdict:
    out = without_names(rule.branches[0].out)
    if not is_known(out):
        raise Refused(f"an output that is computed when it runs: `{unparse(out)}`")
    return make_verdict(rule.id, says, frozen(as_result(known(out))))


def _name(field: Field) -> str:
    """A JSON Pointer in ASCII, so that no name is special to durable-rules, as `id`, `sid` and `$or` are."""
    return quote(pointer(field.path))


def _operand(operand: Any) -> Any:
    return {"$m": _name(operand)} if isinstance(operand, Field) else operand
