"""Checking a template's names and fields at load, in every branch."""

import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from jinja2 import TemplateSyntaxError, nodes

from groundrules.documents.marked import within
from groundrules.engine.language import operators, types
from groundrules.engine.language.faults import Mistyped
from groundrules.engine.language.tree import Var, Variable
from groundrules.engine.language.types import UNCHECKED, Type, join
from groundrules.errors import Fault, Span, suggest
from groundrules.prompts.filters import FILTERS, TESTS
from groundrules.prompts.sandbox import LOOP_FIELDS
from groundrules.spec.reader import Template

Names = dict[str, Type]
Parse = Callable[[str], nodes.Template]

_KEEPS_ITEMS = ("list", "reject", "rejectattr", "reverse", "select", "selectattr", "sort", "unique")
_PICKS_ITEM = ("first", "last", "max", "min")
_DEEPEST = 16
_CONSTANTS = {type(None): types.NULL, bool: types.BOOLEAN, str: types.STRING}
# Where among its arguments a filter takes the name of a field, and the name of a test.
_ATTRIBUTE_AT = {
    "selectattr": 0,
    "rejectattr": 0,
    "groupby": 0,
    "sum": 0,
    "join": 1,
    "max": 1,
    "min": 1,
    "unique": 1,
    "sort": 2,
}
_TEST_AT = {"select": 0, "reject": 0, "selectattr": 1, "rejectattr": 1}
_REFUSED = (nodes.Extends, nodes.Import, nodes.FromImport, nodes.Block, nodes.Pow, nodes.ScopedEvalContextModifier)


class _Macro(NamedTuple):
    """A macro, the names that it sees, and the types of what each parameter has been given."""

    node: nodes.Macro
    names: Names
    given: dict[str, list[Type]]


