"""`maybe(a.b[0].c)`, written out as the guards that an author would otherwise need."""

from dataclasses import dataclass
from functools import cache

from groundrules.engine.language import operators
from groundrules.engine.language.narrowing import Scope
from groundrules.engine.language.operators import constant
from groundrules.engine.language.signatures import Signature
from groundrules.engine.language.tree import Const, If, Logic, Node, Not
from groundrules.engine.language.types import BOOLEAN, NULL, join
from groundrules.functions.registry import built_in


@dataclass(frozen=True)
class OptionalPath:
    """A path as far as it has been read. `end` and `scope` hold where all the `guards` do."""

    end: Node
    scope: Scope
    guards: tuple[Node, ...] = ()

    def then(self, at: Node) -> "OptionalPath":
        """The path one key or one position further on."""
        if isinstance(self.end, Const) and self.end.value is None:
            return self
        is_position = at.type.kinds == {"number"}
        kind, test = ("array", "is_list") if is_position else ("object", "is_object")
        path, kinds = self, self.end.type.kinds
        if kinds == {kind, "null"}:
            path = path.guarded(Not(BOOLEAN, operators.compare("==", self.end, constant(None))))
        elif self.end.type.is_unchecked or kinds > {kind}:
            path = path.guarded(_call(test, self.end))
        end = operators.index(path.end, at)
        if is_position:
            length = _call("len", path.end)
            path = path.guarded(operators.compare("<", at, length))
            if not (isinstance(at, Const) and at.value >= 0):
                path = path.guarded(operators.compare(">=", operators.arithmetic("+", at, length), constant(0)))
        return OptionalPath(path.scope.refined(end), path.scope, path.guards)

    def guarded(self, guard: Node) -> "OptionalPath":
        scope = self.scope.assuming(guard)
        return OptionalPath(scope.refined(self.end), scope, (*self.guards, guard))

    def or_none(self) -> Node:
        if not self.guards:
            return self.end
        test = self.guards[0] if len(self.guards) == 1 else Logic(BOOLEAN, "and", self.guards)
        return If(join([self.end.type, NULL]), test, self.end, constant(None))


def _call(name: str, argument: Node) -> Node:
    return _signature(name).call([argument], {})


@cache
def _signature(name: str) -> Signature:
    function = built_in(name)
    assert function is not None
    return Signature(function)
