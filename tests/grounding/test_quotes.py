"""What a quote may leave out, what it may not, and what is said of one that is not found."""

from itertools import pairwise

import pytest

import groundrules
from groundrules.llm import feedback

CLAIMS = groundrules.load("grounding").checks["claims"]


def reply(*quotes, **fields):
    return {"claims": [{"claim": "c", "provenance": "observed", "quote": quote, **fields} for quote in quotes]}


def prose(seed, lines=8):
    """Lines that are like no others."""
    return "\n".join(
        f"tenants of block {chr(97 + seed)}{chr(97 + n)} keep the stairs and the hall clear" for n in range(lines)
    )


def paged(header="", footer="", turn="\f", pages=3):
    """Each page ends inside a sentence that goes on overleaf. `{}` is the page's number."""
    bodies = [f"for wing {'ABCDEFG'[n]} alone.\n{prose(n)}\nthe gate {'ABCDEFG'[n]} is open" for n in range(pages)]
    return turn.join(header.format(n) + body + footer.format(n) for n, body in enumerate(bodies, 11))


OVERLEAF = "the gate A is open for wing B alone"
IN_MARGIN = "\f".join(
    f"the {day} bus leaves from the square at      City Guide\nnoon\n{prose(n)}\n" for n, day in enumerate("XYZ")
)


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        *[
            ("Parking is free", f"Parking{mark} is free")
            for mark in (
                "[3]",
                " [1, 4–6]",
                "[^note]",
                "¹²",
                "†",
                "<sup>[2]</sup>",
                " [citation needed]",
                " (see Table 2)",
                " [1], [4]–[6]",
                " [7, p. 4]",
                " (vgl. Ito, 2019a,b, S. 4)",
                "®",
            )
        ],
        ("Parking is free", "Parking (van Dam & O’Neill, 2019a, p. 4; see also Ito et al. 2020) is free"),
        ("Parking is free. Ito, K. (2019)", "Parking (Ito 2019) is free. Ito, K. (2019)"),
        ("It is free. Ito KLM (2019)", "It is free (Ito 2019). Ito KLM (2019)"),
        ("Ito agrees. K. Ito", "Ito (2019) agrees. K. Ito"),
        ("Parking is free[121]", "Parking [120] is free[121]"),
        ("It is free. Days pass", "It is free.[500] Days pass"),
        ("Ito et al. agree", "Ito et al. (2020) agree"),
        ("It is free. The pool", "It is free.3 The pool"),
        ("beds (two a room) are", "beds (two a room; see Fig. 3b) are"),
        ("free[1] for all, always", "free[1] for all[2], always"),
        ("take 5mg daily", "take 5 mg daily"),
        ("take 5 mg daily", "take 5mg daily"),
        ("each payment is due", "each pay- ment is due"),
        ("each payment is due", "each pay-\n\nPage 3 of 9\n\nment is due"),
        ("a well-known rule", "a well-\n- 3 -\nknown rule"),
        ("Prices: Rent 500 Fee 20", "Prices:\n| Rent | 500 |\n| --- | --- |\n| Fee | 20"),
        *[
            (f"It opens{gap}at nine", "It opens daily, as a rule, at nine")
            for gap in ("...", " … ", " [...] ", " . . . ")
        ],
        ("It opens. ... It shuts", "It opens. Dogs may come. It shuts"),
        ("He said ... well ... yes", "He said ... well, then, yes"),
        ("[T]he fee is due, [a]nd soon", "the fee is due, and soon"),
        ("a naïve Schrödinger", "a na¨ıve Schr¨odinger"),
        ("take 5 mg of it", "TAKE 5 MG OF IT"),
        ("aspirin 75 mg tablets", "Aspirin 75 Mg Tablets"),
        ("It opens ... Dogs may come", "It opens daily. Cats come only if asked. Dogs may come"),
        ("The hall ... is shut", "The hall, which may flood, is shut"),
        ("We sell figs ... plums by the box", "We sell figs, pears, and plums by the box"),
        ("The fee ... is due", "The fee (i.e. rent; also power) is due"),
        ("The soil was dried ... in sealed boxes", "The soil was dried and then stored in sealed boxes"),
        ("We found this ... the cost", "We found this: the size and the cost"),
        ("Cats ... are welcome", "Cats and dogs are welcome"),
        (
            "We took the height of each ... in the field",
            "We took the height of each mound, ditch, and wall in the field",
        ),
        (
            "The hall was built of brick ... the roof was then painted red",
            "The hall was built of brick in a year. Once it was dry, the roof was then painted red",
        ),
        (
            "Two maps were drawn by hand ... road from the mill to the sea",
            "Two maps were drawn by hand in May. The maps show a road from the mill to the sea",
        ),
        ("The fee is due[2], we hear", "The fee [50] is due[2], we hear"),
        ("It is free. [Ito19] Ito", "It is free [Ito19].\n[Ito19] Ito"),
        ("It is free. Rail Team (2019). Fares", "It is free (Rail Team 2019).\nRail Team (2019). Fares"),
        ('a "fair" coeur at 20 °C', "a ‘‘fair’’ cœur at 20 ºC"),
        ('called "fair," as ever', "called “fair”, as ever"),
        ("Rents rose ... by 5%", "Rents rose again (see Table 2) by 5%"),
        ("会議は…始まる", "会議は明日の朝に始まる"),
        ("p <= 0.05 at 5 +/- 2 um in 3x2 cells", "p ≤ 0.05 at 5 ± 2 µm in 3 × 2 cells"),
        ("a well-known 2 x 2 table [4,5]", "a wellknown 2 × 2 table [4, 5]"),
        ("the -v flag is well-known", "the \xadv flag is well\xadknown"),
        ("run 'sed' on it", "run `sed' on it"),
        ("at MaxLab today", "at Max-\nLab today"),
        ("in mice[6] and rats", "in mice⁶ and rats"),
        ("in mice.4,5 Rats too", "in mice.⁴,⁵ Rats too"),
        ("We need: 2 vans 3 men", "We need:\n- 2 vans\n- 3 men"),
        ("in Moço today", "in Moc\u0327o[12] today"),
        ("at Δt = 2", "at ∆t = 2"),
        ("Acme Ltd ... shall pay", "Acme Ltd (No. 4412) shall pay"),
        ("it clozes [sic] at six", "it clozes at six"),
        ("We will: • mend it; • insure it", "We will:\n- mend it;\n- insure it"),
        ("We will:\n- mend it;\n- insure it", "We will:\nmend it;\ninsure it"),
        ("We will: mend it; and insure it", "We will:\n(a) mend it; and\n(b) insure it"),
        ("You shall not: ... (c) smoke", "You shall not:\n(a) keep pets;\n(b) sublet; or\n(c) smoke"),
        ("| Hosting | 2 | 50 |", "Hosting\t2\t50"),
        ("The fee is $400", "The fee is ~~$500~~ $400"),
        ("see our terms or ask a@b.example now", "see [our terms][t] or ask <a@b.example> now"),
        ("It is (on the site) free", "It is (on the site [1]) free"),
        ("It is free, we hear", "It is free (Oka-\nfor and Ito, 2019), we hear"),
        ("It is free. Paris JA (2019)", "It is free (Ito and Paris, 2019). Paris JA (2019)"),
        ("It is free. [Ito] K. Ito, 2019", "It is free [Ito].\n[Ito] K. Ito, 2019"),
        ("The mode ... is unknown", "The mode, i.e., fast or slow, is unknown"),
    ],
)
def test_a_retyped_quote_is_found_and_its_fix_is_the_whole_passage(quote, text):
    report = CLAIMS(reply(quote), records=f"Notes. {text}; and more.")
    assert [each.rule for each in report.findings] == ["retyped"]
    assert report.fixed == reply(text)
    assert CLAIMS(report.fixed, records=f"Notes. {text}; and more.").findings == []


