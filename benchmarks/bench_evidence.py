"""What it costs to generate, solve and measure a case, and how deriving one grows with its events."""

import random

from timing import race, report

from groundrules.packs.evidence import balance, derive, generate, solve

SEEDS = range(1, 51)
ROOMS = [f"room_{number}" for number in range(10)]


def world(size: int) -> dict:
    """Five people who go from room to room along a corridor, all in one window."""
    rng, people = random.Random(0), list("abcde")
    move = {"type": "NPC_MOVE", "window": "W3"}
    return {
        "suspects": people,
        "places": [
            {"id": room, "adjacent": [other for other in ROOMS[max(n - 1, 0) : n + 2] if other != room]}
            for n, room in enumerate(ROOMS)
        ],
        "crime": {"culprit": "a", "place": ROOMS[0], "window": "W3"},
        "events": [
            {**move, "actor": rng.choice(people), "place": rng.choice(ROOMS), "tick": rng.randint(31, 45)}
            for _ in range(size)
        ],
    }


if __name__ == "__main__":
    cases = [generate(1, seed) for seed in SEEDS]
    work = {
        "solve": lambda: [solve(case) for case in cases],
        "balance": lambda: balance(cases),
        "generate": lambda: [generate(1, seed) for seed in SEEDS],
    }
    items = sum(len(case["evidence"]) for case in cases) // len(cases)
    report(f"One case of tier 1, which has {items} items on average", race(work, 3), per=len(cases))
    worlds = {f"{size:,} events": world(size) for size in (10_000, 100_000)}
    report("derive", race({name: lambda each=each: derive(each) for name, each in worlds.items()}, 2))
