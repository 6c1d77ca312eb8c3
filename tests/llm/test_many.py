import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from meetings import asked, assert_all_right, model, outcomes, right, task_of, tasks, written
from scripted_api import KEY, Lost, Raw, Stop, error

from groundrules.llm import Asker, Usage
from groundrules.llm.calls import Reply
from groundrules.llm.journal import Journal
from groundrules.llm.providers.anthropic_batches import AnthropicBatches

PAGE = Raw(200, "<html></html>", "text/html")


def test_one_input_prints_its_value(api, cli, command, write):
    twice = {"actions": right(0)["actions"] * 2}
    api.say(twice, twice)
    result = cli(*command[:2], write("one.json", tasks(1)[0]))
    assert (json.loads(result.stdout), result.exit_code) == (right(0), 0)
    assert result.stderr.splitlines() == [
        "info: the model was held to the rules, so this answer may be a guess",
        "info: fixed: remove /actions/1 [listed_once]",
        "2 calls: 214 tokens in (14 cached), 40 out",
    ]


def test_one_answer_in_prose_is_printed_as_text(api, cli, write):
    api.say('It "opens" at six [1].\n\nIt opens daily [1].')
    result = cli(
        "ask", "grounding:answer", write("one.json", {"records": ["It opens at six, daily."], "question": "When?"})
    )
    assert result.stdout == 'It "opens" at six [1].\n\nIt opens daily [1].\n'


def test_the_answers_that_were_held_are_named_and_counted(api, cli, command):
    api.model = model(task1=["No."])
    result = cli(*command)
    assert [row["held"] for row in written()] == [False, True, False, False, False]
    assert "line 2: info: the model was held to the rules" in result.stderr
    assert result.stderr.endswith("5 inputs, 5 passed; 1 held to the rules\n")


def test_a_misspelt_option_is_refused_at_once(api):
    with pytest.raises(TypeError, match="`max_token`; did you mean `max_tokens`"):
        Asker(max_token=5)


def test_one_input_with_no_answer_prints_nothing(api, cli, command, write):
    api.say(Stop("max_tokens", "{"))
    result = cli(*command[:2], write("one.json", tasks(1)[0]), "--max-tokens", 5)
    assert (result.stdout, result.exit_code) == ("", 1)
    assert "ends early, at the limit of 5 tokens\n  help: raise `max_tokens`" in result.stderr


def test_each_input_has_its_own_outcome(api, cli, command, write):
    api.model = model(task1=["No."] * 3, task2=[Stop("refusal")], task3=[error(400, "invalid_request_error", "long")])
    write("tasks.jsonl", Path("tasks.jsonl").read_text() + '\n{"notes": 1, "team": []}\n{"no\n')
    result = cli(*command[:3], "--format", "json")
    rows = sorted(result.rows, key=lambda row: row["line"])
    assert [(row["line"], row["outcome"], "value" in row) for row in rows] == [
        (1, "passed", True),
        (2, "failed", False),
        (3, "refusal", False),
        (4, "rejected", False),
        (5, "passed", True),
        (7, "bad_input", False),
        (8, "bad_input", False),
    ]
    assert ([each["text"] for each in rows[1]["attempts"]], rows[1]["usage"]["output_tokens"]) == (["No."] * 3, 60)
    assert (rows[0]["pack"], result.exit_code) == ("minutes", 1)


def test_no_more_than_so_many_calls_are_in_flight(api, minutes):
    barrier, flying, most = threading.Barrier(3, timeout=10), set(), []

    def reply(request):
        flying.add(task := task_of(request))
        barrier.wait()
        most.append(len(flying))
        barrier.wait()
        flying.remove(task)
        return right(task)

    api.model = reply
    with Asker(jobs=3) as asker:
        results = dict(asker.each(minutes, "actions", tasks(9)))
    assert ([results[task].value for task in range(9)], max(most)) == ([right(task) for task in range(9)], 3)


def test_a_rerun_pays_for_nothing_and_an_edit_only_for_what_it_changed(api, cli, command, write):
    api.model = model(task1=["No."] * 3)
    cli(*command)
    assert "0 calls" in cli(*command, "-j", 1).stderr
    assert outcomes() == ["passed", "failed", "passed", "passed", "passed"]
    api.requests.clear()
    write("tasks.jsonl", "".join(json.dumps(tasks(7)[task]) + "\n" for task in (6, 4, 4, 0)))
    assert cli(*command).exit_code == 0
    assert ([row["value"] for row in written()], asked(api)) == ([right(task) for task in (6, 4, 4, 0)], [4, 6])


def test_more_tokens_pay_only_for_what_was_cut_off(api, cli, command):
    api.model = model(task2=[Stop("max_tokens", "{")])
    for limit, status in (50, 1), (50, 1), (500, 0):
        assert cli(*command, "--max-tokens", limit).exit_code == status
    assert asked(api) == [0, 1, 2, 2, 3, 4]


def test_a_dead_service_stops_the_run_and_keeps_what_is_finished(api, cli, command):
    api.model = model(task0=[error(400, "invalid_request_error", "no credit"), PAGE], task3=[PAGE])
    result = cli(*command, "-j", 1)
    assert (result.exit_code, outcomes()) == (2, ["rejected", "passed", "passed"])
    assert "it is a page of HTML" in result.stderr
    assert (cli(*command, "-j", 1).exit_code, outcomes()) == (2, ["passed", "passed"])
    assert (cli(*command).exit_code, asked(api)) == (0, [0, 0, 0, 1, 2, 3, 3, 4])
    assert_all_right()


