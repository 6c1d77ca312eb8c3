from pathlib import Path

import pytest


@pytest.fixture
def pack(write, cli):
    """The path of a new project's pack."""
    assert cli("new", "desk").exit_code == 0
    return "desk/rules/desk.yaml"


@pytest.fixture
def edit(pack):
    def edit(old, new, file=pack):
        text = Path(file).read_text()
        assert old in text
        Path(file).write_text(text.replace(old, new, 1))

    return edit
