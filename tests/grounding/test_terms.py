import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import groundrules
from groundrules.functions.terms import appears, cited, holders, search, searchable, span

# Enough terms and text to be searched by automaton.
FILLER, LONG = [f"filler {number}" for number in range(50)], "z" * 3000


def located(term, text, others=()):
    place = span(search(searchable([LONG, text]), [*others, term]), term, 1)
    return place and text[place[0] : place[1]]


@pytest.mark.parametrize(
    ("term", "text", "written"),
    [
        ("101AB", "I2506INF101AB", "101AB"),
        ("506", "I/506INF", "506"),
        ("abn", "506 PIR ABN.", "ABN"),
        ("DZ-", "DZ-C", "DZ-"),
        ("AA", "AAF, AA", "AA"),
        ("500", "1,500 or 500.", "500"),
        ("1,500", "paid 1,500, in cash", "1,500"),
        ("a b", "  x   A \r\n\t B  ", "A \r\n\t B"),
        (" a  b ", "a b", "a b"),
        ("strasse", "Große STRAßE 1", "STRAßE"),
        ("café", "ﬁne cafe\u0301 here", "cafe\u0301"),
        ("101ab", "１０１ＡＢ", "１０１ＡＢ"),
        ("五百円", "合計は五百円です", "五百円"),
        ("ガス", "ｶﾞｽｶﾞｽ", "ｶﾞｽ"),
        ("iPhone", "新しいiPhoneを", "iPhone"),
        ("ไทย", "ภาษาไทยง่าย", "ไทย"),
        ("한", unicodedata.normalize("NFD", "글 한"), unicodedata.normalize("NFD", "한")),
        ("x", "😀\u00a0\u00a0¨ x", "x"),
        ("wait..", "wait… go", "wait…"),
        ("izmir", "İzmir şubesi", "İzmir"),
        ("ışık", "IŞIK", "IŞIK"),
        ("don't", "I don’t", "don’t"),
        ("tenant", "the tenant’s key", "tenant"),
        ('the "key"', "the « key »", "the « key »"),
        ("days - not", "30 days—not 60", "days—not"),
        ("days--not", "30 days – not 60", "days – not"),
        ("5-13%", "by 5 –\n 13 %", "5 –\n 13 %"),
        ("-5 °C", "at −5°C", "−5°C"),
        ("payment", "a pay-\r\n  ment", "pay-\r\n  ment"),
        ("payment", "a pay\ufffement", "pay\ufffement"),
        ("well-known payment", "a well-\nknown pay-\nment", "well-\nknown pay-\nment"),
        ("anti-American", "anti-\nAmerican", "anti-\nAmerican"),
        ("keycard", "key\xadcard", "key\xadcard"),
        ("is forty euros", "is **forty** _euros_", "is **forty** _euros"),
        ("R & D", '<p class="x">R&nbsp;&amp; <b>D</b></p>', "R&nbsp;&amp; <b>D"),
        (
            "see the terms now",
            "see [the terms](https://a.example/x_(y)) now",
            "see [the terms](https://a.example/x_(y)) now",
        ),
        ("a.example", "[terms](https://a.example)", "a.example"),
        ("no pets no smoking", "- no pets\n- no smoking", "no pets\n- no smoking"),
        ("price", "price*quantity", "price"),
        ("at seven.", "at seven and", "at seven"),
        ("at seven.", "at seven. And", "at seven."),
        ("五百円です", "五百\n円です。", "五百\n円です"),
        ("1 1/2 days", "1½ days", "1½ days"),
        ("10^2", "10<sup>2</sup>", "10<sup>2</sup>"),
        ("CO2", "CO₂", "CO₂"),
        ("Acme", "Acme™ glue", "Acme"),
        ("free", "is free² now", "free"),
        ("506", "E2-506", "506"),
        ("506", "E2 506", "506"),
        ("506", "2/506", "506"),
        ("500", "1   500", "500"),
        ("500", "1\n500", "500"),
        ("150", "in 2021 150 came", "150"),
        ("5", "Fig.5", "5"),
        ("500", "$500", "500"),
        ("known", "well-known", "known"),
        ("the fee", "No—the fee", "the fee"),
        ("the fee", "No - the fee", "the fee"),
        *[
            ("500", text, None)
            for text in ("1 500", "1\u202f500", "1'500", ".500", "-500", "−500", "-$500", "500½", "500²")
        ],
        *[("1", text, None) for text in ("1 500", "1½", "1 1/2", "1/2", "1^2", "1₂")],
        *[("safe", f"un{tie}safe", None) for tie in ("-", "‑", "-\n", "\xad", "\u200d", "\u2060", "&shy;", "<b>")],
        ("safe", "un**safe**", None),
        ("safe", "un*safe*", None),
        ("500円", "残高は-500円", None),
        ("五百円", "三千五百円", None),
        ("2 days", "1½ days", None),
        ("11/2", "1½", None),
        ("102", "10²", None),
        ("50 m", "50 m²", None),
        ("50 metres", "50 metres²", None),
        ("23", "2*3", None),
        ("5 3", "5 -3", None),
        ("5-3", "5 -3", None),
        ("1,500", "1, 500", None),
        ("1.5", "1,5", None),
        ("5'", '5"', None),
        ("You can", "You can’t", None),
        ("sugar", "sugar-free", None),
        ("five days", "twenty-five days", None),
        ("resign", "re-sign", None),
        ("re-sign", "resign", None),
        ("the rapist", "the-\nrapist", None),
        ("sik", "sık", None),
        ("is due now", "is ~~due~~ now", None),
        ("if a d", "if a <b and c> d", None),
        ("ก", "กี", None),
        ("BRO", "Brown", None),
        ("AA", "AAF", None),
        ("500", "1,500", None),
        ("1", "1.5", None),
        (".5", "1.5", None),
        ("1,", "1,500", None),
        ("50", "506", None),
        ("cafe", "café", None),
        ("कम", "कमी", None),
        ("101AB", "101 AB", None),
        ("", "a b", None),
        (" \n", "a b", None),
        ("", "", None),
    ],
)
@pytest.mark.parametrize("others", [(), FILLER], ids=["alone", "among many"])
def test_a_term_appears_between_boundaries(term, text, written, others):
    assert located(term, text, others) == written
    assert appears(term, text) == (written is not None)