@pytest.mark.parametrize("quote", ['"it opens at nine."', "... it opens at nine ...", "“[…] it opens at nine”"])
def test_what_a_writer_puts_round_a_quote_is_no_part_of_it(quote):
    assert CLAIMS(reply(quote), records="On Sundays it opens at nine or so").fixed == reply("it opens at nine")


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        (OVERLEAF, paged(footer="\n{}\n")),
        (OVERLEAF, paged(header="House rules, do not copy\n", footer="\n\nOrchard Row Ltd | {}\n", pages=7)),
        (OVERLEAF, paged(header="{}  House rules\r\n", turn="\n\f\f")[: -len("is open")].replace("\f\f", "\f")),
        (OVERLEAF, paged(header="House rules\n", footer="\nPage {}", turn="\n")),
        (OVERLEAF, paged(header="House rules, 2nd edition\n\n", turn="\n\n")),
        (OVERLEAF, paged(footer="\n\n{}", turn="\n\n")),
        (
            OVERLEAF,
            "\f".join(
                f"On {x} {n}\n{page}" for n, (x, page) in enumerate(zip("XYZ", paged().split("\f"), strict=True), 7)
            ),
        ),
        (OVERLEAF, paged(header="Preface {}\n").replace("11", "iv").replace("12", "v").replace("13", "vi")),
        ("open to all", "It is open to\n1\fall."),
        ("It is open to all", "It is open¹ to\n1\n\nof a long note.\n¹ Not on Sundays.\fall."),
        ("open to all", "It is open to\n\nTable 2: Fees\nHall 20\fall."),
        (OVERLEAF, paged(footer="\nHouse rules of Orchard Row {}").replace("of Orchard Row 11", "| Row 1–3")),
        ("open to all", "It is open to\fHouse rules, page 2\nall."),
        ("the Y bus leaves from the square at noon", IN_MARGIN),
    ],
)
def test_page_furniture_does_not_break_a_sentence(quote, text):
    report = CLAIMS(reply(quote), records=text)
    assert [each.rule for each in report.findings] == ["retyped"]
    assert CLAIMS(report.fixed, records=text).findings == []


