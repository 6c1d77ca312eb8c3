import json
import random
from pathlib import Path

import pytest
from meetings import INPUTS, RIGHT, actions, asked, model, right, task_of, tasks, written
from scripted_api import error
from scripted_replies import Lost, Stop

import groundrules
from groundrules.analysis.changes import diff
from groundrules.llm import Asker, Comparison, evaluate
from groundrules.llm.scoring.intervals import paired_difference, ratio, share, sign_test

QUIZ = """
params: {slack: 1}
checks:
  answer:
    schema:
      type: object
      required: [n]
      properties: {n: {type: number}, unit: {enum: [kg, lb]}, tags: {type: array, items: {type: string}}}
prompts:
  quiz:
    inputs: {question: {type: string}}
    reply: answer
    user: {text: "{{ question }}"}
"""
NEAR = QUIZ + "    expected: {type: number}\n    right: abs(doc.n - expected) <= params.slack\n"
NOBODY = {"actions": []}


def rows(count):
    return [{**row, "expected": right(number)} for number, row in enumerate(tasks(count))]


def grades(score):
    return [row.grade for row in score.rows]


@pytest.fixture
def command(api, write, examples_folder):
    api.model = model()
    file = write("rows.jsonl", "".join(json.dumps(row) + "\n" for row in rows(6)))
    return ["eval", str(examples_folder / "ask/minutes.yaml"), file]


def test_each_row_gets_its_grade_and_its_cost(api, minutes):
    api.model = model(
        task1=[NOBODY],
        task2=[{"actions": [{"owner": "Cy", "quote": "task 2"}]}],
        task3=[Stop("refusal")],
        task4=["no"] * 6,
        task5=[error(400, "invalid_request_error", "prompt is too long")],
    )
    score = evaluate(minutes, "actions", rows(6))
    assert grades(score) == ["right", "wrong", "right", "unanswered", "unanswered", "unscored"]
    assert [row.outcome for row in score.rows] == ["passed", "passed", "passed", "refusal", "failed", "rejected"]
    assert (score.right[:2], score.wrong[:2], score.unanswered[:2]) == ((2, 0.4), (1, 0.2), (2, 0.4))
    assert (score.first_try.rows, score.held_right.rows, score.held_wrong.rows) == (2, 1, 0)
    assert {rule: figure.rows for rule, figure in score.broken.items()} == {"known_owner": 1, "syntax": 1}
    assert (score.calls, score.tokens, score.tokens_per_right.value) == (8, 8 * 127, 4 * 127)
    assert len(api.requests) == 9


def test_a_request_that_the_api_loses_is_not_the_models_fault(api, minutes):
    api.model = model(
        task0=[Lost("expired")] * 6, task1=[Stop("schema_enforcement_failed")] * 6, task2=[Lost("expired")]
    )
    with Asker(batch=True) as asker:
        score = evaluate(minutes, "actions", rows(3), asker=asker)
    assert grades(score) == ["unscored", "unscored", "right"]
    assert (score.first_try.value, score.calls) == (1, 1)


@pytest.mark.parametrize(
    ("expected", "answer", "grade"),
    [
        ({"n": 2}, {"n": 2.0, "unit": "kg"}, "right"),
        ({"n": 2, "unit": "lb"}, {"n": 2, "unit": "kg"}, "wrong"),
        ({"unit": None}, {"n": 2}, "right"),
        ({"unit": None}, {"n": 2, "unit": "kg"}, "wrong"),
        ({"tags": ["a"]}, {"n": 2, "tags": ["a", "b"]}, "wrong"),
        ({"tags": ["b", "a"]}, {"n": 2, "tags": ["a", "b"]}, "wrong"),
        ({"tags": ["A"]}, {"n": 2, "tags": ["a"]}, "wrong"),
    ],
)
def test_by_default_an_answer_must_have_what_is_expected(api, load, expected, answer, grade):
    api.say(answer)
    assert grades(evaluate(load(QUIZ), "quiz", [{"question": "?", "expected": expected}])) == [grade]


