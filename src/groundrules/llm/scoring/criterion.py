"""Whether an answer is the one that a row expects."""

from collections.abc import Mapping
from typing import Any

from groundrules.documents.values import Path, brief, dotted, identity, kind_of
from groundrules.engine.language.schema_types import schema_type
from groundrules.engine.language.slots import accept_inputs
from groundrules.engine.language.types import ANY, Type
from groundrules.engine.python.runtime import cause
from groundrules.errors import InputError, suggest
from groundrules.prompts.prompt import Prompt
from groundrules.schemas.validator import Schema

EXPECTED = "expected"


class Criterion:
    """What counts as right: the prompt's `right` if it has one, and else that the answer has all that is expected."""

    def __init__(self, prompt: Prompt) -> None:
        self._prompt, right = prompt, prompt.typed.right
        if EXPECTED in prompt.inputs:
            raise InputError(f"the prompt `{prompt.name}` has an input named `expected`, which `eval` needs; rename it")
        self._holds = prompt.backend.function_of(right.holds, right.variables) if right else None
        self._schema = right.expected if right else Schema(True)
        answer = prompt.schema if prompt.reply else {"type": "string"}
        self.type = schema_type(right.expected.json if right else answer)
        """Of `expected`. Without `right`, it may leave out fields that this requires."""

    def accept(self, expected: Any) -> Any:
        """A valid copy. One that no answer could meet is a slip in the row, and must not count against the model."""
        expected = self._schema.accept(EXPECTED, expected)
        if not self._holds:
            _vet(expected, self.type, (EXPECTED,))
        return expected

    def is_met(self, answer: Any, expected: Any, inputs: Mapping[str, Any]) -> bool:
        if not self._holds:
            if isinstance(answer, str) and isinstance(expected, str):
                return answer.strip() == expected.strip()
            return _has(answer, expected)
        try:
            return bool(self._holds(answer, expected, *accept_inputs(self._prompt.inputs, inputs)))
        except Exception as error:
            raise InputError(f"`right` failed on the answer {brief(answer)}: {cause(error)}") from None


def _has(answer: Any, expected: Any) -> bool:
    """An object may have more fields than are expected, unless none is. An absent field is null, as in a rule."""
    if isinstance(answer, dict) and isinstance(expected, dict) and expected:
        return all(_has(answer.get(name), field) for name, field in expected.items())
    if isinstance(answer, list) and isinstance(expected, list):
        return len(answer) == len(expected) and all(map(_has, answer, expected))
    return bool(identity(answer) == identity(expected))


def _vet(expected: Any, type: Type, path: Path) -> None:
    def fault(problem: str, help: str | None = None) -> InputError:
        return InputError(f"`{dotted(path)}`: {problem}{f'; {help}' if help else ''}", path)

    if type.is_unchecked:
        return
    if (kind := kind_of(expected)) not in type.kinds:
        raise fault(f"an answer has {type} here, and never {brief(expected)}")
    if isinstance(expected, dict):
        if not expected and any(map(type.requires, type.names)):
            raise fault("this names no field to compare")
        # A model is asked only for the fields that a schema declares, even if it allows others.
        takes_others = not type.names or any(each.rest.members and each.rest is not ANY for each in type.records)
        for name, field in expected.items():
            if name not in type.names and not takes_others:
                raise fault(f"an answer has no field `{name}`", suggest(name, type.names))
            _vet(field, type.read(name), (*path, name))
    elif isinstance(expected, list):
        for position, item in enumerate(expected):
            _vet(item, type.item, (*path, position))
    elif (values := Type(each for each in type.members if each.kind == kind).values) and expected not in values:
        raise fault(f"an answer never has {brief(expected)} here", suggest(str(expected), sorted(map(str, values))))
