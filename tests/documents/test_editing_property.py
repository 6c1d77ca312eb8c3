"""Random values, written in random styles, repaired at random over several rounds."""

import io
import json
import random
import re
from itertools import count

import pytest

from groundrules.documents.editing.changes import Change
from groundrules.documents.editing.copies import Original, repaired_copy
from groundrules.documents.editing.texts import Repaired
from groundrules.documents.files import read_stream
from groundrules.documents.json import member_at, members_at
from groundrules.documents.values import follow, identity
from groundrules.engine.language.schema_types import schema_type
from groundrules.engine.run import fixes

NEW = [None, True, 1, -2.5, 1e22, "", "no", "1e3", "a: b", "it's", "x, y]", "é😀\u2028", "two\nlines\n", " #", [], {}]
NEW += [[1, {"<<": "q"}], {"k": [None]}]


class Writer:
    """Each number is unique, and ends in zeros that only its own text has."""

    def __init__(self, rng):
        self.rng, self.serial, self.anchors = rng, count(1), []

    def number(self):
        return f"{next(self.serial)}.2500"

    def json(self, depth, gap=None):
        rng = self.rng
        if not depth or rng.random() < 0.2:
            return rng.choice([self.number(), self.number(), '"a\\u0062,]"', "true", "null"])
        inner = "" if gap is None else gap + "  "
        items = [self.json(depth - 1, gap and inner) for _ in range(rng.randrange(5))]
        if rng.random() < 0.5:
            return f"[{inner}{f',{inner}'.join(items)}{gap or ''}]"
        return "{" + inner + f",{inner}".join(f'"k{n}": {item}' for n, item in enumerate(items)) + (gap or "") + "}"

    def comment(self):
        return self.rng.choice(["", "  # a, b: - c"])

    def flow(self, depth, indent):
        rng = self.rng
        if self.anchors and rng.random() < 0.1:
            return f"*{rng.choice(self.anchors)[0]} "
        if not depth or rng.random() < 0.4:
            return rng.choice([self.number(), self.number(), "'it''s 😀'", '"q"', "plain text", "~", "!!str 1"])
        items = [self.flow(depth - 1, indent) for _ in range(rng.randrange(4))]
        comma = rng.choice([", ", f",{self.comment()}\n{indent}  "])
        last = rng.choice(["", comma]) if items else ""
        if rng.random() < 0.5:
            return f"[{comma.join(items)}{last}]"
        return "{" + comma.join(f"k{n}: {item}" for n, item in enumerate(items)) + last + "}"

    def block(self, depth, indent, is_list):
        lines = []
        mappings = [name for name, is_mapping in self.anchors if is_mapping]
        if mappings and not is_list and self.rng.random() < 0.3:
            lines.append(f"{indent}<<: *{self.rng.choice(mappings)}\n")
        for n in range(self.rng.randint(1, 3)):
            above = self.rng.choice(["", "", "\n", f"{indent}# above\n"]) if lines else ""
            lines.append(above + indent + ("-" if is_list else f"k{n}:") + self.member(depth - 1, indent, is_list))
        return "".join(lines)

    def member(self, depth, indent, in_list):
        rng, choice, is_list = self.rng, self.rng.random(), self.rng.random() < 0.5
        if choice < 0.05:
            return f"{self.comment()}\n"
        if choice < 0.15:
            return f" {rng.choice(['|', '>-'])}{self.comment()}\n{indent}  one\n{indent}  # two\n"
        if choice < 0.5 or not depth:
            return f" {self.flow(depth, indent)}{self.comment()}\n"
        if in_list and choice < 0.7:
            return " " + self.block(depth, indent + "  ", is_list).lstrip()
        anchor = f"a{next(self.serial)}" if rng.random() < 0.3 else ""
        deeper = indent if is_list and not in_list and rng.random() < 0.5 else indent + "  "
        text = f"{anchor and ' &' + anchor}{self.comment()}\n{self.block(depth, deeper, is_list)}"
        if anchor:
            self.anchors.append((anchor, not is_list))
        return text

    def file(self, name):
        if name == "a.json":
            return self.json(3, self.rng.choice([None, "\n"])) + self.rng.choice(["", "\n"])
        if name == "a.jsonl":
            return "\n\n".join(self.json(2) for _ in range(3)) + self.rng.choice(["", "\n"])
        return "# top\n" + self.block(3, "", self.rng.random() < 0.5)


def paths(value, path=()):
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, member in members:
        yield (*path, key)
        yield from paths(member, (*path, key))


