"""Adding one event to a case in which nothing gives the culprit away. The check `scene` says which."""

from typing import Any

from groundrules.pack import Pack
from groundrules.packs.evidence.items import Tagger, numbered
from groundrules.packs.evidence.policy import Json, built_in, changed, judged


def inject(case: Any, *, pack: Pack | None = None) -> Json:
    """A copy of the case, with one more item if it needs one and a room next to the scene can hold it.

    `crime.injected` is then that item's id.
    """
    pack = pack or built_in()
    scene = judged(pack, "scene", case)
    value: Json = scene.value
    event, crime = scene.summary["event"], value["crime"]
    is_injected = any(item["id"] == crime.get("injected") for item in value["evidence"])
    if not needs_injection(changed(case, value), pack) or event is None or is_injected:
        return value
    if ticks := pack.params["windows"].get(event["window"]):
        event = {**event, "tick": ticks[0]}
    [item] = numbered([Tagger(pack, crime).device_log(event)], value["evidence"])
    return {**value, "crime": {**crime, "injected": item["id"]}, "evidence": [*value["evidence"], item]}


def needs_injection(case: Any, pack: Pack) -> bool:
    return judged(pack, "case", case).summary["signal"]["strength"] in pack.params["injection"]["for"]


def uninjected(case: Json) -> Json:
    """A valid case with a `crime`, as it was before `inject`."""
    crime = dict(case["crime"])
    injected = crime.pop("injected", None)
    return {**case, "crime": crime, "evidence": [item for item in case["evidence"] if item["id"] != injected]}
