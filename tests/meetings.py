"""Inputs and replies for the pack `minutes`."""

import json
import re
from pathlib import Path

INPUTS = {"notes": "Ana will send the budget.", "team": ["Ana", "Bo"]}


def actions(*owners):
    return {"actions": [{"owner": owner, "quote": "send the budget"} for owner in owners]}


RIGHT = actions("Ana")


def task_of(request):
    return int(re.search(r"task (\d+)", json.dumps(request["messages"]))[1])


def right(task):
    return {"actions": [{"owner": "Ana", "quote": f"task {task}"}]}


def model(**scripts):
    """Right at once, but for tasks that have a script: `task3=[…]`."""

    def reply(request):
        script = scripts.get(f"task{task_of(request)}")
        return script.pop(0) if script else right(task_of(request))

    return reply


def tasks(count):
    return [{"notes": f"Ana does task {number}.", "team": ["Ana"]} for number in range(count)]


def written():
    return sorted(map(json.loads, Path("out.jsonl").read_text().splitlines()), key=lambda row: row["index"])


def outcomes():
    return [row["outcome"] for row in written()]


def asked(api):
    return sorted(map(task_of, api.requests))


def assert_all_right():
    assert [(row["line"], row["value"]) for row in written()] == [(task + 1, right(task)) for task in range(5)]


def asking_for(load, *schemas, rules=()):
    checks = {f"c{n}": {"schema": schema, "rules": list(rules)} for n, schema in enumerate(schemas)}
    pack = load({"checks": checks, "prompts": {"p": {"system": {"text": "Go."}, "reply": list(checks)}}})
    return {"pack": pack, "prompt": "p", "inputs": {}}
