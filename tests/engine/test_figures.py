"""Numbers and dates, by value."""

import random

import pytest

from groundrules.functions.figures import mentions_date, mentions_number, missing_figures

# A text, the numbers that it gives, and some that it does not.
NUMBERS = [
    ("Total: $1,200.00.", [1200], [1, 200, 1.2, -1200, 0]),
    ("$1,200", [1200], [1.2]),
    ("717,97", [717.97], [717, 97, 71797]),
    ("1.234,56 €", [1234.56], [1.234, 56]),
    ("1 200", [1200], [1, 200]),
    ("1\u202f200,50 €", [1200.5], [200.5]),
    ("CHF 1'200.50", [1200.5], [200.5]),
    ("Rs.1,20,000", [120000], [1, 20]),
    ("1.200", [1.2, 1200], [200]),
    ("The dose is 1.200 mg", [1.2], [1200]),
    ("Die Miete ist 1.200 Euro", [1200], [1.2]),
    ("1.200 / 9,95", [1200], [1.2]),
    ("1,200 kg 9,95", [1.2], [1200]),
    ("0,125", [0.125], [125]),
    ("Shelf 2 150.00 300.00", [2, 150, 300], [215]),
    ("Regal 2 150,00 300,00", [2, 150, 300], []),
    ("1,2,3 and version 4.5.6", [1, 2, 3], [1.2, 4.5, 6]),
    (".5 mg", [0.5], [5]),
    ("1½ days, 2 3/4 cups", [1.5, 2.75], [1, 2, 3]),
    ("-5, −$6.50, $-7 and minus eight", [-5, -6.5, -7, -8], [5, 6.5, 7, 8]),
    ("pages 10-20, 5%-7%", [10, 20, 7], [-20, -7]),
    ("(500) and ($1,250.00) and 30.00-", [-500, 500, -1250, -30], []),
    ("(500 units)", [500], [-500]),
    ("15% and six per cent", [15, 0.15, 6, 0.06], [100]),
    ("1.2 million", [1_200_000], [1.2, 1_000_000]),
    ("$5m, €1.5bn, 40k, 3 lakh", [5e6, 1.5e9, 40_000, 300_000], [5, 1.5]),
    ("2 to 3 million", [2e6, 3e6], [3]),
    ("1,2 Mio. Euro", [1_200_000], [1.2]),
    ("Die Schuld ist 2 Billionen", [2e12], [2e9]),
    ("1.5 × 10⁶ or 2e-3", [1_500_000, 0.002], [10, 1.5]),
    ("a twelve-month term", [12], []),
    ("$5 M, 2 k€, 7 m, 1.200 €", [5e6, 2000, 7, 1200], [7e6, 1.2]),
    ("１２，３４５ / 12 000.50", [12345, 12000.5], [345, 0.5]),
    ("Twelve", [12], [2]),
    ("two hundred and forty-five", [245], [2, 200, 40, 5]),
    ("two and a half million, half a billion, a dozen", [2_500_000, 5e8, 12], [2, 1e6, 1e9]),
    ("a second look on the 21st", [21], [2]),
    ("zweihundertzwölf", [212], [12]),
    ("quatre-vingt-dix pour cent", [90, 0.9], [100]),
    ("Amount due at once to Otto: fire", [], [2, 4, 8, 11]),
    ("Hay once casas", [11], []),
    ("١٢٣٫٥ ४२ ７", [123.5, 42, 7], [123]),
    ("合計は五百円、1.2万人、3億5000万", [500, 12_000, 350_000_000], [5, 1.2, 5000]),
    ("USD1200, 5mg, B12, INV-2041, 3x40", [1200, 5, 2041, 3, 40], [12, -2041]),
    ("on 03/04/2025", [2025], [3, 4]),
    ("9007199254740993", [9007199254740993], [9007199254740992]),
    ("9" * 5000, [], [9]),
]


@pytest.mark.parametrize(("text", "given", "others"), NUMBERS, ids=[text[:30] for text, *_ in NUMBERS])
def test_numbers(text, given, others):
    assert [n for n in [*given, *others] if mentions_number(text, n)] == given


