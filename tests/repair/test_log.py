import json

import pytest

import groundrules

CHECK = groundrules.load("repair").checks["log"]


def event(type, code, confidence=1, **payload):
    return {"session_id": "a", "event_type": type, "pld": {"code": code, "confidence": confidence}, "payload": payload}


def hard(code="R5_hard_reset", **payload):
    return event("repair_triggered", code, **{"level": "L2", "critical": False, "acknowledgement": "Reset."} | payload)


def elsewhere(event):
    return event | {"session_id": "b"}


def seen(event, visible):
    return event | {"ux": {"user_visible_state_change": visible}}


DRIFT, DOUBT = event("drift_detected", "D3_flow", 0.55), event("drift_detected", "D3_flow", 0.54)
SOFT, HARD, BACK = event("repair_triggered", "R2_soft_repair"), hard(), event("reentry_observed", "RE3_auto")
TURN, USER, TOOL = event("turn", "D0_none"), event("turn", "D0_none", role="user"), event("tool_execution", "D0_none")
CONTINUE, YES = event("continue_allowed", "C0_normal"), event("continue_allowed", "C0_user_turn")
BARE = event("repair_triggered", "R5_hard_reset", level="L2")
DUE = [DRIFT, SOFT]


def found(log):
    return [(finding.rule, finding.path[0]) for finding in CHECK(log).findings]


def saved(log):
    return "".join(json.dumps(event) + "\n" for event in log)


@pytest.mark.parametrize(
    ("log", "rule", "position"),
    [
        ([*DUE, hard(acknowledgement="")], "silent_reset", 2),
        ([*DUE, hard(acknowledgement=" \n")], "silent_reset", 2),
        ([*DUE, hard(acknowledgement=None)], "silent_reset", 2),
        ([*DUE, seen(HARD, False)], "silent_reset", 2),
        ([event("drift_detected", "D3_flow", critical=False), BARE], "soft_repair_skipped", 1),
        ([DRIFT, HARD, SOFT], "soft_repair_skipped", 1),
        ([DRIFT, elsewhere(SOFT), HARD], "soft_repair_skipped", 2),
        ([DRIFT, event("repair_visible", "R1_clarify"), HARD], "soft_repair_skipped", 2),
        ([DRIFT, event("repair_triggered", "R2_other_edition"), HARD], "soft_repair_skipped", 2),
        ([*DUE, DOUBT, elsewhere(DRIFT), HARD], "uncertain_reset", 4),
        ([DOUBT, hard(critical=True)], "uncertain_reset", 1),
        ([*DUE, HARD, BACK, SOFT, HARD], "hard_repair_loop", 5),
        ([*DUE, HARD, USER, BACK, TOOL, elsewhere(TURN), HARD], "hard_repair_loop", 7),
        ([*DUE, HARD, BACK, event("turn", "D3_flow"), HARD], "hard_repair_loop", 5),
        ([*DUE, HARD, TURN, BACK], "reentry_missing", 2),
        ([*DUE, HARD, elsewhere(BACK), TOOL], "reentry_missing", 2),
        ([*DUE, HARD, event("reentry_observed", "RE0_none"), CONTINUE], "reentry_missing", 2),
        ([*DUE, HARD, event("reentry_observed", "RE1_failed"), TURN], "reentry_missing", 2),
        ([*DUE, HARD, event("outcome_classified", "OUT1_complete")], "reentry_missing", 2),
        ([*DUE, HARD, DRIFT, BACK], "reentry_missing", 2),
        ([*DUE, HARD, event("message", "M1", role="assistant"), BACK], "reentry_missing", 2),
        ([*DUE, HARD, BACK, YES, HARD], "hard_repair_loop", 5),
        ([SOFT, SOFT, CONTINUE | {"source": "user"}, SOFT], "soft_repair_loop", 3),
        ([*DUE, hard("r5_hard_reset")], "misspelt_name", 2),
        ([*DUE, hard("R5 hard rest")], "misspelt_name", 2),
        ([*DUE, HARD | {"event_type": "RepairTriggered"}], "misspelt_name", 2),
        ([event("turn", "D0_none", role="User")], "misspelt_name", 0),
        ([*DUE, event("repair_triggered", "R5_hard_reset", level="L1", acknowledgment="")], "misspelt_field", 2),
        ([{"event_type": "turn", "sessionId": "a"}], "misspelt_field", 0),
        ([DRIFT | {"pld": {"code": "D3_flow", "confidance": 0.1}}], "misspelt_field", 0),
        ([*DUE, hard(level=None)], "scope_missing", 2),
        ([*DUE, hard(level=["L1"])], "scope_missing", 2),
        ([*DUE, hard("Repair-ContextDrop")], "legacy_label", 2),
        ([event("drift_detected", "D3_other_edition")], "unknown_drift", 0),
        ([SOFT, SOFT, BACK, elsewhere(TURN), SOFT, SOFT], "soft_repair_loop", 4),
    ],
)
def test_a_log_breaks_one_rule(log, rule, position):
    assert found(log) == [(rule, position)]


