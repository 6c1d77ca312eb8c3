"""Our decisions on other engines, so that all run the very same rules."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import datalogic_py
import jsonschema_rs

from groundrules import Decision, Pack
from groundrules.engine.language import tree
from groundrules.integrations.durable import export


def json_logic(node: tree.Node) -> Any:
    match node:
        case tree.Const():
            return list(node.value) if isinstance(node.value, list) else node.value
        case tree.Var():
            return {"var": node.variable.name}
        case tree.Get():
            return {"var": f"{json_logic(node.target)['var']}.{node.key}"}
        case tree.Not(operand=tree.Compare(operator="==") as test):
            return {"!==": [json_logic(test.left), json_logic(test.right)]}
    operator = {tree.Not: "!", tree.If: "if"}.get(type(node)) or {"==": "==="}.get(node.operator, node.operator)
    return {operator: [json_logic(child) for child in tree.children(node)]}


def on_datalogic(decision: Decision) -> Callable[[dict], str]:
    """Gives the id of the rule that holds. It validates nothing."""
    branches = [
        part for rule in decision.typed.rules for when, _ in rule.branches for part in (json_logic(when), rule.id)
    ]
    engine = datalogic_py.Engine()
    rule, evaluate = engine.compile({"if": [*branches, decision.otherwise.id]}), engine.session().evaluate
    return partial(evaluate, rule)


def validator(decision: Decision) -> Callable[[dict], bool]:
    properties = {name: slot.schema.json for name, slot in decision.inputs.items()}
    return jsonschema_rs.validator_for({"required": list(properties), "properties": properties}).is_valid


def on_durable(pack: Pack, decision: str) -> dict[str, Callable[[dict], str]]:
    """Nothing on a Python where durable-rules does not import."""
    if sys.version_info >= (3, 13):
        return {}
    exported = export(pack, decision)
    return {"durable-rules, inputs validated": lambda row: exported(**row).rule}
