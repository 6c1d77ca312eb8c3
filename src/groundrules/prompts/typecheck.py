"""Checking a template's names and fields at load, in every branch."""

from collections.abc import Mapping
from typing import Any

from jinja2 import TemplateSyntaxError, nodes

from groundrules.documents.marked import within
from groundrules.engine.language import operators, types
from groundrules.engine.language.operators import Mistyped
from groundrules.engine.language.tree import Var, Variable
from groundrules.engine.language.types import UNCHECKED, Type, join
from groundrules.errors import Fault, Span, suggest
from groundrules.prompts.sandbox import Sandbox
from groundrules.spec.reader import Template

Names = dict[str, Type]

_LOOP_FIELDS = "index index0 revindex revindex0 first last length depth depth0 previtem nextitem"
_LOOP = types.record_of(dict.fromkeys(_LOOP_FIELDS.split(), UNCHECKED))
_KEEPS_ITEMS = ("list", "reject", "rejectattr", "reverse", "select", "selectattr", "sort", "unique")
_PICKS_ITEM = ("first", "last", "max", "min")
_DEEPEST = 16
_NAMES_ANOTHER = {
    "map": (0, "filter"),
    "select": (0, "test"),
    "reject": (0, "test"),
    "selectattr": (1, "test"),
    "rejectattr": (1, "test"),
}
_REFUSED = (nodes.Extends, nodes.Import, nodes.FromImport, nodes.Block, nodes.Pow, nodes.ScopedEvalContextModifier)


class TemplateChecker:
    def __init__(self, sandbox: Sandbox, template: Template, faults: list[Fault], used: set[str]) -> None:
        self.sandbox, self.template, self.faults, self.used = sandbox, template, faults, used

    def check(self, names: Mapping[str, Type]) -> None:
        try:
            tree = self.sandbox.parse(self.template.text)
            if _nesting(tree) > _DEEPEST:
                message = f"this template nests blocks past the limit of {_DEEPEST}"
                self.faults.append(Fault(message, line_of(self.template, 1)))
            self.visit(tree, dict(names))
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
            case nodes.For():
                source = self.visit(node.iter, names)
                inner = {**names, "loop": _LOOP}
                self.assign(node.target, _known(source.item), inner)
                self.each([*filter(None, [node.test]), *node.body], inner)
                self.each(node.else_, dict(names))
            case nodes.Assign(target=target, node=value):
                self.assign(target, self.visit(value, names), names)
            case nodes.AssignBlock():
                self.each(node.body, dict(names))
                self.assign(node.target, types.STRING, names)
            case nodes.With():
                inner = dict(names)
                for target, value in zip(node.targets, node.values, strict=True):
                    self.assign(target, self.visit(value, names), inner)
                self.each(node.body, inner)
            case nodes.Macro():
                names[node.name] = UNCHECKED
                self.each([*node.defaults, *node.body], {**names, **{each.name: UNCHECKED for each in node.args}})
            case nodes.Include(template=nodes.Const(value=name)) if name in self.template.includes:
                TemplateChecker(self.sandbox, self.template.includes[name], self.faults, self.used).check(
                    # Jinja does not hand a loop's own variable on.
                    {key: type for key, type in names.items() if key != "loop"}
                )
            case nodes.Include():
                self.fault(node, "include", "`include` takes the name of a file, in quotes")
            case nodes.Call(node=nodes.Getattr(attr=name)):
                help = f"use a filter, such as `| {name}`" if name in self.sandbox.filters else "use a filter"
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

    def assign(self, target: nodes.Node, type: Type, names: Names) -> None:
        if isinstance(target, nodes.Name):
            names[target.name] = type
        elif isinstance(target, nodes.Tuple):
            shapes = [array.shape for array in type.arrays if array.shape and len(array.shape) == len(target.items)]
            for position, part in enumerate(target.items):
                self.assign(part, _known(join(shape[position] for shape in shapes)), names)

    def field(self, node: nodes.Node, written: str, type: Type, key: str) -> Type:
        self.used.add(f"{written}.{key}")
        records = Type(type.records) if type.records else type
        try:
            return operators.get(Var(records, Variable(written, records)), key).type
        except Mistyped as error:
            help = error.help and error.help.replace("{}", written)
            return self.fault(node, key, error.message.replace("{}", written, 1), help)

    def filtered(self, node: nodes.Filter | nodes.Test, names: Names) -> Type:
        type = self.visit(node.node, names) if node.node else UNCHECKED
        self.each([*node.args, *node.kwargs], names)
        kind, known = (
            ("filter", self.sandbox.filters) if isinstance(node, nodes.Filter) else ("test", self.sandbox.tests)
        )
        if node.name not in known:
            return self.fault(node, node.name, f"unknown {kind} `{node.name}`", suggest(node.name, known))
        self.used.add(f"{_written(node.node)}.*")
        named = [each.value for each in node.kwargs if each.key == "attribute"]
        item = attribute = _known(type.item)
        for argument in node.args[:1] if node.name in ("selectattr", "rejectattr", "groupby") else named:
            if isinstance(argument, nodes.Const) and isinstance(argument.value, str):
                for key in argument.value.partition(",")[0].split("."):
                    attribute = UNCHECKED if key.isdigit() else self.field(node, "item", attribute, key)
        if node.name in _NAMES_ANOTHER:
            position, kind = _NAMES_ANOTHER[node.name]
            known = getattr(self.sandbox, f"{kind}s")
            for name in (each.value for each in node.args[position : position + 1] if isinstance(each, nodes.Const)):
                if name not in known:
                    self.fault(node, str(name), f"unknown {kind} `{name}`", suggest(str(name), known))
        if node.name == "groupby":
            group = types.record_of({"grouper": attribute, "list": types.array_of(item)})
            return types.array_of(join([group, types.tuple_of([attribute, types.array_of(item)])]))
        if node.name in ("items", "dictsort"):
            return types.array_of(types.tuple_of([types.STRING, _known(type.any_field)]))
        if node.name == "map" and named:
            return types.array_of(attribute)
        if node.name in ("default", "d"):
            return type if type.records or type.arrays else UNCHECKED
        return types.array_of(item) if node.name in _KEEPS_ITEMS else item if node.name in _PICKS_ITEM else UNCHECKED


def _nesting(node: nodes.Node) -> int:
    """Python cannot compile what Jinja makes of very deep blocks."""
    return isinstance(node, nodes.For | nodes.If) + max(map(_nesting, node.iter_child_nodes()), default=0)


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


def _written(node: nodes.Node | None) -> str:
    match node:
        case nodes.Name(name=name):
            return name
        case nodes.Getattr(node=target, attr=key) | nodes.Getitem(node=target, arg=nodes.Const(value=str(key))):
            return f"{_written(target)}.{key}"
    return "this value"
