"""From what really happened to what devices, witnesses and suspects say of it."""

from collections.abc import Iterator
from operator import itemgetter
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
    inquiry = _Inquiry(pack, case, setting(pack, tier), Random(f"evidence {tier} {seed}"))
    own = case.pop("evidence")
    derived = numbered(inquiry.items(events, report.summary["alibis"]), own)
    return {**case, "tier": tier, "evidence": [*own, *derived]}


class _Inquiry:
    """Follows everyone from room to room, and takes down what they and the devices notice."""

    def __init__(self, pack: Pack, case: Json, given: Json, rng: Random) -> None:
        self.pack, self.rng = pack, rng
        self.noise, self.script = given["noise"], given["script"]
        self.crime, self.suspects = case["crime"], case["suspects"]
        self.adjacent = {place["id"]: place["adjacent"] for place in case["places"]}
        self.tagger = Tagger(pack, self.crime)
        self.whereabouts: dict[str, str] = {}

    def items(self, events: list[Json], alibis: list[str]) -> Iterator[Json]:
        windows, culprit = list(self.pack.params["windows"]), self.crime["culprit"]
        so_far = windows[: windows.index(self.crime["window"]) + 1]
        lies = so_far[-2:] if self.noise["stories"] else so_far[-1:]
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
                    yield _claim(suspect, self.script["claims"]["lie"], alibi, window)
                elif rooms := visits.get(suspect):
                    yield self.true_alibi(suspect, rooms, window)
        innocents = [name for name in self.suspects if name != culprit]
        if self.noise["stories"] and innocents:
            yield self.accusation(self.rng.choice(innocents), alibi)

    def true_alibi(self, suspect: str, rooms: list[str | None], window: str) -> Json:
        claim_type = self.script["claims"]["stayed" if len(rooms) == 1 else "moved"]
        return _claim(suspect, claim_type, self.rng.choice([room for room in rooms if room]), window)

    def accusation(self, innocent: str, alibi: str) -> Json:
        """The culprit says that, from the room of their alibi, they saw an innocent come to the scene."""
        scene, window = self.crime["place"], self.crime["window"]
        event = {"type": self.script["events"]["arrive"], "actor": innocent, "place": scene, "window": window}
        return self.tagger.testimony(event, self.crime["culprit"], alibi, self.script["accusation_view"], scene)

    def is_arrival(self, event: Json) -> bool:
        return bool(event["type"] == self.script["events"]["arrive"])

    def follow(self, event: Json, visits: Visits) -> None:
        if self.pack.terms["event"][event["type"]]["semantic"] != "presence":
            return
        actor, place = event["actor"], event["place"]
        if actor not in visits:
            visits[actor] = [None, place] if self.is_arrival(event) else [place]
        elif self.is_arrival(event) or visits[actor][-1] != place:
            visits[actor].append(place)
        self.whereabouts[actor] = place

    def observations(self, event: Json, silent: str | None) -> Iterator[Json]:
        is_sneaking = (event["actor"], event["window"]) == (self.crime["culprit"], self.crime["window"])
        if is_sneaking and self.happens(self.noise["stealth"]):
            return
        usual_device = self.pack.terms["event"][event["type"]].get("device")
        if (device := event.get("deviceType", usual_device)) and not self.happens(self.noise["gaps"]):
            yield self.tagger.device_log({**event, "deviceType": device})
        if usual_device:
            return
        is_logged = self.is_arrival(event) and not self.happens(self.noise["misses"])
        if is_logged and (item := self.tagger.presence(event)):
            yield item
        for witness, room in self.whereabouts.items():
            is_near = room == event["place"] or event["place"] in self.adjacent[room]
            if is_near and witness not in (event["actor"], silent) and not self.happens(self.noise["misses"]):
                yield self.sighting(event, witness, room)

    def sighting(self, event: Json, witness: str, room: str) -> Json:
        place = event["place"]
        if room == place:
            view = "same_room"
        elif self.happens(self.noise["glimpses"]):
            view = "glimpse"
        else:
            view = "next_room"
        if self.happens(self.noise["mistakes"].get(view, 0)):
            place = self.rng.choice([other for other in (room, *self.adjacent[room]) if other != place] or [place])
        return self.tagger.testimony(event, witness, room, view, place)

    def happens(self, chance: float) -> bool:
        return self.rng.random() < chance


def _in_order(events: list[Json]) -> list[Json]:
    """By tick. An event without one stays after the event that it follows."""
    tick, timed = float("-inf"), []
    for event in events:
        tick = event.get("tick", tick)
        timed.append((tick, event))
    return [event for _, event in sorted(timed, key=itemgetter(0))]


def _claim(person: str, claim_type: str, room: str, window: str) -> Json:
    about = {"witness": person, "subject": person, "window": window, "place": room}
    return {"kind": "testimony", "semantic": "claim", "claimType": claim_type, **about}
