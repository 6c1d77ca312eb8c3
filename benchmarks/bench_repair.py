"""How `repair:log` grows with the log, and what a `Session` costs a turn."""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import race, report

from groundrules.packs.repair import Memory, Session

SIZES = (100_000, 1_000_000)
SESSIONS = 20


def sample(turns: int) -> list[dict]:
    """The interleaved events of sessions that drift on one turn in five."""
    choose, sessions, events = random.Random(0), [Session() for _ in range(SESSIONS)], []
    for _ in range(turns):
        session = choose.choice(sessions)
        if session.status == "awaiting_reentry":
            session.reenter(goal="book a hotel", constraints=[], next_action="search")
        elif session.status == "failed_over":
            session.request_reset()
        elif choose.random() < 0.2:
            session.drift(choose.choice(["D1_instruction", "D3_flow", "D4_tool"]), confidence=choose.uniform(0.4, 1))
        else:
            session.healthy()
        events += session.events
        session.events.clear()
    return events


def write_log(path: Path, events: list[dict], size: int) -> None:
    """The sample over and over, with new ids."""
    with path.open("w") as file:
        for number in range(size):
            copy, position = divmod(number, len(events))
            event = events[position]
            ids = {key: f"{event[key]}-{copy}" for key in ("event_id", "session_id")}
            print(json.dumps(event | ids), file=file)


def audit(path: Path, size: int) -> tuple[float, float]:
    """The CPU seconds and the peak megabytes of the whole command."""
    command = [sys.executable, "-m", "groundrules", "check", "repair:log", str(path), "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    assert json.loads(output)["summary"]["events"] == size
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))


def healthy_turns(session: Session) -> None:
    for _ in range(1000):
        session.healthy()


def repairs(session: Session) -> None:
    for _ in range(1000):
        session.drift("D2_context", critical=True)
        session.reenter(goal="book a hotel", constraints=["four stars"], next_action="search")
        session.healthy()


def main() -> None:
    events, seconds = sample(8000), {}
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "events.jsonl")
        for size in SIZES:
            write_log(log, events, size)
            time, peak = min(audit(log, size) for _ in range(2))
            seconds[f"{size:,} events, {log.stat().st_size >> 20} MB; peak {peak:,.0f} MB"] = time
        report("groundrules check repair:log", seconds)
        log.unlink()
        turns = {
            "a healthy turn": lambda: healthy_turns(Session()),
            "a healthy turn, logged": lambda: healthy_turns(Session(log=log)),
            "a reset, its reentry and a turn, logged": lambda: repairs(Session(Memory(goal="book"), log=log)),
        }
        report("Session", race(turns, rounds=3), per=1000)


if __name__ == "__main__":
    main()
