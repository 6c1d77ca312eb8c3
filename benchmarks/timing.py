"""Timing contenders side by side."""

import time
from collections.abc import Callable


def race(contenders: dict[str, Callable[[], object]], rounds: int = 7) -> dict[str, float]:
    """Each contender's best CPU time in seconds. Rounds are interleaved, so that noise falls on all alike."""
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(rounds):
        for name, run in contenders.items():
            start = time.process_time()
            run()
            best[name] = min(best[name], time.process_time() - start)
    return best


def report(title: str, seconds: dict[str, float], per: int = 1) -> None:
    """Print the time for one of `per` operations, and as a multiple of the first contender's."""
    first = next(iter(seconds.values()))
    print(f"\n{title}")
    for name, total in seconds.items():
        each = total / per
        shown = f"{each * 1e6:,.2f} µs" if each < 1e-3 else f"{each * 1e3:,.1f} ms" if each < 1 else f"{each:,.2f} s"
        print(f"  {name:<52}{shown:>14}{total / first:>9.2f}x")