def test_omissions_are_found_all_through_a_long_text():
    def page(n):
        return (
            f"Rules {n}\nfor wing {names[n]} alone.\n{prose(n, 9 + n % 7)}\nthe gate {names[n]} (see Table 2) is open"
        )

    names = [letter * 2 for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    quotes = [f"the gate {name} is open for wing {following} alone" for name, following in pairwise(names)]
    numbered = "\f".join(page(n) for n in range(len(names)))
    assert CLAIMS(reply(*quotes), records=numbered).ok
    assert len(CLAIMS(reply(*(quote.replace(" is", "") for quote in quotes)), records=numbered).errors) == len(quotes)


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        *[("The fee is due", f"The fee ({remark}) is due") for remark in ("2.7%", "500", "2020", "not VAT", "Ohio")],
        *[("It is due", f"It ({remark}) is due") for remark in ("March 2020", "USD 2000", "Except Ohio, 2020")],
        *[("It is due", f"It {remark} is due") for remark in ("[not]", "(see below if late)", "(Table 2 excluded)")],
        *[("Sales rose", f"Sales ({where}) rose") for where in ("Germany 2019", "Germany, 2019", "Leeds 2019", "2019")],
        *[("Sales rose", f"Sales ({when}) rose") for when in ("Windows 2000", "Draft, 2019", "Ito, 2019; Spain, 2020")],
        *[("The limit applies", f"The limit{value} applies") for value in (" [500]", "[500]", " [0, 1]", " = [5]")],
        ("Pay within days", "Pay within [30] days"),
        ("Take mg daily", "Take [10-20] mg daily"),
        ("The fee is in all", "The fee is [50] in all"),
        ("It costs $ a day", "It costs $[50] a day"),
        ("is 10 metres", "is 10² metres"),
        ("is 50 m wide", "is 50 m² wide"),
        ("is 10 metres", "is 10<sup>2</sup> metres"),
        ("vitamin B helps", "vitamin B12 helps"),
        ("is 15 days", "is 1[3]5 days"),
        ("within days", "within\n30\ndays"),
        ("within days", "within\n\n30\n\ndays"),
        ("within days", "It is due within\n30\fdays."),
        ("it is allowed", "it is\nnot\fallowed"),
        ("It is open to all", "It is open to\n\n¹⁴C labs, not\fall."),
        ("above 20 m", "above\n> 20 m"),
        ("the gate A is open alone", paged(footer="\n{}\n")),
        ("pets are allowed", "pets are\nnot\nallowed\n" + f"{prose(1)}\ncars are\nnot\nallowed"),
        ("20 mg", "10-20 mg"),
        ("take 10", "take 10–20 mg"),
        ("20 mg", "<20 mg"),
        ("30 pm", "at 5:30 pm"),
        ("is 5 g", "is 5 mg"),
        ("is 5", "is 5.5"),
        ('is 5" wide', "is 5' wide"),
        ("Let us eat Ana", "Let us eat, Ana"),
        ("It is safe?", "It is safe."),
        *[("Pets are ... allowed", f"Pets are {word} allowed") for word in ("not", "NEVER", "no longer", "**not**")],
        ("Pets ... allowed", "Pets aren’t allowed"),
        ("The fee is ... refundable", "The fee is non-refundable"),
        ("The fee is ... 500", "The fee is -500"),
        ("Hunde sind ... erlaubt", "Hunde sind nicht erlaubt"),
        ("宠物…允许入内", "宠物不允许入内"),
        ("... allowed to park", "You are not now allowed to park"),
        ("Parking is ...", "Parking is not free"),
        ("Il ... permis", "Il n’est plus permis"),
        *[("All staff ... get a bonus", f"All staff {but} interns get a bonus") for but in ("but", "other than")],
        ("We refund ... in cash", "We refund, if the seal is whole, in cash"),
        ("The drug ... reduce pain", "The drug may well reduce pain"),
        ("It costs ... 500 euros", "It costs less than 500 euros"),
        ("Pay two ... euros", "Pay two hundred euros"),
        ("It costs 5", "It costs 5 million"),
        ("It rose by 5", "It rose by 5%"),
        ("Tenants may ... pay a fee", "Tenants may keep pets. Guests must pay a fee"),
        ("Tenants may keep ... guests", "Tenants may keep pets. Guests must pay a fee"),
        ("Ana was ... convicted", "Ana was cleared, and Bo was convicted"),
        (
            "The tenants of the hall ... must pay a fee each day",
            "The tenants of the hall go free; guests must pay a fee each day",
        ),
        *[
            ("The new drug was given to all ... died within a week of it", f"The new drug was given to all adults{gap}")
            for gap in (
                f"{joint} untreated mice died within a week of it"
                for joint in (". Some", ". some", "; some", ", and", " while", "\n\nSome", "\n- some", ". The new")
            )
        ],
        ("Ana was ... convicted", "Ana was cleared and Bo was convicted"),
        *[
            ("Patients in the first group ... showed liver damage after a year", text)
            for text in (
                f"Patients in the first group did well{gap} showed liver damage after a year"
                for gap in (" and those on placebo", ": controls", ". In contrast, controls, as expected,")
            )
        ],
        (
            "The court has now found that ... Bo took the money",
            "The court has now found that Ana lied. Bo took the money",
        ),
        (
            "The long report clearly shows ... smoking is safe",
            "The long report clearly shows fraud. Smoking is safe, ads say",
        ),
        ("The firm will pay ... All costs of repair", "The firm will pay rent. All costs of repair fall on you"),
        ("Rent ... 20", "| Rent | 500 |\n| Fee | 20 |"),
        ("gives 5 mW at most", "gives 5 MW at most"),
        ("at 10MB/s", "at 10 Mb/s"),
        ("from 5 mW to 7 MW", "from 5 MW to 7 mW"),
        ("at nine ... It opens", "It opens at nine"),
        ("It opens ... at nine", "It opens " + "and so on " * 34 + "at nine"),
        ("It opens ... at nine", ["It opens", "at nine"]),
        ("refundable", "The fee is non-\n\nPage 2\n\nrefundable"),
        ("safe to drink", "It is un-\nPage 2\fsafe to drink"),
    ],
)
def test_an_altered_quote_is_refused(quote, text):
    assert [each.rule for each in CLAIMS(reply(quote), records=text).findings] == ["ungrounded"]


