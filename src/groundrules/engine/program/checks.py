"""Reading a pack's checks into typed rules."""

import ast
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from groundrules.documents.values import Path
from groundrules.engine.language import tree
from groundrules.engine.language.narrowing import Scope
from groundrules.engine.language.operators import Mistyped, constant
from groundrules.engine.language.schema_types import schema_type
from groundrules.engine.language.slots import Slot
from groundrules.engine.language.tree import Loop, Node, Variable
from groundrules.engine.language.typecheck import INVALID, Checker
from groundrules.engine.language.types import STRING, Type
from groundrules.engine.program.builder import RESERVED, Context, fitted
from groundrules.engine.run.places import has_place
from groundrules.errors import Fault
from groundrules.schemas.validator import Schema
from groundrules.spec import model

_SEVERITY = Slot("severity", Schema({"enum": list(model.SEVERITIES)}), optional=False)
_MOST_PARTS = 50_000
_OUR_RULES = ("schema", "syntax", "enum_case")


class Binding(NamedTuple):
    variable: Variable
    value: Node


class Step(NamedTuple):
    """A step of a fix: a place, and its new value or `None` to remove it."""

    place: Node
    to: Node | None


class Total(NamedTuple):
    """An entry of the summary."""

    when: Node
    value: Node


@dataclass(frozen=True)
class Test:
    """A rule of a check."""

    id: str
    says: str | None
    path: Path
    loops: tuple[Loop, ...]
    before_when: list[Binding]
    when: Node
    after_when: list[Binding]
    require: Node
    at: Node | None
    severity: Node
    message: Node
    data: Node
    fix: list[Step]


@dataclass(frozen=True)
class Checklist:
    name: str
    spec: model.CheckSpec
    schema: Schema
    inputs: dict[str, Slot]
    doc: Variable
    variables: dict[str, Variable]
    lets: list[Binding]
    tests: list[Test]
    summary: dict[str, Total]


def read_check(pack: Context, name: str, spec: model.CheckSpec) -> Checklist:
    path: Path = ("checks", name)
    schema = pack.schema((*path, "schema"))
    inputs = pack.slots(spec.inputs, (*path, "inputs"), (*RESERVED, "doc"))
    doc, variables = (
        Variable("doc", schema_type(schema.json)),
        {key: Variable(key, slot.type) for key, slot in inputs.items()},
    )
    lets, scope = _lets(pack, spec.let, (*path, "let"), Scope().declaring(doc, *variables.values()))
    read = (_test(pack, rule, (*path, "rules", number), scope) for number, rule in enumerate(spec.rules))
    tests = [test for test in read if test]
    pack.check_ids([(test.id, test.path) for test in tests])
    summary = {}
    for key, entry in spec.summary.items():
        when = pack.condition(entry.when, (*path, "summary", key, "when"), scope)
        value = pack.expression(entry.value, (*path, "summary", key, "value"), scope.assuming(when))
        summary[key] = Total(when, value)
    return Checklist(name, spec, schema, inputs, doc, variables, lets, tests, summary)


def _lets(pack: Context, written: Mapping[str, str], path: Path, scope: Scope) -> tuple[list[Binding], Scope]:
    bindings = []
    for name, text in written.items():
        if name in scope.names or name in RESERVED:
            pack.fault(f"the name `{name}` is taken", (*path, name), key=True)
        value = pack.expression(text, (*path, name), scope)
        if not getattr(value, "label", None) and _parts(value.type, {}) > _MOST_PARTS:
            pack.fault(f"this value is built of more than the limit of {_MOST_PARTS:,} parts", (*path, name))
            value = INVALID
        if tree.is_path(value) or isinstance(value, tree.Const):
            # Another name for the same thing, so it keeps its place and its guards.
            scope = scope.naming(name, value)
        else:
            bindings.append(Binding(Variable(name, value.type), value))
            scope = scope.declaring(bindings[-1].variable)
    return bindings, scope


