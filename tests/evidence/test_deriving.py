import pickle

import pytest
from evidence.items import CRIME, camera, case, door, seen, stay

import groundrules
from groundrules.packs.evidence import CaseError, derive, inject, slice_for

PACK = groundrules.load("evidence")
PLACES = [
    {"id": "kitchen", "adjacent": ["hall", "pantry"]},
    {"id": "hall", "adjacent": ["kitchen", "den"]},
    {"id": "pantry", "adjacent": ["kitchen"]},
    {"id": "den", "adjacent": ["hall"]},
]


def event(type, actor="ines", place="hall", window="W3", **more):
    return {"type": type, "actor": actor, "place": place, "window": window, **more}


def world(*events, watching="hall", **more):
    """Omar watches from W1 on."""
    omar = event("ACTIVITY_STARTED", "omar", watching, "W1")
    return {"suspects": ["ines", "omar", "theo"], "places": PLACES, "crime": CRIME, "events": [omar, *events], **more}


def observed(kind, *events, **more):
    items = derive(world(*events, **more))["evidence"]
    return [item for item in items if item["kind"] == kind and item["semantic"] != "claim"]


def claims(derived, who):
    own = [item for item in derived["evidence"] if item["semantic"] == "claim" and item["witness"] == who]
    return {item["window"]: (item["claimType"], item["place"]) for item in own}


@pytest.mark.parametrize(
    ("window", "ticks", "part"),
    [
        ("W3", [31, 32, 35, 0], "a"),
        ("W3", [36, 38, 40], "b"),
        ("W3", [41, 44, 45, 999], "c"),
        ("W1", [0, 5], "a"),
        ("W1", [6, 10], "b"),
        ("W1", [11, 15], "c"),
        ("W6", [86, 90], "c"),
    ],
)
def test_a_window_has_three_slices(window, ticks, part):
    assert {slice_for(tick, window) for tick in ticks} == {f"{window}.{part}"}


def test_windows_and_slices_are_params():
    pack = groundrules.load("evidence", params={"windows": {"day": [0, 23]}, "slices": ["am", "pm"]})
    assert [slice_for(tick, "day", pack=pack) for tick in (11, 12)] == ["day.am", "day.pm"]
    assert slice_for(11, "day") is None


@pytest.mark.parametrize(
    ("type", "tick", "semantic", "slice"),
    [
        ("DOOR_OPENED", 35, "movement", "W3.a"),
        ("DOOR_CLOSED", 36, "movement", "W3.b"),
        ("NPC_MOVE", 32, "presence", "W3.a"),
        ("ITEM_TAKEN", 44, "presence", "W3.c"),
    ],
)
def test_testimony_is_tagged_by_its_event(type, tick, semantic, slice):
    [item] = observed("testimony", event(type, tick=tick))
    assert (item["semantic"], item["slice"], item["witness"], item["subject"]) == (semantic, slice, "omar", "ines")


@pytest.mark.parametrize(
    ("happened", "device", "semantic"),
    [
        (event("DOOR_OPENED", deviceType="door_sensor"), "door_sensor", "movement"),
        (event("MOTION_DETECTED", deviceType="door_sensor"), "door_sensor", "movement"),
        (event("MOTION_DETECTED"), "motion_sensor", "presence"),
        (event("MOTION_DETECTED", deviceType="wifi_presence"), "wifi_presence", "presence"),
        (event("CAMERA_SNAPSHOT"), "camera", "presence"),
    ],
)
def test_a_log_is_tagged_by_its_device(happened, device, semantic):
    [item] = observed("device_log", happened)
    assert (item["deviceType"], item["semantic"], item["actor"]) == (device, semantic, "ines")


def test_a_move_is_logged_as_presence():
    [item] = observed("presence", event("NPC_MOVE"))
    assert (item["npc"], item["place"], item["semantic"]) == ("ines", "hall", "presence")


def test_an_event_without_a_tick_has_no_slice():
    [item] = observed("testimony", event("NPC_MOVE"))
    assert "slice" not in item