def repair(rng, value):
    rounds = []
    for _ in range(rng.randint(1, 3)):
        places, changes = list(paths(value)), []
        for path in rng.sample(places, min(len(places), rng.randint(1, 3))):
            inner = follow(value, path)
            if isinstance(inner, dict) and rng.random() < 0.5:
                changes.append([fixes.Change("r", (*path, "new"), rng.choice(NEW))])
            elif isinstance(inner, list) and rng.random() < 0.5 and not rounds:
                at = rng.randint(0, len(inner))
                changes.append([fixes.Change("r", path, [*inner[:at], "added", *inner[at:]])])
                return fixes.apply(value, changes[-1])[0], []
            else:
                changes.append([fixes.Change("r", path, fixes.REMOVE if rng.random() < 0.5 else rng.choice(NEW))])
        value, made = fixes.apply(value, fixes.choose(changes))
        rounds.append(made)
    return value, rounds


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.yaml"])
def test_a_copy_reads_as_the_repaired_value_and_keeps_the_rest(name):
    shape = schema_type({"type": "array"} if name == "a.jsonl" else True)
    for seed in range(500):
        rng = random.Random(seed)
        text, line_end, mark = Writer(rng).file(name), rng.choice(["\n", "\r\n"]), rng.choice(["", "\ufeff"])
        data = (mark + text.replace("\n", line_end)).encode()
        [document] = read_stream(io.BytesIO(data), name, shape)
        assert not document.faults, text
        new, rounds = repair(rng, document.value)
        if name == "a.jsonl" and not new:
            continue
        original = Original(io.BytesIO(data), name, None, shape)
        artifact = Repaired(document, Change(document.value, new, fixes.removed_items(rounds)))
        copy = b"".join(repaired_copy(original, iter([artifact]), name, in_place=False))
        [again] = read_stream(io.BytesIO(copy), name, shape)
        written = copy.decode()
        assert identity(again.value) == identity(new), seed
        assert written.startswith(mark + "# top" if name == "a.yaml" else mark), seed
        assert "\n" not in text or not re.search("[\r\n]", written.replace(line_end, "")), seed
        if "*" not in text:
            kept = re.findall(r"\d+\.25", json.dumps(new))
            assert re.findall(r"(\d+\.25)00", written) == kept, seed


def test_a_table_keeps_the_rows_that_no_fix_touches():
    fields = {"who": {"type": "string"}, "n": {"type": "number"}, "more": {"type": "string"}}
    shape = schema_type({"type": "array", "items": {"type": "object", "properties": fields}})
    for seed in range(200):
        rng = random.Random(seed)
        mark = rng.choice(",;\t|")
        names = ["a", '"b"', f'"c{mark}\n""d"""', 'e 5"']
        rows = [f"{rng.choice(names)}{mark}{rng.choice(['', ' '])}{n}.50" for n in range(6)]
        data = "\n".join(["Title", f"Who{mark}N", *rows]).encode()
        [document] = read_stream(io.BytesIO(data), "a.csv", shape)
        gone, touched = rng.sample(range(6), 2)
        field, value = rng.choice(
            [("n", 1.125), ("n", -3), ("who", 'x,;|\t"\ny'), ("who", fixes.REMOVE), ("more", "z")]
        )
        changes = [fixes.Change("r", (gone,), fixes.REMOVE), fixes.Change("r", (touched, field), value)]
        new, made = fixes.apply(document.value, changes)
        artifact = Repaired(document, Change(document.value, new, fixes.removed_items([made])))
        original = Original(io.BytesIO(data), "a.csv", None, shape)
        copy = b"".join(repaired_copy(original, iter([artifact]), "a.csv", in_place=False))
        [again] = read_stream(io.BytesIO(copy), "a.csv", shape)
        assert again.value == new, seed
        assert all(row in copy.decode() for n, row in enumerate(rows) if n not in (gone, touched)), seed


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1, "k": 2}',
        '{"a": "\\"k\\": 0", "b": "k", "k": true}',
        '{"a": {"k": 1}, "k": null}',
        '{"a": ["k"], "k": "x,y"}',
        '{"\\u006b": 1.5e3, "a": "k"}',
        '{"k": {"k": 1}}',
        '{"a": 1}, {"k": 2}',
        '["k"]',
    ],
)
def test_a_member_is_found_where_a_whole_scan_finds_it(text):
    assert member_at(text, 0, "k", {}) == members_at(text, 0).get("k")


def test_one_is_not_true_in_a_long_list():
    old = [{"a": 1} for _ in range(50)]
    new = [*old[:7], {"a": True}, *old[8:-1], {"a": 2}]
    assert Change(old, new, {}).scalars_set() == [((7, "a"), True), ((49, "a"), 2)]
