"""Seeded packs over rows of orders, and dirty tables of such rows."""

import json
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

LINE = {
    "type": "object",
    "required": ["price"],
    "properties": {"price": {"type": "number", "minimum": 0}, "count": {"type": "integer"}},
}
FLAT = {
    "id": {"type": "integer", "minimum": 0},
    "net": {"type": "number", "exclusiveMinimum": -50},
    "tax": {"type": "number", "multipleOf": 0.01},
    "total": {"type": "number"},
    "score": {"type": "number", "maximum": 1},
    "count": {"type": "integer", "maximum": 50, "not": {"const": 49}},
    "kind": {"enum": ["a", "b", "c", "é"]},
    "code": {"type": "string", "pattern": "^[A-Za-z]", "maxLength": 6},
    "paid": {"type": "boolean"},
    "day": {"type": "string", "format": "date"},
    "at": {"type": "string", "format": "date-time"},
    "tip": {"type": ["number", "null"]},
    "note": {"type": "string", "minLength": 1},
    "mail": {"type": "string", "format": "email"},
    "mixed": {"type": ["string", "number"]},
}
NESTED = {
    "tags": {"type": "array", "items": {"type": "string"}, "maxItems": 2},
    "lines": {"type": "array", "items": LINE},
}
REQUIRED = ["id", "net", "tax", "total", "score", "count", "kind", "code", "paid", "day", "at"]
CONDITIONAL = [
    {},
    {"if": {"properties": {"kind": {"const": "a"}, "paid": {"const": True}}}, "then": {"required": ["tip"]}},
    {"if": {"required": ["mail"]}, "else": {"properties": {"tip": {"type": "number"}, "net": {"maximum": 7.7}}}},
    {"not": {"required": ["seller", "mail"], "properties": {"day": {"const": "2026-03-02"}}}},
    {"dependentRequired": {"mail": ["note"]}},
    {"oneOf": [{"properties": {"count": {"minimum": 1}}}, {"properties": {"count": {"maximum": 1}}}]},
]

