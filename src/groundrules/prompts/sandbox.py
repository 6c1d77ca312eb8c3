"""The Jinja environment that templates run in. They see data, and never Python's objects or words."""

from typing import Any

from jinja2 import StrictUndefined, nodes, pass_context
from jinja2.lexer import TokenStream
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import SandboxedEnvironment

from groundrules.documents.numbers import shortest
from groundrules.functions.operators import OPERATORS
from groundrules.prompts.budget import CALL, ITEM, Budget
from groundrules.prompts.filters import BUDGET, FILTERS, NULL, TESTS, as_text
from groundrules.prompts.line_breaks import with_line_breaks
from groundrules.prompts.metering import CONCATENATE, READ, SPEND, Metering

LOOP_FIELDS = "index index0 revindex revindex0 first last length depth depth0 previtem nextitem".split()
_OPERATORS = {symbol: OPERATORS[symbol].body for symbol in ("+", "-", "*", "/", "//", "%")}


def for_template(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: for_template(item) for key, item in value.items()}
    if isinstance(value, list):
        return [for_template(item) for item in value]
    if type(value) is float:
        return shortest(value)
    return NULL if value is None else value


@pass_context
def _spend(context: Context, steps: int) -> bool:
    context.parent[BUDGET].spend(steps)
    return True


@pass_context
def _read(context: Context, value: Any) -> Any:
    context.parent[BUDGET].read(value)
    return value


@pass_context
def _printed(context: Context, value: Any) -> str:
    budget: Budget = context.parent[BUDGET]
    if type(value) is str:
        budget.read(value)
        return value
    budget.spend(CALL)
    if type(value) is int:
        return str(value)
    budget.read(value)
    return as_text(value)


@pass_context
def _concatenate(context: Context, parts: list[Any]) -> str:
    return "".join([_printed(context, part) for part in parts])


@pass_context
def _range(context: Context, *bounds: int) -> list[int]:
    numbers = range(*bounds)
    context.parent[BUDGET].spend(ITEM * len(numbers))
    return list(numbers)


class Sandbox(SandboxedEnvironment):
    """A template is rendered with a `Budget` among its variables, under the name `BUDGET`."""

    intercepted_binops = frozenset(_OPERATORS)

    def __init__(self, **options: Any) -> None:
        super().__init__(trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined, finalize=_printed, **options)
        self.filters = {**FILTERS, SPEND: _spend, READ: _read, CONCATENATE: _concatenate}
        self.tests = dict(TESTS)
        self.globals = {"range": _range}

    def getattr(self, obj: Any, attribute: str) -> Any:
        if type(obj) is dict:
            return obj.get(attribute, NULL)
        return self.getitem(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, dict):
            return obj.get(argument, NULL)
        if obj is NULL:
            return NULL
        is_group_field = isinstance(obj, tuple) and argument in getattr(obj, "_fields", ())
        if is_group_field or (isinstance(obj, LoopContext) and argument in LOOP_FIELDS):
            return getattr(obj, argument)
        if isinstance(obj, list | tuple | str) and isinstance(argument, int) and -len(obj) <= argument < len(obj):
            return obj[argument]
        return self.undefined(hint=f"there is no `{argument}` in this value")

    def call(self, context: Context, obj: Any, /, *args: Any, **kwargs: Any) -> Any:
        context.parent[BUDGET].spend(2 * CALL + ITEM * (len(args) + len(kwargs)))
        result = super().call(context, obj, *args, **kwargs)
        context.parent[BUDGET].copy(result)
        return result

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if isinstance(left, list | tuple) and isinstance(right, str):
            raise ValueError(f"`{operator}` cannot take a list and a text")
        result = _OPERATORS[operator](left, right)
        context.parent[BUDGET].copy(result)
        return result

    def _tokenize(
        self, source: str, name: str | None, filename: str | None = None, state: str | None = None
    ) -> TokenStream:
        tokens = with_line_breaks(self.lexer.tokeniter(source, name, filename, state))
        return TokenStream(self.lexer.wrap(tokens, name, filename), name, filename)

    def _generate(self, source: nodes.Template, *args: Any, **kwargs: Any) -> str:
        return super()._generate(Metering(source).visit(source).set_environment(self), *args, **kwargs)