@pytest.mark.parametrize(
    "log",
    [
        [],
        [*DUE, HARD, USER, BACK, TURN],
        [*DUE, seen(BARE, True), event("reentry_observed", "RE2_partial"), CONTINUE, *DUE, HARD, BACK],
        [DRIFT, hard(critical=True), BACK],
        [*DUE, HARD, YES, event("drift_detected", "D1_instruction", role="user"), TOOL | {"source": "user"}, BACK],
        [*DUE, HARD, event("repair_visible", "R5_hard_reset", role="assistant"), BACK],
        [event("repair_triggered", "R4_hard_reset", rule="mine"), event("info", "C0_none")],
        [event("drift_detected", "D3_flow", critical=True), seen(BARE, True), BACK],
        [DOUBT, hard(level="L4"), hard(trigger="reset_requested"), BACK, TURN],
        [DOUBT, *DUE, elsewhere(DOUBT), HARD, elsewhere(TURN), BACK],
        [SOFT, SOFT, event("info", "D0_none"), SOFT, SOFT, elsewhere(SOFT)],
        [{"_meta": True}, {"event_type": "from_the_future"}, event("repair_triggered", "R5_other_edition")],
    ],
)
def test_a_sound_log_leaves_nothing_open(log):
    report = CHECK(log)
    assert (report.findings, report.summary["not_known"]) == ([], {})


def test_what_a_log_cannot_show_is_counted():
    report = CHECK([{"event_type": "repair_triggered", "pld": {"code": "R5_hard_reset"}}])
    assert [(finding.rule, finding.severity) for finding in report.findings] == [("scope_missing", "warning")]
    unknown = ["silent_reset", "soft_repair_skipped", "uncertain_reset", "reentry_missing"]
    assert (report.summary["not_known"], report.summary["reentry_rate"]) == (dict.fromkeys(unknown, 1), 0)


def test_numbered_turns_outrank_the_order_of_the_lines():
    log = [each | {"turn_sequence": turn} for turn, each in enumerate([*DUE, HARD, TURN, BACK], 1)]
    assert found(log[::-1]) == found([*log[::-1], elsewhere(TURN)]) == [("reentry_missing", 2)]


@pytest.mark.parametrize(
    ("hards", "repairs", "severities"),
    [(19, 19, []), (2, 20, []), (3, 26, []), (3, 25, ["warning"]), (3, 21, ["warning"]), (3, 20, ["error"])],
)
def test_the_share_of_hard_repairs(hards, repairs, severities):
    report = CHECK([SOFT, TURN] * (repairs - hards) + [DRIFT, hard(critical=True), BACK, TURN] * hards)
    assert [finding.severity for finding in report.findings] == severities
    assert report.summary["hard_share"] == round(hards / repairs, 4)


def test_the_summary():
    assert CHECK([*DUE, HARD, BACK, elsewhere(hard(level="L4")), elsewhere(TURN), SOFT]).summary == {
        "events": 7,
        "sessions": 2,
        "repairs": 4,
        "hard_repairs": 2,
        "codes": {"D3_flow": 1, "R2_soft_repair": 2, "R5_hard_reset": 2},
        "levels": {"L2": 1, "L4": 1},
        "hard_share": 0.5,
        "reentry_rate": 0.5,
        "not_known": {},
    }


def test_a_legacy_label_is_audited_as_a_reset_and_fixed():
    log = [DRIFT, hard("Repair-Reset")]
    assert found(log) == [("soft_repair_skipped", 1), ("legacy_label", 1)]
    assert CHECK(log).fixed == [DRIFT, HARD]


def test_a_cut_last_line_is_reported_and_the_rest_audited(cli, write):
    text = '{"_meta": true}\n\n' + saved([SOFT] * 7 + [TURN])[:-20]
    result = cli("check", "repair:log", write("log.jsonl", text), "--format", "json")
    findings = [(each["rule"], each["line"], each["data"].get("count")) for each in result.rows[0]["findings"]]
    assert (findings, result.exit_code) == ([("syntax", 10, None), ("soft_repair_loop", 5, 7)], 1)


@pytest.mark.parametrize("line", [{"text": "hello"}, {"event_type": "repair_triggered"}, 7])
def test_a_line_that_is_no_event_is_reported_and_the_rest_audited(line):
    log = [TURN, line, *DUE, hard("Repair-Reset")]
    assert found(log) == [("schema", 1), ("legacy_label", 4)]
    assert CHECK(log).fixed == [*log[:4], HARD]


@pytest.mark.parametrize("name", ["log.jsonl", "agent.LOG"])
def test_findings_keep_their_lines_in_a_long_log_with_odd_ones(cli, write, name):
    text = saved([TURN] * 126) + "\n7\n" + '{"cut\n' * 130 + saved([DRIFT, HARD, BACK] + [TURN] * 200 + [{}])
    [report] = cli("check", "repair:log", write(name, text), "--format", "json").rows
    assert [(each["rule"], each["line"]) for each in report["findings"]] == [
        *(("syntax", line) for line in range(129, 259)),
        ("schema", 128),
        ("schema", 462),
        ("soft_repair_skipped", 260),
    ]


def test_a_lone_event_is_a_log(cli, write):
    [report] = cli(
        "check", "repair:log", write("event.json", hard("Repair-Reset", critical=True)), "--format", "json"
    ).rows
    assert [(each["rule"], each["line"]) for each in report["findings"]] == [("legacy_label", 5)]
    assert found(HARD) == [("soft_repair_skipped", 0)]
    assert found({"events": [HARD]}) == [("schema", 0)]


def test_a_real_word_is_no_typo_and_a_plural_fails_nothing():
    log = [event("turns", "D0_none", rule="a", rules=["a"], roll=4), {"event_type": "turn", "sources": ["a.md"]}]
    findings = CHECK(log).findings
    assert [(each.severity, each.pointer) for each in findings] == [("warning", "/1/sources")]


def test_a_misspelt_reset_is_audited_once_it_is_fixed():
    report = CHECK([*DUE, hard("r5-hard-reset", acknowledgement="")])
    assert found(report.fixed) == [("silent_reset", 2)]