class TemplateChecker:
    def __init__(self, parse: Parse, template: Template, faults: list[Fault], used: set[str]) -> None:
        self.parse, self.template, self.faults, self.used = parse, template, faults, used
        self.own_macros: list[_Macro] = []
        self.macros: dict[str, _Macro] = {}

    def check(self, names: Mapping[str, Type]) -> None:
        try:
            tree = self.parse(self.template.text)
            if _nesting(tree) > _DEEPEST:
                message = f"this template nests blocks past the limit of {_DEEPEST}"
                self.faults.append(Fault(message, line_of(self.template, 1)))
            self.visit(tree, dict(names))
            # Last first, so that the calls of a macro have been seen when its body is.
            while self.own_macros:
                self.macro_body(self.own_macros.pop())
        except TemplateSyntaxError as error:
            message = (error.message or "").replace("'", "`")
            self.faults.append(Fault(f"invalid template: {message}", line_of(self.template, error.lineno)))
        except RecursionError:
            self.faults.append(Fault("this template is nested too deeply", line_of(self.template, 1)))

    def fault(self, node: nodes.Node, word: str, message: str, help: str | None = None) -> Type:
        self.faults.append(Fault(message, line_of(self.template, node.lineno, word), help))
        return UNCHECKED

    def visit(self, node: nodes.Node, names: Names) -> Type:
        match node:
            case nodes.Name(name=name):
                if name not in names:
                    return self.fault(node, name, f"unknown variable `{name}`", suggest(name, names))
                return names[name]
            case nodes.Getattr(node=target, attr=key) | nodes.Getitem(node=target, arg=nodes.Const(value=str(key))):
                return self.field(node, _written(target), self.visit(target, names), key)
            case nodes.Getitem(node=target, arg=at):
                type = self.visit(target, names)
                self.visit(at, names)
                self.used.add(f"{_written(target)}.*")
                return type if isinstance(at, nodes.Slice) else _known(join([type.item, type.any_field]))
            case nodes.Const(value=value):
                if isinstance(value, int) and value > sys.float_info.max:
                    return self.fault(node, "", "this number is too large")
                return _CONSTANTS.get(value.__class__, types.NUMBER)
            case nodes.List(items=items) | nodes.Tuple(items=items):
                return types.tuple_of([self.visit(item, names) for item in items])
            case nodes.Dict():
                return self.record(node, names)
            case nodes.CondExpr():
                self.visit(node.test, names)
                return _either(self.visit(branch, names) for branch in (node.expr1, node.expr2) if branch)
            case nodes.Or() | nodes.And():
                return _either([self.visit(node.left, names), self.visit(node.right, names)])
            case nodes.Add():
                type = _either([self.visit(node.left, names), self.visit(node.right, names)])
                return types.array_of(type.item) if type.arrays else UNCHECKED
            case nodes.If():
                self.branches(node, names)
            case nodes.For():
                item = _known(self.visit(node.iter, names).item)
                loop = dict.fromkeys(LOOP_FIELDS, UNCHECKED) | {"previtem": item, "nextitem": item}
                inner = {**names, "loop": types.record_of(loop)}
                self.assign(node.target, item, inner)
                self.each([*filter(None, [node.test]), *node.body], inner)
                self.each(node.else_, dict(names))
            case nodes.Assign(target=target, node=value):
                self.assign(target, self.visit(value, names), names)
            case nodes.AssignBlock():
                self.each(node.body, dict(names))
                self.assign(node.target, self.visit(node.filter, names) if node.filter else types.STRING, names)
            case nodes.With():
                inner = dict(names)
                for target, value in zip(node.targets, node.values, strict=True):
                    self.assign(target, self.visit(value, names), inner)
                self.each(node.body, inner)
            case nodes.Macro():
                names[node.name] = UNCHECKED
                self.macros[node.name] = _Macro(node, dict(names), {parameter.name: [] for parameter in node.args})
                self.own_macros.append(self.macros[node.name])
            case nodes.Call(node=nodes.Name(name=name)) if name in self.macros and name in names:
                self.macro_call(node, self.macros[name], names)
            case nodes.Include(template=nodes.Const(value=name)) if name in self.template.includes:
                included = TemplateChecker(self.parse, self.template.includes[name], self.faults, self.used)
                included.macros.update(self.macros)
                # Jinja does not hand a loop's own variable on.
                included.check({key: type for key, type in names.items() if key != "loop"})
            case nodes.Include():
                self.fault(node, "include", "`include` takes the name of a file, in quotes")
            case nodes.Call(node=nodes.Getattr(attr=name)):
                help = f"use a filter, such as `| {name}`" if name in FILTERS else "use a filter"
                self.fault(node, name, f"`.{name}(…)` is a method, and values have none", help)
            case nodes.Filter() | nodes.Test():
                return self.filtered(node, names)
            case _ if isinstance(node, _REFUSED):
                self.fault(node, "", "this is not allowed in a template")
            case _:
                self.each(list(node.iter_child_nodes()), names)
        return UNCHECKED

    def each(self, inner: list[Any], names: Names) -> None:
        for node in inner:
            self.visit(node, names)

    def record(self, node: nodes.Dict, names: Names) -> Type:
        fields, others = {}, []
        for pair in node.items:
            self.visit(pair.key, names)
            if key := _text(pair.key):
                fields[key] = self.visit(pair.value, names)
            else:
                others.append(self.visit(pair.value, names))
        return types.record_of(fields, join(others))

    def branches(self, node: nodes.If, names: Names) -> None:
        """After an `if`, a name has whichever type a branch may have left it with."""
        self.each([branch.test for branch in (node, *node.elif_)], names)
        assigned: dict[str, list[Type]] = {}
        for body in (node.body, *(branch.body for branch in node.elif_), node.else_):
            scope = dict(names)
            self.each(body, scope)
            for name, type in scope.items():
                assigned.setdefault(name, []).append(type)
        names.update({name: _either(choices) for name, choices in assigned.items()})

    def macro_call(self, node: nodes.Call, macro: _Macro, names: Names) -> None:
        given = dict(zip(macro.given, [self.visit(argument, names) for argument in node.args], strict=False))
        given |= {keyword.key: self.visit(keyword.value, names) for keyword in node.kwargs}
        if spread := [each for each in (node.dyn_args, node.dyn_kwargs) if each]:
            self.each(spread, names)
            given = dict.fromkeys(macro.given, UNCHECKED)
        for name in given.keys() & macro.given.keys():
            macro.given[name].append(given[name])

    def macro_body(self, macro: _Macro) -> None:
        node, names, given = macro
        is_recursive = any(name.name == node.name for name in node.find_all(nodes.Name))
        names |= dict.fromkeys(given, UNCHECKED)
        for parameter, default in zip(reversed(given), reversed(node.defaults), strict=False):
            given[parameter].append(self.visit(default, names))
        for parameter, choices in given.items():
            type = _either(choices)
            # A macro may be written for more kinds of value than this template gives it.
            if (type.records or type.arrays) and not is_recursive:
                names[parameter] = type
        self.each(node.body, names)

    def assign(self, target: nodes.Node, type: Type, names: Names) -> None:
        if isinstance(target, nodes.Name):
            names[target.name] = type
        elif isinstance(target, nodes.Tuple):
            shapes = [array.shape for array in type.arrays if array.shape and len(array.shape) == len(target.items)]
            for position, part in enumerate(target.items):
                self.assign(part, _known(join(shape[position] for shape in shapes)), names)

    def field(self, node: nodes.Node, written: str, type: Type, key: str) -> Type:
        self.used.add(f"{written}.{key}")
        if type.is_unchecked:
            return UNCHECKED
        records = Type(type.records) if type.records else type
        try:
            return operators.get(Var(records, Variable(written, records)), key).type
        except Mistyped as error:
            help = error.help and error.help.replace("{}", written)
            return self.fault(node, key, error.message.replace("{}", written, 1), help)

    def filtered(self, node: nodes.Filter | nodes.Test, names: Names) -> Type:
        type = self.visit(node.node, names) if node.node else UNCHECKED
        arguments = [self.visit(argument, names) for argument in node.args]
        self.each([*node.kwargs, *filter(None, [node.dyn_args, node.dyn_kwargs])], names)
        self.used.add(f"{_written(node.node)}.*")
        if isinstance(node, nodes.Test):
            self.is_known(node, "test", node.name)
            return UNCHECKED
        if node.name in ("default", "d"):
            type = _either([type, *arguments[:1]])
            return type if type.records or type.arrays else UNCHECKED
        return self.result(node, node.name, type, [_text(argument) for argument in node.args])

    def is_known(self, node: nodes.Node, kind: str, name: str) -> bool:
        known = FILTERS if kind == "filter" else TESTS
        if name not in known:
            self.fault(node, name, f"unknown {kind} `{name}`", suggest(name, known))
        return name in known

    def result(self, node: nodes.Filter, name: str, type: Type, texts: list[str | None]) -> Type:
        """What the filter `name` makes of a type. `texts` has those of its arguments that are written in quotes."""
        if not self.is_known(node, "filter", name):
            return UNCHECKED
        item, by_position = _known(type.item), dict(enumerate(texts))
        if name == "map" and texts:
            return types.array_of(self.result(node, texts[0], item, texts[1:]) if texts[0] else UNCHECKED)
        if test := by_position.get(_TEST_AT.get(name, -1)):
            self.is_known(node, "test", test)
        by_name = {str(keyword.key): _text(keyword.value) for keyword in node.kwargs}
        attribute = self.attribute(node, item, by_name.get("attribute") or by_position.get(_ATTRIBUTE_AT.get(name, -1)))
        if name == "groupby":
            group = types.record_of({"grouper": attribute, "list": types.array_of(item)})
            return types.array_of(join([group, types.tuple_of([attribute, types.array_of(item)])]))
        if name in ("items", "dictsort"):
            return types.array_of(types.tuple_of([types.STRING, _known(type.any_field)]))
        if name == "map":
            return types.array_of(attribute)
        if name == "sum" and attribute.arrays:
            return types.array_of(attribute.item)
        if name in _KEEPS_ITEMS:
            return types.array_of(item)
        return item if name in _PICKS_ITEM else UNCHECKED

    def attribute(self, node: nodes.Node, item: Type, paths: str | None) -> Type:
        """The type at a path such as `a.0.b` in an item. `sort` takes several, with commas between."""
        type = UNCHECKED
        for path in paths.split(",") if paths else ():
            type = item
            for key in path.split("."):
                type = _known(type.item) if key.isdigit() else self.field(node, "item", type, key)
        return type


