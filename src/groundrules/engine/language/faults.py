"""What the typing rules raise. The checker that catches it knows where the node was written."""

from groundrules.engine.language.tree import Node
from groundrules.errors import Fault


class ConditionFault(Fault):
    """A condition that cannot fail. It spoils the entries that use it, and no other."""


class Mistyped(Exception):
    """Something is wrong with `operand`, or with the whole node. `{}` in the texts stands for what was written."""

    fault: type[Fault] = Fault

    def __init__(self, message: str, operand: Node | None = None, help: str | None = None) -> None:
        self.message, self.operand, self.help = message, operand, help


class AlwaysTrue(Mistyped):
    fault = ConditionFault
