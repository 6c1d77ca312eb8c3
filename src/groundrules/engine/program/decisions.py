"""Reading a pack's decisions into typed rules."""

from collections.abc import Mapping
from typing import Any

from groundrules.documents.frozen import FrozenDict
from groundrules.documents.values import Path
from groundrules.engine.language import operators, tree, types
from groundrules.engine.language.faults import Mistyped
from groundrules.engine.language.narrowing import Scope
from groundrules.engine.language.operators import constant
from groundrules.engine.language.symbols import INVALID
from groundrules.engine.language.tree import Node, Var, Variable
from groundrules.engine.program.builder import RESERVED, Builder, fitted
from groundrules.engine.program.lets import Lets
from groundrules.engine.program.model import Branch, DecisionRule, Invariant, TypedDecision
from groundrules.errors import listing, suggest
from groundrules.spec import model

_MOST_NESTED = 20


class Decisions:
    """Each decision is read when it is first needed, so one may call another in any order."""

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.finished: dict[str, TypedDecision] = {}
        self.reading: list[str] = []

    def read(self, name: str) -> TypedDecision:
        if name in self.finished:
            return self.finished[name]
        if name in self.reading:
            raise Mistyped(f"the decision `{name}` calls itself", help="a decision cannot be recursive")
        if len(self.reading) > _MOST_NESTED:
            raise Mistyped(f"decisions call each other past the limit of {_MOST_NESTED} levels")
        self.reading.append(name)
        self.finished[name] = _Reader(self.builder, name).decision()
        self.reading.pop()
        return self.finished[name]

    def call(self, name: str, positional: list[Node], named: Mapping[str, Node]) -> Node:
        called = self.read(name)
        verdict = types.record_of({variable.name: variable.type for variable in called.verdict})
        type = types.array_of(verdict) if called.hit == "all" else verdict
        return tree.Decide(type, name, _arguments(called, positional, named), called.calls_user_function)


def _arguments(decision: TypedDecision, positional: list[Node], named: Mapping[str, Node]) -> tuple[Node, ...]:
    given = dict(zip(decision.inputs, positional, strict=False))
    needed = {name for name, slot in decision.inputs.items() if not slot.optional}
    for name in named:
        if name not in decision.inputs:
            raise Mistyped(f"`{decision.name}` has no input `{name}`", named[name], suggest(name, decision.inputs))
    if len(given) < len(positional) or given.keys() & named.keys() or needed - {*given, *named}:
        raise Mistyped(f"`{decision.name}` takes {listing(decision.inputs)}")
    given |= named
    return tuple(fitted(given.get(name) or constant(None), slot) for name, slot in decision.inputs.items())


