"""Which expressions name a place in the artifact."""

from collections.abc import Iterable

from groundrules.engine.language import tree
from groundrules.engine.language.tree import Loop, Node, Variable
from groundrules.engine.language.types import Type


def is_container(type: Type) -> bool:
    return type.only("object", "array", "null") and type.kinds != {"null"}


def counted_variable(loop: Loop) -> Variable | None:
    """A loop's variable, if its values can only be placed by their positions in a list that has a name."""
    if _is_named(loop.source) and isinstance(loop.target, Variable):
        return None if loop.target.type.kinds <= {"object", "array"} else loop.target
    return None


def keyed_variables(loop: Loop) -> list[Variable]:
    """The `key, value` of a loop over `items(mapping)`, if they can be placed by that key."""
    match loop:
        case Loop((Variable() as key, Variable() as value), tree.Call(built_in="items") as call):
            return [key, value] if _is_named(call.arguments[0].value) else []
    return []


def _is_named(source: Node) -> bool:
    """Whether reading it again gives the very same container."""
    if isinstance(source, tree.Logic) and isinstance(source.operands[-1], tree.Const):
        return all(map(tree.is_path, source.operands[:-1]))
    return tree.is_path(source) or isinstance(source, tree.Index)


def has_place(node: Node, loops: Iterable[Loop]) -> bool:
    if isinstance(node, tree.If):
        return has_place(node.then, loops) and has_place(node.otherwise, loops)
    placed = [variable for loop in loops for variable in (counted_variable(loop), *keyed_variables(loop))]
    if isinstance(node, tree.Var) and (node.variable.name == "doc" or node.variable in placed):
        return True
    return isinstance(node, tree.Get | tree.Index) or is_container(node.type)