@pytest.mark.parametrize(
    ("quote", "text", "said"),
    [
        ("gives 5 mW at most", "It gives 5 MW at most", "which has `MW` for `mW`"),
        ("The drug ... reduce pain", "The drug may reduce pain", "which also has `may`"),
        ("The deposit is $500", "The deposit is $500 million", "which has `500 million` for `500`"),
        ("It is a well-known rule on dogs", "It is a well-\nknown rule⁴ on cats", "which has `cats` for `dogs`"),
        ("Tenants may ... pay a fee", "Tenants may stay. Guests must pay a fee", "also has `stay. Guests must`"),
    ],
)
def test_a_refusal_names_the_words_that_change_the_sense(quote, text, said):
    assert CLAIMS(reply(quote), records=text).errors[0].message.endswith(said)


@pytest.mark.parametrize(
    ("quote", "text", "negation"),
    [
        ("allowed here", "Dogs are **not** allowed here", "not"),
        ("allowed here", "Dogs aren’t\nallowed here", "aren’t"),
        ("Tenants may", "Tenants may never smoke", "never"),
        ("the drug works", "There is no proof that the drug works", "no"),
        ("cats may come", "Dogs may not but cats may come", None),
        ("Dogs are allowed", "Cats are not. Dogs are allowed", None),
        ("It is safe", "It is safe not only here", None),
        ("allowed here", "Dogs are not allowed here. Cats are allowed here", None),
    ],
)
def test_a_quote_that_stops_short_of_a_negation_is_found_with_a_warning(quote, text, negation):
    report = CLAIMS(reply(quote), records=text)
    assert report.ok and [each.data["negation"] for each in report.findings] == ([negation] if negation else [])