def _nesting(node: nodes.Node) -> int:
    """Python cannot compile what Jinja makes of very deep blocks."""
    deepest = max(map(_nesting, node.iter_child_nodes()), default=0)
    return deepest + 1 if isinstance(node, nodes.For | nodes.If) else deepest


def line_of(template: Template, line_number: int, word: str = "") -> Span:
    """A line of a template, or a word on it. Jinja knows no columns."""
    text, span, _ = template
    lines = text.split("\n")[:line_number]
    start = sum(len(line) + 1 for line in lines[:-1])
    tag = min((at for at in map(lines[-1].find, ("{{", "{%")) if at >= 0), default=0)
    if word and (column := lines[-1].find(word, tag)) >= 0:
        return within(span, text, start + column, start + column + len(word))
    return within(span, text, start, start + len(lines[-1]))


def _known(type: Type) -> Type:
    return type if type.members else UNCHECKED


def _either(choices: Iterable[Type]) -> Type:
    distinct = list(dict.fromkeys(choices))
    type = distinct[0] if len(distinct) == 1 else join(distinct)
    return UNCHECKED if type.is_unchecked else _known(type)


def _text(node: nodes.Node) -> str | None:
    return node.value if isinstance(node, nodes.Const) and isinstance(node.value, str) else None


def _written(node: nodes.Node | None) -> str:
    match node:
        case nodes.Name(name=name):
            return name
        case nodes.Getattr(node=target, attr=key) | nodes.Getitem(node=target, arg=nodes.Const(value=str(key))):
            return f"{_written(target)}.{key}"
    return "this value"
