import gzip
import io
import json

import pytest

from groundrules.documents.document import UNREADABLE
from groundrules.documents.files import files_in, read_stream
from groundrules.documents.parts import split_stream
from groundrules.engine.language.schema_types import schema_type

ROW = {
    "type": "object",
    "required": ["name", "amount"],
    "properties": {"name": {"type": "string"}, "amount": {"type": "number"}, "paid_out": {"type": "boolean"}},
}
ROWS = {"type": "array", "items": ROW}
TEXTS = {"type": "array", "items": {"type": "string"}}


def read(name, content, schema=True):
    data = content if isinstance(content, bytes) else content.encode()
    return list(read_stream(io.BytesIO(data), name, schema_type(schema)))


@pytest.mark.parametrize(
    ("name", "content", "schema", "value"),
    [
        ("a.md", "one\r\n\r\ntwo\r\n", {"anyOf": [{"type": "string"}, TEXTS]}, "one\n\ntwo"),
        ("-", '["one", "two"]', {"anyOf": [{"type": "string"}, TEXTS]}, ["one", "two"]),
        (
            "a.yaml",
            "[SE, NO, on, 12:30, 2026-01-05, 1e3, 010, '1', ~, TRUE]",
            True,
            ["SE", "NO", "on", "12:30", "2026-01-05", 1000.0, 10, "1", None, True],
        ),
        (
            "a.YML",
            "on: submit\n1: &x {a: 1}\nb: {<<: *x, c: 2}",
            True,
            {"on": "submit", "1": {"a": 1}, "b": {"c": 2, "a": 1}},
        ),
        ("a.json", '\ufeff{\r\n"a": 1}\r\n', True, {"a": 1}),
        ("a.txt", '```json\n{"a": 1}\n```', True, {"a": 1}),
        ("a.jsonl", '\ufeff{"a": 1}\r\n\r\n{"a": 2}', ROWS, [{"a": 1}, {"a": 2}]),
        ("a.jsonl", '{"a": 1}\r{"a": 2}\r', ROWS, [{"a": 1}, {"a": 2}]),
        ("a.txt", "\ufeff one \r\n\r\n[two]\r\n", TEXTS, ["one", "[two]"]),
        ("a.txt", "one\r\ntwo\r\n", {"type": "string"}, "one\ntwo"),
        ("-", '["a",\n"b"]', TEXTS, ["a", "b"]),
        ("-", '[\n{"a": 1},\n{"a": 2}\n]', ROWS, [{"a": 1}, {"a": 2}]),
        ("a.csv", "name,amount,paid_out\n007,1.5,TRUE\n", ROWS, [{"name": "007", "amount": 1.5, "paid_out": True}]),
        (
            "a.csv",
            '\ufeffClaims, May\r\n\r\nName; Amount ;Paid out;\r\n;;\r\n"a;b";1,5;;\r\n',
            ROWS,
            [{"name": "a;b", "amount": 1.5}],
        ),
        ("a.tsv", "name\tamount\na\tlots\n", ROWS, [{"name": "a", "amount": "lots"}]),
        (
            "a.csv",
            "row.name,row.amount\na,2\n",
            {"type": "object", "properties": {"row": ROW}},
            {"row": {"name": "a", "amount": 2}},
        ),
    ],
)
def test_files_as_people_save_them(name, content, schema, value):
    [document] = read(name, content, schema)
    assert (json.dumps(document.value), list(document.faults)) == (json.dumps(value), [])


