from pathlib import Path

import pytest

import groundrules


@pytest.fixture(scope="session")
def examples_folder():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def minutes(examples_folder):
    return groundrules.load(examples_folder / "ask/minutes.yaml")
