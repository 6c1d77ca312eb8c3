"""Reading a pack's defines. Each is typed where it is used, with the types of its arguments there."""

import ast
from dataclasses import replace
from functools import partial

from groundrules.engine.language.narrowing import Scope
from groundrules.engine.language.parser import Code
from groundrules.engine.language.symbols import Define, Symbols
from groundrules.engine.language.tree import Variable
from groundrules.engine.language.typecheck import TypeChecker
from groundrules.engine.language.types import UNCHECKED
from groundrules.engine.program.builder import RESERVED
from groundrules.errors import Fault
from groundrules.spec.model import define_name
from groundrules.spec.reader import Content


def read_defines(content: Content, faults: list[Fault]) -> dict[str, Define]:
    """Those that parse."""
    defines: dict[str, Define] = {}
    for head, text in content.spec.define.items():
        name, locate = define_name(head), partial(content.span, ("define", head))
        try:
            parameters = _parameters(Code(head, partial(locate, key=True)))
            if name in defines or name in content.spec.decisions or name in RESERVED:
                faults.append(Fault(f"the name `{name}` is taken", locate(key=True)))
            code = Code(text, locate)
            defines[name] = Define(name, parameters, code, code.parse())
        except Fault as fault:
            faults.append(fault)
    return defines


def check_unused_defines(symbols: Symbols, faults: list[Fault]) -> None:
    """One that nothing uses gets what can be said without types. What it reads does not count as used."""
    for define in symbols.defines.values():
        if f"define.{define.name}" not in symbols.used:
            checker = TypeChecker(replace(symbols, used=set()), faults, define.code)
            checker.inlining.append(define.name)
            checker.expression(Scope().declaring(*(Variable(name, UNCHECKED) for name in define.parameters or ())))


def _parameters(head: Code) -> tuple[str, ...] | None:
    match head.parse():
        case ast.Name():
            return None
        case ast.Call(func=ast.Name(), args=arguments, keywords=[]):
            names = tuple(argument.id for argument in arguments if isinstance(argument, ast.Name))
            if len(set(names)) == len(arguments):
                return names
    raise Fault(f"`{head.text}` cannot name a define", head.span(), "write it like `small(claim)`")
