import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from groundrules.functions.folding import fold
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
                written = texts[n][start:end]
                # A span is wider than its term only where it would cut a character from its parts or its accents.
                assert fold(term) in fold(written)
                assert fold(written) == fold(term) or set(written) & set("½¨ﾞ\u0301\u0323")
