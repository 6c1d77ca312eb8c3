"""Reading a pack's checks into typed rules."""

from groundrules.documents.frozen import FrozenDict
from groundrules.documents.values import Path
from groundrules.engine.language import tree
from groundrules.engine.language.faults import Mistyped
from groundrules.engine.language.narrowing import Scope
from groundrules.engine.language.operators import constant
from groundrules.engine.language.schema_types import schema_type
from groundrules.engine.language.slots import Slot
from groundrules.engine.language.symbols import INVALID
from groundrules.engine.language.tree import Loop, Node, Variable
from groundrules.engine.language.types import STRING
from groundrules.engine.program.builder import RESERVED, Builder, fitted
from groundrules.engine.program.lets import Lets
from groundrules.engine.program.model import CheckRule, FixStep, RelatedPlace, SummaryEntry, TypedCheck
from groundrules.engine.program.places import has_place
from groundrules.engine.program.views import read_names
from groundrules.schemas.validator import Schema
from groundrules.spec import model

_SEVERITY = Slot("severity", Schema({"enum": list(model.SEVERITIES)}), optional=False)
_OUR_RULES = ("schema", "syntax", "enum_case")


def read_check(builder: Builder, name: str, spec: model.CheckSpec) -> TypedCheck:
    path: Path = ("checks", name)
    schema = builder.schema((*path, "schema"))
    doc = Variable("doc", schema_type(schema.json))
    inputs = builder.slots(spec.inputs, (*path, "inputs"), (*RESERVED, "doc"))
    variables = FrozenDict({key: Variable(key, slot.type) for key, slot in inputs.items()})
    lets, scope = read_names(builder, spec, path, Scope().declaring(doc, *variables.values()))
    read = (_rule(builder, rule, (*path, "rules", number), scope) for number, rule in enumerate(spec.rules))
    rules = tuple(filter(None, read))
    builder.check_ids(rules)
    summary = {key: _entry(builder, entry, (*path, "summary", key), scope) for key, entry in spec.summary.items()}
    return TypedCheck(name, schema, spec.by_row, doc, inputs, variables, lets, rules, FrozenDict(summary))


def _entry(builder: Builder, entry: model.Conditional, path: Path, scope: Scope) -> SummaryEntry:
    when = builder.condition(entry.when, (*path, "when"), scope)
    return SummaryEntry(when, builder.expression(entry.value, (*path, "value"), scope.assuming(when)))


def _rule(builder: Builder, rule: model.CheckRule, path: Path, scope: Scope) -> CheckRule | None:
    if rule.id in _OUR_RULES:
        builder.fault(f"the id `{rule.id}` is taken, for findings about an artifact's form", (*path, "id"))
    loops: tuple[Loop, ...] = ()
    if rule.each is not None:
        if (each := builder.each(rule.each, (*path, "each"), scope)) is None:
            return None
        loops, scope = each
    lets = Lets(builder, rule.let, (*path, "let"), scope)
    before, when, after = lets.around(rule.when, (*path, "when"))
    scope = lets.scope.assuming(when)
    require = constant(False) if rule.require is None else builder.condition(rule.require, (*path, "require"), scope)
    scope = scope.assuming(require, False)
    return CheckRule(
        id=rule.id,
        says=builder.says(rule.says, path),
        path=path,
        loops=loops,
        before_when=before,
        when=when,
        after_when=after,
        require=require,
        at=None if rule.at is None else _at(builder, rule.at, (*path, "at"), scope, loops),
        related=tuple(
            RelatedPlace(label, _at(builder, text, (*path, "related", label), scope, loops, may_be_none=True))
            for label, text in rule.related.items()
        ),
        severity=_severity(builder, rule.severity, (*path, "severity"), scope),
        message=_text(builder.value(rule.message.strip(), (*path, "message"), scope)) if rule.message else None,
        data=builder.value(rule.data, (*path, "data"), scope),
        fix=tuple(_step(builder, step, (*path, "fix", n), scope, loops) for n, step in enumerate(rule.fix)),
    )


def _severity(builder: Builder, written: str, path: Path, scope: Scope) -> Node:
    try:
        return fitted(builder.value(written, path, scope), _SEVERITY)
    except Mistyped as error:
        builder.fault(error.message, path, error.help)
        return INVALID


def _text(node: Node) -> Node:
    return node if node.type.kinds == {"string"} else tree.Text(STRING, (node,))


def _at(
    builder: Builder, text: str, path: Path, scope: Scope, loops: tuple[Loop, ...], *, may_be_none: bool = False
) -> Node:
    """A finding, unlike a fix, may be at a slice of a string."""
    node = builder.expression(text, path, scope)
    match node:
        case tree.If(then=place, otherwise=tree.Const(value=None)) if may_be_none and has_place(place, loops):
            return node
    if isinstance(node, tree.Slice) and node.type.kinds == {"string"} and has_place(node.target, loops):
        return node
    return _placed(builder, node, text, path, loops)


def _place(builder: Builder, text: str, path: Path, scope: Scope, loops: tuple[Loop, ...]) -> Node:
    return _placed(builder, builder.expression(text, path, scope), text, path, loops)


def _placed(builder: Builder, node: Node, text: str, path: Path, loops: tuple[Loop, ...]) -> Node:
    if not has_place(node, loops):
        help = "name an object or a field of one, or an item of a list that `each` goes straight through"
        builder.fault(f"`{text.strip()}` is not a place in `doc`", path, help)
    return node


def _step(builder: Builder, step: model.FixStep, path: Path, scope: Scope, loops: tuple[Loop, ...]) -> FixStep:
    if step.set is not None and step.model_fields_set == {"set", "to"}:
        return FixStep(
            _place(builder, step.set, (*path, "set"), scope, loops), builder.value(step.to, (*path, "to"), scope)
        )
    if step.remove is not None and step.model_fields_set == {"remove"}:
        return FixStep(_place(builder, step.remove, (*path, "remove"), scope, loops), None)
    builder.fault("a step of a fix is `{set: PLACE, to: VALUE}` or `{remove: PLACE}`", path)
    return FixStep(INVALID, None)