@pytest.mark.parametrize(
    "text",
    """2025-03-04 | 2025-03-04T10:00:00Z | 2025/3/4 | 4 March 2025 | March 4, 2025 | Mar. 4th 2025 | 04-MAR-25
    | 04MAR2025 | 4 Mar 25 | the 4th day of March, 2025 | the fourth of March 2025 | 4\nMarch\n2025
    | 4.3.2025 | 04.03.25 | 4. 3. 2025 | 2025年3月4日 | 2025년 3월 4일
    | 4. März 2025 | 4 mars 2025 | 4 de marzo de 2025 | 4 марта 2025 г. | 2025. március 4.
    | ٤ مارس ٢٠٢٥ | 4 मार्च 2025 | 4–6 March 2025 | March 1-4, 2025 | 04/03/2025 to 13/03/2025 | 3/4/25 or 3/13/25
    | Payé le 04/03/2025 | 04/03/2025-31/03/2025 | 2025-03-04,12,x""".split("|"),
)
def test_dates(text):
    days = ["2025-03-04", "2025-04-03", "2024-03-04", "2025-03-05"]
    assert [day for day in days if mentions_date(text, day)] == ["2025-03-04"]


def test_a_date_that_nothing_settles_is_read_both_ways():
    assert mentions_date("03/04/2025", "2025-03-04") and mentions_date("03/04/2025", "2025-04-03T09:00:00Z")


@pytest.mark.parametrize("text", ["14 March 2025", "4 March", "March 2025", "4 Mar 25 men", "4.3.25", "1.4.3.2025"])
def test_what_is_not_that_date(text):
    assert not mentions_date(text, "2025-03-04")


@pytest.mark.parametrize(
    ("claim", "source", "missing"),
    [
        ("Notice is 90 days, or $1,200.", "thirty (30) days; 1200.00 dollars", ["90"]),
        ("It rose by 15% to 1.2 million.", "0.15; 1,200,000", []),
        ("One of the first COVID-19 and H2O tests", "", []),
        ("Twelve came in March 2025, on 3 March.", "On 2025-03-03", ["Twelve"]),
        ("It ends on 4 March 2025.", "4 April 2025 and 5 March 2025", ["4 March 2025"]),
        ("In the 21st century, 5 may fail.", "the twenty-first century: five", []),
        ("It fell to -$5 million.", "$5 million", ["-$5 million"]),
    ],
)
def test_missing_figures(claim, source, missing):
    found = missing_figures(claim, [source])
    assert [each["text"] for each in found] == [claim[each["start"] : each["end"]] for each in found] == missing


def test_an_amount_is_found_in_each_convention_and_its_neighbours_are_not():
    rng = random.Random(0)
    for _ in range(300):
        cents = rng.randrange(1, 10 ** rng.randint(3, 12))
        group, decimal = rng.choice([",.", ".,", "\u00a0,", "'.", " ,"])
        written = f"{cents // 100:,}.{cents % 100:02}".translate(str.maketrans(",.", group + decimal))
        text = rng.choice(["Sum: {}.", "${} each", "{} EUR", "[{} €]"]).format(written)
        near = [cents, cents + 1, cents * 10, cents * 1000, -cents, cents + 100_000]
        assert [each for each in near if mentions_number(text, each / 100)] == [cents], text


def test_no_text_makes_them_fail():
    rng = random.Random(0)
    pieces = [
        *"0019.,.,/- ()%$e½²万十两٣٫'",
        "000",
        "May",
        "ſt",
        "million",
        "two",
        "point",
        "2025",
        "x10^",
        "İ",
        "\ud800",
    ]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 9)))
        assert missing_figures(text, [f"{text}\n"]) == [], text


def test_the_start_of_a_range_of_dates_takes_its_year_from_the_end():
    assert mentions_date("from 28 February to 3 March 2025", "2025-02-28")
    assert mentions_date("December 30 – January 2, 2025", "2024-12-30")
    assert not mentions_date("sent 28 February, paid 3 March 2025", "2025-02-28")