NUMBERS = [
    "r.net", "r.tax", "r.total", "r.count", "r.score", "r.id", "(r.tip or 0)", "(r.tip if r.tip is not None else 0.1)",
    "0", "1", "0.3", "2.5", "10", "limit", "{n} + {n}", "{n} - {n}", "{n} * {n}", "{n} / {n}", "{n} / 3", "{n} // 0.1",
    "{n} % 0.25", "{n} % {n}", "abs({n})", "round({n})", "round({n}, 1)", "round({n}, -1)", "floor({n})", "ceil({n})",
    "-{n}", "max({n}, {n})", "min({n}, {n})", "{n} if {b} else {n}", "len(r.code)", "weekday(r.day)", "day(r.at)",
    "days_between(r.day, r.at)", "days_between('2026-03-02', r.day)", "seconds_between(r.at, '2026-03-02T00:00:00Z')",
    "params.caps[r.kind] or 1", "int({n})", "twice({n})", "[1, 2, 3][r.count]", "sum([{n}, {n}])",
    "len(split(r.code))", "len([each for each in split(r.code, ',') if each != r.kind])",
    "sum(each * {n} for each in [0.1, 0.2])", "(r.seller.rank or 0 if r.seller is not None else 1)",
]  # fmt: skip
CONDITIONS = [
    "{n} == {n}", "{n} < {n}", "{n} <= {n}", "{n} >= {n}", "{n} != {n}", "{n} > 0", "{n} <= 0.3", "{n} == 0.3",
    "r.net + r.tax == r.total", "r.net + r.tax <= r.total", "r.total - r.tax > r.net", "{b} and {b}", "{b} or {b}",
    "not {b}", "r.paid", "r.tip", "r.note", "r.tip is None", "'note' in r", "'tip' in r", "r.kind == 'a'",
    "r.kind in ['b', 'é']", "r.code in codes", "{n} + r.net in [1, 2.5, 3, 4, 5, 6, 7, 8, 9, 0.3]",
    "r.count in [1, r.id]",
    "r.code < 'b'", "lower(r.code) == 'ab'", "starts_with(r.code, 'A')", "matches(r.code, '\\\\w\\\\b$')",
    "'b' in r.code",
    "r.note == r.code", "(r.note or r.kind) == 'a'", "r.day < '2026-03-03'", "r.day >= '2026-03'", "r.day <= r.at",
    "r.at < '2026-03-02T01:00:00+01:00'", "r.at == '2026-03-02T00:00:00Z'", "r.tip == {n}", "r.mixed == 1",
    "r.count * {n}",
    "is_string(r.mixed)", "r.seller", "r.seller is not None and r.seller.name == 'x'", "r.paid == (not {b})",
    "split(r.code)[0] == 'c'", "split(r.code, ',')[1] == 'l'", "r.code[:1] == 'a'", "r.code[-2:] == 'ab'",
    "r.code[1:-1] == ''", "r.code[r.count:] == 'b'", "upper(r.note or '') == 'AB'", "strip(r.code) == r.code",
    "any(word in r.code or r.count * 9 == len(word) for word in params.words)",
    "any(starts_with(r.code, each) for each in ['a', 'B'])", "add_days(r.day, r.count) > '2026-03-05'",
]  # fmt: skip
OF_LISTS = {
    "n": [
        "r.lines[0].price",
        "r.lines[-2].price",
        "len(r.tags or [])",
        "sum(each.price for each in r.lines)",
        "len([1 for each in r.lines if each.count])",
    ],
    "b": ["r.tags", "r.tags is not None and r.kind in r.tags", "all(each.price <= {n} for each in r.lines)"],
}
ACROSS_ROWS = [
    {"each": "a, b in pairs(doc, by=['id'])", "at": "b", "require": "a.net == b.net", "related": {"first": "a"}},
    {"each": "a, b in pairs(doc, by=['code', 'count', 'at', 'tip'])", "at": "b.code"},
    {"require": "sum(r.total for r in doc) < 0", "message": "${sum(r.total * r.tax for r in doc if r.paid)}"},
    {"require": "all(r.count < 4 for r in doc) or any(r.net == 0.3 for r in doc)"},
    {"each": "v in large", "require": "v.gross < 9", "at": "v.net"},
    {"each": "r in doc", "require": "r.total * len(doc) <= 9 * spent"},
    {"each": "number, r in enumerate(doc)", "when": "number == 7", "at": "r"},
]


def expression(random, kind, depth, is_nested):
    forms = [*(NUMBERS if kind == "n" else CONDITIONS), *(OF_LISTS[kind] * 2 if is_nested else [])]

    class Parts(dict):
        def __missing__(self, key):
            return f"({expression(random, key, depth - 1, is_nested)})"

    return random.choice([form for form in forms if depth > 0 or "{" not in form]).format_map(Parts())


