"""One conversation's way through drift, repair and reentry."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Literal, Self
from uuid import uuid4

from groundrules.documents.json import parse_json
from groundrules.documents.values import to_json
from groundrules.errors import Fault, GroundrulesError, InputError, Source
from groundrules.pack import Pack
from groundrules.packs import built_in
from groundrules.packs.repair.events import Event, Happening, append
from groundrules.packs.repair.memory import Memory
from groundrules.packs.repair.policy import kept_at, vet_policy

Status = Literal["working", "awaiting_reentry", "failed_over", "finished"]

_WHY_NOT: dict[Status, str] = {
    "working": "no reset is waiting for a reentry",
    "awaiting_reentry": "after a reset, `reenter` must state the goal, the constraints and the next action",
    "failed_over": "the session has failed over; `request_reset` starts a new one",
    "finished": "the session has finished; `request_reset` starts a new one",
}


class OutOfOrderError(GroundrulesError):
    """A session was asked for a step that cannot come now. Nothing has changed."""


@dataclass(frozen=True)
class Plan:
    """The verdict of `plan`. A hard repair is already carried out, and has the last three fields."""

    rule: str
    action: str
    code: str | None
    level: str | None
    acknowledgement: str | None = None
    """Tell the user this…"""
    question: str | None = None
    """…and ask them this."""
    cleared: Memory | None = None


@dataclass(frozen=True)
class _State:
    """The signals and the counts are those since the last healthy turn."""

    id: str
    status: Status = "working"
    turn: int = 0
    signals: list[str] = field(default_factory=list)
    soft_repairs: int = 0
    hard_repairs: int = 0
    reset: dict[str, Any] = field(default_factory=dict)
    """The payload of the reset that waits for its reentry."""


class Session:
    """Report an agent's turns to it, and it decides, carries out and logs the repairs.

    `pack` is `repair` with other params, or a pack that extends it. Events are kept in `events`, and appended
    to the file `log`. A call that raises has changed nothing.
    """

    def __init__(
        self,
        memory: Memory | None = None,
        *,
        pack: Pack | None = None,
        log: str | os.PathLike[str] | None = None,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        new_id: Callable[[], str] = lambda: str(uuid4()),
    ) -> None:
        self.memory = memory or Memory()
        self.events: list[Event] = []
        self._pack, self._log, self._clock, self._new_id = pack or built_in("repair"), log, clock, new_id
        if pack:
            vet_policy(pack, params=["request_trigger"], terms=["drift", "level", "occasion"], decisions=["plan"])

    @cached_property
    def _state(self) -> _State:
        # Made on first use, so that restoring a session takes no id.
        return _State(str(self._new_id()))

    @property
    def id(self) -> str:
        return self._state.id

    @property
    def status(self) -> Status:
        return self._state.status

    def record(self, step: Any) -> None:
        """Remember a step of the agent's work, before it is judged."""
        self._expect("working", "record a step")
        self.memory.steps.append(step)

    def healthy(self) -> None:
        """Report a turn with no drift. Repairs are counted anew from here."""
        self._expect("working", "report a turn")
        self._advance(_State(self.id, turn=self._state.turn), Happening("healthy_turn", {}))

    def drift(self, code: str, *, confidence: float = 1.0, critical: bool = False) -> Plan:
        """Report a turn that drifted, and get what to do about it."""
        self._expect("working", "report a drift")
        state = replace(self._state, signals=[*self._state.signals, code])
        plan = self._plan(code, confidence, critical, requested=False)
        seen = Happening("drift", {"critical": critical}, code, confidence)
        cause = _cause(plan, code, state.signals, critical)
        if plan.action == "hard":
            return self._reset(plan, state, cause, seen)
        if plan.action == "soft":
            state = replace(state, soft_repairs=state.soft_repairs + 1)
            self._advance(state, seen, Happening("repair", cause, plan.code))
        elif plan.action == "failover":
            self._advance(replace(state, status="failed_over"), seen, Happening("failover", cause))
        else:
            # Not among the signals, so that doubts never add up to a reset.
            self._advance(self._state, seen)
        return plan

    def request_reset(self) -> Plan:
        """Report that the user, or the system, wants to start over. This can come at any time."""
        # `plan` always takes a drift, and one with no confidence stands for none.
        plan = self._plan(next(iter(self._pack.terms["drift"])), 0, False, requested=True)
        if plan.action != "hard":
            return plan
        cause = _cause(plan, self._pack.params["request_trigger"], self._state.signals, critical=False)
        return self._reset(plan, self._state, cause)

    def reenter(self, *, goal: str, constraints: list[str], next_action: str) -> str:
        """End a hard repair with what the user confirmed. Returns the statement of it, to say to them."""
        self._expect("awaiting_reentry", "reenter")
        statement = self._words("reenter", goal=goal, constraints=constraints, next_action=next_action)
        reentry = Happening("reentry", self._state.reset)
        self._advance(replace(self._state, status="working", reset={}), reentry)
        self.memory.goal, self.memory.constraints = goal, list(constraints)
        return statement

    def finish(self) -> None:
        """Report that the task is done."""
        self._expect("working", "finish")
        self._advance(replace(self._state, status="finished"), Happening("finish", {}))

    def abandon(self, reason: str) -> None:
        """Report that the task is given up, for a reason that is no drift."""
        self._expect("working", "abandon the task")
        self._advance(replace(self._state, status="failed_over"), Happening("abandon", {"reason": reason}))

    def to_json(self) -> str:
        """The memory and the state of the repair, without the events."""
        saved = {"format": 1, "state": vars(self._state), "memory": vars(self.memory)}
        return to_json(self._checked(saved))

    @classmethod
    def from_json(cls, text: str, **options: Any) -> Self:
        """A saved session, where it left off. `options` are those of the constructor."""
        session = cls(**options)
        try:
            saved = session._checked(parse_json(Source("session", text)))
        except Fault as fault:
            raise InputError(f"{fault.span}: {fault.sentence}", ["session"]) from None
        session._state, session.memory = _State(**saved["state"]), Memory(**saved["memory"])
        return session

    def _reset(self, plan: Plan, state: _State, cause: dict[str, Any], *before: Happening) -> Plan:
        keeps = kept_at(str(plan.level), self._pack)
        acknowledgement = self._words("acknowledge", level=plan.level)
        if not acknowledgement.strip():
            raise InputError(f"the pack's acknowledgement of `{plan.level}` is empty, and no reset may be silent")
        # A goal is put to the user only with its constraints: without them, nothing is trusted.
        trusted = self.memory if "constraints" in keeps else Memory()
        question = self._words("confirm", goal=trusted.goal, constraints=trusted.constraints)
        if "session_id" not in keeps:
            state, cause = _State(str(self._new_id())), {**cause, "previous_session_id": self.id}
        self._advance(
            replace(state, status="awaiting_reentry", hard_repairs=state.hard_repairs + 1, reset=cause),
            *before,
            Happening("repair", {**cause, "acknowledgement": acknowledgement}, plan.code),
            Happening("question", cause),
        )
        return replace(plan, acknowledgement=acknowledgement, question=question, cleared=self.memory.clear(keeps))

    def _plan(self, code: str, confidence: float, critical: bool, *, requested: bool) -> Plan:
        state = self._state
        rule, out = self._pack.decisions["plan"](
            drift={
                "code": code,
                "confidence": confidence,
                "critical": critical,
                "repeats": state.signals.count(code) + 1,
            },
            state={
                "soft_repairs": state.soft_repairs,
                "hard_repairs": state.hard_repairs,
                "reset_requested": requested,
            },
        )
        return Plan(rule, out["action"], out["code"], out["level"])

    def _advance(self, state: _State, *happenings: Happening) -> None:
        """Log a turn, and only then enter its state: what could not be logged has not happened."""
        stamp = {
            "session_id": state.id,
            "turn_id": state.turn + 1,
            "timestamp": self._clock().astimezone(UTC).isoformat().replace("+00:00", "Z"),
        }
        events = [{"event_id": str(self._new_id()), **stamp, **each.fields(self._pack)} for each in happenings]
        if self._log is not None:
            append(self._log, events)
        self.events += events
        self._state = replace(state, turn=state.turn + 1)

    def _expect(self, status: Status, step: str) -> None:
        if self.status != status:
            raise OutOfOrderError(f"cannot {step}: {_WHY_NOT[self.status]}")

    def _words(self, prompt: str, **inputs: Any) -> str:
        return self._pack.prompts[prompt](**inputs).user

    def _checked(self, saved: Any) -> Any:
        return self._pack.program.schemas["session"].accept("session", saved)


def _cause(plan: Plan, trigger: str, signals: list[str], critical: bool) -> dict[str, Any]:
    return {
        "level": plan.level,
        "trigger": trigger,
        "previous_signals": signals,
        "critical": critical,
        "acknowledgement": None,
        "rule": plan.rule,
    }
