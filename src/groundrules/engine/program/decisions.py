"""Reading a pack's decisions into tables."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from groundrules.documents.values import FrozenDict, Path
from groundrules.engine.language import operators, tree, types
from groundrules.engine.language.narrowing import Scope
from groundrules.engine.language.operators import Mistyped, constant
from groundrules.engine.language.tree import Node, Var, Variable
from groundrules.engine.language.typecheck import INVALID
from groundrules.engine.language.types import Type
from groundrules.engine.program.builder import RESERVED, Context, fitted
from groundrules.engine.program.model import Invariant, Row, Table, Way
from groundrules.engine.python.decisions import TableCompiler
from groundrules.errors import listing, suggest
from groundrules.spec import model

_MOST_NESTED = 20


def read_tables(pack: Context) -> dict[str, Table]:
    """Every decision of a pack. Each is read when first needed, so one may call another in any order."""
    specs, reading = pack.content.spec.decisions, list[str]()

    @cache
    def table(name: str) -> Table:
        if name in reading:
            raise Mistyped(f"the decision `{name}` calls itself", help="a decision cannot be recursive")
        if len(reading) > _MOST_NESTED:
            raise Mistyped(f"decisions call each other past the limit of {_MOST_NESTED} levels")
        reading.append(name)
        read = _Reader(pack, name, specs[name]).table()
        reading.pop()
        return read

    @cache
    def compiled(name: str) -> Callable[..., Any]:
        # To an expression, a verdict is an object like any other.
        return TableCompiler(table(name), lambda rule, out: FrozenDict(rule=rule, out=out)).function()

    def call(name: str, positional: list[Node], named: Mapping[str, Node]) -> Node:
        called = table(name)
        verdict = types.record_of({variable.name: variable.type for variable in called.verdict})
        type = types.array_of(verdict) if called.spec.hit == "all" else verdict
        return tree.Decide(type, name, _arguments(called, positional, named), called, partial(compiled, name))

    pack.decisions = {name: partial(call, name) for name in specs}
    return {name: table(name) for name in specs}


def _arguments(table: Table, positional: list[Node], named: Mapping[str, Node]) -> tuple[Node, ...]:
    given = dict(zip(table.inputs, positional, strict=False))
    needed = {name for name, slot in table.inputs.items() if not slot.optional}
    for name in named:
        if name not in table.inputs:
            raise Mistyped(f"`{table.name}` has no input `{name}`", named[name], suggest(name, table.inputs))
    if len(given) < len(positional) or given.keys() & named.keys() or needed - {*given, *named}:
        raise Mistyped(f"`{table.name}` takes {listing(table.inputs)}")
    given |= named
    return tuple(fitted(given.get(name) or constant(None), slot) for name, slot in table.inputs.items())


class _Reader:
    def __init__(self, pack: Context, name: str, spec: model.DecisionSpec) -> None:
        self.pack, self.name, self.spec = pack, name, spec
        self.path: Path = ("decisions", name)
        self.inputs = pack.slots(spec.inputs, (*self.path, "inputs"), RESERVED)
        self.outputs = pack.slots(spec.outputs, (*self.path, "outputs"))
        self.variables = {name: Variable(name, slot.type) for name, slot in self.inputs.items()}
        self.scopes = [Scope().declaring(*self.variables.values())]
        if spec.symmetric and self.is_symmetric(*spec.symmetric):
            a, b = (self.variables[name] for name in spec.symmetric)
            self.scopes.append(self.scopes[0].naming(a.name, Var(b.type, b)).naming(b.name, Var(a.type, a)))

    def is_symmetric(self, a: str, b: str) -> bool:
        for position, name in enumerate((a, b)):
            if name not in self.inputs:
                self.pack.fault(
                    f"there is no input `{name}`", (*self.path, "symmetric", position), suggest(name, self.inputs)
                )
                return False
        one, other = self.inputs[a], self.inputs[b]
        if a == b or (one.schema.json, one.optional) != (other.schema.json, other.optional):
            self.pack.fault("`symmetric` names two inputs with the same schema", (*self.path, "symmetric"))
            return False
        return True

    def table(self) -> Table:
        spec = self.spec
        rows = [self.row(rule, rule.when, (*self.path, "rules", n)) for n, rule in enumerate(spec.rules)]
        otherwise = self.row(spec.otherwise, None, (*self.path, "otherwise")) if spec.otherwise else None
        every = [*rows, otherwise] if otherwise else rows
        self.pack.check_ids([(row.id, row.path) for row in every])
        # A rule that was cut for its faults may still be named.
        ids: Type = types.STRING if self.pack.faults else types.type_of([row.id for row in every], "schema")
        out = types.record_of({name: slot.type for name, slot in self.outputs.items()})
        verdict = Variable("rule", ids), Variable("out", out)
        scope = Scope().declaring(*verdict, *self.variables.values())
        invariants = [
            self.invariant(each, (*self.path, "invariants", n), scope) for n, each in enumerate(spec.invariants)
        ]
        self.pack.check_ids([(each.id, each.path) for each in invariants])
        return Table(self.name, spec, self.inputs, self.outputs, self.variables, rows, otherwise, verdict, invariants)

    def row(self, rule: model.DecisionRule | model.Otherwise, when: str | None, path: Path) -> Row:
        ways: list[Way] = []
        for scope in self.scopes if when else self.scopes[:1]:
            condition = self.pack.condition(when, (*path, "when"), scope)
            is_computed = "${" in repr(rule.then)
            out = self.out(rule.then, (*path, "then"), scope.assuming(condition) if is_computed else scope)
            if not (ways and _is_mirror(ways[0].when, condition)):
                ways.append(Way(condition, out))
        return Row(rule.id, self.pack.says(rule.says, (*path, "says")), path, tuple(ways))

    def out(self, then: Mapping[str, Any], path: Path, scope: Scope) -> Node:
        unknown = [name for name in then if name not in self.outputs]
        for name in unknown:
            self.pack.fault(f"there is no output `{name}`", (*path, name), suggest(name, self.outputs), key=True)
        values: list[Node] = []
        for name, slot in self.outputs.items():
            try:
                if name not in then and not slot.optional:
                    values.append(INVALID)
                    if not unknown:
                        self.pack.fault(f"the output `{name}` is missing", path)
                    continue
                values.append(fitted(self.pack.value(then.get(name), (*path, name), scope), slot))
            except Mistyped as error:
                values.append(INVALID)
                self.pack.fault(error.message, (*path, name), error.help)
        return operators.dict_of([constant(name) for name in self.outputs], values)

    def invariant(self, spec: model.Invariant, path: Path, scope: Scope) -> Invariant:
        when = self.pack.condition(spec.when, (*path, "when"), scope)
        always = self.pack.condition(spec.always, (*path, "always"), scope.assuming(when))
        return Invariant(spec.id, self.pack.says(spec.says, (*path, "says")), path, when, always)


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
