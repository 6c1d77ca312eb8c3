import json
from copy import deepcopy
from datetime import datetime, timedelta, timezone
from itertools import count
from pathlib import Path

import jsonschema
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

import groundrules
from groundrules import InputError
from groundrules.packs.repair import Memory, OutOfOrderError, Session

PACK = groundrules.load("repair")
EVENT = jsonschema.Draft202012Validator(PACK.schemas["event"])
WHO, GOAL, LIMITS, NOTES = {"user": "u1"}, "book a hotel", ["four stars"], {"city": "Leeds"}
TASK = {"goal": GOAL, "constraints": LIMITS, "next_action": "search"}


def memory():
    return deepcopy(Memory(WHO, GOAL, LIMITS, NOTES, ["one", "two"]))


def fixed():
    """A clock that stands still, and ids that count."""
    noon, numbers = datetime(2026, 3, 2, 14, tzinfo=timezone(timedelta(hours=2))), count()
    return {"clock": lambda: noon, "new_id": lambda: f"id{next(numbers)}"}


def reset(session, code):
    return session.drift(code, critical=True) if code else session.request_reset()


def extended(write, body):
    return groundrules.load(write("mine.yaml", f"format: 1\npack: mine\nversion: 1.0.0\nextends: repair\n{body}"))


@pytest.mark.parametrize(
    ("code", "level", "kept", "cleared"),
    [
        ("D3_flow", "L1", Memory(WHO, GOAL, LIMITS, NOTES, ["one"]), Memory(steps=["two"])),
        ("D2_context", "L2", Memory(WHO, None, LIMITS), Memory({}, GOAL, [], NOTES, ["one", "two"])),
        ("D5_information", "L3", Memory(), memory()),
        (None, "L4", Memory(), memory()),
    ],
)
def test_a_reset_clears_exactly_its_scope(code, level, kept, cleared):
    session = Session(memory())
    old_id, plan = session.id, reset(session, code)
    assert (plan.level, session.memory, plan.cleared) == (level, kept, cleared)
    assert (session.id != old_id) == (level == "L4")
    assert plan.acknowledgement == PACK.terms["level"][level]["notice"]
    assert (GOAL in plan.question, LIMITS[0] in plan.question) == (level in ("L1", "L2"),) * 2


def test_one_edit_changes_a_code_in_the_log_and_in_its_audit(write):
    term = "{says: Asked., event_type: reentry_observed, phase: reentry, code: RE0_asked}"
    pack = extended(write, f"params: {{request_trigger: restart}}\nterms: {{occasion: {{question: {term}}}}}")
    session = Session(pack=pack)
    session.request_reset()
    repair, question = session.events
    assert (repair["payload"]["trigger"], question["pld"]["code"]) == ("restart", "RE0_asked")

    work = {"session_id": session.id, "event_type": "tool_execution"}
    assert [finding.rule for finding in pack.checks["log"]([repair, question, work]).findings] == ["reentry_missing"]


def test_an_occasion_that_lacks_a_field_is_named_and_changes_nothing(write):
    session = Session(pack=extended(write, "terms: {occasion: {abandon: {says: Given up., phase: outcome}}}"))
    with pytest.raises(InputError, match="the occasion `abandon` of `mine` has no `code`"):
        session.abandon("bored")
    assert (session.status, session.events) == ("working", [])


@pytest.mark.parametrize("held", [Memory(), Memory(goal="", constraints=["", {"stars": 4}], steps=[object()])])
def test_odd_memory_does_not_stop_a_reset(held):
    assert "your goal" in reset(Session(held), "D3_flow").question


def test_a_repair_is_logged_step_by_step(write, snapshot):
    session = Session(memory(), log="log.jsonl", **fixed())
    assert [session.drift("D3_flow", confidence=0.8).action for _ in range(2)] == ["soft", "hard"]
    statement = session.reenter(goal="book an inn", constraints=["a garden"], next_action="search")
    session.healthy()
    session.finish()
    assert all(part in statement for part in ("book an inn", "a garden", "search"))
    assert (session.memory.goal, session.memory.constraints) == ("book an inn", ["a garden"])
    assert [event["pld"]["code"] for event in session.events] == [
        *["D3_flow", "R2_soft_repair", "D3_flow", "R5_hard_reset"],
        *["RE0_none", "RE4_memory_restore", "D0_none", "OUT1_complete"],
    ]
    text = Path("log.jsonl").read_text()
    assert list(map(json.loads, text.splitlines())) == session.events
    assert not any(private in text for private in ("u1", "hotel", "inn", "garden", "Leeds"))
    assert text == snapshot


def test_doubts_do_not_add_up_and_a_healthy_turn_starts_the_count_anew():
    session = Session()
    assert session.drift("D4_tool").action == "soft"
    assert session.drift("D5_information", confidence=0.2).action == "none"
    assert session.drift("D5_information").action == "soft"
    session.healthy()
    assert [session.drift("D5_information").action for _ in range(2)] == ["soft", "hard"]
    session.reenter(**TASK)
    assert (session.drift("D5_information").action, session.status) == ("failover", "failed_over")


@pytest.mark.parametrize(
    ("step", "error", "words"),
    [
        (lambda s: s.record("three"), OutOfOrderError, "`reenter` must state the goal"),
        (lambda s: s.healthy(), OutOfOrderError, "cannot report a turn"),
        (lambda s: s.drift("D3_flow"), OutOfOrderError, "cannot report a drift"),
        (lambda s: s.finish(), OutOfOrderError, "cannot finish"),
        (lambda s: s.reenter(**TASK | {"goal": " "}), InputError, "`goal`"),
        (lambda s: s.reenter(**TASK | {"constraints": "four stars"}), InputError, "`constraints`"),
        (lambda s: s.reenter(**TASK | {"next_action": None}), InputError, "`next_action`"),
    ],
)
def test_work_waits_for_a_whole_reentry(step, error, words):
    session = Session(memory())
    reset(session, "D2_context")
    before = session.to_json(), len(session.events)
    with pytest.raises(error, match=words):
        step(session)
    assert (session.to_json(), len(session.events)) == before