def test_someone_busy_in_the_next_room_is_seen_to_stay():
    [item] = observed("testimony", event("ACTIVITY_STARTED", place="den"))
    assert (item["semantic"], item["claimType"], item["place"]) == ("presence", "STAY", "hall")


def test_nobody_sees_two_rooms_away():
    assert observed("testimony", event("NPC_MOVE", place="pantry")) == []


def test_events_are_taken_in_the_order_of_their_ticks():
    leaves = event("NPC_MOVE", "omar", "pantry", tick=40)
    [item] = observed("testimony", leaves, event("ITEM_TAKEN", place="den", tick=33))
    assert (item["witness"], item["slice"]) == ("omar", "W3.a")


@pytest.mark.parametrize("type", PACK.terms["event"])
def test_nothing_names_the_culprit_at_the_scene(type):
    happened = event(type, "theo", "kitchen", deviceType="wifi_presence", device="theo's phone", note="theo did it")
    derived = derive(world(happened, watching="kitchen"))
    told = [item for item in derived["evidence"] if item["semantic"] != "claim"]
    assert {item["confidence"] for item in told} == {0.5}
    assert "theo" not in str(told)
    # Nor does an item about nobody become its witness's alibi.
    assert PACK.checks["case"](derived).findings == []
    assert not any("claimType" in item for item in told)


@pytest.mark.parametrize("change", [{"actor": "ines"}, {"window": "W2"}, {"place": "hall"}])
def test_anything_else_is_named(change):
    happened = event("CAMERA_SNAPSHOT", "theo", "kitchen") | change
    [item] = observed("device_log", happened)
    assert (item["actor"], item["confidence"]) == (happened["actor"], 1)


@pytest.mark.parametrize("tier", [1, 2, 3, 4])
def test_the_culprit_claims_to_have_stayed_elsewhere(tier):
    hidden = world(crime={**CRIME, "hiddenPlace": "pantry"})
    said = {claims(derive(hidden, tier=tier, seed=seed), "theo")["W3"] for seed in range(12)}
    assert said == {("STAY", "hall"), ("STAY", "den")}


def test_hard_tiers_add_stories_to_the_alibi():
    assert list(claims(derive(world(), tier=2), "theo")) == ["W3"]
    derived = derive(world(), tier=3)
    assert list(claims(derived, "theo")) == ["W2", "W3"]
    blame = derived["evidence"][-1]
    assert (blame["witness"], blame["subjectPlace"], blame["confidence"]) == ("theo", "kitchen", 0.3)
    assert blame["subject"] != "theo"


@pytest.mark.parametrize(("rooms", "alibi"), [(["kitchen", "hall"], "hall"), (["kitchen"], "kitchen")])
def test_with_no_room_for_an_alibi_the_first_will_do(rooms, alibi):
    places = [{"id": room, "adjacent": []} for room in rooms]
    small = world(places=places, watching="kitchen", crime={**CRIME, "hiddenPlace": "hall"})
    assert claims(derive(small), "theo") == {"W3": ("STAY", alibi)}


def test_innocents_tell_the_truth():
    events = [
        event("NPC_MOVE", window="W2"),
        event("DOOR_OPENED", place="den", window="W3"),
        event("CAMERA_SNAPSHOT", place="den", window="W4"),
    ]
    said = claims(derive(world(*events)), "ines")
    assert (said["W2"], said["W3"], said["W4"][0]) == (("PASSING", "hall"), ("STAY", "hall"), "PASSING")


def test_a_worlds_own_items_are_kept_and_no_id_repeats():
    own = {"id": "testimony_2", "kind": "motive", "suspect": "ines"}
    derived = derive(world(evidence=[own]))
    assert derived["evidence"][0] == own
    assert PACK.checks["case"](derived).ok


