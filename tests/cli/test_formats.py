"""`--as` and folders, on the verbs that read artifacts or rows."""

from pathlib import Path

import pytest

PACK = """
checks:
  small:
    schema: {type: object, properties: {n: {type: number, maximum: 1000}}}
    inputs: {most: {type: object, required: [n], properties: {n: {type: number}}}}
    rules: [{id: big, says: It is small., require: (doc.n or 0) <= most.n}]
decisions:
  size:
    inputs: {n: {type: number}}
    outputs: {big: {type: boolean}}
    rules: [{id: big, when: n > 10, then: {big: true}}]
    otherwise: {then: {big: false}}
prompts:
  say: {inputs: {n: {type: number}}, user: {text: "It is {{ n }}."}}
"""


@pytest.fixture
def pack(pack_file):
    return pack_file(PACK)


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize(("format", "text"), [("yaml", "n: 50"), ("csv", "n\n50"), ("reply", 'Here:\n{"n": 50}')])
def test_as_outranks_the_name(cli, pack, write, format, text, jobs):
    most = f"most={write('most.json', {'n': 10})}"
    for file in write("a.json", text), "-":
        arguments = file, "--as", format, "-j", jobs
        assert "[big]" in cli("check", pack, *arguments, "-i", most, stdin=text).output
        assert "big: true" in cli("decide", pack, *arguments, stdin=text).output


def test_as_on_the_other_verbs(cli, pack, write):
    assert cli("render", pack, "-", "--as", "toml", stdin="n = 50").output == "It is 50.\n"
    assert cli("render", pack, "-i", f"n={write('n.conf', '0x10')}", "--as", "yaml").output == "It is 16.\n"
    schema = write("schema.json", {"properties": {"n": {"maximum": 10}}})
    assert "[schema]" in cli("validate", schema, "-", "--as", "yaml", stdin="n: 50").output
    assert "0 of 1 result changed" in cli("diff", pack, pack, "--on", write("a.conf", "n: 5"), "--as", "yaml").output


def test_as_speaks_of_an_input_that_comes_from_standard_input(cli, pack, write):
    assert "[big]" in cli("check", pack, write("a.json", {"n": 50}), "-i", "most=-", "--as", "csv", stdin="n\n5").output


def test_rows_of_inputs_are_never_found_among_prose(cli, pack, write):
    for file in write("rows.txt", text := 'The connection was lost.\n{"n": 1}'), "-":
        assert cli("decide", pack, file, stdin=text).exit_code == 1


def test_a_folder_stands_for_its_files(cli, pack, write):
    for folder in "rows/deep", "rows/.git", "none":
        Path(folder).mkdir(parents=True)
    write("rows/b.json", {"n": 50}), write("rows/deep/a.yaml", "n: 1"), write("rows/.git/config", "x")
    assert [row["out"] for row in cli("decide", pack, "rows", "--format", "json").rows] == [
        {"big": True},
        {"big": False},
    ]
    result = cli("decide", pack, "none")
    assert (result.exit_code, "has no files" in result.stderr) == (2, True)
