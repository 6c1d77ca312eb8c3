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
    ("from $900 to $1.2 million", [900, 1.2e6], [9e8]),
    ("$2-3 million, $10-15k, €4-5m", [2e6, 3e6, 10_000, 15_000, 4e6, 5e6], [2, 4, 10]),
    ("in 2020 and 15% since", [2020, 0.15], [20.2]),
    ("Loss $(1.2) million, margin (3.5)%", [-1.2e6, -0.035], [1.2]),
    ("thirty (30) days, Five Thousand Dollars ($5,000.00)", [30, 5000], [-30, -5000]),
    ("Lee (2020), rule 12(3), (555) 010-0199", [2020, 3, 555], [-2020, -3, -555]),
    ("Apt 4B, 2h 30m, cable 1.8m", [4, 30, 1.8], [4e9, 3e7, 1.8e6]),
    ("5m users, 2.5M in all, 50 k€", [5e6, 2.5e6, 50_000], [5, 50]),
    ("$3.459/gal", [3.459], [3459]),
    ("Total $15.990", [15_990], []),
    ("Digoxin 1.250 mg. Temp 37.5", [1.25], [1250]),
    ("half a dozen, three quarters of a million", [6, 750_000], [12, 3, 1e6]),
    ("two and one-half percent, two-thirds", [2.5, 0.025], [2, 1]),
    ("Thirty-Four and 56/100 Dollars", [34.56], [34]),
    ("half a 500 mg tablet, tens of thousands", [500], [250, 10, 1000]),
    ("between five hundred and one thousand", [500, 1000], [501_000]),
    ("between one hundred and ten thousand and two million", [110_000, 2e6], [100]),
    ("3억 5천만 원, 제7조", [3.5e8, 7], [3, 7e12]),
    ("at 10:30, or 5 pm", [5], [10, 30]),
    ("SpO2 100%, B12 500 mcg, USD12 750", [100, 500, 12_750], [2100, 12_500, 750]),
    ("Take 2 500 mg tablets", [2, 500], []),
    ("Sales 120 135 150", [120, 135, 150], []),
    ("120 135 150 €", [120_135_150], [135]),
    ("FY24 and 2018-19", [2024, 2019], [24]),
    ("**$1.2** million, 3.4&nbsp;billion, 5 million<sup>2</sup>", [1.2e6, 3.4e9, 5e6], [1.2, 3.4, 5, 2]),
    ("<td>12</td><td>250</td> <b>3</b><b>4</b>", [12, 250, 3, 4], [12_250, 34]),
    ("Los Angeles: twelve", [12], []),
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
    | Payé le 04/03/2025 | 04/03/2025-31/03/2025 | 2025-03-04,12,x
    | **March 4**, 2025 | March 4<sup>th</sup>, 2025 | Mar 4 '25 | «04» марта 2025 | 令和7年3月4日 | 二〇二五年三月四日
    | Date (DD/MM/YYYY): 04/03/2025 | 04.03.–31.03.2025 | 03/04 - 03/31/2025 | 4, 6 and 7 March 2025
    | March 2, 4, and 6, 2025""".split("|"),
)
def test_dates(text):
    days = ["2025-03-04", "2025-04-03", "2024-03-04", "2025-03-05"]
    assert [day for day in days if mentions_date(text, day)] == ["2025-03-04"]


@pytest.mark.parametrize("text", ["03/04/2025", "03/04/2025 Lot 20-11-45", "Casa de los Tacos, El Paso 03/04/2025"])
def test_a_date_that_nothing_settles_is_read_both_ways(text):
    assert mentions_date(text, "2025-03-04") and mentions_date(text, "2025-04-03T09:00:00Z")


@pytest.mark.parametrize(
    "text",
    [
        "14 March 2025",
        "4 March",
        "March 2025",
        "4 Mar 25 men",
        "4.3.25",
        "1.4.3.2025",
        "Qty\t4\tMarch 2025",
        "Week 4 – 17 March 2025",
        "4 - 2 March 2025",
        "Sort code 04-03-25",
        "March 4, 2024 and 2025",
        "4.03 - 31.03.2025",
    ],
)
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
        ("0.5%, 70%, 1% and 15%", "50%, 0.7%, 100% and $15", ["0.5%", "70%", "1%", "15%"]),
        ("100% of 40 and 12%", "one of 40%, and 12", ["100%"]),
        ("€40, $50, £60 and ¥70", "$40, 50 USD, 60 pounds and 70 EUR", ["€40", "¥70"]),
        ("It made 5M bricks.", "5 million bricks", []),
        ("It departs at 10:30.", "departs 10:15, arrives 11:30", ["10:30"]),
        ("At 5 pm, 6 pm, 9 pm or 9am", "5 am, 18:00 and 9:00", ["5 pm", "9 pm"]),
        ("From 9 am to 11:00, and at 4 p.m.", "9-11 a.m., and four o'clock", []),
        ("Es sind 5 am Tag, ab 9 Uhr", "Das ist 5, von 9 bis 17 Uhr", []),
        ("On March 3, 10 to 20 came.", "3 March: 10-20", []),
        ("FY2024, FY22 and Section 4.2.1", "FY2023, 2022 and Section 4.2.3", ["FY2024", "4.2.1"]),
        ("Q3, Q1, B12 and INV-1043", "Q2, the first quarter and INV-1042", ["Q3", "INV-1043"]),
        ("**$1.2** million, *7* and &#56;&#37;", "1,200,000", ["7", "&#56;&#37;"]),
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
        *"0019.,.,/- ()%$e½²万十两٣٫'*:m月억Q",
        "&#53;",
        "<b>",
        "pm",
        " and a half",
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
    assert mentions_date("12/28 - 01/15/2025", "2024-12-28")
    assert mentions_date("December 30 – January 2, 2025", "2024-12-30")
    assert not mentions_date("sent 28 February, paid 3 March 2025", "2025-02-28")


def test_accounts_give_the_end_of_a_month_in_successive_years():
    assert mentions_date("December 31, 2024, 2023 and 2022", "2022-12-31")
    assert not mentions_date("December 31, 2024 and 2000 shares", "2000-12-31")
