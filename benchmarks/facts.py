"""Seeded evidence, and the contradiction matrix as one would write it by hand."""

import random
from collections.abc import Iterable, Iterator
from itertools import chain, combinations

PLACES = ["hall", "kitchen", "garden", "library"]


def random_item(rng: random.Random, id: int, person: str, window: str) -> dict:
    place = rng.choice(PLACES) if rng.random() < 0.3 else PLACES[id // 8 % 4]
    item = {"id": f"e{id}", "window": window, "place": place}
    seen = {"slice": f"{window}.{rng.choice('abc')}"} if rng.random() < 0.8 else {}
    kind = rng.random()
    if kind < 0.5:
        return (
            item | seen | {"kind": "device_log", "deviceType": rng.choice(["camera", "door_sensor"]), "actor": person}
        )
    if kind < 0.9:
        return item | seen | {"kind": "testimony", "witness": "someone", "subject": person, "confidence": rng.random()}
    return item | {"kind": "testimony", "witness": person, "claimType": "STAY"}


def random_case(size: int) -> dict:
    """Items in groups of eight about one person in one window. Seven in ten know where that person was."""
    rng = random.Random(size)
    items = [random_item(rng, id, f"p{id // 48}", f"W{id // 8 % 6 + 1}") for id in range(size)]
    rng.shuffle(items)
    return {"evidence": items}


def fact_of(item: dict) -> dict:
    is_device, is_claim = item["kind"] == "device_log", item.get("claimType") == "STAY"
    return {
        "id": item["id"],
        "subject": item["actor"] if is_device else item.get("subject") or item["witness"],
        "place": item["place"],
        "window": item["window"],
        "slice": item.get("slice"),
        "source": "device" if is_device else "testimony",
        "semantic": "claim" if is_claim else "movement" if item.get("deviceType") == "door_sensor" else "presence",
        "claimType": item.get("claimType"),
        "ownWord": is_claim,
        "confidence": item.get("confidence", 1),
    }


def by_hand(a: dict, b: dict) -> str:
    if a["subject"] != b["subject"]:
        return "different_subject"
    if a["window"] != b["window"]:
        return "different_window"
    if a["place"] == b["place"]:
        return "same_place"
    if a["slice"] and b["slice"] and a["slice"] != b["slice"]:
        return "different_slice"
    if a["semantic"] == b["semantic"] == "movement":
        return "movement_vs_movement"
    if b["semantic"] == "claim" or (a["semantic"] != "claim" and b["source"] == "testimony"):
        a, b = b, a
    if a["semantic"] == "claim" and b["semantic"] == "movement":
        return "stay_vs_movement"
    if a["semantic"] == "claim" and b["source"] == "device":
        return "stay_vs_device_presence"
    if a["semantic"] == "claim" and b["semantic"] == "presence" and b["confidence"] >= 0.5:
        return "stay_vs_witness"
    if b["source"] == "testimony":
        return "witness_disagree"
    if "movement" in (a["semantic"], b["semantic"]):
        return "presence_vs_movement"
    return "testimony_vs_device" if a["source"] == "testimony" else "device_presence_conflict"


def joined(facts: Iterable[dict]) -> Iterator[tuple[dict, dict]]:
    """A hash join on person and window."""
    groups: dict[tuple, list[dict]] = {}
    for fact in facts:
        groups.setdefault((fact["subject"], fact["window"]), []).append(fact)
    return chain.from_iterable(combinations(group, 2) for group in groups.values())
