import json
from pathlib import Path

import pytest
from meetings import model, tasks

import groundrules
from groundrules.llm import batches


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(batches, "_FIRST_WAIT", 0)


@pytest.fixture(scope="session")
def examples_folder():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def minutes(examples_folder):
    return groundrules.load(examples_folder / "ask/minutes.yaml")


@pytest.fixture
def command(api, write, examples_folder):
    """The arguments that ask about five tasks."""
    api.model = model()
    file = write("tasks.jsonl", "".join(json.dumps(row) + "\n" for row in tasks(5)))
    return ["ask", str(examples_folder / "ask/minutes.yaml"), file, "--out", "out.jsonl"]
