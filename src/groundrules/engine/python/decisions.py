"""From a typed decision to the Python function that decides."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from groundrules.documents.frozen import FrozenDict, frozen
from groundrules.documents.plain import as_result
from groundrules.engine.language.effects import is_impure
from groundrules.engine.language.operators import constant
from groundrules.engine.language.slots import accept_inputs
from groundrules.engine.language.tree import Const, Get, Logic, Node, Var, walk
from groundrules.engine.program.model import Branch, DecisionRule, TypedDecision
from groundrules.engine.python.dispatch import build_indexes
from groundrules.engine.python.expressions import Compiler, Decisions, indented
from groundrules.engine.python.fast_validation import FastValidation
from groundrules.engine.python.runtime import cause
from groundrules.errors import InputError, listing

_MOST_RULES_IN_LINE = 24
_MISSING = object()

Verdicts = Callable[[DecisionRule], Callable[[Any], Any]]
"""For a rule, a function that makes its verdict from its outputs."""


class DecisionCompiler(Compiler):
    def __init__(self, decision: TypedDecision, decisions: Decisions, verdict: Verdicts | None) -> None:
        super().__init__(decisions)
        self.decision, self.verdict = decision, verdict
        """Without `verdict`, it is for another expression, and gives an object whose numbers keep all their digits."""
        self.parameters = ", ".join(map(self.name, decision.variables.values()))

    def function(self) -> Callable[..., Any]:
        """Takes valid inputs, in order."""
        return self.define(self.parameters, [], self.body)

    def entry(self) -> Callable[..., Any]:
        """Takes any inputs, by name. What the fast tests do not vouch for goes to the real validator."""
        decision, fast = self.decision, FastValidation(self)
        names = {self.name(variable): name for name, variable in decision.variables.items()}
        tests = [fast.type(each.type, self.name(each), Var(each.type, each)) for each in decision.variables.values()]

        def validated(others: dict[str, Any], *values: Any) -> list[Any]:
            given = zip(decision.inputs, values, strict=True)
            return accept_inputs(
                decision.inputs, {name: value for name, value in given if value is not _MISSING} | others
            )

        loaded, self.loaded = self.loaded, {}
        reloads = [f"{local} = {self.value(node)}" for node, local in loaded.items() if isinstance(node, Get)]
        self.loaded = loaded
        preamble = [
            "try:",
            f" is_vouched = True if {' and '.join(['not others', *tests])} else False",
            "except (KeyError, TypeError):",
            " is_vouched = False",
            "if not is_vouched:",
            *indented([f"[{self.parameters}] = {self.apply(validated, 'others', *names)}", *reloads]),
        ]
        parameters = ["*", *names, "**others"] if names else ["**others"]
        function = self.define(", ".join(parameters), preamble, self.body)
        function.__kwdefaults__ = {name: None if slot.optional else _MISSING for name, slot in decision.inputs.items()}
        return _renamed(function, names)

    def define(self, parameters: str, preamble: list[str], body: Callable[[], list[str]]) -> Callable[..., Any]:
        with self.frame(list(self.decision.variables.values())) as frame:
            lines = body()
        lines = [f"def decide({parameters}):", *indented([*preamble, *frame.declarations(), *lines])]
        function: Callable[..., Any] = self.build(lines, "decide")
        return function

    def body(self) -> list[str]:
        decision = self.decision
        is_first = decision.hit == "first"
        on_hit = "return {}" if is_first else "hits.append({})"
        lines = [] if is_first else ["hits = []"]
        if len(decision.rules) <= _MOST_RULES_IN_LINE:
            lines += self.in_line(on_hit)
        else:
            lines += self.dispatch(on_hit)
        if decision.hit == "unique":
            lines += ["if len(hits) == 1:", " return hits[0]", "if hits:"]
            lines.append(f" raise {self.apply(partial(_overlap, decision.name), 'hits')}")
        if decision.hit == "all":
            otherwise = self.rule(decision.otherwise, on_hit) if decision.otherwise else ["pass"]
            return [*lines, "if not hits:", *indented(otherwise), "return hits"]
        if decision.otherwise:
            return [*lines, *self.rule(decision.otherwise, "return {}")]
        return [*lines, f"raise {self.apply(partial(gap_error, decision.name))}"]

    def in_line(self, on_hit: str) -> list[str]:
        """Every rule in turn. Neighbours that open with the same test make it once."""
        lines = []
        for opening, neighbours in groupby(self.decision.rules, _opening_test):
            rules = list(neighbours)
            if opening is None or len(rules) == 1:
                lines += [line for rule in rules for line in self.rule(rule, on_hit)]
            else:
                lines += self.attempt(rules[0], [f"is_open = {self.value(opening)}"])
                rests = [line for rule in rules for line in self.rule(_past_opening(rule), on_hit)]
                lines += ["if is_open:", *indented(rests)]
        return lines

    def rule(self, rule: DecisionRule, on_hit: str) -> list[str]:
        lines = []
        for number, (when, out) in enumerate(rule.branches):
            verdict = self.verdict_of(rule, out)
            lines += [f"{'elif' if number else 'if'} {self.value(when)}:", f" {on_hit.format(verdict)}"]
        return self.attempt(rule, lines)

    def attempt(self, rule: DecisionRule, lines: list[str]) -> list[str]:
        failure = self.apply(_failure, self.constant(self.decision.name), self.constant(rule.id), "error")
        return ["try:", *indented(lines), "except Exception as error:", f" raise {failure} from error"]

    def verdict_of(self, rule: DecisionRule, out: Node) -> str:
        if self.verdict is None:
            if isinstance(out, Const):
                return self.constant(FrozenDict(rule=rule.id, out=out.value))
            return f"{{'rule': {self.constant(rule.id)}, 'out': {self.value(out)}}}"
        if isinstance(out, Const):
            return self.constant(self.verdict(rule)(frozen(as_result(out.value))))
        return self.apply(self.verdict(rule), self.result(out))

    def dispatch(self, on_hit: str) -> list[str]:
        """Try only the rules that the indexes offer. Each is a function, compiled when first tried."""
        decision = self.decision
        indexes = build_indexes([[branch.when for branch in rule.branches] for rule in decision.rules])
        if list(indexes) == [()]:
            return self.in_line(on_hit)
        lookups = [
            f"{self.constant(index)}.get(({''.join(f'{self.value(field)}, ' for field in fields)}), ())"
            for fields, index in indexes.items()
        ]
        merged = self.apply(sorted, f"{{{', '.join(f'*{lookup}' for lookup in lookups)}}}")
        rules = _Lazy(partial(_rule_function, decision, self.decisions, self.verdict))
        return [
            f"for position in {lookups[0] if len(lookups) == 1 else merged}:",
            f" if (hit := {self.constant(rules)}[position]({self.parameters})) is not None:",
            f"  {on_hit.format('hit')}",
        ]


def _operands(condition: Node) -> tuple[Node, ...]:
    return condition.operands if isinstance(condition, Logic) and condition.operator == "and" else (condition,)


def _opening_test(rule: DecisionRule) -> Node | None:
    first = _operands(rule.branches[0].when)[0]
    return first if len(rule.branches) == 1 and not any(map(is_impure, walk(first))) else None


def _past_opening(rule: DecisionRule) -> DecisionRule:
    [(when, out)] = rule.branches
    rest = _operands(when)[1:]
    return replace(rule, branches=(Branch(Logic(when.type, "and", rest) if rest else constant(True), out),))


def _rule_function(
    decision: TypedDecision, decisions: Decisions, verdict: Verdicts | None, position: int
) -> Callable[..., Any]:
    compiler = DecisionCompiler(decision, decisions, verdict)
    return compiler.define(compiler.parameters, [], partial(compiler.rule, decision.rules[position], "return {}"))


class _Lazy(dict[int, Callable[..., Any]]):
    def __init__(self, make: Callable[[int], Callable[..., Any]]) -> None:
        self.make = make

    def __missing__(self, position: int) -> Callable[..., Any]:
        self[position] = self.make(position)
        return self[position]


def _renamed(function: Callable[..., Any], names: Mapping[str, str]) -> Callable[..., Any]:
    """Give parameters their real names once the code is compiled, when a name can no longer mean anything."""

    def renamed(variables: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(names.get(variable, f".{variable}") for variable in variables)

    code = function.__code__
    function.__code__ = code.replace(co_varnames=renamed(code.co_varnames), co_cellvars=renamed(code.co_cellvars))
    return function


def _failure(decision: str, rule: str, error: Exception) -> InputError:
    return InputError(f"the rule `{rule}` of `{decision}` failed: {cause(error)}", rule=rule)


def gap_error(decision: str) -> InputError:
    return InputError(f"no rule of `{decision}` holds for this input, and it has no `otherwise`")


def _overlap(decision: str, hits: list[Any]) -> InputError:
    rules = [hit["rule"] if isinstance(hit, dict) else hit.rule for hit in hits]
    return InputError(f"the rules {listing(rules)} all hold for this input, and `{decision}` is `unique`")