def test_a_term_never_spans_two_texts():
    assert holders(search(searchable(["a", "b", "a\nb"]), ["a b"]), "a b") == [2]


def test_a_citation_is_a_whole_text_or_an_id():
    corpus = searchable(["JONES  PFC", {"text": "x", "id": 7}, {"text": "y", "id": "7"}, "", "jones pfc"])
    assert [cited(corpus, each) for each in ("jones pfc", "JONES", "7", 7, "", " ")] == [
        [0],
        [],
        [1, 2],
        [1, 2],
        [],
        [],
    ]


def test_a_term_that_was_not_searched_for_is_an_error():
    with pytest.raises(ValueError, match="not one of the terms"):
        holders(search(searchable(["a"]), []), "a")


TEXT = st.text("\0aAbß ﬁé\u0301\u0323\n\u00a0¨12.,-五ｶﾞİ½\u1112\u1161\u11ab", max_size=20)


@given(st.lists(TEXT, min_size=1, max_size=4), st.data())
def test_every_span_slices_its_text_to_a_match(texts, data):
    pieces = [
        text[start:end] for text in texts for start, end in [sorted(data.draw(st.tuples(*[st.integers(0, 20)] * 2)))]
    ]
    for terms in (pieces + texts, pieces + texts + FILLER):
        found = search(searchable([*texts, LONG]), terms)
        for term in pieces + texts:
            assert holders(found, term) == [n for n, text in enumerate(texts) if appears(term, text)]
            for n in holders(found, term):
                start, end = span(found, term, n)
                assert 0 <= start < end <= len(texts[n])
                # A span is wider than its term only where it would cut a character from its parts or its accents.
                assert appears(term, texts[n][start:end]) or set(texts[n][start:end]) & set("½¨ﾞ\u0301\u0323")


def test_a_lexicon_says_which_prefixes_bind():
    lexicon = groundrules.load("grounding").params["matching"] | {"prefixes": ["ikke"]}
    assert appears("farlig", "ikke-farlig") and not appears("farlig", "ikke-farlig", lexicon)
    assert appears("toxic", "non-toxic", lexicon)