@pytest.mark.parametrize(
    ("name", "content", "line", "message"),
    [
        ("a.json", '{"a": 1,\n"a": 2}', 2, "duplicate key `a`"),
        ("a.json", '{"é": 1,\n"b": NaN}', 2, "`NaN` is not a number"),
        ("a.json", '{"a": [1,\n', 1, "the JSON ends early"),
        ("a.json", " \n", 1, "the file is empty"),
        ("a.json", "[" * 101 + "]" * 101, 1, "limit of 100 levels"),
        ("a.json", "[" * 100_000, 1, "limit of 100 levels"),
        ("a.json", '{"a":\n"é"}'.encode("latin-1"), 2, "not UTF-8"),
        ("a.yaml", "a: 1\na: 2", 2, "duplicate key `a`"),
        ("a.yaml", "a: !!python/object:os.system x", 1, "tag"),
        ("a.yaml", "a: .nan", 1, "not a number that JSON can hold"),
        ("a.yaml", "a: b\n\x00", 2, "invalid YAML"),
        pytest.param("a.yaml", "[" + "{}," * 1_500_000 + "]", 1, "limit of 3,000,000 indicators", id="many values"),
        ("a.toml", "a = 1\n" + "b." * 100_000 + "c = 1", 2, "limit of 100 levels"),
        ("a.yaml", "&a [*a]", 1, "no anchor `a`"),
        ("a.yaml", "[" * 100_000, 1, "limit of 100 levels"),
        (
            "a.yaml",
            "k0: &k0 [1]\n" + "".join(f"k{n}: &k{n} [{f'*k{n - 1},' * 10}]\n" for n in range(1, 10)),
            7,
            "aliases expand",
        ),
        ("a.csv", "name,amount\na,1,2\n", 2, "this row has 3 cells"),
        ("a.csv", 'name,amount\na,"1,500"\n', 2, "`1,500` is ambiguous"),
        ("a.csv", 'name,amount\n"a,1\nb,2\n', 2, "invalid CSV"),
        ("a.csv", "name,Name\n", 1, "two columns are named `name`"),
        ("a.csv", "a,1\n", 1, "no header row"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_have_a_line_and_a_cause(name, content, line, message):
    [fault] = read(name, content, ROWS)[0].faults
    assert (fault.line, message in fault.message) == (line, True)


@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_a_line_cut_inside_a_string_is_at_fault_and_not_the_next(end):
    [fault] = read("a.jsonl", b'{"a": "cut' + end + b'{"a": 2}')[0].faults
    assert (fault.line, fault.message) == (1, "the JSON ends early")


@pytest.mark.parametrize("name", ["a.jsonl", "-"])
def test_a_bad_line_does_not_stop_a_stream(name):
    data = b'oops\n{"a": 1}\n\n{"a": \n\xff\n{"a": 2}'
    documents = read(name, data)
    assert [(each.line, each.value) for each in documents] == [
        (1, UNREADABLE),
        (2, {"a": 1}),
        (4, UNREADABLE),
        (5, UNREADABLE),
        (6, {"a": 2}),
    ]
    assert [each.faults[0].line for each in documents if each.faults] == [1, 4, 5]
    shape = schema_type(True)
    assert [each.line for part in split_stream(io.BytesIO(data), name, shape) for each in part(shape)] == [
        1,
        2,
        4,
        5,
        6,
    ]


def test_paths_lead_to_lines():
    for name, content in [
        ("a.json", '{"a": "}\\"",\n"b": [\n{},\n{"c":\n1}]}'),
        ("a.yaml", "a: x\nb:\n- {}\n- c: 1\n"),
    ]:
        [document] = read(name, content)
        assert [document.locate(path).line for path in [(), ("b",), ("b", 0), ("b", 1, "c"), ("b", 1, "gone")]] == [
            1,
            2,
            3,
            4,
            4,
        ]


def values(*arguments):
    return [UNREADABLE if each.faults else each.value for each in read(*arguments)]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"name": "Ċé",\r\n"amount": 1}'),
        ("a.jsonl", '{"name": "Ċé", "amount": 1}\r\n'),
        ("-", '{"name": "Ċé", "amount": 1}\r\n'),
        ("a.yaml", "name: Ċé\r\namount: 1"),
        ("a.toml", 'name = "Ċé"\r\namount = 1'),
        ("a.tsv", "name\tamount\r\nĊé\t1"),
        ("a.txt", 'Here:\r\n{"name": "Ċé", "amount": 1}'),
    ],
)
def test_utf_16_with_its_mark(name, text, encoding):
    assert values(name, f"\ufeff{text}".encode(encoding), ROW) == [{"name": "Ċé", "amount": 1}]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.csv", "a.bin", "-"])
@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"%PDF-1.7\n{}\n", "a PDF file"),
        (gzip.compress(b"{}"), "a compressed file"),
        (b"\x89PNG\r\n", "an image"),
        ('{"a": 1}'.encode("utf-16-le"), "UTF-16 text with no byte-order mark"),
        (b"name\0\0\0\0\n{}\n", "a binary file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_binary_file_is_named_for_what_it_is(name, data, kind):
    [document] = read(name, data)
    assert document.faults[0].message == f"this is {kind}"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"name": "1e999",\n"amount": -1e999}'),
        ("a.json", '{"name": "a",\n"amount": ' + "9" * 400 + ".0}"),
        ("a.jsonl", '\n{"amount": 1E+999}'),
        ("a.yaml", "name: a\namount: 1e999"),
        ("a.csv", "name,amount\na,1e999"),
        ("a.txt", 'Here:\n{"amount": 1e999}'),
    ],
    ids=lambda value: value[:10],
)
def test_a_number_too_large_to_hold_is_refused(name, text):
    [fault] = read(name, text, ROW)[0].faults
    assert (fault.line, "number" in fault.message) == (2, True)


TOML = '''# [not] = "a table"
note = """
[fake]
x = "1""""
when = 2026-01-05 08:30:00 # ]
"a.b" . 'c' = [
  1, # ,
  {d = "]", e.f = [2]},
]
[[rows]]
n = 1
[[rows]]
[rows.part]
n = 2
[[rows.tags]]
[[ rows.tags ]]
"\\u00e9" = 3
'''


