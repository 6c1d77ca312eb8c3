"""A day in the pack's house, with one crime in it."""

from collections.abc import Iterator
from random import Random

from groundrules.documents.document import Document
from groundrules.errors import InputError
from groundrules.pack import Pack
from groundrules.packs import built_in
from groundrules.packs.evidence.deriving import derive
from groundrules.packs.evidence.injecting import inject, needs_injection
from groundrules.packs.evidence.items import slice_for
from groundrules.packs.evidence.policy import Json, judged, setting


def generate(tier: int, seed: int, *, pack: Pack | None = None) -> Json:
    """A validated case: after injection, if it needs that, its signal is strong."""
    pack = pack or built_in("evidence")
    case = inject(Document(simulate(tier, seed, pack=pack)), pack=pack)
    if needs_injection(judged(pack, "case", Document(case)), pack):
        raise InputError(f"under `{pack.name}` nothing gives away the culprit of {case['id']}, even after injection")
    return case


def simulate(tier: int, seed: int, *, pack: Pack | None = None) -> Json:
    """A case before injection. A seed gives the same crime in every tier."""
    pack = pack or built_in("evidence")
    given = setting(pack, tier)
    day = _Day(pack, given, Random(f"world {seed}"))
    world = {
        "id": f"t{tier}-s{seed:03}",
        "tier": tier,
        "suspects": day.house["people"],
        "places": [{"id": room, "adjacent": list(doors)} for room, doors in day.doors.items()],
        "devices": day.devices,
        "events": list(day.events()),
        "crime": day.crime,
        "evidence": [{"id": f"clue_{n}", **item} for n, item in enumerate(day.clues(), 1)],
    }
    return derive(world, tier=tier, seed=seed, pack=pack)


class _Day:
    """People walk between rooms, at most once a slice."""

    def __init__(self, pack: Pack, given: Json, rng: Random) -> None:
        self.pack, self.given, self.rng = pack, given, rng
        self.house = house = given["house"]
        self.event_types, self.door_device = given["script"]["events"], given["script"]["door_device"]
        self.doors: dict[str, dict[str, str]] = {}
        """For each room, the sensor on the door to each next room."""
        self.devices: list[Json] = []
        for one, other in house["doors"]:
            device = self.device(self.door_device, one)
            self.doors.setdefault(one, {})[other] = device
            self.doors.setdefault(other, {})[one] = device
        self.sensors = [{**each, "device": self.device(each["deviceType"], each["place"])} for each in house["sensors"]]
        self.rooms = {person: rng.choice(list(self.doors)) for person in house["people"]}
        self.method, windows = rng.choice(list(given["methods"])), list(given["windows"])
        self.crime = {
            "culprit": rng.choice(house["people"]),
            "type": given["methods"][self.method],
            "motive": rng.choice(house["motives"]),
            "window": rng.choice(windows[1:] or windows),
        }

    def device(self, type: str, place: str) -> str:
        self.devices.append({"id": f"{type}_{len(self.devices) + 1}", "type": type, "place": place})
        return str(self.devices[-1]["id"])

    def events(self) -> Iterator[Json]:
        beats = self.beats()
        during = [number for number, beat in enumerate(beats) if beat["window"] == self.crime["window"]]
        strike = during[(len(during) - 1) // 2]
        for person in self.rooms:
            yield from ({**beats[0], "actor": person, **event} for event in self.present(person, "work"))
        for number, beat in enumerate(beats):
            for person in self.rooms:
                if person == self.crime["culprit"] and number == strike:
                    events = self.strike(person)
                elif person == self.crime["culprit"] and number == strike + 1:
                    events = self.walk(person, self.crime["hiddenPlace"])
                else:
                    # Everyone has just been seen where they start, and is in one room a slice.
                    events = self.idle(person) if number else []
                yield from ({**beat, "actor": person, **event} for event in events)

    def beats(self) -> list[Json]:
        """The first tick of each slice."""
        firsts: dict[str | None, Json] = {}
        for window, (first, last) in self.given["windows"].items():
            if last < first:
                raise InputError(f"the window `{window}` ends before it starts")
            for tick in range(first, last + 1):
                firsts.setdefault(slice_for(tick, window, pack=self.pack), {"window": window, "tick": tick})
        return list(firsts.values())

    def strike(self, culprit: str) -> list[Json]:
        events = self.walk(culprit, self.next_room(culprit))
        self.crime |= {"place": self.rooms[culprit], "hiddenPlace": self.next_room(culprit)}
        return [*events, self.event("take", self.rooms[culprit])]

    def idle(self, person: str) -> list[Json]:
        chances, room = self.house["chances"], self.next_room(person)
        if self.rng.random() < chances["walk"]:
            return self.walk(person, room)
        if self.rng.random() < chances["work"]:
            return self.present(person, "work")
        if self.rng.random() < chances["peek"]:
            return [self.event("open_door", room) | self.door(person, room)]
        return []

    def walk(self, person: str, room: str) -> list[Json]:
        door = self.door(person, room)
        opened = self.event("open_door", self.rooms[person]) | door
        self.rooms[person] = room
        return [opened, *self.present(person, "arrive"), self.event("close_door", room) | door]

    def event(self, act: str, room: str) -> Json:
        return {"type": self.event_types[act], "place": room}

    def present(self, person: str, act: str) -> list[Json]:
        """What a person does in their room, and what its sensors record of them."""
        room = self.rooms[person]
        return [self.event(act, room), *(sensor for sensor in self.sensors if sensor["place"] == room)]

    def door(self, person: str, room: str) -> Json:
        return {"deviceType": self.door_device, "device": self.doors[self.rooms[person]][room]}

    def next_room(self, person: str) -> str:
        return self.rng.choice(list(self.doors[self.rooms[person]]))

    def clues(self) -> list[Json]:
        """The physical items and the motives, in no telling order."""
        rng, crime, house, noise = self.rng, self.crime, self.house, self.given["noise"]
        taken, planted = rng.sample(house["items"], 2)
        mark = {"kind": "physical", "item": taken, "methodTag": self.method}
        clues: list[Json] = [{**mark, "place": crime["place"]}, {**mark, "place": crime["hiddenPlace"], "found": True}]
        for clue in clues:
            if rng.random() >= noise["gaps"]:
                clue["window"] = crime["window"]
        for person in house["people"]:
            if person == crime["culprit"] or rng.random() < house["chances"]["grudge"]:
                hint = crime["motive"] if person == crime["culprit"] else rng.choice(house["motives"])
                clues.append({"kind": "motive", "suspect": person, "motiveHint": hint})
        if noise["stories"]:
            choices = {"methodTag": self.given["methods"], "place": self.doors, "window": self.given["windows"]}
            clues.append({**mark, "item": planted, **{name: rng.choice(list(each)) for name, each in choices.items()}})
        rng.shuffle(clues)
        return clues
