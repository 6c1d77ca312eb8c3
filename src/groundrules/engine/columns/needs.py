"""Which rows a check needs, where its artifact is the list of them all. This is worked out without Polars.

Run on those rows alone, the check says just what it would say of the whole list. Wherever it reads the list, the rows
that matter there are needed: those that may break a rule, pass a filter or share a key with another row. A `sum` or a
`len` needs no rows, only what the others would have added.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from groundrules.engine.language import tree
from groundrules.engine.language.tree import Loop, Node, Variable
from groundrules.engine.language.types import BOOLEAN, NUMBER
from groundrules.engine.program.model import Binding, CheckRule, SummaryEntry, TypedCheck
from groundrules.engine.program.reads import follows_sequences
from groundrules.functions.hints import Key

_ALWAYS, _NEVER = tree.Const(BOOLEAN, True), tree.Const(BOOLEAN, False)


class Need(NamedTuple):
    """The rows for which a condition holds, at some turn of some loops. The first loop is over the rows."""

    loops: tuple[Loop, ...]
    condition: Node


class Total(NamedTuple):
    function: str
    loops: tuple[Loop, ...]
    element: Node
    rest: Variable
    """Stands for what the rows that were not picked add to it."""


class ListNeeds:
    def __init__(self, check: TypedCheck) -> None:
        self.original = check
        self.lists: dict[Variable, tuple[tuple[Loop, ...], Node] | None] = {check.doc: None}
        """The names of lists that have items for each row on its own, with how each is made."""
        self.needs: list[Need] = []
        self.totals: list[Total] = []
        self.pairings: list[tuple[Key, ...]] = []
        self.constants: list[Binding] = []
        lets = tuple(map(self._let, check.lets))
        rules = tuple(map(self._rule, check.rules))
        summary = {key: SummaryEntry(*map(self._read, entry)) for key, entry in check.summary.items()}
        variables = {**check.variables, **{f"rest {n}": total.rest for n, total in enumerate(self.totals)}}
        self.check = replace(check, lets=lets, rules=rules, summary=summary, variables=variables)
        """What to run on the picked rows. After its own inputs it takes the rest of each total."""

    @property
    def is_every_row(self) -> bool:
        """Or nearly: a log that is followed from event to event may be filtered, but only of what is no event."""
        if follows_sequences(self.original):
            return True
        return any(need.condition is _ALWAYS and not any(loop.conditions for loop in need.loops) for need in self.needs)

    def _let(self, binding: Binding) -> Binding:
        own, element = looping_over(binding.value)
        if (loops := self._over_rows(own)) is None:
            if tree.free_variables(binding.value) <= {*self.original.variables.values(), *dict(self.constants)}:
                self.constants.append(binding)
            return Binding(binding.variable, self._read(binding.value))
        self.lists[binding.variable] = loops, element
        # Only a row on which the element fails is needed for its own sake.
        self.needs.append(Need(loops, tree.Let(BOOLEAN, Variable("item", element.type), element, _NEVER)))
        return Binding(binding.variable, self._beyond_source(binding.value))

    def _rule(self, rule: CheckRule) -> CheckRule:
        if rule.loops and (loops := self._over_rows(rule.loops)) is not None:
            self.needs.append(Need(loops, breach(rule)))
            own = self._loops_beyond_source(rule.loops)
        else:
            own = tuple(tree.with_nodes(loop, self._read) for loop in rule.loops)
        parts = {name: tree.with_nodes(part, self._read) for name, part in vars(rule).items() if name != "loops"}
        return CheckRule(**parts, loops=own)

    def _over_rows(self, loops: tuple[Loop, ...]) -> tuple[Loop, ...] | None:
        """The same loops, starting from the artifact itself, if they go through it row by row."""
        first, source = loops[0], loops[0].source
        if isinstance(source, tree.Var) and source.variable in self.lists:
            made = self.lists[source.variable]
            if made is None:
                return loops
        elif isinstance(source, tree.Comprehension) and source.key is None and (inner := self._over_rows(source.loops)):
            made = inner, source.element
        else:
            return None
        return (*made[0], first._replace(source=tree.ListOf(source.type, (made[1],))), *loops[1:])

    def _read(self, node: Node) -> Node:
        """Note the rows that an expression needs. Gives it with its totals made whole."""
        if (aggregate := aggregated(node)) and isinstance(node, tree.Call):
            (function, items), (own, element) = aggregate, looping_over(aggregate[1])
            if (loops := self._over_rows(own)) is not None:
                call = replace(node, arguments=(node.arguments[0]._replace(value=self._beyond_source(items)),))
                if function in ("any", "all"):
                    wanted = element if function == "any" else tree.Not(BOOLEAN, element)
                    self.needs.append(Need(loops, wanted))
                    return call
                self.totals.append(total := Total(function, loops, element, Variable("rest", NUMBER)))
                return tree.Arithmetic(node.type, "+", call, tree.Var(NUMBER, total.rest))
        if (keys := self._paired_by(node)) is not None:
            self.pairings.append(keys)
            return node
        if isinstance(node, tree.Var | tree.Comprehension):
            own, element = looping_over(node)
            if (loops := self._over_rows(own)) is not None:
                self.needs.append(Need(loops, _ALWAYS))
                return self._beyond_source(node)
        return tree.with_children(node, self._read)

    def _beyond_source(self, items: Node) -> Node:
        """`_read` for the parts of a list over the rows, other than the rows themselves."""
        if not isinstance(items, tree.Comprehension):
            return items
        return replace(items, loops=self._loops_beyond_source(items.loops), element=self._read(items.element))

    def _loops_beyond_source(self, loops: tuple[Loop, ...]) -> tuple[Loop, ...]:
        first = loops[0]
        conditions = tree.with_nodes(first.conditions, self._read)
        first = first._replace(source=self._beyond_source(first.source), conditions=conditions)
        return (first, *tree.with_nodes(loops[1:], self._read))

    def _paired_by(self, node: Node) -> tuple[Key, ...] | None:
        if not isinstance(node, tree.Call) or node.built_in != "pairs":
            return None
        match [argument.value for argument in node.arguments]:
            case [tree.Var(variable=self.original.doc), tree.Const(value=keys)]:
                # Rows that agree in all the fields agree in those that can be hashed.
                return tuple(filter(_can_be_hashed, keys)) or None
        return None


def _can_be_hashed(key: Key) -> bool:
    return bool(key.field) and (key.conversion is None or key.conversion.kind in ("date-time", "decimal"))


def breach(rule: CheckRule) -> Node:
    """The condition under which a rule makes a finding, at one turn of its loops."""
    unmet = _given(rule.after_when, tree.Not(BOOLEAN, rule.require))
    return _given(rule.before_when, tree.Logic(BOOLEAN, "and", (rule.when, unmet)))


def _given(bindings: Sequence[Binding], body: Node) -> Node:
    for variable, value in reversed(bindings):
        body = tree.Let(body.type, variable, value, body)
    return body


def aggregated(node: Node) -> tuple[str, Node] | None:
    """The name and the list of a call that brings a list down to one value."""
    if isinstance(node, tree.Call) and node.built_in in ("any", "all", "sum", "len"):
        items = node.arguments[0].value
        if items.type.kinds == {"array"}:
            return node.built_in, items
    return None


def looping_over(items: Node) -> tuple[tuple[Loop, ...], Node]:
    """Any list as loops and an element."""
    if isinstance(items, tree.Comprehension) and items.key is None:
        return items.loops, items.element
    item = Variable("item", items.type.item)
    return (Loop(item, items, ()),), tree.Var(item.type, item)
