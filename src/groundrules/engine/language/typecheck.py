"""From the text of an expression to its typed tree. Whatever is not listed here, a pack cannot do."""

import ast
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from groundrules.documents.numbers import read_number
from groundrules.documents.values import MAX_DEPTH
from groundrules.engine.language import operators, tree, types
from groundrules.engine.language.conditions import THOUSANDS, check_condition, check_items, check_operands
from groundrules.engine.language.decimals import as_truth, is_text
from groundrules.engine.language.faults import Mistyped
from groundrules.engine.language.methods import instead_of_method
from groundrules.engine.language.narrowing import Scope, type_when
from groundrules.engine.language.operators import constant
from groundrules.engine.language.optional_paths import OptionalPath
from groundrules.engine.language.parser import MAX_NODES, TOO_LARGE, TOO_NESTED, Code
from groundrules.engine.language.symbols import INVALID, Define, Symbols
from groundrules.engine.language.tree import Const, Loop, Node, Target, Var, Variable
from groundrules.engine.language.types import BOOLEAN, UNCHECKED, Type, join
from groundrules.errors import Fault, listing, suggest
from groundrules.functions.operators import OPERATORS, subtract

_SYMBOLS: dict[type, str] = {operator.syntax: symbol for symbol, operator in OPERATORS.items()} | {ast.Is: "=="}
_OPPOSITES: dict[type, str] = {ast.NotEq: "==", ast.IsNot: "==", ast.NotIn: "in"}
_MOST_IN_A_PLAIN_TEST = 20
_JSON_WORDS = {"true": "True", "false": "False", "null": "None", "none": "None"}
_INSTEAD = {
    ast.Lambda: "name it under `define`, or order with `by=['field']`",
    ast.JoinedStr: "join text with `+`, or use `${…}` in a message",
    ast.SetComp: "use `unique([…])`",
    ast.NamedExpr: "name it under `let` or `define`",
}


class _OverLimit(Exception):
    pass


