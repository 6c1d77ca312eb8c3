"""What the typing rules raise. The checker that catches it knows where the node was written."""

from groundrules.engine.language.tree import Node


class Mistyped(Exception):
    """Something is wrong with `operand`, or with the whole node. `{}` in the texts stands for what was written."""

    def __init__(self, message: str, operand: Node | None = None, help: str | None = None) -> None:
        self.message, self.operand, self.help = message, operand, help
