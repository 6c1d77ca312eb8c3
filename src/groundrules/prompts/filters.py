"""The filters and tests that templates have. Each pays for its work from the template's budget."""

import json
import re
from collections.abc import Callable, Sized
from typing import Any

from jinja2 import TemplateRuntimeError, Undefined, filters, pass_context, tests
from jinja2.runtime import Context

from groundrules.documents.numbers import from_ratio, shortest
from groundrules.functions.limits import check_length
from groundrules.functions.numbers import ceil, floor, round_, sum_
from groundrules.functions.operators import divide, multiply, remainder
from groundrules.prompts.budget import CALL, ITEM, Budget

BUDGET = "<budget>"
"""Its name in a template's context."""

_MOST_FORMATTED = 100
_COMPARISONS = "== eq equalto != ne > gt greaterthan >= ge < lt lessthan <= le"


class _Null(Undefined):
    """Null, or an optional field that is absent: false, empty, and blank when printed."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return other is None or isinstance(other, _Null)

    def __hash__(self) -> int:
        return hash(None)


NULL = _Null(hint="a value is null or absent here; test it first")


def _listed(other: Any) -> Any:
    return None if other is NULL else list(other)


_one_line = json.JSONEncoder(ensure_ascii=False, default=_listed).encode


def as_json(value: Any, indent: int | None = None) -> str:
    """JSON with its text and key order kept, unlike Jinja's `tojson`, which is meant for HTML."""
    if indent is None:
        return _one_line(value)
    return json.dumps(value, ensure_ascii=False, indent=min(indent, 8), default=_listed)


def as_text(value: Any) -> str:
    if value is None:
        return ""
    return str(value) if isinstance(value, str | Undefined) else as_json(shortest(value))


@pass_context
def _join(context: Context, items: Any, separator: str = "", attribute: str | None = None) -> str:
    if attribute is not None:
        items = map(filters.make_attrgetter(context.environment, attribute), items)
    texts = [as_text(item) for item in items]
    check_length(sum(map(len, texts)) + len(separator) * len(texts))
    return separator.join(texts)


def _replace(value: Any, old: str, new: str) -> str:
    text = as_text(value)
    check_length(text.count(old) * len(new))
    return text.replace(old, new)


def _indent(value: Any, width: int = 4, first: bool = False, blank: bool = False) -> str:
    text, width = as_text(value), min(width, 80)
    # Jinja splits at every kind of line break.
    check_length(width * sum(map(text.count, "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029")))
    return filters.do_indent(text, width, first, blank)


def _trim(value: Any, chars: str | None = None) -> str:
    return filters.do_trim(value, chars and "".join(set(chars)))


def _int(value: Any, default: int = 0, base: int = 10) -> Any:
    number = filters.do_int(value, default, base)
    return multiply(number, 1) if isinstance(number, int) else number  # Refuses one that is too large.


def _round(number: float, precision: int = 0, method: Any = "common") -> float:
    digits = max(-20, min(precision, 20))
    if method == "common":
        return round_(number, digits)
    if method not in ("ceil", "floor"):
        raise ValueError("the method of `round` is `common`, `ceil` or `floor`")
    scale = from_ratio(10 ** max(digits, 0), 10 ** max(-digits, 0))
    rounded: float = divide((ceil if method == "ceil" else floor)(multiply(number, scale)), scale)
    return rounded


@pass_context
def _sum(context: Context, items: Any, attribute: str | None = None, start: Any = 0) -> Any:
    if attribute is not None:
        items = map(filters.make_attrgetter(context.environment, attribute), items)
    items = list(items)
    if all(isinstance(each, list | tuple) for each in (start, *items)):  # `sum` would copy the whole at each item.
        return [part for each in (start, *items) for part in each]
    if isinstance(start, list | tuple):
        raise ValueError("only lists can be added to a list")
    return sum_([start, *items])


def _format(form: str, *values: Any) -> str:
    if len(values) > _MOST_FORMATTED or re.search(r"%[^a-zA-Z%]*(\*|\d{4}|[ra])", form):
        raise ValueError("this format is not allowed")
    return form % values


def _fail(message: Any) -> str:
    raise TemplateRuntimeError(as_text(message))