def _parts(type: Type, counted: dict[int, int]) -> int:
    """How many values the lists and objects that expressions wrote out come to. Each `let` can double them."""
    if id(type) not in counted:
        counted[id(type)] = 1
        inner = [each for array in type.arrays for each in array.shape or ()]
        inner += [each for record in type.records if record.is_derived for each in record.fields.values()]
        counted[id(type)] += sum(_parts(each, counted) for each in inner)
    return counted[id(type)]


def _needed_by(pack: Context, text: str | None, lets: Mapping[str, str]) -> set[str]:
    """The lets that an expression needs, directly or through others."""

    def names(text: str) -> Iterable[str]:
        with suppress(Fault):
            return [node.id for node in ast.walk(pack.code(text, ()).parse()) if isinstance(node, ast.Name)]
        return lets

    needed = set(names(text)) if text and lets else set()
    for name in reversed(list(lets)):
        if name in needed:
            needed.update(names(lets[name]))
    return needed


def _test(pack: Context, rule: model.CheckRule, path: Path, scope: Scope) -> Test | None:
    if rule.id in _OUR_RULES:
        pack.fault(f"the id `{rule.id}` is taken, for findings about an artifact's form", (*path, "id"))
    loops: tuple[Loop, ...] = ()
    if rule.each is not None:
        each = Checker(pack, pack.code(rule.each, (*path, "each"), lead="0 for ")).each(scope)
        if each is None:
            return None
        loops, scope = each
    # Only the lets that `when` needs come before it. The others are under its guards.
    early = _needed_by(pack, rule.when, rule.let)
    before, scope = _lets(pack, {k: v for k, v in rule.let.items() if k in early}, (*path, "let"), scope)
    when = pack.condition(rule.when, (*path, "when"), scope)
    after, scope = _lets(
        pack, {k: v for k, v in rule.let.items() if k not in early}, (*path, "let"), scope.assuming(when)
    )
    require = constant(False) if rule.require is None else pack.condition(rule.require, (*path, "require"), scope)
    scope = scope.assuming(require, False)
    says = pack.says(rule.says, (*path, "says"))
    try:
        severity = fitted(pack.value(rule.severity, (*path, "severity"), scope), _SEVERITY)
    except Mistyped as error:
        pack.fault(error.message, (*path, "severity"), error.help)
        severity = INVALID
    message = constant(says or rule.id)
    return Test(
        rule.id,
        says,
        path,
        loops,
        before,
        when,
        after,
        require,
        None if rule.at is None else _place(pack, rule.at, (*path, "at"), scope, loops),
        severity,
        _text(pack.value(rule.message.strip(), (*path, "message"), scope)) if rule.message else message,
        pack.value(rule.data, (*path, "data"), scope),
        [_step(pack, step, (*path, "fix", number), scope, loops) for number, step in enumerate(rule.fix)],
    )


def _text(node: Node) -> Node:
    return node if node.type.kinds == {"string"} else tree.Text(STRING, (node,))


def _place(pack: Context, text: str, path: Path, scope: Scope, loops: tuple[Loop, ...]) -> Node:
    node = pack.expression(text, path, scope)
    if not has_place(node, loops):
        help = "name an object or a field of one, or an item of a list that `each` goes straight through"
        pack.fault(f"`{text.strip()}` is not a place in `doc`", path, help)
    return node


def _step(pack: Context, step: model.FixStep, path: Path, scope: Scope, loops: tuple[Loop, ...]) -> Step:
    if step.set is not None and step.model_fields_set == {"set", "to"}:
        return Step(_place(pack, step.set, (*path, "set"), scope, loops), pack.value(step.to, (*path, "to"), scope))
    if step.remove is not None and step.model_fields_set == {"remove"}:
        return Step(_place(pack, step.remove, (*path, "remove"), scope, loops), None)
    pack.fault("a step of a fix is `{set: PLACE, to: VALUE}` or `{remove: PLACE}`", path)
    return Step(INVALID, None)