def test_a_quote_with_hundreds_of_bullets_is_judged_like_any_other():
    report = CLAIMS(reply(f"note:{' -' * 600} end"), records="note: end")
    assert [each.rule for each in report.findings] == ["ungrounded"]


def test_the_longest_gap_is_a_param():
    check = groundrules.load("grounding", params={"longest_gap": 2}).checks["claims"].bind(records="a b c d e")
    assert check(reply("a ... d")).ok and not check(reply("a ... e")).ok


@pytest.mark.parametrize(
    ("lexicon", "quote", "text", "is_found"),
    [
        ({"negations": ["ej"]}, "Hund är ... tillåten", "Hund är ej tillåten", False),
        ({"numeral_links": ["n"]}, "five came", "a hundred n five came", False),
        ({"reach": 6}, "It ... cure it", "It may in some odd cases cure it", False),
        ({"shortest_clause": 2}, "Dogs may swim ... cats may too", "Dogs may swim daily. Then, cats may too", True),
        ({"few_references": 1}, "The fee is due", "The fee [5] is due", False),
        ({"other_authors": ["u. a."]}, "Es gilt", "Es (Ito u. a. 2019) gilt", True),
        ({"captions": ["Taulukko"]}, "open to all", "It is open to\n\nTaulukko 2: Hinnat\nSali 20\fall.", True),
    ],
)
def test_a_pack_replaces_only_the_entries_of_the_lexicon_that_it_gives(load, lexicon, quote, text, is_found):
    own = load({"extends": "grounding", "params": {"matching": lexicon}}).checks["claims"]
    assert (CLAIMS(reply(quote), records=text).ok, own(reply(quote), records=text).ok) == (not is_found, is_found)
    assert not own(reply("refundable"), records="non-refundable").ok


