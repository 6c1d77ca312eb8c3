"""What a prompt's templates can read of their pack, in any branch. If in doubt, they read all of a value."""

from collections.abc import Iterable, Mapping
from typing import Any

from jinja2 import nodes

from groundrules.prompts.prompt import Prompt
from groundrules.prompts.sandbox import Sandbox

_EACH = None
"""In a path, every item of a list."""
_KEEPS_ITEMS = {"list", "reverse"}
_PICKS_BY_FIELD = {"selectattr", "rejectattr"}

_Path = tuple[str | None, ...]


def readable(prompt: Prompt) -> Any:
    """The prompt's view of its pack, without what no template can reach."""
    reader = _Reader(prompt.view)
    trees = [Sandbox().parse(text) for template in prompt.templates.values() for text in template.texts()]
    # An included template may use a name that another gives, so scopes and order are ignored.
    for _ in range(1 + sum(len(list(each.find_all(nodes.For))) for each in trees)):
        known = sum(map(len, reader.aliases.values()))
        for each in trees:
            reader.read(each)
        if known == sum(map(len, reader.aliases.values())):
            break
    return _pruned(dict(prompt.view), reader.whole, reader.counted)


class _Reader:
    def __init__(self, view: Mapping[str, Any]) -> None:
        self.aliases: dict[str, set[_Path]] = {name: {(name,)} for name in view}
        self.whole: set[_Path] = set()
        self.counted: set[_Path] = set()
        """What is looped over, so that its length matters. The keys of a mapping do, too."""

    def read(self, node: nodes.Node) -> None:
        self.whole |= self.paths(node)

    def paths(self, node: nodes.Node) -> set[_Path]:
        """The parts of the view that an expression may be. What it reads on the way is noted."""
        match node:
            case nodes.Name(name=name, ctx="load"):
                return self.aliases.get(name, set())
            case nodes.Getattr(node=target, attr=key) | nodes.Getitem(node=target, arg=nodes.Const(value=str(key))):
                return {(*path, key) for path in self.paths(target)}
            case nodes.Filter(node=nodes.Node() as target, name=name) if name in _KEEPS_ITEMS:
                return self.paths(target)
            case nodes.Filter(node=nodes.Node() as target, name=name, args=[nodes.Const(value=str(key)), *others]) if (
                name in _PICKS_BY_FIELD
            ):
                paths = self.paths(target)
                self.whole |= {(*path, _EACH, key.partition(".")[0]) for path in paths}
                self.each([*others, *node.kwargs])
                return paths
            case nodes.Filter(
                node=nodes.Node() as target,
                name="map",
                kwargs=[nodes.Keyword(key="attribute", value=nodes.Const(value=str(key)))],
            ):
                self.whole |= {(*path, _EACH, key.partition(".")[0]) for path in self.paths(target)}
            case nodes.For(target=nodes.Name(name=name), iter=source, recursive=False):
                self.counted |= (paths := self.paths(source))
                items = {(*path, _EACH) for path in paths}
                self.aliases[name] = self.aliases.get(name, set()) | items
                if any(each.attr in ("previtem", "nextitem") for each in node.find_all(nodes.Getattr)):
                    self.whole |= items
                self.each([*node.body, *node.else_, *filter(None, [node.test])])
            case _:
                self.each(node.iter_child_nodes())
        return set()

    def each(self, inner: Iterable[nodes.Node]) -> None:
        for node in inner:
            self.read(node)


def _pruned(value: Any, whole: set[_Path], counted: set[_Path]) -> Any:
    def under(paths: set[_Path], step: str | None) -> set[_Path]:
        return {path[1:] for path in paths if path[:1] == (step,)}

    if () in whole or not isinstance(value, dict | list):
        return value
    if isinstance(value, list):
        return [_pruned(item, under(whole, _EACH), under(counted, _EACH)) for item in value]
    named = {path[0] for path in whole | counted if path}
    shown = {key: _pruned(value[key], under(whole, key), under(counted, key)) for key in sorted(value) if key in named}
    # A loop over a mapping reads its keys, in order.
    return {key: shown.get(key) for key in value} if () in counted or _EACH in named else shown
