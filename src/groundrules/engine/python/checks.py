"""From a check's typed rules to the Python function that runs them."""

from collections.abc import Callable
from typing import Any

from groundrules.engine.language import tree
from groundrules.engine.language.tree import Loop, Node, Variable
from groundrules.engine.program.model import Binding, CheckRule, TypedCheck, TypedRule
from groundrules.engine.program.places import counted_variable, is_container, keyed_variables
from groundrules.engine.python.expressions import Compiler, Decisions, indented
from groundrules.engine.python.fast_validation import FastValidation

Rules = Callable[[Any, Any], dict[str, Any]]
"""Runs over a valid artifact, tells a run (see `run/check.py`) what it finds, and returns the summary."""


class CheckCompiler(Compiler):
    def __init__(self, check: TypedCheck, decisions: Decisions, says: Callable[[TypedRule], str | None]) -> None:
        super().__init__(decisions)
        self.check, self.says = check, says
        self.places: dict[Variable, str] = {}

    def binder(self) -> Callable[..., Rules]:
        """Takes the valid inputs. What depends on them alone is then computed once for all artifacts."""
        check = self.check
        with self.frame(list(check.variables.values())) as outer, self.frame([check.doc]) as inner:
            body = [line for binding in check.lets for line in self.let(binding)]
            body += [line for rule in check.rules for line in self.rule(rule)]
            body += self.summary()
        lines = [
            f"def bind({', '.join(map(self.name, check.variables.values()))}):",
            *indented(outer.declarations()),
            f" def rules({self.name(check.doc)}, run):",
            *indented(
                [
                    "finding, report, places = run.finding, run.findings.append, run.places",
                    "derive, view, where = places.derived.extend, places.viewed.extend, places.where",
                    *(["relate = places.related"] if any(rule.related for rule in check.rules) else []),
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
        return f"({self.name(self.check.doc)}, None)"

    def let(self, binding: Binding) -> list[str]:
        lines = self.attempt([self.assignment(binding)], f"let.{binding.variable.name}")
        self.frames[self.hoist_level(binding.value)].variables.add(binding.variable)
        return [*lines, " return {}"]

    def assignment(self, binding: Binding) -> str:
        return f"{self.name(binding.variable)} = {self.value(binding.value)}"

    def summary(self) -> list[str]:
        lines = ["summary = {}"]
        for key, (when, value) in self.check.summary.items():
            entry = [f"if {self.value(when)}:", f" summary[{self.constant(key)}] = {self.result(value)}"]
            lines += self.attempt(entry, f"summary.{key}")
        return [*lines, "return summary"]

    def rule(self, rule: CheckRule) -> list[str]:
        heads: list[str] = []
        for number, loop in enumerate(rule.loops):
            with self.at_level(len(self.frames) if number else self.level):
                heads.append(f"{self.placed_loop(loop)}:")
            with self.at_level(len(self.frames)):
                heads += [f"if {self.value(condition)}:" for condition in loop.conditions]
        item = next(iter(self.item_places(rule.loops).values()), self.whole)
        with self.at_level(len(self.frames) if rule.loops else self.level):
            body = [
                *map(self.assignment, rule.before_when),
                f"if {self.value(rule.when)}:",
                *indented([*map(self.assignment, rule.after_when), f"if not {self.value(rule.require)}:"]),
                f"  {self.finding(rule, item)}",
            ]
        if rule.loops:
            nested = [" " * depth + head for depth, head in enumerate(heads)]
            body = [*nested, *indented(self.attempt(body, rule.id, item), len(heads))]
        return self.attempt(body, rule.id)

    def finding(self, rule: CheckRule, item: str) -> str:
        id, at = self.constant(rule.id), item if rule.at is None else self.place(rule.at)
        message = self.constant(self.says(rule) or rule.id) if rule.message is None else self.message(rule.message)
        severity, data = self.value(rule.severity), self.result(rule.data)
        where = "places.where_inside" if isinstance(rule.at, tree.Slice) else "where"
        related = "".join(f"{self.constant(label)}, {self.place(place)}, " for label, place in rule.related)
        others = f", ({related}), relate" if related else ""
        report = f"report(finding({id}, {severity}, {message}, {data}, {at}, {where}{others}))"
        if not rule.fix:
            return report
        steps = [f"({self.place(place)}, {'run.remove' if to is None else self.result(to)})" for place, to in rule.fix]
        return f"{report}; run.fix({id}, [{', '.join(steps)}])"

    def place(self, node: Node) -> str:
        match node:
            case tree.If(test=test, then=then, otherwise=otherwise):
                return f"({self.place(then)} if {self.value(test)} else {self.place(otherwise)})"
            case tree.Slice(target=target, start=start, stop=stop) if node.type.kinds == {"string"}:
                return f"({self.place(target)}, {self.value(target)}, {self.integer(start)}, {self.integer(stop)})"
            case tree.Var(variable=variable) if variable in self.places:
                return self.places[variable]
            case tree.Get(target=target) if _is_derived(target) and is_container(node.type):
                return self.apply(_member_place, self.value(target), self.constant(node.key))
            case tree.Get(target=target):
                return f"({self.value(target)}, {self.constant(node.key)})"
            case tree.Index(target=target, index=index) if not node.type.kinds <= {"object", "array"}:
                return f"({self.value(target)}, {self.value(index)})"
        return f"({self.value(node)}, None)"

    def item_places(self, loops: tuple[Loop, ...]) -> dict[Variable, str]:
        """The places of what some loops are at, innermost first, leaving out what is not of the artifact."""
        of_doc = [loop for loop in loops if not loop.is_field and self.hoist_level(loop.source) > 0]
        return {
            variable: self.place(tree.Var(variable.type, variable))
            for variable in reversed([each for loop in of_doc for each in tree.variables(loop.target)])
            if variable in self.places or is_container(variable.type)
        }

    def clause(self, node: tree.Comprehension, loop: Loop) -> str:
        return self.placed_loop(loop) if _builds_objects(node) else self.loop(loop)

    def placed_loop(self, loop: Loop) -> str:
        """A loop that knows the place of what it is at."""
        if (keyed := keyed_variables(loop)) and isinstance(loop.source, tree.Call):
            place = f"({self.value(loop.source.arguments[0].value)}, {self.name(keyed[0])})"
            self.places |= {each: place for each in keyed if not each.type.kinds <= {"object", "array"}}
        if (variable := counted_variable(loop)) is None:
            return self.loop(loop)
        position, source = self.fresh("i"), self.value(loop.source)
        self.places[variable] = f"({source}, {position})"
        return f"for {position}, {self.name(variable)} in enumerate({source})"

    def validated(self, node: tree.Validated) -> str:
        """A number needs no private copy, so one that a fast test vouches for skips the validator."""
        type = node.slot.type
        if not type.kinds <= {"number", "boolean", "null"}:
            return super().validated(node)
        name, test = self.fresh("f"), FastValidation(self).type(type, "value")
        self.build([f"def {name}(value): return value if {test} else {self.apply(node.slot.accept, 'value')}"], name)
        return f"{name}({self.value(node.value)})"

    def element(self, node: tree.Comprehension, clauses: list[str]) -> str:
        """An object built from an item keeps that item's place."""
        code = self.value(node.element)
        if not _builds_objects(node) or not (origins := self.item_places(node.loops)):
            return code
        # The note is flat, as `run/places.py` reads it, so each place loses its brackets.
        built, places = self.fresh("t"), ", ".join(place[1:-1] for place in origins.values())
        write, sources = ("view", _field_sources(node, list(origins))) if node.is_view else ("derive", None)
        note = f"{write}(({3 + 2 * len(origins)}, {built}, {self.constant(sources)}, {places}))"
        clauses.append(f"for {built} in [{code}] if not {note}")
        return built


def _member_place(owner: dict[str, Any], key: str) -> tuple[Any, str | None]:
    """An object that an expression built may hold a part of the artifact, which is known by its identity."""
    return (owner, key) if owner.get(key) is None else (owner[key], None)


def _field_sources(view: tree.Comprehension, origins: list[Variable]) -> dict[str, tuple[int, tuple[str, ...]]]:
    """For each field of a view that is a plain path: which origin it starts from, and its keys."""
    item, sources = view.element, {}
    assert isinstance(item, tree.DictOf)
    computed = {loop.target: tree.children(loop.source)[0] for loop in view.loops if loop.is_field}
    for name, node in zip(item.keys, item.values, strict=True):
        keys: tuple[str, ...] = ()
        while True:
            match node:
                case tree.Get(target=target, key=key):
                    node, keys = target, (key, *keys)
                case tree.Var(variable=variable) if variable in computed:
                    node = computed[variable]
                case tree.If(then=path, otherwise=tree.Const(value=None)):
                    # This is what `maybe(path)` comes to.
                    node = path
                case _:
                    break
        if isinstance(name, tree.Const) and isinstance(node, tree.Var) and node.variable in origins:
            sources[name.value] = origins.index(node.variable), keys
    return sources


def _builds_objects(node: tree.Comprehension) -> bool:
    return _is_derived(node.element) and not tree.is_path(node.element)


def _is_derived(node: Node) -> bool:
    return any(record.is_derived for record in node.type.records)
