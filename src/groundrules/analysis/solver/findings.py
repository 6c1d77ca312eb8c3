"""What each rule of a check reports."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import islice, takewhile
from typing import Any, NamedTuple

from groundrules.analysis.solver.alignment import aligned, stands_for_all
from groundrules.analysis.solver.comparisons import equal
from groundrules.analysis.solver.comprehensions import Round, Unrolling
from groundrules.analysis.solver.encoder import Encoder
from groundrules.analysis.solver.logic import Truth, any_of, both, either, no
from groundrules.analysis.solver.values import Items, Object, Value, choice, known, place_of
from groundrules.analysis.solver.world import Unproved, World
from groundrules.engine.language import tree
from groundrules.engine.language.effects import may_fail
from groundrules.engine.language.tree import Node, Variable
from groundrules.engine.program.model import Binding, CheckRule, TypedCheck
from groundrules.engine.run.check import Check

_FAILURE = "failure"
_SMALL = 100
_ENCODED = set("id says path loops before_when when after_when require at related severity message data fix".split())
"""The fields of a rule that the formulas cover. One that is added later must not be proved the same unseen."""


class Findings(NamedTuple):
    """What one rule gives for the cells of its lists. Other items of a long list may give more."""

    items: Items
    fails: Truth
    errs: Truth
    """Whether a finding is an error."""
    is_general: bool
    """Whether the cells can stand for any items, so that what is impossible for them is impossible."""

    @property
    def reports(self) -> Truth:
        return any_of(guard for guard, _ in self.items.cells)

    def differ_from(self, other: "Findings", world: World) -> Truth:
        differs = no(aligned(self.items, other.items, lambda ours, theirs: equal(world, ours, theirs)))
        if differs is not False and self.items.more is False and other.items.more is False:
            return both(differs, no(equal(world, known(self.items), known(other.items), depth=-1)))
        return differs


def expressions(part: Any) -> list[Node]:
    """The whole expressions of a rule, or of anything else that holds some."""
    return tree.nodes_in(list(vars(part).values()) if isinstance(part, CheckRule) else [part])


def lets_read(check: TypedCheck, part: Any) -> list[Binding]:
    """The `let` values and views that something needs, in their order."""
    needed = {node.variable for node in _nodes_read(check, part) if isinstance(node, tree.Var)}
    return [let for let in check.lets if let.variable in needed]


def _nodes_read(check: TypedCheck, part: Any) -> Iterator[Node]:
    """Those of a part, and of each `let` that it needs."""
    unread, pending = dict(check.lets), expressions(part)
    while pending:
        for node in tree.walk(pending.pop()):
            yield node
            if isinstance(node, tree.Var) and node.variable in unread:
                pending.append(unread.pop(node.variable))


def can_fail(part: Any) -> bool:
    return any(may_fail(node) for whole in expressions(part) for node in tree.walk(whole))


def is_prepared(let: Binding) -> bool:
    """Whether a `let` is something that one function makes for others, such as an index."""
    return "opaque" in let.variable.type.kinds


def is_small(check: TypedCheck, part: Any) -> bool:
    """Whether a part and all that it reads are quick to encode, and likely to give a real solution."""
    nodes = list(islice(_nodes_read(check, part), _SMALL + 1))
    return len(nodes) <= _SMALL and not any("opaque" in node.type.kinds for node in nodes)


class CheckEncoder:
    """Each part is encoded when it is first asked for. `inputs` has `doc`, too."""

    def __init__(self, world: World, check: Check, inputs: Mapping[str, Value]) -> None:
        self.world, self.typed, self.backend = world, check.typed, check.backend
        variables = self.typed.doc, *self.typed.variables.values()
        self.values: dict[Variable, Value] = {each: inputs.get(each.name) or known(None) for each in variables}

    def scope(self, part: Any) -> tuple[Encoder, Truth]:
        """An encoder with the `let` values that a part reads, and whether none of those has failed."""
        scope, lets = Encoder(self.world, self.backend, self.values), lets_read(self.typed, part)
        for variable, value in lets:
            if variable not in self.values:
                self.values[variable] = scope.value(value)
        return scope, no(any_of(self.values[let.variable].fails for let in lets))

    def let_fails(self, let: Binding) -> Truth:
        return self.scope(tree.Var(let.variable.type, let.variable))[0].values[let.variable].fails

    def any_let_fails(self) -> Truth:
        return any_of(self.let_fails(let) for let in self.typed.lets if can_fail(let))

    def gets_to(self, part: Any) -> Truth:
        """Whether no `let` fails before a part is run. One that is not small is left out, as if it never failed."""
        earlier = takewhile(lambda let: let is not part, self.typed.lets)
        return no(any_of(self.let_fails(let) for let in earlier if can_fail(let) and is_small(self.typed, let)))

    def summary(self, key: str) -> tuple[Value, Truth]:
        """An entry as a list of none or one value, or a failure; and whether it fails."""
        scope, is_run = self.scope(entry := self.typed.summary[key])
        when, value = scope.value(entry.when), scope.value(entry.value)
        fails = both(is_run, either(when.fails, both(when.truthy, value.fails)))
        is_there = both(is_run, when.truthy, no(fails))
        given = known(Items([(True, value)]))
        return choice([(fails, known(_FAILURE)), (is_there, given), (no(either(fails, is_there)), known([]))]), fails

    def findings(self, rule: CheckRule | None) -> Findings:
        if rule is None:
            return Findings(Items([]), False, False, is_general=True)
        if vars(rule).keys() - _ENCODED:
            raise Unproved("it has a part that the solver does not know")
        scope, is_run = self.scope(rule)
        unrolling = Unrolling(scope, rule.loops)
        if not unrolling.is_whole:
            raise Unproved("it is too large for the solver")
        cells, failures, errors = [], [], []
        for each in unrolling.rounds:
            reached = both(is_run, each.reached)
            reports, fails, finding = self.round(rule, each)
            cells.append(
                (both(reached, either(reports, fails)), choice([(fails, known(_FAILURE)), (no(fails), finding)]))
            )
            failures.append(both(reached, fails))
            errors.append(both(reached, reports, finding.where(lambda parts: parts["severity"].exactly("error"))))
        trails = [each.trail for each in unrolling.rounds]
        items, fails = Items(cells, unrolling.more, own_trails=trails), any_of(failures)
        return Findings(items, fails, either(fails, *errors), all(stands_for_all(self.world, each) for each in trails))

    def round(self, rule: CheckRule, round: Round) -> tuple[Truth, Truth, Value]:
        """Whether the rule reports, whether it fails, and its finding."""
        if round.scope is None:
            return False, True, Value([])
        scope, fails = _with_lets(round.scope, rule.before_when)
        when = scope.value(rule.when)
        scope, later_fails = _with_lets(scope, rule.after_when)
        require = scope.value(rule.require)
        reports = both(when.truthy, require.falsy)
        fails = either(fails, when.fails, both(when.truthy, either(later_fails, require.fails)))
        if reports is False:
            return False, fails, Value([])
        parts = {
            "severity": scope.value(rule.severity),
            "message": scope.value(rule.message) if rule.message else known(self.backend.says(rule) or rule.id),
            "data": scope.value(rule.data),
            "at": self.place(scope, rule.at) if rule.at else self.token(round.origin),
        }
        for number, (label, place) in enumerate(rule.related):
            parts[f"related {number} {label}"] = self.place(scope, place)
        for number, (place, to) in enumerate(rule.fix):
            parts[f"place {number}"] = self.place(scope, place)
            if to is not None:
                parts[f"to {number}"] = scope.value(to)
        fails = either(fails, both(reports, any_of(part.fails for part in parts.values())))
        return reports, fails, known(Object(parts))

    def place(self, scope: Encoder, node: Node) -> Value:
        """A number that is equal only for the same place."""
        if isinstance(node, tree.If):
            test = scope.value(node.test)
            branches = (test.truthy, node.then), (test.falsy, node.otherwise)
            return choice([(test.fails, test), *((guard, self.place(scope, each)) for guard, each in branches)])
        if isinstance(node, tree.Var) and node.variable in scope.places:
            return self.token(scope.places[node.variable])
        value = scope.value(node)
        if isinstance(node, tree.Get):
            # The field of a view stands for the place that it was read from.
            token = self.token((place_of(scope.value(node.target)), node.key, value.key))
        elif isinstance(node, tree.Slice):
            token = self.token((self.place(scope, node.target).key, *(each.key for each in scope.operands(node))))
        elif isinstance(node, tree.Index):
            token = self.token((place_of(scope.value(node.target)), scope.value(node.index).key))
        else:
            token = self.token(place_of(value))
        return value.then(lambda _: token) if value.fails is not False else token

    def token(self, place: Hashable) -> Value:
        return known(self.world.numbering.setdefault(("place", place), len(self.world.numbering)))


def _with_lets(scope: Encoder, lets: tuple[Binding, ...]) -> tuple[Encoder, Truth]:
    for variable, value in lets:
        scope = scope.binding(variable, scope.value(value))
    return scope, any_of(scope.values[let.variable].fails for let in lets)
