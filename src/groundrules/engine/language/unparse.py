"""The typed tree as text again, with its defines written out."""

from collections.abc import Mapping

from groundrules.engine.language import tree
from groundrules.engine.language.tree import Const, Node, Target, Variable

_BINDING = {"if": 1, "or": 2, "and": 3, "not": 4, "+": 6, "-": 6, "*": 7, "/": 7, "//": 7, "%": 7}
_COMPARISON, _ATOM = 5, 8
_OPPOSITES = {"==": "!=", "in": "not in", "is": "is not"}


def spelt(node: Node, arguments: Mapping[Variable, Node] = {}, least: int = 0) -> str:
    """`arguments` are what defines were called with. What binds more loosely than `least` gets brackets."""

    def inner(part: Node, least: int = 0) -> str:
        return spelt(part, arguments, least)

    def listed(parts: tuple[Node, ...]) -> str:
        return ", ".join(map(inner, parts))

    def bound(text: str, binding: int) -> str:
        return f"({text})" if binding < least else text

    def comparison(test: tree.Compare, names: Mapping[str, str]) -> str:
        sign = "is" if isinstance(test.right, Const) and inner(test.right) == "None" else test.operator
        sides = inner(test.left, _COMPARISON + 1), inner(test.right, _COMPARISON + 1)
        return bound(f" {names.get(sign, sign)} ".join(sides), _COMPARISON)

    match node:
        case Const(value=value, label=label):
            return label or repr(value)
        case tree.Var(variable=variable):
            return inner(arguments[variable], least) if variable in arguments else variable.name
        case tree.Get(target=target, key=key):
            return inner(target, _ATOM) + (f".{key}" if key.isidentifier() else f"[{key!r}]")
        case tree.Index(target=target, index=index):
            return f"{inner(target, _ATOM)}[{inner(index)}]"
        case tree.Slice(target=target, start=start, stop=stop):
            return f"{inner(target, _ATOM)}[{':'.join(inner(end).removesuffix('None') for end in (start, stop))}]"
        case tree.Not(operand=tree.Compare(operator="==" | "in") as test):
            return comparison(test, _OPPOSITES)
        case tree.Not(operand=operand):
            return bound(f"not {inner(operand, _BINDING['not'])}", _BINDING["not"])
        case tree.Compare():
            return comparison(node, {})
        case tree.Logic(operator=word, operands=operands):
            return bound(f" {word} ".join(inner(each, _BINDING[word]) for each in operands), _BINDING[word])
        case tree.Arithmetic(operator=sign, left=left, right=right):
            return bound(f"{inner(left, _BINDING[sign])} {sign} {inner(right, _BINDING[sign] + 1)}", _BINDING[sign])
        case tree.If(test=test, then=then, otherwise=otherwise):
            return bound(f"{inner(then, 2)} if {inner(test, 2)} else {inner(otherwise)}", _BINDING["if"])
        case tree.ListOf(items=items):
            return f"[{listed(items)}]"
        case tree.DictOf(keys=keys, values=values):
            return f"{{{', '.join(f'{inner(k)}: {inner(v)}' for k, v in zip(keys, values, strict=True))}}}"
        case tree.Text(parts=parts):
            return "".join(f"${{{inner(part)}}}" for part in parts)
        case tree.Comprehension(loops=loops, element=element, key=name):
            words = [f"{inner(name)}: {inner(element)}" if name else inner(element)]
            for loop in loops:
                words.append(f"for {_target(loop.target)} in {inner(loop.source, 2)}")
                words += [f"if {inner(condition, 2)}" for condition in loop.conditions]
            return ("{{{}}}" if name else "[{}]").format(" ".join(words))
        case tree.Let(variable=variable, value=argument, body=body):
            return spelt(body, {**arguments, variable: argument}, least)
        case tree.Call():
            written = [each for each in node.arguments if not _is_implied(each.value)]
            return (
                f"{node.name}({', '.join(f'{each.name}=' * bool(each.name) + inner(each.value) for each in written)})"
            )
        case tree.Decide():
            return f"{node.name}({listed(node.arguments)})"
        case tree.Validated(value=checked):
            return inner(checked, least)
    raise AssertionError(node)


def _is_implied(node: Node) -> bool:
    """Whether this is the order that the engine gives a call with no `by`."""
    return isinstance(node, Const) and isinstance(node.value, tuple) and node.label is None


def _target(target: Target) -> str:
    return target.name if isinstance(target, Variable) else f"({', '.join(map(_target, target))})"