class TypeChecker:
    """Types one expression. A fault is noted, and checking goes on."""

    def __init__(self, symbols: Symbols, faults: list[Fault], code: Code) -> None:
        self.symbols, self.faults, self.code = symbols, faults, code
        self.inlining: list[str] = []
        self.size = self.depth = 0

    def expression(self, scope: Scope) -> Node:
        with self.reporting():
            return self.node(self.code.parse(), scope)
        return INVALID

    def condition(self, scope: Scope) -> Node:
        with self.reporting():
            syntax = self.code.parse()
            return self.tested(self.node(syntax, scope), syntax)
        return INVALID

    def tested(self, node: Node, syntax: ast.expr) -> Node:
        if node.type is BOOLEAN or any(each is INVALID for each in (node, *tree.children(node))):
            return node
        try:
            check_condition(node, syntax)
        except Mistyped as error:
            self.faults.append(error.fault(error.message, self.code.span(syntax), error.help))
            return INVALID
        return as_truth(node)

    def number(self, literal: ast.Constant) -> Any:
        text = self.code.text_of(literal)
        if text == "000":
            raise Mistyped("a comma parts two values, so this `000` is a number of its own", help=THOUSANDS)
        return read_number(text) if type(literal.value) is float else literal.value

    def each(self, scope: Scope) -> tuple[tuple[Loop, ...], Scope] | None:
        """The loops of `a in xs for b in a.ys`, and the scope inside them."""
        with self.reporting():
            if not isinstance(syntax := self.code.parse(), ast.GeneratorExp):
                raise Fault("invalid expression", self.code.span(), "write `item in list`")
            return self.loops(syntax.generators, scope)
        return None

    @contextmanager
    def reporting(self) -> Iterator[None]:
        code = self.code
        try:
            yield
        except _OverLimit as limit:
            self.faults.append(Fault(str(limit), code.span()))
        except Fault as fault:
            self.faults.append(fault)

    def node(self, syntax: ast.expr, scope: Scope) -> Node:
        self.size += 1
        self.depth += 1
        if self.size > MAX_NODES or self.depth > MAX_DEPTH:
            raise _OverLimit(TOO_LARGE if self.size > MAX_NODES else TOO_NESTED)
        operands: list[tuple[Node, ast.expr]] = []

        def operand(inner: ast.expr, inner_scope: Scope = scope) -> Node:
            operands.append((self.node(inner, inner_scope), inner))
            return operands[-1][0]

        try:
            return scope.refined(self.build(syntax, scope, operand))
        except Mistyped as error:
            blamed = next((written for node, written in operands if node is error.operand), syntax)
            self.report(error, blamed, syntax if isinstance(syntax, ast.Attribute) else blamed)
            return INVALID
        finally:
            self.depth -= 1

    def report(self, error: Mistyped, blamed: ast.expr, marked: ast.expr) -> None:
        text = self.code.quote(blamed)
        inside = f", in the define `{self.inlining[-1]}`" if self.inlining else ""
        help = error.help and error.help.replace("{}", text)
        self.faults.append(error.fault(error.message.replace("{}", text, 1) + inside, self.code.span(marked), help))

    def build(self, syntax: ast.expr, scope: Scope, operand: Callable[..., Node]) -> Node:
        match syntax:
            case ast.Name(id=name):
                return self.name(name, scope)
            case ast.Constant(value=value) if _is_json(value):
                return constant(self.number(syntax) if type(value) is float or value == 0 else value)
            case ast.Attribute(value=target, attr=key):
                return self.noted(operators.get(operand(target), key))
            case ast.Compare():
                return self.comparison(syntax, operand)
            case ast.BoolOp(op=operator, values=values):
                return self.logic(isinstance(operator, ast.And), values, scope)
            case ast.UnaryOp(op=ast.Not(), operand=inner):
                return tree.Not(BOOLEAN, self.tested(operand(inner), inner))
            case ast.UnaryOp(op=ast.USub(), operand=inner):
                negated = operators.arithmetic("-", constant(0), number := operand(inner))
                if isinstance(number, Const) and number.type.members:
                    return constant(subtract(0, number.value))
                return negated
            case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _SYMBOLS:
                return operators.arithmetic(_SYMBOLS[type(operator)], operand(left), operand(right))
            case ast.IfExp(test=condition, body=body, orelse=other):
                test = self.tested(operand(condition), condition)
                then, otherwise = operand(body, scope.assuming(test)), operand(other, scope.assuming(test, False))
                return tree.If(join([then.type, otherwise.type]), test, then, otherwise)
            case ast.Subscript(value=target, slice=ast.Slice(lower=start, upper=stop, step=None)):
                return operators.slice(
                    operand(target), operand(start) if start else None, operand(stop) if stop else None
                )
            case ast.Subscript(value=target, slice=at):
                return self.noted(operators.index(operand(target), operand(at)))
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return operators.list_of([operand(item) for item in items])
            case ast.Dict(keys=keys, values=values) if all(keys):
                return operators.dict_of([operand(key) for key in keys], [operand(value) for value in values])
            case ast.ListComp(elt=element, generators=clauses) | ast.GeneratorExp(elt=element, generators=clauses):
                loops, inner_scope = self.loops(clauses, scope)
                item = operand(element, inner_scope)
                return tree.Comprehension(types.array_of(item.type), loops, item)
            case ast.DictComp(key=key_syntax, value=element, generators=clauses):
                loops, inner_scope = self.loops(clauses, scope)
                name_node, item = operand(key_syntax, inner_scope), operand(element, inner_scope)
                operators.need(name_node, "a key", "string")
                return tree.Comprehension(types.record_of({}, item.type), loops, item, name_node)
            case ast.Call(func=ast.Name(id="maybe")) if not self.symbols.is_own("maybe"):
                return self.maybe(syntax, scope)
            case ast.Call(func=ast.Name(id=name), args=positional, keywords=named) if all(k.arg for k in named):
                arguments = [operand(each) for each in positional], {str(k.arg): operand(k.value) for k in named}
                if name in self.symbols.defines:
                    return self.inline(self.symbols.defines[name], *arguments, scope)
                call = self.symbols.caller(name)(*arguments)
                check_items(call, syntax)
                return call
            case ast.Call(func=ast.Attribute(value=target, attr=name)):
                help = instead_of_method(name, self.code.quote(target), [*map(self.code.quote, syntax.args)])
                raise Mistyped(f"`.{name}(…)` is a method, and values have none", help=help)
        raise Mistyped("`{}` is not allowed in an expression", help=_INSTEAD.get(type(syntax)))

    def count_again(self, node: Node) -> None:
        """A node that stands in the tree once more adds its whole size, or a short text could stand for a huge one."""
        self.size += sum(1 for _ in tree.walk(node))
        if self.size > MAX_NODES:
            raise _OverLimit(TOO_LARGE)

    def maybe(self, call: ast.Call, scope: Scope) -> Node:
        start, steps = call.args[0] if len(call.args) == 1 and not call.keywords else call, []
        while isinstance(start, ast.Attribute | ast.Subscript):
            steps.append(start)
            start = start.value
        if not steps:
            raise Mistyped("`maybe` takes one path", help="write it like `maybe(order.customer.name)`")
        path = OptionalPath(self.node(start, scope), scope)
        for step in reversed(steps):
            at = constant(step.attr) if isinstance(step, ast.Attribute) else self.node(step.slice, scope)
            self.count_again(path.end)
            self.count_again(at)
            try:
                path = path.then(at)
            except Mistyped as error:
                blamed = step.slice if isinstance(step, ast.Subscript) and error.operand is at else step.value
                self.report(error, blamed, step)
                return INVALID
            self.noted(path.end)
        return path.or_none()

    def noted(self, node: Node) -> Node:
        """Note which param or vocabulary is read, for `lint`."""
        if isinstance(node, Const) and node.label:
            self.symbols.used.add(node.label)
        elif isinstance(node, tree.Index) and isinstance(node.target, Const) and node.target.label:
            self.symbols.used.add(f"{node.target.label}.*")
        return node

    def name(self, name: str, scope: Scope) -> Node:
        if known := scope.names.get(name) or self.symbols.constants.get(name):
            if isinstance(known, tree.Named):
                self.count_again(known)
            return known
        if name in self.symbols.defines:
            if self.symbols.defines[name].parameters:
                raise Mistyped(f"`{name}` needs its arguments", help=f"call it: `{name}(…)`")
            return self.inline(self.symbols.defines[name], [], {}, scope)
        if name in self.symbols.broken:
            return INVALID
        if name in _JSON_WORDS:
            raise Mistyped(f"unknown name `{name}`", help=f"write `{_JSON_WORDS[name]}`")
        inside = {**self.symbols.constants, **scope.names}.items()
        paths = [f"{outer}.{name}" for outer, node in inside if name in node.type.names]
        known_names = [*scope.names, *self.symbols.constants, *self.symbols.defines]
        raise Mistyped(
            f"unknown name `{name}`", help=f"did you mean `{paths[0]}`?" if paths else suggest(name, known_names)
        )

    def logic(self, is_and: bool, values: list[ast.expr], scope: Scope) -> Node:
        operands: list[Node] = []
        outer, assumed = scope, 0
        for value in values:
            if (node := self.plain_test(value, outer)) is None:
                for earlier in operands[assumed:]:
                    scope = scope.assuming(earlier, is_and)
                node, assumed = self.node(value, scope), len(operands)
            operands.append(node)
        check_operands("and" if is_and else "or", values, operands)
        if all(each.type is BOOLEAN for each in operands):
            return tree.Logic(BOOLEAN, "and" if is_and else "or", tuple(operands))
        # With text to fall back on, as in `doc.price or 'free'`, a decimal is wanted as it was written.
        if not is_text(operands[-1].type):
            operands = list(map(as_truth, operands))
        early = [type_when(each, not is_and) for each in operands[:-1]]
        return tree.Logic(join([*early, operands[-1].type]), "and" if is_and else "or", tuple(operands))

    def plain_test(self, syntax: ast.expr, scope: Scope) -> Node | None:
        """A comparison that needs no guard from the tests before it, or `None`.

        The rules of a large table repeat a few of these, so each is typed once for all rules with the same names.
        """
        if self.depth > 1 or not isinstance(syntax, ast.Compare) or scope.facts:
            return None
        if (text := self.code.text_of(syntax)) not in scope.plain_tests:
            trial = TypeChecker(self.symbols, [], self.code)
            # A call or a loop may be costly to type, and is likely to need the guards after all.
            node = None if "(" in text or " for " in text else trial.node(syntax, scope)
            # Which kind of time a field holds may turn on a guard.
            is_plain = node and not trial.faults and not any(isinstance(n, tree.Convert) for n in tree.walk(node))
            scope.plain_tests[text] = node if is_plain and trial.size <= _MOST_IN_A_PLAIN_TEST else None
        return scope.plain_tests[text]

    def comparison(self, syntax: ast.Compare, operand: Callable[..., Node]) -> Node:
        left, links = operand(syntax.left), list[Node]()
        for operator, written in zip(map(type, syntax.ops), syntax.comparators, strict=True):
            if isinstance(written, ast.Set) and operator in (ast.In, ast.NotIn):
                written = ast.copy_location(ast.List(written.elts), written)
            right = operand(written)
            is_singleton = isinstance(right, Const) and (right.value is None or isinstance(right.value, bool))
            if operator in (ast.Is, ast.IsNot) and not is_singleton:
                raise Mistyped("`is` compares with `None`, `True` or `False` only", help="use `==`")
            link = operators.compare(_OPPOSITES.get(operator) or _SYMBOLS[operator], left, right)
            links.append(tree.Not(BOOLEAN, link) if operator in _OPPOSITES else link)
            left = right
        return links[0] if len(links) == 1 else tree.Logic(BOOLEAN, "and", tuple(links))

    def loops(self, clauses: list[ast.comprehension], scope: Scope) -> tuple[tuple[Loop, ...], Scope]:
        loops = []
        for clause in clauses:
            source = self.node(clause.iter, scope)
            try:
                if source.type.kinds == {"object"}:
                    raise Mistyped("`{}` is an object, not a list", help="go through `keys({})` or `items({})`")
                if source.type.kinds == {"array", "null"}:
                    raise Mistyped("`{}` may be absent or null here", help="write `{} or []`")
                operators.need(source, "`for`", "array")
            except Mistyped as error:
                self.report(error, clause.iter, clause.iter)
                source = INVALID
            target = self.target(clause.target, source.type.item)
            scope, conditions = scope.declaring(*tree.variables(target)), []
            for condition in clause.ifs:
                conditions.append(self.tested(self.node(condition, scope), condition))
                scope = scope.assuming(conditions[-1])
            loops.append(Loop(target, source, tuple(conditions)))
        return tuple(loops), scope

    def target(self, syntax: ast.expr, type: Type) -> Target:
        if isinstance(syntax, ast.Name):
            return Variable(syntax.id, type)
        if not isinstance(syntax, ast.Tuple | ast.List):
            raise Fault(f"`{self.code.quote(syntax)}` cannot be a loop's variable", self.code.span(syntax))
        shapes = [array.shape or () for array in type.arrays]
        if not type.only("array") or any(len(shape) != len(syntax.elts) for shape in shapes):
            self.report(Mistyped(f"an item is {type} that cannot be split into `{{}}`"), syntax, syntax)
            type = UNCHECKED
        return tuple(
            self.target(part, UNCHECKED if type.is_unchecked else join(shape[position] for shape in shapes))
            for position, part in enumerate(syntax.elts)
        )

    def inline(self, define: Define, positional: list[Node], named: Mapping[str, Node], scope: Scope) -> Node:
        """A define's body, checked afresh for these arguments, so that guards hold into and out of it."""
        self.symbols.used.add(f"define.{define.name}")
        parameters = define.parameters or ()
        if define.name in self.inlining:
            raise Mistyped(f"`{define.name}` refers to itself", help="a define cannot be recursive")
        if len(positional) > len(parameters) or set(named) != set(parameters[len(positional) :]):
            raise Mistyped(f"`{define.name}` takes {listing(parameters) or 'no arguments'}")
        names, bindings = {}, []
        for name, argument in [*zip(parameters, positional, strict=False), *named.items()]:
            names[name] = argument
            if not (tree.is_path(argument) or isinstance(argument, Const)):
                bindings.append((variable := Variable(name, argument.type), argument))
                names[name] = Var(argument.type, variable)
        caller, self.code = self.code, define.code
        self.inlining.append(define.name)
        body = self.node(define.body, Scope(names, scope.facts))
        self.inlining.pop()
        self.code = caller
        for variable, argument in reversed(bindings):
            body = tree.Let(body.type, variable, argument, body)
        return body


def _is_json(value: Any) -> bool:
    if isinstance(value, str):
        return not any("\ud800" <= character <= "\udfff" for character in value)
    return value is None or (isinstance(value, int | float) and abs(value) <= sys.float_info.max)
