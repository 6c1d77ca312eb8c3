"""An observed event as an item of evidence. The decision `tag` says how much it may tell."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import count

from groundrules.pack import Pack
from groundrules.packs import built_in
from groundrules.packs.evidence.policy import Json


def slice_for(tick: int, window: str, *, pack: Pack | None = None) -> str | None:
    """The slice of a window that a tick is in, such as `W3.b`. A window that has no ticks has no slices."""
    found: str | None = (pack or built_in("evidence")).decisions["tick_slice"](tick=tick, window=window).out["slice"]
    return found


class Tagger:
    """Makes the items of one case. They have no ids yet."""

    def __init__(self, pack: Pack, crime: Json) -> None:
        self.pack, self.crime = pack, crime
        self.slice_for = cache(partial(slice_for, pack=pack))

    def device_log(self, event: Json) -> Json:
        item, told = self._item("device_log", event, view="record", deviceType=event["deviceType"])
        # A device can be someone's own, so its id is as good as a name.
        named = {"actor": told["subject"], "device": event.get("device")} if told["subject"] else {}
        return _filled(item, deviceType=event["deviceType"], **named)

    def presence(self, event: Json) -> Json | None:
        """`None` if it may not name its person, for it would have nothing else to say."""
        item, told = self._item("presence", event, view="record")
        return _filled(item, npc=told["subject"]) if told["subject"] else None

    def testimony(self, event: Json, witness: str, place: str, view: str, reported: str) -> Json:
        """What a witness at `place` says of an event, which they put at `reported`."""
        item, told = self._item("testimony", event, view=view, reportedPlace=reported)
        about = {"subject": told["subject"], "subjectPlace": reported, "claimType": told["claimType"]}
        return _filled(item, witness=witness, place=place, **about)

    def _item(self, kind: str, event: Json, **observed: str) -> tuple[Json, Json]:
        seen = {name: event[name] for name in ("type", "actor", "window", "place")}
        told = self.pack.decisions["tag"](seen={**seen, "reportedPlace": event["place"], **observed}, crime=self.crime)
        item = {
            "kind": kind,
            "semantic": told.out["semantic"],
            "window": event["window"],
            "slice": self.slice_for(event["tick"], event["window"]) if "tick" in event else None,
            "place": event["place"],
            "confidence": told.out["confidence"],
            "detail": told.out["detail"],
        }
        return item, told.out


def _filled(item: Json, **more: object) -> Json:
    return {name: value for name, value in (item | more).items() if value is not None}


def numbered(items: Iterable[Json], others: list[Json]) -> Iterator[Json]:
    """The items, with ids that none of the others has."""
    taken, numbers = {other["id"] for other in others}, count(len(others) + 1)
    for item in items:
        while (id := f"{item['kind']}_{next(numbers)}") in taken:
            continue
        yield {"id": id, **item}