def test_a_misspelt_entry_of_a_lexicon_is_refused(faults):
    first, *_ = faults({"extends": "grounding", "params": {"matching": {"negation": ["ej"]}}})
    assert "has the field `negation`" in first.message and "`negations`" in first.help


RULES = "Dogs[2] are not allowed in the hall. The deposit is non-refundable, and is due within 30 days of signing."


@pytest.mark.parametrize(
    ("quote", "passage", "differences"),
    [
        ("due within 90 days", "due within 30 days", [("90", "30")]),
        ("Dogs are allowed in the hall.", "Dogs[2] are not allowed in the hall", [("", "not")]),
        ("and is not due within 30 days", "and is due within 30 days", [("not", "")]),
        ("The deposit is refundable", "The deposit is non-refundable", [("refundable", "non-refundable")]),
        ("Dogs ... in the hall", "Dogs[2] are not allowed in the hall", [("", "not")]),
        (
            "Cats are not allowed in the yard",
            "Dogs[2] are not allowed in the hall",
            [("Cats", "Dogs"), ("yard", "hall")],
        ),
    ],
)
def test_a_near_miss_shows_the_passage_and_what_differs(quote, passage, differences):
    report = CLAIMS(reply(quote), records=[prose(0), RULES])
    near = report.errors[0].data["nearest"]
    assert (near["record"], near["text"], RULES[slice(*near["span"])]) == (1, passage, passage)
    assert [(each["quote"], each["source"]) for each in near["differences"]] == differences
    assert [RULES[slice(*each["span"])] for each in near["differences"]] == [source for _, source in differences]
    assert f"the nearest passage is `{passage}`" in feedback(CLAIMS, report)


def test_the_cited_document_is_the_first_place_to_look_for_a_near_miss():
    records = [{"id": "old", "text": "The rent is due in 30 days"}, {"id": "new", "text": "The rent is due in 14 days"}]
    report = CLAIMS(reply("The rent is due in 90 days", source="new"), records=records)
    assert report.errors[0].data["nearest"]["record"] == 1


def test_a_quote_that_is_like_nothing_has_no_nearest_passage():
    [finding] = CLAIMS(reply("Breakfast is served on the roof"), records=RULES).findings
    assert (finding.message, finding.data["nearest"]) == ("no document says `Breakfast is served on the roof`", None)


def test_the_page_marks_what_differs(cli, write):
    paths = write("reply.json", reply("due within 90 days")), f"records={write('rules.txt', RULES)}"
    page = cli("check", "grounding:claims", paths[0], "-i", paths[1], "--format", "html").stdout
    assert '<mark class="near">due within </mark><mark class="differs" title="Not as quoted">30<' in page


@pytest.mark.parametrize(("provenance", "rule"), [("observed", "ungrounded"), ("inferred", "invented_quote")])
def test_no_repaired_copy_keeps_an_invented_quote(provenance, rule):
    report = CLAIMS(reply("due within 90 days", provenance=provenance), records=RULES)
    assert [each.rule for each in report.errors] == [rule]
    assert "quote" not in report.fixed["claims"][0]


def test_a_repeated_quote_gets_successive_spans():
    report = CLAIMS(reply(*["aspirin"] * 4), records=["Aspirin. Monday: aspirin. Friday: aspirin.", "aspirin"])
    places = [(each["record"], each["span"]) for each in report.summary["quotes"]]
    assert places == [(0, [17, 24]), (0, [34, 41]), (1, [0, 7]), (0, [17, 24])]
    assert report.findings == []