@pytest.mark.parametrize(
    ("path", "line", "text"),
    [
        (("when",), 5, "when = 2026-01-05 08:30:00"),
        (("a.b", "c", 0), 7, "1"),
        (("a.b", "c", 1, "e", "f"), 8, "e.f = [2]"),
        (("rows", 0, "n"), 11, "n = 1"),
        (("rows", 1, "absent"), 12, "[[rows]]"),
        (("rows", 1, "part", "n"), 14, "n = 2"),
        (("rows", 1, "tags", 1, "é"), 17, '"\\u00e9" = 3'),
    ],
)
def test_places_in_toml(path, line, text):
    span = read("a.toml", TOML)[0].locate(path)
    assert (span.line, span.text) == (line, text)


def test_a_link_back_to_a_folder_is_not_followed(tmp_path):
    (tmp_path / "a.json").touch()
    (tmp_path / "again").symlink_to(tmp_path)
    assert files_in(str(tmp_path)) == [str(tmp_path / "a.json")]


def test_a_number_keeps_digits_that_no_float_has():
    [[printed, longer]] = values("a.json", "[0.30000000000000004, 0.10000000000000001]")
    assert (printed, longer > 0.1) == (0.30000000000000004, True)


def test_toml():
    assert values("a.toml", "day = 2026-01-05\n[[rows]]\nn = 1") == [{"day": "2026-01-05", "rows": [{"n": 1}]}]
    assert "`a.n`: `inf` is not" in read("a.toml", "a.n = 1e999")[0].faults[0].message
    assert read("a.toml", "a = 1\na = 2\n")[0].faults[0].line == 2


def test_yaml_with_several_documents():
    text = "---\na: 1\n---\n# none\n---\na: 2\na: 2\n---\na: 3\n---\n"
    assert [(each.line, each.value) for each in read("a.yaml", text)] == [(2, {"a": 1}), (6, UNREADABLE), (9, {"a": 3})]
    assert values("a.yaml", "a: 1\n---\na: 2", ROWS) == [[{"a": 1}, {"a": 2}]]
    assert values("a.yaml", "- a: 1\n---\n- a: 2", ROWS) == [[{"a": 1}], [{"a": 2}]]
    assert "nothing after it is read" in read("a.yaml", "a: 1\n---\na: [\n---\na: 2")[1].faults[0].message


@pytest.mark.parametrize("schema", [ROW, ROWS, TEXTS])
@pytest.mark.parametrize(
    ("name", "text"), [("a.jsonl", "\n"), ("a.yaml", "---\n# a\n---\n"), ("a.toml", ""), ("a.txt", " \n"), ("-", "")]
)
def test_no_rows_is_an_error(name, text, schema):
    assert values(name, text, schema) == [UNREADABLE]


@pytest.mark.parametrize("schema", [ROW, ROWS])
def test_a_header_alone_is_no_rows(schema):
    assert "no rows" in read("a.csv", "name,amount\n", schema)[0].faults[0].message


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("a.txt", '["a", "b"]', ["a", "b"]),
        ("a.txt", 'Here they are:\n[\n"a",\n"b"\n]\n', ["a", "b"]),
        ("a.txt", 'Here:\n```json\n["a", "b"]\n```', ["a", "b"]),
        ("a.txt", '<think>\nc\n</think>\n["a"]', ["a"]),
        ("a.txt", '[1] a\nb ["c"] d\n- e', ["[1] a", 'b ["c"] d', "- e"]),
        ("a.txt", '["a", "b', UNREADABLE),
        ("a.txt", 'a\n["b"]\nc', UNREADABLE),
        ("a.txt", 'The names are ["a", "b"].', UNREADABLE),
        ("-", "- a\n- b\n", UNREADABLE),
    ],
)
def test_a_list_of_strings_is_lines_only_if_it_is_not_a_list_already(name, text, value):
    assert values(name, text, TEXTS) == [value]


@pytest.mark.parametrize("name", ["a.log", "a.out", "-"])
def test_json_lines_under_any_name_fill_a_list(name):
    assert values(name, '{"a": 1}\n{"a": 2}\n', ROWS) == [[{"a": 1}, {"a": 2}]]


def large(last):
    return "[" + '{"at": "08:30, caf\\u00e9", "n": 1.5}, ' * 3000 + f"\n{last}]"


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ('{"a": "x", "a": "x"}', "duplicate key `a`"),
        ('{"a": "\\u003a", "b": null, "b": null}', "duplicate key `b`"),
        ('{"a": 100000000000000000000000, "a": 1}', "duplicate key `a`"),
        ("1e999", "`1e999` is not a number that JSON can hold"),
    ],
)
def test_a_large_text_is_read_as_strictly(last, message):
    [fault] = read("a.json", large(last))[0].faults
    assert (fault.line, fault.message) == (2, message)


def test_a_large_text_keeps_all_its_digits():
    assert read("a.json", large("0.10000000000000000001"))[0].value[-1] > 0.1