@pytest.mark.parametrize(
    ("bad", "rule", "pointer"),
    [
        (world(event("NPC_MOVE", window="W9")), "unknown_window", "/events/1/window"),
        (world(event("NPC_MOVE", place="moon")), "unknown_place", "/events/1/place"),
        (world(event("NPC_FLY")), "schema", "/events/1/type"),
        (world(places=[*PLACES, {"id": "loft", "adjacent": ["moon"]}]), "unknown_neighbour", "/places/4/adjacent/0"),
        (world(suspects=["ines"]), "culprit_not_suspect", "/crime/culprit"),
    ],
)
def test_a_bad_world_is_an_error_with_its_place(bad, rule, pointer):
    with pytest.raises(CaseError) as raised:
        derive(bad)
    findings = pickle.loads(pickle.dumps(raised.value)).findings
    assert [(finding.rule, finding.pointer) for finding in findings] == [(rule, pointer)]


def scene(*items, **more):
    return case(*items, **{"crime": CRIME, "places": PLACES, **more})


def signal(doc):
    return PACK.checks["case"](doc).summary["signal"]["type"]


@pytest.mark.parametrize("weak", [door("hall"), seen("kitchen", confidence=0.3)], ids=["weak", "medium"])
def test_injection_breaks_the_alibi_from_next_to_the_scene(weak):
    before = scene(stay("den"), weak)
    after = inject(before)
    *kept, item = after["evidence"]
    assert PACK.checks["scene"](before).summary["event"]["type"] == "MOTION_DETECTED"
    assert (item["kind"], item["semantic"], item["deviceType"]) == ("device_log", "presence", "motion_sensor")
    assert (item["actor"], item["place"], item["slice"]) == ("theo", "hall", "W3.a")
    assert (signal(after), after["crime"]["injected"]) == ("hard_claim_contradiction", item["id"])
    assert kept == before["evidence"] and "injected" not in before["crime"]
    assert inject(before) == after


def test_injection_prefers_a_room_with_a_motion_sensor():
    devices = [{"id": "m1", "type": "motion_sensor", "place": "pantry"}, {"id": "c", "type": "camera", "place": "hall"}]
    item = inject(scene(stay("den"), devices=devices))["evidence"][-1]
    assert (item["place"], item["device"]) == ("pantry", "m1")


def test_injection_never_confirms_the_lie():
    assert inject(scene(stay("hall")))["evidence"][-1]["place"] == "pantry"


@pytest.mark.parametrize(
    "doc",
    [
        scene(stay("den"), camera("hall")),
        scene(stay("den"), places=[{"id": "kitchen", "adjacent": []}]),
        case(stay("den"), crime=CRIME),
        inject(scene()),
    ],
    ids=["strong already", "no next room", "no places", "injected already"],
)
def test_nothing_is_injected(doc):
    assert inject(doc) == doc


def test_presence_chains_outweigh_movement_chains():
    mark = {"kind": "physical", "place": "kitchen", "window": "W3"}
    others = [stay("hall"), camera("den"), camera("hall", "ines"), seen("hall", confidence=0.3)]
    assert PACK.checks["scene"](scene(door("hall"), camera("pantry"), mark, *others)).summary["chains"] == [
        {"items": ["e2", "e3"], "semantic": "presence", "confidence": 0.8},
        {"items": ["e1", "e3"], "semantic": "movement", "confidence": 0.4},
    ]


@pytest.mark.parametrize("doc", [case(), case(crime={"place": "den", "window": "W3"})])
def test_injection_needs_a_culprit(doc):
    with pytest.raises(CaseError, match="is missing"):
        inject(doc)


def test_the_script_says_which_event_is_an_arrival():
    pack = groundrules.load("evidence", params={"script": {"events": {"arrive": "ITEM_TAKEN"}}})
    derived = derive(world(event("NPC_MOVE", window="W2"), event("ITEM_TAKEN", window="W4")), pack=pack)
    assert [item["window"] for item in derived["evidence"] if item["kind"] == "presence"] == ["W4"]
    assert claims(derived, "ines") == {"W2": ("STAY", "hall"), "W4": ("PASSING", "hall")}


def test_the_script_says_what_each_alibi_claims():
    pack = groundrules.load("evidence", params={"script": {"claims": {"lie": "PASSING", "moved": "STAY"}}})
    derived = derive(world(event("NPC_MOVE")), pack=pack)
    assert [claims(derived, who)["W3"][0] for who in ("theo", "ines", "omar")] == ["PASSING", "STAY", "STAY"]
