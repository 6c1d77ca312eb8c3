"""The typed tree as text again, with its defines written out."""

from collections.abc import Mapping

from groundrules.engine.language import tree
from groundrules.engine.language.tree import Const, Node, Target, Variable
from groundrules.functions.operators import COMPARISON, OPERATORS

_IF, _OR, _AND, _NOT, _ATOM = 1, 2, 3, 4, 8


def unparse(node: Node, arguments: Mapping[Variable, Node] = {}, least: int = 0) -> str:
    """`arguments` are what defines were called with. What binds more loosely than `least` gets brackets."""

    def inner(part: Node, least: int = 0) -> str:
        return unparse(part, arguments, least)

    def listed(parts: tuple[Node, ...]) -> str:
        return ", ".join(map(inner, parts))

    def bound(text: str, precedence: int) -> str:
        return f"({text})" if precedence < least else text

    def binary(left: Node, sign: str, right: Node, precedence: int) -> str:
        # Arithmetic groups from the left, and comparisons would chain.
        left_text = inner(left, precedence + 1 if precedence == COMPARISON else precedence)
        return bound(f"{left_text} {sign} {inner(right, precedence + 1)}", precedence)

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
        case tree.Compare(operator="==", left=left, right=Const(value=None, label=None) as right):
            return binary(left, "is", right, COMPARISON)
        case tree.Not(operand=tree.Compare(operator="==", left=left, right=Const(value=None, label=None) as right)):
            return binary(left, "is not", right, COMPARISON)
        case tree.Not(operand=tree.Compare() as test) if opposite := OPERATORS[test.operator].opposite:
            return binary(test.left, opposite, test.right, COMPARISON)
        case tree.Not(operand=operand):
            return bound(f"not {inner(operand, _NOT)}", _NOT)
        case tree.Compare() | tree.Arithmetic():
            return binary(node.left, node.operator, node.right, OPERATORS[node.operator].precedence)
        case tree.Logic(operator=word, operands=operands):
            precedence = _AND if word == "and" else _OR
            return bound(f" {word} ".join(inner(each, precedence) for each in operands), precedence)
        case tree.If(test=test, then=then, otherwise=otherwise):
            return bound(f"{inner(then, _OR)} if {inner(test, _OR)} else {inner(otherwise)}", _IF)
        case tree.ListOf(items=items):
            return f"[{listed(items)}]"
        case tree.DictOf(keys=keys, values=values):
            return f"{{{', '.join(f'{inner(k)}: {inner(v)}' for k, v in zip(keys, values, strict=True))}}}"
        case tree.Text(parts=parts):
            return "".join(f"${{{inner(part)}}}" for part in parts)
        case tree.Comprehension(loops=loops, element=element, key=name):
            words = [f"{inner(name)}: {inner(element)}" if name else inner(element)]
            for loop in loops:
                words.append(f"for {_target(loop.target)} in {inner(loop.source, _OR)}")
                words += [f"if {inner(condition, _OR)}" for condition in loop.conditions]
            return ("{{{}}}" if name else "[{}]").format(" ".join(words))
        case tree.Let(variable=variable, value=argument, body=body):
            return unparse(body, {**arguments, variable: argument}, least)
        case tree.Call():
            written = [each for each in node.arguments if not _is_implied(each.value)]
            texts = [f"{each.name}={inner(each.value)}" if each.name else inner(each.value) for each in written]
            return f"{node.function.name}({', '.join(texts)})"
        case tree.Named():
            return node.name
        case tree.Decide():
            return f"{node.name}({listed(node.arguments)})"
        case tree.Validated(value=wrapped) | tree.Convert(value=wrapped):
            return inner(wrapped, least)
    raise AssertionError(node)


def _is_implied(node: Node) -> bool:
    """Whether this is the key that the engine gives a call with no `by`."""
    return isinstance(node, Const) and isinstance(node.value, tuple) and node.label is None


def _target(target: Target) -> str:
    return target.name if isinstance(target, Variable) else f"({', '.join(map(_target, target))})"