@pytest.mark.parametrize(
    ("quote", "is_thin"), [("the", True), (".", True), ("and is", True), ("30", False), ("not", False)]
)
def test_a_thin_quote_is_a_warning(quote, is_thin):
    report = CLAIMS(reply(quote), records=RULES)
    assert report.ok and [each.rule for each in report.findings] == ["thin_quote"] * is_thin


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("The fee is due", "The fee [50] is due within [30] days, or it is [80]."),
        ("Set x to zero", "Set x[1] to zero"),
        ("It was 4.5 in all", "It was 4.5 [3, 6] in all"),
        ("The gain was large", "The gain (p 0.4) was large"),
        ("Pay now", "Pay [USD50] now"),
        ("Dogs are welcome", "Dogs are\nnot\fwelcome. Cats are\nnot\fso."),
        ("open to all", "It is open to\n\nmembers, as in\nTable 2. It is shut to\fall."),
        *[("It costs 5", f"It costs 5{more} a day") for more in ("k", " bn", "e-3", " × 10⁶", "万", "+", "·5")],
        ("$500 a year", "HK$500 a year"),
        ("Take 5 mg", "Take 5 mg/kg"),
        ("in the 1990", "in the 1990s"),
        ("levels of CO", "levels of CO₂"),
        ("We use C", "We use C++"),
        ("five guests came", "twenty five guests came"),
        ("five guests came", "a hundred and five guests came"),
        ("We fed two", "We fed two hundred guests"),
        ("safe to drink", "*un*safe to drink"),
        ("安全", "该药物不安全"),
        ("Rents rose ... 20% in June", "Rents rose 5% in May and sank 20% in June"),
        ("It is 500 euros ... for guests", "It is 500 euros for members, 900 euros for guests"),
        ("It reduced ... deaths", "It reduced pain and increased deaths"),
        ("It is ... safe", "It is far from safe"),
        ("There is ... proof", "There is little proof"),
        ("We ... sell it", "We declined to sell it"),
        ("safe to drink", "It is (un)safe to drink"),
        ("linear growth", "super-linear growth"),
        ("rated AA", "rated AA- by all"),
        ("We use C", "We use C# here"),
        ("5 degrees", "at minus 5 degrees"),
        ("5度", "负5度"),
        ("20 mg", "a dose < 20 mg"),
        ("interest of 2", "interest of 2 per cent"),
        *[("at 300 cm", f"at 300 cm{power} or so") for power in ("⁻¹", "−1")],
        ("a value of 5", "a value of \xad5"),
        ("- 5 degrees", "5 degrees"),
        ("kept at 80 °C", "kept at\n- 80 °C"),
        ("| Email | | yes |", "Plans\n| Email | yes | |"),
        ("| Email | yes | |", "Plans\n| Email | | yes |\n| Phone | | |"),
        ("a 10 um stock", "a 10 µM stock"),
        ("It is not-able", "It is notable"),
        ("Answer: only", "Answer:\n(b) only"),
        ("|x| is 5", "x is 5"),
        ("re-sign it", "resign it"),
        ("in mice[7] and rats", "in mice⁶ and rats"),
        ("the limit is The next", "the limit is\n30. The next"),
        ("It is paid by today", "[Tenant] pays. It is paid by [Tenant] today"),
        ("It has ... 100 rooms", "It has over 100 rooms"),
        ("Staff ... are paid", "Staff who work nights are paid"),
        ("You may ... sublet", "You may, with the consent of the owner, sublet"),
        ("Kit A tests for ... lead", "Kit A tests for tin\nKit B tests for lead"),
        ("You may: ... pay a fee", "You may: keep pets; guests must: pay a fee"),
    ],
)
def test_a_quote_may_not_lose_a_part_of_a_quantity_a_name_or_a_denial(quote, text):
    assert [each.rule for each in CLAIMS(reply(quote), records=text).errors] == ["ungrounded"]


def test_a_japanese_quote_that_stops_before_its_negation_is_a_warning():
    findings = CLAIMS(reply("本契約は有効では"), records="本契約は有効ではない。").findings
    assert [each.rule for each in findings] == ["cut_negation"]
