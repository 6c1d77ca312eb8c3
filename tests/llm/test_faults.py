"""Faults of a provider that must cost neither money nor finished work."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from meetings import INPUTS, RIGHT, asked, asking_for, assert_all_right, model, outcomes, right, task_of, tasks
from scripted_api import DROP, KEY, Raw, error

import groundrules
from groundrules import AskError
from groundrules.llm import Asker, batches
from groundrules.llm.wire import profiles
from groundrules.llm.wire.patterns import no_pattern

BUSY = error(529, "overloaded_error", "busy")
NO_CREDIT = error(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API.")
TOO_COMPLEX = error(400, "invalid_request_error", "Schema is too complex for compilation, at `spend_limit`.")
PAGE = Raw(200, "<html></html>", "text/html")
MODELS = ["claude", "openai:gpt"]


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("reply", [DROP, BUSY, PAGE], ids=["dropped", "busy", "a page"])
def test_a_batch_is_found_though_the_reply_to_its_creation_is_lost(api, cli, command, name, reply):
    api.on_submit = lambda batch: reply
    assert (cli(*command, "--batch", "--model", name).exit_code, len(api.batches)) == (0, 1)
    assert_all_right()


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("listing", [DROP, PAGE, {"data": []}], ids=["no connection", "a page", "not listed yet"])
def test_a_rerun_finds_it_behind_a_newer_batch_of_the_same_size(api, cli, command, minutes, name, listing):
    api.on_submit, api.on_list = lambda batch: DROP, lambda: listing
    assert cli(*command, "--batch", "--model", name).exit_code == 2
    api.on_submit, api.on_list = lambda batch: None, lambda: None
    with Asker(batch=True, model=name) as other:
        list(other.each(minutes, "actions", tasks(10)[5:]))
    assert (cli(*command, "--model", name).exit_code, asked(api)) == (0, list(range(10)))
    assert_all_right()


@pytest.mark.parametrize("name", MODELS)
def test_a_rerun_sends_a_batch_that_was_never_created(api, cli, command, name):
    api.on_submit = lambda batch: api.batches.clear() or BUSY
    assert "status 529: busy" in cli(*command, "--batch", "--model", name).stderr
    api.on_submit = lambda batch: None
    assert (cli(*command, "--batch", "--model", name).exit_code, len(api.batches)) == (0, 1)


@pytest.mark.parametrize("name", MODELS)
def test_a_server_that_lists_no_batches_leaves_it_to_the_user_to_look(api, cli, command, name):
    api.on_submit, api.on_list = lambda batch: DROP, lambda: error(404, "not_found_error", "no such path")
    assert "the batch may have been created" in cli(*command, "--batch", "--model", name).stderr
    api.on_submit = lambda batch: None
    assert (cli(*command, "--batch", "--model", name).exit_code, len(api.batches)) == (0, 2)


def test_a_wait_outlasts_an_overload_but_not_a_service_that_stays_down(api, cli, command, monkeypatch):
    monkeypatch.setattr(batches, "_MOST_FAILED_POLLS", 3)
    polls = [BUSY] * 15
    api.on_poll = lambda batch: polls.pop() if polls else None
    assert [cli(*command, "--batch").exit_code for _ in range(2)] == [2, 0]
    assert len(api.batches) == 1
    assert_all_right()


def on_hold():
    details = {"error_code": "organization_on_hold"}
    return Raw(400, json.dumps({"error": {"type": "invalid_request_error", "message": "No.", "details": details}}))


@pytest.mark.parametrize(
    ("reply", "calls"),
    [
        (NO_CREDIT, 1),
        (on_hold(), 1),
        (error(402, "billing_error", "Pay first."), 1),
        (error(400, "invalid_request_error", "Something new is wrong."), 10),
    ],
)
def test_a_fault_of_the_account_stops_a_run(api, minutes, reply, calls):
    api.model = lambda request: reply
    with Asker(jobs=1) as asker, pytest.raises(AskError) as raised:
        list(asker.each(minutes, "actions", tasks(200)))
    assert (raised.value.outcome, len(api.requests)) == ("unavailable", calls)
    assert json.loads(reply.body)["error"]["message"] in str(raised.value)


def test_inputs_that_are_each_too_long_do_not_stop_a_run(api, minutes):
    api.model = lambda request: error(400, "invalid_request_error", "prompt is too long")
    with Asker() as asker:
        assert [result.outcome for _, result in asker.each(minutes, "actions", tasks(12))] == ["rejected"] * 12


@pytest.mark.parametrize("reply", [NO_CREDIT, error(402, "billing_error", "Pay first.")])
def test_in_a_batch_it_stops_the_run_once_the_other_replies_are_kept(api, cli, command, reply):
    api.model = model(task2=[reply])
    assert (cli(*command, "--batch").exit_code, outcomes(), len(api.batches)) == (2, ["passed"] * 4, 1)
    assert (cli(*command, "--batch").exit_code, asked(api)) == (0, [0, 1, 2, 2, 3, 4])


def test_a_schema_that_is_too_complex_is_given_in_words(api, minutes):
    api.say("No.", TOO_COMPLEX, TOO_COMPLEX, RIGHT)
    assert groundrules.ask(minutes, "actions", INPUTS).value == RIGHT
    assert (["output_config" in each for each in api.requests], api.refusals) == ([True, True, True, False], [])
    assert "It must meet this JSON Schema" in api.requests[-1]["system"][0]["text"]
    api.say(TOO_COMPLEX, TOO_COMPLEX)
    with pytest.raises(AskError, match="too complex"):
        groundrules.ask(minutes, "actions", INPUTS)


@pytest.mark.parametrize("how", [["-j", 1], ["--batch"]])
def test_a_schema_that_was_refused_is_not_sent_by_a_later_run(api, cli, command, how):
    api.model = lambda request: TOO_COMPLEX if "output_config" in request else right(task_of(request))
    assert cli(*command, *how).exit_code == 0
    assert sum("output_config" in each for each in api.requests) <= (5 if "--batch" in how else 2)
    api.requests.clear()
    assert (cli(*command, *how).exit_code, api.requests) == (0, [])
    assert_all_right()


@pytest.mark.parametrize(
    ("body", "status", "outcome"),
    [
        ({"message": "The cause."}, 400, "rejected"),
        ({"Message": "The cause."}, 403, "unavailable"),
        ([{"error": {"code": 429, "message": "The cause.", "status": "RESOURCE_EXHAUSTED"}}], 429, "unavailable"),
    ],
    ids=["Bedrock", "Bedrock's gateway", "Vertex"],
)
def test_an_error_of_a_cloud_keeps_its_message(api, minutes, body, status, outcome):
    api.model = lambda request: Raw(status, json.dumps(body))
    with pytest.raises(AskError, match="The cause") as raised:
        groundrules.ask(minutes, "actions", INPUTS)
    assert raised.value.outcome == outcome


@pytest.mark.parametrize("how", [[], ["--batch"], ["--model", "openai:gpt"], ["--model", "openai:gpt", "--batch"]])
def test_half_of_a_surrogate_pair_spoils_only_its_own_reply(api, cli, command, how):
    def with_half(task, half):
        return json.dumps(right(task)).replace("Ana", f"Ana{half}")

    rejection = error(400, "invalid_request_error", "too long: \ud83d")
    api.model = model(task1=[with_half(1, "\ud83d")], task2=[with_half(2, r"\ud83d")], task3=[rejection])
    assert (cli(*command, *how).exit_code, outcomes()) == (1, ["passed", "passed", "passed", "rejected", "passed"])
    assert asked(api) == [0, 1, 1, 2, 2, 3, 4]


def test_a_rerun_that_stops_early_leaves_the_finished_results(api, cli, command, write, monkeypatch):
    cli(*command)
    finished = Path("out.jsonl").read_text()
    write("tasks.jsonl", "".join(json.dumps(row) + "\n" for row in tasks(7)[4:]))
    monkeypatch.setenv("ANTHROPIC_API_KEY", "refused")
    assert (cli(*command).exit_code, Path("out.jsonl").read_text()) == (2, finished)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    assert (cli(*command).exit_code, outcomes()) == (0, ["passed"] * 3)


def test_a_journal_from_before_patterns_were_sent_saves_its_calls_and_goes_on(api, load, monkeypatch):
    def values(count):
        with Asker(journal="old.journal", jobs=1) as asker:
            results = dict(asker.each(given["pack"], "p", [{}] * count))
        return [results[index].value for index in range(count)]

    given = asking_for(load, {"type": "string", "pattern": "^a+$"})
    api.say('"b"', '"a"', '"c"', Raw(200, "<html>", "text/html"))
    with monkeypatch.context() as patch, pytest.raises(AskError):
        patch.setitem(profiles.PROFILES, "anthropic", replace(profiles.ANTHROPIC, pattern=no_pattern))
        values(2)
    with closing(sqlite3.connect("old.journal")) as journal:
        journal.executescript("PRAGMA user_version = 0; PRAGMA journal_mode = WAL; DROP TABLE refused_schemas")
    api.requests.clear()
    api.say('"aa"')
    assert values(2) == values(2) == ["a", "aa"]
    [repair] = api.requests
    assert (repair["output_config"]["format"]["schema"]["properties"]["value"]["pattern"], api.refusals) == ("^a+$", [])
