import sys

import pytest

from groundrules.cli import VERBS

PACK = """
decisions:
  zone:
    inputs: {postcode: {type: string}}
    outputs: {}
    rules: [{id: far, says: It is far., when: kilometres(postcode) > 100, then: {}}]
    otherwise: {then: {}}
    examples: [{given: {postcode: '41101'}, rule: far}, {given: {postcode: '01101'}, rule: otherwise}]
"""


@pytest.fixture
def postage(write, pack_file, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    write("tools/distances.py", "def kilometres(postcode: str) -> float:\n    return 10.0 * int(postcode[:2])\n")
    yield pack_file(PACK)
    for name in "distances", "tools", "tools.distances":
        sys.modules.pop(name, None)


@pytest.mark.parametrize("module", ["tools/distances.py", "tools.distances"])
def test_a_pack_with_a_users_function_can_be_linted_tested_and_run(cli, postage, module):
    assert "--functions" in cli("test", postage).stderr
    for verb in ["lint"], ["test"], ["show"], ["diff", postage]:
        assert cli(*verb, postage, "--functions", module).exit_code == 0
    decided = cli("decide", postage, "-", "--functions", module, "--format", "json", stdin='{"postcode": "41101"}')
    assert decided.rows[0]["rule"] == "far"


@pytest.mark.parametrize("verb", [*VERBS, "resolver", "evidence solve", "grounding classify"])
def test_every_verb_takes_it(cli, verb):
    assert cli(*verb.split(), "--help").stdout.count("--functions") == 1


@pytest.mark.parametrize(
    ("module", "message"),
    [
        ("absent", "No module named"),
        ("absent.py", "does not exist"),
        ("raising.py", "ZeroDivision"),
        ("json.py", "already"),
    ],
)
def test_a_module_that_cannot_be_used(cli, postage, write, module, message):
    write("raising.py", "1 / 0")
    write("json.py", "")
    result = cli("lint", postage, "--functions", module)
    assert result.exit_code == 2 and message in result.stderr