class _Reader:
    def __init__(self, builder: Builder, name: str) -> None:
        self.builder, self.name, self.spec = builder, name, builder.content.spec.decisions[name]
        self.path: Path = ("decisions", name)
        self.inputs = builder.slots(self.spec.inputs, (*self.path, "inputs"), RESERVED)
        self.outputs = builder.slots(self.spec.outputs, (*self.path, "outputs"))
        self.output_names: list[Node] = [constant(name) for name in self.outputs]
        self.variables = FrozenDict({name: Variable(name, slot.type) for name, slot in self.inputs.items()})
        scopes = [Scope().declaring(*self.variables.values())]
        if self.spec.symmetric and self.is_symmetric(*self.spec.symmetric):
            a, b = (self.variables[name] for name in self.spec.symmetric)
            scopes.append(scopes[0].naming(a.name, Var(b.type, b)).naming(b.name, Var(a.type, a)))
        self.scopes = [self.with_lets(scope) for scope in scopes]
        """What names mean, for each way round."""

    def with_lets(self, scope: Scope) -> Scope:
        lets = Lets(self.builder, self.spec.let, (*self.path, "let"), scope, is_lazy=True)
        lets.read(self.spec.let)
        return lets.scope

    def is_symmetric(self, a: str, b: str) -> bool:
        for position, name in enumerate((a, b)):
            if name not in self.inputs:
                self.builder.fault(
                    f"there is no input `{name}`", (*self.path, "symmetric", position), suggest(name, self.inputs)
                )
                return False
        one, other = self.inputs[a], self.inputs[b]
        if a == b or (one.schema.json, one.optional) != (other.schema.json, other.optional):
            self.builder.fault("`symmetric` names two inputs with the same schema", (*self.path, "symmetric"))
            return False
        return True

    def decision(self) -> TypedDecision:
        spec, path = self.spec, self.path
        rules = tuple(self.rule(rule, (*path, "rules", n)) for n, rule in enumerate(spec.rules))
        otherwise = self.otherwise(spec.otherwise, (*path, "otherwise")) if spec.otherwise else None
        every = [*rules, otherwise] if otherwise else rules
        self.builder.check_ids(every)
        # A rule that was cut for its faults may still be named.
        ids = types.STRING if self.builder.faults else types.type_of([rule.id for rule in every], "schema")
        out = types.record_of({name: slot.type for name, slot in self.outputs.items()})
        verdict = Variable("rule", ids), Variable("out", out)
        scope = Scope({**Scope().declaring(*verdict).names, **self.scopes[0].names})
        invariants = tuple(
            self.invariant(each, (*path, "invariants", n), scope) for n, each in enumerate(spec.invariants)
        )
        self.builder.check_ids(invariants)
        return TypedDecision(
            self.name, spec.hit, self.inputs, self.outputs, self.variables, rules, otherwise, verdict, invariants
        )

    def rule(self, rule: model.DecisionRule, path: Path) -> DecisionRule:
        branches: list[Branch] = []
        for scope in self.scopes if rule.when else self.scopes[:1]:
            lets = Lets(self.builder, rule.let, (*path, "let"), scope, is_lazy=True)
            when = lets.around(rule.when, (*path, "when")).when
            # Working out what `when` shows takes time, and constant outputs have no use for it.
            is_computed = "${" in repr(rule.then)
            out = self.out(rule.then, (*path, "then"), lets.scope.assuming(when) if is_computed else scope)
            if not (branches and _is_mirror(branches[0].when, when)):
                branches.append(Branch(when, out))
        return DecisionRule(rule.id, self.builder.says(rule.says, path), path, tuple(branches))

    def otherwise(self, rule: model.Otherwise, path: Path) -> DecisionRule:
        branch = Branch(constant(True), self.out(rule.then, (*path, "then"), self.scopes[0]))
        return DecisionRule(rule.id, self.builder.says(rule.says, path), path, (branch,))

    def out(self, then: Mapping[str, Any], path: Path, scope: Scope) -> Node:
        unknown = [name for name in then if name not in self.outputs]
        for name in unknown:
            self.builder.fault(f"there is no output `{name}`", (*path, name), suggest(name, self.outputs), key=True)
        values: list[Node] = []
        for name, slot in self.outputs.items():
            try:
                if name not in then and not slot.optional:
                    values.append(INVALID)
                    if not unknown:
                        self.builder.fault(f"the output `{name}` is missing", path)
                    continue
                values.append(fitted(self.builder.value(then.get(name), (*path, name), scope), slot))
            except Mistyped as error:
                values.append(INVALID)
                self.builder.fault(error.message, (*path, name), error.help)
        return operators.dict_of(self.output_names, values)

    def invariant(self, spec: model.Invariant, path: Path, scope: Scope) -> Invariant:
        when = self.builder.condition(spec.when, (*path, "when"), scope)
        always = self.builder.condition(spec.always, (*path, "always"), scope.assuming(when))
        return Invariant(spec.id, self.builder.says(spec.says, path), path, when, always)


def _is_mirror(one: Node, other: Node) -> bool:
    """Whether a condition says the same both ways round, so that trying it twice is wasted."""
    match one, other:
        case tree.Not(operand=inner), tree.Not(operand=other_inner):
            return _is_mirror(inner, other_inner)
        case tree.Compare(operator="=="), tree.Compare(operator="=="):
            return one == other or (one.left, one.right) == (other.right, other.left)
        case tree.Logic(operator="and"), tree.Logic(operator="and"):
            ours, theirs = tree.conjuncts(one), tree.conjuncts(other)
            return all(any(_is_mirror(each, other) for other in theirs) for each in ours)
    return one == other
