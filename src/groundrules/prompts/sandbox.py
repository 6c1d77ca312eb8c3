"""The Jinja environment that templates run in. They see data, and never Python's objects or words."""

import json
import re
from collections.abc import Callable
from typing import Any, cast

from jinja2 import StrictUndefined, TemplateRuntimeError, Undefined, filters, nodes
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import SandboxedEnvironment, safe_range
from jinja2.visitor import NodeTransformer

from groundrules.engine.python.runtime import add, multiply, remainder
from groundrules.functions.limits import check_length

FILTERS = frozenset(
    "abs capitalize count d default dictsort first float groupby int items last length list lower map max min "
    "reject rejectattr reverse select selectattr sort sum title trim truncate unique upper".split()
)


class _Null(Undefined):
    """Null, or an optional field that is absent: false, empty, and blank when printed."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return other is None or isinstance(other, _Null)

    def __hash__(self) -> int:
        return hash(None)


NULL = _Null(hint="a value is null or absent here; test it first")


def for_template(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: for_template(item) for key, item in value.items()}
    if isinstance(value, list):
        return [for_template(item) for item in value]
    return NULL if value is None else value


def as_json(value: Any, indent: int | None = None) -> str:
    """JSON with its text and key order kept, unlike Jinja's `tojson`, which is meant for HTML."""

    def listed(other: Any) -> Any:
        return None if other is NULL else list(other)

    return json.dumps(value, ensure_ascii=False, indent=indent and min(indent, 8), default=listed)


def as_text(value: Any) -> str:
    if value is None or isinstance(value, str | Undefined):
        return "" if value is None else str(value)
    return as_json(value)


def _join(items: Any, separator: str = "", attribute: str | None = None) -> str:
    texts = [as_text(item if attribute is None else item.get(attribute)) for item in items]
    check_length(sum(map(len, texts)) + len(separator) * len(texts))
    return separator.join(texts)


def _replace(text: Any, old: str, new: str) -> str:
    check_length(as_text(text).count(old) * len(new))
    return as_text(text).replace(old, new)


def _indent(text: Any, width: int = 4, first: bool = False, blank: bool = False) -> str:
    return filters.do_indent(as_text(text), min(width, 80), first, blank)


def _round(number: float, precision: int = 0, method: Any = "common") -> float:
    return filters.do_round(number, max(-20, min(precision, 20)), method)


def _format(form: str, *values: Any) -> str:
    if re.search(r"%[^a-zA-Z%]*(\*|\d{4})|%[^a-zA-Z%]*[ra]", form):
        raise ValueError("this format is not allowed")
    return form % values


def _fail(message: Any) -> str:
    raise TemplateRuntimeError(as_text(message))


class Sandbox(SandboxedEnvironment):
    intercepted_binops = frozenset({"*", "%", "+"})

    def __init__(self, **options: Any) -> None:
        super().__init__(trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined, finalize=as_text, **options)
        own: dict[str, Callable[..., Any]] = {
            "json": as_json,
            "tojson": as_json,
            "string": as_text,
            "join": _join,
            "replace": _replace,
            "indent": _indent,
            "format": _format,
            "fail": _fail,
            "round": _round,
        }
        self.filters = {name: self.filters[name] for name in FILTERS} | own
        self.tests["none"] = lambda value: value is None or value is NULL
        self.globals = {"range": safe_range}

    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, LoopContext) or (isinstance(obj, tuple) and attribute in ("grouper", "list")):
            return super().getattr(obj, attribute)
        return self.getitem(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, dict):
            return obj.get(argument, NULL)
        if obj is NULL:
            return NULL
        if isinstance(obj, list | tuple | str) and isinstance(argument, int) and -len(obj) <= argument < len(obj):
            return obj[argument]
        return self.undefined(hint=f"there is no `{argument}` in this value")

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        return {"*": multiply, "%": remainder, "+": add}[operator](left, right)

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        return cast(nodes.Template, _Concatenations().visit(super()._parse(source, name, filename)))


class _Concatenations(NodeTransformer):
    """Jinja has no hook for `~`, so it becomes `join`, which bounds its result."""

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        parts = nodes.List([self.visit(part) for part in node.nodes])
        joined = nodes.Filter(parts, "join", [], [], None, None).set_lineno(node.lineno)
        return joined.set_environment(node.environment) if node.environment else joined