@pytest.mark.parametrize(
    ("drift", "words"),
    [
        ({"code": "D3"}, "`D1_instruction`, `D2_context`, `D3_flow`, `D4_tool` or `D5_information`"),
        ({"code": "D3_flow", "confidence": 55}, "at most 1"),
        ({"code": "D3_flow", "confidence": float("nan")}, "drift.confidence"),
        ({"code": "D3_flow", "critical": "no"}, "drift.critical"),
    ],
)
def test_a_bad_drift_is_refused(drift, words):
    session = Session()
    with pytest.raises(InputError, match=words):
        session.drift(**drift)
    assert session.events == []


def test_a_reset_that_cannot_be_logged_does_not_happen(write):
    session = Session(memory(), log="missing/log.jsonl")
    before = session.to_json()
    with pytest.raises(FileNotFoundError):
        session.request_reset()
    assert (session.to_json(), session.events) == (before, [])


def test_a_cut_line_does_not_swallow_the_next_event(write):
    session = Session(log=write("log.jsonl", '{"event_id": "cut'))
    session.healthy()
    assert json.loads(Path("log.jsonl").read_text().splitlines()[1]) == session.events[0]


def test_a_restored_session_goes_on_as_the_first_would():
    def run(restore):
        options = fixed()
        session, events = Session(memory(), **options), []
        for step in (*[lambda s: s.drift("D1_instruction")] * 2, lambda s: s.reenter(**TASK), Session.healthy):
            step(session)
            if restore:
                events, session = events + session.events, Session.from_json(session.to_json(), **options)
        return events + session.events, session.memory

    assert run(restore=True) == run(restore=False)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda text: text[:40], "ends early"),
        (lambda text: text.replace('"format":1', '"format":2'), "session.format"),
        (lambda text: text.replace("working", "resting"), "session.state.status"),
    ],
)
def test_a_damaged_save_is_refused(edit, words):
    with pytest.raises(InputError, match=words):
        Session.from_json(edit(Session().to_json()))


def test_a_step_that_is_not_json_is_named_on_saving():
    with pytest.raises(InputError, match=r"memory\.steps\[0\]"):
        Session(Memory(steps=[object()])).to_json()


def test_the_pack_says_what_a_level_keeps_and_what_the_user_hears(write):
    pack = extended(write, "terms: {level: {L2: {says: Keeps notes., keeps: [session_id, notes], notice: Sorry.}}}")
    session = Session(memory(), pack=pack)
    assert (reset(session, "D2_context").acknowledgement, session.memory) == ("Sorry.", Memory(notes=NOTES))


def test_a_level_that_would_lose_memory_does_not_load(write):
    with pytest.raises(groundrules.PackError, match=r"the term `L2`: expected .*`notes`"):
        extended(write, "terms: {level: {L2: {says: Mine., keeps: [note], notice: Sorry.}}}")


def test_a_level_that_would_say_nothing_is_refused(write):
    session = Session(memory(), pack=extended(write, "terms: {level: {L2: {says: Mine., keeps: [], notice: ' '}}}"))
    with pytest.raises(InputError, match="no reset may be silent"):
        reset(session, "D2_context")
    assert session.memory == memory()


class TwoAgents(RuleBasedStateMachine):
    """Two sessions take any steps in any order, and share a log."""

    agents = st.sampled_from([0, 1])
    drifts = st.tuples(
        st.sampled_from(list(PACK.terms["drift"])),
        st.sampled_from([1, 0.55, 0.54]),
        st.sampled_from([False, False, True]),
    )

    def __init__(self):
        super().__init__()
        self.sessions, self.log = [Session(memory(), pack=PACK) for _ in range(2)], []

    def attempt(self, agent, step):
        session = self.sessions[agent]
        before = deepcopy(session.memory), session.status, session.id
        try:
            step(session)
        except OutOfOrderError:
            assert (session.memory, session.status, session.id, session.events) == (*before, [])
        self.log += session.events
        session.events.clear()

    @rule(agent=agents, drifts=st.lists(drifts, min_size=1, max_size=4), reenters=st.booleans())
    def drift(self, agent, drifts, reenters):
        for code, confidence, critical in drifts:
            self.attempt(agent, lambda s: s.drift(code, confidence=confidence, critical=critical))  # noqa: B023
            if reenters:
                self.reenter(agent)

    @rule(agent=agents)
    def reenter(self, agent):
        self.attempt(agent, lambda session: session.reenter(**TASK))

    @rule(agent=agents, step=st.sampled_from(["healthy", "healthy", "request_reset", "finish"]))
    def other_step(self, agent, step):
        self.attempt(agent, getattr(Session, step))

    @rule(agent=agents)
    def restore(self, agent):
        self.sessions[agent] = Session.from_json(self.sessions[agent].to_json(), pack=PACK)

    def teardown(self):
        for event in self.log:
            EVENT.validate(event)
        report = PACK.checks["log"](self.log)
        assert [finding for finding in report.findings if finding.rule != "hard_share"] == []
        assert report.summary["not_known"].keys() <= {"reentry_missing"}


TestTwoAgents = TwoAgents.TestCase
TestTwoAgents.settings = settings(max_examples=60, stateful_step_count=30)