def pack(random, is_nested):
    """Checks of one row and of a list of rows, and decisions. Few rules each, so that none hides another's rows."""

    def some(kind):
        return expression(random, kind, random.choice([1, 2, 2, 3]), is_nested)

    def rule(**more):
        return {"id": "own", "when": some("b"), "require": some("b"), "message": f"${{{some('n')}}}", **more}

    seller = {"type": "object", "required": ["name"], "properties": {"name": FLAT["note"], "rank": FLAT["count"]}}
    row = {
        "type": "object",
        "required": [*REQUIRED, *(["lines"] if is_nested else []), *random.choice([[], ["tip"], ["note"]])],
        "properties": {**FLAT, "seller": seller, **(NESTED if is_nested else {})},
        **random.choice(CONDITIONAL),
    }
    inputs = {"limit": {"type": "number"}, "codes": {"type": "array", "items": {"type": "string"}}}
    lets = {"r": "doc", "part": some("n")}
    view = {"each": "r in doc", "when": "r.net > 5", "fields": {"net": "r.net", "gross": some("n")}}
    rows = {
        "schema": {"type": "array", "items": row, **random.choice([{}, {"minItems": 3}, {"maxItems": 20}])},
        "inputs": inputs,
        "by_row": random.random() < 0.8,
        "let": {"spent": "sum(r.total for r in doc)"},
        "views": {"large": view},
        "rules": [rule(each="r in doc"), {"id": "across", **random.choice(ACROSS_ROWS)}],
        "summary": {"rows": "len(doc)", "spent": "spent", "large": "len(large)"},
    }
    outputs = {"size": {"type": "number"}, "label": {"type": "string"}}
    thens = [
        {"size": 1, "label": "x"},
        {"size": f"${{{some('n')}}}", "label": "${r.kind}"},
        {"size": 2.5, "label": "y"},
    ]
    decision = {
        "inputs": {"r": row, **inputs},
        "outputs": outputs,
        "let": {"words": "split(r.code)", "part": some("n")},
        "hit": random.choice(["first", "first", "all", "unique"]),
        "rules": [{"id": f"r{number}", "when": some("b"), "then": then} for number, then in enumerate(thens)],
        "otherwise": {"id": "rest", "then": {"size": 0, "label": "z"}},
    }
    decision["rules"][0]["when"] += random.choice(["", " and 'c' in words", " or len(words[1:]) > part"])
    one = {"schema": row, "inputs": inputs, "let": lets, "rules": [rule()]}
    if is_nested and random.random() < 0.3:
        one["rules"] = [rule(each="line in r.lines", require=f"line.price < {some('n')}")]
    return {
        "params": {"caps": {"a": 2.5, "b": 10, "c": 0}, "words": ["d" * count for count in range(1, 40)]},
        "define": {"twice(v)": "v + v"},
        "checks": {"one": one, "rows": rows},
        "decisions": {"sort": decision},
    }


INPUTS = {"limit": 0.3, "codes": ["ab", "Ab", *"cdefghijk"]}
MONEY = [0, 0.1, 0.2, 0.3, 0.25, 0.5, 1, 1.1, 2.2, 2.5, 3.3, 2.67, 5.35, 7.7, 10, 15, -0.1, -2.5]
ODD = {
    "id": [-1, 2**53 + 1, 2**62],
    "net": [-50, 1e15, 1e300, 1e-9, 0.1 + 0.2, 2.675, float("inf"), float("nan")],
    "tax": [0.005, 1e12],
    "score": [1.0000000000000002],
    "count": [51, 49, -4],
    "kind": ["A", ""],
    "code": ["1", "toolong", "éé", "İx", "a\x1f"],
    "note": [""],
    "mail": ["nobody"],
}


def rows(random, count, is_nested):
    """Each field has one Python type, so that they make a frame."""
    made = []
    has_long_scores = random.random() < 0.5
    for number in range(count):
        net, tax = random.choice(MONEY), random.choice(MONEY)
        row = {
            "id": number if random.random() < 0.95 else 3,
            "net": net,
            "tax": tax,
            "total": float(Decimal(str(net)) + Decimal(str(tax)) + random.choice([0, 0, 0, Decimal("0.01")])),
            "score": random.choice([random.random(), 0.3, 0.125])
            if has_long_scores
            else random.choice([0.3, 1, 0.125]),
            "count": random.randrange(5),
            "kind": random.choice("abcé"),
            "code": random.choice(["ab", "Ab", "B", "c d", 'x"y', "k,l"]),
            "paid": random.random() < 0.5,
            "day": date(2026, 3, random.randint(1, 4)),
            "at": datetime(2026, 3, 2, tzinfo=UTC) + timedelta(seconds=random.choice([0, 0, -1, 0.5, 3600, -7200])),
            "tip": random.choice([None, 0, 0.3, 1.5]),
            "note": random.choice([None, "a", "ab", "a", "ab"]),
            "mail": random.choice([None, "a@b.example"]),
            "mixed": random.choice([None, 1, 2.5]),
            "seller": random.choice([None, {"name": "x", "rank": 2}, {"name": "y", "rank": None}]),
        }
        if is_nested:
            row["tags"] = random.choice([None, [], ["a"], ["b", "c"]])
            lines = [{"price": abs(random.choice(MONEY)), "count": random.choice([None, 0, 2])} for _ in range(3)]
            row["lines"] = lines[: random.randrange(4)]
        if random.random() < 0.15:
            odd = ODD | {"seller": [{"name": None, "rank": 1}]}
            if is_nested:
                odd |= {"tags": [["a", None], [*"abc"]], "lines": [[{"price": -1, "count": 1}], [None]]}
            name = random.choice(list(odd))
            row[name] = random.choice([*odd[name], None])
        made.append(row)
    return made


