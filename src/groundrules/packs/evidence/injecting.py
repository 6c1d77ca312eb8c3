"""Adding one event to a case in which nothing gives the culprit away. The check `scene` says which."""

from typing import Any

from groundrules.engine.run.report import Report
from groundrules.pack import Pack
from groundrules.packs import built_in
from groundrules.packs.evidence.items import Tagger, numbered
from groundrules.packs.evidence.policy import Json, changed, judged


def inject(case: Any, *, pack: Pack | None = None) -> Json:
    """A copy of the case, with one more item if it needs one and a room next to the scene can hold it.

    `crime.injected` is then that item's id.
    """
    pack = pack or built_in("evidence")
    scene = judged(pack, "scene", case)
    case = changed(case, scene.value)
    result: Json = with_event(scene, pack) if needs_injection(judged(pack, "case", case), pack) else scene.value
    return result


def needs_injection(report: Report, pack: Pack) -> bool:
    """`report` is from the check `case`."""
    return report.summary["signal"]["strength"] in pack.params["injection"]["for"]


def with_event(scene: Report, pack: Pack) -> Json:
    """The case of a report from the check `scene`, with the event that it names."""
    value: Json = scene.value
    event, crime = scene.summary["event"], value["crime"]
    if event is None or is_injected(value):
        return value
    if ticks := pack.params["windows"].get(event["window"]):
        event = {**event, "tick": ticks[0]}
    [item] = numbered([Tagger(pack, crime).device_log(event)], value["evidence"])
    return {**value, "crime": {**crime, "injected": item["id"]}, "evidence": [*value["evidence"], item]}


def is_injected(case: Json) -> bool:
    return any(item["id"] == case["crime"].get("injected") for item in case["evidence"])


def uninjected(case: Json) -> Json:
    """An injected case as it was before."""
    crime = dict(case["crime"])
    injected = crime.pop("injected")
    return {**case, "crime": crime, "evidence": [item for item in case["evidence"] if item["id"] != injected]}
