"""From a table to the Python function that decides."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from groundrules.engine.language.tree import Const, Get, Var
from groundrules.engine.program.model import Row, Table
from groundrules.engine.python.dispatch import build_indexes
from groundrules.engine.python.expressions import Compiler, indented
from groundrules.engine.python.fast_validation import Guards
from groundrules.engine.python.runtime import cause
from groundrules.errors import InputError, listing

_MOST_ROWS_IN_LINE = 24
_MISSING = object()


class TableCompiler(Compiler):
    def __init__(self, table: Table, verdict: Callable[[str, Any], Any]) -> None:
        super().__init__()
        self.table, self.verdict = table, verdict
        self.parameters = ", ".join(map(self.name, table.variables.values()))

    def function(self) -> Callable[..., Any]:
        """Takes valid inputs, in order."""
        return self.define(self.parameters, [], self.body)

    def entry(self, validate: Callable[[Mapping[str, Any]], list[Any]]) -> Callable[..., Any]:
        """Takes any inputs, by name. What the guards do not vouch for goes through `validate`."""
        table, guards = self.table, Guards(self)
        names = {self.name(variable): name for name, variable in table.variables.items()}
        tests = [guards.type(each.type, self.name(each), Var(each.type, each)) for each in table.variables.values()]

        def validated(others: dict[str, Any], *values: Any) -> list[Any]:
            given = zip(table.inputs, values, strict=True)
            return validate({name: value for name, value in given if value is not _MISSING} | others)

        loaded, self.loaded = self.loaded, {}
        reloads = [f"{local} = {self.value(node)}" for node, local in loaded.items() if isinstance(node, Get)]
        self.loaded = loaded
        preamble = [
            "try:",
            f" is_vouched = True if {' and '.join(['not others', *tests])} else False",
            "except (KeyError, TypeError):",
            " is_vouched = False",
            "if not is_vouched:",
            *indented([f"[{self.parameters}] = {self.apply(validated, 'others', *names)}", *reloads]),
        ]
        function = self.define(", ".join([*["*"] * bool(names), *names, "**others"]), preamble, self.body)
        function.__kwdefaults__ = {name: None if slot.optional else _MISSING for name, slot in table.inputs.items()}
        return _renamed(function, names)

    def define(self, parameters: str, preamble: list[str], body: Callable[[], list[str]]) -> Callable[..., Any]:
        with self.frame(list(self.table.variables.values())) as frame:
            lines = body()
        lines = [f"def decide({parameters}):", *indented([*preamble, *frame.declarations(), *lines])]
        function: Callable[..., Any] = self.build(lines, "decide")
        return function

    def body(self) -> list[str]:
        table = self.table
        is_first = table.spec.hit == "first"
        on_hit = "return {}" if is_first else "hits.append({})"
        lines = [] if is_first else ["hits = []"]
        if len(table.rows) <= _MOST_ROWS_IN_LINE:
            lines += [line for row in table.rows for line in self.row(row, on_hit)]
        else:
            lines += self.dispatch(on_hit)
        if table.spec.hit == "unique":
            lines += ["if len(hits) == 1:", " return hits[0]", "if hits:"]
            lines.append(f" raise {self.apply(partial(_overlap, table.name), 'hits')}")
        if table.spec.hit == "all":
            otherwise = self.row(table.otherwise, on_hit) if table.otherwise else ["pass"]
            return [*lines, "if not hits:", *indented(otherwise), "return hits"]
        if table.otherwise:
            return [*lines, *self.row(table.otherwise, "return {}")]
        return [*lines, f"raise {self.apply(partial(gap_error, table.name))}"]

    def row(self, row: Row, on_hit: str) -> list[str]:
        lines = ["try:"]
        for number, (when, out) in enumerate(row.ways):
            if isinstance(out, Const):
                verdict = self.constant(self.verdict(row.id, out.value))
            else:
                verdict = self.apply(self.verdict, self.constant(row.id), self.value(out))
            lines += [f" {'elif' if number else 'if'} {self.value(when)}:", f"  {on_hit.format(verdict)}"]
        failure = self.apply(_failure, self.constant(self.table.name), self.constant(row.id), "error")
        return [*lines, "except Exception as error:", f" raise {failure} from error"]

    def dispatch(self, on_hit: str) -> list[str]:
        """Try only the rows that the indexes offer. Each is a function, compiled when first tried."""
        table, verdict = self.table, self.verdict
        indexes = build_indexes([[way.when for way in row.ways] for row in table.rows])
        if list(indexes) == [()]:
            return [line for row in table.rows for line in self.row(row, on_hit)]
        lookups = [
            f"{self.constant(index)}.get(({''.join(f'{self.value(field)}, ' for field in fields)}), ())"
            for fields, index in indexes.items()
        ]
        merged = self.apply(sorted, f"{{{', '.join(f'*{lookup}' for lookup in lookups)}}}")
        rows = _Lazy(lambda position: TableCompiler(table, verdict).row_function(table.rows[position]))
        return [
            f"for position in {lookups[0] if len(lookups) == 1 else merged}:",
            f" if (hit := {self.constant(rows)}[position]({self.parameters})) is not None:",
            f"  {on_hit.format('hit')}",
        ]

    def row_function(self, row: Row) -> Callable[..., Any]:
        return self.define(self.parameters, [], partial(self.row, row, "return {}"))


class _Lazy(dict[int, Callable[..., Any]]):
    def __init__(self, make: Callable[[int], Callable[..., Any]]) -> None:
        self.make = make

    def __missing__(self, position: int) -> Callable[..., Any]:
        self[position] = self.make(position)
        return self[position]


def _renamed(function: Callable[..., Any], names: Mapping[str, str]) -> Callable[..., Any]:
    """Give parameters their real names once the code is compiled, when a name can no longer mean anything."""

    def renamed(variables: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(names.get(variable, f".{variable}") for variable in variables)

    code = function.__code__
    function.__code__ = code.replace(co_varnames=renamed(code.co_varnames), co_cellvars=renamed(code.co_cellvars))
    return function


def _failure(decision: str, rule: str, error: Exception) -> InputError:
    return InputError(f"the rule `{rule}` of `{decision}` failed: {cause(error)}", rule=rule)


def gap_error(decision: str) -> InputError:
    return InputError(f"no rule of `{decision}` holds for this input, and it has no `otherwise`")


def _overlap(decision: str, hits: list[Any]) -> InputError:
    rules = [hit["rule"] if isinstance(hit, dict) else hit.rule for hit in hits]
    return InputError(f"the rules {listing(rules)} all hold for this input, and `{decision}` is `unique`")
