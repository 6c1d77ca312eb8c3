"""Reading a pack's prompts. Their templates are checked in `prompts/`, which needs Jinja."""

from collections.abc import Mapping
from typing import Any

from groundrules.documents.frozen import FrozenDict
from groundrules.documents.values import Path
from groundrules.engine.language.narrowing import Scope
from groundrules.engine.language.schema_types import schema_type
from groundrules.engine.language.slots import Slot, accept_inputs
from groundrules.engine.language.tree import Variable
from groundrules.engine.program.builder import RESERVED, Builder
from groundrules.engine.program.lets import Lets
from groundrules.engine.program.model import Binding, Program, Right, TypedCheck, TypedPrompt
from groundrules.errors import InputError, suggest
from groundrules.schemas.bundles import all_of
from groundrules.schemas.validator import Schema

_TAKEN = (*RESERVED, "pack", "decisions", "checks", "schemas")


def read_prompt(
    builder: Builder, name: str, checks: Mapping[str, TypedCheck], borrowed: Mapping[str, Program]
) -> TypedPrompt:
    path: Path = ("prompts", name)
    content, spec = builder.content, builder.content.spec.prompts[name]
    inputs = builder.slots(spec.inputs, (*path, "inputs"), _TAKEN)
    if spec.system is None and spec.user is None:
        builder.fault("a prompt needs a `system` or a `user` template", path)
    known = {f"{pack}:{key}": (pack, check) for pack, other in borrowed.items() for key, check in other.checks.items()}
    for prefix in "", *(f"{pack}:" for pack in content.lineage):
        known |= {prefix + key: ("", check) for key, check in checks.items()}
    reply, schemas = [], []
    for position, judge in enumerate(spec.reply):
        if judge in known:
            lender, check = known[judge]
            reply.append((lender, check.name))
            schemas.append(check.schema.json)
            for needed, slot in check.inputs.items():
                if needed not in inputs and not slot.optional:
                    message = f"the check `{judge}` needs the input `{needed}`, which this prompt does not take"
                    builder.fault(message, (*path, "reply", position))
        elif judge not in builder.symbols.broken:
            builder.fault(f"unknown check `{judge}`", (*path, "reply", position), suggest(judge, known))
    roles = [role for role in ("system", "user") if (*path, role) in content.templates]
    templates = FrozenDict({role: content.templates[*path, role] for role in roles})
    variables = tuple(Variable(key, slot.type) for key, slot in inputs.items())
    # While a check is unknown, so is the type of the answer.
    right = _read_right(builder, name, variables, schemas) if len(reply) == len(spec.reply) else None
    _vet_exchanges(builder, name, inputs)
    return TypedPrompt(name, inputs, variables, _read_lets(builder, name, variables), templates, tuple(reply), right)


def _read_lets(builder: Builder, name: str, inputs: tuple[Variable, ...]) -> tuple[Binding, ...]:
    path, written = ("prompts", name, "let"), builder.content.spec.prompts[name].let
    for taken in written.keys() & {*_TAKEN, "sample"} - {*RESERVED}:
        builder.fault(f"the name `{taken}` is taken", (*path, taken), key=True)
    lets = Lets(builder, written, path, Scope().declaring(*inputs))
    bindings = lets.read(written)
    # An expression needs no binding for a constant or a path, but a template does.
    bound = {variable.name for variable, _ in bindings}
    others = {key: lets.scope.names[key] for key in written if key not in bound}
    return (*bindings, *(Binding(Variable(key, value.type), value) for key, value in others.items()))


def _vet_exchanges(builder: Builder, name: str, inputs: Mapping[str, Slot]) -> None:
    """Their replies are for `test` to judge, since running checks would slow every load."""
    path, spec = ("prompts", name), builder.content.spec.prompts[name]
    if spec.sample and "sample" in inputs:
        builder.fault("the name `sample` is taken, in a prompt with `sample`", (*path, "inputs", "sample"), key=True)
    if spec.turns and spec.user is None:
        builder.fault("`turns` needs a `user` template, to show the inputs of each", (*path, "turns"), key=True)
    for position, turn in enumerate(spec.turns):
        if not spec.reply and not (isinstance(turn.reply, str) and turn.reply.strip()):
            builder.fault("a prompt with no `reply` is answered with text", (*path, "turns", position, "reply"))
        try:
            accept_inputs(inputs, turn.given)
        except InputError as error:
            builder.fault(str(error), (*path, "turns", position, "given", *error.path))


def _read_right(builder: Builder, name: str, inputs: tuple[Variable, ...], schemas: list[Any]) -> Right | None:
    path, spec = ("prompts", name), builder.content.spec.prompts[name]
    if spec.right is None:
        if spec.expected is not None:
            builder.fault("`expected` needs `right`, which says how an answer is compared with it", (*path, "expected"))
        return None
    for taken in ("doc", "expected"):
        if taken in spec.inputs:
            builder.fault(f"the name `{taken}` is taken, in a prompt with `right`", (*path, "inputs", taken), key=True)
    answer = Schema(all_of(schemas) if schemas else {"type": "string"})
    expected = answer if spec.expected is None else builder.schema((*path, "expected"))
    variables = (Variable("doc", schema_type(answer.json)), Variable("expected", schema_type(expected.json)), *inputs)
    return Right(builder.condition(spec.right, (*path, "right"), Scope().declaring(*variables)), variables, expected)
