"""Each reader, at one and ten times a usual size: reading rows, and then finding the place of one in a hundred."""

import csv
import io
import json
import random
from functools import partial

import openpyxl
from timing import race, report

from groundrules.documents.files import read_stream
from groundrules.engine.language.schema_types import schema_type

KINDS = {"id": "string", "amount": "number", "count": "integer", "paid": "boolean", "note": "string"}
ROW = {"type": "object", "properties": {name: {"type": kind} for name, kind in KINDS.items()}}
ROWS = {"type": "array", "items": ROW}


def rows_of(count: int) -> list[dict]:
    rng = random.Random(count)
    return [
        {
            "id": f"C{n}",
            "amount": rng.randrange(10_000) / 100,
            "count": n % 50,
            "paid": n % 3 == 0,
            "note": "taxi, late",
        }
        for n in range(count)
    ]


def table(rows: list[dict], separator: str) -> bytes:
    csv.writer(text := io.StringIO(), delimiter=separator).writerows([KINDS, *map(dict.values, rows)])
    return text.getvalue().encode()


def workbook(rows: list[dict]) -> bytes:
    book, data = openpyxl.Workbook(), io.BytesIO()
    for cells in [KINDS, *map(dict.values, rows)]:
        book.active.append(list(cells))
    book.save(data)
    return data.getvalue()


def toml(rows: list[dict]) -> bytes:
    tables = ("".join(f"{key} = {json.dumps(value)}\n" for key, value in row.items()) for row in rows)
    return "".join(f"[[rows]]\n{each}" for each in tables).encode()


def lines(values: list) -> bytes:
    return "".join(f"{json.dumps(value)}\n" for value in values).encode()


def in_prose(value: object) -> str:
    return (
        f"<think>So {{x}} is [y].</think>\nHere it is [1]:\n```json\n{json.dumps(value, indent=2)}\n```\nIs that all?"
    )


def message(text: str) -> dict:
    return {"role": "assistant", "content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}


def read(name: str, data: bytes, schema: dict, *, with_places: bool) -> None:
    documents = list(read_stream(io.BytesIO(data), name, schema_type(schema)))
    assert not any(document.faults for document in documents)
    if not with_places:
        return
    if len(documents) > 1:
        places = [document.locate(("amount",)) for document in documents[::100]]
    else:
        [document] = documents
        top, rows = ((), document.value) if schema is ROWS else (("rows",), document.value["rows"])
        places = [document.locate((*top, position, "amount")) for position in range(0, len(rows), 100)]
    assert all(place.line for place in places)


def main() -> None:
    for count in 1_000, 10_000:
        rows = rows_of(count)
        files = {
            "JSON": ("a.json", json.dumps(rows).encode(), ROWS),
            "one reply in prose": ("a.txt", in_prose(rows).encode(), ROWS),
            "JSON Lines": ("a.jsonl", lines(rows), ROW),
            "saved messages": ("a.jsonl", lines([message(json.dumps(row)) for row in rows]), ROW),
            "saved messages in prose": ("a.jsonl", lines([message(in_prose(row)) for row in rows]), ROW),
            "CSV": ("a.csv", table(rows, ","), ROWS),
            "TSV": ("a.tsv", table(rows, "\t"), ROWS),
            "TOML": ("a.toml", toml(rows), {"type": "object", "properties": {"rows": ROWS}}),
            "workbook": ("a.xlsx", workbook(rows), ROWS),
        }
        for title, with_places in ("read", False), ("read and placed", True):
            readers = {kind: partial(read, *file, with_places=with_places) for kind, file in files.items()}
            report(f"A row of {count:,}, {title}", race(readers, rounds=3), per=count)


if __name__ == "__main__":
    main()
