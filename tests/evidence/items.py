"""Items of evidence about theo in W3, unless a test says otherwise."""


def stay(place, who="theo", **more):
    return {"kind": "testimony", "witness": who, "claimType": "STAY", "window": "W3", "place": place, **more}


def seen(place, who="theo", **more):
    witness = {"kind": "testimony", "witness": "omar", "place": "porch"}
    return {**witness, "subject": who, "subjectPlace": place, "window": "W3", **more}


def camera(place, who="theo", **more):
    return {"kind": "device_log", "deviceType": "camera", "actor": who, "window": "W3", "place": place, **more}


def door(place, who="theo", **more):
    return camera(place, who, deviceType="door_sensor", **more)


def present(place, who="theo", **more):
    return {"kind": "presence", "npc": who, "window": "W3", "place": place, **more}


def motive(who, hint="envy"):
    return {"kind": "motive", "suspect": who, "motiveHint": hint}


def case(*items, **more):
    """A case whose items have the ids e1, e2 and so on."""
    return {"evidence": [{"id": f"e{number}", **item} for number, item in enumerate(items, 1)], **more}


CRIME = {"culprit": "theo", "place": "kitchen", "window": "W3"}