def test_a_row_that_no_answer_could_meet_is_not_asked(api, load):
    slips = [{"units": "kg"}, {"unit": "KG"}, {"n": "2"}, {"n": None}, {"tags": [1]}, {}, 2]
    given = [*({"question": "?", "expected": each} for each in slips), {"question": "?"}, {"expected": {"n": 2}}, "row"]
    score = evaluate(load(QUIZ), "quiz", given)
    assert [str(row.error) for row in score.unscored] == [
        "`expected`: an answer has no field `units`; did you mean `unit`?",
        '`expected.unit`: an answer never has "KG" here; did you mean `kg`?',
        '`expected.n`: an answer has a number here, and never "2"',
        "`expected.n`: an answer has a number here, and never null",
        "`expected.tags[0]`: an answer has a string here, and never 1",
        "`expected`: this names no field to compare",
        "`expected`: an answer has an object here, and never 2",
        "a row needs `expected`, beside the prompt's inputs",
        "missing input: `question`",
        "a row needs `expected`, beside the prompt's inputs",
    ]
    assert (api.requests, score.right.value, score.tokens_per_row.value) == ([], None, None)


def test_prose_is_compared_as_text(api, load):
    api.model = lambda request: "Paris\n"
    pack = load({"prompts": {"p": {"user": {"text": "The capital?"}}}})
    assert grades(evaluate(pack, "p", [{"expected": "Paris"}, {"expected": "Rome"}])) == ["right", "wrong"]


def test_a_pack_says_what_counts_as_right(api, load):
    api.model = lambda request: {"n": 5}
    given = [{"question": "?", "expected": each} for each in (4, 3, "4")]
    near, wide = load(NEAR), load(NEAR, params={"slack": 2})
    assert grades(evaluate(near, "quiz", given)) == ["right", "wrong", "unscored"]
    assert grades(evaluate(wide, "quiz", given)) == ["right", "right", "unscored"]
    assert [change.message for change in diff(near, wide)] == ["what counts as a right answer changed"]


def test_a_right_that_fails_gives_no_grade(api, load):
    api.say({"n": 0})
    pack = load(QUIZ + "    right: expected.n / doc.n > len(question)\n")
    [row] = evaluate(pack, "quiz", [{"question": "?", "expected": {"n": 1}}]).unscored
    assert (row.outcome, str(row.error)) == ("right_failed", '`right` failed on the answer {"n":0}: division by zero')


@pytest.mark.parametrize(
    ("pack", "message"),
    [
        (QUIZ + "    right: doc.m == expected.n", "`doc` has no field `m`"),
        (QUIZ + "    expected: {type: number}", "`expected` needs `right`"),
        (NEAR.replace("{type: number}\n", "nothing\n"), "nothing"),
        (NEAR.replace("question", "doc"), "the name `doc` is taken"),
    ],
)
def test_right_is_typed_at_load(faults, pack, message):
    assert message in faults(pack)[0].message


def test_a_rerun_pays_for_nothing_and_gives_the_same_score(cli, api, command):
    api.model = model(task4=[error(401, "authentication_error", "revoked")], task1=[NOBODY])
    stopped = cli(*command, "--out", "out.jsonl", "-j", 1, "--format", "json")
    assert (stopped.exit_code, stopped.stdout) == (2, "")
    api.requests.clear()
    first, second = (cli(*command, "--out", "out.jsonl", "--format", "json") for _ in range(2))
    assert asked(api) == [4, 5]
    assert (first.exit_code, first.rows) == (0, second.rows)
    assert (first.rows[0]["right"]["rows"], first.rows[0]["calls"]) == (5, 6)
    assert [row["grade"] for row in written()] == ["right", "wrong", "right", "right", "right", "right"]


def test_a_row_that_cannot_be_read_is_an_error_and_no_answer(cli, command):
    with Path("rows.jsonl").open("a") as file:
        file.write('{"notes": \n')
    result = cli(*command)
    assert result.exit_code == 1
    assert "rows.jsonl:7" in result.stderr and "not scored" in result.stderr
    assert "6 of 7 rows scored" in result.stdout and "6: 100.0% (61.0% to 100.0%)" in result.stdout


def test_a_run_with_no_row_to_score_has_no_figures(cli, command, write):
    write("rows.jsonl", '{"notes": "None."}\n')
    result = cli(*command, "--vs-model", "other")
    assert result.exit_code == 1 and "0 of 1 row scored" in result.stdout and "%" not in result.stdout


def test_a_table_has_a_column_for_each_expected_field(cli, api, pack_file, write):
    api.model = lambda request: {"n": 5, "unit": "kg"}
    table = write("rows.csv", "\ufeffQuestion;Expected.unit\r\nA?;kg\r\n\r\nB?;lb\r\nC?;\r\n")
    *graded, score = cli("eval", pack_file(QUIZ), table, "--format", "json").rows
    assert sorted((row["line"], row["grade"]) for row in graded) == [(2, "right"), (4, "wrong"), (5, "unscored")]
    assert score["right"]["value"] == 0.5


