"""What evaluating a node can do besides giving its value. Each answer is for the node alone, not its children."""

from groundrules.engine.language import tree
from groundrules.engine.language.conversions import may_fail_to_convert
from groundrules.engine.language.tree import Node
from groundrules.functions.operators import OPERATORS


def may_fail(node: Node) -> bool:
    """Running into a limit on size does not count."""
    match node:
        case tree.Call(function=function, arguments=arguments):
            return not function.total or any(argument.may_be_refused for argument in arguments)
        case tree.Index(target=target):
            return target.type.kinds != {"object"}
        case tree.Convert(conversion=conversion, value=value):
            return may_fail_to_convert(value.type, conversion)
        case tree.Arithmetic(operator=operator) | tree.Compare(operator=operator):
            return not OPERATORS[operator].total
    return isinstance(node, tree.Decide | tree.Validated)


def is_impure(node: Node) -> bool:
    """A user's function may read a clock or a database."""
    if isinstance(node, tree.Decide):
        return node.calls_user_function
    return isinstance(node, tree.Call) and not node.function.is_built_in
