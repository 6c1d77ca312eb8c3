"""From what really happened to what devices, witnesses and suspects say of it."""

from collections.abc import Iterator
from random import Random
from typing import Any

from groundrules.pack import Pack
from groundrules.packs import built_in
from groundrules.packs.evidence.items import Tagger, numbered
from groundrules.packs.evidence.policy import Json, changed, judged, setting

Visits = dict[str, list[str | None]]
"""The rooms that each person was in during a window, in turn. `None` is wherever they first came from."""


def derive(world: Any, *, tier: int = 1, seed: int = 0, pack: Pack | None = None) -> Json:
    """The case that a world's events leave behind, with a tier's gaps and mistakes. Nothing is injected."""
    pack = pack or built_in("evidence")
    report = judged(pack, "events", world)
    case = {"evidence": [], **report.value}
    events = case.pop("events")
    judged(pack, "case", changed(world, case))
    inquiry = _Inquiry(pack, case, setting(pack, tier)["noise"], Random(f"evidence {tier} {seed}"))
    own = case.pop("evidence")
    derived = numbered(inquiry.items(events, report.summary["alibis"]), own)
    return {**case, "tier": tier, "evidence": [*own, *derived]}


class _Inquiry:
    """Follows everyone from room to room, and takes down what they and the devices notice."""

    def __init__(self, pack: Pack, case: Json, noise: Json, rng: Random) -> None:
        self.pack, self.noise, self.rng = pack, noise, rng
        self.crime, self.suspects = case["crime"], case["suspects"]
        self.adjacent = {place["id"]: place["adjacent"] for place in case["places"]}
        self.tagger = Tagger(pack, self.crime)
        self.whereabouts: dict[str, str] = {}

    def items(self, events: list[Json], alibis: list[str]) -> Iterator[Json]:
        windows, culprit = list(self.pack.params["windows"]), self.crime["culprit"]
        last_lie = windows.index(self.crime["window"])
        lies = windows[max(last_lie - self.noise["stories"], 0) : last_lie + 1]
        alibi = self.rng.choice(alibis)
        for window in windows:
            # A witness says where they stood, which a liar cannot afford to.
            silent = culprit if window in lies else None
            during = _in_order([event for event in events if event["window"] == window])
            visits: Visits = {person: [room] for person, room in self.whereabouts.items() if during}
            for event in during:
                self.follow(event, visits)
                yield from self.observations(event, silent)
            for suspect in self.suspects:
                if suspect == silent:
                    yield _claim(suspect, "STAY", alibi, window)
                elif rooms := visits.get(suspect):
                    room = self.rng.choice([room for room in rooms if room])
                    yield _claim(suspect, "STAY" if len(rooms) == 1 else "PASSING", room, window)
        if self.noise["stories"] and (innocents := [name for name in self.suspects if name != culprit]):
            scene = {"place": self.crime["place"], "window": self.crime["window"]}
            event = {**scene, "type": "NPC_MOVE", "actor": self.rng.choice(innocents)}
            yield self.tagger.testimony(event, culprit, alibi, "glimpse", self.crime["place"])

    def follow(self, event: Json, visits: Visits) -> None:
        if self.pack.terms["event"][event["type"]]["semantic"] == "presence":
            rooms = visits.setdefault(event["actor"], [None] if event["type"] == "NPC_MOVE" else [])
            if event["type"] == "NPC_MOVE" or rooms[-1:] != [event["place"]]:
                rooms.append(event["place"])
            self.whereabouts[event["actor"]] = event["place"]

    def observations(self, event: Json, silent: str | None) -> Iterator[Json]:
        is_sneaking = (event["actor"], event["window"]) == (self.crime["culprit"], self.crime["window"])
        if is_sneaking and self.happens(self.noise["stealth"]):
            return
        usual_device = self.pack.terms["event"][event["type"]].get("device")
        if (device := event.get("deviceType", usual_device)) and not self.happens(self.noise["gaps"]):
            yield self.tagger.device_log({**event, "deviceType": device})
        if usual_device:
            return
        is_logged = event["type"] == "NPC_MOVE" and not self.happens(self.noise["misses"])
        if is_logged and (item := self.tagger.presence(event)):
            yield item
        for witness, room in self.whereabouts.items():
            is_near = room == event["place"] or event["place"] in self.adjacent[room]
            if is_near and witness not in (event["actor"], silent) and not self.happens(self.noise["misses"]):
                yield self.sighting(event, witness, room)

    def sighting(self, event: Json, witness: str, room: str) -> Json:
        place = event["place"]
        view = "same_room" if room == place else "glimpse" if self.happens(self.noise["glimpses"]) else "next_room"
        if self.happens(self.noise["mistakes"].get(view, 0)):
            place = self.rng.choice([other for other in (room, *self.adjacent[room]) if other != place] or [place])
        return self.tagger.testimony(event, witness, room, view, place)

    def happens(self, chance: float) -> bool:
        return self.rng.random() < chance


def _in_order(events: list[Json]) -> list[Json]:
    """By tick. An event without one stays after the event that it follows."""
    ticks = [float("-inf")]
    for event in events:
        ticks.append(event.get("tick", ticks[-1]))
    return [event for _, event in sorted(zip(ticks[1:], events, strict=True), key=lambda pair: pair[0])]


def _claim(person: str, claim_type: str, room: str, window: str) -> Json:
    about = {"witness": person, "subject": person, "window": window, "place": room}
    return {"kind": "testimony", "semantic": "claim", "claimType": claim_type, **about}
