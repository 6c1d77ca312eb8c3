"""The names of a check: its views and its `let` values, which may read each other in any order."""

from graphlib import CycleError, TopologicalSorter

from groundrules.documents.values import Path
from groundrules.engine.language import tree, types
from groundrules.engine.language.narrowing import Scope
from groundrules.engine.language.operators import constant
from groundrules.engine.language.symbols import INVALID
from groundrules.engine.language.tree import Loop, Node
from groundrules.engine.program.builder import Builder
from groundrules.engine.program.lets import Lets
from groundrules.engine.program.model import Binding
from groundrules.errors import listing
from groundrules.spec import model


def read_names(builder: Builder, spec: model.CheckSpec, path: Path, scope: Scope) -> tuple[tuple[Binding, ...], Scope]:
    """Each value comes after those that it reads, and otherwise as it was written."""
    lets, bindings = Lets(builder, spec.let, (*path, "let"), scope), list[Binding]()
    needs = _needs(builder, spec, scope)
    done: set[str] = set()

    def path_of(name: str) -> Path:
        return (*path, "views" if name in spec.views else "let", name)

    while circle := _circle(needs):
        message = f"{listing(circle)} read each other" if len(circle) > 1 else f"`{circle[0]}` reads itself"
        builder.fault(message, path_of(circle[0]), key=True)
        for name in circle:
            lets.bind(name, INVALID, path_of(name))
            needs[name] = []
            done.add(name)
    pending = list(reversed(needs))
    while pending:
        name = pending[-1]
        if waiting := [each for each in needs[name] if each not in done]:
            pending += reversed(waiting)
        elif pending.pop() not in done:
            done.add(name)
            if name in spec.let:
                bindings += lets.read([name])
            if name in spec.views:
                bindings += lets.bind(name, _view(builder, spec.views[name], path_of(name), lets.scope), path_of(name))
    return tuple(bindings), lets.scope


def _needs(builder: Builder, spec: model.CheckSpec, scope: Scope) -> dict[str, list[str]]:
    reads = {name: builder.names_in(text) for name, text in spec.let.items()}
    for name, view in spec.views.items():
        reads[name] = _read_by(builder, view)
    order = {name: position for position, name in enumerate(reads)}

    def is_needed(name: str, reader: str) -> bool:
        # Until its own turn, a name that is also a define's or an input's means that.
        has_meaning = name in builder.symbols.defines or name in scope.names
        return name in order and not (has_meaning and order[name] >= order[reader])

    return {
        reader: sorted((name for name in names if is_needed(name, reader)), key=order.__getitem__)
        for reader, names in reads.items()
    }


def _read_by(builder: Builder, view: model.View) -> set[str]:
    inside = builder.names_in(view.when)
    for name, text in reversed(view.fields.items()):
        inside = (inside - {name}) | builder.names_in(text)
    # As the element of the view's own loops, the names that those bind drop out.
    return builder.names_in(view.each, lead=f"[{', '.join(inside)}] for ")


def _circle(needs: dict[str, list[str]]) -> list[str]:
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return [name for name in needs if name in error.args[1]]
    return []


def _view(builder: Builder, view: model.View, path: Path, scope: Scope) -> Node:
    if (each := builder.each(view.each, (*path, "each"), scope)) is None:
        return INVALID
    loops, fields = list(each[0]), Lets(builder, view.fields, (*path, "fields"), each[1], may_shadow=True)
    before, when, after = fields.around(view.when, (*path, "when"))
    loops += map(_field_loop, before)
    if view.when is not None:
        loops[-1] = loops[-1]._replace(conditions=(*loops[-1].conditions, when))
    loops += map(_field_loop, after)
    # What `when` shows of a field holds wherever the view is read.
    kept = fields.scope.assuming(when)
    values = {name: kept.refined(kept.names[name]) for name in view.fields}
    type = types.record_of({name: value.type for name, value in values.items()})
    item = tree.DictOf(type, tuple(map(constant, values)), tuple(values.values()))
    return tree.Comprehension(types.array_of(type), tuple(loops), item, is_view=True)


def _field_loop(field: Binding) -> Loop:
    return Loop(field.variable, tree.ListOf(types.tuple_of([field.value.type]), (field.value,)), (), is_field=True)
