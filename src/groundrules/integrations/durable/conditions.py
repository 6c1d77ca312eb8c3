"""From a typed condition to alternatives, each a chain of the simple tests that durable-rules gets right.

It has no `not`, and its `or` fires a rule once for each branch. So negations are pushed down to the
comparisons, and each alternative becomes a rule of its own.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from groundrules.documents.values import kind_of
from groundrules.engine.language import tree
from groundrules.engine.language.tree import Node, Variable
from groundrules.engine.language.unparse import unparse
from groundrules.engine.python.backend import evaluate_constant
from groundrules.engine.python.runtime import cause
from groundrules.functions.operators import OPERATORS, same
from groundrules.integrations.durable.limits import MOST_RULES, Refused, check_value

_OPERATORS = {"<": "$lt", "<=": "$lte", ">": "$gt", ">=": "$gte"}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_FALSE = {"boolean": False, "number": 0, "string": ""}
_NAMES = {
    tree.Arithmetic: "arithmetic",
    tree.Call: "a function",
    tree.Comprehension: "a comprehension",
    tree.Convert: "a time, or a decimal in a string",
    tree.Decide: "another decision",
    tree.Index: "indexing",
    tree.Slice: "a slice",
}


@dataclass(frozen=True)
class Field:
    """A place in the inputs, and the kinds of value that guards leave it."""

    path: tuple[str, ...]
    kinds: frozenset[str] = field(compare=False)


class Test(NamedTuple):
    """`operand` is a scalar or a `Field`. A field that is null passes no test but `$eq` with null."""

    field: Field
    operator: str
    operand: Any


Chain = tuple[Test, ...]
Condition = list[Chain]
"""It holds if all the tests of any chain do."""
Cases = list[tuple[Condition, Any]]
"""What an expression comes to under each condition: a `Field`, or a known value."""

ALWAYS: Condition = [()]
NEVER: Condition = []


def is_known(node: Node) -> bool:
    """Whether a node's value is the same for every input, on every day."""
    calls = (each for each in tree.walk(node) if isinstance(each, tree.Call | tree.Decide))
    return not tree.free_variables(node) and all(isinstance(call, tree.Call) and call.built_in for call in calls)


def known(node: Node) -> Any:
    try:
        return evaluate_constant(node)
    except Exception as error:
        raise Refused(f"an expression that fails ({cause(error)}): `{unparse(node)}`") from None


def condition(node: Node, truth: bool = True, arguments: Mapping[Variable, Cases] = {}) -> Condition:
    """When a node is true, or with `truth=False` when it is false. `arguments` are those of defines."""
    match node:
        case _ if is_known(node):
            return ALWAYS if bool(known(node)) == truth else NEVER
        case tree.Not(operand=operand):
            return condition(operand, not truth, arguments)
        case tree.Logic(operator=word, operands=operands):
            parts = [condition(operand, truth, arguments) for operand in operands]
            return _all(parts) if (word == "and") == truth else _any(parts)
        case tree.Let(variable=variable, value=value, body=body):
            return condition(body, truth, {**arguments, variable: _cases(value, arguments)})
        case tree.Compare():
            return _comparison(node, truth, arguments)
    return _any(_all([when, _truth(value, truth, node)]) for when, value in _cases(node, arguments))


def _cases(node: Node, arguments: Mapping[Variable, Cases]) -> Cases:
    def under(when: Condition, part: Node) -> Cases:
        return [(both, value) for inner, value in _cases(part, arguments) if (both := _all([when, inner]))]

    match node:
        case _ if is_known(node):
            return [(ALWAYS, known(node))]
        case tree.Var(variable=variable) if variable in arguments:
            return [
                (when, Field(value.path, value.kinds & node.type.kinds) if isinstance(value, Field) else value)
                for when, value in arguments[variable]
            ]
        case tree.Var(variable=variable):
            return [(ALWAYS, Field((variable.name,), node.type.kinds))]
        case tree.Get(target=target, key=key):
            return [
                (when, Field((*value.path, key), node.type.kinds) if isinstance(value, Field) else value.get(key))
                for when, value in _cases(target, arguments)
                if isinstance(value, Field | dict)
            ]
        case tree.If(test=test, then=then, otherwise=otherwise):
            holds, fails = (condition(test, truth, arguments) for truth in (True, False))
            return under(holds, then) + under(fails, otherwise)
        case tree.Logic(operator=word, operands=[*firsts, last]):
            cases, reached = [], ALWAYS
            for operand in firsts:
                settles = condition(operand, word == "or", arguments)
                cases += under(_all([reached, settles]), operand)
                reached = _all([reached, condition(operand, word != "or", arguments)])
            return cases + under(reached, last)
        case tree.Let(variable=variable, value=value, body=body):
            return _cases(body, {**arguments, variable: _cases(value, arguments)})
        case tree.Not() | tree.Compare():
            return [(condition(node, truth, arguments), truth) for truth in (True, False)]
    raise Refused(f"{_NAMES.get(type(node), 'a value that is built from the inputs')}: `{unparse(node)}`")