def _read_all(budget: Budget, value: Any, arguments: tuple[Any, ...]) -> None:
    budget.read(value)
    for argument in arguments:
        budget.read(argument)


def _visit_items(budget: Budget, value: Any, arguments: tuple[Any, ...]) -> None:
    """An argument may be a path such as `a.b,c`, which is followed from each item."""
    paths = [argument for argument in arguments if isinstance(argument, str)]
    budget.read(paths)
    if isinstance(value, Sized):
        budget.spend(3 * ITEM * len(value) * (1 + sum(path.count(".") + path.count(",") for path in paths)))


def _compare_items(budget: Budget, value: Any, arguments: tuple[Any, ...]) -> None:
    """An argument, such as a separator or a default, may be used once for each item."""
    _visit_items(budget, value, arguments)
    budget.read(value)
    if isinstance(value, Sized):
        budget.spend(len(value) * sum(map(budget.read, arguments)))


def _search(budget: Budget, value: Any, arguments: tuple[Any, ...]) -> None:
    """`in` goes through a list or a text far faster than a template can, and does not go through an object."""
    steps = budget.read(value)
    for whole in arguments:
        if isinstance(whole, list | tuple | str):
            budget.spend(len(whole) * (1 + steps // 16) // 2)


Function = Callable[..., Any]
Price = Callable[[Budget, Any, tuple[Any, ...]], None]


def _metered(function: Function, price: Price) -> Function:
    # Jinja marks the functions that take its `context`, `eval_context` or `environment` first.
    takes = function.jinja_pass_arg.name if hasattr(function, "jinja_pass_arg") else None

    @pass_context
    def metered(context: Context, value: Any, /, *args: Any, **kwargs: Any) -> Any:
        budget: Budget = context.parent[BUDGET]
        budget.spend(CALL // 2 + len(args) + len(kwargs))
        price(budget, value, (*args, *kwargs.values()) if kwargs else args)
        if takes is None:
            result = function(value, *args, **kwargs)
        else:
            first = {"context": context, "eval_context": context.eval_ctx, "environment": context.environment}[takes]
            result = function(first, value, *args, **kwargs)
        if hasattr(result, "__next__"):
            result = list(result)  # Its length must be known to the next filter.
        budget.copy(result)
        return result

    return metered


def _comparison(compare: Function) -> Function:
    """A comparison goes no further than its first value does. `select` makes one for each item, so this is lean."""

    @pass_context
    def metered(context: Context, value: Any, other: Any) -> Any:
        context.parent[BUDGET].read(value)
        return compare(value, other)

    return metered


def _priced(functions: dict[str, Function], names: str, price: Price) -> dict[str, Function]:
    return {name: _metered(functions[name], price) for name in names.split()}


_FILTERS: dict[str, Function] = {
    **filters.FILTERS,
    "fail": _fail,
    "format": _format,
    "indent": _indent,
    "int": _int,
    "join": _join,
    "json": as_json,
    "replace": _replace,
    "round": _round,
    "string": as_text,
    "sum": _sum,
    "tojson": as_json,
    "trim": _trim,
}
_TESTS: dict[str, Any] = tests.TESTS
FILTERS = {
    **{name: _FILTERS[name] for name in "abs count d default first last length".split()},
    **_priced(_FILTERS, "capitalize fail float format indent int json lower replace round string", _read_all),
    **_priced(_FILTERS, "tojson trim truncate upper", _read_all),
    **_priced(_FILTERS, "items list map reject rejectattr reverse select selectattr", _visit_items),
    **_priced(_FILTERS, "dictsort groupby join max min sort sum title unique", _compare_items),
}
TESTS = {
    **_TESTS,
    **{name: _comparison(_TESTS[name]) for name in _COMPARISONS.split()},
    **_priced(_TESTS, "filter test lower upper", _read_all),
    **_priced(_TESTS, "in", _search),
    "none": lambda value: value is None or value is NULL,
    # Jinja's own would take `%` on a text for formatting.
    "odd": lambda value: remainder(value, 2) == 1,
    "even": lambda value: remainder(value, 2) == 0,
    "divisibleby": lambda value, num: remainder(value, num) == 0,
}
