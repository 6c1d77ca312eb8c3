"""Rewriting a template's tree so that whatever it does is paid for from its budget."""

from collections.abc import Iterator
from typing import Any

from jinja2 import nodes
from jinja2.visitor import NodeTransformer

from groundrules.prompts.budget import CALL, CHARACTERS_A_STEP, ITEM

# Names that no template can write.
SPEND, READ, CONCATENATE = "<spend>", "<read>", "<concatenate>"
_BODIES = ("body", "else_")


class Metering(NodeTransformer):
    """Filters, tests, calls, `+` and printing have hooks in the sandbox. This covers what Jinja has none for."""

    def __init__(self, tree: nodes.Template) -> None:
        self.variables = sum(name.ctx != "load" for name in tree.find_all(nodes.Name))

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        """Each block pays for its own nodes as it is entered, and a call for the arguments that it spreads."""
        super().generic_visit(node)
        if isinstance(node, nodes.Call | nodes.Filter | nodes.Test):
            node.dyn_args = node.dyn_args and _filtered(node.dyn_args, "list")
            node.dyn_kwargs = node.dyn_kwargs and _read(node.dyn_kwargs)
        for field in _BODIES:
            if body := getattr(node, field, None):
                body.insert(0, nodes.ExprStmt(self.payment(body), lineno=body[0].lineno))
        return node

    def payment(self, run: list[nodes.Node]) -> nodes.Expr:
        steps = ITEM + sum(self.price(node) for each in run for node in _run_once(each))
        return _filtered(nodes.Const(steps, lineno=run[0].lineno), SPEND)

    def price(self, node: nodes.Node) -> int:
        match node:
            case nodes.TemplateData(data=text) | nodes.Const(value=str(text)):
                return 1 + len(text) // CHARACTERS_A_STEP
            case nodes.Include():  # Every variable is handed on.
                return 4 * CALL + ITEM * self.variables
            case nodes.Macro() | nodes.CallBlock():
                return CALL
            case nodes.Getattr() | nodes.Getitem() | nodes.BinExpr():
                return ITEM
        return 1

    def visit_For(self, node: nodes.For) -> nodes.Node:
        node.body = node.body or [nodes.Output([], lineno=node.lineno)]
        self.generic_visit(node)
        if node.test:
            node.test = nodes.And(self.payment([node.target, node.test]), node.test, lineno=node.lineno)
        return node

    def visit_Macro(self, node: nodes.Macro | nodes.CallBlock) -> nodes.Node:
        self.generic_visit(node)
        if node.args:
            node.body.insert(0, nodes.ExprStmt(self.payment([*node.args, *node.defaults]), lineno=node.lineno))
        return node

    visit_CallBlock = visit_Macro

    def visit_Include(self, node: nodes.Include) -> nodes.Node:
        node.with_context = True  # The budget is in the context.
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        return _filtered(nodes.List([self.visit(part) for part in node.nodes], lineno=node.lineno), CONCATENATE)

    def visit_List(self, node: nodes.List | nodes.Dict | nodes.Tuple) -> nodes.Node:
        self.generic_visit(node)
        return node if isinstance(node, nodes.Tuple) and node.ctx != "load" else _read(node)

    visit_Dict = visit_Tuple = visit_List

    def visit_Getitem(self, node: nodes.Getitem) -> nodes.Node:
        self.generic_visit(node)
        if isinstance(node.arg, nodes.Slice):
            return _read(node)
        node.arg = _read(node.arg)
        return node

    def visit_Compare(self, node: nodes.Compare) -> nodes.Node:
        self.generic_visit(node)
        first, *others = node.ops
        if not others and first.op in ("in", "notin"):
            test = nodes.Test(node.expr, "in", [first.expr], [], None, None, lineno=node.lineno)
            return test if first.op == "in" else nodes.Not(test, lineno=node.lineno)
        if others or not isinstance(first.expr, nodes.Const):
            node.expr = _read(node.expr)
            for operand in node.ops:
                operand.expr = _read(operand.expr)
        return node


def _run_once(node: nodes.Node) -> Iterator[nodes.Node]:
    """A node and those inside it, apart from its blocks."""
    yield node
    for child in node.iter_child_nodes(exclude=_BODIES):
        yield from _run_once(child)


def _read(node: nodes.Expr) -> nodes.Expr:
    return node if isinstance(node, nodes.Const) else _filtered(node, READ)


def _filtered(node: nodes.Expr, name: str) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)