def _truth(value: Any, truth: bool, node: Node) -> Condition:
    if not isinstance(value, Field):
        return ALWAYS if bool(value) == truth else NEVER
    if value.kinds <= {"null"}:
        return NEVER if truth else ALWAYS
    false = _FALSE[_scalar_kind([value], node)]
    if truth:
        return [(Test(value, "$eq", True) if false is False else Test(value, "$neq", false),)]
    return [(Test(value, "$eq", false),), *_null(value)]


def _comparison(node: tree.Compare, truth: bool, arguments: Mapping[Variable, Cases]) -> Condition:
    left = _cases(node.left, arguments)

    def compared(operator: str, right: Cases) -> Condition:
        return _any(
            _all([one, other, _equal(a, b, truth, node) if operator == "==" else _ordered(operator, a, b)])
            for (one, a), (other, b) in product(left, right)
        )

    def among(members: Iterable[Cases]) -> Condition:
        return (_any if truth else _all)(compared("==", member) for member in members)

    if node.operator == "==":
        return compared("==", _cases(node.right, arguments))
    if node.operator != "in":
        if not node.left.type.kinds | node.right.type.kinds <= {"number", "null"}:
            raise Refused(f"the order of strings or dates: `{unparse(node)}`")
        return compared(node.operator if truth else _OPPOSITE[node.operator], _cases(node.right, arguments))
    if isinstance(node.right, tree.ListOf):
        return among(_cases(item, arguments) for item in node.right.items)
    collections = _cases(node.right, arguments)
    if any(isinstance(members, Field | str) for _, members in collections):
        raise Refused(f"`in` a string, or a list or object of the inputs: `{unparse(node)}`")
    return _any(_all([when, among([(ALWAYS, each)] for each in members or ())]) for when, members in collections)


def _equal(left: Any, right: Any, truth: bool, node: Node) -> Condition:
    if not isinstance(left, Field):
        left, right = right, left
    if not isinstance(left, Field):
        return ALWAYS if same(left, right) == truth else NEVER
    if right is None:
        return _null(left) if truth else [(Test(left, "$neq", None),)]
    if not (left.kinds & _kinds(right)) - {"null"}:
        # It would find `true` equal to `1` and to `'true'`, so values of different kinds are never put to it.
        if isinstance(right, Field):
            nulls = [_equal(each, None, truth, node) for each in (left, right)]
            return _all(nulls) if truth else _any(nulls)
        return NEVER if truth else ALWAYS
    _scalar_kind([left, right], node)
    if truth:
        return [(_test(left, "$eq", right),)]
    # To it, null differs from nothing, though anything else differs from null.
    only_left_is_null = _all([_null(left), _equal(right, None, False, node)])
    return [(_test(left, "$neq", right),), *only_left_is_null]


def _ordered(operator: str, left: Any, right: Any) -> Condition:
    if not all("number" in _kinds(side) for side in (left, right)):
        return NEVER  # A guard rules this case out.
    if isinstance(left, Field):
        return [(_test(left, _OPERATORS[operator], right),)]
    if isinstance(right, Field):
        return _ordered(_MIRRORED[operator], right, left)
    return ALWAYS if OPERATORS[operator].body(left, right) else NEVER


def _kinds(value: Any) -> frozenset[str]:
    return value.kinds if isinstance(value, Field) else frozenset([kind_of(value)])


def _scalar_kind(values: list[Any], node: Node) -> str:
    kind, *others = frozenset().union(*map(_kinds, values)) - {"null"}
    if others:
        raise Refused(f"a value that may be of more than one type: `{unparse(node)}`")
    if kind not in _FALSE:
        raise Refused(f"a list or an object as a whole: `{unparse(node)}`")
    return kind


def _null(field: Field) -> Condition:
    return [(Test(field, "$eq", None),)] if "null" in field.kinds else NEVER


def _test(field: Field, operator: str, operand: Any) -> Test:
    check_value(operand)
    # `1` and `1.0` must be one test, or both would hold.
    is_whole = isinstance(operand, float) and operand.is_integer() and "e" not in repr(operand)
    return Test(field, operator, int(operand) if is_whole else operand)


def _any(conditions: Iterable[Condition]) -> Condition:
    chains = list(dict.fromkeys(chain for each in conditions for chain in each))
    return ALWAYS if () in chains else chains


def _all(conditions: Iterable[Condition]) -> Condition:
    chains = ALWAYS
    for each in conditions:
        if len(chains) * len(each) > MOST_RULES:
            raise Refused(f"more than {MOST_RULES:,} alternatives")
        chains = _any(_simplified(one + other) for one, other in product(chains, each))
    return chains


def _simplified(chain: Chain) -> Condition:
    """Without the equalities that another settles: one chain, or none if they contradict each other."""
    settled = {test.field: test for test in chain if test.operator == "$eq" and not isinstance(test.operand, Field)}
    kept = []
    for test in dict.fromkeys(chain):
        settler = settled.get(test.field, test)
        if test == settler or test.operator not in ("$eq", "$neq") or isinstance(test.operand, Field):
            kept.append(test)
        elif test.operator == "$eq" or settler.operand is None or same(settler.operand, test.operand):
            return NEVER
    return [tuple(kept)]
