"""Parts of a Program in a form that is equal where they are the same, whatever their variables are called."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from groundrules.documents.values import identity, to_json
from groundrules.engine.language import tree
from groundrules.engine.language.tree import Variable
from groundrules.engine.program.model import Program


def canonical(part: Any, outer: Mapping[Variable, str], called: Callable[[str], Any]) -> Any:
    """`outer` names the variables that come from outside. `called` gives the form of a decision by its name."""
    numbers: dict[Variable, int] = {}

    def form(part: Any) -> Any:
        match part:
            case Variable():
                return outer[part] if part in outer else numbers.setdefault(part, len(numbers))
            case tree.Const():
                return tree.Const, identity(part.value)
            case tree.Named():
                return form(part.value)
            case tree.Call():
                return part.function.name, part.function.is_built_in, form(part.arguments)
            case tree.Convert():
                return part.conversion, form(part.value)
            case tree.Decide():
                return called(part.name), form(part.arguments)
            case tree.Validated():
                return to_json(part.slot.schema.json), form(part.value)
            case list() | tuple():
                return [form(each) for each in part]
            case _ if is_dataclass(part):
                own = (each.name for each in fields(part) if each.compare and each.name not in ("path", "says"))
                return type(part), *(form(getattr(part, name)) for name in own)
        return part

    return form(part)


def canonical_right(program: Program, prompt: str) -> Any:
    if (right := program.prompts[prompt].right) is None:
        return None
    names = {variable: variable.name for variable in right.variables}
    return canonical(right.holds, names, lambda called: canonical_decision(program, called))


def canonical_decision(program: Program, name: str) -> Any:
    decision = program.decisions[name]
    inputs = {variable: name for name, variable in decision.variables.items()}
    rules = canonical([decision.rules, decision.otherwise], inputs, lambda called: canonical_decision(program, called))
    return decision.hit, list(decision.inputs), rules