CELLS = [
    "1,5", "1,500", "1.500", "1.234,5", " 2", "+1", "007", "1e2", "1e999", "0.1000000000000000055", "-0", "NaN", "",
    "12345678901234567890", "TRUE", "yes", "tRue", "2026-02-30", "2026-03-02t00:00:60z", "2026-03-02 00:00:00", "a\nb",
    "\ufeffa", "a\xa0", "a\x1f", "kind", "2.0", ".5", "5.", "n/a",
]  # fmt: skip


def csv_text(random, rows):
    separator = random.choice(",,,;\t|")
    quotes_all = random.random() < 0.2

    def cell(value):
        text = "" if value is None else value.isoformat() if isinstance(value, date) else str(value)
        if random.random() < 0.004:
            text = random.choice(CELLS)
        needs_quotes = quotes_all or any(each in text for each in (separator, '"', "\n"))
        return '"' + text.replace('"', '""') + '"' if needs_quotes and random.random() < 0.995 else text

    names = [*random.sample(list(FLAT), len(FLAT)), "Seller.Name", "seller.rank", "other"]
    lines = [*random.choice([[], [], ["Orders"], ["1,2,3"]]), header := separator.join(names)]
    for row in rows:
        seller = row["seller"] or {}
        values = [*(row[name] for name in names[:-3]), seller.get("name"), seller.get("rank"), random.choice([1, "x"])]
        lines.append(line := separator.join(map(cell, values)))
        if random.random() < 0.04:
            odd = ["", separator * (len(names) - 1), header, line + separator + "x", line[:9], "```", f'{line}"', "x^"]
            lines.append(random.choice([*odd * 3, f'"{line}', separator.join(reversed(names))]))
    return random.choice(["", "\ufeff"]) + random.choice(["\n", "\r\n"]).join(lines) + random.choice(["", "\n"])


def json_lines(random, rows):
    separators = random.choice([(",", ":"), (", ", ": ")])

    def without_nulls(value):
        if isinstance(value, dict):
            return {
                k: without_nulls(v) for k, v in value.items() if v is not None or random.random() < (k == "tip") + 0.01
            }
        return list(map(without_nulls, value)) if isinstance(value, list) else value

    lines = []
    for row in map(without_nulls, rows):
        if random.random() < 0.05:
            row[random.choice(list(row))] = random.choice([*CELLS, 1.0, True, [], {}, 10**20, "😀", "\ud800"])
        lines.append(line := json.dumps(row, default=lambda time: time.isoformat(), separators=separators))
        if random.random() < 0.05:
            odd = ["", "[]", line[:-1], line[:-1] + ',"id":1}', line[:-1] + ",}", line + line, f"\ufeff{line}", "x^"]
            odd += [line.replace("0.3", "0.30000000000000000001"), json.dumps({"error": {"message": "busy"}})]
            lines.append(random.choice([*odd * 3, f"{line}\r{line}", "\udcff"]))
    return random.choice(["\n", "\r\n"]).join(lines).encode(errors="surrogateescape")
