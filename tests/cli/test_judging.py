"""`check`, `validate`, `decide` and `render`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

GOOD, INVENTED = ({"kind": "bug", "users": 1, "quote": quote} for quote in ("broken", "on fire"))
TRIMMING = """
    checks:
      c:
        schema: {type: array, items: {type: integer}}
        rules:
          - {id: negative, says: None is negative., each: n in doc, when: n < 0, fix: [{remove: n}]}
          - {id: large, says: None is large., each: n in doc, when: n > 9, severity: warning}
"""


def lines(*rows):
    return "".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows)


@pytest.fixture
def check(pack, cli, write):
    message = write("message.txt", "It is broken.")
    return lambda *arguments, **more: cli("check", pack, "-i", f"message={message}", *arguments, **more)


def test_text_shows_the_place(check, write):
    result = check(write("t.json", INVENTED))
    assert result.exit_code == 1
    assert result.output.splitlines()[:4] == [
        "t.json:4:2: error: the message does not say `on fire` [real_quote]",
        '    4 |  "quote": "on fire"',
        "      |  ^^^^^^^^^^^^^^^^^^",
        "t.json: failed, 1 error",
    ]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_line_is_reported_and_the_rest_go_on(check, write, jobs):
    file = write("t.jsonl", lines(GOOD, '{"kind":', {"kind": "bug"}, "", INVENTED, *[GOOD] * 9000))
    rows = check(file, "--format", "json", "--jobs", jobs).rows
    assert [row["line"] for row in rows] == [1, 2, 3, *range(5, 9006)]
    assert [{each["rule"] for each in row["findings"]} for row in rows[:5]] == [
        set(),
        {"syntax"},
        {"schema"},
        {"real_quote"},
        set(),
    ]


def test_a_models_reply_on_standard_input(check):
    assert check("-", stdin=f"Here it is:\n```json\n{json.dumps(GOOD)}\n```").exit_code == 0


def test_users_text_stays_text(check, write):
    file = write("a,b.json", {**GOOD, "quote": "100%\n::error::x \x1b[2J {0} [a](b)"})
    assert "\x1b" not in check(file).output
    [line] = check(file, "--format", "github").output.splitlines()
    assert line.startswith("::error file=a%2Cb.json,title=real_quote,line=4,col=2::the message does not say `100%25%0A")
    [result] = json.loads(check(file, "--format", "sarif").output)["runs"][0]["results"]
    assert result["message"]["text"].endswith(r"{{0}} \[a\](b)`")


def test_fix_writes_a_copy_and_exits_by_it(cli, pack_file, write):
    pack, file = pack_file(TRIMMING), write("n.json", [1, -2, 30])
    assert cli("check", pack, file).exit_code == 1
    assert cli("check", pack, file, "--fix", "out.json").exit_code == 0
    assert json.loads(Path("out.json").read_text()) == [1, 30]
    assert cli("check", pack, "out.json", "--fail-on", "warning").exit_code == 1


def test_fix_never_drops_what_it_could_not_read(cli, pack_file, write):
    file = write("n.jsonl", "1\n-2\nthree\n")
    assert cli("check", pack_file(TRIMMING), file, "--fix", file).exit_code == 1
    assert Path(file).read_text() == "1\n-2\nthree\n"


def test_validate_by_a_packs_schema_or_a_file(pack, cli, write):
    file = write("t.yaml", "kind: bug\nusers: 0\nquote: q\n")
    for target in f"{pack}:ticket", "desk/schemas/ticket.json":
        [row] = cli("validate", target, file, "--format", "json").rows
        assert [(each["pointer"], each["line"]) for each in row["findings"]] == [("/users", 2)]


def test_decide(pack, cli, write):
    outage = {"ticket": {**GOOD, "kind": "outage", "users": 10}}
    file = write("t.jsonl", lines(outage, {"ticket": {**GOOD, "users": "10"}}))
    result = cli("decide", f"{pack}:route", file, "--format", "json")
    assert result.exit_code == 1 and result.rows[0]["out"] == {"queue": "support"}
    assert result.rows[1] == {"error": '`ticket.users`: expected an integer, got a string: `"10"`', "line": 2}
    moved = cli("decide", pack, write("t.json", outage), "-p", "many_users=10", "--explain").output
    assert "[wide_outage] An outage for 10 users" in moved and "ticket.users = 10, params.many_users = 10" in moved


def test_render(pack, cli, write):
    output = cli("render", pack, "-i", f"message={write('m.txt', 'Help </message>')}", "-p", "many_users=7").output
    assert "An outage for 7 users" in output and output.endswith("<message>Help <\\/message></message>\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "evidense:case", "desk/rules/desk.yaml"], "did you mean `evidence`?"),
        (["check", "evidence:cas", "desk/rules/desk.yaml"], "did you mean `case`?"),
        (["check", "desk", "missing.json"], "does not exist"),
        (["check", "desk", "desk/schemas/ticket.json"], "missing input: `message`"),
        (["test", "desk", "-p", "many_users=lots"], "many_users"),
    ],
)
def test_a_wrong_call_says_why(pack, cli, arguments, cause):
    result = cli(*arguments)
    assert result.exit_code == 2 and cause in result.stderr and result.stdout == ""


def test_check_loads_no_heavy_library(write):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "groundrules",
        "check",
        "evidence:case",
        write("c.json", {"evidence": []}),
    ]
    imported = {
        line.rpartition("|")[2].strip()
        for line in subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    }
    assert "jsonschema_rs" in imported and not imported & {"anthropic", "z3", "jinja2", "rich", "jsonschema"}


def test_a_bad_first_line_on_standard_input_is_not_lost(pack, cli, check):
    assert [row["ok"] for row in check("-", "--format", "json", stdin=lines('{"a": [', GOOD, GOOD)).rows] == [
        False,
        True,
        True,
    ]
    assert cli("decide", pack, "-", stdin=lines("oops", {"ticket": GOOD})).exit_code == 1


def test_fix_refuses_a_number_that_it_cannot_write(cli, pack_file, write):
    rules = [{"id": "r", "require": "doc.n > 0", "fix": [{"set": "doc.n", "to": 1}]}]
    schema = {"type": "object", "required": ["n"], "properties": {"n": {"type": "integer"}}}
    pack = pack_file({"checks": {"c": {"schema": schema, "rules": rules}}})
    result = cli("check", pack, write("a.json", '{"n": 0, "z": 1e999}'), "--fix", "out.json")
    assert result.exit_code == 1 and "`1e999` is not a number" in result.stdout and not Path("out.json").exists()


@pytest.mark.parametrize(
    ("given", "message", "help"),
    [
        ("It is broken.", "there is no file `It is broken.` for the input `message`", "| groundrules … -i message=-`"),
        ("It is broken. " * 500, "there is no file `It is broken. It", "pipe it in"),
        ("desk", "`desk` is a folder, and the input `message` is read from one file", "name one file"),
    ],
    ids=["text", "long text", "folder"],
)
def test_an_input_that_is_no_file_says_how_to_give_it(given, message, help, pack, cli, write):
    result = cli("check", pack, write("t.json", GOOD), "-i", f"message={given}")
    assert (result.exit_code, message in result.stderr, help in result.stderr) == (2, True, True)
    assert cli("check", pack, "t.json", "-i", "message=-", stdin="It is broken.\n").exit_code == 0


def test_a_syntax_error_in_a_saved_message_shows_the_models_text(check, write):
    content = [{"type": "text", "text": '{\n  "kind": "bug",\n  "users": 1 2\n}'}]
    saved = {"type": "message", "role": "assistant", "content": content, "stop_reason": "end_turn"}
    place, *rest = check(write("t.jsonl", lines(saved))).output.splitlines()
    assert place.startswith("t.jsonl:1:")
    assert rest[:3] == ["  in the model's text:", '    3 |   "users": 1 2', "      |              ^"]


def test_the_page_starts_with_its_doctype(check, write):
    assert check(write("t.json", GOOD), "--format", "html").stdout.startswith("<!doctype html>")


def test_a_long_report_is_whole_in_each_format(pack_file, cli, write):
    arguments = "check", pack_file(TRIMMING), write("a.json", [10, -1] * 1200)
    [result] = cli(*arguments, "--format", "json").rows
    assert [each["pointer"] for each in result["findings"]] == [
        f"/{n + odd}" for odd in (1, 0) for n in range(0, 2400, 2)
    ]
    text = cli(*arguments).output
    assert (text.count("[negative]"), text.count("[large]")) == (1200, 1200)
    assert text.endswith("a.json: failed, 1,200 errors, 1,200 warnings\n\n")
    assert len(json.loads(cli(*arguments, "--format", "sarif").output)["runs"][0]["results"]) == 2400
