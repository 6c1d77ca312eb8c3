"""`extends`: laying one pack over another. Every value keeps the place where it was written."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from groundrules.documents.marked import MarkedDict, MarkedList, rewritten
from groundrules.errors import Fault, suggest
from groundrules.spec.layers import Layer
from groundrules.spec.model import define_name
from groundrules.spec.per_term import spell_out, vocabularies_of

Merge = Callable[[Any, Any], Any]

_NOUNS = {"terms": "vocabulary", "params": "param", "decisions": "decision", "checks": "check"}


class Shadowed(NamedTuple):
    """Schemas whose names a later built-in pack took. To the files before that pack, the names still mean these."""

    schemas: MarkedDict
    layers: list[Layer]


def merge_layers(layers: list[Layer], faults: list[Fault]) -> tuple[MarkedDict, list[Shadowed]]:
    """The pack that the last layer means, given those before it."""
    vocabularies = vocabularies_of(layer.tree for layer in layers)
    merged, shadowed, dropped = MarkedDict(layers[-1].tree.span), [], set[str]()
    for position, layer in enumerate(layers):
        spell_out(layer.tree, vocabularies)
        if layer.built_in and any(earlier.built_in for earlier in layers[:position]):
            _refuse_clashes(layers[:position], layer, layers[-1].tree)
            # A built-in pack never means to change another: it only happens to have some of the same names.
            schemas = merged["schemas"]
            shadowed.append(
                Shadowed(schemas.without(*schemas.keys() - layer.tree["schemas"].keys()), layers[:position])
            )
            merged = _with_defines_apart(merged, layer.tree["define"])
            merged["prompts"] = merged["prompts"].without(*layer.tree["prompts"])
        merged = _extend(merged, layer.tree, dropped, faults)
    return merged, shadowed


def _refuse_clashes(earlier: list[Layer], later: Layer, pack: MarkedDict) -> None:
    for other in (layer for layer in earlier if layer.built_in):
        for section, noun in _NOUNS.items():
            ours, theirs = (set(each.tree.get(section, ())) for each in (other, later))
            if common := sorted(ours & theirs):
                message = f"`{other.built_in}` and `{later.built_in}` each have a {noun} `{common[0]}` of their own"
                raise Fault(message, pack.spans.get("extends"), "extend each of them in a pack of its own")


def _with_defines_apart(earlier: MarkedDict, later: MarkedDict) -> MarkedDict:
    """A define whose name the later pack takes gets a `_` after it, and so do the calls of it."""
    taken = set(map(define_name, later))
    for head in [head for head in earlier["define"] if define_name(head) in taken]:
        name = define_name(head)
        earlier = rewritten(earlier, rf"\b{name}(?=\()", f"{name}_")
        defines = earlier["define"]
        defines.put(head.replace(name, f"{name}_", 1), defines.pop(head), defines.key_spans[head], defines.spans[head])
    return earlier


def _extend(base: MarkedDict, pack: MarkedDict, dropped: set[str], faults: list[Fault]) -> MarkedDict:
    def rules(inherited: Any, own: Any) -> Any:
        return _by_id(inherited, own, dropped, faults)

    by_name = _by_name({})
    parts = dict.fromkeys(["inputs", "outputs", "let", "summary"], by_name)
    views = _by_name({}, _by_name({"fields": by_name}))

    def entry(inherited: Any, own: Any) -> Any:
        merge = _by_name({**parts, "views": views, "rules": rules, "invariants": rules})
        return merge(_without_replaced(inherited, own), own)

    sections: dict[str, Merge] = {
        "params": by_name,
        "schemas": by_name,
        "terms": _by_name({}, by_name),
        "define": _defines,
        **dict.fromkeys(["decisions", "checks", "prompts"], _by_name({}, entry)),
    }
    merged: MarkedDict = _by_name(sections)(base.without("format", "pack", "version", "extends"), pack)
    return merged


def _replace(inherited: Any, own: Any) -> Any:
    return own


def _by_name(by_key: Mapping[str, Merge], default: Merge = _replace) -> Merge:
    def merge(inherited: Any, own: Any) -> Any:
        if not isinstance(own, MarkedDict):
            return own
        merged = inherited.copy() if isinstance(inherited, MarkedDict) else MarkedDict(own.span)
        merged.span = own.span
        for key, value in own.items():
            value = by_key.get(key, default)(merged.get(key), value)
            merged.put(key, value, own.key_spans[key], own.spans[key])
        return merged

    return merge


def _without_replaced(inherited: Any, own: Any) -> Any:
    """A `let` takes the place of an inherited view of its name, and a view that of a `let`."""
    if not (isinstance(inherited, MarkedDict) and isinstance(own, MarkedDict)):
        return inherited
    inherited = inherited.copy()
    for key, other in ("let", "views"), ("views", "let"):
        if isinstance(inherited.get(key), MarkedDict) and isinstance(own.get(other), MarkedDict):
            inherited[key] = inherited[key].without(*own[other])
    return inherited


def _defines(inherited: Any, own: Any) -> Any:
    """A define is known by its name, whatever it calls its parameters."""
    if isinstance(inherited, MarkedDict) and isinstance(own, MarkedDict):
        names = {define_name(key) for key in own}
        inherited = inherited.without(*(key for key in inherited if define_name(key) in names))
    return _by_name({})(inherited, own)


def _by_id(inherited: Any, own: Any, dropped: set[str], faults: list[Fault]) -> Any:
    """`dropped` has the ids that earlier layers dropped, since two parents may both drop a rule."""
    if not isinstance(own, MarkedList):
        return own
    merged = inherited.copy() if isinstance(inherited, MarkedList) else MarkedList(own.span)
    ids = [_id(rule) for rule in merged]
    unchanged = set(ids) - {None}
    for rule, span in zip(own, own.spans, strict=True):
        id, position = _id(rule), len(ids)
        if id in unchanged:
            unchanged.remove(id)
            position = ids.index(id)
            rule = rule if _is_whole(rule, merged[position]) else _by_name({})(merged[position], rule)
            merged.discard(position)
            del ids[position]
        elif id is not None and rule.get("drop") is True and id not in dropped:
            known = suggest(id, filter(None, ids))
            faults.append(Fault(f"there is no inherited `{id}` to drop", rule.spans["id"], known))
        if id is not None and rule.get("drop") is True:
            dropped.add(id)
            continue
        if id is not None and isinstance(before := rule.get("before"), str):
            if before in ids:
                position = ids.index(before)
            else:
                known = suggest(before, filter(None, ids))
                faults.append(Fault(f"there is no `{before}` to go before", rule.spans["before"], known))
            rule = rule.without("before")
        merged.put(position, rule, span)
        ids.insert(position, id)
    return merged


def _id(rule: Any) -> str | None:
    id = rule.get("id") if isinstance(rule, MarkedDict) else None
    return id if isinstance(id, str) else None


def _is_whole(rule: MarkedDict, inherited: MarkedDict) -> bool:
    """Whether a rule stands on its own, and so replaces its namesake instead of changing some keys of it."""
    has_condition = any(key in rule for key in ("when", "require", "always"))
    return has_condition and all(key in rule for key in ("then", "each", "always") if key in inherited)
