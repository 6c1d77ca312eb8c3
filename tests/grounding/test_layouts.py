"""What a quote may leave out only where the whole document shows how it is set: its citations, lines and columns."""

import textwrap

import pytest

import groundrules

CLAIMS = groundrules.load("grounding").checks["claims"]

SENTENCES = [
    "Wardens of the northern marsh counted herons along every channel before the spring tides{}.",
    "The channels that were dredged held fewer nests than those left alone{}.",
    "Otters came back to the upper reaches once the weirs had been lowered{}.",
    "Their return is thought to have followed that of the eels{}.",
    "Reeds now cover about a third of what was open water{}, and spread each year.",
    "Grazing by cattle slows them only where the ground stays dry{}.",
    "Visitors keep to the boardwalk, which was rebuilt after the great flood{}.",
]
PLAIN = " ".join(SENTENCES).replace("{}", "")


def judged(quote, text):
    report = CLAIMS({"claims": [{"claim": "c", "provenance": "observed", "quote": quote}]}, records=text)
    if report.ok:
        assert CLAIMS(report.fixed, records=text).findings == []
    return report


def citing(form, numbers=("1", "2,3", "4", "5", "6–8", "9", "10")):
    return "\n".join(each.format(form.format(number)) for each, number in zip(SENTENCES, numbers, strict=True))


@pytest.mark.parametrize("form", [" ({})", "{}"])
def test_numbers_that_count_up_through_a_document_are_references(form):
    assert judged(PLAIN, citing(form)).ok
    assert not judged(PLAIN, citing(form, ["12", "40", "7", "31", "18", "25", "3"])).ok
    assert not judged(PLAIN, citing(form, "7654321")).ok
    assert not judged("of the eels. Reeds", citing(form).partition("lowered")[2]).ok


@pytest.mark.parametrize(
    ("form", "quote", "text"),
    [
        (" ({})", "within three days", "within three (3) days"),
        (" ({})", "as in above", "as in (4) above"),
        (" ({})", "Most nests failed", "Most nests (240) failed"),
        (" ({})", "for 5 days in all", "for 5 days (3-8) in all"),
        (" ({})", "so Eq. gives it", "so Eq. (4) gives it"),
        (" ({})", "It held 12 nests", "It held 12 (4) nests"),
        ("{}", "They lack Notch and die", "They lack Notch1 and die, as Notch1 is vital"),
        ("{}", "We hash with sha in all", "We hash with sha256 in all"),
        ("{}", "See table for more", "See table2 for more"),
        ("{}", "of CO rose", "of CO2 rose"),
    ],
)
def test_a_value_or_a_name_stays_in_a_document_that_cites_by_number(form, quote, text):
    assert not judged(quote, f"{citing(form)} {text}.").ok


def test_the_points_of_a_scale_are_no_references():
    assert not judged("fair, good", "They chose bad (1), poor (2), fair (3), good (4), or best (5).\n").ok


LINES = textwrap.wrap(PLAIN.replace("dredged", "dred- ged"), 48, break_on_hyphens=False)
LINES = "\n".join(LINES).replace("dred- ged", "dred-\nged").split("\n")


@pytest.mark.parametrize("form", ["{n} {line}", "  {n:3}   {line}", "{line}\n{n}", "{line} {n}", "{line}{n}"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_numbers_of_lines_are_left_out(form, newline):
    text = newline.join(["Draft", *(form.format(n=n, line=line) for n, line in enumerate(LINES, 95)), ""])
    assert judged(PLAIN, text).ok
    assert not judged(PLAIN.replace("fewer ", ""), text).ok


def test_every_fifth_line_may_have_the_number():
    lines = [f"{n} {line}" if n % 5 == 0 else line for n, line in enumerate(LINES * 3, 1)]
    assert judged(PLAIN, "\n".join(lines)).ok


@pytest.mark.parametrize(
    "rows",
    [
        [f"{n} {line.title()}" for n, line in enumerate(LINES, 1)],
        [f"{n} {line}" for n, line in enumerate(LINES, 2011)],
        [f"{3 * n} {line}" for n, line in enumerate(LINES, 1)],
        [f"{n} {line}" for n, line in enumerate(LINES[:6], 1)],
        [f"{n} tablets {line}" for n, line in enumerate(LINES, 1)],
    ],
)
def test_a_column_of_values_is_no_count_of_lines(rows):
    assert not judged(f"{rows[1]} {rows[2].partition(' ')[2]}", "\n".join(["Counts", *rows, ""])).ok


def test_a_header_that_counts_the_pages_needs_no_form_feed():
    def page(n, header):
        return f"{header} {n}\nfor wing {'ABCD'[n]} alone. {PLAIN}\nthe gate {'ABCD'[n]} is open"

    quote = "the gate A is open for wing B alone"
    assert judged(quote, "\n".join(page(n, "Marsh notes") for n in range(4))).ok
    assert not judged(quote, "\n".join(page(n, f"Note {'wxyz'[n]}") for n in range(4))).ok


NARROW = textwrap.wrap(PLAIN, 34)
HALF = (len(NARROW) + 1) // 2
SIDE_BY_SIDE = "The marsh in spring, as its wardens saw it last year\n\n" + "\n".join(
    f"{left:40}{right}" for left, right in zip(NARROW[:HALF], [*NARROW[HALF:], ""], strict=False)
)


@pytest.mark.parametrize("sentence", [each.format("") for each in SENTENCES])
def test_two_columns_side_by_side_are_read_one_after_the_other(sentence):
    [found] = judged(sentence, f"Cover\f{SIDE_BY_SIDE}").summary["quotes"]
    assert found["page"] == 2
    assert set(sentence.split()) <= set(f"Cover\f{SIDE_BY_SIDE}"[slice(*found["span"])].split())


def test_columns_may_have_the_line_ends_of_windows():
    assert judged(PLAIN, SIDE_BY_SIDE.replace("\n", "\r\n")).ok


def test_a_near_miss_in_a_column_shows_that_column_alone():
    near = judged("The channels that were dredged held more nests than", SIDE_BY_SIDE).errors[0].data["nearest"]
    assert near["text"].split() == "The channels that were dredged held fewer nests than".split()
    assert [SIDE_BY_SIDE[slice(*each["span"])] for each in near["differences"]] == ["fewer"]


def test_a_table_is_not_read_by_columns():
    table = "\n".join(f"{f'rent of the hall in wing {name}':40}{n} euros a day" for n, name in enumerate("ABCDEF"))
    assert not judged("rent of the hall in wing A rent of the hall", table).ok