@contextmanager
def killed(command):
    """Yields a function for the server to call. The command is killed there, while it waits for its response."""
    reached, dead = threading.Event(), threading.Event()
    with subprocess.Popen([sys.executable, "-m", "groundrules", *command]) as process:
        try:
            yield lambda *_: (reached.set(), dead.wait(60)) and PAGE
            assert reached.wait(60)
        finally:
            process.kill()
            dead.set()


def test_a_kill_in_the_middle_of_a_repair_leaves_every_reply_in_the_journal_itself(api, cli, command):
    api.say(right(0), right(1), "No.")
    with killed([*command, "-j", "1"]) as kill:
        api.model = kill
    for beside in Path().glob("out.jsonl.journal?*"):
        beside.unlink()
    api.model = model()
    assert cli(*command).exit_code == 0
    assert_all_right()
    assert (asked(api), written()[2]["attempts"][0]["text"]) == ([0, 1, 2, 2, 2, 3, 4], "No.")


@pytest.mark.parametrize(("moment", "again"), [("on_submit", ["--batch"]), ("on_poll", [])])
def test_a_batch_is_picked_up_after_a_kill(api, cli, command, moment, again):
    with killed([*command, "--batch"]) as kill:
        setattr(api, moment, kill)
    setattr(api, moment, lambda batch: None)
    assert "waiting for the batch msgbatch_1" in cli(*command, *again).stderr
    assert_all_right()
    assert asked(api) == [0, 1, 2, 3, 4]


def test_results_that_end_short_are_fetched_again_and_not_paid_for_again(api, cli, command, monkeypatch):
    def cut(method, path, body, route=api.route):
        reply = route(method, path, body)
        return reply._replace(body=reply.body.splitlines()[0]) if path.endswith("results") else reply

    with monkeypatch.context() as patch:
        patch.setattr(api, "route", cut)
        assert "it lacks 4 results" in cli(*command, "--batch").stderr
    assert (cli(*command, "--batch").exit_code, asked(api)) == (0, [0, 1, 2, 3, 4])


def test_a_key_that_a_batch_quotes_is_not_repeated(api, cli, command):
    api.model = model(task0=[error(400, "invalid_request_error", f"no credit on {KEY}")])
    assert "no credit on [key]" in cli(*command, "--batch").stderr
    assert KEY not in Path("out.jsonl").read_text()


def test_what_fails_in_a_batch_goes_round_again(api, cli, command):
    busy = error(529, "overloaded_error", "busy")
    api.model = model(task0=["No."], task1=[Lost("expired"), "No."], task2=[Lost("canceled")], task3=[busy])
    assert cli(*command, "--batch").exit_code == 0
    assert_all_right()
    assert [len(batch["results"]) for batch in api.batches.values()] == [5, 4, 1]
    assert [each["outcome"] for each in written()[1]["attempts"]] == ["expired", "failed", "passed"]


def test_rounds_are_bounded(api, cli, command, pack_file):
    api.model = model(task0=[Lost("expired")] * 9, task1=[error(400, "invalid_request_error", "long")])
    policy = pack_file({"extends": "repair", "params": {"max_calls": 2}})
    assert cli(*command, "--batch", "--policy", policy).exit_code == 1
    assert (outcomes()[:3], asked(api)) == (["expired", "rejected", "passed"], [0, 0, 1, 2, 3, 4])


@pytest.mark.parametrize(("limit", "value"), [("most_requests", 2), ("most_bytes", 2500)])
def test_a_batch_that_would_be_too_large_is_split(api, cli, command, monkeypatch, limit, value):
    monkeypatch.setattr(AnthropicBatches, limit, value)
    cli(*command, "--batch")
    assert_all_right()
    assert [len(batch["results"]) for batch in api.batches.values()] == [2, 2, 1]


def test_a_batch_is_sent_again_only_if_the_api_says_that_it_is_gone(api, cli, command):
    polls = [PAGE, Raw(404, "<html></html>", "text/html"), error(404, "not_found_error", "deleted")]
    api.on_poll = lambda batch: polls.pop(0) if polls else None
    assert [(cli(*command, "--batch").exit_code, len(api.batches)) for _ in range(3)] == [(2, 1), (2, 1), (0, 2)]
    assert_all_right()


def test_a_wrong_call_is_refused_before_anything_is_sent_or_overwritten(api, cli, command, write, monkeypatch):
    def refusal(*arguments):
        result = cli(*arguments)
        assert result.exit_code == 2
        return result.stderr

    assert "--batch needs --out" in refusal(*command[:3], "--batch")
    assert "has no journal" in refusal(*command[:4], "tasks.jsonl")
    assert "a folder that exists" in refusal(*command[:4], "nowhere/out.jsonl")
    assert "does not extend `repair`" in refusal(*command, "--policy", "grounding")
    assert "one.json:2:2: error: `notes`" in refusal(*command[:2], write("one.json", {"notes": 1, "team": []}))
    assert "not a database" in refusal(*command[:4], write("x.journal", "text " * 99).removesuffix(".journal"))
    with Asker(journal="out.jsonl.journal"):
        assert "another run has it open" in refusal(*command)
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "help: set `ANTHROPIC_API_KEY`" in refusal(*command)
    assert (api.requests, Path("out.jsonl").exists(), len(Path("tasks.jsonl").read_text().splitlines())) == (
        [],
        False,
        5,
    )


def test_replies_that_come_together_are_each_kept_as_they_were(tmp_path):
    raws = {f"key{n}": {"text": f'{n} "é" \\u0000 \0 \n 😀'} for n in range(40)}
    with closing(Journal(tmp_path / "journal")) as journal, ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda key: journal.keep(key, Reply(raws[key], "", Usage(), None), 7), raws))
    with closing(Journal(tmp_path / "journal")) as journal:
        assert [journal.reply(key) for key in raws] == [(raw, 7) for raw in raws.values()]
