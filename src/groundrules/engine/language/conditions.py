"""Conditions that Python would accept, and that could never be false. Each is refused with what was probably meant."""

import ast
from collections.abc import Sequence

from groundrules.engine.language import tree
from groundrules.engine.language.faults import AlwaysTrue
from groundrules.engine.language.tree import Const, Node
from groundrules.engine.language.unparse import unparse

THOUSANDS = "a number has no commas: write `10000` or `10_000`"


def check_condition(node: Node, syntax: ast.expr | None) -> None:
    """`syntax` is how the node was written, or `None` inside a define, where a literal may be a caller's argument."""
    match node, syntax:
        case tree.Logic(operator=word, operands=operands), _:
            written: Sequence[ast.expr | None] = [None] * len(operands)
            if isinstance(syntax, ast.BoolOp):
                written = syntax.values
            for position, (operand, its_syntax) in enumerate(zip(operands, written, strict=True)):
                if position and isinstance(operand, Const) and _is_true_literal(operand, its_syntax):
                    raise _lone_value(operand, word, operands[position - 1])
                if position and isinstance(operand, Const) and word == "or":
                    _check_false_value(operand, its_syntax, operands[position - 1])
                check_condition(operand, its_syntax)
            if word == "or" and is_filled_object(last := operands[-1]):
                raise AlwaysTrue(f"`{unparse(last)}` is an object, which always holds", help="test one of its fields")
        case tree.Let(body=inner) | tree.Named(value=inner), _:
            check_condition(inner, None)
        case tree.If(then=then, otherwise=otherwise), _:
            for branch in (then, otherwise):
                if isinstance(syntax, ast.IfExp) and _is_word(branch):
                    raise AlwaysTrue(
                        f"`{unparse(branch)}` is a string, which always holds", help="write `True` or `False`"
                    )
                check_condition(branch, None)
        case tree.Call(built_in="str", arguments=[argument]), _ if argument.value.type.kinds == {"boolean"}:
            raise AlwaysTrue("this condition is a string, which always holds", help="remove the `str`")
        case tree.Comprehension(key=Node(), element=tree.Compare()), _:
            message = "this condition is a mapping of tests, which holds whenever it is not empty"
            raise AlwaysTrue(message, help="write `all(…)` or `any(…)` around the tests alone")
        case _, ast.Tuple(elts=[*_, ast.Constant(value=int() as last)]) if type(last) is int:
            raise AlwaysTrue("this condition is a list, which always holds", help=THOUSANDS)
        case _, ast.Tuple(elts=[_, *_]) | ast.List(elts=[_, *_]):
            raise AlwaysTrue("this condition is a list, which always holds", help="join its tests with `and` or `or`")
        case _, ast.Dict(keys=[_, *_]):
            raise AlwaysTrue("this condition is an object, which always holds", help="compare it with something")
        case Const(value=int() | float()), _ if _is_true_literal(node, syntax):
            raise AlwaysTrue("this condition is a number, which always holds", help="compare it with something")
        case tree.ListOf(items=[tree.Compare(), *_]), _:
            raise AlwaysTrue(
                "this condition is a list, which always holds", help=f"if a comma made it one: {THOUSANDS}"
            )
        case _ if _is_list_of_tests(node):
            message = "this condition is a list of tests, which holds whenever it is not empty"
            raise AlwaysTrue(message, help="put it in `all(…)` or `any(…)`")


def check_items(call: Node, syntax: ast.Call) -> None:
    """Each item that `any` or `all` is given is a condition too."""
    match call, syntax.args:
        case tree.Call(built_in="any" | "all", arguments=[argument]), [ast.GeneratorExp() | ast.ListComp() as written]:
            if isinstance(argument.value, tree.Comprehension) and not isinstance(written.elt, ast.Constant):
                check_condition(argument.value.element, written.elt)


def check_operands(word: str, written: Sequence[ast.expr], operands: Sequence[Node]) -> None:
    """Slips with `and` and `or` that are slips wherever they stand, and not only in a condition."""
    if word == "or":
        _check_exclusions(written, operands)
    for position, (syntax, operand) in enumerate(zip(written, operands, strict=True)):
        if not isinstance(operand, Const) or not operand.value or operand.type.kinds - {"number", "string"}:
            continue
        is_literal = isinstance(syntax, ast.Constant | ast.UnaryOp)
        if is_literal and position == 0:
            message = f"`{unparse(operand)}` is always true, so `{word}` after it tests nothing"
            raise AlwaysTrue(message, help="give each value its own test, or write `x in [a, b]`")
        earlier = operands[position - 1] if position else None
        test = _comparison(earlier)
        if earlier and test and word == "or" and (is_literal or test.right.type.kinds == operand.type.kinds):
            raise _lone_value(operand, word, earlier)


def _check_false_value(value: Const, syntax: ast.expr | None, earlier: Node) -> None:
    """`x == 5 or 0` never holds for 0."""
    is_literal = isinstance(syntax, ast.Constant) and not isinstance(value.value, bool)
    if is_literal and isinstance(earlier, tree.Compare) and earlier.operator == "==":
        raise _lone_value(value, "or", earlier)


def _check_exclusions(written: Sequence[ast.expr], operands: Sequence[Node]) -> None:
    """Whatever `x` is, `x != 5 or x != 6` holds."""
    excluded: dict[Node, Const] = {}
    for syntax, operand in zip(written, operands, strict=True):
        match syntax, operand:
            case ast.Compare(comparators=[ast.Constant()]), tree.Not(_, tree.Compare(_, "==", left, Const() as value)):
                if tree.is_path(left) and (earlier := excluded.setdefault(left, value)) != value:
                    help = f"write `{unparse(left)} not in [{unparse(earlier)}, {unparse(value)}]`"
                    raise AlwaysTrue(f"`{unparse(left)}` always differs from one of two values", help=help)


def is_filled_object(node: Node) -> bool:
    return bool(node.type.members) and all(getattr(each, "required", None) for each in node.type.declared.members)


def _is_word(node: Node) -> bool:
    return isinstance(node, Const) and node.label is None and isinstance(node.value, str) and node.value != ""


def _comparison(node: Node | None) -> tree.Compare | None:
    if isinstance(node, tree.Not):
        node = node.operand
    return node if isinstance(node, tree.Compare) else None


def _lone_value(value: Const, word: str, earlier: Node) -> AlwaysTrue:
    help = "compare it with something"
    if (test := _comparison(earlier)) and test.operator == "==":
        among = "in" if test is earlier and word == "or" else "not in"
        help = f"write `{unparse(test.left)} {among} [{unparse(test.right)}, {unparse(value)}]`"
    return AlwaysTrue(f"`{unparse(value)}` after `{word}` is always {'true' if value.value else 'false'}", help=help)


def _is_true_literal(node: Const, syntax: ast.expr | None) -> bool:
    return isinstance(syntax, ast.Constant | ast.UnaryOp) and bool(node.value) and not isinstance(node.value, bool)


def _is_list_of_tests(node: Node) -> bool:
    arrays = node.type.arrays
    return bool(arrays) and all(
        array.is_derived and array.item.kinds == {"boolean"} and len(set(array.item.values or ())) == 2
        for array in arrays
    )