def test_two_models_are_compared_on_the_rows_that_both_scored(cli, api, command):
    small = model(task0=[NOBODY], task1=[Stop("refusal")], task2=[error(400, "invalid_request_error", "too long")])
    api.model = lambda request: small(request) if request["model"] == "small" else right(task_of(request))
    result = cli(*command, "--vs-model", "small", "--format", "json")
    summary = result.rows[-1]
    assert (result.exit_code, len(result.rows), summary["b"]["model"]) == (1, 13, "small")
    assert (summary["paired"], summary["only_a"], summary["only_b"], summary["difference"]["value"]) == (5, 2, 0, -0.4)
    assert [tuple(row.values()) for row in summary["differing"]] == [(0, "right", "wrong"), (1, "right", "unanswered")]


def test_two_policies_share_their_first_replies(cli, api, command, pack_file):
    api.model = model(**{f"task{number}": [actions("Cy")] for number in range(6)})
    policy = pack_file({"extends": "repair", "params": {"max_calls": 1}})
    result = cli(*command, "--policy", policy, "--vs-policy", "repair", "--out", "out.jsonl")
    assert "only B on 6: +100.0 points" in result.stdout and "B is right more often (p = 0.031)" in result.stdout
    assert len(api.requests) == len(written()) == 12


def test_two_packs_may_take_other_inputs_and_standards(cli, api, pack_file, write):
    api.model = lambda request: {"n": 5}
    hinted = NEAR.replace("inputs: {", "inputs: {hint: {type: string}, ").replace("slack: 1", "slack: 2")
    file = write("rows.json", [{"question": "?", "hint": "odd", "expected": 3}])
    result = cli("eval", pack_file(NEAR), file, "--vs", pack_file(hinted, "hinted.yaml"))
    assert result.exit_code == 0 and "only B on 1" in result.stdout
    assert "differ in what counts as right" in result.stderr


def test_what_would_stop_the_second_side_is_found_before_any_call(cli, api, command):
    result = cli(*command, "--vs-policy", "grounding")
    assert (result.exit_code, api.requests) == (2, [])


def test_scores_of_other_rows_are_not_compared(api, minutes):
    api.model = model()
    with pytest.raises(groundrules.InputError, match="not of the same rows"):
        Comparison(evaluate(minutes, "actions", rows(2)), evaluate(minutes, "actions", rows(2)[::-1]))


@pytest.mark.parametrize("name", ["claude", "openai:gpt"])
def test_a_setting_that_the_sdk_does_not_take_is_an_input_error(api, minutes, name):
    api.say(RIGHT)
    arguments = {"model": name, "settings": {"sede": 1}}
    with pytest.raises(groundrules.InputError, match="`settings` holds `sede`, which the SDK does not take"):
        groundrules.ask(minutes, "actions", INPUTS, **arguments)
    with Asker(**arguments) as asker, pytest.raises(groundrules.InputError, match="`sede`"):
        evaluate(minutes, "actions", rows(3), asker=asker)


def test_exact_figures():
    assert share(81, 263)[2:] == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert share(0, 20)[2:] == pytest.approx((0, 0.1611), abs=1e-4)
    assert [sign_test(0, 0), sign_test(1, 9), sign_test(3000, 3000)] == pytest.approx([1, 22 / 1024, 1])


def test_intervals_cover_the_truth_about_95_times_in_100():
    chance, covered = random.Random(1), [0, 0]
    for _ in range(500):
        changes = chance.choices([1, -1, 0], [0.2, 0.1, 0.7], k=60)
        difference = paired_difference(changes.count(1), changes.count(-1), 60)
        cost = ratio(chance.choices([100, 400], k=60), chance.choices([0, 1], k=60))
        covered[0] += difference.low <= 0.1 <= difference.high
        covered[1] += cost.low <= 500 <= cost.high
    assert all(460 <= count <= 490 for count in covered), covered


def test_a_row_that_neither_side_can_score_is_reported_once(api, cli, write, examples_folder):
    file = write("rows.jsonl", '{"notes": "Bo will call.", "team": ["Bo"]}\n')
    result = cli("eval", str(examples_folder / "ask/minutes.yaml"), file, "--vs-model", "openai:gpt")
    assert (result.exit_code, result.stderr.count("a row needs `expected`")) == (1, 1)
