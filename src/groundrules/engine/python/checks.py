"""From a check's typed rules to the Python function that runs them."""

from collections.abc import Callable
from typing import Any

from groundrules.documents.values import plain
from groundrules.engine.language import tree
from groundrules.engine.language.tree import Loop, Node, Variable
from groundrules.engine.program.checks import Binding, Checklist, Test
from groundrules.engine.python.expressions import Compiler, indented
from groundrules.engine.run.fixes import REMOVE
from groundrules.engine.run.places import counted_variable, is_container, keyed_variables
from groundrules.engine.run.report import Finding

Rules = Callable[[Any, Any], dict[str, Any]]
"""Runs over a valid artifact, tells a `Run` what it finds, and returns the summary."""


class CheckCompiler(Compiler):
    def __init__(self, checklist: Checklist) -> None:
        super().__init__()
        self.checklist = checklist
        self.places: dict[Variable, str] = {}

    def binder(self) -> Callable[..., Rules]:
        """Takes the valid inputs. What depends on them alone is then computed once for all artifacts."""
        check = self.checklist
        with self.frame(list(check.variables.values())) as outer, self.frame([check.doc]) as inner:
            body = [line for binding in check.lets for line in self.let(binding)]
            body += [line for test in check.tests for line in self.test(test)]
            body += self.summary()
        lines = [
            f"def bind({', '.join(map(self.name, check.variables.values()))}):",
            *indented(outer.declarations()),
            f" def rules({self.name(check.doc)}, run):",
            *indented(
                [
                    "report, derive, where = run.findings.append, run.places.derived.append, run.places.where",
                    *inner.declarations(),
                    *body,
                ],
                2,
            ),
            " return rules",
        ]
        binder: Callable[..., Rules] = self.build(lines, "bind")
        return binder

    def attempt(self, lines: list[str], name: str, place: str | None = None) -> list[str]:
        """A failure becomes a finding, so that it can never pass for "no match"."""
        failure = f"run.fail({self.constant(name)}, error, {place or self.whole})"
        return ["try:", *indented(lines), "except Exception as error:", f" {failure}"]

    @property
    def whole(self) -> str:
        return f"({self.name(self.checklist.doc)}, None)"

    def let(self, binding: Binding) -> list[str]:
        lines = self.attempt([self.assignment(binding)], f"let.{binding.variable.name}")
        self.frames[self.home(binding.value)].variables.add(binding.variable)
        return [*lines, " return {}"]

    def assignment(self, binding: Binding) -> str:
        return f"{self.name(binding.variable)} = {self.value(binding.value)}"

    def summary(self) -> list[str]:
        lines = ["summary = {}"]
        for key, (when, value) in self.checklist.summary.items():
            entry = [f"if {self.value(when)}:", f" summary[{self.constant(key)}] = {self.exported(value)}"]
            lines += self.attempt(entry, f"summary.{key}")
        return [*lines, "return summary"]

    def exported(self, node: Node) -> str:
        """A value for the caller to keep. Anything but a fresh mapping of scalars is copied."""
        scalars = {"null", "boolean", "number", "string"}
        if isinstance(node, tree.Const) and node.value == {}:
            return "{}"
        if node.type.kinds <= scalars or (isinstance(node, tree.DictOf) and node.type.any_field.kinds <= scalars):
            return self.value(node)
        return self.apply(plain, self.value(node))

    def test(self, test: Test) -> list[str]:
        heads: list[str] = []
        for number, loop in enumerate(test.loops):
            with self.at_level(len(self.frames) if number else self.level):
                heads.append(f"{self.loop(loop)}:")
            with self.at_level(len(self.frames)):
                heads += [f"if {self.value(condition)}:" for condition in loop.conditions]
        item = next(iter(self.item_places(test.loops)), self.whole)
        with self.at_level(len(self.frames) if test.loops else self.level):
            body = [
                *map(self.assignment, test.before_when),
                f"if {self.value(test.when)}:",
                *indented([*map(self.assignment, test.after_when), f"if not {self.value(test.require)}:"]),
                f"  {self.finding(test, item)}",
            ]
        if test.loops:
            nested = [" " * depth + head for depth, head in enumerate(heads)]
            body = [*nested, *indented(self.attempt(body, test.id, item), len(heads))]
        return self.attempt(body, test.id)

    def finding(self, test: Test, item: str) -> str:
        rule, at = self.constant(test.id), item if test.at is None else self.place(test.at)
        parts = [rule, self.value(test.severity), self.message(test.message), self.exported(test.data), at, "where"]
        steps = "".join(
            f"({self.place(place)}, {self.constant(REMOVE) if to is None else self.value(to)}), "
            for place, to in test.fix
        )
        return f"report({self.apply(Finding, *parts)})" + f"; run.fix({rule}, ({steps}))" * bool(steps)

    def place(self, node: Node) -> str:
        match node:
            case tree.If(test=test, then=then, otherwise=otherwise):
                return f"({self.place(then)} if {self.value(test)} else {self.place(otherwise)})"
            case tree.Var(variable=variable) if variable in self.places:
                return self.places[variable]
            case tree.Get(target=target) if not (_is_derived(target) and is_container(node.type)):
                return f"({self.value(target)}, {self.constant(node.key)})"
            case tree.Index(target=target, index=index) if not node.type.kinds <= {"object", "array"}:
                return f"({self.value(target)}, {self.value(index)})"
        return f"({self.value(node)}, None)"

    def item_places(self, loops: tuple[Loop, ...]) -> list[str]:
        """The places of what some loops are at, innermost first, leaving out what is not of the artifact."""
        of_doc = [loop for loop in loops if self.home(loop.source) > 0]
        return [
            self.place(tree.Var(variable.type, variable))
            for variable in reversed([each for loop in of_doc for each in tree.variables(loop.target)])
            if variable in self.places or is_container(variable.type)
        ]

    def loop(self, loop: Loop) -> str:
        if (keyed := keyed_variables(loop)) and isinstance(loop.source, tree.Call):
            place = f"({self.value(loop.source.arguments[0].value)}, {self.name(keyed[0])})"
            self.places |= {each: place for each in keyed if not each.type.kinds <= {"object", "array"}}
        if (variable := counted_variable(loop)) is None:
            return super().loop(loop)
        position, source = self.fresh("i"), self.value(loop.source)
        self.places[variable] = f"({source}, {position})"
        return f"for {position}, {self.name(variable)} in enumerate({source})"

    def element(self, node: tree.Comprehension, clauses: list[str]) -> str:
        """An object built from an item keeps that item's place."""
        code = self.value(node.element)
        if _is_derived(node.element) and not tree.is_path(node.element) and (origins := self.item_places(node.loops)):
            built = self.fresh("t")
            clauses.append(f"for {built} in [{code}] if not derive(({built}, {', '.join(origins)}))")
            return built
        return code


def _is_derived(node: Node) -> bool:
    return any(record.is_derived for record in node.type.records)
